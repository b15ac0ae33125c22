//! The pass that draws UI documents: one call, with uploads only of what changed. It is made for the first of them.

use glam::UVec2;
use sente_ui::{DrawList, GLYPH_PAGE_SIDE_PX, Quad};
use wgpu::{BindingResource, BindingType, BufferUsages, TextureFormat};

use super::atlas::Atlas;
use super::bindings::texture_binding;
use super::canvases::{Paper, confine};
use super::device::Gpu;

/// In rows of the table. `documents.wgsl` has the same value.
const TABLE_WIDTH: usize = 1024;

pub(super) struct DocumentPass {
    pipeline: wgpu::RenderPipeline,
    layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
    screen: wgpu::Buffer,
    quads: wgpu::Buffer,
    table: wgpu::Texture,
    glyphs: wgpu::Texture,
    /// With the atlas directory that it binds, which is new whenever the pages are.
    group: Option<(wgpu::BindGroup, wgpu::Texture)>,
    /// Of the quads and of the glyphs that the GPU has.
    revisions: [Option<u64>; 2],
}

fn quad_buffer(gpu: &Gpu, n_bytes: usize) -> wgpu::Buffer {
    gpu.buffer("documents", n_bytes.next_power_of_two() as u64, BufferUsages::VERTEX | BufferUsages::COPY_DST)
}

fn table_texture(gpu: &Gpu, n_lines: usize) -> wgpu::Texture {
    gpu.image("document table", [TABLE_WIDTH as u32, n_lines.next_power_of_two() as u32], TextureFormat::Rgba32Float)
}

impl DocumentPass {
    pub fn new(gpu: &Gpu, format: TextureFormat) -> Self {
        use wgpu::TextureSampleType::{Float, Uint};
        let layout = gpu.layout(&[
            BindingType::Buffer {
                ty: wgpu::BufferBindingType::Uniform,
                has_dynamic_offset: false,
                min_binding_size: None,
            },
            texture_binding(Float { filterable: true }, true),
            texture_binding(Uint, false),
            BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
            texture_binding(Float { filterable: false }, false),
            texture_binding(Float { filterable: true }, false),
        ]);
        let source =
            wgpu::ShaderSource::Wgsl(concat!(include_str!("pictures.wgsl"), include_str!("documents.wgsl")).into());
        let module =
            &gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("documents"), source });
        let attributes =
            &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Unorm8x4, 4 => Uint32x4];
        let instances = wgpu::VertexBufferLayout {
            array_stride: size_of::<Quad>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes,
        };
        let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let groups = wgpu::PipelineLayoutDescriptor { bind_group_layouts: &[Some(&layout)], ..Default::default() };
        let pipeline = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("documents"),
            layout: Some(&gpu.device.create_pipeline_layout(&groups)),
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[Some(instances)],
            },
            primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
            depth_stencil: None,
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState { blend, ..format.into() })],
            }),
            multiview_mask: None,
            cache: None,
        });
        let (mag_filter, min_filter) = (wgpu::FilterMode::Linear, wgpu::FilterMode::Linear);
        Self {
            pipeline,
            layout,
            sampler: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter,
                min_filter,
                ..Default::default()
            }),
            screen: gpu.buffer("document screen", 16, BufferUsages::UNIFORM | BufferUsages::COPY_DST),
            quads: quad_buffer(gpu, size_of::<Quad>()),
            table: table_texture(gpu, 1),
            glyphs: gpu.image("document glyphs", [GLYPH_PAGE_SIDE_PX; 2], TextureFormat::R8Unorm),
            group: None,
            revisions: [None; 2],
        }
    }

    pub fn upload(&mut self, gpu: &Gpu, atlas: &Atlas, list: &DrawList, size_px: UVec2, is_smooth: bool) {
        let screen = [size_px.x as f32, size_px.y as f32, is_smooth.into(), 0.0];
        gpu.queue.write_buffer(&self.screen, 0, bytemuck::bytes_of(&screen));
        if self.revisions[0].replace(list.revision) != Some(list.revision) {
            self.upload_quads(gpu, list);
        }
        let (first_row, rows) = list.glyphs.rows_since(self.revisions[1].replace(list.glyphs.revision));
        if !rows.is_empty() {
            gpu.write(&self.glyphs, first_row, GLYPH_PAGE_SIDE_PX, rows);
        }
        if self.group.as_ref().is_none_or(|(_, directory)| *directory != atlas.directory) {
            let as_array = wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::D2Array),
                ..Default::default()
            };
            let pages = atlas.pages.create_view(&as_array);
            let [directory, table, glyphs] =
                [&atlas.directory, &self.table, &self.glyphs].map(|texture| texture.create_view(&Default::default()));
            let [pages, directory, table, glyphs] =
                [&pages, &directory, &table, &glyphs].map(BindingResource::TextureView);
            let resources = [
                self.screen.as_entire_binding(),
                pages,
                directory,
                BindingResource::Sampler(&self.sampler),
                table,
                glyphs,
            ];
            self.group = Some((gpu.bind(&self.layout, resources), atlas.directory.clone()));
        }
    }

    fn upload_quads(&mut self, gpu: &Gpu, list: &DrawList) {
        let (bytes, n_lines) = (bytemuck::cast_slice(&list.quads), list.table.len().div_ceil(TABLE_WIDTH));
        if bytes.len() as u64 > self.quads.size() {
            self.quads = quad_buffer(gpu, bytes.len());
        }
        if n_lines as u32 > self.table.height() {
            (self.table, self.group) = (table_texture(gpu, n_lines), None);
        }
        gpu.queue.write_buffer(&self.quads, 0, bytes);
        for (y, line) in (0..).zip(list.table.chunks(TABLE_WIDTH)) {
            gpu.write(&self.table, y, line.len() as u32, bytemuck::cast_slice(line));
        }
    }

    pub fn draw(&self, encoder: &mut wgpu::CommandEncoder, paper: &Paper, list: &DrawList) {
        let mut pass = paper.begin(encoder, "documents", None);
        confine(&mut pass, paper.area, paper.area);
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, self.group.as_ref().map(|(group, _)| group), &[]);
        pass.set_vertex_buffer(0, self.quads.slice(..));
        pass.draw(0..4, 0..list.quads.len() as u32);
    }
}
