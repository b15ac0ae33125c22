//! UCT over light playouts. Workers share one tree, and hold its lock only to trade a finished batch for a new one.
//!
//! Invariant: with a simulation count, batch `n` is chosen from a tree that holds the results of exactly the batches up
//! to `n - MAX_IN_FLIGHT`, whoever played them and whenever. That is why such a search repeats on any number of workers.

mod ending;
mod tree;

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use sente_go_rules::{Color, PointSet, Position, Rng};

use crate::playout::{self, MAX_LANES};
use crate::{Budget, Detail, Engine, Halt, Progress, Report, Request, Search};
use tree::{Outcome, Tree};

const SLICE: Duration = Duration::from_micros(400);
const MAX_IN_FLIGHT: u32 = 8;
/// The tree's counters hold twice this.
pub const MAX_SIMULATIONS: u32 = 1 << 30;
/// A leaf gets one playout at first, and a whole batch once the tree is too large to notice.
const SIMULATIONS_PER_LANE: u32 = 512;
const MAX_POINTS: usize = 19 * 19;

/// Needs no network, and keeps nothing from move to move.
pub struct Uct;

impl Engine for Uct {
    fn begin(&mut self, request: Request, _n_workers: usize) -> Arc<dyn Search> {
        let mut seeds = Rng::new(request.seed);
        let state = State {
            tree: Tree::new(&request, ending::sensible_points(&request.board), seeds.next_u32()),
            seeds,
            n_started: 0,
            n_batches: 0,
            n_recorded: 0,
            waiting: [const { None }; MAX_IN_FLIGHT as usize],
            ownership: [0; MAX_POINTS],
        };
        let area_komi = request.board.komi_by_area(request.scoring, request.komi);
        Arc::new(UctSearch { area_komi, request, state: Mutex::new(state) })
    }
}

struct UctSearch {
    request: Request,
    /// Playouts count area.
    area_komi: f32,
    state: Mutex<State>,
}

struct State {
    tree: Tree,
    seeds: Rng,
    n_started: u32,
    n_batches: u32,
    n_recorded: u32,
    /// Finished batches that wait for their turn, by number.
    waiting: [Option<Results>; MAX_IN_FLIGHT as usize],
    /// Black's points less White's.
    ownership: [i32; MAX_POINTS],
}

struct Batch {
    number: u32,
    seed: u32,
    n_lanes: usize,
    lanes_per_leaf: usize,
    leaves: [u32; MAX_LANES],
    starts: [Position; MAX_LANES],
}

struct Results {
    number: u32,
    n_leaves: usize,
    outcomes: [(u32, Outcome); MAX_LANES],
    ownership: [i32; MAX_POINTS],
}

impl State {
    fn record(&mut self, results: &Results) {
        results.outcomes[..results.n_leaves].iter().for_each(|&(leaf, outcome)| self.tree.record(leaf, outcome));
        self.ownership.iter_mut().zip(&results.ownership).for_each(|(sum, more)| *sum += more);
        self.n_recorded += 1;
    }

    /// False if the oldest batch in flight is still being played.
    fn record_oldest(&mut self) -> bool {
        self.waiting[(self.n_recorded % MAX_IN_FLIGHT) as usize].take().map(|results| self.record(&results)).is_some()
    }
}

