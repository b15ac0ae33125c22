use std::sync::Arc;

use sente_go_rules::{Action, Board, Color, Move, PointSet, Position};
use sente_jobs::Jobs;

use super::{points, random_board, small_model};
use crate::net::{Model, NetEngine, Network, Shape};
use crate::{Bot, Budget, Detail, Engine, Halt, Progress, Report, Request, playable_points};

const ALL: Detail = Detail { max_candidates: usize::MAX, ownership: true };

fn engine(model: Model) -> NetEngine {
    NetEngine::new(Arc::new(Network::new(model).unwrap()))
}

fn request(board: &Board, budget: Budget) -> Request {
    Request { seed: 1, ..Request::new(board.clone(), 0.5, budget) }
}

fn think(model: Model, request: Request, n_workers: usize) -> Report {
    let search = move || {
        let jobs = Jobs::new(n_workers).unwrap();
        Bot::new(Box::new(engine(model)), &jobs).think(request).unwrap().wait()
    };
    std::thread::spawn(search).join().unwrap()
}

/// Weights set by hand, for one size of board. It expects the area and komi as they stand to be the result, gives each
/// point to the side whose area it is, and likes all moves alike.
fn counting_model(size: u8) -> Model {
    let mut model = Model::random(Shape { n_channels: 16, n_pooled: &[], n_head_channels: 16, n_hidden: 2 }, 1);
    let Model { from_planes, from_globals, norm, policy, value, .. } = &mut model;
    for layer in [&mut *from_planes, from_globals, &mut policy.points, &mut policy.pass, &mut value.conv] {
        layer.weights.fill(0.0);
    }
    for norm in [norm, &mut value.norm] {
        norm.scale.fill(1.0);
        norm.bias.fill(0.0);
    }
    // Channel 0 is the own area, 1 the other side's, 2 the own komi and 3 the other side's.
    let n_points = f32::from(size).powi(2);
    value.hidden.weights.fill(0.0);
    value.ownership.weights.fill(0.0);
    for (side, sign) in [(0, 1.0), (1, -1.0)] {
        from_planes.weights[(12 * 22 + 18 + side) * 16 + side] = 1.0;
        from_globals.weights[5 * 16 + 2 + side] = sign * 20.0 / n_points;
        value.ownership.weights[side] = 3.0 * sign;
        for channel in [side, 2 + side] {
            value.conv.weights[channel * 16 + channel] = 1.0;
            value.hidden.weights[channel * 2 + side] = n_points;
        }
    }
    value.outcome.weights = vec![0.5, 0.0, 0.0, 0.0, 0.5, 0.0];
    value.score.weights = vec![0.05, 0.0, 0.05, 0.0, -0.05, 0.0, -0.05, 0.0];
    model
}

fn diagram(rows: &str, to_play: Color) -> Board {
    Position::from_diagram(rows, to_play).unwrap().into()
}

fn after_pass(mut board: Board) -> Board {
    board.play(Move::pass(board.to_play())).unwrap();
    board
}

#[test]
fn a_count_and_a_seed_repeat_exactly_with_any_number_of_workers() {
    let request = request(&random_board(9, 20, 1), Budget::Simulations(301));
    let alone = think(small_model(1), request.clone(), 1);
    assert_eq!((alone.n_simulations, alone.candidates.len()), (301, 3));
    for n_workers in [2, 5] {
        assert_eq!(think(small_model(1), request.clone(), n_workers), alone);
    }
    assert_ne!(think(small_model(1), Request { seed: 2, ..request }, 1), alone);
}

#[test]
fn moves_are_playable_even_without_a_simulation() {
    for (size, n_simulations) in [(2, 200), (3, 200), (4, 0), (19, 0), (19, 5)] {
        let (mut bot, mut board) =
            (Bot::new(Box::new(engine(small_model(2))), &Jobs::serial()), random_board(size, 3, 1));
        for _ in 0..30 {
            let Ok(thinking) = bot.think(request(&board, Budget::Simulations(n_simulations))) else { break };
            let mv = Move { color: board.to_play(), action: thinking.wait().action };
            assert!(mv.point().is_none_or(|point| playable_points(&board).contains(point)));
            board.play(mv).unwrap();
        }
    }
}

#[test]
fn the_tree_is_kept_for_a_later_position_of_the_same_game() {
    let (mut engine, mut board) = (engine(small_model(3)), random_board(5, 6, 1));
    let visits = |report: Report| report.candidates.iter().map(|candidate| candidate.visits).sum::<u32>();
    for _ in 0..4 {
        let search = engine.begin(request(&board, Budget::UntilCancelled), 2);
        while search.report(ALL).n_simulations < 300 {
            (0..2).for_each(|worker| _ = search.work(worker, &Halt::default()));
        }
        let report = search.report(ALL);
        board.play(Move { color: board.to_play(), action: report.candidates[0].action }).unwrap();
        let next = engine.begin(request(&board, Budget::UntilCancelled), 2);
        assert_eq!(visits(next.report(ALL)), report.candidates[0].visits - 1);
        assert_eq!(search.report(ALL), report);
    }
    let other_komi = Request { komi: 9.5, ..request(&board, Budget::UntilCancelled) };
    assert_eq!(visits(engine.begin(other_komi, 2).report(ALL)), 0);
}

