//! Pictures of glyphs, packed into one page of coverage bytes. A full page is emptied and starts again.

use etagere::{AtlasAllocator, size2};
use glam::Vec2;
use rustc_hash::FxHashMap;
use swash::scale::{Render, ScaleContext, Source};
use swash::zeno::{Angle, Transform, Vector};

use super::Fonts;
use super::effects::Mask;
use crate::Rect;
use crate::paint::list::{GLYPH_PAGE_SIDE_PX, GlyphPatch};

/// A glyph is drawn at this many offsets within a pixel, which keeps the spacing even.
pub(crate) const N_PHASES: u8 = 4;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct GlyphKey {
    pub face: u16,
    pub id: u16,
    pub quarter_px: u16,
    pub phase: u8,
    pub is_slanted: bool,
    pub outline_px: u8,
    pub blur_px: u8,
}

impl GlyphKey {
    #[inline]
    fn packed(self) -> u64 {
        let look = u64::from(self.quarter_px) | u64::from(self.phase) << 12 | u64::from(self.is_slanted) << 14;
        u64::from(self.id)
            | u64::from(self.face) << 16
            | look << 32
            | u64::from(self.outline_px) << 48
            | u64::from(self.blur_px) << 56
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Bitmap {
    /// In the page. It is empty for a glyph that draws nothing.
    pub source: Rect,
    /// Its top-left corner from the pen.
    pub corner: Vec2,
}

pub(crate) struct Glyphs {
    bitmaps: FxHashMap<u64, Bitmap>,
    page: AtlasAllocator,
    context: ScaleContext,
    /// A glyph found no room.
    pub is_full: bool,
    /// What the draw list has yet to get.
    pub patches: Vec<GlyphPatch>,
}

impl Default for Glyphs {
    fn default() -> Self {
        let page = AtlasAllocator::new(size2(GLYPH_PAGE_SIDE_PX as i32, GLYPH_PAGE_SIDE_PX as i32));
        Self { bitmaps: FxHashMap::default(), page, context: ScaleContext::new(), is_full: false, patches: Vec::new() }
    }
}

impl Glyphs {
    #[inline]
    pub fn get(&mut self, key: GlyphKey, fonts: &Fonts) -> Bitmap {
        self.bitmaps.get(&key.packed()).copied().unwrap_or_else(|| self.add(key, fonts))
    }

    #[cold]
    fn add(&mut self, key: GlyphKey, fonts: &Fonts) -> Bitmap {
        let bitmap = if self.is_full { None } else { self.draw(key, fonts) };
        *self.bitmaps.entry(key.packed()).or_insert(bitmap.unwrap_or_default())
    }

    fn draw(&mut self, key: GlyphKey, fonts: &Fonts) -> Option<Bitmap> {
        let font = fonts.faces[usize::from(key.face)].font();
        let mut scaler = self.context.builder(font).size(f32::from(key.quarter_px.max(1)) / 4.0).hint(true).build();
        let image = Render::new(&[Source::Outline])
            .offset(Vector::new(f32::from(key.phase) / f32::from(N_PHASES), 0.0))
            .transform(key.is_slanted.then(|| Transform::skew(Angle::from_degrees(12.0), Angle::ZERO)))
            .render(&mut scaler, key.id)
            .filter(|image| image.placement.width > 0 && !image.data.is_empty())?;
        // One more pixel stays clear, for filtering.
        let margin = usize::from(key.outline_px + key.blur_px) + 1;
        let mut mask = Mask::padded(&image.data, image.placement.width as usize, margin);
        mask.thicken(key.outline_px.into());
        mask.blur(key.blur_px.into());
        let size = [mask.width, mask.values.len() / mask.width].map(|side| side as u32);
        let place = self.page.allocate(size2(size[0] as i32, size[1] as i32));
        self.is_full = place.is_none();
        let corner = place?.rectangle.min.to_array().map(|side| side as u32);
        let coverage = mask.values.iter().map(|value| (value * 255.0 + 0.5) as u8).collect();
        self.patches.push(GlyphPatch { corner: corner.map(|side| side as usize), width: mask.width, coverage });
        let source = Rect::new(corner.map(|side| side as f32).into(), size.map(|side| side as f32).into());
        Some(Bitmap {
            source,
            corner: Vec2::new(image.placement.left as f32, -image.placement.top as f32) - margin as f32,
        })
    }

    pub fn clear(&mut self) {
        self.bitmaps.clear();
        self.page.clear();
        self.patches.clear();
        self.is_full = false;
    }
}
