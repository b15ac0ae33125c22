//! The renderer: hands the frame that the jobs prepared to wgpu. Every back end runs this same code.
//!
//! Calls into wgpu happen inside the zone `submit`, and nothing else in a steady frame allocates.

mod atlas;
mod device;
mod flight;
mod quads;
mod target;

use std::time::Instant;

use glam::UVec2;
use sente_assets::Assets;
use sente_jobs::Jobs;
use sente_kernel::{Core, Result, error};
use sente_profiling::zone;

use self::atlas::Atlas;
pub(crate) use self::atlas::PAGE_SIDE_PX;
pub use self::device::Backend;
use self::device::{Gpu, gpu_error};
use self::flight::Flight;
use self::quads::{FrameUniform, QuadPass};
use self::target::Screen;
pub use self::target::{Target, Window};
use crate::lights::LightPass;
use crate::{Instance, MAX_QUADS, Stage};

const N_FRAMES_IN_FLIGHT: usize = 3;
const GLYPH_PAGE: u32 = 0;

/// What one frame cost and drew.
#[derive(Clone, Copy, Debug, Default)]
pub struct Drawn {
    /// Spent waiting for the GPU or the display.
    pub wait_ns: u64,
    /// Of a frame shortly before this one, where the device has timestamps.
    pub gpu_ns: Option<u64>,
    /// Sprites, shapes, tiles and glyphs.
    pub sprites: usize,
    /// Live, whether in view or not.
    pub particles: usize,
    pub lights: usize,
    pub shadow_segments: usize,
    pub draw_calls: usize,
}

pub struct Renderer {
    screen: Option<Screen>,
    /// Made on first use, since a window needs it only for screenshots.
    offscreen: Option<wgpu::TextureView>,
    /// Off screen, draws a frame only when it is asked for as a screenshot. A software device is slow at the rest.
    pub is_lazy: bool,
    size_px: UVec2,
    format: wgpu::TextureFormat,
    atlas: Atlas,
    quad_pass: QuadPass,
    light_pass: LightPass,
    /// The oldest is first.
    flights: Vec<Flight>,
    gpu: Gpu,
}

impl Renderer {
    /// Compiles every pipeline. Under [`Backend::None`] a window stays blank.
    pub fn new(backend: Backend, target: Target) -> Result<Self> {
        let (window, size_px) = match target {
            Target::Offscreen(size_px) => (None, size_px),
            Target::Window(window, size_px) => (Some(window), size_px.max(UVec2::ONE)),
        };
        let (gpu, surface) = Gpu::open(backend, window.as_ref())?;
        let max_side_px = gpu.device.limits().max_texture_dimension_2d;
        if size_px.min_element() == 0 || size_px.max_element() > max_side_px {
            let UVec2 { x, y } = size_px;
            return Err(error!(Limit, "cannot draw {x}×{y} pixels: each side must be from 1 to {max_side_px}"));
        }
        let screen = window.zip(surface).map(|(window, surface)| Screen::new(&gpu, window, surface)).transpose()?;
        let format = screen.as_ref().map_or(wgpu::TextureFormat::Rgba8Unorm, Screen::format);
        let (atlas, quad_pass) = (Atlas::new(&gpu), QuadPass::new(&gpu, format));
        let light_pass = LightPass::new(&gpu.device, format);
        // A software driver blocks in `submit` until the frame before is done, where the wait would pass for our work.
        let is_software = backend == Backend::Auto && gpu.adapter.get_info().device_type == wgpu::DeviceType::Cpu;
        let flights = (0..if is_software { 1 } else { N_FRAMES_IN_FLIGHT }).map(|_| Flight::new(&gpu)).collect();
        gpu.check()?;
        Ok(Self {
            screen,
            offscreen: None,
            is_lazy: false,
            size_px,
            format,
            atlas,
            quad_pass,
            light_pass,
            flights,
            gpu,
        })
    }

    /// The view is stretched over the target, whatever their sizes. A minimized window's size of zero changes nothing.
    pub fn resize(&mut self, size_px: UVec2) {
        if size_px.min_element() > 0 && size_px != self.size_px {
            self.size_px = size_px.min(UVec2::splat(self.gpu.device.limits().max_texture_dimension_2d));
            self.offscreen = None;
        }
    }

    /// On by default.
    pub fn set_vsync(&mut self, is_on: bool) {
        if let Some(screen) = &mut self.screen {
            screen.set_vsync(is_on);
        }
    }

    /// Such as `vulkan: llvmpipe`, or `none`.
    pub fn backend_name(&self) -> String {
        match self.gpu.adapter.get_info() {
            info if info.backend == wgpu::Backend::Noop => "none".to_owned(),
            info => format!("{}: {}", info.backend, info.name),
        }
    }

