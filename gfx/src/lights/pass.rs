//! The GPU side of lighting: one draw for all shadows, one for all lights, and two to lay them over the world.
//!
//! Textures are made when a scene first needs them, so an unlit game has none.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2, Vec3};
use sente_kernel::camera::{Camera, View};
use wgpu::{BlendComponent, BlendFactor, BlendOperation, BufferUsages, TextureFormat};

use super::Lights;
use super::frame::Lamp;
use super::horizon::Segment;
use crate::per_view::PerView;

/// `common.wgsl` has the same figure.
const N_ANGLES: u32 = 1024;
const ATLAS_FORMAT: TextureFormat = TextureFormat::Rg16Float;
const MAP_FORMAT: TextureFormat = TextureFormat::Rgba16Float;
/// Farther than any light reaches.
const NO_SHADOW: wgpu::Color = wgpu::Color { r: 2.0, g: 2.0, b: 0.0, a: 0.0 };

#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
struct Globals {
    unlit: Vec3,
    n_rows: f32,
    turn: Vec2,
    to_clip: Vec2,
}

/// Textures that one pass draws and the next reads.
struct Targets<const N: usize> {
    size: UVec2,
    views: [wgpu::TextureView; N],
    group: wgpu::BindGroup,
}

pub struct LightPass {
    shadows: wgpu::RenderPipeline,
    light_map: wgpu::RenderPipeline,
    ambient_only: wgpu::RenderPipeline,
    shade: wgpu::RenderPipeline,
    glow: wgpu::RenderPipeline,
    sampler: wgpu::Sampler,
    globals: Globals,
    globals_buffer: wgpu::Buffer,
    globals_group: wgpu::BindGroup,
    atlas: Option<Targets<1>>,
    maps: PerView<Option<Targets<2>>>,
}

fn layout(device: &wgpu::Device, types: &[wgpu::BindingType]) -> wgpu::BindGroupLayout {
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let entries: Vec<_> = (0..)
        .zip(types)
        .map(|(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None })
        .collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some("lights"), entries: &entries })
}

fn bind<'a>(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some("lights"), layout, entries: &entries })
}

/// Blends the colour as told, and leaves the alpha.
fn target(
    format: TextureFormat,
    [src_factor, dst_factor]: [BlendFactor; 2],
    operation: BlendOperation,
) -> Option<wgpu::ColorTargetState> {
    let color = BlendComponent { src_factor, dst_factor, operation };
    let alpha = BlendComponent { src_factor: BlendFactor::Zero, dst_factor: BlendFactor::One, ..BlendComponent::OVER };
    Some(wgpu::ColorTargetState { blend: Some(wgpu::BlendState { color, alpha }), ..format.into() })
}

fn per_instance<T>(attributes: &[wgpu::VertexAttribute]) -> [Option<wgpu::VertexBufferLayout<'_>>; 1] {
    let step_mode = wgpu::VertexStepMode::Instance;
    [Some(wgpu::VertexBufferLayout { array_stride: size_of::<T>() as u64, step_mode, attributes })]
}

impl<const N: usize> Targets<N> {
    fn new(
        device: &wgpu::Device,
        size: UVec2,
        format: TextureFormat,
        reader: &wgpu::RenderPipeline,
        sampler: Option<&wgpu::Sampler>,
    ) -> Self {
        let descriptor = wgpu::TextureDescriptor {
            label: Some("lights"),
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
            texture_binding_view_dimension: None,
        };
        let views = std::array::from_fn(|_| device.create_texture(&descriptor).create_view(&Default::default()));
        let resources =
            views.iter().map(wgpu::BindingResource::TextureView).chain(sampler.map(wgpu::BindingResource::Sampler));
        Self { size, group: bind(device, &reader.get_bind_group_layout(1), resources), views }
    }

    fn begin<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        label: &str,
        clear: wgpu::Color,
    ) -> wgpu::RenderPass<'a> {
        let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(clear), store: wgpu::StoreOp::Store };
        let attach =
            |view| Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops });
        let color_attachments = &self.views.each_ref().map(attach);
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments,
            ..Default::default()
        })
    }
}

