//! A sheet of cells. Only chunks that hold a tile take memory.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use glam::IVec2;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::Cell;
use crate::limits::MAX_MAP_CELLS;
use crate::{Result, error};

pub const CHUNK_SIDE: i32 = 16;
const N_LOGGED_EDITS: usize = 16;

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
pub struct Plane {
    first_chunk: IVec2,
    n_chunks: IVec2,
    chunks: Vec<Option<Box<Chunk>>>,
    /// One bit for each solid cell, row by row over the whole plane. Empty until there is one.
    solid_bits: Vec<u16>,
    /// The last cells that were set one by one, each with the revision before it.
    #[serde(skip)]
    edits: SmallVec<[(Revision, IVec2); N_LOGGED_EDITS]>,
    #[serde(skip)]
    revision: Revision,
}

/// Those from the first up to the second, by row and then column.
pub fn cells_between([first, end]: [IVec2; 2]) -> impl Iterator<Item = IVec2> {
    (first.y..end.y).flat_map(move |y| (first.x..end.x).map(move |x| IVec2::new(x, y)))
}

/// The smallest block of cells that holds both. An empty one adds nothing.
pub fn block_around(one: [IVec2; 2], other: [IVec2; 2]) -> [IVec2; 2] {
    match [one, other].map(|[first, end]| first.cmplt(end).all()) {
        [_, false] => one,
        [false, _] => other,
        _ => [one[0].min(other[0]), one[1].max(other[1])],
    }
}

impl Plane {
    /// An empty plane with room for the first of `cells` up to the second, rounded out to whole chunks.
    pub fn new(cells: [IVec2; 2]) -> Result<Self> {
        let size = (cells[1].as_i64vec2() - cells[0].as_i64vec2()).max(glam::I64Vec2::ZERO).as_u64vec2();
        if size.x.max(1) * size.y.max(1) > MAX_MAP_CELLS {
            return Err(error!(Limit, "a map of {}×{} cells is past the limit of {MAX_MAP_CELLS}", size.x, size.y));
        }
        let first_chunk = Self::chunk_of(cells[0]);
        let n_chunks = (Self::chunk_of(cells[1].saturating_sub(IVec2::ONE)) + 1 - first_chunk).max(IVec2::ZERO);
        Ok(Self {
            first_chunk,
            n_chunks,
            chunks: vec![None; n_chunks.x as usize * n_chunks.y as usize],
            solid_bits: Vec::new(),
            edits: SmallVec::new(),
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

    /// Changes whenever a cell of a block of chunks does.
    pub fn digest(&self, chunks: [IVec2; 2]) -> u64 {
        let mut hasher = FxBuildHasher.build_hasher();
        cells_between(chunks).for_each(|at| self.chunk(at).map(|chunk| chunk.revision).hash(&mut hasher));
        hasher.finish()
    }

    /// The cells that it has room for.
    pub fn room(&self) -> [IVec2; 2] {
        self.chunk_range().map(|chunk| chunk.saturating_mul(IVec2::splat(CHUNK_SIDE)))
    }

    /// Makes room for more cells.
    pub fn grow(&mut self, cells: [IVec2; 2]) -> Result<()> {
        let room = block_around(self.room(), cells);
        if room == self.room() {
            return Ok(());
        }
        let old = std::mem::replace(self, Self::new(room)?);
        if old.has_solids() {
            self.solid_bits = vec![0; self.chunks.len() * CHUNK_SIDE as usize + 1];
            let lines = old.solid_bits.chunks_exact(old.n_chunks.x as usize);
            for (y, bits) in (old.room()[0].y..old.room()[1].y).zip(lines) {
                let start = self.solid_index(old.room()[0].with_y(y));
                self.solid_bits[start..][..bits.len()].copy_from_slice(bits);
            }
        }
        for (at, chunk) in cells_between(old.chunk_range()).zip(old.chunks) {
            let index = self.chunk_index(at).expect("it has only grown");
            self.chunks[index] = chunk;
        }
        Ok(())
    }

    /// Changes whenever any cell does.
    pub fn revision(&self) -> Revision {
        self.revision
    }

    /// A block around the cells that have changed since a revision. None if that is too long ago to say.
    pub fn edited_since(&self, revision: Revision) -> Option<[IVec2; 2]> {
        let first =
            self.edits.iter().map(|&(before, _)| before).chain([self.revision]).position(|it| it == revision)?;
        Some(self.edits[first..].iter().fold([IVec2::ZERO; 2], |block, &(_, at)| block_around(block, [at, at + 1])))
    }

    /// Empty outside the plane.
    #[inline]
    pub fn get(&self, at: IVec2) -> Cell {
        let within = (at & (CHUNK_SIDE - 1)).as_usizevec2();
        self.chunk(Self::chunk_of(at)).map_or(Cell::EMPTY, |chunk| chunk.cells[within.y][within.x])
    }

    /// Does nothing outside the plane.
    pub fn set(&mut self, at: IVec2, cell: Cell) {
        let Some(index) = self.chunk_index(Self::chunk_of(at)).filter(|_| self.get(at) != cell) else { return };
        let within = (at & (CHUNK_SIDE - 1)).as_usizevec2();
        let chunk = self.chunks[index].get_or_insert_default();
        chunk.cells[within.y][within.x] = cell;
        if self.edits.len() == N_LOGGED_EDITS {
            self.edits.remove(0);
        }
        self.edits.push((self.revision, at));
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
    /// the memory that the cells take. The plane must have solids, and the cells must lie within its chunks.
    #[inline]
    pub fn solid_run(&self, first: IVec2, n_cells: u32) -> u32 {
        let words = &self.solid_bits[self.solid_index(first)..][..2];
        (u32::from(words[0]) | u32::from(words[1]) << 16) >> (first.x & (CHUNK_SIDE - 1)) & ((1 << n_cells) - 1)
    }

    /// Writes a run of cells from `first` to the right, a chunk at a time. Those outside the plane are dropped.
    pub fn set_run(&mut self, first: IVec2, mut cells: &[Cell]) {
        let revision = Revision::default();
        self.edits.clear();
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
        let run = [cell; CHUNK_SIDE as usize];
        for y in first.y..end.y {
            for x in (first.x..end.x).step_by(run.len()) {
                self.set_run(IVec2::new(x, y), &run[..run.len().min(end.x.abs_diff(x) as usize)]);
            }
        }
    }

    pub fn clear(&mut self) {
        self.chunks.fill(None);
        self.solid_bits.clear();
        self.edits.clear();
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
