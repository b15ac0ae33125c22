//! Where hit boxes meet what can be hit. Knows nothing of damage or teams.
//!
//! Only the targets are listed, and only while a hit box is open. A projectile with a hit box passes through movers,
//! so this is its one search among them. Here touching counts: a body that is stopped by another can still hit it.

use std::ops::Range;

use glam::Vec2;
use sente_kernel::{Aabb, Nodes, Row};

use super::spots::{Spot, node_travel};
use super::{AreaId, Areas, Uses, natural_owner};
use crate::Filter;
use crate::broad::{Corridor, Roles, Shelf, Traits, swept};
use crate::colliders::Colliders;
use crate::contacts::Pair;
use crate::geometry::{Placed, Sweep, slop_at};

/// Fewer hit boxes than this save less than the sieve costs.
const MIN_SIFTED: usize = 128;
const ANY: Traits = Traits::any(Roles::TRACKED);

#[derive(Clone, Copy)]
pub(super) struct Target {
    row: Row,
    area: AreaId,
    owner: Row,
    is_reflector: bool,
    reach: Aabb,
}

#[derive(Clone, Copy, Debug)]
pub struct Meeting {
    pub striker: AreaId,
    /// A hurt box, a reflecting hit box, or the body of `owner`.
    pub area: AreaId,
    pub owner: Row,
    pub is_reflection: bool,
    /// When in the tick they met.
    pub t: f32,
    pub point: Vec2,
}

#[inline]
fn meeting_time(shape: &Placed, travel: Vec2, other: &Placed) -> Option<f32> {
    let slop = slop_at(shape.bounds.min);
    match (travel != Vec2::ZERO).then(|| shape.moved(-travel).sweep(travel, other, slop)) {
        Some(Sweep::Hit(toi)) => Some(toi.t.max(0.0)),
        Some(Sweep::Inside) => Some(0.0),
        Some(Sweep::Miss) => shape.overlaps(other, -2.0 * slop).then_some(1.0),
        None => shape.overlaps(other, -2.0 * slop).then_some(0.0),
    }
}

impl Areas {
    pub(super) fn list_targets(&mut self, colliders: &Colliders, nodes: &Nodes) {
        let (cache, transforms) = (&mut self.cache, &nodes.transforms);
        cache.targets.clear();
        cache.target_index.clear(Shelf::Resting);
        if cache.striking.is_empty() {
            return;
        }
        cache.guards.list_into(&mut cache.rows);
        cache.hurt_owners.clear();
        for &Row(slot) in &cache.rows {
            let (spot, area) = (&cache.spots[slot as usize], AreaId(slot));
            let owner = match spot.has_named_owner {
                true => self.table[area.index()].owner_row(nodes),
                false => Some(natural_owner(nodes, spot.row)),
            };
            let (Some(owner), is_reflector) = (owner, spot.uses.contains(Uses::REFLECTS)) else { continue };
            if !is_reflector {
                cache.hurt_owners.insert(owner);
            }
            if spot.is_open {
                cache.targets.push(Target { row: spot.row, area, owner, is_reflector, reach: spot.reach(transforms) });
            }
        }
        cache.bodies.list_into(&mut cache.rows);
        for &row in cache.rows.iter().filter(|&&row| !cache.hurt_owners.contains(row)) {
            if let Some(body) = (nodes.stats[row].max_hp > 0.0).then(|| colliders.get(row)).flatten() {
                let reach = swept(body.placed().bounds, -node_travel(transforms, row));
                cache.targets.push(Target { row, area: AreaId::BODY, owner: row, is_reflector: false, reach });
            }
        }
        for (target, nth) in cache.targets.iter().zip(0..) {
            cache.target_index.list(Shelf::Resting, Row(nth), target.reach, ANY);
        }
        cache.target_index.settle(cache.targets.len());
        match cache.striking.len() < MIN_SIFTED {
            true => cache.sieve.open(),
            false => cache.sieve.fill(cache.targets.iter().map(|target| target.reach)),
        }
    }

    /// Notes the projectiles with hit boxes that a wall has stopped, among this tick's solid contacts.
    pub(super) fn note_stopped(&mut self, touches: &[Pair]) {
        let mut stopped = std::mem::take(&mut self.cache.stopped);
        stopped.clear();
        if !self.cache.striking.is_empty() {
            let is_shot = |spot: &Spot| spot.is_on_projectile && spot.does(Uses::STRIKES);
            let strikes = |row| self.of(row).iter().any(|id| is_shot(&self.cache.spots[id.index()]));
            let blows = touches.iter().filter(|pair| pair.speed_px_s > 0.0);
            stopped.reserve(self.table.len());
            stopped.extend(blows.filter(|pair| strikes(pair.rows[0])).map(|pair| (pair.rows[0], pair.speed_px_s)));
            stopped.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
            stopped.dedup_by_key(|(row, _)| *row);
        }
        self.cache.stopped = stopped;
    }

    /// Those projectiles, by row, each with the speed in px/s at which it struck.
    pub fn stopped(&self) -> &[(Row, f32)] {
        &self.cache.stopped
    }

    /// How many hit boxes have anything to look for on this tick.
    pub fn n_strikers(&self) -> usize {
        if self.cache.targets.is_empty() { 0 } else { self.cache.striking.len() }
    }

    /// Visits the meetings of a range of those, box by box. Call it after the tick's area pass.
    #[inline]
    pub fn visit_meetings(
        &self,
        strikers: Range<usize>,
        colliders: &Colliders,
        nodes: &Nodes,
        mut visit: impl FnMut(Meeting),
    ) {
        for &Row(slot) in &self.cache.striking[strikers] {
            let (spot, striker) = (&self.cache.spots[slot as usize], AreaId(slot));
            let travel = spot.travel(&nodes.transforms);
            let start = spot.placed(&nodes.transforms).moved(-travel).bounds;
            if self.cache.sieve.passes(swept(start, travel)) {
                self.cache.target_index.visit(Shelf::Resting, &mut Corridor::new(start, travel), ANY, |_, nth| {
                    let target = &self.cache.targets[nth.index()];
                    self.meet(striker, travel, target, colliders, nodes).into_iter().for_each(&mut visit);
                });
            }
        }
    }

    #[inline(never)]
    fn meet(
        &self,
        striker: AreaId,
        travel: Vec2,
        target: &Target,
        colliders: &Colliders,
        nodes: &Nodes,
    ) -> Option<Meeting> {
        let (spot, transforms) = (&self.cache.spots[striker.index()], &nodes.transforms);
        if target.row == spot.row || (target.is_reflector && !spot.is_on_projectile) {
            return None;
        }
        let (other, other_travel, filter) = match self.cache.spots.get(target.area.index()) {
            Some(it) => (it.placed(transforms), it.travel(transforms), self[target.area].hit_filter(it.filter.layer)),
            None => {
                let body = colliders.get(target.row)?;
                let filter = Filter { layer: body.filter.layer, ..Filter::default() };
                (body.placed(), node_travel(transforms, target.row), filter)
            }
        };
        let (shape, travel) = (spot.placed(transforms), travel - other_travel);
        let t = meeting_time(&shape, travel, &other)?;
        let area = &self[striker];
        if !area.hit_filter(spot.filter.layer).allows(filter) || area.owner_row(nodes) == Some(target.owner) {
            return None;
        }
        let (ours, theirs) = (shape.moved(travel * (t - 1.0)).bounds, other.bounds);
        let point = (ours.min.max(theirs.min) + ours.max.min(theirs.max)) * 0.5;
        Some(Meeting { striker, area: target.area, owner: target.owner, is_reflection: target.is_reflector, t, point })
    }
}
