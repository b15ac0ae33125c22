//! Convex shapes and the exact tests between them. Knows nothing of nodes.
//!
//! Every shape is an unrotated box or a *hull*: a convex core of one or more points, grown by a radius. Tests are in
//! closed form, because a body that rests or slides needs the same normal on every tick, to the last bit.
//!
//! Invariant: touching is not overlap. Shapes may sink into each other by the [`slop_at`] their position before they
//! count as overlapping, which is why a box slides over the seam between two tiles and fits a gap of its own width.

mod cores;
mod pairs;
mod shapes;

use glam::Vec2;

pub use self::pairs::{Gap, Sweep, Toi};
pub use self::shapes::{Form, MAX_POLYGON_POINTS, Outline, Placed, Shape, convex_hull};

/// Grows with the distance from the origin, to stay a few steps of `f32` wide.
#[inline]
pub fn slop_at(pos: Vec2) -> f32 {
    (pos.abs() * 4e-7).max(Vec2::splat(0.01)).max_element()
}
