//! A position with all that came before it: the referee, with superko and undo.
//!
//! Invariant: a refused move changes nothing, and `undo` restores the position exactly.

use crate::{Color, Move, MoveError, Point, PointSet, Position, Result, Setup};

/// Dereferences to the current [`Position`].
#[derive(Clone, Debug)]
pub struct Board {
    now: Position,
    past: Vec<Position>,
    /// At least every point that a stone has left. Only a move on one of them can repeat a position, so most moves
    /// skip the search.
    vacated: PointSet,
}

impl Board {
    /// Empty, with Black to play.
    pub fn new(size: u8) -> Result<Self> {
        Position::new(size).map(Self::from)
    }

    #[inline]
    pub fn position(&self) -> &Position {
        &self.now
    }

    /// The position before each move and set-up, oldest first.
    #[inline]
    pub fn history(&self) -> &[Position] {
        &self.past
    }

    /// Oldest first.
    pub fn moves(&self) -> impl DoubleEndedIterator<Item = Move> {
        self.past.iter().chain([&self.now]).filter_map(Position::last_move)
    }

    /// Plays under all the rules, and gives the captured stones.
    #[inline]
    pub fn play(&mut self, mv: Move) -> Result<PointSet, MoveError> {
        self.advance(|board| {
            let captured = board.now.play(mv)?;
            if board.repeats(&board.now, true) { Err(MoveError::Superko) } else { Ok(captured) }
        })
    }

    /// As [`Position::play_recorded`], and allows any repetition but an immediate ko. For replays and for GTP's `play`.
    #[inline]
    pub fn play_recorded(&mut self, mv: Move) -> Result<PointSet, MoveError> {
        self.advance(|board| board.now.play_recorded(mv))
    }

    #[inline]
    fn advance(&mut self, step: impl FnOnce(&mut Self) -> Result<PointSet, MoveError>) -> Result<PointSet, MoveError> {
        self.past.push(self.now);
        let outcome = step(self);
        match outcome {
            Ok(removed) => self.vacated |= removed,
            Err(_) => _ = self.undo(),
        }
        outcome
    }

    /// The position that [`play`](Self::play) would lead to.
    pub fn after(&self, mv: Move) -> Result<Position, MoveError> {
        let mut next = self.now;
        next.play(mv)?;
        if self.repeats(&next, true) { Err(MoveError::Superko) } else { Ok(next) }
    }

    /// For the side to play.
    pub fn is_legal(&self, point: Point) -> bool {
        self.after(Move::play(self.to_play(), point)).is_ok()
    }

    /// For the side to play.
    pub fn legal_points(&self) -> PointSet {
        let empty = if self.is_over() { PointSet::EMPTY } else { self.empty_points() };
        // A point with a liberty is neither suicide nor a ko, which leaves only superko.
        let plain = (empty & empty.adjacent()) - self.vacated;
        plain | (empty - plain).iter().filter(|&point| self.is_legal(point)).collect()
    }

    /// Whether a stone of the side to play at `point` brings back the stones of an earlier position, whoever was to
    /// play then. Referees with positional superko refuse such a move, even where [`play`](Self::play) allows it.
    pub fn repeats_position(&self, point: Point) -> bool {
        let mut next = self.now;
        self.vacated.contains(point)
            && (self.ko() == Some(point)
                || next.play(Move::play(self.to_play(), point)).is_ok() && self.repeats(&next, false))
    }

    #[inline]
    fn repeats(&self, next: &Position, same_turn: bool) -> bool {
        next.last_move().and_then(Move::point).is_some_and(|point| self.vacated.contains(point))
            && self.past.iter().any(|old| old.has_same_stones(next) && (!same_turn || old.to_play() == next.to_play()))
    }

    /// As [`Position::set_up`]. It is a step that `undo` takes back.
    pub fn set_up(&mut self, setup: &Setup) {
        self.past.push(self.now);
        self.vacated |= (setup.black | setup.white | setup.empty) - self.empty_points();
        self.now.set_up(setup);
    }

    /// As [`Position::set_to_play`]. It is not a step.
    pub fn set_to_play(&mut self, color: Color) {
        self.now.set_to_play(color);
    }

    /// Takes back the last move or set-up. False at the start.
    #[inline]
    pub fn undo(&mut self) -> bool {
        self.past.pop().map(|before| self.now = before).is_some()
    }
}

/// A board whose history starts here.
impl From<Position> for Board {
    fn from(start: Position) -> Self {
        Self { now: start, past: Vec::new(), vacated: PointSet::EMPTY }
    }
}

impl std::ops::Deref for Board {
    type Target = Position;

    #[inline]
    fn deref(&self) -> &Position {
        &self.now
    }
}

impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        self.now == other.now && self.past == other.past
    }
}
