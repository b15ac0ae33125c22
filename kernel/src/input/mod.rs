//! The keyboard, the mouse, gamepads and touch. Real and virtual input both arrive as [`Event`]s.
//!
//! Every device comes down to [`Key`]s, each with a value from 0 to 1. Actions name sets of them, and a stack of
//! contexts decides who hears each.
//!
//! Invariant: each press and release is seen by exactly one frame and exactly one tick, whatever the frame rate.

mod actions;
mod contexts;
mod keys;
mod pads;
#[cfg(test)]
mod tests;
mod touch;

use glam::Vec2;
use rustc_hash::FxHashMap;

pub use self::actions::{GAMEPLAY, Player, Reading, Scheme};
pub use self::contexts::{Claim, ContextId};
pub use self::keys::{Key, Keys};
pub use self::pads::{N_PADS, PAD_AXES, PAD_BUTTONS, PadInfo, PadStyle, Rumble};
pub use self::touch::{Finger, MAX_TOUCH_CONTROLS, TouchControl, TouchKind, TouchPhase};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    Key {
        key: Key,
        is_down: bool,
    },
    /// In screen pixels.
    MouseMove(Vec2),
    /// Of a locked mouse, which stays where it is.
    MouseDelta(Vec2),
    /// In lines; +y is away from the player.
    Wheel(Vec2),
    Text(char),
    /// No release will come for what is held.
    FocusLost,
    FocusGained,
    PadConnected(PadInfo),
    PadDisconnected {
        slot: u8,
    },
    /// An index into [`PAD_BUTTONS`]. On an empty slot, this and `PadAxis` plug a virtual pad in.
    PadButton {
        slot: u8,
        button: u8,
        is_down: bool,
    },
    /// An index into [`PAD_AXES`]. Sticks go from −1 to 1 with +y down, and triggers from 0.
    PadAxis {
        slot: u8,
        axis: u8,
        value: f32,
    },
    /// A finger comes down or moves.
    Touch {
        finger: u64,
        pos_px: Vec2,
    },
    TouchEnd {
        finger: u64,
    },
    /// Every finger is gone.
    TouchCancel,
}

/// What events came to, whatever the contexts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Happening {
    Key { key: Key, is_down: bool },
    Wheel(Vec2),
    Pad { slot: u8, is_connected: bool },
    Touch(Finger, TouchPhase),
    Device(Device),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Device {
    /// Or the mouse.
    Keyboard,
    Pad(u8),
    Touch,
}

/// Who asks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reader {
    Tick,
    Frame,
}

/// What happened since a reader last ran.
#[derive(Default)]
pub struct Changes {
    pub mouse_delta: Vec2,
    pub wheel: Vec2,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tuning {
    pub deadzone: f32,
    /// An axis counts as pressed from this value, until it falls `hysteresis` below it.
    pub threshold: f32,
    pub hysteresis: f32,
    pub repeat_delay_beats: u32,
    pub repeat_every_beats: u32,
}

pub struct Input {
    held: Keys,
    /// By key, after the dead zone.
    values: Box<[f32]>,
    beats_held: Box<[u32]>,
    tuning: Tuning,
    mouse_px: Option<Vec2>,
    is_focused: bool,
    device: Device,
    /// By reader.
    changes: [Changes; 2],
    /// Of this frame.
    happenings: Vec<Happening>,
    actions: FxHashMap<Box<str>, actions::Action>,
    /// By scheme, then left, right, up and down.
    steering_keys: [[Keys; 4]; 3],
    contexts: contexts::Contexts,
    pads: [pads::Pad; N_PADS as usize],
    touch: touch::Touch,
}

impl Default for Input {
    fn default() -> Self {
        Self {
            held: Keys::NONE,
            values: vec![0.0; keys::N_KEYS].into(),
            beats_held: vec![0; keys::N_KEYS].into(),
            tuning: Tuning {
                deadzone: 0.2,
                threshold: 0.5,
                hysteresis: 0.1,
                repeat_delay_beats: 24,
                repeat_every_beats: 6,
            },
            mouse_px: None,
            is_focused: true,
            device: Device::Keyboard,
            changes: Default::default(),
            happenings: Vec::with_capacity(64),
            actions: FxHashMap::default(),
            steering_keys: [Scheme::Wasd, Scheme::Arrows, Scheme::Both].map(Scheme::keys),
            contexts: contexts::Contexts::default(),
            pads: Default::default(),
            touch: touch::Touch::default(),
        }
    }
}

impl Input {
    pub fn feed(&mut self, event: Event) {
        match event {
            Event::Key { key, is_down } => match key.on_pad() {
                Some((slot, index)) => self.hold_on_pad(slot, index, is_down),
                None => self.set_value(key, is_down.into()),
            },
            Event::MouseMove(to) => {
                let from = self.mouse_px.replace(to).unwrap_or(to);
                self.feed(Event::MouseDelta(to - from));
            }
            Event::MouseDelta(delta) => self.changes.iter_mut().for_each(|changes| changes.mouse_delta += delta),
            Event::Wheel(lines) => {
                self.changes.iter_mut().for_each(|changes| changes.wheel += lines);
                self.happenings.push(Happening::Wheel(lines));
            }
            Event::Text(character) => self.changes.iter_mut().for_each(|changes| changes.text.push(character)),
            Event::FocusLost => {
                self.is_focused = false;
                self.lift_fingers();
                (0..N_PADS).for_each(|slot| self.rest_pad(slot));
                self.held.iter().for_each(|key| self.set_value(key, 0.0));
            }
            Event::FocusGained => self.is_focused = true,
            Event::PadConnected(info) => self.connect(info),
            Event::PadDisconnected { slot } => self.disconnect(slot),
            Event::PadButton { slot, button, is_down } if usize::from(button) < PAD_BUTTONS.len() => {
                self.hold_on_pad(slot, button, is_down);
            }
            Event::PadButton { .. } => {}
            Event::PadAxis { slot, axis, value } => self.tilt(slot, axis, value),
            Event::Touch { finger, pos_px } => self.place_finger(finger, pos_px),
            Event::TouchEnd { finger } => self.lift_finger(finger),
            Event::TouchCancel => self.lift_fingers(),
        }
    }

