//! When to look for cyclic garbage: between frames, and seldom.
//!
//! QuickJS cannot collect in parts, and a collection walks every live object however little it frees. So it waits until
//! the heap has grown by half, or has doubled if the last one found little. QuickJS's own trigger, which lands in
//! mid-frame, stays far above that, for a callback that makes garbage without returning.

use sente_profiling::zone;

use super::Host;
use crate::bridge::MAX_HEAP_BYTES;

const LEAST_GROWTH_BYTES: usize = 2 << 20;

/// Unless the heap has doubled. This keeps collections well under one frame in a hundred.
const LEAST_FRAMES_APART: u32 = 200;
const EMERGENCY_GROWTH_BYTES: usize = 128 << 20;

#[derive(Default)]
pub(super) struct Schedule {
    heap_bytes: usize,
    live_bytes: usize,
    due_at_bytes: usize,
    overdue_at_bytes: usize,
    n_frames_since: u32,
}

impl Schedule {
    fn after_collection(&self, live_bytes: usize) -> Self {
        let grown_by = |bytes: usize| live_bytes + bytes.max(LEAST_GROWTH_BYTES).min((MAX_HEAP_BYTES - live_bytes) / 2);
        let was_worthwhile = self.live_bytes == 0 || 2 * live_bytes < self.live_bytes + self.heap_bytes;
        Self {
            heap_bytes: live_bytes,
            live_bytes,
            due_at_bytes: grown_by(if was_worthwhile { live_bytes / 2 } else { live_bytes }),
            overdue_at_bytes: grown_by(live_bytes),
            n_frames_since: 0,
        }
    }

    fn is_due_after_frame(&mut self, heap_bytes: usize) -> bool {
        (self.heap_bytes, self.n_frames_since) = (heap_bytes, self.n_frames_since.saturating_add(1));
        heap_bytes > if self.n_frames_since < LEAST_FRAMES_APART { self.overdue_at_bytes } else { self.due_at_bytes }
    }
}

impl Host {
    /// Supposes that all of the heap is live.
    pub(super) fn plan_collection(&mut self) {
        self.garbage = self.garbage.after_collection(self.context.heap_bytes());
        self.set_emergency_threshold();
    }

    /// QuickJS lowers it again whenever it has been reached.
    fn set_emergency_threshold(&mut self) {
        let Schedule { live_bytes, overdue_at_bytes, .. } = self.garbage;
        let near_the_limit = live_bytes + (MAX_HEAP_BYTES - live_bytes) / 4 * 3;
        self.context.set_emergency_threshold((overdue_at_bytes + EMERGENCY_GROWTH_BYTES).min(near_the_limit));
    }

    /// Ends loading, whose growth says nothing of the frames to come.
    pub(super) fn collect_garbage_afresh(&mut self) {
        self.context.collect_garbage();
        self.garbage = Schedule::default();
        self.plan_collection();
    }

    /// Call between frames.
    pub fn collect_garbage_if_due(&mut self) {
        if self.garbage.is_due_after_frame(self.context.heap_bytes()) {
            let _zone = zone!("garbage");
            self.context.collect_garbage();
            self.plan_collection();
        }
        self.set_emergency_threshold();
    }

    /// As of the last collection.
    pub(crate) fn live_heap_bytes(&self) -> usize {
        self.garbage.live_bytes
    }

    /// As of the end of the last frame.
    pub fn script_heap_bytes(&self) -> usize {
        self.garbage.heap_bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The frames on which a 64 MB heap is collected, as it gains live and dead kilobytes in each.
    fn collections(live_kb: usize, dead_kb: usize) -> Vec<u32> {
        let (mut live, mut dead) = (64 << 20, 0);
        let mut schedule = Schedule::default().after_collection(live);
        let collects = |_: &u32| {
            (live, dead) = (live + (live_kb << 10), dead + (dead_kb << 10));
            let is_due = schedule.is_due_after_frame(live + dead);
            if is_due {
                (schedule, dead) = (schedule.after_collection(live), 0);
            }
            is_due
        };
        (1..=1000).filter(collects).collect()
    }

    #[test]
    fn collections_follow_the_garbage() {
        assert_eq!(collections(0, 0), [0; 0]);
        assert_eq!(collections(0, 128), [257, 514, 771]);
        assert_eq!(collections(0, 200), [200, 400, 600, 800, 1000]);
        assert_eq!(collections(0, 1024)[..2], [65, 130], "the heap may only double");
        assert_eq!(collections(128, 0), [257], "growth that is live is not walked again and again");
    }
}
