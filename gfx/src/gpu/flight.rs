//! What one frame in flight owns: the buffer of its quads, and its timestamps.
//!
//! Invariant: between frames, each buffer is mapped or will be once `submission` is done. Waiting for that is also
//! what keeps the CPU from running ahead of the GPU without bound.

use sente_jobs::Jobs;
use sente_kernel::Result;
use wgpu::{BufferUsages, WriteOnly};

use super::device::{Gpu, gpu_error};
use super::stopwatch::{PassTimes, Stopwatch};
use crate::Instance;
use crate::batching::{Piece, Sources};

const QUAD_BYTES: usize = size_of::<Instance>();
const MIN_QUADS: usize = 4096;
/// Copying fewer is over before another worker could start.
const QUADS_PER_COPY: u32 = 16_384;

pub(super) struct Flight {
    mapped: wgpu::Buffer,
    /// Where the device cannot draw straight from a mapped buffer.
    copy: Option<wgpu::Buffer>,
    pub stopwatch: Option<Stopwatch>,
    submission: Option<wgpu::SubmissionIndex>,
}

impl Flight {
    pub fn new(gpu: &Gpu) -> Self {
        let (mapped, copy) = quad_buffers(gpu, MIN_QUADS);
        Self { mapped, copy, stopwatch: Stopwatch::new(gpu), submission: None }
    }

    /// Waits until the GPU is done with the frame that last used this, and gives how long it worked on it.
    pub fn land(&mut self, gpu: &Gpu) -> Result<Option<PassTimes>> {
        let Some(submission) = self.submission.clone() else { return Ok(None) };
        gpu.wait_for(submission)?;
        self.submission = None;
        self.stopwatch.as_ref().map(|stopwatch| stopwatch.read(gpu)).transpose()
    }

    /// Room for the frame's quads, for [`gather`].
    pub fn open(&mut self, gpu: &Gpu, n_quads: u32) -> Result<wgpu::BufferViewMut> {
        if stream_bytes(n_quads) > self.mapped.size() {
            let most = (gpu.device.limits().max_buffer_size / QUAD_BYTES as u64) as usize - MIN_QUADS;
            (self.mapped, self.copy) = quad_buffers(gpu, (n_quads as usize * 3 / 2).min(most));
        }
        self.mapped.get_mapped_range_mut(..stream_bytes(n_quads)).map_err(gpu_error)
    }

    /// Starts the frame's commands, and gives the buffer to draw from.
    pub fn take_off(&self, encoder: &mut wgpu::CommandEncoder, n_quads: u32) -> &wgpu::Buffer {
        self.mapped.unmap();
        self.stopwatch.iter().for_each(|stopwatch| stopwatch.mark(encoder, None));
        let Some(copy) = &self.copy else { return &self.mapped };
        encoder.copy_buffer_to_buffer(&self.mapped, 0, copy, 0, stream_bytes(n_quads));
        copy
    }

    pub fn submit(&mut self, gpu: &Gpu, mut encoder: wgpu::CommandEncoder) {
        self.stopwatch.iter().for_each(|stopwatch| stopwatch.stop(&mut encoder));
        self.submission = gpu.queue.submit([encoder.finish()]);
        self.mapped.map_async(wgpu::MapMode::Write, .., |_| {});
    }
}

/// Never zero, since wgpu has no empty views.
fn stream_bytes(n_quads: u32) -> u64 {
    u64::from(n_quads.max(1)) * QUAD_BYTES as u64
}

fn quad_buffers(gpu: &Gpu, n_quads: usize) -> (wgpu::Buffer, Option<wgpu::Buffer>) {
    let size = (n_quads.next_multiple_of(MIN_QUADS) * QUAD_BYTES) as u64;
    let is_direct = gpu.device.features().contains(wgpu::Features::MAPPABLE_PRIMARY_BUFFERS);
    let usage = BufferUsages::MAP_WRITE | if is_direct { BufferUsages::VERTEX } else { BufferUsages::COPY_SRC };
    let descriptor = wgpu::BufferDescriptor { label: Some("quads"), size, usage, mapped_at_creation: true };
    let copy = (!is_direct).then(|| gpu.buffer("quads", size, BufferUsages::VERTEX | BufferUsages::COPY_DST));
    (gpu.device.create_buffer(&descriptor), copy)
}

/// Copies the quads of `pieces` to `stream`, which starts where the first of them does.
pub(super) fn gather(jobs: &Jobs, sources: &Sources, pieces: &[Piece], mut stream: WriteOnly<'_, [u8]>) {
    let [first, ..] = pieces else { return };
    let bytes_before = |index: u32| (index - first.start) as usize * QUAD_BYTES;
    let n_quads = pieces[pieces.len() - 1].end - first.start;
    if pieces.len() > 1 && n_quads > QUADS_PER_COPY {
        let middle = pieces.partition_point(|piece| piece.start < first.start + n_quads / 2).min(pieces.len() - 1);
        let (front, back) = stream.split_at(bytes_before(pieces[middle].start));
        return jobs.overlap(
            || gather(jobs, sources, &pieces[..middle], front),
            || gather(jobs, sources, &pieces[middle..], back),
        );
    }
    for piece in pieces {
        let mut place = stream.slice(bytes_before(piece.start)..bytes_before(piece.end));
        sources.read(piece, |quads| {
            let bytes: &[u8] = bytemuck::cast_slice(quads);
            let len = bytes.len().min(place.len());
            place.split_off(..len).expect("it is within the place").copy_from_slice(&bytes[..len]);
        });
        if !place.is_empty() {
            place.fill(0);
        }
    }
}
