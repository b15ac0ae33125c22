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
use sente_kernel::{Aabb, Color, Core, Result, error};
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
use crate::{Counts, Instance, MAX_QUADS, Stage};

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

impl Drawn {
    /// Adds a later view of the same frame.
    pub fn and(self, view: Self) -> Self {
        Self {
            wait_ns: self.wait_ns + view.wait_ns,
            gpu_ns: view.gpu_ns.map(|ns| ns + self.gpu_ns.unwrap_or(0)),
            sprites: self.sprites + view.sprites,
            particles: view.particles,
            lights: self.lights + view.lights,
            shadow_segments: self.shadow_segments + view.shadow_segments,
            draw_calls: self.draw_calls + view.draw_calls,
        }
    }
}

pub struct Renderer {
    /// From a frame's first view to its last.
    acquired: Option<wgpu::SurfaceTexture>,
    /// Sends the views off screen, until the next screenshot takes them.
    pub is_capturing: bool,
    is_software: bool,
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
        let flights = (0..n_flights(is_software, 1)).map(|_| Flight::new(&gpu)).collect();
        gpu.check()?;
        Ok(Self {
            acquired: None,
            is_capturing: false,
            is_software,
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

    /// Forgets what was uploaded, to draw another game.
    pub fn reset(&mut self) {
        self.atlas = Atlas::new(&self.gpu);
        self.quad_pass.unbind();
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

    /// Draws the view that the frame jobs prepared, and after the camera's last view shows the frame. After an error
    /// with the code `Limit` the rest of the view was drawn, and the game can go on.
    pub fn draw(&mut self, stage: &mut Stage, core: &Core, assets: &Assets, jobs: &Jobs) -> Result<Drawn> {
        stage.pixel_ratio = Some(self.size_px.y as f32 / core.camera.size_px.y);
        let uploaded = self.upload_textures(stage, assets);
        let mut drawn = Drawn::default();
        let (index, n_views) = (core.camera.drawing, core.camera.rigs().len());
        stage.counts = stage.draw_list.counts + if index == 0 { Counts::default() } else { stage.counts };
        self.flights.resize_with(n_flights(self.is_software, n_views), || Flight::new(&self.gpu));
        if let Some(screen) = self.screen.as_mut().filter(|_| !self.is_capturing) {
            if index == 0 {
                self.acquired = waiting(&mut drawn, || screen.acquire(&self.gpu, self.size_px))?;
            }
            if let Some(frame) = &self.acquired {
                let view = submitting(|| frame.texture.create_view(&Default::default()));
                self.render(&view, stage, core, jobs, &mut drawn)?;
            }
            if let Some(frame) = self.acquired.take_if(|_| index + 1 == n_views) {
                waiting(&mut drawn, || self.gpu.queue.present(frame));
            }
        } else if !self.is_lazy || self.is_capturing {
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
    /// Only the last view is still prepared, so draw a frame of several once more with `is_capturing` first.
    pub fn screenshot(&mut self, stage: &Stage, core: &Core, jobs: &Jobs) -> Result<(UVec2, Vec<u8>)> {
        let was_captured = std::mem::take(&mut self.is_capturing);
        if self.gpu.adapter.get_info().backend == wgpu::Backend::Noop {
            return Err(error!(Gpu, "--gpu none draws no pixels, so there is no screenshot; use --gpu auto"));
        }
        let is_kept = was_captured || (self.screen.is_none() && !self.is_lazy && self.offscreen.is_some());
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
        let (whole_px, ratio) = (self.size_px, self.size_px.as_vec2() / core.camera.size_px);
        let to_target = |area: Aabb| [area.min, area.max].map(|corner| (corner * ratio).round().as_uvec2());
        let [corner, end] = to_target(view.area_px());
        let corner = corner.min(whole_px - 1);
        let end = end.clamp(corner + 1, whole_px);
        let mask = core.camera.drawn_rig().mask().map(|mask| to_target(view.box_on_screen(mask)));
        let letterbox = mask.map_or([corner, end], |mask| mask.map(|point| point.clamp(corner, end)));
        let size_px = end - corner;
        let frame = FrameUniform { view_px: view.size_px, target_px: size_px.as_vec2(), is_smooth };
        let clear_color = if core.camera.is_plain() { stage.settings.clear_color } else { Color::hex(0) };
        let [r, g, b, _] = clear_color.to_unit().map(f64::from);
        let clear = wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 });
        let load = if core.camera.drawing == 0 { clear } else { wgpu::LoadOp::Load };
        let ops = wgpu::Operations { load, ..Default::default() };
        self.light_pass.turn_to(&core.camera);
        let attachment = wgpu::RenderPassColorAttachment { view: target, depth_slice: None, resolve_target: None, ops };
        let (lit, unlit) = list.draws.split_at(list.first_unlit_draw.unwrap_or(list.draws.len()));
        submitting(|| {
            drop(stream);
            self.quad_pass.prepare(gpu, &self.atlas, &frame, &list.spaces);
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            let quads = flight.take_off(&mut encoder, n_slots);
            let (link, uploaded) = ((&gpu.device, &gpu.queue), (quads, quad_bytes as u64));
            self.light_pass.render(link, &mut encoder, &stage.lights, uploaded, &view, size_px);
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                label: Some("world"),
                color_attachments: &[Some(attachment)],
                timestamp_writes: flight.closing_timestamp(),
                ..Default::default()
            });
            pass.set_viewport(corner.x as f32, corner.y as f32, size_px.x as f32, size_px.y as f32, 0.0, 1.0);
            clip(&mut pass, letterbox);
            self.quad_pass.draw(&mut pass, quads, lit);
            self.light_pass.composite(&mut pass, &stage.lights);
            clip(&mut pass, [corner, end]);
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

fn clip(pass: &mut wgpu::RenderPass, [corner, end]: [UVec2; 2]) {
    let size = end.saturating_sub(corner);
    pass.set_scissor_rect(corner.x, corner.y, size.x, size.y);
}

/// Each view is a submission of its own.
fn n_flights(is_software: bool, n_views: usize) -> usize {
    if is_software { 1 } else { N_FRAMES_IN_FLIGHT * n_views }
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
