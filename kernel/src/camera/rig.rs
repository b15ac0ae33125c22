//! One view's camera.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::framing::Lead;
use super::passage::Passage;
use super::view::Lens;
use super::zones::zone_at;
use super::{Aim, Framing, Lock, MAX_ZOOM, MIN_ZOOM, Setup, SmallRoom, View, ViewShake, Zone};
use crate::clock::Clock;
use crate::nodes::Motion;
use crate::{Aabb, Nodes, Rotation, Row};

#[derive(Clone, Serialize, Deserialize)]
pub struct Lease {
    pub id: u32,
    pub priority: f32,
    pub framing: Framing,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Rig {
    pub name: Box<str>,
    /// Its part of the screen, in shares of the screen's size.
    pub(super) region: Aabb,
    pub(super) area_px: Aabb,
    pub uses_zones: bool,
    pub shake: ViewShake,
    /// What the game has set.
    base: Framing,
    zone: Option<Zone>,
    /// From the lowest priority.
    leases: Vec<Lease>,
    /// The three above, together.
    setup: Setup,
    /// The centre to go back to when the leases end, if there is no target.
    home: Vec2,
    /// The centre, were there no passage.
    goal: Vec2,
    lead: Lead,
    passage: Option<Passage>,
    /// The view was just placed, so it enters its target's zone by a cut.
    is_fresh: bool,
    lens: Lens,
    previous: Lens,
    previous_room: Option<Aabb>,
    /// Of the last step.
    travel: Vec2,
}

impl Rig {
    pub(super) fn new(name: &str) -> Self {
        let lens = Lens { center: Vec2::ZERO, zoom: 1.0, angle: 0.0 };
        let (shake, base, zone, leases, setup, home, goal, lead, passage, travel, region, area_px) = Default::default();
        Self {
            name: name.into(),
            region,
            area_px,
            uses_zones: true,
            shake,
            base,
            zone,
            leases,
            setup,
            home,
            goal,
            lead,
            passage,
            is_fresh: true,
            lens,
            previous: lens,
            previous_room: None,
            travel,
        }
    }

    pub fn angle(&self) -> f32 {
        self.lens.angle
    }

    /// The game's own settings, and the centre that goes with them.
    pub fn base(&self) -> (&Framing, Vec2) {
        (&self.base, self.home)
    }

    pub fn zone_id(&self) -> Option<u32> {
        self.zone.as_ref().map(|zone| zone.id)
    }

    pub fn leases(&self) -> &[Lease] {
        &self.leases
    }

    pub fn is_moving(&self) -> bool {
        self.passage.is_some()
    }

    pub fn target(&self, nodes: &Nodes) -> Option<Row> {
        let Aim::Node(id) = self.setup.aim else { return None };
        nodes.slots.live_row(id?)
    }

    /// The framing whose aim counts.
    pub fn aiming(&mut self) -> &mut Framing {
        let mut leased = self.leases.iter_mut().rev().map(|lease| &mut lease.framing);
        leased.find(|framing| framing.aim.is_some()).unwrap_or(&mut self.base)
    }

    fn is_aim_leased(&self) -> bool {
        self.leases.iter().any(|lease| lease.framing.aim.is_some())
    }

    /// What game logic sees: no shake and no interpolation.
    pub fn view(&self) -> View {
        let Lens { center, zoom, angle } = self.lens;
        let (origin_px, size_px) = (self.area_px.min, self.area_px.size());
        View { center, zoom, rotation: Rotation::from_angle(angle), origin_px, size_px }
    }

    /// What this frame draws, less the shake.
    pub fn blended_view(&self, clock: &Clock) -> View {
        let (behind, now, before) = (1.0 - clock.beat_blend(), self.view(), self.previous);
        let mut center = now.center + (before.center - now.center) * behind;
        let zoom = now.zoom + (before.zoom - now.zoom) * behind;
        if self.previous_room != self.room() {
            // A straight line from one leg of a passage to the next would cut the corner.
            let lens = Lens { center, zoom, angle: self.lens.angle };
            let [old, new] = [self.previous_room, self.room()].map(|room| lens.inside(room, now.size_px).center);
            center = if old.distance(center) < new.distance(center) { old } else { new };
        }
        View { center, zoom, rotation: Rotation::from_angle(before.angle).lerp(now.rotation, 1.0 - behind), ..now }
    }

