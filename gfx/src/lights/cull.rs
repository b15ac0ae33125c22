//! Which lights a view draws, and which of them cast shadows.
//!
//! Invariant: a light never loses anything to a budget while one of lower rank still has it.

use std::cmp::Reverse;

use glam::Vec2;
use sente_kernel::{Aabb, Nodes, Row};
use smallvec::SmallVec;

use super::lamp::Extent;
use super::{Light, LightStats, Lights, MAX_DRAWN_LIGHTS, MAX_LAYER_SETS, MAX_SAMPLES, MAX_SHADOWED_LIGHTS};
use crate::moment::Moment;

/// The priority, then the bits of a positive float.
pub(super) type Rank = (i32, u32);

struct Candidate {
    source_index: u32,
    /// The rows of the shadow atlas that it gets.
    n_shadows: u8,
    is_degraded: bool,
    rank: Rank,
}

/// A light, or one sample of a strip, that is drawn.
#[derive(Clone, Copy)]
pub(super) struct Shown {
    pub source_index: u32,
    pub sample: u8,
    pub n_samples: u8,
    pub row: Option<u16>,
    /// Its place in [`Cull::layer_sets`].
    pub group: u8,
    pub rank: Rank,
    /// Where in the list it probably was a frame ago.
    pub was_at: u32,
}

#[derive(Default)]
pub(super) struct Cull {
    pub shown: Vec<Shown>,
    /// Lights with the same layers share a light map.
    pub layer_sets: SmallVec<[u32; MAX_LAYER_SETS]>,
    candidates: Vec<Candidate>,
    /// By source, its first place in `shown`.
    places: Vec<u32>,
}

/// Where an occluder can shadow something in view: between the light and the part of the view that it reaches.
#[inline]
pub(super) fn shadow_area(center: Vec2, radius_px: f32, half_strip_px: f32, visible: &Aabb) -> Aabb {
    let reach = Aabb::around(center, Vec2::splat(radius_px + half_strip_px));
    let seen = Aabb { min: reach.min.max(visible.min), max: reach.max.min(visible.max) };
    seen.union(&Aabb::around(center, Vec2::splat(half_strip_px)))
}

impl Cull {
    /// Gives the counts, and the area whose occluders the lights need. `padded` is a little more than the view.
    pub fn fill(&mut self, lights: &Lights, nodes: &Nodes, moment: &Moment, padded: &Aabb) -> (LightStats, Aabb) {
        self.find(lights, nodes, moment);
        let mut stats = LightStats { culled: lights.sources.len() - self.candidates.len(), ..LightStats::default() };
        self.keep_within_budget(lights, nodes, &mut stats);

        self.shown.clear();
        self.shown.reserve(lights.sources.len().min(MAX_DRAWN_LIGHTS));
        self.places.resize(lights.sources.len(), 0);
        self.layer_sets.clear();
        let mut lit_area = Aabb::EMPTY;
        for &Candidate { source_index, n_shadows, is_degraded, rank } in &self.candidates {
            let (row, light) = lights.source(source_index);
            let layers = if lights.surfaces.is_in_use() { light.layers } else { u32::MAX };
            let (group, is_own) = group_of(&mut self.layer_sets, layers);
            stats.is_past_limit |= !is_own;
            stats.degraded += usize::from(is_degraded || !is_own);
            let was_at = std::mem::replace(&mut self.places[source_index as usize], self.shown.len() as u32);
            let n_samples = n_shadows.max(1);
            for sample in 0..n_samples {
                let row = (n_shadows > 0).then_some((stats.shadowed + usize::from(sample)) as u16);
                let was_at = was_at + u32::from(sample);
                self.shown.push(Shown { source_index, sample, n_samples, row, group, rank, was_at });
            }
            if n_shadows > 0 {
                let Extent { radius_px, half_strip_px, .. } = Extent::of(nodes, row, light);
                lit_area = lit_area.union(&shadow_area(moment.pos(row), radius_px, half_strip_px, padded));
                stats.shadowed += usize::from(n_shadows);
            }
        }
        (LightStats { lights: self.shown.len(), ..stats }, lit_area)
    }

