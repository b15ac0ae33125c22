//! The outlines of solid tiles, cached by chunk.
//!
//! Each layer keeps a window of chunks that wraps around as the lit area moves, so time and memory follow that area and
//! not the map. Outlines are in layer pixels: moving or scaling a map rebuilds nothing.

use std::hash::BuildHasher;

use glam::{IVec2, Vec2};
use rustc_hash::FxBuildHasher;
use sente_kernel::tiles::{
    CHUNK_SIDE, Cell, Grid, Lattice, Placement, Revision, TileKind, TileLayer, TileMap, cells_between,
};
use sente_kernel::{Aabb, Core, Pose, Row, Store};

use super::edge_tree::EdgeTree;
use super::outline::Tracer;
use crate::moment::Moment;

/// A chunk and the ring of cells around it, which decide which of its edges are inner ones.
const PATCH_SIDE: usize = CHUNK_SIDE as usize + 2;
type Patch = [[Cell; PATCH_SIDE]; PATCH_SIDE];

/// Room for a busy chunk, so that scrolling does not allocate.
const USUAL_EDGES: usize = 256;
/// A window of more chunks than this shows a map from far away, and reserves nothing.
const USUAL_CHUNKS: usize = 2048;

#[derive(Default)]
pub(super) struct TileOutlines {
    maps: Store<MapOutlines>,
}

#[derive(Default)]
struct MapOutlines {
    revision: Revision,
    /// For each kind, whether its outline is exactly its cell under every flip.
    is_block: Vec<bool>,
    layers: Vec<Window>,
}

#[derive(Default)]
struct Window {
    /// Of the layer, in this frame. None while it casts no shadows.
    placement: Option<Placement>,
    /// The map's, and its reach.
    grid: Option<(Lattice, Aabb)>,
    /// The chunks that are fresh in this frame: the first and the one past the last.
    fresh: [IVec2; 2],
    /// Powers of two.
    size: IVec2,
    slots: Vec<Slot>,
}

#[derive(Default)]
struct Slot {
    /// The chunk, and the revision of its layer at which it was last checked.
    checked: Option<(IVec2, Revision)>,
    /// Of the revisions of the chunks around it.
    surroundings: u64,
    /// Of the chunk's place and its patch. An edit elsewhere in the layer leaves it the same.
    digest: u64,
    tree: EdgeTree,
}

impl TileOutlines {
    pub fn remove_map(&mut self, row: Row) {
        self.maps.remove(row);
    }

    /// Brings the outlines within `area` up to date, and gives the number of chunks that it built.
    pub fn refresh(&mut self, core: &Core, moment: &Moment, area: &Aabb, tracer: &mut Tracer) -> usize {
        for (_, outlines) in self.maps.iter_mut() {
            outlines.layers.iter_mut().for_each(|window| window.placement = None);
        }
        let mut n_built = 0;
        for (row, map) in core.tilemaps.iter() {
            let pose = Pose { pos: moment.pos(row), ..moment.transforms.stored_pose(row) };
            if !map.occludes || !core.nodes.slots.is_live(row) || pose.scale.abs().min_element() == 0.0 {
                continue;
            }
            let outlines = self.maps.get_or_insert_with(row, MapOutlines::default);
            if outlines.revision != map.revision || outlines.layers.len() != map.layers.len() {
                outlines.survey(map);
            }
            let placement = map.placement(&pose);
            for (layer, window) in map.layers.iter().zip(&mut outlines.layers) {
                window.placement = Some(Placement { origin: placement.to_world(layer.offset_px), ..placement });
                window.grid = Some((map.lattice(), map.reach_px));
                window.fresh = layer.chunk_range();
                window.fresh = window.chunks_in(&window.to_layer(area));
                window.fit();
                for chunk in cells_between(window.fresh) {
                    let index = window.index_of(chunk);
                    let source = Source { map, layer, is_block: &outlines.is_block };
                    n_built += usize::from(window.slots[index].refresh(&source, chunk, tracer));
                }
            }
        }
        n_built
    }

    /// Visits the chunks near `area`, which must lie in the refreshed one, of the maps that count. With each comes the
    /// placement of its layer, and the area in that layer's pixels.
    #[inline]
    pub fn near(&self, area: &Aabb, counts: impl Fn(Row) -> bool, mut visit: impl FnMut(&EdgeTree, &Placement, &Aabb)) {
        for (_, outlines) in self.maps.iter().filter(|&(row, _)| counts(row)) {
            for window in &outlines.layers {
                let Some(placement) = &window.placement else { continue };
                let area = window.to_layer(area);
                for chunk in cells_between(window.chunks_in(&area)) {
                    visit(&window.slots[window.index_of(chunk)].tree, placement, &area);
                }
            }
        }
    }
}

impl MapOutlines {
    fn survey(&mut self, map: &TileMap) {
        self.revision = map.revision;
        self.layers.resize_with(map.layers.len(), Window::default);
        for slot in self.layers.iter_mut().flat_map(|window| &mut window.slots) {
            slot.checked = None;
        }
        let block = TileKind::rectangle(Vec2::ZERO, map.tile_px);
        let fills_cell = |kind: &TileKind| {
            (map.grid, kind.size_px, kind.offset_px) == (Grid::Square, map.tile_px, Vec2::ZERO) && kind.shadow.is_none()
        };
        self.is_block.clear();
        self.is_block.extend(
            map.kinds.iter().map(|kind| fills_cell(kind) && matches!(&kind.outlines[..], [only] if *only == block)),
        );
    }
}

impl Window {
    fn to_layer(&self, area: &Aabb) -> Aabb {
        self.placement.map_or(Aabb::EMPTY, |place| Aabb::spanning(place.to_map(area.min), place.to_map(area.max)))
    }

