//! A running game, and the phases of its frame.

use std::time::Instant;

use glam::UVec2;
use sente_assets::{Assets, DataFolder, Files};
use sente_audio::Audio;
use sente_gfx::{Backend, Drawn, PASS_NAMES, Renderer, Target};
use sente_jobs::{Graph, Jobs};
use sente_kernel::clock::Step;
use sente_kernel::diagnostics::{Diagnostic, Severity};
use sente_kernel::input::{Event, Reader};
use sente_kernel::random::Rng;
use sente_kernel::{Core, Result, error};
use sente_profiling::{Counts, Recorder, Report, zone};
use sente_script::{Host, Launch, World};
use serde::Serialize;

use crate::Settings;
use crate::project::Project;
use crate::schedule::Schedule;

/// What `--report` writes.
#[derive(Serialize)]
pub struct Summary<'a> {
    #[serde(flatten)]
    pub report: Report,
    pub diagnostics: &'a [Diagnostic],
    pub dropped_diagnostics: u64,
}

pub struct Engine {
    pub host: Host,
    renderer: Renderer,
    schedule: Schedule,
    pub(crate) recorder: Recorder,
    counts: Counts,
    entry: String,
    /// Whether the entry module ran. Only an agent goes on without that.
    pub(crate) has_loaded: bool,
    load_ms: f64,
    shuffler: Option<Rng>,
}

impl Engine {
    /// Loads a game that draws off screen. The calling thread becomes worker 0 and runs the script: it needs a stack of
    /// [`STACK_BYTES`](crate::STACK_BYTES), and can host only one engine of several workers in its life.
    pub fn headless(settings: Settings) -> Result<Self> {
        let mut engine = Self::headless_and_empty(settings)?;
        engine.load_game().map(|()| engine)
    }

    pub(crate) fn headless_and_empty(settings: Settings) -> Result<Self> {
        let (files, project) = settings.open()?;
        let target = Target::Offscreen(project.size_px);
        Self::empty(settings, files, project, target)
    }

    /// Runs the entry module of an empty engine.
    pub(crate) fn load_game(&mut self) -> Result<()> {
        let start = Instant::now();
        let loaded = self.host.load(&self.entry);
        self.load_ms += start.elapsed().as_secs_f64() * 1000.0;
        self.has_loaded = loaded.is_ok();
        // An agent can mend the script and reload.
        match loaded {
            Err(error) if self.host.launch.is_agent => self.host.log(Severity::Error, error),
            loaded => loaded?,
        }
        Ok(())
    }

    /// Ends the game and starts it again, from its files as they are now. After an error, only drop the engine.
    pub(crate) fn reload(&mut self) -> Result<()> {
        self.host.end_game();
        self.empty_again()?;
        self.load_game()
    }

    /// The same if a changed file calls for it. Should the new scripts not load, the old ones run again.
    pub fn restart_if_due(&mut self) -> Result<()> {
        if !self.host.wants_restart() {
            return Ok(());
        }
        let mut handover = self.host.hand_over();
        self.host.end_game();
        self.empty_again()?;
        self.host.take_over(&handover)?;
        let Err(fault) = self.host.load(&self.entry) else { return Ok(()) };
        self.host.fall_back(&mut handover, fault);
        self.empty_again()?;
        self.host.take_over(&handover)?;
        // What the old scripts read may be at fault instead. The game then waits, empty, for the next change.
        self.host.load(&self.entry).unwrap_or_else(|error| self.host.log(Severity::Error, error));
        Ok(())
    }

    fn empty_again(&mut self) -> Result<()> {
        let core = Core::new(self.host.launch.seed, self.host.window().size_px.as_vec2());
        let old = &mut self.host.world;
        let audio = Audio::new(old.audio.take_output());
        let world = World { audio, ..World::new(core, Assets::new(old.assets.files.fork())) };
        self.host.restart(world)?;
        self.renderer.reset();
        self.recorder = Recorder::new(self.recorder.warmup_frames());
        Ok(())
    }

