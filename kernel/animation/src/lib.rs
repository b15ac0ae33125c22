//! Curves, and the one sampler that runs every tween natively once it is set up.

mod curve;
mod timeline;
mod tweens;

pub use curve::{Curve, Ease, Shape};
pub use timeline::{Target, Timeline, Track};
pub use tweens::{Cue, CueKind, MAX_TIMELINES, Tweens, add_beat_jobs, add_tick_jobs};
