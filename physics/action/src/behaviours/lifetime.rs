//! Nodes that end by themselves.

use sente_kernel::nodes::Processing;
use sente_kernel::{Nodes, Row, Store};
use serde::{Deserialize, Serialize};

use crate::{Event, Expiry, Notice};

/// The ticks that each has left. One stays at 0 until its end is delivered, so the game can still give it more.
#[derive(Default, Serialize, Deserialize)]
pub struct Lifetimes(Store<u32>);

impl Lifetimes {
    pub fn n_ticks_left(&self, row: Row) -> Option<u32> {
        self.0.get(row).copied()
    }

    /// A node lives to the end of the coming tick at least. None is for ever.
    pub fn set(&mut self, row: Row, n_ticks: Option<u32>) {
        match n_ticks {
            Some(n_ticks) => self.0.insert(row, n_ticks.max(1)),
            None => _ = self.0.remove(row),
        }
    }

    pub(crate) fn step(&mut self, nodes: &Nodes, events: &mut Vec<Event>) {
        events.reserve(self.0.len());
        for (row, n_ticks) in self.0.iter_mut().filter(|(row, _)| nodes.processes(*row, Processing::TIMERS)) {
            *n_ticks = n_ticks.saturating_sub(1);
            if *n_ticks == 0 {
                events.push(Event { node: nodes.slots.owner(row), notice: Notice::Expire(Expiry::Time) });
            }
        }
    }
}
