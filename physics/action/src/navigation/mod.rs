//! Paths on grids seen from above, and the nodes that follow them.
//!
//! A tick plans the paths that are due, then works out every navigator's wish. The controller moves the node.

mod crowd;
mod field;
mod grid;
mod navigator;
mod planning;
mod search;
#[cfg(test)]
mod tests;
mod walls;

use std::collections::BTreeMap;

use glam::Vec2;
use sente_jobs::Jobs;
use sente_kernel::nodes::{Owner, Processing};
use sente_kernel::{Nodes, Row, Store};
use serde::{Deserialize, Serialize};

use self::crowd::Crowd;
pub use self::grid::{NavGrid, PathOptions};
pub use self::navigator::{Ending, Goal, Navigator};
use self::planning::Planner;
use crate::controller::{Controllers, is_dead};

const NAVIGATORS_PER_CHUNK: usize = 512;
const NAVIGATORS_PER_SHIFT: usize = 1024;
const MIN_SHIFTS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct GridId(pub u32);

#[derive(Default, Serialize, Deserialize)]
pub struct Navigation {
    pub grids: BTreeMap<GridId, NavGrid>,
    n_grids_made: u32,
    pub navigators: Store<Navigator>,
    /// The navigators that ended on the last tick. They stay until script takes them.
    #[serde(skip)]
    pub ended: Vec<Owner>,
    #[serde(skip)]
    planner: Planner,
    #[serde(skip)]
    crowd: Crowd,
}

fn can_move(nodes: &Nodes, row: Row) -> bool {
    !is_dead(nodes, row) && nodes.processes(row, Processing::FIXED)
}

impl Navigation {
    pub fn add_grid(&mut self, grid: NavGrid) -> GridId {
        self.n_grids_made += 1;
        self.grids.insert(GridId(self.n_grids_made), grid);
        GridId(self.n_grids_made)
    }

    /// From exactly `from` to exactly `to`, or as near as `options` allow. Empty if there is no way.
    pub fn path(&mut self, grid: GridId, from: Vec2, to: Vec2, options: &PathOptions) -> &[Vec2] {
        self.grids.get_mut(&grid).map_or(&[], |grid| self.planner.path(grid, from, to, options))
    }

    /// Finds the paths that are due, which the next tick would otherwise do.
    pub fn plan(&mut self, nodes: &Nodes, jobs: &Jobs) {
        self.planner.plan(&mut self.grids, &mut self.navigators, nodes, jobs);
    }

    pub(crate) fn step(&mut self, controllers: &mut Controllers, nodes: &Nodes, tick: u64, jobs: &Jobs) {
        self.ended.clear();
        if self.navigators.is_empty() {
            return;
        }
        let n_shifts = (self.navigators.len() / NAVIGATORS_PER_SHIFT).max(MIN_SHIFTS) as u64;
        for (row, navigator) in self.navigators.iter_mut().filter(|&(row, _)| can_move(nodes, row)) {
            let beat = tick + navigator.phase(nodes, row, n_shifts);
            navigator.review(self.grids.get_mut(&navigator.grid), nodes, row, beat);
        }
        self.plan(nodes, jobs);
        self.crowd.gather(&self.navigators, nodes);
        let ((rows, navigators), grids, crowd) = (self.navigators.split_mut(), &self.grids, &self.crowd);
        jobs.for_chunks(navigators, NAVIGATORS_PER_CHUNK, |first, navigators| {
            for (navigator, &row) in navigators.iter_mut().zip(&rows[first..]) {
                navigator.wish_px_s = match grids.get(&navigator.grid) {
                    Some(grid) if can_move(nodes, row) && navigator.ending.is_none() => {
                        navigator.wish(grid, crowd, nodes, row)
                    }
                    _ => Vec2::ZERO,
                };
            }
        });
        self.ended.reserve(self.navigators.len());
        for (row, navigator) in self.navigators.iter() {
            if let Some(controller) = controllers.get_mut(row) {
                controller.guide_px_s = Some(navigator.wish_px_s);
            }
            self.ended.extend(navigator.ending.map(|_| nodes.slots.owner(row)));
        }
        self.ended.sort_unstable_by_key(|node| nodes.slots.uid(node.row));
    }
}
