//! A frame's lamps and segments as the bytes of a vertex buffer: all the lamps, then all the segments.

use sente_jobs::Jobs;
use wgpu::WriteOnly;

use super::Lights;
use super::frame::Batch;
use super::horizon::Segment;
use super::lamp::Lamp;

/// Copying fewer is over before another worker could start.
const BYTES_PER_COPY: usize = 256 << 10;

impl Lights {
    pub(super) fn lamp_bytes(&self) -> usize {
        self.n_drawn() * size_of::<Lamp>()
    }

    pub(crate) fn upload_bytes(&self) -> usize {
        self.lamp_bytes() + self.n_shadow_segments() * size_of::<Segment>()
    }

    /// `stream` has room for at least [`upload_bytes`](Self::upload_bytes).
    pub(crate) fn upload(&self, jobs: &Jobs, stream: WriteOnly<'_, [u8]>) {
        let (lamps, segments) = stream.into_slice(..self.upload_bytes()).split_at(self.lamp_bytes());
        gather(jobs, self.frame.batches(), |batch| bytemuck::cast_slice(&batch.lamps), lamps);
        gather(jobs, self.frame.batches(), |batch| bytemuck::cast_slice(&batch.segments), segments);
    }
}

fn gather(jobs: &Jobs, batches: &[Batch], part: fn(&Batch) -> &[u8], mut stream: WriteOnly<'_, [u8]>) {
    if batches.len() > 1 && stream.len() > 2 * BYTES_PER_COPY {
        let (first, second) = batches.split_at(batches.len() / 2);
        let (front, back) = stream.split_at(first.iter().map(|batch| part(batch).len()).sum());
        return jobs.overlap(|| gather(jobs, first, part, front), || gather(jobs, second, part, back));
    }
    for bytes in batches.iter().map(part) {
        stream.split_off(..bytes.len()).expect("the stream has room").copy_from_slice(bytes);
    }
}
