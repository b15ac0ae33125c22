//! Turns a position into a network's input, and the network's answer into a node.

use sente_go_rules::{Action, Board, PointSet, Position};

use super::ending;
use super::node::{Edge, MAX_EDGES, Node, Value};
use crate::finish::follows_pass;
use crate::net::features::LADDERED;
use crate::net::{Evaluation, Features, MAX_POINTS, Symmetry};
use crate::{Request, avoid};

/// The network is not told of a pass, so it does not know that another would end the game.
const MIN_ENDING_PRIOR: f32 = 0.05;

pub(super) struct Leaf {
    pub node: Node,
    /// For the leaf's side to play.
    pub ownership: [f32; MAX_POINTS],
}

/// The seed turns each position in its own way, so that the network's errors do not all lean to one side.
pub(super) fn features(board: &Board, request: &Request, known_ladders: [Option<PointSet>; 2]) -> Features {
    let mixed = (board.hash() ^ u64::from(request.seed)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let features = Features::with_known_ladders(board, request.komi, request.scoring, known_ladders);
    let depth = board.history().len() - request.board.history().len();
    let playable = features.playable - avoid::points(&request.avoid, board, depth);
    Features { symmetry: Symmetry((mixed >> 61) as u8), playable, ..features }
}

impl Leaf {
    pub fn new(position: &Position, request: &Request, features: &Features, seen: &Evaluation) -> Self {
        let (mut edges, mut n_edges) = ([Edge::new(Action::Pass, seen.pass); MAX_EDGES], 0);
        let own = if position.is_over() {
            let margin = ending::final_margin(position, request, &seen.ownership);
            Value::new(if margin == 0.0 { 0.0 } else { margin.signum() }, margin, margin)
        } else {
            let (mut all, mut n_points) = ([edges[0]; MAX_POINTS], 0);
            for point in features.playable.iter() {
                all[n_points] = Edge::new(Action::Play(point), seen.policy[point.index(features.size)]);
                n_points += 1;
            }
            let place = |edge: &Edge| if let Action::Play(point) = edge.action { [point.y, point.x] } else { [!0; 2] };
            let likeliest_first =
                |a: &Edge, b: &Edge| b.prior.total_cmp(&a.prior).then_with(|| place(a).cmp(&place(b)));
            if n_points >= MAX_EDGES {
                all[..n_points].select_nth_unstable_by(MAX_EDGES - 1, likeliest_first);
            }
            n_edges = MAX_EDGES.min(n_points + 1);
            edges[1..n_edges].copy_from_slice(&all[..n_edges - 1]);
            if follows_pass(position) {
                edges[0].prior = seen.pass.max(MIN_ENDING_PRIOR);
            }
            edges[..n_edges].sort_unstable_by(likeliest_first);
            Value::new(2.0 * seen.win_rate - 1.0, seen.score, seen.lead)
        };
        let laddered = features.planes[LADDERED];
        let node = Node { n_visits: 1, mean: own, own, laddered, n_edges: n_edges as u8, edges };
        Self { node, ownership: seen.ownership }
    }
}
