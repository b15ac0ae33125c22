//! One run of a clip: its time, its markers and its windows.
//!
//! Invariant: every instant before `uncrossed` has had its markers dealt with, and none after. Only a jump moves it back.

use sente_kernel::Symbol;
use sente_kernel::clock::Domain;
use sente_kernel::nodes::Owner;
use serde::{Deserialize, Serialize};

use super::clip::{Binding, Clip, Looping, TIME_PER_STEP, Time};
use super::effects::{ClipCueKind, Effect, ShapeChange, Sink, Switch};
use super::library::ClipId;
use super::markers::{Crossing, JumpKind, Policy};

pub const MAX_SPEED: f64 = 10_000.0;

/// A track, and one node that it writes.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Channel {
    pub track: u32,
    /// None for a value, or a scripted track, of a player without a root.
    pub target: Option<Owner>,
    /// Of the target's sheet.
    pub n_frames: u32,
    /// What the target held when the clip began.
    pub rest: Option<f64>,
    /// What this channel wrote last, unless another has written there since.
    pub written: Option<f64>,
}

/// A window, and one shape that it switches.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Gate {
    pub window: u8,
    pub target: Owner,
    /// None is the node's body.
    pub area: Option<Symbol>,
    /// It can deal damage, so a preview leaves it off and no clip leaves it on.
    pub is_harmful: bool,
    pub was_on: bool,
    pub is_on: bool,
}

/// A clip's targets, found once, before it plays.
#[derive(Default, Serialize, Deserialize)]
pub struct Bindings {
    pub channels: Vec<Channel>,
    pub gates: Vec<Gate>,
    /// For each marker, one more than the leg in which it last fired.
    pub(super) fired: Vec<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Status {
    Playing,
    Finished,
    /// Ended, but still in the mix for the rest of a cross-fade.
    FadingOut,
}

#[derive(Clone, Copy, Debug)]
pub struct Jump {
    pub kind: JumpKind,
    pub to: Time,
    pub fires: bool,
    pub may_harm: bool,
}

#[derive(Serialize, Deserialize)]
#[repr(C)]
pub struct Playback {
    // A quiet step reads only the first few fields.
    pub(super) elapsed: Time,
    /// Nothing changes, fires or ends before this.
    pub(super) quiet_until: Time,
    pub(super) step: Time,
    pub clock: Domain,
    pub status: Status,
    pub(super) looping: Looping,
    pub resets: bool,
    /// Script keeps something for it, and needs its cues.
    pub is_watched: bool,
    /// Each marker is also a node event of its own name.
    pub emits_names: bool,
    has_finished: bool,
    /// Never used twice.
    pub run: u64,
    pub clip: ClipId,
    pub slot: u32,
    pub(super) speed: f64,
    pub(super) weight: f64,
    /// From 0 to 1, in a cross-fade.
    pub(super) fade: f64,
    pub(super) fade_per_step: f64,
    pub(super) uncrossed: Time,
    /// Windows, as bits.
    open: u64,
    /// Those that opened and closed within the last step.
    pub(super) brief: u64,
    pub bindings: Bindings,
}

impl Playback {
    pub fn new(run: u64, id: ClipId, clip: &Clip, mut bindings: Bindings) -> Self {
        bindings.fired.clear();
        bindings.fired.resize(clip.markers.len(), 0);
        let mut playback = Self {
            elapsed: 0,
            quiet_until: 0,
            step: 0,
            clock: clip.clock,
            status: Status::Playing,
            looping: clip.looping,
            resets: clip.resets,
            is_watched: false,
            emits_names: false,
            has_finished: false,
            run,
            clip: id,
            slot: 0,
            speed: 0.0,
            weight: 1.0,
            fade: 1.0,
            fade_per_step: 0.0,
            uncrossed: 0,
            open: 0,
            brief: 0,
            bindings,
        };
        playback.set_speed(clip.speed);
        playback
    }

    pub fn speed(&self) -> f64 {
        self.speed
    }

    pub fn set_speed(&mut self, speed: f64) {
        self.speed = speed.clamp(0.0, MAX_SPEED);
        self.step = (self.speed * TIME_PER_STEP).round() as Time;
    }

    pub fn weight(&self) -> f64 {
        self.weight
    }

    pub fn set_weight(&mut self, weight: f64) {
        (self.weight, self.quiet_until) = (weight, 0);
    }

