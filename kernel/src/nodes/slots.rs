//! Which rows hold nodes, and in what order they were made.

use serde::{Deserialize, Serialize};

use super::{Column, NodeId, Row};
use crate::limits::MAX_NODES;
use crate::{Result, error};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Life {
    Live,
    /// Waiting in a pool: not drawn, simulated or selected.
    Parked,
    /// Gone from the game, and still readable until the tick ends, so that events can name it.
    Removed,
    Free,
}

/// One stay of a node in the game. It ends when the node is removed or parked, and takes its timers and tweens along.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Owner {
    pub row: Row,
    stay: u32,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Slots {
    generation: Column<u32>,
    stay: Column<u32>,
    life: Column<Life>,
    uid: Column<u64>,
    in_order: Vec<Row>,
    removed: Vec<Row>,
    free: Vec<Row>,
    last_uid: u64,
    n_live: usize,
}

impl Slots {
    /// The row of a node that has not been freed.
    #[inline]
    pub fn row(&self, id: NodeId) -> Option<Row> {
        (self.generation.as_slice().get(id.row.index()) == Some(&id.generation)).then_some(id.row)
    }

    /// The row of a node that is in the game.
    #[inline]
    pub fn live_row(&self, id: NodeId) -> Option<Row> {
        self.row(id).filter(|&row| self.is_live(row))
    }

    #[inline]
    pub fn id(&self, row: Row) -> NodeId {
        NodeId { row, generation: self.generation[row] }
    }

    /// The row must be live.
    pub fn owner(&self, row: Row) -> Owner {
        Owner { row, stay: self.stay[row] }
    }

    #[inline]
    pub fn holds(&self, owner: Owner) -> bool {
        self.stay.as_slice().get(owner.row.index()) == Some(&owner.stay)
    }

    /// The uid of the newest node.
    pub fn last_uid(&self) -> u64 {
        self.last_uid
    }

    #[inline]
    pub fn life(&self, row: Row) -> Life {
        self.life[row]
    }

    #[inline]
    pub fn is_live(&self, row: Row) -> bool {
        self.life[row] == Life::Live
    }

    /// Counts up from 1 in creation order, and is never reused.
    #[inline]
    pub fn uid(&self, row: Row) -> u64 {
        self.uid[row]
    }

    /// Every row that is not free, in creation order.
    pub fn in_order(&self) -> &[Row] {
        &self.in_order
    }

    /// In creation order.
    pub fn live(&self) -> impl DoubleEndedIterator<Item = Row> {
        self.in_order.iter().copied().filter(|&row| self.is_live(row))
    }

    pub fn n_live(&self) -> usize {
        self.n_live
    }

    /// The length of every column.
    pub fn n_rows(&self) -> usize {
        self.life.as_slice().len()
    }

    /// The rows that wait to be freed, in the order of their removal.
    pub fn removed(&self) -> &[Row] {
        &self.removed
    }

    pub(super) fn allocate(&mut self) -> Result<Row> {
        let row = match self.free.pop() {
            Some(row) => row,
            None if self.n_rows() == MAX_NODES => return Err(error!(Limit, "more than {MAX_NODES} nodes")),
            None => {
                let row = Row(self.n_rows() as u32);
                self.generation.put(row, 1);
                self.stay.put(row, 0);
                row
            }
        };
        self.last_uid += 1;
        self.n_live += 1;
        self.uid.put(row, self.last_uid);
        self.life.put(row, Life::Live);
        self.in_order.push(row);
        Ok(row)
    }

    pub(super) fn set_life(&mut self, row: Row, life: Life) {
        self.n_live = self.n_live + usize::from(life == Life::Live) - usize::from(self.is_live(row));
        self.life[row] = life;
        self.stay[row] = self.stay[row].wrapping_add(1);
        if life == Life::Removed {
            self.removed.push(row);
        }
    }

    pub(super) fn free(&mut self, rows: &[Row]) {
        // Reversed, so that rows come back in the order they had and stay close in memory to their neighbours.
        for &row in rows.iter().rev() {
            self.life[row] = Life::Free;
            self.generation[row] = self.generation[row].wrapping_add(1).max(1);
            self.free.push(row);
        }
        self.in_order.retain(|&row| self.life[row] != Life::Free);
        self.removed.retain(|&row| self.life[row] != Life::Free);
    }
}
