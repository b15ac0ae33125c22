//! `@media` queries.

use super::parts::{self, Part};
use super::values::{Amount, Unit, Units};
use crate::Name;

#[derive(Clone, Debug)]
enum Test {
    /// `width`, `height`, `resolution` or `aspect-ratio`, with the sign that it may differ by, or 0 for neither.
    Measure {
        name: Name,
        side: f32,
        wanted: Amount,
    },
    Landscape(bool),
    Theme(Name),
}

#[derive(Clone, Debug)]
pub struct Query {
    tests: Vec<Test>,
    is_negated: bool,
}

impl Query {
    pub fn parse(text: &str) -> Option<Self> {
        let negated = text.trim().strip_prefix("not");
        let mut tests = Vec::new();
        for clause in negated.unwrap_or(text).split(')').map(str::trim).filter(|clause| !clause.is_empty()) {
            let clause = if tests.is_empty() { clause } else { clause.strip_prefix("and")?.trim() };
            let (name, value) = clause.strip_prefix('(')?.split_once(':')?;
            tests.push(test(name.trim(), value.trim())?);
        }
        Some(Self { tests, is_negated: negated.is_some() })
    }

    pub fn holds(&self, units: &Units, themes: &[Name]) -> bool {
        let size = units.viewport;
        let passes = |test: &Test| match test {
            Test::Landscape(is_wanted) => (size.x > size.y) == *is_wanted,
            Test::Theme(name) => themes.contains(name),
            Test::Measure { name, side, wanted } => {
                let actual = match name.as_str() {
                    "width" => size.x,
                    "height" => size.y,
                    "resolution" => units.dp,
                    _ => size.x / size.y,
                };
                let excess = actual - units.length(*wanted);
                excess.abs() < 1e-3 || excess * side > 0.0
            }
        };
        self.tests.iter().all(passes) != self.is_negated
    }
}

fn test(name: &str, value: &str) -> Option<Test> {
    let only = |text: &str| parts::split(text).filter(|parts| parts.len() == 1)?.pop();
    let (side, name) = match name.split_at_checked(4) {
        Some(("min-", name)) => (1.0, name),
        Some(("max-", name)) => (-1.0, name),
        _ => (0.0, name),
    };
    let wanted = match name {
        "theme" => return Some(Test::Theme(value.into())),
        "orientation" => return only(value)?.choose(&[("landscape", true), ("portrait", false)]).map(Test::Landscape),
        "width" | "height" => only(value)?.length()?,
        "resolution" => only(value).as_ref().and_then(Part::amount).filter(|amount| amount.1 == Unit::Times)?,
        "aspect-ratio" => {
            let (across, down) = value.split_once('/').unwrap_or((value, "1"));
            Amount(only(across)?.of(Unit::Number)? / only(down)?.of(Unit::Number)?, Unit::Number)
        }
        _ => return None,
    };
    Some(Test::Measure { name: name.into(), side, wanted })
}
