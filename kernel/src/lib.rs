//! The state that every part of the engine shares: nodes as columns, clocks, timers, input, the camera and tiles.
//! Knows nothing of script, physics or drawing.
//!
//! Each store's serde implementation is its one visitor, for snapshots and hashes alike. It covers gameplay state
//! only: whatever depends on the frame rate is marked `skip`.

pub mod camera;
pub mod clock;
pub mod color;
pub mod diagnostics;
pub mod events;
pub mod geometry;
pub mod input;
pub mod limits;
pub mod nodes;
pub mod random;
pub mod store;
pub mod symbols;
pub mod tiles;
pub mod timers;

pub use color::Color;
pub use diagnostics::{Code, Error, Result};
pub use geometry::{Aabb, Pose, Rotation};
pub use glam::{IVec2, UVec2, Vec2};
pub use nodes::{NodeId, Nodes, Row};
pub use store::Store;
pub use symbols::Symbol;

#[derive(serde::Serialize, serde::Deserialize)]
pub struct Core {
    pub nodes: Nodes,
    pub clock: clock::Clock,
    pub timers: timers::Timers,
    pub random: random::Streams,
    pub camera: camera::Camera,
    pub tilemaps: Store<tiles::TileMap>,
    #[serde(skip)]
    pub input: input::Input,
}

impl Core {
    pub fn new(seed: u32, view_size: Vec2) -> Self {
        Self {
            nodes: Nodes::default(),
            clock: clock::Clock::default(),
            timers: timers::Timers::default(),
            random: random::Streams::new(seed),
            camera: camera::Camera::new(view_size),
            tilemaps: Store::default(),
            input: input::Input::default(),
        }
    }
}
