//! Tile maps as colliders. Cells are read where they lie, so an edit needs no rebuild; only the shapes of each kind of
//! tile are cached, under every flip.

mod search;

use std::ops::Range;

use glam::{IVec2, Vec2};
use sente_kernel::nodes::{Slots, Transforms};
use sente_kernel::tiles::{CHUNK_SIDE, Cell, Grid, Revision, TileKind, TileMap};
use sente_kernel::{Aabb, Pose, Row, Store};

use crate::Filter;
use crate::colliders::Colliders;
use crate::geometry::{Form, convex_hull};

/// Outlines are drawn with a mouse, and a corner this near a side of its cell was meant to be on it.
const SNAP_PX: f32 = 0.9;
/// Cells are counted in `f32`, where all up to here are whole. Those beyond do not collide.
const FARTHEST_CELL: f32 = 8_000_000.0;
/// A map that is scaled to less than this does not collide.
const MIN_CELL_PX: f32 = 1e-3;
const EVERYWHERE: Aabb = Aabb { min: Vec2::NEG_INFINITY, max: Vec2::INFINITY };

/// One that has solid cells.
struct Layer {
    index: usize,
    /// Of cell (0, 0), in the world.
    origin: Vec2,
    /// The first cell and the last.
    limits: Aabb,
}

struct KindShapes {
    /// Into the map's `forms`, by a cell's orientation. None for a tile that is exactly its cell.
    by_flip: Option<Box<[Range<u32>]>>,
    pub filter: Filter,
    is_one_way: bool,
    is_sensor: bool,
}

pub struct MapShapes {
    pub row: Row,
    pub uid: u64,
    pub pos: Vec2,
    /// Of the map's pixel (0, 0), in the world.
    pub origin: Vec2,
    pub friction: f32,
    pub has_sensors: bool,
    scale: Vec2,
    pub filter: Filter,
    revision: Revision,
    layer_revisions: Vec<Revision>,
    kinds: Vec<KindShapes>,
    /// In world pixels from the corner of the cell.
    forms: Vec<Form>,
    /// Differs for each of these that is made.
    stamp: Revision,
    /// On a grid that is not square, cells are found through the map's lattice.
    is_square: bool,
    /// How many cells any shape reaches out of its own: `min` is at most 0, and `max` at least 0.
    overhang: Aabb,
    /// In the world, and negative under a flip.
    cell_px: Vec2,
    cells_per_px: Vec2,
    layers: Vec<Layer>,
    /// Around all that can collide.
    pub bounds: Aabb,
}

#[derive(Default)]
pub struct Tiles {
    pub maps: Vec<MapShapes>,
    /// Whether any map has changed since the last contact pass.
    pub is_changed: bool,
    /// While it has: around every shape that came or went.
    pub changed_area: Aabb,
}

impl Tiles {
    #[inline]
    pub fn sync(&mut self, maps: &Store<TileMap>, transforms: &Transforms, slots: &Slots, colliders: &Colliders) {
        let mut n_live = 0;
        for (row, map) in maps.iter().filter(|&(row, _)| slots.is_live(row) && !colliders.disabled.contains(row)) {
            let (pos, scale, collider) = (transforms.pos(row), transforms.scale(row), colliders.get(row));
            let filter = collider.map_or_else(Filter::default, |collider| collider.filter);
            let is_current = |shapes: &MapShapes| {
                (shapes.row, shapes.revision, shapes.scale, shapes.filter) == (row, map.revision, scale, filter)
            };
            if !self.maps.get(n_live).is_some_and(is_current) {
                let found = self.maps.iter().position(is_current).unwrap_or_else(|| {
                    self.maps.push(MapShapes::new(row, slots.uid(row), map, scale, filter));
                    self.maps.len() - 1
                });
                self.maps.swap(n_live, found);
                self.note_change(EVERYWHERE);
            }
            let shapes = &mut self.maps[n_live];
            shapes.friction = collider.map_or(crate::Collider::DEFAULT_FRICTION, |collider| collider.friction);
            let revisions = map.layers.iter().map(|layer| layer.revision());
            if shapes.pos != pos || !revisions.eq(shapes.layer_revisions.iter().copied()) {
                let area = shapes.edited_area(map).filter(|_| shapes.pos == pos);
                shapes.place(map, &transforms.stored_pose(row));
                self.note_change(area.unwrap_or(EVERYWHERE));
            }
            n_live += 1;
        }
        if self.maps.len() > n_live {
            self.maps.truncate(n_live);
            self.note_change(EVERYWHERE);
        }
    }

    fn note_change(&mut self, area: Aabb) {
        let has_earlier = std::mem::replace(&mut self.is_changed, true);
        self.changed_area = if has_earlier { self.changed_area.union(&area) } else { area };
    }

    pub fn find(&self, row: Row) -> Option<&MapShapes> {
        self.maps.iter().find(|shapes| shapes.row == row)
    }
}

