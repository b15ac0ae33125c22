//! The noise that shaders read. It tiles and never changes: specks in red and green, clouds in blue and alpha.

use glam::{UVec2, Vec2};
use sente_kernel::random::Rng;

use super::device::Gpu;

const SIDE_PX: u32 = 256;

/// Smooth from corner to corner of a grid of `n_cells` on a side.
fn value_noise(specks: &[u8], at: Vec2, n_cells: u32) -> f32 {
    let at = at * n_cells as f32;
    let (cell, inside) = (at.as_uvec2(), at.fract());
    let corner = |x, y| {
        let corner = (cell + UVec2::new(x, y)) % n_cells + n_cells;
        f32::from(specks[(corner.y * SIDE_PX + corner.x) as usize]) / 255.0
    };
    let (share, mix) = (inside * inside * (3.0 - 2.0 * inside), |a: f32, b: f32, t: f32| a + (b - a) * t);
    mix(mix(corner(0, 0), corner(1, 0), share.x), mix(corner(0, 1), corner(1, 1), share.x), share.y)
}

/// Stretched to fill the whole range.
fn clouds(specks: &[u8]) -> Vec<u8> {
    let cloud = |index: u32| {
        let at = UVec2::new(index % SIDE_PX, index / SIDE_PX).as_vec2() / SIDE_PX as f32;
        [5, 11, 23, 47].map(|n_cells| value_noise(specks, at, n_cells) / n_cells as f32).iter().sum()
    };
    let values: Vec<f32> = (0..SIDE_PX * SIDE_PX).map(cloud).collect();
    let (least, most) = values.iter().fold((f32::MAX, 0.0f32), |(least, most), &it| (least.min(it), most.max(it)));
    values.iter().map(|value| ((value - least) / (most - least) * 255.0).round() as u8).collect()
}

pub(super) fn texture(gpu: &Gpu) -> wgpu::Texture {
    let mut rng = Rng::new(1);
    let specks = [(); 2].map(|()| (0..SIDE_PX * SIDE_PX).map(|_| rng.below(256) as u8).collect::<Vec<_>>());
    let channels = [&specks[0], &specks[1], &clouds(&specks[0]), &clouds(&specks[1])];
    let texels: Vec<_> = (0..specks[0].len()).flat_map(|at| channels.map(|channel| channel[at])).collect();
    let texture = gpu.image("noise", [SIDE_PX; 2], wgpu::TextureFormat::Rgba8Unorm);
    gpu.write(&texture, 0, SIDE_PX, &texels);
    texture
}
