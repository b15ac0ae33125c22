//! Which document gets the pointer, and which the keys. All of it works on the documents as they were last updated.

use glam::Vec2;

use crate::css::properties::Property;
use crate::{Details, Document, DocumentId, ElementId, Key, Modifiers, Name, Rect, Ui};

impl Ui {
    /// The shown documents that the pointer can reach, from the front. None is behind a modal one.
    pub(crate) fn reachable(&self) -> impl Iterator<Item = DocumentId> {
        let first = self.shown.iter().rposition(|shown| shown.showing.is_modal).unwrap_or(0);
        self.shown[first..].iter().rev().map(|shown| shown.id)
    }

    /// The document in which the button went down keeps the pointer.
    pub(crate) fn update_hover(&mut self) {
        let holder = self.reachable().find(|&id| !self.documents[id].pointer.pressed.is_empty());
        let hit = |id: DocumentId| Some((id, self.documents[id].hit(self.pointer?)?));
        let under = self.reachable().filter(|&id| holder.is_none_or(|holder| holder == id)).find_map(hit);
        for shown in &self.shown {
            let document = &mut self.documents[shown.id];
            document.pointer.at = self.pointer.unwrap_or(document.pointer.at);
            document.hover(under.filter(|under| under.0 == shown.id).map(|under| under.1));
        }
    }

    fn hovered(&self) -> Option<(&Document, ElementId)> {
        self.reachable().map(|id| &self.documents[id]).find_map(|document| Some((document, document.hovered()?)))
    }

    /// In pixels of the target. None when it leaves.
    pub fn move_pointer(&mut self, to: Option<Vec2>) {
        if std::mem::replace(&mut self.pointer, to) != to {
            self.update_hover();
            self.shown.iter().for_each(|shown| self.documents[shown.id].pointer_moved());
        }
    }

    /// Whether a press now would be meant for a document, and not for the game behind it.
    pub fn wants_pointer(&self) -> bool {
        let is_held = self.reachable().any(|id| self.documents[id].open_list.is_some());
        is_held
            || self
                .hovered()
                .is_some_and(|(document, id)| document.tree.ancestors(id).any(|id| document.takes_presses(id)))
    }

    /// The `cursor` of what is hovered, unless that is `auto`.
    pub fn cursor(&self) -> Option<&Name> {
        self.hovered().and_then(|(document, id)| document.tree[id].style.text(Property::Cursor))
    }

    /// 0 is the left button, 1 the right and 2 the middle.
    pub fn pointer_button(&mut self, button: u8, is_down: bool) {
        for index in 0..self.shown.len() {
            let id = self.shown[index].id;
            let is_reachable = self.reachable().any(|reachable| reachable == id);
            match is_down {
                true if is_reachable => self.documents[id].press(button),
                true => {}
                false => self.documents[id].release(button),
            }
        }
    }

    /// Ends any press with no click, as when the window loses the focus.
    pub fn cancel_pointer(&mut self) {
        for shown in &self.shown {
            self.documents[shown.id].let_go(None);
        }
    }

    /// In notches, with +y towards the end of the content. Gives whether anything scrolled.
    pub fn wheel(&mut self, notches: Vec2) -> bool {
        let Some((id, target)) = self.hovered().map(|(document, target)| (document.id, target)) else { return false };
        let document = &mut self.documents[id];
        document.dispatch(
            target,
            "mousescroll",
            &Details { value: f64::from(notches.y).into(), ..document.pointer_details(0) },
        );
        document.scroll_from(target, notches * document.line_px())
    }

    /// The one with a focused text field, or else the last shown of those that take keys.
    pub fn key_holder(&self) -> Option<DocumentId> {
        let editing = self.reachable().find(|&id| self.documents[id].editing().is_some());
        editing.or_else(|| {
            self.key_takers.iter().rev().copied().find(|&id| self.reachable().any(|reachable| reachable == id))
        })
    }

    fn with_key_holder(&mut self, work: impl FnOnce(&mut Document)) {
        self.key_holder().into_iter().zip(Some(work)).for_each(|(id, work)| work(&mut self.documents[id]));
    }

    /// Call it for repeats too. `name` is what `keydown` handlers see.
    pub fn key_down(&mut self, key: Key, name: &str, modifiers: Modifiers) {
        let is_borrowed = self.key_holder().is_some_and(|id| !self.key_takers.contains(&id));
        self.with_key_holder(|document| {
            document.key_event("keydown", name);
            // A field in a document that takes no keys gives them back.
            if is_borrowed && key == Key::Cancel { document.stop_editing() } else { document.key(key, modifiers) }
        });
    }

    pub fn key_up(&mut self, name: &str) {
        self.with_key_holder(|document| document.key_event("keyup", name));
    }

    /// What was typed or pasted, or what an input method commits.
    pub fn type_text(&mut self, text: &str) {
        self.with_key_holder(|document| document.type_text(text));
    }

    /// What an input method has so far. It is empty when that ends.
    pub fn compose(&mut self, text: &str) {
        self.with_key_holder(|document| document.compose(text));
    }

    pub fn is_editing(&self) -> bool {
        self.key_holder().is_some_and(|id| self.documents[id].editing().is_some())
    }

    /// On the target, for an input method's window.
    pub fn caret(&self) -> Option<Rect> {
        self.documents[self.key_holder()?].caret_rect()
    }

    /// What text fields cut and copy to, and paste from.
    pub fn clipboard(&self) -> std::cell::RefMut<'_, String> {
        self.shared.clipboard.borrow_mut()
    }

    /// Gives an element the focus, or with None takes it away.
    pub fn focus(&mut self, id: DocumentId, element: Option<ElementId>) {
        if let Some(document) = self.documents.get_mut(id) {
            document.set_focus(element, true);
        }
    }
}
