//! The work-stealing job system: a [`Graph`] ordered by declared access, parallel loops and a background lane.
//!
//! Invariant: what a graph or loop computes never depends on the number of workers or on timing. Conflicting jobs
//! run in the order they were added, and chunk boundaries come from the caller alone.
//!
//! Frame work forks with `rayon::join`, whose tasks live on the stack, so a frame allocates nothing here.

mod access;
mod background;
mod blocking;
mod graph;
mod loops;
mod pool;
pub mod simd;

pub use access::{Access, Field, Has};
pub use background::{Lane, Slice, Task};
pub use graph::Graph;
pub use loops::{Disjoint, Outputs};
pub use pool::{Jobs, MAX_WORKERS};
