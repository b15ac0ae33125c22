//! One layer of cells. Only chunks that hold a tile take memory.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::{Cell, Solid};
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
    /// Which cells [`TileMap::cell`](super::TileMap::cell) makes solid. Changing it changes no cell by itself.
    pub solid: Solid,
    /// False keeps the rule for later, and makes nothing solid meanwhile.
    pub collides: bool,
    first_chunk: IVec2,
    n_chunks: IVec2,
    chunks: Vec<Option<Box<Chunk>>>,
    /// One bit for each solid cell, row by row over the whole layer. Empty until there is one.
    solid_bits: Vec<u16>,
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
            solid: Solid::Nothing,
            collides: true,
            first_chunk,
            n_chunks,
            chunks: vec![None; n_chunks.x as usize * n_chunks.y as usize],
            solid_bits: Vec::new(),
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
        self.note_solids(at);
    }

    /// Call after writing to the row of a chunk that holds `at`.
    fn note_solids(&mut self, at: IVec2) {
        let Some(chunk) = self.chunk(Self::chunk_of(at)) else { return };
        let cells = chunk.cells[(at.y & (CHUNK_SIDE - 1)) as usize].iter().rev();
        let bits = cells.fold(0, |bits, cell| bits << 1 | u16::from(cell.is_solid()));
        if bits != 0 || self.has_solids() {
            // One more, so that a run can always read two.
            self.solid_bits.resize(self.chunks.len() * CHUNK_SIDE as usize + 1, 0);
            let index = self.solid_index(at);
            self.solid_bits[index] = bits;
        }
    }

    #[inline]
    fn solid_index(&self, at: IVec2) -> usize {
        let at = at.wrapping_sub(self.first_chunk * CHUNK_SIDE).as_uvec2().as_usizevec2();
        at.y * self.n_chunks.x as usize + at.x / CHUNK_SIDE as usize
    }

    /// False means that no cell is solid.
    #[inline]
    pub fn has_solids(&self) -> bool {
        !self.solid_bits.is_empty()
    }

    /// Which of up to 16 cells from `first` to the right are solid, from the lowest bit. This touches a thirtieth of
    /// the memory that the cells take. The layer must have solids, and the cells must lie within its chunks.
    #[inline]
    pub fn solid_run(&self, first: IVec2, n_cells: u32) -> u32 {
        let words = &self.solid_bits[self.solid_index(first)..][..2];
        (u32::from(words[0]) | u32::from(words[1]) << 16) >> (first.x & (CHUNK_SIDE - 1)) & ((1 << n_cells) - 1)
    }

    /// Writes a run of cells from `first` to the right, a chunk at a time. Those outside the layer are dropped.
    pub fn set_run(&mut self, first: IVec2, mut cells: &[Cell]) {
        let revision = Revision::default();
        let mut at = first;
        while !cells.is_empty() {
            let within = (at & (CHUNK_SIDE - 1)).as_usizevec2();
            let (run, rest) = cells.split_at(cells.len().min(CHUNK_SIDE as usize - within.x));
            if let Some(index) = self.chunk_index(Self::chunk_of(at))
                && (self.chunks[index].is_some() || run.iter().any(|&cell| cell != Cell::EMPTY))
            {
                let chunk = self.chunks[index].get_or_insert_default();
                chunk.cells[within.y][within.x..][..run.len()].copy_from_slice(run);
                (chunk.revision, self.revision) = (revision, revision);
                self.note_solids(at);
            }
            (at.x, cells) = (at.x.saturating_add(run.len() as i32), rest);
        }
    }

    /// Writes one cell from the first of `cells` up to the second.
    pub fn fill(&mut self, [first, end]: [IVec2; 2], cell: Cell) {
        let run = vec![cell; (end.x - first.x).max(0) as usize];
        (first.y..end.y).for_each(|y| self.set_run(first.with_y(y), &run));
    }

    pub fn clear(&mut self) {
        self.chunks.fill(None);
        self.solid_bits.clear();
        self.revision = Revision::default();
    }

    /// The cells that hold a tile, by row and then column.
    pub fn tiles(&self) -> impl Iterator<Item = (IVec2, Cell)> {
        let [first, end] = self.chunk_range();
        let bands = (first.y..end.y).flat_map(move |band| {
            let chunks = (first.x..end.x).filter_map(move |x| Some((x, self.chunk(IVec2::new(x, band))?)));
            (0..CHUNK_SIDE).flat_map(move |y| {
                chunks
                    .clone()
                    .map(move |(x, chunk)| (IVec2::new(x, band) * CHUNK_SIDE + IVec2::Y * y, &chunk.cells[y as usize]))
            })
        });
        bands
            .flat_map(|(start, cells)| (0..).zip(cells).map(move |(x, &cell)| (start + IVec2::X * x, cell)))
            .filter(|&(_, cell)| cell.id() != 0)
    }
}
