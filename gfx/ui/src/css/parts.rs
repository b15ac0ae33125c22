//! A value's text, cut into parts. RCSS lets paths and names go unquoted, so tokens that touch make one word.

use std::f32::consts::TAU;

use cssparser::{ParseError, Parser, Token};
use smallvec::SmallVec;

use super::values::{Amount, Unit};
use crate::Name;
use crate::limits::{MAX_LENGTH_PX, MAX_NESTING};

const UNITS: [(&str, f32, Unit); 17] = [
    ("px", 1.0, Unit::Px),
    ("dp", 1.0, Unit::Dp),
    ("em", 1.0, Unit::Em),
    ("rem", 1.0, Unit::Rem),
    ("vw", 1.0, Unit::Vw),
    ("vh", 1.0, Unit::Vh),
    ("in", 96.0, Unit::Dp),
    ("cm", 96.0 / 2.54, Unit::Dp),
    ("mm", 9.6 / 2.54, Unit::Dp),
    ("pt", 96.0 / 72.0, Unit::Dp),
    ("pc", 16.0, Unit::Dp),
    ("deg", TAU / 360.0, Unit::Radians),
    ("rad", 1.0, Unit::Radians),
    ("turn", TAU, Unit::Radians),
    ("s", 1.0, Unit::Seconds),
    ("ms", 0.001, Unit::Seconds),
    ("x", 1.0, Unit::Times),
];

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Word(Name),
    Quoted(Name),
    Amount(Amount),
    /// The name is in lower case.
    Call(Name, Vec<Part>),
    Comma,
}

pub type Parts = SmallVec<[Part; 4]>;

impl Part {
    pub fn word(&self) -> Option<&str> {
        if let Self::Word(word) = self { Some(word) } else { None }
    }

    pub fn is(&self, keyword: &str) -> bool {
        self.word().is_some_and(|word| word.eq_ignore_ascii_case(keyword))
    }

    /// What `choices` pairs with this word.
    pub fn choose<T: Copy>(&self, choices: &[(&str, T)]) -> Option<T> {
        choices.iter().find(|choice| self.is(choice.0)).map(|choice| choice.1)
    }

    pub fn text(&self) -> Option<&Name> {
        if let Self::Word(text) | Self::Quoted(text) = self { Some(text) } else { None }
    }

    pub fn amount(&self) -> Option<Amount> {
        if let Self::Amount(amount) = self { Some(*amount) } else { None }
    }

    /// A bare 0 passes for any unit.
    pub fn of(&self, unit: Unit) -> Option<f32> {
        self.amount().filter(|&amount| amount.1 == unit || amount == Amount(0.0, Unit::Number)).map(|amount| amount.0)
    }

    pub fn length(&self) -> Option<Amount> {
        self.amount().filter(|amount| amount.is_length()).or_else(|| self.of(Unit::Px).map(|_| Amount::default()))
    }

    pub fn length_or_percent(&self) -> Option<Amount> {
        self.length().or_else(|| self.amount().filter(|amount| amount.1 == Unit::Percent))
    }
}

pub fn between_commas(parts: &[Part]) -> impl Iterator<Item = &[Part]> {
    parts.split(|part| *part == Part::Comma)
}

/// Up to two keywords or lengths that name a point of a box. What they leave out is the middle.
pub fn position(parts: &[Part]) -> Option<[Amount; 2]> {
    let sides = [("left", (0, 0.0)), ("right", (0, 100.0)), ("top", (1, 0.0)), ("bottom", (1, 100.0))];
    let mut point = [Amount(50.0, Unit::Percent); 2];
    for (index, part) in parts.iter().enumerate().filter(|(_, part)| !part.is("center")) {
        match part.choose(&sides) {
            Some((axis, percent)) => point[axis] = Amount(percent, Unit::Percent),
            None => *point.get_mut(index)? = part.length_or_percent()?,
        }
    }
    Some(point)
}

pub fn parser(text: &str) -> Parser<'_> {
    let mut parser = Parser::new(text);
    parser.set_nested_block_limit(MAX_NESTING as u8);
    parser
}

/// Reads the block that the last token opened.
pub fn within<'i, T>(parser: &mut Parser<'i>, read: impl FnOnce(&mut Parser<'i>) -> Option<T>) -> Option<T> {
    parser.parse_nested_block(|parser| read(parser).ok_or(ParseError::<()>::unexpected_token())).ok()
}

pub fn split(text: &str) -> Option<Parts> {
    read(&mut parser(text))
}

fn read(parser: &mut Parser) -> Option<Parts> {
    let (mut parts, mut word_start) = (Parts::new(), None);
    loop {
        let start = parser.position();
        let Ok(token) = parser.next_including_whitespace_and_comments().cloned() else { return Some(parts) };
        let amount = |count: f32, unit| Some(Amount(count.clamp(-MAX_LENGTH_PX, MAX_LENGTH_PX), unit));
        let amount = match &token {
            Token::Number { value, .. } => amount(*value, Unit::Number),
            Token::Percentage { unit_value, int_value, .. } => {
                amount(int_value.map_or(unit_value * 100.0, |whole| whole as f32), Unit::Percent)
            }
            Token::Dimension { value, unit, .. } => UNITS
                .iter()
                .find(|known| unit.eq_ignore_ascii_case(known.0))
                .and_then(|one| amount(value * one.1, one.2)),
            _ => None,
        };
        let earlier_start = word_start.take();
        match token {
            Token::WhiteSpace(_) | Token::Comment(_) => {}
            Token::Comma => parts.push(Part::Comma),
            Token::QuotedString(text) | Token::UnquotedUrl(text) => parts.push(Part::Quoted(Name::new(&*text))),
            Token::Function(name) => match (name.to_ascii_lowercase(), within(parser, read)?) {
                (name, inner) if name == "url" => parts.extend(inner),
                (name, inner) => parts.push(Part::Call(name.into(), inner.into_vec())),
            },
            Token::ParenthesisBlock | Token::SquareBracketBlock | Token::CurlyBracketBlock => return None,
            _ => {
                let whole_start = *word_start.insert(earlier_start.unwrap_or(start));
                parts.truncate(parts.len() - usize::from(earlier_start.is_some()));
                let amount = amount.filter(|amount| earlier_start.is_none() && !amount.0.is_nan());
                parts.push(amount.map_or_else(|| Part::Word(parser.slice_from(whole_start).into()), Part::Amount));
            }
        }
    }
}
