use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Barrier};
use std::time::{Duration, Instant};

use sente_jobs::{Graph, Jobs, Outputs, Slice, Task, job, parts};

/// A thread can belong to only one pool.
fn with_workers<T: Send>(n_workers: usize, body: impl FnOnce(&Jobs) -> T + Send) -> T {
    std::thread::scope(|scope| scope.spawn(|| body(&Jobs::new(n_workers).unwrap())).join().unwrap())
}

fn wait_for<T>(mut poll: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(result) = poll() {
            return result;
        }
        assert!(start.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::yield_now();
    }
}

#[derive(Clone, Hash)]
struct Pair {
    left: Vec<u64>,
    right: Vec<u64>,
}

#[derive(Clone, Hash)]
struct Columns {
    pair: Pair,
    a: Vec<u64>,
    b: Vec<u64>,
}

struct World {
    columns: Columns,
}

parts!(World { columns: Columns });

fn world() -> World {
    let column = |seed: u64| (0..20_000).map(|row| row * seed).collect();
    World { columns: Columns { pair: Pair { left: column(3), right: column(5) }, a: column(7), b: column(11) } }
}

/// No two of these commute, so any order that ignores a conflict shows in the hash.
fn mix(jobs: &Jobs, into: &mut [u64], from: &[u64]) {
    jobs.for_chunks(into, 3000, |first, chunk| {
        for (value, other) in chunk.iter_mut().zip(&from[first..]) {
            *value = value.rotate_left(7).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ other;
        }
    });
}

fn tangle() -> Graph<World> {
    let mut graph = Graph::new();
    for _ in 0..3 {
        job!(graph, "a", |jobs, to: &mut Columns.a, from: &Columns.pair.left| { mix(jobs, to, from) });
        job!(graph, "b", |jobs, to: &mut Columns.b, from: &Columns.pair.left| { mix(jobs, to, from) });
        job!(graph, "right", |jobs, to: &mut Columns.pair.right, from: &Columns.pair.left| { mix(jobs, to, from) });
        job!(graph, "left", |jobs, to: &mut Columns.pair.left, from: &Columns.a| { mix(jobs, to, from) });
        job!(graph, "from the whole", |jobs, to: &mut Columns.b, from: &Columns.pair| { mix(jobs, to, &from.right) });
        job!(graph, "the whole", |jobs, pair: &mut Columns.pair| { mix(jobs, &mut pair.right, &pair.left) });
    }
    graph
}

fn hash_after(mut run: impl FnMut(&mut Graph<World>, &mut World)) -> u64 {
    use std::hash::BuildHasher;
    let (mut graph, mut world) = (tangle(), world());
    (0..10).for_each(|_| run(&mut graph, &mut world));
    std::hash::BuildHasherDefault::<std::hash::DefaultHasher>::default().hash_one(&world.columns)
}

#[test]
fn neither_workers_nor_the_order_of_ready_jobs_change_the_result() {
    let serial = Jobs::serial();
    let as_declared = hash_after(|graph, world| graph.run_in_chosen_order(&serial, world, |_| 0));
    for n_workers in [1, 2, 3, 8] {
        assert_eq!(with_workers(n_workers, |jobs| hash_after(|graph, world| graph.run(jobs, world))), as_declared);
    }
    let mut most_ready = 0;
    for mut state in 1..=20u64 {
        let mut pick = |n_ready: usize| {
            most_ready = most_ready.max(n_ready);
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (state >> 33) as usize % n_ready
        };
        assert_eq!(hash_after(|graph, world| graph.run_in_chosen_order(&serial, world, &mut pick)), as_declared);
    }
    assert!(most_ready >= 3, "there was nothing to shuffle");
}

#[test]
fn jobs_that_only_read_one_field_run_at_the_same_time() {
    static BOTH: Barrier = Barrier::new(2);
    let mut graph = Graph::new();
    job!(graph, "one", |_jobs, a: &mut Columns.a, _shared: &Columns.pair| { a[0] = BOTH.wait().is_leader().into() });
    job!(graph, "two", |_jobs, b: &mut Columns.b, _shared: &Columns.pair| { b[0] = BOTH.wait().is_leader().into() });
    let mut world = world();
    with_workers(2, |jobs| graph.run(jobs, &mut world));
    assert_eq!(world.columns.a[0] + world.columns.b[0], 1);
}

