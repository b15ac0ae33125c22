//! Threads for background work that cannot yield: reading a file, or a decoder that runs to its end.
//!
//! They start on first use, and have the lowest priority, so the system gives the workers a core before them.

use crossbeam::channel::{Sender, unbounded};
use thread_priority::{ThreadPriority, set_current_thread_priority};

pub(crate) type Chore = Box<dyn FnOnce() + Send>;

/// The threads end when the sender is dropped.
pub(crate) fn start_threads(n_threads: usize) -> Sender<Chore> {
    let (sender, chores) = unbounded::<Chore>();
    for index in 0..n_threads {
        let chores = chores.clone();
        // If no thread starts, nothing holds the queue, and the sender runs each chore itself.
        let _ = std::thread::Builder::new().name(format!("loader {index}")).spawn(move || {
            let _ = set_current_thread_priority(ThreadPriority::Min);
            chores.iter().for_each(|chore| chore());
        });
    }
    sender
}
