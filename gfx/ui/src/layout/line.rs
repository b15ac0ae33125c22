//! Lines: pieces go on from the left, and get their heights when the line ends.

use std::ops::Range;

use glam::Vec2;
use smallvec::SmallVec;

use super::flow::{Flow, Placeable};
use super::sizing::{Containing, Measures};
use super::{Fragment, Frame, Layouter, SLACK_PX};
use crate::css::properties::Property;
use crate::css::values::Keyword;
use crate::style::Style;
use crate::text::Run;
use crate::{Edges, ElementId, Rect};

#[derive(Clone)]
pub(super) enum Kind {
    /// `margin` and `edges` are those of the whole element.
    Inline {
        margin: Edges,
        edges: Edges,
        is_first: bool,
        is_last: bool,
    },
    Text {
        glyphs: Range<usize>,
        has_ellipsis: bool,
    },
    Atom(Placeable),
}

#[derive(Clone)]
pub(super) struct Piece {
    pub id: ElementId,
    pub kind: Kind,
    /// From the line's start. Margins are included.
    pub x: f32,
    pub width: f32,
    /// The inline piece that it is in.
    parent: Option<usize>,
    /// The piece at or above it that is aligned to the line and not to a baseline.
    anchor: Option<usize>,
    /// Down from the anchor's baseline, or else the line's.
    drop: f32,
    /// Above and below its baseline. For an anchor, with all that is in it.
    extent: Vec2,
}

pub(super) struct Line {
    pub first_piece: usize,
    /// The innermost inline piece that has not ended.
    open: Option<usize>,
    pub width: f32,
    /// What floats leave it.
    pub room: Rect,
    pub has_content: bool,
    pub ends_in_space: bool,
}

impl Line {
    pub fn new(first_piece: usize) -> Self {
        Self { first_piece, open: None, width: 0.0, room: Rect::default(), has_content: false, ends_in_space: false }
    }

    pub fn room_left(&self) -> f32 {
        self.room.size().x - self.width + SLACK_PX
    }
}

/// How far a line of text in this style reaches above and below its baseline.
pub(crate) fn strut(style: &Style) -> Vec2 {
    let above = 0.5 * (style.line_height() + style.font.ascent - style.font.descent);
    Vec2::new(above, style.line_height() - above)
}

/// How much of the line's spare height is above an anchor.
fn anchor_share(style: &Style) -> f32 {
    match style.keyword(Property::VerticalAlign) {
        Some(Keyword::Top) => 0.0,
        Some(Keyword::Bottom) => 1.0,
        _ => 0.5,
    }
}

