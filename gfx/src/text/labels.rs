//! Text that script draws for one frame. It is shaped at once, and gets its quads with the text nodes.

use std::ops::Range;

use glam::Vec2;
use sente_kernel::{Color, Result};

use super::font::Placed;
use super::{Style, Texts, check_length};
use crate::Sketch;
use crate::sketch::Ink;

pub(super) struct Label {
    pub glyphs: Range<usize>,
    pub size: Vec2,
    /// In window pixels.
    pub pos: Vec2,
    pub style: Style,
    pub color: Color,
}

#[derive(Default)]
pub(crate) struct Labels {
    pub(super) labels: Vec<Label>,
    pub(super) glyphs: Vec<Placed>,
}

impl Labels {
    pub fn clear(&mut self) {
        self.labels.clear();
        self.glyphs.clear();
    }

    pub fn n_glyphs(&self) -> usize {
        self.glyphs.len()
    }
}

impl Texts {
    pub fn label(&mut self, sketch: &mut Sketch, string: &str, pos: Vec2, style: Style, color: Color) -> Result<()> {
        check_length(string)?;
        sketch.check_room(string.len())?;
        let Labels { labels, glyphs } = &mut sketch.labels;
        let (first, index) = (glyphs.len(), labels.len() as u32);
        let size = self.fonts.shape(string, style.font, style.line_pitch, glyphs);
        labels.push(Label { glyphs: first..glyphs.len(), size, pos, style, color });
        sketch.add_stroke(Ink::Label(index), false);
        Ok(())
    }

    pub(crate) fn quads_of_label(&self, label: u32) -> &[crate::Instance] {
        self.label_quads.get(label as usize).map_or(&[], |quads| &self.quads[quads.clone()])
    }
}
