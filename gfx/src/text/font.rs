//! The built-in font, and shaping. Lengths here are in *lines*: 1 is the font's height from ascent to descent.

use std::sync::LazyLock;

use glam::Vec2;
use swash::shape::ShapeContext;
use swash::text::{Codepoint, Script};
use swash::{FontRef, GlyphId};

/// From one baseline to the next.
const LINE_PITCH: f32 = 1.25;

pub(super) struct Font {
    pub face: FontRef<'static>,
    pub em: f32,
    ascent: f32,
    /// One of the font's own units.
    unit: f32,
}

pub(super) static FONT: LazyLock<Font> = LazyLock::new(|| {
    let face = FontRef::from_index(dejavu::sans::regular(), 0).expect("the built-in font is valid");
    let metrics = face.metrics(&[]);
    let unit = 1.0 / (metrics.ascent + metrics.descent);
    Font { face, em: f32::from(metrics.units_per_em) * unit, ascent: metrics.ascent * unit, unit }
});

#[derive(Clone, Copy)]
pub(super) struct Placed {
    pub glyph: GlyphId,
    /// On the baseline, from the top-left corner of the text.
    pub pen: Vec2,
    /// Of its line, for alignment.
    pub line_width: f32,
}

#[derive(Default)]
pub(super) struct Layout {
    pub glyphs: Vec<Placed>,
    pub size: Vec2,
}

impl Layout {
    pub fn shape(&mut self, context: &mut ShapeContext, text: &str) {
        let font = &*FONT;
        self.glyphs.clear();
        self.size = Vec2::ZERO;
        for (index, line) in text.split('\n').enumerate() {
            let (first, top) = (self.glyphs.len(), index as f32 * LINE_PITCH);
            let is_specific = |script: &Script| !matches!(script, Script::Common | Script::Inherited | Script::Unknown);
            let script = line.chars().map(Codepoint::script).find(is_specific).unwrap_or(Script::Latin);
            let mut shaper = context.builder(font.face).script(script).build();
            shaper.add_str(line.trim_end_matches('\r'));
            let mut width = 0.0;
            shaper.shape_with(|cluster| {
                for glyph in cluster.glyphs {
                    if !cluster.info.is_whitespace() {
                        let pen = Vec2::new(width + glyph.x * font.unit, top + font.ascent - glyph.y * font.unit);
                        self.glyphs.push(Placed { glyph: glyph.id, pen, line_width: 0.0 });
                    }
                    width += glyph.advance * font.unit;
                }
            });
            self.glyphs[first..].iter_mut().for_each(|placed| placed.line_width = width);
            self.size = Vec2::new(self.size.x.max(width), top + 1.0);
        }
    }
}
