//! Fast inference: convolutions as 16-bit integer matrix products, with SIMD chosen at run time.
//!
//! AVX2 multiplies 16-bit integers as fast as 8-bit ones, once both are summed in 32 bits. The extra bits leave room for
//! Winograd's transform, which needs under a third of the products.
//!
//! Invariant: an answer has the same bits on every instruction set and in every batch. Integer sums are exact, floats
//! are combined lane by lane in a fixed order without FMA, and each position is quantised by its own largest value.

mod evaluator;
mod lanes;
mod matrix;
mod network;
mod stem;
mod winograd;

pub use evaluator::Evaluator;
pub use network::Network;
