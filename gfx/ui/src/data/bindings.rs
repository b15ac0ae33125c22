//! What `data-*` attributes and `{{ }}` keep up to date. A binding is evaluated only when a variable in it has changed.

use std::fmt::Write;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::evaluate::{Evaluator, gather_variables};
use super::expression::{self, Expression};
use super::model::{Meaning, Scope};
use crate::input::events::{Action, Handler};
use crate::markup::Tag;
use crate::tree::Role;
use crate::{Data, Details, Document, ElementId, Fault, Name};

#[derive(Clone)]
enum Target {
    Text,
    Attribute(Name),
    AttributeIf(Name),
    Class(Name),
    Style(Name),
    If,
    Visible,
    Markup,
    Value,
    Checked,
    /// The tag to repeat, and the names of the item and of its index.
    Loop(Rc<(Rc<Tag>, [Name; 2])>),
}

struct Binding {
    variables: SmallVec<[usize; 2]>,
    element: ElementId,
    target: Target,
    expression: Rc<Expression>,
    last: Data,
    rows: Vec<ElementId>,
}

#[derive(Default)]
pub(crate) struct Bindings {
    /// A loop is before the bindings of its rows.
    all: Vec<Binding>,
    /// The later ones have never been evaluated.
    n_evaluated: usize,
    /// That of the models at the last update.
    revision: u64,
    /// How many there were when the dead were last swept out.
    n_swept: usize,
    /// The rows of a loop share them. True is for text with `{{ }}`.
    expressions: FxHashMap<(Name, bool), Rc<Expression>>,
    text: String,
}

impl Document {
    fn compile(&mut self, id: ElementId, source: &str, is_text: bool) -> Option<Rc<Expression>> {
        let (known, key) = (&mut self.bindings.expressions, (Name::new(source), is_text));
        if known.len() > self.tree.len() + 1000 {
            known.clear();
        }
        if !known.contains_key(&key) {
            let parsed = if is_text { expression::pieces(source) } else { expression::expression(source) };
            let parsed =
                parsed.map_err(|cause| self.shared.problems.report(&self.tree[id].place, Fault::Syntax, cause));
            known.insert(key.clone(), Rc::new(parsed.ok()?));
        }
        known.get(&key).cloned()
    }

    fn bind(&mut self, element: ElementId, target: Target, source: &str) -> Option<Rc<Expression>> {
        let expression = self.compile(element, source, matches!(target, Target::Text))?;
        let mut variables = SmallVec::new();
        gather_variables(
            &expression,
            self.tree[element].scope.as_ref()?,
            &mut self.shared.models.borrow_mut(),
            &mut variables,
        );
        self.bindings.all.push(Binding {
            variables,
            element,
            target,
            expression: expression.clone(),
            last: Data::Null,
            rows: Vec::new(),
        });
        Some(expression)
    }

    /// Follows a tag's `data-model` and `data-alias-*`.
    pub(crate) fn enter_scope(&mut self, id: ElementId, tag: &Tag) {
        if let Some(model) = tag.attribute("data-model") {
            self.tree[id].scope = Some(Rc::new(Scope { model: model.clone(), names: SmallVec::new(), outer: None }));
        }
        for (name, source) in
            tag.attributes.iter().filter_map(|(name, source)| Some((name.strip_prefix("data-alias-")?, source)))
        {
            let Some((scope, expression)) = self.tree[id].scope.clone().zip(self.compile(id, source, false)) else {
                continue;
            };
            gather_variables(&expression, &scope, &mut self.shared.models.borrow_mut(), &mut SmallVec::new());
            let meaning = self.evaluate(id, None, |with| {
                with.address(&expression).map_or_else(|| Meaning::Constant(with.value(&expression)), Meaning::Address)
            });
            self.tree[id].scope = meaning.map(|meaning| scope.with([(name.into(), meaning)]));
        }
    }

