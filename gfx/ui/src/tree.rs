//! The elements of one document, and what is out of date in them.
//!
//! Invariant: whatever is out of date has a flag, and so do its ancestors, up to one that is not displayed. So each pass
//! visits only the paths to what changed.

use std::ops::{Index, IndexMut};
use std::rc::Rc;

use bitflags::bitflags;
use glam::Vec2;
use rustc_hash::FxHashMap;
use slotmap::SlotMap;
use smallvec::SmallVec;

use crate::css::declarations::Declaration;
use crate::css::properties::Property;
use crate::css::selectors::State;
use crate::css::values::Keyword;
use crate::data::model::Scope;
use crate::input::editor::Editor;
use crate::input::events::Handler;
use crate::layout::{Cache, Fragment, Frame};
use crate::style::Style;
use crate::style::motion::Motion;
use crate::text::Text;
use crate::{Name, Place, Rect, Shape};

slotmap::new_key_type! {
    /// Stands for an element of one document, and for nothing once that is removed.
    pub struct ElementId;
}

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    pub(crate) struct Dirty: u8 {
        /// Other rules may match.
        const MATCH = 1;
        const MATCH_BELOW = 1 << 1;
        /// The same rules may give other values.
        const VALUES = 1 << 2;
        const STYLE_BELOW = 1 << 3;
        const CHILDREN = 1 << 4;
        const LAYOUT = 1 << 5;
        const INK = 1 << 6;
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Role {
    #[default]
    Plain,
    Text,
    /// Holds the place of a `data-for`.
    Anchor,
    Break,
    Image,
    Button,
    Submit,
    Checkbox,
    Radio,
    Range,
    Field,
    Select,
    Progress,
    TabSet,
    Handle,
    Label,
    Form,
}

impl Role {
    /// Has a size of its own, whatever is in it.
    pub fn is_replaced(self) -> bool {
        use Role::*;
        matches!(self, Image | Checkbox | Radio | Range | Field | Select | Progress)
    }

    pub fn is_control(self) -> bool {
        use Role::*;
        matches!(self, Button | Submit | Checkbox | Radio | Range | Field | Select)
    }
}

/// An element's place among its siblings.
#[derive(Clone, Copy, Default)]
pub(crate) struct Rank {
    /// Into the parent's children.
    pub index: u32,
    /// From 1, by whether only its own tag counts, then whether from the end.
    pub nth: [[u32; 2]; 2],
}

pub(crate) struct Element {
    pub dirty: Dirty,
    pub role: Role,
    /// Made by a control or a scroll container, and not by markup.
    pub is_part: bool,
    pub state: State,
    pub frame: Frame,
    /// All that it and its descendants draw, from its corner. None if they may draw anywhere.
    pub ink: Option<Rect>,
    pub style: Rc<Style>,
    pub parent: Option<ElementId>,
    /// Parts come last.
    pub children: Vec<ElementId>,
    pub tag: Name,
    pub id: Name,
    pub classes: SmallVec<[Name; 1]>,
    pub attributes: Vec<(Name, Name)>,
    pub place: Place,
    pub rank: Rank,
    /// Into the cascade's rules, weakest first.
    pub matched: SmallVec<[u32; 4]>,
    pub inline: Vec<Declaration>,
    pub is_styled: bool,
    pub motion: Option<Box<Motion>>,
    pub cache: Cache,
    pub scroll: Vec2,
    /// The boxes of an inline element, one for each line.
    pub fragments: Vec<Fragment>,
    pub text: Option<Box<Text>>,
    pub editor: Option<Box<Editor>>,
    pub handlers: Vec<Handler>,
    pub drawing: Vec<Shape>,
    /// What names mean in its expressions. None outside a `data-model`.
    pub scope: Option<Rc<Scope>>,
}

impl Element {
    pub fn new(tag: Name, role: Role, parent: Option<ElementId>, place: Place) -> Self {
        let (dirty, style) = (Dirty::all(), Style::initial());
        let (is_part, state, frame, ink, children, id, classes, attributes, rank, scope) = Default::default();
        let (matched, inline, is_styled, motion, cache, scroll, fragments, text, editor, handlers, drawing) =
            Default::default();
        Self {
            dirty,
            role,
            is_part,
            state,
            frame,
            ink,
            style,
            parent,
            children,
            tag,
            id,
            classes,
            attributes,
            place,
            rank,
            matched,
            inline,
            is_styled,
            motion,
            cache,
            scroll,
            fragments,
            text,
            editor,
            handlers,
            drawing,
            scope,
        }
    }

    pub fn attribute(&self, name: &str) -> Option<&Name> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value)
    }

    pub fn number(&self, name: &str) -> Option<f64> {
        self.attribute(name)?.trim().parse().ok().filter(|number: &f64| number.is_finite())
    }

    /// Whether selectors count it among its siblings.
    pub fn is_tag(&self) -> bool {
        !matches!(self.role, Role::Text | Role::Anchor)
    }

    pub fn is_displayed(&self) -> bool {
        self.role != Role::Anchor && !self.style.is(Property::Display, Keyword::None)
    }

    /// Of itself, whatever its ancestors are.
    pub fn is_visible(&self) -> bool {
        self.is_displayed() && !self.frame.is_left_out && self.style.is(Property::Visibility, Keyword::Visible)
    }
}

#[derive(Default)]
pub(crate) struct Tree {
    elements: SlotMap<ElementId, Element>,
    pub root: ElementId,
    /// The first element that took each id.
    by_id: FxHashMap<Name, ElementId>,
    pub needs_paint: bool,
}

impl Index<ElementId> for Tree {
    type Output = Element;

    #[inline]
    fn index(&self, id: ElementId) -> &Element {
        &self.elements[id]
    }
}

