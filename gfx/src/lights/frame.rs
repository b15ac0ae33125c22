//! The frame job: what the GPU needs of each light in view, and their shadow segments.
//!
//! Only the cull is serial. Lights then go in batches, and each batch fills buffers of its own that are uploaded as
//! they are. The last frame's batches are kept, and a light copies its segments from there unless it, or an occluder
//! in its reach, has changed.

use std::cmp::Reverse;
use std::hash::Hasher;
use std::ops::Range;

use glam::Vec2;
use sente_jobs::Jobs;
use sente_kernel::tiles::Placement;
use sente_kernel::{Aabb, Core, Nodes, Row};

use super::casters::{Caster, Placements};
use super::cull::{Cull, Shown, shadow_area};
use super::digest::Digest;
use super::edge_tree::EdgeTree;
use super::horizon::{Horizon, Segment};
use super::lamp::{Lamp, Mood};
use super::outline::Tracer;
use super::{Light, LightStats, Lights, MAX_SEGMENTS_PER_FRAME};
use crate::moment::Moment;

/// A batch is worth about 40 µs: this many shadowed lights, or 32 times as many plain ones.
const SHADOWED_PER_BATCH: usize = 32;
const PLAIN_PER_SHADOWED: usize = 32;
const LAMPS_PER_BATCH: usize = SHADOWED_PER_BATCH * (PLAIN_PER_SHADOWED + 1);
/// A light with more than this many segments in sight grows its batch's buffer.
const USUAL_SEGMENTS: usize = 512;

#[derive(Clone, Default)]
struct Shadow {
    /// None for a lamp that has no shadow.
    origin: Option<Vec2>,
    digest: u64,
    segments: Range<u32>,
    /// The distance to the nearest of them.
    nearest_px: Option<f32>,
}

#[derive(Default)]
#[repr(align(128))]
pub(super) struct Batch {
    pub lamps: Vec<Lamp>,
    pub segments: Vec<Segment>,
    /// One for each lamp.
    shadows: Vec<Shadow>,
    n_built: usize,
    horizon: Horizon,
}

#[derive(Default)]
struct Batches {
    all: Vec<Batch>,
    n_used: usize,
    lamps_in_each: usize,
}

impl Batches {
    /// Shares out the lamps, with room for every light at once, so that none allocates by coming into view.
    fn divide(&mut self, stats: &LightStats, n_sources: usize) {
        let work = stats.shadowed + stats.lights / PLAIN_PER_SHADOWED;
        self.n_used = work.div_ceil(SHADOWED_PER_BATCH).max(1).min(stats.lights);
        self.lamps_in_each = stats.lights.div_ceil(self.n_used.max(1));
        let n_wanted = self.n_used.max(n_sources.min(2048) / (SHADOWED_PER_BATCH - 2) + 1);
        if stats.lights > 0 && self.all.len() < n_wanted {
            self.all.resize_with(n_wanted, || Batch {
                lamps: Vec::with_capacity(LAMPS_PER_BATCH),
                shadows: Vec::with_capacity(LAMPS_PER_BATCH),
                segments: Vec::with_capacity(SHADOWED_PER_BATCH * USUAL_SEGMENTS),
                ..Batch::default()
            });
        }
    }

    /// The shadow of the lamp at this place in the list, with its segments.
    fn shadow(&self, at: u32) -> Option<(&Shadow, &[Segment])> {
        let batch = self.all[..self.n_used].get((at as usize).checked_div(self.lamps_in_each)?)?;
        let shadow = batch.shadows.get(at as usize % self.lamps_in_each)?;
        Some((shadow, &batch.segments[shadow.segments.start as usize..shadow.segments.end as usize]))
    }
}

#[derive(Default)]
pub(super) struct Frame {
    pub stats: LightStats,
    pub cull: Cull,
    batches: Batches,
    previous: Batches,
    casters: Placements,
    tracer: Tracer,
    /// The places of the lamps with shadows, while there are too many segments.
    ranking: Vec<u32>,
}

impl Frame {
    pub fn batches(&self) -> &[Batch] {
        &self.batches.all[..self.batches.n_used]
    }

