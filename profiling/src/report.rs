//! What `--report` writes.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Milliseconds a frame.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Percentiles {
    pub p50: f64,
    pub p95: f64,
    pub p99: f64,
    pub max: f64,
}

/// The load of one frame.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Counts {
    pub nodes: usize,
    pub bodies: usize,
    pub sprites: usize,
    pub particles: usize,
    pub lights: usize,
    pub shadow_segments: usize,
    pub draw_calls: usize,
    pub script_heap_kb: usize,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Report {
    pub frames: u64,
    /// The first frames, which the percentiles leave out.
    pub warmup_frames: u64,
    pub ticks: u64,
    pub workers: usize,
    pub backend: String,
    pub size: [u32; 2],
    pub seed: u32,
    /// The wall time of a whole frame, less any wait for the display or the GPU.
    pub cpu_ms: Percentiles,
    /// From timestamp queries, where the device has them.
    pub gpu_ms: Option<Percentiles>,
    /// The parts of `gpu_ms`.
    #[serde(default)]
    pub gpu_passes: BTreeMap<String, Percentiles>,
    /// Every zone. Zones nest and jobs overlap, so these do not add up to `cpu_ms`.
    pub phases: BTreeMap<String, Percentiles>,
    /// Of the last frame.
    pub counts: Counts,
    pub state_hash: String,
    pub peak_rss_mb: f64,
    pub load_ms: f64,
}

/// The most memory that this process has held, where the system records it, and otherwise what it holds now.
pub fn peak_rss_mb() -> f64 {
    let high_water_kb = || -> Option<f64> {
        let status = std::fs::read_to_string("/proc/self/status").ok()?;
        status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.trim().strip_suffix(" kB")?.parse().ok()
    };
    let current_kb = || memory_stats::memory_stats().map_or(0.0, |stats| stats.physical_mem as f64 / 1024.0);
    high_water_kb().unwrap_or_else(current_kb) / 1024.0
}
