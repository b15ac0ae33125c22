//! Form controls, tab sets and scroll bars: their parts, and how their attributes become their state.

use smol_str::format_smolstr;

use crate::css::selectors::State;
use crate::layout::SCROLLBARS;
use crate::markup::{Tag, unescape};
use crate::tree::{Element, Role};
use crate::{Data, Details, Document, ElementId, Name};

const SLIDER_PARTS: [&str; 5] = ["slidertrack", "sliderprogress", "sliderbar", "sliderarrowdec", "sliderarrowinc"];

impl Element {
    pub fn slider_axis(&self) -> usize {
        usize::from(self.tag == SCROLLBARS[1] || self.attribute("orientation").is_some_and(|way| way == "vertical"))
    }

    /// The axis that a progress bar fills along, and whether from its far end.
    pub fn progress_course(&self) -> (usize, bool) {
        let direction = self.attribute("direction").map_or("", Name::as_str);
        (usize::from(matches!(direction, "top" | "bottom")), matches!(direction, "top" | "left"))
    }

    /// Whether a progress bar fills in a circle.
    pub fn is_dial(&self) -> bool {
        self.role == Role::Progress
            && self.attribute("direction").is_some_and(|direction| direction.ends_with("clockwise"))
    }

    /// The least value, the greatest and the step of a slider or a progress bar.
    pub fn range(&self) -> [f64; 3] {
        let (is_slider, min) = (self.role == Role::Range, self.number("min").unwrap_or(0.0));
        let max = self.number("max").unwrap_or(if is_slider { 100.0 } else { 1.0 }).max(min);
        [min, max, self.number("step").filter(|&step| step > 0.0).unwrap_or(f64::from(is_slider))]
    }

    pub fn on_step(&self, value: f64) -> f64 {
        let [min, max, step] = self.range();
        // Rounded again, so that three steps of 0.1 are 0.3.
        let stepped =
            if step > 0.0 { ((min + ((value - min) / step).round() * step) * 1e9).round() / 1e9 } else { value };
        stepped.min(max).max(min)
    }

    pub fn amount(&self) -> f64 {
        self.on_step(self.number("value").unwrap_or(0.0))
    }

    pub fn fraction(&self) -> f32 {
        let [min, max, _] = self.range();
        if max > min { ((self.amount() - min) / (max - min)) as f32 } else { 0.0 }
    }
}

impl Document {
    /// As in RmlUi, an input has its type as a class.
    pub(crate) fn add_type_class(&mut self, id: ElementId) {
        let element = &mut self.tree[id];
        let kind = element.attribute("type").cloned().unwrap_or("text".into());
        if element.tag == "input" && !element.classes.contains(&kind) {
            element.classes.push(kind);
        }
    }

    pub(crate) fn add_parts(&mut self, id: ElementId, tag: &Tag) {
        let role = self.tree[id].role;
        let parts: &[&str] = match role {
            Role::Range => &SLIDER_PARTS,
            Role::Progress => &["fill"],
            Role::Select => &["selectvalue", "selectarrow", "selectbox"],
            Role::Field => &["selection"],
            Role::TabSet => &["tabs", "panels"],
            _ => &[],
        };
        for part in parts {
            self.add_child(id, part, Role::Plain, role != Role::TabSet);
        }
        self.add_type_class(id);
        match role {
            Role::Select | Role::TabSet if !self.choosers.contains(&id) => self.choosers.push(id),
            Role::Field => self.add_editor(id, &unescape(tag.text())),
            _ => {}
        }
    }

    /// Once its content is there.
    pub(crate) fn finish_control(&mut self, id: ElementId) {
        let element = &self.tree[id];
        if element.tag == "input" && matches!(element.role, Role::Button | Role::Submit) && element.children.is_empty()
        {
            self.control_attribute_changed(id, "value");
        }
        if self.tree[id].state.contains(State::DISABLED) {
            self.set_disabled(id, true);
        }
    }

    pub(crate) fn add_scrollbars(&mut self, id: ElementId) {
        let scrolls = [0, 1].map(|axis| {
            self.tree[id].style.scrolls(axis)
                && !self.tree[id].tag.starts_with("scrollbar")
                && !self.tree[id].tag.starts_with("slider")
        });
        for (tag, is_needed) in
            [(SCROLLBARS[0], scrolls[0]), (SCROLLBARS[1], scrolls[1]), ("scrollbarcorner", scrolls[0] && scrolls[1])]
        {
            if is_needed
                && self.tree.part(id, tag).is_none()
                && let Some(bar) = self.add_child(id, tag, Role::Plain, true)
            {
                self.tree[bar].frame.is_left_out = true;
                for part in SLIDER_PARTS.iter().filter(|&&part| SCROLLBARS.contains(&tag) && part != "sliderprogress") {
                    self.add_child(bar, part, Role::Plain, true);
                }
            }
        }
    }