impl LightPass {
    /// Compiles every pipeline. `format` is that of the world's target.
    pub fn new(device: &wgpu::Device, format: TextureFormat) -> Self {
        use BlendFactor::{Dst, One, OneMinusSrc, SrcAlpha};
        use BlendOperation::{Add, Min};
        use wgpu::PrimitiveTopology::{TriangleList, TriangleStrip};

        let uniform = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let texture = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let sampler = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let globals_layout = layout(device, &[uniform]);
        let (atlas_layout, maps_layout) = (layout(device, &[texture]), layout(device, &[texture, texture, sampler]));

        let compile = |label, source: &str| {
            let source = wgpu::ShaderSource::Wgsl([include_str!("common.wgsl"), source].concat().into());
            device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source })
        };
        let pipeline = |module: &_, fragment, input: Option<&_>, buffers: &[_], topology, targets: &[_]| {
            let bind_group_layouts = &[Some(&globals_layout), input][..1 + usize::from(input.is_some())];
            let layout = wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() };
            let (entry_point, options) = (Some(fragment), wgpu::PipelineCompilationOptions::default);
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some("lights"),
                layout: Some(&device.create_pipeline_layout(&layout)),
                vertex: wgpu::VertexState { module, entry_point: None, compilation_options: options(), buffers },
                primitive: wgpu::PrimitiveState { topology, ..Default::default() },
                depth_stencil: None,
                multisample: Default::default(),
                fragment: Some(wgpu::FragmentState { module, entry_point, compilation_options: options(), targets }),
                multiview_mask: None,
                cache: None,
            })
        };
        let shadows = compile("shadows", include_str!("shadows.wgsl"));
        let light_map = compile("light map", include_str!("light_map.wgsl"));
        let composite = compile("composite", include_str!("composite.wgsl"));
        let segment = wgpu::vertex_attr_array![0 => Float32x4, 1 => Uint16x2];
        let lamp = wgpu::vertex_attr_array![
            0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32x4, 4 => Float32x3, 5 => Float32x3
        ];
        let (segments, lamps) = (per_instance::<Segment>(&segment), per_instance::<Lamp>(&lamp));
        let nearest = [target(ATLAS_FORMAT, [One, One], Min)];
        let sums = [(); 2].map(|()| target(MAP_FORMAT, [One, One], Add));
        let (multiply, screen) = ([target(format, [Dst, SrcAlpha], Add)], [target(format, [One, OneMinusSrc], Add)]);

        let globals_buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("lights"),
            size: size_of::<Globals>() as u64,
            usage: BufferUsages::UNIFORM | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let linear = wgpu::FilterMode::Linear;
        Self {
            shadows: pipeline(&shadows, "fragment", None, &segments, TriangleList, &nearest),
            light_map: pipeline(&light_map, "fragment", Some(&atlas_layout), &lamps, TriangleStrip, &sums),
            ambient_only: pipeline(&composite, "ambient_only", None, &[], TriangleList, &multiply),
            shade: pipeline(&composite, "shade", Some(&maps_layout), &[], TriangleList, &multiply),
            glow: pipeline(&composite, "glow", Some(&maps_layout), &[], TriangleList, &screen),
            sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: linear,
                min_filter: linear,
                ..Default::default()
            }),
            globals: Globals::zeroed(),
            globals_group: bind(device, &globals_layout, [globals_buffer.as_entire_binding()]),
            globals_buffer,
            atlas: None,
            maps: PerView::default(),
        }
    }

    pub(crate) fn turn_to(&mut self, camera: &Camera) {
        self.maps.turn_to(camera);
    }

    /// Renders the light maps, at half the size of the target. Call it before the pass that draws the world.
    /// `buffer` holds what `Lights::upload` wrote, from byte `start`.
    pub(crate) fn render(
        &mut self,
        (device, queue): (&wgpu::Device, &wgpu::Queue),
        encoder: &mut wgpu::CommandEncoder,
        lights: &Lights,
        (buffer, start): (&wgpu::Buffer, u64),
        view: &View,
        target_px: UVec2,
    ) {
        let stats = lights.stats();
        if stats.lights == 0 && lights.ambient.is_none() {
            return;
        }
        if stats.lights > 0 {
            self.fit_targets(device, stats.shadowed as u32, target_px);
        }
        let globals = Globals {
            unlit: lights.unlit(),
            n_rows: self.atlas.as_ref().map_or(1.0, |atlas| atlas.size.y as f32),
            turn: view.rotation.inverse().apply(Vec2::X),
            to_clip: Vec2::new(2.0, -2.0) * view.zoom / view.size_px,
        };
        if std::mem::replace(&mut self.globals, globals) != globals {
            queue.write_buffer(&self.globals_buffer, 0, bytemuck::bytes_of(&globals));
        }
        if stats.lights == 0 {
            return;
        }
        let (Some(atlas), Some(maps)) = (&self.atlas, &*self.maps) else { return };
        if stats.segments > 0 {
            let mut pass = atlas.begin(encoder, "shadows", NO_SHADOW);
            pass.set_pipeline(&self.shadows);
            pass.set_bind_group(0, &self.globals_group, &[]);
            pass.set_vertex_buffer(0, buffer.slice(start + lights.lamp_bytes() as u64..));
            pass.draw(0..12, 0..stats.segments as u32);
        }
        let mut pass = maps.begin(encoder, "light map", wgpu::Color::TRANSPARENT);
        pass.set_pipeline(&self.light_map);
        pass.set_bind_group(0, &self.globals_group, &[]);
        pass.set_bind_group(1, &atlas.group, &[]);
        pass.set_vertex_buffer(0, buffer.slice(start..));
        pass.draw(0..4, 0..stats.lights as u32);
    }

    fn fit_targets(&mut self, device: &wgpu::Device, n_rows: u32, target_px: UVec2) {
        let n_rows = n_rows.max(64).next_power_of_two().min(device.limits().max_texture_dimension_2d);
        if self.atlas.as_ref().is_none_or(|atlas| atlas.size.y < n_rows) {
            self.atlas = Some(Targets::new(device, UVec2::new(N_ANGLES, n_rows), ATLAS_FORMAT, &self.light_map, None));
        }
        let size = ((target_px + 1) / 2).max(UVec2::ONE);
        if self.maps.as_ref().is_none_or(|maps| maps.size != size) {
            *self.maps = Some(Targets::new(device, size, MAP_FORMAT, &self.shade, Some(&self.sampler)));
        }
    }

    /// Darkens and lights what `pass` has drawn so far.
    pub fn composite(&self, pass: &mut wgpu::RenderPass<'_>, lights: &Lights) {
        let maps = self.maps.as_ref().filter(|_| lights.n_drawn() > 0);
        let steps: &[_] = match maps {
            Some(_) => &[&self.shade, &self.glow],
            None if lights.ambient.is_some() => &[&self.ambient_only],
            None => return,
        };
        pass.set_bind_group(0, &self.globals_group, &[]);
        if let Some(maps) = maps {
            pass.set_bind_group(1, &maps.group, &[]);
        }
        for step in steps {
            pass.set_pipeline(step);
            pass.draw(0..3, 0..1);
        }
    }
}
