//! Markers, and which of them a stretch of playing time crosses.
//!
//! Playing time never wraps: leg `n` of a clip spans `n * duration ..= (n + 1) * duration`. A playback asks about each
//! instant of it once, so each crossing is found once, however the steps fall.

use serde::{Deserialize, Serialize};

use super::clip::{Clip, Looping, Time};

/// A clip that is far shorter than a step fires the markers of its last legs only.
pub const MAX_LEGS_PER_STEP: u64 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Policy {
    Fire,
    Skip,
    /// Silent, but its window follows.
    State,
    /// Only if it has not fired since the clip began.
    Once,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum JumpKind {
    Seek,
    Skip,
    Restore,
}

/// One end of a window.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Edge {
    pub window: u8,
    pub opens: bool,
    /// The window just before this marker, which is what the way back returns it to.
    pub was_open: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Marker {
    pub at: Time,
    /// None is not announced on the node.
    pub name: Option<Box<str>>,
    /// It only moves its window.
    pub is_silent: bool,
    pub edge: Option<Edge>,
    /// It fires once in a leg, however the playback jumps about.
    pub is_irreversible: bool,
    /// In the legs after the first.
    pub on_loop: Policy,
    /// By [`JumpKind`], for a jump that asks for markers.
    pub on_jump: [Policy; 3],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Window {
    /// None is a `shape` track, which is not announced.
    pub name: Option<Box<str>>,
    pub target: Option<Box<str>>,
    pub area: Option<Box<str>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crossing {
    pub marker: usize,
    pub leg: u64,
    pub is_backward: bool,
    /// False where the clip's markers do not fire: on the way back, or for the second time at a turn.
    pub counts: bool,
}

impl Clip {
    /// Visits the markers in `from..=to` of playing time, in the order that they are met.
    pub fn crossings(&self, looping: Looping, from: Time, to: Time, mut visit: impl FnMut(Crossing)) {
        if self.markers.is_empty() || from > to {
            return;
        }
        let duration = self.duration;
        let last_leg = if looping == Looping::Once { 0 } else { to / duration };
        let first_leg = (from.saturating_sub(1) / duration).max(last_leg.saturating_sub(MAX_LEGS_PER_STEP));
        for leg in first_leg..=last_leg {
            let (start, end) = (from.saturating_sub(leg * duration), (to - leg * duration).min(duration));
            let is_backward = looping == Looping::PingPong && leg % 2 == 1;
            let (low, high) = if is_backward { (duration - end, duration - start) } else { (start, end) };
            let first = self.markers.partition_point(|marker| marker.at < low);
            let n_markers = self.markers[first..].partition_point(|marker| marker.at <= high);
            for step in 0..n_markers {
                let marker = first + if is_backward { n_markers - 1 - step } else { step };
                let turn_at = if is_backward { duration } else { 0 };
                let is_turn = looping == Looping::PingPong && leg > 0 && self.markers[marker].at == turn_at;
                let counts = if self.marks_return { !is_turn } else { !is_backward };
                visit(Crossing { marker, leg, is_backward, counts });
            }
        }
    }

    /// The windows, as bits, that are open after playing for `elapsed`.
    pub fn windows_at(&self, looping: Looping, elapsed: Time) -> u64 {
        // A window may span the seam of a loop, so the leg before counts too.
        let from = (elapsed / self.duration).saturating_sub(1) * self.duration;
        let mut open = 0;
        self.crossings(looping, from, elapsed, |crossing| {
            if let Some(edge) = self.markers[crossing.marker].edge {
                open = open & !(1 << edge.window) | u64::from(edge.leaves_open(crossing)) << edge.window;
            }
        });
        open
    }
}

impl Edge {
    pub(super) fn leaves_open(self, crossing: Crossing) -> bool {
        if crossing.is_backward { self.was_open } else { self.opens }
    }
}
