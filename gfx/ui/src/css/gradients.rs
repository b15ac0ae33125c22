//! Gradients, as they are written.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::Vec2;

use super::color::color;
use super::parts::{Part, between_commas, position};
use super::values::{Amount, Unit};
use crate::Color;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reach {
    Side { is_far: bool },
    Corner { is_far: bool },
    Radii([Amount; 2]),
}

#[derive(Debug, PartialEq)]
pub enum Course {
    /// In radians, clockwise from up.
    Angle(f32),
    /// Towards a side or corner: each component is −1, 0 or 1.
    Towards(Vec2),
    Radial {
        center: [Amount; 2],
        is_circle: bool,
        reach: Reach,
    },
    Conic {
        center: [Amount; 2],
        from_rad: f32,
    },
}

#[derive(Debug, PartialEq)]
pub struct Gradient {
    pub course: Course,
    pub stops: Vec<(Color, Option<Amount>)>,
    pub is_repeating: bool,
}

pub fn parse(name: &str, parts: &[Part]) -> Option<Gradient> {
    let straight = |angle, parts: &[Part]| {
        let [from, to] = parts else { return None };
        let stops = vec![(color(from)?, None), (color(to)?, None)];
        Some(Gradient { course: Course::Angle(angle), stops, is_repeating: false })
    };
    match name {
        "horizontal-gradient" => return straight(FRAC_PI_2, parts),
        "vertical-gradient" => return straight(PI, parts),
        "gradient" => {
            return straight(parts.first()?.choose(&[("horizontal", FRAC_PI_2), ("vertical", PI)])?, &parts[1..]);
        }
        _ => {}
    }
    let mut groups = between_commas(parts).peekable();
    let head = groups.next_if(|group| group.first().and_then(color).is_none()).unwrap_or_default();
    let at = head.iter().position(|part| part.is("at"));
    let (shape, center) = (&head[..at.unwrap_or(head.len())], position(at.map_or(&[], |at| &head[at + 1..]))?);
    let course = match (name.trim_start_matches("repeating-"), shape) {
        ("linear-gradient", []) => Course::Angle(PI),
        ("linear-gradient", [angle]) => Course::Angle(angle.of(Unit::Radians)?),
        ("linear-gradient", [to, sides @ ..]) if to.is("to") => {
            let ways = [("left", Vec2::NEG_X), ("right", Vec2::X), ("top", Vec2::NEG_Y), ("bottom", Vec2::Y)];
            Course::Towards(sides.iter().map(|side| side.choose(&ways)).sum::<Option<Vec2>>()?)
        }
        ("radial-gradient", _) => radial(shape, center)?,
        ("conic-gradient", []) => Course::Conic { center, from_rad: 0.0 },
        ("conic-gradient", [from, angle]) if from.is("from") => {
            Course::Conic { center, from_rad: angle.of(Unit::Radians)? }
        }
        _ => return None,
    };
    let mut stops = Vec::new();
    for group in groups {
        let (color, places) = (color(group.first()?)?, &group[1..]);
        stops.extend(places.is_empty().then_some((color, None)));
        for place in places {
            stops.push((color, Some(place.amount()?)));
        }
    }
    (!stops.is_empty()).then(|| Gradient { course, stops, is_repeating: name.starts_with("repeating-") })
}

fn radial(parts: &[Part], center: [Amount; 2]) -> Option<Course> {
    let reaches = [
        ("closest-side", Reach::Side { is_far: false }),
        ("farthest-side", Reach::Side { is_far: true }),
        ("closest-corner", Reach::Corner { is_far: false }),
        ("farthest-corner", Reach::Corner { is_far: true }),
    ];
    let is_circle = parts.iter().any(|part| part.is("circle"));
    let sizes: Vec<_> = parts.iter().filter(|part| !part.is("circle") && !part.is("ellipse")).collect();
    let reach = match sizes[..] {
        [] => Reach::Corner { is_far: true },
        [size] => size.choose(&reaches).or_else(|| Some(Reach::Radii([size.length()?; 2])))?,
        [x, y] => Reach::Radii([x.length_or_percent()?, y.length_or_percent()?]),
        _ => return None,
    };
    Some(Course::Radial { center, is_circle, reach })
}
