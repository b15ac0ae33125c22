//! The search tree: choosing a way down, and carrying a result back up. Knows nothing of networks or threads.
//!
//! Invariant: memory is bounded, and moving the root takes no time for the size of the tree. A dropped subtree is only
//! noted, and is taken apart one node at a time as new nodes need the room.

use sente_go_rules::{Action, Board};

use super::guide::Guide;
use super::leaf::Leaf;
use super::node::{Edge, NO_NODE, Node, NodeId, Utility, Value};
use crate::net::MAX_POINTS;

const EXPLORATION: f32 = 1.0;
/// Exploration grows by this for each factor of e in visits, past the first few hundred.
const EXPLORATION_GROWTH: f32 = 0.45;
/// The spread of outcomes in an ordinary open position.
const USUAL_SPREAD: f32 = 0.4;
/// How much worse than its parent an untried move is taken to be, once the likely ones have been tried.
const UNTRIED_PENALTY: f32 = 0.2;

#[derive(Clone, Copy)]
pub(super) struct Step {
    pub node: NodeId,
    pub edge: u8,
}

pub(super) struct Tree {
    nodes: Vec<Node>,
    max_nodes: usize,
    dropped: Vec<NodeId>,
    root: NodeId,
    pub guide: Guide,
    /// Over the leaves since the root last moved, for its side to play.
    ownership_sums: [f32; MAX_POINTS],
    n_summed: u32,
}

impl Tree {
    pub fn new(max_nodes: usize) -> Self {
        // Pages are touched only as nodes arrive, and growing never has to copy.
        let nodes = Vec::with_capacity(max_nodes);
        Self {
            nodes,
            max_nodes,
            dropped: Vec::new(),
            root: NO_NODE,
            guide: Guide::default(),
            ownership_sums: [0.0; MAX_POINTS],
            n_summed: 0,
        }
    }

    pub fn clear(&mut self) {
        self.nodes.clear();
        self.dropped.clear();
        self.root = NO_NODE;
    }

    pub fn is_empty(&self) -> bool {
        self.root == NO_NODE
    }

    pub fn has_room_for(&self, n_nodes: usize) -> bool {
        // Each node still in use has given the root a visit.
        self.nodes.len().min(self.root().n_visits as usize) + n_nodes <= self.max_nodes
    }

    pub fn plant(&mut self, leaf: &Leaf) {
        self.root = self.add(&leaf.node);
        (self.ownership_sums, self.n_summed) = (leaf.ownership, 1);
    }

    pub fn set_guide(&mut self, guide: Guide) {
        guide.add_moves(&mut self.nodes[self.root as usize]);
        self.guide = guide;
    }

    /// Moves the root from `old` to `new`. Clears the tree unless it holds the moves between them.
    pub fn follow(&mut self, old: &Board, new: &Board) {
        let Some(later) = new.history().strip_prefix(old.history()) else { return self.clear() };
        let mut positions = later.iter().chain([new.position()]);
        let mut position = *old.position();
        if positions.next() != Some(&position) {
            return self.clear();
        }
        for next in positions {
            let mv = next.last_move().filter(|&mv| position.play(mv).is_ok() && position == *next);
            let root = &mut self.nodes[self.root as usize];
            let edge =
                root.edges.iter_mut().find(|edge| edge.child != NO_NODE && Some(edge.action) == mv.map(|mv| mv.action));
            let Some(edge) = edge else { return self.clear() };
            self.dropped.push(self.root);
            self.root = std::mem::replace(&mut edge.child, NO_NODE);
            // The old average stands in until the first new leaf.
            let factor = -1.0 / self.n_summed as f32;
            (self.ownership_sums, self.n_summed) = (self.ownership_sums.map(|sum| sum * factor), 1);
        }
    }

    fn add(&mut self, node: &Node) -> NodeId {
        let Some(id) = self.dropped.pop() else {
            self.nodes.push(node.clone());
            return self.nodes.len() as NodeId - 1;
        };
        let old = &mut self.nodes[id as usize];
        self.dropped.extend(old.edges().iter().map(|edge| edge.child).filter(|&child| child != NO_NODE));
        old.clone_from(node);
        id
    }

