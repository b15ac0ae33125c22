//! Hits: from the meetings of hit boxes and their targets to damage, knockback and reflection.
//!
//! A job gathers the candidates, leaves one for each attack and target, and puts them in the order that they happened.
//! Each is then judged and applied just before its events are sent, so it sees what the handlers of earlier hits did.
//!
//! Invariant: an attack hits a target at most once between repeats, and a target that is dead is not hit.

mod judge;
mod ledger;
mod rules;

use sente_jobs::{Graph, Has, Jobs, Outputs, job};
use sente_kernel::nodes::Owner;
use sente_kernel::{Core, Nodes};
use sente_physics::areas::{Area, AreaId, Areas, Meeting};
use sente_physics::{Colliders, Physics};
use serde::{Deserialize, Serialize};

pub use self::judge::Reflection;
use self::ledger::Ledger;
pub use self::rules::{Attack, Consume, Guard, Knockback, Refusal, Request, Response, Totals};
use crate::Action;

const BOXES_PER_CHUNK: usize = 1024;
/// A hit box in a heap of its own team reports this many of them on a tick.
const MAX_FRIENDS: usize = 16;

static NO_GUARD: Guard = Guard::NONE;

/// A meeting, and what must still be so when its turn comes.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub meeting: Meeting,
    attack_id: u64,
    /// Their stays in the game.
    source: Owner,
    target: Owner,
    /// Of several hurt boxes that one attack meets at once, the one with the highest counts.
    rank: f32,
}

/// A projectile that a wall has stopped and that is consumed by that.
#[derive(Clone, Copy)]
struct Stop {
    hitbox: AreaId,
    attack_id: u64,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Hits {
    /// By area. What an area of another use has here means nothing.
    attacks: Vec<Attack>,
    guards: Vec<Guard>,
    ledger: Ledger,
    pub totals: Totals,
    #[serde(skip)]
    found: Outputs<Candidate>,
    #[serde(skip)]
    candidates: Vec<Candidate>,
    #[serde(skip)]
    stops: Vec<Stop>,
}

/// 0 is no team.
fn team_of(attack: &Attack, area: &Area, nodes: &Nodes) -> f64 {
    let of_owner = area.owner_row(nodes).map_or(attack.owners_team, |row| nodes.stats[row].team);
    attack.team.unwrap_or(if of_owner == 0.0 { nodes.stats[area.row].team } else { of_owner })
}

fn are_friends(team: f64, other: f64) -> bool {
    team != 0.0 && team == other
}

impl Hits {
    pub fn attack(&self, id: AreaId) -> Attack {
        self.attacks.get(id.index()).copied().unwrap_or_default()
    }

    /// Every area that strikes or reflects must be given one.
    pub fn set_attack(&mut self, id: AreaId, attack: Attack) {
        self.attacks.resize(self.attacks.len().max(id.index() + 1), Attack::default());
        self.attacks[id.index()] = attack;
    }

    /// A body has none, and so the neutral one.
    pub fn guard(&self, id: AreaId) -> &Guard {
        self.guards.get(id.index()).unwrap_or(&NO_GUARD)
    }

    /// Every hurt box must be given one.
    pub fn set_guard(&mut self, id: AreaId, guard: Guard) {
        self.guards.resize(self.guards.len().max(id.index() + 1), Guard::NONE);
        self.guards[id.index()] = guard;
    }

    /// This tick's, in the order that they happened.
    pub fn candidates(&self) -> &[Candidate] {
        &self.candidates
    }

