//! When to look for cyclic garbage: between frames, and rarely.
//!
//! A collection walks every live object however little it frees, so it waits until the heap has doubled. QuickJS's own
//! trigger, which lands in mid-frame, is left far above that, for a callback that makes garbage without returning.

use sente_profiling::zone;

use super::Host;
use crate::bridge::MAX_HEAP_BYTES;

const LEAST_GROWTH_BYTES: usize = 4 << 20;
const EMERGENCY_GROWTH_BYTES: usize = 128 << 20;

#[derive(Default)]
pub(super) struct Schedule {
    due_at_bytes: usize,
    heap_bytes: usize,
    live_bytes: usize,
}

impl Host {
    /// Supposes that all of the heap is live.
    pub(super) fn plan_collection(&mut self) {
        let live = self.context.heap_bytes();
        let room = MAX_HEAP_BYTES - live;
        let due_at_bytes = live + live.max(LEAST_GROWTH_BYTES).min(room / 2);
        self.garbage = Schedule { due_at_bytes, heap_bytes: live, live_bytes: live };
        self.context.set_emergency_threshold((due_at_bytes + EMERGENCY_GROWTH_BYTES).min(live + room / 4 * 3));
    }

    /// Call between frames.
    pub fn collect_garbage_if_due(&mut self) {
        self.garbage.heap_bytes = self.context.heap_bytes();
        if self.garbage.heap_bytes > self.garbage.due_at_bytes {
            let _zone = zone!("garbage");
            self.context.collect_garbage();
            self.plan_collection();
        }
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
