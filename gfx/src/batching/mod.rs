//! From the node columns to an ordered list of draw calls.
//!
//! Quads stay where their job wrote them until the upload, which copies each once. What gets sorted is *runs*:
//! stretches of neighbours in creation order that share a place in the order, so a crowd sorts as one item.

mod draw_list;
mod nodes;
mod order;

pub use draw_list::{Counts, MAX_QUADS, UNLIT_LAYER};
pub(crate) use draw_list::{Draw, DrawList, Piece, Sources, Space};
pub(crate) use nodes::Batches;
