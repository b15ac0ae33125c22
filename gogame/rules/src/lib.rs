//! The rules of Go. This crate alone decides legality and score, and knows nothing of search, drawing or the engine.
//!
//! A [`Position`] is one moment of a game and is `Copy`. A [`Board`] adds the moments before it, for superko and undo.
//! A [`Game`] is a tree of moves with comments and markup, which [`sgf`] reads and writes.

mod board;
mod dead;
mod error;
mod game;
mod handicap;
mod info;
pub mod limits;
mod moves;
mod node;
mod point;
mod point_set;
mod position;
mod property;
mod random;
mod score;
mod seki;
pub mod sgf;

pub use board::Board;
pub use error::{Code, Error, Place, Result};
pub use game::Game;
pub use handicap::{fixed_handicap, max_fixed_handicap, star_points};
pub use moves::{Action, Color, Move, MoveError};
pub use node::{Label, Markup, Node, NodeId, Notes, Setup};
pub use point::Point;
pub use point_set::PointSet;
pub use position::{Group, Position};
pub use property::Property;
pub use random::Rng;
pub use score::{Score, Scoring, default_komi};
pub use seki::{is_false_eye, vital_points};
