//! The graphics state, and the jobs that prepare a frame from it.

use sente_assets::Assets;
use sente_jobs::{Graph, Has, job};
use sente_kernel::{Core, Row};
use serde::{Deserialize, Serialize};

use crate::batching::{Batches, Counts, DrawList, Sources};
use crate::lights::{self, Lights};
use crate::moment::Moment;
use crate::particles::{self, Particles};
use crate::per_view::PerView;
use crate::tiles::Scenery;
use crate::{Accents, Settings, Texts, Veil};

/// All of the graphics state that lives on the CPU.
#[derive(Default, Serialize, Deserialize)]
pub struct Stage {
    pub settings: Settings,
    pub accents: Accents,
    pub texts: Texts,
    pub lights: Lights,
    pub particles: Particles,
    pub veil: Veil,
    /// Pixels of the target to one of the view, once a frame has been drawn.
    #[serde(skip)]
    pub(crate) pixel_ratio: Option<f32>,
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
        self.accents.remove_node(row);
        self.texts.remove_node(row);
        self.lights.remove_node(row);
        self.particles.remove_node(row);
    }

    pub fn restore_from(&mut self, restored: Stage) {
        *self = Self { pixel_ratio: self.pixel_ratio, ..restored };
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
            veil: &self.veil,
        }
    }
}

pub fn add_tick_jobs<W: Has<Core> + Has<Stage> + 'static>(graph: &mut Graph<W>) {
    particles::add_tick_jobs(graph);
}

/// The transforms must be settled when these run.
pub fn add_frame_jobs<W: Has<Core> + Has<Stage> + Has<Assets> + 'static>(graph: &mut Graph<W>) {
    lights::add_frame_jobs(graph);
    particles::add_frame_jobs(graph);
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
                         pixel_ratio: &Stage.pixel_ratio,
                         core: &Core| {
        texts.fill(&Moment::new(core, accents, settings), pixel_ratio.unwrap_or(1.0));
    });
    job!(graph, "draw list", |_jobs,
                              list: &mut Stage.draw_list,
                              batches: &Stage.batches,
                              texts: &Stage.texts,
                              particles: &Stage.particles,
                              scenery: &Stage.scenery,
                              veil: &mut Stage.veil,
                              camera: &Core.camera,
                              clock: &Core.clock| {
        veil.fill(camera.drawn_rig().view().size_px);
        list.fill(&Sources { batches, texts, particles, scenery, veil }, &camera.drawn_view(clock));
    });
}
