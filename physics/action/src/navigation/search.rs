//! A* for one agent. With diagonal moves it is jump point search, which scans 64 cells at a time and puts only corners
//! in the queue (Harabor and Grastien, 2014). No move cuts a corner.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;

use glam::IVec2;
use rustc_hash::FxHashMap;

use super::grid::Ground;
use crate::terrain::BitGrid;

/// Whole costs keep ties exact. Their ratio is within 0.005% of √2.
pub(super) const STRAIGHT: u32 = 70;
pub(super) const DIAGONAL: u32 = 99;
/// The straight ones come first.
pub(super) const MOVES: [IVec2; 8] =
    [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y, IVec2::ONE, IVec2::NEG_ONE, IVec2::new(1, -1), IVec2::new(-1, 1)];

/// Its memory follows the cells that it visits, not the grid.
#[derive(Default)]
pub(super) struct Search {
    /// The cost of each cell and the cell before it.
    visited: FxHashMap<u32, (u32, u32)>,
    /// The estimate of the whole way, what of it is left, and the cell.
    queue: BinaryHeap<Reverse<(u64, u32)>>,
}

fn pack(cell: IVec2) -> u32 {
    (cell.y as u32) << 16 | cell.x as u32
}

fn unpack(key: u32) -> IVec2 {
    IVec2::new((key & 0xffff) as i32, (key >> 16) as i32)
}

impl Ground {
    #[inline]
    pub(super) fn cost(&self, from: IVec2, to: IVec2) -> u32 {
        let apart = (to - from).abs().as_uvec2();
        let saved = if self.is_diagonal { (2 * STRAIGHT - DIAGONAL) * apart.min_element() } else { 0 };
        STRAIGHT * apart.element_sum() - saved
    }

    #[inline]
    pub(super) fn can_step(&self, from: IVec2, step: IVec2) -> bool {
        let is_open = |offset| self.open.is_open_nearby(from + offset);
        is_open(step) & is_open(step.with_x(0)) & is_open(step.with_y(0))
    }

    /// The next cell along a move at which a shortest way may turn.
    #[inline]
    fn jump(&self, mut at: IVec2, step: IVec2, goal: IVec2) -> Option<IVec2> {
        let swap = |cell: IVec2| IVec2::new(cell.y, cell.x);
        let along_x = |at: IVec2| scan(&self.open, at, step.x, goal).map(|x| at.with_x(x));
        let along_y = |at: IVec2| scan(&self.transposed, swap(at), step.y, swap(goal)).map(|y| at.with_y(y));
        match step {
            _ if !self.is_diagonal => self.open.is_open_nearby(at + step).then_some(at + step),
            IVec2 { y: 0, .. } => along_x(at),
            IVec2 { x: 0, .. } => along_y(at),
            _ => loop {
                at += self.can_step(at, step).then_some(step)?;
                if at == goal || along_x(at).is_some() || along_y(at).is_some() {
                    return Some(at);
                }
            },
        }
    }
}

/// Whether a shortest way that came with one move can go on with another. `is_open` takes an offset from its cell.
#[inline]
pub(super) fn may_turn(is_diagonal: bool, came: IVec2, next: IVec2, is_open: impl Fn(IVec2) -> bool) -> bool {
    let side = if came.x == 0 { next.with_y(0) } else { next.with_x(0) };
    match came {
        IVec2::ZERO => true,
        _ if came.dot(next) < 0 => false,
        _ if !is_diagonal || next == came => true,
        _ if came.x != 0 && came.y != 0 => came.dot(next) > 0,
        _ => !is_open(side - came),
    }
}

/// Along a row: the first column that is the goal's, or where a wall beside the row has just ended.
#[inline]
fn scan(open: &BitGrid, from: IVec2, direction: i32, goal: IVec2) -> Option<i32> {
    let (mut x, y) = (from.x, from.y);
    loop {
        // The cell at `x` is the lowest bit going right, and the highest going left.
        let [above, row, below] = [y - 1, y, y + 1].map(|y| open.window(if direction > 0 { x } else { x - 63 }, y));
        let (to_wall, to_turn) = match direction > 0 {
            true => ((!row).trailing_zeros(), (above & !above << 1 | below & !below << 1).trailing_zeros()),
            false => ((!row).leading_zeros(), (above & !above >> 1 | below & !below >> 1).leading_zeros()),
        };
        let to_goal = if goal.y == y { ((goal.x - x) * direction) as u32 } else { u32::MAX };
        match to_turn.min(to_goal) {
            n_cells if n_cells < to_wall => return Some(x + n_cells as i32 * direction),
            _ if to_wall < 64 => return None,
            _ => x += 63 * direction,
        }
    }
}

impl Search {
    /// Fills `corners` with a shortest way. If it gives up it gives false, and the way to the nearest cell that it saw.
    pub fn run(
        &mut self,
        ground: &Ground,
        [start, goal]: [IVec2; 2],
        mut n_tries: u32,
        corners: &mut Vec<IVec2>,
    ) -> bool {
        let entry = |cost: u32, cell: IVec2| {
            let left = ground.cost(cell, goal);
            Reverse((u64::from(cost + left) << 32 | u64::from(left), pack(cell)))
        };
        self.visited.clear();
        self.queue.clear();
        self.visited.insert(pack(start), (0, pack(start)));
        self.queue.push(entry(0, start));
        let mut nearest = (u32::MAX, pack(start));
        while let Some(Reverse((rank, key))) = self.queue.pop() {
            let (at, left, (cost, before)) = (unpack(key), rank as u32, self.visited[&key]);
            if (rank >> 32) as u32 > cost + left {
                continue;
            }
            nearest = nearest.min((left, key));
            if left == 0 || n_tries == 0 {
                break;
            }
            n_tries -= 1;
            let came = (at - unpack(before)).signum();
            for &step in &MOVES[..if ground.is_diagonal { 8 } else { 4 }] {
                let turns = may_turn(ground.is_diagonal, came, step, |offset| ground.open.is_open_nearby(at + offset));
                let Some(next) = turns.then(|| ground.jump(at, step, goal)).flatten() else {
                    continue;
                };
                let cost = cost + ground.cost(at, next);
                match self.visited.entry(pack(next)) {
                    Entry::Occupied(known) if known.get().0 <= cost => {}
                    slot => {
                        slot.insert_entry((cost, key));
                        self.queue.push(entry(cost, next));
                    }
                }
            }
        }
        corners.clear();
        let back = |key: &u32| Some(self.visited[key].1).filter(|before| before != key);
        std::iter::successors(Some(nearest.1), back).for_each(|key| add_corner(corners, unpack(key)));
        corners.reverse();
        nearest.0 == 0
    }
}

/// A cell that goes straight on takes the place of the last.
#[inline]
pub(super) fn add_corner(corners: &mut Vec<IVec2>, cell: IVec2) {
    match corners.as_mut_slice() {
        [.., before, last] if (*last - *before).signum() == (cell - *last).signum() => *last = cell,
        _ => corners.push(cell),
    }
}
