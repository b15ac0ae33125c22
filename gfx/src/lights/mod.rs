//! Lights and shadows. A light is a node; its radius, intensity, colour, alpha and blend mode are kernel columns.
//!
//! A frame job finds the lights in view and the occluder edges that each can see. [`LightPass`] draws those edges into
//! an atlas of distances by angle, one row a light, then all lights into a light map, and lays that over the world.
//!
//! Invariant: the number of passes and draw calls does not depend on the number of lights.

mod edge_tree;
mod frame;
mod horizon;
mod occluders;
mod outline;
mod pass;
#[cfg(test)]
mod tests;
mod tiles;
mod upload;

use glam::Vec3;
use sente_jobs::{Graph, Has, job};
use sente_kernel::{Color, Core, Row, Store};
use serde::{Deserialize, Serialize};

pub use self::occluders::{MAX_SEGMENTS, Occluder, Occluders};
pub use self::pass::LightPass;
use crate::Stage;
use crate::moment::Moment;
use crate::per_view::PerView;

/// In view at once. Past these, later lights cast no shadow, or are not drawn.
pub const MAX_SHADOWED_LIGHTS: usize = 8192;
pub const MAX_DRAWN_LIGHTS: usize = 262_144;
pub const MAX_SAMPLES: u32 = 16;

/// What a light has besides its node's columns.
#[derive(Clone, Serialize, Deserialize)]
pub struct Light {
    /// The exponent of the fade from `inner` to the radius.
    pub falloff: f32,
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
    /// Makes it a strip as long as its node is wide, whose shadows are cast from this many points.
    pub strip_samples: Option<u32>,
    /// They shadow this light only, besides the shared ones.
    pub occluders: Option<Box<Occluders>>,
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
            falloff: 2.0,
            inner: 0.0,
            casts_shadows: false,
            softness: 2.0,
            cone: Cone::default(),
            flicker: 0.0,
            flicker_per_s: 7.0,
            punches: false,
            strip_samples: None,
            occluders: None,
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
    /// Lights that a limit left without their shadows or undrawn.
    pub degraded: usize,
    /// Chunks of tiles whose outlines had to be built.
    pub chunks_built: usize,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Lights {
    pub sources: Store<Light>,
    /// They shadow every light.
    pub occluders: Occluders,
    pub ambient: Option<Ambient>,
    #[serde(skip)]
    tiles: PerView<tiles::TileOutlines>,
    #[serde(skip)]
    frame: frame::Frame,
}

impl Lights {
    pub fn remove_node(&mut self, row: Row) {
        self.sources.remove(row);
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

    /// What multiplies the world where no light reaches.
    fn unlit(&self) -> Vec3 {
        self.ambient.map_or(Vec3::ONE, |Ambient { level, color }| {
            Vec3::ONE.lerp(Vec3::from_slice(&color.to_unit()), level.clamp(0.0, 1.0))
        })
    }
}

pub fn add_frame_jobs<W: Has<Core> + Has<Stage> + 'static>(graph: &mut Graph<W>) {
    job!(graph, "lights", |jobs, lights: &mut Stage.lights, accents: &Stage.accents, settings: &Stage.settings, core: &Core| {
        lights.tiles.turn_to(&core.camera);
        lights.prepare(jobs, core, &Moment::new(core, accents, settings));
    });
}
