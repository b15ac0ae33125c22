//! Turns particles into quads.
//!
//! A tick moves a particle by its new velocity, so stepping back along that velocity interpolates exactly and no
//! column of earlier positions is needed.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use glam::Vec2;
use sente_kernel::nodes::{Blend, Sprite};
use sente_kernel::{Aabb, Color, Pose, Row};

use super::emitter::{Emitter, size_scale};
use super::spec::{N_SHADES, Shade, Span};
use super::swarm::{DT_S, MAX_LANES, Swarm, die};
use crate::Instance;
use crate::moment::{Moment, angle_of};

/// Particles go through the stack in blocks of this many.
const BLOCK: usize = 8 * MAX_LANES;

pub(super) struct Frame<'a> {
    pub level: Level,
    pub moment: &'a Moment<'a>,
    pub visible: Aabb,
}

struct Brush<'a> {
    space: Pose,
    size_scale: f32,
    behind_ticks: f32,
    shades: &'a [Shade; N_SHADES],
    template: Instance,
}

impl Frame<'_> {
    pub fn fill(&self, row: Row, emitter: &mut Emitter) {
        emitter.quads.clear();
        let tint = self.moment.color(row);
        if tint.0[3] == 0 || emitter.n_live() == 0 {
            return;
        }
        emitter.quads.reserve_exact(emitter.capacity());
        let pose = self.moment.transforms.stored_pose(row);
        let pose = Pose { pos: self.moment.pos(row), rotation: self.moment.rotation(row), ..pose };
        let (space, size_scale) = (emitter.space(&pose), size_scale(&pose));
        let mut draw = |swarm: &mut Swarm, sprite: Option<Sprite>, blend: Blend| {
            // A turned square reaches 0.71 of its side from its centre.
            let reach = Vec2::splat(swarm.recipe.max_size_px * size_scale * 0.75);
            if swarm.len() == 0 || !world_bounds(&swarm.bounds, &space).grown(reach).overlaps(&self.visible) {
                return;
            }
            let mut shades = *swarm.recipe.shades;
            if tint != Color::WHITE {
                shades.iter_mut().for_each(|shade| shade.color = multiply(shade.color, tint));
            }
            let dot = Instance::dot(Vec2::ZERO, Vec2::ZERO, tint);
            let template = sprite.map_or(dot, |sprite| Instance::sprite(dot.center, dot.size, tint, sprite));
            let (template, behind_ticks) = (template.blended(blend), 1.0 - self.moment.tick_blend);
            let brush = Brush { space, size_scale, behind_ticks, shades: &shades, template };
            let len = swarm.len();
            swarm.set_len(len.next_multiple_of(MAX_LANES));
            dispatch!(self.level, simd => brush.paint(simd, swarm, len, &mut emitter.quads));
            swarm.set_len(len);
        };
        let blend = self.moment.accented(row).blend;
        draw(&mut emitter.swarm, self.moment.looks.sprite[row], blend);
        if let Some(remains) = &mut emitter.remains {
            draw(&mut remains.swarm, remains.sprite, remains.blend.unwrap_or(blend));
        }
    }
}

pub(super) fn world_bounds(bounds: &Aabb, space: &Pose) -> Aabb {
    let half = (bounds.size() * space.scale).abs() * 0.5;
    let (cos, sin) = (space.rotation.cos.abs(), space.rotation.sin.abs());
    let turned = Vec2::new(cos * half.x + sin * half.y, sin * half.x + cos * half.y);
    Aabb::around(space.to_world(bounds.center()), turned)
}

fn multiply(color: Color, tint: Color) -> Color {
    Color(std::array::from_fn(|channel| ((u16::from(color.0[channel]) * u16::from(tint.0[channel]) + 127) / 255) as u8))
}

#[inline(always)]
fn roll<S: Simd>(dice: S::u32s, die: u32, span: Span) -> S::f32s {
    let face = S::f32s::float_from(((dice >> die) & 255).bitcast::<S::i32s>());
    face * ((span.1 - span.0) / 255.0) + span.0
}

impl Brush<'_> {
    /// The swarm's columns are padded to whole vectors, and the first `len` particles are real.
    #[inline(always)]
    fn paint<S: Simd>(&self, simd: S, swarm: &Swarm, len: usize, quads: &mut Vec<Instance>) {
        let (spec, width, origin) = (&swarm.recipe.spec, S::f32s::LEN, self.space.pos);
        let [across, down] = [Vec2::X, Vec2::Y].map(|axis| self.space.rotation.apply(axis * self.space.scale));
        let turn_rad = angle_of(self.space.rotation.apply(Vec2::X));
        let (zero, template, shades) = (S::f32s::splat(simd, 0.0), self.template, self.shades);
        let [mut out_x, mut out_y, mut out_size, mut out_angle] = [[0.0; BLOCK]; 4];
        let mut out_shade = [0; BLOCK];
        for first in (0..len).step_by(BLOCK) {
            let n_here = BLOCK.min(len - first);
            let block = first..first + n_here.next_multiple_of(MAX_LANES);
            let [xs, ys, vxs, vys, ages, lives] = swarm.columns.each_ref().map(|column| &column[block.clone()]);
            let dice = &swarm.dice[block];
            for at in (0..dice.len()).step_by(width) {
                let lanes = at..at + width;
                let age = S::f32s::from_slice(simd, &ages[lanes.clone()]);
                let back_ticks = age.min(self.behind_ticks);
                let back_s = back_ticks * DT_S;
                let x = S::f32s::from_slice(simd, &xs[lanes.clone()])
                    - S::f32s::from_slice(simd, &vxs[lanes.clone()]) * back_s;
                let y = S::f32s::from_slice(simd, &ys[lanes.clone()])
                    - S::f32s::from_slice(simd, &vys[lanes.clone()]) * back_s;
                let t = ((age - back_ticks) / S::f32s::from_slice(simd, &lives[lanes.clone()])).min(1.0);

                let dice = S::u32s::from_slice(simd, &dice[lanes.clone()]);
                let mut size = roll::<S>(dice, die::SIZE, spec.size_px);
                if let Some(end) = spec.end_size_px {
                    size += (roll::<S>(dice, die::END_SIZE, end) - size) * t;
                }
                // One that is born later in the tick is not there yet. A burst has age 0, and shows at once.
                let is_unborn = age.simd_gt(zero) & age.simd_lt(self.behind_ticks);
                let spun = roll::<S>(dice, die::SPIN, spec.spin_rad_s) * ((age - back_ticks) * DT_S);

                (x * across.x + y * down.x + origin.x).store_slice(&mut out_x[lanes.clone()]);
                (x * across.y + y * down.y + origin.y).store_slice(&mut out_y[lanes.clone()]);
                is_unborn.select(zero, size * self.size_scale).store_slice(&mut out_size[lanes.clone()]);
                (roll::<S>(dice, die::ANGLE, spec.angle_rad) + spun + turn_rad)
                    .store_slice(&mut out_angle[lanes.clone()]);
                S::i32s::truncate_from(t * (N_SHADES - 1) as f32 + 0.5).store_slice(&mut out_shade[lanes]);
            }
            quads.extend((0..n_here).map(|at| {
                let Shade { color, scale } = shades[out_shade[at] as usize % N_SHADES];
                let (center, size) = (Vec2::new(out_x[at], out_y[at]), Vec2::splat(out_size[at] * scale));
                Instance { center, size, angle: out_angle[at], color, ..template }
            }));
        }
    }
}
