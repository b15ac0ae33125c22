//! A shader's parameters: their types, their places among a use's values, and the WGSL that reads them.

use std::fmt::Write;
use std::ops::Range;

use sente_kernel::{Color, Result, error};

use super::Shading;

/// Numbers in all, so a colour counts as four.
pub const MAX_PARAM_VALUES: usize = 28;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ParamKind {
    Number,
    Flag,
    /// Of two to four numbers.
    Vector(usize),
    Color,
}

#[derive(Clone, Debug)]
pub struct Param {
    pub name: String,
    pub kind: ParamKind,
    pub default: [f32; 4],
}

impl ParamKind {
    pub fn n_values(self) -> usize {
        match self {
            Self::Number | Self::Flag => 1,
            Self::Vector(n_values) => n_values,
            Self::Color => 4,
        }
    }
}

impl Param {
    pub fn number(name: &str, default: f32) -> Self {
        Self { name: name.to_owned(), kind: ParamKind::Number, default: [default, 0.0, 0.0, 0.0] }
    }

    pub fn vector(name: &str, values: &[f32]) -> Self {
        let default = std::array::from_fn(|at| values.get(at).copied().unwrap_or(0.0));
        Self { name: name.to_owned(), kind: ParamKind::Vector(values.len()), default }
    }

    pub fn color(name: &str, default: Color) -> Self {
        Self { name: name.to_owned(), kind: ParamKind::Color, default: default.to_unit() }
    }

    /// Those of a shader that declares none.
    pub fn usual() -> Vec<Self> {
        let [p1, p2, p3] = ["p1", "p2", "p3"].map(|name| Self::number(name, 0.0));
        vec![p1, p2, p3, Self::color("color", Color::WHITE)]
    }
}

fn placed(params: &[Param]) -> impl Iterator<Item = (&Param, Range<usize>)> {
    params.iter().scan(0, |end, param| {
        let start = std::mem::replace(end, *end + param.kind.n_values());
        Some((param, start..*end))
    })
}

pub(super) fn check(params: &[Param]) -> Result<()> {
    let n_values: usize = params.iter().map(|param| param.kind.n_values()).sum();
    if n_values > MAX_PARAM_VALUES {
        return Err(error!(Limit, "the parameters hold {n_values} numbers, and the limit is {MAX_PARAM_VALUES}"));
    }
    let is_word = |name: &str| name.starts_with(char::is_alphabetic) && name.chars().all(super::source::is_in_word);
    match params.iter().find(|param| !is_word(&param.name)) {
        Some(Param { name, .. }) => Err(error!(BadArgument, "'{name}' cannot be the name of a shader's parameter")),
        None => Ok(()),
    }
}

pub(super) fn defaults(params: &[Param]) -> [f32; MAX_PARAM_VALUES] {
    let mut values = [0.0; MAX_PARAM_VALUES];
    placed(params).for_each(|(param, place)| values[place.clone()].copy_from_slice(&param.default[..place.len()]));
    values
}

/// Declares `params`, and the function that fills it from a row of the table.
pub(super) fn wgsl(params: &[Param]) -> String {
    let (mut fields, mut reads) = (String::new(), String::new());
    for (Param { name, kind, .. }, place) in placed(params) {
        let kind = match kind {
            ParamKind::Number => "f32".to_owned(),
            ParamKind::Flag => "bool".to_owned(),
            _ => format!("vec{}f", place.len()),
        };
        let values: Vec<_> = place.map(|at| format!("sente_values(row, {}u)[{}]", at / 4, at % 4)).collect();
        _ = write!(fields, "{name}: {kind}, ");
        _ = write!(reads, "params.{name} = {kind}({}); ", values.join(", "));
    }
    format!(
        "\nstruct Params {{ {fields}sente_end: f32 }}\nvar<private> params: Params;\n\
         fn sente_read_params(row: u32) {{ {reads}}}\n"
    )
}

impl Shading {
    /// The kind and the values of one of `params`, which are its shader's.
    pub fn value_mut(&mut self, params: &[Param], name: &str) -> Option<(ParamKind, &mut [f32])> {
        placed(params).find(|(param, _)| param.name == name).map(|(param, place)| (param.kind, &mut self.values[place]))
    }

    /// After its shader was defined again: keeps each value that was set and still has its name and kind.
    pub fn carry_over(&mut self, old: &[Param], new: &[Param]) {
        let values = std::mem::replace(&mut self.values, defaults(new));
        for (param, place) in placed(old).filter(|(param, place)| values[place.clone()] != param.default[..place.len()])
        {
            if let Some((_, value)) = self.value_mut(new, &param.name).filter(|(kind, _)| *kind == param.kind) {
                value.copy_from_slice(&values[place]);
            }
        }
    }

    pub(crate) fn towards(&self, to: &Self, share: f32) -> Self {
        Self { values: std::array::from_fn(|at| self.values[at] + (to.values[at] - self.values[at]) * share), ..*to }
    }
}
