//! The textures that one pass draws and a later one reads. Each is made when a frame first needs it at its size.
//!
//! wgpu frees a texture only after the frames that use it are done, so one may be replaced at any time.

use glam::UVec2;
use wgpu::{TextureFormat, TextureUsages};

use super::bindings::texture_binding;
use super::device::Gpu;
use crate::fit::Area;

/// What a pass draws on.
#[derive(Clone)]
pub(super) struct Paper {
    pub view: wgpu::TextureView,
    /// Where the game's screen lies on it.
    pub area: Area,
}

#[derive(Clone)]
pub(super) struct Canvas {
    pub paper: Paper,
    pub as_input: wgpu::BindGroup,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    World,
    /// Screen effects take turns with two.
    Spare(usize),
    Ui,
    /// The UI nodes of the views before the last, which wait for the screen effects.
    Waiting,
    BloomDown(u32),
    BloomUp(u32),
    /// The frame on its way to a render target.
    Kept,
}

pub(super) struct Canvases {
    pub input_layout: wgpu::BindGroupLayout,
    format: TextureFormat,
    /// With whether it was asked for since the last sweep.
    made: Vec<(Role, Canvas, bool)>,
}

impl Canvases {
    pub fn new(gpu: &Gpu, format: TextureFormat) -> Self {
        let input_layout = gpu.layout(&[texture_binding(wgpu::TextureSampleType::Float { filterable: true }, false)]);
        Self { input_layout, format, made: Vec::new() }
    }

    pub fn get(&mut self, gpu: &Gpu, role: Role, size_px: UVec2) -> Canvas {
        self.made.retain(|(its_role, canvas, _)| *its_role != role || canvas.paper.area.size() == size_px);
        if let Some((_, canvas, is_used)) = self.made.iter_mut().find(|made| made.0 == role) {
            *is_used = true;
            return canvas.clone();
        }
        let format = match role {
            Role::BloomDown(_) | Role::BloomUp(_) => TextureFormat::Rgba16Float,
            Role::Kept => TextureFormat::Rgba8Unorm,
            _ => self.format,
        };
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC;
        let view = gpu.texture("canvas", [size_px.x, size_px.y, 1], format, usage).create_view(&Default::default());
        let as_input = gpu.bind(&self.input_layout, [wgpu::BindingResource::TextureView(&view)]);
        let canvas = Canvas { paper: Paper { view, area: Area::whole(size_px) }, as_input };
        self.made.push((role, canvas.clone(), true));
        canvas
    }

    /// Lets go of those that nothing has asked for since the last call.
    pub fn sweep(&mut self) {
        self.made.retain_mut(|(_, _, is_used)| std::mem::take(is_used));
    }
}

impl Paper {
    /// With no colour, it keeps what is there.
    pub fn begin<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        label: &str,
        clear: Option<wgpu::Color>,
    ) -> wgpu::RenderPass<'a> {
        let ops =
            wgpu::Operations { load: clear.map_or(wgpu::LoadOp::Load, wgpu::LoadOp::Clear), ..Default::default() };
        let attachment =
            wgpu::RenderPassColorAttachment { view: &self.view, depth_slice: None, resolve_target: None, ops };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments: &[Some(attachment)],
            ..Default::default()
        })
    }
}

pub(super) fn confine(pass: &mut wgpu::RenderPass, viewport: Area, scissor: Area) {
    let (corner, size) = (viewport.corner.as_vec2(), viewport.size().as_vec2());
    pass.set_viewport(corner.x, corner.y, size.x, size.y, 0.0, 1.0);
    pass.set_scissor_rect(scissor.corner.x, scissor.corner.y, scissor.size().x, scissor.size().y);
}
