//! What the renderer gets: quads, each of which one shader can draw, and a table for what does not fit in a quad.
//!
//! Row 0 of the table stands for none. A row that names another says how many rows back that is, so lists can be
//! joined.
//!
//! | Named by | Rows |
//! |---|---|
//! | `space` | three rows of the 3×3 matrix from the quad's plane to the target, then three of its inverse |
//! | `clip` | a rectangle; its radii; rows back to its space and to the clip around it, or 0 |
//! | `data` | as its [`Paint`] says |

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::limits::MAX_QUADS;
use crate::{Color, Rect};

pub const GLYPH_PAGE_SIDE_PX: u32 = 2048;

/// Radii go clockwise from the top left. Colours in the table are premultiplied.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u32)]
pub enum Paint {
    /// `shape` has the radii. `data`, if any, is a sector to keep: its centre, first angle and signed sweep.
    Fill,
    /// `shape` has the radii, `detail` the widths from the top clockwise, and `data` the four colours.
    Border,
    /// `shape` has the radii of the box that it stays outside of, and `detail` the blur's deviation. `data` has that
    /// box, then the shadow's rectangle and radii.
    Shadow,
    /// The same, inside the box and outside the rectangle.
    InsetShadow,
    /// `shape` has the radii, and `detail` the start and the gain along each axis. `data` has the number of stops and
    /// whether they repeat, then each one's colour and place.
    LinearGradient,
    /// `detail` has the centre and the radii.
    RadialGradient,
    /// `detail` has the centre and the first angle.
    ConicGradient,
    /// `shape` is the rectangle that the picture covers, and `detail` its texels. `data` is as for a fill.
    Image,
    RepeatedImage,
    /// As an image, from the page of glyphs.
    Glyph,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Quad {
    /// In pixels of the target, or of its space.
    pub rect: Rect,
    pub shape: [f32; 4],
    pub detail: [f32; 4],
    /// Multiplies the paint.
    pub color: Color,
    /// A [`Paint`] in the low byte, and a picture's id above it.
    pub paint: u32,
    pub space: u32,
    pub clip: u32,
    pub data: u32,
}

impl Quad {
    pub(crate) fn new(paint: Paint, rect: Rect, shape: [f32; 4], color: Color) -> Self {
        Self { rect, shape, color, paint: paint as u32, ..Self::default() }
    }
}

/// The coverage of every glyph, a byte to a pixel.
#[derive(Default)]
pub struct GlyphPage {
    /// As many rows as are in use.
    bytes: Vec<u8>,
    pub revision: u64,
    /// The bytes in which this revision differs from the one before.
    changed: Range<usize>,
}

pub(crate) struct GlyphPatch {
    pub corner: [usize; 2],
    pub width: usize,
    pub coverage: Vec<u8>,
}

impl GlyphPage {
    /// The index of the first row that a copy of that revision lacks, and the rows.
    pub fn rows_since(&self, revision: Option<u64>) -> (u32, &[u8]) {
        let bytes = match revision.and_then(|revision| self.revision.checked_sub(revision)) {
            Some(0) => 0..0,
            Some(1) => self.changed.clone(),
            _ => 0..self.bytes.len(),
        };
        (bytes.start as u32 / GLYPH_PAGE_SIDE_PX, &self.bytes[bytes])
    }

    pub(crate) fn apply(&mut self, patches: &mut Vec<GlyphPatch>) {
        let side = GLYPH_PAGE_SIDE_PX as usize;
        let Some(top) = patches.iter().map(|patch| patch.corner[1]).min() else { return };
        let bottom =
            patches.iter().map(|patch| patch.corner[1] + patch.coverage.len() / patch.width).max().unwrap_or(top);
        (self.changed, self.revision) = (top * side..bottom * side, self.revision + 1);
        self.bytes.resize(self.bytes.len().max(self.changed.end), 0);
        for GlyphPatch { corner: [x, y], width, coverage } in patches.drain(..) {
            let rows = self.bytes.chunks_mut(side).skip(y).zip(coverage.chunks(width));
            rows.for_each(|(row, coverage)| row[x..x + width].copy_from_slice(coverage));
        }
    }
}

#[derive(Default)]
pub struct DrawList {
    /// From the back to the front.
    pub quads: Vec<Quad>,
    pub table: Vec<[f32; 4]>,
    pub glyphs: GlyphPage,
    /// Changes when the quads or the table do.
    pub revision: u64,
}

impl DrawList {
    pub(crate) fn clear(&mut self) {
        self.quads.clear();
        self.table.clear();
        self.table.push([0.0; 4]);
        self.revision += 1;
    }

    pub(crate) fn is_full(&self) -> bool {
        self.quads.len().max(self.table.len()) >= MAX_QUADS
    }

    /// Gives the index of the first.
    pub(crate) fn add_rows(&mut self, rows: impl IntoIterator<Item = [f32; 4]>) -> u32 {
        let first = self.table.len() as u32;
        self.table.extend(rows);
        first
    }

    pub(crate) fn append(&mut self, other: &Self) {
        if self.is_full() {
            return;
        }
        let shift = self.add_rows(other.table.iter().skip(1).copied()) - 1;
        let moved = |row: u32| if row == 0 { 0 } else { row + shift };
        let quads = other.quads.iter();
        self.quads.extend(quads.map(|quad| Quad {
            space: moved(quad.space),
            clip: moved(quad.clip),
            data: moved(quad.data),
            ..*quad
        }));
    }
}