    /// The element that takes a child of this tag, which some controls keep in one of their parts.
    pub(crate) fn holder(&self, parent: ElementId, tag: &str) -> ElementId {
        let holder = match (self.tree[parent].role, tag) {
            (Role::Select, _) => self.tree.part(parent, "selectbox"),
            (Role::TabSet, "tab" | "panel") => self.tree[parent].children.get(usize::from(tag == "panel")).copied(),
            _ => None,
        };
        holder.unwrap_or(parent)
    }

    /// The options of a select, or the tabs or panels of a tab set.
    pub(crate) fn choices(&self, id: ElementId, tag: &'static str) -> impl Iterator<Item = ElementId> {
        self.tree[self.holder(id, tag)].children.iter().copied().filter(move |&child| self.tree[child].tag == tag)
    }

    pub(crate) fn set_disabled(&mut self, id: ElementId, is_disabled: bool) {
        self.set_state(id, State::DISABLED, is_disabled);
        for index in 0..self.tree[id].children.len() {
            let child = self.tree[id].children[index];
            self.set_state(
                child,
                State::DISABLED,
                if self.tree[child].is_part { is_disabled } else { self.tree[child].attribute("disabled").is_some() },
            );
        }
    }

    pub(crate) fn is_disabled(&self, id: ElementId) -> bool {
        self.tree.ancestors(id).any(|id| self.tree[id].state.contains(State::DISABLED))
    }

    pub(crate) fn control_attribute_changed(&mut self, id: ElementId, name: &str) {
        let element = &self.tree[id];
        match (element.role, name) {
            (Role::Checkbox | Role::Radio, "checked") => self.follow_checked(id),
            (Role::Field, "value" | "placeholder") => self.show_field(id),
            (Role::Button | Role::Submit, "value")
                if element.tag == "input" && (element.is_styled || element.children.is_empty()) =>
            {
                if let Some(label) = element.attribute("value").cloned() {
                    self.set_text(id, &label);
                }
            }
            // Its size stays, so only its parts move.
            (Role::Range | Role::Progress, "value") if element.is_styled => self.loosen_parts(id),
            (Role::Select | Role::TabSet, _) => self.tree.mark_layout(id),
            (role, _) if role.is_replaced() => self.tree.mark_layout(id),
            _ => {}
        }
    }

    pub(crate) fn loosen_parts(&mut self, id: ElementId) {
        // A hidden document is not refreshed, and must not gather these without end.
        if self.loose_parts.len() < self.tree.len() {
            self.loose_parts.push(id);
        } else {
            self.tree.mark_layout(id);
        }
    }

    fn follow_checked(&mut self, id: ElementId) {
        let is_checked = self.tree[id].attribute("checked").is_some();
        self.set_state(id, State::CHECKED, is_checked);
        if is_checked && self.tree[id].role == Role::Radio {
            let name = self.tree[id].attribute("name");
            let is_rival = |&other: &ElementId| {
                other != id && self.tree[other].role == Role::Radio && self.tree[other].attribute("name") == name
            };
            let group = self.tree.nearest(id, Role::Form).unwrap_or(self.tree.root);
            for rival in self.tree.descendants(group).filter(is_rival).collect::<Vec<_>>() {
                self.set_attribute(rival, "checked", None);
            }
        }
    }

    fn option_value(&self, option: ElementId) -> Name {
        self.tree[option].attribute("value").cloned().unwrap_or_else(|| self.text(option).into())
    }

    pub(crate) fn chosen(&self, id: ElementId) -> Option<ElementId> {
        if self.tree[id].role == Role::TabSet {
            return self.choices(id, "tab").nth(self.tree[id].number("value").unwrap_or(0.0) as usize);
        }
        let by_value = self.tree[id]
            .attribute("value")
            .and_then(|value| self.choices(id, "option").find(|&option| self.option_value(option) == *value));
        let marked = || self.choices(id, "option").find(|&option| self.tree[option].attribute("selected").is_some());
        by_value.or_else(marked).or_else(|| self.choices(id, "option").next())
    }

