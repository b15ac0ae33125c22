//! The reference workload: fixed work that uses none of the engine, so that a ratio to it follows the engine's speed
//! and not the machine's. Changing it voids every recorded ratio.

use std::hint::black_box;
use std::time::Instant;

const N_ROUNDS: usize = 41;
/// 4 MB, past the second-level cache as a large frame's data is.
const N_CELLS: usize = 1 << 20;

/// Branches, streaming arithmetic and scattered reads, as a frame has.
fn round(cells: &mut [u32], scratch: &mut [u32]) {
    let mut state = 1u32;
    for key in scratch.iter_mut() {
        state = state.wrapping_mul(747_796_405).wrapping_add(cells[(state >> 12) as usize] | 1);
        *key = state;
    }
    scratch.sort_unstable();
    for (cell, index) in cells.iter_mut().zip(0u32..) {
        *cell = ((index as i32 as f32).sqrt() * 1.5).to_bits() ^ scratch[7];
    }
    black_box(cells);
}

/// The median round on the slowest of some threads that run at once, so that a busy core shows as it would in a frame.
pub fn time_ms(n_threads: usize) -> f64 {
    let median_ms = || {
        let (mut cells, mut scratch) = (vec![0; N_CELLS], vec![0; N_CELLS / 16]);
        let mut times_ms = [0.0; N_ROUNDS].map(|_| {
            let start = Instant::now();
            round(&mut cells, &mut scratch);
            start.elapsed().as_secs_f64() * 1000.0
        });
        times_ms.sort_unstable_by(f64::total_cmp);
        times_ms[N_ROUNDS / 2]
    };
    std::thread::scope(|scope| {
        let threads: Vec<_> = (0..n_threads).map(|_| scope.spawn(median_ms)).collect();
        threads.into_iter().map(|thread| thread.join().expect("it does not panic")).fold(0.0, f64::max)
    })
}
