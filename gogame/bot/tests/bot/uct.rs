use std::thread;
use std::time::Duration;

use sente_go_bot::{Bot, Budget, Detail, GameOver, Report, Request, SimpleLevel, Uct, simple_move};
use sente_go_rules::{Action, Board, Color, Rng, Scoring};
use sente_jobs::Jobs;

use crate::{at, board, play};

fn request(board: &Board, komi: f32, budget: Budget) -> Request {
    Request { seed: 1, ..Request::new(board.clone(), komi, budget) }
}

/// On a thread of its own, since a thread joins only one pool in its life.
fn search(request: Request, n_workers: usize) -> Report {
    let run = move || {
        let jobs = Jobs::new(n_workers).unwrap();
        Bot::new(Box::new(Uct), &jobs).think(request).unwrap().wait()
    };
    thread::spawn(run).join().unwrap()
}

fn best(board: &Board, komi: f32) -> Action {
    search(request(board, komi, Budget::Simulations(20_000)), 1).action
}

#[test]
fn a_simulation_count_is_exact_and_repeats_on_any_number_of_workers() {
    for (size, n) in [(9, 1), (9, 20_003), (19, 1_001)] {
        let request = request(&Board::new(size).unwrap(), 7.5, Budget::Simulations(n));
        let serial = search(request.clone(), 1);
        assert_eq!((serial.n_simulations, serial.candidates.len()), (n.into(), 3.min(n as usize)));
        for n_workers in [2, 3, 12] {
            assert_eq!(search(request.clone(), n_workers), serial);
        }
        assert_ne!(search(Request { seed: 2, ..request }, 1), serial);
    }
}

#[test]
fn it_has_a_move_at_any_moment() {
    let (jobs, mut board) = (Jobs::serial(), Board::new(9).unwrap());
    let mut bot = Bot::new(Box::new(Uct), &jobs);
    let at_once = bot.think(request(&board, 7.5, Budget::Time(Duration::ZERO))).unwrap().wait();
    assert!(matches!(at_once.action, Action::Play(_)) && at_once.candidates.is_empty());

    let first = bot.think(request(&board, 7.5, Budget::UntilCancelled)).unwrap();
    while first.report(Detail::HINTS).n_simulations < 2000 {
        first.help();
    }
    let view = first.report(Detail { max_candidates: 100, ownership: true });
    assert_eq!((view.candidates.len(), view.ownership.unwrap().len()), (82, 81));
    assert!(!first.is_done());
    let _second = bot.think(request(&board, 7.5, Budget::UntilCancelled)).unwrap();
    assert!(first.is_done());
    assert_eq!(first.cancel().candidates, view.candidates[..3]);

    play(&mut board, Action::Pass);
    play(&mut board, Action::Pass);
    assert_eq!(bot.think(request(&board, 7.5, Budget::UntilCancelled)).err(), Some(GameOver));
}

#[test]
fn it_finds_the_vital_point_for_either_side() {
    for color in Color::BOTH {
        let board = board("...OX.. OOOOX.. XXXXX.. XXXXXXX OOOOOOO ..O.O.. ..O.O..", color);
        assert_eq!(best(&board, 0.5), at(&board, "B7"));
    }
}

#[test]
fn both_sides_pass_in_a_seki() {
    for scoring in [Scoring::Area, Scoring::Territory] {
        for first in Color::BOTH {
            let mut board = board(&format!(".X.O.X. {}", "XXXOXXX ".repeat(6)), first);
            while !board.is_over() {
                let report = search(Request { scoring, ..request(&board, 0.5, Budget::Simulations(5000)) }, 1);
                assert_eq!(report.action, Action::Pass, "{scoring:?}, {:?}", board.position());
                play(&mut board, Action::Pass);
            }
        }
    }
}

#[test]
fn it_answers_a_pass_only_once_the_borders_are_settled() {
    for (passer, komi) in [(Color::White, 0.5), (Color::Black, 0.5), (Color::Black, 15.5)] {
        let mut settled = board(&"....XO... ...XXOO.. ....XO... ".repeat(3), passer);
        play(&mut settled, Action::Pass);
        assert_eq!(best(&settled, komi), Action::Pass, "after {passer:?}, komi {komi}");
    }
    let mut empty = Board::new(9).unwrap();
    play(&mut empty, Action::Pass);
    assert!(matches!(best(&empty, 7.5), Action::Play(_)));
}

#[test]
fn it_resigns_only_when_allowed() {
    let board = board(&"..XX...O. ".repeat(9), Color::White);
    assert_eq!(best(&board, -85.5), Action::Resign);
    let polite = Request { may_resign: false, ..request(&board, -85.5, Budget::Simulations(2000)) };
    assert_ne!(search(polite, 1).action, Action::Resign);
}

#[test]
fn it_resigns_a_board_on_which_nothing_of_its_own_lives() {
    let board = board(&"O.XXX.O ..X.X.. XXXXXXX ".repeat(3)[..55], Color::White);
    assert_eq!(best(&board, 7.5), Action::Resign);
}

#[test]
fn it_beats_level_three_and_finishes_the_game() {
    for (seed, color) in (0..).zip(Color::BOTH) {
        let (mut board, mut rng) = (Board::new(7).unwrap(), Rng::new(seed));
        while !board.is_over() {
            let action = if board.to_play() == color {
                search(request(&board, 7.5, Budget::Simulations(3000)), 1).action
            } else {
                simple_move(&board, SimpleLevel::Three, &mut rng).unwrap().0
            };
            play(&mut board, action);
        }
        assert_eq!(board.score(Scoring::Area, 7.5, Default::default()).winner(), Some(color));
    }
}
