//! Times the physics of the stress fixtures beside the same work in Box2D, in each arrangement that could be its best,
//! and their drawing beside LÖVE.

mod arena;
mod box2d;
mod love;
mod pile;
mod sente;

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Instant;

use sente_jobs::Jobs;

use crate::arena::Arena;
use crate::pile::Pile;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const FIXTURES: [&str; 3] = ["arena", "arena-x10", "pile"];
const N_WARMUP_TICKS: usize = 120;
const N_TICKS: usize = 300;
const N_WORKERS: usize = 2;
/// The best arrangement of each side runs this many more times, in turns, and its best median counts.
const N_RERUNS: usize = 2;

#[derive(Clone, Copy, PartialEq)]
enum Shots {
    /// No body at all: a ray along each tick's way.
    Rays,
    Sensors,
}

#[derive(Clone, Copy)]
struct Arrangement {
    shots: Option<Shots>,
    n_substeps: i32,
    n_workers: usize,
    n_query_workers: usize,
}

trait Scene {
    fn tick(&mut self);
    /// What really happened in that time.
    fn load(&self, seconds: usize) -> String;
}

impl fmt::Display for Arrangement {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} substeps on {}", self.n_substeps, self.n_workers)?;
        match self.shots {
            Some(Shots::Rays) => write!(out, ", rays on {}, shots as rays", self.n_query_workers),
            Some(Shots::Sensors) => write!(out, ", rays on {}, shots as sensors", self.n_query_workers),
            None => Ok(()),
        }
    }
}

fn arrangements(fixture: &str) -> Vec<Arrangement> {
    let of = |shots, n_substeps, [n_workers, n_query_workers]: [usize; 2]| Arrangement {
        shots,
        n_substeps,
        n_workers,
        n_query_workers,
    };
    if fixture == "pile" {
        // Four substeps, as Box2D advises and as we take.
        return vec![of(None, 4, [1, 1]), of(None, 4, [N_WORKERS, 1])];
    }
    // Walkers stack nothing, so one substep is enough for them.
    let workers = [[1, 1], [1, N_WORKERS], [N_WORKERS, 1], [N_WORKERS, N_WORKERS]];
    let sensors = [workers[0], workers[3]].map(|workers| of(Some(Shots::Sensors), 1, workers));
    workers.map(|workers| of(Some(Shots::Rays), 1, workers)).into_iter().chain(sensors).collect()
}

/// Gives the median tick in milliseconds, and the load.
fn time(mut scene: impl Scene) -> (f64, String) {
    let mut timed_tick = |_| {
        let start = Instant::now();
        scene.tick();
        start.elapsed().as_secs_f64() * 1000.0
    };
    let mut ms = (0..N_WARMUP_TICKS + N_TICKS).map(&mut timed_tick).collect::<Vec<_>>().split_off(N_WARMUP_TICKS);
    ms.sort_by(f64::total_cmp);
    (ms[N_TICKS / 2], scene.load((N_WARMUP_TICKS + N_TICKS) / 60))
}

fn compare(program: &Path, fixture: &str, pool: &Jobs) -> Result<()> {
    let serial = Jobs::serial();
    let layout = (fixture != "pile").then(|| sente::layout(program, fixture)).transpose()?;
    let time_box2d = |arrangement: Arrangement| match &layout {
        Some(layout) => {
            time(Arena::new(layout, arrangement, if arrangement.n_query_workers > 1 { pool } else { &serial }))
        }
        None => time(Pile::new(arrangement)),
    };
    println!("{fixture}");
    let tries = arrangements(fixture).into_iter().map(|arrangement| {
        let (ms, load) = time_box2d(arrangement);
        println!("  Box2D {ms:7.3}  {arrangement}; {load}");
        (ms, arrangement)
    });
    let (mut their_ms, best) = tries.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there is an arrangement");

    let mut ours = sente::run(program, fixture, N_WORKERS)?;
    for _ in 0..N_RERUNS {
        their_ms = their_ms.min(time_box2d(best).0);
        ours = std::cmp::min_by(ours, sente::run(program, fixture, N_WORKERS)?, |a, b| a.ms().total_cmp(&b.ms()));
    }
    let jobs = Vec::from_iter(ours.jobs_ms.iter().map(|(name, ms)| format!("{name} {ms:.3}")));
    println!("  Sente {:7.3}  {}\n{:17}{}", ours.ms(), jobs.join(", "), "", ours.load);
    println!("  Box2D's best, {their_ms:.3}, is {:.2}× Sente's time\n", their_ms / ours.ms());
    Ok(())
}

fn main() -> Result<()> {
    let mut args = std::env::args().skip(1);
    let program = PathBuf::from(args.next().ok_or("usage: sente-peers SENTE_STRESS [FIXTURE…]")?);
    let asked: Vec<String> = args.collect();
    let known = [&FIXTURES[..], &love::FIXTURES].concat();
    if let Some(unknown) = asked.iter().find(|name| !known.contains(&name.as_str())) {
        return Err(format!("'{unknown}' is not one of {known:?}").into());
    }
    println!("Median milliseconds a tick, over {N_TICKS} ticks after {N_WARMUP_TICKS} of warm-up.\n");
    let pool = Jobs::new(N_WORKERS)?;
    let is_asked = |fixture: &&str| asked.is_empty() || asked.iter().any(|name| name == fixture);
    FIXTURES.into_iter().filter(is_asked).try_for_each(|fixture| compare(&program, fixture, &pool))?;
    love::FIXTURES.into_iter().filter(is_asked).try_for_each(|fixture| love::compare(&program, fixture))
}
