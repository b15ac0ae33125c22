//! When particles are born. All but a plain stream is a function of the time since the emitter started.

use sente_kernel::clock::{Domain, TICK_S, ticks_from_ms};
use sente_kernel::random::Rng;
use serde::{Deserialize, Serialize};

/// Keeps rounding from moving a birth to the tick before its own.
const SLACK_TICKS: f64 = 1e-6;

/// When particles are born, in which space and time they live, and what ends the emitter.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Schedule {
    /// The most that a plain stream keeps alive, or the births of one cycle.
    pub amount: u32,
    /// Of a plain stream. None replaces `amount` particles in a mean lifetime.
    pub rate_per_s: Option<f32>,
    /// Takes the place of the plain stream.
    pub cycle: Option<Cycle>,
    /// Whether it stops after one cycle.
    pub is_one_shot: bool,
    /// Born at each start, besides the rest.
    pub burst: u32,
    /// Times in ms, and counts.
    pub bursts: Vec<(f32, u32)>,
    /// After how long `bursts` come again.
    pub repeat_ms: Option<f32>,
    pub duration_ms: Option<f32>,
    pub seed: Option<u32>,
    /// Whether live particles move, turn and scale with the emitter.
    pub is_local: bool,
    pub clock: Domain,
    /// The emitter's ticks to one step of its clock.
    pub speed: f32,
    /// Whether the node goes when the emitter has finished.
    pub removes_itself: bool,
    /// Whether the particles finish when the node's parent is removed.
    pub outlives_parent: bool,
}

/// Birth `i` of `n` comes `(i + randomness × u) / n × (1 − explosiveness)` of the way through, with `u` even in `0..1`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Cycle {
    pub length_ms: f32,
    pub explosiveness: f32,
    pub randomness: f32,
}

/// The births of one step.
#[derive(Clone, Copy, Default)]
pub(super) struct Due {
    pub at_once: usize,
    /// Spread over the step.
    pub streamed: usize,
}

impl Default for Schedule {
    fn default() -> Self {
        Self {
            amount: 32,
            rate_per_s: None,
            cycle: None,
            is_one_shot: false,
            burst: 0,
            bursts: Vec::new(),
            repeat_ms: None,
            duration_ms: None,
            seed: None,
            is_local: true,
            clock: Domain::Simulation,
            speed: 1.0,
            removes_itself: false,
            outlives_parent: false,
        }
    }
}

fn ticks(ms: f32) -> f64 {
    ticks_from_ms(ms.into())
}

fn period_ticks(ms: f32) -> f64 {
    ticks(ms.max(1.0))
}

impl Cycle {
    const INSTANT: Self = Self { length_ms: 1.0, explosiveness: 1.0, randomness: 0.0 };

    fn window_ticks(&self) -> f64 {
        period_ticks(self.length_ms) * f64::from(1.0 - self.explosiveness)
    }

    fn n_born(&self, before_ticks: f64, amount: f64, seed: u32) -> f64 {
        let n_cycles = (before_ticks / period_ticks(self.length_ms)).floor();
        let into_ticks = before_ticks - n_cycles * period_ticks(self.length_ms);
        let turn = if into_ticks > 0.0 { (into_ticks / self.window_ticks()).min(1.0) * amount } else { 0.0 };
        let n_passed = n_cycles * amount + turn.floor();
        let delay = Rng::new(seed ^ (n_passed as u64 as u32).wrapping_mul(0x9e37_79b1)).unit();
        n_passed + f64::from(turn.fract() > f64::from(self.randomness) * delay)
    }
}

/// How far an emitter has come since it started.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Progress {
    elapsed_ticks: f64,
    /// The part of a particle that a plain stream still owes.
    credit: f64,
}

impl Schedule {
    fn cycle(&self) -> Option<Cycle> {
        self.cycle.or(self.is_one_shot.then_some(Cycle::INSTANT))
    }

    /// How many are born before an instant, at once and in a stream, leaving out those of a plain stream.
    fn n_born(&self, before_ticks: f64, seed: u32) -> [f64; 2] {
        let before_ticks = (before_ticks - SLACK_TICKS).max(0.0);
        let repeat_ticks = self.repeat_ms.filter(|_| !self.is_one_shot).map(period_ticks);
        let mut born = [if before_ticks > 0.0 { self.burst.into() } else { 0.0 }, 0.0];
        for &(at_ms, count) in &self.bursts {
            let since_ticks = (before_ticks - ticks(at_ms)).max(0.0);
            let n_times = repeat_ticks.map_or(f64::from(since_ticks > 0.0), |period| (since_ticks / period).ceil());
            born[0] += n_times * f64::from(count);
        }
        if let Some(cycle) = self.cycle() {
            let most = if self.is_one_shot { self.amount.into() } else { f64::INFINITY };
            born[usize::from(cycle.explosiveness < 1.0)] +=
                cycle.n_born(before_ticks, self.amount.into(), seed).min(most);
        }
        born
    }

    /// Moves on by a step, with `n_live` particles alive. Gives its births, and whether they are the last.
    pub(super) fn advance(&self, progress: &mut Progress, seed: u32, n_live: usize, mean_life_s: f32) -> (Due, bool) {
        let end_ticks = self.duration_ms.map_or(f64::INFINITY, ticks);
        let from_ticks = progress.elapsed_ticks;
        let to_ticks = (from_ticks + f64::from(self.speed)).min(end_ticks).max(from_ticks);
        progress.elapsed_ticks = to_ticks;
        let ([at_once, streamed], before) = (self.n_born(to_ticks, seed), self.n_born(from_ticks, seed));
        let mut due = Due { at_once: (at_once - before[0]) as usize, streamed: (streamed - before[1]) as usize };
        if self.cycle().is_none() {
            let usual_rate = f64::from(self.amount) / f64::from(mean_life_s).max(TICK_S);
            progress.credit += self.rate_per_s.map_or(usual_rate, f64::from) * (to_ticks - from_ticks) * TICK_S;
            let n_owed = (progress.credit + SLACK_TICKS).floor();
            progress.credit -= n_owed;
            due.streamed =
                (n_owed as usize).min((self.amount as usize).saturating_sub(n_live.saturating_add(due.at_once)));
        }
        let last_ticks =
            || self.bursts.iter().map(|&(at_ms, _)| ticks(at_ms)).chain(self.cycle().map(|it| it.window_ticks()));
        let is_spent = self.is_one_shot && last_ticks().all(|at_ticks| at_ticks < to_ticks - SLACK_TICKS);
        (due, is_spent || to_ticks >= end_ticks - SLACK_TICKS)
    }
}
