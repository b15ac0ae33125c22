//! SGF properties kept as their source, and the escaping of text.

use crate::error::error;
use crate::{Notes, Result};

/// An SGF property that has no field of its own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Property {
    /// The name, then the values with their brackets and escapes: only the property's type could tell `\:` from `:`.
    pub(crate) source: String,
    pub(crate) name_len: usize,
}

/// Those that the writer makes from other fields, and old names that the reader turns into them.
const RESERVED: &[&str] = &[
    "B", "W", "AB", "AW", "AE", "PL", "C", "LB", "TR", "SQ", "CR", "MA", "L", "M", "GM", "FF", "CA", "SZ", "KM",
    "RESIGN",
];

impl Property {
    pub fn name(&self) -> &str {
        &self.source[..self.name_len]
    }

    /// Each value as text, without its escapes.
    pub fn values(&self) -> impl Iterator<Item = String> {
        raw_values(&self.source[self.name_len..]).map(unescape)
    }
}

impl Notes {
    /// In the order of the file.
    pub fn properties(&self) -> &[Property] {
        &self.properties
    }

    pub fn property(&self, name: &str) -> Option<&Property> {
        self.properties.iter().find(|property| property.name() == name)
    }

    /// Sets a property such as `DT` or `N` to one text. Empty text removes it.
    pub fn set_property(&mut self, name: &str, text: &str) -> Result<()> {
        if name.is_empty() || !name.bytes().all(|letter| letter.is_ascii_uppercase()) || RESERVED.contains(&name) {
            return Err(error!(BadValue, "{name:?} is not a property that can be set as text"));
        }
        self.put(name, text);
        Ok(())
    }

    pub(crate) fn put(&mut self, name: &str, text: &str) {
        let mut property = Property { source: name.to_owned(), name_len: name.len() };
        push_value(&mut property.source, text);
        match self.properties.iter().position(|held| held.name() == name) {
            Some(index) if text.is_empty() => _ = self.properties.remove(index),
            Some(index) => self.properties[index] = property,
            None if text.is_empty() => {}
            None => self.properties.push(property),
        }
    }
}

/// The offset of the `]` that ends a value, in the text after its `[`.
#[inline]
pub(crate) fn value_len(text: &[u8]) -> Option<usize> {
    // Nearly every value is a point.
    if let [b'a'..=b'z', b'a'..=b'z', b']', ..] = text {
        return Some(2);
    }
    let mut at = 0;
    loop {
        at += memchr::memchr2(b']', b'\\', text.get(at..)?)?;
        if text[at] == b']' {
            return Some(at);
        }
        at += 2;
    }
}

/// What lies inside each pair of brackets.
pub(crate) fn raw_values(mut source: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let rest = &source[source.bytes().position(|byte| byte == b'[')? + 1..];
        let value;
        (value, source) = rest.split_at(value_len(rest.as_bytes())?);
        Some(value)
    })
}

/// `\x` is `x`, a line break after `\` is nothing, and any other line break is `\n`.
pub(crate) fn unescape(mut raw: &str) -> String {
    let mut text = String::with_capacity(raw.len());
    while let Some(at) = memchr::memchr2(b'\\', b'\r', raw.as_bytes()) {
        text.push_str(&raw[..at]);
        let is_escape = raw.as_bytes()[at] == b'\\';
        raw = &raw[at + usize::from(is_escape)..];
        if let Some(rest) = ["\r\n", "\n\r", "\r", "\n"].iter().find_map(|line_break| raw.strip_prefix(line_break)) {
            // A `\n` just before the `\r` is the same break.
            if !(is_escape || at > 0 && text.ends_with('\n')) {
                text.push('\n');
            }
            raw = rest;
        } else {
            let escaped;
            (escaped, raw) = raw.split_at(raw.ceil_char_boundary(1));
            text.push_str(escaped);
        }
    }
    text + raw
}

/// Appends `[text]`, escaped.
pub(crate) fn push_value(out: &mut String, text: &str) {
    out.push('[');
    let mut start = 0;
    for at in memchr::memchr2_iter(b']', b'\\', text.as_bytes()) {
        out.push_str(&text[start..at]);
        out.push('\\');
        start = at;
    }
    out.push_str(&text[start..]);
    out.push(']');
}
