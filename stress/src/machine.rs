//! What a figure was measured on.

use std::path::Path;
use std::process::Command;

use serde::Serialize;
use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};
use xxhash_rust::xxh3::Xxh3;

use crate::Result;
use crate::fixtures::in_stress_folder;

#[derive(Serialize)]
pub struct Machine {
    pub cpu: String,
    pub cores: usize,
    pub memory_mb: u64,
    pub os: String,
    pub build: &'static str,
    /// Of the checkout. It ends in `-dirty` if files have changed since.
    pub commit: String,
    /// Of the fixtures' files.
    pub content_hash: String,
}

fn commit() -> Option<String> {
    let mut git = Command::new("git");
    let output = git.args(["describe", "--always", "--dirty"]).current_dir(in_stress_folder("")).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

fn hash_files(path: &Path, hasher: &mut Xxh3) -> Result<()> {
    if !path.is_dir() {
        hasher.update(&std::fs::read(path)?);
        return Ok(());
    }
    let mut paths = std::fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    paths.iter().try_for_each(|path| hash_files(path, hasher))
}

fn content_hash() -> Result<String> {
    let mut hasher = Xxh3::new();
    hash_files(&in_stress_folder("fixtures"), &mut hasher)?;
    Ok(format!("{:016x}", hasher.digest()))
}

pub fn describe() -> Result<Machine> {
    let wanted =
        RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()).with_memory(MemoryRefreshKind::everything());
    let system = System::new_with_specifics(wanted);
    Ok(Machine {
        cpu: system.cpus().first().map_or("unknown", |cpu| cpu.brand()).to_owned(),
        cores: std::thread::available_parallelism()?.get(),
        memory_mb: system.total_memory() >> 20,
        os: format!("{}, {}", System::long_os_version().unwrap_or_default(), System::kernel_long_version()),
        build: env!("SENTE_BUILD"),
        commit: commit().unwrap_or_else(|| "unknown".to_owned()),
        content_hash: content_hash()?,
    })
}
