//! Gaps, sweeps and rays between two placed shapes. A normal points out of the other shape, towards this one.

use glam::Vec2;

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
        [(before.y, Vec2::NEG_Y), (after.y, Vec2::Y), (before.x, Vec2::NEG_X), (after.x, Vec2::X)]
            .map(|(px, normal)| Gap { px, normal })
    }

    #[inline]
    fn are_boxes(&self, other: &Placed) -> bool {
        self.hull.is_none() && other.hull.is_none()
    }

    #[inline]
    pub fn gap(&self, other: &Placed) -> Gap {
        if self.are_boxes(other) {
            self.box_gaps(other).into_iter().fold(Gap::NONE, Gap::wider)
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
        let mut span = Span::new(if self.are_boxes(other) { slop } else { -slop });
        for (gap, rate) in self.box_gaps(other).into_iter().zip([-delta.y, delta.y, -delta.x, delta.x]) {
            span.clip(gap, rate);
        }
        match span.outcome() {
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
