//! The contact stream: this tick's pairs are compared with the last tick's, and the differences become events.
//!
//! Invariant: every `Begin` is followed by exactly one `End`, also when a party is removed. Pairs are kept sorted by
//! the ages of their nodes, so the order of events depends on nothing else.

use glam::Vec2;
use sente_jobs::{Jobs, Outputs};
use sente_kernel::Row;
use serde::{Deserialize, Serialize};

use crate::broad::Roles;
use crate::colliders::{Colliders, limited};
use crate::rows::RowSet;
use crate::scene::{Piece, Scene};
use crate::zones::Zones;
use crate::{BodyKind, Collider, sensors};

/// A contact that begins faster than this is an impact, and may bounce.
pub(crate) const IMPACT_PX_S: f32 = 32.0;
const IDLE_TICKS_TO_SLEEP: u8 = 30;

/// Two nodes can be in contact in several ways at once. A map's floor and its wall are separate contacts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Part {
    Body,
    Floor,
    Ceiling,
    LeftWall,
    RightWall,
    Sensor,
    Zone,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Pair {
    /// The newer node's uid, then the older's with the part in its lowest byte.
    pub key: (u64, u64),
    /// The one that found the contact and the other; or a zone and its target.
    pub rows: [Row; 2],
    pub point: Vec2,
    /// Towards the first row. Zero for an overlap.
    pub normal: Vec2,
    pub speed_px_s: f32,
    /// When in the tick it began.
    pub t: f32,
    pub is_sensor: bool,
    /// It began and ended within the tick.
    pub is_over: bool,
    pub is_between_movers: bool,
    pub is_reported: bool,
    pub reports_stay: bool,
}

impl Pair {
    #[inline]
    pub fn new(rows: [Row; 2], [a, b]: [u64; 2], part: Part) -> Self {
        Self {
            key: (a.max(b), a.min(b) << 8 | part as u64),
            rows,
            point: Vec2::ZERO,
            normal: Vec2::ZERO,
            speed_px_s: 0.0,
            t: 0.0,
            is_sensor: false,
            is_over: false,
            is_between_movers: false,
            is_reported: false,
            reports_stay: false,
        }
    }

    #[inline]
    fn between(row: Row, body: &Collider, piece: &Piece, part: Part) -> Self {
        Self {
            is_sensor: body.is_sensor || piece.is_sensor,
            is_reported: body.wants_contacts() || piece.body.map_or(piece.is_sensor, Collider::wants_contacts),
            reports_stay: body.reports_stay || piece.body.is_some_and(|other| other.reports_stay),
            ..Self::new([row, piece.row], [body.uid, piece.uid], part)
        }
    }

    #[inline]
    pub fn solid(row: Row, body: &Collider, piece: &Piece, normal: Vec2) -> Self {
        let part = match normal.y {
            _ if piece.body.is_some() => Part::Body,
            ..=-0.5 => Part::Floor,
            0.5.. => Part::Ceiling,
            _ if normal.x > 0.0 => Part::LeftWall,
            _ => Part::RightWall,
        };
        Self { normal, is_between_movers: piece.mover().is_some(), ..Self::between(row, body, piece, part) }
    }

    pub fn sensed(row: Row, body: &Collider, piece: &Piece) -> Self {
        Self::between(row, body, piece, Part::Sensor)
    }

    fn is(&self, part: Part) -> bool {
        self.key.1 as u8 == part as u8
    }

