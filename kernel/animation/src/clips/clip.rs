//! A clip as data: tracks of keys, markers and windows. It names no node, so any number of players can share it.

use std::sync::Arc;

use sente_kernel::Vec2;
use sente_kernel::clock::Domain;
use sente_kernel::nodes::{Property, Sprite};
use serde::{Deserialize, Serialize};

use super::markers::{Marker, Window};
use crate::Curve;

/// Whole units, in which both a step and a millisecond are exact: no marker is ever missed by rounding.
pub type Time = u64;
pub const TIME_PER_MS: f64 = 60_000.0;
pub const TIME_PER_STEP: f64 = 1_000_000.0;

pub fn time_from_ms(ms: f64) -> Time {
    (ms.clamp(0.0, 1e9) * TIME_PER_MS).round() as Time
}

pub fn ms_from_time(time: Time) -> f64 {
    time as f64 / TIME_PER_MS
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Looping {
    Once,
    Loop,
    /// Each leg takes the clip's duration.
    PingPong,
}

/// What a track writes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Binding {
    /// A follower's pose is its local one.
    Property(Property),
    /// One channel of the colour, from 0 to 255.
    Color(u8),
    Visible,
    /// A frame of the node's sheet.
    Frame,
    /// An index into [`Clip::pictures`].
    Picture,
    Emitting,
    /// Nothing: script reads it from the player.
    Value,
    /// Script gets a cue.
    Script,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Writes on every step.
    Apply,
    Change,
    /// Writes its first value only.
    Once,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Key {
    pub at: Time,
    pub value: f64,
    /// Of the way from the key before.
    pub curve: Curve,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Keys {
    /// Sorted, and never empty.
    Listed(Vec<Key>),
    /// Whole numbers in turn. Without `to` they run to the sheet's last frame, and without `each` they share the clip.
    Counted { from: u32, to: Option<u32>, each: Option<f64>, is_once: bool },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ClipTrack {
    /// A selector or a path from the root. None is the root.
    pub target: Option<Box<str>>,
    pub binding: Binding,
    /// Tells one value or scripted binding from another.
    pub name: Box<str>,
    pub keys: Keys,
    pub is_discrete: bool,
    pub mode: Mode,
    /// What a reset writes. None is whatever the target held when the clip began.
    pub initial: Option<f64>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Picture {
    Frame(u32),
    Sprite(Sprite),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Clip {
    pub name: Arc<str>,
    pub duration: Time,
    pub looping: Looping,
    pub speed: f64,
    pub clock: Domain,
    /// Puts its targets back when it ends or stops.
    pub resets: bool,
    /// Whether its root's death stops it. None leaves that to its windows and markers.
    pub is_mortal: Option<bool>,
    /// Markers fire on the way back of a ping-pong too.
    pub marks_return: bool,
    /// It cannot play without script.
    pub is_scripted: bool,
    pub tracks: Vec<ClipTrack>,
    /// Sorted by time.
    pub markers: Vec<Marker>,
    /// At most 64.
    pub windows: Vec<Window>,
    pub pictures: Vec<Picture>,
    pub pivot: Option<Vec2>,
}

impl Clip {
    /// Frames of a sheet at one a second, so that a playback's speed is its frame rate.
    pub fn of_frames(from: u32, to: u32) -> Self {
        let track = ClipTrack {
            target: None,
            binding: Binding::Frame,
            name: "".into(),
            keys: Keys::Counted { from, to: Some(to), each: None, is_once: true },
            is_discrete: true,
            mode: Mode::Change,
            initial: None,
        };
        Self {
            name: "".into(),
            duration: (Time::from(from.abs_diff(to)) + 1) * time_from_ms(1000.0),
            looping: Looping::Loop,
            speed: 1.0,
            clock: Domain::Simulation,
            resets: false,
            is_mortal: None,
            marks_return: false,
            is_scripted: false,
            tracks: vec![track],
            markers: Vec::new(),
            windows: Vec::new(),
            pictures: Vec::new(),
            pivot: None,
        }
    }

    /// Where a playback stands in the clip after `elapsed`, and whether it is on the way back.
    #[inline]
    pub fn position(&self, looping: Looping, elapsed: Time) -> (Time, bool) {
        let (leg, time) = (elapsed / self.duration, elapsed % self.duration);
        match looping {
            Looping::Once => (elapsed.min(self.duration), false),
            Looping::PingPong if leg % 2 == 1 => (self.duration - time, true),
            _ => (time, false),
        }
    }
}

impl ClipTrack {
    /// The value at `time`, and the first time at which it may differ. `n_frames` is that of the target's sheet.
    #[inline]
    pub(super) fn sample(&self, time: Time, duration: Time, n_frames: u32) -> (f64, Time) {
        match self.keys {
            Keys::Listed(ref keys) => {
                let next = keys.partition_point(|key| key.at <= time);
                match (keys[..next].last(), keys.get(next)) {
                    (Some(left), Some(right)) if self.is_discrete => (left.value, right.at),
                    (Some(left), Some(right)) => {
                        let eased = right.curve.at((time - left.at) as f64 / (right.at - left.at) as f64);
                        (left.value + (right.value - left.value) * eased, time)
                    }
                    (None, Some(first)) => (first.value, first.at),
                    (last, None) => (last.map_or(0.0, |key| key.value), duration),
                }
            }
            Keys::Counted { from, to, each, is_once } => {
                let to = to.unwrap_or(n_frames.saturating_sub(1));
                let count = u64::from(from.abs_diff(to)) + 1;
                let each = each.unwrap_or(duration as f64 / count as f64);
                // One unit early makes up for a rounded duration. The clip's very end still shows the last number.
                let index = ((time + 1).min(duration - 1) as f64 / each) as u64;
                let offset = if is_once { index.min(count - 1) } else { index % count } as u32;
                let next = ((index as f64 + 1.0) * each) as Time;
                (f64::from(if to < from { from - offset } else { from + offset }), next.saturating_sub(2))
            }
        }
    }
}
