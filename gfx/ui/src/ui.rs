//! All open documents: which are shown and in what order, and the frame that they make together.

use std::rc::Rc;

use glam::Vec2;
use slotmap::SlotMap;

use crate::css::properties::Property;
use crate::data::model::Address;
use crate::limits::MAX_QUADS;
use crate::loading::Loader;
use crate::shared::Shared;
use crate::{
    Data, Details, Document, DrawList, Fault, FontDescription, Name, Notice, Place, Problem, Resources, Viewport,
};

slotmap::new_key_type! {
    pub struct DocumentId;
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Showing {
    /// The keyboard and gamepads work it. So they do any document with an `autofocus` element.
    pub takes_keys: bool,
    /// It takes the keys, and the pointer reaches nothing behind it.
    pub is_modal: bool,
}

pub(crate) struct Shown {
    pub id: DocumentId,
    pub showing: Showing,
}

pub struct Ui {
    pub(crate) shared: Rc<Shared>,
    pub(crate) documents: SlotMap<DocumentId, Document>,
    /// From the back: by the `z-index` of their bodies, then as they were shown.
    pub(crate) shown: Vec<Shown>,
    /// The focus stack. The last has the keys.
    pub(crate) key_takers: Vec<DocumentId>,
    pub(crate) pointer: Option<Vec2>,
    is_reordered: bool,
}

impl Ui {
    pub fn new(viewport: Viewport) -> Self {
        let (documents, shown, key_takers, pointer, is_reordered) = Default::default();
        Self { shared: Rc::new(Shared::new(viewport)), documents, shown, key_takers, pointer, is_reordered }
    }

    pub fn viewport(&self) -> Viewport {
        self.shared.viewport()
    }

    pub fn set_viewport(&mut self, viewport: Viewport) {
        if viewport != self.viewport() {
            self.shared.set_viewport(viewport);
        }
    }

    /// For `@media (theme: name)`.
    pub fn set_theme(&mut self, name: &str, is_on: bool) {
        let mut themes = self.shared.themes.borrow_mut();
        if themes.contains(&Name::new(name)) != is_on {
            themes.retain(|theme| theme != name);
            themes.extend(is_on.then(|| name.into()));
            self.shared.epoch.update(|epoch| epoch + 1);
        }
    }

    pub fn load_font(
        &mut self,
        path: &str,
        description: &FontDescription,
        resources: &mut dyn Resources,
    ) -> Result<(), Problem> {
        Loader { shared: &self.shared, resources }.font(path, description, &Place::default())
    }

    /// Asks for each picture again, after some have changed.
    pub fn forget_pictures(&mut self) {
        self.shared.pictures.borrow_mut().clear();
        self.shared.epoch.update(|epoch| epoch + 1);
    }

    pub fn set_variable(&mut self, model: &str, name: &str, value: Data) {
        let mut models = self.shared.models.borrow_mut();
        let variable = models.find_or_add(model, name);
        models.write(&Address { variable, keys: Default::default() }, value);
    }

    pub fn variable(&self, model: &str, name: &str) -> Option<Data> {
        let models = self.shared.models.borrow();
        models.variables[models.find(model, name)?].value.clone()
    }

    /// It starts hidden. What is wrong in a document that opens all the same comes from `take_problems`.
    pub fn open(&mut self, path: &str, resources: &mut dyn Resources) -> Result<DocumentId, Problem> {
        self.documents.try_insert_with_key(|id| Document::open(id, path, self.shared.clone(), resources))
    }

    /// Reads its files again, and keeps its listeners and its place. After an error it stays as it was.
    pub fn reload(&mut self, id: DocumentId, path: &str, resources: &mut dyn Resources) -> Result<(), Problem> {
        let Some(old) = self.documents.get_mut(id) else { return Ok(()) };
        let mut new = Document::open(id, path, self.shared.clone(), resources)?;
        let focused = old.focused().and_then(|focused| new.find(&old.tree[focused].id));
        new.listeners = std::mem::take(&mut old.listeners);
        new.refresh(resources);
        new.set_focus(focused, true);
        *old = new;
        Ok(())
    }

    pub fn close(&mut self, id: DocumentId) {
        self.hide(id);
        self.documents.remove(id);
    }

    pub fn n_documents(&self) -> usize {
        self.documents.len()
    }

    pub fn document(&mut self, id: DocumentId) -> Option<&mut Document> {
        self.documents.get_mut(id)
    }

    pub fn is_shown(&self, id: DocumentId) -> bool {
        self.shown.iter().any(|shown| shown.id == id)
    }

    pub fn is_modal(&self) -> bool {
        self.shown.iter().any(|shown| shown.showing.is_modal)
    }

    /// Brings it to the front. One that is shown already in the same way stays where it is.
    pub fn show(&mut self, id: DocumentId, showing: Showing, resources: &mut dyn Resources) {
        if !self.documents.contains_key(id) || self.shown.iter().any(|shown| (shown.id, shown.showing) == (id, showing))
        {
            return;
        }
        self.hide(id);
        let document = &mut self.documents[id];
        document.refresh(resources);
        document.dispatch(document.root(), "show", &Details::default());
        let autofocused = document.autofocused();
        if showing.takes_keys || showing.is_modal || autofocused.is_some() {
            document.set_focus(autofocused, true);
            if let Some(&covered) = self.key_takers.last() {
                let covered = &mut self.documents[covered];
                covered.focus.remembered = covered.focused();
                covered.set_focus(None, false);
            }
            self.key_takers.push(id);
        }
        self.cancel_pointer();
        self.shown.push(Shown { id, showing });
        self.is_reordered = true;
    }

    /// The keys go back to the document that had them, and its focus to where it was.
    pub fn hide(&mut self, id: DocumentId) {
        let Some(index) = self.shown.iter().position(|shown| shown.id == id) else { return };
        self.shown.remove(index);
        self.is_reordered = true;
        let document = &mut self.documents[id];
        document.let_go(None);
        document.hover(None);
        document.set_focus(None, false);
        document.dispatch(document.root(), "hide", &Details::default());
        let had_keys = self.key_takers.last() == Some(&id);
        self.key_takers.retain(|&taker| taker != id);
        if let Some(&uncovered) = self.key_takers.last().filter(|_| had_keys) {
            let uncovered = &mut self.documents[uncovered];
            let remembered = uncovered.focus.remembered.take();
            uncovered.set_focus(remembered, true);
        }
    }

    /// Lets time pass for transitions, animations and the caret.
    pub fn advance(&mut self, dt_s: f64) {
        self.shared.now_s.update(|now_s| now_s + dt_s);
        self.shown.iter().for_each(|shown| self.documents[shown.id].step());
    }

    /// Brings the shown documents up to date, and `list` with them. Always pass the same list.
    pub fn update(&mut self, resources: &mut dyn Resources, list: &mut DrawList) {
        if !(self.repaint(resources) | std::mem::take(&mut self.is_reordered)) {
            return;
        }
        let z_index = |shown: &Shown| {
            self.documents[shown.id].tree[self.documents[shown.id].root()].style.number(Property::ZIndex)
        };
        self.shown.sort_by(|a, b| z_index(a).total_cmp(&z_index(b)));
        // Something else may be under the pointer now.
        self.update_hover();
        self.repaint(resources);
        if self.shared.glyphs.borrow().is_full {
            self.shared.glyphs.borrow_mut().clear();
            self.documents.values_mut().for_each(|document| document.tree.needs_paint = true);
            self.repaint(resources);
        }
        list.clear();
        self.shown.iter().for_each(|shown| list.append(&self.documents[shown.id].painting.list));
        list.glyphs.apply(&mut self.shared.glyphs.borrow_mut().patches);
        if list.is_full() || self.shared.glyphs.borrow().is_full {
            let message =
                format!("documents show over {MAX_QUADS} shapes or too many large glyphs, and some are left out");
            self.shared.problems.report(&Place::default(), Fault::Limit, message);
        }
    }

    fn repaint(&mut self, resources: &mut dyn Resources) -> bool {
        self.shown.iter().fold(false, |is_changed, shown| {
            let document = &mut self.documents[shown.id];
            document.refresh(resources);
            document.paint(resources) | is_changed
        })
    }

    /// In the order that they came about.
    pub fn next_notice(&mut self) -> Option<Notice> {
        self.shared.notices.borrow_mut().pop_front()
    }

    pub fn take_problems(&mut self) -> Vec<Problem> {
        self.shared.problems.take()
    }
}
