//! Changes rate and pitch with a windowed sinc of 32 taps or more.
//!
//! Every SIMD level works on sixteen lanes and sums them in one order, with no FMA, so all give the same bits.

use std::f64::consts::PI;

use fearless_simd::{f32x8, f32x16, prelude::*};

use super::cursor::{MAX_STEP, ONE};
use super::{BLOCK, Block};

const LANES: usize = 16;
const PART_TAPS: usize = 2 * LANES;
/// Taps between two of these are interpolated.
const N_PHASES: usize = 64;
const PHASE_SHIFT: u32 = 32 - N_PHASES.ilog2();
/// About 80 dB of rejection.
const KAISER_BETA: f64 = 8.0;
pub const MAX_TAPS: usize = PART_TAPS * MAX_STEP as usize / 2;
/// The most frames that a block can need.
pub const MAX_WINDOW: usize = BLOCK * MAX_STEP as usize + MAX_TAPS;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Phase {
    taps: [f32; PART_TAPS],
    to_next: [f32; PART_TAPS],
}

pub struct Kernel {
    parts: Vec<[Phase; N_PHASES]>,
}

fn bessel_i0(x: f64) -> f64 {
    let terms = (1..24).scan(1.0, |term, k: i32| {
        *term *= x * x / f64::from(4 * k * k);
        Some(*term)
    });
    1.0 + terms.sum::<f64>()
}

impl Kernel {
    /// For steps up to `step`, which is at least 1. It cuts off what such a step would fold back into hearing.
    pub fn new(step: f64) -> Self {
        let n_taps = PART_TAPS * (step / 2.0).ceil() as usize;
        let half = n_taps as f64 / 2.0;
        let taps_at = |phase: usize| -> Vec<f32> {
            let tap = |index: usize| {
                let x = index as f64 + 1.0 - half - phase as f64 / N_PHASES as f64;
                let sinc = if x == 0.0 { 1.0 } else { libm::sin(PI * x / step) / (PI * x / step) };
                sinc * bessel_i0(KAISER_BETA * (1.0 - x * x / (half * half)).sqrt())
            };
            let taps: Vec<f64> = (0..n_taps).map(tap).collect();
            let sum: f64 = taps.iter().sum();
            taps.iter().map(|tap| (tap / sum) as f32).collect()
        };
        let rows: Vec<_> = (0..=N_PHASES).map(taps_at).collect();
        let part = |first: usize| {
            std::array::from_fn(|phase| Phase {
                taps: std::array::from_fn(|tap| rows[phase][first + tap]),
                to_next: std::array::from_fn(|tap| rows[phase + 1][first + tap] - rows[phase][first + tap]),
            })
        };
        Self { parts: (0..n_taps).step_by(PART_TAPS).map(part).collect() }
    }

    /// How many frames before the cursor's a window starts.
    #[inline(always)]
    pub fn n_before(&self) -> usize {
        self.parts.len() * LANES - 1
    }

    #[inline(always)]
    pub fn window_len(&self, fraction: u32, step: u64) -> usize {
        ((u64::from(fraction) + (BLOCK as u64 - 1) * step) >> 32) as usize + self.parts.len() * PART_TAPS
    }

    /// Makes a block from each window.
    #[inline(always)]
    pub fn resample<S: Simd, const N: usize>(
        &self,
        simd: S,
        (fraction, step): (u32, u64),
        windows: [&[f32]; N],
        blocks: &mut [Block; N],
    ) {
        if step == ONE && fraction == 0 {
            for (block, window) in blocks.iter_mut().zip(windows) {
                block.copy_from_slice(&window[self.n_before()..][..BLOCK]);
            }
            return;
        }
        for (index, part) in self.parts.iter().enumerate() {
            let mut position = u64::from(fraction) + (index * PART_TAPS) as u64 * ONE;
            for first in (0..BLOCK).step_by(LANES) {
                let low = eight(simd, part, &windows, position, step);
                let high = eight(simd, part, &windows, position + 8 * step, step);
                position += 16 * step;
                for side in 0..N {
                    let (frames, lanes) = (sum_pairs(low[side], high[side]), &mut blocks[side][first..][..LANES]);
                    if index == 0 { frames } else { frames + f32x16::from_slice(simd, lanes) }.store_slice(lanes);
                }
            }
        }
    }
}

/// The sums of neighbouring lanes: those of `a`, then those of `b`.
#[inline(always)]
fn sum_pairs<S: Simd>(a: f32x16<S>, b: f32x16<S>) -> f32x16<S> {
    let (even, odd) = a.deinterleave(b);
    even + odd
}

type Part = [Phase; N_PHASES];

/// One frame, as eight lanes that have yet to be summed.
#[inline(always)]
fn one<S: Simd, const N: usize>(simd: S, part: &Part, windows: &[&[f32]; N], position: u64) -> [f32x8<S>; N] {
    let phase = &part[(position as u32 >> PHASE_SHIFT) as usize];
    let between = (position as i32 & ((1 << PHASE_SHIFT) - 1)) as f32 * (1.0 / (1 << PHASE_SHIFT) as f32);
    let [taps, to_next] = [halves(simd, &phase.taps), halves(simd, &phase.to_next)];
    let taps = [taps[0] + to_next[0] * between, taps[1] + to_next[1] * between];
    let mut sums = [f32x8::splat(simd, 0.0); N];
    for side in 0..N {
        let first = (position >> 32) as usize;
        let frames = halves(simd, &windows[side][first..first + PART_TAPS]);
        let (low, high) = (frames[0] * taps[0] + frames[1] * taps[1]).split();
        sums[side] = low + high;
    }
    sums
}

#[inline(always)]
fn halves<S: Simd>(simd: S, values: &[f32]) -> [f32x16<S>; 2] {
    [f32x16::from_slice(simd, &values[..LANES]), f32x16::from_slice(simd, &values[LANES..PART_TAPS])]
}

/// Four frames, of four lanes each.
#[inline(always)]
fn four<S: Simd, const N: usize>(simd: S, part: &Part, windows: &[&[f32]; N], at: u64, step: u64) -> [f32x16<S>; N] {
    let (a, b) = (one(simd, part, windows, at), one(simd, part, windows, at + step));
    let (c, d) = (one(simd, part, windows, at + 2 * step), one(simd, part, windows, at + 3 * step));
    let mut sums = [f32x16::splat(simd, 0.0); N];
    for side in 0..N {
        sums[side] = sum_pairs(a[side].combine(b[side]), c[side].combine(d[side]));
    }
    sums
}

/// Eight frames, of two lanes each.
#[inline(always)]
fn eight<S: Simd, const N: usize>(simd: S, part: &Part, windows: &[&[f32]; N], at: u64, step: u64) -> [f32x16<S>; N] {
    let (mut sums, later) = (four(simd, part, windows, at, step), four(simd, part, windows, at + 4 * step, step));
    for side in 0..N {
        sums[side] = sum_pairs(sums[side], later[side]);
    }
    sums
}
