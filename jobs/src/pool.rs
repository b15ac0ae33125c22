//! The workers. The thread that makes the pool is worker 0.

use std::cell::Cell;
use std::io;
use std::sync::Arc;

use crate::Lane;

pub const MAX_WORKERS: usize = 256;

thread_local! {
    /// How many pieces of frame work this thread is inside. A thread that waits in a join runs whatever it finds, so
    /// this is how a background pump knows that it must not start.
    static FRAME_DEPTH: Cell<u32> = const { Cell::new(0) };
}

pub(crate) fn in_frame_work() -> bool {
    FRAME_DEPTH.get() > 0
}

pub struct Jobs {
    pool: Option<Arc<rayon::ThreadPool>>,
    lane: Lane,
}

impl Jobs {
    /// `n_workers` counts the calling thread. A thread can belong to only one pool of several workers in its life.
    pub fn new(n_workers: usize) -> io::Result<Self> {
        if n_workers <= 1 {
            return Ok(Self::serial());
        }
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(n_workers.min(MAX_WORKERS))
            .use_current_thread()
            .thread_name(|index| format!("worker {index}"))
            .start_handler(|index| sente_profiling::tracy::name_thread(&format!("worker {index}")))
            .build()
            .map_err(io::Error::other)?;
        let pool = Arc::new(pool);
        Ok(Self { lane: Lane::new(Arc::downgrade(&pool)), pool: Some(pool) })
    }

    /// Runs everything on the calling thread.
    pub fn serial() -> Self {
        Self { pool: None, lane: Lane::new(std::sync::Weak::new()) }
    }

    pub fn n_workers(&self) -> usize {
        self.pool.as_ref().map_or(1, |pool| pool.current_num_threads())
    }

    pub fn background(&self) -> &Lane {
        &self.lane
    }

    /// Runs `here` on this thread while an idle worker, if there is one, runs `anywhere`. This is how work hides
    /// behind script. A panic in either reaches the caller once both have ended.
    pub fn overlap<R>(&self, here: impl FnOnce() -> R, anywhere: impl FnOnce() + Send) -> R {
        let Some(pool) = self.pool.as_ref().filter(|pool| pool.current_thread_index().is_some()) else {
            let result = here();
            anywhere();
            return result;
        };
        let here = SameThread(here);
        let frame_work = FrameWork::enter();
        let (result, ()) = pool.join(
            move || SameThread(here.into_inner()()),
            || {
                let _frame_work = FrameWork::enter();
                anywhere();
            },
        );
        drop(frame_work);
        if !in_frame_work() {
            self.lane.wake_workers();
        }
        result.into_inner()
    }
}

impl Drop for Jobs {
    fn drop(&mut self) {
        self.lane.close();
    }
}

struct FrameWork;

impl FrameWork {
    fn enter() -> Self {
        FRAME_DEPTH.set(FRAME_DEPTH.get() + 1);
        Self
    }
}

impl Drop for FrameWork {
    fn drop(&mut self) {
        FRAME_DEPTH.set(FRAME_DEPTH.get() - 1);
    }
}

struct SameThread<T>(T);

// SAFETY: It wraps only the first closure of a join made on one of the pool's threads, and that closure's result.
// Rayon runs that closure on the calling thread and offers only the second for stealing.
unsafe impl<T> Send for SameThread<T> {}

impl<T> SameThread<T> {
    fn into_inner(self) -> T {
        self.0
    }
}
