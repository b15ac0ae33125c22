//! Flex layout, by taffy. It sees one container at a time, with every length in pixels already.

use glam::Vec2;
use taffy::{
    AlignContent, AlignItems, AvailableSpace, Baselines, Dimension, FlexDirection, FlexWrap, LayoutInput, LayoutOutput,
    LengthPercentage, LengthPercentageAuto, NodeId, RequestedAxis, RunMode, Size, SizingMode,
};

use super::flow::Level;
use super::sizing::{Containing, Measures, Sizing};
use super::{Content, Layouter, Outcome};
use crate::ElementId;
use crate::css::properties::{MARGIN, Property};
use crate::css::values::Keyword;
use crate::style::Style;

const CONTAINER: NodeId = NodeId::new(u64::MAX);
/// Taffy asks for an item's height at few widths.
const N_REMEMBERED_HEIGHTS: usize = 2;

pub(super) struct Item {
    id: ElementId,
    measures: Measures,
    style: taffy::Style,
    outcome: Outcome,
}

/// A child's node id is its index among the layouter's items.
struct Container<'a, 'b> {
    layouter: &'a mut Layouter<'b>,
    style: taffy::Style,
    items: std::ops::Range<usize>,
    start: Vec2,
    containing: Containing,
    content: Content,
}

fn item_alignment(keyword: Option<Keyword>) -> Option<AlignItems> {
    Some(match keyword? {
        Keyword::FlexStart => AlignItems::FLEX_START,
        Keyword::FlexEnd => AlignItems::FLEX_END,
        Keyword::Center => AlignItems::CENTER,
        Keyword::Baseline => AlignItems::BASELINE,
        Keyword::Stretch => AlignItems::STRETCH,
        _ => return None,
    })
}

fn content_alignment(keyword: Option<Keyword>) -> AlignContent {
    match keyword {
        Some(Keyword::FlexEnd) => AlignContent::FLEX_END,
        Some(Keyword::Center) => AlignContent::CENTER,
        Some(Keyword::SpaceBetween) => AlignContent::SPACE_BETWEEN,
        Some(Keyword::SpaceAround) => AlignContent::SPACE_AROUND,
        Some(Keyword::SpaceEvenly) => AlignContent::SPACE_EVENLY,
        Some(Keyword::Stretch) => AlignContent::STRETCH,
        _ => AlignContent::FLEX_START,
    }
}

fn limit(side: f32) -> LengthPercentageAuto {
    if side < f32::MAX { LengthPercentageAuto::length(side) } else { LengthPercentageAuto::auto() }
}

fn container_style(style: &Style, sizing: &Sizing, inner: Containing) -> taffy::Style {
    let gap = |property, whole| LengthPercentage::length(style.length(property, whole).unwrap_or(0.0));
    let range = inner.height.map_or(sizing.height_range, Vec2::splat);
    taffy::Style {
        flex_direction: match style.keyword(Property::FlexDirection) {
            Some(Keyword::RowReverse) => FlexDirection::RowReverse,
            Some(Keyword::Column) => FlexDirection::Column,
            Some(Keyword::ColumnReverse) => FlexDirection::ColumnReverse,
            _ => FlexDirection::Row,
        },
        flex_wrap: match style.keyword(Property::FlexWrap) {
            Some(Keyword::Wrap) => FlexWrap::Wrap,
            Some(Keyword::WrapReverse) => FlexWrap::WrapReverse,
            _ => FlexWrap::NoWrap,
        },
        gap: Size { width: gap(Property::ColumnGap, Some(inner.width)), height: gap(Property::RowGap, inner.height) },
        align_items: item_alignment(style.keyword(Property::AlignItems)).unwrap_or(AlignItems::STRETCH),
        align_content: content_alignment(style.keyword(Property::AlignContent)),
        justify_content: content_alignment(style.keyword(Property::JustifyContent)),
        min_size: Size { width: limit(0.0), height: limit(range.x) },
        max_size: Size { width: limit(f32::MAX), height: limit(range.y) },
        ..taffy::Style::DEFAULT
    }
}

