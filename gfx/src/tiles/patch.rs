//! The quads of the chunks of one layer that the view touches. They are kept until one of those chunks changes.

use std::hash::{Hash, Hasher};

use glam::{IVec2, Vec2};
use rustc_hash::FxHasher;
use sente_kernel::nodes::Sprite;
use sente_kernel::tiles::{CHUNK_SIDE, Cell, Revision, TileFrame, TileKind, TileLayer, TileMap};
use sente_kernel::{Aabb, Color};

use crate::instance::paint;
use crate::{Instance, MAX_QUADS};

/// Room is kept for a full view of tiles up to this many, so that scrolling into a denser part allocates nothing.
const MAX_RESERVED_QUADS: f32 = 65_536.0;

/// What follows from a layer's kinds of tile.
#[derive(Clone, Copy)]
struct Tileset {
    of: (Revision, u32, u32),
    /// The box around every picture, from the top-left corner of its cell.
    reach_px: Aabb,
    has_pictures: bool,
    is_animated: bool,
}

#[derive(Clone, Copy)]
struct Built {
    chunks: [IVec2; 2],
    layer_revision: Revision,
    chunk_revisions: u64,
}

#[derive(Default)]
pub(super) struct Patch {
    /// Row by row across the chunks, which is the order in which oversized tiles overlap.
    quads: Vec<Instance>,
    /// The index of each animated quad, and of its kind.
    animated: Vec<(u32, u32)>,
    tileset: Option<Tileset>,
    built: Option<Built>,
}

impl Patch {
    pub fn quads(&self) -> &[Instance] {
        &self.quads
    }

    pub fn cover_with(&mut self, quad: Instance) {
        self.built = None;
        self.quads.clear();
        self.quads.push(quad);
    }

    /// One quad, with the picture's top-left corner at the origin, however often it repeats over `area`.
    pub fn cover_with_picture(&mut self, sprite: Sprite, repeats: [bool; 2], area: Aabb) {
        let size = Vec2::from(sprite.size.map(f32::from));
        let min = Vec2::select(repeats.into(), (area.min / size).floor() * size, Vec2::ZERO);
        let max = Vec2::select(repeats.into(), (area.max / size).ceil() * size, size);
        let mut quad = Instance::sprite((min + max) * 0.5, max - min, Color::WHITE, sprite);
        quad.paint |= paint::REPEATED;
        self.built = None;
        self.quads.clear();
        self.quads.reserve(1);
        self.quads.extend(Aabb { min, max }.overlaps(&area).then_some(quad));
    }

    pub fn cover_with_tiles(&mut self, map: &TileMap, layer: &TileLayer, area: Aabb, game_s: f64) {
        let of = (map.revision, layer.first_kind, layer.n_kinds);
        let tileset = self.tileset.filter(|tileset| tileset.of == of).unwrap_or_else(|| {
            self.built = None;
            *self.tileset.insert(Tileset::survey(map, layer, of))
        });

        let chunk_px = map.tile_px * CHUNK_SIDE as f32;
        let corners =
            [(area.min - tileset.reach_px.max) / chunk_px, (area.max - tileset.reach_px.min) / chunk_px + 1.0];
        let [first, end] = layer.chunk_range();
        let chunks = corners.map(|corner| corner.floor().as_ivec2().clamp(first, end));
        let same_window = self.built.filter(|built| built.chunks == chunks);
        if same_window.is_none_or(|built| built.layer_revision != layer.revision()) {
            let chunk_revisions = hash_revisions(layer, chunks);
            if same_window.is_none_or(|built| built.chunk_revisions != chunk_revisions) {
                let n_chunks = ((corners[1] - corners[0]).ceil() + 1.0).min((end - first).as_vec2()).element_product();
                let room = (n_chunks * (CHUNK_SIDE * CHUNK_SIDE) as f32).min(MAX_RESERVED_QUADS) as usize;
                self.build(map, layer, &tileset, chunks, room);
            }
            self.built = Some(Built { chunks, layer_revision: layer.revision(), chunk_revisions });
        }
        self.animate(map, game_s);
    }

