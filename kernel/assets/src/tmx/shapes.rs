//! The outline of a Tiled object, and a tile's collision shapes as convex parts.

use std::f32::consts::TAU;

use glam::Vec2;
use sente_kernel::limits::MAX_MAGNITUDE;
use sente_kernel::tiles::{Outline, TileKind};
use sente_kernel::{Result, Rotation, error};
use tiled::{ObjectData, ObjectShape};

use crate::convex;

const MAX_POLYGON_POINTS: usize = 256;
const N_ELLIPSE_POINTS: usize = 16;
/// A line collides as a strip this thick.
const LINE_WIDTH_PX: f32 = 1.0;

pub fn rotation(object: &ObjectData) -> Rotation {
    let Rotation { cos, sin } = Rotation::from_angle((object.rotation % 360.0).to_radians());
    // Right angles are exact, so that a turned box still lines up with its neighbours.
    if object.rotation % 90.0 == 0.0 { Rotation { cos: cos.round(), sin: sin.round() } } else { Rotation { cos, sin } }
}

/// From the object's own origin, before its rotation.
pub fn points(pairs: &[(f32, f32)]) -> Result<Vec<Vec2>> {
    let check = |point: Vec2| point.abs().cmple(Vec2::splat(MAX_MAGNITUDE as f32)).all().then_some(point);
    let points = pairs.iter().map(|&pair| check(pair.into())).collect::<Option<_>>();
    points.ok_or_else(|| error!(BadAsset, "a point is not a pair of numbers between -1e9 and 1e9"))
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

/// In pixels from the top-left corner of the tile's picture.
pub fn outlines(object: &ObjectData) -> Result<Vec<Outline>> {
    let rings = match &object.shape {
        &ObjectShape::Rect { width, height } if (width == 0.0) != (height == 0.0) => {
            vec![strip(Vec2::ZERO, Vec2::new(width, height))]
        }
        &ObjectShape::Rect { width, height } => {
            vec![TileKind::rectangle(Vec2::ZERO, Vec2::new(width, height)).into_vec()]
        }
        &ObjectShape::Ellipse { width, height } => {
            vec![rounded(Vec2::new(width, height), Vec2::new(width, height) / 2.0)]
        }
        &ObjectShape::Capsule { width, height } => {
            vec![rounded(Vec2::new(width, height), Vec2::splat(width.min(height) / 2.0))]
        }
        ObjectShape::Polygon { points } | ObjectShape::Polyline { points } if points.len() > MAX_POLYGON_POINTS => {
            return Err(error!(Limit, "a collision shape has at most {MAX_POLYGON_POINTS} points"));
        }
        ObjectShape::Polyline { points: pairs } if pairs.first() != pairs.last() => {
            points(pairs)?.windows(2).map(|ends| strip(ends[0], ends[1])).collect()
        }
        ObjectShape::Polygon { points: pairs } | ObjectShape::Polyline { points: pairs } => vec![points(pairs)?],
        ObjectShape::Point(..) | ObjectShape::Text { .. } => Vec::new(),
    };
    let (origin, rotation) = (Vec2::new(object.x, object.y), rotation(object));
    let mut outlines = Vec::new();
    for ring in rings {
        let parts = convex::split(ring.into_iter().map(|point| origin + rotation.apply(point)).collect());
        outlines
            .extend(parts.ok_or_else(|| error!(BadAsset, "a collision polygon crosses itself; redraw it in Tiled"))?);
    }
    Ok(outlines)
}
