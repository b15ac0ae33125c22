//! Hovering, pressing and clicking in one document.

use glam::Vec2;

use super::grab::Grab;
use crate::css::properties::Property;
use crate::css::selectors::State;
use crate::css::values::Keyword;
use crate::tree::Role;
use crate::{Details, Document, ElementId};

const DOUBLE_CLICK_S: f64 = 0.5;
const DOUBLE_CLICK_DP: f32 = 4.0;

#[derive(Default)]
pub(crate) struct Pointer {
    /// On the target.
    pub at: Vec2,
    /// From the front-most element up, then the control that a label among them is for.
    pub hovered: Vec<ElementId>,
    /// What was hovered when the left button went down.
    pub pressed: Vec<ElementId>,
    pub(super) grab: Option<Grab>,
    last_press: Option<(f64, Vec2)>,
    spare: Vec<ElementId>,
}

impl Document {
    pub(crate) fn pointer_details(&self, button: u8) -> Details {
        Details { mouse: self.pointer.at / self.shared.viewport().pixel_ratio, button, ..Details::default() }
    }

    pub(crate) fn hovered(&self) -> Option<ElementId> {
        self.pointer.hovered.first().copied().filter(|&id| self.tree.holds(id))
    }

    /// A body that shows nothing and takes no presses lets the pointer through.
    pub(crate) fn hit(&self, point: Vec2) -> Option<ElementId> {
        self.element_at(point).filter(|&id| {
            let style = &self.tree[id].style;
            let is_blank =
                style.paint(Property::BackgroundColor).is_clear() && style.is(Property::Decorator, Keyword::None);
            id != self.tree.root
                || !is_blank
                || self.takes_presses(id)
                || self.tree[id].frame.scroll_range != Vec2::ZERO
        })
    }

    pub(crate) fn hover(&mut self, target: Option<ElementId>) {
        if self.pointer.hovered.first().copied() == target {
            return;
        }
        let mut chain = std::mem::take(&mut self.pointer.spare);
        chain.clear();
        chain.extend(target.into_iter().flat_map(|target| self.tree.ancestors(target)));
        chain.extend(target.and_then(|target| self.labelled(self.tree.nearest(target, Role::Label)?)));
        let old = std::mem::take(&mut self.pointer.hovered);
        for (these, others, is_on, event) in [(&old, &chain, false, "mouseout"), (&chain, &old, true, "mouseover")] {
            for &id in these.iter().filter(|id| !others.contains(id)) {
                self.set_state(id, State::HOVER, is_on);
            }
            if let Some(&first) = these.first() {
                self.dispatch(first, event, &self.pointer_details(0));
                self.drag_over(first, is_on);
            }
        }
        (self.pointer.hovered, self.pointer.spare) = (chain, old);
    }

    pub(crate) fn pointer_moved(&mut self) {
        if let Some(target) = self.hovered() {
            self.dispatch(target, "mousemove", &self.pointer_details(0));
        }
        self.drag();
    }

    pub(crate) fn press(&mut self, button: u8) {
        let target = self.hovered();
        if let Some(list) = self.open_list.filter(|list| self.tree.holds(*list) && !self.pointer.hovered.contains(list))
        {
            self.set_list_open(list, false);
        }
        let Some(target) = target.filter(|&target| !self.is_disabled(target)) else {
            return self.stop_editing();
        };
        self.dispatch(target, "mousedown", &self.pointer_details(button));
        if button != 0 {
            return;
        }
        let focusable = self.tree.ancestors(target).find(|&id| self.is_focusable(id));
        match focusable {
            Some(_) => self.set_focus(focusable, false),
            None => self.stop_editing(),
        }
        self.pointer.pressed.clone_from(&self.pointer.hovered);
        (0..self.pointer.pressed.len())
            .for_each(|index| self.set_state(self.pointer.pressed[index], State::ACTIVE, true));
        let (now_s, at) = (self.shared.now_s.get(), self.pointer.at);
        let is_near = |(time_s, place): (f64, Vec2)| {
            now_s - time_s < DOUBLE_CLICK_S && place.distance(at) < DOUBLE_CLICK_DP * self.shared.units().dp
        };
        let is_double = self.pointer.last_press.is_some_and(is_near);
        self.pointer.last_press = (!is_double).then_some((now_s, at));
        self.grab(target, is_double);
        if is_double {
            self.dispatch(target, "dblclick", &self.pointer_details(0));
        }
    }

    pub(crate) fn release(&mut self, button: u8) {
        let target = self.hovered().filter(|&target| !self.is_disabled(target));
        if let Some(target) = target {
            self.dispatch(target, "mouseup", &self.pointer_details(button));
        }
        if button == 0 {
            // The click goes to the innermost element that had both the press and the release.
            let clicked =
                target.and_then(|target| self.tree.ancestors(target).find(|id| self.pointer.pressed.contains(id)));
            let was_dragged = self.let_go(target);
            clicked.filter(|_| !was_dragged).into_iter().for_each(|clicked| self.click(clicked));
        }
    }

    /// Ends a press with no click. What is dragged drops on `target`. Gives whether anything was dragged.
    pub(crate) fn let_go(&mut self, target: Option<ElementId>) -> bool {
        while let Some(id) = self.pointer.pressed.pop() {
            self.set_state(id, State::ACTIVE, false);
        }
        self.end_grab(target)
    }
}
