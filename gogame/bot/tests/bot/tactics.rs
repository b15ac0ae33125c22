//! The strength gate: life and death, seki and ladders, at a fixed count of simulations.

use std::sync::Arc;

use sente_go_bot::net::{Model, NetEngine, Network, Shape};
use sente_go_bot::{Bot, Budget, Request};
use sente_go_rules::{Action, Board, Color, Move, Point, PointSet, Position};
use sente_jobs::Jobs;

use crate::{at, board, play};

const BUDGET: Budget = Budget::Simulations(400);
/// Below each problem, so that the problem decides the game.
const SETTLED: &str = "XXXXXXXXX OOOOOOOOO ......... ..O...O.. .........";

/// The top four rows of a 9×9 board, the komi, and the right moves for Black and for White.
const PROBLEMS: [(&str, &str, f32, [&str; 2]); 7] = [
    ("straight three", "...OX.... OOOOX.... XXXXX..X. .........", 0.5, ["B9", "B9"]),
    ("bent three", "..OX..... .OOX..... OOXX..X.. XXX......", 0.5, ["A9", "A9"]),
    ("pyramid four", "XO...OX.. XOO.OOX.. XXOOOXX.. .XXXXX...", 0.5, ["D9", "D9"]),
    ("bulky five", "XO...OX.. XO..OOX.. XOOOOXX.. XXXXXX...", 0.5, ["D9", "D9 C9 D8"]),
    ("six in the corner", "...OX.... ...OX.... OOOOX..X. XXXXX....", 0.5, ["B8", "B8 B9"]),
    ("seven on the second line", "......... XOOOOOOOX XXXXXXXXX .........", 0.5, ["B9 H9", "B9 H9"]),
    ("seki or territory", ".X.X.OX.. OOOOOOX.. XXXXXXX.. .........", -10.5, ["C9", "C9"]),
];

struct Player(Bot);

impl Player {
    fn new(engine: NetEngine) -> Self {
        Self(Bot::new(Box::new(engine), &Jobs::serial()))
    }

    fn choose(&mut self, board: &Board, komi: f32) -> Action {
        self.0.think(Request { may_resign: false, ..Request::new(board.clone(), komi, BUDGET) }).unwrap().wait().action
    }

    fn failed_problems(&mut self) -> Vec<String> {
        let mut failed = Vec::new();
        for (name, rows, komi, answers) in PROBLEMS {
            for (color, answers) in Color::BOTH.into_iter().zip(answers) {
                let board = board(&format!("{rows} {SETTLED}"), color);
                let action = self.choose(&board, komi);
                if !answers.split(' ').any(|answer| at(&board, answer) == action) {
                    failed.push(format!("{name}: {color:?} played {}", action.to_gtp(9)));
                }
            }
        }
        failed
    }
}

/// A white stone on D4 that a ladder towards Q16 catches, unless `white` has a stone there.
fn ladder(white: &str) -> Board {
    let points = |vertices: &str| vertices.split(' ').map(|at| Point::from_gtp(at, 19).unwrap()).collect::<Vec<_>>();
    Position::from_stones(19, &points("C4 D3 D5 E3"), &points(white), Color::White).unwrap().into()
}

#[test]
fn it_kills_and_lives() {
    assert_eq!(Player::new(NetEngine::built_in()).failed_problems(), [""; 0]);
}

#[test]
fn an_untrained_network_fails_the_problems() {
    let model = Model::random(Shape { n_channels: 16, n_pooled: &[0], n_head_channels: 16, n_hidden: 8 }, 1);
    let failed = Player::new(NetEngine::new(Arc::new(Network::new(model).unwrap()))).failed_problems();
    assert!(failed.len() > PROBLEMS.len(), "{failed:?}");
}

#[test]
fn it_leaves_a_seki_standing() {
    let mut player = Player::new(NetEngine::built_in());
    // With each komi, that side wins as things stand.
    for (color, komi) in [(Color::Black, -10.5), (Color::White, 0.5)] {
        let mut board = board(&format!(".XXX.OX.. OOOOOOX.. XXXXXXX.. ......... {SETTLED}"), color.opponent());
        while !board.is_over() && board.history().len() < 12 {
            let action = if board.to_play() == color { player.choose(&board, komi) } else { Action::Pass };
            play(&mut board, action);
        }
        let dead = player.0.dead_stones(&Request::new(board.clone(), komi, BUDGET));
        assert!(board.is_over() && dead.is_empty(), "{color:?} {:?}", board.position());
        assert_eq!(board.seki_stones(PointSet::EMPTY).len(), 10, "{color:?} {:?}", board.position());
    }
}

#[test]
fn it_does_not_run_out_a_lost_ladder() {
    let board = ladder("D4");
    assert_ne!(Player::new(NetEngine::built_in()).choose(&board, 7.5), at(&board, "E4"));
}

/// How many ataris in a row Black gives to the stone on D4, if White runs from each. Up to five.
fn n_ataris(mut board: Board, start: &str) -> usize {
    let (mut player, prey) = (Player::new(NetEngine::built_in()), Point::from_gtp("D4", 19).unwrap());
    for vertex in start.split(' ') {
        board.play(Move { color: board.to_play(), action: at(&board, vertex) }).unwrap();
    }
    let goes_on = |_: &usize| {
        let action = player.choose(&board, 7.5);
        play(&mut board, action);
        let escape = board.group_in_atari(prey).and_then(|chain| chain.liberties.first());
        escape.inspect(|&escape| play(&mut board, Action::Play(escape))).is_some()
    };
    (0..5).take_while(goes_on).count()
}

#[test]
fn it_does_not_chase_a_broken_ladder() {
    assert!(n_ataris(ladder("D4 Q16"), "E4") <= 2);
}

#[test]
fn it_keeps_up_a_ladder_that_works() {
    assert_eq!(n_ataris(ladder("D4"), "E4 F4 E5 E6 F5 G5 F6"), 5);
}