    fn gather(&mut self, areas: &Areas, colliders: &Colliders, nodes: &Nodes, tick: u64, jobs: &Jobs) {
        self.ledger.sweep(areas, &nodes.slots, tick);
        let mut found = std::mem::take(&mut self.found);
        jobs.collect(areas.n_strikers(), BOXES_PER_CHUNK, &mut found, |strikers, candidates| {
            candidates.reserve(BOXES_PER_CHUNK / 4);
            let mut friends = (AreaId::BODY, 0);
            areas.visit_meetings(strikers, colliders, nodes, |meeting| {
                candidates.extend(self.screen(meeting, areas, nodes, tick, &mut friends));
            });
        });
        self.candidates.clear();
        self.candidates.reserve(found.len().max(areas.n_slots() / 4));
        self.candidates.extend(found.iter());
        self.found = found;

        let pair = |it: &Candidate| (it.attack_id, nodes.slots.uid(it.target.row), it.meeting.is_reflection);
        let shapes = |it: &Candidate| (it.meeting.striker, it.meeting.area);
        self.candidates.sort_unstable_by(|a, b| {
            let best_first = a.meeting.t.total_cmp(&b.meeting.t).then(b.rank.total_cmp(&a.rank));
            pair(a).cmp(&pair(b)).then(best_first).then(shapes(a).cmp(&shapes(b)))
        });
        self.candidates.dedup_by_key(|it| pair(it));
        self.candidates.sort_unstable_by(|a, b| {
            let parries_first = b.meeting.is_reflection.cmp(&a.meeting.is_reflection);
            a.meeting.t.total_cmp(&b.meeting.t).then(parries_first).then_with(|| pair(a).cmp(&pair(b)))
        });

        self.stops.clear();
        self.stops.reserve(areas.n_slots() / 4);
        for &(row, _) in areas.stopped() {
            let is_consumed =
                |id: &&AreaId| areas[**id].is_striking() && self.attack(**id).consume_for(true) == Consume::OnHitOrWall;
            let stop = |&hitbox: &AreaId| Stop { hitbox, attack_id: areas[hitbox].attack_id() };
            let stop = areas.of(row).iter().find(is_consumed).map(stop);
            self.stops.extend(stop);
        }
    }

    /// Leaves out the meetings that are known to change nothing and to tell nothing new.
    fn screen(
        &self,
        meeting: Meeting,
        areas: &Areas,
        nodes: &Nodes,
        tick: u64,
        friends: &mut (AreaId, usize),
    ) -> Option<Candidate> {
        let (area, attack) = (&areas[meeting.striker], &self.attacks[meeting.striker.index()]);
        let (attack_id, source, target) =
            (area.attack_id(), nodes.slots.owner(area.row), nodes.slots.owner(meeting.owner));
        let candidate = Candidate { meeting, attack_id, source, target, rank: 0.0 };
        if !nodes.slots.is_live(meeting.owner) {
            return None;
        } else if meeting.is_reflection {
            return attack.is_reflectable.then_some(candidate);
        }
        let is_friend = !attack.hits_friends && are_friends(team_of(attack, area, nodes), nodes.stats[target.row].team);
        *friends = (meeting.striker, if friends.0 == meeting.striker { friends.1 } else { 0 } + usize::from(is_friend));
        if is_friend && friends.1 > MAX_FRIENDS {
            return None;
        }
        let is_known = self.ledger.get(attack_id, target).is_some_and(|entry| match entry.last_refusal {
            Some(Refusal::Duplicate) => tick < entry.next_hit_tick,
            Some(Refusal::Team) => is_friend,
            _ => false,
        });
        let guard = self.guard(meeting.area);
        (!is_known).then(|| Candidate { rank: if guard.stops(attack) { -1.0 } else { guard.multiplier }, ..candidate })
    }
}

/// Run after the contact jobs.
pub fn add_hit_jobs<W: Has<Core> + Has<Physics> + Has<Action> + 'static>(graph: &mut Graph<W>) {
    job!(*graph, "hits", |jobs,
                          hits: &mut Action.hits,
                          areas: &Physics.areas,
                          colliders: &Physics.colliders,
                          nodes: &Core.nodes,
                          clock: &Core.clock| {
        hits.gather(areas, colliders, nodes, clock.tick(), jobs);
    });
}
