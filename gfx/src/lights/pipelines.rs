//! The pipelines of the lighting, and the layouts of what they read. All of it is group 1, as in the quad shader.

use wgpu::PrimitiveTopology::{TriangleList, TriangleStrip};
use wgpu::{BindingType, BlendComponent, BlendFactor, BlendOperation, TextureFormat};

use super::horizon::Segment;
use super::lamp::Lamp;
use crate::gpu::{Gpu, texture_binding};

pub(super) const ATLAS_FORMAT: TextureFormat = TextureFormat::Rg16Float;
pub(super) const MAP_FORMAT: TextureFormat = TextureFormat::Rgba16Float;

/// The part of the quad shader that lights a quad, or else leaves it as it is.
pub(crate) fn quad_wgsl(is_lit: bool) -> &'static str {
    const LIT: &str =
        concat!(include_str!("lighting.wgsl"), include_str!("receiving.wgsl"), include_str!("surface.wgsl"));
    if is_lit { LIT } else { include_str!("unlit.wgsl") }
}

const SHADOWS_WGSL: &str =
    concat!(include_str!("lighting.wgsl"), include_str!("bearing.wgsl"), include_str!("shadows.wgsl"));
const LIGHT_MAP_WGSL: &str = concat!(
    include_str!("../gpu/pictures.wgsl"),
    include_str!("lighting.wgsl"),
    include_str!("bearing.wgsl"),
    include_str!("light_map.wgsl")
);
const COMPOSITE_WGSL: &str =
    concat!(include_str!("lighting.wgsl"), include_str!("receiving.wgsl"), include_str!("composite.wgsl"));

pub(super) struct Layouts {
    pub globals: wgpu::BindGroupLayout,

    /// The globals and the shadow atlas.
    pub casting: wgpu::BindGroupLayout,
    /// The globals, the light map with its sampler, and the table of materials.
    pub receiving: wgpu::BindGroupLayout,
}

impl Layouts {
    pub fn new(gpu: &Gpu) -> Self {
        let ty = wgpu::BufferBindingType::Uniform;
        let uniform = BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let float = wgpu::TextureSampleType::Float { filterable: true };
        let [flat, layered] = [false, true].map(|is_array| texture_binding(float, is_array));
        let table = texture_binding(wgpu::TextureSampleType::Uint, false);
        let sampler = BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        Self {
            globals: gpu.layout(&[uniform]),

            casting: gpu.layout(&[uniform, flat]),
            receiving: gpu.layout(&[uniform, layered, sampler, table]),
        }
    }
}

pub(super) struct Pipelines {
    pub shadows: wgpu::RenderPipeline,
    /// For two planes, and for three.
    pub light_map: [wgpu::RenderPipeline; 2],
    pub ambient_only: wgpu::RenderPipeline,
    pub shade: wgpu::RenderPipeline,
    pub glow: wgpu::RenderPipeline,
}

impl Pipelines {
    /// `format` is that of the world's target, and `pictures` the layout of the group that has the image atlas.
    pub fn new(
        device: &wgpu::Device,
        layouts: &Layouts,
        pictures: &wgpu::BindGroupLayout,
        format: TextureFormat,
    ) -> Self {
        use BlendFactor::{Dst, One, OneMinusSrc, SrcAlpha, Zero};
        use BlendOperation::{Add, Min};

        let compile = |label, source: &str, bind_group_layouts: &[_]| {
            let source = wgpu::ShaderSource::Wgsl(source.into());
            let layout = wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() };
            let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source });
            (module, device.create_pipeline_layout(&layout))
        };
        let pipeline = |(module, layout): &(_, _), fragment, buffers: &[_], topology, targets: &[_]| {
            let (entry_point, options) = (Some(fragment), wgpu::PipelineCompilationOptions::default);
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some("lights"),
                layout: Some(layout),
                vertex: wgpu::VertexState { module, entry_point: None, compilation_options: options(), buffers },
                primitive: wgpu::PrimitiveState { topology, ..Default::default() },
                depth_stencil: None,
                multisample: Default::default(),
                fragment: Some(wgpu::FragmentState { module, entry_point, compilation_options: options(), targets }),
                multiview_mask: None,
                cache: None,
            })
        };
        let shadows = compile("shadows", SHADOWS_WGSL, &[None, Some(&layouts.globals)]);

        let light_map = compile("light map", LIGHT_MAP_WGSL, &[Some(pictures), Some(&layouts.casting)]);
        let composite = compile("composite", COMPOSITE_WGSL, &[None, Some(&layouts.receiving)]);

        let segment = wgpu::vertex_attr_array![0 => Float32x4, 1 => Uint16x2];
        let lamp = wgpu::vertex_attr_array![
            0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32x4, 4 => Float32x4, 5 => Float32x4,
            6 => Float32x4, 7 => Float32x2, 8 => Uint16x4, 9 => Uint32,
        ];
        let (segments, lamps) = (per_instance::<Segment>(&segment), per_instance::<Lamp>(&lamp));
        let blend = |src_factor, dst_factor, operation| BlendComponent { src_factor, dst_factor, operation };
        let target = |format: TextureFormat, color, alpha| {
            Some(wgpu::ColorTargetState { blend: Some(wgpu::BlendState { color, alpha }), ..format.into() })
        };
        let (sum, kept) = (blend(One, One, Add), blend(Zero, One, Add));
        let nearest = [target(ATLAS_FORMAT, blend(One, One, Min), kept)];
        let sums = [(); 3].map(|()| target(MAP_FORMAT, sum, sum));
        let multiply = [target(format, blend(Dst, SrcAlpha, Add), kept)];
        let screen = [target(format, blend(One, OneMinusSrc, Add), kept)];
        Self {
            shadows: pipeline(&shadows, "fragment", &segments, TriangleList, &nearest),
            light_map: [("undirected", 2), ("directed", 3)]
                .map(|(fragment, n_planes)| pipeline(&light_map, fragment, &lamps, TriangleStrip, &sums[..n_planes])),
            ambient_only: pipeline(&composite, "ambient_only", &[], TriangleList, &multiply),
            shade: pipeline(&composite, "shade", &[], TriangleList, &multiply),
            glow: pipeline(&composite, "glow", &[], TriangleList, &screen),
        }
    }
}

fn per_instance<T>(attributes: &[wgpu::VertexAttribute]) -> [Option<wgpu::VertexBufferLayout<'_>>; 1] {
    let step_mode = wgpu::VertexStepMode::Instance;
    [Some(wgpu::VertexBufferLayout { array_stride: size_of::<T>() as u64, step_mode, attributes })]
}
