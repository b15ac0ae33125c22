//! `name: value` to the values of single properties.

use std::rc::Rc;

use smallvec::SmallVec;

use super::color::color;
use super::parts::{self, Part};
use super::properties::{Property, Spread, Takes, longhands, shorthand};
use super::values::{Amount, Compound, Keyword, Unit, Value};
use crate::limits::{MAX_NESTING, MAX_VALUE_BYTES};
use crate::{Fault, Name, Place, Problem};

#[derive(Clone, Debug, PartialEq)]
pub enum Declaration {
    Value(Property, Value),
    /// `--name: text`.
    Variable(Rc<Unparsed>),
    /// Has a `var()`, so each element reads it afresh.
    Pending(Rc<Unparsed>),
}

impl Declaration {
    pub fn sets(&self, property: Property) -> bool {
        match self {
            Self::Value(own, _) => *own == property,
            Self::Variable(_) => false,
            Self::Pending(pending) => longhands(&pending.name).contains(&property),
        }
    }

    /// Whether writing `name` anew replaces this.
    pub fn is_replaced_by(&self, name: &str) -> bool {
        match self {
            Self::Value(property, _) => longhands(name).contains(property),
            Self::Variable(unparsed) | Self::Pending(unparsed) => unparsed.name == name,
        }
    }
}

#[derive(Debug, PartialEq)]
pub struct Unparsed {
    pub name: Name,
    pub text: Name,
    pub place: Place,
}

pub type Declarations = SmallVec<[Declaration; 4]>;
pub type Values = SmallVec<[(Property, Value); 4]>;

pub fn parse(name: &str, text: &str, place: &Place) -> Result<Declarations, Problem> {
    let unparsed = |name: &str| Rc::new(Unparsed { name: name.into(), text: text.trim().into(), place: place.clone() });
    if name.starts_with("--") {
        return Ok([Declaration::Variable(unparsed(name))].into_iter().collect());
    }
    if name.bytes().any(|byte| byte.is_ascii_uppercase()) {
        return parse(&name.to_ascii_lowercase(), text, place);
    }
    if text.contains("var(") && !longhands(name).is_empty() {
        return Ok([Declaration::Pending(unparsed(name))].into_iter().collect());
    }
    Ok(values(name, text, place)?.into_iter().map(|(property, value)| Declaration::Value(property, value)).collect())
}

pub fn values(name: &str, text: &str, place: &Place) -> Result<Values, Problem> {
    let properties = longhands(name);
    if properties.is_empty() {
        return Err(place.problem(Fault::Unsupported, format!("the property {name} is not supported")));
    }
    if text.len() > MAX_VALUE_BYTES {
        return Err(place.problem(Fault::Limit, format!("the value of {name} is over {MAX_VALUE_BYTES} bytes")));
    }
    let values =
        parts::split(text).filter(|parts| !parts.is_empty()).and_then(|parts| match (&parts[..], properties) {
            ([part], _) if part.is("inherit") => {
                Some(properties.iter().map(|&property| (property, Value::Keyword(Keyword::Inherit))).collect())
            }
            (parts, &[property]) => Some([(property, value(property, parts, place)?)].into_iter().collect()),
            (parts, _) => spread(shorthand(name)?.0, properties, parts, place),
        });
    values.ok_or_else(|| place.problem(Fault::Unsupported, format!("{name} cannot be '{}'", text.trim())))
}

fn value(property: Property, parts: &[Part], place: &Place) -> Option<Value> {
    let definition = property.definition();
    let compound = |compound| Value::Compound(Rc::new(compound));
    let only = if let [part] = parts { Some(part) } else { None };
    if let Some(keyword) = definition.keywords.iter().find(|word| only.is_some_and(|part| part.is(word.name()))) {
        return Some(Value::Keyword(*keyword));
    }
    let number = || only?.of(Unit::Number).map(|number| Amount(number, Unit::Number));
    match definition.takes {
        Takes::Nothing => None,
        Takes::Number => number().map(Value::Amount),
        Takes::Length => only?.length().map(Value::Amount),
        Takes::Extent => only?.length_or_percent().map(Value::Amount),
        Takes::Multiple => number().or_else(|| only?.length_or_percent()).map(Value::Amount),
        Takes::Color => color(only?).map(Value::Color),
        Takes::Text => Some(compound(Compound::Text(joined(parts)?))),
        Takes::Target => Some(compound(Compound::Text(only?.word()?.strip_prefix('#')?.into()))),
        Takes::List(read) => read(parts, place).map(compound),
    }
}

