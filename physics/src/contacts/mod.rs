//! The contact stream: this tick's pairs are compared with the last tick's, and the differences become events.
//!
//! Invariant: every `Begin` is followed by exactly one `End`, also when a party is removed. Pairs are kept sorted by
//! the ages of their nodes, so the order of events depends on nothing else.

mod pair;

use glam::Vec2;
use sente_jobs::{Jobs, Outputs};
use sente_kernel::Row;
use serde::{Deserialize, Serialize};

pub(crate) use self::pair::{Pair, Part};
use crate::areas::AreaId;
use crate::colliders::{Colliders, limited};
use crate::rows::RowSet;
use crate::scene::Scene;
use crate::zones::Zones;
use crate::{BodyKind, sensors};

/// A contact that begins faster than this is an impact, and may bounce.
pub(crate) const IMPACT_PX_S: f32 = 32.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Begin,
    /// Follows the `Begin` of a contact that began hard.
    Impact,
    Stay,
    End,
    /// See [`Contacts::retract`].
    Retracted,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    pub phase: Phase,
    /// Either may have been removed since the last contact pass.
    pub rows: [Row; 2],
    /// Which shape of each. An area that has been removed can still be read.
    pub areas: [AreaId; 2],
    pub is_sensor: bool,
    /// The point, and the normal towards the first row. Overlaps and ends have neither.
    pub surface: Option<(Vec2, Vec2)>,
    pub speed_px_s: f32,
    key: (u64, u64),
}

impl Contact {
    fn new(phase: Phase, pair: &Pair) -> Self {
        let surface = (pair.normal != Vec2::ZERO && phase != Phase::End).then_some((pair.point, pair.normal));
        let Pair { rows, areas, is_sensor, speed_px_s, key, .. } = *pair;
        Self { phase, rows, areas, is_sensor, surface, speed_px_s, key }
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

    /// Takes back the `Begin` at this index before it is told, so that the contact gets no other event either.
    pub fn retract(&mut self, index: usize) {
        let key = self.events[index].key;
        if let Ok(at) = self.pairs.binary_search_by_key(&key, |pair| pair.key) {
            self.pairs[at].is_reported = false;
        }
        for later in self.events[index..].iter_mut().take_while(|event| event.key == key) {
            later.phase = Phase::Retracted;
        }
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
        active.iter().for_each(|&row| colliders.end_tick(row));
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
