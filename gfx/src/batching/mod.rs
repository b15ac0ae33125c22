//! From the node columns to an ordered list of draw calls.
//!
//! Quads stay where their job wrote them until the upload, which copies each once. What gets sorted is *runs*:
//! stretches of neighbours in creation order that share a place in the order, so a crowd sorts as one item.

mod crowd;
mod draw_list;
mod draws;
mod nodes;
mod order;
mod shelves;
mod sources;

pub use draw_list::MAX_QUADS;
pub(crate) use draw_list::{DrawList, Piece};
pub(crate) use draws::Space;
pub use draws::{Break, Counts, Draw, Pass, UI_LAYER, UNLIT_LAYER};
pub(crate) use nodes::Batches;
pub(crate) use order::{Key, float_key, integer_key};
use sources::Source;
pub(crate) use sources::Sources;
