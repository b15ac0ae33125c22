//! The quads of the chunks of one layer that the view touches, in drawing order.
//!
//! A window of [`Block`]s wraps around as the view moves. An edit or a newly shown chunk builds its own block, and the
//! rest are only copied.

use std::hash::BuildHasher;

use glam::{IVec2, Vec2};
use rustc_hash::FxBuildHasher;
use sente_kernel::nodes::Sprite;
use sente_kernel::tiles::{CHUNK_SIDE, Plane, TileFrame, TileLayer, TileMap, block_around, cells_between};
use sente_kernel::{Aabb, Color};

use super::block::{Animated, Block, CHUNK_CELLS, Run, Tile, Tileset};
use crate::instance::paint;
use crate::{Instance, MAX_QUADS};

/// Room is kept for a full view of up to this many chunks, so that scrolling into a denser part allocates nothing.
const MAX_RESERVED_CHUNKS: usize = 256;

/// The quads up to `end` whose cells have their centres at one height.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub y_px: f32,
    pub end: u32,
}

#[derive(Default)]
pub(super) struct Patch {
    quads: Vec<Instance>,
    pub is_y_sorted: bool,
    /// Of a layer that is sorted by y.
    pub lines: Vec<Line>,
    animated: Vec<Animated>,
    tileset: Option<Tileset>,
    /// The chunks in view, and the digest of the layer's revisions, when the quads were gathered.
    built: Option<([IVec2; 2], u64)>,
    blocks: Vec<Block>,
    window: IVec2,
    /// Scratch: the runs of every block in view, each with its block.
    runs: Vec<(Run, u32)>,
    tiles: Vec<Tile>,
    /// Blocks built since this was last taken.
    pub n_built: usize,
}

fn digest<T: std::hash::Hash>(layer: &TileLayer, of: impl Fn(&Plane) -> T) -> u64 {
    layer.drawn().iter().fold(0, |digest, plane| FxBuildHasher.hash_one((digest, of(plane))))
}

impl Patch {
    pub fn quads(&self) -> &[Instance] {
        &self.quads
    }

    pub fn cover_with(&mut self, quad: Instance) {
        self.clear();
        self.quads.push(quad);
    }

    fn clear(&mut self) {
        self.built = None;
        self.quads.clear();
        self.quads.reserve(1);
        self.lines.clear();
        self.animated.clear();
    }

    /// One quad, with the picture's top-left corner at the origin, however often it repeats over `area`.
    pub fn cover_with_picture(&mut self, sprite: Sprite, repeats: [bool; 2], area: Aabb) {
        let size = Vec2::from(sprite.size.map(f32::from));
        let min = Vec2::select(repeats.into(), (area.min / size).floor() * size, Vec2::ZERO);
        let max = Vec2::select(repeats.into(), (area.max / size).ceil() * size, size);
        let mut quad = Instance::sprite((min + max) * 0.5, max - min, Color::WHITE, sprite);
        quad.paint |= paint::REPEATED;
        self.clear();
        self.quads.extend(Aabb { min, max }.overlaps(&area).then_some(quad));
    }

    pub fn cover_with_tiles(&mut self, map: &TileMap, layer: &TileLayer, area: Aabb, game_s: f64) {
        let tileset = self.tileset.filter(|tileset| tileset.of == Tileset::identity(map, layer)).unwrap_or_else(|| {
            self.built = None;
            self.blocks.iter_mut().for_each(|block| block.built = None);
            *self.tileset.insert(Tileset::survey(map, layer))
        });
        let [first, end] = layer.drawn().iter().map(Plane::chunk_range).fold([IVec2::ZERO; 2], block_around);
        let [from, to] = map.cells_reaching(area, tileset.reach_px);
        let chunks =
            [from, to.saturating_add(IVec2::splat(CHUNK_SIDE - 1))].map(|cell| Plane::chunk_of(cell).clamp(first, end));
        let built = Some((chunks, digest(layer, Plane::revision)));
        if self.built != built {
            // As many as this view can touch, wherever it is.
            let n_cells = to.saturating_sub(from).saturating_add(IVec2::splat(2 * CHUNK_SIDE));
            self.fit(
                Plane::chunk_of(n_cells).min(end - first).max(chunks[1] - chunks[0]),
                layer.drawn().len(),
                &tileset,
            );
            self.gather(map, layer, &tileset, chunks);
            self.built = built;
        }
        self.animate(map, game_s);
    }

