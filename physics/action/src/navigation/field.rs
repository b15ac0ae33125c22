//! The ways from everywhere to one goal, for a crowd: Dijkstra's search from the goal, taken only as far as is needed.
//!
//! Invariant: a way depends on the ground and the goal alone, not on what was asked before, so the field is a cache.

use std::array::from_fn;
use std::collections::VecDeque;
use std::sync::LazyLock;

use glam::IVec2;

use super::grid::Ground;
use super::search::{DIAGONAL, MOVES, STRAIGHT, add_corner, may_turn};

/// A bit for each move worth trying: without and with diagonals, after each move or none, among each nine cells.
static SUCCESSORS: LazyLock<[[[u8; 512]; 9]; 2]> = LazyLock::new(|| {
    [false, true].map(|is_diagonal| from_fn(|came| from_fn(|around| successors(is_diagonal, came, around))))
});

fn successors(is_diagonal: bool, came: usize, around: usize) -> u8 {
    let is_open = |offset: IVec2| around >> (3 * offset.y + offset.x + 4) & 1 != 0;
    let came = MOVES.get(came).copied().unwrap_or(IVec2::ZERO);
    let is_worth_trying = |step: IVec2| {
        [step, step.with_x(0), step.with_y(0)].into_iter().all(is_open) && may_turn(is_diagonal, came, step, is_open)
    };
    (0..if is_diagonal { 8 } else { 4 }).map(|index| u8::from(is_worth_trying(MOVES[index])) << index).sum()
}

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
            (self.costs[open.index(goal)], self.moves[open.index(goal)]) = (0, MOVES.len() as u8);
            self.queues[0].push_back((0, goal));
        }
        let (start, successors) = (open.index(start), &SUCCESSORS[usize::from(ground.is_diagonal)]);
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
            let around = [-1, 0, 1].iter().rev().fold(0, |bits, dy| bits << 3 | open.window(at.x - 1, at.y + dy) & 7);
            let mut next_moves = successors[usize::from(self.moves[open.index(at)])][around as usize];
            while next_moves != 0 {
                let index = next_moves.trailing_zeros() as usize;
                next_moves &= next_moves - 1;
                let (next, cost) = (at + MOVES[index], cost + if index < 4 { STRAIGHT } else { DIAGONAL });
                if cost < self.costs[open.index(next)] {
                    (self.costs[open.index(next)], self.moves[open.index(next)]) = (cost, index as u8);
                    self.queues[index / 4].push_back((cost, next));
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
