//! The elements of one document, and what is out of date in them.
//!
//! Invariant: whatever is out of date has a flag, and so do its ancestors, up to one that is not displayed. So each
//! pass visits only the paths to what changed.

mod element;

use std::ops::{Index, IndexMut};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use slotmap::SlotMap;
use smallvec::SmallVec;

pub use self::element::ElementId;
pub(crate) use self::element::{Dirty, Element, Role};
use crate::Name;
use crate::style::Style;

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
            // A select shows a copy of its option, even of a hidden one.
            element.is_displayed() || element.tag == "option"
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
