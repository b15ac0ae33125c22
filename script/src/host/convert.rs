//! Reading arguments. A value that cannot be used is an error that names it, never a silent 0 or NaN.

use sente_kernel::limits::{MAX_MAGNITUDE, MAX_NODES};
use sente_kernel::{Color, Row, Vec2, error};

use super::{Host, Selection};
use crate::bridge::{Call, Result, Text, Throw, Value, atom};

const MAX_LIST_LEN: usize = 64 << 20;

/// A value as an error message shows it.
pub(crate) fn describe(value: &Value) -> String {
    if let Some(text) = value.as_text() {
        return format!("'{}'", text.chars().take(60).collect::<String>());
    }
    match (value.as_f64(), value.as_bool()) {
        (Some(number), _) if number.is_infinite() => format!("{}Infinity", if number < 0.0 { "-" } else { "" }),
        (Some(number), _) if number.abs() >= 1e21 => format!("{number:e}"),
        (Some(number), _) => number.to_string(),
        (_, Some(flag)) => flag.to_string(),
        _ if value.is_undefined() => "undefined".into(),
        _ if value.is_nullish() => "null".into(),
        _ if value.is_array() => "an array".into(),
        _ if value.is_function() => "a function".into(),
        _ if value.is_object() => "an object".into(),
        _ => "a symbol or BigInt".into(),
    }
}

/// Any finite number. Text that spells one, as map properties often do, counts.
#[inline]
pub(crate) fn number(value: &Value, what: &str) -> Result<f64> {
    value.as_f64().filter(|number| number.is_finite()).map_or_else(|| spelled_number(value, what), Ok)
}

#[cold]
fn spelled_number(value: &Value, what: &str) -> Result<f64> {
    let spelled = value.as_text().and_then(|text| text.trim().parse::<f64>().ok()).filter(|number| number.is_finite());
    spelled.ok_or_else(|| error!(BadNumber, "{what} must be a finite number, not {}", describe(value)).into())
}

#[inline]
pub(crate) fn number_or(value: &Value, what: &str, default: f64) -> Result<f64> {
    if value.is_nullish() { Ok(default) } else { number(value, what) }
}

/// A number that may be `Infinity`: a time, a radius or an amount of health.
pub(crate) fn unbounded(value: &Value, what: &str) -> Result<f64> {
    if value.as_f64() == Some(f64::INFINITY) { Ok(f64::MAX / 1e6) } else { number(value, what) }
}

/// A position, size, speed or angle.
#[inline]
pub(crate) fn coordinate(value: &Value, what: &str) -> Result<f32> {
    match number(value, what)? {
        number if number.abs() <= MAX_MAGNITUDE => Ok(number as f32),
        _ => Err(error!(BadNumber, "{what} must be within ±{MAX_MAGNITUDE:e}, not {}", describe(value)).into()),
    }
}

#[inline]
pub(crate) fn coordinate_or(value: &Value, what: &str, default: f32) -> Result<f32> {
    if value.is_nullish() { Ok(default) } else { coordinate(value, what) }
}

#[inline]
pub(crate) fn text(value: &Value, what: &str) -> Result<Text> {
    value.as_text().ok_or_else(|| error!(BadArgument, "{what} must be a string, not {}", describe(value)).into())
}

fn no_target(value: &Value) -> Throw {
    match value.is_string() {
        true => error!(MissingTarget, "no node matches {}", describe(value)).into(),
        false => error!(MissingTarget, "the target is an empty wrapper").into(),
    }
}

impl Host {
    /// A target's position: `{x, y}`, `[x, y]`, or the first node of a selector, wrapper or raw node.
    #[inline]
    pub(crate) fn point(&mut self, target: &Value) -> Result<Vec2> {
        if !target.is_object() || Selection::of(target).is_some() {
            let row = self.target_row(target)?;
            return Ok(self.world.core.nodes.pos(row));
        }
        let (x, y) = match target.is_array() {
            true => (self.get_by(target, 0.into())?, self.get_by(target, 1.into())?),
            false => (self.get(target, atom!("x"))?, self.get(target, atom!("y"))?),
        };
        Ok(Vec2::new(coordinate(&x, "x")?, coordinate(&y, "y")?))
    }