    /// The part of the world that a letterbox leaves to be seen. It opens over both rooms of a passage.
    pub fn mask(&self) -> Option<Aabb> {
        let to_mask = self.setup.limits.filter(|_| self.setup.small_room == SmallRoom::Letterbox);
        let Some(passage) = &self.passage else { return to_mask };
        let t = passage.progress();
        let (mask, openness) = if t < 0.5 { (passage.from_mask?, 2.0 * t) } else { (to_mask?, 2.0 - 2.0 * t) };
        let open = mask.union(&self.view().bounds());
        Some(Aabb { min: mask.min.lerp(open.min, openness), max: mask.max.lerp(open.max, openness) })
    }

    /// A teleport also ends a passage, and enters the zone that is there.
    pub fn set_center(&mut self, center: Vec2, motion: Motion, zones: &[Zone]) {
        self.home = center;
        if self.is_aim_leased() {
            return;
        }
        if motion == Motion::Teleport {
            (self.passage, self.is_fresh, self.travel) = (None, true, Vec2::ZERO);
            self.enter_zone_at(center, zones);
        }
        self.goal = center;
        self.settle(motion);
        if motion == Motion::Teleport {
            self.previous.center = self.lens.center;
        }
    }

    /// Changes the game's own settings at once.
    pub fn set(&mut self, framing: Framing, motion: Motion) {
        self.is_fresh |= framing.aim.is_some() && !self.is_aim_leased();
        self.base.merge(framing);
        self.settle(motion);
    }

    /// The same, by a passage.
    pub fn glide(&mut self, framing: Framing, center: Option<Vec2>, n_beats: u32, zones: &[Zone], nodes: &Nodes) {
        self.home = center.unwrap_or(self.home);
        self.base.merge(framing);
        self.reframe(n_beats, zones, nodes);
    }

    /// Adds a lease, or changes the one that has its id.
    pub fn lease(&mut self, lease: Lease, n_beats: u32, zones: &[Zone], nodes: &Nodes) {
        match self.leases.iter_mut().find(|held| held.id == lease.id) {
            Some(held) => held.framing.merge(lease.framing),
            None => self.leases.insert(self.leases.partition_point(|held| held.priority <= lease.priority), lease),
        }
        self.reframe(n_beats, zones, nodes);
    }

    pub fn release(&mut self, id: u32, n_beats: u32, zones: &[Zone], nodes: &Nodes) {
        if let Some(index) = self.leases.iter().position(|lease| lease.id == id) {
            self.leases.remove(index);
            self.reframe(n_beats, zones, nodes);
        }
    }

    /// Works out the framing afresh, and sets out for it.
    pub(super) fn reframe(&mut self, n_beats: u32, zones: &[Zone], nodes: &Nodes) {
        let (from, from_aim, from_mask) = ((self.lens, self.room()), self.setup.aim, self.mask());
        self.resolve();
        let target = self.target(nodes).map(|row| nodes.pos(row));
        let subject = match self.setup.aim {
            Aim::Point(point) => point,
            _ => target.unwrap_or(if self.is_aim_leased() { self.goal } else { self.home }),
        };
        let has_new_zone = self.enter_zone_at(subject, zones);
        self.resolve();
        // A target that it was following already keeps its place in the dead zone.
        if target.is_none() || has_new_zone || self.setup.aim != from_aim {
            self.goal = target.map_or(subject, |target| self.framed(target));
        }
        let to = (self.goal_lens(), self.setup.limits);
        let passage = Passage::plan(from, to, self.area_px.size(), self.travel, n_beats);
        self.passage = passage.filter(|_| n_beats > 0);
        self.passage.iter_mut().for_each(|passage| passage.from_mask = from_mask);
        self.settle(Motion::Glide);
        if self.passage.is_none() {
            (self.previous, self.travel) = (self.lens, Vec2::ZERO);
        }
    }

    /// Gives whether the zone is another.
    fn enter_zone_at(&mut self, point: Vec2, zones: &[Zone]) -> bool {
        let zone = zone_at(zones, point, self.zone.as_ref()).filter(|_| self.uses_zones);
        let is_new = zone.map(|zone| zone.id) != self.zone_id();
        self.zone = zone.cloned();
        is_new
    }

