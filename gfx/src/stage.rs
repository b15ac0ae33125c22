//! The graphics state, and the jobs that prepare a frame from it.

use glam::{UVec2, Vec2};
use sente_assets::Assets;
use sente_jobs::{Graph, Has, job};
use sente_kernel::{Core, Result, Row};
use serde::{Deserialize, Serialize};

use crate::batching::{Batches, Counts, Draw, DrawList, Sources};
use crate::fit::Fit;
use crate::fx::{self, Effects};
use crate::lights::{self, Lights};
use crate::moment::Moment;
use crate::particles::{self, Particles};
use crate::per_view::PerView;
use crate::settings::Lens;
use crate::shaders::{Param, ShaderId, Shaders, Table};
use crate::snap::Snapper;
use crate::tiles::Scenery;
use crate::{Accents, Overlays, Post, Settings, Sketches, Texts, Veil};

/// All of the graphics state that lives on the CPU.
#[derive(Default, Serialize, Deserialize)]
pub struct Stage {
    pub settings: Settings,
    pub accents: Accents,
    pub texts: Texts,
    pub lights: Lights,
    pub particles: Particles,
    pub fx: Effects,
    pub veil: Veil,
    /// The game's files and script define them.
    #[serde(skip)]
    pub shaders: Shaders,
    #[serde(skip)]
    pub post: Post,
    #[serde(skip)]
    pub sketches: Sketches,
    #[serde(skip)]
    pub overlays: Overlays,
    /// What the UI documents look like.
    #[serde(skip)]
    pub documents: sente_ui::DrawList,
    /// The size of what the renderer draws on. With none, that of the screen.
    #[serde(skip)]
    pub target_px: Option<UVec2>,
    /// Has the renderer destroy its device, to rehearse a loss.
    #[serde(skip)]
    pub loses_device: bool,
    /// The same for a window's surface.
    #[serde(skip)]
    pub loses_surface: bool,
    /// The renderer compiles these with the next frame.
    #[serde(skip)]
    pub shaders_to_warm: Vec<ShaderId>,
    /// How many the renderer has compiled for quads and screen effects.
    #[serde(skip)]
    pub n_pipelines: usize,
    /// The GPU's time for each pass of a recent frame, where it was measured.
    #[serde(skip)]
    pub pass_ns: Option<crate::PassTimes>,
    #[serde(skip)]
    snapper: PerView<Snapper>,
    #[serde(skip)]
    pub(crate) table: Table,
    #[serde(skip)]
    batches: Batches,
    #[serde(skip)]
    scenery: PerView<Scenery>,
    #[serde(skip)]
    pub(crate) counts: Counts,
    #[serde(skip)]
    pub(crate) draw_list: DrawList,
}

impl Stage {
    /// Call when a row is freed, or reset by a pool.
    pub fn remove_node(&mut self, row: Row) {
        self.lights.surfaces.release(self.accents.surface(row));
        self.accents.remove_node(row);
        self.texts.remove_node(row);
        self.lights.remove_node(row);
        self.particles.remove_node(row);
    }

    /// What no snapshot holds, and no job rebuilds, stays.
    pub fn restore_from(&mut self, mut restored: Stage) {
        restored.documents = std::mem::take(&mut self.documents);
        let Self { shaders, post, target_px, texts, .. } = std::mem::replace(self, restored);
        (self.shaders, self.post, self.target_px, self.texts.fonts) = (shaders, post, target_px, texts.fonts);
    }

    /// As [`Shaders::define`]. Whatever uses the shader goes on with the new one.
    pub fn define_shader(&mut self, name: &str, code: &str, file: &str, params: Vec<Param>) -> Result<()> {
        let (id, old) = self.shaders.define(name, code, file, params)?;
        let of_screen = self.post.effects.iter_mut().map(|effect| &mut effect.shading);
        for shading in self.accents.shadings.split_mut().1.iter_mut().chain(of_screen).filter(|it| it.shader == id) {
            shading.carry_over(&old, self.shaders.params_of(id));
        }
        Ok(())
    }

