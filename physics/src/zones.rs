//! Visits to trigger zones. The contact pass proposes every overlap with a zone, and the game's own rules, which may
//! be script, decide which of them count.
//!
//! Invariant: each visit has one enter and one leave, also when its zone or its target is removed.

use glam::Vec2;
use sente_kernel::clock::Domain;
use sente_kernel::{Nodes, Row, Store};
use serde::{Deserialize, Serialize};

use crate::Colliders;
use crate::contacts::Pair;
use crate::rows::RowSet;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Visit {
    key: (u64, u64),
    pub zone: Row,
    pub target: Row,
    /// Steps of the zone's clock since the enter, or the last stay.
    n_steps: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Proposal {
    pub visit: Visit,
    /// The target went right through within the tick.
    is_over: bool,
    /// For the caller to set before [`Zones::decide`].
    pub counts: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crossing {
    pub visit: Visit,
    pub is_entering: bool,
}

/// What a zone does beyond one enter and one leave for each overlap.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Rules {
    pub is_enabled: bool,
    pub is_once: bool,
    /// After an enter, no other visit begins for this long.
    pub cooldown_ticks: u64,
    /// A visit lasts until its target is this far outside.
    pub hysteresis_px: f32,
    pub layers: u32,
    /// 0 sends no stays.
    pub steps_per_stay: u32,
    pub clock: Domain,
    /// Of the last enter.
    pub entered_tick: Option<u64>,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            is_enabled: true,
            is_once: false,
            cooldown_ticks: 0,
            hysteresis_px: 0.0,
            layers: !0,
            steps_per_stay: 0,
            clock: Domain::Simulation,
            entered_tick: None,
        }
    }
}

impl Rules {
    pub fn is_armed(&self, tick: u64) -> bool {
        self.entered_tick.is_none_or(|then| !self.is_once && tick >= then.saturating_add(self.cooldown_ticks))
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Zones {
    /// Sorted by key.
    visits: Vec<Visit>,
    pub rules: Store<Rules>,
    #[serde(skip)]
    pub proposals: Vec<Proposal>,
    #[serde(skip)]
    crossings: Vec<Crossing>,
}

impl Zones {
    pub fn visits(&self) -> &[Visit] {
        &self.visits
    }

    pub(crate) fn propose<'a>(
        &mut self,
        lasting: impl Iterator<Item = &'a Pair>,
        passing: impl Iterator<Item = &'a Pair>,
        removed: &RowSet,
    ) {
        let is_gone = |visit: &mut Visit| removed.contains(visit.zone) || removed.contains(visit.target);
        self.crossings.clear();
        self.crossings.extend(self.visits.extract_if(.., is_gone).map(|visit| Crossing { visit, is_entering: false }));
        self.proposals.clear();
        self.proposals.extend(lasting.chain(passing).map(|pair| Proposal {
            visit: Visit { key: pair.key, zone: pair.rows[0], target: pair.rows[1], n_steps: 0 },
            is_over: pair.is_over,
            counts: true,
        }));
        self.proposals.sort_unstable_by_key(|proposal| proposal.visit.key);
    }

    /// Adds the visits that go on only by their zone's hysteresis, and rules out what the zones' rules do.
    pub fn apply_rules(&mut self, colliders: &Colliders, nodes: &Nodes) {
        if self.rules.is_empty() {
            return;
        }
        let n_found = self.proposals.len();
        for &visit in &self.visits {
            let margin_px = self.rules.get(visit.zone).map_or(0.0, |rules| rules.hysteresis_px);
            let plain_box = |row| colliders.plain_box(nodes, row);
            if margin_px > 0.0 && plain_box(visit.zone).grown(Vec2::splat(margin_px)).overlaps(&plain_box(visit.target))
            {
                match self.proposals[..n_found].binary_search_by_key(&visit.key, |new| new.visit.key) {
                    Ok(index) => self.proposals[index].is_over = false,
                    Err(_) => self.proposals.push(Proposal { visit, is_over: false, counts: true }),
                }
            }
        }
        self.proposals.sort_unstable_by_key(|proposal| proposal.visit.key);
        self.proposals.retain(|&Proposal { visit, .. }| {
            let layer = colliders.get(visit.target).map_or(!0, |target| target.filter.layer);
            self.rules
                .get(visit.zone)
                .is_none_or(|rules| rules.is_enabled && (rules.layers == !0 || rules.layers & layer != 0))
        });
    }

    /// Call once after each contact pass. Gives the leaves, then the enters.
    pub fn decide(&mut self, tick: u64) -> &[Crossing] {
        self.proposals.retain(|proposal| proposal.counts);
        let crossing = |visit, is_entering| Crossing { visit, is_entering };
        let is_over = |visit: &&Visit| self.proposals.binary_search_by_key(&visit.key, |new| new.visit.key).is_err();
        self.crossings.extend(self.visits.iter().filter(is_over).map(|&visit| crossing(visit, false)));
        self.proposals.retain_mut(|Proposal { visit, is_over, .. }| {
            match (self.visits.binary_search_by_key(&visit.key, |old| old.key), self.rules.get_mut(visit.zone)) {
                (Ok(index), _) => *visit = self.visits[index],
                (Err(_), Some(rules)) if !rules.is_armed(tick) => return false,
                (Err(_), rules) => {
                    rules.into_iter().for_each(|rules| rules.entered_tick = Some(tick));
                    self.crossings.push(crossing(*visit, true));
                }
            }
            self.crossings.extend(is_over.then(|| crossing(*visit, false)));
            !*is_over
        });
        self.visits.clear();
        self.visits.extend(self.proposals.drain(..).map(|new| new.visit));
        &self.crossings
    }

    /// Forgets a visit whose enter was never sent, so that it gets no leave either.
    pub fn retract(&mut self, visit: Visit) {
        if let Ok(index) = self.visits.binary_search_by_key(&visit.key, |old| old.key) {
            self.visits.remove(index);
        }
    }

    /// Counts one step of the clocks that run, and adds the visits that are due a stay.
    pub fn step_stays(&mut self, runs: impl Fn(Domain) -> bool, due: &mut Vec<Visit>) {
        if self.rules.is_empty() {
            return;
        }
        for visit in &mut self.visits {
            let Some(rules) = self.rules.get(visit.zone) else { continue };
            if rules.steps_per_stay > 0 && rules.is_enabled && runs(rules.clock) {
                // The step that it entered on counts for nothing.
                visit.n_steps += 1;
                if visit.n_steps > rules.steps_per_stay {
                    visit.n_steps = 1;
                    due.push(*visit);
                }
            }
        }
    }
}