/// Words with one space between them, and commas as they are.
pub fn joined(parts: &[Part]) -> Option<Name> {
    let word = |part: &Part| match part {
        Part::Comma => Some(",".to_owned()),
        Part::Amount(Amount(number, Unit::Number)) => Some(number.to_string()),
        _ => part.text().map(Name::to_string),
    };
    Some(parts.iter().map(word).collect::<Option<Vec<_>>>()?.join(" ").into())
}

fn spread(how: Spread, properties: &[Property], parts: &[Part], place: &Place) -> Option<Values> {
    let pair = |property: Property, parts: &[Part]| Some((property, value(property, parts, place)?));
    let mut values = Values::new();
    match how {
        Spread::Around if parts.len() > properties.len() => return None,
        Spread::Around => {
            for (side, &property) in properties.iter().enumerate() {
                let index = [side, side % 2, 0].into_iter().find(|&index| index < parts.len())?;
                values.push(pair(property, &parts[index..=index])?);
            }
        }
        Spread::Everywhere => {
            for part in parts.iter().filter(|part| !part.is("solid")) {
                let part = [if part.is("none") { Part::Amount(Amount::default()) } else { part.clone() }];
                let n_before = values.len();
                values.extend(properties.iter().filter_map(|&property| pair(property, &part)));
                values.get(n_before)?;
            }
        }
        Spread::Fitting => {
            for index in 0..parts.len() {
                let mut free = properties.iter().filter(|&&property| values.iter().all(|set| set.0 != property));
                let found = free.find_map(|&property| pair(property, &parts[index..=index]))?;
                if found.0 == Property::FontFamily {
                    values.push(pair(found.0, &parts[index..])?);
                    break;
                }
                values.push(found);
            }
        }
        Spread::Flex => {
            let is_none = matches!(parts, [part] if part.is("none"));
            let factor = Value::Amount(Amount(if is_none { 0.0 } else { 1.0 }, Unit::Number));
            let basis = if is_none { Value::Keyword(Keyword::Auto) } else { Value::px(0.0) };
            values.extend(properties.iter().copied().zip([factor.clone(), factor, basis]));
            values.extend(spread(Spread::Fitting, properties, if is_none { &[] } else { parts }, place)?);
        }
    }
    Some(values)
}

/// Fills in each `var(--name, fallback)`. None if a variable has no value, names itself, or grows past the limit.
pub fn substitute<'a>(text: &str, look_up: &impl Fn(&str) -> Option<&'a str>) -> Option<String> {
    let (mut filled, mut n_left) = (String::new(), MAX_VALUE_BYTES);
    fill(text, look_up, &mut filled, 0, &mut n_left).map(|()| filled)
}

fn fill<'a>(
    mut text: &str,
    look_up: &impl Fn(&str) -> Option<&'a str>,
    filled: &mut String,
    depth: usize,
    n_left: &mut usize,
) -> Option<()> {
    *n_left = n_left.checked_sub(text.len() + 1).filter(|_| depth < MAX_NESTING)?;
    while let Some((before, rest)) = text.split_once("var(") {
        let mut n_open = 1;
        let end = rest.find(|character| {
            n_open += i32::from(character == '(') - i32::from(character == ')');
            n_open == 0
        })?;
        let (name, fallback) = rest[..end].split_once(',').map_or((&rest[..end], None), |both| (both.0, Some(both.1)));
        filled.push_str(before);
        fill(look_up(name.trim()).or(fallback)?, look_up, filled, depth + 1, n_left)?;
        text = &rest[end + 1..];
    }
    filled.push_str(text);
    Some(())
}