    /// None of the game's script has run yet.
    pub(crate) fn empty(settings: Settings, files: Files, project: Project, target: Target) -> Result<Self> {
        let start = Instant::now();
        let Settings { seed, print, is_agent, is_realtime, hot_reloads, .. } = settings;
        let is_headless = matches!(target, Target::Offscreen(_));
        let jobs =
            Jobs::new(settings.n_workers).map_err(|cause| error!(System, "cannot start the workers: {cause}"))?;
        let own_data = || DataFolder::of_game(project.id.as_deref(), files.game_dir());
        let data = settings.data_dir.as_deref().map_or_else(own_data, DataFolder::at);
        let mut world = World::new(Core::new(seed, project.size_px.as_vec2()), Assets::new(files));
        world.audio = Audio::new(settings.sound);
        let Project { start_scene, title, entry, .. } = project;
        let launch = Launch { is_headless, is_agent, is_realtime, hot_reloads, seed, start_scene, title, data, print };
        let host = Host::new(world, jobs, launch)?;
        let mut renderer = Renderer::new(settings.backend, target)?;
        if is_realtime {
            renderer.expect_streaming();
        }
        renderer.is_lazy = settings.backend == Backend::Auto && !settings.is_measured;
        Ok(Self {
            host,
            renderer,
            schedule: Schedule::new(),
            recorder: Recorder::new(settings.warmup_frames),
            counts: Counts::default(),
            entry,
            has_loaded: false,
            load_ms: start.elapsed().as_secs_f64() * 1000.0,
            shuffler: None,
        })
    }

    /// Runs one frame worth `dt_s`. Errors in the game are logged; an error here means that it cannot go on.
    pub fn frame(&mut self, dt_s: f64) -> Result<()> {
        self.run_frame(dt_s)?;
        self.host.after_frame();
        Ok(())
    }

    /// Leaves the game as it was drawn: what waits for the end of the frame has yet to wake.
    pub(crate) fn run_frame(&mut self, dt_s: f64) -> Result<()> {
        self.host.world.core.clock.begin_frame(dt_s);
        if self.recorder.frames() == 0 {
            let start = Instant::now();
            self.host.start();
            self.load_ms += start.elapsed().as_secs_f64() * 1000.0;
        }

        let frame = zone!("frame");
        self.host.feed_virtual_input();
        self.host.begin_frame();
        while let Some(step) = self.host.world.core.clock.next_step() {
            self.host.feed_virtual_input();
            self.step(step);
            self.host.after_step(step);
        }
        self.host.run_frame_hooks();
        let drawn = self.draw()?;
        self.host.world.core.input.consume(Reader::Frame);
        self.host.collect_garbage_if_due();
        let cpu_ns = frame.elapsed_ns().saturating_sub(drawn.wait_ns);
        drop(frame);

        self.counts = self.count(&drawn);
        self.host.world.stage.pass_ns = drawn.pass_ns;
        drawn.pass_ns.into_iter().for_each(|ns| self.recorder.note_gpu_passes(PASS_NAMES.into_iter().zip(ns)));
        self.recorder.end_frame(cpu_ns, drawn.gpu_ns(), &self.counts);
        self.host.note_frame(cpu_ns, self.counts);
        Ok(())
    }

    fn step(&mut self, step: Step) {
        let _zone = zone!("simulation");
        if step.is_beat {
            self.host.world.core.camera.remember();
        }
        if step.is_tick {
            self.run(|schedule| &mut schedule.tick_start);
            self.host.run_tick_logic();
            self.run(|schedule| &mut schedule.tick);
            self.host.finish_tick();
        }
        if step.is_beat {
            self.host.begin_beat();
            self.run(|schedule| &mut schedule.beat);
            self.host.finish_beat();
        }
    }

    fn draw(&mut self) -> Result<Drawn> {
        let _zone = zone!("rendering");
        self.renderer.resize(self.host.window().target_px);
        self.host.world.stage.target_px = Some(self.renderer.size_px());
        (0..self.host.world.core.camera.rigs().len()).try_fold(Drawn::default(), |drawn, index| {
            self.host.world.core.camera.drawing = index;
            Ok(drawn.and(self.draw_view()?))
        })
    }

