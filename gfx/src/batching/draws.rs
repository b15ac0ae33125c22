//! Draw calls, and the figures that explain how many there are.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use sente_kernel::camera::View;
use sente_kernel::{Aabb, Color};
use serde::Serialize;

use crate::shaders::ShaderId;

/// Nodes on this layer and above are drawn after the lighting.
pub const UNLIT_LAYER: i32 = 1000;
/// And from this one, after the screen effects too.
pub const UI_LAYER: i32 = 1_000_000;

/// What the quads of a draw call share. `placement.wgsl` has the same layout.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Space {
    /// Where a unit of x and of y go, in the view's pixels.
    pub axes: [Vec2; 2],
    /// The point that lies at the centre of the view.
    pub center: Vec2,
    pub tint: Color,
    /// Added to the paint of each quad.
    pub paint: u32,
    /// And to its surface.
    pub surface: u32,
}

impl Space {
    /// The view's own pixels, about its centre.
    pub const PLAIN: Self = Self { axes: Vec2::AXES, center: Vec2::ZERO, tint: Color::WHITE, paint: 0, surface: 0 };

    /// A space whose units are `scale` world pixels.
    pub fn new(view: &View, center: Vec2, scale: Vec2) -> Self {
        let axes = Vec2::AXES.map(|axis| view.rotation.inverse().apply(axis * scale) * view.zoom);
        Self { axes, center, ..Self::PLAIN }
    }
}

/// In drawing order.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Pass {
    /// What lights fall on.
    #[default]
    World,
    Overlay,
    Ui,
    /// A change of scene, which hides the documents of the UI too.
    Transition,
}

/// Why a draw call could not go on. The first that applies counts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Break {
    Pass,
    /// Between the world, the screen and the layers of tile maps.
    Space,
    Shader,
    Blend,
    Clip,
}

#[derive(Clone, Debug)]
pub struct Draw {
    pub quads: Range<u32>,
    pub pass: Pass,
    pub(crate) space: usize,
    pub shader: Option<ShaderId>,
    pub multiplies: bool,
    /// In window pixels.
    pub clip: Option<Aabb>,
    pub cause: Break,
}

impl Draw {
    #[inline]
    pub(super) fn break_from(&self, last: &Self) -> Option<Break> {
        match self {
            _ if self.pass != last.pass => Some(Break::Pass),
            _ if self.space != last.space => Some(Break::Space),
            _ if self.shader != last.shader => Some(Break::Shader),
            _ if self.multiplies != last.multiplies => Some(Break::Blend),
            _ if self.clip != last.clip => Some(Break::Clip),
            _ => None,
        }
    }
}

/// What a frame drew.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counts {
    /// Every quad but those of particles: sprites, shapes, tiles and glyphs.
    pub sprites: usize,
    pub particles: usize,
    pub texts: usize,
    /// That were in view.
    pub nodes: usize,
    /// Of quads. Lights and screen effects have their own.
    pub draw_calls: usize,
    /// Chunks of tiles whose quads had to be built.
    pub tile_chunks: usize,
}

impl std::ops::Add for Counts {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            sprites: self.sprites + other.sprites,
            particles: self.particles + other.particles,
            texts: self.texts + other.texts,
            nodes: self.nodes + other.nodes,
            draw_calls: self.draw_calls + other.draw_calls,
            tile_chunks: self.tile_chunks + other.tile_chunks,
        }
    }
}
