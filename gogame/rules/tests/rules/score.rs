use sente_go_rules::Color::{Black, White};
use sente_go_rules::Scoring::{Area, Territory};
use sente_go_rules::{Scoring, default_komi};

use super::*;

/// The suggested dead stones, and the result by area and by territory with komi 0.5.
fn check(rows: &str, dead: &str, results: [&str; 2]) {
    let board = diagram(rows, Black);
    let dead = points(dead, board.size());
    assert_eq!(board.suggest_dead_stones(), dead);
    assert_eq!([Area, Territory].map(|scoring| board.score(scoring, 0.5, dead).to_string()), results);
}

#[test]
fn eyes_in_seki_are_area_but_not_territory() {
    check(&format!(". X . O . X . {}", "X X X O X X X ".repeat(6)), "", ["B+32.5", "W+0.5"]);
}

#[test]
fn a_seki_without_eyes_leaves_the_territory_around_it() {
    let rows = "
        O . X O . O .
        O . X O O O O
        O X X O . . .
        O O X O O O O
        X X O O . . .
        . X X O O O O
        X . X X X O .";
    check(rows, "", ["W+17.5", "W+7.5"]);
}

#[test]
fn big_eyes_in_seki_are_not_territory() {
    let rows = format!(". . X . O . . {}", "X X X X O O O ".repeat(6));
    check(&rows, "", ["B+5.5", "W+0.5"]);
}

#[test]
fn unfilled_neutral_points_make_no_seki() {
    let rows = ". . X . O . . ".repeat(7);
    check(&rows, "", ["W+0.5", "W+0.5"]);
    let score = diagram(&rows, Black).score(Territory, 0.0, PointSet::EMPTY);
    assert_eq!((score.black, score.white, score.winner(), &*score.to_string()), (14, 14, None, "0"));
    assert_eq!(score.neutral, points("D1 D2 D3 D4 D5 D6 D7", 7));
}

#[test]
fn stones_inside_the_other_side_are_dead() {
    let rows = "
        . . . X O . .
        . O . X O . .
        . . . X O O O
        X X X X O . .
        . . . X O . X
        . . . X O O O
        . . . X O . .";
    check(rows, "B6 G3", ["B+6.5", "B+7.5"]);
}

#[test]
fn one_eye_and_a_false_eye_do_not_live() {
    let rows = "
        . O . O X . .
        O O X X X . .
        X X X . . . .
        X X X X X X X
        O O O O O O O
        . . O . . O .
        . . O . . O .";
    check(rows, "A6 B6 B7 D7", ["B+6.5", "B+7.5"]);
}

#[test]
fn prisoners_count_only_as_territory() {
    let mut board = diagram("O X . . .  . X . . .  X X . . .  . . . . .  . . . . .", Black);
    play(&mut board, "A4").unwrap();
    let count = |scoring| board.score(scoring, 0.0, points("E1", 5)).black;
    assert_eq!([count(Area), count(Territory)], [25, 21]);
}

#[test]
fn a_seki_needs_no_eyes() {
    let board =
        diagram(".XXX.OX.. OOOOOOX.. XXXXXXX.. ......... XXXXXXXXX OOOOOOOOO ......... ......... .........", Black);
    assert_eq!(board.seki_stones(PointSet::EMPTY), points("B9 C9 D9 F9 A8 B8 C8 D8 E8 F8", 9));
    assert_eq!(board.seki_stones(points("B9 C9 D9", 9)), PointSet::EMPTY);
    assert_eq!(diagram("..... ..... .X.O. ..... .....", Black).seki_stones(PointSet::EMPTY), PointSet::EMPTY);
}

#[test]
fn an_empty_board_goes_to_komi() {
    for (size, komi) in [(9, 5.5), (13, 5.5), (19, 6.5)] {
        let board = Board::new(size).unwrap();
        let score = board.score(Area, default_komi(size), board.suggest_dead_stones());
        assert_eq!((score.margin(), score.winner(), score.neutral), (-komi, Some(White), PointSet::board(size)));
    }
}

#[test]
fn an_opening_has_no_dead_stones() {
    let mut board = Board::new(19).unwrap();
    play(&mut board, "Q16 D4 Q3 D16 R5 C10").unwrap();
    assert_eq!(board.suggest_dead_groups(), []);
}

#[test]
fn rule_sets_are_known_by_name() {
    let read = |name: &str| name.parse::<Scoring>().ok();
    assert_eq!(["Japanese", "JPN", " korean"].map(read), [Some(Territory); 3]);
    assert_eq!(["chinese", "AGA", "Ing Goe"].map(read), [Some(Area); 3]);
    assert_eq!(read("chess"), None);
}
