//! What the engine refuses. `docs/limits.md` lists the same figures for authors.

pub const MAX_NODES: usize = 2_000_000;
pub const MAX_DEPTH: usize = 1024;
/// Distinct tags, classes and event names.
pub const MAX_NAMES: usize = 1_000_000;
pub const MAX_TIMERS: usize = 1_000_000;
pub const MAX_SCOPES: usize = 1_000_000;
/// The largest magnitude of a position, size, speed or angle. Sums and squares of these stay finite in `f32`.
pub const MAX_MAGNITUDE: f64 = 1e9;
pub const MAX_TIME_SCALE: f64 = 100.0;
pub const MAX_TICKS_PER_FRAME: f64 = 5.0;
/// Over all the layers of one map.
pub const MAX_MAP_CELLS: u64 = 64_000_000;
pub const MAX_IMAGE_SIDE_PX: u32 = 8192;
