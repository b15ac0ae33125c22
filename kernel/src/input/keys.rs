//! Everything that can be pressed: keys, mouse buttons, and the buttons and half axes of pads and touch controls.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::N_PADS;

/// A set of [`Key`]s, one bit each. The words are the keyboard and mouse, the pads, and the touch controls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Keys([u128; 3]);

/// One thing that can be pressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key(u16);

pub(super) const N_KEYS: usize = 384;
const FIRST_PAD: u16 = 128;
const FIRST_TOUCH: u16 = 256;
const KEYS_PER_PAD: u16 = 32;

/// The buttons in SDL's order, the sticks' halves from left, right, up and down, and the triggers.
#[rustfmt::skip]
pub(super) const PAD_KEYS: [&str; 25] = [
    "a", "b", "x", "y", "back", "guide", "start", "leftstick", "rightstick", "leftshoulder", "rightshoulder",
    "dpup", "dpdown", "dpleft", "dpright",
    "leftx-", "leftx+", "lefty-", "lefty+", "rightx-", "rightx+", "righty-", "righty+", "lefttrigger", "righttrigger",
];

/// Each key's SDL name, its W3C `code`, and further names that games use. Names match in any letter case.
#[rustfmt::skip]
const KEYS: &[(&str, &str, &[&str])] = &[
    ("mouse.left", "", &[]), ("mouse.middle", "", &[]), ("mouse.right", "", &[]),
    ("A", "KeyA", &[]), ("B", "KeyB", &[]), ("C", "KeyC", &[]), ("D", "KeyD", &[]), ("E", "KeyE", &[]),
    ("F", "KeyF", &[]), ("G", "KeyG", &[]), ("H", "KeyH", &[]), ("I", "KeyI", &[]), ("J", "KeyJ", &[]),
    ("K", "KeyK", &[]), ("L", "KeyL", &[]), ("M", "KeyM", &[]), ("N", "KeyN", &[]), ("O", "KeyO", &[]),
    ("P", "KeyP", &[]), ("Q", "KeyQ", &[]), ("R", "KeyR", &[]), ("S", "KeyS", &[]), ("T", "KeyT", &[]),
    ("U", "KeyU", &[]), ("V", "KeyV", &[]), ("W", "KeyW", &[]), ("X", "KeyX", &[]), ("Y", "KeyY", &[]),
    ("Z", "KeyZ", &[]),
    ("0", "Digit0", &[]), ("1", "Digit1", &[]), ("2", "Digit2", &[]), ("3", "Digit3", &[]), ("4", "Digit4", &[]),
    ("5", "Digit5", &[]), ("6", "Digit6", &[]), ("7", "Digit7", &[]), ("8", "Digit8", &[]), ("9", "Digit9", &[]),
    ("F1", "F1", &[]), ("F2", "F2", &[]), ("F3", "F3", &[]), ("F4", "F4", &[]), ("F5", "F5", &[]), ("F6", "F6", &[]),
    ("F7", "F7", &[]), ("F8", "F8", &[]), ("F9", "F9", &[]), ("F10", "F10", &[]), ("F11", "F11", &[]),
    ("F12", "F12", &[]),
    ("Space", "Space", &[" "]), ("Return", "Enter", &[]), ("Escape", "Escape", &["esc"]), ("Tab", "Tab", &[]),
    ("Backspace", "Backspace", &[]), ("Delete", "Delete", &["del"]), ("Insert", "Insert", &[]),
    ("Home", "Home", &[]), ("End", "End", &[]), ("PageUp", "PageUp", &[]), ("PageDown", "PageDown", &[]),
    ("CapsLock", "CapsLock", &[]), ("Pause", "Pause", &[]), ("PrintScreen", "PrintScreen", &[]),
    ("Left", "ArrowLeft", &[]), ("Right", "ArrowRight", &[]), ("Up", "ArrowUp", &[]), ("Down", "ArrowDown", &[]),
    ("Left Shift", "ShiftLeft", &["shift", "lshift", "leftshift"]),
    ("Right Shift", "ShiftRight", &["shift", "rshift", "rightshift"]),
    ("Left Ctrl", "ControlLeft", &["ctrl", "control", "lctrl", "leftctrl"]),
    ("Right Ctrl", "ControlRight", &["ctrl", "control", "rctrl", "rightctrl"]),
    ("Left Alt", "AltLeft", &["alt", "lalt", "leftalt"]), ("Right Alt", "AltRight", &["alt", "ralt", "rightalt"]),
    ("Left GUI", "SuperLeft", &["meta", "lgui"]), ("Right GUI", "SuperRight", &["meta", "rgui"]),
    ("-", "Minus", &[]), ("=", "Equal", &["equals"]), ("[", "BracketLeft", &["leftbracket"]),
    ("]", "BracketRight", &["rightbracket"]), ("\\", "Backslash", &[]), (";", "Semicolon", &[]),
    ("'", "Quote", &["apostrophe"]), ("`", "Backquote", &["grave"]), (",", "Comma", &[]), (".", "Period", &[]),
    ("/", "Slash", &[]),
    ("Keypad 0", "Numpad0", &[]), ("Keypad 1", "Numpad1", &[]), ("Keypad 2", "Numpad2", &[]),
    ("Keypad 3", "Numpad3", &[]), ("Keypad 4", "Numpad4", &[]), ("Keypad 5", "Numpad5", &[]),
    ("Keypad 6", "Numpad6", &[]), ("Keypad 7", "Numpad7", &[]), ("Keypad 8", "Numpad8", &[]),
    ("Keypad 9", "Numpad9", &[]), ("Keypad +", "NumpadAdd", &[]), ("Keypad -", "NumpadSubtract", &[]),
    ("Keypad *", "NumpadMultiply", &[]), ("Keypad /", "NumpadDivide", &[]), ("Keypad .", "NumpadDecimal", &[]),
    ("Keypad Enter", "NumpadEnter", &["enter"]),
];

