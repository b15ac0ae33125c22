//! Parses a model file. Sizes are bounded before they are used; whether layers fit together is checked afterwards.

use std::str::FromStr;

use super::{ARRAY_MARK, ModelCode, ModelError, VERSION};
use crate::net::model::{MAX_BLOCKS, MAX_CHANNELS, MAX_WIDTH};
use crate::net::{Block, Layer, Model, N_GLOBALS, N_PLANES, Norm, PolicyHead, Pooling, ValueHead};

type Result<T> = std::result::Result<T, ModelError>;

const MAX_WORD_BYTES: usize = 200;

pub(super) fn model(bytes: &[u8]) -> Result<Model> {
    let mut file = Reader { bytes, offset: 0 };
    let name = file.word()?.to_owned();
    file.exactly(VERSION, "the version")?;
    file.exactly(N_PLANES, "the number of planes")?;
    file.exactly(N_GLOBALS, "the number of global inputs")?;
    file.word()?;
    let n_blocks = file.count(MAX_BLOCKS, "blocks")?;
    // These numbers of channels are repeated by each layer.
    for _ in 0..5 {
        file.number::<u32>()?;
    }
    let (from_planes, from_globals) = (file.conv()?, file.matrix()?);
    let blocks = (0..n_blocks).map(|_| file.block()).collect::<Result<_>>()?;
    let (norm, policy, value) = (file.norm()?, file.policy()?, file.value()?);
    if !file.rest().is_empty() {
        return Err(file.error(ModelCode::Format, "the file goes on after the model"));
    }
    Ok(Model { name, from_planes, from_globals, blocks, norm, policy, value })
}

struct Reader<'a> {
    bytes: &'a [u8],
    offset: usize,
}

impl<'a> Reader<'a> {
    fn error(&self, code: ModelCode, message: &str) -> ModelError {
        ModelError::new(code, format!("{message} (offset {})", self.offset))
    }

    /// Skips white space.
    fn rest(&mut self) -> &'a [u8] {
        let rest = self.bytes[self.offset..].trim_ascii_start();
        self.offset = self.bytes.len() - rest.len();
        rest
    }

    fn word(&mut self) -> Result<&'a str> {
        let rest = self.rest();
        let length = rest.iter().take(MAX_WORD_BYTES).take_while(|byte| byte.is_ascii_graphic()).count();
        match str::from_utf8(&rest[..length]) {
            Ok(word) if rest.get(length).is_some_and(u8::is_ascii_whitespace) => {
                self.offset += length;
                Ok(word)
            }
            _ if length == rest.len() => Err(self.error(ModelCode::Format, "the file ends too early")),
            _ => Err(self.error(ModelCode::Format, "not a KataGo model: expected a name or a number")),
        }
    }

    fn number<T: FromStr>(&mut self) -> Result<T> {
        let word = self.word()?;
        let refuse = |_| self.error(ModelCode::Format, &format!("not a KataGo model: expected a number, not {word:?}"));
        word.parse().map_err(refuse)
    }

    fn exactly(&mut self, wanted: usize, what: &str) -> Result<()> {
        match self.number::<usize>()? {
            found if found == wanted => Ok(()),
            found => Err(self.error(ModelCode::Unsupported, &format!("{what} must be {wanted}, not {found}"))),
        }
    }

    fn count(&mut self, max: usize, what: &str) -> Result<usize> {
        match self.number()? {
            count if count <= max => Ok(count),
            count => Err(self.error(ModelCode::Limit, &format!("{count} {what}, but the limit is {max}"))),
        }
    }

    fn array(&mut self, count: usize) -> Result<Vec<f32>> {
        let Some(rest) = self.rest().strip_prefix(ARRAY_MARK.as_bytes()) else {
            return Err(self.error(ModelCode::Format, "expected binary weights, as in a .bin or .bin.gz model"));
        };
        let values = rest.as_chunks().0.get(..count);
        let values = values.ok_or_else(|| self.error(ModelCode::Format, "the file ends too early"))?;
        self.offset += ARRAY_MARK.len() + size_of_val(values);
        Ok(values.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect())
    }

    fn conv(&mut self) -> Result<Layer> {
        self.word()?;
        let width = self.count(MAX_WIDTH, "points across a convolution")?;
        self.exactly(width, "the other side of a convolution")?;
        let (n_in, n_out) = (self.count(MAX_CHANNELS, "channels")?, self.count(MAX_CHANNELS, "channels")?);
        self.exactly(1, "dilation")?;
        self.exactly(1, "dilation")?;
        Ok(Layer { width, n_in, n_out, weights: self.array(width * width * n_in * n_out)? })
    }

    fn matrix(&mut self) -> Result<Layer> {
        self.word()?;
        let (n_in, n_out) = (self.count(3 * MAX_CHANNELS, "inputs")?, self.count(MAX_CHANNELS, "outputs")?);
        Ok(Layer { width: 1, n_in, n_out, weights: self.array(n_in * n_out)? })
    }

    fn bias(&mut self) -> Result<Vec<f32>> {
        self.word()?;
        let count = self.count(MAX_CHANNELS, "channels")?;
        self.array(count)
    }

    /// A batch norm, and the name of the ReLU after it.
    fn norm(&mut self) -> Result<Norm> {
        self.word()?;
        let (count, epsilon) = (self.count(MAX_CHANNELS, "channels")?, self.number::<f32>()?);
        let (has_scale, has_bias) = (self.number::<u8>()? != 0, self.number::<u8>()? != 0);
        let (mean, variance) = (self.array(count)?, self.array(count)?);
        let mut scale = if has_scale { self.array(count)? } else { vec![1.0; count] };
        let mut bias = if has_bias { self.array(count)? } else { vec![0.0; count] };
        for channel in 0..count {
            scale[channel] /= (variance[channel] + epsilon).sqrt();
            bias[channel] -= mean[channel] * scale[channel];
        }
        self.word()?;
        Ok(Norm { scale, bias })
    }

    fn pooling(&mut self) -> Result<Pooling> {
        Ok(Pooling { conv: self.conv()?, norm: self.norm()?, mix: self.matrix()? })
    }

    fn block(&mut self) -> Result<Block> {
        let pools = match self.word()? {
            "ordinary_block" => false,
            "gpool_block" => true,
            kind => return Err(self.error(ModelCode::Unsupported, &format!("{kind:?} is not a known kind of block"))),
        };
        self.word()?;
        Ok(Block {
            norm_in: self.norm()?,
            conv_in: self.conv()?,
            pooling: pools.then(|| self.pooling()).transpose()?,
            norm_out: self.norm()?,
            conv_out: self.conv()?,
        })
    }

    fn policy(&mut self) -> Result<PolicyHead> {
        self.word()?;
        let (conv, pooling, norm) = (self.conv()?, self.pooling()?, self.norm()?);
        Ok(PolicyHead { conv, pooling, norm, points: self.conv()?, pass: self.matrix()? })
    }

    fn value(&mut self) -> Result<ValueHead> {
        self.word()?;
        let (conv, norm, hidden, hidden_bias) = (self.conv()?, self.norm()?, self.matrix()?, self.bias()?);
        self.word()?;
        let (outcome, outcome_bias, score, score_bias) = (self.matrix()?, self.bias()?, self.matrix()?, self.bias()?);
        let ownership = self.conv()?;
        Ok(ValueHead { conv, norm, hidden, hidden_bias, outcome, outcome_bias, score, score_bias, ownership })
    }
}
