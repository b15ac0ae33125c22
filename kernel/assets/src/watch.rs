//! What was read from the disk, and whether it has changed since.
//!
//! Only files that the game has read are watched, by polling their size and time. That needs nothing of the system,
//! and works on network drives, in containers, and with editors that save by renaming.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use sente_kernel::{Result, error};

use crate::Files;

const POLL_EVERY: Duration = Duration::from_millis(50);
/// However many files there are, polling takes at most one part in this many of a core.
const IDLE_SHARE: u32 = 20;

/// A file's size and time, or None if it is not there.
pub type Stamp = Option<(u64, Option<SystemTime>)>;

#[derive(Clone, Debug)]
pub struct Reading {
    /// A game path.
    pub path: String,
    /// From before the reading, so that a write during it is noticed.
    pub stamp: Stamp,
    /// A picture reloads under its id, and whatever named it need not.
    pub is_picture: bool,
}

pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Default)]
struct Watched {
    stamps: BTreeMap<String, Stamp>,
    changed: Vec<String>,
}

#[derive(Default)]
pub struct Watcher(Arc<Mutex<Watched>>);

impl Watcher {
    /// A file that is watched already keeps its older stamp, since something may still hold that version.
    pub fn add(&self, reading: &Reading) {
        let stamps = &mut locked(&self.0).stamps;
        if !stamps.contains_key(&reading.path) {
            stamps.insert(reading.path.clone(), reading.stamp);
        }
    }

    pub fn paths(&self) -> Vec<String> {
        locked(&self.0).stamps.keys().cloned().collect()
    }

    /// Polls on a thread of its own, which ends with the watcher. A change counts once two polls agree on it, so that a
    /// file is not read while it is being written.
    pub fn start(&self, files: Files) -> Result<()> {
        let watched = Arc::downgrade(&self.0);
        let poll = move || {
            let mut last_seen = Vec::new();
            while let Some(watched) = watched.upgrade() {
                let start = std::time::Instant::now();
                let seen = differences(&watched, &files);
                if seen == last_seen {
                    accept(&watched, &seen);
                }
                last_seen = seen;
                std::thread::sleep(POLL_EVERY.max(start.elapsed() * IDLE_SHARE));
            }
        };
        let thread = std::thread::Builder::new().name("watcher".to_owned()).spawn(poll);
        thread.map(drop).map_err(|cause| error!(System, "cannot watch the game's files: {cause}"))
    }

    /// Looks at every file now, on this thread.
    pub fn poll(&self, files: &Files) {
        accept(&self.0, &differences(&self.0, files));
    }

    /// Makes a file count as changed.
    pub fn touch(&self, files: &Files, path: String) {
        let stamp = files.stamp(&path);
        accept(&self.0, &[(path, stamp)]);
    }

    pub fn take_changed(&self) -> Vec<String> {
        std::mem::take(&mut locked(&self.0).changed)
    }
}

fn differences(watched: &Mutex<Watched>, files: &Files) -> Vec<(String, Stamp)> {
    // A copy, so that the frame never waits for the disk behind this lock.
    let stamps = locked(watched).stamps.clone();
    let differing =
        |(path, old): (String, Stamp)| Some(files.stamp(&path)).filter(|&new| new != old).map(|new| (path, new));
    stamps.into_iter().filter_map(differing).collect()
}

fn accept(watched: &Mutex<Watched>, changes: &[(String, Stamp)]) {
    let mut watched = locked(watched);
    for (path, stamp) in changes {
        watched.stamps.insert(path.clone(), *stamp);
        if !watched.changed.contains(path) {
            watched.changed.push(path.clone());
        }
    }
}
