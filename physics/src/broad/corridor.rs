//! The cells that a moving box crosses, nearest first. Both the tile maps and the broad phase walk it.

use glam::{IVec2, Vec2};
use sente_kernel::Aabb;

use crate::geometry::slop_at;

/// A motion that crosses fewer cells than this is treated as its bounding box.
const SHORT_CELLS: f32 = 2.0;

#[derive(Clone, Copy, Debug)]
pub struct Corridor {
    /// Padded, so that rounding loses nothing that the box touches.
    pub start: Aabb,
    pub delta: Vec2,
    /// Around the whole motion.
    pub bounds: Aabb,
    /// What lies past this fraction of the motion is of no more interest. A visitor lowers it; below 0 ends the walk.
    pub max_t: f32,
}

/// `f32::floor` is a library call on the x86-64 baseline.
#[inline]
pub fn floor(value: f32) -> i32 {
    let whole = value as i32;
    whole.saturating_sub(i32::from(whole as f32 > value))
}

impl Corridor {
    #[inline]
    pub fn new(start: Aabb, delta: Vec2) -> Self {
        let farthest = start.min.abs().max(start.max.abs()) + delta.abs().min(Vec2::splat(1e6));
        let start = start.grown(Vec2::splat(2.0 * slop_at(farthest)));
        let bounds = Aabb { min: start.min + delta.min(Vec2::ZERO), max: start.max + delta.max(Vec2::ZERO) };
        Self { start, delta, bounds, max_t: 1.0 }
    }

    #[inline]
    pub fn still(bounds: Aabb) -> Self {
        Self::new(bounds, Vec2::ZERO)
    }

    /// Calls `visit(self, y, first_x, last_x)` with runs of at most `max_run` cells, or with whole rows of a short
    /// motion. `start` and `delta` are this corridor's in cells, and `limits` are the first cell and the last.
    #[inline(always)]
    pub fn for_runs(
        &mut self,
        start: Aabb,
        delta: Vec2,
        limits: [IVec2; 2],
        max_run: i32,
        mut visit: impl FnMut(&mut Self, i32, i32, i32),
    ) {
        let (min, max) = (start.min + delta.min(Vec2::ZERO), start.max + delta.max(Vec2::ZERO));
        let (top, bottom) = (floor(min.y).max(limits[0].y), floor(max.y).min(limits[1].y));
        let columns = |min: f32, max: f32| (floor(min).max(limits[0].x), floor(max).min(limits[1].x));
        let (left, right) = columns(min.x, max.x);
        if left > right || top > bottom {
            return;
        }
        let is_short = delta.abs().max_element() < SHORT_CELLS;
        // When the box is level with a line of cells.
        let times = |line: i32, min: f32, max: f32, delta: f32| {
            let (before, after) = ((line as f32 - max) / delta, (line as f32 + 1.0 - min) / delta);
            if delta == 0.0 { (0.0, 1.0) } else { (before.min(after).max(0.0), before.max(after).min(1.0)) }
        };
        for step in 0..=bottom - top {
            let y = if delta.y < 0.0 { bottom - step } else { top + step };
            let (mut left, mut right) = (left, right);
            if !is_short {
                let (enter_t, exit_t) = times(y, start.min.y, start.max.y, delta.y);
                if enter_t > self.max_t {
                    return;
                }
                let (early, late) = (delta.x * enter_t, delta.x * exit_t);
                (left, right) = columns(start.min.x + early.min(late), start.max.x + early.max(late));
            }
            while left <= right && self.max_t >= 0.0 {
                let (first, last);
                if is_short {
                    (first, last, left) = (left, right, right + 1);
                } else {
                    let nearest = if delta.x < 0.0 { right } else { left };
                    if self.max_t < 1.0 && times(nearest, start.min.x, start.max.x, delta.x).0 > self.max_t {
                        break;
                    } else if delta.x < 0.0 {
                        (first, last, right) = (left.max(right - max_run + 1), right, right - max_run);
                    } else {
                        (first, last, left) = (left, right.min(left + max_run - 1), left + max_run);
                    }
                }
                visit(self, y, first, last);
            }
        }
    }
}
