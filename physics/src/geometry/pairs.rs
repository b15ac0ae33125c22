//! Gaps, sweeps and rays between two placed shapes. A normal points out of the other shape, towards this one.

use glam::{BVec2, Vec2};

use super::Placed;
use super::cores::{core_gap, core_sweep, with_cores};

#[derive(Clone, Copy, Debug)]
pub struct Gap {
    /// Negative is the depth of an overlap. Between two sharp corners it is less than the true distance.
    pub px: f32,
    pub normal: Vec2,
}

impl Gap {
    pub(super) const NONE: Self = Self { px: f32::NEG_INFINITY, normal: Vec2::NEG_Y };

    #[inline]
    pub(super) fn wider(self, other: Self) -> Self {
        if other.px > self.px { other } else { self }
    }
}

/// A time of impact, as a fraction of the motion.
#[derive(Clone, Copy, Debug)]
pub struct Toi {
    /// When the shapes touch: at most 1, and below 0 if they have already sunk in a little.
    pub t: f32,
    /// When they would sink past the slop. Hits are ordered by this, so the floor always comes before a seam in it.
    pub deep_t: f32,
    pub normal: Vec2,
}

#[derive(Clone, Copy, Debug)]
pub enum Sweep {
    Miss,
    /// They overlap at the start.
    Inside,
    Hit(Toi),
}

impl Sweep {
    #[inline]
    pub fn hit(self) -> Option<Toi> {
        if let Self::Hit(toi) = self { Some(toi) } else { None }
    }
}

/// The times at which no axis seen so far separates two shapes.
pub(super) struct Span {
    enter: Toi,
    exit_t: f32,
    slop: f32,
}

impl Span {
    #[inline]
    pub(super) fn new(slop: f32) -> Self {
        Self { enter: Toi { t: 0.0, deep_t: f32::NEG_INFINITY, normal: Vec2::ZERO }, exit_t: f32::INFINITY, slop }
    }

    /// `rate` is how much the motion adds to the gap.
    #[inline]
    pub(super) fn clip(&mut self, gap: Gap, rate: f32) {
        let deep_t = (gap.px + self.slop) / -rate;
        if rate > 0.0 {
            self.exit_t = if deep_t < self.exit_t { deep_t } else { self.exit_t };
        } else if rate < 0.0 {
            if deep_t > self.enter.deep_t {
                self.enter = Toi { t: gap.px / -rate, deep_t, normal: gap.normal };
            }
        } else if gap.px + self.slop > 0.0 {
            self.exit_t = f32::NEG_INFINITY;
        }
    }

    #[inline]
    pub(super) fn outcome(self) -> Sweep {
        match self.enter {
            Toi { t, deep_t, .. } if deep_t > self.exit_t || self.exit_t <= 0.0 || t > 1.0 => Sweep::Miss,
            Toi { deep_t: ..0.0, .. } => Sweep::Inside,
            toi => Sweep::Hit(toi),
        }
    }
}

impl Placed<'_> {
    #[inline]
    fn box_gaps(&self, other: &Placed) -> [Gap; 4] {
        let (before, after) = (other.bounds.min - self.bounds.max, self.bounds.min - other.bounds.max);
        let gap = |px, normal| Gap { px, normal };
        [gap(before.y, Vec2::NEG_Y), gap(after.y, Vec2::Y), gap(before.x, Vec2::NEG_X), gap(after.x, Vec2::X)]
    }

    /// [`Span::clip`] for the four sides of the bounds, with no branch on the way that the motion goes.
    #[inline]
    fn box_span(&self, delta: Vec2, other: &Placed, slop: f32) -> Span {
        let (before, after) = (other.bounds.min - self.bounds.max, self.bounds.min - other.bounds.max);
        let (is_forward, is_still, speed) = (delta.cmpgt(Vec2::ZERO), delta.cmpeq(Vec2::ZERO), delta.abs());
        let (near, far) = (Vec2::select(is_forward, before, after), Vec2::select(is_forward, after, before));
        let never = Vec2::select((near.max(far) + slop).cmpgt(Vec2::ZERO), Vec2::NEG_INFINITY, Vec2::INFINITY);
        let enter_t = Vec2::select(is_still, Vec2::NEG_INFINITY, (near + slop) / speed);
        let exit_t = Vec2::select(is_still, never, (far + slop) / -speed).min_element();
        let is_axis = BVec2::new(enter_t.x > enter_t.y, enter_t.x <= enter_t.y);
        let along = |both: Vec2| if is_axis.x { both.x } else { both.y };
        let normal = Vec2::select(is_axis, Vec2::select(is_forward, Vec2::NEG_ONE, Vec2::ONE), Vec2::ZERO);
        let t = if along(enter_t) == f32::NEG_INFINITY { 0.0 } else { along(near) / along(speed) };
        Span { enter: Toi { t, deep_t: along(enter_t), normal }, exit_t, slop }
    }

    #[inline]
    fn are_boxes(&self, other: &Placed) -> bool {
        self.hull.is_none() && other.hull.is_none()
    }

    #[inline]
    pub fn gap(&self, other: &Placed) -> Gap {
        if self.are_boxes(other) {
            let [up, down, left, right] = self.box_gaps(other);
            Gap::NONE.wider(up).wider(down).wider(left).wider(right)
        } else {
            with_cores(self, other, core_gap)
        }
    }

    #[inline]
    pub fn overlaps(&self, other: &Placed, slop: f32) -> bool {
        self.bounds.grown(Vec2::splat(-slop)).overlaps(&other.bounds)
            && (self.are_boxes(other) || self.gap(other).px < -slop)
    }

    /// Moves this shape by `delta`. A motion that could never sink in past `slop` is a miss. With no slop, as for a
    /// ray, grazing is a hit.
    #[inline]
    pub fn sweep(&self, delta: Vec2, other: &Placed, slop: f32) -> Sweep {
        let (min, max) = (self.bounds.min + delta.min(Vec2::ZERO), self.bounds.max + delta.max(Vec2::ZERO));
        if (other.bounds.min - max).max(min - other.bounds.max).max_element() > slop {
            return Sweep::Miss;
        }
        match self.box_span(delta, other, if self.are_boxes(other) { slop } else { -slop }).outcome() {
            outcome if self.are_boxes(other) => outcome,
            // What misses a hull's bounds misses the hull.
            Sweep::Miss => Sweep::Miss,
            outcome => self.sweep_hulls(delta, other, slop, outcome.hit().is_some()),
        }
    }

    #[inline(never)]
    fn sweep_hulls(&self, delta: Vec2, other: &Placed, slop: f32, are_apart: bool) -> Sweep {
        with_cores(self, other, |this, other| core_sweep(this, delta, other, slop, are_apart))
    }

    /// The middle of where the two meet, on the other's surface.
    #[inline]
    pub fn contact_point(&self, other: &Placed, normal: Vec2) -> Vec2 {
        if self.are_boxes(other) {
            let middle = (self.bounds.min.max(other.bounds.min) + self.bounds.max.min(other.bounds.max)) * 0.5;
            let face = Vec2::select(normal.cmplt(Vec2::ZERO), other.bounds.min, other.bounds.max);
            return Vec2::select(normal.cmpeq(Vec2::ZERO), middle, face);
        }
        self.bounds.min
            + with_cores(self, other, |this, other| {
                let ((_, ours), (height, theirs)) = (this.feature(-normal), other.feature(normal));
                let along = ((-ours[1]).max(theirs[0]) + (-ours[0]).min(theirs[1])) * 0.5;
                normal * (height + other.radius) + normal.perp() * along
            })
    }
}
