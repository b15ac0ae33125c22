//! Neural networks, and the tree search that they guide.
//!
//! A [`Model`] is a network's weights as trained. [`Features`] are what it sees of a board, and an [`Evaluation`] is
//! what it answers. [`Model::evaluate`] is the plain reference; a [`Network`] is the model made fast, and an
//! [`Evaluator`] runs it. [`NetEngine`] searches with one.

mod evaluation;
mod fast;
mod features;
mod file;
mod model;
mod reference;
mod search;
#[cfg(test)]
mod tests;

pub use evaluation::Evaluation;
pub use fast::{Evaluator, Network};
pub use features::{Features, N_GLOBALS, N_PLANES, Symmetry};
pub use file::{ModelCode, ModelError};
pub use model::{Block, Layer, Model, Norm, PolicyHead, Pooling, Shape, ValueHead};
pub use search::NetEngine;

const MAX_POINTS: usize = (sente_go_rules::limits::MAX_SIZE as usize).pow(2);
