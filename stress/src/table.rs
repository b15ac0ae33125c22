//! The report as it is printed.

use crate::Outcome;
use crate::fixtures::WARMUP_FRAMES;
use crate::machine::Machine;

const COLUMNS: [&str; 9] = ["p50", "p95", "p99", "max", "sim p95", "draw p95", "GPU p95", "peak MB", "load ms"];

pub fn print_heading(machine: &Machine) {
    let Machine { cpu, cores, memory_mb, os, build, commit, content_hash } = machine;
    println!("{cpu}, {cores} cores, {memory_mb} MB; {os}\n{build}\ncommit {commit}, fixtures {content_hash}");
    println!("Milliseconds a frame, after {WARMUP_FRAMES} frames of warm-up.\n");
    println!("{:<11}{}", "", COLUMNS.map(|name| format!("{name:>9}")).concat());
}

pub fn print_row(outcome: &Outcome) {
    let (report, cpu) = (&outcome.run.report, outcome.run.report.cpu_ms);
    let phase = |name: &str| report.phases.get(name).map(|ms| ms.p95);
    let frame = [cpu.p50, cpu.p95, cpu.p99, cpu.max].map(Some);
    let parts = [phase("simulation"), phase("rendering"), report.gpu_ms.map(|ms| ms.p95)];
    let cell = |ms: &Option<f64>| ms.map_or(format!("{:>9}", "-"), |ms| format!("{ms:>9.2}"));
    let cells: String = frame.iter().chain(&parts).map(cell).collect();
    println!("{:<11}{cells}{:>9.0}{:>9.0}", outcome.fixture, report.peak_rss_mb, report.load_ms);

    let ([width, height], n_frames) = (report.size, report.frames - report.warmup_frames);
    let (workers, backend, seconds) = (report.workers, &report.backend, outcome.run.duration_s);
    let load = outcome.run.load.as_object().into_iter().flatten().map(|(name, count)| format!(", {count} {name}"));
    let load: String = load.collect();
    if report.size == [0; 2] {
        println!("    {n_frames} frames in {seconds:.1} s on one thread{load}");
    } else {
        println!("    {n_frames} frames in {seconds:.1} s, {width}×{height}, {workers} workers, GPU {backend}");
        println!("    {} nodes, {} draw calls{load}", report.counts.nodes, report.counts.draw_calls);
    }
    if let Some(speedup) = outcome.speedup {
        println!("    {speedup:.2}× as fast as on one worker");
    }
    for verdict in &outcome.verdicts {
        let word = if verdict.value <= verdict.limit { "ok" } else { "FAILED" };
        println!(
            "    {word}: {} {:.3} {2}, limit {3:.3} {2}",
            verdict.statistic, verdict.value, verdict.unit, verdict.limit
        );
    }
}
