//! The renderer: hands the frame that the jobs prepared to wgpu. Every back end runs this same code.
//!
//! Calls into wgpu happen inside the zone `submit`, and nothing else in a steady frame allocates.

mod atlas;
mod bindings;
mod canvases;
mod device;
mod documents;
mod effects;
mod flight;
mod noise;
mod painter;
mod passes;
mod pipelines;
mod plan;
mod staging;
mod stopwatch;
mod target;

use std::sync::Arc;
use std::time::Instant;

use glam::UVec2;
use sente_assets::Assets;
use sente_jobs::Jobs;
use sente_kernel::diagnostics::Severity;
use sente_kernel::{Core, Error, Result, error};
use sente_profiling::zone;

pub(crate) use self::atlas::PAGE_SIDE_PX;
pub(crate) use self::bindings::{Bindings, texture_binding};
pub use self::device::Backend;
pub(crate) use self::device::Gpu;
use self::painter::Painter;
pub use self::stopwatch::{PASS_NAMES, PassTimes};
use self::target::Screen;
pub use self::target::{Target, Window};
use crate::{Counts, MAX_QUADS, Stage};

/// A device that is lost this many times in a row, each within `SHORT_LIFE_FRAMES`, will not get better.
const MAX_QUICK_LOSSES: u32 = 3;
const SHORT_LIFE_FRAMES: u64 = 120;

/// What one frame cost and drew.
#[derive(Clone, Copy, Debug, Default)]
pub struct Drawn {
    /// Spent waiting for the GPU or the display.
    pub wait_ns: u64,
    /// The GPU's time for each pass of a frame shortly before this one, where the device has timestamps.
    pub pass_ns: Option<PassTimes>,
    /// Sprites, shapes, tiles and glyphs.
    pub sprites: usize,
    /// Live, whether in view or not.
    pub particles: usize,
    pub lights: usize,
    pub shadow_segments: usize,
    pub draw_calls: usize,
}

impl Drawn {
    /// Adds a later view of the same frame.
    pub fn and(self, view: Self) -> Self {
        let earlier = self.pass_ns.unwrap_or_default();
        Self {
            wait_ns: self.wait_ns + view.wait_ns,
            pass_ns: view.pass_ns.map(|ns| std::array::from_fn(|pass| ns[pass] + earlier[pass])),
            sprites: self.sprites + view.sprites,
            particles: view.particles,
            lights: self.lights + view.lights,
            shadow_segments: self.shadow_segments + view.shadow_segments,
            draw_calls: self.draw_calls + view.draw_calls,
        }
    }

    pub fn gpu_ns(&self) -> Option<u64> {
        self.pass_ns.map(|ns| ns.iter().sum())
    }
}

pub struct Renderer {
    /// From a frame's first view to its last.
    acquired: Option<wgpu::SurfaceTexture>,
    /// Sends the views off screen, until the next screenshot takes them.
    pub is_capturing: bool,
    screen: Option<Screen>,
    /// Made on first use, since a window needs it only for screenshots.
    offscreen: Option<wgpu::TextureView>,
    /// Off screen, draws a frame only for a screenshot or a render target. A software device is slow at the rest.
    pub is_lazy: bool,
    size_px: UVec2,
    backend: Backend,
    has_vsync: bool,
    /// The frame of the last loss, and how many came in quick succession.
    losses: (u64, u32),
    /// What the game outlived: a reached limit, a shader that the driver refused, a lost device. Take them each frame.
    pub faults: Vec<(Severity, Error)>,
    painter: Painter,
}

fn open(backend: Backend, window: Option<Arc<dyn Window>>) -> Result<(Option<Screen>, Painter)> {
    let (gpu, surface) = Gpu::open(backend, window.as_ref())?;
    let screen = window.zip(surface).map(|(window, surface)| Screen::new(&gpu, window, surface)).transpose()?;
    let mut painter = Painter::new(gpu, screen.as_ref().map_or(wgpu::TextureFormat::Rgba8Unorm, Screen::format));
    if screen.is_some() {
        painter.pipelines.warm(&painter.gpu, &Default::default(), None);
    }
    painter.gpu.check().map(|()| (screen, painter))
}