    pub fn looping(&self) -> Looping {
        self.looping
    }

    /// Goes on from the same place in the clip.
    pub fn set_looping(&mut self, clip: &Clip, looping: Looping) {
        if looping == self.looping {
            return;
        }
        let leg = if self.looping == Looping::Once { 0 } else { self.elapsed / clip.duration };
        self.bindings.fired.iter_mut().for_each(|fired| *fired = u64::from(*fired > leg));
        let time = self.time(clip);
        let uncrossed = if self.uncrossed == 0 { 0 } else { time + 1 };
        (self.looping, self.elapsed, self.uncrossed, self.quiet_until) = (looping, time, uncrossed, 0);
    }

    /// Within the clip.
    pub fn time(&self, clip: &Clip) -> Time {
        clip.position(self.looping, self.elapsed).0
    }

    /// Through every loop.
    pub fn elapsed(&self) -> Time {
        self.elapsed
    }

    /// As bits. A window that was shorter than the last step counts until the next.
    pub fn open_windows(&self) -> u64 {
        self.open | self.brief
    }

    pub fn is_mortal(&self, clip: &Clip) -> bool {
        clip.is_mortal.unwrap_or_else(|| {
            clip.windows.iter().any(|window| window.name.is_some())
                || clip.markers.iter().any(|marker| marker.is_irreversible)
                || self.bindings.gates.iter().any(|gate| gate.is_harmful)
        })
    }

    /// Deals with the markers up to the present, and finishes if that is the end.
    pub(super) fn catch_up(&mut self, sink: &mut Sink) {
        let clip = &sink.library[self.clip];
        let (from, was_open) = (std::mem::replace(&mut self.uncrossed, self.elapsed + 1), self.open);
        let mut opened = 0;
        clip.crossings(self.looping, from, self.elapsed, |crossing| {
            self.cross(clip, crossing, sink);
            opened |= self.open & !was_open;
        });
        if self.looping == Looping::Once && self.elapsed >= clip.duration {
            self.status = Status::Finished;
            self.wind_up(ShapeChange::Close, sink);
            let is_first = !std::mem::replace(&mut self.has_finished, true);
            sink.cue(self, ClipCueKind::Finished { is_first });
        }
        self.brief = opened & !self.open;
    }

    fn cross(&mut self, clip: &Clip, crossing: Crossing, sink: &mut Sink) {
        let (marker, fired) = (&clip.markers[crossing.marker], self.bindings.fired[crossing.marker]);
        let (is_heard, is_again) = (self.weight > 0.0, fired > crossing.leg);
        let is_first = crossing.leg == 0;
        let is_due = match marker.on_loop {
            Policy::Fire => true,
            Policy::Skip | Policy::State => is_first,
            Policy::Once => fired == 0,
        };
        if let Some(edge) = marker.edge {
            let is_open = edge.leaves_open(crossing) && is_heard && (is_due || marker.on_loop == Policy::State);
            self.set_window(edge.window, is_open, !is_again, ShapeChange::Close, sink);
        }
        if crossing.counts && is_heard && is_due {
            self.bindings.fired[crossing.marker] = fired.max(crossing.leg + 1);
            if !(marker.is_silent || marker.is_irreversible && is_again) {
                sink.cue(self, ClipCueKind::Marker(crossing.marker as u32));
            }
        }
    }

    /// Moves to a time within the present cycle. Sample afterwards.
    pub(super) fn jump(&mut self, jump: Jump, sink: &mut Sink) {
        let clip = &sink.library[self.clip];
        let to = match self.looping {
            Looping::Once => jump.to.min(clip.duration),
            Looping::Loop => self.elapsed - self.elapsed % clip.duration + jump.to,
            Looping::PingPong => self.elapsed - self.elapsed % (2 * clip.duration) + jump.to,
        };
        let from = if jump.fires { self.uncrossed } else { Time::MAX };
        (self.status, self.elapsed, self.uncrossed, self.brief) = (Status::Playing, to, to + 1, 0);
        sink.cue(self, ClipCueKind::Jumped(jump.kind));
        clip.crossings(self.looping, from, to, |crossing| {
            let (marker, fired) = (&clip.markers[crossing.marker], self.bindings.fired[crossing.marker]);
            let is_due = match marker.on_jump[jump.kind as usize] {
                Policy::Fire => true,
                Policy::Skip | Policy::State => false,
                Policy::Once => fired == 0,
            };
            let is_safe = !marker.is_irreversible || jump.may_harm && fired <= crossing.leg;
            if crossing.counts && is_due && is_safe && !marker.is_silent {
                self.bindings.fired[crossing.marker] = fired.max(crossing.leg + 1);
                sink.cue(self, ClipCueKind::Marker(crossing.marker as u32));
            }
        });
        let (open, may_harm) = (clip.windows_at(self.looping, to), jump.may_harm || jump.kind == JumpKind::Restore);
        for window in 0..clip.windows.len() as u8 {
            self.set_window(window, open >> window & 1 == 1, may_harm, ShapeChange::Off, sink);
        }
    }

