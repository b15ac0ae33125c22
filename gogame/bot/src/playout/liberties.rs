//! Finds the stones that have a liberty, on every board at once, by flooding from the empty points along chains.
//!
//! Late in a game most empty points are suicide for one side, and trying each costs a step. So then the empty points
//! are split at random into two classes, with a flood from each: a stone that both reach has two liberties.

use fearless_simd::ExtractToken;
use fearless_simd::prelude::*;

use super::rows::{N_ROWS, PAD, Plane, Row};

pub struct Liberties<R> {
    /// Bit `x` joins column `x` to `x + 1`.
    across: Plane<R>,
    /// Row `y` joins that row to the one above.
    upward: Plane<R>,
    /// What the flood from each class reached on its way down the board.
    by_class: [Plane<R>; 2],
    /// Exactly the stones without a liberty.
    pub smothered: Plane<R>,
    /// Some of the stones with two liberties, and points without a stone. Set only by a flood in two classes.
    pub safe: Plane<R>,
}

impl<S: Simd, R: Row<S> + ExtractToken<S = S>> Liberties<R> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let blank = [R::all(simd, 0); N_ROWS];
        Self { across: blank, upward: blank, by_class: [blank; 2], smothered: blank, safe: blank }
    }

    /// `end` is the first row past the board. With `SPLIT`, `class` and `stride` are random bits that make the classes.
    #[inline(always)]
    pub fn flood<const SPLIT: bool>(&mut self, planes: [&Plane<R>; 4], end: usize, [mut class, stride]: [R; 2]) {
        let [own, theirs, inside, placed] = planes;
        let zero = R::all(class.token(), 0);
        let mut near = zero;
        let (mut above, mut last) = ([zero; 2], [zero; 2]);
        let mut here = classes::<S, R, SPLIT>(inside[PAD] ^ own[PAD] ^ theirs[PAD], class);
        for y in PAD..end {
            class += stride;
            let below = classes::<S, R, SPLIT>(inside[y + 1] ^ own[y + 1] ^ theirs[y + 1], class);
            let across = (own[y] & (own[y] >> 1)) | (theirs[y] & (theirs[y] >> 1));
            let upward = (own[y] & own[y - 1]) | (theirs[y] & theirs[y - 1]);
            (self.across[y], self.upward[y]) = (across, upward);
            for side in 0..=usize::from(SPLIT) {
                let touching = above[side] | here[side].sideways() | below[side];
                last[side] = spread(touching | (last[side] & upward), across);
            }
            if SPLIT {
                (self.by_class[0][y], self.by_class[1][y]) = (last[0], last[1]);
            } else {
                near |= self.suspect(y, (own[y] | theirs[y]) & !last[0], placed);
            }
            (above, here) = (here, below);
        }
        if SPLIT {
            for y in (PAD..end).rev() {
                for (last, reached) in last.iter_mut().zip(&self.by_class) {
                    *last = spread(reached[y] | (*last & self.upward[y + 1]), self.across[y]);
                }
                self.safe[y] = last[0] & last[1];
                near |= self.suspect(y, (own[y] | theirs[y]) & !(last[0] | last[1]), placed);
            }
        }
        // Only a chain on or next to the new stone can have lost its last liberty.
        let (is_quiet, mut doubtful_rows) = (near.if_zero(), 0);
        for y in PAD..end {
            doubtful_rows |= self.doubt(y, self.smothered[y] & !is_quiet);
        }
        self.settle::<SPLIT>(doubtful_rows);
    }

    /// Notes the stones that no flood has reached yet, and gives those on or next to the new stone.
    #[inline(always)]
    fn suspect(&mut self, y: usize, stones: R, placed: &Plane<R>) -> R {
        self.smothered[y] = stones;
        stones & (placed[y - 1] | placed[y] | placed[y].sideways() | placed[y + 1])
    }

    /// Gives the row's bit if any board has a stone in doubt there.
    #[inline(always)]
    fn doubt(&mut self, y: usize, stones: R) -> u32 {
        self.smothered[y] = stones;
        u32::from(stones.zeros().any_false()) << y
    }

    /// Floods the few rows that are still in doubt, and again those where they or a neighbour changed. The sweeps go up
    /// and down in turn, since a liberty travels far only in the direction of a sweep.
    #[inline(always)]
    fn settle<const DOWN_FIRST: bool>(&mut self, mut doubtful_rows: u32) {
        let mut rows = doubtful_rows;
        if DOWN_FIRST {
            rows = self.sweep::<true>(rows, &mut doubtful_rows);
        }
        while rows != 0 {
            rows = self.sweep::<false>(rows, &mut doubtful_rows);
            rows = self.sweep::<true>(rows, &mut doubtful_rows);
        }
    }

    /// Gives the rows for the next sweep.
    #[inline(always)]
    fn sweep<const DOWN: bool>(&mut self, mut rows: u32, doubtful_rows: &mut u32) -> u32 {
        let mut changed_rows = 0;
        while rows != 0 {
            let y = if DOWN { (rows >> 1).trailing_zeros() } else { 31u32.wrapping_sub((rows >> 1).leading_zeros()) };
            let y = (y as usize).min(N_ROWS - 3) + 1;
            rows = if DOWN { rows & (rows - 1) } else { rows ^ 1 << y };
            let (above, before, below) = (self.smothered[y - 1], self.smothered[y], self.smothered[y + 1]);
            let breathing = !before | (self.upward[y] & !above) | (self.upward[y + 1] & !below);
            // A second step towards column 0 saves more sweeps than it costs.
            let breathing = breathing | ((breathing >> 1) & self.across[y]);
            let after = !spread(breathing, self.across[y]);
            changed_rows |= u32::from((before ^ after).zeros().any_false()) << y;
            *doubtful_rows ^= self.doubt(y, after) ^ 1 << y;
        }
        *doubtful_rows & (changed_rows | changed_rows >> 1 | changed_rows << 1)
    }
}

#[inline(always)]
fn classes<S: Simd, R: Row<S>, const SPLIT: bool>(empty: R, class: R) -> [R; 2] {
    if SPLIT { [empty & class, empty & !class] } else { [empty; 2] }
}

/// Spreads one step towards column 0, and all the way in the other direction, on the carry of an addition.
#[inline(always)]
fn spread<S: Simd, R: Row<S>>(reached: R, across: R) -> R {
    reached | ((reached >> 1) & across) | (((reached & across) + across) ^ across)
}
