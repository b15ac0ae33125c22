//! What a run does around its frames, with or without a window: when it ends, and what it leaves behind.

use std::path::{Path, PathBuf};
use std::time::Instant;

use sente_kernel::{Result, error};
use sente_script::Stream;

use crate::Engine;
use crate::tools::agent::{Agent, Wish};

pub struct Session {
    pub n_frames: Option<u64>,
    pub seconds: Option<f64>,
    /// None uses the real time between frames.
    pub fixed_dt_s: Option<f64>,
    pub screenshot: Option<PathBuf>,
    /// None captures the last frame.
    pub screenshot_at_s: Option<f64>,
    pub report: Option<PathBuf>,
    pub prints_stats: bool,
    /// With one, it decides when a frame runs.
    pub agent: Option<Agent>,
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let written = path.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| std::fs::write(path, bytes));
    written.map_err(|cause| error!(System, "cannot write {}: {cause}", path.display()))
}

pub fn write_png(path: &Path, image: &image::RgbaImage) -> Result<()> {
    let mut png = std::io::Cursor::new(Vec::new());
    image.write_to(&mut png, image::ImageFormat::Png).map_err(|cause| error!(System, "{cause}"))?;
    write(path, png.get_ref())
}

fn has_reached(engine: &Engine, seconds: Option<f64>) -> bool {
    seconds.is_some_and(|seconds| engine.host.world.core.clock.frame.real_s >= seconds - 1e-6)
}

impl Session {
    pub fn is_over(&self, engine: &Engine) -> bool {
        // An agent can reload a game that hung.
        (engine.host.wants_to_quit && !(self.agent.is_some() && engine.host.is_hung()))
            || self.agent.as_ref().is_some_and(Agent::is_over)
            || self.n_frames.is_some_and(|n| engine.frames() >= n)
            || has_reached(engine, self.seconds)
    }

    /// Runs a frame, then lends this thread to the background lane until `idle_until`.
    pub fn frame(&mut self, engine: &mut Engine, real_dt_s: f64, idle_until: Instant) -> Result<()> {
        engine.restart_if_due()?;
        let dt_s = self.fixed_dt_s.unwrap_or(real_dt_s);
        match self.agent.as_mut().map_or(Wish::Frame { dt_s }, |agent| agent.turn(engine)) {
            Wish::Frame { dt_s } => engine.frame(dt_s)?,
            Wish::Reload => return engine.reload(),
            Wish::Nothing => return Ok(()),
        }
        if has_reached(engine, self.screenshot_at_s) {
            self.save_screenshot(engine)?;
        }
        engine.host.jobs.background().run_until(idle_until);
        std::thread::sleep(idle_until.saturating_duration_since(Instant::now()));
        Ok(())
    }

    fn save_screenshot(&mut self, engine: &mut Engine) -> Result<()> {
        let Some(path) = self.screenshot.take() else { return Ok(()) };
        write_png(&path, &engine.screenshot()?)
    }

    /// One output that cannot be written does not cost the other.
    pub fn finish(&mut self, engine: &mut Engine) -> Result<()> {
        if let Some(agent) = &mut self.agent {
            agent.settle(engine);
        }
        let pictured = if engine.frames() > 0 { self.save_screenshot(engine) } else { Ok(()) };
        engine.host.end_game();
        let recorded = engine.host.world.audio.finish();
        let n_dropped = engine.host.diagnostics.n_dropped();
        if n_dropped > 0 {
            (engine.host.launch.print)(Stream::Err, &format!("{n_dropped} more errors and warnings were not shown"));
        }
        if self.prints_stats {
            let report = engine.summary().report;
            let (frames, cpu, nodes) = (report.frames, report.cpu_ms, report.counts.nodes);
            let line = format!("{frames} frames, {nodes} nodes, CPU p50 {:.2} ms, p95 {:.2} ms", cpu.p50, cpu.p95);
            (engine.host.launch.print)(Stream::Err, &line);
        }
        let json = || serde_json::to_string_pretty(&engine.summary()).expect("a report is plain data") + "\n";
        self.report.as_deref().map_or(Ok(()), |path| write(path, json().as_bytes())).and(pictured).and(recorded)
    }
}
