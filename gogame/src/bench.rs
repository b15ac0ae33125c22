//! `sente-go bench`: the speed of the playouts and of a search, from the empty board.

use std::hint::black_box;
use std::io::{self, Write};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Result;
use sente_go_bot::{Bot, Budget, Request, playout};
use sente_go_rules::{Board, Position};
use sente_jobs::Jobs;
use serde_json::json;

use crate::player::SearchArgs;

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, value_name = "N", value_delimiter = ',', default_value = "9,13,19")]
    size: Vec<u8>,
    /// For each figure
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..))]
    time_ms: u32,
    #[command(flatten)]
    search: SearchArgs,
    /// Print one JSON object a size
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let boards: Vec<Board> = args.size.iter().map(|&size| Board::new(size)).collect::<Result<_, _>>()?;
    let (time, n_workers) = (Duration::from_millis(args.time_ms.into()), args.search.n_workers());
    let pools = [Jobs::serial(), Jobs::new(n_workers)?];
    let mut out = io::stdout().lock();
    for board in boards {
        let size = board.size();
        let playouts = (!args.search.has_model_file()).then(|| playouts_per_s(&board, time));
        // A new engine each time, since one that has seen the position may remember it.
        let search = |jobs| search_per_s(Bot::new(args.search.engine()?, jobs), &board, time);
        let (serial, parallel) = (search(&pools[0])?, search(&pools[1])?);
        if args.json {
            let line = json!({
                "size": size,
                "playouts_per_s": playouts.map(f64::round),
                "one_worker_per_s": serial.round(),
                "workers": n_workers,
                "all_workers_per_s": parallel.round(),
            });
            writeln!(out, "{line}")?;
        } else {
            let playouts = playouts.map(|rate| format!("{rate:.0} playouts/s on one core; ")).unwrap_or_default();
            let speed_up = parallel / serial.max(1.0);
            writeln!(
                out,
                "{size}x{size}: {playouts}search {serial:.0} visits/s on 1 worker, {parallel:.0} on {n_workers} ({speed_up:.2}x)"
            )?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// Without a tree.
fn playouts_per_s(position: &Position, time: Duration) -> f64 {
    let starts = vec![*position; playout::n_lanes(position.size())];
    let (start, mut n_batches) = (Instant::now(), 0);
    while start.elapsed() < time {
        black_box(playout::play_out(&starts, n_batches, &mut [0; 19 * 19]));
        n_batches += 1;
    }
    f64::from(n_batches) * starts.len() as f64 / start.elapsed().as_secs_f64()
}

fn search_per_s(mut bot: Bot, board: &Board, time: Duration) -> Result<f64> {
    let (board, budget, start) = (board.clone(), Budget::Time(time), Instant::now());
    let request = Request::new(board, 7.5, budget);
    Ok(bot.think(request)?.wait().n_simulations as f64 / start.elapsed().as_secs_f64())
}
