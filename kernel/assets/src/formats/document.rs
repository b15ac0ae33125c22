//! A JSON file that remembers its text, so that any fault in it can be given a line and a column.

use sente_kernel::{Code, Error, Result, error};
use serde::de::DeserializeOwned;
use serde_json::Value as Json;
use serde_path_to_error::Segment;

use super::places::{self, escaped, spelled};
use super::{Format, validate};
use crate::Files;
use crate::files::line_and_column;

pub struct Document {
    /// A game path.
    pub path: String,
    pub json: Json,
    /// Keys that are unknown or repeated.
    pub warnings: Vec<Error>,
    /// The pointer of each string that the schema calls a path.
    pub references: Vec<String>,
    /// None for data that script gave.
    text: Option<String>,
}

impl Document {
    /// Checks only that it is JSON.
    pub fn read(files: &Files, path: &str) -> Result<Self> {
        let path = files.resolve("", path)?;
        let text = files.read_text(&path)?;
        let json = places::parse_json(&path, &text)?;
        Ok(Self { path, json, warnings: Vec::new(), references: Vec::new(), text: Some(text) })
    }

    /// Data that has no file. Its paths start at the game's folder.
    pub fn of_data(json: Json) -> Self {
        Self { path: String::new(), json, warnings: Vec::new(), references: Vec::new(), text: None }
    }

    /// Gives the errors, and fills in `warnings` and `references`.
    pub fn check(&mut self, format: &Format) -> Vec<Error> {
        if let Some(fields) = self.json.as_object_mut() {
            fields.shift_remove("$schema");
        }
        if let Some((key, newest)) = format.version()
            && let Some(version) = self.json[key].as_f64().filter(|&version| version > newest as f64)
        {
            let error = error!(Unsupported, "{key} {version} needs a newer Sente; this one reads up to {newest}");
            return vec![self.placed(&format!("/{key}"), error)];
        }
        let found = validate::validate(format.schema(), &self.json);
        let place = |code, (pointer, problem): &(String, String)| {
            self.placed(pointer, Error::new(code, format!("{} {problem}", spelled(pointer))))
        };
        let errors = found.errors.iter().map(|finding| place(Code::BadAsset, finding)).collect();
        self.warnings = found.warnings.iter().map(|finding| place(Code::UnknownName, finding)).collect();
        self.references = found.references;
        self.warn_of_repeats();
        errors
    }

    fn warn_of_repeats(&mut self) {
        let Some(text) = &self.text else { return };
        places::walk(text, |pointer, offset, is_repeat| {
            // TexturePacker repeats keys in `meta`, where an author can do nothing about it.
            if is_repeat && !pointer.starts_with("/meta/") && self.warnings.len() < validate::MAX_FINDINGS {
                let (line, column) = line_and_column(text, offset);
                let warning = error!(BadAsset, "{} is given twice, and only the last counts", spelled(pointer));
                self.warnings.push(warning.at(&self.path, line, column));
            }
        });
    }

    /// `E_BAD_ASSET` at a JSON pointer, such as `/frames/0`.
    pub fn fault(&self, pointer: &str, message: impl Into<String>) -> Error {
        self.placed(pointer, Error::new(Code::BadAsset, message))
    }

    /// Gives an error that has no place the one of a JSON pointer.
    pub fn placed(&self, pointer: &str, error: Error) -> Error {
        let Some(text) = self.text.as_ref().filter(|_| error.place.is_none()) else { return error };
        let (line, column) = places::locate(text, pointer);
        error.at(&self.path, line, column)
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        self.parse_at("", &self.json)
    }

    /// `part` is the value at `pointer`.
    pub fn parse_at<T: DeserializeOwned>(&self, pointer: &str, part: &Json) -> Result<T> {
        serde_path_to_error::deserialize(part).map_err(|cause| {
            let step = |segment: &Segment| match segment {
                Segment::Seq { index } => format!("/{index}"),
                Segment::Map { key } | Segment::Enum { variant: key } => format!("/{}", escaped(key)),
                Segment::Unknown => String::new(),
            };
            let pointer = pointer.to_owned() + &cause.path().iter().map(step).collect::<String>();
            self.fault(&pointer, format!("{}: {}", spelled(&pointer), cause.inner()))
        })
    }

    /// The pointer of a key or an index under `parent`.
    pub fn pointer(parent: &str, key: impl std::fmt::Display) -> String {
        format!("{parent}/{}", escaped(&key.to_string()))
    }
}
