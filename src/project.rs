//! `project.json`, in its flat form and with `schema_version: 2`. Fields that we do not know are ignored.

use glam::{DVec2, UVec2};
use sente_assets::Files;
use sente_kernel::{Result, error};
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
    schema_version: u32,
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

impl Project {
    pub fn read(files: &Files) -> Result<Self> {
        let manifest: Manifest = match files.read_json(FILE) {
            // A manifest under another letter case would be read on Windows, so it must not pass unnoticed here.
            Err(error) if error.code == sente_kernel::Code::MissingAsset && !error.message.contains("letter case") => {
                Manifest::default()
            }
            read => read?,
        };
        if manifest.schema_version > 2 {
            let version = manifest.schema_version;
            return Err(error!(Unsupported, "schema_version {version} needs a newer Sente").at(FILE, 0, 0));
        }
        let Runtime { entry, start_scene, window } = manifest.runtime;
        let size_px = DVec2::new(
            window.width.or(manifest.width).unwrap_or(1280.0),
            window.height.or(manifest.height).unwrap_or(720.0),
        );
        if size_px != size_px.round().clamp(DVec2::ONE, DVec2::splat(MAX_WINDOW_SIDE_PX.into())) {
            return Err(error!(BadAsset, "width and height must be whole numbers from 1 to {MAX_WINDOW_SIDE_PX}")
                .at(FILE, 0, 0));
        }
        let id = manifest.project.id.or(manifest.id).map(|id| match id {
            Id::Text(text) => text,
            Id::Number(number) => number.to_string(),
        });
        Ok(Self {
            // A blank id is a template's, which many games would share.
            id: id.filter(|id| !id.trim().is_empty()),
            title: window.title.or(manifest.title).or(manifest.project.name).unwrap_or_else(|| "Sente".to_owned()),
            entry: entry.unwrap_or_else(|| "main.js".to_owned()),
            start_scene,
            size_px: size_px.as_uvec2(),
            is_fullscreen: window.fullscreen,
        })
    }
}
