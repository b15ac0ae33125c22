//! Selectors, as they are written.

use bitflags::bitflags;
use cssparser::{Parser, Token, parse_nth};

use super::parts::{parser, within};
use crate::Name;
use crate::limits::MAX_NESTING;

bitflags! {
    /// The pseudo-classes that an element is in.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct State: u16 {
        const HOVER = 1;
        const ACTIVE = 1 << 1;
        /// As in RmlUi, the focused element's ancestors have it too.
        const FOCUS = 1 << 2;
        const FOCUS_VISIBLE = 1 << 3;
        const CHECKED = 1 << 4;
        const DISABLED = 1 << 5;
        const SELECTED = 1 << 6;
        const PLACEHOLDER_SHOWN = 1 << 7;
        const DRAG = 1 << 8;
        const ROOT = 1 << 9;
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    Exists,
    Equals,
    HasWord,
    StartsWithPart,
    StartsWith,
    EndsWith,
    Contains,
}

#[derive(Debug)]
pub enum Test {
    Tag(Name),
    Id(Name),
    Class(Name),
    Attribute(Name, Comparison, Name),
    State(State),
    /// The element's place among its siblings, from 1, is `step` × n + `first`.
    Nth {
        step: i32,
        first: i32,
        is_from_end: bool,
        is_of_type: bool,
    },
    Empty,
    Not(Vec<Selector>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Combinator {
    Descendant,
    Child,
    Next,
    Later,
}

#[derive(Debug)]
pub struct Link {
    /// How it stands to the link before it.
    pub combinator: Combinator,
    pub tests: Vec<Test>,
}

/// The last link is the element that gets the style.
#[derive(Debug)]
pub struct Selector(pub Vec<Link>);

impl Selector {
    pub fn specificity(&self) -> u64 {
        let weight = |test: &Test| match test {
            Test::Id(_) => 1 << 40,
            Test::Tag(_) => 1,
            Test::Not(inner) => inner.iter().map(Self::specificity).max().unwrap_or(0),
            _ => 1 << 20,
        };
        self.0.iter().flat_map(|link| &link.tests).map(weight).sum()
    }
}

pub fn parse(text: &str) -> Option<Vec<Selector>> {
    list(&mut parser(text))
}

fn list(parser: &mut Parser) -> Option<Vec<Selector>> {
    let (mut selectors, mut links) = (Vec::new(), Vec::<Link>::new());
    // What will join the next link on. None within a link.
    let mut joint = Some(Combinator::Descendant);
    loop {
        let token = parser.next_including_whitespace().ok().cloned();
        match token {
            None | Some(Token::Comma) => {
                if !(1..=MAX_NESTING).contains(&links.len()) || joint.is_some_and(|by| by != Combinator::Descendant) {
                    return None;
                }
                selectors.push(Selector(std::mem::take(&mut links)));
                joint = Some(Combinator::Descendant);
                if token.is_none() {
                    return Some(selectors);
                }
            }
            Some(Token::WhiteSpace(_)) => joint = joint.or(Some(Combinator::Descendant)),
            Some(Token::Delim('>')) => joint = Some(Combinator::Child),
            Some(Token::Delim('+')) => joint = Some(Combinator::Next),
            Some(Token::Delim('~')) => joint = Some(Combinator::Later),
            Some(token) => {
                links.extend(joint.take().map(|combinator| Link { combinator, tests: Vec::new() }));
                read_test(token, parser, &mut links.last_mut()?.tests)?;
            }
        }
    }
}

fn read_test(token: Token, parser: &mut Parser, tests: &mut Vec<Test>) -> Option<()> {
    let nth = |name: &str, (step, first)| {
        let is_known = matches!(name.trim_start_matches("last-"), "child" | "of-type");
        let (is_from_end, is_of_type) = (name.starts_with("last-"), name.ends_with("of-type"));
        is_known.then_some(Test::Nth { step, first, is_from_end, is_of_type })
    };
    let test = match token {
        Token::Delim('*') => return Some(()),
        Token::Ident(tag) => Test::Tag(tag.to_lowercase().into()),
        Token::IDHash(id) | Token::Hash(id) => Test::Id(Name::new(&*id)),
        Token::Delim('.') => Test::Class(Name::new(&**parser.expect_ident().ok()?)),
        Token::SquareBracketBlock => within(parser, attribute)?,
        Token::Colon => match parser.next_including_whitespace().ok()?.clone() {
            Token::Function(name) if &*name == "not" => Test::Not(within(parser, list)?),
            Token::Function(name) => nth(name.strip_prefix("nth-")?, within(parser, |inner| parse_nth(inner).ok())?)?,
            Token::Ident(name) => match (&*name, name.split_once('-')) {
                ("empty", _) => Test::Empty,
                ("focus-within", _) => Test::State(State::FOCUS),
                (_, Some(("first", among))) => nth(among, (0, 1))?,
                (_, Some(("last", _))) => nth(&name, (0, 1))?,
                (_, Some(("only", among))) => {
                    tests.push(nth(among, (0, 1))?);
                    nth(&format!("last-{among}"), (0, 1))?
                }
                _ => Test::State(State::from_name(&name.to_ascii_uppercase().replace('-', "_"))?),
            },
            _ => return None,
        },
        _ => return None,
    };
    tests.push(test);
    Some(())
}

fn attribute(parser: &mut Parser) -> Option<Test> {
    let name = Name::new(&**parser.expect_ident().ok()?);
    let comparison = match parser.next() {
        Err(_) => return Some(Test::Attribute(name, Comparison::Exists, Name::default())),
        Ok(Token::Delim('=')) => Comparison::Equals,
        Ok(Token::IncludeMatch) => Comparison::HasWord,
        Ok(Token::DashMatch) => Comparison::StartsWithPart,
        Ok(Token::PrefixMatch) => Comparison::StartsWith,
        Ok(Token::SuffixMatch) => Comparison::EndsWith,
        Ok(Token::SubstringMatch) => Comparison::Contains,
        Ok(_) => return None,
    };
    let start = parser.position();
    while parser.next().is_ok() {}
    Some(Test::Attribute(name, comparison, parser.slice_from(start).trim().trim_matches(['"', '\'']).into()))
}
