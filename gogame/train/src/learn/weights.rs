//! A model as a list of tensors, in an order that is the same for every model of its shape.

use sente_go_bot::net::{Layer, Model, N_PLANES, Norm, Pooling, Shape};

/// Wider windows cost more to train than they give, as the blocks see further anyway.
const FIRST_WIDTH: usize = 3;

pub(super) struct Tensor<'a> {
    pub values: &'a mut [f32],
    /// For a matrix between hidden layers, the length of its rows.
    pub n_out: Option<usize>,
}

#[derive(Default)]
struct List<'a>(Vec<Tensor<'a>>);

impl<'a> List<'a> {
    fn plain(&mut self, values: &'a mut [f32]) -> &mut Self {
        self.0.push(Tensor { values, n_out: None });
        self
    }

    fn hidden(&mut self, layer: &'a mut Layer) -> &mut Self {
        self.0.push(Tensor { values: &mut layer.weights, n_out: Some(layer.n_out) });
        self
    }

    fn norm(&mut self, norm: &'a mut Norm) -> &mut Self {
        self.plain(&mut norm.scale).plain(&mut norm.bias)
    }

    fn pooling(&mut self, pooling: &'a mut Pooling) -> &mut Self {
        self.hidden(&mut pooling.conv).norm(&mut pooling.norm).hidden(&mut pooling.mix)
    }
}

pub(super) fn tensors(model: &mut Model) -> Vec<Tensor<'_>> {
    let (Model { from_planes, from_globals, blocks, norm, policy, value, .. }, mut list) = (model, List::default());
    list.hidden(from_planes).plain(&mut from_globals.weights).norm(norm);
    for block in blocks {
        list.norm(&mut block.norm_in).hidden(&mut block.conv_in).norm(&mut block.norm_out).hidden(&mut block.conv_out);
        if let Some(pooling) = &mut block.pooling {
            list.pooling(pooling);
        }
    }
    list.hidden(&mut policy.conv).pooling(&mut policy.pooling).norm(&mut policy.norm);
    list.plain(&mut policy.points.weights).plain(&mut policy.pass.weights);
    list.hidden(&mut value.conv).norm(&mut value.norm).hidden(&mut value.hidden).plain(&mut value.hidden_bias);
    list.plain(&mut value.outcome.weights).plain(&mut value.outcome_bias);
    list.plain(&mut value.score.weights).plain(&mut value.score_bias).plain(&mut value.ownership.weights);
    list.0
}

pub fn n_weights(model: &Model) -> usize {
    tensors(&mut model.clone()).iter().map(|tensor| tensor.values.len()).sum()
}

pub fn zeros_like(model: &Model) -> Model {
    let mut zeros = model.clone();
    tensors(&mut zeros).iter_mut().for_each(|tensor| tensor.values.fill(0.0));
    zeros
}

/// Sets `model` to `keep` times itself plus `take` times `other`, which is not changed.
pub fn blend(model: &mut Model, keep: f32, other: &mut Model, take: f32) {
    for (tensor, other) in tensors(model).into_iter().zip(tensors(other)) {
        tensor.values.iter_mut().zip(other.values).for_each(|(value, other)| *value = keep * *value + take * *other);
    }
}

/// Random weights. There is no batch norm, so each block starts small, and the trunk does not grow with depth.
pub fn initial(shape: Shape, seed: u32) -> Model {
    let mut model = Model::random(shape, seed);
    let first = &mut model.from_planes;
    first.width = FIRST_WIDTH;
    first.weights.truncate(FIRST_WIDTH * FIRST_WIDTH * N_PLANES * first.n_out);
    // Few planes are set at any point.
    first.weights.iter_mut().for_each(|weight| *weight *= 4.0);
    let gain = (shape.n_pooled.len() as f32).sqrt().recip();
    model.blocks.iter_mut().flat_map(|block| &mut block.conv_out.weights).for_each(|weight| *weight *= gain);
    model
}
