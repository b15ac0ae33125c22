//! What a network sees of a board: version 7 of KataGo's inputs, under positional superko and without suicide.
//!
//! Invariant: everything is from the view of the side to play, and encoding allocates nothing.

mod area;
mod ladder;

use sente_go_rules::{Action, Board, Color, Move, Point, PointSet, Position, Scoring};

pub(super) use area::safe_points;

pub const N_PLANES: usize = 22;
pub const N_GLOBALS: usize = 19;

// Planes. The rest belong to phases of play that our rules do not have.
pub(super) const ON_BOARD: usize = 0;
const STONES: usize = 1;
const LIBERTIES: usize = 3;
const KO_BANS: usize = 6;
const RECENT_MOVES: usize = 9;
pub(super) const LADDERED: usize = 14;
pub(super) const LADDER_STARTS: usize = 17;
const AREA: usize = 18;

// Global inputs.
const RECENT_PASSES: usize = 0;
const KOMI: usize = 5;
const POSITIONAL_SUPERKO: usize = 6;
const TERRITORY_SCORING: usize = 9;
const NO_POINTS_IN_SEKI: usize = 10;
const KOMI_PARITY: usize = 18;

const N_RECENT_MOVES: usize = 5;
/// The unit of komi and scores, inside a network.
pub(super) const SCORE_UNIT_POINTS: f32 = 20.0;

/// One of the eight ways to turn and mirror a board, by the three lowest bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Symmetry(pub u8);

impl Symmetry {
    #[inline]
    pub fn apply(self, point: Point, size: u8) -> Point {
        let y = if self.0 & 1 != 0 { size - 1 - point.y } else { point.y };
        let x = if self.0 & 2 != 0 { size - 1 - point.x } else { point.x };
        if self.0 & 4 != 0 { Point::new(y, x) } else { Point::new(x, y) }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Features {
    pub size: u8,
    /// An input is 1 at the points of its set and 0 elsewhere.
    pub planes: [PointSet; N_PLANES],
    pub globals: [f32; N_GLOBALS],
    /// The points that the policy is spread over, with the pass.
    pub playable: PointSet,
    /// How the board is turned for the network. Its answer is turned back.
    pub symmetry: Symmetry,
}

impl Features {
    pub fn new(board: &Board, komi: f32, scoring: Scoring) -> Self {
        Self::with_known_ladders(board, komi, scoring, [None; 2])
    }

    /// `known` may give the laddered stones of one and two moves ago, which a search has already read out.
    pub(super) fn with_known_ladders(board: &Board, komi: f32, scoring: Scoring, known: [Option<PointSet>; 2]) -> Self {
        let (mut planes, mut globals) = ([PointSet::EMPTY; N_PLANES], [0.0; N_GLOBALS]);
        let sides = [board.to_play(), board.to_play().opponent()];
        planes[ON_BOARD] = PointSet::board(board.size());
        planes[STONES..][..2].copy_from_slice(&sides.map(|color| board.stones(color)));
        let mut ladders = ladder::Ladders::new(board);
        for group in board.groups() {
            if let n_liberties @ 1..=3 = group.liberties.len() {
                planes[LIBERTIES + n_liberties - 1] |= group.stones;
                ladders.read(&group);
            }
        }
        (planes[LADDERED], planes[LADDER_STARTS]) = (ladders.caught, ladders.starts);
        let empty = board.empty_points();
        planes[KO_BANS] = empty.iter().filter(|&point| board.repeats_position(point)).chain(board.ko()).collect();
        let is_suicide = |&point: &Point| ladder::after(board, sides[0], point).is_none();
        let playable = empty - planes[KO_BANS] - (empty - empty.adjacent()).iter().filter(is_suicide).collect();

        let mut n_recent = 0;
        for (age, mv) in recent_moves(board).enumerate() {
            match mv.point() {
                Some(point) => planes[RECENT_MOVES + age].insert(point),
                None => globals[RECENT_PASSES + age] = 1.0,
            }
            n_recent += 1;
        }
        for age in 1..=2 {
            let read = || ladder::caught_stones(&board.history()[board.history().len() - age]);
            planes[LADDERED + age] =
                if age <= n_recent { known[age - 1].unwrap_or_else(read) } else { planes[LADDERED + age - 1] };
        }

        let own_komi = own_komi(board, komi, scoring);
        globals[KOMI] = own_komi / SCORE_UNIT_POINTS;
        globals[POSITIONAL_SUPERKO..][..2].copy_from_slice(&[1.0, 0.5]);
        if scoring == Scoring::Area {
            let area = area::estimate(board);
            planes[AREA..][..2].copy_from_slice(&sides.map(|color| area[color as usize]));
            globals[KOMI_PARITY] = parity_wave(own_komi, board.size());
        } else {
            (globals[TERRITORY_SCORING], globals[NO_POINTS_IN_SEKI]) = (1.0, 1.0);
        }
        Self { size: board.size(), planes, globals, playable, symmetry: Symmetry::default() }
    }
}

/// Newest first, as far back as the sides alternate.
///
/// Right after a pass there are none. Networks learn from games that are counted as they stand after two passes, dead
/// stones and all, so one that saw the pass would think that such a count is at hand.
fn recent_moves(board: &Board) -> impl Iterator<Item = Move> {
    let follows_pass = board.last_move().is_some_and(|last| last.action == Action::Pass);
    let n_visible = if follows_pass { 0 } else { N_RECENT_MOVES.min(board.history().len()) };
    let movers = [board.to_play().opponent(), board.to_play()].into_iter().cycle();
    let positions = [board.position()].into_iter().chain(board.history().iter().rev()).take(n_visible);
    positions.zip(movers).map_while(|(position, color)| position.last_move().filter(|mv| mv.color == color))
}

/// What the side to play gets besides its area.
fn own_komi(position: &Position, komi: f32, scoring: Scoring) -> f32 {
    let white = position.komi_by_area(scoring, komi);
    let bound = f32::from(position.size()).powi(2) + SCORE_UNIT_POINTS;
    (if position.to_play() == Color::White { white } else { -white }).clamp(-bound, bound)
}

/// Area scores move in steps of two, so komi matters most where it allows a draw. This triangle wave rises there.
fn parity_wave(own_komi: f32, size: u8) -> f32 {
    match (own_komi - f32::from(size % 2)).rem_euclid(2.0) {
        past_draw @ ..0.5 => past_draw,
        past_draw @ ..1.5 => 1.0 - past_draw,
        past_draw => past_draw - 2.0,
    }
}
