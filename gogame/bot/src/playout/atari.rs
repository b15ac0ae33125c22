//! The cheap answer to an atari: it looks only at the five rows around the last move.
//!
//! Invariant: a liberty that it names is the only one of a whole chain. It misses chains that leave the middle three
//! rows or reach more than two steps from where it looks.

use fearless_simd::prelude::*;

use super::rows::{Census, N_ROWS, PAD, Plane, Row, Spot};

const HEIGHT: usize = 2 * PAD + 1;
type Band<R> = [R; HEIGHT];

/// What the side to play sees around the other side's last stone.
pub struct Ataris<R> {
    /// Takes the chain of that stone.
    pub capture: Spot<R>,
    /// Extends a chain next to that stone.
    pub escape: Spot<R>,
    /// Zero where that stone is a chain by itself.
    pub companions: R,
}

#[inline(always)]
pub fn look<S: Simd, R: Row<S>>([own, theirs, inside]: [&Plane<R>; 3], size: usize, last: Spot<R>) -> Ataris<R> {
    let simd = last.y.token();
    let zero = R::all(simd, 0);
    let (own, theirs) = (band(own, size, last.y), band(theirs, size, last.y));
    let mut empty = [zero; HEIGHT];
    for i in 0..HEIGHT {
        // Rows above the board wrap round to large numbers.
        let y = last.y + R::all(simd, (i as u32).wrapping_sub(PAD as u32));
        empty[i] = y.simd_lt(R::all(simd, size as u32)).select(inside[PAD], zero) ^ own[i] ^ theirs[i];
    }
    let capture = sole_liberty([zero, zero, last.bit, zero, zero], &theirs, &empty, last.y);
    let around = [zero, last.bit, last.bit.sideways(), last.bit, zero];
    // Of our stones next to it, follow the first that touches at most one empty point.
    let (mut seed, mut found, mut companions) = ([zero; HEIGHT], zero, zero);
    for i in 1..HEIGHT - 1 {
        let (up, down, left, right) = (empty[i - 1], empty[i + 1], empty[i] + empty[i], empty[i] >> 1);
        let roomy = (up & down) | (left & right) | ((up | down) & (left | right));
        let cramped = around[i] & own[i] & !roomy & found.if_zero();
        seed[i] = cramped ^ cramped.without_lowest();
        found |= cramped;
        companions |= around[i] & theirs[i];
    }
    Ataris { capture, escape: sole_liberty(seed, &own, &empty, last.y), companions }
}

/// The rows around `y`, which differs from lane to lane: a shift for each bit of it.
#[inline(always)]
fn band<S: Simd, R: Row<S>>(plane: &Plane<R>, size: usize, y: R) -> Band<R> {
    let mut rows = [plane[0]; HEIGHT + 7];
    let stay = (y & R::all(y.token(), 8)).zeros();
    for (i, row) in rows.iter_mut().enumerate() {
        *row = stay.select(plane[i], plane[i + 8]);
    }
    if size > 16 {
        let stay = (y & R::all(y.token(), 16)).zeros();
        for i in 0..N_ROWS - 16 {
            rows[i] = stay.select(rows[i], plane[i + 16]);
        }
    }
    shift::<S, R, 4>(&mut rows, y);
    shift::<S, R, 2>(&mut rows, y);
    shift::<S, R, 1>(&mut rows, y);
    [rows[0], rows[1], rows[2], rows[3], rows[4]]
}

#[inline(always)]
fn shift<S: Simd, R: Row<S>, const BY: usize>(rows: &mut [R; HEIGHT + 7], y: R) {
    let stay = (y & R::all(y.token(), BY as u32)).zeros();
    for i in 0..HEIGHT + BY - 1 {
        rows[i] = stay.select(rows[i], rows[i + BY]);
    }
}

#[inline(always)]
fn sole_liberty<S: Simd, R: Row<S>>(mut chain: Band<R>, stones: &Band<R>, empty: &Band<R>, middle: R) -> Spot<R> {
    let simd = middle.token();
    for _ in 0..2 {
        let near = grow(&chain);
        for i in 1..HEIGHT - 1 {
            chain[i] = near[i] & stones[i];
        }
    }
    let near = grow(&chain);
    let (mut liberties, mut unseen, mut row) = (Census::new(simd), R::all(simd, 0), R::all(simd, 0));
    for i in 0..HEIGHT {
        unseen |= (near[i] & stones[i]) ^ chain[i];
        liberties.add(near[i] & empty[i]);
        row -= liberties.columns.if_zero();
    }
    Spot { y: middle + row - R::all(simd, PAD as u32), bit: liberties.sole() & unseen.if_zero() }
}

/// The first and last rows of `chain` are blank.
#[inline(always)]
fn grow<S: Simd, R: Row<S>>(chain: &Band<R>) -> Band<R> {
    let [_, a, b, c, _] = *chain;
    [a, a | a.sideways() | b, a | b | b.sideways() | c, b | c | c.sideways(), c]
}