    /// Whether nobody looked for this pair on this tick, so that its absence says nothing.
    fn was_left_alone(&self, colliders: &Colliders) -> bool {
        if self.is(Part::Sensor) || self.is(Part::Zone) {
            return self.rows.iter().all(|&row| !colliders.active.contains(row));
        }
        let parties = self.rows.map(|row| colliders.get(row));
        parties.iter().flatten().all(|body| !body.was_simulated)
            && parties.iter().flatten().any(|body| body.is_dynamic())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Begin,
    /// Follows the `Begin` of a contact that began hard.
    Impact,
    Stay,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    pub phase: Phase,
    /// Either may have been removed since the last contact pass.
    pub rows: [Row; 2],
    pub is_sensor: bool,
    /// The point, and the normal towards the first row. Overlaps and ends have neither.
    pub surface: Option<(Vec2, Vec2)>,
    pub speed_px_s: f32,
}

impl Contact {
    fn new(phase: Phase, pair: &Pair) -> Self {
        let surface = (pair.normal != Vec2::ZERO && phase != Phase::End).then_some((pair.point, pair.normal));
        Self { phase, rows: pair.rows, is_sensor: pair.is_sensor, surface, speed_px_s: pair.speed_px_s }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Contacts {
    pairs: Vec<Pair>,
    /// Removed or parked since the last pass. A parked row may be back already, and starts afresh.
    pub(crate) removed: RowSet,
    pub zones: Zones,
    /// This tick's pairs, in no order and perhaps repeated.
    #[serde(skip)]
    pub(crate) found: Vec<Pair>,
    #[serde(skip)]
    scratch: Scratch,
    #[serde(skip)]
    events: Vec<Contact>,
}

#[derive(Default)]
struct Scratch {
    active: Vec<Row>,
    overlaps: Outputs<Pair>,
    /// Keys, and indexes into `found`.
    order: Vec<((u64, u64), u32)>,
    next_pairs: Vec<Pair>,
    begun: Vec<Pair>,
}

/// Makes room ahead of need, so that a count that wavers does not allocate in a steady frame.
fn reserve_for<T>(items: &mut Vec<T>, len: usize) {
    if items.capacity() < len + 32 {
        items.reserve(2 * len + 128);
    }
}

impl Contacts {
    /// What the last pass found: ends, then beginnings in the order that they happened within the tick, then stays.
    pub fn events(&self) -> &[Contact] {
        &self.events
    }

    /// Whether the row has left the game since that pass, even if a pool has brought it back.
    pub fn has_left(&self, row: Row) -> bool {
        self.removed.contains(row)
    }

    /// Marks all that overlaps with tiles could concern as active.
    pub(crate) fn recheck_tiles(colliders: &mut Colliders, has_sensor_tiles: bool) {
        for (row, collider) in colliders.table.iter() {
            if collider.kind.is_some_and(|kind| kind != BodyKind::Static) && (collider.is_sensor || has_sensor_tiles) {
                colliders.active.insert(row);
            }
        }
    }

    pub(crate) fn find_overlaps(&mut self, scene: Scene, jobs: &Jobs) {
        scene.colliders.active.list_into(&mut self.scratch.active);
        sensors::find_overlaps(scene, &self.scratch.active, &mut self.scratch.overlaps, jobs);
        self.scratch.overlaps.chunks().for_each(|pairs| self.found.extend_from_slice(pairs));
    }

    pub(crate) fn merge(&mut self, colliders: &mut Colliders) {
        let Self { pairs, removed, zones, found, events, scratch } = self;
        let Scratch { order, next_pairs, begun, active, .. } = scratch;
        let n_pairs = found.len() + pairs.len();
        events.clear();
        order.clear();
        next_pairs.clear();
        begun.clear();
        reserve_for(events, n_pairs);
        reserve_for(order, n_pairs);
        reserve_for(next_pairs, n_pairs);
        reserve_for(begun, n_pairs);
        order.extend(found.iter().zip(0..).map(|(pair, index)| (pair.key, index)));
        order.sort_unstable_by_key(|&((newer, older), _)| u128::from(newer) << 64 | u128::from(older));

        let end = |pair: &Pair, events: &mut Vec<Contact>| {
            events.extend(pair.is_reported.then(|| Contact::new(Phase::End, pair)));
        };
        pairs.retain(|pair| {
            let is_gone = pair.rows.iter().any(|&row| removed.contains(row));
            if is_gone {
                end(pair, events);
            }
            !is_gone
        });
        let mut fresh = order.chunk_by(|a, b| a.0 == b.0).map(|repeats| {
            // Whichever order the repeats came in, the same one stands for them.
            let rank = |pair: &&Pair| (pair.is_over, pair.t.to_bits(), pair.rows[0]);
            repeats.iter().map(|&(_, index)| &found[index as usize]).min_by_key(rank).expect("a run is not empty")
        });
        let (mut olds, mut new) = (pairs.iter().peekable(), fresh.next());
        loop {
            let old = olds.next_if(|old| new.is_none_or(|new| old.key <= new.key));
            match (old, new.filter(|new| old.is_none_or(|old| old.key == new.key))) {
                (None, None) => break,
                (Some(old), None) if old.was_left_alone(colliders) => next_pairs.push(*old),
                (Some(old), None) => end(old, events),
                (old, Some(pair)) => {
                    match old {
                        Some(old) if pair.is_over => end(old, events),
                        // An overlap has nothing to update, and so looks the same whether or not it was searched for.
                        Some(old) if pair.normal == Vec2::ZERO => {
                            next_pairs.push(Pair { reports_stay: pair.reports_stay, ..*old })
                        }
                        Some(old) => next_pairs.push(Pair { is_reported: old.is_reported, ..*pair }),
                        None => {
                            begun.push(*pair);
                            next_pairs.extend((!pair.is_over).then_some(*pair));
                        }
                    }
                    if pair.is_between_movers {
                        exchange_momentum(colliders, pair);
                    }
                    new = fresh.next();
                }
            }
        }
        std::mem::swap(pairs, next_pairs);

        let in_zone = |pair: &&Pair| pair.is(Part::Zone);
        zones.propose(pairs.iter().filter(in_zone), begun.iter().filter(in_zone).filter(|pair| pair.is_over), removed);
        let is_new = |pair: &Pair| begun.binary_search_by_key(&pair.key, |pair| pair.key).is_ok();
        next_pairs.clear();
        next_pairs.extend(pairs.iter().filter(|pair| pair.reports_stay && pair.is_reported && !is_new(pair)));
        begun.retain(|pair| pair.is_reported);
        begun.sort_unstable_by(|a, b| a.t.total_cmp(&b.t).then(a.key.cmp(&b.key)));
        for pair in &*begun {
            events.push(Contact::new(Phase::Begin, pair));
            events.extend((pair.speed_px_s > IMPACT_PX_S).then(|| Contact::new(Phase::Impact, pair)));
            events.extend(pair.is_over.then(|| Contact::new(Phase::End, pair)));
        }
        events.extend(next_pairs.iter().map(|pair| Contact::new(Phase::Stay, pair)));

        found.clear();
        reserve_for(found, n_pairs);
        removed.clear();
        active.iter().for_each(|&row| end_tick(colliders, row));
    }
}

/// Two movers that close in on each other leave with one speed along the normal, or bounce.
fn exchange_momentum(colliders: &mut Colliders, pair: &Pair) {
    let [Some(a), Some(b)] = pair.rows.map(|row| colliders.get(row)) else { return };
    let closing_px_s = (b.vel_px_s - a.vel_px_s).dot(pair.normal);
    if closing_px_s <= 0.0 || pair.speed_px_s == 0.0 {
        return;
    }
    let bounce = if closing_px_s > IMPACT_PX_S { a.restitution.max(b.restitution).min(1.0) } else { 0.0 };
    let change = pair.normal * closing_px_s * (1.0 + bounce);
    let share_of_a = b.mass_kg() / (a.mass_kg() + b.mass_kg());
    for (row, share) in pair.rows.into_iter().zip([share_of_a, share_of_a - 1.0]) {
        if let Some(body) = colliders.wake_mut(row) {
            body.vel_px_s = limited(body.vel_px_s + change * share);
        }
    }
}

#[inline]
fn end_tick(colliders: &mut Colliders, row: Row) {
    let body = colliders.table.get_mut(row).expect("an active row has a collider");
    body.settled = Some((body.pos, body.placed().bounds));
    body.drop_ticks = body.drop_ticks.saturating_sub(1);
    (body.carry, body.intent, body.travel) = (Vec2::ZERO, Vec2::ZERO, Vec2::ZERO);
    (body.is_changed, body.was_simulated) = (false, false);
    let is_spinning = body.spin_rad_s != 0.0 && (body.can_spin || !body.is_dynamic());
    let is_driven = body.kind == Some(BodyKind::Kinematic) && (body.vel_px_s != Vec2::ZERO || is_spinning);
    let falls_asleep =
        body.is_moving() && body.idle_ticks >= IDLE_TICKS_TO_SLEEP && !is_spinning && body.drop_ticks == 0;
    if !is_driven {
        colliders.driven.remove(row);
    }
    if falls_asleep || !(body.is_moving() || is_driven || body.drop_ticks > 0) {
        colliders.active.remove(row);
    }
    if falls_asleep {
        colliders.put_to_sleep(row, false);
    }
}

impl Collider {
    /// Where a change to it may leave a sleeper unsupported or overlapped.
    pub(crate) fn disturbs(&self) -> impl Iterator<Item = sente_kernel::Aabb> + use<> {
        let is_solid = self.roles().intersects(Roles::OBSTACLE | Roles::MOVER);
        let before = self.settled.filter(|_| !self.is_projectile() && !self.is_zone && !self.is_tracked || is_solid);
        before.map(|(_, bounds)| bounds).into_iter().chain(is_solid.then(|| self.reach(-self.travel, Vec2::ZERO)))
    }
}