    fn find(&mut self, lights: &Lights, nodes: &Nodes, moment: &Moment) {
        self.candidates.clear();
        self.candidates.reserve(lights.sources.len());
        let (visible, received) = (moment.view.bounds(), lights.surfaces.received_layers());
        for (source_index, (row, light)) in (0..).zip(lights.sources.iter()) {
            let (center, extent) = (moment.pos(row), Extent::of(nodes, row, light));
            let reach_px = extent.radius_px + extent.half_strip_px;
            let strength = nodes.looks.drawn_alpha(row) * nodes.looks.intensity[row];
            let is_on = strength * extent.radius_px > 0.0 && light.layers & received != 0;
            if is_on && visible.distance_squared(center) < reach_px * reach_px {
                // The flicker is left out, or lights would trade places with every sway.
                let weight = strength * reach_px * reach_px / (reach_px + center.distance(moment.view.center));
                let n_samples = light.strip_samples.map_or(1, |n| n.clamp(1, MAX_SAMPLES) as u8);
                let (n_shadows, rank) = (n_samples * u8::from(light.casts_shadows), (light.priority, weight.to_bits()));
                self.candidates.push(Candidate { source_index, n_shadows, is_degraded: false, rank });
            }
        }
    }

    fn keep_within_budget(&mut self, lights: &Lights, nodes: &Nodes, stats: &mut LightStats) {
        let (candidates, quality) = (&mut self.candidates, &lights.quality);
        let count_shadows = |list: &[Candidate]| list.iter().map(|it| usize::from(it.n_shadows)).sum::<usize>();
        if candidates.len() <= quality.n_lights && count_shadows(candidates) <= quality.n_shadows {
            return;
        }
        let age = |candidate: &Candidate| nodes.slots.uid(lights.source(candidate.source_index).0);
        candidates.sort_unstable_by(|a, b| Reverse(a.rank).cmp(&Reverse(b.rank)).then_with(|| age(a).cmp(&age(b))));
        stats.degraded = candidates.len().saturating_sub(quality.n_lights);
        stats.is_past_limit = stats.degraded > 0 && quality.n_lights == MAX_DRAWN_LIGHTS;
        candidates.truncate(quality.n_lights);

        let mut n_shadows = count_shadows(candidates);
        stats.is_past_limit |= n_shadows > quality.n_shadows && quality.n_shadows == MAX_SHADOWED_LIGHTS;
        // First strips fall back to one sample, and only then do lights lose their shadows.
        for n_left in [1, 0] {
            for candidate in candidates.iter_mut().rev().filter(|candidate| candidate.n_shadows > n_left) {
                if n_shadows <= quality.n_shadows {
                    return;
                }
                n_shadows -= usize::from(candidate.n_shadows - n_left);
                (candidate.n_shadows, candidate.is_degraded) = (n_left, true);
            }
        }
    }
}

/// Past the limit a light joins the last group, which then shines on the layers of both. Gives false for that.
fn group_of(sets: &mut SmallVec<[u32; MAX_LAYER_SETS]>, layers: u32) -> (u8, bool) {
    if let Some(group) = sets.iter().position(|&set| set == layers) {
        return (group as u8, true);
    }
    let has_room = sets.len() < MAX_LAYER_SETS;
    if has_room {
        sets.push(layers);
    } else {
        sets[MAX_LAYER_SETS - 1] |= layers;
    }
    (sets.len() as u8 - 1, has_room)
}

impl Lights {
    #[inline]
    pub(super) fn source(&self, index: u32) -> (Row, &Light) {
        (self.sources.rows()[index as usize], &self.sources.values()[index as usize])
    }
}
