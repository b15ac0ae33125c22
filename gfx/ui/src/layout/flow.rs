//! Normal flow: blocks below each other, and floats beside them. Positions are from the container's corner.

use std::rc::Rc;

use glam::Vec2;

use super::line::Line;
use super::sizing::{Containing, Sizing};
use super::{Content, Layouter, Outcome, SLACK_PX};
use crate::css::properties::Property;
use crate::css::values::Keyword;
use crate::style::Style;
use crate::tree::{Element, Role};
use crate::{Edges, ElementId, Rect};

pub(super) struct Flow {
    pub style: Rc<Style>,
    /// The container's corner among the floats.
    pub origin: Vec2,
    pub left: f32,
    pub containing: Containing,
    /// Below all that is placed, margins included.
    pub cursor: f32,
    /// Of the block just above the cursor.
    pub last_margin: Option<f32>,
    pub line: Line,
    pub content: Content,
    first_waiting_float: usize,
}

/// A box that has its size and waits for its place.
#[derive(Clone, Copy)]
pub(super) struct Placeable {
    pub id: ElementId,
    pub outcome: Outcome,
    pub margin: Edges,
}

impl Placeable {
    pub fn outer_size(&self) -> Vec2 {
        self.outcome.size + self.margin.sum()
    }
}

/// How a child takes part in a flow.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Level {
    Absent,
    Text,
    Break,
    Absolute,
    Float,
    Inline,
    Atom,
    Block,
}

impl Element {
    pub(super) fn level(&self) -> Level {
        use Keyword::{Inline, InlineBlock, InlineFlex, InlineTable};
        match (self.role, self.style.keyword(Property::Display)) {
            (Role::Text, _) => Level::Text,
            _ if self.is_part || !self.is_displayed() => Level::Absent,
            (Role::Break, _) => Level::Break,
            _ if self.style.is_absolute() => Level::Absolute,
            _ if !self.style.is(Property::Float, Keyword::None) => Level::Float,
            (role, Some(Inline)) if !role.is_replaced() && !self.style.is_scroll_container() => Level::Inline,
            (_, Some(Inline | InlineBlock | InlineFlex | InlineTable)) => Level::Atom,
            _ => Level::Block,
        }
    }
}

