//! Inference in plain `f32` loops: the definition of what a model computes, for testing the fast path against.

use super::evaluation::{PointLogits, Pooled};
use super::{Evaluation, Features, Layer, Model, N_PLANES, Norm, Pooling};

/// Every channel of one point, then those of the next.
struct Image {
    size: usize,
    n_channels: usize,
    values: Vec<f32>,
}

impl Model {
    /// Exact and slow. The model must pass [`check`](Self::check).
    pub fn evaluate(&self, features: &Features) -> Evaluation {
        let mut input = Image::zeros(features.size.into(), N_PLANES);
        for (plane, points) in features.planes.iter().enumerate() {
            for point in points.iter().map(|point| features.symmetry.apply(point, features.size)) {
                input.values[point.index(features.size) * N_PLANES + plane] = 1.0;
            }
        }
        let mut trunk = input.convolved(&self.from_planes);
        trunk.add_everywhere(&self.from_globals, &features.globals);
        for block in &self.blocks {
            let input = trunk.activated(&block.norm_in);
            let mut middle = input.convolved(&block.conv_in);
            if let Some(pooling) = &block.pooling {
                middle.add_everywhere(&pooling.mix, input.pooled(pooling).values());
            }
            let change = middle.activated(&block.norm_out).convolved(&block.conv_out);
            trunk.values.iter_mut().zip(change.values).for_each(|(value, change)| *value += change);
        }
        let trunk = trunk.activated(&self.norm);

        let (mut policy, policy_pooled) = (trunk.convolved(&self.policy.conv), trunk.pooled(&self.policy.pooling));
        policy.add_everywhere(&self.policy.pooling.mix, policy_pooled.values());
        let policy = policy.activated(&self.policy.norm).convolved(&self.policy.points).values;
        let value = trunk.convolved(&self.value.conv).activated(&self.value.norm);
        let value_pooled = Pooled::of_means(&value.fold(|sum, value| sum + value), features.size);
        let mut points = PointLogits::ZERO;
        points.policy[..policy.len()].copy_from_slice(&policy);
        points.ownership[..policy.len()].copy_from_slice(&value.convolved(&self.value.ownership).values);
        Evaluation::new(features, &points, (&self.policy, &policy_pooled), (&self.value, &value_pooled))
    }
}

impl Image {
    fn zeros(size: usize, n_channels: usize) -> Self {
        Self { size, n_channels, values: vec![0.0; size * size * n_channels] }
    }

    fn convolved(&self, layer: &Layer) -> Self {
        let (size, width) = (self.size, layer.width);
        let mut result = Self::zeros(size, layer.n_out);
        for (index, sums) in result.values.chunks_mut(layer.n_out).enumerate() {
            for tap in 0..width * width {
                let x = (index % size + tap % width).wrapping_sub(width / 2);
                let y = (index / size + tap / width).wrapping_sub(width / 2);
                if x < size && y < size {
                    layer.add_product(tap, &self.values[(y * size + x) * self.n_channels..], sums);
                }
            }
        }
        result
    }

    fn activated(&self, norm: &Norm) -> Self {
        let by_channel = norm.scale.iter().zip(&norm.bias).cycle();
        let values = self.values.iter().zip(by_channel).map(|(value, (scale, bias))| (value * scale + bias).max(0.0));
        Self { values: values.collect(), ..*self }
    }

    fn add_everywhere(&mut self, matrix: &Layer, input: &[f32]) {
        let mut product = vec![0.0; self.n_channels];
        matrix.add_product(0, input, &mut product);
        self.values.iter_mut().zip(product.iter().cycle()).for_each(|(value, bias)| *value += bias);
    }

    fn fold(&self, combine: fn(f32, f32) -> f32) -> Vec<f32> {
        let of = |channel: usize| self.values[channel..].iter().copied().step_by(self.n_channels).fold(0.0, combine);
        (0..self.n_channels).map(of).collect()
    }

    fn pooled(&self, pooling: &Pooling) -> Pooled {
        let image = self.convolved(&pooling.conv).activated(&pooling.norm);
        Pooled::with_maxima(&image.fold(|sum, value| sum + value), &image.fold(f32::max), self.size as u8)
    }
}
