//! 3×3 convolutions by Winograd's minimal filtering, F(3×3, 3×3) or F(4×4, 3×3).
//!
//! The board is cut into tiles. Each tile, with a border of one point, is *spread* into a square of terms. Every term has
//! a matrix product of its own, over all tiles of a batch at once, and the products are *gathered* back into points.
//!
//! Invariant: inputs are quantised before they are spread, to a range in which every term fits 16 bits. So the spreading
//! is exact, and does not amplify the rounding.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, i16x16};

use super::lanes::{Activated, Floats, Shorts, room};
use super::matrix::Strips;
use crate::net::Layer;
use crate::net::model::LANES;

const MAX_SPAN: usize = 6;

/// An array of `MAX_SPAN` values, with `filler` from `count` on. Written out, so that a tile can stay in registers.
macro_rules! unrolled {
    ($index:ident < $count:expr, $filler:expr, $value:expr) => {
        unrolled!($index < $count, $filler, $value, 0 1 2 3 4 5)
    };
    ($index:ident < $count:expr, $filler:expr, $value:expr, $($at:literal)+) => {
        [$({
            let $index: usize = $at;
            if $index < $count { $value } else { $filler }
        }),+]
    };
}

/// One dimension of a transform.
struct Transform {
    /// Turns three weights into the weight of each term.
    filter: &'static [[f32; 3]],
    /// For each term of [`spread`], the sums of its positive and of its negative factors.
    reach: &'static [[f32; 2]],
    /// The largest input that keeps every term within 16 bits.
    max_input: f32,
}

const fn transform(tile: usize) -> Transform {
    const SIXTH: f32 = 1.0 / 6.0;
    if tile == 3 {
        Transform {
            filter: &[
                [0.5, 0.0, 0.0],
                [-0.5, -0.5, -0.5],
                [-SIXTH, SIXTH, -SIXTH],
                [SIXTH, 2.0 * SIXTH, 4.0 * SIXTH],
                [0.0, 0.0, 1.0],
            ],
            reach: &[[3.0, 3.0], [1.0, 3.0], [3.0, 3.0], [1.0, 1.0], [3.0, 3.0]],
            max_input: (i16::MAX / 18) as f32,
        }
    } else {
        Transform {
            filter: &[
                [0.25, 0.0, 0.0],
                [-SIXTH, -SIXTH, -SIXTH],
                [-SIXTH, SIXTH, -SIXTH],
                [SIXTH / 4.0, SIXTH / 2.0, SIXTH],
                [SIXTH / 4.0, -SIXTH / 2.0, SIXTH],
                [0.0, 0.0, 1.0],
            ],
            reach: &[[5.0, 5.0], [2.0, 8.0], [5.0, 5.0], [3.0, 3.0], [3.0, 3.0], [5.0, 5.0]],
            max_input: (i16::MAX / 68) as f32,
        }
    }
}

/// The first `TILE + 2` results are terms.
#[inline(always)]
fn spread<S: Simd, const TILE: usize>([a, b, c, d, e, f]: [i16x16<S>; MAX_SPAN]) -> [i16x16<S>; MAX_SPAN] {
    let odd = d - b;
    if TILE == 3 {
        [(a - c) * 2 + odd, odd - b - c, d + b * 2 - c * 3, odd, e - c - odd * 2, f]
    } else {
        let (even, wide_even, wide_odd) = (e - c, e - c * 4, d - b * 4);
        [
            (a - c) * 4 + even,
            wide_even + wide_odd,
            wide_even - wide_odd,
            even + odd * 2,
            even - odd * 2,
            f - d - odd * 4,
        ]
    }
}

/// The first `TILE` results are points.
#[inline(always)]
fn gather<S: Simd, const TILE: usize>([a, b, c, d, e, f]: [f32x16<S>; MAX_SPAN]) -> [f32x16<S>; MAX_SPAN] {
    let (even, odd) = (b + c, b - c);
    if TILE == 3 {
        [a + even + d, odd + d * 2.0, even + d * 4.0 + e, f, f, f]
    } else {
        let (far_even, far_odd) = (d + e, d - e);
        [a + even + far_even, odd + far_odd * 2.0, even + far_even * 4.0, odd + far_odd * 8.0 + f, f, f]
    }
}

