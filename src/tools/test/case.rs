//! A case as its file declares it, and the ways in which it is to be run.

use std::fmt;

use sente_jobs::MAX_WORKERS;
use serde::Deserialize;

use crate::project::MAX_WINDOW_SIDE_PX;

const DEFAULT_LIMIT_S: f64 = 300.0;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Case {
    pub name: String,
    pub place: String,
    /// Whether its text mentions a picture, which saves finding that out by running it.
    pub seems_to_look: bool,
    options: serde_json::Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields, expecting = "an object")]
struct Options {
    fps: Option<Several<f64>>,
    workers: Option<Several<usize>>,
    seed: Option<u32>,
    size: Option<[u32; 2]>,
    scene: Option<String>,
    max_frames: Option<u64>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "fps and workers take a number above 0, or a list of them")]
enum Several<T> {
    One(T),
    Many(Vec<T>),
}

fn listed<T>(several: Option<Several<T>>, default: T) -> Vec<T> {
    match several.unwrap_or(Several::One(default)) {
        Several::One(one) => vec![one],
        Several::Many(many) => many,
    }
}

/// One run of a case.
#[derive(Clone)]
pub struct Way {
    pub fps: f64,
    pub n_workers: usize,
    pub seed: Option<u32>,
    pub size_px: Option<[u32; 2]>,
    pub scene: Option<String>,
    pub max_frames: u64,
}

impl Default for Way {
    fn default() -> Self {
        Self { fps: 60.0, n_workers: 1, seed: None, size_px: None, scene: None, max_frames: 0 }
    }
}

impl fmt::Display for Way {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "at {} fps with {} worker{}", self.fps, self.n_workers, if self.n_workers == 1 { "" } else { "s" })
    }
}

impl Case {
    /// Never empty.
    pub fn ways(&self) -> Result<Vec<Way>, String> {
        let Options { fps, workers, seed, size, scene, max_frames } =
            Options::deserialize(&self.options).map_err(|cause| format!("the case's options: {cause}"))?;
        let usual = Way { seed, size_px: size, scene, ..Way::default() };
        let (rates, counts) = (listed(fps, usual.fps), listed(workers, usual.n_workers));
        if rates.is_empty() || !rates.iter().all(|fps| (1.0..=1000.0).contains(fps)) {
            return Err("fps must be from 1 to 1000".into());
        }
        if counts.is_empty() || !counts.iter().all(|count| (1..=MAX_WORKERS).contains(count)) {
            return Err(format!("workers must be from 1 to {MAX_WORKERS}"));
        }
        if !size.iter().flatten().all(|side| (1..=MAX_WINDOW_SIDE_PX).contains(side)) {
            return Err(format!("each side of size must be from 1 to {MAX_WINDOW_SIDE_PX}"));
        }
        let way = |fps: f64, n_workers| {
            let max_frames = max_frames.unwrap_or((DEFAULT_LIMIT_S * fps) as u64);
            Way { fps, n_workers, max_frames, ..usual.clone() }
        };
        Ok(rates.iter().flat_map(|&fps| counts.iter().map(move |&count| way(fps, count))).collect())
    }
}