impl IndexMut<ElementId> for Tree {
    #[inline]
    fn index_mut(&mut self, id: ElementId) -> &mut Element {
        &mut self.elements[id]
    }
}

impl Tree {
    pub fn len(&self) -> usize {
        self.elements.len()
    }

    pub fn get(&self, id: ElementId) -> Option<&Element> {
        self.elements.get(id)
    }

    pub fn holds(&self, id: ElementId) -> bool {
        self.elements.contains_key(id)
    }

    pub fn elements_mut(&mut self) -> impl Iterator<Item = &mut Element> {
        self.elements.values_mut()
    }

    /// Goes before the child `before`, or else last of its kind. With no parent it is the root.
    pub fn insert(&mut self, element: Element, before: Option<ElementId>) -> ElementId {
        let (parent, is_part) = (element.parent, element.is_part);
        let id = self.elements.insert(element);
        let Some(parent) = parent else {
            self.root = id;
            return id;
        };
        let siblings = &self[parent].children;
        let n_after = match before {
            Some(before) => siblings.iter().rev().position(|&sibling| sibling == before).map_or(0, |n| n + 1),
            None => siblings.iter().rev().take_while(|&&sibling| !is_part && self[sibling].is_part).count(),
        };
        let index = siblings.len() - n_after;
        self[parent].children.insert(index, id);
        self.mark_children(parent);
        id
    }

    pub fn remove_children(&mut self, parent: ElementId, is_doomed: impl Fn(ElementId, &Element) -> bool) {
        let mut children = std::mem::take(&mut self[parent].children);
        children.retain(|&child| {
            let is_doomed = is_doomed(child, &self[child]);
            if is_doomed {
                self.free(child);
            }
            !is_doomed
        });
        self[parent].children = children;
        self.mark_children(parent);
    }

    fn free(&mut self, id: ElementId) {
        let Some(element) = self.elements.remove(id) else { return };
        if self.by_id.get(&element.id) == Some(&id) {
            self.by_id.remove(&element.id);
        }
        element.children.into_iter().for_each(|child| self.free(child));
    }

    pub fn set_id(&mut self, id: ElementId, name: Name) {
        let old = std::mem::replace(&mut self[id].id, name.clone());
        if self.by_id.get(&old) == Some(&id) {
            self.by_id.remove(&old);
        }
        self.by_id.entry(name).or_insert(id);
    }

    pub fn find(&self, name: &str) -> Option<ElementId> {
        let later_namesake = || self.descendants(self.root).find(|&id| self[id].id == name);
        self.by_id.get(name).copied().or_else(later_namesake).filter(|_| !name.is_empty())
    }

    /// From the element itself up to the root.
    pub fn ancestors(&self, id: ElementId) -> impl Iterator<Item = ElementId> {
        std::iter::successors(Some(id), |&id| self[id].parent)
    }

    /// The element itself and all below it, in the order of the markup.
    pub fn descendants(&self, id: ElementId) -> impl Iterator<Item = ElementId> {
        self.descendants_where(id, |_| true)
    }

    /// Leaves out each element that fails the test, with all below it.
    pub fn descendants_where(&self, id: ElementId, test: impl Fn(&Element) -> bool) -> impl Iterator<Item = ElementId> {
        let mut stack = SmallVec::<[std::slice::Iter<ElementId>; 16]>::new();
        let mut first = Some(id);
        std::iter::from_fn(move || {
            loop {
                match first.take().or_else(|| stack.last_mut()?.next().copied()) {
                    Some(next) if test(&self[next]) => {
                        stack.push(self[next].children.iter());
                        return Some(next);
                    }
                    Some(_) => {}
                    None => _ = stack.pop()?,
                }
            }
        })
    }

    pub fn nearest(&self, id: ElementId, role: Role) -> Option<ElementId> {
        self.ancestors(id).find(|&id| self[id].role == role)
    }

    pub fn part(&self, id: ElementId, tag: &str) -> Option<ElementId> {
        let mut parts = self[id].children.iter().rev().copied().take_while(|&child| self[child].is_part);
        parts.find(|&part| self[part].tag == tag)
    }

    pub fn is_shown(&self, id: ElementId) -> bool {
        self.ancestors(id).all(|id| self[id].is_visible())
    }

    /// A text has no style but its parent's.
    pub fn text_style(&self, id: ElementId) -> &Rc<Style> {
        let element = &self[id];
        &element.parent.filter(|_| element.role == Role::Text).map_or(element, |parent| &self[parent]).style
    }

    fn mark_children(&mut self, id: ElementId) {
        self.mark_style(id, Dirty::CHILDREN | Dirty::STYLE_BELOW);
        self.mark_layout(id);
    }

    pub fn mark_style(&mut self, id: ElementId, flags: Dirty) {
        self[id].dirty |= flags;
        self.mark_above(id, Dirty::STYLE_BELOW, |_| true);
    }

    pub fn mark_layout(&mut self, id: ElementId) {
        self[id].dirty |= Dirty::LAYOUT | Dirty::INK;
        self[id].cache.forget_measures();
        self.mark_above(id, Dirty::LAYOUT | Dirty::INK, |element| {
            element.cache.forget_measures();
            element.is_displayed()
        });
    }

    pub fn mark_paint(&mut self, id: ElementId) {
        self[id].dirty |= Dirty::INK;
        self.mark_above(id, Dirty::INK, |_| true);
        self.needs_paint = true;
    }

    fn mark_above(&mut self, mut id: ElementId, flags: Dirty, mut goes_on: impl FnMut(&mut Element) -> bool) {
        while let Some(parent) = self[id].parent {
            let element = &mut self[parent];
            element.dirty |= flags;
            if !goes_on(element) {
                break;
            }
            id = parent;
        }
    }
}
