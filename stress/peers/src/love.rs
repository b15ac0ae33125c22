//! Times whole frames of `particles` and `batching` beside the same scenes in LÖVE, which are in `love/`.
//!
//! Neither side rasterises: ours draws to wgpu's `noop` back end, and LÖVE to Mesa's.

use std::path::Path;
use std::process::{Command, Stdio};

use crate::{N_RERUNS, N_TICKS, N_WARMUP_TICKS, N_WORKERS, Result, sente};

pub const FIXTURES: [&str; 2] = ["particles", "batching"];
/// A renderer written in Lua for this one scene. It uses none of LÖVE's own particles or sprites, so it is shown apart.
const CUSTOM: &str = "ffi";

fn arrangements(fixture: &str) -> &'static [&'static str] {
    if fixture == "particles" { &["ParticleSystem"] } else { &["SpriteBatch", "SpriteBatch over tables"] }
}

/// Gives the median frame in milliseconds, and the load.
fn time(fixture: &str, arrangement: &str) -> Result<(f64, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut command = Command::new("xvfb-run");
    command.args(["-a", "love"]).arg(folder.join("love")).args([fixture, arrangement]);
    command.args([N_WARMUP_TICKS, N_TICKS].map(|count| count.to_string())).arg(folder.join("../fixtures"));
    // Page faults in the null driver would be charged to LÖVE. Its thread never frees a buffer, and without that it
    // still allocates each one afresh, where a real driver recycles them.
    command.envs([("GALLIUM_NOOP", "1"), ("GALLIUM_THREAD", "0")]);
    command.envs([("MALLOC_MMAP_MAX_", "0"), ("MALLOC_TRIM_THRESHOLD_", "4000000000")]);
    let output = command.stderr(Stdio::inherit()).output().map_err(|cause| format!("cannot run xvfb-run: {cause}"))?;
    let text = String::from_utf8(output.stdout)?;
    let line = text.trim().split_once('\t').filter(|_| output.status.success());
    let (ms, load) = line.ok_or_else(|| format!("LÖVE failed ({}): {text}", output.status))?;
    Ok((ms.parse()?, load.to_owned()))
}

pub fn compare(program: &Path, fixture: &str) -> Result<()> {
    let (mut theirs, mut ours) = (Vec::new(), Vec::new());
    for _ in 0..=N_RERUNS {
        for &arrangement in arrangements(fixture).iter().chain([&CUSTOM]) {
            theirs.push((arrangement, time(fixture, arrangement)?));
        }
        for n_workers in [1, N_WORKERS] {
            ours.push((n_workers, sente::frame(program, fixture, n_workers)?));
        }
    }
    println!("{fixture}");
    let mut their_ms = f64::INFINITY;
    for &arrangement in arrangements(fixture) {
        let (ms, load) = best(&theirs, arrangement);
        println!("  LÖVE  {ms:7.3}  {arrangement}; {load}");
        their_ms = their_ms.min(*ms);
    }
    println!(
        "        {:7.3}  a renderer for this scene alone, in LuaJIT's FFI over instancing",
        best(&theirs, CUSTOM).0
    );
    for n_workers in [1, N_WORKERS] {
        let (ms, load) = best(&ours, n_workers);
        println!("  Sente {ms:7.3}  on {n_workers}, LÖVE's best is {:.1}× that; {load}", their_ms / ms);
    }
    println!();
    Ok(())
}

fn best<K: PartialEq>(runs: &[(K, (f64, String))], key: K) -> &(f64, String) {
    let matching = runs.iter().filter(|run| run.0 == key).map(|run| &run.1);
    matching.min_by(|a, b| a.0.total_cmp(&b.0)).expect("each has run")
}