    fn fit(&mut self, needed: IVec2, n_plies: usize, tileset: &Tileset) {
        if needed.cmpgt(self.window).any() {
            self.window = self.window.max(needed);
            self.blocks.clear();
            self.blocks.resize_with(self.window.as_usizevec2().element_product(), Block::default);
        }
        fn reserve<T>(buffer: &mut Vec<T>, len: usize) {
            buffer.reserve(len.saturating_sub(buffer.len()));
        }
        // Plies above the first are sparse.
        let (n_quads, n_runs) = (CHUNK_CELLS * n_plies.min(2), tileset.n_runs() * n_plies);
        let (n_animated, n_blocks) = (if tileset.is_animated { n_quads } else { 0 }, self.blocks.len());
        for block in self.blocks.iter_mut().filter(|_| n_blocks <= MAX_RESERVED_CHUNKS) {
            reserve(&mut block.quads, n_quads);
            reserve(&mut block.runs, n_runs);
            reserve(&mut block.animated, n_animated);
        }
        let n_blocks = n_blocks.min(MAX_RESERVED_CHUNKS);
        reserve(&mut self.tiles, n_quads);
        reserve(&mut self.quads, n_blocks * n_quads);
        reserve(&mut self.animated, n_blocks * n_animated);
        reserve(&mut self.runs, n_blocks * n_runs);
        reserve(&mut self.lines, self.window.element_sum() as usize * n_runs);
    }

    fn gather(&mut self, map: &TileMap, layer: &TileLayer, tileset: &Tileset, chunks: [IVec2; 2]) {
        self.clear();
        self.runs.clear();
        let mut n_quads = 0;
        for chunk in cells_between(chunks) {
            let at = chunk.rem_euclid(self.window).as_usizevec2();
            let index = at.y * self.window.x as usize + at.x;
            let (block, digest) =
                (&mut self.blocks[index], digest(layer, |ply| ply.chunk(chunk).map(|it| it.revision)));
            if block.built.replace((chunk, digest)) != Some((chunk, digest)) {
                block.build(map, layer, tileset, chunk, &mut self.tiles);
                self.n_built += 1;
            }
            self.runs.extend(block.runs.iter().map(|&run| (run, index as u32)));
            n_quads += block.quads.len();
            if n_quads > MAX_QUADS {
                break;
            }
        }
        self.runs.sort_unstable_by_key(|&(run, block)| (run.key, block));
        for &(Run { start, end, y_px, .. }, block) in &self.runs {
            let (block, first) = (&self.blocks[block as usize], self.quads.len() as u32);
            self.quads.extend_from_slice(&block.quads[start as usize..end as usize]);
            let animated = block.animated[block.animated.partition_point(|it| it.quad < start)..].iter();
            let moved = |it: &Animated| Animated { quad: it.quad - start + first, ..*it };
            self.animated.extend(animated.take_while(|it| it.quad < end).map(moved));
            if layer.is_y_sorted {
                self.lines.pop_if(|line| line.y_px == y_px);
                self.lines.push(Line { y_px, end: self.quads.len() as u32 });
            }
        }
    }

    fn animate(&mut self, map: &TileMap, game_s: f64) {
        // Neighbours are mostly of one kind.
        for tiles in self.animated.chunk_by(|a, b| a.kind == b.kind) {
            let frames = &map.kinds[tiles[0].kind as usize].frames;
            let current = frame_at(frames, game_s);
            for tile in tiles {
                let index = if tile.phase == 0 { current } else { (current + tile.phase as usize) % frames.len() };
                let quad = &mut self.quads[tile.quad as usize];
                let transposed = quad.paint & paint::TRANSPOSED;
                *quad = Instance::sprite(quad.center, quad.size, quad.color, frames[index].sprite).turned(quad.angle);
                quad.paint |= transposed;
            }
        }
    }
}

fn frame_at(frames: &[TileFrame], game_s: f64) -> usize {
    let mut left_ms = (game_s * 1000.0 + 1e-6) % frames.iter().map(|frame| f64::from(frame.duration_ms)).sum::<f64>();
    let is_current = |frame: &TileFrame| {
        left_ms -= f64::from(frame.duration_ms);
        left_ms < 0.0
    };
    frames.iter().position(is_current).unwrap_or(0)
}
