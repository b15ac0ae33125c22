//! Layout, by RmlUi's rules where they differ from CSS: margins collapse only between siblings, the items of a flex row
//! have no automatic minimum, and `fixed` is `absolute` that does not scroll.
//!
//! A box is laid out again only if something in it changed or it is given another size.

mod absolute;
mod flex;
mod floats;
mod flow;
mod intrinsic;
mod line;
mod parts;
mod sizing;
mod table;
mod text;
mod tracks;

use glam::{BVec2, Vec2};
use smallvec::SmallVec;

use self::floats::Floats;
pub(crate) use self::line::strut;
pub(crate) use self::parts::SCROLLBARS;
use self::sizing::{Containing, Sizing};
use crate::css::properties::Property;
use crate::css::values::Keyword;
use crate::shared::Library;
use crate::text::Fonts;
use crate::tree::{Dirty, Element, Role, Tree};
use crate::{Edges, ElementId, Rect};

/// Sums of fractions may pass a limit by this much and still fit.
const SLACK_PX: f32 = 0.02;
/// A box that turns out to need a scroll bar is laid out again, and so are those in it. After this many, each keeps the
/// bars that it had, or deep nesting would take for ever.
const MAX_RETRIES: usize = 10_000;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Frame {
    /// Of the border box, from that of the parent, or of the containing block if it is absolute. A text or an inline
    /// element has the corner of its block, and so does not move what is in it.
    pub offset: Vec2,
    pub size: Vec2,
    pub border: Edges,
    pub padding: Edges,
    /// How far its content can scroll.
    pub scroll_range: Vec2,
    /// Whether it has a horizontal and a vertical scroll bar.
    pub bars: BVec2,
    /// Is a text or an inline element, and has no box of its own.
    pub is_inline: bool,
    /// Has no place, such as a scroll bar that is not needed.
    pub is_left_out: bool,
}

impl Frame {
    pub fn border_box(&self) -> Rect {
        Rect::new(Vec2::ZERO, self.size)
    }

    pub fn padding_box(&self) -> Rect {
        self.border_box().inset(self.border)
    }

    pub fn content_box(&self) -> Rect {
        self.border_box().inset(self.border + self.padding)
    }
}

/// An inline element's border box on one line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fragment {
    pub rect: Rect,
    pub is_first: bool,
    pub is_last: bool,
}

/// What a box's parent learns of it. Positions are from the corner of its border box.
#[derive(Clone, Copy, Debug, Default)]
struct Outcome {
    size: Vec2,
    /// How far it and its visible content reach.
    overflow: Vec2,
    first_baseline: Option<f32>,
    last_baseline: Option<f32>,
}

/// What a box learns of its content. Positions are from the corner of its border box.
#[derive(Clone, Copy, Debug, Default)]
struct Content {
    size: Vec2,
    overflow: Vec2,
    /// How far the margins of its children reach.
    margin_reach: Vec2,
    first_baseline: Option<f32>,
    last_baseline: Option<f32>,
}

#[derive(Default)]
pub(crate) struct Cache {
    /// Of the last layout, with whether it shared its parent's floats. None if any of those took part.
    last: Option<(Sizing, bool, Outcome)>,
    widest: Option<f32>,
    /// Content widths, and the heights that they led to.
    heights: SmallVec<[(f32, f32); 2]>,
    /// Where an absolute element would be in the flow, from its parent's corner.
    static_corner: Vec2,
    /// An absolute descendant looks past it for a containing block.
    passes_absolutes: bool,
}

impl Cache {
    pub fn forget_measures(&mut self) {
        self.widest = None;
        self.heights.clear();
    }
}

/// Stacks that each nested layout adds to and gives back.
#[derive(Default)]
pub(crate) struct Scratch {
    floats: Floats,
    pieces: Vec<line::Piece>,
    waiting_floats: Vec<flow::Placeable>,
    items: Vec<flex::Item>,
    /// Their scroll is cut to its range only at the end, since a box may be tried at several sizes.
    scrolled: Vec<ElementId>,
    n_retries: usize,
}

pub(crate) struct Layouter<'a> {
    pub tree: &'a mut Tree,
    pub library: Library<'a>,
    pub fonts: &'a mut Fonts,
    pub scratch: &'a mut Scratch,
}

impl Element {
    pub fn is_containing_block(&self) -> bool {
        let is_positioned = !self.style.is(Property::Position, Keyword::Static) || self.style.is_transformed();
        !self.frame.is_inline && (is_positioned || self.is_part || self.parent.is_none())
    }
}

