//! One bit for each cell, so that a row is searched 64 cells at a time.
//!
//! Invariant: the grid has a frame of blocked cells, a word wide and a row high, so a scan needs no bounds test.

use std::ops::Range;

use glam::IVec2;
use sente_kernel::{Result, error};
use serde::{Deserialize, Serialize};

pub const MAX_GRID_CELLS: u64 = 1 << 24;
const MAX_GRID_SIDE: u64 = 1 << 16;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct BitGrid {
    size: IVec2,
    words_per_row: usize,
    /// A set bit is an open cell.
    words: Vec<u64>,
}

impl BitGrid {
    /// Refuses a size that is past the limits.
    pub fn check_size(n_columns: f64, n_rows: f64) -> Result<IVec2> {
        if n_columns.min(n_rows) < 1.0 {
            return Err(error!(BadNumber, "a grid cannot have {n_columns}×{n_rows} cells"));
        }
        if n_columns.max(n_rows) > MAX_GRID_SIDE as f64 || n_columns * n_rows > MAX_GRID_CELLS as f64 {
            return Err(error!(
                Limit,
                "a grid of {n_columns}×{n_rows} cells is past the limit of {MAX_GRID_CELLS}, or {MAX_GRID_SIDE} a side"
            ));
        }
        Ok(IVec2::new(n_columns as i32, n_rows as i32))
    }

    pub fn blocked(size: IVec2) -> Self {
        let words_per_row = size.x as usize / 64 + 3;
        Self { size, words_per_row, words: vec![0; words_per_row * (size.y as usize + 2)] }
    }

    pub fn open(size: IVec2) -> Self {
        let mut grid = Self::blocked(size);
        grid.fill(IVec2::ZERO, size, true);
        grid
    }

    /// `is_open` is asked about each cell's index, row by row.
    pub fn from_fn(size: IVec2, mut is_open: impl FnMut(usize) -> bool) -> Self {
        let (mut grid, n_columns) = (Self::blocked(size), size.x as usize);
        for (y, words) in grid.rows_mut().chunks_mut(n_columns / 64 + 3).enumerate() {
            for (word, first) in words[1..].iter_mut().zip((0..n_columns).step_by(64)) {
                let bit = |x: usize| u64::from(is_open(y * n_columns + first + x)) << x;
                *word = (0..(n_columns - first).min(64)).map(bit).fold(0, |bits, bit| bits | bit);
            }
        }
        grid
    }

    fn rows_mut(&mut self) -> &mut [u64] {
        &mut self.words[self.words_per_row..][..self.words_per_row * self.size.y as usize]
    }

    #[inline]
    pub fn size(&self) -> IVec2 {
        self.size
    }

    pub fn n_cells(&self) -> usize {
        self.size.x as usize * self.size.y as usize
    }

    #[inline]
    pub fn index(&self, cell: IVec2) -> usize {
        cell.y as usize * self.size.x as usize + cell.x as usize
    }

    #[inline]
    pub fn contains(&self, cell: IVec2) -> bool {
        cell.as_uvec2().cmplt(self.size.as_uvec2()).all()
    }

    #[inline]
    fn bit(&self, x: i32, y: i32) -> usize {
        (y + 1) as usize * self.words_per_row * 64 + (x + 64) as usize
    }

    /// False outside.
    #[inline]
    pub fn is_open(&self, cell: IVec2) -> bool {
        self.contains(cell) && self.is_open_nearby(cell)
    }

    /// For a cell that is inside, or next to one that is.
    #[inline]
    pub fn is_open_nearby(&self, cell: IVec2) -> bool {
        let bit = self.bit(cell.x, cell.y);
        self.words[bit / 64] >> (bit % 64) & 1 != 0
    }

    /// The 64 cells from `x` on, from the lowest bit. They may begin up to 64 cells outside, and a row above or below.
    #[inline]
    pub fn window(&self, x: i32, y: i32) -> u64 {
        let bit = self.bit(x, y);
        let pair = &self.words[bit / 64..][..2];
        ((u128::from(pair[1]) << 64 | u128::from(pair[0])) >> (bit % 64)) as u64
    }

    /// Sets the cells from `first` up to `end`. Those outside are ignored.
    pub fn fill(&mut self, first: IVec2, end: IVec2, is_open: bool) {
        let (first, end) = (first.max(IVec2::ZERO), end.min(self.size));
        for y in first.y..end.y {
            let mut x = first.x;
            while x < end.x {
                let (bit, n_cells) = (self.bit(x, y), (end.x - x).min(64 - x % 64));
                let (word, mask) = (&mut self.words[bit / 64], u64::MAX >> (64 - n_cells) << (bit % 64));
                *word = if is_open { *word | mask } else { *word & !mask };
                x += n_cells;
            }
        }
    }

