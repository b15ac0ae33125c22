//! A cell, and the kind of tile that it names.

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::nodes::Sprite;
use crate::{Aabb, Color, Rotation};

/// A tile id (0 is empty), Tiled's three flip flags, a hexagon's turn, and whether the cell collides.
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
    /// Two bits count turns of 60° clockwise, after the flips. Three of them are written as both flips.
    pub const TURN: u32 = 1 << 26;
    pub const MAX_ID: u32 = Self::TURN - 1;

    /// Counts through the 8 flips without a turn, then with one, then with two.
    #[inline]
    pub fn orientation(self) -> usize {
        ((self.0 / Self::FLIP_DIAGONAL) | (self.n_turns() << 3)) as usize
    }

    pub fn oriented(orientation: usize) -> Self {
        Self(((orientation as u32 & 7) * Self::FLIP_DIAGONAL) | ((orientation as u32 >> 3) * Self::TURN))
    }

    #[inline]
    pub fn n_turns(self) -> u32 {
        (self.0 / Self::TURN) & 3
    }

    #[inline]
    pub fn with_id(self, id: u32) -> Self {
        Self(self.0 & !Self::MAX_ID | id)
    }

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

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct TileFrame {
    pub sprite: Sprite,
    pub duration_ms: f32,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct TileKind {
    /// None draws nothing, and several are an animation in game time.
    pub frames: SmallVec<[TileFrame; 1]>,
    /// Of the picture. As in Tiled, its bottom-left corner sits on the cell's, so a larger one reaches up and right.
    pub size_px: Vec2,
    pub offset_px: Vec2,
    pub tint: Color,
    /// Without frames, it is a box of its tint.
    pub is_box: bool,
    /// Each cell starts its animation at a frame of its own.
    pub is_phased: bool,
    /// Of the picture alone, about its centre, in radians.
    pub angle: f32,
    /// Higher ones are drawn later, wherever in the layer they are.
    pub order: u32,
    /// What a solid cell of this kind collides as.
    pub outlines: Vec<Outline>,
    /// Overrides the rule of the layer.
    pub is_solid: Option<bool>,
    /// Solid from above only.
    pub is_one_way: bool,
    pub is_sensor: bool,
    /// Whether it casts a shadow in a map that occludes.
    pub occludes: bool,
    /// Casts this shadow in place of its collider's, solid or not.
    pub shadow: Option<Vec<Outline>>,
    /// For the game alone.
    pub notes: Option<Arc<TileNotes>>,
    /// None takes that of the map's node.
    pub layer_bits: Option<u32>,
    pub mask: Option<u32>,
    pub group: Option<i32>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct TileNotes {
    pub tags: Vec<String>,
    /// An object, or empty.
    pub properties_json: String,
}

impl TileKind {
    /// An invisible tile that fills its cell.
    pub fn full(tile_px: Vec2) -> Self {
        Self {
            frames: SmallVec::new(),
            size_px: tile_px,
            offset_px: Vec2::ZERO,
            tint: Color::WHITE,
            is_box: false,
            is_phased: false,
            angle: 0.0,
            order: 0,
            outlines: vec![Self::rectangle(Vec2::ZERO, tile_px)],
            is_solid: None,
            is_one_way: false,
            is_sensor: false,
            occludes: true,
            shadow: None,
            notes: None,
            layer_bits: None,
            mask: None,
            group: None,
        }
    }

    /// One that neither shows nor collides.
    pub fn blank(tile_px: Vec2) -> Self {
        Self { outlines: Vec::new(), ..Self::full(tile_px) }
    }

    pub fn rectangle(min: Vec2, max: Vec2) -> Outline {
        [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)].into()
    }

    /// Where a point of the picture, or of an outline, lies from the top-left corner of its cell. Drawing, collision
    /// and shadows all place tiles with this, so they agree under every flip.
    #[inline]
    pub fn place(&self, cell: Cell, point: Vec2, tile_px: Vec2) -> Vec2 {
        let size = self.flipped_size(cell);
        let mut point = cell.flip(point, self.size_px);
        if cell.n_turns() != 0 {
            let turn = Rotation { cos: 1.5 - cell.n_turns() as f32, sin: 0.75f32.sqrt() };
            point = turn.apply(point - size / 2.0) + size / 2.0;
        }
        point + self.offset_px + Vec2::new(0.0, tile_px.y - size.y)
    }

    #[inline]
    pub fn flipped_size(&self, cell: Cell) -> Vec2 {
        if cell.has(Cell::FLIP_DIAGONAL) { Vec2::new(self.size_px.y, self.size_px.x) } else { self.size_px }
    }

    /// The box around points of the picture, from the corner of its cell, under each of the first `n_orientations`.
    pub fn reach(&self, points: impl Iterator<Item = Vec2>, n_orientations: usize, tile_px: Vec2) -> Aabb {
        let own = points.fold(Aabb::EMPTY, |own, at| own.union(&Aabb::spanning(at, at)));
        let corners = [own.min, own.max, own.min.with_x(own.max.x), own.max.with_x(own.min.x)];
        let cells = (0..n_orientations).map(Cell::oriented).filter(|_| own != Aabb::EMPTY);
        let placed = cells.flat_map(|cell| corners.map(|point| self.place(cell, point, tile_px)));
        placed.fold(Aabb::EMPTY, |reach, at| reach.union(&Aabb::spanning(at, at)))
    }
}
