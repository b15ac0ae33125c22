//! Light playouts, a batch at a time: each SIMD lane plays one board to the end.
//!
//! A move answers an atari next to the last move, or else is drawn evenly from the legal points that fill no eye of
//! the mover's. A playout ends after two passes or `2 * size * size` moves.
//!
//! Invariant: a batch is 256 bits wide on every processor, so its results depend on its starts and seed alone.

mod atari;
mod boards;
mod liberties;
mod rows;
#[cfg(test)]
mod tests;

use fearless_simd::{Level, dispatch, u16x16, u32x8};
use sente_go_rules::Position;

use boards::Boards;

pub const MAX_LANES: usize = 16;
/// A row needs one spare bit, for the carry that floods it.
const MAX_NARROW_SIZE: u8 = 15;

/// How many boards of this size make a batch.
pub fn n_lanes(size: u8) -> usize {
    if size <= MAX_NARROW_SIZE { MAX_LANES } else { MAX_LANES / 2 }
}

/// Plays out from 1 to [`n_lanes`] positions of one size, and gives Black's lead in area on each, before komi. For
/// every point, by rows, adds to `ownership` the playouts that gave it to Black less those that gave it to White.
pub fn play_out(starts: &[Position], seed: u32, ownership: &mut [i32]) -> [i32; MAX_LANES] {
    play_out_with(sente_jobs::simd::level(), starts, seed, ownership)
}

fn play_out_with(level: Level, starts: &[Position], seed: u32, ownership: &mut [i32]) -> [i32; MAX_LANES] {
    if starts[0].size() <= MAX_NARROW_SIZE {
        dispatch!(level, simd => Boards::<_, u16x16<_>>::new(simd, starts, seed).finish(ownership))
    } else {
        dispatch!(level, simd => Boards::<_, u32x8<_>>::new(simd, starts, seed).finish(ownership))
    }
}
