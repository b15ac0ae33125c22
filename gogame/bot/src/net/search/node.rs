//! One position in the tree, and what a result is worth.
//!
//! Invariant: a node's values are from the view of its own side to play.

use sente_go_rules::{Action, PointSet};

/// The likeliest moves of a position, the pass among them. A node of fixed size can be reused without a search for room.
pub(super) const MAX_EDGES: usize = 48;
/// What a very large lead adds to the worth of a result, where a win is 1 and a loss -1.
const SCORE_WORTH: f32 = 0.3;

pub(super) type NodeId = u32;
pub(super) const NO_NODE: NodeId = NodeId::MAX;

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub action: Action,
    /// Descents through here whose leaves are not back yet.
    pub n_pending: u16,
    pub prior: f32,
    pub child: NodeId,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Value {
    /// 1 for a win, -1 for a loss.
    pub outcome: f32,
    pub outcome_squared: f32,
    pub score: f32,
    pub lead: f32,
}

#[derive(Clone)]
pub(super) struct Node {
    /// Counts the node's own evaluation.
    pub n_visits: u32,
    /// Over the whole subtree.
    pub mean: Value,
    pub own: Value,
    /// Saves reading these ladders again for the features of the next two moves.
    pub laddered: PointSet,
    /// 0 when the game is over.
    pub n_edges: u8,
    /// Likeliest first.
    pub edges: [Edge; MAX_EDGES],
}

impl Edge {
    pub fn new(action: Action, prior: f32) -> Self {
        Self { action, n_pending: 0, prior, child: NO_NODE }
    }
}

impl Node {
    pub fn edges(&self) -> &[Edge] {
        &self.edges[..self.n_edges.into()]
    }
}

impl Value {
    pub fn new(outcome: f32, score: f32, lead: f32) -> Self {
        Self { outcome, outcome_squared: outcome * outcome, score, lead }
    }

    /// As the other side sees it.
    pub fn flipped(self) -> Self {
        Self { outcome: -self.outcome, score: -self.score, lead: -self.lead, ..self }
    }

    pub fn add(&mut self, other: Self, weight: f32) {
        self.outcome += weight * other.outcome;
        self.outcome_squared += weight * other.outcome_squared;
        self.score += weight * other.score;
        self.lead += weight * other.lead;
    }

    pub fn win_rate(self) -> f32 {
        (0.5 + 0.5 * self.outcome).clamp(0.0, 1.0)
    }

    pub fn variance(self) -> f32 {
        (self.outcome_squared - self.outcome * self.outcome).max(0.0)
    }
}

/// Weighs a result. Points count most near the expected score, so they still guide a game that is long decided.
#[derive(Clone, Copy)]
pub(super) struct Utility {
    pub expected_score: f32,
    pub board_size: f32,
}

impl Utility {
    pub fn of(self, value: Value) -> f32 {
        let excess = (value.score - self.expected_score) / self.board_size;
        value.outcome + SCORE_WORTH * excess / (1.0 + excess * excess).sqrt()
    }

    /// For the side that plays `n_moves` later.
    pub fn after(self, n_moves: usize) -> Self {
        if n_moves.is_multiple_of(2) { self } else { Self { expected_score: -self.expected_score, ..self } }
    }
}
