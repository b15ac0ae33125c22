//! Drawing. Frame jobs turn the kernel's columns into quads on the [`Stage`], and the [`Renderer`] hands them to wgpu.
//!
//! Invariant: a frame job writes only what serde skips, so drawing never changes the state of the game.

mod accents;
mod batching;
mod gpu;
mod instance;
pub mod lights;
mod moment;
pub mod particles;
mod per_view;
mod settings;
mod stage;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod text;
mod tiles;
mod veil;

pub use accents::Accents;
pub use batching::{Counts, MAX_QUADS, UNLIT_LAYER};
pub use gpu::{Backend, Drawn, Renderer, Target, Window};
pub use instance::Instance;
pub use settings::{Background, Order, Settings};
pub use stage::{Stage, add_frame_jobs, add_tick_jobs};
pub use text::{Align, DEFAULT_FONT_PX, MAX_TEXT_BYTES, Text, Texts};
pub use veil::{Transition, Veil};
