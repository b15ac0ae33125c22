//! The GPU side of lighting: a draw for all shadows, one for each group of lights, and two to lay them on the world.
//!
//! Textures grow when a scene first needs them, so those of an unlit game stay a texel large.

use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec2, Vec3};
use sente_kernel::camera::{Camera, View};
use sente_kernel::tiles::Revision;
use wgpu::BindingResource::{Sampler, TextureView};
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use super::pipelines::{ATLAS_FORMAT, Layouts, MAP_FORMAT, Pipelines};
use super::surfaces::Table;
use super::{Lights, MAX_LAYER_SETS};
use crate::gpu::{Bindings, Gpu};
use crate::per_view::PerView;

/// `surface.wgsl` has the same figure.
const TABLE_WIDTH: u32 = 1024;
/// Farther than any light reaches.
const NO_SHADOW: wgpu::Color = wgpu::Color { r: 2.0, g: 2.0, b: 0.0, a: 0.0 };
const DRAWN_AND_READ: TextureUsages = TextureUsages::RENDER_ATTACHMENT.union(TextureUsages::TEXTURE_BINDING);

/// `lighting.wgsl` has the same layout, and says what each is.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
struct Globals {
    unlit: Vec3,
    n_rows: f32,
    turn: Vec2,
    to_clip: Vec2,
    layer_sets: [u32; MAX_LAYER_SETS],
    n_groups: u32,
    n_planes: u32,
    n_rays: f32,
    default_mask: u32,
    first_surface: u32,
    padding: [u32; 3],
}

struct ShadowAtlas {
    size: UVec2,
    view: wgpu::TextureView,
    group: wgpu::BindGroup,
}

struct LightMap {
    texture: wgpu::Texture,
    planes: Vec<wgpu::TextureView>,
    /// None after the table has been replaced.
    group: Option<wgpu::BindGroup>,
}

pub(crate) struct LightPass {
    layouts: Layouts,
    pipelines: Pipelines,
    sampler: wgpu::Sampler,
    globals: Globals,
    globals_buffer: wgpu::Buffer,
    globals_group: wgpu::BindGroup,
    table: wgpu::Texture,
    table_source: Option<[Revision; 2]>,

    atlas: Option<ShadowAtlas>,
    maps: PerView<Option<LightMap>>,
}

fn whole(texture: &wgpu::Texture) -> wgpu::TextureView {
    texture.create_view(&Default::default())
}

fn table(gpu: &Gpu, n_rows: u32) -> wgpu::Texture {
    gpu.image("materials", [TABLE_WIDTH, n_rows], TextureFormat::Rgba32Uint)
}

fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    label: &str,
    views: &[wgpu::TextureView],
    clear: wgpu::Color,
) -> wgpu::RenderPass<'a> {
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(clear), store: wgpu::StoreOp::Store };
    let attach = |view| wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
    let color_attachments = &[0, 1, 2].map(|index| views.get(index).map(attach))[..views.len()];
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some(label),
        color_attachments,
        ..Default::default()
    })
}

impl LightPass {
    /// Compiles every pipeline. `format` is that of the world's target.
    pub fn new(gpu: &Gpu, bindings: &Bindings, format: TextureFormat) -> Self {
        let layouts = Layouts::new(gpu);
        let usage = BufferUsages::UNIFORM | BufferUsages::COPY_DST;
        let globals_buffer = gpu.buffer("lights", size_of::<Globals>() as u64, usage);
        let linear = wgpu::FilterMode::Linear;
        let sampler = wgpu::SamplerDescriptor { mag_filter: linear, min_filter: linear, ..Default::default() };
        Self {
            pipelines: Pipelines::new(&gpu.device, &layouts, &bindings.layout, format),
            sampler: gpu.device.create_sampler(&sampler),
            globals: Globals::zeroed(),
            globals_group: gpu.bind(&layouts.globals, [globals_buffer.as_entire_binding()]),
            globals_buffer,
            layouts,
            table: table(gpu, 1),
            table_source: None,

            atlas: None,
            maps: PerView::default(),
        }
    }

    /// Of group 1 in the quad shader.
    pub fn layout(&self) -> &wgpu::BindGroupLayout {
        &self.layouts.receiving
    }

    /// It is there after [`render`](Self::render).
    pub fn group(&self) -> Option<&wgpu::BindGroup> {
        self.maps.as_ref()?.group.as_ref()
    }

    pub fn turn_to(&mut self, camera: &Camera) {
        self.maps.turn_to(camera);
    }

