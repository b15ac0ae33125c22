//! Hands batches of leaves to workers, and takes their results into the tree.
//!
//! Invariant: the tree changes in an order that no timing can alter. Batches enter it in the order they were chosen,
//! whichever is evaluated first, and new ones are chosen only right after one has entered or when none is out.

use std::collections::VecDeque;
use std::ops::Range;

use super::leaf::Leaf;
use super::node::{NO_NODE, Utility};
use super::tree::{Step, Tree};
use crate::net::Evaluator;

/// Descents for one batch that may find no new leaf, before it goes out short.
const MAX_MISSES: usize = 6;
/// Keeps the counts of visits within their type, where finished games let a search run without new nodes.
const MAX_VISITS: u32 = 1 << 30;

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Waiting,
    Taken,
    Evaluated,
}

#[derive(Default)]
struct Batch {
    state: State,
    /// Every pending descent, with those that ran into a leaf already out. Their marks steer the later ones away.
    steps: Vec<Step>,
    paths: Vec<Range<usize>>,
    leaves: Vec<Leaf>,
}

pub(super) struct Pipeline {
    pub tree: Tree,
    pub n_simulations: u64,
    size: u8,
    /// Descents not yet made.
    quota: u64,
    /// Oldest first.
    out: VecDeque<Batch>,
    spare: Vec<Batch>,
    /// The ticket of the oldest batch that is out.
    first_ticket: usize,
}

impl Pipeline {
    /// At most `window` batches are out at a time.
    pub fn new(tree: Tree, size: u8, window: usize, quota: u64) -> Self {
        let spare = (0..window).map(|_| Batch::default()).collect();
        Self { tree, n_simulations: 0, size, quota, out: VecDeque::new(), spare, first_ticket: 0 }
    }

    pub fn into_tree(mut self) -> Tree {
        self.out.iter().for_each(|batch| self.tree.release(&batch.steps));
        self.tree
    }

    pub fn utility(&self) -> Utility {
        Utility { expected_score: self.tree.root().mean.score, board_size: self.size.into() }
    }

    pub fn is_finished(&self) -> bool {
        self.out.is_empty() && !self.can_descend()
    }

    fn can_descend(&self) -> bool {
        let n_leaves = (self.out.len() + 1) * Evaluator::batch_length(self.size);
        let root = self.tree.root();
        self.quota > 0 && root.n_edges > 0 && root.n_visits < MAX_VISITS && self.tree.has_room_for(n_leaves)
    }

    /// Gives the ticket of a batch that no worker has, if there is one.
    pub fn take(&mut self) -> Option<usize> {
        if self.out.is_empty() {
            self.fill();
        }
        let index = self.out.iter().position(|batch| batch.state == State::Waiting)?;
        self.out[index].state = State::Taken;
        Some(self.first_ticket + index)
    }

    pub fn paths(&self, ticket: usize) -> impl Iterator<Item = &[Step]> {
        let batch = &self.out[ticket - self.first_ticket];
        batch.paths.iter().map(|path| &batch.steps[path.clone()])
    }

    /// Takes a leaf for each path of a batch.
    pub fn finish(&mut self, ticket: usize, leaves: &mut Vec<Leaf>) {
        let batch = &mut self.out[ticket - self.first_ticket];
        batch.leaves.append(leaves);
        batch.state = State::Evaluated;
        while let Some(mut batch) = self.out.pop_front_if(|batch| batch.state == State::Evaluated) {
            self.first_ticket += 1;
            self.tree.release(&batch.steps);
            for (path, leaf) in batch.paths.drain(..).zip(&batch.leaves) {
                self.tree.back_up(self.utility(), &batch.steps[path], Some(leaf));
                self.n_simulations += 1;
            }
            self.spare.push(batch);
            self.fill();
        }
    }

    fn fill(&mut self) {
        while let Some(mut batch) = self.spare.pop() {
            self.choose_leaves(&mut batch);
            if batch.paths.is_empty() {
                self.tree.release(&batch.steps);
                return self.spare.push(batch);
            }
            self.out.push_back(batch);
        }
    }

    fn choose_leaves(&mut self, batch: &mut Batch) {
        batch.state = State::Waiting;
        batch.steps.clear();
        batch.leaves.clear();
        let mut n_misses = 0;
        while batch.paths.len() < Evaluator::batch_length(self.size) && n_misses < MAX_MISSES && self.can_descend() {
            let start = batch.steps.len();
            self.tree.descend(self.utility(), &mut batch.steps);
            let last = *self.tree.edge(batch.steps[batch.steps.len() - 1]);
            if last.child != NO_NODE {
                self.tree.release(&batch.steps[start..]);
                self.tree.back_up(self.utility(), &batch.steps[start..], None);
                batch.steps.truncate(start);
                (self.quota, self.n_simulations, n_misses) = (self.quota - 1, self.n_simulations + 1, n_misses + 1);
            } else if last.n_pending == 1 {
                batch.paths.push(start..batch.steps.len());
                self.quota -= 1;
            } else {
                n_misses += 1;
            }
        }
    }
}
