//! The frame job: which lights show, what the GPU needs of each, and their shadow segments.
//!
//! Only the cull is serial. Lights then go in batches, and each batch fills buffers of its own that are uploaded as
//! they are.

use std::f32::consts::PI;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use sente_jobs::Jobs;
use sente_kernel::clock::TICK_S;
use sente_kernel::nodes::Blend;
use sente_kernel::random::Rng;
use sente_kernel::{Aabb, Core, Nodes, Row};

use super::horizon::{Horizon, Segment};
use super::outline::Tracer;
use super::{Cone, Light, LightStats, Lights, MAX_DRAWN_LIGHTS, MAX_SAMPLES, MAX_SHADOWED_LIGHTS};
use crate::moment::Moment;

/// A batch is worth about 40 µs: this many shadowed lights, or 32 times as many plain ones.
const SHADOWED_PER_BATCH: usize = 32;
const PLAIN_PER_SHADOWED: usize = 32;
/// A light with more than this many segments in sight grows its batch's buffer.
const USUAL_SEGMENTS: usize = 512;
/// Keeps the segments of a frame within a buffer that any GPU has.
const MAX_SEGMENTS_PER_FRAME: usize = 4_000_000;
/// The radius of the source that casts penumbras, for each step of softness.
const SOURCE_PX_PER_SOFTNESS: f32 = 3.0;
/// The share of its glow that a light keeps in full darkness, so that beams show in empty air.
const HAZE: f32 = 0.13;

/// A light as the GPU takes it. `light_map.wgsl` has the same fields. Places are in px from the centre of the view.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Lamp {
    pub center: Vec2,
    /// From the centre to one end of a strip.
    pub half_strip: Vec2,
    /// Where shadows are cast from, relative to the centre.
    pub source: Vec2,
    pub facing: Vec2,
    pub radius_px: f32,
    /// As a share of the radius.
    pub inner: f32,
    pub falloff: f32,
    pub source_radius_px: f32,
    /// The cosines of the angles from `facing` where a cone is dark and where it is full.
    pub cone: [f32; 2],
    /// What a distance of 1 in the atlas stands for.
    pub range_px: f32,
    /// Negative for none.
    pub row: f32,
    /// Negative for a light that multiplies.
    pub color: Vec3,
    pub glow: Vec3,
}

/// A light, or one sample of a strip, that passed the cull.
#[derive(Clone, Copy)]
struct Shown {
    source_index: u32,
    sample: u8,
    n_samples: u8,
    row: Option<u16>,
}

#[derive(Default)]
#[repr(align(128))]
pub(super) struct Batch {
    pub lamps: Vec<Lamp>,
    pub segments: Vec<Segment>,
    horizon: Horizon,
}

#[derive(Default)]
pub(super) struct Frame {
    pub stats: LightStats,
    shown: Vec<Shown>,
    batches: Vec<Batch>,
    n_batches: usize,
    tracer: Tracer,
}

impl Frame {
    pub fn batches(&self) -> &[Batch] {
        &self.batches[..self.n_batches]
    }
}

/// The radius and half the length of a strip, under the node's scale.
#[inline]
fn extent_px(nodes: &Nodes, row: Row, light: &Light) -> (f32, f32) {
    let scale = nodes.transforms.scale(row).abs();
    let half_strip = if light.strip_samples.is_some() { nodes.size[row].x * scale.x * 0.5 } else { 0.0 };
    (nodes.looks.radius[row] * scale.max_element(), half_strip)
}

/// Where an occluder can shadow something in view: between the light and the part of the view that it reaches.
#[inline]
fn shadow_area(center: Vec2, radius_px: f32, half_strip_px: f32, visible: &Aabb) -> Aabb {
    let reach = Aabb::around(center, Vec2::splat(radius_px + half_strip_px));
    let seen = Aabb { min: reach.min.max(visible.min), max: reach.max.min(visible.max) };
    seen.union(&Aabb::around(center, Vec2::splat(half_strip_px)))
}

/// Smooth noise from 0 to 1: a slow sway with a quicker flutter on top.
fn flicker(uid: u64, phase: f64) -> f32 {
    let octave = |phase: f64, salt: u32| {
        let seed = (uid as u32).wrapping_mul(0x9e37_79b1) ^ salt;
        let phase = phase.abs() + Rng::new(seed).unit();
        let knot = |index: u64| Rng::new(seed ^ (index as u32).wrapping_mul(0x85eb_ca6b)).unit();
        let (index, t) = (phase as u64, phase.fract());
        knot(index) + (knot(index.wrapping_add(1)) - knot(index)) * t * t * (3.0 - 2.0 * t)
    };
    (0.7 * octave(phase, 0) + 0.3 * octave(phase * 2.3, 1)) as f32
}

