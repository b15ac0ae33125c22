//! The JSON formats. Each is one JSON Schema in `schemas`, which editors, loading and `sente check` all go by.
//!
//! Two keywords of our own tell a format's files from others: `x-files` lists patterns for the end of a path, and
//! `x-keys` lists sets of top-level keys.

mod document;
mod places;
mod validate;

use std::sync::{LazyLock, OnceLock};

use sente_kernel::{Result, error};
use serde_json::Value as Json;

pub use self::document::Document;
pub(crate) use self::places::parse_json;
use crate::Files;

const SCHEMAS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/schemas.rs"));

pub struct Format {
    pub name: &'static str,
    /// The schema, as it is written.
    pub text: &'static str,
    schema: OnceLock<Json>,
}

impl Format {
    /// In the order of their names.
    pub fn all() -> &'static [Self] {
        static ALL: LazyLock<Vec<Format>> = LazyLock::new(|| {
            SCHEMAS.iter().map(|&(name, text)| Format { name, text, schema: OnceLock::new() }).collect()
        });
        &ALL
    }

    pub fn named(name: &str) -> Result<&'static Self> {
        Self::all().iter().find(|format| format.name == name).ok_or_else(|| {
            let names: Vec<_> = Self::all().iter().map(|format| format.name).collect();
            error!(UnknownName, "'{name}' is not a format: use {}", names.join(", "))
        })
    }

    /// By the file's `$schema`, or else its name, or else its keys.
    pub fn of_file(path: &str, json: &Json) -> Option<&'static Self> {
        let declared = json["$schema"].as_str().and_then(|address| address.rsplit(['/', '\\']).next());
        let has_name = |format: &&Self| {
            let path = path.to_lowercase();
            list(&format.schema()["x-files"]).filter_map(Json::as_str).any(|pattern| ends_like(&path, pattern))
        };
        let has_keys = |format: &&Self| {
            let holds = |key: &Json| key.as_str().is_some_and(|key| json.get(key).is_some());
            list(&format.schema()["x-keys"]).any(|keys| list(keys).all(holds))
        };
        match declared {
            Some(file) => Self::named(file.strip_suffix(".schema.json")?).ok(),
            None => Self::all().iter().find(has_name).or_else(|| Self::all().iter().find(has_keys)),
        }
    }

    pub fn schema(&self) -> &Json {
        self.schema.get_or_init(|| serde_json::from_str(self.text).expect("a test parses every schema"))
    }

    /// The key that holds the version, and the newest that this engine reads.
    pub fn version(&self) -> Option<(&'static str, u64)> {
        let newest = |key| {
            let field = &self.schema()["properties"][key];
            Some((key, field["maximum"].as_u64().or(field["const"].as_u64())?))
        };
        newest("version").or_else(|| newest("schema_version"))
    }
}

fn list(json: &Json) -> impl Iterator<Item = &Json> {
    json.as_array().into_iter().flatten()
}

/// A `*` stands for any part of one name.
fn ends_like(path: &str, pattern: &str) -> bool {
    let mut names = path.rsplit('/');
    pattern.rsplit('/').all(|wanted| {
        names.next().is_some_and(|name| match wanted.split_once('*') {
            Some((start, end)) => name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
            None => name == wanted,
        })
    })
}

impl Files {
    /// Reads a JSON file and checks it against a format's schema. The error is its first fault.
    pub fn read_format(&self, format: &str, path: &str) -> Result<Document> {
        let mut document = Document::read(self, path)?;
        document.check(Format::named(format)?).into_iter().next().map_or(Ok(document), Err)
    }
}
