//! What an expression comes to, and which variables it reads.

use smallvec::SmallVec;
use smol_str::format_smolstr;

use super::expression::Expression;
use super::model::{Address, Meaning, Models, Scope};
use crate::{Data, Details};

const MAX_DECIMALS: f64 = 20.0;

pub(crate) struct Evaluator<'a> {
    pub models: &'a Models,
    pub scope: &'a Scope,
    /// What `ev` stands for.
    pub event: Option<&'a Details>,
}

impl Evaluator<'_> {
    pub fn value(&self, expression: &Expression) -> Data {
        match expression {
            Expression::Literal(value) => value.clone(),
            Expression::Name(name) => match (self.scope.meaning(name), self.event) {
                (Some(Meaning::Constant(value)), _) => value.clone(),
                (_, Some(event)) if name == "ev" => event.to_data(),
                _ => self.address(expression).map(|address| self.models.read(&address)).unwrap_or_default(),
            },
            Expression::Child(pair) => self.value(&pair[0]).child(&self.value(&pair[1])),
            Expression::Not(inner) => Data::Bool(!self.value(inner).is_true()),
            Expression::Binary(operator, pair) => binary(operator, self.value(&pair[0]), self.value(&pair[1])),
            Expression::Choice(three) => self.value(&three[if self.value(&three[0]).is_true() { 1 } else { 2 }]),
            Expression::Call(name, arguments) => call(
                name,
                [0, 1, 2].map(|index| arguments.get(index).map(|argument| self.value(argument)).unwrap_or_default()),
            ),
            Expression::Pieces(pieces) => {
                let texts: SmallVec<[_; 8]> = pieces.iter().map(|piece| self.value(piece).to_text()).collect();
                Data::Text(texts.iter().map(|text| text.as_str()).collect())
            }
        }
    }

    /// None for what cannot be assigned to.
    pub fn address(&self, expression: &Expression) -> Option<Address> {
        match expression {
            Expression::Name(name) => match self.scope.meaning(name) {
                Some(Meaning::Address(address)) => Some(address.clone()),
                Some(Meaning::Constant(_)) => None,
                None => Some(Address { variable: self.models.find(&self.scope.model, name)?, keys: SmallVec::new() }),
            },
            Expression::Child(pair) => {
                let mut address = self.address(&pair[0])?;
                address.keys.push(self.value(&pair[1]));
                Some(address)
            }
            _ => None,
        }
    }
}

/// Adds the variables that an expression names, and makes those that the models lack.
pub(crate) fn gather_variables(
    expression: &Expression,
    scope: &Scope,
    models: &mut Models,
    found: &mut SmallVec<[usize; 2]>,
) {
    let inner: &[Expression] = match expression {
        Expression::Name(name) => {
            return found.extend(match scope.meaning(name) {
                Some(Meaning::Address(address)) => Some(address.variable),
                Some(Meaning::Constant(_)) => None,
                None => Some(models.find_or_add(&scope.model, name)),
            });
        }
        Expression::Literal(_) => &[],
        Expression::Not(inner) => std::slice::from_ref(inner),
        Expression::Child(pair) | Expression::Binary(_, pair) => &pair[..],
        Expression::Choice(three) => &three[..],
        Expression::Call(_, inner) | Expression::Pieces(inner) => inner,
    };
    inner.iter().for_each(|inner| gather_variables(inner, scope, models, found));
}

fn binary(operator: &str, left: Data, right: Data) -> Data {
    let has_text = matches!(left, Data::Text(_)) || matches!(right, Data::Text(_));
    let (a, b) = (left.to_number(), right.to_number());
    let is_equal = || if has_text { left.to_text() == right.to_text() } else { a == b };
    Data::Bool(match operator {
        "+" if has_text => return Data::Text(format_smolstr!("{left}{right}")),
        "+" => return (a + b).into(),
        "-" => return (a - b).into(),
        "*" => return (a * b).into(),
        "/" => return (a / b).into(),
        "&&" => left.is_true() && right.is_true(),
        "||" => left.is_true() || right.is_true(),
        "==" => is_equal(),
        "!=" => !is_equal(),
        "<" => a < b,
        "<=" => a <= b,
        ">" => a > b,
        _ => a >= b,
    })
}

fn call(name: &str, [value, n_decimals, trims]: [Data; 3]) -> Data {
    match name {
        "to_lower" => Data::Text(value.to_text().chars().flat_map(char::to_lowercase).collect()),
        "to_upper" => Data::Text(value.to_text().chars().flat_map(char::to_uppercase).collect()),
        "round" => (value.to_number() + 0.5).floor().into(),
        _ => {
            let text = format_smolstr!("{:.*}", n_decimals.to_number().min(MAX_DECIMALS) as usize, value.to_number());
            if trims.is_true() && text.contains('.') {
                text.trim_end_matches('0').trim_end_matches('.').into()
            } else {
                Data::Text(text)
            }
        }
    }
}