    /// Whether the attribute is a binding or a handler.
    pub(crate) fn bind_attribute(&mut self, id: ElementId, name: &str, source: &str) -> bool {
        if let Some(event) = name.strip_prefix("on").filter(|event| crate::EVENTS.contains(event)) {
            self.tree[id].handlers.push(Handler { event: event.into(), action: Action::Command(source.into()) });
            return false;
        }
        let Some(kind) = name.strip_prefix("data-").filter(|_| self.tree[id].scope.is_some()) else { return false };
        let target = match kind.split_once('-').unwrap_or((kind, "")) {
            ("attr", name) => Target::Attribute(name.into()),
            ("attrif", name) => Target::AttributeIf(name.into()),
            ("class", name) => Target::Class(name.into()),
            ("style", name) => Target::Style(name.into()),
            ("if", "") => Target::If,
            ("visible", "") => Target::Visible,
            ("rml", "") => Target::Markup,
            ("value", "") => Target::Value,
            ("checked", "") => Target::Checked,
            ("for", "") => return true,
            ("event", event) => {
                match expression::statements(source) {
                    Ok(statements) => self.tree[id]
                        .handlers
                        .push(Handler { event: event.into(), action: Action::Run(statements.into()) }),
                    Err(cause) => self.shared.problems.report(&self.tree[id].place, Fault::Syntax, cause),
                }
                return true;
            }
            _ => return false,
        };
        let role = self.tree[id].role;
        let writes_back =
            matches!(target, Target::Value | Target::Checked) && (role.is_control() || role == Role::TabSet);
        if let Some(expression) = self.bind(id, target, source).filter(|_| writes_back) {
            let event = if role == Role::TabSet { "tabchange" } else { "change" }.into();
            // First, so that the other handlers see the new value.
            self.tree[id].handlers.insert(0, Handler { event, action: Action::Store(expression) });
        }
        true
    }

    pub(crate) fn bind_text(&mut self, id: ElementId, text: &str) -> bool {
        self.tree[id].scope.is_some() && text.contains("{{") && self.bind(id, Target::Text, text).is_some()
    }

    /// Whether the tag has a `data-for`, and so is not built as it stands.
    pub(crate) fn bind_loop(&mut self, parent: ElementId, tag: &Rc<Tag>) -> bool {
        let Some(source) = tag.attribute("data-for").filter(|_| self.tree[parent].scope.is_some()) else {
            return false;
        };
        let (names, list) = source.split_once(':').unwrap_or(("", source));
        let (item, index) = names.split_once(',').unwrap_or((names, ""));
        let names = [(item.trim(), "it"), (index.trim(), "it_index")]
            .map(|(name, usual)| if name.is_empty() { usual } else { name }.into());
        if let Some(anchor) = self.add_child(parent, "#anchor", Role::Anchor, false) {
            self.tree[anchor].place = tag.place.clone();
            self.bind(anchor, Target::Loop(Rc::new((tag.clone(), names))), list);
        }
        true
    }

    pub(super) fn evaluate<T>(
        &self,
        id: ElementId,
        event: Option<&Details>,
        work: impl FnOnce(&Evaluator) -> T,
    ) -> Option<T> {
        Some(work(&Evaluator {
            models: &self.shared.models.borrow(),
            scope: self.tree.get(id)?.scope.as_ref()?,
            event,
        }))
    }

    pub(crate) fn update_bindings(&mut self) {
        let seen = std::mem::replace(&mut self.bindings.revision, self.shared.models.borrow().revision);
        let (n_old, shared) = (self.bindings.n_evaluated, self.shared.clone());
        let mut index = if seen == self.bindings.revision { n_old } else { 0 };
        while let Some(binding) = self.bindings.all.get(index) {
            if index >= n_old
                || binding.variables.iter().any(|&variable| shared.models.borrow().variables[variable].revision > seen)
            {
                self.update_binding(index, index >= n_old);
            }
            index += 1;
        }
        if self.bindings.all.len() > 2 * self.bindings.n_swept {
            self.bindings.all.retain(|binding| self.tree.holds(binding.element));
            self.bindings.n_swept = self.bindings.all.len();
        }
        self.bindings.n_evaluated = self.bindings.all.len();
    }

