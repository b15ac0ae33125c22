//! What every tree search is asked, what it answers, and the two traits that it implements.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use sente_go_rules::{Action, Board, PointSet, Scoring};

use crate::{Avoid, Finish};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Budget {
    Time(Duration),
    /// Exactly this many. The same requests in the same order give the same reports, with any number of workers.
    Simulations(u32),
    /// For analysis.
    UntilCancelled,
}

#[derive(Clone, Debug)]
pub struct Request {
    /// The side to play is the one that the search advises.
    pub board: Board,
    pub komi: f32,
    pub scoring: Scoring,
    pub budget: Budget,
    pub seed: u32,
    pub may_resign: bool,
    pub finish: Finish,
    pub avoid: Vec<Avoid>,
}

impl Request {
    /// By area, with seed 0, and free to resign.
    pub fn new(board: Board, komi: f32, budget: Budget) -> Self {
        Self {
            board,
            komi,
            scoring: Scoring::Area,
            budget,
            seed: 0,
            may_resign: true,
            finish: Finish::default(),
            avoid: Vec::new(),
        }
    }
}

/// A move at the root. Figures are from the view of the side to play.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    pub action: Action,
    pub visits: u32,
    /// From 0 to 1.
    pub win_rate: f32,
    /// The expected line, starting with `action`.
    pub variation: Vec<Action>,
    pub prior: Option<f32>,
    /// In points, after komi.
    pub score_lead: Option<f32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    /// The move to make. It is legal even before the first simulation.
    pub action: Action,
    /// Visited moves only, best first.
    pub candidates: Vec<Candidate>,
    pub n_simulations: u64,
    /// By rows from the top left: 1 where the side to play ends up with the point, -1 where the other side does.
    pub ownership: Option<Vec<f32>>,
}

/// How much a [`Report`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Detail {
    pub max_candidates: usize,
    pub ownership: bool,
}

impl Detail {
    /// The three best moves.
    pub const HINTS: Self = Self { max_candidates: 3, ownership: false };
}

/// A way to search, with whatever it keeps from move to move.
pub trait Engine: Send {
    /// Returns at once: the thinking time is already running. No worker is still inside an earlier search, and none
    /// will enter one again, though it may still be asked for reports.
    fn begin(&mut self, request: Request, n_workers: usize) -> Arc<dyn Search>;

    /// The stones to take off before counting. `request.budget` means nothing here.
    fn dead_stones(&mut self, request: &Request) -> PointSet {
        request.board.suggest_dead_stones()
    }
}

/// One search of one position, shared by the workers.
pub trait Search: Send + Sync {
    /// Works for about 0.5 ms. A step that takes longer should give up when `halt` is due.
    ///
    /// Calls with one `worker` (below `n_workers`) never overlap. A single thread may have to make all the calls in
    /// turn, so this never waits for another worker's next call: it returns [`Progress::More`] instead.
    fn work(&self, worker: usize, halt: &Halt) -> Progress;

    /// The state of the search. Called at any time, also while workers are inside [`work`](Self::work).
    fn report(&self, detail: Detail) -> Report;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    More,
    /// The whole search is over: its simulations are all counted, or more of them would be of no use.
    Finished,
}

/// Says when a search must end. The [`Bot`](crate::Bot) watches it between slices.
#[derive(Debug, Default)]
pub struct Halt {
    deadline: Option<Instant>,
    raised: AtomicBool,
}

impl Halt {
    pub(crate) fn at(deadline: Option<Instant>) -> Self {
        Self { deadline, raised: AtomicBool::new(false) }
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.deadline
    }

    pub fn is_due(&self) -> bool {
        self.raised.load(Relaxed) || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    pub(crate) fn raise(&self) {
        self.raised.store(true, Relaxed);
    }
}

/// The points that any referee lets the side to play take: legal, and no repeat of an earlier position.
pub fn playable_points(board: &Board) -> PointSet {
    board.legal_points().iter().filter(|&point| !board.repeats_position(point)).collect()
}