impl Layouter<'_> {
    pub fn lay_out_document(&mut self, area: Rect) {
        let root = self.tree.root;
        self.lay_out_absolute(root, area, area.min);
        self.tree.needs_paint = true;
    }

    pub fn finish(&mut self) {
        self.scratch.n_retries = 0;
        while let Some(id) = self.scratch.scrolled.pop() {
            let element = &mut self.tree[id];
            element.scroll = element.scroll.min(element.frame.scroll_range.round());
            self.lay_out_scrollbars(id);
        }
    }

    /// For an element that is laid out as a piece of its parent, and so cannot scroll.
    fn set_frame(&mut self, id: ElementId, frame: Frame) {
        let element = &mut self.tree[id];
        (element.frame, element.scroll, element.cache.last) = (frame, Vec2::ZERO, None);
        element.dirty = (element.dirty - Dirty::LAYOUT) | Dirty::INK;
        for part in SCROLLBARS.into_iter().chain(["scrollbarcorner"]) {
            if let Some(part) = self.tree.part(id, part) {
                self.tree[part].frame.is_left_out = true;
            }
        }
    }

    /// `origin` is where a block that shares its parent's floats lies among them.
    fn lay_out(&mut self, id: ElementId, sizing: &Sizing, origin: Option<Vec2>) -> Outcome {
        let is_clear = origin.is_none_or(|origin| self.scratch.floats.bottom(Keyword::Both) <= origin.y);
        let element = &mut self.tree[id];
        if let Some((last, did_share, outcome)) = &element.cache.last
            && is_clear
            && (last, *did_share) == (sizing, origin.is_some())
            && !element.dirty.contains(Dirty::LAYOUT)
        {
            return *outcome;
        }
        element.dirty = (element.dirty - Dirty::LAYOUT) | Dirty::INK;
        (element.frame.border, element.frame.padding, element.frame.is_inline) = (sizing.border, sizing.padding, false);
        let n_floats = self.scratch.floats.len();
        let outcome = self.lay_out_afresh(id, sizing, origin);
        self.tree[id].cache.last =
            (is_clear && self.scratch.floats.len() == n_floats).then_some((*sizing, origin.is_some(), outcome));
        self.lay_out_parts(id);
        if self.tree[id].is_containing_block() && self.tree[id].cache.passes_absolutes {
            self.lay_out_absolutes(id, id, Vec2::ZERO);
        }
        outcome
    }

    fn lay_out_afresh(&mut self, id: ElementId, sizing: &Sizing, origin: Option<Vec2>) -> Outcome {
        let style = self.tree[id].style.clone();
        let overflow_is =
            |wanted| BVec2::from([Property::OverflowX, Property::OverflowY].map(|axis| style.is(axis, wanted)));
        let (always, when_needed) = (overflow_is(Keyword::Scroll), overflow_is(Keyword::Auto));
        // What was far longer than its box starts with its bar, and is spared from being laid out at two widths.
        let (before, is_weary) = (self.tree[id].frame, self.scratch.n_retries > MAX_RETRIES);
        let mut guessed = when_needed & if is_weary { before.bars } else { before.scroll_range.cmpgt(before.size) };
        let mut bars = always | guessed;
        loop {
            let gutter = self.gutter(id, bars, sizing.width + sizing.padding.sum().x);
            let inner = Containing {
                width: (sizing.width - gutter.x).max(0.0),
                height: sizing.height.map(|height| (height - gutter.y).max(0.0)),
            };
            let content = match style.keyword(Property::Display) {
                _ if self.tree[id].role.is_replaced() => self.flow(id, sizing, inner, None),
                Some(Keyword::Flex | Keyword::InlineFlex) => self.flex(id, sizing, inner),
                Some(Keyword::Table | Keyword::InlineTable) => self.table(id, sizing, inner),
                _ => self.flow(id, sizing, inner, origin),
            };
            let mut size =
                Vec2::new(sizing.width, sizing.height.unwrap_or(sizing.clamp_height(content.size.y + gutter.y)));
            if matches!(style.keyword(Property::Display), Some(Keyword::Table | Keyword::InlineTable)) {
                size = size.max(content.size.min(Vec2::new(f32::MAX, sizing.height_range.y)));
            }
            size += sizing.edges().sum();
            let reach = content.overflow.max(content.margin_reach + sizing.padding.end);
            let excess = reach - (size - sizing.border.end - gutter);
            let overflows = excess.cmpgt(Vec2::splat(0.5));
            if (std::mem::take(&mut guessed) & !excess.cmpgt(size)).any() && !is_weary {
                bars = always;
                continue;
            }
            let needed = bars | (when_needed & overflows);
            if std::mem::replace(&mut bars, needed) != needed
                && self.gutter(id, bars, sizing.width + sizing.padding.sum().x) != gutter
            {
                self.scratch.n_retries += 1;
                continue;
            }
            let element = &mut self.tree[id];
            let scrolls = BVec2::splat(style.is_scroll_container() || element.role == Role::Field);
            (element.frame.size, element.frame.bars) = (size, bars);
            element.frame.scroll_range = Vec2::select(overflows & scrolls, excess, Vec2::ZERO);
            self.scratch.scrolled.extend((element.scroll != Vec2::ZERO).then_some(id));
            let overflow = if scrolls.x { size } else { size.max(content.overflow) };
            return Outcome {
                size,
                overflow,
                first_baseline: content.first_baseline,
                last_baseline: content.last_baseline,
            };
        }
    }

    /// `corner` is that of the border box, before any relative shift.
    fn place(&mut self, id: ElementId, corner: Vec2, containing: Containing) {
        let element = &mut self.tree[id];
        let mut shift = Vec2::ZERO;
        if element.style.is(Property::Position, Keyword::Relative) {
            let (start, end) = sizing::insets(&element.style, containing);
            shift = [0, 1].map(|axis| start[axis].or(end[axis].map(|end| -end)).unwrap_or(0.0)).into();
        }
        (element.frame.offset, element.frame.is_left_out) = (corner + shift, false);
    }
}

impl Content {
    /// Counts a child whose border box is at `corner`.
    fn enclose(&mut self, corner: Vec2, outcome: &Outcome, margin: Edges) {
        self.overflow = self.overflow.max(corner + outcome.overflow);
        self.margin_reach = self.margin_reach.max(corner + outcome.size + margin.end);
    }

    fn note_baselines(&mut self, top: f32, first: Option<f32>, last: Option<f32>) {
        self.first_baseline = self.first_baseline.or(first.map(|baseline| top + baseline));
        self.last_baseline = last.map(|baseline| top + baseline).or(self.last_baseline);
    }
}
