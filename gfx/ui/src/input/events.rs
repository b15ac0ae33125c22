//! Events. One runs the document's own handlers at once, and leaves a notice for each listener of the game's.
//!
//! Invariant: nothing outside the crate runs during an event, so no handler can change a document under it.

use std::rc::Rc;

use glam::Vec2;

use crate::data::expression::{Expression, Statement};
use crate::tree::Role;
use crate::{Data, Document, DocumentId, ElementId, Name};

/// The first four do not bubble.
pub const EVENTS: [&str; 28] = [
    "focus",
    "blur",
    "show",
    "hide",
    "click",
    "dblclick",
    "mousedown",
    "mouseup",
    "mousemove",
    "mouseover",
    "mouseout",
    "mousescroll",
    "keydown",
    "keyup",
    "textinput",
    "change",
    "submit",
    "cancel",
    "tabchange",
    "scroll",
    "dragstart",
    "drag",
    "dragend",
    "dragover",
    "dragout",
    "dragdrop",
    "transitionend",
    "animationend",
];
const N_UNBUBBLING: usize = 4;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Details {
    /// A control's new value, a form's fields, a key's name, the text typed, the id of what is dragged, or what ended.
    pub value: Data,
    /// In pixels of the window.
    pub mouse: Vec2,
    /// 0 is the left one, 1 the right and 2 the middle.
    pub button: u8,
}

impl Details {
    pub(crate) fn of(value: Data) -> Self {
        Self { value, ..Self::default() }
    }

