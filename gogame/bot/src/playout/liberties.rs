//! Finds the stones that have a liberty, on every board at once, by flooding from the empty points along chains.
//!
//! The empty points are split at random into two classes, with a flood from each. A stone that neither reaches has no
//! liberty. A stone that both reach has at least two, which proves most suicides without trying them.

use fearless_simd::ExtractToken;
use fearless_simd::prelude::*;

use super::rows::{N_ROWS, PAD, Plane, Row};

pub struct Liberties<R> {
    /// Bit `x` joins column `x` to `x + 1`.
    across: Plane<R>,
    /// Row `y` joins that row to the one above.
    upward: Plane<R>,
    /// These also hold points without a stone, which mean nothing.
    pub reached: [Plane<R>; 2],
}

impl<S: Simd, R: Row<S> + ExtractToken<S = S>> Liberties<R> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let blank = [R::all(simd, 0); N_ROWS];
        Self { across: blank, upward: blank, reached: [blank; 2] }
    }

    /// `class` and `stride` are random bits, and `end` is the first row past the board.
    #[inline(always)]
    pub fn flood(&mut self, [own, theirs, inside]: [&Plane<R>; 3], end: usize, mut class: R, stride: R) {
        let zero = R::all(class.token(), 0);
        let empty = inside[PAD] ^ own[PAD] ^ theirs[PAD];
        let (mut above, mut here) = ([zero; 2], [empty & class, empty & !class]);
        let mut last = [zero; 2];
        let mut unreached = zero;
        for y in PAD..end {
            class += stride;
            let empty = inside[y + 1] ^ own[y + 1] ^ theirs[y + 1];
            let below = [empty & class, empty & !class];
            let across = (own[y] & (own[y] >> 1)) | (theirs[y] & (theirs[y] >> 1));
            let upward = (own[y] & own[y - 1]) | (theirs[y] & theirs[y - 1]);
            (self.across[y], self.upward[y]) = (across, upward);
            for side in 0..2 {
                let touching = above[side] | here[side].sideways() | below[side];
                last[side] = spread(touching | (last[side] & upward), across);
                self.reached[side][y] = last[side];
            }
            unreached |= (own[y] | theirs[y]) & !(last[0] | last[1]);
            (above, here) = (here, below);
        }
        if unreached.zeros().all_true() {
            return;
        }
        loop {
            let (mut last, mut grown) = ([zero; 2], zero);
            for y in (PAD..end).rev() {
                grown |= self.sweep(y, self.upward[y + 1], &mut last);
            }
            if grown.zeros().all_true() {
                return;
            }
            grown = zero;
            for y in PAD..end {
                grown |= self.sweep(y, self.upward[y], &mut last);
            }
            if grown.zeros().all_true() {
                return;
            }
        }
    }

    /// Carries both floods from the `last` row into row `y`. Gives the stones that neither had reached before.
    #[inline(always)]
    fn sweep(&mut self, y: usize, links: R, last: &mut [R; 2]) -> R {
        let before = [self.reached[0][y], self.reached[1][y]];
        for side in 0..2 {
            last[side] = spread(before[side] | (last[side] & links), self.across[y]);
            self.reached[side][y] = last[side];
        }
        (last[0] | last[1]) ^ (before[0] | before[1])
    }
}

/// Spreads one step towards column 0, and all the way in the other direction, on the carry of an addition.
#[inline(always)]
fn spread<S: Simd, R: Row<S>>(reached: R, across: R) -> R {
    reached | ((reached >> 1) & across) | (((reached & across) + across) ^ across)
}
