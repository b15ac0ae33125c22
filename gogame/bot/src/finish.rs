//! What both searches know about the end of a game: when it is too early to pass, and which dead stones to capture first.

use sente_go_rules::{Action, Board, Group, Move, Point, PointSet, Position, Scoring};

use crate::{Request, playable_points};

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

/// So few stones enclose nothing, whatever a count says.
pub(crate) fn is_opening(position: &Position) -> bool {
    let n_points = usize::from(position.size()).pow(2);
    6 * (n_points - position.empty_points().len()) < n_points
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
    let (playable, mut moves) = (playable_points(board), Vec::new());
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
        let is_connection = |&other: &Point| {
            let after = board.after(Move::play(color, other)).ok().and_then(|after| after.group_at(other));
            after.is_some_and(|chain| chain.liberties.len() > 2)
        };
        found.extend(chain.liberties.iter().filter(is_connection).map(|other| ([1, n_liberties, 0], other)));
        if chain.stones.len() <= MAX_KILLING_SHAPE {
            found.push(([1, n_liberties, 1], point));
        }
    }
    found
}
