//! Runs one fixture as a player's command would, in a process of its own so that its memory is its own.

use std::process::{Command, Stdio};
use std::time::Instant;

use sente_profiling::Report;
use serde::Serialize;

use crate::fixtures::{Fixture, WARMUP_FRAMES, in_stress_folder};
use crate::{Result, go, reference};

#[derive(Clone, clap::Args)]
pub struct Setup {
    /// Threads that do work
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u16).range(1..=256))]
    pub workers: u16,
    /// `auto` draws real frames and gives GPU time
    #[arg(long, default_value = "none", value_parser = ["none", "auto"])]
    pub gpu: String,
    /// Frames to measure, after the warm-up [default: the fixture's own]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..1 << 40))]
    pub frames: Option<u64>,
    /// Serve a Tracy profiler on localhost
    #[arg(long)]
    pub tracy: bool,
}

#[derive(Clone, Serialize)]
pub struct Run {
    #[serde(flatten)]
    pub report: Report,
    /// What the fixture counted of its own load.
    pub load: serde_json::Value,
    pub duration_s: f64,
    /// The reference workload, timed just before.
    pub reference_ms: f64,
}

pub fn run(fixture: &Fixture, setup: &Setup) -> Result<Run> {
    let n_measured = setup.frames.unwrap_or(fixture.n_frames);
    if let Some(run) = go::run(fixture.name, n_measured) {
        return run;
    }
    let reference_ms = reference::time_ms(setup.workers.into());
    let folder = tempfile::tempdir()?;
    let report = folder.path().join("report.json");
    let n_frames = WARMUP_FRAMES + n_measured;
    let mut command = Command::new(std::env::current_exe()?);
    if fixture.name == "loading" {
        crate::loading::write_files(&folder.path().join("loading"))?;
        // In this form the game finds files in the working directory too.
        command.current_dir(folder.path()).args(["--realtime", "--game"]);
    } else {
        command.arg("run");
    }
    command.arg(in_stress_folder("fixtures")).arg("--report").arg(&report);
    command.args(["--headless", "--scene", fixture.name, "--gpu", &setup.gpu]).args(setup.tracy.then_some("--tracy"));
    command.args([
        format!("--frames={n_frames}"),
        format!("--warmup={WARMUP_FRAMES}"),
        format!("--workers={}", setup.workers),
    ]);

    let start = Instant::now();
    let output = command.stderr(Stdio::inherit()).output()?;
    if !output.status.success() {
        return Err(format!("the fixture {} failed ({})", fixture.name, output.status).into());
    }
    Ok(Run {
        duration_s: start.elapsed().as_secs_f64(),
        report: serde_json::from_slice(&std::fs::read(report)?)?,
        load: serde_json::from_slice(&output.stdout)?,
        reference_ms,
    })
}
