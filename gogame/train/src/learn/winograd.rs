//! 3×3 convolutions and their gradients by Winograd's F(3×3, 3×3), which needs 25 products for 81.
//!
//! Tiles of points become 25 *terms*, each term has a matrix product of its own, and the products become points again.
//! Every stage is linear, so the backward pass is the same stages transposed.

use std::array::from_fn;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};
use sente_go_bot::net::Layer;

use super::layers::Image;
use super::matrix::Matrix;

const TILE: usize = 3;
const SPAN: usize = TILE + 2;
const N_TERMS: usize = SPAN * SPAN;
const LANES: usize = 8;
const SIXTH: f32 = 1.0 / 6.0;
/// From three weights to the weight of each term.
const FILTER: [[f32; 3]; SPAN] =
    [[0.5, 0.0, 0.0], [-0.5, -0.5, -0.5], [-SIXTH, SIXTH, -SIXTH], [SIXTH, 2.0 * SIXTH, 4.0 * SIXTH], [0.0, 0.0, 1.0]];

type Line<S> = [f32x8<S>; SPAN];

/// One dimension, from points to terms. With `WIDE` these are a tile and its border, on the input's side. Otherwise
/// they are the middle three, on the output's side.
#[inline(always)]
fn to_terms<S: Simd, const WIDE: bool>([a, b, c, d, e]: Line<S>) -> Line<S> {
    if WIDE {
        let odd = d - b;
        [(a - c) * 2.0 + odd, odd - b - c, d + b * 2.0 - c * 3.0, odd, e - c - odd * 2.0]
    } else {
        [b, b + d + c, b + d - c, b + c * 2.0 + d * 4.0, d]
    }
}

/// The transpose of [`to_terms`].
#[inline(always)]
fn to_points<S: Simd, const WIDE: bool>([a, b, c, d, e]: Line<S>) -> Line<S> {
    if WIDE {
        [a * 2.0, (c + e - b) * 2.0 - a - d, -(a * 2.0 + b + c * 3.0 + e), a + b + c + d - e * 2.0, e]
    } else {
        [a, a + b + c + d, b - c + d * 2.0, b + c + d * 4.0 + e, e]
    }
}

/// An array of [`SPAN`] values, written out so that all of it is inlined with the caller's instruction set.
macro_rules! spanned {
    ($index:ident => $value:expr) => { spanned!($index => $value, 0 1 2 3 4) };
    ($index:ident => $value:expr, $($at:literal)+) => { [$({ let $index: usize = $at; $value }),+] };
}

/// Indexed `[term][tile][channel]`.
pub struct Terms {
    values: Vec<f32>,
    n_tiles: usize,
    n_channels: usize,
}

impl Terms {
    fn zeros(n_tiles: usize, n_channels: usize) -> Self {
        let mut terms = Self { values: Vec::new(), n_tiles, n_channels };
        terms.values = vec![0.0; N_TERMS * terms.stride()];
        terms
    }

    /// An odd number of cache lines, so that terms do not evict each other.
    fn stride(&self) -> usize {
        (self.n_tiles * self.n_channels).next_multiple_of(32) + 16
    }

