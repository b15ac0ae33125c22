//! The state that every part of the engine shares: nodes as columns, clocks, timers, input, the camera and tiles.
//! Knows nothing of script, physics or drawing.
//!
//! Each store's serde implementation is its one visitor, for snapshots and hashes alike. It covers gameplay state
//! only: whatever depends on the frame rate is marked `skip`.

pub mod activation;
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
pub mod scopes;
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
    /// In game time.
    pub timers: timers::Timers,
    presentation_timers: timers::Timers,
    ui_timers: timers::Timers,
    pub activation: activation::Activation,
    pub random: random::Streams,
    pub camera: camera::Camera,
    pub tilemaps: Store<tiles::TileMap>,
    #[serde(skip)]
    pub input: input::Input,
}

impl Core {
    /// In the order of [`Domain::ALL`](clock::Domain::ALL).
    pub fn all_timers(&mut self) -> [&mut timers::Timers; 3] {
        [&mut self.timers, &mut self.presentation_timers, &mut self.ui_timers]
    }

    /// A domain's timers, and the nodes that may own them.
    #[inline]
    pub fn timers_of(&mut self, domain: clock::Domain) -> (&mut timers::Timers, &Nodes) {
        let timers = match domain {
            clock::Domain::Simulation => &mut self.timers,
            clock::Domain::Presentation => &mut self.presentation_timers,
            clock::Domain::Ui => &mut self.ui_timers,
        };
        (timers, &self.nodes)
    }

    pub fn new(seed: u32, view_size: Vec2) -> Self {
        Self {
            nodes: Nodes::default(),
            clock: clock::Clock::default(),
            timers: timers::Timers::default(),
            presentation_timers: timers::Timers::default(),
            ui_timers: timers::Timers::default(),
            activation: activation::Activation::default(),
            random: random::Streams::new(seed),
            camera: camera::Camera::new(view_size),
            tilemaps: Store::default(),
            input: input::Input::default(),
        }
    }
}
