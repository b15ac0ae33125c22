//! Sound. It reads the game and never writes to it, and none of it is in a snapshot.
//!
//! [`Audio`] is the game's side. It knows what should be playing from its own clock, and answers every question. It
//! sends commands to the mixer, which runs in the device's callback, or on the game's thread when there is to be no
//! device. The two share only wait-free rings and counters.

mod desk;
mod files;
mod kernels;
mod mixer;
mod output;
#[cfg(test)]
mod tests;

pub use desk::{Audio, Channel, Grid, Hold, MAX_CHANNELS, Place, Play, Playing, Spot, Stealing, Tempo};
pub use files::{EXTENSIONS, Sound, Sounds};
pub use mixer::{Bus, EffectSpec, Fade, MAX_BUSES};
pub use output::{DeviceState, Output, WavFile};

/// Of the mix, whatever the device's is.
pub const RATE_HZ: u32 = 48_000;
/// A beat of the engine's clock.
pub const FRAMES_PER_BEAT: usize = 800;

pub fn frames_from_ms(ms: f64) -> u32 {
    (ms * f64::from(RATE_HZ) / 1000.0).round() as u32
}