    fn draw_view(&mut self) -> Result<Drawn> {
        self.run(|schedule| &mut schedule.presentation);
        let world = &mut self.host.world;
        let drawn = self.renderer.draw(&mut world.stage, &world.core, &world.assets, &self.host.jobs);
        self.renderer.faults.drain(..).for_each(|(severity, fault)| self.host.log(severity, fault));
        drawn
    }

    fn run(&mut self, graph: fn(&mut Schedule) -> &mut Graph<World>) {
        let (graph, host) = (graph(&mut self.schedule), &mut self.host);
        match &mut self.shuffler {
            Some(rng) => graph.run_in_chosen_order(&host.jobs, &mut host.world, |n_ready| rng.below(n_ready)),
            None => graph.run(&host.jobs, &mut host.world),
        }
    }

    fn count(&self, drawn: &Drawn) -> Counts {
        Counts {
            nodes: self.host.world.core.nodes.slots.n_live(),
            bodies: self.host.world.physics.n_bodies(),
            sprites: drawn.sprites,
            particles: drawn.particles,
            lights: drawn.lights,
            shadow_segments: drawn.shadow_segments,
            draw_calls: drawn.draw_calls,
            script_heap_kb: self.host.script_heap_bytes() >> 10,
        }
    }

    /// From now on, runs the ready jobs of each graph in a random order, which must change nothing.
    pub fn shuffle_jobs(&mut self, seed: u32) {
        self.shuffler = Some(Rng::new(seed));
    }

    /// For the next frame.
    pub fn feed(&mut self, event: Event) {
        self.host.world.core.input.feed(event);
    }

    /// `view_px` is the size that the game sees, and `target_px` the pixels behind it.
    pub fn resize(&mut self, view_px: UVec2, target_px: UVec2) {
        self.host.resize(view_px, target_px);
    }

    pub(crate) fn set_vsync(&mut self, is_on: bool) {
        self.renderer.set_vsync(is_on);
    }

    /// Frames run.
    pub fn frames(&self) -> u64 {
        self.recorder.frames()
    }

    /// The last frame.
    pub fn screenshot(&mut self) -> Result<image::RgbaImage> {
        let camera = &self.host.world.core.camera;
        if camera.drawing > 0 || !camera.is_plain() {
            self.renderer.is_capturing = true;
            self.draw()?;
        }
        let world = &self.host.world;
        let (size, rgba) = self.renderer.screenshot(&world.stage, &world.core, &self.host.jobs)?;
        Ok(image::RgbaImage::from_raw(size.x, size.y, rgba).expect("four bytes a pixel"))
    }

    pub fn state_hash(&self) -> u64 {
        sente_persist::state_hash(&self.host.world.state())
    }

    /// The native state. Script's own, closures included, is not in it.
    pub fn snapshot(&self) -> Vec<u8> {
        sente_persist::snapshot(&self.host.world.state())
    }

    /// Takes a snapshot of this same game, between frames.
    pub fn restore(&mut self, snapshot: &[u8]) -> Result<()> {
        self.host.restore(sente_persist::restore(snapshot)?);
        Ok(())
    }

    pub fn summary(&self) -> Summary<'_> {
        let core = &self.host.world.core;
        let report = Report {
            frames: self.frames(),
            warmup_frames: self.recorder.warmup_frames(),
            ticks: core.clock.tick(),
            workers: self.host.jobs.n_workers(),
            backend: self.renderer.backend_name(),
            size: core.camera.size_px.as_uvec2().to_array(),
            seed: self.host.launch.seed,
            cpu_ms: self.recorder.cpu_ms(),
            gpu_ms: self.recorder.gpu_ms(),
            gpu_passes: self.recorder.gpu_passes(),
            phases: self.recorder.phases(),
            counts: self.counts,
            peak_rss_mb: sente_profiling::peak_rss_mb(),
            state_hash: format!("{:016x}", self.state_hash()),
            load_ms: self.load_ms,
        };
        let diagnostics = &self.host.diagnostics;
        Summary { report, diagnostics: diagnostics.entries(), dropped_diagnostics: diagnostics.n_dropped() }
    }
}
