//! The one thing that the renderer draws: a quad. Sprites, shapes, tiles, glyphs and particles are all instances.
//!
//! An instance names its image by id and the GPU looks up where that lies, so no job knows of the atlas, and neither
//! a change of image nor one between the alpha, add and none modes ends a draw call.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use sente_kernel::Color;
use sente_kernel::nodes::{Blend, Sprite, Trim};

use crate::moment::angle_of;

/// The bits of [`Instance::paint`]. `quads.wgsl` has the same values.
pub(crate) mod paint {
    pub const IMAGE: u32 = (1 << 23) - 1;
    /// The picture lies in its image turned a quarter clockwise.
    pub const ROTATED: u32 = 1 << 23;
    pub const KIND: u32 = 7 << 24;
    pub const BOX: u32 = 0;
    pub const ELLIPSE: u32 = 1 << 24;
    pub const DOT: u32 = 2 << 24;
    pub const SPRITE: u32 = 3 << 24;
    pub const GLYPH: u32 = 4 << 24;
    pub const RING: u32 = 5 << 24;
    /// The three low bytes are the alphas of its corners.
    pub const TRIANGLE: u32 = 6 << 24;
    pub const BLEND_SHIFT: u32 = 27;
    /// Keeps the picture's alpha and replaces its colour.
    pub const SILHOUETTE: u32 = 1 << 29;
    /// Swaps the picture's x and y.
    pub const TRANSPOSED: u32 = 1 << 30;
    /// Repeats the picture from the top-left corner, at one texel to a unit.
    pub const REPEATED: u32 = 1 << 31;
}

/// From this bit up, [`Instance::surface`] is a row of the shading table, or 0 for no shader.
pub(crate) const SHADING_SHIFT: u32 = 16;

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
    /// The low half says how it takes light, and the high half which shader draws it.
    pub(crate) surface: u32,
}

impl Instance {
    #[inline]
    pub fn rectangle(center: Vec2, size: Vec2, color: Color) -> Self {
        Self { center, size, angle: 0.0, color, source: [0; 4], paint: paint::BOX, surface: 0 }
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

    /// Antialiased. `radius` is that of the middle of its line.
    #[inline]
    pub fn ring(center: Vec2, radius: f32, width: f32, color: Color) -> Self {
        let (size, source) = (Vec2::splat(2.0 * radius + width), bytemuck::cast([width, 0.0]));
        Self { source, paint: paint::RING, ..Self::rectangle(center, size, color) }
    }

    /// With square ends. Antialiased unless it runs along an axis.
    #[inline]
    pub fn line(from: Vec2, to: Vec2, width: f32, color: Color) -> Self {
        let (center, way) = ((from + to) * 0.5, to - from);
        match way {
            Vec2 { x: 0.0, y } => Self::rectangle(center, Vec2::new(width, y), color),
            Vec2 { x, y: 0.0 } => Self::rectangle(center, Vec2::new(x, width), color),
            _ => Self::rectangle(center, Vec2::new(way.length(), width), color).turned(angle_of(way)),
        }
    }

    /// With hard edges, so that neighbours join. Its `center` is its first corner, and its `size` the way to the next.
    #[inline]
    pub fn triangle([a, b, c]: [Vec2; 3], color: Color, alphas: [u8; 3]) -> Self {
        let paint = paint::TRIANGLE | u32::from_le_bytes([alphas[0], alphas[1], alphas[2], 0]);
        Self { source: bytemuck::cast(c - a), paint, ..Self::rectangle(a, b - a, color) }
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

    /// Shrinks a quad that has the size of a whole frame to the part which its atlas kept. Turn it first.
    #[inline]
    pub fn trimmed(self, trim: Trim) -> Self {
        let paint = self.paint | if trim.is_rotated { paint::ROTATED } else { 0 };
        Self { center: self.at(trim.shift), size: self.size * trim.scale, paint, ..self }
    }

    /// The point that lies a share of its size from its centre.
    #[inline]
    pub(crate) fn at(&self, share: Vec2) -> Vec2 {
        let offset = share * self.size;
        self.center + if self.angle == 0.0 { offset } else { Vec2::from_angle(self.angle).rotate(offset) }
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

    /// Quads that agree in this are sure to share a pipeline.
    #[inline]
    pub(crate) fn pipeline_key(&self) -> u32 {
        pipeline_key(self.multiplies(), self.surface)
    }
}

#[inline]
pub(crate) fn pipeline_key(multiplies: bool, surface: u32) -> u32 {
    surface >> SHADING_SHIFT << 1 | u32::from(multiplies)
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
