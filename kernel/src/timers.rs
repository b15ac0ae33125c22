//! The timers of one clock, whose steps are called ticks here. They fire in the order they were made.

use serde::{Deserialize, Serialize};

use crate::clock::whole_ticks;
use crate::events::Callback;
use crate::limits::MAX_TIMERS;
use crate::nodes::{Nodes, Owner, Processing, Slots};
use crate::{Result, error};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TimerId(pub u64);

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Timer {
    id: TimerId,
    /// In ticks, with the remainder that a repeating timer carries.
    due: f64,
    due_tick: u64,
    period: Option<f64>,
    /// The timer stands still while its owner lacks this kind of processing.
    owner: Option<(Owner, Processing)>,
    is_over: bool,
    #[serde(skip)]
    callback: Callback,
}

/// Shorter periods fire once a tick, not many times.
const SHORTEST_PERIOD: f64 = 0.05;

#[derive(Default, Serialize, Deserialize)]
pub struct Timers {
    /// Sorted by id.
    timers: Vec<Timer>,
    last_id: u64,
}

/// How far the firing of one tick has come. Timers made meanwhile wait for the next tick.
pub struct Firing {
    next: usize,
    end: usize,
}

impl Timers {
    /// `delay` and `period` are in ticks. A timer ends with its owner.
    pub fn add(
        &mut self,
        now: u64,
        delay: f64,
        period: Option<f64>,
        owner: Option<(Owner, Processing)>,
        callback: Callback,
    ) -> Result<TimerId> {
        if self.timers.len() == MAX_TIMERS {
            return Err(error!(Limit, "more than {MAX_TIMERS} timers"));
        }
        self.last_id += 1;
        let (id, due) = (TimerId(self.last_id), now as f64 + delay.max(0.0));
        let period = period.map(|period| if period < SHORTEST_PERIOD { 1.0 } else { period });
        self.timers.push(Timer { id, due, due_tick: whole_ticks(due), period, owner, is_over: false, callback });
        Ok(id)
    }

    /// Gives whether it was still to fire.
    pub fn cancel(&mut self, id: TimerId) -> bool {
        let found = self.timers.binary_search_by_key(&id, |timer| timer.id);
        found.is_ok_and(|index| !std::mem::replace(&mut self.timers[index].is_over, true))
    }

    pub fn cancel_where(&mut self, mut is_cancelled: impl FnMut(Callback, Option<Owner>) -> bool) {
        self.timers
            .iter_mut()
            .for_each(|timer| timer.is_over |= is_cancelled(timer.callback, timer.owner.map(|(owner, _)| owner)));
    }

    /// After a restore: takes the callback of each running timer that is here too, and releases the others.
    pub fn take_callbacks_from(&mut self, running: &Self, mut release: impl FnMut(Callback)) {
        for old in &running.timers {
            match self.timers.binary_search_by_key(&old.id, |timer| timer.id) {
                Ok(index) => self.timers[index].callback = old.callback,
                Err(_) => release(old.callback),
            }
        }
    }

    pub fn begin_firing(&self) -> Firing {
        Firing { next: 0, end: self.timers.len() }
    }

    /// The next callback to run. The one before may have added or cancelled timers, or removed their owners.
    #[inline]
    pub fn next_due(&mut self, firing: &mut Firing, now: u64, nodes: &Nodes) -> Option<Callback> {
        while let Some(timer) = self.timers[..firing.end].get_mut(firing.next) {
            if timer.owner.is_some_and(|(owner, kind)| !nodes.processes(owner.row, kind)) {
                (timer.due, timer.due_tick) = (timer.due + 1.0, timer.due_tick.saturating_add(1));
            } else if timer.due_tick <= now
                && !timer.is_over
                && timer.owner.is_none_or(|(owner, _)| nodes.slots.holds(owner))
            {
                match timer.period {
                    Some(period) => (timer.due, timer.due_tick) = (timer.due + period, whole_ticks(timer.due + period)),
                    None => timer.is_over = true,
                }
                return Some(timer.callback);
            }
            firing.next += 1;
        }
        None
    }

    /// Drops the timers that are over or have lost their owner. Never call it during a firing.
    pub fn sweep(&mut self, slots: &Slots, mut release: impl FnMut(Callback)) {
        self.timers.retain(|timer| {
            let is_over = timer.is_over || timer.owner.is_some_and(|(owner, _)| !slots.holds(owner));
            if is_over {
                release(timer.callback);
            }
            !is_over
        });
    }

    pub fn len(&self) -> usize {
        self.timers.iter().filter(|timer| !timer.is_over).count()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}