    /// Shows what a select or a tab set has chosen.
    pub(crate) fn show_choice(&mut self, id: ElementId) {
        let (chosen, is_select) = (self.chosen(id), self.tree[id].role == Role::Select);
        let (tags, state): (&[_], _) =
            if is_select { (&["option"], State::CHECKED) } else { (&["tab", "panel"], State::SELECTED) };
        let index = self.choices(id, tags[0]).position(|choice| Some(choice) == chosen);
        for tag in tags {
            let is_wrong =
                |&(at, choice): &(usize, ElementId)| self.tree[choice].state.contains(state) != (Some(at) == index);
            for (at, choice) in self.choices(id, tag).enumerate().filter(is_wrong).collect::<Vec<_>>() {
                self.set_state(choice, state, Some(at) == index);
            }
        }
        let Some(shown) = self.tree.part(id, "selectvalue") else { return };
        let markup = chosen.map(|option| self.markup(option)).unwrap_or_default();
        if self.store_attribute(shown, "#shown", Some(markup.as_str().into())) {
            self.tree[shown].scope = None;
            self.set_markup(shown, &markup).unwrap_or_else(|problem| self.shared.problems.add(problem));
            for copy in self.tree.descendants(shown).collect::<Vec<_>>() {
                self.set_attribute(copy, "id", None);
            }
        }
    }

    /// A box or radio button gives whether it is checked, a slider, progress bar or tab set a number, the rest text.
    pub fn value(&self, id: ElementId) -> Data {
        let element = &self.tree[id];
        match element.role {
            Role::Checkbox | Role::Radio => Data::Bool(element.state.contains(State::CHECKED)),
            Role::Range | Role::Progress => Data::Number(element.amount()),
            Role::TabSet => Data::Number(element.number("value").unwrap_or(0.0)),
            Role::Select => Data::Text(self.chosen(id).map(|option| self.option_value(option)).unwrap_or_default()),
            _ => Data::Text(element.attribute("value").cloned().unwrap_or_default()),
        }
    }

    /// Takes what `value` gives, and sends no `change`.
    pub fn set_value(&mut self, id: ElementId, value: &Data) {
        match (self.tree[id].role, value) {
            (Role::Checkbox | Role::Radio, _) => self.set_attribute(id, "checked", value.is_true().then(Name::default)),
            (Role::Range | Role::Progress, Data::Number(number)) => {
                self.set_attribute(id, "value", Some(format_smolstr!("{}", *number as f32)))
            }
            _ => self.set_attribute(id, "value", Some(value.to_text())),
        }
    }

    /// The player changed it.
    pub(crate) fn change(&mut self, id: ElementId, value: Data) {
        let before = self.value(id);
        self.set_value(id, &value);
        let value = self.value(id);
        if value != before {
            self.dispatch(
                id,
                if self.tree[id].role == Role::TabSet { "tabchange" } else { "change" },
                &Details::of(value),
            );
        }
    }

    pub(crate) fn choose(&mut self, id: ElementId, choice: ElementId) {
        let index = self.choices(id, "tab").position(|tab| tab == choice);
        self.change(
            id,
            index.map_or_else(|| Data::Text(self.option_value(choice)), |index| Data::Number(index as f64)),
        );
    }

    pub(crate) fn set_list_open(&mut self, id: ElementId, is_open: bool) {
        for part in ["selectbox", "selectarrow"].map(|tag| self.tree.part(id, tag)).into_iter().flatten() {
            self.set_state(part, State::CHECKED, is_open);
        }
        self.open_list = is_open.then_some(id);
        self.to_reveal = self.chosen(id).filter(|_| is_open);
        self.tree.mark_layout(id);
    }

    pub(crate) fn submit(&mut self, from: ElementId) {
        let Some(form) = self.tree.nearest(from, Role::Form) else { return };
        let entry = |id: ElementId| {
            let element = &self.tree[id];
            let name = element.attribute("name").filter(|_| element.role.is_control() && !self.is_disabled(id))?;
            let own_value = || Data::Text(element.attribute("value").cloned().unwrap_or("on".into()));
            let value = match element.role {
                Role::Checkbox | Role::Radio => element.state.contains(State::CHECKED).then(own_value)?,
                Role::Button | Role::Submit => (id == from).then(own_value)?,
                _ => self.value(id),
            };
            Some((name.clone(), value))
        };
        let entries: Vec<_> = self.tree.descendants(form).filter_map(entry).collect();
        self.dispatch(form, "submit", &Details::of(Data::Map(entries.into())));
    }
}
