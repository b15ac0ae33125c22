//! One document, and the passes that bring it up to date.

use std::rc::Rc;

use glam::Vec2;
use rustc_hash::FxHashMap;

use crate::css::properties::Property;
use crate::css::values::Keyword;
use crate::data::bindings::Bindings;
use crate::input::focus::Focus;
use crate::input::pointer::Pointer;
use crate::layout::Layouter;
use crate::loading::{Head, Loader};
use crate::paint::Painting;
use crate::shared::{Library, Shared};
use crate::style::cascade::Cascade;
use crate::tree::{Dirty, Tree};
use crate::{Data, Details, DocumentId, ElementId, Name, Problem, Rect, Resources};

/// Methods that take an [`ElementId`] panic if that element has been removed. Find it again after a change of content.
pub struct Document {
    pub(crate) id: DocumentId,
    pub(crate) shared: Rc<Shared>,
    pub(crate) head: Head,
    pub(crate) tree: Tree,
    pub(crate) cascade: Cascade,
    pub(crate) bindings: Bindings,
    pub(crate) painting: Painting,
    pub(crate) pointer: Pointer,
    pub(crate) focus: Focus,
    /// The events that the game listens to, by element id, as bits in the order of `EVENTS`.
    pub(crate) listeners: FxHashMap<Name, u32>,
    /// Elements in a transition or an animation, and the events of those that have just ended.
    pub(crate) moving: Vec<ElementId>,
    pub(crate) ended: Vec<(ElementId, &'static str, Name)>,
    /// Selects and tab sets.
    pub(crate) choosers: Vec<ElementId>,
    /// Elements whose knob or fill must move, though nothing else does.
    pub(crate) loose_parts: Vec<ElementId>,
    pub(crate) open_list: Option<ElementId>,
    /// Scrolled into view after the next layout.
    pub(crate) to_reveal: Option<ElementId>,
    epoch: u64,
}

impl Document {
    pub(crate) fn open(
        id: DocumentId,
        path: &str,
        shared: Rc<Shared>,
        resources: &mut dyn Resources,
    ) -> Result<Self, Problem> {
        let (head, body) = Loader { shared: &shared, resources }.document(path)?;
        let (tree, cascade, bindings, painting, pointer, focus, listeners) = Default::default();
        let (moving, ended, choosers, loose_parts, open_list, to_reveal, epoch) = Default::default();
        let mut document = Self {
            id,
            shared,
            head,
            tree,
            cascade,
            bindings,
            painting,
            pointer,
            focus,
            listeners,
            moving,
            ended,
            choosers,
            loose_parts,
            open_list,
            to_reveal,
            epoch,
        };
        document.build_body(&body);
        Ok(document)
    }

    pub fn path(&self) -> &str {
        &self.tree[self.tree.root].place.file
    }

    pub fn title(&self) -> &str {
        &self.head.title
    }

    pub fn root(&self) -> ElementId {
        self.tree.root
    }

    /// The first element with this id. `#document` is the body.
    pub fn find(&self, id: &str) -> Option<ElementId> {
        if id == "#document" { Some(self.tree.root) } else { self.tree.find(id) }
    }

    /// Every id in it, in the order of the markup.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.tree.descendants(self.tree.root).map(|id| self.tree[id].id.as_str()).filter(|id| !id.is_empty())
    }

    pub fn n_elements(&self) -> usize {
        self.tree.len()
    }

    /// Binds data, and works out styles and layout.
    pub fn refresh(&mut self, resources: &mut dyn Resources) {
        if std::mem::replace(&mut self.epoch, self.shared.epoch.get()) != self.epoch {
            self.start_afresh();
        }
        self.update_bindings();
        self.open_list = self.open_list.filter(|&id| self.tree.holds(id));
        let root = self.tree.root;
        if self.tree[root].dirty.contains(Dirty::LAYOUT) {
            self.choosers.retain(|&id| self.tree.holds(id));
            for index in 0..self.choosers.len() {
                if self.tree.get(self.choosers[index]).is_some_and(|chooser| chooser.dirty.contains(Dirty::LAYOUT)) {
                    self.show_choice(self.choosers[index]);
                }
            }
        }
        self.restyle();
        if self.tree[root].dirty.contains(Dirty::LAYOUT) {
            let area = self.shared.viewport().area();
            self.with_layouter(resources, |layouter| layouter.lay_out_document(area));
            self.fit_open_list(resources);
        }
        self.reveal();
        while let Some(id) = self.loose_parts.pop() {
            if self.tree.holds(id) {
                self.with_layouter(resources, |layouter| layouter.move_parts(id));
            }
        }
        while let Some((id, event, name)) = self.ended.pop() {
            self.dispatch(id, event, &Details::of(Data::Text(name)));
        }
        self.drop_lost_focus();
    }