fn item_style(style: &Style, measures: &Measures, main_axis: usize, inner: Containing) -> taffy::Style {
    let (edges, Measures { margin, min, max, .. }) = (measures.edges(), *measures);
    let outer =
        |side: Option<f32>, axis: usize| side.map_or(Dimension::auto(), |side| Dimension::length(side + edges[axis]));
    // A replaced element stretches too, unless its style gives it a size.
    let side = |axis: usize, property| outer(measures.size[axis].filter(|_| !style.is(property, Keyword::Auto)), axis);
    let margins = [margin.start.y, margin.end.x, margin.end.y, margin.start.x];
    let [top, right, bottom, left] =
        [0, 1, 2, 3].map(|at| limit(if style.is(MARGIN[at], Keyword::Auto) { f32::MAX } else { margins[at] }));
    let basis = style.length(Property::FlexBasis, [Some(inner.width), inner.height][main_axis]);
    let within = if style.is(Property::BoxSizing, Keyword::BorderBox) { edges[main_axis] } else { 0.0 };
    // In a column, an item that its content sizes gets no smaller than that, unless it can scroll.
    let is_rigid =
        main_axis == 1 && basis.or(measures.size[1]).is_none() && min.y == 0.0 && !style.is_scroll_container();
    let length = LengthPercentage::length;
    taffy::Style {
        size: Size { width: side(0, Property::Width), height: side(1, Property::Height) },
        min_size: Size { width: limit(min.x + edges.x), height: limit(min.y + edges.y) },
        max_size: Size { width: limit(max.x + edges.x), height: limit(max.y + edges.y) },
        margin: taffy::Rect { left, right, top, bottom },
        padding: taffy::Rect { left: length(edges.x), right: length(0.0), top: length(edges.y), bottom: length(0.0) },
        flex_basis: outer(basis.map(|basis| (basis - within).max(0.0)), main_axis),
        flex_grow: style.number(Property::FlexGrow).max(0.0),
        flex_shrink: if is_rigid { 0.0 } else { style.number(Property::FlexShrink).max(0.0) },
        align_self: item_alignment(style.keyword(Property::AlignSelf)),
        ..taffy::Style::DEFAULT
    }
}

impl Layouter<'_> {
    pub(super) fn flex(&mut self, id: ElementId, sizing: &Sizing, inner: Containing) -> Content {
        let (style, start, first) =
            (container_style(&self.tree[id].style, sizing, inner), sizing.edges().start, self.scratch.items.len());
        let main_axis =
            usize::from(matches!(style.flex_direction, FlexDirection::Column | FlexDirection::ColumnReverse));
        for index in 0..self.tree[id].children.len() {
            let id = self.tree[id].children[index];
            match self.tree[id].level() {
                Level::Absent => {}
                Level::Absolute => self.defer_absolute(id, start),
                _ => {
                    let measures = self.measures(id, inner);
                    let style = item_style(&self.tree[id].style, &measures, main_axis, inner);
                    self.scratch.items.push(Item { id, measures, style, outcome: Outcome::default() });
                }
            }
        }
        let known = Size { width: Some(inner.width), height: inner.height };
        let input = LayoutInput {
            run_mode: RunMode::PerformLayout,
            sizing_mode: SizingMode::ContentSize,
            known_dimensions: known,
            parent_size: known,
            available_space: known.map(AvailableSpace::from),
            ..LayoutInput::HIDDEN
        };
        let items = first..self.scratch.items.len();
        let mut container =
            Container { layouter: self, style, items, start, containing: inner, content: Content::default() };
        let size = taffy::compute_flexbox_layout(&mut container, CONTAINER, input).size;
        let content = Content { size: Vec2::new(size.width, size.height), ..container.content };
        self.scratch.items.truncate(first);
        content
    }

    /// Of the border box, when the content decides it.
    pub(super) fn natural_height(&mut self, id: ElementId, measures: &Measures, width: f32) -> f32 {
        if let Some(&(_, height)) = self.tree[id].cache.heights.iter().find(|known| known.0 == width) {
            return height + measures.edges().y;
        }
        let sizing = Sizing { height_range: Vec2::new(0.0, f32::MAX), ..measures.sizing(width, None) };
        let height = self.lay_out(id, &sizing, None).size.y;
        let heights = &mut self.tree[id].cache.heights;
        heights.truncate(N_REMEMBERED_HEIGHTS - 1);
        heights.insert(0, (width, height - measures.edges().y));
        height
    }
}

