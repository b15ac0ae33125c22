//! Changes to an element's attributes, classes, states and own style, and what each puts out of date.

use smallvec::SmallVec;

use crate::css::declarations;
use crate::css::selectors::State;
use crate::css::sheet::inline_declarations;
use crate::style::cascade::{Reach, Trait};
use crate::tree::{Dirty, Role};
use crate::{Document, ElementId, Name, Problem};

impl Document {
    fn note_change(&mut self, id: ElementId, changed: Trait) {
        if !self.tree[id].is_styled {
            return;
        }
        let (mut flags, mut reaches_siblings) = (Dirty::empty(), false);
        for reach in self.cascade.reaches(&self.tree[id], &changed) {
            (flags, reaches_siblings) = (flags | reach.flags(), reaches_siblings || reach == Reach::Siblings);
        }
        if !flags.is_empty() {
            self.tree.mark_style(self.tree[id].parent.filter(|_| reaches_siblings).unwrap_or(id), flags);
        }
    }

    pub(crate) fn set_state(&mut self, id: ElementId, state: State, is_on: bool) {
        if self.tree.get(id).is_some_and(|element| element.state.contains(state) != is_on) {
            self.tree[id].state.set(state, is_on);
            self.note_change(id, Trait::State(state));
        }
    }

    pub fn has_class(&self, id: ElementId, class: &str) -> bool {
        self.tree[id].classes.iter().any(|own| own == class)
    }

    pub fn set_class(&mut self, id: ElementId, class: &str, is_on: bool) {
        if self.has_class(id, class) == is_on {
            return;
        }
        // A rule may ask for two classes, so it is noted while the element has this one.
        let element = &mut self.tree[id];
        element.classes.extend(is_on.then(|| class.into()));
        self.note_change(id, Trait::Class(class.into()));
        let element = &mut self.tree[id];
        element.classes.retain(|own| is_on || own != class);
        let spaced = element.classes.iter().flat_map(|class| [" ", class]).skip(1).collect();
        self.store_attribute(id, "class", Some(spaced));
    }

    pub fn attribute(&self, id: ElementId, name: &str) -> Option<&Name> {
        self.tree[id].attribute(name)
    }

    /// Whether that changed it.
    pub(crate) fn store_attribute(&mut self, id: ElementId, name: &str, value: Option<Name>) -> bool {
        let attributes = &mut self.tree[id].attributes;
        match (attributes.iter().position(|(key, _)| key == name), value) {
            (Some(index), Some(value)) if attributes[index].1 != value => attributes[index].1 = value,
            (Some(index), None) => drop(attributes.remove(index)),
            (None, Some(value)) => attributes.push((name.into(), value)),
            _ => return false,
        }
        self.note_change(id, Trait::Attribute(name.into()));
        // A select shows a copy of its option.
        if !self.choosers.is_empty() && self.tree.nearest(id, Role::Select).is_some() {
            self.tree.mark_layout(id);
        }
        true
    }

    /// None removes it. A control takes its state from its attributes, and sends no `change` for this.
    pub fn set_attribute(&mut self, id: ElementId, name: &str, value: Option<Name>) {
        if !self.store_attribute(id, name, value.clone()) {
            return;
        }
        let (is_there, text, place) = (value.is_some(), value.unwrap_or_default(), &self.tree[id].place);
        match name {
            "id" => {
                self.tree.set_id(id, text);
                self.mark_all_about(id);
            }
            "class" => {
                let classes: SmallVec<_> = text.split_whitespace().map(Name::from).collect();
                self.tree[id].classes = classes;
                self.add_type_class(id);
                self.mark_all_about(id);
            }
            "style" => {
                self.tree[id].inline = inline_declarations(&text, place, &self.shared.problems);
                self.tree.mark_style(id, Dirty::VALUES);
            }
            "src" if self.tree[id].role == Role::Image => {
                self.store_attribute(id, "#path", Some(if text.is_empty() { text } else { place.resolve(&text) }));
                self.tree.mark_layout(id);
            }
            "disabled" => self.set_disabled(id, is_there),
            "colspan" | "rowspan" | "span" => self.tree.mark_layout(id),
            _ => self.control_attribute_changed(id, name),
        }
    }

    fn mark_all_about(&mut self, id: ElementId) {
        let top = self.tree[id].parent.filter(|_| self.cascade.minds_siblings && self.tree[id].is_styled);
        self.tree.mark_style(top.unwrap_or(id), Dirty::MATCH | Dirty::MATCH_BELOW);
    }

    /// Sets a property, shorthand or variable of the element's own style. An empty text removes it.
    pub fn set_style(&mut self, id: ElementId, name: &str, text: &str) -> Result<(), Problem> {
        let element = &mut self.tree[id];
        let new = if text.is_empty() { SmallVec::new() } else { declarations::parse(name, text, &element.place)? };
        if element.inline.iter().filter(|old| old.is_replaced_by(name)).ne(&new) {
            element.inline.retain(|old| !old.is_replaced_by(name));
            element.inline.extend(new);
            self.tree.mark_style(id, Dirty::VALUES);
        }
        Ok(())
    }

    /// Hides an element, or gives it back the display that the rules say.
    pub fn set_displayed(&mut self, id: ElementId, is_displayed: bool) {
        self.set_style(id, "display", if is_displayed { "" } else { "none" }).expect("these are valid");
    }
}
