use sente_go_rules::Color::{Black, White};
use sente_go_rules::{Code, fixed_handicap, star_points};

use super::*;

const KO: &str = "
    . X O . .
    X O . O .
    . X O . .
    . . . . .
    . . . . .";

#[test]
fn sizes_run_from_2_to_19() {
    for size in 0..=255 {
        let n_legal = Board::new(size).map(|board| board.legal_points().len()).map_err(|error| error.code);
        assert_eq!(n_legal, if (2..=19).contains(&size) { Ok(usize::from(size).pow(2)) } else { Err(Code::BadSize) });
    }
}

#[test]
fn a_move_into_no_liberties_stands_if_it_captures() {
    let mut board = diagram(". O X  O X .  X . .", Black);
    assert_eq!(play(&mut board, "A3"), Ok(points("B3 A2", 3)));
    assert_eq!((board.captures(Black), board.captures(White), board.ko()), (2, 0, None));
}

#[test]
fn each_fault_has_its_reason_and_changes_nothing() {
    let mut board = diagram(KO, Black);
    play(&mut board, "C4").unwrap();
    let before = board.clone();
    for (mv, reason) in [
        (Move::play(White, Point::new(5, 0)), "out-of-bounds"),
        (Move::play(White, Point::new(255, 255)), "out-of-bounds"),
        (Move::play(White, at("C4", 5)), "occupied"),
        (Move::play(White, at("A5", 5)), "suicide"),
        (Move::play(White, at("B4", 5)), "ko"),
        (Move::play(Black, at("A1", 5)), "wrong-turn"),
        (Move::pass(Black), "wrong-turn"),
    ] {
        assert_eq!(board.play(mv).map_err(MoveError::name), Err(reason));
        assert_eq!(board, before);
    }
}

#[test]
fn a_ko_can_be_retaken_after_a_threat() {
    assert_eq!(play(&mut diagram(KO, Black), "C4 A1 E1 B4"), Ok(points("C4", 5)));
}

#[test]
fn a_snapback_is_not_a_ko() {
    let mut board = diagram(". . O X  O O O X  X X X X  . . . .", Black);
    assert_eq!(play(&mut board, "B4 A4 B4"), Ok(points("A4 C4 A3 B3 C3", 4)));
}

#[test]
fn two_passes_or_a_resignation_end_the_game() {
    for (moves, is_over) in [("pass", false), ("pass A1 pass", false), ("A1 pass pass", true), ("resign", true)] {
        let mut board = Board::new(9).unwrap();
        play(&mut board, moves).unwrap();
        assert_eq!(board.is_over(), is_over);
        assert_eq!(play(&mut board, "E5").err(), is_over.then_some(MoveError::GameOver));
    }
    assert!(Board::new(9).unwrap().play(Move::resign(White)).is_ok());
}

#[test]
fn superko_counts_the_side_to_move() {
    // Black gives two stones and takes one back: the same stones as before, but with White to play.
    let mut board = diagram(". X . O .  X O O O .  . . . . .  . . . . .  . . . . .", Black);
    let start = *board.position();
    assert_eq!(play(&mut board, "C5 A5"), Ok(points("B5 C5", 5)));
    assert!(board.repeats_position(at("B5", 5)));
    assert_eq!(play(&mut board, "B5"), Ok(points("A5", 5)));
    assert!(board.has_same_stones(&start));
    // Going round again would repeat the turn as well.
    assert_eq!(play(&mut board, "pass C5"), Err(MoveError::Superko));
    assert!(board.play_recorded(next_move(&board, "C5")).is_ok());
}

#[test]
fn a_record_may_hold_what_play_refuses() {
    let mut board = diagram("X . O  O O O  . . .", White);
    assert_eq!(board.play_recorded(Move::play(Black, at("B3", 3))), Ok(points("A3 B3", 3)));
    assert_eq!(board.captures(White), 2);
    play(&mut board, "pass pass").unwrap();
    assert!(board.play_recorded(Move::play(White, at("A3", 3))).is_ok());
    assert_eq!(board.play_recorded(Move::play(Black, at("C3", 3))), Err(MoveError::Occupied));
}

#[test]
fn groups_have_their_stones_and_liberties() {
    let board = diagram("X X O  . X .  . . X", Black);
    let group = board.group_at(at("A3", 3)).unwrap();
    assert_eq!((group.color, group.stones, group.liberties), (Black, points("A3 B3 B2", 3), points("A2 B1 C2", 3)));
    assert_eq!((board.group_at(at("A1", 3)), board.group_at(Point::new(20, 0))), (None, None));
    assert_eq!(board.groups().count(), 3);
}

#[test]
fn a_start_position_is_validated() {
    let [a, b, c, off] = [(0, 0), (1, 0), (0, 1), (9, 0)].map(|(x, y)| Point::new(x, y));
    for (black, white) in [(&[off][..], &[][..]), (&[a, a], &[]), (&[a], &[a]), (&[a], &[b, c])] {
        assert_eq!(Position::from_stones(9, black, white, Black).unwrap_err().code, Code::BadSetup);
    }
    let start = Position::from_stones(9, &[a], &[b], White).unwrap();
    assert_eq!((start.to_play(), start.ko(), start.captures(White)), (White, None, 0));
    assert_eq!(Position::from_diagram(&start.to_string(), White), Ok(start));
}

#[test]
fn handicap_stones_go_where_gtp_says() {
    for (size, vertices) in [
        (19, "D4 Q16"),
        (19, "D4 Q16 D16"),
        (19, "D4 Q16 D16 Q4 K10"),
        (19, "D4 Q16 D16 Q4 D10 Q10"),
        (19, "D4 Q16 D16 Q4 D10 Q10 K4 K16 K10"),
        (13, "D4 K10 D10 K4 D7 K7 G7"),
        (9, "C3 G7 C7 G3"),
    ] {
        let expected = points(vertices, size);
        assert_eq!(PointSet::from_iter(fixed_handicap(size, expected.len() as u8).unwrap()), expected);
    }
    assert!(
        [(19, 1), (19, 10), (8, 5), (7, 5), (6, 2), (21, 2)].iter().all(|&(size, n)| fixed_handicap(size, n).is_err())
    );
    assert_eq!([5, 9, 13, 19].map(|size| star_points(size).len()), [0, 5, 5, 9]);
}

#[test]
fn vertices_skip_i_and_count_from_the_bottom() {
    assert_eq!(
        ["A19", "j1", "T1"].map(|vertex| at(vertex, 19)),
        [(0, 0), (8, 18), (18, 18)].map(|(x, y)| Point::new(x, y))
    );
    for vertex in ["", "A", "I5", "A0", "A10", "K1", "A+1", "A-1", "A999", "Я1", "5A"] {
        assert_eq!(Point::from_gtp(vertex, 9), None, "{vertex}");
    }
    assert!(PointSet::board(19).iter().all(|point| at(&point.to_gtp(19), 19) == point));
}

#[test]
fn the_generator_is_mulberry32() {
    let mut rng = Rng::new(1);
    assert_eq!([rng.unit(), rng.unit(), rng.unit()], [0.6270739405881613, 0.002735721180215478, 0.5274470399599522]);
    assert_eq!(Rng::new(1).below(1000), 627);
}
