//! A cell, and the kind of tile that it names.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::nodes::Sprite;

/// A tile id (0 is empty), Tiled's three flip flags, and whether the cell collides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Cell(pub u32);

impl Cell {
    pub const EMPTY: Self = Self(0);
    pub const FLIP_X: u32 = 1 << 31;
    pub const FLIP_Y: u32 = 1 << 30;
    /// Swaps x and y, before the other two.
    pub const FLIP_DIAGONAL: u32 = 1 << 29;
    /// Decided when the cell is written, by the layer's rule, so that no job has to ask script.
    pub const SOLID: u32 = 1 << 28;
    pub const MAX_ID: u32 = Self::SOLID - 1;

    #[inline]
    pub fn id(self) -> u32 {
        self.0 & Self::MAX_ID
    }

    #[inline]
    pub fn has(self, flag: u32) -> bool {
        self.0 & flag != 0
    }

    #[inline]
    pub fn is_solid(self) -> bool {
        self.has(Self::SOLID)
    }

    /// Applies the flips to a point of a picture `size` large, measured from its top-left corner. A diagonal flip
    /// swaps the picture's sides too.
    #[inline]
    pub fn flip(self, point: Vec2, size: Vec2) -> Vec2 {
        let swap = |v: Vec2| if self.has(Self::FLIP_DIAGONAL) { Vec2::new(v.y, v.x) } else { v };
        let (point, size) = (swap(point), swap(size));
        let mirror = |flag, at: f32, side: f32| if self.has(flag) { side - at } else { at };
        Vec2::new(mirror(Self::FLIP_X, point.x, size.x), mirror(Self::FLIP_Y, point.y, size.y))
    }
}

/// A convex polygon, in pixels from the top-left corner of the tile's picture, clockwise on screen.
pub type Outline = SmallVec<[Vec2; 4]>;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct TileFrame {
    pub sprite: Sprite,
    pub duration_ms: f32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct TileKind {
    /// None draws nothing, and several are an animation in game time.
    pub frames: SmallVec<[TileFrame; 1]>,
    /// Of the picture. As in Tiled, its bottom-left corner sits on the cell's, so a larger one reaches up and right.
    pub size_px: Vec2,
    pub offset_px: Vec2,
    /// What a solid cell of this kind collides as.
    pub outlines: Vec<Outline>,
    /// Overrides the rule of the layer.
    pub is_solid: Option<bool>,
    /// Solid from above only.
    pub is_one_way: bool,
    pub is_sensor: bool,
    /// Whether it casts a shadow in a map that occludes.
    pub occludes: bool,
    /// None takes that of the map's node.
    pub layer_bits: Option<u32>,
    pub mask: Option<u32>,
    pub group: Option<i32>,
}

impl TileKind {
    /// An invisible tile that fills its cell.
    pub fn full(tile_px: Vec2) -> Self {
        Self {
            frames: SmallVec::new(),
            size_px: tile_px,
            offset_px: Vec2::ZERO,
            outlines: vec![Self::rectangle(Vec2::ZERO, tile_px)],
            is_solid: None,
            is_one_way: false,
            is_sensor: false,
            occludes: true,
            layer_bits: None,
            mask: None,
            group: None,
        }
    }

    pub fn rectangle(min: Vec2, max: Vec2) -> Outline {
        [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)].into()
    }

    /// Where a point of the picture, or of an outline, lies from the top-left corner of its cell. Drawing, collision
    /// and shadows all place tiles with this, so they agree under every flip.
    #[inline]
    pub fn place(&self, cell: Cell, point: Vec2, tile_px: Vec2) -> Vec2 {
        let height = if cell.has(Cell::FLIP_DIAGONAL) { self.size_px.x } else { self.size_px.y };
        cell.flip(point, self.size_px) + self.offset_px + Vec2::new(0.0, tile_px.y - height)
    }
}
