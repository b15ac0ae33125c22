//! `decorator`: the pictures and gradients behind an element's content.

use glam::BVec2;

use super::color::color;
use super::gradients::{self, Gradient};
use super::parts::{Part, between_commas, position};
use super::values::{Amount, Compound};
use crate::{Color, Name, Place};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Area {
    Border,
    Padding,
    Content,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fit {
    Fill,
    Contain,
    Cover,
    ScaleNone,
    ScaleDown,
    Repeat(BVec2),
}

/// A sprite if a sheet has one of that name, and otherwise a file.
#[derive(Clone, Debug, PartialEq)]
pub struct Tile {
    pub name: Name,
    pub path: Name,
    pub flip: BVec2,
    pub place: Place,
}

impl Tile {
    pub fn new(name: &str, place: &Place) -> Self {
        Self { name: name.into(), path: place.resolve(name), flip: BVec2::FALSE, place: place.clone() }
    }
}

#[derive(Debug, PartialEq)]
pub enum Art {
    Image {
        tile: Tile,
        fit: Fit,
        align: [Amount; 2],
    },
    /// Two ends and a middle, along an axis.
    Strip {
        axis: usize,
        tiles: Vec<Tile>,
    },
    /// Nine tiles, row by row.
    Box(Vec<Tile>),
    /// `edges` are top, right, bottom and left. A number multiplies the edge's own size.
    NinePatch {
        outer: Tile,
        inner: Tile,
        edges: Option<[Amount; 4]>,
    },
    Gradient(Gradient),
    Text {
        text: Name,
        color: Option<Color>,
        align: [Amount; 2],
    },
}

#[derive(Debug, PartialEq)]
pub struct Decorator {
    pub art: Art,
    pub area: Area,
}

pub fn parse(parts: &[Part], place: &Place) -> Option<Compound> {
    let areas = [("border-box", Area::Border), ("padding-box", Area::Padding), ("content-box", Area::Content)];
    let one = |parts: &[Part]| match parts {
        [Part::Call(name, inner)] => Some(Decorator { art: art(name, inner, place)?, area: Area::Padding }),
        [Part::Call(name, inner), area] => {
            Some(Decorator { art: art(name, inner, place)?, area: area.choose(&areas)? })
        }
        _ => None,
    };
    between_commas(parts).map(one).collect::<Option<_>>().map(Compound::Decorators)
}

pub fn fill_image(parts: &[Part], place: &Place) -> Option<Compound> {
    Some(Compound::Decorators(vec![Decorator { art: art("image", parts, place)?, area: Area::Content }]))
}

/// Also gives the parts that follow it.
fn tile<'a>(parts: &'a [Part], place: &Place) -> Option<(Tile, &'a [Part])> {
    let flips = [
        ("none", BVec2::FALSE),
        ("flip-horizontal", BVec2::new(true, false)),
        ("flip-vertical", BVec2::new(false, true)),
        ("rotate-180", BVec2::TRUE),
    ];
    let (name, rest) = parts.split_first()?;
    let flip = rest.first().and_then(|part| part.choose(&flips));
    let tile = Tile { flip: flip.unwrap_or_default(), ..Tile::new(name.text()?, place) };
    Some((tile, &rest[usize::from(flip.is_some())..]))
}

/// A tile named `auto` mirrors the one across from it. `pairs` has their indexes and the axis.
fn tiles(parts: &[Part], place: &Place, n_tiles: usize, pairs: &[(usize, usize, usize)]) -> Option<Vec<Tile>> {
    let whole = |parts| tile(parts, place).filter(|(_, rest)| rest.is_empty()).map(|(tile, _)| tile);
    let mut tiles = between_commas(parts).map(whole).collect::<Option<Vec<_>>>().filter(|all| all.len() == n_tiles)?;
    for (from, to, axis) in pairs.iter().flat_map(|&(one, other, axis)| [(one, other, axis), (other, one, axis)]) {
        if tiles[to].name == "auto" {
            tiles[to] = Tile { flip: tiles[from].flip ^ BVec2::new(axis == 0, axis == 1), ..tiles[from].clone() };
        }
    }
    Some(tiles)
}

fn art(name: &str, parts: &[Part], place: &Place) -> Option<Art> {
    Some(match name {
        "image" => {
            let fits = [
                ("fill", Fit::Fill),
                ("contain", Fit::Contain),
                ("cover", Fit::Cover),
                ("scale-none", Fit::ScaleNone),
                ("scale-down", Fit::ScaleDown),
                ("repeat", Fit::Repeat(BVec2::TRUE)),
                ("repeat-x", Fit::Repeat(BVec2::new(true, false))),
                ("repeat-y", Fit::Repeat(BVec2::new(false, true))),
            ];
            let (tile, rest) = tile(parts, place)?;
            let fit = rest.first().and_then(|part| part.choose(&fits));
            Art::Image { tile, fit: fit.unwrap_or(Fit::Fill), align: position(&rest[usize::from(fit.is_some())..])? }
        }
        "tiled-horizontal" => Art::Strip { axis: 0, tiles: tiles(parts, place, 3, &[(0, 2, 0)])? },
        "tiled-vertical" => Art::Strip { axis: 1, tiles: tiles(parts, place, 3, &[(0, 2, 1)])? },
        "tiled-box" => Art::Box(tiles(parts, place, 9, &[(3, 5, 0), (1, 7, 1)])?),
        "ninepatch" => {
            let mut groups = between_commas(parts);
            let (outer, inner) = (tile(groups.next()?, place)?.0, tile(groups.next()?, place)?.0);
            let edges = match groups.next() {
                Some(sides) => {
                    let edge = |side: usize| [side, side % 2, 0].iter().find_map(|&index| sides.get(index))?.amount();
                    Some([edge(0)?, edge(1)?, edge(2)?, edge(3)?])
                }
                None => None,
            };
            Art::NinePatch { outer, inner, edges }
        }
        "text" => {
            let (text, rest) = parts.split_first()?;
            let color = rest.first().and_then(color);
            let has_color = color.is_some() || rest.first().is_some_and(|part| part.is("inherit-color"));
            let text = crate::markup::unescape(text.text()?).into();
            Art::Text { text, color, align: position(&rest[usize::from(has_color)..])? }
        }
        _ => Art::Gradient(gradients::parse(name, parts)?),
    })
}