    fn start_afresh(&mut self) {
        self.cascade =
            Cascade::new(&self.head.sheets, &self.shared.built_in, &self.shared.units(), &self.shared.themes.borrow());
        for element in self.tree.elements_mut() {
            (element.dirty, element.is_styled) = (Dirty::all(), false);
            element.cache.forget_measures();
            element.text.iter_mut().for_each(|text| text.is_shaped = false);
        }
    }

    fn with_layouter(&mut self, resources: &mut dyn Resources, work: impl FnOnce(&mut Layouter)) {
        let library = Library { shared: &self.shared, cascade: &self.cascade, resources };
        let (fonts, scratch) = (&mut *self.shared.fonts.borrow_mut(), &mut *self.shared.scratch.borrow_mut());
        let mut layouter = Layouter { tree: &mut self.tree, library, fonts, scratch };
        work(&mut layouter);
        layouter.finish();
    }

    /// An open list goes above its control if there is more room there.
    fn fit_open_list(&mut self, resources: &mut dyn Resources) {
        let Some((id, rect)) = self.open_list.and_then(|id| Some((id, self.rect(id)?))) else { return };
        let area = self.shared.viewport().area();
        let room = Vec2::new(rect.min.y - area.min.y, area.max.y - rect.max.y);
        self.with_layouter(resources, |layouter| {
            layouter.lay_out_select_box(id, Rect::new(Vec2::ZERO, rect.size()), Some(room))
        });
    }

    /// Time has passed.
    pub(crate) fn step(&mut self) {
        self.moving.retain(|&id| {
            let Some(motion) = self.tree.holds(id).then(|| self.tree[id].motion.as_mut()).flatten() else {
                return false;
            };
            motion.is_listed = motion.is_running;
            let is_running = motion.is_running;
            // One that cannot be seen catches up when it can.
            if is_running && self.tree.ancestors(id).skip(1).all(|above| self.tree[above].is_displayed()) {
                self.tree.mark_style(id, Dirty::VALUES);
            }
            is_running
        });
        self.blink();
    }

    /// The element that an element's offset counts from, and whether it scrolls with that one's content.
    pub(crate) fn offset_parent(&self, id: ElementId) -> Option<(ElementId, bool)> {
        let element = &self.tree[id];
        let mut above = self.tree.ancestors(element.parent?);
        let parent = above
            .find(|&above| element.is_part || !element.style.is_absolute() || self.tree[above].is_containing_block())?;
        Some((parent, !element.is_part && !element.style.is(Property::Position, Keyword::Fixed)))
    }

    /// On the target, before any transform.
    pub(crate) fn corner(&self, id: ElementId) -> Vec2 {
        let origin =
            |(parent, scrolls): (ElementId, bool)| self.corner(parent) - self.tree[parent].scroll * f32::from(scrolls);
        self.tree[id].frame.offset + self.offset_parent(id).map_or(Vec2::ZERO, origin)
    }

    /// Its border box on the target as of the last refresh, before any transform. None if it is not shown.
    pub fn rect(&self, id: ElementId) -> Option<Rect> {
        let element = self.tree.get(id).filter(|_| self.tree.is_shown(id))?;
        let lines = element
            .fragments
            .iter()
            .map(|fragment| fragment.rect)
            .reduce(Rect::union)
            .filter(|_| element.frame.is_inline);
        Some(lines.unwrap_or(element.frame.border_box()).moved(self.corner(id)))
    }
}