    /// The draw calls of the last frame, view by view.
    pub fn draws(&self) -> impl Iterator<Item = &Draw> {
        self.draw_list.earlier_draws.iter().chain(&self.draw_list.draws)
    }

    pub(crate) fn fit(&self, target_px: UVec2) -> Fit {
        Fit::new(&self.settings, &self.post, target_px)
    }

    /// Of the last frame, over all of its views.
    pub fn counts(&self) -> Counts {
        self.counts
    }

    pub(crate) fn sources(&self) -> Sources<'_> {
        Sources {
            batches: &self.batches,
            texts: &self.texts,
            particles: &self.particles,
            scenery: &self.scenery,
            sketch: &self.sketches.shown,
            overlays: &self.overlays,
            table: &self.table,
            veil: &self.veil,
        }
    }
}

pub fn add_tick_jobs<W: Has<Core> + Has<Stage> + 'static>(graph: &mut Graph<W>) {
    fx::add_tick_jobs(graph);
}

/// The transforms must be settled when these run.
pub fn add_frame_jobs<W: Has<Core> + Has<Stage> + Has<Assets> + 'static>(graph: &mut Graph<W>) {
    job!(graph, "lens", |_jobs,
                         settings: &mut Stage.settings,
                         snapper: &mut Stage.snapper,
                         post: &Stage.post,
                         target_px: &Stage.target_px,
                         core: &Core| {
        let screen_px = core.camera.size_px;
        let Fit { area, picture_px } = Fit::new(settings, post, target_px.unwrap_or(screen_px.as_uvec2()));
        let ratio = picture_px.as_vec2() / screen_px;
        snapper.turn_to(&core.camera);
        let shift = if settings.snaps { snapper.shift(core, ratio) } else { Vec2::ZERO };
        settings.lens = Lens { shift, pixel_ratio: ratio.y, ui_pixel_ratio: area.size().y as f32 / screen_px.y };
    });
    job!(graph, "shadings", |_jobs,
                             table: &mut Stage.table,
                             shaders: &Stage.shaders,
                             accents: &Stage.accents,
                             settings: &Stage.settings,
                             post: &Stage.post,
                             core: &Core| {
        table.fill(shaders, accents, post, core, &settings.view(core));
    });
    lights::add_frame_jobs(graph);
    particles::add_frame_jobs(graph);
    fx::add_frame_jobs(graph);
    job!(graph, "batching", |jobs,
                             batches: &mut Stage.batches,
                             accents: &Stage.accents,
                             settings: &Stage.settings,
                             core: &Core| {
        batches.fill(jobs, &Moment::new(core, accents, settings), core.nodes.slots.in_order(), &core.nodes.size);
    });
    job!(graph, "tiles", |_jobs,
                          scenery: &mut Stage.scenery,
                          accents: &Stage.accents,
                          settings: &Stage.settings,
                          core: &Core| {
        scenery.turn_to(&core.camera);
        scenery.fill(&Moment::new(core, accents, settings), &core.tilemaps, !core.camera.is_plain());
    });
    job!(graph, "text", |_jobs,
                         texts: &mut Stage.texts,
                         accents: &Stage.accents,
                         settings: &Stage.settings,
                         sketches: &Stage.sketches,
                         core: &Core| {
        texts.fill(&Moment::new(core, accents, settings), core, &sketches.shown.labels);
    });
    job!(graph, "draw list", |_jobs,
                              list: &mut Stage.draw_list,
                              batches: &Stage.batches,
                              texts: &Stage.texts,
                              particles: &Stage.particles,
                              scenery: &Stage.scenery,
                              veil: &mut Stage.veil,
                              sketches: &Stage.sketches,
                              overlays: &Stage.overlays,
                              table: &Stage.table,
                              settings: &Stage.settings,
                              core: &Core| {
        veil.fill(core.camera.size_px);
        let sources = Sources { batches, texts, particles, scenery, sketch: &sketches.shown, overlays, table, veil };
        list.fill(&sources, &core.camera, &settings.view(core));
    });
}
