//! Programs that drive a game in place of a player.

pub mod agent;
pub mod check;
pub mod test;
