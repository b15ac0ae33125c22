//! The quads of one chunk of a layer, kept until that chunk changes.

use glam::{IVec2, Vec2};
use sente_kernel::tiles::{CHUNK_SIDE, Cell, Grid, Revision, TileKind, TileLayer, TileMap};
use sente_kernel::{Aabb, Color, Rotation};

use crate::Instance;
use crate::batching::float_key;
use crate::instance::paint;

pub(super) const CHUNK_CELLS: usize = (CHUNK_SIDE * CHUNK_SIDE) as usize;

/// What follows from a layer's kinds of tile.
#[derive(Clone, Copy)]
pub(super) struct Tileset {
    pub of: (Revision, u32, u32, bool),
    /// The box around every picture, from the corner of its cell.
    pub reach_px: Aabb,
    has_pictures: bool,
    pub is_animated: bool,
    /// Whether the order of its cells can be seen.
    overlaps: bool,
}

/// Quads are drawn in this order: the first two numbers end a run, and the third orders runs of different chunks.
pub(super) type Key = [u32; 3];

#[derive(Clone, Copy)]
pub(super) struct Run {
    pub key: Key,
    pub start: u32,
    pub end: u32,
    /// Of the centres of its cells.
    pub y_px: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Animated {
    pub quad: u32,
    pub kind: u32,
    /// How many frames it is ahead.
    pub phase: u32,
}

pub(super) struct Tile {
    key: Key,
    y_px: f32,
    quad: Instance,
    /// Its kind and phase.
    animation: Option<(u32, u32)>,
}

#[derive(Default)]
pub(super) struct Block {
    /// The chunk, and the digest of what was drawn of it.
    pub built: Option<(IVec2, u64)>,
    pub quads: Vec<Instance>,
    pub runs: Vec<Run>,
    /// In the order of the quads.
    pub animated: Vec<Animated>,
}

impl Tileset {
    pub fn identity(map: &TileMap, layer: &TileLayer) -> (Revision, u32, u32, bool) {
        (map.revision, layer.first_kind, layer.n_kinds, layer.is_y_sorted)
    }

    pub fn survey(map: &TileMap, layer: &TileLayer) -> Self {
        let cell_px = Aabb { min: Vec2::ZERO, max: map.tile_px };
        let (mut reach_px, mut has_pictures, mut is_animated) = (cell_px, false, false);
        for kind in map.kinds_of(layer).iter().skip(1).filter(|kind| kind.is_box || !kind.frames.is_empty()) {
            let (turn, half) = (Rotation::from_angle(kind.angle), kind.size_px / 2.0);
            let corners = [half, -half, half.with_x(-half.x), half.with_y(-half.y)].map(|to| half + turn.apply(to));
            reach_px = reach_px.union(&kind.reach(corners.into_iter(), map.n_orientations(), map.tile_px));
            has_pictures = true;
            is_animated |= kind.frames.len() > 1;
        }
        let overlaps = reach_px != cell_px || map.grid != Grid::Square || layer.is_y_sorted;
        Self { of: Self::identity(map, layer), reach_px, has_pictures, is_animated, overlaps }
    }

    /// The most runs that one ply of a chunk usually has.
    pub fn n_runs(&self) -> usize {
        if self.overlaps { 2 * CHUNK_SIDE as usize } else { 1 }
    }
}

impl Block {
    /// `tiles` is scratch.
    pub fn build(&mut self, map: &TileMap, layer: &TileLayer, tileset: &Tileset, chunk: IVec2, tiles: &mut Vec<Tile>) {
        tiles.clear();
        let signs = Vec2::select(map.draws_backwards.into(), Vec2::NEG_ONE, Vec2::ONE);
        for (ply, cells) in (0..).zip(layer.drawn()).filter_map(|(ply, plane)| Some((ply, &plane.chunk(chunk)?.cells)))
        {
            for (index, &cell) in (0..).zip(cells.as_flattened()).filter(|(_, cell)| cell.id() != 0) {
                let at = chunk * CHUNK_SIDE + IVec2::new(index % CHUNK_SIDE, index / CHUNK_SIDE);
                let (corner, kind) = (map.corner_px(at), map.kind(layer, cell).filter(|_| tileset.has_pictures));
                let center = corner + map.tile_px * 0.5;
                let quad = match kind {
                    None if !tileset.has_pictures => Instance::rectangle(center, map.tile_px, Color::WHITE),
                    Some(kind) if kind.is_box || !kind.frames.is_empty() => tile_quad(kind, cell, corner, map.tile_px),
                    _ => continue,
                };
                let height = kind.map(|kind| kind.order).filter(|&order| order != 0).unwrap_or(ply);
                let key = match tileset.overlaps {
                    _ if layer.is_y_sorted => [float_key(center.y), height, float_key(center.x * signs.x)],
                    true => [height, float_key(center.y * signs.y), float_key(center.x * signs.x)],
                    false => [height, 0, 0],
                };
                let animation = kind
                    .filter(|kind| kind.frames.len() > 1)
                    .map(|kind| (layer.first_kind + cell.id(), if kind.is_phased { scatter(at) } else { 0 }));
                tiles.push(Tile { key, y_px: center.y, quad, animation });
            }
        }
        if !tiles.is_sorted_by_key(|tile| tile.key) {
            tiles.sort_unstable_by_key(|tile| tile.key);
        }

        self.quads.clear();
        self.runs.clear();
        self.animated.clear();
        for run in tiles.chunk_by(|a, b| a.key[..2] == b.key[..2]) {
            let start = self.quads.len() as u32;
            self.quads.extend(run.iter().map(|tile| tile.quad));
            self.runs.push(Run { key: run[0].key, start, end: self.quads.len() as u32, y_px: run[0].y_px });
        }
        let animations = (0..).zip(&*tiles).filter_map(|(quad, tile)| Some((quad, tile.animation?)));
        self.animated.extend(animations.map(|(quad, (kind, phase))| Animated { quad, kind, phase }));
    }
}

fn scatter(at: IVec2) -> u32 {
    let mixed = (at.x as u32).wrapping_mul(0x9e37_79b1) ^ (at.y as u32).wrapping_mul(0x85eb_ca6b);
    (mixed ^ (mixed >> 15)).wrapping_mul(0x2c1b_3c6d) >> 16
}

#[inline]
fn tile_quad(kind: &TileKind, cell: Cell, corner: Vec2, tile_px: Vec2) -> Instance {
    // A hexagon turns about its centre, as a quad does.
    let unturned = Cell(cell.0 & !(3 * Cell::TURN));
    let [from, to] = [Vec2::ZERO, kind.size_px].map(|point| kind.place(unturned, point, tile_px));
    let (center, size) = (corner + (from + to) * 0.5, to - from);
    let Some(frame) = kind.frames.first() else { return Instance::rectangle(center, size, kind.tint) };
    let mut quad = Instance::sprite(center, size, kind.tint, frame.sprite);
    quad.paint |= if cell.has(Cell::FLIP_DIAGONAL) { paint::TRANSPOSED } else { 0 };
    quad.turned(kind.angle + cell.n_turns() as f32 * std::f32::consts::FRAC_PI_3)
}
