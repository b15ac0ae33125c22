//! One layer of a map: the cells that the game sees, and what is drawn for them.

use std::ops::{Deref, DerefMut};

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::{Cell, Plane, Solid, Terrain};
use crate::limits::MAX_MAP_CELLS;
use crate::nodes::Blend;
use crate::{Color, Result, error};

const MAX_PLIES: usize = 256;

/// Dereferences to its cells.
#[derive(Clone, Serialize, Deserialize)]
pub struct TileLayer {
    pub name: String,
    /// The layer's ids are `1..n_kinds`, and name the map's kinds from `first_kind + 1`. Layers may share their kinds.
    pub first_kind: u32,
    pub n_kinds: u32,
    /// Orders it within the map; equal depths keep the order of the list.
    pub depth: f32,
    /// Moves its picture and its colliders.
    pub offset_px: Vec2,
    /// Moves only its picture.
    pub parallax: Vec2,
    pub tint: Color,
    /// None is that of the map's node.
    pub blend: Option<Blend>,
    pub is_visible: bool,
    /// Whether its rows take their places among the nodes, when those are sorted by y.
    pub is_y_sorted: bool,
    /// Whether it is only a picture, beside layers that say what the cells are. A rule for the whole map skips it.
    pub is_scenery: bool,
    /// Which cells [`TileMap::cell`](super::TileMap::cell) makes solid. Changing it changes no cell by itself.
    pub solid: Solid,
    /// False keeps the rule for later, and makes nothing solid meanwhile.
    pub collides: bool,
    pub cells: Plane,
    /// If there are any, these are drawn, first to last, in place of the cells.
    pub plies: Vec<Plane>,
    /// If there are any, they paint the one ply. A later one wins.
    pub terrains: Vec<Terrain>,
}

impl TileLayer {
    /// An empty layer with room for the first of `cells` up to the second.
    pub fn new(cells: [IVec2; 2]) -> Result<Self> {
        Ok(Self {
            name: String::new(),
            first_kind: 0,
            n_kinds: 0,
            depth: 0.0,
            offset_px: Vec2::ZERO,
            parallax: Vec2::ONE,
            tint: Color::WHITE,
            blend: None,
            is_visible: true,
            is_y_sorted: false,
            is_scenery: false,
            solid: Solid::Nothing,
            collides: true,
            cells: Plane::new(cells)?,
            plies: Vec::new(),
            terrains: Vec::new(),
        })
    }

    #[inline]
    pub fn drawn(&self) -> &[Plane] {
        if self.plies.is_empty() { std::slice::from_ref(&self.cells) } else { &self.plies }
    }

    /// The cells as script reads them: with the ids that autotiling chose.
    #[inline]
    pub fn shown(&self) -> &Plane {
        if self.terrains.is_empty() { &self.cells } else { &self.plies[0] }
    }

    /// Draws a picture in a ply, which is made with room for `room` if it is the next.
    pub fn set_picture(&mut self, ply: usize, at: IVec2, picture: Cell, room: [IVec2; 2]) -> Result<()> {
        if ply == self.plies.len() {
            // An empty ply takes 8 bytes for a chunk.
            let n_cells = (room[1].as_dvec2() - room[0].as_dvec2()).element_product() * ply as f64;
            if ply == MAX_PLIES || n_cells > 4.0 * MAX_MAP_CELLS as f64 {
                return Err(error!(Limit, "more than {ply} pictures lie on top of each other at cell {at}"));
            }
            self.plies.push(Plane::new(room)?);
        }
        self.plies[ply].set(at, picture);
        Ok(())
    }
}

impl Deref for TileLayer {
    type Target = Plane;

    #[inline]
    fn deref(&self) -> &Plane {
        &self.cells
    }
}

impl DerefMut for TileLayer {
    #[inline]
    fn deref_mut(&mut self) -> &mut Plane {
        &mut self.cells
    }
}
