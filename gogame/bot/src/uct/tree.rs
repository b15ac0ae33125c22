//! The UCT tree. Knows nothing of threads or playouts.
//!
//! Invariant: a node's children are adjacent in one list and never move, and a child that has been visited is legal.
//! A visit counts as a loss from `descend` until `record`, which spreads the leaves that are in flight.

use std::cmp::Reverse;
use std::iter;
use std::ops::Range;

use sente_go_rules::{Action, Move, PointSet, Position, Rng, is_false_eye};

use crate::{Avoid, Candidate, Request, avoid};

const EXPLORATION: f32 = 1.4;
/// 64 MB. A full tree goes on refining the nodes that it has.
const MAX_NODES: usize = 1 << 21;
/// Most leaves are visited a few times only, and their children would fill the memory.
const VISITS_TO_EXPAND: u32 = 16;
const MAX_VARIATION: usize = 20;

const ROOT: u32 = 0;

/// Results are from the view of the side that made `action`.
#[derive(Clone, Copy)]
struct Node {
    action: Action,
    is_illegal: bool,
    n_children: u16,
    n_pending: u16,
    parent: u32,
    first_child: u32,
    visits: u32,
    /// Two for a win and one for a draw.
    half_wins: u32,
    total_lead: f64,
}

impl Node {
    fn new(action: Action, parent: u32) -> Self {
        let (n_children, n_pending, first_child, visits, half_wins) = (0, 0, 0, 0, 0);
        Self {
            action,
            is_illegal: false,
            n_children,
            n_pending,
            parent,
            first_child,
            visits,
            half_wins,
            total_lead: 0.0,
        }
    }

    fn children(&self) -> Range<usize> {
        self.first_child as usize..self.first_child as usize + usize::from(self.n_children)
    }

    fn win_rate(&self) -> f32 {
        0.5 * self.half_wins as f32 / self.visits.max(1) as f32
    }

    fn n_started(&self) -> u32 {
        self.visits + u32::from(self.n_pending)
    }
}

/// What some playouts from one leaf came to, for the side that moved into it.
#[derive(Clone, Copy, Default)]
pub struct Outcome {
    pub n_playouts: u16,
    pub half_wins: u32,
    pub total_lead: f32,
}

pub struct Tree {
    nodes: Vec<Node>,
    root: Position,
    avoid: Vec<Avoid>,
    rng: Rng,
}

impl Tree {
    /// `playable` are the legal points at the root. Below it, only simple ko is known.
    pub fn new(request: &Request, playable: PointSet, seed: u32) -> Self {
        let (root, avoid) = (*request.board, request.avoid.clone());
        let mut tree = Self { nodes: vec![Node::new(Action::Pass, ROOT)], root, avoid, rng: Rng::new(seed) };
        tree.expand(ROOT as usize, &root, 0, playable);
        let is_pass_avoided = avoid::in_force(&request.avoid, root.to_play(), 0).any(|rule| rule.pass);
        if let [_, _, .., pass] = &mut tree.nodes[..] {
            pass.is_illegal = is_pass_avoided;
        }
        tree
    }

    /// The points come in random order, since ties go to the first. A pass comes last.
    fn expand(&mut self, index: usize, position: &Position, depth: usize, points: PointSet) {
        let first = self.nodes.len();
        for point in (points - eyes(position) - avoid::points(&self.avoid, position, depth)).iter() {
            self.nodes.push(Node::new(Action::Play(point), index as u32));
            let last = self.nodes.len() - 1;
            self.nodes.swap(last, first + self.rng.below(last + 1 - first));
        }
        self.nodes.push(Node::new(Action::Pass, index as u32));
        (self.nodes[index].first_child, self.nodes[index].n_children) =
            (first as u32, (self.nodes.len() - first) as u16);
    }