    /// The first two arguments as x and y, or the first as a target.
    #[inline]
    pub(crate) fn xy(&mut self, call: &Call) -> Result<Vec2> {
        if call[0].is_object() || (call[0].is_string() && call.args.len() == 1) {
            return self.point(&call[0]);
        }
        Ok(Vec2::new(coordinate(&call[0], "x")?, coordinate(&call[1], "y")?))
    }

    /// The first node of a selector, wrapper or raw node. It may have been removed in this tick.
    pub(crate) fn target_row(&mut self, target: &Value) -> Result<Row> {
        if target.is_nullish() {
            return Err(error!(MissingTarget, "the target is {}", describe(target)).into());
        }
        let selection = self.selection(target)?;
        match (self.first_quietly(&selection), selection.first()) {
            (Some(row), _) => Ok(row),
            (None, Some(&id)) => Err(self.stale_error(id).into()),
            (None, None) => Err(no_target(target)),
        }
    }

    /// The same, and the node must be in the game.
    pub(crate) fn live_target_row(&mut self, target: &Value) -> Result<Row> {
        let row = self.target_row(target)?;
        let slots = &self.world.core.nodes.slots;
        if slots.is_live(row) { Ok(row) } else { Err(self.stale_error(slots.id(row)).into()) }
    }

    /// The nodes of a selector, wrapper, raw node, or array of those. Null and undefined have none.
    pub(crate) fn selection(&mut self, value: &Value) -> Result<Selection> {
        if let Some(selection) = Selection::of(value) {
            return Ok(selection);
        }
        match value.as_text() {
            Some(selector) => self.select(&selector),
            None if value.is_nullish() => Selection::from_ids(&[]),
            None if value.is_array() => self.with_list(|host, ids| {
                for index in 0..host.len_of(value)? {
                    let item = host.get_by(value, index.into())?;
                    if item.is_array() {
                        return Err(error!(BadArgument, "a list of nodes cannot hold an array").into());
                    }
                    ids.extend_from_slice(&host.selection(&item)?);
                    if ids.len() > MAX_NODES {
                        return Err(error!(Limit, "a list holds more than {MAX_NODES} nodes").into());
                    }
                }
                Selection::from_ids(ids)
            }),
            None => Err(error!(BadArgument, "expected nodes or a selector, not {}", describe(value)).into()),
        }
    }

    pub(crate) fn len_of(&mut self, list: &Value) -> Result<usize> {
        match self.get(list, atom!("length"))?.as_f64().filter(|_| list.is_object()) {
            Some(len) if len > MAX_LIST_LEN as f64 => Err(error!(Limit, "a list of {len} items is too long").into()),
            Some(len) => Ok(len as usize),
            None => Err(error!(BadArgument, "expected an array, not {}", describe(list)).into()),
        }
    }

    /// The items of an array or typed array.
    pub(crate) fn items(&mut self, list: &Value) -> Result<Vec<Value>> {
        (0..self.len_of(list)?).map(|index| self.get_by(list, index.into())).collect()
    }

    /// Text, `[r, g, b, a]` or a packed number. A name that is not known gives a warning, and white.
    pub(crate) fn color(&mut self, value: &Value) -> Result<Color> {
        if let Some(name) = value.as_text() {
            return Ok(Color::parse(&name).unwrap_or_else(|| {
                self.warn(error!(UnknownName, "{} is not a colour, so white is used", describe(value)));
                Color::WHITE
            }));
        }
        if value.as_f64().is_some() {
            return Ok(Color::from_packed(number(value, "a colour")? as i64 as u32));
        }
        if !value.is_array() {
            return Err(error!(BadArgument, "expected a colour, not {}", describe(value)).into());
        }
        let mut channels = [0.0, 0.0, 0.0, 1.0];
        for (index, channel) in channels.iter_mut().enumerate() {
            let given = self.get_by(value, index.into())?;
            *channel = if index == 3 { number_or(&given, "alpha", 1.0)? } else { number(&given, "a colour channel")? };
        }
        Ok(Color::from_channels(channels))
    }
}
