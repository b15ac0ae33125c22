//! A residual network with global pooling, as plain `f32` weights. Knows nothing of files or SIMD.
//!
//! Blocks are pre-activation: every [`Norm`] is followed by a ReLU, and comes before the layer that it feeds.

use sente_go_rules::Rng;

use super::file::{ModelCode, ModelError};
use super::{N_GLOBALS, N_PLANES};

pub(super) const MAX_BLOCKS: usize = 40;
pub(super) const MAX_CHANNELS: usize = 256;
pub(super) const MAX_WIDTH: usize = 5;
/// Convolutions work on this many channels at a time.
pub(super) const LANES: usize = 16;

/// A square convolution without bias. With a width of 1 it is also a matrix.
#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    pub width: usize,
    pub n_in: usize,
    pub n_out: usize,
    /// Indexed `[y][x][in][out]`.
    pub weights: Vec<f32>,
}

/// `x * scale + bias` for each channel: a batch norm with its statistics folded in.
#[derive(Clone, Debug, PartialEq)]
pub struct Norm {
    pub scale: Vec<f32>,
    pub bias: Vec<f32>,
}

/// A branch that sums up the whole board, and adds the result to every point of the convolution beside it.
#[derive(Clone, Debug, PartialEq)]
pub struct Pooling {
    pub conv: Layer,
    pub norm: Norm,
    /// From each channel's mean, mean scaled by board size, and maximum.
    pub mix: Layer,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub norm_in: Norm,
    pub conv_in: Layer,
    pub pooling: Option<Pooling>,
    pub norm_out: Norm,
    pub conv_out: Layer,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PolicyHead {
    pub conv: Layer,
    pub pooling: Pooling,
    pub norm: Norm,
    pub points: Layer,
    /// From the pooled channels.
    pub pass: Layer,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ValueHead {
    pub conv: Layer,
    pub norm: Norm,
    /// From each channel's mean, scaled in three ways by board size.
    pub hidden: Layer,
    pub hidden_bias: Vec<f32>,
    /// Logits of a win, a loss and no result.
    pub outcome: Layer,
    pub outcome_bias: Vec<f32>,
    /// Final score, its spread, the lead, and the time until the game is decided.
    pub score: Layer,
    pub score_bias: Vec<f32>,
    pub ownership: Layer,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub name: String,
    pub from_planes: Layer,
    pub from_globals: Layer,
    pub blocks: Vec<Block>,
    pub norm: Norm,
    pub policy: PolicyHead,
    pub value: ValueHead,
}

/// The sizes of a new model. Channels come in multiples of 16.
#[derive(Clone, Copy, Debug)]
pub struct Shape<'a> {
    pub n_channels: usize,
    /// For each block, how many of its channels are pooled.
    pub n_pooled: &'a [usize],
    pub n_head_channels: usize,
    pub n_hidden: usize,
}

impl Layer {
    /// The weights from one input channel, at one place of the window, to every output channel.
    #[inline]
    pub(super) fn row(&self, tap: usize, input: usize) -> &[f32] {
        &self.weights[(tap * self.n_in + input) * self.n_out..][..self.n_out]
    }

    /// Adds the product of `input` and the matrix at `tap` to `sums`.
    #[inline]
    pub(super) fn add_product(&self, tap: usize, input: &[f32], sums: &mut [f32]) {
        for (channel, &value) in input[..self.n_in].iter().enumerate() {
            sums.iter_mut().zip(self.row(tap, channel)).for_each(|(sum, weight)| *sum += value * weight);
        }
    }

    fn is(&self, width: usize, n_in: usize, n_out: usize) -> bool {
        (self.width, self.n_in, self.n_out) == (width, n_in, n_out)
            && n_out <= MAX_CHANNELS
            && are(&self.weights, width * width * n_in * n_out)
    }

