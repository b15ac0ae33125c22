//! Turns frames of any length into fixed steps.
//!
//! There are two kinds. A *beat* comes 60 times a real second, and drives what ignores pause: the camera, and the
//! countdowns of hit-stop and slow motion. A *tick* comes 60 times a second of game time, and drives the simulation.
//! At normal speed they coincide. Each step's instant is worked out from the step before, never from a frame's, so the
//! sequence of steps is the same at every frame rate.
//!
//! A step runs as soon as a frame reaches into the span that it covers, and the frame draws part of the way to its
//! result. So at 60 frames a second a frame shows exactly what script reads.

use serde::{Deserialize, Serialize};

use crate::limits::MAX_TICKS_PER_FRAME;

pub const TICKS_PER_S: f64 = 60.0;
pub const TICK_S: f64 = 1.0 / TICKS_PER_S;
/// Absorbs the rounding of summed frame lengths, in ticks.
const SLACK: f64 = 1e-6;

pub fn ticks_from_ms(ms: f64) -> f64 {
    ms * TICKS_PER_S / 1000.0
}

/// The whole number of steps after which a span of `ticks` is over.
pub fn whole_ticks(ticks: f64) -> u64 {
    (ticks - SLACK).ceil() as u64
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    pub is_tick: bool,
    pub is_beat: bool,
}

/// What time something runs on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Domain {
    /// Ticks.
    #[default]
    Simulation,
    /// Beats, unless a lock stops these too.
    Presentation,
    /// Every beat.
    Ui,
}

impl Domain {
    pub const ALL: [Self; 3] = [Self::Simulation, Self::Presentation, Self::Ui];
}

/// A pause that only its holder can end.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Lock {
    id: u32,
    stops_presentation: bool,
}

/// A hit-stop (factor 0) or a slow motion.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Hold {
    id: u32,
    factor: f64,
    until_beat: u64,
}

#[derive(Clone, Copy, Default)]
pub struct FrameTime {
    /// Frames begun.
    pub count: u64,
    /// Real and unscaled.
    pub dt_s: f64,
    pub real_s: f64,
    /// Smoothed.
    pub fps: f64,
    /// From the last step to the end of this frame, in beats.
    ahead: f64,
}

#[derive(Serialize, Deserialize)]
pub struct Clock {
    tick: u64,
    beat: u64,
    presentation_beat: u64,
    /// How far each kind of step had come towards its next one, at the last step.
    tick_progress: f64,
    beat_progress: f64,
    /// The plain switch. [`Clock::is_paused`] counts the locks too.
    pub paused: bool,
    locks: Vec<Lock>,
    /// The game's own time scale.
    pub scale: f64,
    holds: Vec<Hold>,
    last_hold_id: u32,
    #[serde(skip)]
    pub frame: FrameTime,
}

impl Default for Clock {
    fn default() -> Self {
        Self {
            tick: 0,
            beat: 0,
            presentation_beat: 0,
            locks: Vec::new(),
            tick_progress: 1.0,
            beat_progress: 1.0,
            paused: false,
            scale: 1.0,
            holds: Vec::new(),
            last_hold_id: 0,
            frame: FrameTime::default(),
        }
    }
}

/// Reads a length within a microsecond of 1/n s, or of n ticks, as exactly that, however many digits were typed.
fn snapped_to_rate(dt_s: f64) -> f64 {
    let candidates = [(dt_s * TICKS_PER_S).round() * TICK_S, 1.0 / (1.0 / dt_s).round()];
    candidates.into_iter().find(|exact| (exact - dt_s).abs() <= 1e-6).unwrap_or(dt_s)
}

impl Clock {
    /// Time past the catch-up cap is dropped, so one slow frame cannot cause another.
    pub fn begin_frame(&mut self, dt_s: f64) {
        let frame = &mut self.frame;
        let dt_s = snapped_to_rate(dt_s);
        if dt_s > 0.0 {
            frame.fps = if frame.fps == 0.0 { 1.0 / dt_s } else { 1.0 / (0.9 / frame.fps + 0.1 * dt_s) };
        }
        frame.count += 1;
        frame.dt_s = dt_s.min(MAX_TICKS_PER_FRAME * TICK_S);
        frame.real_s += dt_s;
        frame.ahead += frame.dt_s * TICKS_PER_S;
    }

    /// Makes a restored clock go on within the frames of the running one, as if a frame had just ended.
    pub fn resume_from(&mut self, running: &Self) {
        self.frame = FrameTime { ahead: 1.0 - self.beat_progress, ..running.frame };
    }