    /// What `ev` is in an expression.
    pub(crate) fn to_data(&self) -> Data {
        let numbers = [("mouse_x", self.mouse.x), ("mouse_y", self.mouse.y), ("button", self.button.into())];
        let numbers = numbers.map(|(name, number)| (name.into(), Data::Number(number.into())));
        let values = ["value", "checked", "text", "key", "tab_index"].map(|name| (name.into(), self.value.clone()));
        Data::Map(numbers.into_iter().chain(values).collect())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Notice {
    /// An event reached an element that the game listens to.
    Event {
        document: DocumentId,
        listener: Name,
        event: &'static str,
        /// The id of the element that it started at, and the nearest `data-key` from there up.
        target: Name,
        key: Name,
        details: Details,
    },
    /// The text of an attribute such as `onclick`.
    Command { document: DocumentId, event: &'static str, text: Name, details: Details },
    /// A `data-event-*` calls a function of its model.
    Call { model: Name, function: Name, arguments: Vec<Data> },
    /// A control or a `data-event-*` changed a model. The path starts with the variable's name.
    Assigned { model: Name, path: Vec<Data>, value: Data },
}

pub(crate) enum Action {
    Command(Name),
    Run(Box<[Statement]>),
    /// Writes the control's value to this.
    Store(Rc<Expression>),
}

pub(crate) struct Handler {
    pub event: Name,
    pub action: Action,
}

impl Document {
    /// The element need not be there yet. `#document` is the body. False if there is no such event.
    pub fn listen(&mut self, id: &str, event: &str, is_on: bool) -> bool {
        let Some(index) = EVENTS.iter().position(|&known| known == event) else { return false };
        let events = self.listeners.entry(id.into()).or_default();
        *events = *events & !(1 << index) | u32::from(is_on) << index;
        if *events == 0 {
            self.listeners.remove(id);
        }
        true
    }

    /// The names under which the game listens to an element, with their events.
    fn listeners_of(&self, id: ElementId) -> impl Iterator<Item = (&Name, &u32)> {
        let names = [self.tree[id].id.as_str(), if id == self.tree.root { "#document" } else { "" }];
        names.into_iter().filter(|name| !name.is_empty()).filter_map(|name| self.listeners.get_key_value(name))
    }

    /// Whether a press on it means anything to the document or the game.
    pub(crate) fn takes_presses(&self, id: ElementId) -> bool {
        let is_press = |event: &str| matches!(event, "click" | "dblclick" | "mousedown" | "mouseup");
        let is_heard = |(_, events): (&Name, &u32)| {
            EVENTS.iter().enumerate().any(|(index, event)| events & 1 << index != 0 && is_press(event))
        };
        let element = &self.tree[id];
        let is_control =
            element.role.is_control() || element.is_part || matches!(element.role, Role::Label | Role::Handle);
        is_control
            || self.is_focusable(id)
            || element.handlers.iter().any(|handler| is_press(&handler.event))
            || self.listeners_of(id).any(is_heard)
    }

    pub(crate) fn dispatch(&self, target: ElementId, event: &'static str, details: &Details) {
        let Some(index) = EVENTS.iter().position(|&known| known == event).filter(|_| self.tree.holds(target)) else {
            return;
        };
        let document = self.id;
        for id in self.tree.ancestors(target).take(if index < N_UNBUBBLING { 1 } else { usize::MAX }) {
            for handler in self.tree[id].handlers.iter().filter(|handler| handler.event == event) {
                match &handler.action {
                    Action::Command(text) => self.shared.notify(Notice::Command {
                        document,
                        event,
                        text: text.clone(),
                        details: details.clone(),
                    }),
                    Action::Run(statements) => self.run_statements(id, statements, details),
                    Action::Store(expression) if id == target => self.store_value(id, expression),
                    Action::Store(_) => {}
                }
            }
            for (listener, _) in self.listeners_of(id).filter(|(_, events)| **events & 1 << index != 0) {
                let key = self
                    .tree
                    .ancestors(target)
                    .find_map(|id| self.tree[id].attribute("data-key"))
                    .cloned()
                    .unwrap_or_default();
                let own = self.tree.ancestors(target).find(|&id| !self.tree[id].is_part).unwrap_or(target);
                let (listener, target, details) = (listener.clone(), self.tree[own].id.clone(), details.clone());
                self.shared.notify(Notice::Event { document, listener, event, target, key, details });
            }
        }
    }

    /// Sends `click`, and does what a click on that element does.
    pub fn click(&mut self, target: ElementId) {
        if self.is_disabled(target) {
            return;
        }
        self.dispatch(target, "click", &self.pointer_details(0));
        let acts = |&id: &ElementId| {
            let element = &self.tree[id];
            element.role.is_control()
                || element.role == Role::Label
                || matches!(element.tag.as_str(), "option" | "tab" | "selectbox")
        };
        let Some(id) = self.tree.ancestors(target).find(acts) else { return };
        match (self.tree[id].role, self.tree[id].tag.as_str()) {
            (Role::Checkbox, _) => self.change(id, Data::Bool(!self.value(id).is_true())),
            (Role::Radio, _) => self.change(id, Data::Bool(true)),
            (Role::Submit, _) => self.submit(id),
            (Role::Button, _) if self.tree[id].attribute("type").is_some_and(|kind| kind == "submit") => {
                self.submit(id)
            }
            (Role::Select, _) => self.set_list_open(id, self.open_list != Some(id)),
            (Role::Label, _) => {
                if let Some(control) = self.labelled(id).filter(|&control| !self.is_disabled(control)) {
                    self.set_focus(Some(control), false);
                    self.click(control);
                }
            }
            (_, tag @ ("option" | "tab")) => {
                let Some(chooser) = self.tree.nearest(id, if tag == "tab" { Role::TabSet } else { Role::Select })
                else {
                    return;
                };
                self.choose(chooser, id);
                if self.open_list == Some(chooser) {
                    self.set_list_open(chooser, false);
                }
            }
            _ => {}
        }
    }

    /// The control that a label is for.
    pub(crate) fn labelled(&self, label: ElementId) -> Option<ElementId> {
        let within = self.tree[label].attribute("for").map_or(Some(label), |id| self.find(id))?;
        self.tree.descendants(within).find(|&id| self.tree[id].role.is_control())
    }
}
