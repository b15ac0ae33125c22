//! `.aseprite` and `.ase` files: their chunks, and each frame flattened as Aseprite shows it.
//!
//! The `aseprite-loader` crate refuses tilemap layers and panics on a damaged cel, so the format is read here.

mod blend;
mod chunks;
mod flatten;

use std::cell::Cell;

use glam::{IVec2, UVec2};
use rustc_hash::FxHashMap;

use crate::atlas::{Slice, Span};

pub type Pixel = [u8; 4];

/// Layers and groups called `#normal` and `#emissive` are left out of the picture, and make its lighting maps.
#[derive(Clone, Copy, PartialEq)]
pub enum Channel {
    Color,
    Normal,
    Emissive,
}

pub struct File<'a> {
    path: &'a str,
    pub size: UVec2,
    /// 4 for RGBA, 2 for grey, 1 for indexed.
    n_pixel_bytes: usize,
    transparent_index: u8,
    palette: [Pixel; 256],
    /// Whether a group has an opacity and a blend mode of its own.
    composes_groups: bool,
    layers: Vec<Layer>,
    tilesets: FxHashMap<u32, Tileset>,
    pub frames: Vec<Frame<'a>>,
    pub tags: Vec<Span>,
    pub slices: Vec<Slice>,
    /// A small file can describe a vast amount of drawing.
    n_pixels_left: Cell<u64>,
}

struct Layer {
    /// The nearest group that is flattened on its own.
    group: Option<usize>,
    is_group: bool,
    /// With its groups.
    is_visible: bool,
    is_background: bool,
    channel: Channel,
    blend_mode: u16,
    opacity: u8,
    tileset: u32,
}

struct Tileset {
    tile_size: UVec2,
    /// Tile under tile, in the file's depth.
    bytes: Vec<u8>,
}

pub struct Frame<'a> {
    pub duration_ms: u16,
    /// By layer.
    cels: std::collections::BTreeMap<usize, Cel<'a>>,
}

#[derive(Clone, Copy)]
struct Cel<'a> {
    pos: IVec2,
    opacity: u8,
    z_index: i16,
    /// In pixels, or in tiles.
    size: UVec2,
    is_compressed: bool,
    /// For a tilemap: the bits of the tile's id, and of its x, y and diagonal flips.
    tile_masks: Option<[u32; 4]>,
    bytes: &'a [u8],
}

pub fn is_aseprite(bytes: &[u8]) -> bool {
    bytes.get(4..6) == Some(&[0xe0, 0xa5]) && image::guess_format(bytes).is_err()
}
