//! Where things are in JSON text.

use rustc_hash::FxHashSet;
use sente_kernel::{Code, Error, Result};
use serde::de::DeserializeOwned;

use crate::files::line_and_column;

/// The error has a line and a column in characters, and names the habits that strict JSON does not allow.
pub fn parse_json<T: DeserializeOwned>(path: &str, text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|cause| {
        let (line, n_bytes, message) = (cause.line(), cause.column(), cause.to_string());
        let message = message.trim_end_matches(&format!(" at line {line} column {n_bytes}"));
        let line_start: usize = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
        let offset = text.floor_char_boundary(line_start + n_bytes.saturating_sub(1));
        let hint = match text[offset..].chars().next() {
            _ if text.trim().is_empty() => "; the file is empty",
            _ if !cause.is_syntax() => "",
            Some('/' | '#') => "; JSON has no comments",
            Some('\'' | '“' | '”' | '«' | '‘') => "; JSON takes only straight double quotes",
            Some(other) if other.is_whitespace() && !other.is_ascii() => "; this space is not a plain one",
            _ if ["NaN", "Infinity"].iter().any(|word| text[offset..].starts_with(word)) => {
                "; JSON has no NaN or Infinity"
            }
            Some('`') => "; remove the backticks around the JSON",
            _ if message == "invalid escape" => "; write a path with / or \\\\",
            _ => "",
        };
        let (line, column) = line_and_column(text, offset);
        Error::new(Code::BadAsset, format!("{message}{hint}")).at(path, line, column)
    })
}

/// One step of a JSON pointer.
pub fn escaped(key: &str) -> String {
    key.replace('~', "~0").replace('/', "~1")
}

/// A pointer as messages show it: `tracks[0].keys`.
pub fn spelled(pointer: &str) -> String {
    let step = |step: &str| match step.bytes().all(|byte| byte.is_ascii_digit()) && !step.is_empty() {
        true => format!("[{step}]"),
        false => format!(".{}", step.replace("~1", "/").replace("~0", "~")),
    };
    let all: String = pointer.split('/').skip(1).map(step).collect();
    if all.is_empty() { "the file".to_owned() } else { all.strip_prefix('.').unwrap_or(&all).to_owned() }
}

enum Open {
    List { index: usize },
    Object { keys: FxHashSet<String>, wants_key: bool },
}

/// The start of each token but `:`, with its text.
fn tokens(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        let start = at + bytes.get(at..)?.iter().position(|&byte| !byte.is_ascii_whitespace() && byte != b':')?;
        at = start + 1;
        match bytes[start] {
            b'{' | b'}' | b'[' | b']' | b',' => {}
            b'"' => {
                while *bytes.get(at)? != b'"' {
                    at += if bytes[at] == b'\\' { 2 } else { 1 };
                }
                at += 1;
            }
            _ => at += bytes[at..].iter().position(|byte| b",]} \t\r\n".contains(byte)).unwrap_or(bytes.len() - at),
        }
        Some((start, text.get(start..at)?))
    })
}

/// Visits each value of valid JSON with its pointer, its offset, and whether its key repeats an earlier one.
pub fn walk(text: &str, mut visit: impl FnMut(&str, usize, bool)) {
    use std::fmt::Write;
    let (mut open, mut pointer, mut is_repeat) = (Vec::<(Open, usize)>::new(), String::new(), false);
    for (offset, token) in tokens(text) {
        match (token, open.last_mut()) {
            ("}" | "]", _) => _ = open.pop(),
            (",", Some((Open::List { index }, _))) => *index += 1,
            (",", Some((Open::Object { wants_key, .. }, _))) => *wants_key = true,
            (_, Some((Open::Object { keys, wants_key: wants_key @ true }, len))) => {
                let key: String = serde_json::from_str(token).unwrap_or_default();
                pointer.truncate(*len);
                let _ = write!(pointer, "/{}", escaped(&key));
                (is_repeat, *wants_key) = (!keys.insert(key), false);
            }
            (_, parent) => {
                if let Some((Open::List { index }, len)) = parent {
                    pointer.truncate(*len);
                    let _ = write!(pointer, "/{index}");
                }
                visit(&pointer, offset, std::mem::take(&mut is_repeat));
                match token {
                    "[" => open.push((Open::List { index: 0 }, pointer.len())),
                    "{" => open.push((Open::Object { keys: FxHashSet::default(), wants_key: true }, pointer.len())),
                    _ => {}
                }
            }
        }
    }
}

/// The line and column of the value at `pointer`, or else of its nearest parent.
pub fn locate(text: &str, pointer: &str) -> (u32, u32) {
    let mut found = 0;
    walk(text, |here, offset, _| {
        if pointer.strip_prefix(here).is_some_and(|rest| rest.is_empty() || rest.starts_with('/')) {
            found = offset;
        }
    });
    line_and_column(text, found)
}
