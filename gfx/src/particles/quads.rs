//! Turns particles into quads. A frame job only picks each swarm's brush; the quads are painted as they are uploaded.
//!
//! A step moves a particle by its new velocity, so going back along that velocity interpolates exactly and no column
//! of earlier positions is needed.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use glam::Vec2;
use sente_kernel::clock::Clock;
use sente_kernel::nodes::{Blend, Sprite, Trim};
use sente_kernel::{Aabb, Color, Pose, Row};
use smallvec::SmallVec;

use super::emitter::{Emitter, size_scale};
use super::lanes::{MAX_LANES, axes_of, die, heading, mapped, roll, scramble};
use super::recipe::{N_SHADES, Shade};
use super::spec::Shape;
use super::swarm::{DT_S, Swarm};
use crate::Instance;
use crate::fx::steps_behind;
use crate::moment::{Moment, angle_of};

/// Particles go through the stack in blocks of this many.
const BLOCK: usize = 4 * MAX_LANES;
/// They are handed over in larger lots, since each copy into the upload buffer starts by waiting for memory.
const LOT: usize = 8 * BLOCK;

/// How a frame draws one swarm.
#[derive(Clone, Copy)]
pub(super) struct Brush {
    space: Pose,
    size_scale: f32,
    behind_ticks: f32,
    /// Its colour tints the particles.
    template: Instance,
    trim: Option<Trim>,
}

impl Emitter {
    /// A swarm that shows nothing gets no brush.
    pub(super) fn pick_brushes(&mut self, row: Row, moment: &Moment, clock: &Clock, visible: &Aabb) {
        let (tint, accented) = (moment.color(row), moment.accented(row));
        let pose = Pose { pos: moment.pos(row), rotation: moment.rotation(row), ..moment.transforms.stored_pose(row) };
        let (space, size_scale) = (self.space(&pose), size_scale(&pose));
        let behind_ticks = steps_behind(clock, self.schedule.clock) * self.schedule.speed;
        let pick = |swarm: &mut Swarm, sprite: Option<Sprite>, trim: Option<Trim>, blend: Blend| {
            let recipe = &swarm.recipe;
            // A turned square reaches 0.71 of its side from its centre.
            let reach = Vec2::splat((recipe.max_size_px * 0.75 + recipe.max_streak_px) * size_scale);
            let shows =
                tint.0[3] > 0 && swarm.len() > 0 && world_bounds(&swarm.bounds, &space).grown(reach).overlaps(visible);
            let template = match (sprite, recipe.spec.shape) {
                (Some(sprite), _) => Instance::sprite(Vec2::ZERO, Vec2::ZERO, tint, sprite),
                (None, Shape::Dot) => Instance::dot(Vec2::ZERO, Vec2::ZERO, tint),
                (None, Shape::Circle) => Instance::ellipse(Vec2::ZERO, Vec2::ZERO, tint),
                (None, Shape::Square) => Instance::rectangle(Vec2::ZERO, Vec2::ZERO, tint),
            };
            let template = Instance { surface: accented.surface, ..template.blended(blend) };
            swarm.brush = shows.then_some(Brush { space, size_scale, behind_ticks, template, trim });
        };
        pick(&mut self.swarm, moment.looks.sprite[row], moment.looks.trims.get(row).copied(), accented.blend);
        if let Some(remains) = &mut self.remains {
            pick(&mut remains.swarm, remains.sprite, None, remains.blend.unwrap_or(accented.blend));
        }
    }

    /// How many quads this frame draws, and one that has their pipeline.
    pub(crate) fn sample(&self) -> Option<(usize, Instance)> {
        let shown = self.swarms().filter_map(|swarm| Some((swarm.len(), swarm.brush?.template)));
        shown.reduce(|(len, first), (n_more, _)| (len + n_more, first)).filter(|&(len, _)| len > 0)
    }

    /// Hands over the quads in blocks, oldest first.
    pub(crate) fn paint(&self, level: Level, take: &mut dyn FnMut(&[Instance])) {
        for swarm in self.swarms() {
            if let Some(brush) = &swarm.brush {
                dispatch!(level, simd => brush.paint(simd, swarm, take));
            }
        }
    }
}

pub(super) fn world_bounds(bounds: &Aabb, space: &Pose) -> Aabb {
    let half = (bounds.size() * space.scale).abs() * 0.5;
    let (cos, sin) = (space.rotation.cos.abs(), space.rotation.sin.abs());
    let turned = Vec2::new(cos * half.x + sin * half.y, sin * half.x + cos * half.y);
    Aabb::around(space.to_world(bounds.center()), turned)
}

#[inline(always)]
fn multiply(color: Color, tint: Color) -> Color {
    Color(std::array::from_fn(|channel| ((u16::from(color.0[channel]) * u16::from(tint.0[channel]) + 127) / 255) as u8))
}

#[inline(always)]
fn store_pairs<S: Simd>(xs: S::f32s, ys: S::f32s, pairs: &mut [Vec2]) {
    let (front, back) = bytemuck::cast_slice_mut(pairs).split_at_mut(S::f32s::LEN);
    let (first, second) = xs.interleave(ys);
    first.store_slice(front);
    second.store_slice(back);
}

