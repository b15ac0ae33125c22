//! Scrolling. It moves no box, so it costs a paint and no layout.

use glam::Vec2;

use crate::css::properties::Property;
use crate::css::values::Keyword;
use crate::{Details, Document, ElementId, Rect};

/// How far one notch of a wheel or one press of an arrow scrolls.
const LINE_DP: f32 = 48.0;

impl Document {
    pub(super) fn line_px(&self) -> f32 {
        LINE_DP * self.shared.units().dp
    }

    /// How far it is scrolled, and how far it can be, in pixels of the target.
    pub fn scroll(&self, id: ElementId) -> (Vec2, Vec2) {
        (self.tree[id].scroll, self.tree[id].frame.scroll_range)
    }

    /// Whether it moved.
    pub fn scroll_by(&mut self, id: ElementId, by: Vec2) -> bool {
        let (before, range) = self.scroll(id);
        let after = (before + by).round().min(range.round()).max(Vec2::ZERO);
        if after == before {
            return false;
        }
        (self.tree[id].scroll, self.tree.needs_paint) = (after, true);
        self.loosen_parts(id);
        self.dispatch(id, "scroll", &Details::default());
        true
    }

    /// Scrolls the nearest element from `id` up that the player can scroll that way.
    pub(crate) fn scroll_from(&mut self, id: ElementId, by: Vec2) -> bool {
        let style = &self.tree[id].style;
        let (allowed, contains) = (
            Vec2::from([0, 1].map(|axis| f32::from(style.scrolls(axis)))),
            style.is(Property::OverscrollBehavior, Keyword::Contain),
        );
        self.scroll_by(id, by * allowed)
            || (!contains && self.tree[id].parent.is_some_and(|parent| self.scroll_from(parent, by)))
    }

    /// After the next layout.
    pub fn scroll_into_view(&mut self, id: ElementId) {
        self.to_reveal = Some(id);
    }

    pub(crate) fn reveal(&mut self) {
        let Some((mut id, mut rect)) = self.to_reveal.take().and_then(|id| Some((id, self.rect(id)?))) else { return };
        if let Some(caret) = self.caret_rect().filter(|_| self.editing() == Some(id)) {
            self.bring_into_view(id, caret, self.tree[id].frame.content_box());
        }
        while let Some((parent, scrolls)) = self.offset_parent(id).filter(|_| !self.tree[id].is_part) {
            if scrolls {
                rect = self.bring_into_view(parent, rect, self.tree[parent].frame.padding_box());
            }
            id = parent;
        }
    }

    /// Scrolls as little as it must, and gives where the rectangle is then.
    fn bring_into_view(&mut self, id: ElementId, rect: Rect, view: Rect) -> Rect {
        let (view, before) = (view.moved(self.corner(id)), self.tree[id].scroll);
        self.scroll_by(id, (rect.max - view.max).max(Vec2::ZERO).min(rect.min - view.min));
        rect.moved(before - self.tree[id].scroll)
    }
}
