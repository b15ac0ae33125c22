//! All that lives on one device, and the way of one view through it. A lost device takes it along, and a new one is
//! made from what the CPU has.

use glam::UVec2;
use sente_assets::Assets;
use sente_jobs::Jobs;
use sente_kernel::nodes::ImageId;
use sente_kernel::{Core, Result};
use sente_profiling::zone;

use super::atlas::Atlas;
use super::bindings::Bindings;
use super::canvases::{Canvas, Canvases};
use super::device::{Gpu, gpu_error};
use super::documents::DocumentPass;
use super::flight::{self, Flight};
use super::passes::Recording;
use super::pipelines::Pipelines;
use super::plan::{Earlier, Placed, Plan};
use super::{Drawn, submitting, waiting};
use crate::lights::LightPass;
use crate::{Instance, Stage};

const N_FRAMES_IN_FLIGHT: usize = 3;
const GLYPH_PAGE: u32 = 0;
/// A canvas that no frame has used for this many is let go.
const FRAMES_PER_SWEEP: u64 = 600;

pub(super) struct Painter {
    pub format: wgpu::TextureFormat,
    /// A software driver blocks in `submit` until the frame before is done, where the wait would pass for our work.
    is_software: bool,
    atlas: Atlas,
    bindings: Bindings,
    pub pipelines: Pipelines,
    canvases: Canvases,
    light_pass: LightPass,
    document_pass: Option<DocumentPass>,
    placed: Vec<Placed>,
    earlier: Earlier,
    /// The last frame, and the render target that gets it as the next one starts. So no pass reads what it draws on,
    /// and a frame that is drawn again for a screenshot comes out the same.
    kept: Option<(Canvas, ImageId)>,
    /// The oldest is first.
    flights: Vec<Flight>,
    pub gpu: Gpu,
}

impl Painter {
    pub fn new(gpu: Gpu, format: wgpu::TextureFormat) -> Self {
        let (info, bindings, canvases) = (gpu.adapter.get_info(), Bindings::new(&gpu), Canvases::new(&gpu, format));
        let light_pass = LightPass::new(&gpu, &bindings, format);
        Self {
            format,
            is_software: info.backend != wgpu::Backend::Noop && info.device_type == wgpu::DeviceType::Cpu,
            atlas: Atlas::new(&gpu),
            pipelines: Pipelines::new(&gpu, format, [&bindings.layout, &canvases.input_layout, light_pass.layout()]),
            bindings,
            canvases,
            light_pass,
            document_pass: None,
            placed: Vec::new(),
            earlier: Earlier::default(),
            kept: None,
            flights: Vec::new(),
            gpu,
        }
    }

    pub fn expect_streaming(&mut self) {
        self.atlas.staging = Some(super::staging::Staging::new(&self.gpu));
    }

    pub fn forget_game(&mut self) {
        let staging = self.atlas.staging.take();
        (self.atlas, self.kept, self.document_pass) = (Atlas::new(&self.gpu), None, None);
        self.atlas.staging = staging;
        self.bindings.unbind();
        self.pipelines.forget_shaders();
    }

    pub fn upload_textures(&mut self, stage: &mut Stage, assets: &Assets) -> Result<()> {
        let mut result = Ok(());
        if !self.atlas.is_current(&assets.images) {
            let _zone = zone!("upload images");
            result = self.atlas.update(&self.gpu, &assets.images);
            self.bindings.unbind();
        }
        stage.texts.glyphs.drain_new(|corner, size, texels| {
            submitting(|| self.atlas.write(&self.gpu, GLYPH_PAGE, corner, size, texels));
        });
        result
    }

