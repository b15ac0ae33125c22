//! Gradient descent on a [`Model`](sente_go_bot::net::Model), in `f32`. Knows nothing of files.
//!
//! A gradient, and each of the optimiser's averages, is another model of the same shape.
//!
//! Invariant: a result depends only on its inputs and the instruction set, never on the number of workers.

mod layers;
mod loss;
mod matrix;
mod optimiser;
mod passes;
#[cfg(test)]
mod tests;
mod weights;
mod winograd;

pub use loss::Figures;
pub use optimiser::{Optimiser, Rates};
pub use passes::{gradient, measure};
pub use weights::{blend, initial, n_weights, zeros_like};
