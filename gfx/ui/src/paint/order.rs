//! Where each element in view is, and in what order they are painted.

use glam::{Mat4, Vec2};

use super::list::DrawList;
use super::regions::Regions;
use super::{inner_radii, origin};
use crate::css::properties::Property;
use crate::css::transforms;
use crate::css::values::{Compound, Keyword, Units};
use crate::tree::{Element, Role, Tree};
use crate::{ElementId, Rect};

/// Within one stacking context, from the back.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Layer {
    Behind,
    #[default]
    Block,
    ColumnGroup,
    Column,
    RowGroup,
    Row,
    Cell,
    Float,
    Inline,
    Positioned,
    InFront,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    pub id: ElementId,
    pub corner: Vec2,
    pub space: usize,
    pub clip: usize,
    /// Its layer, its z-index and its place so far.
    key: (Layer, i32, u32),
}

/// What an element gives its children.
#[derive(Clone, Copy)]
struct Inside {
    corner: Vec2,
    scroll: Vec2,
    space: usize,
    clip: usize,
    perspective: Option<(f32, Vec2)>,
}

struct Arranger<'a> {
    tree: &'a Tree,
    units: &'a Units,
    entries: &'a mut Vec<Entry>,
    regions: &'a mut Regions,
    list: &'a mut DrawList,
}

pub(super) fn arrange(
    tree: &Tree,
    units: &Units,
    entries: &mut Vec<Entry>,
    regions: &mut Regions,
    list: &mut DrawList,
) {
    entries.clear();
    let target = Inside { corner: Vec2::ZERO, scroll: Vec2::ZERO, space: 0, clip: 0, perspective: None };
    Arranger { tree, units, entries, regions, list }.visit(tree.root, &target, &target, false);
}

fn about(point: glam::Vec3, matrix: Mat4) -> Mat4 {
    Mat4::from_translation(point) * matrix * Mat4::from_translation(-point)
}

/// Also says whether all that is in it, less the positioned, is painted with it.
fn layer_of(element: &Element, is_flex_item: bool) -> (Layer, bool) {
    match element.style.keyword(Property::Display) {
        Some(Keyword::TableColumnGroup) => (Layer::ColumnGroup, false),
        Some(Keyword::TableColumn) => (Layer::Column, false),
        Some(Keyword::TableRowGroup) => (Layer::RowGroup, false),
        Some(Keyword::TableRow) => (Layer::Row, false),
        _ if element.is_part || !element.style.is(Property::Position, Keyword::Static) => (Layer::Positioned, true),
        _ if !element.style.is(Property::Float, Keyword::None) => (Layer::Float, true),
        _ if element.frame.is_inline => (Layer::Inline, false),
        Some(Keyword::TableCell) => (Layer::Cell, true),
        Some(Keyword::Table) => (Layer::Block, true),
        Some(Keyword::Block | Keyword::FlowRoot | Keyword::Flex) => (Layer::Block, is_flex_item),
        _ => (Layer::Inline, true),
    }
}

