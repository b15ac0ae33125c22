//! Fonts and shaping. Lengths here are in *lines*: 1 is the chosen font's height from ascent to descent.

use std::borrow::Cow;

use glam::Vec2;
use sente_kernel::{Result, error};
use serde::{Deserialize, Serialize};
use swash::shape::ShapeContext;
use swash::text::{Codepoint, Script};
use swash::{CacheKey, FontRef, GlyphId};

pub const MAX_FONTS: usize = 256;
/// From one baseline to the next.
pub const DEFAULT_LINE_PITCH: f32 = 1.25;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FontId(u8);

impl FontId {
    /// It stands in for each character that another font lacks.
    pub const BUILT_IN: Self = Self(0);
}

pub(super) struct Font {
    name: String,
    data: Cow<'static, [u8]>,
    offset: u32,
    key: CacheKey,
    pub em: f32,
    ascent: f32,
    /// One of the font's own units.
    unit: f32,
}

impl Font {
    fn new(name: &str, data: Cow<'static, [u8]>) -> Option<Self> {
        let face = FontRef::from_index(&data, 0)?;
        let metrics = face.metrics(&[]);
        let has_outlines =
            [b"glyf", b"CFF ", b"CFF2"].into_iter().any(|tag| face.table(swash::tag_from_bytes(tag)).is_some());
        let (offset, key, unit) = (face.offset, face.key, 1.0 / (metrics.ascent + metrics.descent.abs()));
        let (em, ascent) = (f32::from(metrics.units_per_em) * unit, metrics.ascent * unit);
        (has_outlines && (0.1..10.0).contains(&em)).then(|| Self {
            name: name.to_owned(),
            data,
            offset,
            key,
            em,
            ascent,
            unit,
        })
    }

    pub fn face(&self) -> FontRef<'_> {
        FontRef { data: &self.data, offset: self.offset, key: self.key }
    }
}

pub struct Fonts {
    fonts: Vec<Font>,
    /// For text that chose none.
    pub default: FontId,
    context: ShapeContext,
}

impl Default for Fonts {
    fn default() -> Self {
        let built_in = Font::new("DejaVu Sans", dejavu::sans::regular().into()).expect("the built-in font is valid");
        Self { fonts: vec![built_in], default: FontId::BUILT_IN, context: ShapeContext::new() }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Placed {
    pub font: FontId,
    pub glyph: GlyphId,
    /// On the baseline, from the top-left corner of the text.
    pub pen: Vec2,
    /// Of its line, for alignment.
    pub line_width: f32,
}

impl Fonts {
    pub(super) fn get(&self, id: FontId) -> &Font {
        self.fonts.get(usize::from(id.0)).unwrap_or(&self.fonts[0])
    }

    pub fn find(&self, name: &str) -> Option<FontId> {
        self.fonts.iter().position(|font| font.name == name).map(|index| FontId(index as u8))
    }

    pub fn name(&self, id: FontId) -> &str {
        &self.get(id).name
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.fonts.iter().map(|font| &*font.name)
    }

    pub fn has_character(data: &[u8], character: char) -> bool {
        FontRef::from_index(data, 0).is_some_and(|face| face.charmap().map(character) != 0)
    }

    pub(super) fn add(&mut self, name: &str, path: &str, data: Vec<u8>) -> Result<FontId> {
        let index = self.find(name).map_or(self.fonts.len(), |id| id.0.into());
        let font = Font::new(name, data.into())
            .ok_or_else(|| error!(BadAsset, "{path} is not a TrueType or OpenType font with outlines"))?;
        match self.fonts.get_mut(index) {
            Some(old) => *old = font,
            None if index == MAX_FONTS => return Err(error!(Limit, "there cannot be more than {MAX_FONTS} fonts")),
            None => self.fonts.push(font),
        }
        Ok(FontId(index as u8))
    }

    /// Adds the glyphs of `text` to `glyphs`, and gives its size.
    pub(super) fn shape(&mut self, text: &str, font: Option<FontId>, pitch: f32, glyphs: &mut Vec<Placed>) -> Vec2 {
        let chosen =
            Some(font.unwrap_or(self.default)).filter(|id| usize::from(id.0) < self.fonts.len()).unwrap_or_default();
        let Self { fonts, context, .. } = self;
        let (charmap, ascent) = (fonts[usize::from(chosen.0)].face().charmap(), fonts[usize::from(chosen.0)].ascent);
        let has = |character: char| chosen == FontId::BUILT_IN || charmap.map(character) != 0;
        let mut size = Vec2::ZERO;
        for (index, line) in text.split('\n').enumerate() {
            let (first, top, mut width) = (glyphs.len(), index as f32 * pitch, 0.0);
            let mut rest = line.trim_end_matches('\r');
            while let Some(is_own) = rest.chars().next().map(has) {
                let (run, after) = rest.split_at(rest.find(|character| has(character) != is_own).unwrap_or(rest.len()));
                let id = if is_own { chosen } else { FontId::BUILT_IN };
                let font = &fonts[usize::from(id.0)];
                let is_specific =
                    |script: &Script| !matches!(script, Script::Common | Script::Inherited | Script::Unknown);
                let script = run.chars().map(Codepoint::script).find(is_specific).unwrap_or(Script::Latin);
                let mut shaper = context.builder(font.face()).script(script).build();
                shaper.add_str(run);
                shaper.shape_with(|cluster| {
                    for glyph in cluster.glyphs {
                        if !cluster.info.is_whitespace() {
                            let pen = Vec2::new(width + glyph.x * font.unit, top + ascent - glyph.y * font.unit);
                            glyphs.push(Placed { font: id, glyph: glyph.id, pen, line_width: 0.0 });
                        }
                        width += glyph.advance * font.unit;
                    }
                });
                rest = after;
            }
            glyphs[first..].iter_mut().for_each(|placed| placed.line_width = width);
            size = Vec2::new(size.x.max(width), top + 1.0);
        }
        size
    }
}
