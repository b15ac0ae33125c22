//! The forward and backward passes of a whole model, over a batch of boards of one size.
//!
//! Invariant: the forward pass computes what [`Model::evaluate`] does. Each part keeps what its gradient needs.

use sente_go_bot::net::{Block, Layer, Model, N_GLOBALS, PolicyHead, Pooling, ValueHead};

use super::layers::{Image, Input, Third, for_plane_rows};
use super::loss::{Figures, Outputs};
use super::matrix::add;
use super::weights::zeros_like;
use super::winograd::Terms;
use crate::sample::Sample;

pub fn measure(model: &Model, batch: &[Sample]) -> Figures {
    Pass::new(model, batch).1.into_gradient(batch).1
}

/// Of the sum of the samples' losses.
pub fn gradient(model: &Model, batch: &[Sample]) -> (Model, Figures) {
    let (pass, outputs) = Pass::new(model, batch);
    let (d_outputs, figures) = outputs.into_gradient(batch);
    (pass.back(model, batch, &d_outputs), figures)
}

pub(super) struct Pass {
    globals: Image,
    blocks: Vec<BlockPass>,
    trunk: Image,
    top: Input,
    policy: PolicyPass,
    value: ValuePass,
}

impl Pass {
    pub fn new(model: &Model, batch: &[Sample]) -> (Self, Outputs) {
        let Layer { width, n_out, ref weights, .. } = model.from_planes;
        let mut trunk = Image::zeros(batch.len(), batch[0].features.size.into(), n_out);
        for_plane_rows(batch, width, n_out, |row, point| add(&mut trunk.values[point..][..n_out], &weights[row..]));
        let values = batch.iter().flat_map(|sample| sample.features.globals).collect();
        let globals = Image { size: 1, n_channels: N_GLOBALS, values };
        trunk.add_everywhere(&globals.times(&model.from_globals));
        let blocks = model.blocks.iter().map(|block| BlockPass::new(block, &mut trunk)).collect();
        let top = Input::Points(trunk.activated(&model.norm));
        let policy = PolicyPass::new(&model.policy, &top, &trunk);
        let value = ValuePass::new(&model.value, &top, &trunk);
        let outputs = Outputs {
            points: policy.active.times(&model.policy.points),
            pass: policy.pooling.pooled.times(&model.policy.pass),
            outcome: value.hidden.times(&model.value.outcome).plus(&model.value.outcome_bias),
            score: value.hidden.times(&model.value.score).plus(&model.value.score_bias),
            ownership: value.active.times(&model.value.ownership),
        };
        (Self { globals, blocks, trunk, top, policy, value }, outputs)
    }

    fn back(self, model: &Model, batch: &[Sample], d_outputs: &Outputs) -> Model {
        let (Layer { width, n_out, .. }, mut d_model) = (&model.from_planes, zeros_like(model));
        let mut d_top = self.trunk.zeros_with(*n_out);
        self.policy.back(&model.policy, &self.top, d_outputs, &mut d_model.policy, &mut d_top);
        self.value.back(&model.value, &self.top, d_outputs, &mut d_model.value, &mut d_top);
        let mut d_trunk = self.trunk.activated_back(&model.norm, d_top, &mut d_model.norm);
        for ((pass, block), d_block) in self.blocks.into_iter().zip(&model.blocks).zip(&mut d_model.blocks).rev() {
            pass.back(block, &mut d_trunk, d_block);
        }
        let (d_sums, mut unused) = (d_trunk.sums(), self.globals.clone());
        self.globals.times_back(&model.from_globals, &d_sums, &mut d_model.from_globals, &mut unused);
        for_plane_rows(batch, *width, *n_out, |row, point| {
            add(&mut d_model.from_planes.weights[row..][..*n_out], &d_trunk.values[point..]);
        });
        d_model
    }
}

/// `like` gives the number and size of the boards.
fn convolved(input: &Input, layer: &Layer, like: &Image) -> Image {
    let mut output = like.zeros_with(layer.n_out);
    input.convolve(layer, &mut output);
    output
}

struct PoolingPass {
    sums: Image,
    active: Image,
    pooled: Image,
}

impl PoolingPass {
    fn new(pooling: &Pooling, input: &Input, main: &mut Image) -> Self {
        let sums = convolved(input, &pooling.conv, main);
        let active = sums.activated(&pooling.norm);
        let pooled = active.pooled(Third::Maximum);
        main.add_everywhere(&pooled.times(&pooling.mix));
        Self { sums, active, pooled }
    }

    /// `d_pooled` comes from other readers of the pooled figures. Gives the gradient of the branch's convolution.
    fn back(&self, pooling: &Pooling, d_main: &Image, mut d_pooled: Image, d_pooling: &mut Pooling) -> Image {
        self.pooled.times_back(&pooling.mix, &d_main.sums(), &mut d_pooling.mix, &mut d_pooled);
        self.sums.activated_back(&pooling.norm, self.active.pooled_back(Third::Maximum, &d_pooled), &mut d_pooling.norm)
    }
}

struct BlockPass {
    trunk: Image,
    first: Input,
    middle: Image,
    pooling: Option<PoolingPass>,
    second: Input,
}

