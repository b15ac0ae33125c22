//! The fixtures. Each is a scene of the game in `stress/fixtures`, and fails its run unless its load really happened.
//! The last four are the Go bot's, in `go.rs`.

use std::path::{Path, PathBuf};

use sente_profiling::Percentiles;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Statistic {
    P50,
    P95,
    P99,
    Max,
}

pub enum Gate {
    /// The p95 frame must be within the frame budget.
    Budget,

    /// Each of these, over the reference workload, must be near its recorded value.
    Ratios(&'static [Statistic]),
}

pub struct Fixture {
    pub name: &'static str,
    /// After the warm-up.
    pub n_frames: u64,
    pub gate: Gate,
}

/// Long enough for emitters to fill and crowds to spread.
pub const WARMUP_FRAMES: u64 = 120;

const fn steady(name: &'static str) -> Fixture {
    Fixture { name, n_frames: 600, gate: Gate::Ratios(&[Statistic::P50]) }
}

pub const FIXTURES: [Fixture; 18] = [
    Fixture { name: "arena", n_frames: 1200, gate: Gate::Budget },
    Fixture { name: "arena-x10", n_frames: 600, gate: Gate::Ratios(&[Statistic::P50, Statistic::P95]) },
    steady("transforms"),
    steady("queries"),
    steady("pile"),
    steady("batching"),
    steady("shadows"),
    steady("particles"),
    steady("crowd"),
    steady("tilemap"),
    Fixture { name: "churn", n_frames: 3000, gate: Gate::Ratios(&[Statistic::P99, Statistic::Max]) },
    Fixture { name: "loading", n_frames: 360, gate: Gate::Ratios(&[Statistic::P99]) },
    steady("voices"),
    steady("ui"),
    steady("playouts-9"),
    steady("playouts-19"),
    steady("network-9"),
    steady("network-19"),
];

impl Statistic {
    pub fn name(self) -> &'static str {
        ["p50", "p95", "p99", "max"][self as usize]
    }

    pub fn of(self, ms: &Percentiles) -> f64 {
        [ms.p50, ms.p95, ms.p99, ms.max][self as usize]
    }
}

/// A path in the `stress` folder of the checkout that this was built from.
pub fn in_stress_folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}
