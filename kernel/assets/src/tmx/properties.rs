//! Tiled's custom properties as JSON.

use sente_kernel::geometry::widen;
use sente_kernel::{Color, Result, error};
use serde_json::{Map, Value};
use tiled::{Properties, PropertyValue};

pub fn color(color: tiled::Color) -> Color {
    Color([color.red, color.green, color.blue, color.alpha])
}

/// A property that the engine itself reads.
pub fn flag(properties: &Properties, name: &str) -> Result<Option<bool>> {
    match properties.get(name) {
        None => Ok(None),
        Some(&PropertyValue::BoolValue(flag)) => Ok(Some(flag)),
        Some(_) => Err(error!(BadAsset, "the property {name} must have the type bool")),
    }
}

/// In order of name.
pub fn to_json(properties: &Properties) -> Map<String, Value> {
    let mut json: Map<_, _> = properties.iter().map(|(name, value)| (name.clone(), value_to_json(value))).collect();
    json.sort_keys();
    json
}

fn value_to_json(value: &PropertyValue) -> Value {
    match value {
        &PropertyValue::BoolValue(flag) => flag.into(),
        &PropertyValue::FloatValue(number) => widen(number).into(),
        &PropertyValue::IntValue(number) => number.into(),
        &PropertyValue::ObjectValue(id) => id.into(),
        &PropertyValue::ColorValue(value) => color(value).to_string().into(),
        PropertyValue::StringValue(text) | PropertyValue::FileValue(text) => text.as_str().into(),
        PropertyValue::ListValue(items) => items.iter().map(value_to_json).collect(),
        PropertyValue::ClassValue { properties, .. } => to_json(properties).into(),
    }
}
