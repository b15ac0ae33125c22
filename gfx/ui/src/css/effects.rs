//! `box-shadow` and `font-effect`.

use super::color::color;
use super::parts::{Part, between_commas};
use super::values::{Amount, Compound, Unit};
use crate::{Color, Place};

#[derive(Debug, PartialEq)]
pub struct Shadow {
    pub color: Color,
    pub offset: [Amount; 2],
    pub blur: Amount,
    pub spread: Amount,
    pub is_inset: bool,
}

/// Each kind is a copy of the text behind it: thickened, blurred and moved.
#[derive(Debug, PartialEq)]
pub struct FontEffect {
    pub color: Color,
    pub outline: Amount,
    pub blur: Amount,
    pub offset: [Amount; 2],
}

/// Up to four lengths, and a colour anywhere among them.
fn lengths_and_color<'a>(parts: impl Iterator<Item = &'a Part>) -> Option<([Option<Amount>; 4], Option<Color>)> {
    let (mut lengths, mut found) = ([None; 4], None);
    for part in parts {
        match part.length() {
            Some(length) => *lengths.iter_mut().find(|slot| slot.is_none())? = Some(length),
            None => found = Some(color(part)?),
        }
    }
    Some((lengths, found))
}

pub fn shadows(parts: &[Part], _: &Place) -> Option<Compound> {
    let one = |parts: &[Part]| {
        let ([x, y, blur, spread], color) = lengths_and_color(parts.iter().filter(|part| !part.is("inset")))?;
        let (blur, spread) = (blur.unwrap_or_default(), spread.unwrap_or_default());
        let is_inset = parts.iter().any(|part| part.is("inset"));
        Some(Shadow { color: color.unwrap_or(Color([0, 0, 0, 255])), offset: [x?, y?], blur, spread, is_inset })
    };
    between_commas(parts).map(one).collect::<Option<_>>().map(Compound::Shadows)
}

pub fn font_effects(parts: &[Part], _: &Place) -> Option<Compound> {
    let one = |parts: &[Part]| {
        let [Part::Call(name, inner)] = parts else { return None };
        let ([first, second, third, fourth], color) = lengths_and_color(inner.iter())?;
        let (width, zero) = (first.unwrap_or(Amount(1.0, Unit::Px)), Amount::default());
        let (outline, blur, offset) = match name.as_str() {
            "shadow" => (zero, zero, [first, second]),
            "outline" => (width, zero, [None; 2]),
            "blur" => (zero, width, [None; 2]),
            "glow" => (width, second.filter(|blur| blur.0 >= 0.0).unwrap_or(width), [third, fourth]),
            _ => return None,
        };
        Some(FontEffect {
            color: color.unwrap_or(Color::WHITE),
            outline,
            blur,
            offset: offset.map(Option::unwrap_or_default),
        })
    };
    between_commas(parts).map(one).collect::<Option<_>>().map(Compound::FontEffects)
}
