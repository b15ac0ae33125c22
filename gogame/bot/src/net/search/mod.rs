//! Tree search guided by a network: PUCT on win rate and score, with leaves evaluated in batches by every worker.

mod answer;
mod ending;
mod guide;
mod leaf;
mod node;
mod pipeline;
mod tree;
mod worker;

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use sente_go_rules::PointSet;

use self::guide::Guide;
use self::pipeline::Pipeline;
use self::tree::Tree;
use self::worker::Worker;
use super::{Evaluator, Model, ModelError, Network};
use crate::{Budget, Detail, Engine, Halt, Progress, Report, Request, Search};

/// Batches under way in a search by count. It is fixed so that the result does not depend on the workers.
const COUNTED_WINDOW: usize = 3;
/// About 170 MB.
const MAX_NODES: usize = 250_000;

pub struct NetEngine {
    network: Arc<Network>,
    /// For work outside a search.
    evaluator: Evaluator,
    workers: Arc<[Mutex<Worker>]>,
    latest: Option<Arc<NetSearch>>,
    max_nodes: usize,
}

struct NetSearch {
    request: Request,
    workers: Arc<[Mutex<Worker>]>,
    stage: Mutex<Stage>,
}

enum Stage {
    Live(Box<Pipeline>),
    /// The next search has taken the tree.
    Ended(Report),
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl NetEngine {
    pub fn new(network: Arc<Network>) -> Self {
        Self::with_max_nodes(network, MAX_NODES)
    }

    /// A node takes about 700 bytes. A search that fills the tree is finished.
    pub fn with_max_nodes(network: Arc<Network>, max_nodes: usize) -> Self {
        Self { evaluator: Evaluator::new(network.clone()), network, workers: Arc::new([]), latest: None, max_nodes }
    }

    /// With [`Model::built_in`].
    pub fn built_in() -> Self {
        Self::new(Arc::new(Network::new(Model::built_in()).expect("a model that was read has been checked")))
    }

    pub fn load(path: &Path) -> Result<Self, ModelError> {
        Ok(Self::new(Arc::new(Network::new(Model::load(path)?)?)))
    }

    /// The last search's tree, moved on to the new position if that follows from it.
    fn take_tree(&mut self, request: &Request) -> Tree {
        let Some(latest) = self.latest.take() else { return Tree::new(self.max_nodes) };
        let report = latest.report(Detail { max_candidates: usize::MAX, ownership: true });
        let Stage::Live(pipeline) = std::mem::replace(&mut *lock(&latest.stage), Stage::Ended(report)) else {
            unreachable!("only this ends a search");
        };
        let mut tree = pipeline.into_tree();
        let same_rules = (latest.request.komi, latest.request.scoring) == (request.komi, request.scoring);
        let is_whole = latest.request.avoid.is_empty() && request.avoid.is_empty();
        if same_rules && is_whole && !matches!(request.budget, Budget::Simulations(_)) {
            tree.follow(&latest.request.board, &request.board);
        } else {
            tree.clear();
        }
        tree
    }
}

impl Engine for NetEngine {
    fn begin(&mut self, request: Request, n_workers: usize) -> Arc<dyn Search> {
        let mut tree = self.take_tree(&request);
        // One evaluation here means that even a search with no time at all has a sound move.
        let features = [leaf::features(&request.board, &request, [None; 2])];
        let seen = &self.evaluator.evaluate(&features)[0];
        if tree.is_empty() {
            tree.plant(&leaf::Leaf::new(&request.board, &request, &features[0], seen));
        }
        tree.set_guide(Guide::new(&request, &seen.ownership));
        if self.workers.len() != n_workers {
            self.workers = (0..n_workers).map(|_| Mutex::new(Worker::new(self.network.clone()))).collect();
        }
        self.workers.iter().for_each(|worker| lock(worker).reset());
        // One batch more than workers lets each go on while the batch before its own is still out.
        let (window, quota) = match request.budget {
            Budget::Simulations(count) => (COUNTED_WINDOW, count.into()),
            _ => (n_workers + usize::from(n_workers > 1), u64::MAX),
        };
        let stage = Mutex::new(Stage::Live(Box::new(Pipeline::new(tree, request.board.size(), window, quota))));
        self.latest.insert(Arc::new(NetSearch { request, workers: self.workers.clone(), stage })).clone()
    }

    fn dead_stones(&mut self, request: &Request) -> PointSet {
        ending::dead_stones(request, &mut self.evaluator)
    }
}

impl Search for NetSearch {
    fn work(&self, worker: usize, halt: &Halt) -> Progress {
        lock(&self.workers[worker]).work(&self.request, &self.stage, halt)
    }

    fn report(&self, detail: Detail) -> Report {
        match &*lock(&self.stage) {
            Stage::Live(pipeline) => answer::report(pipeline, &self.request, detail),
            Stage::Ended(report) => Report {
                candidates: report.candidates.iter().take(detail.max_candidates).cloned().collect(),
                ownership: report.ownership.clone().filter(|_| detail.ownership),
                ..*report
            },
        }
    }
}
