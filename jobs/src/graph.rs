//! The job graph: built once, run every tick or frame.

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};

use sente_profiling::Zone;

use crate::{Access, Jobs};

/// A set of jobs, one bit each.
type JobSet = u64;

/// Work shorter than this is over before a sleeping worker could wake and take it.
const WORTH_A_WORKER_NS: u64 = 40_000;

type Body<W> = Box<dyn Fn(&Jobs, *mut W) + Send + Sync>;

struct Job<W> {
    zone: &'static Zone,
    access: Vec<Access>,
    body: Body<W>,
    n_predecessors: u32,
    successors: JobSet,
    n_waiting_for: AtomicU32,
    /// A running average, which decides only where the job runs.
    cost_ns: AtomicU64,
}

pub struct Graph<W> {
    jobs: Vec<Job<W>>,
}

struct Shared<W>(*mut W);

// SAFETY: Jobs reach the world only through fields that are `Send + Sync`, and never two at once where one writes.
unsafe impl<W> Sync for Shared<W> {}

fn members(mut set: JobSet) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        index
    })
}

impl<W> Default for Graph<W> {
    fn default() -> Self {
        Self::new()
    }
}

impl<W> Graph<W> {
    pub fn new() -> Self {
        Self { jobs: Vec::new() }
    }

    /// Use [`job!`](crate::job), which derives `access` from the job's parameters.
    ///
    /// # Safety
    /// `body` must reach the world only as `access` says.
    #[doc(hidden)]
    pub unsafe fn add(&mut self, name: &str, access: &[Access], body: impl Fn(&Jobs, *mut W) + Send + Sync + 'static) {
        assert!(self.jobs.len() < JobSet::BITS as usize, "too many jobs in one graph");
        for (index, field) in access.iter().enumerate() {
            assert!(!access[..index].iter().any(|other| field.conflicts_with(other)), "job {name} aliases a field");
        }
        let this = 1 << self.jobs.len();
        let mut n_predecessors = 0;
        for earlier in &mut self.jobs {
            if earlier.access.iter().any(|theirs| access.iter().any(|ours| ours.conflicts_with(theirs))) {
                earlier.successors |= this;
                n_predecessors += 1;
            }
        }
        self.jobs.push(Job {
            zone: Zone::named(name),
            access: access.to_vec(),
            body: Box::new(body),
            n_predecessors,
            successors: 0,
            n_waiting_for: AtomicU32::new(0),
            cost_ns: AtomicU64::new(WORTH_A_WORKER_NS),
        });
    }

    /// Runs every job once. A panic in a job skips the jobs that wait for it and reaches the caller.
    pub fn run(&mut self, jobs: &Jobs, world: &mut W) {
        let ready = self.reset();
        self.run_ready(jobs, &Shared(world), ready);
    }

    /// Runs the jobs one at a time, and `pick(n)` chooses among the `n` that are ready. Any choice must give the same
    /// world, which is how tests prove that no job depends on an order that it did not declare.
    pub fn run_in_chosen_order(&mut self, jobs: &Jobs, world: &mut W, mut pick: impl FnMut(usize) -> usize) {
        let mut ready = self.reset();
        let world = Shared(world);
        while ready != 0 {
            let index = members(ready).nth(pick(ready.count_ones() as usize)).expect("the pick is in range");
            ready = (ready & !(1 << index)) | self.run_one(jobs, &world, index);
        }
    }

    fn reset(&mut self) -> JobSet {
        let mut ready = 0;
        for (index, job) in self.jobs.iter_mut().enumerate() {
            *job.n_waiting_for.get_mut() = job.n_predecessors;
            ready |= JobSet::from(job.n_predecessors == 0) << index;
        }
        ready
    }

    fn run_ready(&self, jobs: &Jobs, world: &Shared<W>, mut ready: JobSet) {
        let is_small = |&index: &usize| self.jobs[index].cost_ns.load(Ordering::Relaxed) < WORTH_A_WORKER_NS;
        while ready != 0 {
            let small = members(ready).find(is_small);
            let index = small.unwrap_or(ready.trailing_zeros() as usize);
            let (this, others) = (1 << index, ready & !(1 << index));
            if small.is_none() && others != 0 {
                return jobs.overlap(|| self.run_ready(jobs, world, this), || self.run_ready(jobs, world, others));
            }
            ready = others | self.run_one(jobs, world, index);
        }
    }

    /// Gives the jobs that this one has made ready.
    fn run_one(&self, jobs: &Jobs, world: &Shared<W>, index: usize) -> JobSet {
        let job = &self.jobs[index];
        let timed = job.zone.enter();
        (job.body)(jobs, world.0);
        job.cost_ns.store((3 * job.cost_ns.load(Ordering::Relaxed) + timed.elapsed_ns()) / 4, Ordering::Relaxed);
        // Each predecessor releases its writes here, and the last to arrive acquires them all.
        members(job.successors)
            .filter(|&next| self.jobs[next].n_waiting_for.fetch_sub(1, Ordering::AcqRel) == 1)
            .fold(0, |ready, next| ready | 1 << next)
    }
}
