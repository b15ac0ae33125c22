//! The end of a game: dead stones, the count after two passes, and when to pass or resign.
//!
//! A game is counted as people count it, with dead stones taken off. The network says which those are; the rules count.

use sente_go_rules::{Board, Color, Group, Move, Point, PointSet, Position, Score, Scoring, Setup, vital_points};

use super::node::{Node, Value};
use crate::Request;
use crate::finish::{self, MAX_KILLING_SHAPE};
use crate::net::features::safe_points;
use crate::net::{Evaluator, Features, MAX_POINTS, Symmetry};

/// A chain is dead when its points belong to the other side by more than this, on average.
const DEAD: f32 = 0.3;
/// To end a game, the searching side does not count on a capture that is less sure than this.
const SURELY_DEAD: f32 = 0.7;
/// A count this close to the expected lead leaves nothing to play for.
const SETTLED_POINTS: f32 = 0.7;
/// A network's error grows with the lead, by about this share.
const LEAD_ERROR: f32 = 0.04;
/// A capture costs a point a move by territory, and nothing by area; the rest is the network's error.
const CLEANING_POINTS: f32 = 3.0;
const RESIGN_WIN_RATE: f32 = 0.02;
const RESIGN_MIN_VISITS: u32 = 8;
const HANDICAP_STONE_POINTS: f32 = 14.0;

/// `ownership` is for the side to play, and `thresholds` for its chains and then the other side's.
fn dead_by(position: &Position, ownership: &[f32], thresholds: [f32; 2]) -> PointSet {
    let safe = Color::BOTH.map(|color| safe_points(position, color));
    let dead = position.groups().filter(|group| {
        let (sign, threshold) =
            if group.color == position.to_play() { (-1.0, thresholds[0]) } else { (1.0, thresholds[1]) };
        let lost: f32 = group.stones.iter().map(|stone| sign * ownership[stone.index(position.size())]).sum();
        !group.stones.intersects(safe[group.color as usize]) && lost > threshold * group.stones.len() as f32
    });
    let dead: PointSet = dead.map(|group| group.stones).collect();
    let groups = position.groups().filter(|group| group.stones.intersects(dead));
    groups.filter(|group| !is_in_seki(position, group, dead)).map(|group| group.stones).collect()
}

/// Whether filling any liberty of `group` would be a sacrifice that does not kill, even with the other `dead` stones gone.
/// Networks misjudge sekis, which they seldom meet.
fn is_in_seki(position: &Position, group: &Group, dead: PointSet) -> bool {
    let (hunter, mut cleared) = (group.color.opponent(), *position);
    let empty = (dead & position.stones(group.color)) - group.stones;
    cleared.set_up(&Setup { empty, to_play: Some(hunter), ..Setup::default() });
    let mut shares_a_liberty = false;
    for point in group.liberties.iter() {
        let mut next = cleared;
        match next.play(Move::play(hunter, point)).ok().and_then(|_| next.group_at(point)) {
            Some(chain) if chain.liberties.len() > 1 || may_kill(&next, chain.stones, group) => return false,
            Some(chain) if finish::connection(&cleared, &chain).is_some() => return false,
            Some(_) => shares_a_liberty = true,
            None => {}
        }
    }
    shares_a_liberty && group.liberties.len() > 1
}

/// Whether giving up `sacrifice` may leave `prey` with one eye.
fn may_kill(position: &Position, sacrifice: PointSet, prey: &Group) -> bool {
    let board = PointSet::board(position.size());
    let is_bend_in_corner = |stone| {
        let neighbours = PointSet::of(stone).adjacent() & board;
        neighbours.len() == 2 && (neighbours - sacrifice).is_empty()
    };
    let has_cut = (sacrifice.adjacent() & position.stones(prey.color)) - prey.stones != PointSet::EMPTY;
    sacrifice.len() <= MAX_KILLING_SHAPE
        && (has_cut || vital_points(sacrifice).is_some() || sacrifice.iter().any(is_bend_in_corner))
}

/// The result of a finished game for the side to play.
pub(super) fn final_margin(position: &Position, request: &Request, ownership: &[f32]) -> f32 {
    let is_searching_side = position.to_play() == request.board.to_play();
    let dead = dead_by(position, ownership, if is_searching_side { [DEAD, SURELY_DEAD] } else { [SURELY_DEAD, DEAD] });
    lead_of(position.to_play(), position.score(request.scoring, request.komi, dead))
}