impl BlockPass {
    fn new(block: &Block, trunk: &mut Image) -> Self {
        let first = Input::Tiles(Terms::new(&trunk.activated(&block.norm_in)));
        let mut middle = convolved(&first, &block.conv_in, trunk);
        let pooling = block.pooling.as_ref().map(|pooling| PoolingPass::new(pooling, &first, &mut middle));
        let second = Input::Tiles(Terms::new(&middle.activated(&block.norm_out)));
        let pass = Self { trunk: trunk.clone(), first, middle, pooling, second };
        pass.second.convolve(&block.conv_out, trunk);
        pass
    }

    fn back(self, block: &Block, d_trunk: &mut Image, d_block: &mut Block) {
        let mut d_second = d_trunk.zeros_with(block.conv_out.n_in);
        self.second.convolve_back(&block.conv_out, d_trunk, &mut d_block.conv_out, &mut d_second);
        let d_middle = self.middle.activated_back(&block.norm_out, d_second, &mut d_block.norm_out);
        let mut d_first = d_trunk.zeros_with(block.conv_in.n_in);
        self.first.convolve_back(&block.conv_in, &d_middle, &mut d_block.conv_in, &mut d_first);
        if let (Some(pass), Some(pooling), Some(d_pooling)) = (&self.pooling, &block.pooling, &mut d_block.pooling) {
            let d_sums = pass.back(pooling, &d_middle, pass.pooled.zeros_with(pooling.mix.n_in), d_pooling);
            self.first.convolve_back(&pooling.conv, &d_sums, &mut d_pooling.conv, &mut d_first);
        }
        add(&mut d_trunk.values, &self.trunk.activated_back(&block.norm_in, d_first, &mut d_block.norm_in).values);
    }
}

struct PolicyPass {
    sums: Image,
    pooling: PoolingPass,
    active: Image,
}

impl PolicyPass {
    fn new(head: &PolicyHead, top: &Input, like: &Image) -> Self {
        let mut sums = convolved(top, &head.conv, like);
        let pooling = PoolingPass::new(&head.pooling, top, &mut sums);
        Self { active: sums.activated(&head.norm), sums, pooling }
    }

    fn back(self, head: &PolicyHead, top: &Input, d_outputs: &Outputs, d_head: &mut PolicyHead, d_top: &mut Image) {
        let mut d_active = self.active.zeros_with(head.points.n_in);
        self.active.times_back(&head.points, &d_outputs.points, &mut d_head.points, &mut d_active);
        let d_sums = self.sums.activated_back(&head.norm, d_active, &mut d_head.norm);
        top.convolve_back(&head.conv, &d_sums, &mut d_head.conv, d_top);
        let mut d_pooled = self.pooling.pooled.zeros_with(head.pass.n_in);
        self.pooling.pooled.times_back(&head.pass, &d_outputs.pass, &mut d_head.pass, &mut d_pooled);
        let d_branch = self.pooling.back(&head.pooling, &d_sums, d_pooled, &mut d_head.pooling);
        top.convolve_back(&head.pooling.conv, &d_branch, &mut d_head.pooling.conv, d_top);
    }
}

struct ValuePass {
    sums: Image,
    active: Image,
    pooled: Image,
    hidden: Image,
}

impl ValuePass {
    fn new(head: &ValueHead, top: &Input, like: &Image) -> Self {
        let sums = convolved(top, &head.conv, like);
        let active = sums.activated(&head.norm);
        let pooled = active.pooled(Third::Mean);
        let mut hidden = pooled.times(&head.hidden).plus(&head.hidden_bias);
        hidden.values.iter_mut().for_each(|value| *value = value.max(0.0));
        Self { sums, active, pooled, hidden }
    }

    fn back(self, head: &ValueHead, top: &Input, d_outputs: &Outputs, d_head: &mut ValueHead, d_top: &mut Image) {
        let mut d_hidden = self.hidden.zeros_with(head.hidden.n_out);
        self.hidden.times_back(&head.outcome, &d_outputs.outcome, &mut d_head.outcome, &mut d_hidden);
        self.hidden.times_back(&head.score, &d_outputs.score, &mut d_head.score, &mut d_hidden);
        d_outputs.outcome.add_points_to(&mut d_head.outcome_bias);
        d_outputs.score.add_points_to(&mut d_head.score_bias);
        d_hidden
            .values
            .iter_mut()
            .zip(&self.hidden.values)
            .for_each(|(d_sum, &value)| *d_sum *= f32::from(value > 0.0));
        d_hidden.add_points_to(&mut d_head.hidden_bias);
        let mut d_pooled = self.pooled.zeros_with(head.hidden.n_in);
        self.pooled.times_back(&head.hidden, &d_hidden, &mut d_head.hidden, &mut d_pooled);
        let mut d_active = self.active.pooled_back(Third::Mean, &d_pooled);
        self.active.times_back(&head.ownership, &d_outputs.ownership, &mut d_head.ownership, &mut d_active);
        let d_sums = self.sums.activated_back(&head.norm, d_active, &mut d_head.norm);
        top.convolve_back(&head.conv, &d_sums, &mut d_head.conv, d_top);
    }
}
