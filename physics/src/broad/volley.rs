//! A tick's projectiles. They are most of what moves and are seldom searched for, so the first search sorts them.

use std::sync::{Mutex, OnceLock};

use super::Traits;
use super::grid::{Entry, Grid};

#[derive(Default)]
pub struct Volley {
    entries: Vec<Entry>,
    pub traits: Traits,
    grid: OnceLock<Grid>,
    /// The memory of the last grid, and scratch for building the next.
    spare: Mutex<(Grid, Vec<u32>)>,
}

impl Volley {
    pub fn clear(&mut self) {
        self.entries.clear();
        self.traits = Traits::NONE;
        if let Some(grid) = self.grid.take() {
            self.spare.get_mut().expect("no build has panicked").0 = grid;
        }
    }

    /// Only between [`clear`](Self::clear) and the first search.
    #[inline]
    pub fn push(&mut self, entry: Entry) {
        self.traits = self.traits.union(entry.traits);
        self.entries.push(entry);
    }

    #[inline]
    pub fn grid(&self) -> &Grid {
        self.grid.get_or_init(|| {
            let (spare, buckets) = &mut *self.spare.lock().expect("no build has panicked");
            let mut grid = std::mem::take(spare);
            grid.build(&self.entries, buckets);
            grid
        })
    }
}
