//! A model with its convolutions quantised and laid out for SIMD. It never changes, and all workers share one.

use super::matrix::Pointwise;
use super::stem::Stem;
use super::winograd::Convolution;
use crate::net::{Model, ModelError};

pub struct Network {
    /// For its norms and small layers.
    pub(super) model: Model,
    pub(super) stem: Stem,
    /// The two convolutions of each block. The first has any pooled channels after its own.
    pub(super) blocks: Vec<[Convolution; 2]>,
    /// The channels of the policy, of its pooling, and of the value.
    pub(super) heads: Pointwise,
}

impl Network {
    /// Needs no sample positions: weights are scaled by their own size, and activations as they arise.
    pub fn new(model: Model) -> Result<Self, ModelError> {
        model.check()?;
        let blocks = model.blocks.iter().map(|block| {
            let pooled = block.pooling.iter().map(|pooling| &pooling.conv);
            let first: Vec<_> = [&block.conv_in].into_iter().chain(pooled).collect();
            [Convolution::new(&first), Convolution::new(&[&block.conv_out])]
        });
        let heads = Pointwise::new(&[&model.policy.conv, &model.policy.pooling.conv, &model.value.conv]);
        Ok(Self { stem: Stem::new(&model), blocks: blocks.collect(), heads, model })
    }

    pub fn model(&self) -> &Model {
        &self.model
    }
}
