//! Where frames go: a window's surface, or a texture that can be read back.

use std::fmt::Debug;
use std::sync::Arc;
use std::time::Duration;

use glam::UVec2;
use sente_kernel::{Result, error};
use wgpu::{CurrentSurfaceTexture as Acquired, TextureFormat};

use super::device::{Gpu, gpu_error};

/// Stands in for the display's pace while a window shows nothing, so that the game does not spin.
const HIDDEN_FRAME: Duration = Duration::from_millis(15);

/// Any window that has raw handles, such as winit's.
pub trait Window: wgpu::DisplayAndWindowHandle + Debug + 'static {}

impl<T: wgpu::DisplayAndWindowHandle + Debug + 'static> Window for T {}

/// Sizes are in the device's pixels.
pub enum Target {
    Offscreen(UVec2),
    Window(Arc<dyn Window>, UVec2),
}

pub(super) struct Screen {
    window: Arc<dyn Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    is_configured: bool,
    /// Has the next frame find the surface lost, to rehearse that.
    pub is_lost: bool,
}

impl Screen {
    pub fn new(gpu: &Gpu, window: Arc<dyn Window>, surface: wgpu::Surface<'static>) -> Result<Self> {
        let unusable = || error!(Gpu, "{} cannot draw 8-bit colour to this window", gpu.adapter.get_info().name);
        let mut config = surface.get_default_config(&gpu.adapter, 1, 1).ok_or_else(unusable)?;
        let is_plain = |format: &TextureFormat| matches!(format, TextureFormat::Bgra8Unorm | TextureFormat::Rgba8Unorm);
        config.format =
            surface.get_capabilities(&gpu.adapter).formats.into_iter().find(is_plain).ok_or_else(unusable)?;
        config.present_mode = wgpu::PresentMode::AutoVsync;
        Ok(Self { window, surface, config, is_configured: false, is_lost: false })
    }

    pub fn into_window(self) -> Arc<dyn Window> {
        self.window
    }

    pub fn format(&self) -> TextureFormat {
        self.config.format
    }

    pub fn set_vsync(&mut self, is_on: bool) {
        self.config.present_mode = if is_on { wgpu::PresentMode::AutoVsync } else { wgpu::PresentMode::AutoNoVsync };
        self.is_configured = false;
    }

    /// Waits for the display. None while the window is hidden.
    pub fn acquire(&mut self, gpu: &Gpu, size_px: UVec2) -> Result<Option<wgpu::SurfaceTexture>> {
        for _attempt in 0..2 {
            if !self.is_configured || size_px != UVec2::new(self.config.width, self.config.height) {
                (self.config.width, self.config.height) = size_px.into();
                self.surface.configure(&gpu.device, &self.config);
                gpu.check()?;
            }
            let acquired =
                if std::mem::take(&mut self.is_lost) { Acquired::Lost } else { self.surface.get_current_texture() };
            self.is_configured = matches!(acquired, Acquired::Success(_) | Acquired::Timeout | Acquired::Occluded);
            match acquired {
                Acquired::Success(texture) | Acquired::Suboptimal(texture) => return Ok(Some(texture)),
                Acquired::Timeout | Acquired::Occluded | Acquired::Validation => break,
                Acquired::Outdated => {}
                Acquired::Lost => self.surface = gpu.instance.create_surface(self.window.clone()).map_err(gpu_error)?,
            }
        }
        std::thread::sleep(HIDDEN_FRAME);
        Ok(None)
    }
}

pub(super) fn offscreen(gpu: &Gpu, size_px: UVec2, format: TextureFormat) -> wgpu::TextureView {
    let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
    gpu.texture("frame", [size_px.x, size_px.y, 1], format, usage).create_view(&Default::default())
}

/// Waits for the GPU, and gives opaque RGBA rows from the top.
pub(super) fn read_back(gpu: &Gpu, texture: &wgpu::Texture) -> Result<Vec<u8>> {
    let row_bytes = texture.width() * 4;
    let stride = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
    let buffer = gpu.buffer("screenshot", u64::from(stride) * u64::from(texture.height()), usage);
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
    let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
    encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
    encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., |_| {});
    let submission = gpu.queue.submit([encoder.finish()]);
    gpu.check()?;
    gpu.wait_for(submission.ok_or_else(|| error!(Gpu, "the GPU refused the screenshot"))?)?;

    let padded = buffer.get_mapped_range(..).map_err(gpu_error)?;
    let pixels = padded.chunks(stride as usize).flat_map(|row| row[..row_bytes as usize].as_chunks().0);
    let is_bgra = texture.format() == TextureFormat::Bgra8Unorm;
    let rgba: Vec<_> = pixels.map(|&[r, g, b, _]| if is_bgra { [b, g, r, 255] } else { [r, g, b, 255] }).collect();
    Ok(rgba.into_flattened())
}
