//! Drawing. Frame jobs turn the kernel's columns into quads on the [`Stage`], and the [`Renderer`] hands them to wgpu.
//!
//! Invariant: a frame job writes only what serde skips, so drawing never changes the state of the game.

mod accents;
mod batching;
mod fit;
pub mod fx;
mod gpu;
mod instance;
pub mod lights;
mod moment;
mod overlays;
pub mod particles;
mod per_view;
mod planes;
mod post;
mod settings;
pub mod shaders;
mod sketch;
mod slices;
mod snap;
mod stage;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod text;
mod tiles;
mod veil;

pub use accents::Accents;
pub use batching::{Break, Counts, Draw, MAX_QUADS, Pass, UI_LAYER, UNLIT_LAYER};
pub use fit::{Area, Resolution, screen_area};
pub use gpu::{Backend, Drawn, PASS_NAMES, PassTimes, Renderer, Target, Window};
pub use instance::Instance;
pub use overlays::Overlays;
pub use planes::{Parallax, Plane};
pub use post::{Grading, MAX_SCREEN_EFFECTS, Post, ScreenEffect};
pub use settings::{Background, Filter, Order, Settings};
pub use sketch::{MAX_SKETCHED, Pen, Sketch, Sketches};
pub use slices::Insets;
pub use stage::{Stage, add_frame_jobs, add_tick_jobs};
pub use text::{Align, FontId, Fonts, MAX_TEXT_BYTES, Style, Text, Texts};
pub use veil::{Transition, Veil};
