//! The names of physical keys and mouse buttons.

/// A set of keys and buttons, one bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Keys(pub(super) u128);

/// One physical key or mouse button.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key(u8);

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

const _: () = assert!(KEYS.len() <= u128::BITS as usize);

impl Key {
    pub const MOUSE_LEFT: Self = Self(0);
    pub const MOUSE_MIDDLE: Self = Self(1);
    pub const MOUSE_RIGHT: Self = Self(2);

    pub fn all() -> impl Iterator<Item = Self> {
        (0..KEYS.len() as u8).map(Self)
    }

    /// The first key that the name stands for.
    pub fn from_name(name: &str) -> Option<Self> {
        Keys::named(name).iter().next()
    }

    pub fn name(self) -> &'static str {
        KEYS[usize::from(self.0)].0
    }

    pub fn code(self) -> &'static str {
        KEYS[usize::from(self.0)].1
    }

    /// `left`, `middle` or `right`.
    pub fn mouse_button(self) -> Option<&'static str> {
        self.name().strip_prefix("mouse.")
    }

    pub(super) fn names(self) -> impl Iterator<Item = &'static str> {
        let (name, code, others) = KEYS[usize::from(self.0)];
        [name, code].into_iter().filter(|name| !name.is_empty()).chain(others.iter().copied())
    }
}

impl Keys {
    /// Empty for an unknown name. `shift` stands for two keys.
    pub fn named(name: &str) -> Self {
        let is_named = |key: &Key| key.names().any(|known| known.eq_ignore_ascii_case(name));
        Key::all().filter(is_named).fold(Self::default(), |keys, key| keys | key.into())
    }

    pub fn iter(self) -> impl Iterator<Item = Key> {
        Key::all().filter(move |&key| self.intersects(key.into()))
    }

    #[inline]
    pub fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl From<Key> for Keys {
    fn from(key: Key) -> Self {
        Self(1 << key.0)
    }
}

impl std::ops::BitOr for Keys {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