impl Layouter<'_> {
    /// Makes the line at least this wide and tall, moving it below floats if it must.
    pub(super) fn find_line_room(&self, flow: &mut Flow, width: f32, height: f32) {
        let band = Rect::new(
            Vec2::new(flow.left, flow.cursor),
            Vec2::new(flow.containing.width, flow.style.line_height().max(height)),
        );
        flow.line.room =
            self.scratch.floats.find_room(band.moved(flow.origin), width.max(flow.line.width)).moved(-flow.origin);
    }

    pub(super) fn static_corner(&self, flow: &Flow, is_inline: bool) -> Vec2 {
        let below = if flow.line.has_content { flow.style.line_height() } else { 0.0 };
        Vec2::new(flow.left, flow.cursor)
            + if is_inline { Vec2::new(flow.line.width, 0.0) } else { Vec2::new(0.0, below) }
    }

    pub(super) fn begin_inline(&mut self, id: ElementId, containing: Containing) {
        self.set_frame(id, Frame { is_inline: true, ..Frame::default() });
        self.place(id, Vec2::ZERO, containing);
        self.tree[id].fragments.clear();
    }

    pub(super) fn flow_inline(&mut self, flow: &mut Flow, id: ElementId) {
        self.begin_inline(id, flow.containing);
        let Measures { margin, border, padding, .. } =
            Measures::of(&self.tree[id].style, Some(flow.containing.width), None);
        (self.tree[id].frame.border, self.tree[id].frame.padding) = (border, padding);
        self.open_inline(flow, id, margin, border + padding, true);
        self.flow_children(flow, id);
        let piece = &mut self.scratch.pieces[flow.line.open.expect("it was opened, on this line or again")];
        flow.line.width += (margin + border + padding).end.x;
        (piece.width, flow.line.open) = (flow.line.width - piece.x, piece.parent);
        if let Kind::Inline { is_last, .. } = &mut piece.kind {
            *is_last = true;
        }
    }

    fn open_inline(&mut self, flow: &mut Flow, id: ElementId, margin: Edges, edges: Edges, is_first: bool) {
        let width = if is_first { (margin + edges).start.x } else { 0.0 };
        self.push_piece(
            flow,
            id,
            Kind::Inline { margin, edges, is_first, is_last: false },
            width,
            strut(&self.tree[id].style),
        );
        flow.line.open = Some(self.scratch.pieces.len() - 1);
    }

    pub(super) fn flow_atom(&mut self, flow: &mut Flow, atom: Placeable) {
        let (element, size) = (&self.tree[atom.id], atom.outer_size());
        let baseline = match element.style.keyword(Property::Display) {
            _ if element.style.is_scroll_container() || element.role.is_replaced() => None,
            Some(Keyword::InlineBlock) => atom.outcome.last_baseline,
            _ => atom.outcome.first_baseline,
        };
        let above = baseline.map_or(size.y, |baseline| atom.margin.start.y + baseline);
        let wraps = !matches!(flow.style.keyword(Property::WhiteSpace), Some(Keyword::Nowrap | Keyword::Pre));
        if wraps && flow.line.has_content && size.x > flow.line.room_left() {
            self.end_line(flow, false);
        }
        self.find_line_room(flow, if wraps && !flow.line.has_content { size.x } else { 0.0 }, size.y);
        self.push_piece(flow, atom.id, Kind::Atom(atom), size.x, Vec2::new(above, size.y - above));
        (flow.line.has_content, flow.line.ends_in_space) = (true, false);
    }

    pub(super) fn push_piece(&mut self, flow: &mut Flow, id: ElementId, kind: Kind, width: f32, extent: Vec2) {
        let (style, index) = (&self.tree[id].style, self.scratch.pieces.len());
        let parent = flow.line.open.map(|parent| &self.scratch.pieces[parent]);
        let font = parent.map_or(&flow.style, |parent| &self.tree[parent.id].style).font;
        let (mut anchor, mut drop) = parent.map_or((None, 0.0), |parent| (parent.anchor, parent.drop));
        match style.keyword(Property::VerticalAlign) {
            Some(Keyword::Top | Keyword::Center | Keyword::Bottom) => (anchor, drop) = (Some(index), 0.0),
            Some(Keyword::Sub) => drop += font.size_px / 5.0,
            Some(Keyword::Super) => drop -= font.size_px / 3.0,
            Some(Keyword::TextTop) => drop += extent.x - font.ascent,
            Some(Keyword::TextBottom) => drop += font.descent - extent.y,
            Some(Keyword::Middle) => drop += 0.5 * (extent.x - extent.y - font.x_height),
            _ => drop -= style.length(Property::VerticalAlign, Some(style.line_height())).unwrap_or(0.0),
        }
        self.scratch.pieces.push(Piece {
            id,
            kind,
            x: flow.line.width,
            width,
            parent: flow.line.open,
            anchor,
            drop,
            extent,
        });
        flow.line.width += width;
    }

    /// A line that is empty still takes its height.
    pub(super) fn break_line(&mut self, flow: &mut Flow) {
        flow.line.has_content = true;
        self.end_line(flow, true);
    }

    /// Inline elements that are still open go on in the next line. Unless `is_forced`, empty ones move there whole.
    pub(super) fn end_line(&mut self, flow: &mut Flow, is_forced: bool) {
        let first = flow.line.first_piece;
        if self.scratch.pieces.len() == first && !flow.line.has_content {
            return self.place_waiting_floats(flow);
        }
        self.trim_line(flow);
        let (mut reopened, mut n_kept) = (SmallVec::<[_; 4]>::new(), self.scratch.pieces.len());
        while let Some(index) = flow.line.open {
            let piece = &mut self.scratch.pieces[index];
            let Kind::Inline { margin, edges, is_first, .. } = piece.kind else {
                unreachable!("only these are opened")
            };
            let moves = !is_forced && index + 1 == n_kept;
            if moves {
                (flow.line.width, n_kept) = (piece.x, index);
            }
            (piece.width, flow.line.open) = (flow.line.width - piece.x, piece.parent);
            reopened.push((piece.id, margin, edges, is_first && moves));
        }
        self.scratch.pieces.truncate(n_kept);

        let extent = self.align_vertically(flow);
        self.find_line_room(flow, 0.0, extent.element_sum());
        self.shorten_line(flow);
        let share = match flow.style.keyword(Property::TextAlign) {
            Some(Keyword::Center) => 0.5,
            Some(Keyword::Right) => 1.0,
            _ => 0.0,
        };
        let corner = flow.line.room.min + Vec2::new(share * (flow.line.room.size().x - flow.line.width).max(0.0), 0.0);
        (first..n_kept).for_each(|index| self.place_piece(flow, index, corner, extent));
        if flow.line.has_content || flow.line.width > 0.0 {
            (flow.cursor, flow.last_margin) = (corner.y + extent.element_sum(), None);
            flow.content.note_baselines(corner.y, Some(extent.x), Some(extent.x));
            flow.content.overflow.x = flow.content.overflow.x.max((corner.x + flow.line.width).floor());
            flow.content.margin_reach.y = flow.content.margin_reach.y.max(flow.cursor);
        }
        self.scratch.pieces.truncate(first);
        flow.line = Line::new(first);
        self.place_waiting_floats(flow);
        for (id, margin, edges, is_first) in reopened.into_iter().rev() {
            self.open_inline(flow, id, margin, edges, is_first);
        }
    }

    /// Gives how far the line reaches above and below its baseline.
    fn align_vertically(&mut self, flow: &Flow) -> Vec2 {
        let (pieces, mut extent) = (&mut self.scratch.pieces, strut(&flow.style));
        for index in flow.line.first_piece..pieces.len() {
            let Piece { anchor, drop, extent: own, .. } = pieces[index];
            let total = anchor.map_or(&mut extent, |anchor| &mut pieces[anchor].extent);
            *total = total.max(own + Vec2::new(-drop, drop));
        }
        for (index, piece) in pieces.iter().enumerate().skip(flow.line.first_piece) {
            if piece.anchor == Some(index) {
                let (excess, share) =
                    (piece.extent.element_sum() - extent.element_sum(), anchor_share(&self.tree[piece.id].style));
                extent += excess.max(0.0) * Vec2::new(share, 1.0 - share);
            }
        }
        extent
    }

    fn place_piece(&mut self, flow: &mut Flow, index: usize, corner: Vec2, extent: Vec2) {
        let Piece { id, ref kind, x, width, anchor, drop, .. } = self.scratch.pieces[index];
        let baseline = anchor.map(|anchor| &self.scratch.pieces[anchor]).map_or(extent.x, |anchor| {
            anchor.extent.x + anchor_share(&self.tree[anchor.id].style) * (extent - anchor.extent).element_sum()
        });
        let start = corner + Vec2::new(x, baseline + drop);
        match kind.clone() {
            Kind::Text { glyphs, has_ellipsis } => {
                self.tree[id]
                    .text
                    .iter_mut()
                    .for_each(|text| text.runs.push(Run { start, glyphs: glyphs.clone(), has_ellipsis }));
            }
            Kind::Atom(atom) => {
                let corner = start - Vec2::new(0.0, self.scratch.pieces[index].extent.x) + atom.margin.start;
                self.place(id, corner, flow.containing);
                flow.content.overflow = flow.content.overflow.max(corner + atom.outcome.size);
            }
            Kind::Inline { margin, edges, is_first, is_last } => {
                let font = self.tree[id].style.font;
                let (height, above) = (1.2 * font.size_px, 0.5 * (1.2 * font.size_px + font.ascent - font.descent));
                let min = start + Vec2::new(f32::from(is_first) * margin.start.x, -above - edges.start.y);
                let max = start + Vec2::new(width - f32::from(is_last) * margin.end.x, height - above + edges.end.y);
                self.tree[id].fragments.push(Fragment { rect: Rect { min, max: max.max(min) }, is_first, is_last });
            }
        }
    }
}