/// The outline in map pixels from the corner of its cell, with near misses of the cell's sides made exact.
fn snapped(kind: &TileKind, outline: &[Vec2], cell: Cell, tile_px: Vec2) -> Vec<Vec2> {
    let drawn: Vec<Vec2> = outline.iter().map(|&point| kind.place(cell, point, tile_px)).collect();
    let tolerance = (tile_px / 16.0).min(Vec2::ONE) * SNAP_PX;
    let snap = |&point: &Vec2| {
        let on_side = (point / tile_px).round() * tile_px;
        Vec2::select((point - on_side).abs().cmplt(tolerance), on_side, point)
    };
    convex_hull(&drawn.iter().map(snap).collect::<Vec<_>>()).unwrap_or(drawn)
}

impl MapShapes {
    #[cold]
    fn new(row: Row, uid: u64, map: &TileMap, scale: Vec2, filter: Filter) -> Self {
        let (cell_px, is_square) = (map.tile_px * scale, map.grid == Grid::Square);
        let (mut forms, mut overhang) = (Vec::new(), Aabb::default());
        let mut shapes_of = |kind: &TileKind| {
            let is_plain = is_square
                && kind.size_px == map.tile_px
                && kind.offset_px == Vec2::ZERO
                && map.tile_px.x == map.tile_px.y
                && matches!(&kind.outlines[..], [only] if *only == TileKind::rectangle(Vec2::ZERO, map.tile_px));
            let n_orientations = if kind.outlines.is_empty() { 0 } else { map.n_orientations() };
            let flipped = |orientation: usize| {
                let first = forms.len() as u32;
                for outline in &kind.outlines {
                    let mut points = snapped(kind, outline, Cell::oriented(orientation), map.tile_px);
                    points.iter_mut().for_each(|point| *point *= scale);
                    let Some(form) = convex_hull(&points).map(|hull| Form::from_outline(&hull)) else { continue };
                    let cells = Aabb::spanning(form.bounds.min / cell_px, form.bounds.max / cell_px);
                    overhang = overhang.union(&Aabb { min: cells.min, max: cells.max - 1.0 });
                    forms.push(form);
                }
                first..forms.len() as u32
            };
            KindShapes {
                by_flip: (!is_plain).then(|| (0..n_orientations).map(flipped).collect()),
                filter: Filter {
                    layer: kind.layer_bits.unwrap_or(filter.layer),
                    mask: kind.mask.unwrap_or(filter.mask),
                    group: kind.group.unwrap_or(filter.group),
                },
                is_one_way: kind.is_one_way,
                is_sensor: kind.is_sensor,
            }
        };
        let kinds = map.kinds.iter().map(&mut shapes_of).collect();
        Self {
            row,
            uid,
            pos: Vec2::NAN,
            origin: Vec2::ZERO,
            friction: 0.0,
            has_sensors: map.kinds.iter().any(|kind| kind.is_sensor),
            scale,
            filter,
            revision: map.revision,
            layer_revisions: Vec::new(),
            kinds,
            forms,
            stamp: Revision::default(),
            is_square,
            overhang,
            cell_px,
            cells_per_px: cell_px.recip(),
            layers: Vec::new(),
            bounds: Aabb::EMPTY,
        }
    }

    /// Of the world, since the map was last placed. None if it is not known.
    fn edited_area(&self, map: &TileMap) -> Option<Aabb> {
        let revisions = Some(&self.layer_revisions).filter(|known| known.len() == map.layers.len())?;
        map.layers.iter().zip(revisions).try_fold(Aabb::EMPTY, |area, (layer, &revision)| {
            let cells = layer.edited_since(revision)?;
            let is_edited = cells[0] != cells[1];
            Some(if is_edited {
                area.union(&self.reach(map, self.origin + layer.offset_px * self.scale, cells))
            } else {
                area
            })
        })
    }

    /// Around the shapes of a block of cells, in the world. `origin` is their layer's.
    fn reach(&self, map: &TileMap, origin: Vec2, cells: [IVec2; 2]) -> Aabb {
        let Aabb { min, max } = map.box_around(cells);
        let corners = [min + self.overhang.min * map.tile_px, max + self.overhang.max * map.tile_px];
        Aabb::spanning(origin + corners[0] * self.scale, origin + corners[1] * self.scale)
    }

    /// Call when the map has moved or its cells have changed.
    fn place(&mut self, map: &TileMap, pose: &Pose) {
        let placement = map.placement(pose);
        (self.pos, self.origin, self.bounds) = (pose.pos, placement.origin, Aabb::EMPTY);
        self.layer_revisions.clear();
        self.layer_revisions.extend(map.layers.iter().map(|layer| layer.revision()));
        self.layers.clear();
        for (index, layer) in map.layers.iter().enumerate() {
            let [first, end] = layer.chunk_range().map(|chunk| chunk.as_vec2() * CHUNK_SIDE as f32);
            let (first, end) = (first.max(Vec2::splat(-FARTHEST_CELL)), end.min(Vec2::splat(FARTHEST_CELL)));
            if layer.has_solids() && first.cmplt(end).all() && self.cell_px.abs().min_element() > MIN_CELL_PX {
                let origin = placement.to_world(layer.offset_px);
                self.bounds = self.bounds.union(&self.reach(map, origin, [first, end].map(|cell| cell.as_ivec2())));
                self.layers.push(Layer { index, origin, limits: Aabb { min: first, max: end - 1.0 } });
            }
        }
    }
}
