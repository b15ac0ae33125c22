//! Autotiling: a cell's picture follows from its neighbours. The cell itself, and so its collider, stays as it is.

use std::sync::Arc;

use glam::IVec2;
use serde::{Deserialize, Serialize};

use super::{CHUNK_SIDE, Cell, Plane, Solid, TileLayer, TileMap, cells_between};
use crate::Result;

#[derive(Clone, Serialize, Deserialize)]
pub struct Terrain {
    /// Empty for the one that paints every tile, and not only its members.
    pub name: String,
    /// The ids that count as neighbours.
    pub members: Solid,
    /// Whether the cells outside the map do.
    pub has_border: bool,
    /// An id for each of the 256 masks of neighbours: north is 1, and so on clockwise.
    pub pictures: Arc<[u32]>,
}

/// The four sides in the low bits, clockwise from north, then each corner from north-east that lies between two sides.
pub fn blob47_key(mask: u8) -> u8 {
    let sides = (0..4).map(|side| (mask >> (2 * side) & 1) << side);
    let corners = (0..4).map(|corner| u8::from(mask.rotate_right(2 * corner) & 7 == 7) << (4 + corner));
    sides.chain(corners).sum()
}

/// The place of a mask's shape among the 47, in order of the lowest mask of each.
pub fn blob47_index(mask: u8) -> u32 {
    let lowest = |mask: u8| mask & (0x55 | (mask.rotate_left(1) & mask.rotate_right(1)));
    (0..lowest(mask)).filter(|&other| lowest(other) == other).count() as u32
}

impl Terrain {
    /// Of the cell at bit 1 of the middle row.
    fn picture(&self, [above, level, below]: [u32; 3]) -> Cell {
        let bits = [above >> 1, above >> 2, level >> 2, below >> 2, below >> 1, below, level, above];
        Cell(self.pictures[bits.iter().rev().fold(0, |mask, bit| mask << 1 | bit & 1) as usize])
    }
}

impl TileMap {
    /// A terrain replaces the one of its name, and one without a name replaces all. The layer must have its ids.
    pub fn add_terrain(&mut self, index: usize, terrain: Terrain) -> Result<()> {
        let layer = &mut self.layers[index];
        layer.plies = vec![Plane::new(self.room)?];
        layer.terrains.retain(|old| !terrain.name.is_empty() && old.name != terrain.name);
        layer.terrains.push(terrain);
        self.autotile(index, self.room);
        Ok(())
    }

    /// Chooses the pictures of a block of cells again.
    pub(super) fn autotile(&mut self, index: usize, [first, end]: [IVec2; 2]) {
        let (room, TileLayer { cells, plies, terrains, .. }) = (self.room, &mut self.layers[index]);
        let (first, end) = (first.max(room[0]), end.min(room[1]));
        if terrains.is_empty() || first.cmpge(end).any() {
            return;
        }
        for chunk in cells_between([Plane::chunk_of(first), Plane::chunk_of(end - 1) + 1]) {
            if cells.chunk(chunk).is_none() && plies[0].chunk(chunk).is_none() {
                continue;
            }
            let (from, to) = (first.max(chunk * CHUNK_SIDE), end.min((chunk + 1) * CHUNK_SIDE));
            let mut pictures = [[Cell::EMPTY; CHUNK_SIDE as usize]; CHUNK_SIDE as usize];
            let place = |at: IVec2| (at - from).as_usizevec2();
            cells_between([from, to]).for_each(|at| pictures[place(at).y][place(at).x] = cells.get(at));
            for terrain in &*terrains {
                let joins = |at: IVec2| match at.cmpge(room[0]).all() && at.cmplt(room[1]).all() {
                    true => Some(cells.get(at).id()).is_some_and(|id| id != 0 && terrain.members.includes(id)),
                    false => terrain.has_border,
                };
                let line =
                    |y| (from.x - 1..=to.x).rev().fold(0, |bits, x| bits << 1 | u32::from(joins(IVec2::new(x, y))));
                let mut lines = [0, line(from.y - 1), line(from.y)];
                for (y, pictures) in (from.y..to.y).zip(&mut pictures) {
                    lines = [lines[1], lines[2], line(y + 1)];
                    for (x, picture) in (0..to.x - from.x).zip(pictures) {
                        let is_painted = terrain.name.is_empty() || lines[1] >> (x + 1) & 1 != 0;
                        if is_painted && cells.get(IVec2::new(from.x + x, y)) != Cell::EMPTY {
                            *picture = terrain.picture(lines.map(|bits| bits >> x));
                        }
                    }
                }
            }
            for (y, pictures) in (from.y..to.y).zip(&pictures) {
                plies[0].set_run(from.with_y(y), &pictures[..place(to).x]);
            }
        }
    }
}