    fn matrix(&self, term: usize) -> Matrix<'_> {
        Matrix::new(&self.values[term * self.stride()..][..self.n_tiles * self.n_channels], self.n_channels)
    }

    fn times<'a>(&self, n_channels: usize, weights: impl Iterator<Item = Matrix<'a>>) -> Self {
        let mut products = Self::zeros(self.n_tiles, n_channels);
        let stride = products.stride();
        for (term, (product, weights)) in products.values.chunks_mut(stride).zip(weights).enumerate() {
            self.matrix(term).multiply(weights, 0.0, &mut product[..self.n_tiles * n_channels]);
        }
        products
    }

    fn of<const WIDE: bool>(image: &Image) -> Self {
        let mut terms = Self::zeros(image.n_boards() * image.size.div_ceil(TILE).pow(2), image.n_channels);
        let (stride, n_channels) = (terms.stride(), image.n_channels);
        dispatch!(Level::new(), simd => for tile in 0..terms.n_tiles {
            let places = places::<WIDE>(image.size, tile);
            for channel in (0..n_channels).step_by(LANES) {
                let rows = spanned!(y => to_terms::<_, WIDE>(spanned!(x => match places[y][x] {
                    Some(point) => f32x8::from_slice(simd, &image.values[point * n_channels + channel..][..LANES]),
                    None => f32x8::splat(simd, 0.0),
                })));
                let values = &mut terms.values[tile * n_channels + channel..];
                spanned!(x => {
                    let column = to_terms::<_, WIDE>(spanned!(y => rows[y][x]));
                    spanned!(y => column[y].store_slice(&mut values[(y * SPAN + x) * stride..][..LANES]));
                });
            }
        });
        terms
    }

    fn add_to<const WIDE: bool>(&self, image: &mut Image) {
        let (stride, n_channels) = (self.stride(), self.n_channels);
        dispatch!(Level::new(), simd => for tile in 0..self.n_tiles {
            let places = places::<WIDE>(image.size, tile);
            for channel in (0..n_channels).step_by(LANES) {
                let values = &self.values[tile * n_channels + channel..];
                let rows = spanned!(y => to_points::<_, WIDE>(
                    spanned!(x => f32x8::from_slice(simd, &values[(y * SPAN + x) * stride..][..LANES]))
                ));
                spanned!(x => {
                    let column = to_points::<_, WIDE>(spanned!(y => rows[y][x]));
                    spanned!(y => if let Some(point) = places[y][x] {
                        let sums = &mut image.values[point * n_channels + channel..][..LANES];
                        (f32x8::from_slice(simd, sums) + column[y]).store_slice(sums);
                    });
                });
            }
        });
    }
}

/// The points of a tile that are on its board, counted through the whole batch.
#[inline(always)]
fn places<const WIDE: bool>(size: usize, tile: usize) -> [[Option<usize>; SPAN]; SPAN] {
    let n_across = size.div_ceil(TILE);
    let (board, top, left) = (tile / (n_across * n_across), tile / n_across % n_across * TILE, tile % n_across * TILE);
    let along = |start: usize, step: usize| {
        Some((start + step).wrapping_sub(1)).filter(|&at| at < size && (WIDE || (1..=TILE).contains(&step)))
    };
    spanned!(y => spanned!(x => along(top, y).zip(along(left, x)).map(|(y, x)| (board * size + y) * size + x)))
}

/// Indexed `[term][tap]`.
fn filter() -> [f32; N_TERMS * 9] {
    from_fn(|index| FILTER[index / 9 / SPAN][index % 9 / 3] * FILTER[index / 9 % SPAN][index % 3])
}

fn term_weights(layer: &Layer) -> Vec<f32> {
    Matrix::new(&filter(), 9).times(Matrix::new(&layer.weights, layer.n_in * layer.n_out))
}

impl Terms {
    pub fn new(input: &Image) -> Self {
        Self::of::<true>(input)
    }

    /// Adds the convolution of these terms' image to `output`.
    pub fn convolve(&self, layer: &Layer, output: &mut Image) {
        let weights = term_weights(layer);
        let weights = weights.chunks(layer.n_in * layer.n_out).map(|weights| Matrix::new(weights, layer.n_out));
        self.times(layer.n_out, weights).add_to::<false>(output);
    }

    /// Adds to the gradients of the layer and of the input.
    pub fn convolve_back(&self, layer: &Layer, d_output: &Image, d_layer: &mut Layer, d_input: &mut Image) {
        let (d_products, mut weights, area) =
            (Self::of::<false>(d_output), term_weights(layer), layer.n_in * layer.n_out);
        let transposed = weights.chunks(area).map(|weights| Matrix::new(weights, layer.n_out).transposed());
        d_products.times(layer.n_in, transposed).add_to::<true>(d_input);
        for (term, d_weights) in weights.chunks_mut(area).enumerate() {
            self.matrix(term).transposed().multiply(d_products.matrix(term), 0.0, d_weights);
        }
        Matrix::new(&filter(), 9).transposed().multiply(Matrix::new(&weights, area), 1.0, &mut d_layer.weights);
    }
}
