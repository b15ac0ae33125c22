//! When to pass and when to resign. The tree cannot say: once a game is decided, all its moves look alike.

use sente_go_rules::{Action, Board, Move, PointSet};

use crate::finish::{MAX_KILLING_SHAPE, cleaning_moves, follows_pass, may_pass};
use crate::{Candidate, Request, playable_points};

/// Fewer playouts than this prove nothing.
const MIN_PLAYOUTS: u32 = 500;
const HOPELESS: f32 = 0.03;
/// Light playouts overrate invasions, so this much hope is no reason to turn down a pass.
const UNLIKELY: f32 = 0.3;
const SAFE: f32 = 0.9;
/// The noise in the win rate of a move that gets few playouts.
const CLEANING_RISK: f32 = 0.02;
/// In ownership, from -1 to 1.
const DEAD_BELOW: f32 = -0.6;
const TERRITORY_ABOVE: f32 = 0.2;

/// The playable points, less those that put a large chain of one's own in atari. Light playouts would try that to
/// break a seki.
pub fn sensible_points(board: &Board) -> PointSet {
    let color = board.to_play();
    let cramped = board.groups().filter(|group| group.color == color && group.liberties.len() <= 2);
    let risky: PointSet = cramped.map(|group| group.liberties).collect();
    let is_blunder = |&point: &_| {
        let after =
            board.after(Move::play(color, point)).ok().filter(|after| after.captures(color) == board.captures(color));
        let chain = after.and_then(|after| after.group_at(point));
        chain.is_some_and(|chain| chain.liberties.len() == 1 && chain.stones.len() > MAX_KILLING_SHAPE)
    };
    playable_points(board) - risky.iter().filter(is_blunder).collect()
}

/// `candidates` are best first, and at least one. `ownership` is for the side to play.
pub fn choose(
    request: &Request,
    candidates: &[Candidate],
    win_rates: &[(Action, f32)],
    n_playouts: u32,
    ownership: &[f32],
) -> Action {
    let Request { board, komi, scoring, .. } = request;
    let (color, all_points) = (board.to_play(), PointSet::board(board.size()));
    let best = &candidates[0];
    let best_stone = candidates.iter().find(|candidate| candidate.action != Action::Pass).unwrap_or(best).action;
    if n_playouts < MIN_PLAYOUTS || !may_pass(request) {
        return best_stone;
    }
    let held_by = |owner, points: PointSet| {
        let mean = points.iter().map(|point| ownership[point.index(board.size())]).sum::<f32>() / points.len() as f32;
        if owner == color { mean } else { -mean }
    };
    let dead = board.groups().filter(|group| held_by(group.color, group.stones) < DEAD_BELOW);
    let dead: PointSet = dead.map(|group| group.stones).collect();
    let count = board.score(*scoring, *komi, dead);
    let living = all_points - board.empty_points() - dead;
    let is_held = |owner| {
        let inner = count.territory[owner as usize] - living.adjacent();
        inner.iter().all(|point| held_by(owner, PointSet::of(point)) > TERRITORY_ABOVE)
    };
    let is_settled = (count.neutral - living.adjacent()).is_empty() && is_held(color) && is_held(color.opponent());
    let is_offered = follows_pass(board);
    let wins = count.winner() == Some(color);
    let win_rate = |action| win_rates.iter().find(|(tried, _)| *tried == action).map_or(0.0, |(_, rate)| *rate);
    let is_hopeless = best.win_rate < HOPELESS;
    let can_spare_a_move = count.neutral.is_empty() && win_rate(Action::Pass) >= best.win_rate - 0.005;
    let is_won = wins && if is_offered { best.win_rate > 0.5 } else { best.win_rate > SAFE && can_spare_a_move };
    let is_lost = !wins && (is_hopeless || (is_offered && best.win_rate < UNLIKELY));
    // A finished game gets counted, not resigned. A board on which most of one's stones are dead only looks finished.
    let is_routed = (board.stones(color) & dead).len() > (board.stones(color) - dead).len();
    if is_hopeless && request.may_resign && !wins && (!is_settled || is_routed) {
        return Action::Resign;
    }
    let action = match is_settled {
        true if is_won || is_lost => Action::Pass,
        true => best.action,
        false => best_stone,
    };
    let cleaning = cleaning_moves(request, dead).into_iter().map(Action::Play);
    let free = cleaning.clone().find(|&action| win_rate(action) >= best.win_rate - CLEANING_RISK);
    match action {
        Action::Pass if cleaning.len() > 0 => free.unwrap_or(best_stone),
        _ if is_settled && best.win_rate > SAFE => free.unwrap_or(action),
        _ => action,
    }
}
