//! The two pipelines that draw quads, and what they are bound to.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use wgpu::{BindingResource, BindingType, BlendFactor, BufferUsages};

use super::atlas::Atlas;
use super::device::Gpu;
use crate::Instance;
use crate::batching::{Draw, Space};

/// The largest alignment that a device may ask of a uniform.
const SLOT_BYTES: usize = 256;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct FrameUniform {
    pub view_px: Vec2,
    pub target_px: Vec2,
    pub is_smooth: u32,
}

pub(super) struct QuadPass {
    over: wgpu::RenderPipeline,
    multiply: wgpu::RenderPipeline,
    layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
    /// A slot for the frame, then one for each space.
    uniforms: wgpu::Buffer,
    slots: Vec<[u8; SLOT_BYTES]>,
    bindings: Option<wgpu::BindGroup>,
}

impl QuadPass {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let device = &gpu.device;
        let uniform = |has_dynamic_offset| BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset,
            min_binding_size: None,
        };
        let texture =
            |sample_type, view_dimension| BindingType::Texture { sample_type, view_dimension, multisampled: false };
        let types = [
            uniform(false),
            uniform(true),
            texture(wgpu::TextureSampleType::Float { filterable: true }, wgpu::TextureViewDimension::D2Array),
            texture(wgpu::TextureSampleType::Uint, wgpu::TextureViewDimension::D2),
            BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
        ];
        let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
        let entry = |(binding, ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
        let entries: Vec<_> = (0..).zip(types).map(entry).collect();
        let layout =
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries });
        let pipeline_layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&layout)],
            ..Default::default()
        });
        let module = device.create_shader_module(wgpu::include_wgsl!("quads.wgsl"));
        let pipeline = |src_factor| pipeline(device, &pipeline_layout, &module, format, src_factor);
        let linear = wgpu::FilterMode::Linear;
        let sampler = wgpu::SamplerDescriptor { mag_filter: linear, min_filter: linear, ..Default::default() };
        Self {
            over: pipeline(BlendFactor::One),
            multiply: pipeline(BlendFactor::Dst),
            layout,
            sampler: device.create_sampler(&sampler),
            uniforms: uniforms(gpu, 64),
            slots: Vec::with_capacity(64),
            bindings: None,
        }
    }

    /// Call when the atlas has replaced a texture.
    pub fn unbind(&mut self) {
        self.bindings = None;
    }

    pub fn prepare(&mut self, gpu: &Gpu, atlas: &Atlas, frame: &FrameUniform, spaces: &[Space]) {
        self.slots.clear();
        self.slots.resize(1 + spaces.len(), [0; SLOT_BYTES]);
        let values = std::iter::once(bytemuck::bytes_of(frame)).chain(spaces.iter().map(bytemuck::bytes_of));
        self.slots.iter_mut().zip(values).for_each(|(slot, value)| slot[..value.len()].copy_from_slice(value));
        if (self.slots.len() * SLOT_BYTES) as u64 > self.uniforms.size() {
            (self.uniforms, self.bindings) = (uniforms(gpu, self.slots.len() * 2), None);
        }
        gpu.queue.write_buffer(&self.uniforms, 0, self.slots.as_flattened());

        self.bindings.get_or_insert_with(|| {
            let size = wgpu::BufferSize::new(SLOT_BYTES as u64);
            let slot = || BindingResource::Buffer(wgpu::BufferBinding { buffer: &self.uniforms, offset: 0, size });
            let views = [&atlas.pages, &atlas.directory].map(|texture| texture.create_view(&Default::default()));
            let [pages, directory] = views.each_ref().map(BindingResource::TextureView);
            let resources = [slot(), slot(), pages, directory, BindingResource::Sampler(&self.sampler)];
            let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
            let entries: Vec<_> = (0..).zip(resources).map(entry).collect();
            gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &self.layout,
                entries: &entries,
            })
        });
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, stream: &wgpu::Buffer, draws: &[Draw]) {
        pass.set_vertex_buffer(0, stream.slice(..));
        for draw in draws {
            pass.set_pipeline(if draw.multiplies { &self.multiply } else { &self.over });
            pass.set_bind_group(0, self.bindings.as_ref(), &[((1 + draw.space) * SLOT_BYTES) as u32]);
            pass.draw(0..4, draw.quads.clone());
        }
    }
}

fn uniforms(gpu: &Gpu, n_slots: usize) -> wgpu::Buffer {
    gpu.buffer("spaces", (n_slots * SLOT_BYTES) as u64, BufferUsages::UNIFORM | BufferUsages::COPY_DST)
}

fn pipeline(
    device: &wgpu::Device,
    layout: &wgpu::PipelineLayout,
    module: &wgpu::ShaderModule,
    format: wgpu::TextureFormat,
    src_factor: BlendFactor,
) -> wgpu::RenderPipeline {
    let instances = wgpu::VertexBufferLayout {
        array_stride: size_of::<Instance>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![
            0 => Float32x2, 1 => Float32x2, 2 => Float32, 3 => Unorm8x4, 4 => Uint16x4, 5 => Uint32,
        ],
    };
    let color = wgpu::BlendComponent { src_factor, ..wgpu::BlendComponent::OVER };
    let blend = Some(wgpu::BlendState { color, alpha: wgpu::BlendComponent::OVER });
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("quads"),
        layout: Some(layout),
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
            targets: &[Some(wgpu::ColorTargetState { format, blend, write_mask: wgpu::ColorWrites::ALL })],
        }),
        multiview_mask: None,
        cache: None,
    })
}
