//! The values of a model, and how they turn into each other.

use std::fmt::{self, Write};
use std::rc::Rc;

use smol_str::format_smolstr;

use crate::Name;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Data {
    #[default]
    Null,
    Bool(bool),
    Number(f64),
    Text(Name),
    List(Rc<[Data]>),
    Map(Rc<[(Name, Data)]>),
}

impl Data {
    pub fn is_true(&self) -> bool {
        match self {
            Self::Null => false,
            Self::Bool(is_true) => *is_true,
            Self::Number(number) => *number != 0.0 && !number.is_nan(),
            Self::Text(text) => !matches!(text.as_str(), "" | "0" | "false"),
            Self::List(_) | Self::Map(_) => true,
        }
    }

    pub fn to_number(&self) -> f64 {
        match self {
            Self::Bool(is_true) => f64::from(*is_true),
            Self::Number(number) => *number,
            Self::Text(text) => text.trim().parse().unwrap_or(0.0),
            _ => 0.0,
        }
    }

    pub fn to_text(&self) -> Name {
        if let Self::Text(text) = self { text.clone() } else { format_smolstr!("{self}") }
    }

    /// An item, a member, or a list's `size`.
    pub(crate) fn child(&self, key: &Self) -> Self {
        match (self, key) {
            (Self::List(items), Self::Text(name)) if name == "size" => Self::Number(items.len() as f64),
            (Self::List(items), &Self::Number(index)) if index >= 0.0 => {
                items.get(index as usize).cloned().unwrap_or_default()
            }
            (Self::Map(members), _) => {
                let name = key.to_text();
                members.iter().find(|member| member.0 == name).map(|member| member.1.clone()).unwrap_or_default()
            }
            _ => Self::Null,
        }
    }

    pub(crate) fn child_mut(&mut self, key: &Self) -> Option<&mut Self> {
        match (self, key) {
            (Self::List(items), &Self::Number(index)) if index >= 0.0 => Rc::make_mut(items).get_mut(index as usize),
            (Self::Map(members), _) => {
                Rc::make_mut(members).iter_mut().find(|member| member.0 == key.to_text()).map(|member| &mut member.1)
            }
            _ => None,
        }
    }
}

/// As RmlUi shows them: a number has up to three decimals, and true is 1.
impl fmt::Display for Data {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bool(is_true) => out.write_char(if *is_true { '1' } else { '0' }),
            Self::Number(number) if number.fract() == 0.0 && number.abs() < 1e15 => write!(out, "{}", *number as i64),
            Self::Number(number) => write!(out, "{}", (number * 1000.0).round() / 1000.0 + 0.0),
            Self::Text(text) => out.write_str(text),
            Self::Null | Self::List(_) | Self::Map(_) => Ok(()),
        }
    }
}

impl From<f64> for Data {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<&str> for Data {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}
