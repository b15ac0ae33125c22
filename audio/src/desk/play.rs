//! How a sound is to be played.

use sente_kernel::Vec2;
use sente_kernel::nodes::Owner;
use sente_kernel::scopes::ScopeId;

use crate::mixer::{Bus, Fade};

/// Never used twice, so an old one cannot stop another sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Channel(pub u64);

/// What stops a sound for as long as it lasts. A sound that starts meanwhile plays, as a menu's must.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub enum Hold {
    #[default]
    Never,
    Pause,
    /// A pause too.
    HitStop,
}

/// Which of the least important sounds gives way when every channel is taken.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Stealing {
    #[default]
    Oldest,
    Quietest,
    /// Only one of a lower priority, and then the oldest.
    Lower,
}

#[derive(Clone, Copy, Debug)]
pub struct Tempo {
    pub bpm: f64,
    pub beats_per_bar: f64,
}

/// What a change waits for. Beats and bars count from the start of the file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grid {
    Beat,
    Bar,
    /// The end of the loop, or of the file.
    Loop,
}

#[derive(Clone, Copy)]
pub struct Spot {
    pub point: Vec2,
    /// The point follows it for as long as it lives.
    pub node: Option<Owner>,
}

#[derive(Clone, Copy)]
pub struct Place {
    pub spot: Spot,
    pub reach_px: f32,
}

#[derive(Clone, Copy)]
pub struct Play {
    pub bus: Bus,
    pub volume: f32,
    pub pan: f32,
    pub pitch: f64,
    /// From and to, in seconds. The end may be past the file's.
    pub looped_s: Option<(f64, f64)>,
    pub offset_s: f64,
    /// Its `to` is 1.
    pub fade_in: Fade,
    pub priority: f64,
    /// How many of this file may play at once.
    pub limit: usize,
    /// Music takes no channel, so it is never stolen.
    pub is_music: bool,
    /// None streams music and long files.
    pub streams: Option<bool>,
    pub tempo: Option<Tempo>,
    /// It starts on this grid of that sound.
    pub lead: Option<(Channel, Grid)>,
    pub place: Option<Place>,
    pub hold: Hold,
    pub scope: ScopeId,
}

impl Default for Play {
    fn default() -> Self {
        Self {
            bus: Bus::EFFECTS,
            volume: 1.0,
            pan: 0.0,
            pitch: 1.0,
            looped_s: None,
            offset_s: 0.0,
            fade_in: Fade::linear(1.0, 0),
            priority: 0.0,
            limit: usize::MAX,
            is_music: false,
            streams: None,
            tempo: None,
            lead: None,
            place: None,
            hold: Hold::Never,
            scope: ScopeId::GAME,
        }
    }
}