impl UctSearch {
    fn lock(&self) -> MutexGuard<'_, State> {
        // The lock is held for a few microseconds, which is much less than going to sleep and waking up.
        for _ in 0..2000 {
            if let Ok(state) = self.state.try_lock() {
                return state;
            }
            std::hint::spin_loop();
        }
        self.state.lock().expect("a worker panicked")
    }

    fn fixed_count(&self) -> Option<u32> {
        if let Budget::Simulations(n) = self.request.budget { Some(n.min(MAX_SIMULATIONS)) } else { None }
    }

    fn hand_in(&self, state: &mut State, results: Results) {
        if self.fixed_count().is_some() {
            let slot = (results.number % MAX_IN_FLIGHT) as usize;
            state.waiting[slot] = Some(results);
        } else {
            state.record(&results);
        }
    }

    /// Fills `batch`, or says why there is none to play just now.
    fn take(&self, state: &mut State, batch: &mut Batch) -> Result<(), Progress> {
        let n_left = self.fixed_count().unwrap_or(MAX_SIMULATIONS) - state.n_started;
        if n_left == 0 {
            while state.record_oldest() {}
            return Err(if state.n_recorded == state.n_batches { Progress::Finished } else { Progress::More });
        }
        let is_at_limit = self.fixed_count().is_some() && state.n_batches - state.n_recorded == MAX_IN_FLIGHT;
        if is_at_limit && !state.record_oldest() {
            return Err(Progress::More);
        }
        batch.n_lanes = playout::n_lanes(self.request.board.size()).min(n_left as usize);
        batch.lanes_per_leaf =
            ((state.n_started / SIMULATIONS_PER_LANE) as usize).clamp(1, MAX_LANES).next_power_of_two();
        (batch.number, batch.seed) = (state.n_batches, state.seeds.next_u32());
        for (leaf, starts) in
            batch.leaves.iter_mut().zip(batch.starts[..batch.n_lanes].chunks_mut(batch.lanes_per_leaf))
        {
            let (node, position) = state.tree.descend(starts.len() as u16);
            *leaf = node;
            starts.fill(position);
        }
        state.n_batches += 1;
        state.n_started += batch.n_lanes as u32;
        Ok(())
    }

    fn play(&self, batch: &Batch) -> Results {
        let starts = &batch.starts[..batch.n_lanes];
        let mut results = Results {
            number: batch.number,
            n_leaves: batch.n_lanes.div_ceil(batch.lanes_per_leaf),
            outcomes: batch.leaves.map(|leaf| (leaf, Outcome::default())),
            ownership: [0; MAX_POINTS],
        };
        let area_leads = playout::play_out(starts, batch.seed, &mut results.ownership);
        let leaves = starts.chunks(batch.lanes_per_leaf).zip(area_leads.chunks(batch.lanes_per_leaf));
        for ((_, outcome), (starts, area_leads)) in results.outcomes.iter_mut().zip(leaves) {
            let Request { scoring, komi, .. } = self.request;
            let exact = starts[0].is_over().then(|| starts[0].score(scoring, komi, PointSet::EMPTY).margin());
            for &area_lead in &area_leads[..starts.len()] {
                let black_lead = exact.unwrap_or(area_lead as f32 - self.area_komi);
                let lead = if starts[0].to_play() == Color::White { black_lead } else { -black_lead };
                outcome.n_playouts += 1;
                outcome.half_wins += u32::from(lead > 0.0) + u32::from(lead >= 0.0);
                outcome.total_lead += lead;
            }
        }
        results
    }
}

impl Search for UctSearch {
    fn work(&self, _worker: usize, _halt: &Halt) -> Progress {
        let end = Instant::now() + SLICE;
        let starts = [*self.request.board; MAX_LANES];
        let mut batch = Batch { number: 0, seed: 0, n_lanes: 0, lanes_per_leaf: 1, leaves: [0; MAX_LANES], starts };
        let mut state = self.lock();
        loop {
            if let Err(progress) = self.take(&mut state, &mut batch) {
                return progress;
            }
            drop(state);
            let results = self.play(&batch);
            let is_time_to_yield = Instant::now() >= end;
            state = self.lock();
            self.hand_in(&mut state, results);
            if is_time_to_yield {
                return Progress::More;
            }
        }
    }

    fn report(&self, detail: Detail) -> Report {
        let board = &self.request.board;
        let state = self.lock();
        let (n_playouts, any_move, win_rates) = (state.tree.n_visits(), state.tree.any_move(), state.tree.win_rates());
        // The second is there in case the first is a pass.
        let mut candidates = state.tree.candidates(detail.max_candidates.max(2));
        let scale = if board.to_play() == Color::Black { 1.0 } else { -1.0 } / n_playouts.max(1) as f32;
        let ownership: Vec<f32> =
            state.ownership[..usize::from(board.size()).pow(2)].iter().map(|&sum| sum as f32 * scale).collect();
        drop(state);
        let action = match candidates[..] {
            [] => any_move,
            _ => ending::choose(&self.request, &candidates, &win_rates, n_playouts, &ownership),
        };
        candidates.truncate(detail.max_candidates);
        Report {
            action,
            candidates,
            n_simulations: n_playouts.into(),
            ownership: detail.ownership.then_some(ownership),
        }
    }
}
