//! Keyboard and mouse. Real and virtual input both arrive as [`Event`]s.
//!
//! Invariant: each press and release is seen by exactly one frame and exactly one tick, whatever the frame rate.

mod keys;

use glam::Vec2;
use rustc_hash::FxHashMap;

pub use self::keys::{Key, Keys};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    Key {
        key: Key,
        is_down: bool,
    },
    /// In screen pixels.
    MouseMove(Vec2),
    /// In lines; +y is away from the player.
    Wheel(Vec2),
    Text(char),
    /// No key-up will come for what is held.
    FocusLost,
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
    pub pressed: Keys,
    pub released: Keys,
    pub mouse_delta: Vec2,
    pub wheel: Vec2,
    pub text: String,
}

impl Changes {
    fn clear(&mut self) {
        self.text.clear();
        *self = Self { text: std::mem::take(&mut self.text), ..Self::default() };
    }
}

pub struct Input {
    held: Keys,
    mouse_px: Option<Vec2>,
    for_tick: Changes,
    for_frame: Changes,
    /// This frame's events, without key repeats.
    events: Vec<Event>,
    /// Every key name, in lower case, and every action. An action hides a key of the same name.
    by_name: FxHashMap<Box<str>, Keys>,
}

impl Default for Input {
    fn default() -> Self {
        let mut by_name = FxHashMap::<Box<str>, Keys>::default();
        for key in Key::all() {
            for name in key.names() {
                let keys = by_name.entry(name.to_ascii_lowercase().into()).or_default();
                *keys = *keys | key.into();
            }
        }
        let (for_tick, for_frame) = Default::default();
        Self { held: Keys::default(), mouse_px: None, for_tick, for_frame, events: Vec::with_capacity(64), by_name }
    }
}

impl Input {
    pub fn feed(&mut self, event: Event) {
        let both = [&mut self.for_tick, &mut self.for_frame];
        match event {
            Event::Key { key, is_down } if is_down == self.held.intersects(key.into()) => return,
            Event::Key { key, is_down } => {
                self.held.0 ^= Keys::from(key).0;
                for changes in both {
                    let edges = if is_down { &mut changes.pressed } else { &mut changes.released };
                    *edges = *edges | key.into();
                }
            }
            Event::MouseMove(to) => {
                let delta = to - self.mouse_px.replace(to).unwrap_or(to);
                both.into_iter().for_each(|changes| changes.mouse_delta += delta);
            }
            Event::Wheel(lines) => both.into_iter().for_each(|changes| changes.wheel += lines),
            Event::Text(character) => both.into_iter().for_each(|changes| changes.text.push(character)),
            Event::FocusLost => return self.held.iter().for_each(|key| self.feed(Event::Key { key, is_down: false })),
        }
        self.events.push(event);
    }

    /// The reader has run.
    pub fn consume(&mut self, reader: Reader) {
        match reader {
            Reader::Tick => self.for_tick.clear(),
            Reader::Frame => {
                self.for_frame.clear();
                self.events.clear();
            }
        }
    }

    pub fn changes(&self, reader: Reader) -> &Changes {
        if reader == Reader::Tick { &self.for_tick } else { &self.for_frame }
    }

    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// None until the pointer has been seen.
    pub fn mouse_px(&self) -> Option<Vec2> {
        self.mouse_px
    }

    /// The keys of an action or of a key's name.
    #[inline]
    pub fn keys(&self, name: &str) -> Option<Keys> {
        let in_any_case = || Some(Keys::named(name)).filter(|&keys| keys != Keys::default());
        self.by_name.get(name).copied().or_else(in_any_case)
    }

    /// `None` takes the action away.
    pub fn bind(&mut self, action: &str, keys: Option<Keys>) {
        match keys.or(Some(Keys::named(action)).filter(|&keys| keys != Keys::default())) {
            Some(keys) => self.by_name.insert(action.into(), keys),
            None => self.by_name.remove(action),
        };
    }

    #[inline]
    pub fn is_down(&self, keys: Keys) -> bool {
        self.held.intersects(keys)
    }

    pub fn was_pressed(&self, reader: Reader, keys: Keys) -> bool {
        self.changes(reader).pressed.intersects(keys)
    }

    pub fn was_released(&self, reader: Reader, keys: Keys) -> bool {
        self.changes(reader).released.intersects(keys)
    }

    /// −1, 0 or 1.
    pub fn axis(&self, negative: Keys, positive: Keys) -> f32 {
        f32::from(self.is_down(positive)) - f32::from(self.is_down(negative))
    }

    /// The steering direction, no longer than 1.
    pub fn direction(&self, scheme: Scheme) -> Vec2 {
        let [left, right, up, down] = [0, 1, 2, 3].map(|side| self.side(scheme, side));
        Vec2::new(self.axis(left, right), self.axis(up, down)).clamp_length_max(1.0)
    }

    /// The scheme's keys for left, right, up or down, which count from 0.
    pub fn side(&self, scheme: Scheme, side: usize) -> Keys {
        let keys = |names: [&str; 4]| self.by_name[names[side]];
        let (wasd, arrows) = (["keya", "keyd", "keyw", "keys"], ["arrowleft", "arrowright", "arrowup", "arrowdown"]);
        match scheme {
            Scheme::Wasd => keys(wasd),
            Scheme::Arrows => keys(arrows),
            Scheme::Both => keys(wasd) | keys(arrows),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scheme {
    Wasd,
    Arrows,
    Both,
}
