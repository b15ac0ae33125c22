//! Finds the shapes of a map's solid cells: along a corridor, or in a block.

use glam::{IVec2, Vec2};
use sente_kernel::Aabb;
use sente_kernel::tiles::{Cell, Revision, TileLayer, TileMap};

use super::{Layer, MapShapes};
use crate::broad::Corridor;
use crate::geometry::Placed;
use crate::scene::Piece;

impl MapShapes {
    /// Visits the shapes of the solid cells along the corridor; for a ray, in the order that it meets their cells.
    #[inline]
    pub fn visit<'a>(
        &'a self,
        map: &TileMap,
        corridor: &mut Corridor,
        visit: &mut impl FnMut(&mut Corridor, &Piece<'a>),
    ) {
        if !self.bounds.overlaps(&corridor.bounds) {
            return;
        }
        if self.is_square {
            let cells = |origin, area| self.square_cells(origin, area);
            let delta = corridor.delta * self.cells_per_px;
            self.walk(map, corridor, (cells, delta), |origin, at| self.corners(origin, at), visit);
        } else {
            self.visit_slanted(map, corridor, visit);
        }
    }

    #[inline(never)]
    fn visit_slanted<'a>(
        &'a self,
        map: &TileMap,
        corridor: &mut Corridor,
        visit: &mut dyn FnMut(&mut Corridor, &Piece<'a>),
    ) {
        let cells = |origin, area| self.slanted_cells(map, origin, area);
        let delta = map.lattice().axes.inverse() * (corridor.delta / self.scale);
        let corners = |origin, at| self.corners_in(map, origin, at);
        self.walk(map, corridor, (cells, delta), corners, &mut |corridor, piece| visit(corridor, piece));
    }

    /// The cells, in fractions, whose shapes may reach into an area of the world. `origin` is their layer's.
    #[inline]
    fn square_cells(&self, origin: Vec2, area: Aabb) -> Aabb {
        let [from, to] = [area.min, area.max].map(|point| (point - origin) * self.cells_per_px);
        Aabb { min: from.min(to) - self.overhang.max, max: from.max(to) - self.overhang.min }
    }

    fn slanted_cells(&self, map: &TileMap, origin: Vec2, area: Aabb) -> Aabb {
        let Aabb { min, max } = self.square_cells(origin, area);
        // The slack covers rounding, as a cell that is only touched must be found.
        map.lattice().to_cells(Aabb { min: (min - 1.0) * map.tile_px, max: max * map.tile_px }).grown(Vec2::splat(0.01))
    }

    /// `delta` is the corridor's, in cells.
    #[inline(always)]
    fn walk<'a>(
        &'a self,
        map: &TileMap,
        corridor: &mut Corridor,
        (cells, delta): (impl Fn(Vec2, Aabb) -> Aabb, Vec2),
        corners: impl Fn(Vec2, IVec2) -> [Vec2; 2],
        visit: &mut impl FnMut(&mut Corridor, &Piece<'a>),
    ) {
        for &Layer { index, origin, limits } in &self.layers {
            let layer = &map.layers[index];
            let start = cells(origin, corridor.start);
            corridor.for_runs(start, delta, limits, |corridor, first, n_cells| {
                let mut solids = layer.solid_run(first, n_cells);
                while solids != 0 {
                    let bit = if delta.x < 0.0 { solids.ilog2() } else { solids.trailing_zeros() };
                    let at = first + IVec2::X * bit as i32;
                    if corridor.max_t < 1.0 && corridor.is_beyond(at.x, start, delta) {
                        break;
                    }
                    self.visit_cell(layer, layer.get(at), corners(origin, at), corridor, visit);
                    solids ^= 1 << bit;
                }
            });
        }
    }

    /// For each layer, the first and the last cell whose shapes may reach into an area.
    pub fn cells_near(&self, map: &TileMap, area: Aabb) -> impl Iterator<Item = (usize, [IVec2; 2])> {
        self.layers.iter().filter_map(move |&Layer { index, origin, limits }| {
            let cells =
                if self.is_square { self.square_cells(origin, area) } else { self.slanted_cells(map, origin, area) };
            let (first, last) = (cells.min.max(limits.min), cells.max.min(limits.max + 0.5));
            first.cmple(last).all().then(|| (index, [first, last].map(crate::broad::floor)))
        })
    }

    /// Changes whenever what [`visit_block`](Self::visit_block) gives for a chunk may have.
    pub fn revisions(&self, map: &TileMap, index: usize, chunk: IVec2) -> [Option<Revision>; 2] {
        [Some(self.stamp), map.layers.get(index).and_then(|layer| layer.chunk(chunk)).map(|chunk| chunk.revision)]
    }

    /// Visits the shapes of at most 16×16 cells row by row, from the map's origin and not the world's.
    pub fn visit_block(&self, map: &TileMap, index: usize, first: IVec2, side: i32, visit: &mut impl FnMut(&Piece)) {
        let Some(Layer { limits, .. }) = self.layers.iter().find(|layer| layer.index == index) else { return };
        let (layer, corridor) = (&map.layers[index], &mut Corridor::still(Aabb::default()));
        let origin = layer.offset_px * self.scale;
        for run in
            (0..side).map(|y| first + IVec2::Y * y).filter(|run| limits.grown(Vec2::splat(0.5)).contains(run.as_vec2()))
        {
            let solids = layer.solid_run(run, side as u32);
            for at in (0..side).filter(|bit| solids >> bit & 1 != 0).map(|bit| run + IVec2::X * bit) {
                self.visit_cell(layer, layer.get(at), self.corners_in(map, origin, at), corridor, &mut |_, piece| {
                    visit(piece)
                });
            }
        }
    }

    fn corners_in(&self, map: &TileMap, origin: Vec2, cell: IVec2) -> [Vec2; 2] {
        if self.is_square { self.corners(origin, cell) } else { [origin + map.corner_px(cell) * self.scale; 2] }
    }

    #[inline]
    fn corners(&self, origin: Vec2, cell: IVec2) -> [Vec2; 2] {
        [origin + cell.as_vec2() * self.cell_px, origin + (cell + 1).as_vec2() * self.cell_px]
    }

    #[inline]
    fn visit_cell<'a>(
        &'a self,
        layer: &TileLayer,
        cell: Cell,
        corners: [Vec2; 2],
        corridor: &mut Corridor,
        visit: &mut impl FnMut(&mut Corridor, &Piece<'a>),
    ) {
        if !(1..layer.n_kinds).contains(&cell.id()) {
            return;
        }
        let Some(kind) = self.kinds.get((layer.first_kind + cell.id()) as usize) else { return };
        let piece = |placed| Piece {
            placed,
            row: self.row,
            uid: self.uid,
            filter: kind.filter,
            one_way: if kind.is_one_way { Vec2::NEG_Y } else { Vec2::ZERO },
            is_sensor: kind.is_sensor,
            body: None,
        };
        let Some(by_flip) = &kind.by_flip else {
            return visit(corridor, &piece(Placed::from_box(Aabb::spanning(corners[0], corners[1]))));
        };
        for index in by_flip.get(cell.orientation()).cloned().unwrap_or_default() {
            visit(corridor, &piece(self.forms[index as usize].at(corners[0])));
        }
    }
}
