//! What both searches know about the end of a game: when it is too early to pass, and which dead stones to capture first.

use sente_go_rules::{Action, Board, Group, Move, Point, PointSet, Position, Scoring};

use crate::{Request, avoid, playable_points};

/// The most stones that can be given up and still leave their captor one eye.
pub(crate) const MAX_KILLING_SHAPE: usize = 6;
const MAX_CLEANING_MOVES: usize = 4;

/// Which of the other side's dead stones the bot captures before it passes. By territory it captures none unless told
/// to clean up, as each such move costs a point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Finish {
    /// None: the players or the referee take them off.
    Agree,
    /// When it has won: all of them while the other side plays on, and after a pass only until it also wins with every
    /// stone counted as alive.
    #[default]
    Safe,
    /// All of them.
    Clean,
}

pub(crate) fn follows_pass(position: &Position) -> bool {
    position.last_move().is_some_and(|last| last.action == Action::Pass)
}

/// Not until stones cover a sixth of the board: fewer enclose nothing, whatever a count says.
pub(crate) fn may_pass(Request { board, avoid, .. }: &Request) -> bool {
    let n_points = usize::from(board.size()).pow(2);
    6 * (n_points - board.empty_points().len()) >= n_points
        && !avoid::in_force(avoid, board.to_play(), 0).any(|rule| rule.pass)
}

/// The moves, best first, to make in place of a pass when `dead` are the dead stones of both sides. The search must
/// still judge them: a wrong one can bring a dead group to life.
pub(crate) fn cleaning_moves(request: &Request, dead: PointSet) -> Vec<Point> {
    let Request { board, komi, scoring, finish, .. } = request;
    let color = board.to_play();
    let wins = |dead| board.score(*scoring, *komi, dead).winner() == Some(color);
    let must_capture = match finish {
        Finish::Agree => false,
        Finish::Safe => *scoring == Scoring::Area && wins(dead) && !(follows_pass(board) && wins(PointSet::EMPTY)),
        Finish::Clean => true,
    };
    if !must_capture {
        return Vec::new();
    }
    let prey = board.groups().filter(|group| group.color != color && group.stones.intersects(dead));
    let mut attacks: Vec<_> = prey.flat_map(|group| attacks(board, &group)).collect();
    attacks.sort_by_key(|&(order, _)| order);
    let (playable, mut moves) = (playable_points(board) - avoid::points(&request.avoid, board, 0), Vec::new());
    for (_, point) in attacks {
        if playable.contains(point) && !moves.contains(&point) && moves.len() < MAX_CLEANING_MOVES {
            moves.push(point);
        }
    }
    moves
}

/// The moves towards capturing `prey`, each with its place in the order of trying.
fn attacks(board: &Board, prey: &Group) -> Vec<([usize; 3], Point)> {
    let color = board.to_play();
    let (n_liberties, mut found) = (prey.liberties.len(), Vec::new());
    for point in prey.liberties.iter() {
        let Some(chain) = board.after(Move::play(color, point)).ok().and_then(|after| after.group_at(point)) else {
            continue;
        };
        if n_liberties == 1 || chain.liberties.len() > 1 {
            found.push(([0, n_liberties, usize::from(chain.stones.len() == 1)], point));
            continue;
        }
        // A self-atari needs a connection first, or else is a sacrifice inside the prey's eye.
        found.extend(connection(board, &chain).map(|other| ([1, n_liberties, 0], other)));
        if chain.stones.len() <= MAX_KILLING_SHAPE {
            found.push(([1, n_liberties, 1], point));
        }
    }
    found
}

/// The last liberty of `self_atari`, if playing there first would make the self-atari a safe move.
pub(crate) fn connection(before: &Position, self_atari: &Group) -> Option<Point> {
    let (mut after, point) = (*before, self_atari.liberties.first()?);
    after.play(Move::play(self_atari.color, point)).ok()?;
    after.group_at(point).filter(|chain| chain.liberties.len() > 2).map(|_| point)
}
