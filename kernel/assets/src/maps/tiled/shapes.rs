//! The outline of a Tiled object, and a tile's collision shapes as convex parts.

use std::f32::consts::TAU;

use glam::Vec2;

use sente_kernel::tiles::{Outline, TileKind};
use sente_kernel::{Result, Rotation, error};

use super::element::{Element, parse_number};
use crate::convex;

const MAX_POLYGON_POINTS: usize = 256;
const N_ELLIPSE_POINTS: usize = 16;
/// A line collides as a strip this thick.
const LINE_WIDTH_PX: f32 = 1.0;

pub const SHAPES: [&str; 6] = ["ellipse", "capsule", "point", "polygon", "polyline", "text"];

/// From an object's own origin, before its rotation.
pub struct Shape {
    /// One of [`SHAPES`], or `rect`.
    pub name: &'static str,
    pub size: Vec2,
    pub points: Vec<Vec2>,
}

pub fn rotation(degrees: f32) -> Rotation {
    let Rotation { cos, sin } = Rotation::from_angle((degrees % 360.0).to_radians());
    // Right angles are exact, so that a turned box still lines up with its neighbours.
    if degrees % 90.0 == 0.0 { Rotation { cos: cos.round(), sin: sin.round() } } else { Rotation { cos, sin } }
}

fn points(shape: &Element) -> Result<Vec<Vec2>> {
    let point =
        |pair: &str| pair.split_once(',').and_then(|(x, y)| Some(Vec2::new(parse_number(x)?, parse_number(y)?)));
    let wanted = "pairs of numbers between -1e9 and 1e9";
    Ok(shape.parsed("points", wanted, |text| text.split_whitespace().map(point).collect())?.unwrap_or_default())
}

/// A box of `size` whose corners are quarters of an ellipse.
fn rounded(size: Vec2, radii: Vec2) -> Vec<Vec2> {
    const N_STEPS: usize = N_ELLIPSE_POINTS / 4;
    let quarters = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].into_iter().flat_map(|start| {
        let center = size / 2.0 + (size / 2.0 - radii) * (start + start.perp());
        let turned = move |step| Rotation::from_angle(step as f32 * TAU / N_ELLIPSE_POINTS as f32).apply(start);
        (0..N_STEPS).map(turned).chain([start.perp()]).map(move |direction| center + direction * radii)
    });
    quarters.collect()
}

fn strip(from: Vec2, to: Vec2) -> Vec<Vec2> {
    // It hangs below the line, so that feet stand where the line was drawn.
    let side = (to - from).perp().normalize_or_zero() * LINE_WIDTH_PX.copysign(to.x - from.x);
    vec![from, to, to + side, from + side]
}

impl Shape {
    /// `child` is the object's element that names its shape.
    pub fn read(child: Option<&Element>, size: Vec2) -> Result<Self> {
        let name = SHAPES.into_iter().find(|&name| child.is_some_and(|child| child.name == name)).unwrap_or("rect");
        let size = if matches!(name, "point" | "polygon" | "polyline") { Vec2::ZERO } else { size };
        Ok(Self { name, size, points: child.map(points).transpose()?.unwrap_or_default() })
    }

    /// Its boundary, or its line.
    pub fn ring(&self) -> Vec<Vec2> {
        match self.name {
            "rect" => TileKind::rectangle(Vec2::ZERO, self.size).into_vec(),
            "ellipse" => rounded(self.size, self.size / 2.0),
            "capsule" => rounded(self.size, Vec2::splat(self.size.min_element() / 2.0)),
            _ => self.points.clone(),
        }
    }

    /// What it collides as, with each point moved by `place`.
    pub fn outlines(&self, place: impl Fn(Vec2) -> Vec2) -> Result<Vec<Outline>> {
        if self.points.len() > MAX_POLYGON_POINTS {
            return Err(error!(Limit, "a collision shape has at most {MAX_POLYGON_POINTS} points"));
        }
        let rings = match self.name {
            "rect" if (self.size.x == 0.0) != (self.size.y == 0.0) => vec![strip(Vec2::ZERO, self.size)],
            "polyline" if self.points.first() != self.points.last() => {
                self.points.windows(2).map(|ends| strip(ends[0], ends[1])).collect()
            }
            _ => vec![self.ring()],
        };
        let split = |ring: Vec<Vec2>| convex::split(ring.into_iter().map(&place).collect());
        let parts = rings.into_iter().map(split).collect::<Option<Vec<_>>>();
        Ok(parts.ok_or_else(|| error!(BadAsset, "a collision polygon crosses itself; redraw it in Tiled"))?.concat())
    }
}
