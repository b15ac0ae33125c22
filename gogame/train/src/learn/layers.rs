//! A network's operations on a batch, each beside its gradient.
//!
//! `d_x` is the gradient of the loss by `x`. Gradients that are passed by `&mut` are added to.

use fearless_simd::{Level, dispatch};
use sente_go_bot::net::{Layer, N_PLANES, Norm};

use super::matrix::{Matrix, add};
use super::winograd::Terms;
use crate::sample::Sample;

/// Indexed `[board][y][x][channel]`. With a size of 1, it is a vector for each board.
#[derive(Clone)]
pub struct Image {
    pub size: usize,
    pub n_channels: usize,
    pub values: Vec<f32>,
}

/// What the third of a channel's pooled figures is. The first two are its mean, and that scaled by the board's size.
#[derive(Clone, Copy)]
pub enum Third {
    Maximum,
    Mean,
}

impl Image {
    pub fn zeros(n_boards: usize, size: usize, n_channels: usize) -> Self {
        Self { size, n_channels, values: vec![0.0; n_boards * size * size * n_channels] }
    }

    pub fn zeros_with(&self, n_channels: usize) -> Self {
        Self::zeros(self.n_boards(), self.size, n_channels)
    }

    fn board_length(&self) -> usize {
        self.size * self.size * self.n_channels
    }

    pub fn n_boards(&self) -> usize {
        self.values.len() / self.board_length()
    }

    pub fn board(&self, board: usize) -> &[f32] {
        &self.values[board * self.board_length()..][..self.board_length()]
    }

    pub fn board_mut(&mut self, board: usize) -> &mut [f32] {
        let length = self.board_length();
        &mut self.values[board * length..][..length]
    }

    fn matrix(&self) -> Matrix<'_> {
        Matrix::new(&self.values, self.n_channels)
    }

    /// Through a layer of width 1.
    pub fn times(&self, layer: &Layer) -> Self {
        Self { n_channels: layer.n_out, values: self.matrix().times(Matrix::new(&layer.weights, layer.n_out)), ..*self }
    }

    pub fn times_back(&self, layer: &Layer, d_output: &Self, d_layer: &mut Layer, d_self: &mut Self) {
        self.matrix().transposed().multiply(d_output.matrix(), 1.0, &mut d_layer.weights);
        d_output.matrix().multiply(Matrix::new(&layer.weights, layer.n_out).transposed(), 1.0, &mut d_self.values);
    }

    pub fn plus(mut self, bias: &[f32]) -> Self {
        self.values.chunks_mut(self.n_channels).for_each(|point| add(point, bias));
        self
    }

    pub fn add_points_to(&self, sums: &mut [f32]) {
        self.values.chunks(self.n_channels).for_each(|point| add(sums, point));
    }

    /// Adds each board's vector to all its points. The gradient is [`sums`](Self::sums).
    pub fn add_everywhere(&mut self, vectors: &Self) {
        for (board, vector) in vectors.values.chunks(self.n_channels).enumerate() {
            self.board_mut(board).chunks_mut(vector.len()).for_each(|point| add(point, vector));
        }
    }

    pub fn sums(&self) -> Self {
        let mut sums = Self::zeros(self.n_boards(), 1, self.n_channels);
        for (board, sums) in sums.values.chunks_mut(self.n_channels).enumerate() {
            self.board(board).chunks(self.n_channels).for_each(|point| add(sums, point));
        }
        sums
    }

    pub fn activated(&self, norm: &Norm) -> Self {
        let mut values = Vec::with_capacity(self.values.len());
        dispatch!(Level::new(), _simd => for point in self.values.chunks(self.n_channels) {
            let by_channel = point.iter().zip(&norm.scale).zip(&norm.bias);
            values.extend(by_channel.map(|((value, scale), bias)| (value * scale + bias).max(0.0)));
        });
        Self { values, ..*self }
    }

    /// Turns the gradient of the result into that of `self`.
    pub fn activated_back(&self, norm: &Norm, mut gradient: Self, d_norm: &mut Norm) -> Self {
        let points = self.values.chunks(self.n_channels).zip(gradient.values.chunks_mut(self.n_channels));
        dispatch!(Level::new(), _simd => for (point, gradient) in points {
            activate_point_back(point, &norm.scale, &norm.bias, gradient, &mut d_norm.scale, &mut d_norm.bias);
        });
        gradient
    }

    /// From a channel's sum to its three figures.
    fn pool_factors(&self, third: Third) -> [f32; 3] {
        let largeness = (self.size as f32 - 14.0) * 0.1;
        let last = if let Third::Mean = third { largeness * largeness - 0.1 } else { 0.0 };
        [1.0, largeness, last].map(|factor| factor / (self.size * self.size) as f32)
    }

    /// Of an activated image.
    pub fn pooled(&self, third: Third) -> Self {
        let (n_channels, sums) = (self.n_channels, self.sums());
        let mut pooled = Self::zeros(self.n_boards(), 1, 3 * n_channels);
        for (board, figures) in pooled.values.chunks_mut(3 * n_channels).enumerate() {
            for (figures, factor) in figures.chunks_mut(n_channels).zip(self.pool_factors(third)) {
                figures.iter_mut().zip(sums.board(board)).for_each(|(figure, sum)| *figure = sum * factor);
            }
            if let Third::Maximum = third {
                for point in self.board(board).chunks(n_channels) {
                    figures[2 * n_channels..].iter_mut().zip(point).for_each(|(max, value)| *max = max.max(*value));
                }
            }
        }
        pooled
    }

    pub fn pooled_back(&self, third: Third, d_pooled: &Self) -> Self {
        let (n_channels, factors) = (self.n_channels, self.pool_factors(third));
        let (mut d_self, mut d_sums) = (self.zeros_with(n_channels), d_pooled.zeros_with(n_channels));
        for (board, d_figures) in d_pooled.values.chunks(3 * n_channels).enumerate() {
            for (channel, d_sum) in d_sums.board_mut(board).iter_mut().enumerate() {
                *d_sum = (0..3).map(|kind| factors[kind] * d_figures[kind * n_channels + channel]).sum();
                if let Third::Maximum = third {
                    let values = self.board(board).iter().enumerate().skip(channel).step_by(n_channels);
                    let (place, _) =
                        values.fold((channel, &0.0), |best, next| if next.1 > best.1 { next } else { best });
                    d_self.board_mut(board)[place] = d_figures[2 * n_channels + channel];
                }
            }
        }
        d_self.add_everywhere(&d_sums);
        d_self
    }
}

