//! Where a voice's frames come from: memory, or a ring that a feeder fills.

use std::ops::Range;
use std::sync::Arc;

use rtrb::Consumer;
use smallvec::SmallVec;

use super::cursor::Span;
use super::resample::{MAX_TAPS, MAX_WINDOW};

/// A ring carries this many frames of each plane in turn.
pub const CHUNK_FRAMES: usize = 512;

/// One for mono, or left and right.
pub type Planes = Vec<Vec<f32>>;

pub struct Stream {
    ring: Consumer<f32>,
    layers: Vec<Range<usize>>,
    /// The frames at hand, from `first_frame` on. These never outgrow their capacity.
    planes: Planes,
    first_frame: i64,
}

impl Stream {
    pub fn new(ring: Consumer<f32>, n_planes_by_layer: impl Iterator<Item = usize>, first_frame: i64) -> Self {
        let (mut layers, mut planes) = (Vec::new(), Planes::new());
        for n_planes in n_planes_by_layer {
            layers.push(planes.len()..planes.len() + n_planes);
            planes.extend((0..n_planes).map(|_| Vec::with_capacity(MAX_TAPS + MAX_WINDOW + CHUNK_FRAMES)));
        }
        Self { ring, layers, planes, first_frame }
    }

    /// Takes from the ring until these frames are at hand. Gives whether they are.
    fn fetch(&mut self, first: i64, n: usize) -> bool {
        while self.first_frame + (self.planes[0].len() as i64) < first + n as i64 {
            if self.ring.slots() < CHUNK_FRAMES * self.planes.len() {
                return false;
            }
            // A higher pitch would look further back.
            let n_stale = (first - MAX_TAPS as i64 - self.first_frame).clamp(0, self.planes[0].len() as i64);
            self.first_frame += n_stale;
            for plane in &mut self.planes {
                plane.drain(..n_stale as usize);
                let len = plane.len();
                plane.resize(len + CHUNK_FRAMES, 0.0);
                _ = self.ring.pop_entire_slice(&mut plane[len..]);
            }
        }
        true
    }
}

pub enum Source {
    Memory(SmallVec<[Arc<Planes>; 1]>),
    Stream(Box<Stream>),
}

impl Source {
    #[inline(always)]
    pub fn fetch(&mut self, first: i64, n: usize) -> bool {
        match self {
            Self::Memory(_) => true,
            Self::Stream(stream) => stream.fetch(first, n),
        }
    }

    #[inline(always)]
    pub fn planes(&self, layer: usize) -> &[Vec<f32>] {
        match self {
            Self::Memory(layers) => &layers[layer],
            Self::Stream(stream) => &stream.planes[stream.layers[layer].clone()],
        }
    }

    /// As many unrolled frames of one of its planes as `spare` holds. They are copied only across a seam or an end.
    #[inline(always)]
    pub fn window<'a>(&self, plane: &'a [f32], span: Span, first: i64, spare: &'a mut [f32]) -> &'a [f32] {
        let (span, first) = match self {
            Self::Memory(_) => (span, first),
            Self::Stream(stream) => (Span { looped: None, ..span }, first - stream.first_frame),
        };
        let (start, n) = (span.in_file(first), spare.len());
        let end = span.looped.map_or(plane.len(), |(_, end)| plane.len().min(end as usize));
        if start >= 0 && start as usize + n <= end {
            return &plane[start as usize..][..n];
        }
        spare.fill(0.0);
        let mut n_done = 0;
        for (start, len) in span.runs(first, n) {
            let [from, to] = [start, start + len as i64].map(|frame| frame.clamp(0, plane.len() as i64) as usize);
            if from < to {
                spare[n_done + (from as i64 - start) as usize..][..to - from].copy_from_slice(&plane[from..to]);
            }
            n_done += len;
        }
        spare
    }
}
