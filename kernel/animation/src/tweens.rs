//! Every running timeline. Stepping them never calls script: it leaves cues for it.

use sente_kernel::camera::Camera;
use sente_kernel::clock::{Domain, TICK_S};
use sente_kernel::events::Callback;
use sente_kernel::nodes::Processing;
use sente_kernel::{Nodes, Result, Row, Store, error};
use serde::{Deserialize, Serialize};

use crate::Timeline;
use crate::timeline::Puppets;

pub const MAX_TIMELINES: usize = 2_000_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CueKind {
    Sample {
        track: u32,
        t: f64,
        eased: f64,
        is_first: bool,
    },
    Looped,
    /// The last cue of a timeline is this one or the next.
    Finished,
    /// Cleared, killed, or without its owner.
    Dropped,
}

#[derive(Clone, Copy, Debug)]
pub struct Cue {
    pub listener: Callback,
    pub kind: CueKind,
}

/// Orders for all that a node was running when they were given, so that giving one needs no search.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Orders {
    paused_up_to_id: u64,
    cleared_up_to_id: u64,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Tweens {
    /// Sorted by id. Where two write one number, the newer wins.
    timelines: Vec<Timeline>,
    last_id: u64,
    orders: Store<Orders>,
    #[serde(skip)]
    pub cues: Vec<Cue>,
    /// Each node whose x (0) or y (1) the last step wrote.
    #[serde(skip)]
    pub placed: Vec<(Row, usize)>,
}

impl Tweens {
    pub fn start(&mut self, timeline: Timeline) -> Result<u64> {
        if self.timelines.len() == MAX_TIMELINES {
            return Err(error!(Limit, "more than {MAX_TIMELINES} tweens"));
        }
        self.last_id += 1;
        self.timelines.push(timeline);
        self.timelines.last_mut().expect("just pushed").id = self.last_id;
        Ok(self.last_id)
    }

    pub fn get_mut(&mut self, id: u64) -> Option<&mut Timeline> {
        let index = self.timelines.binary_search_by_key(&id, |timeline| timeline.id).ok()?;
        Some(&mut self.timelines[index]).filter(|timeline| !timeline.is_dropped)
    }

    /// After a restore: takes the listener of each running timeline that is here too, and releases the others.
    pub fn take_listeners_from(&mut self, running: &Self, mut release: impl FnMut(Callback)) {
        for old in &running.timelines {
            match self.get_mut(old.id) {
                Some(timeline) => timeline.listener = old.listener,
                None => release(old.listener),
            }
        }
    }

    pub fn kill(&mut self, id: u64) {
        if let Some(timeline) = self.get_mut(id) {
            timeline.is_dropped = true;
        }
    }

    /// Drops timelines without a word to their listeners.
    pub fn discard_where(&mut self, mut is_discarded: impl FnMut(&Timeline) -> bool) {
        self.timelines.retain(|timeline| !is_discarded(timeline));
    }

    pub fn pause_node(&mut self, row: Row, is_paused: bool) {
        self.orders.get_or_insert_with(row, Orders::default).paused_up_to_id = if is_paused { self.last_id } else { 0 };
    }

    pub fn clear_node(&mut self, row: Row) {
        self.orders.get_or_insert_with(row, Orders::default).cleared_up_to_id = self.last_id;
    }

    pub fn remove_node(&mut self, row: Row) {
        self.orders.remove(row);
    }

    pub fn len(&self) -> usize {
        self.timelines.len()
    }

    pub fn is_empty(&self) -> bool {
        self.timelines.is_empty()
    }

    /// Steps the timelines whose clock `moves`.
    pub(crate) fn step(&mut self, moves: impl Fn(Domain) -> bool, nodes: &mut Nodes, camera: &mut Camera) {
        let Self { timelines, orders, cues, placed, .. } = self;
        placed.clear();
        let puppets = &mut Puppets { nodes, camera, placed };
        timelines.retain_mut(|timeline| {
            let listener = timeline.listener;
            let mut cue = |kind| cues.extend((listener != Callback::default()).then_some(Cue { listener, kind }));
            let orders = timeline.owner_row().and_then(|row| orders.get(row)).copied().unwrap_or_default();
            let is_orphan = timeline.owner.is_some_and(|owner| !puppets.nodes.slots.holds(owner));
            if timeline.is_dropped || is_orphan || timeline.id <= orders.cleared_up_to_id {
                cue(CueKind::Dropped);
                return false;
            }
            let is_held = timeline.is_paused
                || timeline.id <= orders.paused_up_to_id
                || timeline.owner_row().is_some_and(|row| !puppets.nodes.processes(row, Processing::ANIMATION));
            let runs = moves(timeline.clock) && !is_held;
            let has_finished = runs && timeline.advance(TICK_S, puppets, &mut cue);
            if has_finished {
                cue(CueKind::Finished);
            }
            !has_finished
        });
    }
}
