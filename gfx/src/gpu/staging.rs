//! Upload buffers that are used again and again, for the pictures that arrive a little in each frame.
//!
//! `write_texture` takes fresh memory every time, and the first touch of a fresh huge page can cost milliseconds.

use glam::UVec2;
use wgpu::util::StagingBelt;
use wgpu::{BufferSize, COPY_BYTES_PER_ROW_ALIGNMENT};

use super::device::Gpu;

/// A little more than background loading releases for one frame.
const BYTES_PER_FRAME: u64 = 5 << 19;
const N_WARM_BUFFERS: usize = 2;
/// What Direct3D asks of a copy's start.
const ALIGNMENT: BufferSize = BufferSize::new(512).unwrap();

pub(super) struct Staging {
    belt: StagingBelt,
    encoder: Option<wgpu::CommandEncoder>,
    n_bytes_used: u64,
}

impl Staging {
    pub fn new(gpu: &Gpu) -> Self {
        let mut belt = StagingBelt::new(gpu.device.clone(), BYTES_PER_FRAME);
        for size in [BufferSize::new(BYTES_PER_FRAME); N_WARM_BUFFERS].into_iter().flatten() {
            if let Ok(mut bytes) = belt.allocate(size, ALIGNMENT).get_mapped_range_mut() {
                bytes.slice(..).fill(1);
            }
        }
        belt.finish();
        belt.recall();
        Self { belt, encoder: None, n_bytes_used: 0 }
    }

    /// Gives false, and does nothing, if this frame's buffer has no room.
    pub fn write(&mut self, gpu: &Gpu, to: wgpu::TexelCopyTextureInfo, size: UVec2, texels: &[[u8; 4]]) -> bool {
        let stride = (size.x * 4).next_multiple_of(COPY_BYTES_PER_ROW_ALIGNMENT);
        let n_bytes = u64::from(stride * size.y).next_multiple_of(ALIGNMENT.get());
        let Some(len) = BufferSize::new(n_bytes).filter(|_| self.n_bytes_used + n_bytes <= BYTES_PER_FRAME) else {
            return false;
        };
        self.n_bytes_used += n_bytes;
        let slice = self.belt.allocate(len, ALIGNMENT);
        let Ok(mut bytes) = slice.get_mapped_range_mut() else { return false };
        for (start, row) in (0..).step_by(stride as usize).zip(texels.chunks(size.x as usize)) {
            bytes.slice(start..start + size_of_val(row)).copy_from_slice(row.as_flattened());
        }
        let layout =
            wgpu::TexelCopyBufferLayout { offset: slice.offset(), bytes_per_row: Some(stride), rows_per_image: None };
        let extent = wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 };
        let encoder = self.encoder.get_or_insert_with(|| gpu.device.create_command_encoder(&Default::default()));
        encoder.copy_buffer_to_texture(wgpu::TexelCopyBufferInfo { buffer: slice.buffer(), layout }, to, extent);
        true
    }

    pub fn submit(&mut self, gpu: &Gpu) {
        self.n_bytes_used = 0;
        if let Some(encoder) = self.encoder.take() {
            self.belt.finish();
            gpu.queue.submit([encoder.finish()]);
            self.belt.recall();
        }
    }
}
