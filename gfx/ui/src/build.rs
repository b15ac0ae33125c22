//! Markup to elements, and back.

use std::fmt::Write;
use std::rc::Rc;

use crate::css::selectors::State;
use crate::data::model::Scope;
use crate::limits::{MAX_DEPTH, MAX_ELEMENTS};
use crate::markup::{self, Markup, Tag, escape, unescape};
use crate::text::Text;
use crate::tree::{Element, Role};
use crate::{Document, ElementId, Fault, Name, Place, Problem};

fn role_of(tag: &Tag) -> Role {
    match (tag.name.as_str(), tag.attribute("type").map_or("", Name::as_str)) {
        ("br", _) => Role::Break,
        ("img", _) => Role::Image,
        ("input", "submit") => Role::Submit,
        ("button", _) | ("input", "button") => Role::Button,
        ("input", "checkbox") => Role::Checkbox,
        ("input", "radio") => Role::Radio,
        ("input", "range") => Role::Range,
        ("input" | "textarea", _) => Role::Field,
        ("select", _) => Role::Select,
        ("progress" | "progressbar", _) => Role::Progress,
        ("tabset", _) => Role::TabSet,
        ("handle", _) => Role::Handle,
        ("label", _) => Role::Label,
        ("form", _) => Role::Form,
        _ => Role::Plain,
    }
}

impl Document {
    pub(crate) fn build_body(&mut self, body: &Tag) {
        let root = self.tree.insert(Element::new(body.name.clone(), Role::Plain, None, body.place.clone()), None);
        self.tree[root].state = State::ROOT;
        self.fill(root, body);
    }

    /// Gives an element the attributes and content of a tag.
    fn fill(&mut self, id: ElementId, tag: &Tag) {
        let template =
            tag.attribute("template").filter(|_| id == self.tree.root).and_then(|name| self.template(name, &tag.place));
        let frame = template.as_ref().and_then(|template| template.child("body"));
        self.enter_scope(id, tag);
        for (name, value) in frame.into_iter().flat_map(|frame| &frame.attributes).chain(&tag.attributes) {
            if !self.bind_attribute(id, name, value) {
                self.set_attribute(id, name, Some(value.clone()));
            }
        }
        self.add_parts(id, tag);
        let parent = template.map_or(id, |template| self.build_template(id, &template));
        if self.tree[id].role != Role::Field {
            self.build_all(parent, &tag.children);
        }
        self.finish_control(id);
    }

    fn template(&self, name: &str, place: &Place) -> Option<Rc<Tag>> {
        let template = self.head.templates.get(name).cloned();
        if template.is_none() {
            self.shared.problems.report(place, Fault::Missing, format!("the head links no template named '{name}'"));
        }
        template
    }

    /// Gives the element that takes the content.
    fn build_template(&mut self, parent: ElementId, template: &Tag) -> ElementId {
        let name = template.attribute("name").cloned().unwrap_or_default();
        // Out of reach while it is built, so that one that holds itself ends.
        let own = self.head.templates.remove(&name);
        self.build_all(parent, template.child("body").map_or(&[], |body| &body.children));
        self.head.templates.extend(own.map(|own| (name, own)));
        let content = template.attribute("content");
        self.tree.descendants(parent).filter(|&id| Some(&self.tree[id].id) == content).last().unwrap_or(parent)
    }

    fn build_all(&mut self, parent: ElementId, children: &[Markup]) {
        for child in children {
            match child {
                Markup::Text(text, place) => {
                    let Some(id) = self.add_text(parent, "", place) else { return };
                    if !self.bind_text(id, text) {
                        self.write_text(id, &unescape(text));
                    }
                }
                Markup::Tag(tag) if tag.name == "template" => {
                    let template = self.template(tag.attribute("src").map_or("", Name::as_str), &tag.place);
                    let content = template.map_or(parent, |template| self.build_template(parent, &template));
                    self.build_all(content, &tag.children);
                }
                Markup::Tag(tag) => {
                    let holder = self.holder(parent, &tag.name);
                    if !self.bind_loop(holder, tag) {
                        self.build_tag(holder, tag, self.tree[parent].scope.clone(), None);
                    }
                }
            }
        }
    }

    pub(crate) fn build_tag(
        &mut self,
        parent: ElementId,
        tag: &Tag,
        scope: Option<Rc<Scope>>,
        before: Option<ElementId>,
    ) -> Option<ElementId> {
        if self.tree[parent].role == Role::TabSet && matches!(tag.name.as_str(), "tabs" | "panels") {
            self.fill(self.holder(parent, tag.name.trim_end_matches('s')), tag);
            return None;
        }
        let id = self.add(
            Element { scope, ..Element::new(tag.name.clone(), role_of(tag), Some(parent), tag.place.clone()) },
            before,
        )?;
        self.fill(id, tag);
        Some(id)
    }

