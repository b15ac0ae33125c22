//! Joins a shader to the engine's WGSL, and checks the whole.
//!
//! The shader comes first, so its lines keep their numbers. Every name that the engine declares gets a prefix, but for
//! the few that a shader is meant to use, so a shader may declare any other.

use std::sync::LazyLock;

use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use rustc_hash::FxHashSet;
use sente_kernel::{Error, Result, error};

use super::{MAX_SHADER_BYTES, Param, glsl, params};

/// Operators and brackets in one statement, and the blocks around it.
const MAX_DEPTH: usize = 1000;
/// A driver may hang or crash on much more, as each pixel has its own.
const MAX_VARIABLE_BYTES: u32 = 64 << 10;
const PREFIX: &str = "sente_";
const PUBLIC: [&str; 4] = ["Pixel", "source", "noise", "image"];

/// What the quads and the screen effects start with.
pub(crate) const PLACEMENT_WGSL: &str =
    concat!(include_str!("../gpu/pictures.wgsl"), include_str!("../gpu/placement.wgsl"));
const PIXEL_WGSL: &str = include_str!("pixel.wgsl");

pub(super) fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn hidden(engine: &str) -> String {
    let starts_declaration = |line: &&str| line.starts_with(|first: char| first == '@' || first.is_alphabetic());
    let declared = engine.lines().filter(starts_declaration).filter_map(|line| {
        let mut words = line.split_whitespace();
        words.find(|word| {
            ["fn", "const", "struct", "override", "alias", "var"].contains(word) || word.starts_with("var<")
        })?;
        words.next()?.split(|character| !is_in_word(character)).next()
    });
    let names: FxHashSet<_> = declared.filter(|name| !PUBLIC.contains(name)).collect();
    let mut result = String::new();
    for piece in engine.split_inclusive(|character| !is_in_word(character)) {
        if names.contains(piece.trim_end_matches(|character| !is_in_word(character))) && !result.ends_with('@') {
            result.push_str(PREFIX);
        }
        result.push_str(piece);
    }
    result
}

/// `quads` is all of the engine's WGSL for them, but for the function that a shader replaces.
pub(crate) fn for_quads(shader: &str, quads: &str) -> String {
    shader.to_owned() + &hidden(&[quads, PIXEL_WGSL, include_str!("on_quad.wgsl")].concat())
}

pub(crate) fn for_screen(shader: &str) -> String {
    static ENGINE: LazyLock<String> =
        LazyLock::new(|| hidden(&[PLACEMENT_WGSL, PIXEL_WGSL, include_str!("on_screen.wgsl")].concat()));
    shader.to_owned() + &ENGINE
}

/// A text that a compiler saw, and where the game's own code lies in it.
pub(super) struct Unit<'a> {
    pub code: &'a str,
    pub start: usize,
    pub file: &'a str,
}

impl Unit<'_> {
    /// At the first of `spans` that lies in the game's code.
    pub fn fault(&self, message: &str, spans: impl IntoIterator<Item = naga::Span>) -> Error {
        let offsets = spans.into_iter().filter_map(|span| span.to_range()?.start.checked_sub(self.start));
        let fault = error!(Syntax, "{}", message.replace(PREFIX, ""));
        let Some(before) = offsets.into_iter().find_map(|offset| self.code.get(..offset)) else {
            return fault.at(self.file, 0, 0);
        };
        let (line, column) = (before.split('\n').count(), before.rsplit('\n').next().unwrap_or("").chars().count());
        fault.at(self.file, line as u32, column as u32 + 1)
    }

    pub fn validate(&self, module: &naga::Module) -> Result<ModuleInfo> {
        Validator::new(ValidationFlags::all(), Capabilities::default()).validate(module).map_err(|fault| {
            let causes =
                std::iter::successors(Some(fault.as_inner() as &dyn std::error::Error), |cause| cause.source());
            let message = causes.last().map(ToString::to_string).unwrap_or_default();
            // The innermost comes last.
            let spans: Vec<_> = fault.spans().map(|(span, _)| *span).collect();
            self.fault(&message, spans.into_iter().rev())
        })
    }
}

