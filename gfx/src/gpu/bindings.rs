//! The bind group that quads and screen effects share: a slot for each placed space, the atlas, the shading table and
//! the noise.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use sente_kernel::Aabb;
use wgpu::{BindingResource, BindingType, BufferUsages, TextureFormat};

use super::atlas::Atlas;
use super::device::Gpu;
use super::noise;
use crate::Settings;
use crate::batching::Space;
use crate::fit::Area;
use crate::shaders::{TEXELS_PER_ROW, Table};
use crate::snap::HALF_PX;

/// The largest alignment that a device may ask of a uniform.
const SLOT_BYTES: usize = 256;
/// In texels. `pixel.wgsl` has the same value.
const TABLE_WIDTH: usize = 1024;
const ROWS_PER_LINE: usize = TABLE_WIDTH / TEXELS_PER_ROW;

/// `placement.wgsl` has the same layout.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Slot {
    corner_px: Vec2,
    view_px: Vec2,
    origin_px: Vec2,
    target_px: Vec2,
    shift_px: Vec2,
    filtering: u32,
    snaps_quads: u32,
    space: Space,
}

pub(crate) struct Bindings {
    pub layout: wgpu::BindGroupLayout,
    samplers: [wgpu::Sampler; 2],
    uniforms: wgpu::Buffer,
    slots: Vec<[u8; SLOT_BYTES]>,
    table: wgpu::Texture,
    /// Made when a shader first runs.
    noise: Option<wgpu::Texture>,
    group: Option<wgpu::BindGroup>,
}

pub(crate) fn texture_binding(sample_type: wgpu::TextureSampleType, is_array: bool) -> BindingType {
    let view_dimension = if is_array { wgpu::TextureViewDimension::D2Array } else { wgpu::TextureViewDimension::D2 };
    BindingType::Texture { sample_type, view_dimension, multisampled: false }
}

impl Bindings {
    pub fn new(gpu: &Gpu) -> Self {
        use wgpu::TextureSampleType::{Float, Uint};
        let sampler = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let layout = gpu.layout(&[
            BindingType::Buffer {
                ty: wgpu::BufferBindingType::Uniform,
                has_dynamic_offset: true,
                min_binding_size: None,
            },
            texture_binding(Float { filterable: true }, true),
            texture_binding(Uint, false),
            sampler,
            texture_binding(Uint, false),
            texture_binding(Float { filterable: true }, false),
            sampler,
        ]);
        let samplers = [wgpu::AddressMode::ClampToEdge, wgpu::AddressMode::Repeat].map(|mode| {
            gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: mode,
                address_mode_v: mode,
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                ..Default::default()
            })
        });
        let (uniforms, table) = (uniforms(gpu, 64), table(gpu, 1));
        Self { layout, samplers, uniforms, slots: Vec::with_capacity(64), table, noise: None, group: None }
    }

    /// Call when the atlas has replaced a texture.
    pub fn unbind(&mut self) {
        self.group = None;
    }

    pub fn clear(&mut self) {
        self.slots.clear();
    }

    /// Lays `space`, which shows in `view` of the window, on `area` of a target. Gives the offset of its slot.
    /// The quads of a `is_rigid` space keep their places in it when pixels snap, so that tiles never part.
    pub fn place(&mut self, space: Space, view: Aabb, area: Area, settings: &Settings, is_rigid: bool) -> u32 {
        let (view_px, target_px) = (view.size(), area.size().as_vec2());
        let mut shift_px = Vec2::ZERO;
        if settings.snaps {
            let (center, [x, y]) = (space.center.as_dvec2(), space.axes.map(|axis| axis.as_dvec2()));
            let corner = (x * center.x + y * center.y) * (target_px / view_px).as_dvec2() - target_px.as_dvec2() * 0.5;
            shift_px = (corner + (HALF_PX - corner).floor()).as_vec2();
        }
        let slot = Slot {
            corner_px: view.min,
            view_px,
            origin_px: area.corner.as_vec2(),
            target_px,
            shift_px,
            filtering: settings.filter as u32,
            snaps_quads: (settings.snaps && !is_rigid).into(),
            space,
        };
        let mut bytes = [0; SLOT_BYTES];
        bytes[..size_of::<Slot>()].copy_from_slice(bytemuck::bytes_of(&slot));
        self.slots.push(bytes);
        ((self.slots.len() - 1) * SLOT_BYTES) as u32
    }

    /// Sends the slots, and the table if `has_shaders`.
    pub(super) fn upload(&mut self, gpu: &Gpu, atlas: &Atlas, shadings: &Table, has_shaders: bool) {
        if (self.slots.len() * SLOT_BYTES) as u64 > self.uniforms.size() {
            (self.uniforms, self.group) = (uniforms(gpu, self.slots.len() * 2), None);
        }
        gpu.queue.write_buffer(&self.uniforms, 0, self.slots.as_flattened());
        if has_shaders {
            self.upload_table(gpu, shadings);
            if self.noise.is_none() {
                (self.noise, self.group) = (Some(noise::texture(gpu)), None);
            }
        }
        self.group.get_or_insert_with(|| {
            let noise = self.noise.clone().unwrap_or_else(|| gpu.image("no noise", [1; 2], TextureFormat::Rgba8Unorm));
            let textures = [&atlas.pages, &atlas.directory, &self.table, &noise];
            let views = textures.map(|texture| texture.create_view(&Default::default()));
            let [pages, directory, table, noise] = views.each_ref().map(BindingResource::TextureView);
            let [clamped, repeating] = self.samplers.each_ref().map(BindingResource::Sampler);
            let size = wgpu::BufferSize::new(SLOT_BYTES as u64);
            let slot = BindingResource::Buffer(wgpu::BufferBinding { buffer: &self.uniforms, offset: 0, size });
            gpu.bind(&self.layout, [slot, pages, directory, clamped, table, noise, repeating])
        });
    }

    fn upload_table(&mut self, gpu: &Gpu, shadings: &Table) {
        let n_lines = shadings.rows.len().div_ceil(ROWS_PER_LINE) as u32;
        if n_lines > self.table.height() {
            (self.table, self.group) = (table(gpu, n_lines.next_power_of_two()), None);
        }
        let (whole_lines, rest) = shadings.rows.split_at(shadings.rows.len() / ROWS_PER_LINE * ROWS_PER_LINE);
        for (rows, y) in [(whole_lines, 0), (rest, n_lines - 1)].into_iter().filter(|(rows, _)| !rows.is_empty()) {
            let width = (rows.len().min(ROWS_PER_LINE) * TEXELS_PER_ROW) as u32;
            gpu.write(&self.table, y, width, bytemuck::cast_slice(rows));
        }
    }

    pub fn set(&self, pass: &mut wgpu::RenderPass, slot: u32) {
        pass.set_bind_group(0, self.group.as_ref(), &[slot]);
    }
}

fn uniforms(gpu: &Gpu, n_slots: usize) -> wgpu::Buffer {
    gpu.buffer("spaces", (n_slots * SLOT_BYTES) as u64, BufferUsages::UNIFORM | BufferUsages::COPY_DST)
}

fn table(gpu: &Gpu, n_lines: u32) -> wgpu::Texture {
    gpu.image("shadings", [TABLE_WIDTH as u32, n_lines], TextureFormat::Rgba32Uint)
}
