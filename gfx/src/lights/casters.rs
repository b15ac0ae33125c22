//! Nodes that cast shadows. Each outline is traced once, in the node's own space, and a frame only puts it in place.

use std::hash::Hasher;
use std::ops::Range;

use glam::{Affine2, Mat2, Vec2};
use sente_kernel::nodes::Figure;
use sente_kernel::{Aabb, Nodes, Row, Store};
use serde::{Deserialize, Serialize};

use super::box_tree::BoxTree;
use super::digest::Digest;
use super::edge_tree::Leaf;
use super::outline::Tracer;
use super::{Occluders, Shape};
use crate::moment::Moment;

/// Of the box and the circle that stand for a node's figure. Large, since the tracer rounds to parts of a pixel.
const FIGURE_SIDE: f32 = 1024.0;

#[derive(Clone, Serialize, Deserialize)]
pub enum Caster {
    /// The node's box, or its ellipse if it is a circle.
    Figure,
    /// From the node's position, and before its scale and angle.
    Shapes(Occluders),
}

impl Caster {
    pub fn n_segments(&self, figure: Figure) -> usize {
        match self {
            Self::Figure => shape_of(figure == Figure::Circle).n_segments(),
            Self::Shapes(shapes) => shapes.n_segments(),
        }
    }
}

fn shape_of(is_round: bool) -> Shape {
    let (center, half) = (Vec2::ZERO, FIGURE_SIDE * 0.5);
    if is_round { Shape::Circle { center, radius: half } } else { Shape::Box(Aabb::around(center, Vec2::splat(half))) }
}

/// An outline where this frame has it.
pub(super) struct Placed {
    pub row: Row,
    pub mask: u32,
    /// Changes when it moves or changes shape.
    pub digest: u64,
    bounds: Aabb,
    leaves: Range<usize>,
}

pub(super) struct Placements {
    /// The box and the circle.
    figures: [Occluders; 2],
    placed: Vec<Placed>,
    /// In the world.
    leaves: Vec<Leaf>,
    tree: BoxTree<Range<usize>>,
}

impl Default for Placements {
    fn default() -> Self {
        let figures = [false, true].map(|is_round| {
            let mut figure = Occluders::default();
            figure.add(&[shape_of(is_round).into()]).expect("one shape is within the limits");
            figure.trace(&mut Tracer::default());
            figure
        });
        Self { figures, placed: Vec::new(), leaves: Vec::new(), tree: BoxTree::default() }
    }
}

impl Placements {
    /// Places the casters that show and enter `area`. Their shapes must have been traced.
    pub fn fill(&mut self, casters: &Store<Caster>, masks: &Store<u32>, nodes: &Nodes, moment: &Moment, area: &Aabb) {
        self.placed.clear();
        self.leaves.clear();
        let mut n_most = [0; 2];
        for (row, caster) in casters.iter() {
            let (outline, within) = match caster {
                Caster::Shapes(shapes) => (shapes, Affine2::IDENTITY),
                Caster::Figure => {
                    let (size, pivot) = (nodes.size[row], nodes.looks.pivot[row]);
                    let within =
                        Affine2::from_mat2_translation(Mat2::from_diagonal(size / FIGURE_SIDE), (0.5 - pivot) * size);
                    (&self.figures[usize::from(nodes.looks.figure[row] == Figure::Circle)], within)
                }
            };
            let (turn, scale) = (moment.rotation(row), nodes.transforms.scale(row));
            let [x_axis, y_axis] = Vec2::AXES.map(|axis| turn.apply(axis * scale));
            let to_world = Affine2::from_cols(x_axis, y_axis, moment.pos(row)) * within;
            let is_shown = nodes.looks.drawn_alpha(row) > 0.0 && to_world.matrix2.determinant().is_normal();
            for (mask, tree) in outline.trees() {
                n_most = [n_most[0] + 1, n_most[1] + tree.leaves().len()];
                let Some(local) = tree.bounds().filter(|_| is_shown) else { continue };
                let half = to_world.matrix2.abs() * local.size() * 0.5;
                let bounds = Aabb::around(to_world.transform_point2(local.center()), half);
                if bounds.overlaps(area) {
                    let first = self.leaves.len();
                    self.leaves.extend(tree.leaves().iter().map(|leaf| transformed(leaf, &to_world)));
                    self.placed.push(Placed {
                        row,
                        mask: mask & masks.get(row).unwrap_or(&u32::MAX),
                        digest: Digest::default().and(tree.revision).and_bits(to_world.to_cols_array()).finish(),
                        bounds,
                        leaves: first..self.leaves.len(),
                    });
                }
            }
        }
        // Room for all of them, so that none allocates by coming into view.
        self.placed.reserve(n_most[0] - self.placed.len());
        self.leaves.reserve(n_most[1] - self.leaves.len());
        self.tree.reset(n_most[0]);
        let mut end = 0;
        self.tree.rebuild(
            &mut self.placed,
            |placed| placed.bounds,
            |leaf| {
                end += leaf.len();
                end - leaf.len()..end
            },
        );
    }

    pub fn len(&self) -> usize {
        self.placed.len()
    }

    /// Visits the outlines that enter `area`, in no fixed order.
    #[inline]
    pub fn near(&self, area: &Aabb, mut visit: impl FnMut(&Placed, &[Leaf])) {
        self.tree.near(area, &mut |range| {
            for placed in self.placed[range.clone()].iter().filter(|placed| placed.bounds.overlaps(area)) {
                visit(placed, &self.leaves[placed.leaves.clone()]);
            }
        });
    }
}

fn transformed(leaf: &Leaf, to_world: &Affine2) -> Leaf {
    let [a, b, c, d, x, y] = to_world.to_cols_array();
    let column = |end: usize, by_x: f32, by_y: f32, shift: f32| {
        std::array::from_fn(|lane| leaf.ends[end][lane] * by_x + leaf.ends[end + 1][lane] * by_y + shift)
    };
    // A mirror would leave the solid on the wrong side of each edge.
    let [from, to] = if to_world.matrix2.determinant() < 0.0 { [2, 0] } else { [0, 2] };
    let ends = [column(from, a, c, x), column(from, b, d, y), column(to, a, c, x), column(to, b, d, y)];
    Leaf { ends, thin: leaf.thin }
}