    fn set_window(&mut self, window: u8, is_open: bool, may_harm: bool, closing: ShapeChange, sink: &mut Sink) {
        for gate in self.bindings.gates.iter_mut().filter(|gate| gate.window == window) {
            gate.switch(is_open && (gate.is_on || may_harm || !gate.is_harmful), closing, sink);
        }
        self.announce_window(window, is_open, sink);
    }

    fn announce_window(&mut self, window: u8, is_open: bool, sink: &mut Sink) {
        if (self.open >> window & 1 == 1) != is_open {
            self.open ^= 1 << window;
            if sink.library[self.clip].windows[usize::from(window)].name.is_some() {
                sink.cue(self, ClipCueKind::Window { window, is_open });
            }
        }
    }

    /// Closes every window. A harmless shape under a `shape` track keeps its last key only if the clip ran its course.
    pub(super) fn wind_up(&mut self, closing: ShapeChange, sink: &mut Sink) {
        let clip = &sink.library[self.clip];
        let keeps_tracks = self.status == Status::Finished && !self.resets;
        for gate in &mut self.bindings.gates {
            let is_kept = !gate.is_harmful && clip.windows[usize::from(gate.window)].name.is_none();
            gate.switch(is_kept && if keeps_tracks { gate.is_on } else { gate.was_on }, closing, sink);
        }
        (0..clip.windows.len() as u8).for_each(|window| self.announce_window(window, false, sink));
        self.brief = 0;
        if self.resets {
            self.reset_pose(sink);
        }
    }

    pub(super) fn reset_pose(&mut self, sink: &mut Sink) {
        for index in 0..self.bindings.channels.len() {
            let channel = &mut self.bindings.channels[index];
            let track = &sink.library[self.clip].tracks[channel.track as usize];
            channel.written = None;
            match track.initial.or(channel.rest) {
                Some(value) if track.binding == Binding::Script => {
                    sink.cue(self, ClipCueKind::Reset { channel: index as u32, value });
                }
                Some(value) => self.write(index, value, sink),
                None => {}
            }
        }
    }

    #[inline]
    pub(super) fn write(&mut self, index: usize, value: f64, sink: &mut Sink) {
        let (channel, clip) = (&mut self.bindings.channels[index], &sink.library[self.clip]);
        channel.written = Some(value);
        match (clip.tracks[channel.track as usize].binding, channel.target) {
            (Binding::Script, _) => sink.cue(self, ClipCueKind::Sample { channel: index as u32, value }),
            (Binding::Value, _) | (_, None) => {}
            (Binding::Emitting, Some(target)) => {
                sink.effects.push(Effect::Switch(Switch::Emitting(target, value != 0.0)));
            }
            (Binding::Picture, Some(target)) => {
                sink.effects.extend(clip.pictures.get(value as usize).map(|&picture| Effect::Show(target, picture)));
                sink.cue(self, ClipCueKind::Picture(value as u32));
            }
            (binding, Some(target)) => sink.effects.push(Effect::Write(target, binding, value)),
        }
    }
}

impl Gate {
    fn switch(&mut self, is_on: bool, closing: ShapeChange, sink: &mut Sink) {
        if std::mem::replace(&mut self.is_on, is_on) != is_on {
            let change = if is_on { ShapeChange::On } else { closing };
            sink.effects.push(Effect::Switch(Switch::Shape(self.target, self.area, change)));
        }
    }

    /// A shape that was on before its window, as a hit box is by default, goes off as the clip begins.
    pub(super) fn begin(&mut self, is_open: bool, sink: &mut Sink) {
        if self.is_harmful || !is_open {
            self.switch(false, ShapeChange::Off, sink);
        }
    }
}
