//! `sente-go-train train`: starts a run or goes on with one, then exports its network.
//!
//! Invariant: with the same options and shards, a run in pieces gives the same bits as a run in one.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use sente_go_bot::net::{Model, Shape};
use sente_jobs::Jobs;

use crate::batches::{self, Batches};
use crate::checkpoint;
use crate::learn::{self, Figures, Optimiser, Rates};
use crate::shard::{Part, Shard, name};

const MAX_MODEL_BYTES: usize = 3_000_000;
const WARM_UP_STEPS: f32 = 100.0;
/// The last part of a run, in which the rate falls to nothing.
const COOLING_SHARE: f32 = 0.5;
const SAVE_PERIOD: Duration = Duration::from_secs(30);

#[derive(clap::Args)]
pub struct Args {
    /// The folder of shards
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// The folder for the checkpoint and for network.bin
    #[arg(long, value_name = "DIR")]
    run: PathBuf,
    /// The length of the whole run, which sets the schedule
    #[arg(long, value_name = "N")]
    steps: usize,
    /// Pause after about this long
    #[arg(long, value_name = "N")]
    seconds: Option<u64>,
    /// Pause at this step
    #[arg(long, value_name = "N")]
    pause_at: Option<usize>,
    /// The board size of each slice of a batch; a slice has about 1,200 points
    #[arg(long, value_name = "N", value_delimiter = ',', default_value = "9,13,19,19,9,13,19,19", value_parser = clap::value_parser!(u8).range(2..=19))]
    slices: Vec<u8>,
    /// The highest learning rate
    #[arg(long, value_name = "X", default_value_t = 0.003)]
    rate: f32,
    /// Of a new network [default: 6]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=40))]
    blocks: Option<u8>,
    /// Of a new network: 32, 48, 64 and so on [default: 64]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(32..=256))]
    channels: Option<u16>,
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
}

impl Args {
    fn new_model(&self) -> Result<Model> {
        let (n_blocks, n_channels) = (self.blocks.map_or(6, usize::from), self.channels.map_or(64, usize::from));
        // Every third block pools, counting back from the last but one.
        let n_pooled: Vec<_> = (0..n_blocks).map(|block| if (n_blocks - block) % 3 == 2 { 16 } else { 0 }).collect();
        let n_head_channels = if n_channels < 64 { 16 } else { 32 };
        let model = learn::initial(Shape { n_channels, n_pooled: &n_pooled, n_head_channels, n_hidden: 64 }, self.seed);
        model.check()?;
        let n_bytes = model.to_bytes().len();
        ensure!(n_bytes <= MAX_MODEL_BYTES, "{} takes {n_bytes} bytes; the limit is {MAX_MODEL_BYTES}", model.name);
        Ok(model)
    }

    fn fits(&self, model: &Model) -> bool {
        self.blocks.is_none_or(|n_blocks| model.blocks.len() == n_blocks.into())
            && self.channels.is_none_or(|n_channels| model.from_planes.n_out == n_channels.into())
    }

    fn rates(&self, step: usize) -> Rates {
        let (step, n_steps) = (step as f32, self.steps as f32);
        let share = ((step + 1.0) / WARM_UP_STEPS).min((n_steps - step) / (COOLING_SHARE * n_steps)).min(1.0);
        // The average spans the last fiftieth of the run so far.
        Rates { learning: self.rate * share, averaging: 1.0 / (1.0 + step / 50.0) }
    }
}

pub fn run(args: &Args, jobs: &Jobs) -> Result<()> {
    ensure!(args.rate > 0.0 && args.rate <= 1.0, "--rate must be above 0 and at most 1");
    let (batches, path) = (Batches::open(&args.data, &args.slices)?, args.run.join("checkpoint"));
    let mut state = checkpoint::load(&path)?.map_or_else(|| args.new_model().map(Optimiser::new), Ok)?;
    ensure!(args.fits(&state.model), "{} holds a {} network; use another --run", name(&path), state.model.name);
    println!("{}, {} weights, at step {}", state.model.name, learn::n_weights(&state.model), state.n_steps);

    let (start, last_step) = (Instant::now(), args.steps.min(args.pause_at.unwrap_or(usize::MAX)));
    let goes_on = |step| step < last_step && args.seconds.is_none_or(|limit| start.elapsed().as_secs() < limit);
    while goes_on(state.n_steps) {
        let (since, mut figures) = (Instant::now(), Figures::default());
        while goes_on(state.n_steps) && since.elapsed() < SAVE_PERIOD {
            let (gradient, batch) = batches.gradient(&state.model, crate::rng_for(args.seed, state.n_steps), jobs)?;
            state.step(gradient, args.rates(state.n_steps), jobs);
            figures = [figures, batch].into_iter().sum();
        }
        state.model.check().context("training diverged; go on from the checkpoint with a lower --rate")?;
        checkpoint::save(&state, &path)?;
        let speed = figures.n_samples / since.elapsed().as_secs_f64();
        println!("step {} of {}, {speed:.0} positions/s: {figures}", state.n_steps, args.steps);
    }
    checkpoint::replace(&args.run.join("network.bin"), &state.average.to_bytes())?;

    for size in (2..=19).filter(|size| args.slices.contains(size)) {
        match Shard::open(&args.data, size, Part::HeldOut)? {
            shard if shard.n_samples == 0 => println!("held out {size}x{size}: no positions"),
            shard => println!("held out {size}x{size}: {}", batches::measure(&state.average, &shard, jobs)?),
        }
    }
    Ok(())
}