    fn update_binding(&mut self, index: usize, is_new: bool) {
        let Binding { element: id, ref expression, ref target, ref variables, .. } = self.bindings.all[index];
        let (expression, target) = (expression.clone(), target.clone());
        if is_new && self.tree.holds(id) {
            self.report_unset(id, variables);
        }
        if let Expression::Pieces(pieces) = &*expression {
            let mut text = std::mem::take(&mut self.bindings.text);
            text.clear();
            if self
                .evaluate(id, None, |with| pieces.iter().try_for_each(|piece| write!(text, "{}", with.value(piece))))
                .is_some()
            {
                self.write_text(id, &text);
            }
            self.bindings.text = text;
            return;
        }
        let Some(value) = self.evaluate(id, None, |with| with.value(&expression)) else { return };
        // The player may have changed a control since.
        let is_compared = !matches!(target, Target::Value | Target::Checked | Target::Loop(_));
        if is_compared && std::mem::replace(&mut self.bindings.all[index].last, value.clone()) == value && !is_new {
            return;
        }
        let mut result = Ok(());
        match target {
            Target::Text => {}
            Target::Attribute(name) => self.set_attribute(id, &name, Some(value.to_text())),
            Target::AttributeIf(name) => self.set_attribute(id, &name, value.is_true().then(Name::default)),
            Target::Class(name) => self.set_class(id, &name, value.is_true()),
            Target::Style(name) => result = self.set_style(id, &name, &value.to_text()),
            Target::If => self.set_displayed(id, value.is_true()),
            Target::Visible => result = self.set_style(id, "visibility", if value.is_true() { "" } else { "hidden" }),
            Target::Markup => result = self.set_markup(id, &value.to_text()),
            // What is typed may be a way to write that number, such as "1.".
            Target::Value if self.tree[id].number("value").map(Data::Number).as_ref() == Some(&value) => {}
            Target::Value => self.set_attribute(id, "value", Some(value.to_text())),
            Target::Checked if self.tree[id].role == Role::Radio => {
                self.set_value(id, &Data::Bool(self.tree[id].attribute("value") == Some(&value.to_text())));
            }
            Target::Checked => self.set_value(id, &value),
            Target::Loop(repeated) => self.repeat(index, &repeated.0, &repeated.1, &value),
        }
        result.unwrap_or_else(|problem| self.shared.problems.add(problem));
    }

    fn report_unset(&self, id: ElementId, variables: &[usize]) {
        let models = self.shared.models.borrow();
        for unset in
            variables.iter().map(|&variable| &models.variables[variable]).filter(|variable| variable.value.is_none())
        {
            let message = format!("the model '{}' has no variable '{}' yet", unset.model, unset.name);
            self.shared.problems.report(&self.tree[id].place, Fault::Missing, message);
        }
    }

    fn repeat(&mut self, index: usize, tag: &Tag, [item, item_index]: &[Name; 2], list: &Data) {
        let binding = &mut self.bindings.all[index];
        let (anchor, expression, mut rows) =
            (binding.element, binding.expression.clone(), std::mem::take(&mut binding.rows));
        let n_items = if let Data::List(items) = list { items.len() } else { 0 };
        let address = self.evaluate(anchor, None, |with| with.address(&expression)).flatten();
        let (Some(parent), Some(scope), Some(address)) =
            (self.tree[anchor].parent, self.tree[anchor].scope.clone(), address)
        else {
            return;
        };
        if rows.len() > n_items {
            let mut doomed = rows.split_off(n_items);
            doomed.sort_unstable();
            self.tree.remove_children(parent, |child, _| doomed.binary_search(&child).is_ok());
        }
        for number in (rows.len()..n_items).map(|row| Data::Number(row as f64)) {
            let mut address = address.clone();
            address.keys.push(number.clone());
            let scope = scope
                .with([(item.clone(), Meaning::Address(address)), (item_index.clone(), Meaning::Constant(number))]);
            let Some(row) = self.build_tag(parent, tag, Some(scope), Some(anchor)) else { break };
            rows.push(row);
        }
        self.bindings.all[index].rows = rows;
    }
}