    /// None past a limit.
    pub(crate) fn add(&mut self, element: Element, before: Option<ElementId>) -> Option<ElementId> {
        let is_too_deep = self.tree.ancestors(element.parent?).count() >= MAX_DEPTH;
        if is_too_deep || self.tree.len() >= MAX_ELEMENTS {
            let message =
                format!("a document holds up to {MAX_ELEMENTS} elements, {MAX_DEPTH} deep; the rest are left out");
            self.shared.problems.report(&element.place, Fault::Limit, message);
            return None;
        }
        Some(self.tree.insert(element, before))
    }

    pub(crate) fn add_child(&mut self, parent: ElementId, tag: &str, role: Role, is_part: bool) -> Option<ElementId> {
        let Element { place, scope, .. } = &self.tree[parent];
        self.add(
            Element { is_part, scope: scope.clone(), ..Element::new(tag.into(), role, Some(parent), place.clone()) },
            None,
        )
    }

    pub(crate) fn add_text(&mut self, parent: ElementId, text: &str, place: &Place) -> Option<ElementId> {
        let id = self.add_child(parent, "#text", Role::Text, false)?;
        self.tree[id].text = Some(Box::new(Text { source: text.into(), ..Text::default() }));
        self.tree[id].place = place.clone();
        Some(id)
    }

    /// Of a text element.
    pub(crate) fn write_text(&mut self, id: ElementId, new: &str) {
        if let Some(text) = self.tree[id].text.as_mut().filter(|text| text.source != new) {
            new.clone_into(&mut text.source);
            text.is_shaped = false;
            self.tree.mark_layout(id);
        }
    }

    /// The element whose children are an element's content.
    fn content_holder(&self, id: ElementId) -> ElementId {
        self.tree.part(id, "selectbox").unwrap_or(id)
    }

    /// Replaces an element's content with text, whatever markup that holds. In a text field it is the value.
    pub fn set_text(&mut self, id: ElementId, text: &str) {
        if self.tree[id].role == Role::Field {
            return self.set_attribute(id, "value", Some(text.into()));
        }
        let id = self.content_holder(id);
        let mut content = self.tree[id].children.iter().copied().filter(|&child| !self.tree[child].is_part);
        match (content.next(), content.next()) {
            // One in a model may be bound, and its binding must end.
            (Some(only), None) if self.tree[only].role == Role::Text && self.tree[only].scope.is_none() => {
                self.write_text(only, text)
            }
            _ => {
                self.tree.remove_children(id, |_, child| !child.is_part);
                let added = self.add_text(id, text, &self.tree[id].place.clone());
                added.into_iter().for_each(|added| self.tree[added].scope = None);
            }
        }
    }

    /// Replaces an element's content with markup.
    pub fn set_markup(&mut self, id: ElementId, source: &str) -> Result<(), Problem> {
        let parsed = markup::parse(source, &self.tree[id].place, &self.shared.problems)?;
        if self.tree[id].role == Role::Field {
            self.set_text(id, &unescape(source));
            return Ok(());
        }
        let holder = self.content_holder(id);
        self.tree.remove_children(holder, |_, child| !child.is_part);
        if self.tree[id].role == Role::TabSet {
            self.add_parts(id, &parsed);
        }
        self.build_all(id, &parsed.children);
        self.finish_control(id);
        Ok(())
    }

    /// An element's content, as markup.
    pub fn markup(&self, id: ElementId) -> String {
        let mut markup = String::new();
        self.write_markup(self.content_holder(id), &mut markup);
        markup
    }

    fn write_markup(&self, id: ElementId, out: &mut String) {
        if self.tree[id].role == Role::Field {
            return out.push_str(&escape(self.tree[id].attribute("value").map_or("", Name::as_str)));
        }
        for &id in self.tree[id].children.iter().filter(|&&child| !self.tree[child].is_part) {
            let child = &self.tree[id];
            out.extend(child.text.iter().map(|text| escape(&text.source)));
            if child.is_tag() {
                let mut content = String::new();
                if child.tag != "input" {
                    self.write_markup(self.content_holder(id), &mut content);
                }
                let attributes = child.attributes.iter().filter(|(name, _)| !name.starts_with('#'));
                let attributes: String =
                    attributes.map(|(name, value)| format!(" {name}=\"{}\"", escape(value))).collect();
                let end = if content.is_empty() { "/>".into() } else { format!(">{content}</{}>", child.tag) };
                write!(out, "<{}{attributes}{end}", child.tag).expect("a string takes any text");
            }
        }
    }

    /// All the text that is displayed in an element, with single spaces.
    pub fn text(&self, id: ElementId) -> String {
        let is_read = |element: &Element| element.is_displayed() && !element.is_part && element.role != Role::Field;
        let elements = self.tree.descendants_where(id, is_read).map(|id| &self.tree[id]);
        let piece = |element: &'_ Element| {
            element
                .text
                .as_ref()
                .map_or_else(|| " ".repeat(usize::from(!element.frame.is_inline)), |text| text.source.clone())
        };
        elements.map(piece).collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
    }
}
