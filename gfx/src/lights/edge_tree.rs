//! Finds the edges near a light: a balanced tree of boxes whose leaves hold edges as columns, ready for SIMD.

use glam::Vec2;
use sente_kernel::Aabb;

pub(super) const EDGES_PER_LEAF: usize = 8;

/// It has its solid on the right as it runs on screen, so shapes run clockwise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Edge {
    pub from: Vec2,
    pub to: Vec2,
    /// A bare line has no solid behind it.
    pub is_thin: bool,
}

/// Spare lanes hold edges of no length.
#[derive(Clone, Copy, Default)]
pub(super) struct Leaf {
    /// The x and y of the starts, then those of the ends.
    pub ends: [[f32; EDGES_PER_LEAF]; 4],
    /// A bit for each lane.
    pub thin: u8,
}

/// Box `n` has the children `2n + 1` and `2n + 2`, which halve its leaves.
#[derive(Clone, Default)]
pub(super) struct EdgeTree {
    leaves: Vec<Leaf>,
    boxes: Vec<Aabb>,
}

fn n_boxes(n_edges: usize) -> usize {
    2 * n_edges.div_ceil(EDGES_PER_LEAF).next_power_of_two() - 1
}

impl EdgeTree {
    pub fn with_capacity(n_edges: usize) -> Self {
        Self { leaves: Vec::with_capacity(n_edges / EDGES_PER_LEAF), boxes: Vec::with_capacity(n_boxes(n_edges)) }
    }

    pub fn rebuild(&mut self, edges: &mut [Edge]) {
        self.leaves.clear();
        if !edges.is_empty() {
            self.boxes.resize(n_boxes(edges.len()), Aabb::EMPTY);
            self.split(edges, 0);
        }
    }

    fn split(&mut self, edges: &mut [Edge], at: usize) {
        self.boxes[at] = edges.iter().fold(Aabb::EMPTY, |all, edge| all.union(&Aabb::spanning(edge.from, edge.to)));
        if edges.len() <= EDGES_PER_LEAF {
            let mut leaf = Leaf::default();
            for (lane, Edge { from, to, is_thin }) in edges.iter().enumerate() {
                leaf.ends.iter_mut().zip([from.x, from.y, to.x, to.y]).for_each(|(column, end)| column[lane] = end);
                leaf.thin |= u8::from(*is_thin) << lane;
            }
            return self.leaves.push(leaf);
        }
        let half = edges.len().div_ceil(EDGES_PER_LEAF) / 2 * EDGES_PER_LEAF;
        let axis = self.boxes[at].size().max_position();
        let middle = |edge: &Edge| (edge.from + edge.to)[axis];
        edges.select_nth_unstable_by(half, |a, b| middle(a).total_cmp(&middle(b)));
        let (low, high) = edges.split_at_mut(half);
        self.split(low, 2 * at + 1);
        self.split(high, 2 * at + 2);
    }

    /// Visits every edge that enters `area`, and some that are merely close.
    #[inline]
    pub fn near(&self, area: &Aabb, visit: &mut impl FnMut(&Leaf)) {
        if !self.leaves.is_empty() && self.boxes[0].overlaps(area) {
            self.descend(&self.leaves, 0, area, visit);
        }
    }

    fn descend(&self, leaves: &[Leaf], at: usize, area: &Aabb, visit: &mut impl FnMut(&Leaf)) {
        if let [leaf] = leaves {
            return visit(leaf);
        }
        let (low, high) = leaves.split_at(leaves.len() / 2);
        for (half, child) in [(low, 2 * at + 1), (high, 2 * at + 2)] {
            if self.boxes[child].overlaps(area) {
                self.descend(half, child, area, visit);
            }
        }
    }
}
