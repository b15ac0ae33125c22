//! `sente-stress`: runs the fixtures, reports what they cost, and gates them.

mod fixtures;
mod gate;
mod go;
mod loading;
mod machine;
mod measure;
mod reference;
mod table;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;
use clap::builder::PossibleValuesParser;
use serde_json::json;

use crate::fixtures::{FIXTURES, Fixture};
use crate::gate::{Baseline, Verdict};
use crate::measure::{Run, Setup};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const N_TRIES: usize = 3;
/// A busy spell on a shared machine should be over before the next try.
const PAUSE_BEFORE_RETRY: Duration = Duration::from_secs(20);

/// Runs stress fixtures, each in a process of its own
#[derive(Parser)]
#[command(name = "sente-stress", version)]
struct Cli {
    /// All of them by default
    #[arg(value_parser = PossibleValuesParser::new(FIXTURES.map(|fixture| fixture.name)))]
    fixtures: Vec<String>,
    /// Fail if `arena` is past the budget, or another fixture is past its recorded ratio, in each of three tries
    #[arg(long, conflicts_with_all = ["workers", "gpu", "frames", "tracy"])]
    gate: bool,
    /// The budget for `arena`'s p95 frame
    #[arg(long, value_name = "MS", default_value_t = 16.67)]
    budget: f64,
    /// Write the ratios of this run to stress/baseline.json
    #[arg(long, conflicts_with_all = ["gate", "workers", "gpu", "frames", "tracy"])]
    record: bool,
    /// Also run each fixture on one worker, and give the speed-up. Each side is the best of three
    #[arg(long)]
    scaling: bool,
    #[command(flatten)]
    setup: Setup,
    /// Where the JSON report goes [default: stress.json beside this program]
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
}

#[derive(serde::Serialize)]
struct Outcome {
    fixture: &'static str,
    #[serde(flatten)]
    run: Run,
    verdicts: Vec<Verdict>,
    /// The median frame on one worker, over that on all.
    speedup: Option<f64>,
}

fn main() -> ExitCode {
    if std::env::args_os().nth(1).is_some_and(|first| first == "run" || first == "--realtime") {
        return sente::cli::main(std::env::args_os().collect());
    }
    let cli = Cli::parse();
    if cli.gate || cli.record {
        // The reference workload gains nothing from AVX-512, so a ratio that did would hold on no other machine.
        // SAFETY: No other thread has started.
        unsafe { std::env::set_var(sente_jobs::simd::LIMIT_VARIABLE, "avx2") };
    }
    match run(&cli).inspect_err(|error| eprintln!("error: {error}")) {
        Ok(true) => ExitCode::SUCCESS,
        _ => ExitCode::FAILURE,
    }
}

fn measure(cli: &Cli, fixture: &Fixture, baseline: &Baseline) -> Result<(Outcome, Vec<Run>)> {
    let judge = |runs: &[Run]| if cli.gate { baseline.judge(fixture, runs, cli.budget) } else { Ok(Vec::new()) };
    let (mut runs, mut serial_ms) = (Vec::new(), f64::INFINITY);
    while runs.is_empty() || runs.len() < N_TRIES && (cli.record || cli.scaling || !gate::passes(&judge(&runs)?)) {
        if cli.gate && !runs.is_empty() {
            std::thread::sleep(PAUSE_BEFORE_RETRY);
        }
        runs.push(measure::run(fixture, &cli.setup)?);
        if cli.scaling {
            serial_ms =
                serial_ms.min(measure::run(fixture, &Setup { workers: 1, ..cli.setup.clone() })?.report.cpu_ms.p50);
        }
    }
    let run = runs.iter().min_by(|a, b| a.report.cpu_ms.p50.total_cmp(&b.report.cpu_ms.p50)).expect("it ran").clone();
    let speedup = cli.scaling.then_some(serial_ms / run.report.cpu_ms.p50);
    Ok((Outcome { fixture: fixture.name, run, verdicts: judge(&runs)?, speedup }, runs))
}

fn run(cli: &Cli) -> Result<bool> {
    let (machine, mut baseline) = (machine::describe()?, Baseline::read()?);
    table::print_heading(&machine);
    let mut outcomes = Vec::new();
    for fixture in FIXTURES
        .iter()
        .filter(|fixture| cli.fixtures.is_empty() || cli.fixtures.iter().any(|name| name == fixture.name))
    {
        let (outcome, runs) = measure(cli, fixture, &baseline)?;
        table::print_row(&outcome);
        if cli.record {
            baseline.record(fixture, &runs)?;
        }
        outcomes.push(outcome);
    }

    let passes = outcomes.iter().all(|outcome| gate::passes(&outcome.verdicts));
    let path = cli.report.clone().unwrap_or(std::env::current_exe()?.with_file_name("stress.json"));
    let report = json!({ "machine": machine, "passed": cli.gate.then_some(passes), "fixtures": outcomes });
    std::fs::write(&path, format!("{report:#}\n"))
        .map_err(|cause| format!("cannot write {}: {cause}", path.display()))?;
    println!("\nreport: {}", path.display());
    if cli.gate {
        println!("gate: {}", if passes { "passed" } else { "FAILED" });
    }
    Ok(passes)
}