/// With each slice an argument of its own, the compiler knows that none overlap and uses SIMD.
#[inline(always)]
fn activate_point_back(
    values: &[f32],
    scale: &[f32],
    bias: &[f32],
    gradient: &mut [f32],
    d_scale: &mut [f32],
    d_bias: &mut [f32],
) {
    let inputs = values.iter().zip(scale).zip(bias);
    for (((value, scale), bias), ((gradient, d_scale), d_bias)) in
        inputs.zip(gradient.iter_mut().zip(d_scale).zip(d_bias))
    {
        let d_sum = *gradient * f32::from(value * scale + bias > 0.0);
        (*gradient, *d_scale, *d_bias) = (d_sum * scale, *d_scale + d_sum * value, *d_bias + d_sum);
    }
}

/// An image made ready for convolutions: its points for a width of 1, or its tiles for a width of 3.
pub enum Input {
    Points(Image),
    Tiles(Terms),
}

impl Input {
    pub fn convolve(&self, layer: &Layer, output: &mut Image) {
        match self {
            Self::Points(image) => add(&mut output.values, &image.times(layer).values),
            Self::Tiles(terms) => terms.convolve(layer, output),
        }
    }

    pub fn convolve_back(&self, layer: &Layer, d_output: &Image, d_layer: &mut Layer, d_input: &mut Image) {
        match self {
            Self::Points(image) => image.times_back(layer, d_output, d_layer, d_input),
            Self::Tiles(terms) => terms.convolve_back(layer, d_output, d_layer, d_input),
        }
    }
}

/// The first convolution reads sparse planes of ones. Calls `visit` with the start of each row of weights that is added
/// to a point of the output, and the start of that point.
#[inline(always)]
pub fn for_plane_rows(batch: &[Sample], width: usize, n_channels: usize, mut visit: impl FnMut(usize, usize)) {
    for (board, Sample { features, .. }) in batch.iter().enumerate() {
        let size = usize::from(features.size);
        for (plane, points) in features.planes.iter().enumerate() {
            for point in points.iter().map(|point| features.symmetry.apply(point, features.size)) {
                for row in 0..width {
                    for column in 0..width {
                        let y = (usize::from(point.y) + width / 2).wrapping_sub(row);
                        let x = (usize::from(point.x) + width / 2).wrapping_sub(column);
                        if x < size && y < size {
                            let weights = (row * width + column) * N_PLANES + plane;
                            visit(weights * n_channels, ((board * size + y) * size + x) * n_channels);
                        }
                    }
                }
            }
        }
    }
}