#[test]
fn a_full_tree_ends_the_search_and_has_room_again_after_a_move() {
    let mut engine = NetEngine::with_max_nodes(Arc::new(Network::new(small_model(4)).unwrap()), 200);
    let mut board = random_board(9, 10, 1);
    for _ in 0..8 {
        let search = engine.begin(request(&board, Budget::UntilCancelled), 1);
        while search.work(0, &Halt::default()) == Progress::More {}
        let report = search.report(ALL);
        let n_visits: u32 = report.candidates.iter().map(|candidate| candidate.visits).sum();
        assert!(report.n_simulations > 0 && (195..220).contains(&n_visits), "{report:?}");
        board.play(Move { color: board.to_play(), action: report.candidates[0].action }).unwrap();
    }
}

#[test]
fn the_search_finds_a_capture() {
    let board = diagram("XXXX. XOOOO XXXXX OO... .O...", Color::Black);
    let report = think(counting_model(5), request(&board, Budget::Simulations(400)), 1);
    assert_eq!(report.action, Action::from_gtp("E5", 5).unwrap());
    assert!(report.candidates[0].win_rate > 0.9 && report.candidates[0].score_lead.unwrap() > 5.0);
}

#[test]
fn a_pass_is_answered_with_a_pass_only_when_nothing_is_left() {
    let answer = |rows, passer| {
        think(counting_model(5), request(&after_pass(diagram(rows, passer)), Budget::Simulations(300)), 1).action
    };
    for passer in Color::BOTH {
        assert_eq!(answer(".XXO. XXXOO .XXO. XXXOO .XXO.", passer), Action::Pass);
    }
    assert_eq!(answer(".XXO. XXXOO .X.O. XXOOO .XO.O", Color::White), Action::from_gtp("C3", 5).unwrap());
}

#[test]
fn a_lost_game_is_resigned_only_when_allowed_and_never_early() {
    let answer = |board: &Board, may_resign| {
        let request = Request { komi: 40.5, may_resign, ..request(board, Budget::Simulations(600)) };
        think(counting_model(5), request, 1).action
    };
    let late = diagram(".X.O. XX.OO .X.O. XX.OO .X.O.", Color::Black);
    assert_eq!(answer(&late, true), Action::Resign);
    assert_ne!(answer(&late, false), Action::Resign);
    assert_ne!(answer(&random_board(5, 2, 1), true), Action::Resign);
}

#[test]
fn dead_stones_follow_ownership() {
    let dead =
        |rows| engine(counting_model(5)).dead_stones(&request(&diagram(rows, Color::White), Budget::UntilCancelled));
    assert_eq!(dead(".XXO. OXXOO XXXO. .XXOX XXXOO"), points("A4 E2", 5));
    assert_eq!(dead(".XXO. XXXOO .XXO. XXXOO .XXO."), PointSet::EMPTY);
}

#[test]
fn a_group_is_in_seki_only_if_no_sacrifice_kills_it() {
    for (top, lives) in [
        (".XXX.OX OOOOOOX XXXXXXX", true),
        (".XX.OXX OOOOOXX XXXXXXX", false),
        (".O.XXX. OOOOOOX XXXXXXX", false),
        ("XX.OXXX XOOOXXX .OXXXXX OOXXXXX", false),
    ] {
        let mut model = counting_model(7);
        // Every white stone looks dead.
        model.from_planes.weights[(12 * 22 + 1) * 16 + 1] = 5.0;
        model.from_planes.weights[(12 * 22 + 2) * 16] = 5.0;
        let board = diagram(&format!("{top} {}", "....... ".repeat(6))[..55], Color::Black);
        let white = board.stones(Color::White);
        let dead = engine(model).dead_stones(&request(&board, Budget::UntilCancelled));
        assert_eq!(dead & white, if lives { PointSet::EMPTY } else { white }, "{top}");
    }
}

#[test]
fn a_large_seki_lives_even_if_the_network_gives_it_away() {
    let mut model = counting_model(7);
    model.from_planes.weights[12 * 22 * 16] = 5.0;
    let seki = diagram(&format!(".X.O.X. {}", "XXXOXXX".repeat(6)), Color::Black);
    let search = engine(model).begin(request(&after_pass(seki), Budget::Simulations(30)), 1);
    while search.work(0, &Halt::default()) == Progress::More {}
    let pass = search.report(ALL).candidates.into_iter().find(|candidate| candidate.action == Action::Pass);
    assert_eq!(pass.unwrap().score_lead, Some(-32.5));
}
