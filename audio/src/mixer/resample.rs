//! Changes rate and pitch with a windowed sinc of 32 taps or more.
//!
//! Every SIMD level works on sixteen lanes and sums them in one order, with no FMA, so all give the same bits.

use std::f64::consts::PI;

use fearless_simd::{f32x16, prelude::*};

use super::cursor::{MAX_STEP, ONE};
use super::{BLOCK, Block};

const LANES: usize = 16;
const PART_TAPS: usize = 2 * LANES;
/// Products are stored and summed this many frames at a time. In one unrolled loop they would spill anyway, and worse.
const GROUP: usize = 2 * LANES;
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

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Products([[f32; LANES / 2]; GROUP]);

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
        let mut betweens = [0.0; BLOCK];
        for (frame, between) in betweens.iter_mut().enumerate() {
            let within = fraction.wrapping_add((step as u32).wrapping_mul(frame as u32)) & ((1 << PHASE_SHIFT) - 1);
            *between = within as i32 as f32 / (1 << PHASE_SHIFT) as f32;
        }
        let mut products = [Products([[0.0; LANES / 2]; GROUP]); N];
        for (index, part) in self.parts.iter().enumerate() {
            let mut position = u64::from(fraction) + (index * PART_TAPS) as u64 * ONE;
            for (group, betweens) in betweens.chunks_exact(GROUP).enumerate() {
                for (frame, &between) in betweens.iter().enumerate() {
                    let (phase, first) = (&part[(position as u32 >> PHASE_SHIFT) as usize], (position >> 32) as usize);
                    let [taps, to_next] = [halves(simd, &phase.taps), halves(simd, &phase.to_next)];
                    let taps = [taps[0] + to_next[0] * between, taps[1] + to_next[1] * between];
                    for side in 0..N {
                        let frames = halves(simd, &windows[side][first..first + PART_TAPS]);
                        let (low, high) = (frames[0] * taps[0] + frames[1] * taps[1]).split();
                        (low + high).store_slice(&mut products[side].0[frame]);
                    }
                    position += step;
                }
                for (block, products) in blocks.iter_mut().zip(&products) {
                    let sums = block[group * GROUP..][..GROUP].chunks_exact_mut(LANES);
                    for (sums, products) in sums.zip(products.0.chunks_exact(LANES)) {
                        let frames = sum_each(simd, products.as_flattened());
                        if index == 0 { frames } else { frames + f32x16::from_slice(simd, sums) }.store_slice(sums);
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn halves<S: Simd>(simd: S, values: &[f32]) -> [f32x16<S>; 2] {
    [f32x16::from_slice(simd, &values[..LANES]), f32x16::from_slice(simd, &values[LANES..PART_TAPS])]
}

/// The sum of each eight of 128 numbers.
#[inline(always)]
fn sum_each<S: Simd>(simd: S, products: &[f32]) -> f32x16<S> {
    let [a, b] = [halves(simd, products), halves(simd, &products[32..])];
    let [c, d] = [halves(simd, &products[64..]), halves(simd, &products[96..])];
    let low = sum_pairs(sum_pairs(a[0], a[1]), sum_pairs(b[0], b[1]));
    sum_pairs(low, sum_pairs(sum_pairs(c[0], c[1]), sum_pairs(d[0], d[1])))
}

/// The sums of neighbouring lanes: those of `a`, then those of `b`.
#[inline(always)]
fn sum_pairs<S: Simd>(a: f32x16<S>, b: f32x16<S>) -> f32x16<S> {
    let (even, odd) = a.deinterleave(b);
    even + odd
}
