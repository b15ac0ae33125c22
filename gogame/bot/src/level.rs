//! The six levels.

use std::time::Duration;

use crate::SimpleLevel;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Simple(SimpleLevel),
    /// A tree search, with its time for a move.
    Search(Duration),
}

impl Level {
    /// From 1 to 6.
    pub fn numbered(number: u8) -> Option<Self> {
        Some(match number {
            1 => Self::Simple(SimpleLevel::One),
            2 => Self::Simple(SimpleLevel::Two),
            3 => Self::Simple(SimpleLevel::Three),
            4 => Self::Search(Duration::from_millis(300)),
            5 => Self::Search(Duration::from_millis(800)),
            6 => Self::Search(Duration::from_millis(1500)),
            _ => return None,
        })
    }
}
