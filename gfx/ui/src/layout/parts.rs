//! The parts of scroll bars, sliders, progress bars and drop-down lists.

use glam::{BVec2, Vec2};

use super::Layouter;
use super::sizing::Measures;
use crate::css::properties::Property;
use crate::tree::{Dirty, Role};
use crate::{ElementId, Rect};

pub(crate) const SCROLLBARS: [&str; 2] = ["scrollbarhorizontal", "scrollbarvertical"];

impl Layouter<'_> {
    /// The room that scroll bars take from the width and the height.
    pub(super) fn gutter(&mut self, id: ElementId, bars: BVec2, width: f32) -> Vec2 {
        let thickness = |across: usize| {
            let bar = bars.test(1 - across).then(|| self.tree.part(id, SCROLLBARS[1 - across])).flatten()?;
            let measures = Measures::of(&self.tree[bar].style, Some(width), Some(width));
            Some((measures.size[across].unwrap_or(0.0) + measures.outside()[across]).max(0.0))
        };
        [0, 1].map(|across| thickness(across).unwrap_or(0.0)).into()
    }

    /// After a change of value or a scroll.
    pub fn move_parts(&mut self, id: ElementId) {
        if self.tree[id].cache.last.is_some() {
            self.lay_out_parts(id);
        }
    }

    pub(super) fn lay_out_parts(&mut self, id: ElementId) {
        let element = &self.tree[id];
        if element.children.last().is_none_or(|&last| !self.tree[last].is_part) {
            return;
        }
        match element.role {
            Role::Range => {
                self.lay_out_slider(id, element.frame.content_box(), element.slider_axis(), element.fraction(), None)
            }
            Role::Progress => self.lay_out_progress(id),
            Role::Select => self.lay_out_select(id),
            _ => {}
        }
        self.lay_out_scrollbars(id);
    }

    /// Fills `slot` with the part and its margins.
    fn fill(&mut self, id: ElementId, measures: &Measures, slot: Rect) {
        let (rect, element) = (slot.inset(measures.margin), &mut self.tree[id]);
        element.frame = super::Frame {
            offset: rect.min,
            size: rect.size(),
            border: measures.border,
            padding: measures.padding,
            ..Default::default()
        };
        element.dirty -= Dirty::LAYOUT;
        self.tree.mark_paint(id);
    }

    fn part(&mut self, parent: ElementId, tag: &str, area: Rect) -> Option<(ElementId, Measures)> {
        let id = self.tree.part(parent, tag)?;
        Some((id, self.measures(id, area.size().into())))
    }

    pub(super) fn lay_out_scrollbars(&mut self, id: ElementId) {
        let (frame, scroll) = (self.tree[id].frame, self.tree[id].scroll);
        let area = frame.padding_box();
        let gutter = self.gutter(id, frame.bars, area.size().x);
        for (axis, across) in [(0, 1), (1, 0)] {
            let Some((bar, measures)) = self.part(id, SCROLLBARS[axis], area) else { continue };
            let mut slot = area;
            slot.min[across] = area.max[across] - measures.size[across].unwrap_or(0.0) - measures.outside()[across];
            slot.max[axis] -= gutter[axis].max(self.tree[bar].style.number(Property::ScrollbarMargin));
            self.fill(bar, &measures, slot);
            self.tree[bar].frame.is_left_out = !frame.bars.test(axis);
            let (seen, range) = ((area.size() - gutter)[axis].max(1.0), frame.scroll_range[axis]);
            let inside = self.tree[bar].frame.content_box();
            self.lay_out_slider(bar, inside, axis, scroll[axis] / range.max(1e-3), Some(seen / (seen + range)));
        }
        if let Some((corner, measures)) = self.part(id, "scrollbarcorner", area) {
            self.fill(corner, &measures, Rect { min: area.max - gutter, max: area.max });
            self.tree[corner].frame.is_left_out = !frame.bars.all();
        }
    }

    /// A scroll bar's knob covers `seen` of its track, unless its style gives it a length.
    fn lay_out_slider(&mut self, id: ElementId, area: Rect, axis: usize, fraction: f32, seen: Option<f32>) {
        // A part from `start` along the axis, whose content is `length` long. It fills the slider across, if it has no
        // size.
        let slot = |measures: &Measures, start: f32, length: f32, area: Rect| {
            let (mut corner, mut size) = (area.min, area.size());
            size[1 - axis] = measures.size[1 - axis].map_or(size[1 - axis], |side| side + measures.outside()[1 - axis]);
            (corner[axis], size[axis]) = (start, length + measures.outside()[axis]);
            Rect::new(corner, size)
        };
        let mut ends = Vec2::new(area.min[axis], area.max[axis]);
        for (end, tag) in ["sliderarrowdec", "sliderarrowinc"].into_iter().enumerate() {
            let Some((arrow, measures)) = self.part(id, tag, area) else { return };
            let length = measures.size[axis].unwrap_or(0.0);
            let outer = length + measures.outside()[axis];
            self.fill(arrow, &measures, slot(&measures, ends[end] - end as f32 * outer, length, area));
            ends[end] += [outer, -outer][end];
        }
        let Some(((track, of_track), (knob, of_knob))) =
            self.part(id, "slidertrack", area).zip(self.part(id, "sliderbar", area))
        else {
            return;
        };
        let track_length = (ends.y - ends.x - of_track.outside()[axis]).max(0.0);
        self.fill(track, &of_track, slot(&of_track, ends.x, track_length, area));
        let track = Rect::new(self.tree[track].frame.offset, self.tree[track].frame.size);

        let natural = seen.map_or(area.size()[1 - axis], |seen| seen * track_length - of_knob.outside()[axis]);
        let length = of_knob.size[axis].unwrap_or(of_knob.clamp(axis, natural).min(track_length));
        let outer = length + of_knob.outside()[axis];
        let start = track.min[axis] + fraction * (track_length - outer).max(0.0);
        self.fill(knob, &of_knob, slot(&of_knob, start, length, area));
        if let Some((done, measures)) = self.part(id, "sliderprogress", area) {
            let length = start + 0.5 * outer - track.min[axis] - measures.outside()[axis];
            self.fill(done, &measures, slot(&measures, track.min[axis], length.max(0.0), track));
        }
    }

    fn lay_out_progress(&mut self, id: ElementId) {
        let element = &self.tree[id];
        let (area, (axis, is_backward), fraction) = (
            element.frame.content_box(),
            element.progress_course(),
            if element.is_dial() { 1.0 } else { element.fraction() },
        );
        let Some((fill, measures)) = self.part(id, "fill", area) else { return };
        let (mut slot, missing) = (area, (1.0 - fraction) * (area.size() - measures.outside())[axis]);
        if is_backward {
            slot.min[axis] += missing;
        } else {
            slot.max[axis] -= missing;
        }
        self.fill(fill, &measures, slot);
    }

    fn lay_out_select(&mut self, id: ElementId) {
        let (whole, inside) = (self.tree[id].frame.border_box(), self.tree[id].frame.content_box());
        if let Some((arrow, measures)) = self.part(id, "selectarrow", inside) {
            let size = Vec2::from(measures.size.map(|side| side.unwrap_or(0.0))) + measures.outside();
            self.fill(arrow, &measures, Rect::new(inside.min.with_x(inside.max.x - size.x), size));
        }
        if let Some((value, measures)) = self.part(id, "selectvalue", inside) {
            let width = self.fit_width(value, &measures, inside.size().x, false);
            self.lay_out(value, &measures.sizing(width, measures.size[1]), None);
            self.place(value, inside.min + measures.margin.start, inside.size().into());
        }
        self.lay_out_select_box(id, whole, None);
    }

    /// `room` is how far the list may reach above and below the control.
    pub fn lay_out_select_box(&mut self, id: ElementId, whole: Rect, room: Option<Vec2>) {
        let Some((list, mut measures)) = self.part(id, "selectbox", whole) else { return };
        let width = self.fit_width(list, &measures, whole.size().x, false);
        measures.max.y = measures.max.y.min(room.map_or(f32::MAX, |room| room.max_element() - measures.outside().y));
        let height = self.lay_out(list, &measures.sizing(width, measures.size[1]), None).size.y;
        let is_above = room.is_some_and(|room| height + measures.margin.start.y > room.y && room.x > room.y);
        let top = if is_above { -height - measures.margin.end.y } else { whole.max.y + measures.margin.start.y };
        self.place(list, Vec2::new(measures.margin.start.x, top), whole.size().into());
        self.tree.mark_paint(list);
    }
}
