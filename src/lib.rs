//! Sente: the frame loop, and the two ways to drive it, in a window and headless.

pub mod cli;
mod engine;
mod headless;
mod project;
mod schedule;
mod session;
mod settings;
mod tools;
mod window;

pub use engine::{Engine, Summary};
pub use sente_gfx::Backend;
pub use sente_kernel::{Code, Error, Result};
pub use sente_script::{STACK_BYTES, Stream};
pub use settings::Settings;
