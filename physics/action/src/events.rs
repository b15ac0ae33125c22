//! What controllers and behaviours tell the game.

use glam::Vec2;
use sente_kernel::nodes::Owner;

use crate::behaviours::Turn;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Expiry {
    Time,
    Range,
    Wall,
    Body,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Notice {
    Jump {
        speed_px_s: f32,
        is_in_air: bool,
    },
    Land {
        speed_px_s: f32,
        floor: Owner,
    },
    Fire,
    Turn {
        direction: f32,
        turn: Turn,
    },
    Spot(Owner),
    Lose(Owner),
    Reach(Owner),
    Bounce {
        normal: Vec2,
        n_left: u32,
    },
    /// The node is to be removed, unless the game gives it more time or another flight.
    Expire(Expiry),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event {
    pub node: Owner,
    pub notice: Notice,
}