    /// Call once a frame, after the textures and before the first view.
    pub fn begin_frame(&mut self, core: &Core) {
        if let Some((canvas, image)) = self.kept.take() {
            submitting(|| {
                let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
                let (frame, pages) = (canvas.paper.view.texture(), &self.atlas.pages);
                // The image may have changed its size since.
                let fits = |(.., corner, size): &(u32, UVec2, UVec2, UVec2)| {
                    (corner + size).cmple(canvas.paper.area.end).all()
                };
                for (page, to, from, size) in self.atlas.parts(image).filter(fits) {
                    let [from, to] = [(frame, from, 0), (pages, to, page)].map(|(texture, UVec2 { x, y }, z)| {
                        wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y, z }, ..texture.as_image_copy() }
                    });
                    encoder.copy_texture_to_texture(
                        from,
                        to,
                        wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
                    );
                }
                self.gpu.queue.submit([encoder.finish()]);
            });
        }
        if core.clock.frame.count.is_multiple_of(FRAMES_PER_SWEEP) {
            self.canvases.sweep();
        }
    }

    /// Each view is a submission of its own.
    pub fn render(
        &mut self,
        target: &wgpu::TextureView,
        stage: &Stage,
        core: &Core,
        jobs: &Jobs,
        drawn: &mut Drawn,
    ) -> Result<()> {
        let (gpu, list) = (&self.gpu, &stage.draw_list);
        let n_flights = if self.is_software { 1 } else { N_FRAMES_IN_FLIGHT * core.camera.rigs().len() };
        submitting(|| self.flights.resize_with(n_flights, || Flight::new(gpu)));
        let flight = &mut self.flights[0];
        // Retiring finished work is the CPU's time, and must not pass for waiting.
        submitting(|| gpu.device.poll(wgpu::PollType::Poll)).map_err(gpu_error)?;
        drawn.pass_ns = waiting(drawn, || flight.land(gpu))?;
        // The lights follow the quads in the same buffer.
        let quad_bytes = list.n_quads() as usize * size_of::<Instance>();
        let n_slots = list.n_quads() + stage.lights.upload_bytes().div_ceil(size_of::<Instance>()) as u32;
        let mut stream = submitting(|| flight.open(gpu, n_slots))?;
        {
            let _zone = zone!("upload");
            flight::gather(jobs, &stage.sources(), &list.pieces, stream.slice(..));
            stage.lights.upload(jobs, stream.slice(quad_bytes..));
        }

        submitting(|| {
            drop(stream);
            let mut plan = Plan::new(gpu, &mut self.canvases, target, stage, core);
            if core.camera.drawing == 0 {
                self.earlier.views.clear();
                self.earlier.ui = None;
            }
            plan.place(&mut self.bindings, &mut self.placed, stage, core.camera.size_px, &self.earlier);
            let has_shaders = plan.world.is_some() || list.draws.iter().any(|draw| draw.shader.is_some());
            self.bindings.upload(gpu, &self.atlas, &stage.table, has_shaders);
            let document_pass = (!stage.documents.quads.is_empty()).then(|| {
                let pass = self.document_pass.get_or_insert_with(|| DocumentPass::new(gpu, self.format));
                pass.upload(gpu, &self.atlas, &stage.documents, plan.target.area.size(), !stage.settings.snaps);
                &*pass
            });
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            let mut recording = Recording {
                gpu,
                stream: flight.take_off(&mut encoder, n_slots),
                encoder: &mut encoder,
                stopwatch: flight.stopwatch.as_ref(),
                pipelines: &mut self.pipelines,
                canvases: &mut self.canvases,
                bindings: &self.bindings,
                light_pass: &mut self.light_pass,
                document_pass,
                plan: &plan,
                earlier: &mut self.earlier,
                placed: &self.placed,
                stage,
                core,
            };
            self.kept = recording.record().zip(stage.post.render_target.map(|(image, _)| image));
            flight.submit(gpu, encoder);
        });
        self.flights.rotate_left(1);

        (drawn.sprites, drawn.particles, drawn.draw_calls) =
            (list.counts.sprites, stage.particles.n_live(), list.draws.len());
        (drawn.lights, drawn.shadow_segments) = (stage.lights.n_drawn(), stage.lights.n_shadow_segments());
        Ok(())
    }
}
