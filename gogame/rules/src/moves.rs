//! Colours, moves and the reasons to refuse one.

use std::fmt;

use crate::Point;

/// `color as usize` is 0 for Black and 1 for White.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Color {
    Black,
    White,
}

impl Color {
    pub const BOTH: [Self; 2] = [Self::Black, Self::White];

    #[inline]
    pub fn opponent(self) -> Self {
        if self == Self::Black { Self::White } else { Self::Black }
    }

    /// `B` or `W`, as in GTP and SGF.
    pub fn letter(self) -> char {
        if self == Self::Black { 'B' } else { 'W' }
    }

    /// Reads `b`, `black`, `w` or `white`, in either case.
    pub fn from_gtp(name: &str) -> Option<Self> {
        match name.to_ascii_lowercase().as_str() {
            "b" | "black" => Some(Self::Black),
            "w" | "white" => Some(Self::White),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    Play(Point),
    Pass,
    Resign,
}

impl Action {
    /// Reads a vertex, `pass` or `resign`, in either case.
    pub fn from_gtp(text: &str, size: u8) -> Option<Self> {
        match text.to_ascii_lowercase().as_str() {
            "pass" => Some(Self::Pass),
            "resign" => Some(Self::Resign),
            vertex => Point::from_gtp(vertex, size).map(Self::Play),
        }
    }

    pub fn to_gtp(self, size: u8) -> String {
        match self {
            Self::Play(point) => point.to_gtp(size),
            Self::Pass => "pass".into(),
            Self::Resign => "resign".into(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    pub color: Color,
    pub action: Action,
}

impl Move {
    pub const fn play(color: Color, point: Point) -> Self {
        Self { color, action: Action::Play(point) }
    }

    pub const fn pass(color: Color) -> Self {
        Self { color, action: Action::Pass }
    }

    pub const fn resign(color: Color) -> Self {
        Self { color, action: Action::Resign }
    }

    #[inline]
    pub fn point(self) -> Option<Point> {
        if let Action::Play(point) = self.action { Some(point) } else { None }
    }
}

/// A move with several faults gets the first in this list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MoveError {
    GameOver,
    WrongTurn,
    OutOfBounds,
    Occupied,
    Ko,
    Suicide,
    Superko,
}

impl MoveError {
    /// A fixed key, for choosing a sound or a translation.
    pub fn name(self) -> &'static str {
        match self {
            Self::GameOver => "game-over",
            Self::WrongTurn => "wrong-turn",
            Self::OutOfBounds => "out-of-bounds",
            Self::Occupied => "occupied",
            Self::Ko => "ko",
            Self::Suicide => "suicide",
            Self::Superko => "superko",
        }
    }
}

impl fmt::Display for MoveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::GameOver => "the game is over",
            Self::WrongTurn => "it is the other player's turn",
            Self::OutOfBounds => "the point is off the board",
            Self::Occupied => "the point is occupied",
            Self::Ko => "the ko cannot be retaken at once",
            Self::Suicide => "the move is suicide: it leaves its own stones no liberty",
            Self::Superko => "the move repeats an earlier position (superko)",
        })
    }
}

impl std::error::Error for MoveError {}
