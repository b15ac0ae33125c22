//! Glyph bitmaps, packed into the first page of the atlas. A full page is emptied and starts again.

use etagere::{AtlasAllocator, size2};
use glam::{UVec2, Vec2};
use rustc_hash::FxHashMap;
use swash::GlyphId;
use swash::scale::image::Image;
use swash::scale::{Render, ScaleContext, Source};
use swash::zeno::Vector;

use super::{FontId, Fonts};
use crate::gpu::PAGE_SIDE_PX;

/// A glyph is drawn at this many offsets within a pixel, which keeps the spacing even.
pub(super) const N_PHASES: u8 = 4;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct GlyphKey {
    pub font: FontId,
    pub glyph: GlyphId,
    pub line_px: u16,
    pub phase: u8,
}

/// With a clear border of one texel, for filtering.
#[derive(Clone, Copy, Default)]
pub(super) struct Bitmap {
    /// Its corner and size in the page.
    pub source: [u16; 4],
    /// Its top-left corner from the pen.
    pub corner_px: Vec2,
}

pub(crate) struct Glyphs {
    bitmaps: FxHashMap<GlyphKey, Bitmap>,
    page: AtlasAllocator,
    context: ScaleContext,
    mask: Image,
    /// The corner and size of each bitmap that the GPU has yet to get, and their texels.
    pending: Vec<[u16; 4]>,
    pending_texels: Vec<[u8; 4]>,
}

impl Default for Glyphs {
    fn default() -> Self {
        Self {
            bitmaps: FxHashMap::default(),
            page: AtlasAllocator::new(size2(PAGE_SIDE_PX as i32, PAGE_SIDE_PX as i32)),
            context: ScaleContext::new(),
            mask: Image::new(),
            pending: Vec::new(),
            pending_texels: Vec::new(),
        }
    }
}

impl Glyphs {
    /// None when the page is full.
    #[inline]
    pub(super) fn get(&mut self, fonts: &Fonts, key: GlyphKey) -> Option<Bitmap> {
        self.bitmaps.get(&key).copied().or_else(|| self.add(fonts, key))
    }

    #[cold]
    fn add(&mut self, fonts: &Fonts, key: GlyphKey) -> Option<Bitmap> {
        let font = fonts.get(key.font);
        let mut scaler = self.context.builder(font.face()).size(f32::from(key.line_px) * font.em).hint(true).build();
        self.mask.clear();
        Render::new(&[Source::Outline])
            .offset(Vector::new(f32::from(key.phase) / f32::from(N_PHASES), 0.0))
            .render_into(&mut scaler, key.glyph, &mut self.mask);
        let placement = self.mask.placement;
        let mut bitmap = Bitmap::default();
        if !self.mask.data.is_empty() && placement.width > 0 {
            let (width, height) = (placement.width as usize + 2, placement.height as usize + 2);
            let corner = self.page.allocate(size2(width as i32, height as i32))?.rectangle.min;
            bitmap.source = [corner.x as u16, corner.y as u16, width as u16, height as u16];
            bitmap.corner_px = Vec2::new(placement.left as f32, -placement.top as f32) - 1.0;

            let start = self.pending_texels.len();
            self.pending_texels.resize(start + width * height, [0; 4]);
            let rows = self.pending_texels[start..].chunks_mut(width).skip(1);
            for (row, coverage) in rows.zip(self.mask.data.chunks(width - 2)) {
                row[1..].iter_mut().zip(coverage).for_each(|(texel, &coverage)| *texel = [coverage; 4]);
            }
            self.pending.push(bitmap.source);
        }
        self.bitmaps.insert(key, bitmap);
        Some(bitmap)
    }

    pub fn clear(&mut self) {
        self.bitmaps.clear();
        self.page.clear();
        self.pending.clear();
        self.pending_texels.clear();
    }

    /// Passes on the corner, size and premultiplied texels of each bitmap made since the last call.
    pub fn drain_new(&mut self, mut upload: impl FnMut(UVec2, UVec2, &[[u8; 4]])) {
        let mut texels = self.pending_texels.as_slice();
        for [x, y, width, height] in self.pending.drain(..).map(|source| source.map(u32::from)) {
            let (these, rest) = texels.split_at((width * height) as usize);
            upload(UVec2::new(x, y), UVec2::new(width, height), these);
            texels = rest;
        }
        self.pending_texels.clear();
    }
}