impl Layouter<'_> {
    pub(super) fn flow(
        &mut self,
        id: ElementId,
        sizing: &Sizing,
        containing: Containing,
        origin: Option<Vec2>,
    ) -> Content {
        let outer_floats = origin.is_none().then(|| self.scratch.floats.enter());
        let start = sizing.edges().start;
        let mut flow = Flow {
            style: self.tree.text_style(id).clone(),
            origin: origin.unwrap_or_default(),
            left: start.x,
            containing,
            cursor: start.y,
            last_margin: None,
            line: Line::new(self.scratch.pieces.len()),
            content: Content::default(),
            first_waiting_float: self.scratch.waiting_floats.len(),
        };
        // Text straight inside a flex container is a block of its own.
        if self.tree[id].role == Role::Text {
            self.flow_text(&mut flow, id);
        }
        self.flow_children(&mut flow, id);
        self.end_line(&mut flow, true);
        if let Some(outer_floats) = outer_floats {
            flow.cursor = flow.cursor.max(self.scratch.floats.bottom(Keyword::Both));
            self.scratch.floats.leave(outer_floats);
        }
        flow.content.size.y = (flow.cursor - start.y).max(0.0);
        flow.content.overflow.y = flow.content.overflow.y.max(flow.cursor);
        flow.content
    }

    pub(super) fn flow_children(&mut self, flow: &mut Flow, parent: ElementId) {
        for index in 0..self.tree[parent].children.len() {
            let id = self.tree[parent].children[index];
            match self.tree[id].level() {
                Level::Absent => {}
                Level::Text => {
                    self.begin_inline(id, flow.containing);
                    self.flow_text(flow, id);
                }
                Level::Break => self.break_line(flow),
                Level::Absolute => {
                    let is_inline = matches!(
                        self.tree[id].style.keyword(Property::Display),
                        Some(Keyword::Inline | Keyword::InlineBlock)
                    );
                    self.defer_absolute(id, self.static_corner(flow, is_inline));
                }
                Level::Float => self.flow_float(flow, id),
                Level::Inline => self.flow_inline(flow, id),
                Level::Atom => {
                    let atom = self.shrink_to_fit(id, flow.containing);
                    self.flow_atom(flow, atom);
                }
                Level::Block => self.flow_block(flow, id),
            }
        }
    }

    fn shrink_to_fit(&mut self, id: ElementId, containing: Containing) -> Placeable {
        let measures = self.measures(id, containing);
        let width = self.fit_width(id, &measures, containing.width, true);
        Placeable {
            id,
            outcome: self.lay_out(id, &measures.sizing(width, measures.size[1]), None),
            margin: measures.margin,
        }
    }

    fn flow_block(&mut self, flow: &mut Flow, id: ElementId) {
        self.end_line(flow, true);
        let (style, containing) = (self.tree[id].style.clone(), flow.containing);
        let mut measures = self.measures(id, containing);
        let width = self.fit_width(id, &measures, containing.width, false);
        measures.share_margins(&style, 0, width, containing.width);
        if let Some((height, room)) = measures.size[1].zip(containing.height) {
            measures.share_margins(&style, 1, height, room);
        }
        let margin = measures.margin;
        let collapsed = flow.last_margin.map_or(0.0, |last| match (last < 0.0, margin.start.y < 0.0) {
            (false, false) => last.min(margin.start.y),
            (true, true) => last.max(margin.start.y),
            _ => 0.0,
        });
        let shares_floats = style.is(Property::Display, Keyword::Block)
            && !style.is_scroll_container()
            && !self.tree[id].role.is_replaced();
        let clears = if shares_floats { style.keyword(Property::Clear) } else { None }.unwrap_or(Keyword::Both);
        let top = (flow.cursor + margin.start.y - collapsed).max(self.scratch.floats.bottom(clears) - flow.origin.y);
        let corner = Vec2::new(flow.left + margin.start.x, top);
        let outcome =
            self.lay_out(id, &measures.sizing(width, measures.size[1]), shares_floats.then(|| flow.origin + corner));
        self.place(id, corner, containing);
        flow.content.enclose(corner, &outcome, margin);
        flow.content.note_baselines(top, outcome.first_baseline, outcome.last_baseline);
        (flow.cursor, flow.last_margin) = (top + outcome.size.y + margin.end.y, Some(margin.end.y));
    }

    fn flow_float(&mut self, flow: &mut Flow, id: ElementId) {
        let float = self.shrink_to_fit(id, flow.containing);
        let rect = self.find_float_place(flow, &float);
        let is_first = self.scratch.waiting_floats.len() == flow.first_waiting_float;
        let fits_beside =
            || rect.min.y <= flow.cursor + SLACK_PX && flow.line.width + rect.size().x <= flow.line.room.size().x;
        if is_first && (!flow.line.has_content || fits_beside()) {
            self.place_float(flow, &float);
            if flow.line.has_content {
                self.find_line_room(flow, 0.0, 0.0);
            }
        } else {
            self.scratch.waiting_floats.push(float);
        }
    }

    pub(super) fn place_waiting_floats(&mut self, flow: &mut Flow) {
        for index in flow.first_waiting_float..self.scratch.waiting_floats.len() {
            self.place_float(flow, &{ self.scratch.waiting_floats[index] });
        }
        self.scratch.waiting_floats.truncate(flow.first_waiting_float);
    }

    fn find_float_place(&self, flow: &Flow, float: &Placeable) -> Rect {
        let (style, floats) = (&self.tree[float.id].style, &self.scratch.floats);
        let top =
            (flow.origin.y + flow.cursor).max(floats.bottom(style.keyword(Property::Clear).unwrap_or(Keyword::None)));
        let sides = flow.origin.x + flow.left + Vec2::new(0.0, flow.containing.width);
        floats.find_place(float.outer_size(), style.is(Property::Float, Keyword::Right), sides, top).moved(-flow.origin)
    }

    fn place_float(&mut self, flow: &mut Flow, float: &Placeable) {
        let rect = self.find_float_place(flow, float);
        self.scratch.floats.add(rect.moved(flow.origin), self.tree[float.id].style.is(Property::Float, Keyword::Right));
        self.place(float.id, rect.min + float.margin.start, flow.containing);
        flow.content.overflow = flow.content.overflow.max(rect.min + float.margin.start + float.outcome.overflow);
    }
}
