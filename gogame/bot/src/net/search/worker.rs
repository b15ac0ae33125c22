//! One worker's share of a search: replaying paths, encoding their positions and running the network.
//!
//! Invariant: the tree is locked only to take a batch and to give it back.

use std::ops::Range;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use sente_go_rules::{Action, Board, Move, PointSet, Position};

use super::leaf::{self, Leaf};
use super::pipeline::Pipeline;
use super::{Stage, lock};
use crate::net::{Evaluator, Features, Network};
use crate::{Halt, Progress, Request};

/// No step starts after this. With the last one, a slice is about 0.5 ms.
const SLICE: Duration = Duration::from_micros(350);

/// The way to a leaf.
struct Line {
    actions: Range<usize>,
    known_ladders: [Option<PointSet>; 2],
}

pub(super) struct Worker {
    evaluator: Evaluator,
    /// At the root, except while a line is encoded.
    board: Option<Board>,
    /// Of the batch in the evaluator.
    ticket: Option<usize>,
    actions: Vec<Action>,
    lines: Vec<Line>,
    positions: Vec<Position>,
    features: Vec<Features>,
    leaves: Vec<Leaf>,
}

impl Worker {
    pub fn new(network: Arc<Network>) -> Self {
        Self {
            evaluator: Evaluator::new(network),
            board: None,
            ticket: None,
            actions: Vec::new(),
            lines: Vec::new(),
            positions: Vec::new(),
            features: Vec::new(),
            leaves: Vec::new(),
        }
    }

    pub fn reset(&mut self) {
        (self.board, self.ticket) = (None, None);
    }

    pub fn work(&mut self, request: &Request, stage: &Mutex<Stage>, halt: &Halt) -> Progress {
        let start = Instant::now();
        while start.elapsed() < SLICE && !halt.is_due() {
            if let Some(ticket) = self.ticket {
                if self.evaluator.step() {
                    let seen = self.positions.iter().zip(&self.features).zip(self.evaluator.evaluations());
                    self.leaves.extend(seen.map(|((position, input), seen)| Leaf::new(position, request, input, seen)));
                    let Stage::Live(pipeline) = &mut *lock(stage) else { return Progress::Finished };
                    pipeline.finish(ticket, &mut self.leaves);
                    self.ticket = None;
                }
                continue;
            }
            match &mut *lock(stage) {
                Stage::Live(pipeline) if !pipeline.is_finished() => self.take_batch(pipeline),
                _ => return Progress::Finished,
            }
            if self.ticket.is_none() {
                break;
            }
            self.encode(request);
        }
        Progress::More
    }

    fn take_batch(&mut self, pipeline: &mut Pipeline) {
        self.ticket = pipeline.take();
        self.actions.clear();
        for path in self.ticket.into_iter().flat_map(|ticket| pipeline.paths(ticket)) {
            let start = self.actions.len();
            self.actions.extend(path.iter().map(|&step| pipeline.tree.edge(step).action));
            let mut ladders = path.iter().rev().map(|step| pipeline.tree.node(step.node).laddered);
            self.lines
                .push(Line { actions: start..self.actions.len(), known_ladders: [ladders.next(), ladders.next()] });
        }
    }

    fn encode(&mut self, request: &Request) {
        let board = self.board.get_or_insert_with(|| request.board.clone());
        self.positions.clear();
        self.features.clear();
        for line in self.lines.drain(..) {
            for &action in &self.actions[line.actions.clone()] {
                board.play_recorded(Move { color: board.to_play(), action }).expect("the tree holds only legal moves");
            }
            self.positions.push(*board.position());
            self.features.push(leaf::features(board, request, line.known_ladders));
            line.actions.for_each(|_| _ = board.undo());
        }
        self.evaluator.start(&self.features);
    }
}
