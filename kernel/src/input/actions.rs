//! Actions, and reading keys and actions through the contexts.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::contexts::Context;
use super::{ContextId, Input, Keys, Reader};

/// The context of keys that are read by their own names, and of actions that name no other.
pub const GAMEPLAY: &str = "gameplay";

pub(super) struct Action {
    keys: Keys,
    context: Box<str>,
}

/// Picks the pad. Keys count for whoever names them, and touch controls go with the first pad.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Player {
    #[default]
    Any,
    Pad(u8),
    NoPad,
}

impl Player {
    pub fn keys(self) -> Keys {
        match self {
            Self::Any => Keys::ALL,
            Self::NoPad => Keys::ALL - Keys::PADS,
            Self::Pad(0) => (Keys::ALL - Keys::PADS) | Keys::of_pad(0),
            Self::Pad(slot) => Keys::KEYBOARD | Keys::MOUSE | Keys::of_pad(slot),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scheme {
    Wasd,
    Arrows,
    Both,
}

impl Scheme {
    /// Left, right, up and down, with the left stick and the d-pad.
    pub(super) fn keys(self) -> [Keys; 4] {
        let sides = [
            ["a", "left", "gamepad.leftx-", "gamepad.dpleft"],
            ["d", "right", "gamepad.leftx+", "gamepad.dpright"],
            ["w", "up", "gamepad.lefty-", "gamepad.dpup"],
            ["s", "down", "gamepad.lefty+", "gamepad.dpdown"],
        ];
        sides.map(|names| {
            let [letter, arrow, stick, dpad] = names.map(Keys::named);
            let on_keyboard = match self {
                Self::Wasd => letter,
                Self::Arrows => arrow,
                Self::Both => letter | arrow,
            };
            on_keyboard | stick | dpad
        })
    }
}

/// The state of any of some keys.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Reading {
    pub is_down: bool,
    pub was_pressed: bool,
    pub was_released: bool,
    /// Pressed, or held until a repeat came.
    pub was_repeated: bool,
    /// The strongest, from 0 to 1.
    pub value: f32,
}

impl std::ops::BitOr for Reading {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            is_down: self.is_down | other.is_down,
            was_pressed: self.was_pressed | other.was_pressed,
            was_released: self.was_released | other.was_released,
            was_repeated: self.was_repeated | other.was_repeated,
            value: self.value.max(other.value),
        }
    }
}

impl Input {
    /// An action hides a key of the same name.
    pub fn bind(&mut self, action: &str, keys: Keys, context: &str) {
        self.actions.insert(action.into(), Action { keys, context: context.into() });
        self.restack();
    }

    pub fn unbind(&mut self, action: &str) {
        self.actions.remove(action);
        self.restack();
    }

    /// The keys of an action, of a key's name or of a touch control's, and the context that they are read in.
    #[inline]
    pub fn look_up(&self, name: &str) -> Option<(Keys, &str)> {
        let touched = self.touch.keys_named(name);
        match self.actions.get(name) {
            Some(action) => Some((action.keys | touched, &action.context)),
            None => Some((Keys::named(name) | touched, GAMEPLAY)).filter(|(keys, _)| !keys.is_empty()),
        }
    }

    pub(super) fn bound_in(&self, context: &str) -> Keys {
        let actions = self.actions.iter().filter(|(_, action)| *action.context == *context);
        actions.map(|(name, action)| action.keys | self.touch.keys_named(name)).collect()
    }

    /// Any of some actions and keys. Unknown names count for nothing.
    pub fn read(&self, reader: Reader, names: &[impl AsRef<str>], player: Player) -> Reading {
        let readings = names.iter().filter_map(|name| self.read_name(reader, name.as_ref(), player.keys(), None));
        readings.fold(Reading::default(), |all, reading| all | reading)
    }

    /// Only the keys `among` count. `within` replaces the name's own context. None for an unknown name.
    #[inline]
    pub fn read_name(&self, reader: Reader, name: &str, among: Keys, within: Option<ContextId>) -> Option<Reading> {
        let (keys, context) = self.look_up(name)?;
        Some(self.read_keys(reader, keys & among, self.context(within, context)))
    }

    /// The direction of the scheme's keys, the left stick, the d-pad and touch sticks. No longer than 1.
    pub fn steering(&self, scheme: Scheme, player: Player) -> Vec2 {
        Self::direction_of(self.read_sides(Reader::Tick, scheme, player.keys(), None))
    }

    pub fn direction_of([left, right, up, down]: [Reading; 4]) -> Vec2 {
        Vec2::new(right.value - left.value, down.value - up.value).clamp_length_max(1.0)
    }

    /// What steers left, right, up and down.
    pub fn read_sides(&self, reader: Reader, scheme: Scheme, among: Keys, within: Option<ContextId>) -> [Reading; 4] {
        let context = self.context(within, GAMEPLAY);
        std::array::from_fn(|side| {
            let keys = self.steering_keys[scheme as usize][side] | self.touch.steering_keys[side];
            self.read_keys(reader, keys & among, context)
        })
    }

    #[inline]
    fn context(&self, id: Option<ContextId>, or_name: &str) -> Option<&Context> {
        id.map_or_else(|| self.contexts.named(or_name), |id| self.contexts.get(id))
    }

    #[inline]
    fn read_keys(&self, reader: Reader, keys: Keys, context: Option<&Context>) -> Reading {
        let Some(context) = context else { return Reading::default() };
        let (edges, heard) = (&context.edges[reader as usize], keys & context.heard());
        Reading {
            is_down: self.held.intersects(heard),
            was_pressed: edges.pressed.intersects(keys),
            was_released: edges.released.intersects(keys),
            was_repeated: (edges.pressed | edges.repeated).intersects(keys),
            value: heard.iter().map(|key| self.values[key.index()]).fold(0.0, f32::max),
        }
    }
}