const _: () = assert!(KEYS.len() <= FIRST_PAD as usize);

/// In lower case.
static BY_NAME: LazyLock<FxHashMap<String, Keys>> = LazyLock::new(|| {
    let mut by_name = FxHashMap::<String, Keys>::default();
    let mut add = |name: &str, key: Key| *by_name.entry(name.to_ascii_lowercase()).or_default() |= key.into();
    for (key, &(name, code, others)) in Key::all().zip(KEYS) {
        [name, code].iter().chain(others).filter(|name| !name.is_empty()).for_each(|name| add(name, key));
    }
    for slot in 0..N_PADS {
        for (index, name) in (0..).zip(PAD_KEYS) {
            add(&format!("gamepad.{name}"), Key::pad(slot, index));
            add(&format!("gamepad{slot}.{name}"), Key::pad(slot, index));
        }
    }
    by_name
});

impl Key {
    pub const MOUSE_LEFT: Self = Self(0);
    pub const MOUSE_MIDDLE: Self = Self(1);
    pub const MOUSE_RIGHT: Self = Self(2);

    /// Those of the keyboard and mouse.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..KEYS.len() as u16).map(Self)
    }

    /// The first key of the keyboard or mouse that the name stands for.
    pub fn from_name(name: &str) -> Option<Self> {
        (Keys::named(name) & (Keys::KEYBOARD | Keys::MOUSE)).iter().next()
    }

    pub(super) const fn pad(slot: u8, index: u8) -> Self {
        Self(FIRST_PAD + slot as u16 * KEYS_PER_PAD + index as u16)
    }

    /// A touch control has four: left, right, up and down. A button uses the first.
    pub(super) fn touch(control: usize, side: usize) -> Self {
        Self(FIRST_TOUCH + (control * 4 + side) as u16)
    }

    pub(super) fn index(self) -> usize {
        self.0.into()
    }

    /// The slot of its pad, and its index on the pad.
    pub fn on_pad(self) -> Option<(u8, u8)> {
        let offset = (FIRST_PAD..FIRST_TOUCH).contains(&self.0).then(|| self.0 - FIRST_PAD)?;
        Some(((offset / KEYS_PER_PAD) as u8, (offset % KEYS_PER_PAD) as u8))
    }

    /// On a pad, without the `gamepad.` before it. Empty for a touch control.
    pub fn name(self) -> &'static str {
        match self.on_pad() {
            Some((_, index)) => PAD_KEYS[usize::from(index)],
            None => KEYS.get(self.index()).map_or("", |key| key.0),
        }
    }

    pub fn code(self) -> &'static str {
        KEYS.get(self.index()).map_or("", |key| key.1)
    }

    /// `left`, `middle` or `right`.
    pub fn mouse_button(self) -> Option<&'static str> {
        self.name().strip_prefix("mouse.")
    }
}

impl Keys {
    pub const NONE: Self = Self([0; 3]);
    pub const ALL: Self = Self([!0; 3]);
    pub const MOUSE: Self = Self([0b111, 0, 0]);
    pub const KEYBOARD: Self = Self([!0b111, 0, 0]);
    pub const PADS: Self = Self([0, !0, 0]);
    pub const TOUCH: Self = Self([0, 0, !0]);

    /// Empty for a slot that does not exist.
    pub fn of_pad(slot: u8) -> Self {
        Self([0, u128::from(u32::MAX).checked_shl(u32::from(slot) * u32::from(KEYS_PER_PAD)).unwrap_or(0), 0])
    }

    /// Empty for an unknown name. `shift` stands for two keys, and `gamepad.a` for four.
    #[inline]
    pub fn named(name: &str) -> Self {
        let mut buffer = [0; 32];
        let Some(lower) = buffer.get_mut(..name.len()) else { return Self::NONE };
        lower.copy_from_slice(name.as_bytes());
        lower.make_ascii_lowercase();
        std::str::from_utf8(lower).ok().and_then(|name| BY_NAME.get(name)).copied().unwrap_or_default()
    }

    pub fn iter(mut self) -> impl Iterator<Item = Key> {
        std::iter::from_fn(move || {
            let (first, word) = (0..).step_by(128).zip(&mut self.0).find(|(_, word)| **word != 0)?;
            let bit = word.trailing_zeros() as u16;
            *word &= *word - 1;
            Some(Key(first + bit))
        })
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    #[inline]
    pub fn intersects(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    #[inline]
    pub fn contains(self, key: Key) -> bool {
        self.intersects(key.into())
    }
}

impl From<Key> for Keys {
    #[inline]
    fn from(key: Key) -> Self {
        let mut keys = Self::NONE;
        keys.0[key.index() / 128] = 1 << (key.0 % 128);
        keys
    }
}

impl<T: Into<Keys>> FromIterator<T> for Keys {
    fn from_iter<I: IntoIterator<Item = T>>(parts: I) -> Self {
        parts.into_iter().fold(Self::NONE, |all, part| all | part.into())
    }
}

impl std::ops::BitOr for Keys {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl std::ops::BitOrAssign for Keys {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl std::ops::BitAnd for Keys {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl std::ops::Sub for Keys {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & !other.0[word]))
    }
}
