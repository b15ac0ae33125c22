//! Finds the strings in a script that name files.

use sente_assets::{Format, is_atlas_path};

use super::{IMAGES, extension};

/// Besides images. A game reads these and never writes them.
const ASSETS: &[&str] =
    &["aseprite", "ase", "tmx", "tmj", "ldtk", "wav", "ogg", "mp3", "flac", "rml", "rcss", "ttf", "otf", "wgsl"];
const LOADERS: &[&str] = &[
    "atlas.load(",
    "anim.load(",
    "pattern.load(",
    "tilemap.load(",
    "layers.load(",
    "prefab.instantiate(",
    "room.define(",
    "state.create(",
    "stateMachine(",
    "loadFile(",
    "resource.",
    "sprite(",
];
/// What follows one of these is a message, a part of a name, or a file that may well be absent.
const NOT_LOADERS: &[&str] =
    &["log(", "warn(", "error(", "Error(", "endsWith(", "includes(", "replace(", "exists(", "screenshot(", "==", "!="];
/// How far before a string its loader is looked for. A bundled script is one long line.
const CALL_BYTES: usize = 200;

pub struct Literal {
    pub text: String,
    pub line: u32,
    pub column: u32,
    /// Otherwise it may be a file that the game will write, or only a part of a path.
    pub must_exist: bool,
}

/// `ui.json#button` without its frame.
pub fn without_frame(path: &str) -> &str {
    path.match_indices('#').map(|(at, _)| &path[..at]).find(|file| is_atlas_path(file)).unwrap_or(path)
}

/// The length of what `text` starts with, up to and with its closing `quote`. None if its line ends first.
fn quoted_len(text: &str, quote: char) -> Option<usize> {
    let (mut chars, mut is_in_class) = (text.char_indices().skip(1), false);
    while let Some((at, next)) = chars.next() {
        match next {
            '\\' => _ = chars.next(),
            '\n' if quote != '`' => return None,
            '[' | ']' if quote == '/' => is_in_class = next == '[',
            _ if next == quote && !is_in_class => return Some(at + 1),
            _ => {}
        }
    }
    None
}

/// Whether a slash after this divides. Otherwise it starts a regular expression.
fn ends_in_operand(code: &str) -> bool {
    code.ends_with(|last: char| last.is_alphanumeric() || ")]_$".contains(last)) && !code.ends_with("return")
}

pub fn paths_in(source: &str) -> Vec<Literal> {
    let (mut found, mut at) = (Vec::new(), 0);
    // Counted up to the last literal, so that a long script is read once.
    let (mut line, mut column, mut n_counted) = (1, 1, 0);
    while let Some(start) = source[at..].find(['\'', '"', '`', '/']).map(|offset| at + offset) {
        let (before, rest) = (source[..start].trim_end(), &source[start..]);
        let quote = char::from(rest.as_bytes()[0]);
        let len = match quote {
            _ if rest.starts_with("//") => rest.find('\n').unwrap_or(rest.len()),
            _ if rest.starts_with("/*") => rest[2..].find("*/").map_or(rest.len(), |end| end + 4),
            '/' if ends_in_operand(before) => 1,
            _ => quoted_len(rest, quote).unwrap_or(1),
        };
        at = start + len;
        let Some(text) = rest.get(1..len - 1).filter(|_| quote != '/') else { continue };
        let (file, text) = (without_frame(text), text.replace("\\\\", "/"));
        let (kind, name) = (extension(file), file.rsplit('/').next().unwrap_or(file));
        let is_asset = IMAGES.contains(&kind.as_str()) || ASSETS.contains(&kind.as_str());
        let is_import = before.ends_with("from") || before.trim_end_matches('(').ends_with("import");
        let is_path = !name.starts_with('.') && !text.contains(['$', '\n', '*', '<', ':', '\\']);
        if (is_asset || kind == "json") && is_path && !is_import {
            let near = &source[source.floor_char_boundary(start.saturating_sub(CALL_BYTES))..start];
            let this_line = near.rsplit('\n').next().unwrap_or(near);
            let is_loaded = LOADERS.iter().any(|call| this_line.contains(call))
                || (name.matches('.').count() > 1 && Format::of_file(file, &serde_json::Value::Null).is_some());
            let is_joined = before.ends_with('+') || source[at..].trim_start().starts_with('+');
            for letter in source[std::mem::replace(&mut n_counted, start)..start].chars() {
                (line, column) = if letter == '\n' { (line + 1, 1) } else { (line, column + 1) };
            }
            let is_optional = is_joined || NOT_LOADERS.iter().any(|call| before.ends_with(call));
            found.push(Literal { text, line, column, must_exist: (is_asset || is_loaded) && !is_optional });
        }
    }
    found
}
