//! `.tmj`, `.tsj` and `.tj`, read into the elements that the same file would have as XML.

use std::borrow::Cow;
use std::fmt;
use std::rc::Rc;

use sente_kernel::{Error, Result, error};
use serde::Deserialize;
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value as Json;

use super::element::{Element, MAX_ATTRIBUTES, Reader, Source};
use crate::maps::json_error;

/// A key whose value is a list: the element that holds the items, if any, and the name of each.
const LISTS: [(&str, Option<&str>, &str); 7] = [
    ("layers", None, "layer"),
    ("tilesets", None, "tileset"),
    ("tiles", None, "tile"),
    ("objects", None, "object"),
    ("chunks", Some("data"), "chunk"),
    ("animation", Some("animation"), "frame"),
    ("properties", Some("properties"), "property"),
];
const CHILDREN: [&str; 5] = ["objectgroup", "tileoffset", "object", "tileset", "text"];

struct Reading<'a> {
    reader: &'a mut Reader,
    source: &'a Rc<Source>,
    /// serde's errors carry only text, so ours waits here for its place.
    refusal: Option<Error>,
}

pub fn read(reader: &mut Reader, source: &Rc<Source>, root: &str) -> Result<Element> {
    let (mut reading, mut json) =
        (Reading { reader, source, refusal: None }, serde_json::Deserializer::from_str(&source.text));
    let read = One(&mut reading, root).deserialize(&mut json).and_then(|element| json.end().map(|()| element));
    let mut element = read.map_err(|cause| {
        let mut error = json_error(&source.path, &cause);
        error.code = reading.refusal.map_or(error.code, |refusal| refusal.code);
        error
    })?;
    element.name = take(&mut element, "type").unwrap_or(element.name);
    Ok(element)
}

impl Reading<'_> {
    fn refuse<E: de::Error>(&mut self, error: Error) -> E {
        E::custom(&self.refusal.insert(error).message)
    }
}

/// Borrowed from the file's text, a key tells where its object is.
#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

#[derive(Deserialize)]
struct Point {
    x: f64,
    y: f64,
}

struct One<'a, 'b>(&'a mut Reading<'b>, &'a str);
struct Many<'a, 'b>(&'a mut Reading<'b>, &'a str);
struct Cells<'a>(&'a mut Element);

macro_rules! seeds {
    ($($seed:ty => $value:ty),*) => {$(
        impl<'de> DeserializeSeed<'de> for $seed {
            type Value = $value;

            fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<$value, D::Error> {
                json.deserialize_any(self)
            }
        }
    )*};
}

seeds!(One<'_, '_> => Element, Many<'_, '_> => Vec<Element>, Cells<'_> => ());

impl<'de> Visitor<'de> for One<'_, '_> {
    type Value = Element;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "a {}", self.1)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Element, A::Error> {
        let Self(reading, name) = self;
        let source = reading.source;
        let mut element = reading.reader.element(name, source, 0).map_err(|error| reading.refuse(error))?;
        while let Some(Key(key)) = fields.next_key()? {
            if let (0, Cow::Borrowed(key)) = (element.offset, &key) {
                element.offset = key.as_ptr().addr() - source.text.as_ptr().addr() - 1;
            }
            let part = |name| Element::new(name, source, element.offset);
            match (&*key, LISTS.iter().find(|list| list.0 == key)) {
                (_, Some(&(_, holder, item))) => match (fields.next_value_seed(Many(reading, item))?, holder) {
                    (children, Some(holder)) => element.children.push(Element { children, ..part(holder) }),
                    (children, None) => element.children.extend(children),
                },
                ("data", _) if name == "chunk" => fields.next_value_seed(Cells(&mut element))?,
                ("data", _) => {
                    let mut data = part("data");
                    fields.next_value_seed(Cells(&mut data))?;
                    element.children.push(data);
                }
                ("polygon" | "polyline", _) => {
                    let points = fields.next_value::<Vec<Point>>()?;
                    let points: Vec<_> = points.iter().map(|Point { x, y }| format!("{x},{y}")).collect();
                    element
                        .children
                        .push(Element { attributes: vec![("points".into(), points.join(" "))], ..part(&key) });
                }
                ("text", _) if name == "text" => element.text = fields.next_value()?,
                ("value", _) => element.value = Some(fields.next_value()?),
                (key, _) if CHILDREN.contains(&key) => {
                    element.children.push(fields.next_value_seed(One(reading, key))?)
                }
                _ => match fields.next_value()? {
                    Json::Bool(true) if matches!(&*key, "ellipse" | "point" | "capsule") => {
                        element.children.push(part(&key));
                    }
                    Json::Null | Json::Array(_) | Json::Object(_) => {}
                    Json::String(text) => element.attributes.push((key.into(), text)),
                    scalar => element.attributes.push((key.into(), scalar.to_string())),
                },
            }
            if element.attributes.len() > MAX_ATTRIBUTES {
                return Err(reading.refuse(error!(Limit, "an object has at most {MAX_ATTRIBUTES} fields")));
            }
        }
        Ok(as_in_xml(element))
    }
}

impl<'de> Visitor<'de> for Many<'_, '_> {
    type Value = Vec<Element>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "a list with an object for each {}, as Tiled has written since 1.2", self.1)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| items.next_element_seed(One(self.0, self.1)).transpose()).collect()
    }
}

impl<'de> Visitor<'de> for Cells<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of gids, or base64")
    }

    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        text.clone_into(&mut self.0.text);
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut gids: A) -> Result<(), A::Error> {
        while let Some(gid) = gids.next_element()? {
            self.0.gids.push(gid);
        }
        Ok(())
    }
}

fn take(element: &mut Element, name: &str) -> Option<String> {
    let index = element.attributes.iter().position(|(held, _)| held == name)?;
    Some(element.attributes.swap_remove(index).1)
}

/// Moves fields to the child that has them in XML.
fn as_in_xml(mut element: Element) -> Element {
    let mut take_all = |names: &[[&str; 2]]| -> Vec<_> {
        names.iter().filter_map(|&[json, xml]| Some((xml.to_owned(), take(&mut element, json)?))).collect()
    };
    let packing = take_all(&[["encoding"; 2], ["compression"; 2]]);
    let image = take_all(&[
        ["image", "source"],
        ["imagewidth", "width"],
        ["imageheight", "height"],
        ["transparentcolor", "trans"],
    ]);
    if image.first().is_some_and(|(name, _)| name == "source") {
        element.children.push(Element { attributes: image, ..Element::new("image", &element.source, element.offset) });
    }
    if let Some(data) = element.children.iter_mut().find(|child| child.name == "data") {
        data.attributes = packing;
    }
    if element.name == "layer"
        && matches!(element.get("type"), Some("tilelayer" | "imagelayer" | "objectgroup" | "group"))
    {
        element.name = take(&mut element, "type").filter(|kind| kind != "tilelayer").unwrap_or(element.name);
    }
    element
}