impl Renderer {
    /// Under [`Backend::None`] a window stays blank.
    pub fn new(backend: Backend, target: Target) -> Result<Self> {
        let (window, size_px) = match target {
            Target::Offscreen(size_px) => (None, size_px),
            Target::Window(window, size_px) => (Some(window), size_px.max(UVec2::ONE)),
        };
        let (screen, painter) = open(backend, window)?;
        let max_side_px = painter.gpu.device.limits().max_texture_dimension_2d;
        if size_px.min_element() == 0 || size_px.max_element() > max_side_px {
            let UVec2 { x, y } = size_px;
            return Err(error!(Limit, "cannot draw {x}×{y} pixels: each side must be from 1 to {max_side_px}"));
        }
        Ok(Self {
            acquired: None,
            is_capturing: false,
            screen,
            offscreen: None,
            is_lazy: false,
            size_px,
            backend,
            has_vsync: true,
            losses: (0, 0),
            faults: Vec::new(),
            painter,
        })
    }

    /// The screen is stretched over the target, unless it has a fixed resolution. A size of zero changes nothing.
    pub fn resize(&mut self, size_px: UVec2) {
        let size_px = size_px.min(UVec2::splat(self.painter.gpu.max_side_px));
        if size_px.min_element() > 0 && size_px != self.size_px {
            (self.size_px, self.offscreen) = (size_px, None);
        }
    }

    /// For [`Stage::target_px`].
    pub fn size_px(&self) -> UVec2 {
        self.size_px
    }

    /// Sets memory aside now, so that pictures which load in the background cause no hitch later.
    pub fn expect_streaming(&mut self) {
        self.painter.expect_streaming();
    }

    /// Forgets what was uploaded, to draw another game.
    pub fn reset(&mut self) {
        self.painter.forget_game();
    }

    /// On by default.
    pub fn set_vsync(&mut self, is_on: bool) {
        self.has_vsync = is_on;
        if let Some(screen) = &mut self.screen {
            screen.set_vsync(is_on);
        }
    }

    /// Such as `vulkan: llvmpipe`, or `none`.
    pub fn backend_name(&self) -> String {
        match self.painter.gpu.adapter.get_info() {
            info if info.backend == wgpu::Backend::Noop => "none".to_owned(),
            info => format!("{}: {}", info.backend, info.name),
        }
    }

    /// Draws the view that the frame jobs prepared, and after the camera's last view shows the frame.
    /// An error means that nothing more can be drawn; lesser ones go to `faults`.
    pub fn draw(&mut self, stage: &mut Stage, core: &Core, assets: &Assets, jobs: &Jobs) -> Result<Drawn> {
        stage.counts = stage.draw_list.counts + if core.camera.drawing == 0 { Counts::default() } else { stage.counts };
        for shader in stage.shaders_to_warm.drain(..) {
            submitting(|| self.painter.pipelines.warm(&self.painter.gpu, &stage.shaders, Some(shader)));
        }
        if let (true, Some(screen)) = (std::mem::take(&mut stage.loses_surface), &mut self.screen) {
            screen.is_lost = true;
        }
        let is_destroyed = std::mem::take(&mut stage.loses_device);
        if is_destroyed {
            self.painter.gpu.device.destroy();
        }
        let mut drawn = Drawn::default();
        let result = self.draw_view(stage, core, assets, jobs, &mut drawn).and(self.painter.gpu.check());
        if let Some(cause) = self.painter.gpu.loss(is_destroyed || result.is_err()) {
            return self.recover(&cause, stage, core).map(|()| drawn);
        }
        self.faults.extend(self.painter.pipelines.faults.drain(..).map(|fault| (Severity::Error, fault)));
        stage.n_pipelines = self.painter.pipelines.n_compiled();
        if stage.draw_list.is_cut_short {
            let fault = error!(Limit, "more than {MAX_QUADS} sprites, tiles, glyphs and particles are in view");
            self.faults.push((Severity::Error, fault));
        }
        result.map(|()| drawn)
    }

