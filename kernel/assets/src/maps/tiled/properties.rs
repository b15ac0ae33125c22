//! Tiled's custom properties as JSON.

use sente_kernel::{Result, error};
use serde_json::{Map, Value as Json};

use super::element::{Element, parse_color, parse_flag};

pub type Properties = Map<String, Json>;

/// In order of name. An unset colour is left out.
pub fn of(owner: &Element) -> Result<Properties> {
    let mut properties = Properties::new();
    for property in owner.all("properties").flat_map(|list| list.all("property")) {
        properties.extend(value(property)?.map(|value| (property.label().to_owned(), value)));
    }
    properties.sort_keys();
    Ok(properties)
}

/// A property that the engine itself reads.
pub fn flag(properties: &Properties, name: &str) -> Result<Option<bool>> {
    let refuse = || error!(BadAsset, "the property {name} must have the type bool");
    properties.get(name).map(|value| value.as_bool().ok_or_else(refuse)).transpose()
}

/// The words of the property `tags`.
pub fn tags(properties: &Properties) -> impl Iterator<Item = String> {
    let text = properties.get("tags").and_then(Json::as_str).unwrap_or_default();
    text.split([',', ' ']).filter(|tag| !tag.is_empty()).map(str::to_owned)
}

fn value(property: &Element) -> Result<Option<Json>> {
    let kind = property.get("type").unwrap_or("string");
    if let Some(value) = &property.value {
        return Ok(from_json(kind, value));
    }
    // XML reads every line break as one line feed.
    let text = property.get("value").map_or_else(|| property.text.replace("\r\n", "\n"), str::to_owned);
    let value = match kind {
        "class" => Some(of(property)?.into()),
        "list" => Some(property.all("item").filter_map(|item| value(item).transpose()).collect::<Result<_>>()?),
        "color" if text.is_empty() => return Ok(None),
        "color" => parse_color(&text).map(|color| color.to_string().into()),
        "bool" => parse_flag(&text).map(Json::from),
        "int" | "object" => text.parse::<i64>().ok().map(Json::from),
        "float" => text.parse::<f64>().ok().filter(|number| number.is_finite()).map(Json::from),
        _ => Some(text.as_str().into()),
    };
    let name = property.label();
    let refuse = || property.place(error!(BadAsset, "the property {name:.40}, \"{text:.40}\", is not of type {kind}"));
    value.map(Some).ok_or_else(refuse)
}

fn from_json(kind: &str, value: &Json) -> Option<Json> {
    Some(match (kind, value) {
        ("color", Json::String(text)) => parse_color(text)?.to_string().into(),
        ("float", Json::Number(number)) => number.as_f64().into(),
        ("list", Json::Array(items)) => {
            items.iter().filter_map(|item| from_json(item["type"].as_str()?, &item["value"])).collect()
        }
        _ => value.clone(),
    })
}
