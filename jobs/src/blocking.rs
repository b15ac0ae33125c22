//! Threads for background work that cannot yield: reading a file, or a decoder that runs to its end.
//!
//! They start on first use, and have a low priority, so the system gives the workers a core before them. At the
//! lowest they would starve on a busy machine.

use crossbeam::channel::{Sender, unbounded};
use thread_priority::{ThreadPriority, set_current_thread_priority};

/// Of 99. It is below normal on every system: a niceness of 7 on Linux.
const LOW_PRIORITY: u8 = 30;

pub(crate) type Chore = Box<dyn FnOnce() + Send>;

/// The threads end when the sender is dropped.
pub(crate) fn start_threads(n_threads: usize) -> Sender<Chore> {
    let (sender, chores) = unbounded::<Chore>();
    for index in 0..n_threads {
        let chores = chores.clone();
        // If no thread starts, nothing holds the queue, and the sender runs each chore itself.
        let _ = std::thread::Builder::new().name(format!("loader {index}")).spawn(move || {
            let _ = LOW_PRIORITY.try_into().map(|low| set_current_thread_priority(ThreadPriority::Crossplatform(low)));
            chores.iter().for_each(|chore| chore());
        });
    }
    sender
}
