//! Fonts, shaping, and the page of glyph pictures. Text runs from left to right.

mod effects;
mod fonts;
pub mod glyphs;
mod shaping;

use std::ops::Range;

use glam::Vec2;

pub use self::fonts::FontDescription;
pub(crate) use self::fonts::{Font, Fonts};
pub(crate) use self::shaping::ZERO_WIDTH_SPACE;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Ink,
    /// A line may break before it, as between ideographs.
    BreakableInk,
    /// Belongs with the glyph before it.
    Mark,
    Space,
    Newline,
    /// Draws nothing and has no width.
    Blank,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Glyph {
    pub id: u16,
    pub face: u16,
    pub kind: Kind,
    /// Where its characters start, in the text as it is shown.
    pub byte: u32,
    /// The width of all glyphs before it.
    pub pen: f32,
    pub offset: Vec2,
}

/// What one line holds of a text.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    /// On the baseline, from the corner of the block.
    pub start: Vec2,
    pub glyphs: Range<usize>,
    pub has_ellipsis: bool,
}

#[derive(Default)]
pub(crate) struct Text {
    pub source: String,
    pub is_shaped: bool,
    /// A blank one is last, whose pen is the whole width.
    pub glyphs: Vec<Glyph>,
    pub runs: Vec<Run>,
}

impl Text {
    pub fn n_glyphs(&self) -> usize {
        self.glyphs.len().saturating_sub(1)
    }

    pub fn width(&self, glyphs: Range<usize>) -> f32 {
        self.glyphs[glyphs.end].pen - self.glyphs[glyphs.start].pen
    }

    /// Where the glyphs end once the spaces after them are left out.
    pub fn trimmed_end(&self, glyphs: Range<usize>) -> usize {
        glyphs.end - self.glyphs[glyphs].iter().rev().take_while(|glyph| glyph.kind == Kind::Space).count()
    }
}
