//! How long the GPU worked on each pass, from timestamp queries.

use sente_kernel::Result;
use wgpu::BufferUsages;

use super::device::{Gpu, gpu_error};

/// In the order of [`PASS_NAMES`].
#[derive(Clone, Copy)]
pub(super) enum Timed {
    Lighting,
    World,
    Overlay,
    Post,
    Ui,
}

pub const PASS_NAMES: [&str; 5] = ["lighting", "world", "overlay", "post", "ui"];
pub type PassTimes = [u64; PASS_NAMES.len()];
const N_MARKS: usize = PASS_NAMES.len() + 1;

pub(super) struct Stopwatch {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    readable: wgpu::Buffer,
}

impl Stopwatch {
    /// None where the device has no timestamps.
    pub fn new(gpu: &Gpu) -> Option<Self> {
        let descriptor =
            wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: N_MARKS as u32 };
        let buffer = |usage| gpu.buffer("timestamps", size_of::<[u64; N_MARKS]>() as u64, usage);
        gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| Self {
            queries: gpu.device.create_query_set(&descriptor),
            resolved: buffer(BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC),
            readable: buffer(BufferUsages::MAP_READ | BufferUsages::COPY_DST),
        })
    }

    /// Marks the start with None, and then the end of every pass.
    pub fn mark(&self, encoder: &mut wgpu::CommandEncoder, ended: Option<Timed>) {
        // An empty pass, since not every device can write a timestamp outside one.
        let writes = wgpu::ComputePassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: Some(ended.map_or(0, |pass| pass as u32 + 1)),
            end_of_pass_write_index: None,
        };
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes: Some(writes) });
    }

    pub fn stop(&self, encoder: &mut wgpu::CommandEncoder) {
        encoder.resolve_query_set(&self.queries, 0..N_MARKS as u32, &self.resolved, 0);
        encoder.copy_buffer_to_buffer(&self.resolved, 0, &self.readable, 0, None);
        encoder.map_buffer_on_submit(&self.readable, wgpu::MapMode::Read, .., |_| {});
    }

    /// In nanoseconds, once the GPU is done with the commands.
    pub fn read(&self, gpu: &Gpu) -> Result<PassTimes> {
        let marks: [u64; N_MARKS] =
            bytemuck::pod_read_unaligned(&self.readable.get_mapped_range(..).map_err(gpu_error)?);
        self.readable.unmap();
        let period_ns = f64::from(gpu.queue.get_timestamp_period());
        Ok(std::array::from_fn(|pass| (marks[pass + 1].saturating_sub(marks[pass]) as f64 * period_ns) as u64))
    }
}
