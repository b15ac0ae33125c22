//! Elements to quads. A document that changed is painted whole, less the branches that lie out of view.

mod boxes;
pub mod custom;
mod decorators;
mod gradients;
mod ink;
pub mod list;
mod order;
mod regions;
mod text;

use glam::Vec2;

use self::list::{DrawList, Quad};
use self::order::Entry;
use self::regions::Regions;
use crate::css::properties::Property;
use crate::css::values::{Keyword, Units};
use crate::shared::Library;
use crate::style::Style;
use crate::text::glyphs::Glyphs;
use crate::text::{Fonts, Text};
use crate::tree::{Role, Tree};
use crate::{Document, ElementId, Rect, Resources};

#[derive(Default)]
pub(crate) struct Painting {
    pub list: DrawList,
    /// From the back to the front.
    entries: Vec<Entry>,
    regions: Regions,
    /// For the text of decorators.
    text: Text,
}

struct Painter<'a> {
    tree: &'a Tree,
    library: Library<'a>,
    fonts: &'a mut Fonts,
    glyphs: &'a mut Glyphs,
    list: &'a mut DrawList,
    regions: &'a mut Regions,
    spare_text: &'a mut Text,
    /// The text field that has the focus, and whether its caret is lit.
    editing: Option<(ElementId, bool)>,
    /// Of the element being painted.
    entry: Entry,
    view: Rect,
    rows: (u32, u32),
    units: Units,
}

impl Document {
    /// Whether there was anything to do.
    pub(crate) fn paint(&mut self, resources: &mut dyn Resources) -> bool {
        if !std::mem::take(&mut self.tree.needs_paint) {
            return false;
        }
        let (root, editing) = (self.tree.root, self.editing().map(|id| (id, self.focus.is_caret_lit)));
        let units = self.units(&self.tree[root].style);
        self.tree.measure_ink(root, &units);
        let Painting { list, entries, regions, text } = &mut self.painting;
        list.clear();
        regions.clear(Rect::new(Vec2::ZERO, self.shared.viewport().target_px));
        order::arrange(&self.tree, &units, entries, regions, list);
        let mut painter = Painter {
            tree: &self.tree,
            library: Library { shared: &self.shared, cascade: &self.cascade, resources },
            fonts: &mut self.shared.fonts.borrow_mut(),
            glyphs: &mut self.shared.glyphs.borrow_mut(),
            list,
            regions,
            spare_text: text,
            editing,
            entry: Entry::default(),
            view: Rect::EVERYTHING,
            rows: (0, 0),
            units,
        };
        entries.iter().for_each(|&entry| painter.element(entry));
        true
    }

    /// The front-most element at a point of the target, as of the last paint.
    pub(crate) fn element_at(&self, point: Vec2) -> Option<ElementId> {
        let regions = &self.painting.regions;
        let is_hit = |entry: &&Entry| {
            let Some(element) = self.tree.get(entry.id).filter(|element| element.role != Role::Text) else {
                return false;
            };
            let local = regions.spaces[entry.space].to_local(point) - entry.corner;
            let is_inside = match element.frame.is_inline {
                true => element.fragments.iter().any(|fragment| fragment.rect.contains(local)),
                false => element.frame.border_box().contains(local),
            };
            is_inside
                && !element.style.is(Property::PointerEvents, Keyword::None)
                && regions.lets_through(entry.clip, point)
        };
        self.painting.entries.iter().rev().find(is_hit).map(|entry| entry.id)
    }

    /// A point of the target, from an element's corner and through its transforms.
    pub(crate) fn to_local(&self, id: ElementId, point: Vec2) -> Vec2 {
        let entry = self.painting.entries.iter().find(|entry| entry.id == id);
        entry.map_or(point, |entry| self.painting.regions.spaces[entry.space].to_local(point)) - self.corner(id)
    }
}

impl Painter<'_> {
    fn element(&mut self, entry: Entry) {
        let (element, style) = (&self.tree[entry.id], &**self.tree.text_style(entry.id));
        if style.opacity() == 0.0 {
            return;
        }
        self.enter(entry);
        self.units.em = style.number(Property::FontSize);
        match &element.text {
            Some(text) => self.text_element(text, style),
            None if element.frame.is_inline => self.inline_boxes(element),
            None => {
                self.whole_box(style, element.frame.border_box(), element.frame.border, element.frame.padding);
                self.replaced_content(element);
                self.drawing(element);
            }
        }
    }

    fn enter(&mut self, entry: Entry) {
        self.view = self.regions.view(entry.clip, entry.space);
        (self.entry, self.rows) = (entry, (self.regions.spaces[entry.space].row, self.regions.clips[entry.clip].row));
    }

    #[inline]
    fn is_seen(&self, quad: &Quad) -> bool {
        !quad.color.is_clear() && !quad.rect.is_empty() && quad.rect.overlaps(self.view) && !self.list.is_full()
    }

    #[inline]
    fn push(&mut self, quad: Quad) {
        if self.is_seen(&quad) {
            self.list.quads.push(Quad { space: self.rows.0, clip: self.rows.1, ..quad });
        }
    }

    fn push_with(&mut self, quad: Quad, rows: impl IntoIterator<Item = [f32; 4]>) {
        if self.is_seen(&quad) {
            let data = self.list.add_rows(rows);
            self.push(Quad { data, ..quad });
        }
    }
}

/// The radii of what lies `by` inside a box with these radii.
fn inner_radii(radii: [f32; 4], by: crate::Edges) -> [f32; 4] {
    let (start, end) = (by.start, by.end);
    let cuts = [start.max_element(), end.x.max(start.y), end.max_element(), start.x.max(end.y)];
    [0, 1, 2, 3].map(|corner| (radii[corner] - cuts[corner]).max(0.0))
}

/// A point that keywords or lengths name in a box of `size`.
fn origin(style: &Style, properties: [Property; 2], size: Vec2) -> Vec2 {
    let along = |axis: usize| match style.keyword(properties[axis]) {
        Some(Keyword::Left | Keyword::Top) => 0.0,
        Some(Keyword::Right | Keyword::Bottom) => size[axis],
        _ => style.length(properties[axis], Some(size[axis])).unwrap_or(0.5 * size[axis]),
    };
    Vec2::new(along(0), along(1))
}
