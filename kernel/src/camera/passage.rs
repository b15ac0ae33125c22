//! The move from one framing to another.
//!
//! Invariant: between two rooms, the view never leaves their union. It goes in three legs, each within one box: to
//! the band that the rooms share, along that, and on to its goal. Where the view fits no band there is no passage.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::view::Lens;
use crate::Aabb;

/// Absorbs rounding where rooms touch or a view fits exactly.
const SLACK_PX: f32 = 0.01;
const DRIFT_LEFT_AFTER_BEAT: f32 = 0.9;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Passage {
    from: Lens,
    /// The view's speed as it set out, which it keeps for a while so that it does not stop short.
    drift: Vec2,
    /// The room it leaves, the band, and the room it enters. None where either end is unlimited.
    rooms: Option<[Aabb; 3]>,
    /// The box that the view is in now.
    pub room: Option<Aabb>,
    /// The letterbox that it leaves.
    pub from_mask: Option<Aabb>,
    age_beats: u32,
    n_beats: u32,
}

fn common(a: Aabb, b: Aabb) -> Aabb {
    Aabb { min: a.min.max(b.min), max: a.max.min(b.max) }
}

fn fits(lens: Lens, room: Aabb, size_px: Vec2) -> bool {
    lens.extent(size_px).cmple(room.size() + SLACK_PX).all()
}

/// Boxes within the union of two rooms that reach into both.
fn bands(a: Aabb, b: Aabb) -> [Option<Aabb>; 2] {
    let (all, shared) = (a.union(&b), common(a, b));
    if all == a || all == b {
        return [Some(all), None];
    }
    let along = |axis: usize| {
        let mut band = shared;
        (band.min[axis], band.max[axis]) = (all.min[axis], all.max[axis]);
        (shared.size().min_element() >= -SLACK_PX).then_some(band)
    };
    [along(0), along(1)]
}

impl Passage {
    /// Each end is a lens and its limits. None means that only a cut shows nothing outside them.
    pub fn plan(
        (from, from_limits): (Lens, Option<Aabb>),
        (to, to_limits): (Lens, Option<Aabb>),
        size_px: Vec2,
        drift: Vec2,
        n_beats: u32,
    ) -> Option<Self> {
        let free = Self { from, drift, rooms: None, room: from_limits, from_mask: None, age_beats: 0, n_beats };
        let Some((first, last)) = from_limits.zip(to_limits) else { return Some(free) };
        // What a small room's view shows around it may show on the way too.
        let widened =
            |room: Aabb, lens| if fits(lens, room, size_px) { room } else { room.union(&lens.bounds(size_px)) };
        let (first, last) = (widened(first, from), widened(last, to));
        let through = |band: Aabb| {
            let passage = Self { rooms: Some([first, band, last]), ..free };
            let stops = passage.stops(to, size_px);
            let is_open = fits(stops[1], band, size_px) && fits(stops[2], band, size_px);
            is_open.then(|| (passage, leg_lengths(&stops, size_px).iter().sum::<f32>()))
        };
        let open = bands(first, last).into_iter().flatten().filter_map(through);
        open.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(passage, _)| passage)
    }

    fn stops(&self, to: Lens, size_px: Vec2) -> [Lens; 4] {
        let Some([first, band, last]) = self.rooms else { return [self.from, self.from, to, to] };
        let in_band = |lens: Lens, room: Aabb| {
            let room = common(room, band);
            // In a narrow band the view takes the closer zoom early, or keeps it late.
            let zoom = if fits(lens, room, size_px) { lens.zoom } else { self.from.zoom.max(to.zoom) };
            Lens { zoom, ..lens }.inside(Some(room), size_px).inside(Some(band), size_px)
        };
        [self.from, in_band(self.from, first), in_band(to, last), to]
    }

    /// Gives whether it goes on.
    pub fn step(&mut self, size_px: Vec2) -> bool {
        self.age_beats += 1;
        self.drift *= DRIFT_LEFT_AFTER_BEAT;
        let room = self.rooms.map(|[first, ..]| first);
        self.from = Lens { center: self.from.center + self.drift, ..self.from }.inside(room, size_px);
        self.age_beats < self.n_beats
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f32 {
        self.age_beats as f32 / self.n_beats as f32
    }

    /// Where the view is now, on its way to a goal that may have moved.
    pub fn lens(&mut self, to: Lens, size_px: Vec2) -> Lens {
        let (t, stops) = (self.progress(), self.stops(to, size_px));
        let eased = t * t * (3.0 - 2.0 * t);
        let lengths = leg_lengths(&stops, size_px);
        let (mut leg, mut left) = (0, eased * lengths.iter().sum::<f32>());
        while leg < 2 && left > lengths[leg] {
            (leg, left) = (leg + 1, left - lengths[leg]);
        }
        self.room = self.rooms.map(|rooms| rooms[leg]);
        let share = if lengths[leg] > 0.0 { (left / lengths[leg]).min(1.0) } else { 0.0 };
        let mut lens = stops[leg].lerp(stops[leg + 1], share);
        if let Some(room) = self.room.filter(|_| stops[leg].angle != stops[leg + 1].angle) {
            // Part of the way through a turn, the view can span more than at either end.
            lens.zoom *= (lens.extent(size_px) / room.size()).max_element().max(1.0);
        }
        lens.inside(self.room, size_px)
    }
}

/// About how far the edges of the view move on each leg.
fn leg_lengths(stops: &[Lens; 4], size_px: Vec2) -> [f32; 3] {
    std::array::from_fn(|leg| {
        let [from, to] = [stops[leg], stops[leg + 1]];
        let growth = (1.0 / to.zoom - 1.0 / from.zoom).abs() + (to.angle - from.angle).abs() / from.zoom;
        from.center.distance(to.center) + growth * size_px.length() * 0.5
    })
}