#[test]
#[should_panic = "aliases a field"]
fn a_job_cannot_declare_one_field_twice() {
    let mut graph = Graph::<World>::new();
    job!(graph, "twice", |_jobs, _part: &mut Columns.pair.left, _whole: &Columns.pair| {});
}

#[test]
fn a_panic_reaches_the_caller_and_the_pool_lives_on() {
    for n_workers in [1, 4] {
        with_workers(n_workers, |jobs| {
            let (mut graph, mut world) = (Graph::new(), world());
            job!(graph, "fine", |_jobs, b: &mut Columns.b| { b[1] = 0 });
            job!(graph, "faulty", |jobs, a: &mut Columns.a| {
                jobs.for_chunks(a, 100, |first, chunk| assert!(first != 19_900 || chunk[0] == 0, "bad row"));
            });
            job!(graph, "after", |_jobs, a: &mut Columns.a| { a[1] = 0 });
            let panic = catch_unwind(AssertUnwindSafe(|| graph.run(jobs, &mut world))).unwrap_err();
            assert_eq!((panic.downcast_ref(), world.columns.a[1]), (Some(&"bad row"), 7));

            world.columns.a[19_900] = 0;
            graph.run(jobs, &mut world);
            assert_eq!((world.columns.a[1], world.columns.b[1]), (0, 0));
        });
    }
}

#[test]
fn chunk_outputs_merge_in_order_and_a_small_loop_stays_on_its_thread() {
    with_workers(4, |jobs| {
        let mut outputs = Outputs::default();
        for len in [10_007, 0, 130] {
            jobs.collect(len, 64, &mut outputs, |range, found| found.extend(range.filter(|n| n % 3 == 0)));
            assert!(outputs.iter().copied().eq((0..len).step_by(3)));
        }
        let caller = std::thread::current().id();
        jobs.for_ranges(200, 200, |_| assert_eq!(std::thread::current().id(), caller));
    });
}

fn count_to(jobs: &Jobs, end: usize, on_slice: impl Fn() + Send + 'static) -> Task<usize> {
    let mut count = 0;
    jobs.background().spawn(move || {
        on_slice();
        count += 1;
        if count == end { Slice::Done(count) } else { Slice::Yield }
    })
}

#[test]
fn background_work_ends_during_frames_without_ever_using_the_main_thread() {
    with_workers(3, |jobs| {
        let main = std::thread::current().id();
        let off_main = move || assert_ne!(std::thread::current().id(), main);
        let (mut graph, mut world) = (tangle(), world());
        for task in [(); 3].map(|()| count_to(jobs, 500, off_main)) {
            let frame = || {
                graph.run(jobs, &mut world);
                task.poll()
            };
            assert_eq!(wait_for(frame), 500);
        }
    });
}

#[test]
fn a_frame_does_not_wait_for_a_worker_that_is_stuck_in_the_background() {
    with_workers(2, |jobs| {
        let (has_begun, may_end) = (Arc::new(AtomicBool::new(false)), Arc::new(Barrier::new(2)));
        let (begun, end) = (has_begun.clone(), may_end.clone());
        let task = count_to(jobs, 1, move || {
            begun.store(true, SeqCst);
            end.wait();
        });
        wait_for(|| has_begun.load(SeqCst).then_some(()));
        tangle().run(jobs, &mut world());
        may_end.wait();
        assert_eq!(wait_for(|| task.poll()), 1);
    });
}

#[test]
fn one_worker_runs_the_background_between_frames_and_tasks_cancel_or_panic() {
    let (jobs, n_slices) = (Jobs::serial(), Arc::new(AtomicUsize::new(0)));
    let counter = n_slices.clone();
    let endless = count_to(&jobs, 0, move || _ = counter.fetch_add(1, SeqCst));
    let (short, faulty) = (count_to(&jobs, 2, || ()), count_to(&jobs, 1, || panic!("bad slice")));
    assert_eq!((short.poll(), n_slices.load(SeqCst)), (None, 0));

    (0..5).for_each(|_| jobs.background().run_until(Instant::now()));
    drop(endless);
    jobs.background().run_until(Instant::now() + Duration::from_secs(60));
    assert_eq!((short.poll(), n_slices.load(SeqCst)), (Some(2), 2));
    assert!(catch_unwind(AssertUnwindSafe(|| faulty.poll())).is_err());
}