impl Arranger<'_> {
    /// `block` is the nearest containing block.
    fn visit(&mut self, id: ElementId, parent: &Inside, block: &Inside, is_flex_item: bool) {
        let element = &self.tree[id];
        let style = &*element.style;
        let base = if style.is_absolute() && !element.is_part { block } else { parent };
        let is_fixed = element.is_part || style.is(Property::Position, Keyword::Fixed);
        let corner = base.corner + element.frame.offset - if is_fixed { Vec2::ZERO } else { base.scroll };
        let clip = match style.length(Property::Clip, None) {
            Some(n_skipped) => {
                (0..n_skipped.min(100.0) as usize).fold(base.clip, |clip, _| self.regions.clips[clip].outer)
            }
            None if style.is(Property::Clip, Keyword::None) => 0,
            None => base.clip,
        };
        let is_out_of_view = |ink: Rect| !ink.moved(corner).overlaps(self.regions.view(clip, parent.space));
        if element.ink.is_some_and(is_out_of_view) || !element.is_visible() {
            return;
        }
        let Some(space) = self.space(element, corner, parent) else { return };
        let z_index = style
            .length(Property::ZIndex, None)
            .or((style.is_transformed() || element.parent.is_none()).then_some(0.0));
        let (layer, is_atomic) = match z_index {
            Some(z) if z < 0.0 => (Layer::Behind, true),
            Some(z) => (if z > 0.0 { Layer::InFront } else { Layer::Positioned }, true),
            None => layer_of(element, is_flex_item),
        };
        let (first, z) = (self.entries.len(), (z_index.unwrap_or(0.0) * 256.0) as i32);
        self.entries.push(Entry { id, corner, space, clip, key: (layer, z, first as u32) });
        if element.children.is_empty() {
            return;
        }

        let eye =
            || corner + origin(style, [Property::PerspectiveOriginX, Property::PerspectiveOriginY], element.frame.size);
        let perspective = style
            .length(Property::Perspective, None)
            .filter(|&distance| distance > 0.0)
            .map(|distance| (distance, eye()));
        let inside = Inside {
            corner,
            scroll: element.scroll,
            space,
            clip: self.clip(element, corner, space, clip),
            perspective,
        };
        let block = if element.is_containing_block() { &inside } else { block };
        let is_flex = matches!(style.keyword(Property::Display), Some(Keyword::Flex | Keyword::InlineFlex));
        element.children.iter().for_each(|&child| self.visit(child, &inside, block, is_flex));
        if is_atomic {
            let within = &mut self.entries[first + 1..];
            within.sort_unstable_by_key(|entry| entry.key);
            for (entry, place) in within.iter_mut().zip(first as u32 + 1..) {
                let joins = z_index.is_some() || (Layer::Block..Layer::Positioned).contains(&entry.key.0);
                entry.key = if joins { (layer, z, place) } else { (entry.key.0, entry.key.1, place) };
            }
        }
    }

    fn space(&mut self, element: &Element, corner: Vec2, parent: &Inside) -> Option<usize> {
        let (style, size) = (&*element.style, element.frame.size);
        let Some(Compound::Transform(steps)) = style.compound(Property::Transform).filter(|_| !element.frame.is_inline)
        else {
            return Some(parent.space);
        };
        let pivot = corner + origin(style, [Property::TransformOriginX, Property::TransformOriginY], size);
        let own = transforms::matrix(steps, &Units { em: style.number(Property::FontSize), ..*self.units }, size);
        let seen = parent
            .perspective
            .map_or(Mat4::IDENTITY, |(distance, eye)| about(eye.extend(0.0), transforms::perspective(distance)));
        let matrix = self.regions.spaces[parent.space].matrix
            * seen
            * about(pivot.extend(style.number(Property::TransformOriginZ)), own);
        self.regions.add_space(matrix, self.list)
    }

    /// As in RmlUi, a box clips only if its content overflows, its corners are round, or it has `clip: always`.
    fn clip(&mut self, element: &Element, corner: Vec2, space: usize, outer: usize) -> usize {
        let (style, frame) = (&*element.style, &element.frame);
        let is_forced = style.is(Property::Clip, Keyword::Always);
        if frame.is_inline || !(is_forced || style.is_scroll_container()) {
            return outer;
        }
        let (mut rect, mut radii) = (frame.padding_box(), inner_radii(style.radii(frame.size), frame.border));
        if !is_forced && frame.scroll_range == Vec2::ZERO && radii == [0.0; 4] && !frame.bars.any() {
            return outer;
        }
        if element.role == Role::Field && element.tag == "input" {
            let content = frame.content_box().grown(self.units.px);
            (rect.min.x, rect.max.x, radii) = (content.min.x, content.max.x, [0.0; 4]);
        }
        self.regions.add_clip(rect.moved(corner).snapped(), radii, space, outer, self.list)
    }
}
