//! SGF's value types: points, lists, sizes and komi.

use crate::error::error;
use crate::limits::{MAX_KOMI, MAX_SIZE};
use crate::property::{raw_values, unescape};
use crate::{Action, Color, Label, Point, PointSet, Position, Result};

/// The one value of a property that takes one.
#[inline]
pub(super) fn single(values: &str) -> Result<&str> {
    let inside = &values[1..values.len() - 1];
    if inside.bytes().any(|byte| byte == b']') {
        return Err(error!(BadValue, "{values:.20} should be one value"));
    }
    Ok(inside.trim_ascii())
}

/// The point may be off the board.
#[inline]
fn point(value: &str) -> Result<Point> {
    let line = |letter: u8| if letter.is_ascii_lowercase() { letter - b'a' } else { letter - b'A' + 26 };
    match *value.trim_ascii().as_bytes() {
        [x, y] if x.is_ascii_alphabetic() && y.is_ascii_alphabetic() => Ok(Point::new(line(x), line(y))),
        _ => Err(error!(BadValue, "[{value:.20}] is not a point, which is two letters")),
    }
}

fn point_on(value: &str, size: u8) -> Result<Point> {
    Some(point(value)?)
        .filter(|point| point.is_on(size))
        .ok_or_else(|| error!(BadValue, "[{value}] is off the {size}×{size} board"))
}

#[inline]
pub(super) fn action(values: &str) -> Result<Action> {
    match single(values)? {
        "" | "tt" | "pass" => Ok(Action::Pass),
        value => point(value).map(Action::Play),
    }
}

/// A list of points and of rectangles, such as `[aa][cc:dd]`.
pub(super) fn points(values: &str, size: u8) -> Result<PointSet> {
    let listed = raw_values(values).filter(|value| !matches!(value.trim_ascii(), "" | "tt"));
    listed
        .map(|value| {
            let (from, to) = value.split_once(':').unwrap_or((value, value));
            Ok(PointSet::rectangle(point_on(from, size)?, point_on(to, size)?))
        })
        .collect()
}

pub(super) fn labels(values: &str, size: u8) -> impl Iterator<Item = Result<Label>> {
    raw_values(values).filter(|value| !value.is_empty()).map(move |value| {
        let (at, text) = value.split_once(':').ok_or_else(|| error!(BadValue, "[{value:.20}] is not point:label"))?;
        Ok(Label { point: point_on(at, size)?, text: unescape(text) })
    })
}

/// FF\[1\]'s `L`, which letters its points in order.
pub(super) fn letters(values: &str, size: u8) -> impl Iterator<Item = Result<Label>> {
    let listed = raw_values(values).filter(|value| !value.is_empty()).zip(('a'..='z').cycle());
    listed.map(move |(at, letter)| Ok(Label { point: point_on(at, size)?, text: letter.into() }))
}

pub(super) fn color(values: &str) -> Result<Color> {
    match single(values)? {
        "1" => Ok(Color::Black),
        "2" => Ok(Color::White),
        name => Color::from_gtp(name).ok_or_else(|| error!(BadValue, "[{name:.20}] is not a colour, B or W")),
    }
}

pub(super) fn empty_board(values: &str) -> Result<Position> {
    let value = single(values)?;
    let (width, height) = value.split_once(':').unwrap_or((value, value));
    match (width.trim().parse::<u8>(), height.trim().parse()) {
        (Ok(width), Ok(height)) if width == height => Position::new(width),
        _ if value.is_empty() => Position::new(MAX_SIZE),
        _ => Err(error!(BadSize, "SZ[{value:.20}] is not a square board of up to {MAX_SIZE} lines")),
    }
}

/// `None` below two stones: `HA[1]` only means that Black starts.
pub(super) fn handicap(values: &str) -> Option<u8> {
    single(values).ok()?.parse().ok().filter(|&n_stones| n_stones >= 2)
}

/// `None` for an empty value.
pub(super) fn komi(values: &str) -> Result<Option<f32>> {
    let value = single(values)?.trim();
    if value.is_empty() {
        return Ok(None);
    }
    let komi = value.replace(',', ".").parse().ok().filter(|komi: &f32| komi.abs() <= MAX_KOMI);
    komi.map(Some).ok_or_else(|| error!(BadValue, "KM[{value:.20}] is not a number from -{MAX_KOMI} to {MAX_KOMI}"))
}
