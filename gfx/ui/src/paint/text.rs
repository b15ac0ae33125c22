//! Glyphs, their effects and lines, and a text field's selection and caret.

use std::ops::Range;

use glam::Vec2;

use super::Painter;
use super::list::{Paint, Quad};
use crate::css::properties::Property;
use crate::css::values::{Amount, Compound, Keyword};
use crate::geometry::snap;
use crate::layout::strut;
use crate::limits::MAX_EFFECT_PX;
use crate::style::Style;
use crate::text::glyphs::{GlyphKey, N_PHASES};
use crate::text::{Kind, Run, Text};
use crate::{Color, Rect};

/// Larger glyphs go on whole pixels, so that the page holds one picture of each.
const LARGE_PX: u16 = 40;

/// One pass over a text.
#[derive(Clone, Copy)]
struct Coat {
    key: GlyphKey,
    color: Color,
    /// Where the text's corner is.
    corner: Vec2,
}

impl Painter<'_> {
    pub(super) fn text_element(&mut self, text: &Text, style: &Style) {
        let field = self.editing.filter(|&(field, _)| self.tree[self.entry.id].parent == Some(field));
        let Some((field, is_lit, editor)) =
            field.and_then(|(field, is_lit)| Some((field, is_lit, self.tree[field].editor.as_deref()?)))
        else {
            return self.text(text, style, style.paint(Property::Color), self.entry.corner);
        };
        let (corner, extent, tree) = (self.entry.corner, strut(style), self.tree);
        let band = |run: &Run, glyphs: Range<usize>| {
            let start = run.start + Vec2::new(text.width(run.glyphs.start..glyphs.start), -extent.x);
            Rect::new(corner + start, Vec2::new(text.width(glyphs), extent.element_sum())).snapped()
        };
        let look = tree.part(field, "selection").map_or(style, |part| &tree[part].style);
        let selected = editor.selected_glyphs(text);
        let parts = || {
            text.runs
                .iter()
                .map(|run| (run, selected.start.max(run.glyphs.start)..selected.end.min(run.glyphs.end)))
                .filter(|part| !part.1.is_empty())
        };
        self.text(text, style, style.paint(Property::Color), corner);
        for (run, glyphs) in parts() {
            self.push(Quad::new(
                Paint::Fill,
                band(run, glyphs.clone()),
                [0.0; 4],
                look.paint(Property::BackgroundColor),
            ));
            self.run(
                text,
                run,
                glyphs,
                style,
                Coat { key: plain_key(style), color: look.paint(Property::Color), corner },
            );
        }
        if let Some((run, glyph)) = editor.caret(text).filter(|_| is_lit && selected.is_empty()) {
            let mut rect = band(&text.runs[run], glyph..glyph);
            rect.max.x += self.units.px.round().max(1.0);
            let color =
                if style.color(Property::CaretColor).is_some() { Property::CaretColor } else { Property::Color };
            self.push(Quad::new(Paint::Fill, rect, [0.0; 4], style.paint(color)));
        }
    }

    pub(super) fn text_decorator(
        &mut self,
        source: &str,
        color: Option<Color>,
        align: [Amount; 2],
        area: Rect,
        style: &Style,
    ) {
        let mut text = std::mem::take(self.spare_text);
        source.clone_into(&mut text.source);
        text.is_shaped = false;
        self.fonts.shape(&mut text, style);
        let (glyphs, font) = (0..text.n_glyphs(), style.font);
        let size = Vec2::new(text.width(glyphs.clone()), font.ascent + font.descent);
        text.runs.push(Run { start: Vec2::new(0.0, font.ascent), glyphs, has_ellipsis: false });
        let color = color.map_or(style.paint(Property::Color), |color| color.faded(style.opacity()));
        self.text(&text, style, color, area.min + self.units.point(align, area.size() - size));
        *self.spare_text = text;
    }

    fn text(&mut self, text: &Text, style: &Style, color: Color, corner: Vec2) {
        let effects =
            if let Some(Compound::FontEffects(all)) = style.compound(Property::FontEffect) { &all[..] } else { &[] };
        let (units, plain) = (self.units, plain_key(style));
        let whole_px = |amount| units.length(amount).clamp(0.0, MAX_EFFECT_PX).round() as u8;
        let behind = effects.iter().rev().map(|effect| Coat {
            key: GlyphKey { outline_px: whole_px(effect.outline), blur_px: whole_px(effect.blur), ..plain },
            color: effect.color.faded(style.opacity()),
            corner: corner + units.point(effect.offset, Vec2::ZERO).round(),
        });
        for coat in behind.chain([Coat { key: plain, color, corner }]) {
            text.runs.iter().for_each(|run| self.run(text, run, run.glyphs.clone(), style, coat));
        }
        let drop = match style.keyword(Property::TextDecoration) {
            Some(Keyword::Underline) => style.font.underline,
            Some(Keyword::Overline) => -style.font.ascent,
            Some(Keyword::LineThrough) => -0.65 * style.font.x_height,
            _ => return,
        };
        for run in &text.runs {
            let size = Vec2::new(text.width(run.glyphs.clone()), style.font.stroke);
            self.push(Quad::new(
                Paint::Fill,
                Rect::new(snap(corner + run.start) + Vec2::Y * drop, size).snapped(),
                [0.0; 4],
                color,
            ));
        }
    }

    fn run(&mut self, text: &Text, run: &Run, glyphs: Range<usize>, style: &Style, coat: Coat) {
        let start = snap(coat.corner + run.start) - Vec2::X * text.glyphs[run.glyphs.start].pen;
        let view = self.view.grown(2.0 * (style.font.size_px + MAX_EFFECT_PX));
        if start.y < view.min.y || start.y > view.max.y {
            return;
        }
        let seen = text.glyphs[glyphs].iter().filter(|glyph| (view.min.x..view.max.x).contains(&(start.x + glyph.pen)));
        for glyph in seen.filter(|glyph| matches!(glyph.kind, Kind::Ink | Kind::BreakableInk | Kind::Mark)) {
            self.glyph(glyph.face, glyph.id, start + glyph.offset + Vec2::X * glyph.pen, coat);
        }
        if run.has_ellipsis {
            let (face, id, _) = self.fonts.glyph(&style.font, '…');
            self.glyph(face, id, start + Vec2::X * text.glyphs[run.glyphs.end].pen, coat);
        }
    }

    #[inline]
    fn glyph(&mut self, face: u16, id: u16, pen: Vec2, coat: Coat) {
        let x = if coat.key.quarter_px > 4 * LARGE_PX { pen.x.round() } else { pen.x };
        let n_phases = (x * f32::from(N_PHASES) + 0.5).floor() as i32;
        let (x, phase) = (n_phases.div_euclid(N_PHASES.into()), n_phases.rem_euclid(N_PHASES.into()) as u8);
        let bitmap = self.glyphs.get(GlyphKey { face, id, phase, ..coat.key }, self.fonts);
        let rect = Rect::new(Vec2::new(x as f32, pen.y) + bitmap.corner, bitmap.source.size());
        self.push(Quad {
            detail: bitmap.source.to_array(),
            ..Quad::new(Paint::Glyph, rect, rect.to_array(), coat.color)
        });
    }
}

fn plain_key(style: &Style) -> GlyphKey {
    GlyphKey { quarter_px: (4.0 * style.font.size_px) as u16, is_slanted: style.font.is_slanted, ..GlyphKey::default() }
}
