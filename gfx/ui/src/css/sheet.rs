//! A style sheet: rules, sprite sheets, key frames and font faces, each under its media query.

use std::rc::Rc;

use cssparser::{Parser, Token};
use glam::Vec2;

use super::declarations::{self, Declaration, joined};
use super::media::Query;
use super::parts::{self, parser, within};
use super::selectors::{self, Selector};
use super::values::Unit;
use crate::problems::Problems;
use crate::{Fault, Name, Place, Rect};

pub struct Rule {
    pub selector: Selector,
    pub declarations: Rc<[Declaration]>,
}

#[derive(Clone)]
pub struct Sprite {
    pub path: Name,
    /// In texels. A side that runs backwards mirrors the picture.
    pub source: Rect,
    /// Texels to a `dp`.
    pub resolution: f32,
    pub place: Place,
}

/// In order of their time, which runs from 0 to 1.
pub type Keyframes = Vec<(f32, Rc<[Declaration]>)>;

#[derive(Default)]
pub struct FontFace {
    pub paths: Vec<Name>,
    pub description: crate::FontDescription,
    pub place: Place,
}

#[derive(Default)]
pub struct Section {
    /// All must hold.
    pub queries: Vec<Query>,
    pub rules: Vec<Rc<Rule>>,
    pub sprites: Vec<(Name, Sprite)>,
    pub keyframes: Vec<(Name, Rc<Keyframes>)>,
}

#[derive(Default)]
pub struct Sheet {
    pub sections: Vec<Section>,
    pub fonts: Vec<FontFace>,
}

impl Sheet {
    /// `place` is where the text starts.
    pub fn parse(text: &str, place: &Place, problems: &Problems) -> Self {
        let mut sheet = Self::default();
        Reader { start: place, problems }.rules(&mut parser(text.trim_start_matches('\u{feff}')), &[], &mut sheet);
        sheet
    }
}

/// The text of a `style` attribute.
pub fn inline_declarations(text: &str, place: &Place, problems: &Problems) -> Vec<Declaration> {
    Reader { start: place, problems }.declarations(&mut parser(text))
}

struct Reader<'a> {
    start: &'a Place,
    problems: &'a Problems,
}

/// The text up to the first token that `is_end` accepts, and whether there was one. That token is passed.
fn text_until<'i>(parser: &mut Parser<'i>, is_end: impl Fn(&Token) -> bool) -> (&'i str, Option<Token<'i>>) {
    let start = parser.position();
    loop {
        parser.skip_whitespace();
        let end = parser.position();
        match parser.next() {
            Ok(token) if !is_end(token) => {}
            token => {
                let token = token.ok().cloned();
                return (parser.slice(start..end).trim(), token);
            }
        }
    }
}

