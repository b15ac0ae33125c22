use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::Arc;

use sente_go_rules::Scoring;

use super::{random_board, small_model};
use crate::net::{Evaluator, Features, Network};

thread_local!(static N_ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: Every request goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        N_ALLOCATIONS.set(N_ALLOCATIONS.get() + 1);
        // SAFETY: Our caller's promises are those that `System` asks for.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: The block came from `System`, in `alloc`.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn encoding_and_evaluating_allocate_nothing_after_the_first_time() {
    let mut evaluator = Evaluator::new(Arc::new(Network::new(small_model(1)).unwrap()));
    let boards = [0, 40, 160].map(|n_moves| random_board(13, n_moves, 1));
    let counts = boards.map(|board| {
        let before = N_ALLOCATIONS.get();
        evaluator.evaluate(&[Scoring::Area, Scoring::Territory].map(|scoring| Features::new(&board, 6.5, scoring)));
        N_ALLOCATIONS.get() - before
    });
    assert!(counts[0] > 0);
    assert_eq!(counts[1..], [0, 0]);
}
