//! The background lane: work that never makes a frame wait.
//!
//! Rayon has no priorities, so background tasks sit in a queue of their own. A *pump* is a rayon task that drains it.
//! A pump that finds itself on the main thread, or on a worker that is waiting inside frame work, retires at once, and
//! the end of that frame work starts another. Between slices a pump takes any frame work that it can steal.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, OnceLock, Weak};
use std::time::Instant;

use crossbeam::channel::{Receiver, Sender, bounded};
use crossbeam::queue::SegQueue;
use sente_profiling::zone;

use crate::blocking::{Chore, start_threads};
use crate::pool::in_frame_work;

/// What a task says after a slice, which should last about 0.5 ms.
pub enum Slice<T> {
    Yield,
    Done(T),
}

/// Runs one slice, and gives whether there are more.
type Queued = Box<dyn FnMut() -> bool + Send>;

#[derive(Clone)]
pub struct Lane(Arc<State>);

struct State {
    pool: Weak<rayon::ThreadPool>,
    queue: SegQueue<Queued>,
    n_pumps: AtomicUsize,
    closed: AtomicBool,
    chores: OnceLock<Sender<Chore>>,
}

/// The result of a background task. Dropping it cancels the task at its next yield.
pub struct Task<T> {
    result: Receiver<std::thread::Result<T>>,
    _wanted: Arc<()>,
}

impl<T> Task<T> {
    /// Gives the result once, when it is there. A panic in the task goes on from here.
    pub fn poll(&self) -> Option<T> {
        self.result.try_recv().ok().map(|result| result.unwrap_or_else(|panic| resume_unwind(panic)))
    }

    /// Blocks until a task of [`Lane::spawn_blocking`] has ended. None if the result was taken before.
    pub fn wait(&self) -> Option<T> {
        self.result.recv().ok().map(|result| result.unwrap_or_else(|panic| resume_unwind(panic)))
    }
}

impl Lane {
    pub(crate) fn new(pool: Weak<rayon::ThreadPool>) -> Self {
        let state = State {
            pool,
            queue: SegQueue::new(),
            n_pumps: AtomicUsize::new(0),
            closed: AtomicBool::new(false),
            chores: OnceLock::new(),
        };
        Self(Arc::new(state))
    }

    /// Calls `slice` again and again, in turn with other tasks, until it is done.
    pub fn spawn<T: Send + 'static>(&self, mut slice: impl FnMut() -> Slice<T> + Send + 'static) -> Task<T> {
        let (sender, result) = bounded(1);
        let wanted = Arc::new(());
        let watcher = Arc::downgrade(&wanted);
        self.0.queue.push(Box::new(move || {
            if watcher.strong_count() == 0 {
                return false;
            }
            let outcome = match catch_unwind(AssertUnwindSafe(&mut slice)) {
                Ok(Slice::Yield) => return true,
                Ok(Slice::Done(value)) => Ok(value),
                Err(panic) => Err(panic),
            };
            // Sending fails only when the task was cancelled meanwhile.
            let _ = sender.send(outcome);
            false
        }));
        self.wake_workers();
        Task { result, _wanted: wanted }
    }

    /// For work that cannot yield. It runs on a thread that is no worker, in the order given, unless it is cancelled
    /// before it starts.
    pub fn spawn_blocking<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Task<T> {
        let (sender, result) = bounded(1);
        let wanted = Arc::new(());
        let watcher = Arc::downgrade(&wanted);
        let n_threads = || self.0.pool.upgrade().map_or(1, |pool| (pool.current_num_threads() - 1).clamp(1, 4));
        let chore = Box::new(move || {
            if watcher.strong_count() > 0 {
                let _ = sender.send(catch_unwind(AssertUnwindSafe(work)));
            }
        });
        if let Err(unsent) = self.0.chores.get_or_init(|| start_threads(n_threads())).send(chore) {
            unsent.into_inner()();
        }
        Task { result, _wanted: wanted }
    }

    /// Lends the main thread to the lane between frames. It runs one slice even when the deadline has passed, so
    /// tasks still end with one worker and no time to spare.
    pub fn run_until(&self, deadline: Instant) {
        while self.run_slice() && Instant::now() < deadline {}
        self.wake_workers();
    }

    fn run_slice(&self) -> bool {
        let Some(mut task) = self.0.queue.pop() else { return false };
        let _zone = zone!("background");
        if task() {
            self.0.queue.push(task);
        }
        true
    }

    pub(crate) fn wake_workers(&self) {
        if self.0.queue.is_empty() || self.0.closed.load(SeqCst) {
            return;
        }
        let Some(pool) = self.0.pool.upgrade() else { return };
        let one_more = |n_pumps| (n_pumps + 1 < pool.current_num_threads()).then_some(n_pumps + 1);
        if self.0.n_pumps.fetch_update(SeqCst, SeqCst, one_more).is_ok() {
            let lane = self.clone();
            pool.spawn(move || lane.pump());
        }
    }

    fn pump(&self) {
        thread_local!(static PUMPING: std::cell::Cell<bool> = const { std::cell::Cell::new(false) });
        let is_idle_worker = rayon::current_thread_index() != Some(0) && !in_frame_work() && !PUMPING.get();
        if is_idle_worker {
            PUMPING.set(true);
            while !self.0.closed.load(SeqCst) && self.run_slice() {
                while rayon::yield_now() == Some(rayon::Yield::Executed) {}
                if self.0.queue.len() > 1 {
                    self.wake_workers();
                }
            }
            PUMPING.set(false);
        }
        self.0.n_pumps.fetch_sub(1, SeqCst);
        if is_idle_worker {
            // A task that came after the last pop saw this pump as running and started no other.
            self.wake_workers();
        }
    }

    pub(crate) fn close(&self) {
        self.0.closed.store(true, SeqCst);
        while self.0.queue.pop().is_some() {}
    }
}
