//! Makes networks for the Go bot: labels positions with a teacher, and trains a new network to give the same answers.

mod batches;
mod checkpoint;
mod games;
mod label;
mod learn;
mod sample;
mod shard;
#[cfg(test)]
mod tests;
mod train;

use std::process::ExitCode;
use std::thread;

use anyhow::Result;
use clap::Parser;
use sente_go_rules::Rng;
use sente_jobs::{Jobs, MAX_WORKERS};

// Every layer's result is a new buffer. The system's allocator would map and unmap each one.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
#[command(version, about)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Threads that work; results do not depend on it [default: one a core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_WORKERS as i64))]
    workers: Option<u16>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Add positions with a teacher's answers to a folder of shards
    Label(label::Args),
    /// Train a network on a folder of shards, or go on training one
    Train(train::Args),
}

impl Cli {
    fn run(&self) -> Result<()> {
        let n_cores = thread::available_parallelism().map_or(1, usize::from).min(MAX_WORKERS);
        let jobs = Jobs::new(self.workers.map_or(n_cores, usize::from))?;
        match &self.command {
            Command::Label(args) => label::run(args, &jobs),
            Command::Train(args) => train::run(args, &jobs),
        }
    }
}

/// A generator for one round or step, so that going on from there needs no saved state.
fn rng_for(seed: u32, round: usize) -> Rng {
    Rng::new(Rng::new(Rng::new(seed).next_u32().wrapping_add(round as u32)).next_u32())
}

fn main() -> ExitCode {
    match Cli::parse().run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
