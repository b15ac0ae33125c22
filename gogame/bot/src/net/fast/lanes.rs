//! Channels in groups of 16, and the work on them that looks at one point at a time.
//!
//! An *image* is a slice of [`Floats`]: every point of the first group of channels, then every point of the next.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, i16x16, i32x8, i32x16};

use crate::net::Norm;
use crate::net::model::{LANES, MAX_CHANNELS};

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Floats(pub [f32; LANES]);

/// 16 `i16`, kept as pairs because a product takes two at a time.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Shorts(pub [i32; LANES / 2]);

impl Floats {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, value: f32x16<S>) {
        value.store_array(&mut self.0);
    }
}

impl Shorts {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> i16x16<S> {
        i32x8::load_array_ref(simd, &self.0).bitcast()
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, value: i16x16<S>) {
        value.bitcast::<i32x8<S>>().store_array(&mut self.0);
    }
}

/// One group of a plain list of channels.
#[inline(always)]
pub(super) fn group_of<S: Simd>(simd: S, channels: &[f32], group: usize) -> f32x16<S> {
    f32x16::from_slice(simd, &channels[group * LANES..][..LANES])
}

/// Grows `buffer` if it must, and gives its start.
pub(super) fn room<T: Clone + Default>(buffer: &mut Vec<T>, length: usize) -> &mut [T] {
    if buffer.len() < length {
        buffer.resize(length, T::default());
    }
    &mut buffer[..length]
}

/// An image as it is after a norm and a ReLU, which are applied as it is read.
#[derive(Clone, Copy)]
pub(super) struct Activated<'a> {
    pub image: &'a [Floats],
    pub n_points: usize,
    pub scale: &'a [f32],
    pub bias: &'a [f32],
}

#[derive(Clone, Copy)]
pub(super) struct Activation<S: Simd> {
    scale: f32x16<S>,
    bias: f32x16<S>,
}

impl<S: Simd> Activation<S> {
    #[inline(always)]
    fn apply(self, simd: S, value: &Floats) -> f32x16<S> {
        (value.load(simd) * self.scale + self.bias).max(0.0)
    }

    /// Rounds to the nearest integer. That is what the low bits hold once 2^23 is added.
    #[inline(always)]
    pub fn quantise(self, simd: S, value: &Floats) -> i16x16<S> {
        let (low, high) = (self.apply(simd, value) + 8_388_608.0).bitcast::<i32x16<S>>().split();
        low.narrow(high)
    }
}

impl<'a> Activated<'a> {
    /// `image` may go on past the norm's channels.
    pub fn new(image: &'a [Floats], n_points: usize, norm: &'a Norm) -> Self {
        Self { image, n_points, scale: &norm.scale, bias: &norm.bias }
    }

    pub fn n_groups(&self) -> usize {
        self.scale.len() / LANES
    }

    /// The points of a group, and its activation multiplied by `gain`.
    #[inline(always)]
    pub fn group<S: Simd>(&self, simd: S, group: usize, gain: f32) -> (&'a [Floats], Activation<S>) {
        let (scale, bias) = (group_of(simd, self.scale, group) * gain, group_of(simd, self.bias, group) * gain);
        (&self.image[group * self.n_points..][..self.n_points], Activation { scale, bias })
    }

    /// The factor that makes the largest value `top`.
    #[inline(always)]
    pub fn gain_to<S: Simd>(&self, simd: S, top: f32) -> f32 {
        let mut largest = f32x16::splat(simd, 1e-6);
        for group in 0..self.n_groups() {
            let (points, activation) = self.group(simd, group, 1.0);
            for point in points {
                largest = largest.max(point.load(simd) * activation.scale + activation.bias);
            }
        }
        top / largest.reduce_max()
    }

    /// Each channel's sum and maximum over the board.
    pub fn pool(&self, level: Level) -> [[f32; MAX_CHANNELS]; 2] {
        let (mut sums, mut maxima) = ([0.0; MAX_CHANNELS], [0.0; MAX_CHANNELS]);
        dispatch!(level, simd => for group in 0..self.n_groups() {
            let (points, activation) = self.group(simd, group, 1.0);
            let [mut sum, mut max] = [f32x16::splat(simd, 0.0); 2];
            for point in points {
                let value = activation.apply(simd, point);
                (sum, max) = (sum + value, max.max(value));
            }
            sum.store_slice(&mut sums[group * LANES..][..LANES]);
            max.store_slice(&mut maxima[group * LANES..][..LANES]);
        });
        [sums, maxima]
    }

    /// Adds each point's weighted sum of channels to `results`.
    pub fn project(&self, level: Level, weights: &[f32], results: &mut [f32]) {
        dispatch!(level, simd => for group in 0..self.n_groups() {
            let ((points, activation), weights) = (self.group(simd, group, 1.0), group_of(simd, weights, group));
            for (point, result) in points.iter().zip(&mut *results) {
                let (low, high) = (activation.apply(simd, point) * weights).split();
                let (low, high) = (low + high).split();
                let [a, b, c, d] = (low + high).to_array();
                *result += (a + c) + (b + d);
            }
        });
    }
}
