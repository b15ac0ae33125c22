//! The forces that differ from one particle to the next. A swarm that feels none skips this pass.

use std::f32::consts::TAU;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use glam::Vec2;
use sente_kernel::{Aabb, Pose};

use super::lanes::{axes_of, die, direction, mapped, roll, scramble};
use super::quads::world_bounds;
use super::spec::Span;
use super::swarm::{DT_S, Swarm};

/// A particle feels no direction this near to a centre.
const CORE_PX: f32 = 1e-3;
/// How fast the push of turbulence turns, for the particle whose turns fastest.
const WANDER_RAD_PER_TICK: f32 = 0.16;

/// Pulls particles towards a point of the world, the more the nearer they are.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub pos: Vec2,
    pub radius_px: f32,
    pub strength_px_s2: f32,
    /// The push around the point, as a share of the pull.
    pub swirl: f32,
}

pub(super) struct Surroundings<'a> {
    /// Takes the columns' coordinates into the world.
    pub space: Pose,
    /// The emitter, in the columns' coordinates.
    pub origin: Vec2,
    pub fields: &'a [Field],
}

impl Swarm {
    pub fn accelerate(&mut self, level: Level, around: &Surroundings, dt_ticks: f32) {
        let (spec, dt_s) = (&self.recipe.spec, dt_ticks * DT_S);
        let fields = if spec.feels_fields { around.fields } else { &[] };
        if spec.own_force_px_s2() > 0.0 {
            dispatch!(level, simd => self.push_own(simd, around.origin, dt_s));
        }
        for field in fields {
            let reach = Aabb::around(field.pos, Vec2::splat(field.radius_px));
            if world_bounds(&self.bounds, &around.space).overlaps(&reach) {
                dispatch!(level, simd => self.pull(simd, field, &around.space, dt_s));
            }
        }
    }

    #[inline(always)]
    fn push_own<S: Simd>(&mut self, simd: S, origin: Vec2, dt_s: f32) {
        let (spec, width) = (&self.recipe.spec, S::f32s::LEN);
        let [xs, ys, vxs, vys, ages, _] = &mut self.columns;
        for at in (0..xs.len()).step_by(width) {
            let lanes = at..at + width;
            let x = S::f32s::from_slice(simd, &xs[lanes.clone()]) - origin.x;
            let y = S::f32s::from_slice(simd, &ys[lanes.clone()]) - origin.y;
            let distance = (x * x + y * y).sqrt().max(CORE_PX);
            let dice = scramble::<S>(S::u32s::from_slice(simd, &self.dice[lanes.clone()]));
            let outward = roll::<S>(dice, die::RADIAL, spec.radial_px_s2) / distance;
            let around = roll::<S>(dice, die::TANGENTIAL, spec.tangential_px_s2) / distance;
            let pace = roll::<S>(dice, die::SHADE, Span(-1.0, 1.0));
            let pace = (pace * 0.6 + S::f32s::splat(simd, 0.4).copysign(pace)) * WANDER_RAD_PER_TICK;
            let age = S::f32s::from_slice(simd, &ages[lanes.clone()]);
            let [cos, sin] = direction::<S>(roll::<S>(dice, die::WANDER, Span(0.0, TAU)) + age * pace);
            let ax = x * outward - y * around + cos * spec.turbulence_px_s2;
            let ay = y * outward + x * around + sin * spec.turbulence_px_s2;
            (S::f32s::from_slice(simd, &vxs[lanes.clone()]) + ax * dt_s).store_slice(&mut vxs[lanes.clone()]);
            (S::f32s::from_slice(simd, &vys[lanes.clone()]) + ay * dt_s).store_slice(&mut vys[lanes]);
        }
    }

    #[inline(always)]
    fn pull<S: Simd>(&mut self, simd: S, field: &Field, space: &Pose, dt_s: f32) {
        let (width, to_world, center) = (S::f32s::LEN, axes_of(space), field.pos - space.pos);
        let to_columns = Vec2::AXES.map(|axis| Pose { pos: Vec2::ZERO, ..*space }.to_local(axis));
        let [xs, ys, vxs, vys, ..] = &mut self.columns;
        for at in (0..xs.len()).step_by(width) {
            let lanes = at..at + width;
            let pos = [S::f32s::from_slice(simd, &xs[lanes.clone()]), S::f32s::from_slice(simd, &ys[lanes.clone()])];
            let [x, y] = mapped::<S>(pos, to_world);
            let (x, y) = (-x + center.x, -y + center.y);
            let distance = (x * x + y * y).sqrt().max(CORE_PX);
            let nearness = (-distance / field.radius_px.max(CORE_PX) + 1.0).max(0.0);
            let gain = nearness * (field.strength_px_s2 * dt_s) / distance;
            let [dvx, dvy] = mapped::<S>([(x + y * field.swirl) * gain, (y - x * field.swirl) * gain], to_columns);
            (S::f32s::from_slice(simd, &vxs[lanes.clone()]) + dvx).store_slice(&mut vxs[lanes.clone()]);
            (S::f32s::from_slice(simd, &vys[lanes.clone()]) + dvy).store_slice(&mut vys[lanes]);
        }
    }
}