    /// Renders the light map. Call it before the pass that draws the world. `buffer` holds what `Lights::upload`
    /// wrote, from byte `start`.
    pub fn render(
        &mut self,
        (gpu, bindings): (&Gpu, &Bindings),
        encoder: &mut wgpu::CommandEncoder,
        lights: &Lights,
        (buffer, start): (&wgpu::Buffer, u64),
        view: &View,
        target_px: UVec2,
    ) {
        let (stats, sets, table) = (lights.stats(), &lights.frame.cull.layer_sets, &lights.surfaces.table);
        let n_planes = 2 + usize::from(table.has_normals && lights.quality.has_normals);
        if lights.is_per_surface() {
            self.upload_table(gpu, table);
        }
        if stats.lights > 0 {
            self.fit_atlas(gpu, lights.quality.n_rays, stats.shadowed as u32);
        }
        let size = (target_px.as_vec2() * lights.quality.resolution).ceil().as_uvec2().max(UVec2::ONE);
        self.fit_map(gpu, size, (sets.len() * n_planes) as u32);
        let globals = Globals {
            unlit: lights.unlit(),
            n_rows: self.atlas.as_ref().map_or(1.0, |atlas| atlas.size.y as f32),
            turn: view.rotation.inverse().apply(Vec2::X),
            to_clip: Vec2::new(2.0, -2.0) * view.zoom / view.size_px,
            layer_sets: std::array::from_fn(|group| sets.get(group).copied().unwrap_or(0)),
            n_groups: sets.len() as u32,
            n_planes: n_planes as u32,
            n_rays: lights.quality.n_rays as f32,
            default_mask: lights.surfaces.default_mask(),
            first_surface: table.first_surface,
            padding: [0; 3],
        };
        if std::mem::replace(&mut self.globals, globals) != globals {
            gpu.queue.write_buffer(&self.globals_buffer, 0, bytemuck::bytes_of(&globals));
        }

        let (Some(atlas), Some(map)) = (&self.atlas, &*self.maps) else { return };
        if stats.segments > 0 {
            let mut pass = begin(encoder, "shadows", std::slice::from_ref(&atlas.view), NO_SHADOW);
            pass.set_pipeline(&self.pipelines.shadows);
            pass.set_bind_group(1, &self.globals_group, &[]);
            pass.set_vertex_buffer(0, buffer.slice(start + lights.lamp_bytes() as u64..));
            pass.draw(0..12, 0..stats.segments as u32);
        }
        for (group, planes) in (0..globals.n_groups).zip(map.planes.chunks(n_planes)) {
            let mut pass = begin(encoder, "light map", planes, wgpu::Color::TRANSPARENT);
            pass.set_pipeline(&self.pipelines.light_map[n_planes - 2]);
            bindings.set(&mut pass, 0);
            pass.set_bind_group(1, &atlas.group, &[]);
            pass.set_vertex_buffer(0, buffer.slice(start..));
            pass.draw(4 * group..4 * group + 4, 0..stats.lights as u32);
        }
    }

    fn upload_table(&mut self, gpu: &Gpu, source: &Table) {
        if std::mem::replace(&mut self.table_source, source.source) == source.source {
            return;
        }
        let n_rows = (source.texels.len() as u32).div_ceil(TABLE_WIDTH);
        if n_rows > self.table.height() {
            self.table = table(gpu, n_rows.next_power_of_two());
            self.maps.all_mut().iter_mut().flatten().for_each(|map| map.group = None);
        }
        for (y, row) in (0..).zip(source.texels.chunks(TABLE_WIDTH as usize)) {
            gpu.write(&self.table, y, row.len() as u32, bytemuck::cast_slice(row));
        }
    }

    fn fit_atlas(&mut self, gpu: &Gpu, n_rays: u32, n_rows: u32) {
        let n_rows = n_rows.max(64).next_power_of_two().min(gpu.device.limits().max_texture_dimension_2d);
        if self.atlas.as_ref().is_none_or(|atlas| atlas.size.x != n_rays || atlas.size.y < n_rows) {
            let view = whole(&gpu.texture("shadows", [n_rays, n_rows, 1], ATLAS_FORMAT, DRAWN_AND_READ));
            let group = gpu.bind(&self.layouts.casting, [self.globals_buffer.as_entire_binding(), TextureView(&view)]);
            self.atlas = Some(ShadowAtlas { size: UVec2::new(n_rays, n_rows), view, group });
        }
    }

    /// With no planes to draw, any map will do.
    fn fit_map(&mut self, gpu: &Gpu, size: UVec2, n_planes: u32) {
        let fits = |LightMap { texture, .. }: &LightMap| {
            let is_same_size = UVec2::new(texture.width(), texture.height()) == size;
            n_planes == 0 || (is_same_size && texture.depth_or_array_layers() >= n_planes)
        };
        self.maps.take_if(|map| !fits(map));
        let map = self.maps.get_or_insert_with(|| {
            let extent = if n_planes == 0 { [1, 1, 2] } else { [size.x, size.y, n_planes] };
            let texture = gpu.texture("light map", extent, MAP_FORMAT, DRAWN_AND_READ);
            let plane = |base_array_layer| {
                let (dimension, array_layer_count) = (Some(wgpu::TextureViewDimension::D2), Some(1));
                let descriptor = wgpu::TextureViewDescriptor {
                    dimension,
                    base_array_layer,
                    array_layer_count,
                    ..Default::default()
                };
                texture.create_view(&descriptor)
            };
            LightMap { planes: (0..extent[2]).map(plane).collect(), texture, group: None }
        });
        map.group.get_or_insert_with(|| {
            let (globals, [planes, table]) =
                (self.globals_buffer.as_entire_binding(), [&map.texture, &self.table].map(whole));
            gpu.bind(
                &self.layouts.receiving,
                [globals, TextureView(&planes), Sampler(&self.sampler), TextureView(&table)],
            )
        });
    }

    /// Darkens and lights what `pass` has drawn so far.
    pub fn composite(&self, pass: &mut wgpu::RenderPass<'_>, lights: &Lights) {
        let steps: &[_] = match lights.n_drawn() {
            1.. => &[&self.pipelines.shade, &self.pipelines.glow],
            0 if lights.ambient.is_some() => &[&self.pipelines.ambient_only],
            0 => return,
        };
        pass.set_bind_group(1, self.group(), &[]);
        for step in steps {
            pass.set_pipeline(step);
            pass.draw(0..3, 0..1);
        }
    }
}
