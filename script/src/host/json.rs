//! Option objects and results as serde types, for calls that are not hot.

use sente_kernel::error;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use super::{Host, describe, number};
use crate::bridge::{Result, Value, atom};

const MAX_DEPTH: usize = 64;
/// Shared references can make a small object stand for a vast tree.
const MAX_VALUES: usize = 8 << 20;

impl Host {
    /// Reads plain data into `T`. `what` names it in errors. Fields that are `undefined` count as absent.
    pub(crate) fn parse<T: DeserializeOwned>(&mut self, value: &Value, what: &str) -> Result<T> {
        let json = self.json_from(value, what)?;
        serde_json::from_value(json).map_err(|cause| error!(BadArgument, "{what}: {cause}").into())
    }

    /// Refuses NaN, functions and cycles, which `JSON.stringify` would turn into something else.
    pub(crate) fn json_from(&mut self, value: &Value, what: &str) -> Result<Json> {
        self.read_json(value, what, 0, &mut 0)
    }

    fn read_json(&mut self, value: &Value, what: &str, depth: usize, n_values: &mut usize) -> Result<Json> {
        *n_values += 1;
        if depth > MAX_DEPTH || *n_values > MAX_VALUES {
            return Err(error!(Limit, "{what} is too large, too deep, or holds itself").into());
        }
        Ok(match (value.as_bool(), value.as_text()) {
            (Some(flag), _) => flag.into(),
            (_, Some(text)) => (*text).into(),
            _ if value.is_nullish() => Json::Null,
            _ if value.as_f64().is_some() => match number(value, what)? {
                whole if whole == whole as i64 as f64 => (whole as i64).into(),
                fraction => fraction.into(),
            },
            _ if value.is_array() || value.is_typed_array() => {
                let len = self.len_of(value)?;
                let read = |index: usize| {
                    let item = self.get_by(value, index.into())?;
                    self.read_json(&item, what, depth + 1, n_values)
                };
                Json::Array((0..len).map(read).collect::<Result<_>>()?)
            }
            _ if value.is_object() && !value.is_function() => {
                let mut fields = serde_json::Map::new();
                self.for_entries(value, |host, key, field| {
                    if let Some(key) = key.as_text().filter(|_| !field.is_undefined()) {
                        fields.insert(key.to_string(), host.read_json(&field, &key, depth + 1, n_values)?);
                    }
                    Ok(())
                })?;
                Json::Object(fields)
            }
            _ => return Err(error!(BadArgument, "{what} must be plain data, not {}", describe(value)).into()),
        })
    }

    /// A fresh JavaScript copy of `data`.
    pub(crate) fn value_from(&mut self, data: &impl Serialize) -> Result {
        let json = serde_json::to_string(data).map_err(|cause| error!(System, "{cause}"))?;
        self.call_internal(atom!("parse"), &[Value::string(&json)?])
    }
}