/// With the same lines.
fn without_comments(code: &str) -> String {
    let (mut rest, mut bare) = (code, String::new());
    while let Some(start) = rest.as_bytes().windows(2).position(|pair| matches!(pair, b"//" | b"/*")) {
        let closer = if rest[start..].starts_with("//") { "\n" } else { "*/" };
        let end = rest[start + 2..].find(closer).map_or(rest.len(), |at| start + 2 + at + closer.len());
        bare.extend([&rest[..start], " "].into_iter().chain(rest[start..end].matches('\n')));
        rest = &rest[end..];
    }
    bare + rest
}

/// The compilers recurse once for each level of nesting, and do not all bound that. Gives the line that goes too deep.
fn too_deep(code: &str) -> Option<usize> {
    let (mut n_blocks, mut n_operators) = (0usize, 0);
    code.lines().position(|line| {
        line.chars().any(|character| {
            match character {
                '{' => n_blocks += 1,
                '}' => n_blocks = n_blocks.saturating_sub(1),
                ';' => n_operators = 0,
                _ => n_operators += usize::from("([+-*/%!~&|^?<>=".contains(character)),
            }
            n_blocks + n_operators > MAX_DEPTH
        })
    })
}

fn declares(code: &str, keyword: &str, name: &str) -> bool {
    let words = || code.split(|character| !is_in_word(character)).filter(|word| !word.is_empty());
    words().zip(words().skip(1)).any(|pair| pair == (keyword, name))
}

/// The WGSL of a shader and its parameters.
pub(super) fn checked(code: &str, file: &str, params: &[Param]) -> Result<String> {
    if code.len() > MAX_SHADER_BYTES {
        return Err(error!(Limit, "a shader cannot be longer than {MAX_SHADER_BYTES} bytes").at(file, 0, 0));
    }
    let code = code.trim_start_matches('\u{feff}');
    let bare = without_comments(code);
    if let Some(line) = too_deep(&bare) {
        let fault = error!(Limit, "a statement cannot have more than {MAX_DEPTH} operators, brackets and outer blocks");
        return Err(fault.at(file, line as u32 + 1, 0));
    }
    let (own, unit) = match code {
        _ if declares(&bare, "fn", "effect") => (code.to_owned(), Unit { code, start: 0, file }),
        // The lines of the translation mean nothing to the author.
        _ if declares(&bare, "void", "main") => {
            (glsl::translate(code, file, params)?, Unit { code: "", start: 1, file })
        }
        _ => {
            let wanted = "a shader needs `fn effect(pixel: Pixel) -> vec4f` in WGSL, or `void main()` in GLSL";
            return Err(error!(Syntax, "{wanted}").at(file, 0, 0));
        }
    };
    let wgsl = own + &params::wgsl(params);
    let module = naga::front::wgsl::parse_str(&for_screen(&wgsl)).map_err(|fault| {
        // A brace that was left open shows only in what follows the code.
        let end = naga::Span::from(unit.code.trim_end().len()..unit.code.len() + 1);
        unit.fault(fault.message(), fault.labels().map(|(span, _)| span).chain([end]))
    })?;
    let is_own = |name: &str| !name.starts_with(PREFIX);
    let resource =
        module.global_variables.iter().find(|(_, it)| it.binding.is_some() && it.name.as_deref().is_some_and(is_own));
    if resource.is_some() || module.entry_points.iter().any(|entry| is_own(&entry.name)) {
        let span = resource.map(|(handle, _)| module.global_variables.get_span(handle));
        return Err(unit.fault("a shader has no bindings or entry points of its own: use its params and image", span));
    }
    unit.validate(&module)?;
    if module.types.iter().any(|(_, ty)| ty.inner.size(module.to_ctx()) > MAX_VARIABLE_BYTES) {
        return Err(
            error!(Limit, "a shader's variable cannot have more than {MAX_VARIABLE_BYTES} bytes").at(file, 0, 0)
        );
    }
    Ok(wgsl)
}
