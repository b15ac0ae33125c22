//! Reading the options of controls and behaviours.

use sente_kernel::error;

use crate::bridge::{Result, Value};
use crate::host::{Host, coordinate, describe, unbounded};

/// One option that the game gave.
pub(crate) struct Given<'a> {
    pub name: &'a str,
    pub value: &'a Value,
}

/// Null and false stop what undefined, true or an object starts.
pub(crate) fn is_off(value: &Value) -> bool {
    !value.is_undefined() && (value.is_nullish() || value.as_bool() == Some(false))
}

/// Visits each option that is not `undefined`. `read` gives false for one that it does not know, which is a warning.
pub(crate) fn for_options(
    host: &mut Host,
    options: &Value,
    of: &str,
    mut read: impl FnMut(&mut Host, Given) -> Result<bool>,
) -> Result<()> {
    if !(options.is_nullish() || options.as_bool().is_some() || (options.is_object() && !options.is_array())) {
        return Err(error!(BadArgument, "the options of {of} must be an object, not {}", describe(options)).into());
    }
    host.for_entries(options, |host, key, value| {
        let Some(name) = key.as_text().filter(|_| !value.is_undefined()) else { return Ok(()) };
        if !read(host, Given { name: &name, value: &value })? {
            host.warn(error!(UnknownName, "{of} has no option named '{}'", &*name));
        }
        Ok(())
    })
}

/// The same warning, for a call that reads its options by name.
pub(crate) fn warn_of_unknown(host: &mut Host, options: &Value, of: &str, known: &[&str]) -> Result<()> {
    for_options(host, options, of, |_, given| Ok(known.contains(&given.name)))
}

impl Given<'_> {
    pub fn is_on(&self) -> bool {
        self.value.is_truthy()
    }

    pub fn number(&self) -> Result<f32> {
        coordinate(self.value, self.name)
    }

    fn not_negative(&self, amount: f32) -> Result<f32> {
        if amount < 0.0 { Err(error!(BadNumber, "{} cannot be negative", self.name).into()) } else { Ok(amount) }
    }

    /// At least 0. Null is 0.
    pub fn amount(&self) -> Result<f32> {
        Ok(self.some_amount()?.unwrap_or(0.0))
    }

    pub fn some_amount(&self) -> Result<Option<f32>> {
        if self.value.is_nullish() { Ok(None) } else { self.not_negative(self.number()?).map(Some) }
    }

    /// At least 0. Null and `Infinity` are no limit.
    pub fn limit(&self) -> Result<f32> {
        if self.value.is_nullish() {
            Ok(f32::INFINITY)
        } else {
            self.not_negative(unbounded(self.value, self.name)? as f32)
        }
    }

    /// True is 1, and `Infinity` is as many as there can be.
    pub fn count(&self) -> Result<u32> {
        match self.value.as_bool() {
            _ if self.value.is_nullish() => Ok(0),
            Some(is_on) => Ok(is_on.into()),
            None => Ok(self.limit()? as u32),
        }
    }

    /// From milliseconds.
    pub fn ticks(&self) -> Result<u32> {
        self.amount().map(sente_action::ticks)
    }

    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        let chosen = self.value.as_text().and_then(|word| choices.iter().find(|(name, _)| *name == &*word));
        chosen.map(|&(_, choice)| choice).ok_or_else(|| {
            let names: Vec<_> = choices.iter().map(|(name, _)| format!("'{name}'")).collect();
            error!(BadArgument, "{} is one of {}, not {}", self.name, names.join(", "), describe(self.value)).into()
        })
    }
}