    pub fn root(&self) -> &Node {
        self.node(self.root)
    }

    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id as usize]
    }

    pub fn edge(&self, step: Step) -> &Edge {
        &self.node(step.node).edges[usize::from(step.edge)]
    }

    fn edge_mut(&mut self, step: Step) -> &mut Edge {
        &mut self.nodes[step.node as usize].edges[usize::from(step.edge)]
    }

    pub fn child(&self, edge: &Edge) -> Option<&Node> {
        self.nodes.get(edge.child as usize)
    }

    pub fn children<'a>(&'a self, node: &'a Node) -> impl Iterator<Item = (&'a Edge, &'a Node)> {
        node.edges().iter().filter_map(|edge| Some((edge, self.child(edge)?)))
    }

    pub fn ownership(&self) -> impl Iterator<Item = f32> {
        self.ownership_sums.iter().map(|sum| (sum / self.n_summed as f32).clamp(-1.0, 1.0))
    }

    /// Appends the way to an untried move or a finished game, and marks it as pending.
    pub fn descend(&mut self, mut utility: Utility, path: &mut Vec<Step>) {
        let mut id = self.root;
        while id != NO_NODE && self.node(id).n_edges > 0 {
            let step = Step { node: id, edge: self.choose(self.node(id), utility, id == self.root) as u8 };
            path.push(step);
            self.edge_mut(step).n_pending += 1;
            (id, utility) = (self.edge(step).child, utility.after(1));
        }
    }

    fn choose(&self, node: &Node, utility: Utility, is_root: bool) -> usize {
        // The root always looks at passing once: the choice to end the game depends on it.
        let is_untried_pass = |edge: &Edge| edge.action == Action::Pass && edge.child == NO_NODE && edge.n_pending == 0;
        if is_root
            && self.guide.may_pass
            && node.n_visits > 4
            && let Some(pass) = node.edges().iter().position(is_untried_pass)
        {
            return pass;
        }
        let n_visits = node.n_visits as f32;
        let tried_prior: f32 = self.children(node).map(|(edge, _)| edge.prior).sum();
        let penalty = if is_root { UNTRIED_PENALTY / 2.0 } else { UNTRIED_PENALTY };
        let untried = utility.of(node.mean) - penalty * tried_prior.sqrt();
        // Where outcomes agree, small differences of score should decide, so there is less exploring.
        let spread = ((node.mean.variance() * n_visits + 2.0 * USUAL_SPREAD * USUAL_SPREAD) / (n_visits + 1.0)).sqrt();
        let exploration = (EXPLORATION + EXPLORATION_GROWTH * libm::logf(1.0 + n_visits / 500.0))
            * (0.2 + 0.8 * spread / USUAL_SPREAD)
            * (n_visits - 0.99).sqrt();
        let is_free_pass = |(edge, child): (&Edge, &Node)| {
            edge.action == Action::Pass && self.guide.is_ending(child.mean.flipped(), node.mean)
        };
        let is_ending = is_root && self.children(node).any(is_free_pass);
        let mut best = (0, f32::NEG_INFINITY);
        for (index, edge) in node.edges().iter().enumerate() {
            let Some(prior) = (if is_root { self.guide.prior(edge, is_ending) } else { Some(edge.prior) }) else {
                continue;
            };
            let seen = self.child(edge).map(|child| (child.n_visits as f32, utility.of(child.mean.flipped())));
            let ((n_visits, worth), n_pending) = (seen.unwrap_or((0.0, untried)), f32::from(edge.n_pending));
            // A pending descent counts as a loss, which sends the next one elsewhere.
            let worth = worth - (worth + 1.3) * n_pending / (n_pending + n_visits.max(1.0));
            let urgency = worth + exploration * prior / (1.0 + n_visits + n_pending);
            if urgency > best.1 {
                best = (index, urgency);
            }
        }
        best.0
    }

    /// Takes back the marks of a descent.
    pub fn release(&mut self, path: &[Step]) {
        path.iter().for_each(|&step| self.edge_mut(step).n_pending -= 1);
    }

    /// Counts a descent. Without a leaf, it ended at a finished game that the tree already holds.
    pub fn back_up(&mut self, utility: Utility, path: &[Step], leaf: Option<&Leaf>) {
        let last = path[path.len() - 1];
        if let Some(leaf) = leaf {
            self.edge_mut(last).child = self.add(&leaf.node);
            let sign = if path.len().is_multiple_of(2) { 1.0 } else { -1.0 };
            self.ownership_sums.iter_mut().zip(leaf.ownership).for_each(|(sum, owner)| *sum += sign * owner);
            self.n_summed += 1;
        } else {
            let end = self.edge(last).child;
            self.nodes[end as usize].n_visits += 1;
        }
        for (depth, step) in path.iter().enumerate().rev() {
            self.nodes[step.node as usize].n_visits += 1;
            self.nodes[step.node as usize].mean = self.average(self.node(step.node), utility.after(depth));
        }
    }

    /// Averages by visits, but discounts moves that are clearly worse than the rest: they were tried, not chosen.
    fn average(&self, node: &Node, utility: Utility) -> Value {
        let results = || self.children(node).map(|(_, child)| (child.n_visits as f32, child.mean.flipped()));
        let n_below = (node.n_visits - 1) as f32;
        let plain = results().map(|(n_visits, value)| n_visits * utility.of(value)).sum::<f32>() / n_below;
        let (mut sum, mut total) = (Value::default(), 0.0);
        for (n_visits, value) in results() {
            let surprise = (utility.of(value) - plain) * (1.5 * n_visits.sqrt()).sqrt();
            let chance_better = 0.5 + 0.5 * surprise / (2.0 + surprise * surprise).sqrt();
            let weight = n_visits * (chance_better + 1e-4).sqrt().sqrt();
            sum.add(value, weight);
            total += weight;
        }
        let mut mean = Value::default();
        mean.add(node.own, 1.0 / (n_below + 1.0));
        mean.add(sum, n_below / (n_below + 1.0) / total);
        mean
    }
}
