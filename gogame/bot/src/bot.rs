//! Runs a search on the background lane, as one task a worker.
//!
//! Invariant: a bot has at most one live search. An answer never waits for a worker, so one that the system has put to
//! sleep cannot make a move late.

use std::fmt;
use std::sync::{Arc, PoisonError, RwLock};
use std::time::{Duration, Instant};

use sente_go_rules::PointSet;
use sente_jobs::{Jobs, Lane, Slice, Task};

use crate::{Budget, Detail, Engine, Halt, Progress, Report, Request, Search};

/// A search stops 1% early, up to this: a busy system can hold the answering thread back for a few milliseconds.
const MAX_MARGIN: Duration = Duration::from_millis(5);

/// A move was asked for after two passes or a resignation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameOver;

impl fmt::Display for GameOver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the game is over")
    }
}

impl std::error::Error for GameOver {}

pub struct Bot {
    engine: Box<dyn Engine>,
    lane: Lane,
    n_workers: usize,
    latest: Option<Arc<Gate>>,
}

struct Gate {
    halt: Halt,
    /// Workers hold it shared for a slice, so taking it whole waits for them to leave.
    inside: RwLock<()>,
}

impl Bot {
    pub fn new(engine: Box<dyn Engine>, jobs: &Jobs) -> Self {
        Self { engine, lane: jobs.background().clone(), n_workers: jobs.n_workers(), latest: None }
    }

    /// Starts a search and cancels the one before it. Idle workers take it up; the main thread joins in through
    /// [`Thinking::wait`] or [`Lane::run_until`].
    pub fn think(&mut self, request: Request) -> Result<Thinking, GameOver> {
        if request.board.is_over() {
            return Err(GameOver);
        }
        let deadline = match request.budget {
            Budget::Time(time) => Instant::now().checked_add(time - (time / 100).min(MAX_MARGIN)),
            _ => None,
        };
        self.end_latest();
        let gate = Arc::new(Gate { halt: Halt::at(deadline), inside: RwLock::new(()) });
        self.latest = Some(gate.clone());
        let search = self.engine.begin(request, self.n_workers);
        let spawn = |worker| {
            let (gate, search) = (gate.clone(), search.clone());
            self.lane.spawn(move || {
                let _inside = gate.inside.read().unwrap_or_else(PoisonError::into_inner);
                if !gate.halt.is_due() && search.work(worker, &gate.halt) == Progress::More {
                    return Slice::Yield;
                }
                gate.halt.raise();
                Slice::Done(())
            })
        };
        let tasks = (0..self.n_workers).map(spawn).collect();
        Ok(Thinking { search, gate, tasks, lane: self.lane.clone() })
    }

    /// The stones to take off before counting. Cancels any search.
    pub fn dead_stones(&mut self, request: &Request) -> PointSet {
        self.end_latest();
        self.engine.dead_stones(request)
    }

    fn end_latest(&mut self) {
        if let Some(gate) = self.latest.take() {
            gate.halt.raise();
            drop(gate.inside.write());
        }
    }
}

/// A search under way. Dropping it cancels the search.
pub struct Thinking {
    search: Arc<dyn Search>,
    gate: Arc<Gate>,
    tasks: Vec<Task<()>>,
    lane: Lane,
}

impl Thinking {
    /// Whether the budget is spent. A panic in a worker goes on from here.
    pub fn is_done(&self) -> bool {
        self.tasks.iter().for_each(|task| _ = task.poll());
        self.gate.halt.is_due()
    }

    /// The search so far.
    pub fn report(&self, detail: Detail) -> Report {
        self.search.report(detail)
    }

    /// Lends this thread to the search for one slice.
    pub fn help(&self) {
        self.lane.run_until(Instant::now());
    }

    /// Lends this thread until the budget is spent, which [`Budget::UntilCancelled`] never is.
    pub fn wait(self) -> Report {
        while !self.is_done() {
            self.help();
        }
        self.cancel()
    }

    /// Ends the search, and gives the best move so far with the three best candidates.
    pub fn cancel(self) -> Report {
        self.gate.halt.raise();
        self.report(Detail::HINTS)
    }
}

impl Drop for Thinking {
    fn drop(&mut self) {
        self.gate.halt.raise();
    }
}
