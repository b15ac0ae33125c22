//! Go opponents. Knows nothing of GTP, drawing or the engine.
//!
//! A [`Bot`] runs an [`Engine`] on the background lane and hands out a [`Thinking`] to watch, cancel or wait for.
//!
//! Invariant: every move given is legal, and repeats no earlier position whoever was to play then.

mod avoid;
mod bot;
mod finish;
mod level;
pub mod net;
pub mod playout;
mod search;
mod simple;
mod uct;

pub use avoid::Avoid;
pub use bot::{Bot, GameOver, Thinking};
pub use finish::Finish;
pub use level::Level;
pub use search::{Budget, Candidate, Detail, Engine, Halt, Progress, Report, Request, Search, playable_points};
pub use simple::{Reason, SimpleLevel, simple_move};
pub use uct::{MAX_SIMULATIONS, Uct};
