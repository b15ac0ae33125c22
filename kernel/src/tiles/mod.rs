//! Tile maps as data: cells in chunks, and what each kind of tile looks like and collides as.
//!
//! Chunks carry revisions. Physics, drawing and shadows keep their own caches and compare them.

mod kinds;
mod layer;
mod solid;

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

pub use self::kinds::{Cell, Outline, TileFrame, TileKind};
pub use self::layer::{CHUNK_SIDE, Chunk, Revision, TileLayer};
pub use self::solid::Solid;
use crate::nodes::Sprite;
use crate::{Aabb, Color, Pose};

/// A picture among a map's layers, such as Tiled's image layers.
#[derive(Clone, Serialize, Deserialize)]
pub struct Backdrop {
    pub sprite: Sprite,
    /// Of its top-left corner, in map pixels.
    pub offset_px: Vec2,
    pub parallax: Vec2,
    pub repeats: [bool; 2],
    pub tint: Color,
    /// Orders it among the map's layers.
    pub depth: f32,
}

/// *Map pixels* have their origin at the top-left corner of cell (0, 0). Cells may be negative. The map's node sits at
/// the centre of `cells`; it scales the map but does not rotate it.
#[derive(Clone, Serialize, Deserialize)]
pub struct TileMap {
    pub tile_px: Vec2,
    /// The first cell and the one past the last.
    pub cells: [IVec2; 2],
    /// Indexed by a layer's `first_kind` plus a cell's id.
    pub kinds: Vec<TileKind>,
    pub layers: Vec<TileLayer>,
    pub backdrops: Vec<Backdrop>,
    /// The map pixel that, at the centre of the view, shows every layer without a parallax shift.
    pub parallax_origin_px: Vec2,
    /// Whether solid tiles cast shadows.
    pub occludes: bool,
    /// Renew it on any change but that of a cell: kinds, solidity, layers.
    #[serde(skip)]
    pub revision: Revision,
}

/// Where a map lies in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// Of map pixel (0, 0).
    pub origin: Vec2,
    pub scale: Vec2,
}

impl Placement {
    #[inline]
    pub fn to_world(&self, map_px: Vec2) -> Vec2 {
        self.origin + map_px * self.scale
    }

    #[inline]
    pub fn to_map(&self, point: Vec2) -> Vec2 {
        (point - self.origin) / self.scale
    }
}

impl TileMap {
    /// In map pixels.
    pub fn bounds_px(&self) -> Aabb {
        Aabb { min: self.cells[0].as_vec2() * self.tile_px, max: self.cells[1].as_vec2() * self.tile_px }
    }

    /// `pose` is that of the map's node.
    pub fn placement(&self, pose: &Pose) -> Placement {
        Placement { origin: pose.pos - self.bounds_px().center() * pose.scale, scale: pose.scale }
    }

    /// None for an empty cell, and for an id past the layer's tiles.
    #[inline]
    pub fn kind(&self, layer: &TileLayer, cell: Cell) -> Option<&TileKind> {
        (1..layer.n_kinds).contains(&cell.id()).then(|| &self.kinds[(layer.first_kind + cell.id()) as usize])
    }

    /// The cell's kind, if the cell collides. Its outlines are still to be flipped by [`Cell::flip`].
    #[inline]
    pub fn solid_kind(&self, layer: &TileLayer, cell: Cell) -> Option<&TileKind> {
        self.kind(layer, cell).filter(|kind| cell.is_solid() && !kind.outlines.is_empty())
    }
}
