mod board;
mod game;
mod gnugo;
mod naive;
mod score;
mod sgf_errors;
mod sgf_files;

use sente_go_rules::{Action, Board, Color, Game, Move, MoveError, Point, PointSet, Position, Rng, sgf};

fn at(vertex: &str, size: u8) -> Point {
    Point::from_gtp(vertex, size).unwrap()
}

fn points(vertices: &str, size: u8) -> PointSet {
    vertices.split_whitespace().map(|vertex| at(vertex, size)).collect()
}

fn diagram(rows: &str, to_play: Color) -> Board {
    Position::from_diagram(rows, to_play).unwrap().into()
}

fn next_move(board: &Board, vertex: &str) -> Move {
    Move { color: board.to_play(), action: Action::from_gtp(vertex, board.size()).unwrap() }
}

/// Plays the vertices in turn. Gives the outcome of the last.
fn play(board: &mut Board, vertices: &str) -> Result<PointSet, MoveError> {
    let mut outcome = Ok(PointSet::EMPTY);
    for vertex in vertices.split_whitespace() {
        outcome.unwrap();
        outcome = board.play(next_move(board, vertex));
    }
    outcome
}

/// A legal move, now and then a pass, but never the pass that ends the game while a point is left.
fn random_move(board: &Board, rng: &mut Rng) -> Move {
    let legal = board.legal_points();
    let may_pass = board.last_move().is_some_and(|last| last.action != Action::Pass);
    let point = legal.iter().nth(rng.below(legal.len() + usize::from(may_pass)));
    Move { color: board.to_play(), action: point.map_or(Action::Pass, Action::Play) }
}

/// The one game of a text, which must also survive a round trip.
fn load(text: impl AsRef<[u8]>) -> Game {
    let [game] = sgf::read(text.as_ref()).unwrap().try_into().unwrap();
    assert!(sgf::read(sgf::write(&game).as_bytes()).unwrap() == [game.clone()]);
    game
}

fn at_end(mut game: Game) -> Board {
    while game.forward() {}
    game.board().clone()
}
