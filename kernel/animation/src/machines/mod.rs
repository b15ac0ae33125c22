//! The one state machine behind `$.state` and `.stateMachine()`: its state, and the rules that need no script.
//!
//! A step only counts time and lists the machines that have something to do, so an idle one costs a few comparisons.

mod chart;

use std::collections::VecDeque;
use std::sync::Arc;

use sente_kernel::clock::Domain;
use sente_kernel::nodes::{Owner, Processing};
use sente_kernel::{Nodes, Result, Row, Store, error};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

pub use self::chart::{Chart, Span, StateId, Transition, Trigger};
use crate::clips::{Clips, Player, PlayerId, PlayerKind};

pub const MAX_MACHINES: usize = 1_000_000;

/// A node can have one of each.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Role {
    /// `$.state`: events act at once, and it outlives its node.
    Behaviour,
    /// `.stateMachine()`: events wait for the next step, and it ends with its node.
    Visual,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Change {
    pub from: StateId,
    pub to: StateId,
    pub event: Option<Arc<str>>,
}

#[derive(Serialize, Deserialize)]
pub struct Machine {
    id: u64,
    /// In steps.
    pub age: u64,
    /// It has nothing to do before this age, unless an event comes or its clip ends.
    wake_age: u64,
    awaits_clip: bool,
    is_dropped: bool,
    /// An action threw. It rests until script sets a state.
    pub has_failed: bool,
    /// Script must hear of each entry and exit.
    pub is_watched: bool,
    /// In the middle of a transition, when further ones must wait.
    #[serde(skip)]
    pub is_busy: bool,
    pub clock: Domain,
    pub role: Role,
    node: Option<Owner>,
    /// Events since the last step.
    pub latched: SmallVec<[u16; 4]>,
    /// From the root, each with the age at which it was entered. Empty only until the first entry.
    pub path: SmallVec<[(StateId, u64); 2]>,
    pub chart: Arc<Chart>,
    /// The playback that its state began.
    pub run: u64,
    pub n_changes: u64,
    pub log: VecDeque<Change>,
    log_limit: usize,
}

impl Machine {
    pub fn leaf(&self) -> StateId {
        self.path.last().map_or(self.chart.initial, |&(state, _)| state)
    }

    /// Steps since `state` was entered, or None outside it. Of None, the leaf's.
    pub fn steps_in(&self, state: Option<StateId>) -> Option<u64> {
        let entry = self.path.iter().rev().find(|&&(id, _)| state.is_none_or(|state| state == id));
        entry.map(|&(_, entered)| self.age - entered)
    }

    /// Its node, while that is in the game.
    pub fn row(&self, nodes: &Nodes) -> Option<Row> {
        self.node.filter(|&node| nodes.slots.holds(node)).map(|node| node.row)
    }

