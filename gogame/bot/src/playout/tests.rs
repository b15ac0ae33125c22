use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u16x16, u32x8};
use sente_go_rules::{Color, Move, Point, PointSet, Position, Rng, Scoring};

use super::boards::Boards;
use super::rows::{PAD, Plane, Row};
use super::*;

/// Positions some way into random games, so that lanes differ in stones, turn and ko.
fn starts(size: u8, rng: &mut Rng) -> Vec<Position> {
    let area = usize::from(size).pow(2);
    let start = |_| {
        let mut position = Position::new(size).unwrap();
        for _ in 0..rng.below(3 * area) {
            _ = position.play(Move::play(position.to_play(), Point::from_index(rng.below(area), size)));
        }
        position
    };
    (0..n_lanes(size)).map(start).collect()
}

fn points<S: Simd, R: Row<S>>(plane: &Plane<R>, lane: usize) -> PointSet {
    PointSet::board(19).iter().filter(|at| plane[usize::from(at.y) + PAD].lane(lane) >> at.x & 1 != 0).collect()
}

fn is_eye(position: &Position, point: Point) -> bool {
    let near = PointSet::of(point).adjacent() & PointSet::board(position.size());
    let theirs = position.stones(position.to_play().opponent());
    let n_diagonals = theirs.iter().filter(|at| at.x.abs_diff(point.x) == 1 && at.y.abs_diff(point.y) == 1).count();
    (near - position.stones(position.to_play())).is_empty() && n_diagonals + usize::from(near.len() < 4) < 2
}

fn follow<S: Simd, R: Row<S>>(simd: S, mut positions: Vec<Position>, seed: u32) {
    let size = positions[0].size();
    let mut boards = Boards::<S, R>::new(simd, &positions, seed);
    while boards.n_moves_left.zeros().any_false() {
        boards.step();
        for (lane, position) in positions.iter_mut().enumerate() {
            let (own, theirs) = (points(&boards.own, lane), points(&boards.theirs, lane));
            let color = position.to_play();
            if (boards.white_to_play.lane(lane) != 0) != (color == Color::White) {
                let point = (theirs - position.stones(color)).first();
                let is_sensible = |at| { *position }.play(Move::play(color, at)).is_ok() && !is_eye(position, at);
                assert!(point.is_some() || !position.empty_points().iter().any(is_sensible), "passed in {position:?}");
                let before = *position;
                let played = position.play(point.map_or(Move::pass(color), |point| Move::play(color, point)));
                assert!(played.is_ok(), "{point:?} is {played:?} in {before:?}");
            }
            let color = position.to_play();
            assert_eq!((own, theirs), (position.stones(color), position.stones(color.opponent())));
        }
    }
    let mut ownership = vec![0; usize::from(size).pow(2)];
    let leads = boards.count(&mut ownership);
    assert_eq!(ownership.iter().sum::<i32>(), leads.iter().sum());
    for (position, lead) in positions.iter().zip(leads).filter(|(position, _)| position.is_over()) {
        assert_eq!(position.score(Scoring::Area, 0.0, PointSet::EMPTY).margin(), lead as f32, "{position:?}");
    }
}

#[test]
fn every_move_and_count_agrees_with_the_rules() {
    let mut rng = Rng::new(1);
    for size in 2..=19 {
        for seed in 0..if size < 10 { 20 } else { 3 } {
            let starts = starts(size, &mut rng);
            if size <= MAX_NARROW_SIZE {
                dispatch!(sente_jobs::simd::level(), simd => follow::<_, u16x16<_>>(simd, starts, seed));
            } else {
                dispatch!(sente_jobs::simd::level(), simd => follow::<_, u32x8<_>>(simd, starts, seed));
            }
        }
    }
}

#[test]
fn results_do_not_depend_on_the_instruction_set() {
    for size in [9, 19] {
        let starts = starts(size, &mut Rng::new(2));
        let run = |level| {
            let mut ownership = vec![0; usize::from(size).pow(2)];
            (play_out_with(level, &starts, 7, &mut ownership), ownership)
        };
        let portable = run(Level::baseline());
        sente_jobs::simd::all_levels().into_iter().for_each(|level| assert_eq!(run(level), portable));
    }
}

fn first_moves(start: Position, seed: u32) -> Vec<Point> {
    dispatch!(sente_jobs::simd::level(), simd => {
        let mut boards = Boards::<_, u16x16<_>>::new(simd, &[start; MAX_LANES], seed);
        boards.step();
        let placed = |lane| (points(&boards.theirs, lane) - start.stones(start.to_play())).first().unwrap();
        (0..MAX_LANES).map(placed).collect()
    })
}

#[test]
fn moves_are_drawn_evenly() {
    let mut counts = [0; 81];
    for point in (0..2025).flat_map(|seed| first_moves(Position::new(9).unwrap(), seed)) {
        counts[point.index(9)] += 1;
    }
    assert!(counts.iter().all(|count| (320..480).contains(count)), "{counts:?}");
}

#[test]
fn an_atari_by_the_last_move_is_answered() {
    // White's move puts itself in atari in the first, and two black stones in the second.
    for (diagram, last, reply) in
        [("..... .XX.. XO... .XX.. .....", "C3", "D3"), ("..... .OO.. OXX.. .O... .....", "C2", "D3")]
    {
        let mut start = Position::from_diagram(diagram, Color::White).unwrap();
        start.play(Move::play(Color::White, Point::from_gtp(last, 5).unwrap())).unwrap();
        assert_eq!(first_moves(start, 1), [Point::from_gtp(reply, 5).unwrap(); MAX_LANES]);
    }
}
