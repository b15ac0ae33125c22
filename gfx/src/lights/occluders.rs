//! Occluders that the game lists itself. Their outline is traced when a frame first needs it after a change.

use std::f32::consts::TAU;

use glam::Vec2;
use sente_kernel::{Aabb, Result, Rotation, error};
use serde::{Deserialize, Serialize};

use super::edge_tree::EdgeTree;
use super::outline::Tracer;

/// In one set.
pub const MAX_SEGMENTS: usize = 1_000_000;
pub const MAX_MASKS: usize = 64;
const CIRCLE_SIDES: usize = 24;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Shape {
    Box(Aabb),
    Line(Vec2, Vec2),
    Circle {
        center: Vec2,
        radius: f32,
    },
    /// Its corners, either way round.
    Polygon(Box<[Vec2]>),
}

impl Shape {
    pub fn n_segments(&self) -> usize {
        match self {
            Self::Box(_) => 4,
            Self::Line(..) => 1,
            Self::Circle { .. } => CIRCLE_SIDES,
            Self::Polygon(corners) => corners.len(),
        }
    }

    fn trace(&self, tracer: &mut Tracer) {
        match *self {
            Self::Line(from, to) => tracer.add_thin(from, to),
            // Its two sides would cancel each other.
            Self::Box(Aabb { min, max }) if (max - min).min_element() < 0.1 => tracer.add_thin(min, max),
            Self::Box(Aabb { min, max }) => trace_loop(&[min, min.with_x(max.x), max, min.with_y(max.y)], tracer),
            Self::Circle { center, radius } => {
                let corner = |nth| Rotation::from_angle(nth as f32 * TAU / CIRCLE_SIDES as f32).apply(Vec2::X);
                trace_loop(&std::array::from_fn::<_, CIRCLE_SIDES, _>(|nth| center + corner(nth) * radius), tracer);
            }
            Self::Polygon(ref corners) => trace_loop(corners, tracer),
        }
    }
}

fn trace_loop(corners: &[Vec2], tracer: &mut Tracer) {
    let sides = || corners.iter().copied().zip(corners.iter().copied().cycle().skip(1));
    let is_clockwise = sides().map(|(from, to)| (from - corners[0]).perp_dot(to - corners[0])).sum::<f32>() >= 0.0;
    sides().for_each(|(from, to)| if is_clockwise { tracer.add(from, to, true) } else { tracer.add(to, from, true) });
}

#[derive(Clone, Debug)]
pub struct Occluder {
    pub shape: Shape,
    /// It shadows the lights whose occluder mask shares a bit with this.
    pub mask: u32,
}

impl From<Shape> for Occluder {
    fn from(shape: Shape) -> Self {
        Self { shape, mask: u32::MAX }
    }
}

/// Shapes of different masks must not merge, since a light may see only one of them.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Group {
    mask: u32,
    shapes: Vec<Shape>,
    #[serde(skip)]
    tree: EdgeTree,
    #[serde(skip)]
    is_traced: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Occluders {
    groups: Vec<Group>,
    n_segments: usize,
}

impl Occluders {
    /// Before any are merged.
    pub fn n_segments(&self) -> usize {
        self.n_segments
    }

    pub fn replace(&mut self, occluders: &[Occluder]) -> Result<()> {
        check(0, [], occluders)?;
        // Groups keep their buffers, for a game that sets the list in every frame.
        self.groups.retain(|group| occluders.iter().any(|occluder| occluder.mask == group.mask));
        self.groups.iter_mut().for_each(|group| group.shapes.clear());
        self.n_segments = 0;
        self.insert(occluders);
        Ok(())
    }

    pub fn add(&mut self, occluders: &[Occluder]) -> Result<()> {
        check(self.n_segments, self.groups.iter().map(|group| group.mask), occluders)?;
        self.insert(occluders);
        Ok(())
    }

    fn insert(&mut self, occluders: &[Occluder]) {
        for Occluder { shape, mask } in occluders {
            let index = self.groups.iter().position(|group| group.mask == *mask).unwrap_or_else(|| {
                self.groups.push(Group { mask: *mask, ..Group::default() });
                self.groups.len() - 1
            });
            self.groups[index].shapes.push(shape.clone());
            self.groups[index].is_traced = false;
            self.n_segments += shape.n_segments();
        }
    }

    pub(super) fn trace(&mut self, tracer: &mut Tracer) {
        for group in self.groups.iter_mut().filter(|group| !group.is_traced) {
            group.shapes.iter().for_each(|shape| shape.trace(tracer));
            tracer.finish(&mut group.tree);
            group.is_traced = true;
        }
    }

    /// Each with its mask, as of the last [`trace`](Self::trace).
    pub(super) fn trees(&self) -> impl Iterator<Item = (u32, &EdgeTree)> {
        self.groups.iter().map(|group| (group.mask, &group.tree))
    }
}

fn check(n_before: usize, masks: impl IntoIterator<Item = u32>, added: &[Occluder]) -> Result<()> {
    let total = n_before + added.iter().map(|occluder| occluder.shape.n_segments()).sum::<usize>();
    if total > MAX_SEGMENTS {
        return Err(error!(Limit, "{total} occluder segments are past the limit of {MAX_SEGMENTS}"));
    }
    let mut masks: smallvec::SmallVec<[u32; MAX_MASKS]> = masks.into_iter().collect();
    for occluder in added {
        if !masks.contains(&occluder.mask) {
            if masks.len() == MAX_MASKS {
                return Err(error!(Limit, "one set of occluders may have {MAX_MASKS} different masks at most"));
            }
            masks.push(occluder.mask);
        }
    }
    Ok(())
}
