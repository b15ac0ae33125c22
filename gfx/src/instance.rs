//! The one thing that the renderer draws: a quad. Sprites, shapes, tiles, glyphs and particles are all instances.
//!
//! An instance names its image by id and the GPU looks up where that lies, so no job knows of the atlas, and neither
//! a change of image nor one between the alpha, add and none modes ends a draw call.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use sente_kernel::Color;
use sente_kernel::nodes::{Blend, Sprite};

/// The bits of [`Instance::paint`]. `quads.wgsl` has the same values.
pub(crate) mod paint {
    pub const IMAGE: u32 = (1 << 24) - 1;
    pub const BOX: u32 = 0;
    pub const ELLIPSE: u32 = 1 << 24;
    pub const DOT: u32 = 2 << 24;
    pub const SPRITE: u32 = 3 << 24;
    pub const GLYPH: u32 = 4 << 24;
    pub const BLEND_SHIFT: u32 = 27;
    /// Keeps the picture's alpha and replaces its colour.
    pub const SILHOUETTE: u32 = 1 << 29;
    /// Swaps the picture's x and y.
    pub const TRANSPOSED: u32 = 1 << 30;
    /// Repeats the picture from the top-left corner, at one texel to a unit.
    pub const REPEATED: u32 = 1 << 31;
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    /// In world pixels.
    pub center: Vec2,
    /// The full size. A negative side mirrors the picture.
    pub size: Vec2,
    /// In radians, clockwise about the centre.
    pub angle: f32,
    /// Multiplies the picture. Straight alpha.
    pub color: Color,
    /// The corner and size of the picture, in texels of its image.
    pub(crate) source: [u16; 4],
    pub(crate) paint: u32,
}

impl Instance {
    #[inline]
    pub fn rectangle(center: Vec2, size: Vec2, color: Color) -> Self {
        Self { center, size, angle: 0.0, color, source: [0; 4], paint: paint::BOX }
    }

    /// With an antialiased edge.
    #[inline]
    pub fn ellipse(center: Vec2, size: Vec2, color: Color) -> Self {
        Self { paint: paint::ELLIPSE, ..Self::rectangle(center, size, color) }
    }

    /// Opaque in the middle, and fading to nothing at the edge.
    #[inline]
    pub fn dot(center: Vec2, size: Vec2, color: Color) -> Self {
        Self { paint: paint::DOT, ..Self::rectangle(center, size, color) }
    }

    #[inline]
    pub fn sprite(center: Vec2, size: Vec2, color: Color, sprite: Sprite) -> Self {
        let source = [sprite.corner[0], sprite.corner[1], sprite.size[0], sprite.size[1]];
        Self { source, paint: paint::SPRITE | (sprite.image.0 & paint::IMAGE), ..Self::rectangle(center, size, color) }
    }

    #[inline]
    pub fn turned(self, angle: f32) -> Self {
        Self { angle, ..self }
    }

    #[inline]
    pub fn blended(self, blend: Blend) -> Self {
        Self { paint: self.paint & !(3 << paint::BLEND_SHIFT) | blend_bits(blend), ..self }
    }

    /// The same outline in one flat colour.
    pub(crate) fn silhouette(self, color: Color) -> Self {
        Self { color, paint: self.paint | paint::SILHOUETTE, ..self }
    }

    /// Multiplying is the one mode that needs a pipeline of its own.
    #[inline]
    pub(crate) fn multiplies(&self) -> bool {
        self.paint & (3 << paint::BLEND_SHIFT) == blend_bits(Blend::Multiply)
    }
}

#[inline]
pub(crate) fn blend_bits(blend: Blend) -> u32 {
    let mode = match blend {
        Blend::Alpha => 0,
        Blend::Add => 1,
        Blend::Multiply => 2,
        Blend::None => 3,
    };
    mode << paint::BLEND_SHIFT
}
