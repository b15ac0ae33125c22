//! Writes a model so that reading it gives the same weights, bit for bit.

use super::{ARRAY_MARK, VERSION};
use crate::net::{Layer, Model, N_GLOBALS, N_PLANES, Norm, Pooling};

impl Model {
    /// The contents of a `.bin` file. The name must be one word.
    pub fn to_bytes(&self) -> Vec<u8> {
        let Self { name, blocks, policy, value, .. } = self;
        let n_channels = self.from_planes.n_out;
        let n_pooled = blocks.iter().find_map(|block| block.pooling.as_ref()).map_or(0, |pooling| pooling.conv.n_out);
        let n_main = n_channels.saturating_sub(n_pooled);
        let mut file = Writer(Vec::new());
        file.line(&format!("{name} {VERSION} {N_PLANES} {N_GLOBALS}"));
        file.line(&format!("trunk {} {n_channels} {n_channels} {n_main} {n_pooled} {n_pooled}", blocks.len()));
        file.conv(&self.from_planes).matrix(&self.from_globals);
        for block in blocks {
            file.line(if block.pooling.is_some() { "gpool_block block" } else { "ordinary_block block" });
            file.norm(&block.norm_in).conv(&block.conv_in);
            if let Some(pooling) = &block.pooling {
                file.pooling(pooling);
            }
            file.norm(&block.norm_out).conv(&block.conv_out);
        }
        file.norm(&self.norm).line("policy").conv(&policy.conv).pooling(&policy.pooling).norm(&policy.norm);
        file.conv(&policy.points).matrix(&policy.pass);
        file.line("value").conv(&value.conv).norm(&value.norm);
        file.matrix(&value.hidden).bias(&value.hidden_bias).line("relu");
        file.matrix(&value.outcome).bias(&value.outcome_bias).matrix(&value.score).bias(&value.score_bias);
        file.conv(&value.ownership);
        file.0
    }
}

struct Writer(Vec<u8>);

impl Writer {
    fn line(&mut self, text: &str) -> &mut Self {
        self.0.extend(text.bytes().chain([b'\n']));
        self
    }

    fn array(&mut self, values: &[f32]) -> &mut Self {
        self.0.extend(ARRAY_MARK.bytes().chain(values.iter().flat_map(|value| value.to_le_bytes())));
        self.line("")
    }

    fn conv(&mut self, Layer { width, n_in, n_out, weights }: &Layer) -> &mut Self {
        self.line(&format!("conv {width} {width} {n_in} {n_out} 1 1")).array(weights)
    }

    fn matrix(&mut self, Layer { n_in, n_out, weights, .. }: &Layer) -> &mut Self {
        self.line(&format!("matrix {n_in} {n_out}")).array(weights)
    }

    fn bias(&mut self, values: &[f32]) -> &mut Self {
        self.line(&format!("bias {}", values.len())).array(values)
    }

    fn norm(&mut self, Norm { scale, bias }: &Norm) -> &mut Self {
        let count = scale.len();
        self.line(&format!("norm {count} 1e-20 1 1")).array(&vec![0.0; count]).array(&vec![1.0; count]);
        self.array(scale).array(bias).line("relu")
    }

    fn pooling(&mut self, pooling: &Pooling) -> &mut Self {
        self.conv(&pooling.conv).norm(&pooling.norm).matrix(&pooling.mix)
    }
}
