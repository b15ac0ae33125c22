//! One moment of a game. Knows captures, suicide and simple ko, but nothing of earlier positions.
//!
//! Invariant: a refused move changes nothing, and `hash` is always that of the stones. Moves leave every chain a
//! liberty; only a [`Setup`] can make one without.

use std::fmt;

use crate::error::error;
use crate::limits::{MAX_SIZE, MIN_SIZE};
use crate::point_set::{CENTRE, N_BITS, bit_of, spread};
use crate::{Action, Color, Move, MoveError, Point, PointSet, Result, Rng, Setup};

static ZOBRIST: [[u64; 2]; N_BITS] = {
    let (mut keys, mut rng, mut index) = ([[0; 2]; N_BITS], Rng::new(1), 0);
    while index < 2 * N_BITS {
        keys[index / 2][index % 2] = (rng.next_u32() as u64) << 32 | rng.next_u32() as u64;
        index += 1;
    }
    keys
};

fn hash_of(color: Color, stones: PointSet) -> u64 {
    stones.iter().fold(0, |hash, point| hash ^ ZOBRIST[bit_of(point)][color as usize])
}

/// A chain: stones of one colour joined along the lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Group {
    pub color: Color,
    pub stones: PointSet,
    pub liberties: PointSet,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Position {
    stones: [PointSet; 2],
    hash: u64,
    captures: [u32; 2],
    last_move: Option<Move>,
    ko: Option<Point>,
    size: u8,
    to_play: Color,
    over: bool,
}

impl Position {
    /// Empty, with Black to play.
    pub fn new(size: u8) -> Result<Self> {
        if !(MIN_SIZE..=MAX_SIZE).contains(&size) {
            return Err(error!(BadSize, "boards are from {MIN_SIZE} to {MAX_SIZE} lines wide, not {size}"));
        }
        let stones = [PointSet::EMPTY; 2];
        Ok(Self {
            stones,
            hash: 0,
            captures: [0; 2],
            last_move: None,
            ko: None,
            size,
            to_play: Color::Black,
            over: false,
        })
    }

    /// A start for a problem. Each point must be on the board and listed once, and each chain must have a liberty.
    pub fn from_stones(size: u8, black: &[Point], white: &[Point], to_play: Color) -> Result<Self> {
        let mut position = Self::new(size)?;
        let refuse = |point: Point, why| Err(error!(BadSetup, "the stone at {} {why}", point.to_gtp(size)));
        let mut seen = PointSet::EMPTY;
        for &point in black.iter().chain(white) {
            if !point.is_on(size) {
                return refuse(point, "is off the board");
            } else if seen.contains(point) {
                return refuse(point, "is listed twice");
            }
            seen.insert(point);
        }
        let black: PointSet = black.iter().copied().collect();
        position.set_up(&Setup { black, white: seen - black, empty: PointSet::EMPTY, to_play: Some(to_play) });
        let smothered = position.groups().find(|group| group.liberties.is_empty());
        smothered.and_then(|group| group.stones.first()).map_or(Ok(position), |point| refuse(point, "has no liberty"))
    }

    /// Reads what `Display` prints: rows of `X` (Black), `O` (White) and `.`, with any spacing.
    pub fn from_diagram(diagram: &str, to_play: Color) -> Result<Self> {
        let cells: Vec<char> = diagram.chars().filter(|cell| !cell.is_whitespace()).collect();
        let size = u8::try_from(cells.len().isqrt()).unwrap_or(u8::MAX);
        if cells.len() != usize::from(size).pow(2) || !cells.iter().all(|cell| matches!(cell, 'X' | 'O' | '.')) {
            return Err(error!(BadSetup, "a diagram is a square of X, O and ."));
        }
        let points = |stone| -> Vec<Point> {
            (0..cells.len())
                .filter(|&index| cells[index] == stone)
                .map(|index| Point::from_index(index, size))
                .collect()
        };
        Self::from_stones(size, &points('X'), &points('O'), to_play)
    }

    #[inline]
    pub fn size(&self) -> u8 {
        self.size
    }

    #[inline]
    pub fn to_play(&self) -> Color {
        self.to_play
    }

    #[inline]
    pub fn stones(&self, color: Color) -> PointSet {
        self.stones[color as usize]
    }

    #[inline]
    pub fn empty_points(&self) -> PointSet {
        PointSet::board(self.size) - (self.stones[0] | self.stones[1])
    }

