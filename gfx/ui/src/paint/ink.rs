//! Bounds on what each branch draws, so that the rows of a long list that are out of view cost one test each.

use glam::Vec2;

use crate::css::properties::Property;
use crate::css::values::{Amount, Compound, Keyword, Units};
use crate::style::Style;
use crate::tree::{Dirty, Tree};
use crate::{ElementId, Rect};

/// How far past its box or its baseline an element's own paint may reach.
fn reach(style: &Style, is_text: bool, units: &Units) -> f32 {
    let units = Units { em: style.number(Property::FontSize), ..*units };
    let sum = |amounts: [Amount; 4]| 2.0 * amounts.iter().map(|&amount| units.length(amount).abs()).sum::<f32>();
    let effects = match style.compound(if is_text { Property::FontEffect } else { Property::BoxShadow }) {
        Some(Compound::Shadows(all)) => {
            all.iter().map(|one| sum([one.offset[0], one.offset[1], one.blur, one.spread])).fold(0.0, f32::max)
        }
        Some(Compound::FontEffects(all)) => {
            all.iter().map(|one| sum([one.offset[0], one.offset[1], one.blur, one.outline])).fold(0.0, f32::max)
        }
        _ => 0.0,
    };
    effects + if is_text { 1.5 * style.font.size_px } else { 1.0 }
}

impl Tree {
    pub(super) fn measure_ink(&mut self, id: ElementId, units: &Units) {
        let element = &self[id];
        let runs = element.text.iter().flat_map(|text| {
            text.runs
                .iter()
                .map(|run| (run.start, text.glyphs.get(run.glyphs.end).map(|_| text.width(run.glyphs.clone()))))
        });
        let lines = runs
            .map(|(start, width)| Rect::new(start, Vec2::X * width.unwrap_or(0.0)))
            .chain(element.fragments.iter().map(|fragment| fragment.rect));
        let own = if element.frame.is_inline { Rect::NOTHING } else { element.frame.border_box() };
        let mut ink =
            Some(lines.fold(own, Rect::union).grown(reach(self.text_style(id), element.text.is_some(), units)));
        let (is_block, is_clipping) = (element.is_containing_block(), element.frame.scroll_range != Vec2::ZERO);
        let is_loose = element.style.is_transformed() || !element.drawing.is_empty();
        for index in 0..element.children.len() {
            let child = self[id].children[index];
            if self[child].dirty.contains(Dirty::INK) || self[child].text.is_some() {
                if !self[child].is_displayed() {
                    continue;
                }
                self.measure_ink(child, units);
            }
            let child = &self[child];
            let escapes = !child.is_part
                && (child.style.is_absolute() && !is_block || !child.style.is(Property::Clip, Keyword::Auto));
            let moved = child.ink.filter(|_| !escapes).map(|ink| ink.moved(child.frame.offset));
            if child.is_visible() {
                ink =
                    ink.zip(moved).map(|(ink, more)| if is_clipping && !child.is_part { ink } else { ink.union(more) });
            }
        }
        let element = &mut self[id];
        (element.ink, element.dirty) = (ink.filter(|_| !is_loose), element.dirty - Dirty::INK);
    }
}
