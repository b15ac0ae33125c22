//! Absolute and fixed elements. Each is laid out once its containing block has its size.

use glam::Vec2;

use super::Layouter;
use super::sizing::{Containing, insets};
use crate::css::properties::Property;
use crate::{ElementId, Rect};

impl Layouter<'_> {
    /// `corner` is where it would have been, from its parent's corner.
    pub(super) fn defer_absolute(&mut self, id: ElementId, corner: Vec2) {
        self.tree[id].cache.static_corner = corner;
        let mut above = self.tree[id].parent;
        while let Some(id) = above.filter(|&id| !self.tree[id].cache.passes_absolutes) {
            self.tree[id].cache.passes_absolutes = true;
            above = self.tree[id].parent;
        }
    }

    /// Those below `parent`, whose corner is at `origin` in `block`.
    pub(super) fn lay_out_absolutes(&mut self, block: ElementId, parent: ElementId, origin: Vec2) {
        for index in 0..self.tree[parent].children.len() {
            let id = self.tree[parent].children[index];
            let child = &self.tree[id];
            if !child.is_displayed() || child.is_part {
                continue;
            }
            if child.style.is_absolute() {
                self.lay_out_absolute(id, self.tree[block].frame.padding_box(), origin + child.cache.static_corner);
            } else if child.cache.passes_absolutes && !child.is_containing_block() {
                self.lay_out_absolutes(block, id, origin + child.frame.offset);
            }
        }
    }

    pub(super) fn lay_out_absolute(&mut self, id: ElementId, area: Rect, static_corner: Vec2) {
        let (containing, style) = (Containing::from(area.size()), self.tree[id].style.clone());
        let (mut measures, (start, end)) = (self.measures(id, containing), insets(&style, containing));
        let is_held = [0, 1].map(|axis| start[axis].is_some() && end[axis].is_some());
        let room = area.size() - Vec2::from([0, 1].map(|axis| start[axis].unwrap_or(0.0) + end[axis].unwrap_or(0.0)));
        for (margin, property) in
            [(&mut measures.margin.start.y, Property::MarginTop), (&mut measures.margin.end.y, Property::MarginBottom)]
        {
            *margin = style.length(property, containing.height).unwrap_or(0.0);
        }
        let width = self.fit_width(id, &measures, if is_held[0] { room.x } else { containing.width }, !is_held[0]);
        let height = measures.size[1].or(is_held[1].then(|| measures.clamp(1, room.y - measures.outside().y)));
        let size = self.lay_out(id, &measures.sizing(width, height), None).size;

        let mut corner = static_corner;
        for axis in 0..2 {
            // RmlUi centres with automatic margins even where the insets are automatic.
            if measures.size[axis].is_some() || is_held[axis] {
                measures.share_margins(&style, axis, size[axis] - measures.edges()[axis], room[axis]);
            }
            corner[axis] = match (start[axis], end[axis]) {
                (Some(start), _) => area.min[axis] + start + measures.margin.start[axis],
                (None, Some(end)) => area.max[axis] - end - measures.margin.end[axis] - size[axis],
                (None, None) => corner[axis] + measures.margin.start[axis],
            };
        }
        self.place(id, corner, containing);
        self.tree.mark_paint(id);
    }
}
