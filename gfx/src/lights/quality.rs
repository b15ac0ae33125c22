//! How much lighting a frame may do.

use serde::{Deserialize, Serialize};

use super::{MAX_DRAWN_LIGHTS, MAX_SHADOWED_LIGHTS};

/// Keeps the segments of a frame within a buffer that any GPU has.
pub const MAX_SEGMENTS_PER_FRAME: usize = 4_000_000;

/// The counts are of one view, and never above the limits.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quality {
    pub n_lights: usize,
    /// A strip takes one for each sample.
    pub n_shadows: usize,
    pub n_segments: usize,
    /// The directions in which a light looks for occluders. A power of two.
    pub n_rays: u32,
    /// Texels of the light map to a pixel of the target, along one side.
    pub resolution: f32,
    /// Without them every surface is flat.
    pub has_normals: bool,
}

impl Quality {
    const HIGH: Self = Self {
        n_lights: MAX_DRAWN_LIGHTS,
        n_shadows: MAX_SHADOWED_LIGHTS,
        n_segments: MAX_SEGMENTS_PER_FRAME,
        n_rays: 1024,
        resolution: 0.5,
        has_normals: true,
    };

    pub const PROFILES: [(&str, Self); 4] = [
        (
            "low",
            Self { n_lights: 128, n_shadows: 8, n_segments: 8192, n_rays: 256, resolution: 0.25, has_normals: false },
        ),
        ("medium", Self { n_lights: 1024, n_shadows: 64, n_segments: 65_536, n_rays: 512, ..Self::HIGH }),
        ("high", Self::HIGH),
        ("ultra", Self { n_rays: 2048, resolution: 1.0, ..Self::HIGH }),
    ];
}

impl Default for Quality {
    fn default() -> Self {
        Self::HIGH
    }
}