    fn draw_view(
        &mut self,
        stage: &mut Stage,
        core: &Core,
        assets: &Assets,
        jobs: &Jobs,
        drawn: &mut Drawn,
    ) -> Result<()> {
        let (index, n_views) = (core.camera.drawing, core.camera.rigs().len());
        self.faults.extend(self.painter.upload_textures(stage, assets).err().map(|fault| (Severity::Error, fault)));
        if index == 0 && !self.is_capturing {
            self.painter.begin_frame(core);
            if let Some(screen) = &mut self.screen {
                self.acquired = waiting(drawn, || screen.acquire(&self.painter.gpu, self.size_px))?;
            }
        }
        let is_wanted = self.is_capturing || stage.post.render_target.is_some();
        let target = match &self.acquired {
            Some(frame) => submitting(|| frame.texture.create_view(&Default::default())),
            None if is_wanted || (self.screen.is_none() && !self.is_lazy) => self.offscreen(),
            None => return Ok(()),
        };
        self.painter.render(&target, stage, core, jobs, drawn)?;
        if let Some(frame) = self.acquired.take_if(|_| index + 1 == n_views) {
            waiting(drawn, || self.painter.gpu.queue.present(frame));
        }
        Ok(())
    }

    /// The frame is lost, and so is what render targets held. The next frame uploads the rest again.
    fn recover(&mut self, cause: &str, stage: &mut Stage, core: &Core) -> Result<()> {
        let (frame, (last_frame, n_losses)) = (core.clock.frame.count, self.losses);
        self.losses = (frame, if frame.abs_diff(last_frame) < SHORT_LIFE_FRAMES { n_losses + 1 } else { 1 });
        if self.losses.1 > MAX_QUICK_LOSSES {
            return Err(error!(Gpu, "the GPU keeps getting lost{cause}"));
        }
        (self.acquired, self.offscreen) = (None, None);
        // A window can have only one surface at a time.
        let window = self.screen.take().map(Screen::into_window);
        (self.screen, self.painter) = open(self.backend, window)?;
        self.set_vsync(self.has_vsync);
        stage.texts.glyphs.clear();
        self.faults.push((Severity::Warning, error!(Gpu, "the GPU was lost and has been opened again{cause}")));
        Ok(())
    }

    /// The size and the RGBA rows of the last frame. A window's frame cannot be read, so it is drawn again.
    /// Only the last view is still prepared, so draw a frame of several once more with `is_capturing` first.
    pub fn screenshot(&mut self, stage: &Stage, core: &Core, jobs: &Jobs) -> Result<(UVec2, Vec<u8>)> {
        let was_captured = std::mem::take(&mut self.is_capturing);
        if self.backend == Backend::None {
            return Err(error!(Gpu, "--gpu none draws no pixels, so there is no screenshot; use --gpu auto"));
        }
        let is_kept = was_captured || (self.screen.is_none() && !self.is_lazy && self.offscreen.is_some());
        let view = self.offscreen();
        if !is_kept {
            self.painter.render(&view, stage, core, jobs, &mut Drawn::default())?;
            self.painter.gpu.check()?;
        }
        Ok((self.size_px, target::read_back(&self.painter.gpu, view.texture())?))
    }

    fn offscreen(&mut self) -> wgpu::TextureView {
        let Painter { gpu, format, .. } = &self.painter;
        self.offscreen.get_or_insert_with(|| target::offscreen(gpu, self.size_px, *format)).clone()
    }
}

fn submitting<R>(call: impl FnOnce() -> R) -> R {
    let _zone = zone!("submit");
    call()
}

fn waiting<R>(drawn: &mut Drawn, call: impl FnOnce() -> R) -> R {
    let start = Instant::now();
    let result = submitting(call);
    drawn.wait_ns += start.elapsed().as_nanos() as u64;
    result
}