    /// The one way in which any key changes.
    fn set_value(&mut self, key: Key, value: f32) {
        self.values[key.index()] = value;
        let (was_down, Tuning { threshold, hysteresis, .. }) = (self.held.contains(key), self.tuning);
        let is_down = value > 0.0 && value >= if was_down { threshold - hysteresis } else { threshold };
        if is_down == was_down {
            return;
        }
        self.held = if is_down { self.held | key.into() } else { self.held - key.into() };
        self.beats_held[key.index()] = 0;
        self.contexts.route(key, is_down);
        if !Keys::TOUCH.contains(key) {
            if is_down {
                self.use_device(key.on_pad().map_or(Device::Keyboard, |(slot, _)| Device::Pad(slot)));
            }
            self.happenings.push(Happening::Key { key, is_down });
        }
    }

    /// Sets the four keys of a stick: left, right, up and down.
    fn set_stick(&mut self, keys: [Key; 4], tilt: Vec2) {
        let length = tilt.length();
        let tilt = if length > 0.0 { tilt * (self.past_deadzone(length.min(1.0)) / length) } else { Vec2::ZERO };
        for (key, value) in keys.into_iter().zip([-tilt.x, tilt.x, -tilt.y, tilt.y]) {
            self.set_value(key, if value > 0.0 { value } else { 0.0 });
        }
    }

    /// Rises from 0 at the edge of the dead zone, with no jump, and is the tilt itself from twice as far.
    fn past_deadzone(&self, tilt: f32) -> f32 {
        let (deadzone, knee) = (self.tuning.deadzone, (2.0 * self.tuning.deadzone).min(1.0));
        match tilt {
            _ if tilt <= deadzone => 0.0,
            _ if tilt < knee => (tilt - deadzone) / (knee - deadzone) * knee,
            _ => tilt,
        }
    }

    fn use_device(&mut self, device: Device) {
        if std::mem::replace(&mut self.device, device) != device {
            self.happenings.push(Happening::Device(device));
        }
    }

    /// Call on each beat, for the repeats of held keys.
    pub fn step_repeats(&mut self) {
        for key in self.held.iter() {
            let n_beats = &mut self.beats_held[key.index()];
            let since_first = n_beats.checked_sub(self.tuning.repeat_delay_beats);
            *n_beats = n_beats.wrapping_add(1);
            if since_first.is_some_and(|n| n % self.tuning.repeat_every_beats.max(1) == 0) {
                self.contexts.repeat(key);
            }
        }
    }

    /// The reader has run.
    pub fn consume(&mut self, reader: Reader) {
        let changes = &mut self.changes[reader as usize];
        changes.text.clear();
        (changes.mouse_delta, changes.wheel) = (Vec2::ZERO, Vec2::ZERO);
        self.contexts.consume(reader);
        if reader == Reader::Frame {
            self.happenings.clear();
        }
    }

    pub fn changes(&self, reader: Reader) -> &Changes {
        &self.changes[reader as usize]
    }

    pub fn happenings(&self) -> &[Happening] {
        &self.happenings
    }

    /// Whatever the contexts.
    pub fn held(&self) -> Keys {
        self.held
    }

    /// None until the pointer has been seen.
    pub fn mouse_px(&self) -> Option<Vec2> {
        self.mouse_px
    }

    pub fn is_focused(&self) -> bool {
        self.is_focused
    }

    /// The one that was last pressed.
    pub fn device(&self) -> Device {
        self.device
    }

    pub fn tuning(&self) -> Tuning {
        self.tuning
    }

    pub fn tune(&mut self, tuning: Tuning) {
        self.tuning = tuning;
        (0..N_PADS).for_each(|slot| self.apply_axes(slot));
        self.apply_fingers();
    }
}