    #[inline]
    pub fn stone_at(&self, point: Point) -> Option<Color> {
        Color::BOTH.into_iter().find(|&color| self.stones[color as usize].contains(point))
    }

    /// How many stones `color` has taken.
    pub fn captures(&self, color: Color) -> u32 {
        self.captures[color as usize]
    }

    /// Where the side to play may not retake a ko.
    #[inline]
    pub fn ko(&self) -> Option<Point> {
        self.ko
    }

    /// `None` at the start and after a set-up.
    #[inline]
    pub fn last_move(&self) -> Option<Move> {
        self.last_move
    }

    /// After two passes in a row, or a resignation.
    #[inline]
    pub fn is_over(&self) -> bool {
        self.over
    }

    /// A Zobrist hash of the stones alone, the same on every machine.
    #[inline]
    pub fn hash(&self) -> u64 {
        self.hash
    }

    #[inline]
    pub fn has_same_stones(&self, other: &Self) -> bool {
        self.hash == other.hash && self.stones == other.stones
    }

    /// `None` for a point that is empty or off the board.
    pub fn group_at(&self, point: Point) -> Option<Group> {
        let color = self.stone_at(point)?;
        Some(self.group(color, PointSet::of(point).flood(self.stones(color))))
    }

    /// The chain at `point` if it has one liberty or none. Quicker than [`group_at`](Self::group_at), since it stops
    /// at the second liberty.
    pub fn group_in_atari(&self, point: Point) -> Option<Group> {
        let color = self.stone_at(point)?;
        let own = self.stones[color as usize].window(point);
        let theirs = self.stones[color.opponent() as usize].window(point);
        let near =
            spread(spread(spread(CENTRE) & own) & own) & PointSet::board_ref(self.size).window(point) & !(own | theirs);
        if near & near.wrapping_sub(1) != 0 {
            return None;
        }
        let (mut stones, empty) = (PointSet::of(point), self.empty_points());
        loop {
            let around = stones.adjacent();
            let (liberties, new) = (around & empty, (around & self.stones(color)) - stones);
            if liberties.iter().nth(1).is_some() {
                return None;
            } else if new.is_empty() {
                return Some(Group { color, stones, liberties });
            }
            stones |= new;
        }
    }

    /// Black's chains, then White's.
    pub fn groups(&self) -> impl Iterator<Item = Group> {
        let of = move |color| self.stones(color).components().map(move |stones| self.group(color, stones));
        Color::BOTH.into_iter().flat_map(of)
    }

    fn group(&self, color: Color, stones: PointSet) -> Group {
        Group { color, stones, liberties: stones.adjacent() & self.empty_points() }
    }

    /// Adds and removes stones, capturing nothing. Any ko is lifted, and a game that was over goes on.
    pub fn set_up(&mut self, setup: &Setup) {
        let changed = setup.black | setup.white | setup.empty;
        for (color, added) in [(Color::Black, setup.black - setup.white), (Color::White, setup.white)] {
            let (old, added) = (self.stones(color), added & PointSet::board(self.size));
            self.hash ^= hash_of(color, old & changed) ^ hash_of(color, added);
            self.stones[color as usize] = (old - changed) | added;
        }
        self.to_play = setup.to_play.unwrap_or(self.to_play);
        (self.ko, self.last_move, self.over) = (None, None, false);
    }

    /// Gives `color` the move, also in a game that was over. A ko stays only if the turn does.
    #[inline]
    pub fn set_to_play(&mut self, color: Color) {
        self.ko = self.ko.filter(|_| color == self.to_play);
        (self.to_play, self.over) = (color, false);
    }

    /// Plays under every rule but superko, which needs a [`Board`](crate::Board). Gives the captured stones.
    #[inline]
    pub fn play(&mut self, mv: Move) -> Result<PointSet, MoveError> {
        if self.over {
            Err(MoveError::GameOver)
        } else if mv.color != self.to_play && mv.action != Action::Resign {
            Err(MoveError::WrongTurn)
        } else {
            self.apply(mv, false)
        }
    }

    /// Plays whatever some rule set or game record allows: out of turn, after the end, and suicide of two or more
    /// stones. Gives the stones that left the board.
    #[inline]
    pub fn play_recorded(&mut self, mv: Move) -> Result<PointSet, MoveError> {
        self.apply(mv, true)
    }

