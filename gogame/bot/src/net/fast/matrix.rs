//! The integer matrix product, where nearly all the time goes.
//!
//! Invariant: weights are scaled so that no sum leaves 32 bits, for inputs up to the size given when they are made.

use std::hint::black_box;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, i16x32, i32x16};

use super::lanes::{Activated, Floats, Shorts, room};
use crate::net::Layer;
use crate::net::model::LANES;

/// The weights from 16 inputs to 16 outputs, indexed `[pair of inputs][output][input of the pair]`.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Square([[i16; 2 * LANES]; LANES / 2]);

/// A list of *strips*, in the order of use. A strip is the weights from every input to one group of outputs.
pub(super) struct Strips {
    n_input_groups: usize,
    squares: Vec<Square>,
    /// What one integer step is worth, for each output of each strip.
    units: Vec<Floats>,
}

impl Strips {
    pub fn new(n_inputs: usize) -> Self {
        Self { n_input_groups: n_inputs / LANES, squares: Vec::new(), units: Vec::new() }
    }

    /// `weights` has a row for each input, and no input will be larger than `max_input`.
    pub fn push(&mut self, weights: &[[f32; LANES]], max_input: f32) {
        let (mut total, mut largest) = ([0.0f32; LANES], [0.0f32; LANES]);
        for row in weights {
            for (output, weight) in row.iter().enumerate() {
                total[output] += weight.abs();
                largest[output] = largest[output].max(weight.abs());
            }
        }
        // Rounding may add half a step to each weight.
        let max_total = i32::MAX as f32 / max_input - weights.len() as f32;
        let units = std::array::from_fn(|at| (total[at] / max_total).max(largest[at] / 32_000.0).max(1e-20));
        for rows in weights.chunks(LANES) {
            let mut square = Square::default();
            for (input, row) in rows.iter().enumerate() {
                for (output, (weight, unit)) in row.iter().zip(units).enumerate() {
                    square.0[input / 2][2 * output + input % 2] = (weight / unit + 0.5f32.copysign(*weight)) as i16;
                }
            }
            self.squares.push(square);
        }
        self.units.push(Floats(units));
    }

    pub fn len(&self) -> usize {
        self.units.len()
    }

    /// Multiplies each of `n_strips` matrices, indexed `[group][row]`, by its own strip, from strip `first` on.
    /// `results` is indexed `[row][matrix]`.
    pub fn multiply<'a>(
        &self,
        level: Level,
        first: usize,
        matrices: impl Iterator<Item = &'a [Shorts]>,
        results: &mut [Floats],
        n_strips: usize,
    ) {
        let n_rows = results.len() / n_strips;
        dispatch!(level, simd => for (index, inputs) in matrices.enumerate() {
            let squares = &self.squares[(first + index) * self.n_input_groups..][..self.n_input_groups];
            let product = Product { squares, units: &self.units[first + index], inputs, n_rows, n_strips };
            let (results, mut row) = (&mut results[index..], 0);
            while row < n_rows {
                // Five rows of sums fill AVX2's registers. Fewer than three would wait for loads.
                row += match n_rows - row {
                    1 => product.rows::<_, 1>(simd, row, results),
                    2 => product.rows::<_, 2>(simd, row, results),
                    3 | 6 => product.rows::<_, 3>(simd, row, results),
                    4 | 7 | 8 | 11 | 12 | 16 => product.rows::<_, 4>(simd, row, results),
                    _ => product.rows::<_, 5>(simd, row, results),
                };
            }
        });
    }
}

struct Product<'a> {
    squares: &'a [Square],
    units: &'a Floats,
    inputs: &'a [Shorts],
    n_rows: usize,
    n_strips: usize,
}

impl Product<'_> {
    #[inline(always)]
    fn rows<S: Simd, const N: usize>(&self, simd: S, first: usize, results: &mut [Floats]) -> usize {
        let mut sums = [i32x16::splat(simd, 0); N];
        // If the compiler knew this count, it would unroll the loop, regroup the sums and run out of registers.
        let n_pairs = black_box(LANES / 2).clamp(1, LANES / 2);
        for (group, square) in self.squares.iter().enumerate() {
            let inputs = &self.inputs[group * self.n_rows + first..][..N];
            for (pair, weights) in square.0[..n_pairs].iter().enumerate() {
                let weights = i16x32::load_array_ref(simd, weights);
                for (sum, input) in sums.iter_mut().zip(inputs) {
                    *sum += weights.pairwise_dot_product(i32x16::splat(simd, input.0[pair]).bitcast::<i16x32<S>>());
                }
            }
        }
        for (row, sum) in sums.iter().enumerate() {
            results[(first + row) * self.n_strips].store(sum.to_float::<f32x16<S>>() * self.units.load(simd));
        }
        N
    }
}

/// Convolutions of width 1 over one input, with their outputs one after another.
pub(super) struct Pointwise(Strips);

impl Pointwise {
    const MAX_INPUT: f32 = 16_000.0;

    pub fn new(layers: &[&Layer]) -> Self {
        let mut strips = Strips::new(layers[0].n_in);
        for layer in layers {
            for group in 0..layer.n_out / LANES {
                let weights: Vec<_> = (0..layer.n_in).map(|input| layer.row(0, input).as_chunks().0[group]).collect();
                strips.push(&weights, Self::MAX_INPUT);
            }
        }
        Self(strips)
    }

    pub fn n_groups(&self) -> usize {
        self.0.len()
    }

    pub fn apply(&self, level: Level, input: Activated, scratch: &mut Vec<Shorts>, output: &mut [Floats]) {
        let quantised = room(scratch, input.n_groups() * input.n_points);
        dispatch!(level, simd => {
            let gain = input.gain_to(simd, Self::MAX_INPUT);
            for (group, quantised) in quantised.chunks_mut(input.n_points).enumerate() {
                let (points, activation) = input.group(simd, group, gain);
                for (point, quantised) in points.iter().zip(quantised) {
                    quantised.store(activation.quantise(simd, point));
                }
            }
            for (strip, output) in output.chunks_mut(input.n_points).enumerate() {
                self.0.multiply(level, strip, [&*quantised].into_iter(), output, 1);
                for point in output {
                    point.store(point.load(simd) * gain.recip());
                }
            }
        });
    }
}