impl Brush {
    #[inline(always)]
    fn paint<S: Simd>(&self, simd: S, swarm: &Swarm, take: &mut dyn FnMut(&[Instance])) {
        let (spec, width, origin, axes) = (&swarm.recipe.spec, S::f32s::LEN, self.space.pos, axes_of(&self.space));
        let (shades, n_colors) = (swarm.recipe.shades.as_flattened(), swarm.recipe.shades.len() as u32);
        let turn_rad = angle_of(self.space.rotation.apply(Vec2::X));
        let zero = S::f32s::splat(simd, 0.0);
        let mut lot = SmallVec::<[Instance; LOT]>::from_elem(self.template, LOT.min(swarm.len()));
        let [mut out_center, mut out_size, mut out_streak] = [[Vec2::ZERO; BLOCK]; 3];
        let mut out_angle = [0.0; BLOCK];
        let mut out_shade = [0; BLOCK];
        for first in (0..swarm.len()).step_by(BLOCK) {
            let n_here = BLOCK.min(swarm.len() - first);
            let block = first..first + n_here.next_multiple_of(MAX_LANES);
            let [xs, ys, vxs, vys, ages, lives] = &swarm.columns;
            let (xs, ys, vxs, vys) = (&xs[block.clone()], &ys[block.clone()], &vxs[block.clone()], &vys[block.clone()]);
            let (ages, lives, dice) = (&ages[block.clone()], &lives[block.clone()], &swarm.dice[block]);
            for at in (0..dice.len()).step_by(width) {
                let lanes = at..at + width;
                let age = S::f32s::from_slice(simd, &ages[lanes.clone()]);
                let back_ticks = age.min(self.behind_ticks);
                let vx = S::f32s::from_slice(simd, &vxs[lanes.clone()]);
                let vy = S::f32s::from_slice(simd, &vys[lanes.clone()]);
                let x = S::f32s::from_slice(simd, &xs[lanes.clone()]) - vx * (back_ticks * DT_S);
                let y = S::f32s::from_slice(simd, &ys[lanes.clone()]) - vy * (back_ticks * DT_S);
                let [x, y] = mapped::<S>([x, y], axes);
                let t = ((age - back_ticks) / S::f32s::from_slice(simd, &lives[lanes.clone()]).max(1e-3)).min(1.0);

                let dice = S::u32s::from_slice(simd, &dice[lanes.clone()]);
                let mut size = roll::<S>(dice, die::SIZE, spec.size_px);
                if let Some(end) = spec.end_size_px {
                    size += (roll::<S>(dice, die::END_SIZE, end) - size) * t;
                }
                let mut angle = roll::<S>(dice, die::ANGLE, spec.angle_rad);
                angle += roll::<S>(dice, die::SPIN, spec.spin_rad_s) * ((age - back_ticks) * DT_S);
                // One that is born later in the step is not there yet. A burst has age 0, and shows at once.
                let is_unborn = age.simd_gt(zero) & age.simd_lt(self.behind_ticks);
                if let Some(stretch_s) = spec.stretch_s {
                    let [vx, vy] = mapped::<S>([vx, vy], axes);
                    angle += heading::<S>([vx, vy]);
                    let streak = (vx * vx + vy * vy).sqrt() * stretch_s;
                    store_pairs::<S>(is_unborn.select(zero, streak), zero, &mut out_streak[lanes.clone()]);
                } else {
                    angle += turn_rad;
                }
                let mut shade = S::i32s::truncate_from(t * (N_SHADES - 1) as f32 + 0.5).bitcast::<S::u32s>();
                if n_colors > 1 {
                    shade += (((scramble::<S>(dice) >> die::SHADE) * n_colors) >> 8) * N_SHADES as u32;
                }
                let size = is_unborn.select(zero, size * self.size_scale);
                store_pairs::<S>(x + origin.x, y + origin.y, &mut out_center[lanes.clone()]);
                store_pairs::<S>(size, size, &mut out_size[lanes.clone()]);
                angle.store_slice(&mut out_angle[lanes.clone()]);
                shade.store_slice(&mut out_shade[lanes]);
            }
            let quads = &mut lot[first % LOT..][..n_here];
            for (at, quad) in quads.iter_mut().enumerate() {
                let Shade { color, scale } = *shades.get(out_shade[at] as usize).unwrap_or(&shades[0]);
                (quad.center, quad.size) = (out_center[at], out_size[at] * scale + out_streak[at]);
                (quad.angle, quad.color) = (out_angle[at], color);
            }
            if self.template.color != Color::WHITE {
                quads.iter_mut().for_each(|quad| quad.color = multiply(quad.color, self.template.color));
            }
            if let Some(trim) = self.trim {
                quads.iter_mut().for_each(|quad| *quad = quad.trimmed(trim));
            }
            if (first + n_here).is_multiple_of(LOT) || first + n_here == swarm.len() {
                take(&lot[..first % LOT + n_here]);
            }
        }
    }
}