/// How a batch of boards is cut up.
#[derive(Clone, Copy)]
pub(super) struct Tiling {
    pub size: usize,
    pub n_boards: usize,
    tile: usize,
    n_across: usize,
}

impl Tiling {
    pub fn new(size: usize, n_boards: usize) -> Self {
        let n_terms = |tile: usize| size.div_ceil(tile) * (tile + 2);
        let tile = if n_terms(3) <= n_terms(4) { 3 } else { 4 };
        Self { size, n_boards, tile, n_across: size.div_ceil(tile) }
    }

    pub fn n_tiles(&self) -> usize {
        self.n_boards * self.n_across * self.n_across
    }

    /// From one term's inputs to the next's: an odd number of cache lines, so that terms do not evict each other.
    fn term_stride(&self, n_groups: usize) -> usize {
        (n_groups * self.n_tiles()).next_multiple_of(4) + 2
    }
}

/// The buffers of a convolution in progress.
#[derive(Default)]
pub(super) struct Terms {
    /// One group of one board, in a frame of zeros.
    framed: Vec<Shorts>,
    /// Indexed `[term][group][tile]`.
    inputs: Vec<Shorts>,
    /// For one group of outputs, indexed `[tile][term]`.
    products: Vec<Floats>,
    /// What one integer step of each board's input is worth.
    units: Vec<f32>,
}

impl Terms {
    /// Takes one board's input for the next [`Convolution::apply`].
    pub fn spread(&mut self, level: Level, tiling: Tiling, board: usize, input: Activated) {
        match tiling.tile {
            3 => dispatch!(level, simd => self.spread_tiles::<_, 3>(simd, tiling, board, input)),
            _ => dispatch!(level, simd => self.spread_tiles::<_, 4>(simd, tiling, board, input)),
        }
    }

    #[inline(always)]
    fn spread_tiles<S: Simd, const TILE: usize>(&mut self, simd: S, tiling: Tiling, board: usize, input: Activated) {
        let (Tiling { size, n_across, .. }, span) = (tiling, TILE + 2);
        let (frame, stride) = (n_across * TILE + 2, tiling.term_stride(input.n_groups()));
        let gain = input.gain_to(simd, transform(TILE).max_input);
        room(&mut self.units, tiling.n_boards)[board] = gain.recip();
        let (framed, terms) = (room(&mut self.framed, frame * frame), room(&mut self.inputs, span * span * stride));
        framed.fill(Shorts::default());
        let zero = i16x16::splat(simd, 0);
        for group in 0..input.n_groups() {
            let (points, activation) = input.group(simd, group, gain);
            for (points, framed) in points.chunks_exact(size).zip(framed.chunks_exact_mut(frame).skip(1)) {
                for (point, framed) in points.iter().zip(&mut framed[1..]) {
                    framed.store(activation.quantise(simd, point));
                }
            }
            let mut tile = group * tiling.n_tiles() + board * n_across * n_across;
            for top in 0..n_across {
                for left in 0..n_across {
                    let corner = &framed[top * TILE * frame + left * TILE..];
                    let rows = unrolled!(y < span, [zero; MAX_SPAN], {
                        let points = &corner[y * frame..][..span];
                        spread::<S, TILE>(unrolled!(x < span, zero, points[x].load(simd)))
                    });
                    unrolled!(x < span, (), {
                        let column = spread::<S, TILE>(unrolled!(y < span, zero, rows[y][x]));
                        unrolled!(y < span, (), terms[(x * span + y) * stride + tile].store(column[y]));
                    });
                    tile += 1;
                }
            }
        }
    }

