//! What each attack has done to each target. It is keyed by the target's node, so no change of shapes repeats a hit.

use sente_kernel::nodes::{Owner, Slots};
use sente_physics::areas::{AreaId, Areas};
use serde::{Deserialize, Serialize};

use super::{Refusal, Request};

/// An attack that several boxes or requests share is remembered this long after the last of them touched the target.
const SHARED_TICKS: u64 = 600;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Entry {
    attack_id: u64,
    target: Owner,
    hitbox: Option<AreaId>,
    kept_until_tick: u64,
    /// The attack cannot hit again before this.
    pub next_hit_tick: u64,
    /// Since the last hit.
    pub last_refusal: Option<Refusal>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Ledger {
    /// Sorted by attack, then by the target's row. New attacks have the highest ids, so little moves.
    entries: Vec<Entry>,
}

impl Ledger {
    fn search(&self, attack_id: u64, target: Owner) -> Result<usize, usize> {
        self.entries.binary_search_by_key(&(attack_id, target.row), |entry| (entry.attack_id, entry.target.row))
    }

    pub fn get(&self, attack_id: u64, target: Owner) -> Option<&Entry> {
        self.search(attack_id, target).ok().map(|index| &self.entries[index]).filter(|entry| entry.target == target)
    }

    /// The entry of a request's attack and target, made if need be.
    pub fn touch(&mut self, request: &Request, target: Owner, tick: u64) -> &mut Entry {
        let Request { attack_id, hitbox, is_shared, .. } = *request;
        let kept_until_tick = if is_shared { tick + SHARED_TICKS } else { 0 };
        let new = Entry { attack_id, target, hitbox, kept_until_tick, next_hit_tick: 0, last_refusal: None };
        let index = self.search(attack_id, target).unwrap_or_else(|index| {
            self.entries.insert(index, new);
            index
        });
        let entry = &mut self.entries[index];
        let (next_hit_tick, last_refusal) = (entry.next_hit_tick, entry.last_refusal);
        *entry = if entry.target == target { Entry { next_hit_tick, last_refusal, ..new } } else { new };
        entry
    }

    /// Drops what has ended: attacks, and the stays of targets.
    pub fn sweep(&mut self, areas: &Areas, slots: &Slots, tick: u64) {
        self.entries.retain(|entry| {
            let goes_on = |id: AreaId| areas[id].attack_id() == entry.attack_id && areas[id].is_as_passed();
            slots.holds(entry.target) && (tick < entry.kept_until_tick || entry.hitbox.is_some_and(goes_on))
        });
        if self.entries.capacity() < 2 * self.entries.len() + 64 {
            self.entries.reserve(2 * self.entries.len() + 256);
        }
    }
}
