//! Lists and sets that queries reuse, so that they allocate nothing.

use sente_kernel::{NodeId, Row};

use crate::host::Host;

/// A set of rows that empties in one step.
#[derive(Default)]
pub(crate) struct RowSet {
    stamps: Vec<u64>,
    stamp: u64,
}

impl RowSet {
    /// Gives whether the row is new.
    pub fn insert(&mut self, row: Row) -> bool {
        if self.stamps.len() <= row.index() {
            self.stamps.resize(row.index() + 1, 0);
        }
        std::mem::replace(&mut self.stamps[row.index()], self.stamp) != self.stamp
    }

    pub fn contains(&self, row: Row) -> bool {
        self.stamps.get(row.index()) == Some(&self.stamp)
    }

    pub fn add_all(&mut self, ids: &[NodeId]) {
        ids.iter().for_each(|id| _ = self.insert(id.row));
    }
}

impl Host {
    /// Lends an empty list.
    pub(crate) fn with_list<T>(&mut self, body: impl FnOnce(&mut Self, &mut Vec<NodeId>) -> T) -> T {
        let mut list = self.spare.lists.pop().unwrap_or_default();
        let result = body(self, &mut list);
        list.clear();
        self.spare.lists.push(list);
        result
    }

    /// Lends an empty set.
    pub(crate) fn with_set<T>(&mut self, body: impl FnOnce(&mut Self, &mut RowSet) -> T) -> T {
        let mut set = self.spare.sets.pop().unwrap_or_default();
        set.stamp += 1;
        let result = body(self, &mut set);
        self.spare.sets.push(set);
        result
    }
}

#[derive(Default)]
pub(crate) struct Spare {
    lists: Vec<Vec<NodeId>>,
    sets: Vec<RowSet>,
}
