//! Random numbers and trigonometry on vectors. Every lane gets the same separate multiplies and adds, so the vector
//! width changes no bit.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use fearless_simd::prelude::*;

use super::spec::Span;

/// The widest vector of any level.
pub(super) const MAX_LANES: usize = 16;

/// A particle's random choices that are not its motion at birth, one byte each. The spec turns them into values.
pub(super) mod die {
    pub const SIZE: u32 = 0;
    pub const END_SIZE: u32 = 8;
    pub const ANGLE: u32 = 16;
    pub const SPIN: u32 = 24;
    // These are bytes of the scrambled dice.
    pub const RADIAL: u32 = 0;
    pub const TANGENTIAL: u32 = 8;
    pub const WANDER: u32 = 16;
    pub const SHADE: u32 = 24;
}

/// What Mulberry32 adds to its state for each number.
pub(super) const STRIDE: u32 = 0x6d2b_79f5;

/// Mulberry32's number for a state.
#[inline(always)]
pub(super) fn scramble<S: Simd>(state: S::u32s) -> S::u32s {
    let t = (state ^ (state >> 15)) * (state | 1);
    let t = t ^ (t + (t ^ (t >> 7)) * (t | 61));
    t ^ (t >> 14)
}

/// In `0..1`.
#[inline(always)]
pub(super) fn unit<S: Simd>(bits: S::u32s) -> S::f32s {
    S::f32s::float_from((bits >> 8).bitcast::<S::i32s>()) * (1.0 / 16_777_216.0)
}

#[inline(always)]
pub(super) fn within<S: Simd>(bits: S::u32s, span: Span) -> S::f32s {
    unit::<S>(bits) * (span.1 - span.0) + span.0
}

#[inline(always)]
pub(super) fn roll<S: Simd>(dice: S::u32s, die: u32, span: Span) -> S::f32s {
    let face = S::f32s::float_from(((dice >> die) & 255).bitcast::<S::i32s>());
    face * ((span.1 - span.0) / 255.0) + span.0
}

/// The cosine and sine, within 1e-6 for an angle of a few turns.
#[inline(always)]
pub(super) fn direction<S: Simd>(angle: S::f32s) -> [S::f32s; 2] {
    let turns = angle * (1.0 / TAU);
    let half = (turns - turns.round_ties_even()) * PI;
    let square = half * half;
    let sin =
        (((square * -2.388_985_9e-8 + 2.752_556_2e-6) * square - 1.984_087_4e-4) * square + 8.333_331e-3) * square;
    let sin = ((sin - 0.166_666_67) * square + 1.0) * half;
    let cos =
        (((square * -2.605_161_5e-7 + 2.476_049_5e-5) * square - 1.388_837_8e-3) * square + 0.041_666_638) * square;
    let cos = (cos - 0.5) * square + 1.0;
    [cos * cos - sin * sin, sin * cos * 2.0]
}

/// Of a direction of any length, within 0.002 rad, which no streak shows.
#[inline(always)]
pub(super) fn heading<S: Simd>([x, y]: [S::f32s; 2]) -> S::f32s {
    let slope = x.abs().min(y.abs()) / x.abs().max(y.abs()).max(f32::MIN_POSITIVE);
    let flat = slope * (PI / 4.0) - slope * (slope - 1.0) * (slope * 0.0663 + 0.2447);
    let in_quadrant = y.abs().simd_gt(x.abs()).select(-flat + FRAC_PI_2, flat);
    x.simd_lt(0.0).select(-in_quadrant + PI, in_quadrant).copysign(y)
}

/// Applies the matrix whose columns are `axes`.
#[inline(always)]
pub(super) fn mapped<S: Simd>([x, y]: [S::f32s; 2], [across, down]: [glam::Vec2; 2]) -> [S::f32s; 2] {
    [x * across.x + y * down.x, x * across.y + y * down.y]
}

/// Where a pose takes a unit of x and of y.
pub(super) fn axes_of(pose: &sente_kernel::Pose) -> [glam::Vec2; 2] {
    glam::Vec2::AXES.map(|axis| pose.rotation.apply(axis * pose.scale))
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;
    use sente_kernel::random::Rng;

    use super::*;

    fn check<S: Simd>(simd: S) {
        for step in -1200..=1200 {
            let angle = step as f32 / 100.0;
            let [cos, sin] = direction::<S>(S::f32s::splat(simd, angle));
            assert!((cos[0] - angle.cos()).abs() < 3e-6 && (sin[0] - angle.sin()).abs() < 3e-6, "{angle}");
            assert!((heading::<S>([cos * 7.0, sin * 7.0])[0] - sin[0].atan2(cos[0])).abs() < 0.002, "{angle}");
        }
        assert_eq!(scramble::<S>(S::u32s::splat(simd, 5 + STRIDE))[0], Rng::new(5).next_u32());
    }

    #[test]
    fn vectors_agree_with_the_scalar_functions() {
        dispatch!(sente_jobs::simd::level(), simd => check(simd));
    }
}