    /// Takes the shadows of the lights of lowest rank, until the segments fit.
    fn shed_shadows(&mut self, n_allowed: usize) {
        let (shown, batches, stats) = (&self.cull.shown, &mut self.batches, &mut self.stats);
        self.ranking.clear();
        self.ranking.extend((0..).zip(shown).filter_map(|(at, shown)| shown.row.and(Some(at))));
        self.ranking.sort_unstable_by_key(|&at| (shown[at as usize].rank, Reverse(at)));
        for at in self.ranking.iter().map(|&at| at as usize) {
            let (batch, at) = (&mut batches.all[at / batches.lamps_in_each], at % batches.lamps_in_each);
            if stats.segments > n_allowed && !batch.shadows[at].segments.is_empty() {
                stats.segments -= std::mem::take(&mut batch.shadows[at]).segments.len();
                stats.degraded += 1;
                batch.lamps[at].row = Lamp::NO_ROW;
            }
        }
        for Batch { segments, shadows, .. } in &mut batches.all[..batches.n_used] {
            let mut end = 0;
            for range in shadows.iter_mut().map(|shadow| &mut shadow.segments) {
                segments.copy_within(range.start as usize..range.end as usize, end as usize);
                *range = end..end + range.len() as u32;
                end = range.end;
            }
            segments.truncate(end as usize);
        }
        stats.is_past_limit |= n_allowed == MAX_SEGMENTS_PER_FRAME;
    }
}

/// What can shadow one light.
struct Surroundings<'a> {
    lights: &'a Lights,
    light: &'a Light,
    /// A node does not shadow the light that it carries.
    carrier: Option<Row>,
    mask: u32,
    area: Aabb,
}

impl Surroundings<'_> {
    /// Visits the listed occluders and the tiles, each tree with its placement and the area in its own space.
    #[inline]
    fn trees(&self, mut visit: impl FnMut(&EdgeTree, &Placement, &Aabb)) {
        let mut visit = |tree: &EdgeTree, placement: &Placement, area: &Aabb| {
            if tree.bounds().is_some_and(|bounds| bounds.overlaps(area)) {
                visit(tree, placement, area);
            }
        };
        let sets = std::iter::once(&self.lights.occluders).chain(self.light.occluders.as_deref());
        for (_, tree) in sets.flat_map(|set| set.trees()).filter(|(mask, _)| mask & self.mask != 0) {
            visit(tree, &Placement { origin: Vec2::ZERO, scale: Vec2::ONE }, &self.area);
        }
        self.lights.tiles.near(&self.area, |map| self.lights.occluder_mask(map) & self.mask != 0, visit);
    }

    /// Gives the digest of the light's shadow, and adds the edges to a horizon if there is one.
    #[inline]
    fn survey(&self, origin: Vec2, range_px: f32, mut horizon: Option<&mut Horizon>) -> u64 {
        let mut digest = Digest::default().and_bits([self.area.min, self.area.max, origin]).and_bits(range_px);
        self.trees(|tree, place, area| {
            digest = digest.and(tree.revision).and_bits([place.origin, place.scale]);
            if let Some(horizon) = &mut horizon {
                tree.near(area, &mut |leaf| horizon.add(leaf, place.origin, place.scale));
            }
        });
        let mut sum = digest.finish();
        self.lights.frame.casters.near(&self.area, |caster, leaves| {
            if caster.mask & self.mask != 0 && Some(caster.row) != self.carrier {
                sum = sum.wrapping_add(caster.digest);
                if let Some(horizon) = &mut horizon {
                    leaves.iter().for_each(|leaf| horizon.add_far_side(leaf));
                }
            }
        });
        sum
    }
}

