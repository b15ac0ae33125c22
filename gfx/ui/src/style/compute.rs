//! One element's declarations to its computed style.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{INITIAL, Style};
use crate::css::declarations::{self, Declaration, substitute};
use crate::css::properties::{BORDER_WIDTH, Effect, PROPERTIES, Property};
use crate::css::values::{Amount, Keyword, Unit, Units, Value};
use crate::limits::MAX_FONT_PX;
use crate::shared::Shared;
use crate::{Fault, Name, Place};

const FONT: [Property; 4] = [Property::FontFamily, Property::FontStyle, Property::FontWeight, Property::FontSize];

/// What an element's values are worked out against.
pub(super) struct Context<'a> {
    pub shared: &'a Shared,
    pub parent: &'a Style,
    /// Its `em` is the parent's.
    pub units: Units,
    pub place: &'a Place,
}

impl Context<'_> {
    /// `declarations` come weakest first.
    pub fn compute<'a>(&self, declarations: impl Iterator<Item = &'a Declaration> + Clone) -> Style {
        let variables = self.variables(declarations.clone());
        let values = INITIAL.with(|initial| {
            std::array::from_fn(|index| {
                let is_inherited = PROPERTIES[index].definition().effect.contains(Effect::INHERITED);
                if is_inherited { self.parent } else { initial }.values[index].clone()
            })
        });
        let mut style =
            Style { font: self.parent.font, values, variables: variables.clone(), inherits_by_keyword: false };
        let mut declared = 0u128;
        for declaration in declarations {
            self.each_value(declaration, variables.as_deref(), |property, value| {
                declared |= 1 << property as u32;
                style.inherits_by_keyword |= *value == Value::Keyword(Keyword::Inherit);
                style.values[property as usize] = value.clone();
            });
        }
        // Other lengths may count in its `em`.
        let size = Property::FontSize;
        if declared & 1 << size as u32 != 0 {
            style.values[size as usize] = self.resolve(size, style.get(size), 0.0);
        }
        declared &= !(1 << size as u32);
        while declared != 0 {
            let property = PROPERTIES[declared.trailing_zeros() as usize];
            style.values[property as usize] = self.resolve(property, style.get(property), style.number(size));
            declared &= declared - 1;
        }
        style
    }

    /// Calls `take` with what a declaration sets, once its variables are filled in.
    pub fn each_value(
        &self,
        declaration: &Declaration,
        variables: Option<&FxHashMap<Name, Name>>,
        mut take: impl FnMut(Property, &Value),
    ) {
        match declaration {
            Declaration::Value(property, value) => take(*property, value),
            Declaration::Variable(_) => {}
            Declaration::Pending(pending) => {
                let message = || format!("'{}' needs a variable that has no usable value", pending.text);
                let text = substitute(&pending.text, &|name| variables?.get(name).map(Name::as_str));
                let text = text.ok_or_else(|| pending.place.problem(Fault::Missing, message()));
                match text.and_then(|text| declarations::values(&pending.name, &text, &pending.place)) {
                    Ok(values) => values.iter().for_each(|(property, value)| take(*property, value)),
                    Err(problem) => self.shared.problems.add(problem),
                }
            }
        }
    }

    fn variables<'a>(&self, declarations: impl Iterator<Item = &'a Declaration>) -> Option<Rc<FxHashMap<Name, Name>>> {
        let own = declarations.filter_map(|declaration| match declaration {
            Declaration::Variable(variable) => Some((variable.name.as_str(), variable.text.as_str())),
            _ => None,
        });
        let (own, inherited) = (own.collect::<FxHashMap<_, _>>(), self.parent.variables.as_deref());
        if own.is_empty() {
            return self.parent.variables.clone();
        }
        let look_up = |name: &str| own.get(name).copied().or_else(|| inherited?.get(name).map(Name::as_str));
        let mut all = inherited.cloned().unwrap_or_default();
        for (&name, text) in &own {
            match substitute(text, &look_up) {
                Some(text) => all.insert(name.into(), text.into()),
                None => all.remove(name),
            };
        }
        Some(Rc::new(all))
    }

    pub fn resolve(&self, property: Property, value: &Value, em: f32) -> Value {
        let units = if property == Property::FontSize { self.units } else { Units { em, ..self.units } };
        match (property, value) {
            (_, Value::Keyword(Keyword::Inherit)) => self.parent.get(property).clone(),
            (Property::FontSize | Property::LineHeight, &Value::Amount(amount)) if amount.1 != Unit::Number => {
                Value::px(units.resolve(amount, units.em).max(0.0))
            }
            (_, &Value::Amount(amount)) if BORDER_WIDTH.contains(&property) => {
                let width = units.length(amount);
                Value::px(if width > 0.0 { width.round().max(1.0) } else { 0.0 })
            }
            (_, &Value::Amount(amount)) if amount.is_length() => Value::px(units.length(amount)),
            (Property::FontWeight, Value::Keyword(weight)) => {
                Value::Amount(Amount(if *weight == Keyword::Bold { 700.0 } else { 400.0 }, Unit::Number))
            }
            _ => value.clone(),
        }
    }

    /// `old` is the style that the element had.
    pub fn choose_font(&self, style: &mut Style, old: &Style) {
        let is_like =
            |other: &&Style| other.font.size_px > 0.0 && FONT.iter().all(|&one| other.get(one) == style.get(one));
        if let Some(font) = [self.parent, old].into_iter().find(is_like).map(|other| other.font) {
            style.font = font;
            return;
        }
        let fonts = self.shared.fonts.borrow();
        let families = style.text(Property::FontFamily).map_or("", Name::as_str);
        let weight = style.length(Property::FontWeight, None).unwrap_or(400.0);
        let size_px = style.number(Property::FontSize).min(MAX_FONT_PX);
        let (font, is_found) = fonts.choose(families, weight, style.is(Property::FontStyle, Keyword::Italic), size_px);
        if !is_found {
            let message = format!("the font '{families}' is not loaded, so the built-in one stands in");
            self.shared.problems.report(self.place, Fault::Missing, message);
        }
        style.font = font;
    }
}