    /// Turns the products into one group of each board's image.
    #[inline(always)]
    fn gather_tiles<S: Simd, const TILE: usize>(&self, simd: S, tiling: Tiling, group: usize, output: &mut Output) {
        let (Tiling { size, n_across, .. }, span) = (tiling, TILE + 2);
        let (zero, mut tile) = (f32x16::splat(simd, 0.0), 0);
        for (image, &unit) in output.images.chunks_mut(output.images.len() / tiling.n_boards).zip(&self.units) {
            let points = &mut image[group * size * size..][..size * size];
            for top in (0..n_across).map(|row| row * TILE) {
                for left in (0..n_across).map(|column| column * TILE) {
                    let products = &self.products[tile * span * span..][..span * span];
                    let columns = unrolled!(x < span, [zero; MAX_SPAN], {
                        gather::<S, TILE>(unrolled!(y < span, zero, products[x * span + y].load(simd)))
                    });
                    unrolled!(y < TILE.min(size - top), (), {
                        let row = gather::<S, TILE>(unrolled!(x < span, zero, columns[x][y]));
                        let points = &mut points[(top + y) * size..][left..size];
                        unrolled!(x < TILE.min(points.len()), (), {
                            let value = row[x] * unit;
                            let value = if output.adds { points[x].load(simd) + value } else { value };
                            points[x].store(value);
                        });
                    });
                    tile += 1;
                }
            }
        }
    }
}

/// The images of a batch, one after another, and whether a result is added to them or replaces them.
pub(super) struct Output<'a> {
    pub images: &'a mut [Floats],
    pub adds: bool,
}

/// 3×3 convolutions over one input, with their outputs one after another.
pub(super) struct Convolution {
    n_input_groups: usize,
    pub n_groups: usize,
    /// For tiles of 3 and of 4, indexed `[group][term]`.
    strips: [Strips; 2],
}

impl Convolution {
    pub fn new(layers: &[&Layer]) -> Self {
        let n_groups = layers.iter().map(|layer| layer.n_out / LANES).sum();
        Self { n_input_groups: layers[0].n_in / LANES, n_groups, strips: [3, 4].map(|tile| prepare(layers, tile)) }
    }

    pub fn apply(&self, level: Level, tiling: Tiling, terms: &mut Terms, mut output: Output) {
        let (n_terms, n_tiles) = ((tiling.tile + 2).pow(2), tiling.n_tiles());
        for group in 0..self.n_groups {
            let inputs = terms.inputs.chunks(tiling.term_stride(self.n_input_groups));
            let products = room(&mut terms.products, n_terms * n_tiles);
            self.strips[tiling.tile - 3].multiply(level, group * n_terms, inputs.take(n_terms), products, n_terms);
            match tiling.tile {
                3 => dispatch!(level, simd => terms.gather_tiles::<_, 3>(simd, tiling, group, &mut output)),
                _ => dispatch!(level, simd => terms.gather_tiles::<_, 4>(simd, tiling, group, &mut output)),
            }
        }
    }
}

fn prepare(layers: &[&Layer], tile: usize) -> Strips {
    let (Transform { filter, reach, max_input }, span) = (transform(tile), tile + 2);
    let mut strips = Strips::new(layers[0].n_in);
    for (layer, group) in layers.iter().flat_map(|layer| (0..layer.n_out / LANES).map(move |group| (layer, group))) {
        for (x, y) in (0..span * span).map(|term| (term / span, term % span)) {
            let mut weights = vec![[0.0; LANES]; layer.n_in];
            for tap in 0..9 {
                let factor = filter[y][tap / 3] * filter[x][tap % 3];
                for (input, sums) in weights.iter_mut().enumerate() {
                    let row = &layer.row(tap, input).as_chunks::<LANES>().0[group];
                    sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum += factor * weight);
                }
            }
            let ([x_up, x_down], [y_up, y_down]) = (reach[x], reach[y]);
            strips.push(&weights, max_input * (x_up * y_up + x_down * y_down).max(x_up * y_down + x_down * y_up));
        }
    }
    strips
}