    /// Picks a leaf for `n_playouts`, and gives it with its position.
    pub fn descend(&mut self, n_playouts: u16) -> (u32, Position) {
        let (mut index, mut position, mut depth) = (ROOT as usize, self.root, 0);
        loop {
            let node = self.nodes[index];
            if node.n_children == 0 {
                let is_full = self.nodes.len() + position.empty_points().len() >= MAX_NODES;
                if node.visits < VISITS_TO_EXPAND || position.is_over() || is_full {
                    self.nodes[index].n_pending += n_playouts;
                    return (index as u32, position);
                }
                self.expand(index, &position, depth, position.empty_points());
            }
            let child = self.most_promising(index);
            if position.play(Move { color: position.to_play(), action: self.nodes[child].action }).is_ok() {
                self.nodes[index].n_pending += n_playouts;
                (index, depth) = (child, depth + 1);
            } else {
                self.nodes[child].is_illegal = true;
            }
        }
    }

    fn most_promising(&self, parent: usize) -> usize {
        let parent = &self.nodes[parent];
        let reach = EXPLORATION * libm::logf(parent.n_started().max(1) as f32).sqrt();
        let mut best = (f32::MIN, 0);
        for (index, child) in parent.children().zip(&self.nodes[parent.children()]) {
            if child.is_illegal {
                continue;
            } else if child.n_started() == 0 {
                return index;
            }
            let per_visit = 1.0 / child.n_started() as f32;
            let bound = 0.5 * child.half_wins as f32 * per_visit + reach * per_visit.sqrt();
            if bound > best.0 {
                best = (bound, index);
            }
        }
        best.1
    }

    pub fn record(&mut self, leaf: u32, mut outcome: Outcome) {
        let mut index = leaf;
        loop {
            let node = &mut self.nodes[index as usize];
            node.n_pending -= outcome.n_playouts;
            node.visits += u32::from(outcome.n_playouts);
            node.half_wins += outcome.half_wins;
            node.total_lead += f64::from(outcome.total_lead);
            if index == ROOT {
                return;
            }
            index = node.parent;
            outcome.half_wins = 2 * u32::from(outcome.n_playouts) - outcome.half_wins;
            outcome.total_lead = -outcome.total_lead;
        }
    }

    pub fn n_visits(&self) -> u32 {
        self.nodes[ROOT as usize].visits
    }

    /// Of every move at the root.
    pub fn win_rates(&self) -> Vec<(Action, f32)> {
        self.nodes[self.nodes[ROOT as usize].children()].iter().map(|node| (node.action, node.win_rate())).collect()
    }

    /// Some legal move, for a search that has visited none.
    pub fn any_move(&self) -> Action {
        self.nodes[1].action
    }

    /// The most visited moves at the root, best first.
    pub fn candidates(&self, max_candidates: usize) -> Vec<Candidate> {
        let mut visited: Vec<&Node> = self.visited_children(&self.nodes[ROOT as usize]).collect();
        visited.sort_by_key(|node| rank(node));
        let describe = |node: &Node| {
            let line = iter::successors(Some(node), |node| self.visited_children(node).min_by_key(|child| rank(child)));
            Candidate {
                action: node.action,
                visits: node.visits,
                win_rate: node.win_rate(),
                variation: line.take(MAX_VARIATION).map(|node| node.action).collect(),
                prior: None,
                score_lead: Some((node.total_lead / f64::from(node.visits)) as f32),
            }
        };
        visited.into_iter().take(max_candidates).map(describe).collect()
    }

    fn visited_children(&self, node: &Node) -> impl Iterator<Item = &Node> {
        self.nodes[node.children()].iter().filter(|child| child.visits > 0)
    }
}

/// In a game that is decided all moves win or all lose, and then the lead keeps play sensible.
fn rank(node: &Node) -> impl Ord + use<> {
    Reverse((node.visits, node.half_wins, node.total_lead as i64))
}

/// The one-point eyes of the side to play, false ones apart.
fn eyes(position: &Position) -> PointSet {
    let (size, color) = (position.size(), position.to_play());
    let enclosed = position.empty_points() - (PointSet::board(size) - position.stones(color)).adjacent();
    enclosed.iter().filter(|&point| !is_false_eye(point, position.stones(color.opponent()), size)).collect()
}
