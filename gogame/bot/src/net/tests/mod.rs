//! Tests on small networks that they make themselves.

mod allocations;
mod features;
mod files;
mod inference;
mod search;

use sente_go_rules::{Board, Move, Point, PointSet, Rng};

use super::{Model, Shape};
use crate::playable_points;

fn small_model(seed: u32) -> Model {
    Model::random(Shape { n_channels: 32, n_pooled: &[0, 16], n_head_channels: 16, n_hidden: 12 }, seed)
}

fn random_board(size: u8, n_moves: usize, seed: u32) -> Board {
    let (mut board, mut rng) = (Board::new(size).unwrap(), Rng::new(seed));
    for _ in 0..n_moves {
        let points = playable_points(&board);
        let Some(point) = points.iter().nth(rng.below(points.len().max(1))) else { break };
        board.play(Move::play(board.to_play(), point)).unwrap();
    }
    board
}

fn points(vertices: &str, size: u8) -> PointSet {
    vertices.split_whitespace().map(|vertex| Point::from_gtp(vertex, size).unwrap()).collect()
}