    /// The fresh chunks whose outlines may enter `area`, which is in layer pixels.
    fn chunks_in(&self, area: &Aabb) -> [IVec2; 2] {
        let Some((lattice, reach)) = self.grid else { return [IVec2::ZERO; 2] };
        let cells = lattice.to_cells(Aabb { min: area.min - reach.max, max: area.max - reach.min });
        let [first, last] = [cells.min.ceil(), cells.max].map(|cell| (cell / CHUNK_SIDE as f32).floor().as_ivec2());
        [first, last.saturating_add(IVec2::ONE)].map(|chunk| chunk.max(self.fresh[0]).min(self.fresh[1]))
    }

    fn fit(&mut self) {
        let needed = self.fresh[1] - self.fresh[0];
        if needed.min_element() > 0 && needed.cmpgt(self.size).any() {
            // The lit area breathes as lights move, so leave it room.
            self.size = (needed + 2).as_uvec2().map(u32::next_power_of_two).as_ivec2().max(self.size);
            let n_slots = self.size.x as usize * self.size.y as usize;
            let tree =
                || if n_slots <= USUAL_CHUNKS { EdgeTree::with_capacity(USUAL_EDGES) } else { Default::default() };
            self.slots.clear();
            self.slots.resize_with(n_slots, || Slot { tree: tree(), ..Slot::default() });
        }
    }

    fn index_of(&self, chunk: IVec2) -> usize {
        let at = (chunk & (self.size - 1)).as_usizevec2();
        at.y * self.size.x as usize + at.x
    }
}

struct Source<'a> {
    map: &'a TileMap,
    layer: &'a TileLayer,
    is_block: &'a [bool],
}

impl Slot {
    /// Gives whether it had to trace the chunk.
    fn refresh(&mut self, source: &Source, chunk: IVec2, tracer: &mut Tracer) -> bool {
        let stamp = Some((chunk, source.layer.revision()));
        let before = std::mem::replace(&mut self.checked, stamp);
        if before == stamp {
            return false;
        }
        // After an edit, only the chunks next to it are read again.
        let surroundings = source.layer.digest([chunk - 1, chunk + 2]);
        if std::mem::replace(&mut self.surroundings, surroundings) == surroundings
            && before.is_some_and(|(at, _)| at == chunk)
        {
            return false;
        }
        if source.layer.chunk(chunk).is_none() {
            self.digest = 0;
            self.tree.rebuild(&mut []);
            return false;
        }
        let corner = chunk * CHUNK_SIDE - 1;
        let patch: Patch = std::array::from_fn(|y| {
            std::array::from_fn(|x| source.occluding_cell(corner.wrapping_add(IVec2::new(x as i32, y as i32))))
        });
        let digest = FxBuildHasher.hash_one((chunk, patch.map(|row| row.map(|cell| cell.0))));
        if std::mem::replace(&mut self.digest, digest) == digest && before.is_some() {
            return false;
        }
        source.trace(&patch, corner, tracer);
        tracer.finish(&mut self.tree);
        true
    }
}

impl Source<'_> {
    /// Empty unless the cell stops light.
    fn occluding_cell(&self, at: IVec2) -> Cell {
        let cell = self.layer.get(at);
        if self.map.occluder(self.layer, cell).is_some() { cell } else { Cell::EMPTY }
    }

    fn is_block(&self, cell: Cell) -> bool {
        let keeps_shape = !cell.has(Cell::FLIP_DIAGONAL) || self.map.tile_px.x == self.map.tile_px.y;
        cell != Cell::EMPTY && keeps_shape && self.is_block[(self.layer.first_kind + cell.id()) as usize]
    }

    fn trace(&self, patch: &Patch, corner: IVec2, tracer: &mut Tracer) {
        tracer.reserve(4 * PATCH_SIDE * PATCH_SIDE);
        let tile_px = self.map.tile_px;
        let cell_at = |at: IVec2| patch.get(at.y as usize).and_then(|row| row.get(at.x as usize)).copied();
        for at in cells_between([IVec2::ZERO, IVec2::splat(PATCH_SIDE as i32)]) {
            let cell = patch[at.y as usize][at.x as usize];
            let Some((kind, outlines)) = self.map.occluder(self.layer, cell) else { continue };
            let is_kept = at.min_element() > 0 && at.max_element() <= CHUNK_SIDE;
            let corner_px = self.map.corner_px(corner.wrapping_add(at));
            let place = |in_cell: Vec2| corner_px + in_cell;
            if self.is_block(cell) {
                // Most edges of a map lie between two blocks, and need not go through the tracer to cancel.
                let corners = [Vec2::ZERO, tile_px.with_y(0.0), tile_px, tile_px.with_x(0.0), Vec2::ZERO];
                for (ends, outward) in corners.windows(2).zip([IVec2::NEG_Y, IVec2::X, IVec2::Y, IVec2::NEG_X]) {
                    if cell_at(at + outward).is_some_and(|beyond| !self.is_block(beyond)) {
                        tracer.add(place(ends[0]), place(ends[1]), is_kept);
                    }
                }
                continue;
            }
            let flips = [Cell::FLIP_X, Cell::FLIP_Y, Cell::FLIP_DIAGONAL];
            let is_mirrored = flips.into_iter().filter(|&flip| cell.has(flip)).count() % 2 == 1;
            for outline in outlines {
                for (&from, &to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
                    let ends = if is_mirrored { [to, from] } else { [from, to] };
                    let [from, to] = ends.map(|point| place(kind.place(cell, point, tile_px)));
                    tracer.add(from, to, is_kept);
                }
            }
        }
    }
}
