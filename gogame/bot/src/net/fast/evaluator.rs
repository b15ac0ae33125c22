//! Runs a network on a batch of positions, a block at a time so that a worker can yield in between.
//!
//! Invariant: once it has seen a batch of some size and length, another like it allocates nothing.

use std::sync::Arc;

use fearless_simd::Level;

use super::Network;
use super::lanes::{Activated, Floats, Shorts, room};
use super::stem::Canvas;
use super::winograd::{Output, Terms, Tiling};
use crate::net::evaluation::{PointLogits, Pooled};
use crate::net::model::{LANES, MAX_CHANNELS};
use crate::net::{Evaluation, Features, Norm, Pooling};

/// Tiles in a batch beyond which weights are no longer the cost, and buffers start to leave the cache.
const FULL_BATCH_TILES: usize = 18;

/// One worker's buffers for a [`Network`].
pub struct Evaluator {
    network: Arc<Network>,
    level: Level,
    batch: Vec<Features>,
    n_blocks_done: usize,
    trunk: Vec<Floats>,
    middle: Vec<Floats>,
    canvas: Canvas,
    terms: Terms,
    quantised: Vec<Shorts>,
    evaluations: Vec<Evaluation>,
}

impl Evaluator {
    /// Uses the best instruction set of this machine.
    pub fn new(network: Arc<Network>) -> Self {
        Self::with_level(network, sente_jobs::simd::level())
    }

    pub fn with_level(network: Arc<Network>, level: Level) -> Self {
        Self {
            network,
            level,
            batch: Vec::new(),
            n_blocks_done: 0,
            trunk: Vec::new(),
            middle: Vec::new(),
            canvas: Canvas::default(),
            terms: Terms::default(),
            quantised: Vec::new(),
            evaluations: Vec::new(),
        }
    }

    /// The shortest batch that runs at about full speed.
    pub fn batch_length(size: u8) -> usize {
        (FULL_BATCH_TILES / Tiling::new(size.into(), 1).n_tiles().max(1)).clamp(1, 3)
    }

    /// Gives an evaluation for each position. They must all be of one size.
    pub fn evaluate(&mut self, batch: &[Features]) -> &[Evaluation] {
        self.start(batch);
        while !self.step() {}
        self.evaluations()
    }

    pub(in crate::net) fn start(&mut self, batch: &[Features]) {
        assert!(batch.iter().all(|features| features.size == batch[0].size), "a batch has boards of one size");
        batch.clone_into(&mut self.batch);
        self.evaluations.clear();
        self.n_blocks_done = 0;
        let Some(first) = batch.first() else { return };
        let length = self.network.stem.n_groups() * usize::from(first.size).pow(2);
        for (features, image) in batch.iter().zip(room(&mut self.trunk, batch.len() * length).chunks_mut(length)) {
            self.network.stem.apply(self.level, features, &mut self.canvas, image);
        }
    }

    /// Gives whether the batch is done.
    pub(in crate::net) fn step(&mut self) -> bool {
        if !self.batch.is_empty() && self.n_blocks_done < self.network.blocks.len() {
            self.run_block();
            self.n_blocks_done += 1;
            return false;
        }
        for board in self.evaluations.len()..self.batch.len() {
            let evaluation = self.run_heads(board);
            self.evaluations.push(evaluation);
        }
        true
    }

    pub(in crate::net) fn evaluations(&self) -> &[Evaluation] {
        &self.evaluations
    }

    fn run_block(&mut self) {
        let Self { level, ref network, ref mut terms, .. } = *self;
        let (block, [first, second]) = (&network.model.blocks[self.n_blocks_done], &network.blocks[self.n_blocks_done]);
        let size = self.batch[0].size;
        let (tiling, n_points) = (Tiling::new(size.into(), self.batch.len()), usize::from(size).pow(2));
        let trunk = &mut self.trunk[..tiling.n_boards * second.n_groups * n_points];
        let middle = room(&mut self.middle, tiling.n_boards * first.n_groups * n_points);
        for (board, image) in trunk.chunks(second.n_groups * n_points).enumerate() {
            terms.spread(level, tiling, board, Activated::new(image, n_points, &block.norm_in));
        }
        first.apply(level, tiling, terms, Output { images: middle, adds: false });
        for (board, image) in middle.chunks(first.n_groups * n_points).enumerate() {
            let bias = block.pooling.as_ref().map(|pooling| pool(level, image, size, pooling, &block.norm_out).1);
            let mut input = Activated::new(image, n_points, &block.norm_out);
            input.bias = bias.as_ref().map_or(input.bias, |bias| bias);
            terms.spread(level, tiling, board, input);
        }
        second.apply(level, tiling, terms, Output { images: trunk, adds: true });
    }

    fn run_heads(&mut self, board: usize) -> Evaluation {
        let (level, network, features) = (self.level, &*self.network, &self.batch[board]);
        let (policy, value) = (&network.model.policy, &network.model.value);
        let n_points = usize::from(features.size).pow(2);
        let trunk = &self.trunk[board * network.stem.n_groups() * n_points..];
        let image = room(&mut self.middle, network.heads.n_groups() * n_points);
        network.heads.apply(level, Activated::new(trunk, n_points, &network.model.norm), &mut self.quantised, image);

        let mut points = PointLogits::ZERO;
        let (policy_pooled, bias) = pool(level, image, features.size, &policy.pooling, &policy.norm);
        let moves = Activated { bias: &bias, ..Activated::new(image, n_points, &policy.norm) };
        moves.project(level, &policy.points.weights, &mut points.policy);
        let owners = Activated::new(&image[image.len() - value.conv.n_out / LANES * n_points..], n_points, &value.norm);
        owners.project(level, &value.ownership.weights, &mut points.ownership);
        let value_pooled = Pooled::of_means(&owners.pool(level)[0][..value.conv.n_out], features.size);
        Evaluation::new(features, &points, (policy, &policy_pooled), (value, &value_pooled))
    }
}

/// Pools the channels that come after those of `norm`. Also gives the norm's bias with their effect folded in.
fn pool(level: Level, image: &[Floats], size: u8, pooling: &Pooling, norm: &Norm) -> (Pooled, [f32; MAX_CHANNELS]) {
    let (n_points, n_pooled) = (usize::from(size).pow(2), pooling.conv.n_out);
    let branch = Activated::new(&image[norm.scale.len() / LANES * n_points..], n_points, &pooling.norm);
    let [sums, maxima] = branch.pool(level);
    let (pooled, mut shifts) = (Pooled::with_maxima(&sums[..n_pooled], &maxima[..n_pooled], size), [0.0; MAX_CHANNELS]);
    pooling.mix.add_product(0, pooled.values(), &mut shifts);
    for (shift, (scale, bias)) in shifts.iter_mut().zip(norm.scale.iter().zip(&norm.bias)) {
        *shift = *shift * scale + bias;
    }
    (pooled, shifts)
}
