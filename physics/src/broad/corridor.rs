//! The cells that a moving box crosses, nearest first. Both the tile maps and the broad phase walk it.

use glam::{IVec2, Vec2};
use sente_kernel::Aabb;

use crate::geometry::slop_at;

/// A motion that crosses fewer cells than this is treated as its bounding box.
const SHORT_CELLS: f32 = 2.0;
const MAX_RUN: i32 = 16;

#[derive(Clone, Copy, Debug)]
pub struct Corridor {
    /// Padded, so that rounding loses nothing that the box touches.
    pub start: Aabb,
    pub delta: Vec2,
    /// Around the whole motion.
    pub bounds: Aabb,
    /// What lies past this fraction of the motion is of no more interest. Below 0 ends the walk.
    pub max_t: f32,
}

/// For values within the range of `i32`. `f32::floor` is a library call on the x86-64 baseline, and a cast must
/// saturate. Adding 1.5·2⁵² instead leaves the nearest whole number in the low bits.
#[inline]
pub fn floor(point: Vec2) -> IVec2 {
    let floor = |value: f32| (f64::from(value) - 0.499_999_99 + 6_755_399_441_055_744.0).to_bits() as i32;
    IVec2::new(floor(point.x), floor(point.y))
}

/// The first and the last cell that a box in cells touches, within the limits. They cross if it touches none.
#[inline(always)]
pub fn cells_of(Aabb { min, max }: Aabb, limits: Aabb) -> (IVec2, IVec2) {
    (floor(min.max(limits.min).min(limits.max + 1.0)), floor(max.min(limits.max).max(limits.min - 1.0)))
}

impl Corridor {
    #[inline]
    pub fn new(start: Aabb, delta: Vec2) -> Self {
        let farthest = start.min.abs().max(start.max.abs()) + delta.abs().min(Vec2::splat(1e6));
        let start = start.grown(Vec2::splat(2.0 * slop_at(farthest)));
        Self { start, delta, bounds: swept(start, delta), max_t: 1.0 }
    }

    #[inline]
    pub fn still(bounds: Aabb) -> Self {
        Self::new(bounds, Vec2::ZERO)
    }

    /// Gives up what lies past a fraction of the motion.
    #[inline]
    pub fn shorten(&mut self, max_t: f32) {
        (self.max_t, self.bounds) = (max_t, swept(self.start, self.delta * max_t));
    }

    #[inline]
    pub fn stop(&mut self) {
        (self.max_t, self.bounds) = (-1.0, Aabb::EMPTY);
    }

    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.max_t < 0.0
    }

    /// The rest of the test for a box that overlaps `bounds`: whether it lies off to one side of the motion.
    #[inline]
    pub fn passes_by(&self, other: &Aabb) -> bool {
        let offset = (other.min - self.start.min) + (other.max - self.start.max);
        let size = other.size() + self.start.size();
        self.delta.perp_dot(offset).abs() > self.delta.perp().abs().dot(size) * 1.001
    }

    /// Whether a column of cells is past what is still of interest. `start` and `delta` are this corridor's in cells.
    #[inline]
    pub fn is_beyond(&self, x: i32, start: Aabb, delta: Vec2) -> bool {
        let reached = swept(start, delta * self.max_t);
        self.is_stopped() || x as f32 > reached.max.x || x as f32 + 1.0 < reached.min.x
    }

    /// Calls `visit(self, first, n_cells)` with runs of at most [`MAX_RUN`] cells along rows. `limits` are the first
    /// cell and the last.
    #[inline(always)]
    pub fn for_runs(&mut self, start: Aabb, delta: Vec2, limits: Aabb, mut visit: impl FnMut(&mut Self, IVec2, u32)) {
        let (first, last) = cells_of(swept(start, delta), limits);
        if first.x > last.x {
            return;
        }
        let is_short = delta.abs().max_element() < SHORT_CELLS;
        if is_short && last.x - first.x < MAX_RUN {
            let mut y = if delta.y < 0.0 { last.y } else { first.y };
            for _ in first.y..last.y + 1 {
                visit(self, first.with_y(y), (last.x - first.x + 1) as u32);
                y += if delta.y < 0.0 { -1 } else { 1 };
            }
            return;
        }
        // The times at which the box's leading side enters a row, and its trailing side leaves it.
        let rows_t = if delta.y.abs() < 1e-20 { 1e20f32.copysign(delta.y + 0.0) } else { delta.y.recip() };
        let sides = Vec2::new(start.max.y, start.min.y - 1.0);
        let (sides, mut y, step) =
            if rows_t < 0.0 { (Vec2::new(sides.y, sides.x), last.y, -1) } else { (sides, first.y, 1) };
        for _ in first.y..last.y + 1 {
            let times = ((y as f32 - sides) * rows_t).max(Vec2::ZERO).min(Vec2::ONE);
            if times.x > self.max_t {
                return;
            }
            let shifts = times * delta.x;
            let ends = Vec2::new(start.min.x + shifts.min_element(), start.max.x + shifts.max_element());
            let ends = floor(ends.max(Vec2::splat(limits.min.x - 1.0)).min(Vec2::splat(limits.max.x + 1.0)));
            let (mut left, mut right) = (ends.x.max(first.x), ends.y.min(last.x));
            while left <= right {
                let n_cells = (right - left + 1).min(MAX_RUN);
                visit(self, IVec2::new(if delta.x < 0.0 { right - n_cells + 1 } else { left }, y), n_cells as u32);
                (left, right) = if delta.x < 0.0 { (left, right - n_cells) } else { (left + n_cells, right) };
                if left <= right && self.is_beyond(if delta.x < 0.0 { right } else { left }, start, delta) {
                    break;
                }
            }
            y += step;
        }
    }
}

/// Around a box at both ends of a motion.
#[inline]
pub fn swept(start: Aabb, delta: Vec2) -> Aabb {
    Aabb { min: start.min + delta.min(Vec2::ZERO), max: start.max + delta.max(Vec2::ZERO) }
}