    fn build(&mut self, map: &TileMap, layer: &TileLayer, tileset: &Tileset, chunks: [IVec2; 2], room: usize) {
        self.quads.clear();
        self.quads.reserve(room);
        self.animated.clear();
        self.animated.reserve(if tileset.is_animated { room } else { 0 });
        for (chunk_y, y) in (chunks[0].y..chunks[1].y).flat_map(|chunk_y| (0..CHUNK_SIDE).map(move |y| (chunk_y, y))) {
            for chunk_at in (chunks[0].x..chunks[1].x).map(|chunk_x| IVec2::new(chunk_x, chunk_y)) {
                let Some(chunk) = layer.chunk(chunk_at) else { continue };
                if self.quads.len() > MAX_QUADS {
                    return;
                }
                for (x, &cell) in (0..).zip(&chunk.cells[y as usize]).filter(|(_, cell)| cell.id() != 0) {
                    let corner = (chunk_at * CHUNK_SIDE + IVec2::new(x, y)).as_vec2() * map.tile_px;
                    if !tileset.has_pictures {
                        self.quads.push(Instance::rectangle(corner + map.tile_px * 0.5, map.tile_px, Color::WHITE));
                    } else if let Some(kind) = map.kind(layer, cell).filter(|kind| !kind.frames.is_empty()) {
                        if kind.frames.len() > 1 {
                            self.animated.push((self.quads.len() as u32, layer.first_kind + cell.id()));
                        }
                        self.quads.push(tile_quad(kind, cell, corner, map.tile_px));
                    }
                }
            }
        }
    }

    fn animate(&mut self, map: &TileMap, game_s: f64) {
        // Neighbours are mostly of one kind.
        for tiles in self.animated.chunk_by(|a, b| a.1 == b.1) {
            let sprite = frame_at(&map.kinds[tiles[0].1 as usize].frames, game_s);
            for &(index, _) in tiles {
                let quad = &mut self.quads[index as usize];
                let transposed = quad.paint & paint::TRANSPOSED;
                *quad = Instance::sprite(quad.center, quad.size, quad.color, sprite);
                quad.paint |= transposed;
            }
        }
    }
}

impl Tileset {
    fn survey(map: &TileMap, layer: &TileLayer, of: (Revision, u32, u32)) -> Self {
        let kinds = map.kinds.iter().skip(layer.first_kind as usize).take(layer.n_kinds as usize).skip(1);
        let reach_px = Aabb { min: Vec2::ZERO, max: map.tile_px };
        let mut tileset = Self { of, reach_px, has_pictures: false, is_animated: false };
        for kind in kinds.filter(|kind| !kind.frames.is_empty()) {
            for cell in [Cell::EMPTY, Cell(Cell::FLIP_DIAGONAL)] {
                let [a, b] = [Vec2::ZERO, kind.size_px].map(|point| kind.place(cell, point, map.tile_px));
                tileset.reach_px = tileset.reach_px.union(&Aabb::spanning(a, b));
            }
            tileset.has_pictures = true;
            tileset.is_animated |= kind.frames.len() > 1;
        }
        tileset
    }
}

fn hash_revisions(layer: &TileLayer, [first, end]: [IVec2; 2]) -> u64 {
    let mut hasher = FxHasher::default();
    for chunk in (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| IVec2::new(x, y))) {
        layer.chunk(chunk).map(|chunk| chunk.revision).hash(&mut hasher);
    }
    hasher.finish()
}

#[inline]
fn tile_quad(kind: &TileKind, cell: Cell, corner: Vec2, tile_px: Vec2) -> Instance {
    let [from, to] = [Vec2::ZERO, kind.size_px].map(|point| kind.place(cell, point, tile_px));
    let mut quad = Instance::sprite(corner + (from + to) * 0.5, to - from, Color::WHITE, kind.frames[0].sprite);
    quad.paint |= if cell.has(Cell::FLIP_DIAGONAL) { paint::TRANSPOSED } else { 0 };
    quad
}

fn frame_at(frames: &[TileFrame], game_s: f64) -> Sprite {
    let mut left_ms = (game_s * 1000.0 + 1e-6) % frames.iter().map(|frame| f64::from(frame.duration_ms)).sum::<f64>();
    let current = frames.iter().find(|frame| {
        left_ms -= f64::from(frame.duration_ms);
        left_ms < 0.0
    });
    current.unwrap_or(&frames[0]).sprite
}
