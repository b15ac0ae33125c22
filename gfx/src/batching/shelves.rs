//! Where one batch keeps its quads and runs.
//!
//! Quads go onto a few shelves, by layer, and each shelf has a run open. So nodes of several layers that were made in
//! turn still make few runs. Equal keys always share a shelf, which keeps their runs in creation order.

use bytemuck::Zeroable;

use super::order::{self, Content, Key, Run};
use crate::Instance;

pub(super) const N_SHELVES: usize = 8;
const MANY_RUNS: usize = 256;

#[derive(Clone, Copy, Default)]
pub(super) struct Shelf {
    /// Of the run that the next quad may join.
    pub key: Key,
    pub pipeline: u32,
    /// The layer and the bits of the depth that gave that key, where nothing else did.
    pub look: Option<u64>,
    start: usize,
    pub end: usize,
}

/// Aligned so that workers on neighbouring batches share no cache line.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Shelves {
    /// The shelves, with a place for each node, and then the quads of nodes that have several.
    pub quads: Vec<Instance>,
    pub runs: Vec<Run>,
    pub open: [Shelf; N_SHELVES],
    spare_quads: Vec<Instance>,
    spare_runs: Vec<Run>,
    batch: u16,
    /// How many the closed runs show.
    pub n_nodes: usize,
}

impl Shelves {
    /// Takes the shelf of each of the batch's nodes, of which there are under 65,536.
    #[inline]
    pub fn begin(&mut self, batch: u16, shelves: impl Iterator<Item = usize>) {
        // All eight counts stay in registers, where counters in memory would each wait for their last store.
        const ONES: [u128; N_SHELVES] = [1, 1 << 16, 1 << 32, 1 << 48, 1 << 64, 1 << 80, 1 << 96, 1 << 112];
        let counts: u128 = shelves.map(|shelf| ONES[shelf % N_SHELVES]).sum();
        let mut len = 0;
        for (index, shelf) in self.open.iter_mut().enumerate() {
            *shelf = Shelf { start: len, end: len, ..Shelf::default() };
            len += usize::from((counts >> (16 * index)) as u16);
        }
        self.quads.resize(len, Instance::zeroed());
        self.quads.reserve(len);
        make_room(&mut self.spare_quads, 2 * len);
        [&mut self.runs, &mut self.spare_runs].into_iter().for_each(|runs| make_room(runs, len));
        (self.batch, self.n_nodes) = (batch, 0);
    }

    #[inline]
    pub fn open_run(&mut self, shelf: usize, key: Key, pipeline: u32) {
        if (key, pipeline) != (self.open[shelf].key, self.open[shelf].pipeline) {
            self.close_run(shelf);
            self.open[shelf] = Shelf { key, pipeline, look: None, ..self.open[shelf] };
        }
    }

    /// The run must be open.
    #[inline]
    pub fn push(&mut self, shelf: usize, quad: Instance) {
        self.quads[self.open[shelf].end] = quad;
        self.open[shelf].end += 1;
    }

    #[inline]
    fn close_run(&mut self, shelf: usize) {
        let Shelf { key, start, end, .. } = self.open[shelf];
        if start < end {
            self.runs.push(Run { key, content: self.content(start, end) });
            self.n_nodes += end - start;
            self.open[shelf].start = end;
        }
    }

    #[inline]
    pub fn content(&self, start: usize, end: usize) -> Content {
        Content::Quads { batch: self.batch, start: start as u16, len: (end - start) as u16 }
    }

    /// For a node whose quads are not on its shelf.
    pub fn add_run(&mut self, shelf: usize, run: Run) {
        self.close_run(shelf);
        self.runs.push(run);
    }

    pub fn finish(&mut self, keys_repeat: bool) {
        (0..N_SHELVES).for_each(|shelf| self.close_run(shelf));
        if keys_repeat && self.runs.len() > MANY_RUNS {
            self.merge_runs();
        }
    }

    /// Where nodes of a few depths were made in turn, this leaves a few runs, and does so in parallel.
    fn merge_runs(&mut self) {
        order::sort(&mut self.runs, &mut self.spare_runs);
        std::mem::swap(&mut self.quads, &mut self.spare_quads);
        for run in &mut self.runs {
            if let Content::Quads { start, len, .. } = &mut run.content {
                let quads = &self.spare_quads[usize::from(*start)..][..usize::from(*len)];
                *start = self.quads.len() as u16;
                quads.iter().for_each(|&quad| self.quads.push(quad));
            }
        }
        let pipeline_at = |index: u16| self.quads[usize::from(index)].pipeline_key();
        self.runs.dedup_by(|next, last| match (&mut last.content, next.content) {
            (Content::Quads { start, len, .. }, Content::Quads { start: other, len: n_more, .. })
                if last.key == next.key && pipeline_at(*start) == pipeline_at(other) =>
            {
                *len += n_more;
                true
            }
            _ => false,
        });
    }
}

/// Empties a buffer and sizes it for the worst case, so that what comes into view never allocates.
pub(super) fn make_room<T>(buffer: &mut Vec<T>, len: usize) {
    buffer.clear();
    buffer.reserve(len);
}
