//! Visits to trigger zones. The contact pass proposes every overlap with a zone, and the game's own rules, which may
//! be script, decide which of them count.
//!
//! Invariant: each visit has one enter and one leave, also when its zone or its target is removed.

use sente_kernel::Row;
use serde::{Deserialize, Serialize};

use crate::contacts::Pair;
use crate::rows::RowSet;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Visit {
    key: (u64, u64),
    pub zone: Row,
    pub target: Row,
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

#[derive(Default, Serialize, Deserialize)]
pub struct Zones {
    /// Sorted by key.
    visits: Vec<Visit>,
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
            visit: Visit { key: pair.key, zone: pair.rows[0], target: pair.rows[1] },
            is_over: pair.is_over,
            counts: true,
        }));
        self.proposals.sort_unstable_by_key(|proposal| proposal.visit.key);
    }

    /// Call once after each contact pass. Gives the leaves, then the enters.
    pub fn decide(&mut self) -> &[Crossing] {
        self.proposals.retain(|proposal| proposal.counts);
        let crossing = |visit, is_entering| Crossing { visit, is_entering };
        let is_over = |visit: &&Visit| self.proposals.binary_search_by_key(&visit.key, |new| new.visit.key).is_err();
        self.crossings.extend(self.visits.iter().filter(is_over).map(|&visit| crossing(visit, false)));
        for &Proposal { visit, is_over, .. } in &self.proposals {
            if self.visits.binary_search_by_key(&visit.key, |old| old.key).is_err() {
                self.crossings.push(crossing(visit, true));
            }
            self.crossings.extend(is_over.then(|| crossing(visit, false)));
        }
        self.visits.clear();
        self.visits.extend(self.proposals.drain(..).filter(|new| !new.is_over).map(|new| new.visit));
        &self.crossings
    }
}
