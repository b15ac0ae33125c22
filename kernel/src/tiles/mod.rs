//! Tile maps as data: cells in chunks, and what each kind of tile looks like and collides as.
//!
//! Chunks carry revisions. Physics, drawing and shadows keep their own caches and compare them.

mod autotile;
mod clearance;
mod edit;
mod grid;
mod kinds;
mod layer;
mod plane;
mod solid;
mod stamp;

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

pub use self::autotile::{Terrain, blob47_index, blob47_key};
pub use self::grid::{Grid, Lattice};
pub use self::kinds::{Cell, Outline, TileFrame, TileKind, TileNotes};
pub use self::layer::TileLayer;
pub use self::plane::{CHUNK_SIDE, Chunk, Plane, Revision, block_around, cells_between};
pub use self::solid::Solid;
pub use self::stamp::Stamp;
use crate::nodes::{Blend, Sprite};
use crate::{Aabb, Color, Pose};

pub const MAX_LAYERS: usize = 1024;
/// Ids of tiles stay below this.
pub const MAX_TILE_KINDS: u32 = 500_000;

/// A picture among a map's layers, such as Tiled's image layers.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Backdrop {
    pub name: String,
    pub is_visible: bool,
    pub sprite: Sprite,
    /// Of its top-left corner, in map pixels.
    pub offset_px: Vec2,
    /// A negative side mirrors the picture, about its corner.
    pub scale: Vec2,
    pub parallax: Vec2,
    pub repeats: [bool; 2],
    pub tint: Color,
    /// None is that of the map's node.
    pub blend: Option<Blend>,
    /// Orders it among the map's layers.
    pub depth: f32,
}

/// *Map pixels* are those of the map's file: on a square grid, they start at the top-left corner of cell (0, 0). Cells
/// may be negative. The map's node sits at the centre of `cells`; it scales the map but does not rotate it.
#[derive(Clone, Serialize, Deserialize)]
pub struct TileMap {
    pub tile_px: Vec2,
    pub grid: Grid,
    /// The first cell and the one past the last.
    pub cells: [IVec2; 2],
    /// The cells that can be written.
    pub room: [IVec2; 2],
    /// Whether tiles overlap from right to left, and from the bottom up.
    pub draws_backwards: [bool; 2],
    /// Indexed by a layer's `first_kind` plus a cell's id.
    pub kinds: Vec<TileKind>,
    pub layers: Vec<TileLayer>,
    pub backdrops: Vec<Backdrop>,
    /// The map pixel that, at the centre of the view, shows every layer without a parallax shift.
    pub parallax_origin_px: Vec2,
    /// Whether solid tiles cast shadows.
    pub occludes: bool,
    /// Around every outline and shadow, from the corner of its cell. [`renew`](Self::renew) works it out.
    pub reach_px: Aabb,
    /// Changes with anything but a cell or the look of a layer.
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
    /// On a square grid, with no kinds or layers.
    pub fn new(tile_px: Vec2, cells: [IVec2; 2]) -> Self {
        Self {
            tile_px,
            grid: Grid::Square,
            cells,
            room: cells,
            draws_backwards: [false; 2],
            kinds: Vec::new(),
            layers: Vec::new(),
            backdrops: Vec::new(),
            parallax_origin_px: Vec2::ZERO,
            occludes: false,
            reach_px: Aabb { min: Vec2::ZERO, max: tile_px },
            revision: Revision::default(),
        }
    }

    /// Call after a change of the kinds, the list of layers, or a layer's offset.
    pub fn renew(&mut self) {
        let reach = |kind: &TileKind| {
            let points = kind.outlines.iter().chain(kind.shadow.iter().flatten()).flatten().copied();
            kind.reach(points, self.n_orientations(), self.tile_px)
        };
        self.reach_px = self.kinds.iter().map(reach).fold(Aabb::spanning(Vec2::ZERO, self.tile_px), |a, b| a.union(&b));
        self.revision = Revision::default();
    }

    /// How many values [`Cell::orientation`] can have here.
    pub fn n_orientations(&self) -> usize {
        if matches!(self.grid, Grid::Staggered { .. }) { 24 } else { 8 }
    }

    /// In map pixels.
    #[inline]
    pub fn bounds_px(&self) -> Aabb {
        self.box_around(self.cells)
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

    /// The cell's kind and the outlines that stop light, if it has any.
    #[inline]
    pub fn occluder(&self, layer: &TileLayer, cell: Cell) -> Option<(&TileKind, &[Outline])> {
        let kind = self.kind(layer, cell)?;
        let own = (cell.is_solid() && kind.occludes && !kind.is_sensor).then_some(&kind.outlines);
        Some((kind, &kind.shadow.as_ref().or(own).filter(|outlines| !outlines.is_empty())?[..]))
    }
}
