//! Making particles, a vector at a time.

use std::f32::consts::TAU;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use glam::Vec2;
use sente_kernel::clock::TICKS_PER_S;
use sente_kernel::random::Rng;
use sente_kernel::{Aabb, Pose};

use super::lanes::{MAX_LANES, STRIDE, axes_of, direction, mapped, scramble, unit, within};
use super::spec::{Span, Zone};
use super::swarm::{DT_S, Swarm};

const DRAWS_PER_BIRTH: u32 = 6;

/// Where births happen. They are spread over a time and along a path, or a fast stream would come out in clumps.
#[derive(Clone, Copy)]
pub(super) struct Source {
    pub pose: Pose,
    /// From `pose` to where the first is born.
    pub back_px: Vec2,
    /// How long ago that was.
    pub back_ticks: f32,
}

impl Source {
    pub fn at(pose: Pose) -> Self {
        Self { pose, back_px: Vec2::ZERO, back_ticks: 0.0 }
    }
}

impl Swarm {
    /// Adds `count` particles, as far as there is room, and gives how many that was.
    pub fn spawn(&mut self, level: Level, rng: &mut Rng, count: usize, source: &Source) -> usize {
        let (first, count) = (self.len(), count.min(self.room()));
        if count > 0 {
            self.set_len(first + count + MAX_LANES);
            dispatch!(level, simd => self.draw_lots(simd, rng.state, first, count, source));
            self.set_len(first + count);
            rng.state = rng.state.wrapping_add(STRIDE.wrapping_mul(count as u32 * DRAWS_PER_BIRTH));
        }
        count
    }

    /// Leaves up to `limit` particles, `amount` at each of `places`.
    pub fn spawn_at(&mut self, level: Level, rng: &mut Rng, places: &[Vec2], amount: usize, limit: usize) -> usize {
        let (first, bounds) = (self.len(), self.bounds);
        let count = self.spawn(level, rng, places.len().saturating_mul(amount).min(limit), &Source::at(Pose::IDENTITY));
        self.bounds = bounds;
        for nth in 0..count {
            let pos = self.pos(first + nth) + places[nth / amount];
            (self.columns[0][first + nth], self.columns[1][first + nth]) = (pos.x, pos.y);
            self.bounds = self.bounds.union(&Aabb::spanning(pos, pos));
        }
        count
    }

    #[inline(always)]
    fn draw_lots<S: Simd>(&mut self, simd: S, state: u32, first: usize, count: usize, source: &Source) {
        let (spec, width, axes) = (&self.recipe.spec, S::f32s::LEN, axes_of(&source.pose));
        let life_ticks = Span(spec.lifetime_s.0 * TICKS_PER_S as f32, spec.lifetime_s.1 * TICKS_PER_S as f32);
        for done in (0..count).step_by(width) {
            let nth = S::u32s::from_fn(simd, |lane| lane as u32) + done as u32;
            let base = nth * STRIDE.wrapping_mul(DRAWS_PER_BIRTH) + state;
            macro_rules! lot {
                ($draw:literal) => {
                    scramble::<S>(base + STRIDE.wrapping_mul($draw))
                };
            }
            let [cos, sin] = direction::<S>(within::<S>(lot!(1), spec.heading_rad));
            let speed = within::<S>(lot!(2), spec.speed_px_s);
            let [vx, vy] = mapped::<S>([cos * speed, sin * speed], axes);
            let offset = match spec.zone {
                Zone::Point => [S::f32s::splat(simd, 0.0); 2],
                Zone::Rectangle { size_px } => {
                    [(unit::<S>(lot!(3)) - 0.5) * size_px.x, (unit::<S>(lot!(4)) - 0.5) * size_px.y]
                }
                Zone::Disc { radius_px, inner_px } => {
                    let [cos, sin] = direction::<S>(unit::<S>(lot!(3)) * TAU);
                    let radius = within::<S>(lot!(4), Span(inner_px * inner_px, radius_px * radius_px)).max(0.0).sqrt();
                    [cos * radius, sin * radius]
                }
            };
            let [dx, dy] = mapped::<S>(offset, axes);
            let back = -(S::f32s::float_from(nth.bitcast::<S::i32s>()) + 0.5) / count as f32 + 1.0;
            let age = back * source.back_ticks;
            let x = dx + source.pose.pos.x + back * source.back_px.x + vx * (age * DT_S);
            let y = dy + source.pose.pos.y + back * source.back_px.y + vy * (age * DT_S);
            let life = within::<S>(lot!(5), life_ticks).max(1e-3);

            let lanes = first + done..first + done + width;
            for (column, values) in self.columns.iter_mut().zip([x, y, vx, vy, age, life]) {
                values.store_slice(&mut column[lanes.clone()]);
            }
            lot!(6).store_slice(&mut self.dice[lanes]);
        }
        let travel_px = spec.speed_px_s.magnitude() * source.back_ticks * DT_S;
        let reach = Vec2::splat((spec.zone.reach_px() + travel_px) * source.pose.scale.abs().max_element());
        self.bounds =
            self.bounds.union(&Aabb::spanning(source.pose.pos, source.pose.pos + source.back_px).grown(reach));
    }
}
