//! A Tiled file as a tree of elements with TMX's names. The XML and the JSON reader both make one.

use std::rc::Rc;
use std::str::FromStr;

use glam::Vec2;
use sente_kernel::limits::MAX_MAGNITUDE;
use sente_kernel::{Color, Error, Result, error};
use serde_json::Value as Json;

use crate::MAX_FILE_BYTES;
use crate::files::line_and_column;

pub const MAX_NESTING: usize = 64;
pub const MAX_ATTRIBUTES: usize = 64;
/// Cells do not count.
const MAX_ELEMENTS: usize = 1_000_000;
const MAX_FILES: usize = 10_000;

pub struct Source {
    pub path: String,
    pub text: String,
}

pub struct Element {
    pub name: String,
    pub source: Rc<Source>,
    /// Its line is only counted for an error.
    pub offset: usize,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    pub text: String,
    /// Cells that the file lists one by one.
    pub gids: Vec<u32>,
    /// Of a property in a JSON file.
    pub value: Option<Json>,
}

/// Reads the files of one map, and keeps them within the limits together.
#[derive(Default)]
pub struct Reader {
    n_files: usize,
    n_bytes: u64,
    n_elements: usize,
}

impl Reader {
    /// `root` is the element that the file must be.
    pub fn read(&mut self, path: String, text: String, root: &str) -> Result<Element> {
        (self.n_files, self.n_bytes) = (self.n_files + 1, self.n_bytes + text.len() as u64);
        if self.n_files > MAX_FILES || self.n_bytes > MAX_FILE_BYTES {
            return Err(error!(Limit, "a map reads at most {MAX_FILES} files and {} MiB", MAX_FILE_BYTES >> 20));
        }
        // The XML reader would skip a second byte order mark without counting it, and shift every offset.
        let text = if text.starts_with('\u{feff}') { text.trim_start_matches('\u{feff}').to_owned() } else { text };
        let source = Rc::new(Source { path, text });
        let is_json = source.text.trim_start().starts_with('{');
        let element = if is_json { super::json::read(self, &source, root)? } else { super::xml::read(self, &source)? };
        if element.name != root {
            return Err(element.place(error!(BadAsset, "this is not a Tiled {root}")));
        }
        Ok(element)
    }

    pub fn element(&mut self, name: &str, source: &Rc<Source>, offset: usize) -> Result<Element> {
        self.n_elements += 1;
        if self.n_elements > MAX_ELEMENTS {
            return Err(error!(Limit, "a map and its tilesets hold at most {MAX_ELEMENTS} elements"));
        }
        Ok(Element::new(name, source, offset))
    }
}

impl Source {
    /// An error that has a place keeps it.
    pub fn place(&self, offset: usize, error: Error) -> Error {
        if error.place.is_some() {
            return error;
        }
        let (line, column) = line_and_column(&self.text, offset);
        error.at(&self.path, line, column)
    }
}

impl Element {
    pub fn new(name: &str, source: &Rc<Source>, offset: usize) -> Self {
        let (attributes, children, gids) = (Vec::new(), Vec::new(), Vec::new());
        let (name, source) = (name.to_owned(), source.clone());
        Self { name, source, offset, attributes, children, text: String::new(), gids, value: None }
    }

    pub fn place(&self, error: Error) -> Error {
        self.source.place(self.offset, error)
    }

    pub fn all<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.all(name).next()
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(held, _)| held == name).map(|(_, value)| value.as_str())
    }

    pub fn label(&self) -> &str {
        self.get("name").unwrap_or_default()
    }

    /// Tiled has called it both.
    pub fn class(&self) -> Option<&str> {
        ["class", "type"].iter().find_map(|name| self.get(name).filter(|class| !class.is_empty()))
    }

    pub fn parsed<T>(&self, name: &str, wanted: &str, parse: impl FnOnce(&str) -> Option<T>) -> Result<Option<T>> {
        let refuse = |text| self.place(error!(BadAsset, "{name}=\"{text:.40}\" is not {wanted}"));
        self.get(name).map(|text| parse(text.trim()).ok_or_else(|| refuse(text))).transpose()
    }

    /// 0 if absent.
    pub fn whole<T: FromStr + Default>(&self, name: &str) -> Result<T> {
        Ok(self.parsed(name, "a whole number in its range", |text| text.parse().ok())?.unwrap_or_default())
    }

    pub fn number(&self, name: &str, default: f32) -> Result<f32> {
        Ok(self.parsed(name, "a number between -1e9 and 1e9", parse_number)?.unwrap_or(default))
    }

    pub fn pair(&self, [x, y]: [&str; 2], default: f32) -> Result<Vec2> {
        Ok(Vec2::new(self.number(x, default)?, self.number(y, default)?))
    }

    pub fn flag(&self, name: &str, default: bool) -> Result<bool> {
        Ok(self.parsed(name, "0 or 1", parse_flag)?.unwrap_or(default))
    }

    pub fn color(&self, name: &str) -> Result<Option<Color>> {
        if self.get(name) == Some("") { Ok(None) } else { self.parsed(name, "a colour", parse_color) }
    }
}

pub fn parse_number(text: &str) -> Option<f32> {
    text.parse::<f32>().ok().filter(|number| f64::from(number.abs()) <= MAX_MAGNITUDE)
}

pub fn parse_flag(text: &str) -> Option<bool> {
    ["0", "false", "1", "true"].iter().position(|&word| word == text).map(|index| index > 1)
}

/// `RRGGBB` or `AARRGGBB`, with or without `#`.
pub fn parse_color(text: &str) -> Option<Color> {
    let digits = Some(text.trim_start_matches('#')).filter(|digits| matches!(digits.len(), 6 | 8))?;
    let [alpha, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some(Color([red, green, blue, if digits.len() == 6 { 255 } else { alpha }]))
}
