//! `project.json`, in its flat form and with `schema_version: 2`. Its schema has checked the values.

use glam::{DVec2, UVec2};
use sente_assets::Files;
use sente_kernel::{Code, Result};
use serde::Deserialize;

const FILE: &str = "project.json";
pub const MAX_WINDOW_SIDE_PX: u32 = 16_384;

pub struct Project {
    /// What its data folder is known by.
    pub id: Option<String>,
    pub title: String,
    pub entry: String,
    pub start_scene: Option<String>,
    pub size_px: UVec2,
    pub is_fullscreen: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Manifest {
    id: Option<Id>,
    title: Option<String>,
    width: Option<f64>,
    height: Option<f64>,
    project: About,
    runtime: Runtime,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct About {
    id: Option<Id>,
    name: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Runtime {
    entry: Option<String>,
    start_scene: Option<String>,
    window: Window,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Window {
    title: Option<String>,
    width: Option<f64>,
    height: Option<f64>,
    fullscreen: bool,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "the id must be a string")]
enum Id {
    Text(String),
    Number(serde_json::Number),
}

impl Default for Project {
    fn default() -> Self {
        Manifest::default().into()
    }
}

impl Project {
    pub fn read(files: &Files) -> Result<Self> {
        match files.read_format("project", FILE) {
            // A manifest under another letter case would be read on Windows, so it must not pass unnoticed here.
            Err(error) if error.code == Code::MissingAsset && files.other_case(FILE).is_none() => Ok(Self::default()),
            read => read?.parse::<Manifest>().map(Self::from),
        }
    }
}

impl From<Manifest> for Project {
    fn from(manifest: Manifest) -> Self {
        let Runtime { entry, start_scene, window } = manifest.runtime;
        let size_px = DVec2::new(
            window.width.or(manifest.width).unwrap_or(1280.0),
            window.height.or(manifest.height).unwrap_or(720.0),
        );

        let id = manifest.project.id.or(manifest.id).map(|id| match id {
            Id::Text(text) => text,
            Id::Number(number) => number.to_string(),
        });
        Self {
            // A blank id is a template's, which many games would share.
            id: id.filter(|id| !id.trim().is_empty()),
            title: window.title.or(manifest.title).or(manifest.project.name).unwrap_or_else(|| "Sente".to_owned()),
            entry: entry.unwrap_or_else(|| "main.js".to_owned()),
            start_scene,
            size_px: size_px.as_uvec2(),
            is_fullscreen: window.fullscreen,
        }
    }
}
