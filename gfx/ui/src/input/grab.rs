//! What the pointer holds while its button is down: a knob, a selection, a handle, or an element with `drag`.

use glam::Vec2;

use crate::css::properties::Property;
use crate::css::selectors::State;
use crate::css::values::Keyword;
use crate::layout::SCROLLBARS;
use crate::tree::Role;
use crate::{Data, Details, Document, ElementId, Rect};

/// A press that moves less than this is still a click.
const DRAG_DP: f32 = 3.0;

#[derive(Clone, Copy)]
pub(super) enum Grab {
    /// Of a slider or a scroll bar, held this far from the knob's start.
    Knob {
        slider: ElementId,
        hold: f32,
    },
    Selection(ElementId),
    /// With the boxes that what it moves and what it resizes had.
    Handle {
        from: Vec2,
        moved: Option<(ElementId, Rect)>,
        sized: Option<(ElementId, Rect)>,
    },
    Element {
        id: ElementId,
        from: Vec2,
        has_started: bool,
    },
}

impl Document {
    pub(super) fn grab(&mut self, target: ElementId, is_double: bool) {
        let from = self.pointer.at;
        let holds = |&id: &ElementId| {
            let element = &self.tree[id];
            let is_slider = element.role == Role::Range || SCROLLBARS.contains(&element.tag.as_str());
            is_slider
                || matches!(element.role, Role::Field | Role::Handle)
                || !element.style.is(Property::Drag, Keyword::None)
        };
        let Some(id) = self.tree.ancestors(target).find(holds) else { return };
        self.pointer.grab = match self.tree[id].role {
            Role::Field => {
                self.point_in_field(id, false, is_double);
                (!is_double).then_some(Grab::Selection(id))
            }
            Role::Handle => Some(Grab::Handle {
                from,
                moved: self.handled(id, "move_target"),
                sized: self.handled(id, "size_target"),
            }),
            role if role == Role::Range || self.tree[id].is_part => self.grab_knob(id, target),
            _ => (!self.tree[id].style.is(Property::Drag, Keyword::Block)).then_some(Grab::Element {
                id,
                from,
                has_started: false,
            }),
        };
        if matches!(self.pointer.grab, Some(Grab::Knob { .. })) {
            self.drag();
        }
    }

    fn handled(&self, handle: ElementId, attribute: &str) -> Option<(ElementId, Rect)> {
        let id = match self.tree[handle].attribute(attribute)?.as_str() {
            "#self" => handle,
            "#parent" => self.tree[handle].parent?,
            id => self.find(id)?,
        };
        let (frame, area) = (self.tree[id].frame, self.shared.viewport().area());
        let within = self.offset_parent(id).map_or(area.min, |(parent, _)| self.tree[parent].frame.border.start);
        let style = &self.tree[id].style;
        let shift = Vec2::new(style.number(Property::Left), style.number(Property::Top));
        let size =
            if style.is(Property::BoxSizing, Keyword::BorderBox) { frame.size } else { frame.content_box().size() };
        Some((id, Rect::new(if style.is_absolute() { frame.offset - within } else { shift }, size)))
    }

    fn grab_knob(&mut self, slider: ElementId, target: ElementId) -> Option<Grab> {
        let (axis, knob) = (self.tree[slider].slider_axis(), self.tree[self.tree.part(slider, "sliderbar")?].frame);
        match self.tree[target].tag.as_str() {
            "sliderarrowdec" => self.step_slider(slider, -1.0),
            "sliderarrowinc" => self.step_slider(slider, 1.0),
            "sliderbar" => {
                return Some(Grab::Knob { slider, hold: (self.to_local(slider, self.pointer.at) - knob.offset)[axis] });
            }
            _ => return Some(Grab::Knob { slider, hold: 0.5 * knob.size[axis] }),
        }
        None
    }

    pub(super) fn step_slider(&mut self, slider: ElementId, n_steps: f32) {
        let element = &self.tree[slider];
        match element.parent.filter(|_| element.is_part) {
            Some(owner) => _ = self.scroll_by(owner, Vec2::AXES[element.slider_axis()] * n_steps * self.line_px()),
            None => {
                self.change(slider, element.on_step(element.amount() + f64::from(n_steps) * element.range()[2]).into())
            }
        }
    }

