//! What the root must look at for the game to end well, whatever the network's policy says.

use sente_go_rules::{Action, Point};

use super::ending;
use super::node::{Edge, NO_NODE, Node, Value};
use crate::Request;
use crate::finish::{follows_pass, may_pass};

/// For the pass and the cleaning moves, once there is nothing else left to play.
const MIN_ENDING_PRIOR: f32 = 0.2;
/// In win rate. The other side may play on after a first pass.
const FIRST_PASS_RISK: f32 = 0.01;

#[derive(Default)]
pub(super) struct Guide {
    pub may_pass: bool,
    is_offered: bool,
    /// Known once the game is as good as over.
    count: Option<f32>,
    /// To make in place of a pass, best first.
    pub cleaning: Vec<Point>,
}

impl Guide {
    /// `ownership` is the network's for the root.
    pub fn new(request: &Request, ownership: &[f32]) -> Self {
        if !may_pass(request) {
            return Self::default();
        }
        Self {
            may_pass: true,
            is_offered: follows_pass(&request.board),
            count: ending::sure_count(request, ownership),
            cleaning: ending::cleaning_moves(request, ownership),
        }
    }

    /// Whether a pass gives nothing away, compared with the `best` move.
    pub fn is_ending(&self, pass: Value, best: Value) -> bool {
        // A network can be some points out, and would then chase them until it had filled its own territory.
        let best = Value { lead: self.count.map_or(best.lead, |count| count.min(best.lead)), ..best };
        let is_safe = self.is_offered || pass.win_rate() > best.win_rate() - FIRST_PASS_RISK;
        is_safe && ending::is_settled(pass, best)
    }

    /// Whether to pass even though the search likes another move better.
    pub fn prefers_pass(&self, pass: Value, best: Value) -> bool {
        (self.is_offered || self.count.is_some()) && self.is_ending(pass, best)
    }

    fn is_cleaning(&self, edge: &Edge) -> bool {
        matches!(edge.action, Action::Play(point) if self.cleaning.contains(&point))
    }

    /// Puts each cleaning move that the root lacks in the place of an unlikely one.
    pub fn add_moves(&self, root: &mut Node) {
        let edges = &mut root.edges[..root.n_edges.into()];
        for action in self.cleaning.iter().copied().map(Action::Play) {
            let is_spare =
                |edge: &Edge| edge.child == NO_NODE && edge.action != Action::Pass && !self.is_cleaning(edge);
            if edges.iter().all(|edge| edge.action != action)
                && let Some(spare) = edges.iter().rposition(is_spare)
            {
                edges[spare].action = action;
            }
        }
    }

    /// `is_ending` says that a pass gives nothing away. `None` for a move to leave out.
    pub fn prior(&self, edge: &Edge, is_ending: bool) -> Option<f32> {
        let is_due =
            if edge.action == Action::Pass { self.count.is_some() } else { is_ending && self.is_cleaning(edge) };
        let floor = if is_due { MIN_ENDING_PRIOR } else { 0.0 };
        (self.may_pass || edge.action != Action::Pass).then_some(edge.prior.max(floor))
    }

    /// The move for a search that has tried none.
    pub fn first_guess(&self, root: &Node) -> Action {
        match root.edges().iter().find(|edge| self.prior(edge, false).is_some()).map(|edge| edge.action) {
            Some(Action::Pass) | None => self.cleaning.first().copied().map_or(Action::Pass, Action::Play),
            Some(action) => action,
        }
    }
}
