use sente_go_rules::{Action, Board, Color, Move, PointSet, Position, Scoring};

use super::{points, random_board};
use crate::net::Features;
use crate::net::features::{LADDER_STARTS, LADDERED, safe_points};
use crate::playable_points;

fn board(size: u8, black: &str, white: &str, to_play: Color) -> Board {
    let [black, white] = [black, white].map(|stones| points(stones, size).iter().collect::<Vec<_>>());
    Position::from_stones(size, &black, &white, to_play).unwrap().into()
}

fn play(board: &mut Board, moves: &str) {
    for action in moves.split_whitespace() {
        board.play(Move { color: board.to_play(), action: Action::from_gtp(action, board.size()).unwrap() }).unwrap();
    }
}

fn encode(board: &Board) -> Features {
    Features::new(board, 7.5, Scoring::Area)
}

#[test]
fn a_ladder_works_unless_a_stone_breaks_it() {
    assert_eq!(encode(&board(19, "C4 D3 D5 E3", "D4", Color::White)).planes[LADDERED], points("D4", 19));
    assert_eq!(encode(&board(19, "C4 D3 D5 E3", "D4 Q16", Color::White)).planes[LADDERED], PointSet::EMPTY);
    assert_eq!(encode(&board(19, "C4 D3 E3", "D4", Color::Black)).planes[LADDER_STARTS], points("D5", 19));
    assert_eq!(encode(&board(19, "C4 D3 E3", "D4", Color::White)).planes[LADDER_STARTS], PointSet::EMPTY);
}

#[test]
fn prey_escapes_by_capturing() {
    assert!(!encode(&board(19, "C4 D3 D5 E3", "D4 B4 C3", Color::White)).planes[LADDERED].intersects(points("D4", 19)));
}

#[test]
fn only_two_real_eyes_are_safe() {
    let safe = |diagram| safe_points(&Position::from_diagram(diagram, Color::Black).unwrap(), Color::Black);
    let alive = safe(".X.OX.. XXXXX.. ....... ....... ...O... ....... .......");
    assert_eq!(alive, points("A7 B7 C7 D7 E7 A6 B6 C6 D6 E6", 7));
    assert_eq!(safe(".X.X... XXX.... ....... ....... ...O... ....... ......."), PointSet::EMPTY);
    assert_eq!(safe("...X... XXXX... ....... ....... ...O... ....... ......."), PointSet::EMPTY);
}

#[test]
fn recent_moves_and_a_ko_are_shown_but_nothing_right_after_a_pass() {
    let mut board = Board::new(9).unwrap();
    play(&mut board, "D5 E5 E4 F4 E6 F6 pass G5 F5");
    let features = encode(&board);
    assert_eq!(features.planes[6], points("E5", 9));
    assert_eq!(features.planes[9..14], ["F5", "G5", "", "F6", "E6"].map(|vertex| points(vertex, 9)));
    assert_eq!(features.globals[..6], [0.0, 0.0, 1.0, 0.0, 0.0, 7.5 / 20.0]);
    play(&mut board, "pass");
    let features = encode(&board);
    assert_eq!(features.planes[9..14], [PointSet::EMPTY; 5]);
    assert_eq!(features.globals[..6], [0.0, 0.0, 0.0, 0.0, 0.0, -7.5 / 20.0]);
}

#[test]
fn under_territory_scoring_each_stone_costs_a_point() {
    let features = Features::new(&board(9, "C3 G7 C7", "E5", Color::White), 6.0, Scoring::Territory);
    assert_eq!(features.globals[5], 8.0 / 20.0);
}

#[test]
fn playable_points_and_remembered_ladders_agree_with_the_slow_way() {
    for seed in 0..60 {
        let mut board = random_board(2 + seed as u8 % 8, 90, seed);
        let mut later: Vec<Features> = Vec::new();
        while {
            later.push(encode(&board));
            assert_eq!(later[later.len() - 1].playable, playable_points(&board), "{board:?}");
            board.undo()
        } {}
        for three in later.windows(3) {
            assert_eq!(three[0].planes[LADDERED..][..3], [0, 1, 2].map(|age| three[age].planes[LADDERED]));
        }
    }
}