impl Lights {
    pub(super) fn prepare(&mut self, jobs: &Jobs, core: &Core, moment: &Moment) {
        // The margin takes in occluders just off screen, whose penumbras reach into it.
        let visible = moment.view.bounds();
        let padded = visible.grown(visible.size() * 0.05);
        let lit_area = self.cull(&core.nodes, moment, &visible, &padded);
        let frame = &mut self.frame;
        if frame.stats.shadowed > 0 {
            self.occluders.trace(&mut frame.tracer);
            frame.stats.chunks_built = self.tiles.refresh(core, moment, &lit_area, &mut frame.tracer);
        }

        let n_shown = frame.shown.len();
        let work = frame.stats.shadowed + n_shown / PLAIN_PER_SHADOWED;
        frame.n_batches = work.div_ceil(SHADOWED_PER_BATCH).max(1).min(n_shown);
        let per_batch = n_shown.div_ceil(frame.n_batches.max(1));
        // Enough for every light at once, so that none allocates by coming into view.
        let n_wanted = frame.n_batches.max(self.sources.len().min(2048) / (SHADOWED_PER_BATCH - 2) + 1);
        if n_shown > 0 && frame.batches.len() < n_wanted {
            frame.batches.resize_with(n_wanted, || Batch {
                lamps: Vec::with_capacity(SHADOWED_PER_BATCH * (PLAIN_PER_SHADOWED + 1)),
                segments: Vec::with_capacity(SHADOWED_PER_BATCH * USUAL_SEGMENTS),
                horizon: Horizon::default(),
            });
        }
        let mut batches = std::mem::take(&mut frame.batches);
        let used = &mut batches[..frame.n_batches];
        jobs.for_chunks(used, 1, |index, batch| {
            let shown = &self.frame.shown[(index * per_batch).min(n_shown)..((index + 1) * per_batch).min(n_shown)];
            self.fill(&core.nodes, moment, &padded, shown, &mut batch[0]);
        });
        let stats = &mut self.frame.stats;
        for batch in used {
            if stats.segments + batch.segments.len() > MAX_SEGMENTS_PER_FRAME {
                stats.degraded += batch.lamps.len();
                batch.segments.clear();
            }
            stats.segments += batch.segments.len();
        }
        self.frame.batches = batches;
    }

    /// Lists the lights that show and hands out the atlas rows. Gives the area whose occluders they need.
    fn cull(&mut self, nodes: &Nodes, moment: &Moment, visible: &Aabb, padded: &Aabb) -> Aabb {
        let frame = &mut self.frame;
        frame.shown.clear();
        frame.shown.reserve(self.sources.len().min(MAX_DRAWN_LIGHTS));
        let (mut stats, mut lit_area) = (LightStats::default(), Aabb::EMPTY);
        for (source_index, (row, light)) in (0..).zip(self.sources.iter_mut()) {
            let center = moment.pos(row);
            let (radius_px, half_strip_px) = extent_px(nodes, row, light);
            let is_on = nodes.looks.drawn_alpha(row) * nodes.looks.intensity[row] * radius_px > 0.0;
            if !(is_on && visible.distance_squared(center) < (radius_px + half_strip_px).powi(2)) {
                stats.culled += 1;
                continue;
            }
            let n_wanted = light.strip_samples.map_or(1, |n| n.clamp(1, MAX_SAMPLES) as usize);
            let has_shadows = light.casts_shadows && stats.shadowed + n_wanted <= MAX_SHADOWED_LIGHTS;
            let is_drawn = frame.shown.len() + n_wanted <= MAX_DRAWN_LIGHTS;
            stats.degraded += usize::from(has_shadows != light.casts_shadows || !is_drawn);
            if is_drawn && has_shadows {
                lit_area = lit_area.union(&shadow_area(center, radius_px, half_strip_px, padded));
                light.occluders.iter_mut().for_each(|own| own.trace(&mut frame.tracer));
                for sample in 0..n_wanted {
                    let row = Some((stats.shadowed + sample) as u16);
                    frame.shown.push(Shown { source_index, sample: sample as u8, n_samples: n_wanted as u8, row });
                }
                stats.shadowed += n_wanted;
            } else if is_drawn {
                frame.shown.push(Shown { source_index, sample: 0, n_samples: 1, row: None });
            }
        }
        frame.stats = LightStats { lights: frame.shown.len(), ..stats };
        lit_area
    }