    fn player<'a>(&self, clips: &'a Clips) -> Option<&'a Player> {
        clips.player(PlayerId { kind: PlayerKind::Node, key: self.node?.row })
    }

    /// A clip that was stopped or replaced counts as over once nothing plays, so that no state waits for ever.
    fn is_clip_over(&self, clips: &Clips) -> bool {
        self.player(clips).is_none_or(|player| match player.run(self.run) {
            Some(playback) => playback.status == crate::clips::Status::Finished,
            None => !player.is_playing(),
        })
    }

    /// Whether the machine is where the transition starts, and within its span.
    pub fn allows(&self, transition: &Transition, clips: &Clips) -> bool {
        self.steps_in(transition.from).is_some_and(|steps| match &transition.span {
            None => true,
            Some(Span::Steps(first, last)) => (*first..=*last).contains(&steps),
            Some(Span::Window(name)) => self.player(clips).is_some_and(|player| player.is_open(&clips.library, name)),
        })
    }

    /// Whether this step sets the transition off.
    pub fn triggers(&self, transition: &Transition, latched: &[u16], clips: &Clips) -> bool {
        match transition.trigger {
            Trigger::Event(event) => latched.contains(&event),
            Trigger::AnyEvent => false,
            Trigger::Poll => true,
            Trigger::After(steps) => self.steps_in(transition.from).is_some_and(|spent| spent >= steps),
            Trigger::Finished => self.is_clip_over(clips),
        }
    }

    /// How many states of the present path stay on the way to `path`. None do if it leads back to the same leaf.
    pub fn n_shared(&self, path: &[StateId]) -> usize {
        let n_shared = self.path.iter().zip(path).take_while(|&(&(old, _), &new)| old == new).count();
        if n_shared == path.len() { 0 } else { n_shared }
    }

    /// Moves to `path`, and notes why.
    pub fn commit(&mut self, path: &[StateId], event: Option<Arc<str>>) {
        if !self.path.is_empty() {
            if self.log.len() == self.log_limit {
                self.log.pop_front();
            }
            self.log.push_back(Change { from: self.leaf(), to: path[path.len() - 1], event });
        }
        let (n_shared, age) = (self.n_shared(path), self.age);
        self.path.truncate(n_shared);
        self.path.extend(path[n_shared..].iter().map(|&state| (state, age)));
        (self.has_failed, self.n_changes) = (false, self.n_changes + 1);

        let mut wake_age = if path.iter().any(|&state| self.chart.state(state).has_update) { 0 } else { u64::MAX };
        let mut awaits_clip = false;
        for transition in &self.chart.transitions {
            match (self.steps_in(transition.from), transition.trigger) {
                (Some(_), Trigger::Poll) => wake_age = 0,
                (Some(spent), Trigger::After(steps)) => wake_age = wake_age.min((age - spent).saturating_add(steps)),
                (Some(_), Trigger::Finished) => awaits_clip = true,
                _ => {}
            }
        }
        (self.wake_age, self.awaits_clip) = (wake_age, awaits_clip);
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Machines {
    /// Sorted by id, which is the order that they step in.
    machines: Vec<Machine>,
    last_id: u64,
    n_dropped: usize,
    /// How many run on a clock other than the simulation's.
    n_on_beat: usize,
    /// By [`Role`].
    of_node: [Store<u64>; 2],
    /// Those that ended with their node, for script to let go of.
    #[serde(skip)]
    pub orphans: Vec<u64>,
}

impl Machines {
    /// Makes `count` machines, and gives the id that theirs count up from. Each is in no state until its first commit.
    pub fn add(
        &mut self,
        chart: &Arc<Chart>,
        role: Role,
        clock: Domain,
        log_limit: usize,
        count: usize,
    ) -> Result<u64> {
        if self.len() + count > MAX_MACHINES {
            return Err(error!(Limit, "more than {MAX_MACHINES} state machines"));
        }
        let first_id = self.last_id + 1;
        self.last_id += count as u64;
        self.n_on_beat += if clock == Domain::Simulation { 0 } else { count };
        self.machines.extend((first_id..=self.last_id).map(|id| Machine {
            id,
            age: 0,
            wake_age: u64::MAX,
            awaits_clip: false,
            is_dropped: false,
            has_failed: false,
            is_watched: false,
            is_busy: false,
            clock,
            role,
            node: None,
            latched: SmallVec::new(),
            path: SmallVec::new(),
            chart: chart.clone(),
            run: 0,
            n_changes: 0,
            log: VecDeque::with_capacity(log_limit.clamp(1, 64)),
            log_limit: log_limit.max(1),
        }));
        Ok(first_id)
    }

    fn index_of(&self, id: u64) -> Option<usize> {
        self.machines.binary_search_by_key(&id, |machine| machine.id).ok().filter(|&at| !self.machines[at].is_dropped)
    }

    pub fn get(&self, id: u64) -> Option<&Machine> {
        self.index_of(id).map(|index| &self.machines[index])
    }

    pub fn get_mut(&mut self, id: u64) -> Option<&mut Machine> {
        self.index_of(id).map(|index| &mut self.machines[index])
    }

    pub fn of_node(&self, role: Role, row: Row) -> Option<u64> {
        self.of_node[role as usize].get(row).copied()
    }

    /// Moves the machine to a node, or off its node. The one that the node had is let go as if the node were gone.
    pub fn attach(&mut self, id: u64, node: Option<Owner>) {
        let Some(machine) = self.get_mut(id) else { return };
        let (role, old) = (machine.role, machine.node.take());
        if let Some(old) = old {
            self.of_node[role as usize].remove(old.row);
        }
        if let Some(node) = node {
            self.release(role, node.row);
            self.of_node[role as usize].insert(node.row, id);
        }
        if let Some(machine) = self.get_mut(id) {
            machine.node = node;
        }
    }

    fn release(&mut self, role: Role, row: Row) {
        match (self.of_node(role, row), role) {
            (Some(id), Role::Behaviour) => self.attach(id, None),
            (Some(id), Role::Visual) => {
                self.remove(id);
                self.orphans.push(id);
            }
            (None, _) => {}
        }
    }

    pub fn remove_node(&mut self, row: Row) {
        self.release(Role::Behaviour, row);
        self.release(Role::Visual, row);
    }

    pub fn remove(&mut self, id: u64) {
        self.attach(id, None);
        let Some(machine) = self.get_mut(id) else { return };
        machine.is_dropped = true;
        self.n_on_beat -= usize::from(machine.clock != Domain::Simulation);
        self.n_dropped += 1;
        if self.n_dropped * 2 > self.machines.len() {
            self.machines.retain(|machine| !machine.is_dropped);
            self.n_dropped = 0;
        }
    }

    pub fn len(&self) -> usize {
        self.machines.len() - self.n_dropped
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn has_any_on_beat(&self) -> bool {
        self.n_on_beat > 0
    }

    /// Ages the machines whose clock `moves`, and adds those that have something to do to `due`.
    pub fn step(&mut self, moves: impl Fn(Domain) -> bool, nodes: &Nodes, clips: &Clips, due: &mut Vec<u64>) {
        for machine in self.machines.iter_mut().filter(|machine| !machine.is_dropped && moves(machine.clock)) {
            let runs = match machine.row(nodes) {
                Some(row) => nodes.processes(row, Processing::UPDATE),
                None => machine.role == Role::Behaviour,
            };
            if !runs || machine.has_failed {
                machine.latched.clear();
                continue;
            }
            machine.age += 1;
            let is_called = machine.age >= machine.wake_age || !machine.latched.is_empty();
            if is_called || machine.awaits_clip && machine.is_clip_over(clips) {
                due.push(machine.id);
            }
        }
    }
}