    #[inline]
    fn apply(&mut self, mv: Move, allow_suicide: bool) -> Result<PointSet, MoveError> {
        let mut removed = PointSet::EMPTY;
        match mv.action {
            Action::Play(point) => removed = self.place(mv.color, point, allow_suicide)?,
            Action::Pass | Action::Resign => self.ko = None,
        }
        let follows_pass = self.last_move.is_some_and(|last| last.action == Action::Pass);
        self.over = mv.action == Action::Resign || (mv.action == Action::Pass && follows_pass);
        (self.to_play, self.last_move) = (mv.color.opponent(), Some(mv));
        Ok(removed)
    }

    #[inline(always)]
    fn place(&mut self, color: Color, point: Point, allow_suicide: bool) -> Result<PointSet, MoveError> {
        if !point.is_on(self.size) {
            return Err(MoveError::OutOfBounds);
        } else if self.stones[0].contains(point) | self.stones[1].contains(point) {
            return Err(MoveError::Occupied);
        } else if self.ko == Some(point) && color == self.to_play {
            return Err(MoveError::Ko);
        }
        if !self.is_quiet(color, point) {
            return self.place_in_contact(color, point, allow_suicide);
        }
        self.put(color, point);
        Ok(PointSet::EMPTY)
    }

    /// Whether the new stone and the enemies that it touches each have a liberty close by. Most moves do, and
    /// this proves it without a branch or a look at the whole board.
    #[inline(always)]
    fn is_quiet(&self, color: Color, point: Point) -> bool {
        let own = self.stones[color as usize].window(point) | CENTRE;
        let theirs = self.stones[color.opponent() as usize].window(point);
        let breathing = spread(PointSet::board_ref(self.size).window(point) & !(own | theirs));
        let theirs_alive = spread(spread(breathing & theirs) & theirs);
        (breathing & own & spread(CENTRE) != 0) & (theirs & spread(CENTRE) & !theirs_alive == 0)
    }

    #[inline(always)]
    fn put(&mut self, color: Color, point: Point) {
        self.stones[color as usize].insert(point);
        self.hash ^= ZOBRIST[bit_of(point)][color as usize];
        self.ko = None;
    }

    #[inline(never)]
    fn place_in_contact(&mut self, color: Color, point: Point, allow_suicide: bool) -> Result<PointSet, MoveError> {
        let stone = PointSet::of(point);
        let (own, theirs) = (self.stones(color) | stone, self.stones(color.opponent()));
        let around = stone.adjacent();
        let breathing = (self.empty_points() - stone).adjacent();
        let suspects = ((around & theirs) - breathing).iter();
        let captured: PointSet =
            suspects.filter_map(|at| smothered_chain(PointSet::of(at), theirs, breathing)).collect();
        let mut lost = PointSet::EMPTY;
        if captured.is_empty() {
            lost = smothered_chain(stone, own, breathing).unwrap_or_default();
            if !lost.is_empty() && (!allow_suicide || lost == stone) {
                return Err(MoveError::Suicide);
            }
        }
        self.put(color, point);
        if !captured.is_empty() {
            self.take(color.opponent(), captured);
            let is_lone_in_atari = !around.intersects(own) && !breathing.contains(point);
            self.ko = captured.first().filter(|_| is_lone_in_atari && captured.len() == 1);
        } else if !lost.is_empty() {
            self.take(color, lost);
        }
        Ok(captured | lost)
    }

    fn take(&mut self, color: Color, stones: PointSet) {
        self.stones[color as usize] -= stones;
        self.hash ^= hash_of(color, stones);
        let captures = &mut self.captures[color.opponent() as usize];
        *captures = captures.saturating_add(stones.len() as u32);
    }
}

/// The chain that grows from `chain` through `stones`, unless it reaches a point that touches a liberty.
#[inline(always)]
fn smothered_chain(mut chain: PointSet, stones: PointSet, breathing: PointSet) -> Option<PointSet> {
    while !chain.intersects(breathing) {
        let new = (chain.adjacent() & stones) - chain;
        if new.is_empty() {
            return Some(chain);
        }
        chain |= new;
    }
    None
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        PointSet::board(self.size).iter().try_for_each(|point| {
            let cell = self.stone_at(point).map_or('.', |color| ['X', 'O'][color as usize]);
            write!(f, "{cell}{}", if point.x + 1 == self.size { '\n' } else { ' ' })
        })
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { to_play, ko, captures, last_move, over, .. } = self;
        write!(f, "{to_play:?} to play, ko {ko:?}, captures {captures:?}, after {last_move:?}, over: {over}\n{self}")
    }
}
