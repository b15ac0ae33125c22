//! Moves that an analysis is told to leave out.

use sente_go_rules::{Color, PointSet, Position};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Avoid {
    pub color: Color,
    pub points: PointSet,
    /// Holds at the root only, and gives way when no point is left.
    pub pass: bool,
    /// It holds for this many moves from the root, of either side.
    pub n_moves: usize,
}

/// The rules in force for the side to play, `depth` moves below the root.
pub(crate) fn in_force(rules: &[Avoid], color: Color, depth: usize) -> impl Iterator<Item = &Avoid> {
    rules.iter().filter(move |rule| rule.color == color && depth < rule.n_moves)
}

pub(crate) fn points(rules: &[Avoid], position: &Position, depth: usize) -> PointSet {
    in_force(rules, position.to_play(), depth).map(|rule| rule.points).collect()
}