    fn fill(&self, nodes: &Nodes, moment: &Moment, visible: &Aabb, shown: &[Shown], batch: &mut Batch) {
        let Batch { lamps, segments, horizon } = batch;
        lamps.clear();
        segments.clear();
        let glow_in_ambient = self.unlit().lerp(Vec3::ONE, HAZE);
        for &shown in shown {
            let index = shown.source_index as usize;
            let (row, light) = (self.sources.rows()[index], &self.sources.values()[index]);
            let mut lamp = describe(nodes, moment, row, light, shown, glow_in_ambient);
            if let Some(atlas_row) = shown.row {
                let area = shadow_area(lamp.center, lamp.radius_px, lamp.half_strip.length(), visible);
                let origin = lamp.center + lamp.source;
                // A huge light needs its precision only as far as the view goes.
                let farthest_px = (area.min - origin).abs().max((area.max - origin).abs()).length();
                lamp.range_px = farthest_px.min(lamp.radius_px + 2.0 * lamp.half_strip.length());
                horizon.begin(origin, lamp.range_px);
                for set in std::iter::once(&self.occluders).chain(light.occluders.as_deref()) {
                    set.tree().near(&area, &mut |leaf| horizon.add(leaf, Vec2::ZERO, Vec2::ONE));
                }
                self.tiles.near(&area, |placement, leaf| horizon.add(leaf, placement.origin, placement.scale));
                if let Some(nearest_px) = horizon.finish(atlas_row, segments) {
                    // A source that reached through a wall would shine on its far side.
                    lamp.source_radius_px = lamp.source_radius_px.min(nearest_px * 0.5);
                    lamp.row = f32::from(atlas_row);
                }
            }
            lamp.center -= moment.view.center;
            lamps.push(lamp);
        }
    }
}

fn cone_cosines(Cone { angle_rad, softness }: Cone) -> [f32; 2] {
    if angle_rad <= 0.0 || angle_rad >= 2.0 * PI {
        return [-3.0, -2.0];
    }
    let half_rad = angle_rad * 0.5;
    // Even a hard edge needs a little fade against jaggedness.
    let fade_rad = if softness > 1.0 { softness.to_radians() } else { half_rad * softness }.max(0.02);
    [libm::cosf(half_rad), libm::cosf((half_rad - fade_rad).max(0.0)) + 1e-6]
}

/// The lamp in world coordinates, with no shadows yet.
fn describe(nodes: &Nodes, moment: &Moment, row: Row, light: &Light, shown: Shown, glow_in_ambient: Vec3) -> Lamp {
    let (transforms, looks) = (&nodes.transforms, &nodes.looks);
    let (radius_px, half_strip_px) = extent_px(nodes, row, light);
    let facing = moment.rotation(row).apply(Vec2::X * transforms.scale(row).x.signum());
    let along_strip = f32::from(2 * shown.sample + 1) / f32::from(shown.n_samples) - 1.0;

    let [r, g, b, alpha] = looks.color[row].to_unit();
    let mut strength = looks.intensity[row] * looks.drawn_alpha(row) * alpha;
    if light.flicker > 0.0 {
        let phase = (moment.game_s + f64::from(moment.tick_blend) * TICK_S) * f64::from(light.flicker_per_s);
        strength *= 1.0 - light.flicker.min(1.0) * flicker(nodes.slots.uid(row), phase);
    }
    // The light map holds half floats, which a few hundred of these would not overflow.
    let strength = strength.min(100.0) / f32::from(shown.n_samples);
    let (color, glow) = match (looks.blend[row], Vec3::new(r, g, b)) {
        (Blend::Multiply, color) => ((color - 1.0) * strength, Vec3::ZERO),
        (_, color) if light.punches => (color * strength, color * strength),
        (_, color) => (color * strength, color * strength * glow_in_ambient),
    };
    Lamp {
        center: moment.pos(row),
        half_strip: facing * half_strip_px,
        source: facing * half_strip_px * along_strip,
        facing,
        radius_px,
        inner: (if light.inner > 1.0 { light.inner / looks.radius[row] } else { light.inner }).clamp(0.0, 0.99),
        falloff: light.falloff.clamp(0.01, 100.0),
        // The samples of a strip are as wide as their spacing, so that their shadows run together.
        source_radius_px: (light.softness * SOURCE_PX_PER_SOFTNESS).max(half_strip_px / f32::from(shown.n_samples)),
        cone: cone_cosines(light.cone),
        range_px: radius_px,
        row: -1.0,
        color,
        glow,
    }
}
