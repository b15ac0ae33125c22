mod simple;
mod tactics;
mod uct;

use sente_go_rules::{Action, Board, Color, Move, Position};

fn board(diagram: &str, to_play: Color) -> Board {
    Position::from_diagram(diagram, to_play).unwrap().into()
}

fn at(board: &Board, vertex: &str) -> Action {
    Action::from_gtp(vertex, board.size()).unwrap()
}

/// Plays as the strictest referee would allow.
fn play(board: &mut Board, action: Action) {
    board.play(Move { color: board.to_play(), action }).unwrap();
    let is_repeat = board.history().iter().any(|old| old.has_same_stones(board));
    assert!(!(is_repeat && matches!(action, Action::Play(_))), "{:?}", board.position());
}
