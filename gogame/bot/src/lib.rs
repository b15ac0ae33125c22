//! Go opponents. Knows nothing of GTP, drawing or the engine.
//!
//! A [`Bot`] runs an [`Engine`] on the background lane and hands out a [`Thinking`] to watch, cancel or wait for.
//!
//! Invariant: every move given is legal, and repeats no earlier position whoever was to play then.

mod bot;
pub mod playout;
mod search;

pub use bot::{Bot, GameOver, Thinking};
pub use search::{Budget, Candidate, Detail, Engine, Halt, Progress, Report, Request, Search, playable_points};
