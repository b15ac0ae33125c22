//! One layer of cells. Only chunks that hold a tile take memory.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::Cell;
use crate::limits::MAX_MAP_CELLS;
use crate::{Color, Result, error};

pub const CHUNK_SIDE: i32 = 16;

/// The default is a value that no other revision in the process has had, so a cache can never mistake a restored or
/// replaced map for the one that it was built from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Revision(u64);

impl Default for Revision {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Relaxed))
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Chunk {
    /// By row, then column.
    pub cells: [[Cell; CHUNK_SIDE as usize]; CHUNK_SIDE as usize],
    #[serde(skip)]
    pub revision: Revision,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct TileLayer {
    pub name: String,
    /// The layer's ids are `1..n_kinds`, and name the map's kinds from `first_kind + 1`.
    pub first_kind: u32,
    pub n_kinds: u32,
    /// Orders it within the map; equal depths keep the order of the list.
    pub depth: f32,
    /// Moves its picture and its colliders.
    pub offset_px: Vec2,
    /// Moves only its picture.
    pub parallax: Vec2,
    pub tint: Color,
    pub is_visible: bool,
    first_chunk: IVec2,
    n_chunks: IVec2,
    chunks: Vec<Option<Box<Chunk>>>,
    #[serde(skip)]
    revision: Revision,
}

impl TileLayer {
    /// An empty layer with room for the first of `cells` up to the second, rounded out to whole chunks.
    pub fn new(cells: [IVec2; 2]) -> Result<Self> {
        let size = (cells[1].as_i64vec2() - cells[0].as_i64vec2()).max(glam::I64Vec2::ZERO).as_u64vec2();
        if size.x.max(1) * size.y.max(1) > MAX_MAP_CELLS {
            return Err(error!(Limit, "a map of {}×{} cells is past the limit of {MAX_MAP_CELLS}", size.x, size.y));
        }
        let first_chunk = Self::chunk_of(cells[0]);
        let n_chunks = (Self::chunk_of(cells[1].saturating_sub(IVec2::ONE)) + 1 - first_chunk).max(IVec2::ZERO);
        Ok(Self {
            name: String::new(),
            first_kind: 0,
            n_kinds: 0,
            depth: 0.0,
            offset_px: Vec2::ZERO,
            parallax: Vec2::ONE,
            tint: Color::WHITE,
            is_visible: true,
            first_chunk,
            n_chunks,
            chunks: vec![None; n_chunks.x as usize * n_chunks.y as usize],
            revision: Revision::default(),
        })
    }

    #[inline]
    pub fn chunk_of(cell: IVec2) -> IVec2 {
        cell >> CHUNK_SIDE.ilog2()
    }

    /// The first chunk and the one past the last.
    pub fn chunk_range(&self) -> [IVec2; 2] {
        [self.first_chunk, self.first_chunk + self.n_chunks]
    }

    /// A dense index, for caches that keep something for each chunk.
    #[inline]
    pub fn chunk_index(&self, chunk: IVec2) -> Option<usize> {
        let at = chunk.wrapping_sub(self.first_chunk).as_uvec2();
        at.cmplt(self.n_chunks.as_uvec2()).all().then(|| at.y as usize * self.n_chunks.x as usize + at.x as usize)
    }

    #[inline]
    pub fn chunk(&self, chunk: IVec2) -> Option<&Chunk> {
        self.chunks[self.chunk_index(chunk)?].as_deref()
    }

    /// Changes whenever any cell does.
    pub fn revision(&self) -> Revision {
        self.revision
    }

    /// Empty outside the layer.
    #[inline]
    pub fn get(&self, at: IVec2) -> Cell {
        let within = (at & (CHUNK_SIDE - 1)).as_usizevec2();
        self.chunk(Self::chunk_of(at)).map_or(Cell::EMPTY, |chunk| chunk.cells[within.y][within.x])
    }

    /// Does nothing outside the layer.
    pub fn set(&mut self, at: IVec2, cell: Cell) {
        let Some(index) = self.chunk_index(Self::chunk_of(at)).filter(|_| self.get(at) != cell) else { return };
        let within = (at & (CHUNK_SIDE - 1)).as_usizevec2();
        let chunk = self.chunks[index].get_or_insert_default();
        chunk.cells[within.y][within.x] = cell;
        self.revision = Revision::default();
        chunk.revision = self.revision;
    }
}