impl taffy::TraversePartialTree for Container<'_, '_> {
    type ChildIter<'c>
        = std::iter::Map<std::ops::Range<usize>, fn(usize) -> NodeId>
    where
        Self: 'c;

    fn child_ids(&self, _: NodeId) -> Self::ChildIter<'_> {
        self.items.clone().map(NodeId::from)
    }

    fn child_count(&self, _: NodeId) -> usize {
        self.items.len()
    }

    fn get_child_id(&self, _: NodeId, index: usize) -> NodeId {
        (self.items.start + index).into()
    }
}

impl taffy::LayoutPartialTree for Container<'_, '_> {
    type CoreContainerStyle<'c>
        = &'c taffy::Style
    where
        Self: 'c;
    type CustomIdent = String;

    fn get_core_container_style(&self, node: NodeId) -> &taffy::Style {
        if node == CONTAINER { &self.style } else { &self.layouter.scratch.items[usize::from(node)].style }
    }

    fn set_unrounded_layout(&mut self, node: NodeId, layout: &taffy::Layout) {
        let Item { id, measures, outcome, .. } = self.layouter.scratch.items[usize::from(node)];
        let corner = self.start + Vec2::new(layout.location.x, layout.location.y);
        self.layouter.place(id, corner, self.containing);
        self.content.enclose(corner, &outcome, measures.margin);
        self.content.note_baselines(corner.y, outcome.first_baseline, outcome.last_baseline);
    }

    fn compute_child_layout(&mut self, node: NodeId, input: LayoutInput) -> LayoutOutput {
        let Item { id, measures, .. } = self.layouter.scratch.items[usize::from(node)];
        let (known, edges) = (input.known_dimensions, measures.edges());
        let width = known.width.map_or_else(
            || self.layouter.fit_width(id, &measures, self.containing.width, true),
            |width| width - edges.x,
        );
        let height = known.height.map(|height| height - edges.y).or(measures.size[1]);
        if input.run_mode == RunMode::ComputeSize {
            let height = match height {
                Some(height) => height + edges.y,
                None if input.axis == RequestedAxis::Horizontal => 0.0,
                None => self.layouter.natural_height(id, &measures, width),
            };
            return LayoutOutput::from_outer_size(Size { width: width + edges.x, height });
        }
        let outcome = self.layouter.lay_out(id, &measures.sizing(width, height), None);
        self.layouter.scratch.items[usize::from(node)].outcome = outcome;
        let size = LayoutOutput::from_outer_size(Size { width: outcome.size.x, height: outcome.size.y });
        LayoutOutput { baselines: Baselines::from_first(outcome.first_baseline), ..size }
    }
}

impl taffy::LayoutFlexboxContainer for Container<'_, '_> {
    type FlexboxContainerStyle<'c>
        = &'c taffy::Style
    where
        Self: 'c;
    type FlexboxItemStyle<'c>
        = &'c taffy::Style
    where
        Self: 'c;

    fn get_flexbox_container_style(&self, _: NodeId) -> &taffy::Style {
        &self.style
    }

    fn get_flexbox_child_style(&self, node: NodeId) -> &taffy::Style {
        &self.layouter.scratch.items[usize::from(node)].style
    }
}