fn lead_of(color: Color, score: Score) -> f32 {
    (if color == Color::Black { score.margin() } else { -score.margin() }).clamp(-1e3, 1e3)
}

/// The count for the side to play, if the network is sure of every point in it and none is left to take.
pub(super) fn sure_count(request: &Request, ownership: &[f32]) -> Option<f32> {
    let Request { board, scoring, komi, .. } = request;
    let (color, dead) = (board.to_play(), dead_by(board, ownership, [DEAD; 2]));
    let by_area = board.score(Scoring::Area, *komi, dead);
    let living = Color::BOTH.map(|owner| board.stones(owner) - dead);
    // The rules know a seki better than the network does.
    let seki = board.seki_stones(dead);
    let is_held = |owner: Color| {
        let held = living[owner as usize] | by_area.territory[owner as usize];
        let sign = if owner == color { 1.0 } else { -1.0 };
        (held - (seki & held).flood(held)).iter().all(|point| sign * ownership[point.index(board.size())] > SURELY_DEAD)
    };
    let [black, white] = living.map(|stones| if *scoring == Scoring::Area { stones & seki } else { stones });
    let worthless = black.adjacent() & white.adjacent();
    let is_sure = (by_area.neutral - worthless).is_empty() && Color::BOTH.into_iter().all(is_held);
    is_sure.then(|| lead_of(color, board.score(*scoring, *komi, dead)))
}

/// Asks the network in all eight symmetries, with each side to play in half of them.
pub(super) fn dead_stones(request: &Request, evaluator: &mut Evaluator) -> PointSet {
    let mut ownership = [0.0; MAX_POINTS];
    for (half, (color, sign)) in
        [(request.board.to_play(), 1.0), (request.board.to_play().opponent(), -1.0)].into_iter().enumerate()
    {
        let mut board = Board::from(*request.board.position());
        board.set_to_play(color);
        // By area, stones in seki belong to their own side, and not to nobody.
        let features = Features::new(&board, request.komi, Scoring::Area);
        for turn in 0..4 {
            let turned = [Features { symmetry: Symmetry(4 * half as u8 + turn), ..features.clone() }];
            let seen = &evaluator.evaluate(&turned)[0];
            ownership.iter_mut().zip(seen.ownership).for_each(|(mean, owner)| *mean += sign * owner / 8.0);
        }
    }
    dead_by(&request.board, &ownership, [DEAD; 2])
}

/// `ownership` is the network's for the root.
pub(super) fn cleaning_moves(request: &Request, ownership: &[f32]) -> Vec<Point> {
    finish::cleaning_moves(request, dead_by(&request.board, ownership, [DEAD; 2]))
}

/// Whether a move that captures dead stones keeps what a pass would get. It only looks less sure than a finished game.
pub(super) fn is_free(cleaning: Value, pass: Value) -> bool {
    cleaning.lead > pass.lead - CLEANING_POINTS - 4.0 * LEAD_ERROR * pass.lead.abs()
        && cleaning.win_rate() >= pass.win_rate().min(0.7) - 0.1
}

/// Whether ending the game at `count` gives up neither points nor a real chance, compared with the `best` move.
pub(super) fn is_settled(count: Value, best: Value) -> bool {
    count.lead > best.lead - SETTLED_POINTS - LEAD_ERROR * count.lead.abs() && count.win_rate() > best.win_rate() - 0.1
}

/// Only when the game is well under way, and lost by more than its rest could bring. `best` is after the best move.
pub(super) fn should_resign(request: &Request, best: &Node) -> bool {
    let (board, value) = (&request.board, best.mean.flipped());
    let progress =
        (board.n_played(Color::Black) + board.n_played(Color::White)) as f32 / f32::from(board.size()).powi(2);
    // Who gives a handicap expects to win it back, and has the whole game for that.
    let opening = board.history().iter().take_while(|position| position.stones(board.to_play()).is_empty()).last();
    let handicap = opening.map_or(0, |position| position.stones(board.to_play().opponent()).len().saturating_sub(1));
    let hope_points =
        f32::from(board.size()) / 2.0 + HANDICAP_STONE_POINTS * handicap as f32 * (1.0 - progress / 0.7).max(0.0);
    request.may_resign
        && best.n_visits >= RESIGN_MIN_VISITS
        && progress >= 0.3
        && value.win_rate() < RESIGN_WIN_RATE
        && value.lead < -hope_points
}
