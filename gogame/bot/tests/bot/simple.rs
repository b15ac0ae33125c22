use sente_go_bot::{GameOver, Reason, SimpleLevel, simple_move};
use sente_go_rules::{Action, Board, Color, Rng};

use crate::{at, board, play};

fn choices(board: &Board, level: SimpleLevel) -> Vec<(Action, Reason)> {
    (0..1000).map(|seed| simple_move(board, level, &mut Rng::new(seed)).unwrap()).collect()
}

#[test]
fn each_level_sees_an_atari_as_often_as_it_should() {
    for (color, reason) in [(Color::Black, Reason::SaveAtari), (Color::White, Reason::CaptureAtari)] {
        let board = board("..... ..O.. .OX.. ..O.. .....", color);
        for (level, expected) in [(SimpleLevel::One, 300), (SimpleLevel::Two, 600), (SimpleLevel::Three, 900)] {
            let mut seen = choices(&board, level);
            seen.retain(|choice| choice.1 == reason);
            assert!(seen.len().abs_diff(expected) < 50, "{level:?}: {}", seen.len());
            assert!(seen.iter().all(|choice| choice.0 == at(&board, "D3")));
        }
    }
}

#[test]
fn a_chain_that_cannot_run_is_saved_by_a_capture() {
    let board = board("XO... .X... O.... ..... .....", Color::Black);
    let saves = |board: &Board| {
        let mut saves: Vec<String> = choices(board, SimpleLevel::Three)
            .iter()
            .filter(|choice| choice.1 == Reason::SaveAtari)
            .map(|choice| choice.0.to_gtp(5))
            .collect();
        saves.sort();
        saves.dedup();
        saves
    };
    assert_eq!(saves(&board), ["A4", "C5"]);
    // Here A4 is suicide.
    assert_eq!(saves(&crate::board("XO... .XO.. OO... ..... .....", Color::Black)), ["C5"]);
}

#[test]
fn a_quiet_move_stays_near_the_last() {
    let mut board = Board::new(9).unwrap();
    assert!(choices(&board, SimpleLevel::One).iter().all(|choice| choice.1 == Reason::Random));
    let centre = at(&board, "E5");
    play(&mut board, centre);
    for (action, reason) in choices(&board, SimpleLevel::One) {
        assert!(matches!(action, Action::Play(point) if point.x.abs_diff(4).max(point.y.abs_diff(4)) <= 2));
        assert_eq!(reason, Reason::Nearby);
    }
}

#[test]
fn it_passes_and_keeps_its_eyes() {
    let board = board(".XX XXX XX.", Color::Black);
    assert_eq!(simple_move(&board, SimpleLevel::Three, &mut Rng::new(0)), Ok((Action::Pass, Reason::Pass)));
}

#[test]
fn games_end_without_a_repeat() {
    for (seed, size) in (0..).zip([2, 3, 3, 4, 5, 9, 13]) {
        let (mut board, mut rng) = (Board::new(size).unwrap(), Rng::new(seed));
        while !board.is_over() {
            let (action, _) = simple_move(&board, SimpleLevel::Two, &mut rng).unwrap();
            play(&mut board, action);
        }
        assert_eq!(simple_move(&board, SimpleLevel::Two, &mut rng), Err(GameOver));
    }
}
