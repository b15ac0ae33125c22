//! What a key does in the document that has the keys: first for the focused control, then for the focus itself.

use glam::Vec2;

use crate::tree::Role;
use crate::{Data, Details, Document, ElementId, Key, Modifiers};

impl Document {
    pub(crate) fn key_event(&self, event: &'static str, name: &str) {
        self.dispatch(self.focused().unwrap_or(self.tree.root), event, &Details::of(name.into()));
    }

    pub(crate) fn key(&mut self, key: Key, modifiers: Modifiers) {
        let focused = self.focused();
        if focused.is_some_and(|id| self.control_key(id, key, modifiers)) {
            return;
        }
        let from = focused.unwrap_or(self.tree.root);
        let page = Vec2::Y
            * 0.8
            * self
                .shared
                .units()
                .viewport
                .y
                .min(self.first_scroller(from).map_or(f32::MAX, |id| self.tree[id].frame.size.y));
        match (key, focused) {
            (Key::Tab, _) => self.set_focus(self.next_in_order(modifiers.shift), true),
            (Key::Confirm | Key::Space, Some(id)) => self.click(id),
            (Key::Cancel, _) => self.dispatch(from, "cancel", &Details::default()),
            (Key::PageUp, _) => self.scroll_near(from, -page),
            (Key::PageDown, _) => self.scroll_near(from, page),
            _ => match (self.next_towards(key), key.direction()) {
                (next @ Some(_), _) => self.set_focus(next, true),
                (None, Some((axis, sign))) => self.scroll_near(from, Vec2::AXES[axis] * sign * self.line_px()),
                (None, None) => {}
            },
        }
    }

    /// The nearest element above that scrolls, or else the document's first.
    fn first_scroller(&self, from: ElementId) -> Option<ElementId> {
        let scrolls = |&id: &ElementId| self.tree[id].style.scrolls(1) && self.tree[id].frame.scroll_range.y > 0.0;
        let mut all = self.tree.descendants_where(self.tree.root, |element| element.is_visible());
        self.tree.ancestors(from).find(scrolls).or_else(|| all.find(scrolls))
    }

    fn scroll_near(&mut self, from: ElementId, by: Vec2) {
        self.scroll_from(self.first_scroller(from).filter(|_| by.y != 0.0).unwrap_or(from), by);
    }

    /// Whether the control took it.
    fn control_key(&mut self, id: ElementId, key: Key, modifiers: Modifiers) -> bool {
        let (element, is_open) = (&self.tree[id], self.open_list == Some(id));
        match (element.role, key, key.direction()) {
            (Role::Field, ..) => return self.edit(id, key, modifiers),
            (Role::Range, _, Some((axis, sign))) if axis == element.slider_axis() => self.step_slider(id, sign),
            (Role::Range, Key::Home | Key::End, _) => {
                self.change(id, Data::Number(element.range()[usize::from(key == Key::End)]))
            }
            (Role::Select, Key::Cancel, _) if is_open => self.set_list_open(id, false),
            (Role::Select, _, Some((_, sign))) if is_open => {
                let chosen = self.chosen(id);
                let usable = |&option: &ElementId| {
                    Some(option) == chosen || (self.tree[option].is_displayed() && !self.is_disabled(option))
                };
                let options: Vec<_> = self.choices(id, "option").filter(usable).collect();
                let index = options.iter().position(|&option| Some(option) == chosen).unwrap_or(0);
                if let Some(&next) = options.get(index.saturating_add_signed(sign as isize)) {
                    self.choose(id, next);
                    self.scroll_into_view(next);
                }
            }
            _ => return false,
        }
        true
    }
}