    /// The first column from `x` on that is open, or that is not; at most `end`, which must be within the row.
    #[inline]
    pub fn find(&self, mut x: i32, end: i32, y: i32, is_open: bool) -> i32 {
        while x < end {
            match if is_open { self.window(x, y) } else { !self.window(x, y) } {
                0 => x += 64,
                bits => return end.min(x + bits.trailing_zeros() as i32),
            }
        }
        end
    }

    /// Whether every cell from `first` up to `end` is inside and open.
    #[inline]
    pub fn is_clear(&self, first: IVec2, end: IVec2) -> bool {
        let is_inside = first.min_element() >= 0 && end.cmple(self.size).all();
        is_inside && (first.y..end.y).all(|y| self.find(first.x, end.x, y, false) == end.x)
    }

    /// The runs of open cells in a row.
    pub fn runs(&self, y: i32) -> impl Iterator<Item = Range<i32>> {
        let mut end = 0;
        std::iter::from_fn(move || {
            let start = self.find(end, self.size.x, y, true);
            end = self.find(start, self.size.x, y, false);
            (start < end).then_some(start..end)
        })
    }

    /// Blocks each cell from which the cell at this offset is blocked or outside. Offsets are 0 or more.
    fn require(&mut self, offset: IVec2) {
        for y in 0..self.size.y {
            for x in (0..self.size.x).step_by(64) {
                let other = IVec2::new(x, y) + offset;
                let (bits, bit) =
                    (if self.contains(other) { self.window(other.x, other.y) } else { 0 }, self.bit(x, y));
                self.words[bit / 64] &= bits;
            }
        }
    }

    /// Leaves open the cells that are the top-left corner of an open block of this size.
    pub fn erode(&mut self, block: IVec2) {
        for axis in IVec2::AXES {
            let (mut n_covered, n_wanted) = (1, block.min(self.size + 1).dot(axis));
            while n_covered < n_wanted {
                let n_more = n_covered.min(n_wanted - n_covered);
                self.require(axis * n_more);
                n_covered += n_more;
            }
        }
    }

    /// With every blocked cell grown by this many on each side. The edge of the grid does not grow.
    pub fn inflated(&self, n_cells: i32) -> Self {
        let mut grown = self.clone();
        for _ in 0..2 {
            let source = grown.clone();
            for y in 0..source.size.y {
                for run in source.runs(y) {
                    let [left, right] =
                        [run.start > 0, run.end < source.size.x].map(|is_wall| n_cells * i32::from(is_wall));
                    grown.fill(IVec2::new(run.start, y), IVec2::new(run.end.min(run.start + left), y + 1), false);
                    grown.fill(IVec2::new(run.start.max(run.end - right), y), IVec2::new(run.end, y + 1), false);
                }
            }
            grown = grown.transposed();
        }
        grown
    }

    /// With x and y swapped.
    pub fn transposed(&self) -> Self {
        let mut turned = Self::blocked(IVec2::new(self.size.y, self.size.x));
        for top in (0..self.size.y).step_by(64) {
            for left in (0..self.size.x).step_by(64) {
                let row = |y: usize| if top + (y as i32) < self.size.y { self.window(left, top + y as i32) } else { 0 };
                for (x, bits) in (left..self.size.x).zip(transpose(std::array::from_fn(row))) {
                    let bit = turned.bit(top, x);
                    turned.words[bit / 64] = bits;
                }
            }
        }
        turned
    }

    /// Combines two grids of one size, 64 cells at a time. Two blocked cells must give a blocked one.
    pub fn merge(&mut self, other: &Self, combine: impl Fn(u64, u64) -> u64) {
        self.words.iter_mut().zip(&other.words).for_each(|(word, &other)| *word = combine(*word, other));
    }
}

/// Swaps ever smaller blocks across the diagonal: Hacker's Delight, 7-3.
fn transpose(mut rows: [u64; 64]) -> [u64; 64] {
    let mut mask = u64::from(u32::MAX);
    for width in [32, 16, 8, 4, 2, 1] {
        for row in (0..64).filter(|row| row & width == 0) {
            let swapped = (rows[row] >> width ^ rows[row + width]) & mask;
            rows[row] ^= swapped << width;
            rows[row + width] ^= swapped;
        }
        mask ^= mask << (width / 2);
    }
    rows
}