    /// Draws what the frame jobs prepared. After an error with the code `Limit` the rest of the frame was drawn, and
    /// the game can go on.
    pub fn draw(&mut self, stage: &mut Stage, core: &Core, assets: &Assets, jobs: &Jobs) -> Result<Drawn> {
        stage.pixel_ratio = Some(self.size_px.y as f32 / core.camera.size_px.y);
        let uploaded = self.upload_textures(stage, assets);
        let mut drawn = Drawn::default();
        if let Some(screen) = &mut self.screen {
            let acquired = waiting(&mut drawn, || screen.acquire(&self.gpu, self.size_px))?;
            if let Some(frame) = acquired {
                let view = submitting(|| frame.texture.create_view(&Default::default()));
                self.render(&view, stage, core, jobs, &mut drawn)?;
                waiting(&mut drawn, || self.gpu.queue.present(frame));
            }
        } else if !self.is_lazy {
            let view = self.offscreen();
            self.render(&view, stage, core, jobs, &mut drawn)?;
        }
        self.gpu.check().and(uploaded)?;
        if stage.draw_list.is_cut_short {
            return Err(error!(Limit, "more than {MAX_QUADS} sprites, tiles, glyphs and particles are in view"));
        }
        Ok(drawn)
    }

    /// The size and the RGBA rows of the last frame. A window's frame cannot be read, so it is drawn again.
    pub fn screenshot(&mut self, stage: &Stage, core: &Core, jobs: &Jobs) -> Result<(UVec2, Vec<u8>)> {
        if self.gpu.adapter.get_info().backend == wgpu::Backend::Noop {
            return Err(error!(Gpu, "--gpu none draws no pixels, so there is no screenshot; use --gpu auto"));
        }
        let is_kept = self.screen.is_none() && !self.is_lazy && self.offscreen.is_some();
        let view = self.offscreen();
        if !is_kept {
            self.render(&view, stage, core, jobs, &mut Drawn::default())?;
            self.gpu.check()?;
        }
        Ok((self.size_px, target::read_back(&self.gpu, view.texture())?))
    }

    fn offscreen(&mut self) -> wgpu::TextureView {
        self.offscreen.get_or_insert_with(|| target::offscreen(&self.gpu, self.size_px, self.format)).clone()
    }

    fn upload_textures(&mut self, stage: &mut Stage, assets: &Assets) -> Result<()> {
        let mut result = Ok(());
        if !self.atlas.is_current(&assets.images) {
            let _zone = zone!("upload images");
            result = self.atlas.update(&self.gpu, &assets.images);
            self.quad_pass.unbind();
        }
        stage.texts.glyphs.drain_new(|corner, size, texels| {
            submitting(|| self.atlas.write(&self.gpu, GLYPH_PAGE, corner, size, texels));
        });
        result
    }

    fn render(
        &mut self,
        target: &wgpu::TextureView,
        stage: &Stage,
        core: &Core,
        jobs: &Jobs,
        drawn: &mut Drawn,
    ) -> Result<()> {
        let (gpu, list, flight) = (&self.gpu, &stage.draw_list, &mut self.flights[0]);
        // Retiring finished work is the CPU's time, and must not pass for waiting.
        submitting(|| gpu.device.poll(wgpu::PollType::Poll)).map_err(gpu_error)?;
        drawn.gpu_ns = waiting(drawn, || flight.land(gpu))?;
        // The lights follow the quads in the same buffer.
        let quad_bytes = list.n_quads() as usize * size_of::<Instance>();
        let n_slots = list.n_quads() + stage.lights.upload_bytes().div_ceil(size_of::<Instance>()) as u32;
        let mut stream = submitting(|| flight.open(gpu, n_slots))?;
        {
            let _zone = zone!("upload");
            flight::gather(jobs, &stage.sources(), &list.pieces, stream.slice(..));
            stage.lights.upload(jobs, stream.slice(quad_bytes..));
        }

        let view = core.camera.drawn_view(&core.clock);
        let is_smooth = stage.settings.is_smooth.into();
        let frame = FrameUniform { view_px: view.size_px, target_px: self.size_px.as_vec2(), is_smooth };
        let [r, g, b, _] = stage.settings.clear_color.to_unit().map(f64::from);
        let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 }), ..Default::default() };
        let attachment = wgpu::RenderPassColorAttachment { view: target, depth_slice: None, resolve_target: None, ops };
        let (lit, unlit) = list.draws.split_at(list.first_unlit_draw.unwrap_or(list.draws.len()));
        submitting(|| {
            drop(stream);
            self.quad_pass.prepare(gpu, &self.atlas, &frame, &list.spaces);
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            let quads = flight.take_off(&mut encoder, n_slots);
            let (link, uploaded) = ((&gpu.device, &gpu.queue), (quads, quad_bytes as u64));
            self.light_pass.render(link, &mut encoder, &stage.lights, uploaded, &view, self.size_px);
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                label: Some("world"),
                color_attachments: &[Some(attachment)],
                timestamp_writes: flight.closing_timestamp(),
                ..Default::default()
            });
            self.quad_pass.draw(&mut pass, quads, lit);
            self.light_pass.composite(&mut pass, &stage.lights);
            self.quad_pass.draw(&mut pass, quads, unlit);
            drop(pass);
            flight.submit(gpu, encoder);
        });
        self.flights.rotate_left(1);

        (drawn.sprites, drawn.particles, drawn.draw_calls) =
            (list.counts.sprites, stage.particles.n_live(), list.draws.len());
        (drawn.lights, drawn.shadow_segments) = (stage.lights.n_drawn(), stage.lights.n_shadow_segments());
        Ok(())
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
