//! Lights and shadows. A light is a node; its radius, intensity, colour, alpha and blend mode are kernel columns.
//!
//! A frame job finds the lights in view and the occluder edges that each can see. [`LightPass`] draws those edges into
//! an atlas of distances by angle, one row a light, then all lights into a light map. A plain scene has that laid over
//! it at once. Where there are materials or masks, each quad reads the map for itself instead.
//!
//! Invariant: the number of passes and draw calls does not depend on the number of lights.

mod box_tree;
mod casters;
mod cull;
mod digest;
mod edge_tree;
mod frame;
mod horizon;
mod lamp;
mod materials;
mod occluders;
mod outline;
mod pass;
mod pipelines;
mod quality;
mod surfaces;
#[cfg(test)]
mod tests;
mod tiles;
mod treatment;
mod upload;

use glam::Vec3;
use sente_assets::Assets;
use sente_jobs::{Graph, Has, job};
use sente_kernel::{Color, Core, Row, Store};
use serde::{Deserialize, Serialize};

pub use self::casters::Caster;
pub use self::materials::{Amount, Definition, Exposure, Material, MaterialChoice, Surface};
pub use self::occluders::{MAX_SEGMENTS, Occluder, Occluders, Shape};
pub(crate) use self::pass::LightPass;
pub(crate) use self::pipelines::quad_wgsl;
pub use self::quality::{MAX_SEGMENTS_PER_FRAME, Quality};
pub use self::surfaces::Surfaces;
use crate::Stage;
use crate::moment::Moment;
use crate::per_view::PerView;

/// In view at once. Past these, the least important lights cast no shadow, or are not drawn.
pub const MAX_SHADOWED_LIGHTS: usize = 8192;
pub const MAX_DRAWN_LIGHTS: usize = 262_144;
pub const MAX_SAMPLES: u32 = 16;
/// The different values of [`Light::layers`] in view, each of which takes a light map. `lighting.wgsl` has the same.
pub const MAX_LAYER_SETS: usize = 8;

/// What a light has besides its node's columns.
#[derive(Clone, Serialize, Deserialize)]
pub struct Light {
    /// The exponent of the fade from `inner` to the radius. Unless given, a light with a picture does not fade.
    pub falloff: Option<f32>,
    /// How far it shines at full strength: a share of the radius up to 1, and px above that.
    pub inner: f32,
    pub casts_shadows: bool,
    /// From 1, nearly sharp, to 8.
    pub softness: f32,
    pub cone: Cone,
    /// The largest share of the intensity that a flicker takes away.
    pub flicker: f32,
    pub flicker_per_s: f32,
    /// Whether its glow escapes the ambient's dimming.
    pub punches: bool,
    /// Whether the player's setting for flashes dims it.
    pub is_flash: bool,
    /// Makes it a strip as long as its node is wide, whose shadows are cast from this many points.
    pub strip_samples: Option<u32>,
    /// They shadow this light only, besides the shared ones.
    pub occluders: Option<Box<Occluders>>,
    /// It shines on what has one of these bits in its mask.
    pub layers: u32,
    /// Above the plane of the sprites. A low light grazes a normal map and brings out its relief.
    pub elevation_px: Option<f32>,
    /// Under a budget, lights of a higher one keep their shadows and their place.
    pub priority: i32,
}

/// Points along the node's angle.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Cone {
    /// From edge to edge. At 0 the light shines all round.
    pub angle_rad: f32,
    /// How far in from each edge it fades: a share of the half up to 1, and degrees above that.
    pub softness: f32,
}

impl Default for Cone {
    fn default() -> Self {
        Self { angle_rad: 0.0, softness: 0.3 }
    }
}

impl Default for Light {
    fn default() -> Self {
        Self {
            falloff: None,
            inner: 0.0,
            casts_shadows: false,
            softness: 2.0,
            cone: Cone::default(),
            flicker: 0.0,
            flicker_per_s: 7.0,
            punches: false,
            is_flash: false,
            strip_samples: None,
            occluders: None,
            layers: u32::MAX,
            elevation_px: None,
            priority: 0,
        }
    }
}

/// The darkness that lights lift.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Ambient {
    /// At 0 it changes nothing, and at 1 it multiplies the world by `color`.
    pub level: f32,
    pub color: Color,
}

/// Of the last frame. A strip counts once for each of its samples.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct LightStats {
    pub lights: usize,
    pub culled: usize,
    pub shadowed: usize,
    pub segments: usize,
    /// Lights that lost something to a budget or a limit.
    pub degraded: usize,
    /// Whether it was a limit, which the game did not choose.
    pub is_past_limit: bool,
    /// Shadows that had to be worked out. The rest are those of the frame before.
    pub shadows_built: usize,
    /// Outlines of nodes in reach of a light.
    pub casters: usize,
    /// Chunks of tiles whose outlines had to be built.
    pub chunks_built: usize,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Lights {
    pub sources: Store<Light>,
    /// They shadow every light.
    pub occluders: Occluders,
    pub casters: Store<Caster>,
    /// Of lights, casters and tile maps. One that has none has every bit.
    pub occluder_masks: Store<u32>,
    pub ambient: Option<Ambient>,
    pub quality: Quality,
    pub surfaces: Surfaces,
    #[serde(skip)]
    tiles: PerView<tiles::TileOutlines>,
    #[serde(skip)]
    frame: PerView<frame::Frame>,
}

impl Lights {
    pub fn remove_node(&mut self, row: Row) {
        self.sources.remove(row);
        self.casters.remove(row);
        self.occluder_masks.remove(row);
        self.tiles.all_mut().iter_mut().for_each(|tiles| tiles.remove_map(row));
    }

    pub fn stats(&self) -> LightStats {
        self.frame.stats
    }

    pub fn n_drawn(&self) -> usize {
        self.frame.stats.lights
    }

    pub fn n_shadow_segments(&self) -> usize {
        self.frame.stats.segments
    }

    #[inline]
    pub fn occluder_mask(&self, row: Row) -> u32 {
        self.occluder_masks.get(row).copied().unwrap_or(u32::MAX)
    }

    /// Whether any quad may have to light itself.
    pub(crate) fn is_per_surface(&self) -> bool {
        self.surfaces.is_in_use()
    }

    /// What multiplies the world where no light reaches.
    fn unlit(&self) -> Vec3 {
        self.ambient.map_or(Vec3::ONE, |Ambient { level, color }| {
            Vec3::ONE.lerp(Vec3::from_slice(&color.to_unit()), level.clamp(0.0, 1.0))
        })
    }
}

pub fn add_frame_jobs<W: Has<Core> + Has<Stage> + Has<Assets> + 'static>(graph: &mut Graph<W>) {
    job!(graph, "lights", |jobs,
                           lights: &mut Stage.lights,
                           accents: &Stage.accents,
                           settings: &Stage.settings,
                           images: &Assets.images,
                           core: &Core| {
        lights.surfaces.refresh(images);
        lights.tiles.turn_to(&core.camera);
        lights.frame.turn_to(&core.camera);
        lights.prepare(jobs, core, &Moment::new(core, accents, settings));
    });
}