    fn resolve(&mut self) {
        let zone = self.zone.iter().map(|zone| &zone.framing);
        let framings = zone.chain(self.leases.iter().map(|lease| &lease.framing));
        self.setup = framings.fold(Setup::default().with(&self.base), Setup::with);
    }

    fn framed(&self, target: Vec2) -> Vec2 {
        target + self.setup.offset + Vec2::X * self.lead.share * self.setup.lookahead_px
    }

    fn goal_lens(&self) -> Lens {
        let (Setup { zoom, angle, limits, lock, small_room, .. }, size_px) = (self.setup, self.area_px.size());
        let mut lens = Lens { center: self.goal, zoom: zoom.clamp(MIN_ZOOM, MAX_ZOOM), angle };
        if let Some(limits) = limits {
            let locked = [matches!(lock, Lock::X | Lock::Both), matches!(lock, Lock::Y | Lock::Both)];
            lens.center = Vec2::select(locked.into(), limits.center(), lens.center);
            if small_room == SmallRoom::Zoom {
                lens.zoom = (lens.zoom * (lens.extent(size_px) / limits.size()).max_element().max(1.0)).min(MAX_ZOOM);
            }
        }
        lens.inside(limits, size_px)
    }

    /// Brings the lens in line with the settings.
    pub(super) fn settle(&mut self, motion: Motion) {
        self.resolve();
        let (before, goal, size_px) = (self.lens, self.goal_lens(), self.area_px.size());
        self.goal = goal.center;
        if self.leases.is_empty() {
            self.home = goal.center;
        }
        self.lens = self.passage.as_mut().map_or(goal, |passage| passage.lens(goal, size_px));
        if motion == Motion::Teleport && self.passage.is_none() {
            if (before.zoom, before.angle) != (goal.zoom, goal.angle) {
                (self.previous.zoom, self.previous.angle) = (goal.zoom, goal.angle);
            }
            self.previous = self.previous.inside(self.setup.limits, size_px);
        }
    }

    pub(super) fn remember(&mut self) {
        (self.previous, self.previous_room) = (self.lens, self.room());
    }

    /// The box that the view is in.
    fn room(&self) -> Option<Aabb> {
        self.passage.map_or(self.setup.limits, |passage| passage.room)
    }

    pub(super) fn step(&mut self, zones: &[Zone], nodes: &Nodes, clock: &Clock) {
        self.resolve();
        if let Some(row) = self.target(nodes) {
            let zone = zone_at(zones, nodes.pos(row), self.zone.as_ref()).filter(|_| self.uses_zones);
            if zone.map(|zone| zone.id) != self.zone_id() {
                let n_beats = zone.or(self.zone.as_ref()).filter(|_| !self.is_fresh).map_or(0, |zone| zone.n_beats);
                self.reframe(n_beats, zones, nodes);
            }
            self.is_fresh = false;
            self.follow(row, nodes, clock);
        }
        let (before, was_moving, size_px) = (self.lens.center, self.is_moving(), self.area_px.size());
        self.passage.take_if(|passage| !passage.step(size_px));
        self.settle(Motion::Glide);
        self.travel = self.lens.center - before;
        // A jump of a quarter of the screen is a cut, and frames must not show the world in between.
        if !was_moving && self.travel.abs().cmpgt(size_px * 0.25 / self.lens.zoom).any() {
            (self.previous.center, self.travel) = (self.lens.center, Vec2::ZERO);
        }
    }

    fn follow(&mut self, row: Row, nodes: &Nodes, clock: &Clock) {
        let (transforms, Setup { deadzone, smooth, turn_beats, .. }) = (&nodes.transforms, self.setup);
        let travel = transforms.pos(row) - transforms.drawn_pos(row, 0.0);
        if travel.x.abs() > 0.01 && clock.speed() > 0.0 {
            self.lead.step(travel.x.signum(), turn_beats);
        }
        let aim = self.framed(transforms.drawn_pos(row, clock.tick_blend_at_next_beat()));
        let nearest = self.goal.max(aim - deadzone * 0.5).min(aim + deadzone * 0.5);
        self.goal = nearest + (self.goal - nearest) * smooth;
        if !self.is_aim_leased() {
            self.home = self.goal;
        }
    }
}
