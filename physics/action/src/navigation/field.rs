//! The ways from everywhere to one goal, for a crowd: Dijkstra's search from the goal, taken only as far as is needed.
//!
//! Invariant: a way depends on the ground and the goal alone, not on what was asked before, so the field is a cache.

use std::collections::VecDeque;

use glam::IVec2;

use super::grid::Ground;
use super::search::{DIAGONAL, MOVES, STRAIGHT, add_corner};

#[derive(Default)]
pub(super) struct Field {
    /// The goal and the inflation that it is for.
    key: Option<(IVec2, i32)>,
    costs: Vec<u32>,
    /// The index of the move that led away from the goal to each cell.
    moves: Vec<u8>,
    /// Cells reached by a straight move, and by a diagonal one. Each queue is in order of cost, so no heap is needed.
    queues: [VecDeque<(u32, IVec2)>; 2],
}

impl Field {
    pub fn forget(&mut self) {
        self.key = None;
    }

    /// Makes the way from `start` final. The two cells must be connected.
    pub fn reach(&mut self, ground: &Ground, start: IVec2, goal: IVec2) {
        let open = &ground.open;
        if self.key.replace((goal, ground.inflation)) != self.key {
            self.costs.clear();
            self.costs.resize(open.n_cells(), u32::MAX);
            self.moves.resize(open.n_cells(), 0);
            self.queues.iter_mut().for_each(VecDeque::clear);
            self.costs[open.index(goal)] = 0;
            self.queues[0].push_back((0, goal));
        }
        let (start, n_moves) = (open.index(start), if ground.is_diagonal { 8 } else { 4 });
        loop {
            let [straight, diagonal] =
                self.queues.each_ref().map(|queue| queue.front().map_or(u32::MAX, |next| next.0));
            if straight.min(diagonal) >= self.costs[start] {
                return;
            }
            let (cost, at) = self.queues[usize::from(diagonal < straight)].pop_front().expect("its cost was just read");
            if cost > self.costs[open.index(at)] {
                continue;
            }
            let [above, row, below] = [-1, 0, 1].map(|dy| open.window(at.x - 1, at.y + dy));
            let is_open = |step: IVec2| [above, row, below][(step.y + 1) as usize] >> (step.x + 1) & 1 != 0;
            for (index, &step) in MOVES.iter().enumerate().take(n_moves) {
                if is_open(step) & is_open(step.with_x(0)) & is_open(step.with_y(0)) {
                    let (next, cost) = (open.index(at + step), cost + if index < 4 { STRAIGHT } else { DIAGONAL });
                    if cost < self.costs[next] {
                        (self.costs[next], self.moves[next]) = (cost, index as u8);
                        self.queues[index / 4].push_back((cost, at + step));
                    }
                }
            }
        }
    }

    /// Fills `corners` with the way from a cell that has been reached.
    pub fn trace(&self, ground: &Ground, mut at: IVec2, corners: &mut Vec<IVec2>) {
        corners.clear();
        corners.push(at);
        while self.costs[ground.open.index(at)] > 0 {
            at -= MOVES[usize::from(self.moves[ground.open.index(at)])];
            add_corner(corners, at);
        }
    }
}
