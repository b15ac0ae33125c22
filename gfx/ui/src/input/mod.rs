//! The pointer, the keyboard and the gamepad, and the events that come of them.

pub mod editor;
pub mod events;
pub mod focus;
mod grab;
mod keys;
pub mod pointer;
mod routing;
mod scrolling;

/// A key by what it means to a document. A gamepad's buttons stand for some of them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Key {
    Up,
    Right,
    Down,
    Left,
    Tab,
    /// Enter, or a gamepad's lowest button.
    Confirm,
    Space,
    /// Escape, or a gamepad's right button.
    Cancel,
    Home,
    End,
    PageUp,
    PageDown,
    Backspace,
    Delete,
    SelectAll,
    Copy,
    Cut,
    Paste,
    Other,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Modifiers {
    pub shift: bool,
    pub control: bool,
}

impl Key {
    /// The axis and the sign of an arrow.
    fn direction(self) -> Option<(usize, f32)> {
        match self {
            Self::Up => Some((1, -1.0)),
            Self::Right => Some((0, 1.0)),
            Self::Down => Some((1, 1.0)),
            Self::Left => Some((0, -1.0)),
            _ => None,
        }
    }
}
