//! SGF: read as servers and old programs write it, and written as FF\[4\] in UTF-8.
//!
//! Invariant: reading what [`write()`] gives yields an equal game. No step recurses, and time grows with the text alone.

mod decode;
mod habits;
mod loader;
mod meaning;
mod tokens;
mod values;
mod writer;

pub use decode::decode;
pub use loader::parse;
pub use writer::write;

use crate::{Game, Result};

/// Every game of a file, which holds at least one.
pub fn read(bytes: &[u8]) -> Result<Vec<Game>> {
    parse(&decode(bytes, None)?)
}