impl Reader<'_> {
    /// Of the next token.
    fn place(&self, parser: &mut Parser) -> Place {
        parser.skip_whitespace();
        Place { file: self.start.file.clone(), line: self.start.line + parser.current_source_location().line }
    }

    /// Calls `read` inside each `head { … }`.
    fn blocks<'i>(&self, parser: &mut Parser<'i>, mut read: impl FnMut(&'i str, &Place, &mut Parser<'i>)) {
        while !parser.is_exhausted() {
            let place = self.place(parser);
            match text_until(parser, |token| matches!(token, Token::CurlyBracketBlock | Token::Semicolon)) {
                (head, Some(Token::CurlyBracketBlock)) => {
                    within(parser, |parser| {
                        read(head, &place, parser);
                        Some(())
                    });
                }
                ("", _) => {}
                (head, _) => self.problems.report(&place, Fault::Syntax, format!("'{}' is not a rule", brief(head))),
            }
        }
    }

    /// Calls `read` with each `name: text`.
    fn pairs(&self, parser: &mut Parser, mut read: impl FnMut(&str, &str, &Place)) {
        while !parser.is_exhausted() {
            let place = self.place(parser);
            let (text, _) = text_until(parser, |token| *token == Token::Semicolon);
            match text.split_once(':') {
                Some((name, text)) => read(name.trim(), text.trim(), &place),
                None if text.is_empty() => {}
                None => self.problems.report(&place, Fault::Syntax, format!("'{}' lacks a colon", brief(text))),
            }
        }
    }

    fn declarations(&self, parser: &mut Parser) -> Vec<Declaration> {
        let mut all = Vec::new();
        self.pairs(parser, |name, text, place| match declarations::parse(name, text, place) {
            Ok(these) => all.extend(these),
            Err(problem) => self.problems.add(problem),
        });
        all
    }

    fn rules(&self, parser: &mut Parser, queries: &[Query], sheet: &mut Sheet) {
        let new_section = || Section { queries: queries.to_vec(), ..Section::default() };
        let mut section = new_section();
        self.blocks(parser, |head, place, parser| {
            let refuse = |what: &str| {
                self.problems.report(
                    place,
                    Fault::Unsupported,
                    format!("the {what} '{}' is not supported", brief(head)),
                );
            };
            let keyword_end = head.find(|next: char| next.is_whitespace() || next == '(').unwrap_or(head.len());
            match head.split_at(keyword_end) {
                ("@media", query) => match Query::parse(query) {
                    Some(query) => {
                        sheet.sections.push(std::mem::replace(&mut section, new_section()));
                        self.rules(parser, &[queries, &[query]].concat(), sheet);
                    }
                    None => refuse("query"),
                },
                ("@spritesheet", _) => self.sprites(parser, &mut section.sprites),
                ("@keyframes", name) => section.keyframes.push((name.trim().into(), Rc::new(self.keyframes(parser)))),
                ("@font-face", _) => sheet.fonts.push(self.font_face(parser, place)),
                _ if head.starts_with('@') => refuse("rule"),
                _ => {
                    let Some(selectors) = selectors::parse(head) else { return refuse("selector") };
                    let declarations: Rc<[_]> = self.declarations(parser).into();
                    let rule = |selector| Rc::new(Rule { selector, declarations: declarations.clone() });
                    section.rules.extend(selectors.into_iter().map(rule));
                }
            }
        });
        sheet.sections.push(section);
    }

    /// Calls `read` with each name and its parts, and reports those that it refuses.
    fn descriptors(&self, parser: &mut Parser, mut read: impl FnMut(&str, &[parts::Part], &Place) -> Option<()>) {
        self.pairs(parser, |name, text, place| {
            if parts::split(text).and_then(|parts| read(name, &parts, place)).is_none() {
                self.problems.report(place, Fault::Unsupported, format!("{name} cannot be '{}' here", brief(text)));
            }
        });
    }

    fn sprites(&self, parser: &mut Parser, sprites: &mut Vec<(Name, Sprite)>) {
        let (mut path, mut resolution, mut found) = (Name::default(), 1.0, Vec::new());
        self.descriptors(parser, |name, parts, place| {
            match (name, parts) {
                ("src", _) => path = place.resolve(&joined(parts)?),
                ("resolution", [times]) => resolution = times.of(Unit::Times).filter(|&times| times > 0.0)?,
                (_, [x, y, width, height]) => {
                    let pair = |x: &parts::Part, y: &parts::Part| Some(Vec2::new(x.of(Unit::Px)?, y.of(Unit::Px)?));
                    found.push((Name::new(name), Rect::new(pair(x, y)?, pair(width, height)?), place.clone()));
                }
                _ => return None,
            }
            Some(())
        });
        let sprite = |(name, source, place)| (name, Sprite { path: path.clone(), source, resolution, place });
        sprites.extend(found.into_iter().map(sprite));
    }

    fn keyframes(&self, parser: &mut Parser) -> Keyframes {
        let mut frames = Keyframes::new();
        self.blocks(parser, |head, place, parser| {
            let declarations: Rc<[_]> = self.declarations(parser).into();
            for time in parts::split(head).iter().flatten().filter(|part| **part != parts::Part::Comma) {
                match time.choose(&[("from", 0.0), ("to", 100.0)]).or(time.of(Unit::Percent)) {
                    Some(percent) => frames.push((0.01 * percent.clamp(0.0, 100.0), declarations.clone())),
                    None => self.problems.report(place, Fault::Syntax, format!("'{}' is not a time", brief(head))),
                }
            }
        });
        frames.sort_by(|a, b| a.0.total_cmp(&b.0));
        frames
    }

    fn font_face(&self, parser: &mut Parser, place: &Place) -> FontFace {
        let mut face = FontFace { place: place.clone(), ..FontFace::default() };
        self.descriptors(parser, |name, parts, place| {
            let description = &mut face.description;
            match (name, parts) {
                ("src", _) => face.paths.extend(parts.iter().filter_map(|part| Some(place.resolve(part.text()?)))),
                ("font-family", _) => description.family = Some(joined(parts)?),
                ("font-style", [style]) => {
                    description.is_italic = Some(style.choose(&[("normal", false), ("italic", true)])?)
                }
                ("font-weight", [weight]) if weight.is("all") => {}
                ("font-weight", [weight]) => {
                    description.weight =
                        Some(weight.choose(&[("normal", 400.0), ("bold", 700.0)]).or(weight.of(Unit::Number))?);
                }
                ("-rmlui-fallback-face", [is_on]) => description.is_fallback = is_on.is("true"),
                _ => return None,
            }
            Some(())
        });
        face
    }
}

/// Enough of a text to find it by.
pub fn brief(text: &str) -> &str {
    let line = text.lines().next().unwrap_or_default();
    &line[..line.floor_char_boundary(80)]
}
