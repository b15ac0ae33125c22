//! The pipelines of quads and screen effects. That of a shader is compiled when it is first drawn, or warmed.
//!
//! Should a driver refuse a shader that was valid, its last good pipeline stays, or else it is drawn as no shader.

use rustc_hash::FxHashMap;
use sente_kernel::{Error, error};
use wgpu::{BlendComponent, BlendFactor, TextureFormat};

use super::device::Gpu;
use crate::Instance;
use crate::shaders::{self, PLACEMENT_WGSL, ShaderId, Shaders};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Quads { shader: Option<ShaderId>, multiplies: bool, is_lit: bool },
    Screen { shader: ShaderId, format: TextureFormat },
    LayOver,
}

impl Key {
    fn shader(self) -> Option<ShaderId> {
        match self {
            Self::Quads { shader, .. } => shader,
            Self::Screen { shader, .. } => Some(shader),
            Self::LayOver => None,
        }
    }

    fn plain(mut self) -> Self {
        match &mut self {
            Self::Quads { shader, .. } => *shader = None,
            Self::Screen { shader, .. } => *shader = ShaderId::COPY,
            Self::LayOver => {}
        }
        self
    }
}

pub(super) struct Pipelines {
    /// Of what quads are drawn on.
    format: TextureFormat,
    /// Without the lights' group, and with it.
    quads_layouts: [wgpu::PipelineLayout; 2],
    screen_layout: wgpu::PipelineLayout,
    /// With the revision of the shader that was last tried.
    compiled: FxHashMap<Key, (u32, wgpu::RenderPipeline)>,
    pub faults: Vec<Error>,
}

impl Pipelines {
    pub fn new(gpu: &Gpu, format: TextureFormat, [shared, input, lights]: [&wgpu::BindGroupLayout; 3]) -> Self {
        let layout = |bind_group_layouts: &[_]| {
            gpu.device
                .create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() })
        };
        let quads_layouts = [layout(&[Some(shared)]), layout(&[shared, lights].map(Some))];
        let screen_layout = layout(&[shared, input, input].map(Some));
        Self { format, quads_layouts, screen_layout, compiled: FxHashMap::default(), faults: Vec::new() }
    }

    /// Compiles all that draw with a shader, or with none, so that they hold up no later frame.
    pub fn warm(&mut self, gpu: &Gpu, shaders: &Shaders, shader: Option<ShaderId>) {
        let quads = |[multiplies, is_lit]: [bool; 2]| Key::Quads { shader, multiplies, is_lit };
        let keys = [[false, false], [true, false], [false, true], [true, true]].map(quads);
        let screen = Key::Screen { shader: shader.unwrap_or(ShaderId::COPY), format: self.format };
        for key in keys.into_iter().chain([screen, Key::LayOver]) {
            self.get(gpu, shaders, key);
        }
    }

    pub fn n_compiled(&self) -> usize {
        self.compiled.len()
    }

    /// To draw another game, whose ids stand for other shaders.
    pub fn forget_shaders(&mut self) {
        self.compiled.retain(|key, _| *key == key.plain());
    }

    pub fn get(&mut self, gpu: &Gpu, shaders: &Shaders, key: Key) -> wgpu::RenderPipeline {
        let shader = key.shader().and_then(|id| shaders.get(id));
        let revision = shader.map_or(0, |shader| shader.revision);
        let last_good = match self.compiled.get(&key) {
            Some((tried, pipeline)) if *tried == revision => return pipeline.clone(),
            older => older.map(|(_, pipeline)| pipeline.clone()),
        };
        let pipeline = match shader {
            Some(shader) if key != key.plain() => {
                gpu.attempt(|| self.compile(gpu, key, Some(&shader.wgsl))).unwrap_or_else(|cause| {
                    self.faults.push(error!(Unsupported, "the GPU refused the shader '{}': {cause}", shader.name));
                    last_good.unwrap_or_else(|| self.get(gpu, shaders, key.plain()))
                })
            }
            _ => self.compile(gpu, key, shader.map(|shader| &*shader.wgsl)),
        };
        self.compiled.insert(key, (revision, pipeline.clone()));
        pipeline
    }

    fn compile(&self, gpu: &Gpu, key: Key, shader: Option<&str>) -> wgpu::RenderPipeline {
        let instances = [Some(wgpu::VertexBufferLayout {
            array_stride: size_of::<Instance>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![
                0 => Float32x2, 1 => Float32x2, 2 => Float32, 3 => Unorm8x4, 4 => Uint32x2, 5 => Uint32, 6 => Uint32,
            ],
        })];
        let (code, layout, buffers, target) = match key {
            Key::Quads { multiplies, is_lit, .. } => {
                let quads = [PLACEMENT_WGSL, include_str!("quads.wgsl"), crate::lights::quad_wgsl(is_lit)].concat();
                let code = match shader {
                    Some(shader) => shaders::for_quads(shader, &quads),
                    None => quads + include_str!("plain.wgsl"),
                };
                let src_factor = if multiplies { BlendFactor::Dst } else { BlendFactor::One };
                let color = BlendComponent { src_factor, ..BlendComponent::OVER };
                let blend = Some(wgpu::BlendState { color, alpha: BlendComponent::OVER });
                (
                    code,
                    &self.quads_layouts[usize::from(is_lit)],
                    &instances[..],
                    wgpu::ColorTargetState { blend, ..self.format.into() },
                )
            }
            Key::Screen { format, .. } => {
                (shaders::for_screen(shader.unwrap_or_default()), &self.screen_layout, &[][..], format.into())
            }
            Key::LayOver => {
                let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
                let target = wgpu::ColorTargetState { blend, ..self.format.into() };
                (include_str!("lay_over.wgsl").to_owned(), &self.screen_layout, &[][..], target)
            }
        };
        let source = wgpu::ShaderSource::Wgsl(code.into());
        let module = &gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let options = wgpu::PipelineCompilationOptions::default;
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(layout),
            vertex: wgpu::VertexState { module, entry_point: None, compilation_options: options(), buffers },
            primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
            depth_stencil: None,
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: options(),
                targets: &[Some(target)],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}