    fn drag_knob(&mut self, slider: ElementId, hold: f32) -> Option<()> {
        let element = self.tree.get(slider)?;
        let [track, knob] =
            ["slidertrack", "sliderbar"].map(|tag| self.tree.part(slider, tag).map(|part| self.tree[part].frame));
        let (axis, track, knob) = (element.slider_axis(), track?, knob?);
        let along = (self.to_local(slider, self.pointer.at) - track.offset)[axis] - hold;
        let fraction = (along / (track.size - knob.size)[axis].max(1.0)).clamp(0.0, 1.0);
        match element.parent.filter(|_| element.is_part) {
            Some(owner) => {
                _ = self.scroll_by(
                    owner,
                    Vec2::AXES[axis] * (fraction * self.tree[owner].frame.scroll_range - self.tree[owner].scroll),
                )
            }
            None => {
                let [min, max, _] = element.range();
                self.change(slider, element.on_step(min + f64::from(fraction) * (max - min)).into());
            }
        }
        Some(())
    }

    fn set_lengths(&mut self, id: ElementId, names: [&str; 2], lengths: Vec2) {
        for (name, length) in names.into_iter().zip((lengths / self.shared.units().px).to_array()) {
            self.set_style(id, name, &format!("{length}px"))
                .unwrap_or_else(|problem| self.shared.problems.add(problem));
        }
    }

    pub(super) fn drag(&mut self) {
        let at = self.pointer.at;
        match self.pointer.grab {
            Some(Grab::Knob { slider, hold }) => _ = self.drag_knob(slider, hold),
            Some(Grab::Selection(field)) if self.tree.holds(field) => self.point_in_field(field, true, false),
            Some(Grab::Handle { from, moved, sized }) => {
                for (is_moved, (id, rect)) in
                    [(false, sized), (true, moved)].into_iter().filter_map(|(is_moved, held)| Some((is_moved, held?)))
                {
                    let Some(element) = self.tree.get(id) else { continue };
                    // Its margins and far insets would fight the handle.
                    if element.style.is_absolute() {
                        ["margin", "inset"]
                            .into_iter()
                            .zip(["0", "auto"])
                            .for_each(|(name, text)| drop(self.set_style(id, name, text)));
                    }
                    let (shift, growth) = if is_moved { (at - from, Vec2::ZERO) } else { (Vec2::ZERO, at - from) };
                    self.set_lengths(id, ["left", "top"], rect.min + shift);
                    self.set_lengths(id, ["width", "height"], (rect.size() + growth).max(Vec2::ZERO));
                }
            }
            Some(Grab::Element { id, from, has_started })
                if has_started || at.distance(from) > DRAG_DP * self.shared.units().dp =>
            {
                if !has_started {
                    self.pointer.grab = Some(Grab::Element { id, from, has_started: true });
                    self.set_state(id, State::DRAG, true);
                    self.dispatch(id, "dragstart", &self.pointer_details(0));
                }
                self.dispatch(id, "drag", &self.pointer_details(0));
            }
            _ => {}
        }
    }

    /// Tells `target` of what is dragged, if that asks for it.
    fn tell_of_drag(&self, target: ElementId, event: &'static str) {
        if let Some(Grab::Element { id, has_started: true, .. }) = self.pointer.grab
            && let Some(dragged) =
                self.tree.get(id).filter(|dragged| id != target && !dragged.style.is(Property::Drag, Keyword::Drag))
        {
            let name = dragged.attribute("data-key").unwrap_or(&dragged.id).clone();
            self.dispatch(target, event, &Details { value: Data::Text(name), ..self.pointer_details(0) });
        }
    }

    pub(super) fn drag_over(&self, target: ElementId, is_over: bool) {
        self.tell_of_drag(target, if is_over { "dragover" } else { "dragout" });
    }

    pub(super) fn end_grab(&mut self, target: Option<ElementId>) -> bool {
        target.into_iter().for_each(|target| self.tell_of_drag(target, "dragdrop"));
        let Some(Grab::Element { id, has_started: true, .. }) = self.pointer.grab.take() else { return false };
        self.set_state(id, State::DRAG, false);
        self.dispatch(id, "dragend", &self.pointer_details(0));
        true
    }
}
