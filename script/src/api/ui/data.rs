//! Script's values to a model's, and back.

use sente_kernel::error;
use sente_ui::Data;

use super::Interface;
use crate::bridge::{Atom, Call, Result, Value, atom};
use crate::host::{Api, Host, text};

const MAX_DEPTH: usize = 32;
const MAX_VALUES: usize = 1_000_000;

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.internal(&[
        ("uiSet", set_variable),
        ("uiPolls", |host, call| {
            host.state::<Interface>().input.polls = call[0].is_truthy();
            Ok(Value::UNDEFINED)
        }),
    ])
}

/// The model, the variable and its value.
fn set_variable(host: &mut Host, call: &Call) -> Result {
    let (model, name, value) =
        (text(&call[0], "the model")?, text(&call[1], "the variable")?, host.data_from(&call[2])?);
    host.ui().set_variable(&model, &name, value);
    Ok(Value::UNDEFINED)
}

pub(super) fn to_value(data: &Data) -> Result {
    match data {
        Data::Null => Ok(Value::NULL),
        Data::Bool(is_true) => Ok((*is_true).into()),
        Data::Number(number) => Ok((*number).into()),
        Data::Text(text) => Value::string(text),
        Data::List(items) => Value::array(items.iter().map(to_value)),
        Data::Map(members) => {
            let object = Value::object([])?;
            members.iter().try_for_each(|(name, member)| object.define(Atom::new(name), to_value(member)?))?;
            Ok(object)
        }
    }
}

impl Host {
    /// Calls the getters that script has bound, if there are any.
    pub(super) fn poll_bindings(&mut self) -> Result<()> {
        if self.state::<Interface>().input.polls {
            self.call_internal(atom!("pollUi"), &[])?;
        }
        Ok(())
    }

    pub(super) fn data_from(&mut self, value: &Value) -> Result<Data> {
        self.copy_data(value, 0, &mut 0)
    }

    fn copy_data(&mut self, value: &Value, depth: usize, n_values: &mut usize) -> Result<Data> {
        *n_values += 1;
        if depth > MAX_DEPTH || *n_values > MAX_VALUES {
            let limits = format!("{MAX_VALUES} values, {MAX_DEPTH} deep");
            return Err(error!(Limit, "a model's variable holds up to {limits}, and cannot hold itself").into());
        }
        let plain = value.as_bool().map(Data::Bool).or_else(|| value.as_f64().map(Data::Number));
        if let Some(plain) = plain.or_else(|| value.as_text().map(|text| Data::from(&*text))) {
            return Ok(plain);
        }
        if value.is_array() {
            let items = self.items(value)?;
            return items
                .iter()
                .map(|item| self.copy_data(item, depth + 1, n_values))
                .collect::<Result<_>>()
                .map(Data::List);
        }
        if !value.is_object() || value.is_function() {
            return Ok(Data::Null);
        }
        let mut members = Vec::new();
        self.for_entries(value, |host, name, member| {
            members.push(((*host.stringify(name)?).into(), host.copy_data(&member, depth + 1, n_values)?));
            Ok(())
        })?;
        Ok(Data::Map(members.into()))
    }
}