    /// The next step that falls within this frame.
    pub fn next_step(&mut self) -> Option<Step> {
        let speed = self.speed();
        if speed == 1.0 {
            // Slow motion leaves the two kinds out of phase.
            self.tick_progress = self.beat_progress;
        }
        let to_beat = 1.0 - self.beat_progress;
        let to_tick = if speed > 0.0 { (1.0 - self.tick_progress) / speed } else { f64::INFINITY };
        let wait = to_beat.min(to_tick);
        if wait > self.frame.ahead - SLACK {
            return None;
        }
        self.frame.ahead -= wait;
        let step = Step { is_tick: to_tick <= wait + SLACK, is_beat: to_beat <= wait + SLACK };
        self.tick_progress = if step.is_tick { 0.0 } else { self.tick_progress + wait * speed };
        self.beat_progress = if step.is_beat { 0.0 } else { self.beat_progress + wait };
        self.tick += u64::from(step.is_tick);
        self.beat += u64::from(step.is_beat);
        self.presentation_beat += u64::from(step.is_beat && self.runs(Domain::Presentation));
        self.holds.retain(|hold| hold.until_beat > self.beat);
        Some(step)
    }

    /// Game seconds per real second.
    pub fn speed(&self) -> f64 {
        if self.is_paused() { 0.0 } else { self.scale * self.holds.iter().map(|hold| hold.factor).fold(1.0, f64::min) }
    }

    pub fn is_paused(&self) -> bool {
        self.paused || !self.locks.is_empty()
    }

    pub fn runs(&self, domain: Domain) -> bool {
        match domain {
            Domain::Simulation => self.speed() > 0.0,
            Domain::Presentation => !self.locks.iter().any(|lock| lock.stops_presentation),
            Domain::Ui => true,
        }
    }

    /// The steps that a domain has begun, each of 1/60 s.
    pub fn steps(&self, domain: Domain) -> u64 {
        match domain {
            Domain::Simulation => self.tick,
            Domain::Presentation => self.presentation_beat,
            Domain::Ui => self.beat,
        }
    }

    /// Ticks begun.
    #[inline]
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// Beats begun.
    pub fn beat(&self) -> u64 {
        self.beat
    }

    /// Game time at the last tick.
    pub fn game_s(&self) -> f64 {
        self.tick as f64 / TICKS_PER_S
    }

    /// Real time at the last beat, less what the catch-up cap dropped.
    pub fn beat_s(&self) -> f64 {
        self.beat as f64 / TICKS_PER_S
    }

    /// How far a frame draws nodes from the tick before towards the last one. While time stands still at a tick, that
    /// tick is shown, and not the one before it.
    pub fn tick_blend(&self) -> f32 {
        self.blend_after(self.frame.ahead)
    }

    /// What [`tick_blend`](Self::tick_blend) will be when the next beat comes.
    pub fn tick_blend_at_next_beat(&self) -> f32 {
        self.blend_after(1.0 - self.beat_progress)
    }

    fn blend_after(&self, beats: f64) -> f32 {
        match self.speed() {
            0.0 if self.tick_progress == 0.0 => 1.0,
            speed => (self.tick_progress + beats * speed).clamp(0.0, 1.0) as f32,
        }
    }

    /// The same for what steps on the beat.
    pub fn beat_blend(&self) -> f32 {
        (self.beat_progress + self.frame.ahead).clamp(0.0, 1.0) as f32
    }

    /// Multiplies the speed by `factor` for some beats. Of several holds the slowest counts.
    pub fn hold(&mut self, factor: f64, n_beats: u64) -> u32 {
        self.last_hold_id = self.last_hold_id.wrapping_add(1);
        self.holds.push(Hold { id: self.last_hold_id, factor, until_beat: self.beat.saturating_add(n_beats.max(1)) });
        self.last_hold_id
    }

    /// Pauses until the id is released.
    pub fn lock(&mut self, stops_presentation: bool) -> u32 {
        self.last_hold_id = self.last_hold_id.wrapping_add(1);
        self.locks.push(Lock { id: self.last_hold_id, stops_presentation });
        self.last_hold_id
    }

    /// Ends a hold or a lock.
    pub fn release_hold(&mut self, id: u32) {
        self.holds.retain(|hold| hold.id != id);
        self.locks.retain(|lock| lock.id != id);
    }

    /// Ends the plain pause, hit-stops and slow motion. Locks stay with their holders.
    pub fn resume_fully(&mut self) {
        self.paused = false;
        self.holds.clear();
    }

    pub fn unfreeze(&mut self) {
        self.holds.retain(|hold| hold.factor > 0.0);
    }

    pub fn frozen_beats_left(&self) -> u64 {
        self.holds.iter().filter(|hold| hold.factor == 0.0).map(|hold| hold.until_beat - self.beat).max().unwrap_or(0)
    }
}
