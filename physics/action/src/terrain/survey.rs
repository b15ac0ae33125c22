//! Room to stand and to move: platforms, free blocks, and distances to walls and between cells.

use std::collections::VecDeque;

use glam::IVec2;

use super::BitGrid;

/// A level as seen from the side. The three grids have one size.
pub struct Floors {
    /// Open where a body can be: no solid cell.
    pub passable: BitGrid,
    /// Open where a body may be: no solid cell and no hazard.
    pub safe: BitGrid,
    /// Open where the top of the cell holds a body up: solid and one-way cells that are no hazard.
    pub support: BitGrid,
}

/// A level run of places to stand. `first` is the cell that the feet are in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Platform {
    pub first: IVec2,
    pub n_cells: i32,
}

impl Floors {
    /// For a body of this many cells, whose leftmost column a place names. One cell of floor is enough to stand on.
    pub fn platforms(&self, body: IVec2) -> Vec<Platform> {
        let (mut room, size) = (self.safe.clone(), self.safe.size());
        room.erode(body);
        let mut platforms: Vec<Platform> = Vec::new();
        for y in body.y - 1..size.y - 1 {
            for floor in self.support.runs(y + 1) {
                let mut end = (floor.start + 1 - body.x).max(0);
                loop {
                    let start = room.find(end, floor.end, y + 1 - body.y, true);
                    end = room.find(start, floor.end, y + 1 - body.y, false);
                    match platforms.last_mut() {
                        _ if start == end => break,
                        // A wide body bridges a gap.
                        Some(last) if last.first.y == y && last.first.x + last.n_cells > start => {
                            last.n_cells = end - last.first.x;
                        }
                        _ => platforms.push(Platform { first: IVec2::new(start, y), n_cells: end - start }),
                    }
                }
            }
        }
        platforms
    }
}

/// The top-left cell of each open block of this size, row by row. With `support`, only those with floor all along.
pub fn free_spaces(grid: &BitGrid, block: IVec2, support: Option<&BitGrid>) -> Vec<IVec2> {
    let mut room = grid.clone();
    room.erode(block);
    let corners = (0..grid.size().y).flat_map(|y| room.runs(y).flatten().map(move |x| IVec2::new(x, y)));
    let is_held = |at: IVec2, support: &BitGrid| support.is_clear(at + block.with_x(0), at + block + IVec2::Y);
    corners.filter(|&corner| support.is_none_or(|support| is_held(corner, support))).collect()
}

/// For each cell, the king's moves to the nearest blocked cell or to the outside.
pub fn clearance(grid: &BitGrid) -> Vec<i32> {
    let (size, n_columns) = (grid.size(), grid.size().x as usize);
    let mut moves = vec![0; grid.n_cells()];
    for (y, row) in (0..size.y).zip(moves.chunks_mut(n_columns)) {
        for run in grid.runs(y) {
            let to_edge = (y + 1).min(size.y - y);
            run.clone().for_each(|x| row[x as usize] = to_edge.min(x + 1 - run.start).min(run.end - x));
        }
    }
    // The first and last column hold 1 at most, so they need no pass.
    let relax = |row: &mut [i32], other: &[i32]| {
        for (own, near) in row[1..].iter_mut().zip(other.windows(3)) {
            *own = (*own).min(near[0].min(near[1]).min(near[2]) + 1);
        }
    };
    for y in 1..size.y as usize {
        let (above, row) = moves[(y - 1) * n_columns..][..2 * n_columns].split_at_mut(n_columns);
        relax(row, above);
    }
    for y in (1..size.y as usize).rev() {
        let (row, below) = moves[(y - 1) * n_columns..][..2 * n_columns].split_at_mut(n_columns);
        relax(row, below);
    }
    moves
}

/// For each cell, the steps from the nearest open start, or -1. A diagonal step may pass between two blocked cells.
pub fn distances(grid: &BitGrid, starts: &[IVec2], is_diagonal: bool) -> Vec<i32> {
    const STEPS: [[i32; 2]; 8] = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, 1], [1, -1], [-1, -1]];
    let mut distances = vec![-1; grid.n_cells()];
    let mut queue: VecDeque<_> = starts.iter().copied().filter(|&start| grid.is_open(start)).collect();
    queue.iter().for_each(|&start| distances[grid.index(start)] = 0);
    while let Some(cell) = queue.pop_front() {
        let distance = distances[grid.index(cell)] + 1;
        for next in STEPS[..if is_diagonal { 8 } else { 4 }].iter().map(|&step| cell + IVec2::from(step)) {
            if grid.is_open_nearby(next) && distances[grid.index(next)] < 0 {
                distances[grid.index(next)] = distance;
                queue.push_back(next);
            }
        }
    }
    distances
}

/// The open cells as blocks that do not overlap, merged right and then down: each one's first cell and its end.
pub fn rectangles(grid: &BitGrid) -> Vec<[IVec2; 2]> {
    let (mut left, size, mut blocks) = (grid.clone(), grid.size(), Vec::new());
    for y in 0..size.y {
        for run in left.runs(y).collect::<Vec<_>>() {
            let is_short = |&y: &i32| left.find(run.start, run.end, y, false) < run.end;
            let block =
                [IVec2::new(run.start, y), IVec2::new(run.end, (y + 1..size.y).find(is_short).unwrap_or(size.y))];
            left.fill(block[0], block[1], false);
            blocks.push(block);
        }
    }
    blocks
}
