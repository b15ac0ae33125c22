//! The Go bot's two inner loops as fixtures. They run on one thread.
//!
//! A frame of these is as many batches as take about one round of the reference workload. On a busy machine a shorter
//! one would slip between the interruptions that the reference suffers, and any slowdown would pass.

use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use sente_go_bot::net::{Evaluator, Features, Model, Network, Shape};
use sente_go_bot::{SimpleLevel, playout, simple_move};
use sente_go_rules::{Board, Move, Position, Rng, Scoring};
use sente_profiling::{Counts, Recorder, Report, peak_rss_mb};
use serde_json::json;

use crate::fixtures::WARMUP_FRAMES;
use crate::measure::Run;
use crate::{Result, reference};

/// Its own shape, so that a change of the built-in network moves no record.
const SHAPE: Shape = Shape { n_channels: 64, n_pooled: &[0, 0, 16, 0, 0, 16], n_head_channels: 32, n_hidden: 64 };

/// `None` unless `name` is one of these fixtures, such as `playouts-9` or `network-19`.
pub fn run(name: &str, n_frames: u64) -> Option<Result<Run>> {
    let (kind, size) = name.split_once('-')?;
    match (kind, size.parse().ok()?) {
        ("playouts", size) => Some(playouts(size, n_frames)),
        ("network", size) => Some(network(size, n_frames)),
        _ => None,
    }
}

fn playouts(size: u8, n_frames: u64) -> Result<Run> {
    let starts = vec![Position::new(size)?; playout::n_lanes(size)];
    let mut ownership = vec![0; usize::from(size).pow(2)];
    let batch = |seed| _ = black_box(playout::play_out(&starts, seed, &mut ownership));
    Ok(time("playouts", [starts.len(), 5200 / usize::from(size).pow(2)], n_frames, batch))
}

/// Encoding, with its ladders, and evaluation.
fn network(size: u8, n_frames: u64) -> Result<Run> {
    let mut evaluator = Evaluator::new(Arc::new(Network::new(Model::random(SHAPE, 1))?));
    let (mut board, mut rng, mut boards) = (Board::new(size)?, Rng::new(1), Vec::new());
    for _ in 0..usize::from(size).pow(2) / 2 {
        board.play(Move { color: board.to_play(), action: simple_move(&board, SimpleLevel::Three, &mut rng)?.0 })?;
        boards.push(board.clone());
    }
    let (length, mut boards) = (Evaluator::batch_length(size), boards.iter().cycle());
    let batch = |_| {
        let features: Vec<_> =
            boards.by_ref().take(length).map(|board| Features::new(board, 7.5, Scoring::Area)).collect();
        black_box(evaluator.evaluate(&features));
    };
    Ok(time("evaluations", [length, 60 / usize::from(size)], n_frames, batch))
}

fn time(unit: &str, [batch_length, n_batches]: [usize; 2], n_frames: u64, mut batch: impl FnMut(u32)) -> Run {
    let (reference_ms, start) = (reference::time_ms(1), Instant::now());
    let (frames, mut recorder) = (WARMUP_FRAMES + n_frames, Recorder::new(WARMUP_FRAMES));
    for frame in 0..frames as usize {
        let start = Instant::now();
        (0..n_batches).for_each(|number| batch((frame * n_batches + number) as u32));
        recorder.end_frame(start.elapsed().as_nanos() as u64, None, &Counts::default());
    }
    let cpu_ms = recorder.cpu_ms();
    let (workers, backend, peak_rss_mb) = (1, "none".into(), peak_rss_mb());
    Run {
        report: Report {
            frames,
            warmup_frames: WARMUP_FRAMES,
            workers,
            backend,
            cpu_ms,
            peak_rss_mb,
            ..Report::default()
        },
        load: json!({ format!("{unit} a second"): (1e3 * (batch_length * n_batches) as f64 / cpu_ms.p50) as u64 }),
        duration_s: start.elapsed().as_secs_f64(),
        // A busy spell during the reference alone would hide a slowdown.
        reference_ms: reference_ms.min(reference::time_ms(1)),
    }
}
