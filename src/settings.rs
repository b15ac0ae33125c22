//! How to run a game.

use std::io::Write;
use std::path::PathBuf;

use glam::UVec2;
use sente_assets::Files;
use sente_audio::Output;
use sente_gfx::Backend;
use sente_kernel::Result;
use sente_script::{Printer, Stream};

use crate::project::Project;

/// What is None comes from its `project.json`.
pub struct Settings {
    pub game_dir: PathBuf,
    /// Where to look for files that the game's folder lacks.
    pub second_root: Option<PathBuf>,
    /// Where the game may write. None is its own folder among the user's data.
    pub data_dir: Option<PathBuf>,
    pub title: Option<String>,
    pub start_scene: Option<String>,
    pub size_px: [Option<u32>; 2],
    pub seed: u32,
    pub n_workers: usize,
    pub backend: Backend,
    pub sound: Output,
    /// Without this, a headless run gives the device only the frames that are taken as screenshots.
    pub is_measured: bool,
    /// How many of the first frames the report leaves out.
    pub warmup_frames: u64,
    pub is_agent: bool,
    /// Whether frames follow the clock. If not, they wait for what loads in the background.
    pub is_realtime: bool,
    /// Whether changed files reload by themselves.
    pub hot_reloads: bool,
    pub print: Printer,
}

impl Settings {
    pub const HEADLESS_SEED: u32 = 12345;

    pub fn new(game_dir: impl Into<PathBuf>) -> Self {
        Self {
            game_dir: game_dir.into(),
            second_root: None,
            data_dir: None,
            title: None,
            start_scene: None,
            size_px: [None; 2],
            seed: Self::HEADLESS_SEED,
            n_workers: std::thread::available_parallelism().map_or(1, usize::from),
            backend: Backend::Auto,
            sound: Output::Nowhere,
            is_measured: false,
            warmup_frames: 0,
            is_agent: false,
            is_realtime: false,
            hot_reloads: false,
            // A closed pipe must not stop the game.
            print: Box::new(|stream, line| match stream {
                Stream::Out => _ = writeln!(std::io::stdout(), "{line}"),
                Stream::Err => _ = writeln!(std::io::stderr(), "{line}"),
            }),
        }
    }

    pub(crate) fn open(&self) -> Result<(Files, Project)> {
        let files = Files::new(&self.game_dir, self.second_root.as_deref())?;
        // A restart does not read it again, so it is not among the files to watch.
        let mut project = Project::read(&files.fork())?;
        project.title = self.title.clone().unwrap_or(project.title);
        project.start_scene = self.start_scene.clone().or(project.start_scene);
        project.size_px = UVec2::from_array([0, 1].map(|axis| self.size_px[axis].unwrap_or(project.size_px[axis])));
        Ok((files, project))
    }
}
