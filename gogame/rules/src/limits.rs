//! What the crate refuses. `docs/go-rules.md` lists the same figures.

pub const MIN_SIZE: u8 = 2;
pub const MAX_SIZE: u8 = 19;
/// In points, either way.
pub const MAX_KOMI: f32 = 1000.0;
pub const MAX_SGF_BYTES: usize = 64 << 20;
pub const MAX_SGF_GAMES: usize = 100_000;
/// Over all the games of one file. Variations may nest as deep as this.
pub const MAX_SGF_NODES: usize = 2_000_000;
/// On one node; a property may have any number of values.
pub const MAX_SGF_PROPERTIES: usize = 256;
