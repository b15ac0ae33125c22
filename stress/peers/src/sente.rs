//! Our side: the fixtures as they are, run by `sente-stress`.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::{Command, Stdio};

use serde::Deserialize;

use crate::arena::Layout;
use crate::{N_TICKS, N_WARMUP_TICKS, Result};

/// Every zone that steers, moves or collides anything. Their medians are added.
const PHYSICS_JOBS: [&str; 15] = [
    "query batches",
    "behaviours",
    "controls",
    "solid areas",
    "move platforms",
    "rigid bodies",
    "plan movers",
    "slide movers",
    "place movers",
    "arrivals",
    "follow movers",
    "sensors",
    "areas",
    "hits",
    "contacts",
];

#[derive(Deserialize)]
struct Phase {
    p50: f64,
}

#[derive(Deserialize)]
struct Report {
    cpu_ms: Phase,
    phases: BTreeMap<String, Phase>,
}

pub struct Run {
    pub jobs_ms: Vec<(&'static str, f64)>,
    /// What the fixture counted of its own load.
    pub load: String,
}

impl Run {
    pub fn ms(&self) -> f64 {
        self.jobs_ms.iter().map(|(_, ms)| ms).sum()
    }
}

fn run_scene(program: &Path, scene: &str, flags: &[String]) -> Result<String> {
    let mut command = Command::new(program);
    command.arg("run").arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures"));
    command.args(["--headless", "--gpu", "none", "--scene", scene]).args(flags).stderr(Stdio::inherit());
    let output = command.output().map_err(|cause| format!("cannot run {}: {cause}", program.display()))?;
    if !output.status.success() {
        return Err(format!("the fixture {scene} failed ({})", output.status).into());
    }
    Ok(String::from_utf8(output.stdout)?.trim().to_owned())
}

pub fn layout(program: &Path, fixture: &str) -> Result<Layout> {
    Ok(serde_json::from_str(&run_scene(program, &format!("{fixture}-layout"), &["--frames=2".into()])?)?)
}

/// Gives the report, and the load.
fn measure(program: &Path, scene: &str, n_workers: usize) -> Result<(Report, String)> {
    let file = tempfile::NamedTempFile::new()?.into_temp_path();
    let flags = [
        format!("--frames={}", N_WARMUP_TICKS + N_TICKS),
        format!("--warmup={N_WARMUP_TICKS}"),
        format!("--workers={n_workers}"),
        format!("--report={}", file.display()),
    ];
    let load = run_scene(program, scene, &flags)?;
    Ok((serde_json::from_slice(&std::fs::read(&file)?)?, load))
}

/// Gives the median of the whole frame in milliseconds, and the load.
pub fn frame(program: &Path, fixture: &str, n_workers: usize) -> Result<(f64, String)> {
    measure(program, fixture, n_workers).map(|(report, load)| (report.cpu_ms.p50, load))
}

pub fn run(program: &Path, fixture: &str, n_workers: usize) -> Result<Run> {
    let is_pile = fixture == "pile";
    let (report, load) =
        measure(program, &if is_pile { fixture.into() } else { format!("{fixture}-rays") }, n_workers)?;
    let time = |name| Ok((name, report.phases.get(name).ok_or(format!("the report has no phase '{name}'"))?.p50));
    Ok(Run { jobs_ms: PHYSICS_JOBS.into_iter().skip(is_pile.into()).map(time).collect::<Result<_>>()?, load })
}