impl Lights {
    pub(super) fn prepare(&mut self, jobs: &Jobs, core: &Core, moment: &Moment) {
        // The margin takes in occluders just off screen, whose penumbras reach into it.
        let padded = moment.view.bounds().grown(moment.view.bounds().size() * 0.05);
        let mut cull = std::mem::take(&mut self.frame.cull);
        let (stats, lit_area) = cull.fill(self, &core.nodes, moment, &padded);
        (self.frame.cull, self.frame.stats) = (cull, stats);
        if stats.shadowed > 0 {
            self.refresh_occluders(core, moment, &lit_area);
        }

        let frame = &mut *self.frame;
        let mut batches = std::mem::replace(&mut frame.previous, std::mem::take(&mut frame.batches));
        batches.divide(&stats, self.sources.len());
        let (used, lamps_in_each) = (&mut batches.all[..batches.n_used], batches.lamps_in_each);
        let mood = Mood::new(self.unlit(), core);
        jobs.for_chunks(used, 1, |index, batch| {
            let shown = self.frame.cull.shown.chunks(lamps_in_each).nth(index).unwrap_or_default();
            self.fill(&core.nodes, moment, &mood, &padded, shown, &mut batch[0]);
        });
        let frame = &mut *self.frame;
        frame.stats.segments = used.iter().map(|batch| batch.segments.len()).sum();
        frame.stats.shadows_built = used.iter().map(|batch| batch.n_built).sum();
        frame.batches = batches;
        if frame.stats.segments > self.quality.n_segments {
            frame.shed_shadows(self.quality.n_segments);
        }
    }

    fn refresh_occluders(&mut self, core: &Core, moment: &Moment, lit_area: &Aabb) {
        let Frame { tracer, casters, stats, .. } = &mut *self.frame;
        self.occluders.trace(tracer);
        self.sources.iter_mut().flat_map(|(_, light)| &mut light.occluders).for_each(|own| own.trace(tracer));
        for (_, caster) in self.casters.iter_mut() {
            if let Caster::Shapes(shapes) = caster {
                shapes.trace(tracer);
            }
        }
        casters.fill(&self.casters, &self.occluder_masks, &core.nodes, moment, lit_area);
        stats.casters = casters.len();
        stats.chunks_built = self.tiles.refresh(core, moment, lit_area, tracer);
    }

    fn fill(&self, nodes: &Nodes, moment: &Moment, mood: &Mood, visible: &Aabb, shown: &[Shown], batch: &mut Batch) {
        batch.lamps.clear();
        batch.segments.clear();
        batch.shadows.clear();
        batch.n_built = 0;
        for shown in shown {
            let (row, light) = self.source(shown.source_index);
            let mut lamp = Lamp::new(nodes, moment, mood, row, light, shown);
            let shadow = shown.row.map(|atlas_row| {
                let area = shadow_area(lamp.center, lamp.radius_px, lamp.half_strip.length(), visible);
                let (carrier, mask) = (nodes.tree.parent(row), self.occluder_mask(row));
                let surroundings = Surroundings { lights: self, light, carrier, mask, area };
                batch.cast_shadow(&mut lamp, atlas_row, shown.was_at, &surroundings)
            });
            lamp.center -= moment.view.center;
            batch.lamps.push(lamp);
            batch.shadows.push(shadow.unwrap_or_default());
        }
    }
}

impl Batch {
    fn cast_shadow(&mut self, lamp: &mut Lamp, row: u16, was_at: u32, surroundings: &Surroundings) -> Shadow {
        let (origin, area) = (lamp.center + lamp.source, surroundings.area);
        // A huge light needs its precision only as far as the view goes.
        let farthest_px = (area.min - origin).abs().max((area.max - origin).abs()).length();
        lamp.range_px = farthest_px.min(lamp.radius_px + 2.0 * lamp.half_strip.length());

        let start = self.segments.len() as u32;
        let kept = surroundings.lights.frame.previous.shadow(was_at).filter(|(old, _)| {
            old.origin == Some(origin) && old.digest == surroundings.survey(origin, lamp.range_px, None)
        });
        let (digest, nearest_px) = if let Some((old, segments)) = kept {
            self.segments.extend(segments.iter().map(|&segment| Segment { row, ..segment }));
            (old.digest, old.nearest_px)
        } else {
            self.n_built += 1;
            self.horizon.begin(origin, lamp.range_px);
            let digest = surroundings.survey(origin, lamp.range_px, Some(&mut self.horizon));
            (digest, self.horizon.finish(row, &mut self.segments))
        };
        if let Some(nearest_px) = nearest_px {
            // A source that reached through a wall would shine on its far side.
            lamp.source_radius_px = lamp.source_radius_px.min(nearest_px * 0.5);
            lamp.row = f32::from(row);
        }
        Shadow { origin: Some(origin), digest, segments: start..self.segments.len() as u32, nearest_px }
    }
}