    fn is_conv(&self, width: usize, n_in: usize) -> bool {
        self.n_out > 0 && self.n_out.is_multiple_of(LANES) && self.is(width, n_in, self.n_out)
    }
}

fn are(values: &[f32], count: usize) -> bool {
    values.len() == count && values.iter().all(|value| value.is_finite())
}

impl Norm {
    fn follows(&self, layer: &Layer) -> bool {
        are(&self.scale, layer.n_out) && are(&self.bias, layer.n_out)
    }
}

impl Pooling {
    fn fits_beside(&self, main: &Layer) -> bool {
        self.conv.is_conv(main.width, main.n_in)
            && self.norm.follows(&self.conv)
            && self.mix.is(1, 3 * self.conv.n_out, main.n_out)
    }
}

impl Model {
    /// Untrained weights, scaled so that activations stay near 1.
    pub fn random(shape: Shape, seed: u32) -> Self {
        let Shape { n_channels, n_pooled, n_head_channels: n_head, n_hidden } = shape;
        let mut random = Random(Rng::new(seed));
        let block = |&n_pooled: &usize| {
            let n_main = n_channels.saturating_sub(n_pooled);
            Block {
                norm_in: random.norm(n_channels),
                conv_in: random.layer(3, n_channels, n_main),
                pooling: (n_pooled > 0).then(|| random.pooling(3, n_channels, n_pooled, n_main)),
                norm_out: random.norm(n_main),
                conv_out: random.layer(3, n_main, n_channels),
            }
        };
        Self {
            name: format!("b{}c{n_channels}", n_pooled.len()),
            blocks: n_pooled.iter().map(block).collect(),
            from_planes: random.layer(MAX_WIDTH, N_PLANES, n_channels),
            from_globals: random.layer(1, N_GLOBALS, n_channels),
            norm: random.norm(n_channels),
            policy: PolicyHead {
                conv: random.layer(1, n_channels, n_head),
                pooling: random.pooling(1, n_channels, n_head, n_head),
                norm: random.norm(n_head),
                points: random.layer(1, n_head, 1),
                pass: random.layer(1, 3 * n_head, 1),
            },
            value: ValueHead {
                conv: random.layer(1, n_channels, n_head),
                norm: random.norm(n_head),
                hidden: random.layer(1, 3 * n_head, n_hidden),
                hidden_bias: vec![0.0; n_hidden],
                outcome: random.layer(1, n_hidden, 3),
                outcome_bias: vec![0.0; 3],
                score: random.layer(1, n_hidden, 4),
                score_bias: vec![0.0; 4],
                ownership: random.layer(1, n_head, 1),
            },
        }
    }

    /// Whether the layers fit together within the limits, and every weight is finite.
    pub fn check(&self) -> Result<(), ModelError> {
        let require = |fits: bool, part: &str| {
            let rule = format!("layers must fit together, with finite weights and 16, 32 … {MAX_CHANNELS} channels");
            if fits { Ok(()) } else { Err(ModelError::new(ModelCode::Shape, format!("in {part}, {rule}"))) }
        };
        let Self { from_planes: trunk, policy, value, .. } = self;
        let is_window = trunk.width % 2 == 1 && trunk.width <= MAX_WIDTH;
        require(is_window && trunk.is_conv(trunk.width, N_PLANES), "the input")?;
        require(self.from_globals.is(1, N_GLOBALS, trunk.n_out) && self.norm.follows(trunk), "the trunk")?;
        for (index, block) in self.blocks.iter().enumerate() {
            let fits = block.norm_in.follows(trunk)
                && block.conv_in.is_conv(3, trunk.n_out)
                && block.pooling.as_ref().is_none_or(|pooling| pooling.fits_beside(&block.conv_in))
                && block.norm_out.follows(&block.conv_in)
                && block.conv_out.is(3, block.conv_in.n_out, trunk.n_out);
            require(fits, &format!("block {}", index + 1))?;
        }
        let policy_fits = policy.conv.is_conv(1, trunk.n_out)
            && policy.pooling.fits_beside(&policy.conv)
            && policy.norm.follows(&policy.conv)
            && policy.points.is(1, policy.conv.n_out, 1)
            && policy.pass.is(1, policy.pooling.mix.n_in, 1);
        require(policy_fits, "the policy head")?;
        let n_hidden = value.hidden_bias.len();
        let value_fits = value.conv.is_conv(1, trunk.n_out)
            && value.norm.follows(&value.conv)
            && value.hidden.is(1, 3 * value.conv.n_out, n_hidden)
            && value.outcome.is(1, n_hidden, 3)
            && value.score.is(1, n_hidden, 4)
            && value.ownership.is(1, value.conv.n_out, 1)
            && are(&value.hidden_bias, n_hidden)
            && are(&value.outcome_bias, 3)
            && are(&value.score_bias, 4);
        require(value_fits, "the value head")
    }
}

struct Random(Rng);

impl Random {
    fn values(&mut self, count: usize, centre: f32, radius: f32) -> Vec<f32> {
        (0..count).map(|_| centre + radius * (2.0 * self.0.unit() as f32 - 1.0)).collect()
    }

    fn layer(&mut self, width: usize, n_in: usize, n_out: usize) -> Layer {
        let n_terms = width * width * n_in;
        Layer { width, n_in, n_out, weights: self.values(n_terms * n_out, 0.0, (3.0 / n_terms as f32).sqrt()) }
    }

    fn norm(&mut self, n_channels: usize) -> Norm {
        Norm { scale: self.values(n_channels, 1.0, 0.2), bias: self.values(n_channels, 0.0, 0.2) }
    }

    fn pooling(&mut self, width: usize, n_in: usize, n_pooled: usize, n_main: usize) -> Pooling {
        let (conv, norm) = (self.layer(width, n_in, n_pooled), self.norm(n_pooled));
        Pooling { conv, norm, mix: self.layer(1, 3 * n_pooled, n_main) }
    }
}
