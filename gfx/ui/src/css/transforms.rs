//! `transform`: its functions, their matrices, and the way from one list to another.

use glam::{FloatExt, Mat4, Vec2, Vec3, Vec4};

use super::parts::Part;
use super::values::{Amount, Compound, Unit, Units};
use crate::Place;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Translate([Amount; 3]),
    Scale(Vec3),
    /// About an axis, in radians.
    Rotate(Vec3, f32),
    Skew(Vec2),
    Perspective(Amount),
    /// Its lengths are in `px`.
    Matrix(Mat4),
}

pub fn parse(parts: &[Part], _: &Place) -> Option<Compound> {
    let one = |part: &Part| if let Part::Call(name, inner) = part { step(name, inner) } else { None };
    parts.iter().map(one).collect::<Option<_>>().map(Compound::Transform)
}

fn step(name: &str, parts: &[Part]) -> Option<Step> {
    let parts: Vec<_> = parts.iter().filter(|part| **part != Part::Comma).collect();
    let (length, zero) = (Part::length_or_percent, Amount::default());
    let (number, angle) = (|part: &Part| part.of(Unit::Number), |part: &Part| part.of(Unit::Radians));
    Some(match (name, &parts[..]) {
        ("translate" | "translatex", [x]) => Step::Translate([length(x)?, zero, zero]),
        ("translatey", [y]) => Step::Translate([zero, length(y)?, zero]),
        ("translatez", [z]) => Step::Translate([zero, zero, z.length()?]),
        ("translate", [x, y]) => Step::Translate([length(x)?, length(y)?, zero]),
        ("translate3d", [x, y, z]) => Step::Translate([length(x)?, length(y)?, z.length()?]),
        ("scale", [both]) => Step::Scale(Vec2::splat(number(both)?).extend(1.0)),
        ("scale", [x, y]) => Step::Scale(Vec3::new(number(x)?, number(y)?, 1.0)),
        ("scalex", [x]) => Step::Scale(Vec3::ONE.with_x(number(x)?)),
        ("scaley", [y]) => Step::Scale(Vec3::ONE.with_y(number(y)?)),
        ("scalez", [z]) => Step::Scale(Vec3::ONE.with_z(number(z)?)),
        ("scale3d", [x, y, z]) => Step::Scale(Vec3::new(number(x)?, number(y)?, number(z)?)),
        ("rotate" | "rotatez", [turn]) => Step::Rotate(Vec3::Z, angle(turn)?),
        ("rotatex", [turn]) => Step::Rotate(Vec3::X, angle(turn)?),
        ("rotatey", [turn]) => Step::Rotate(Vec3::Y, angle(turn)?),
        ("rotate3d", [x, y, z, turn]) => {
            Step::Rotate(Vec3::new(number(x)?, number(y)?, number(z)?).try_normalize()?, angle(turn)?)
        }
        ("skew" | "skewx", [x]) => Step::Skew(Vec2::new(angle(x)?, 0.0)),
        ("skewy", [y]) => Step::Skew(Vec2::new(0.0, angle(y)?)),
        ("skew", [x, y]) => Step::Skew(Vec2::new(angle(x)?, angle(y)?)),
        ("perspective", [distance]) => Step::Perspective(distance.length()?),
        ("matrix" | "matrix3d", _) => match parts.iter().map(|part| number(part)).collect::<Option<Vec<_>>>()?[..] {
            [a, b, c, d, x, y] => {
                let [x_axis, y_axis, w_axis] = [[a, b, 0.0, 0.0], [c, d, 0.0, 0.0], [x, y, 0.0, 1.0]].map(Vec4::from);
                Step::Matrix(Mat4::from_cols(x_axis, y_axis, Vec4::Z, w_axis))
            }
            ref all => Step::Matrix(Mat4::from_cols_array(all.try_into().ok()?)),
        },
        _ => return None,
    })
}

pub fn perspective(distance_px: f32) -> Mat4 {
    Mat4 { z_axis: Vec4::new(0.0, 0.0, 1.0, -1.0 / distance_px.max(1.0)), ..Mat4::IDENTITY }
}

fn shift([x, y, z]: [Amount; 3], units: &Units, size: Vec2) -> Vec3 {
    units.point([x, y], size).extend(units.length(z))
}

/// In pixels of the target, for a box of `size`.
pub fn matrix(steps: &[Step], units: &Units, size: Vec2) -> Mat4 {
    let one = |step: &Step| match *step {
        Step::Translate(by) => Mat4::from_translation(shift(by, units, size)),
        Step::Scale(by) => Mat4::from_scale(by),
        Step::Rotate(axis, angle) => Mat4::from_axis_angle(axis, angle),
        Step::Skew(by) => Mat4::from_cols(Vec4::X.with_y(by.y.tan()), Vec4::Y.with_x(by.x.tan()), Vec4::Z, Vec4::W),
        Step::Perspective(distance) => perspective(units.length(distance)),
        Step::Matrix(matrix) => rescaled(matrix, units.px),
    };
    steps.iter().map(one).product()
}

fn rescaled(matrix: Mat4, factor: f32) -> Mat4 {
    Mat4::from_scale(Vec3::splat(factor)) * matrix * Mat4::from_scale(Vec3::splat(factor.recip()))
}

/// The same function with no effect.
fn neutral(step: Step) -> Step {
    match step {
        Step::Translate(_) => Step::Translate(Default::default()),
        Step::Scale(_) => Step::Scale(Vec3::ONE),
        Step::Rotate(axis, _) => Step::Rotate(axis, 0.0),
        Step::Skew(_) => Step::Skew(Vec2::ZERO),
        Step::Perspective(_) | Step::Matrix(_) => Step::Matrix(Mat4::IDENTITY),
    }
}

/// Function by function while the lists agree, and the rest of them as matrices.
pub fn mix(from: &[Step], to: &[Step], t: f32, units: &Units, size: Vec2, mixed: &mut Vec<Step>) {
    let px = |length: f32| Amount(length / units.px, Unit::Px);
    mixed.clear();
    for index in 0..from.len().max(to.len()) {
        let pick = |own: &[Step], other: &[Step]| own.get(index).copied().unwrap_or_else(|| neutral(other[index]));
        mixed.push(match (pick(from, to), pick(to, from)) {
            (Step::Translate(a), Step::Translate(b)) => {
                Step::Translate(shift(a, units, size).lerp(shift(b, units, size), t).to_array().map(px))
            }
            (Step::Scale(a), Step::Scale(b)) => Step::Scale(a.lerp(b, t)),
            (Step::Rotate(axis, a), Step::Rotate(other, b)) if axis == other => Step::Rotate(axis, a.lerp(b, t)),
            (Step::Skew(a), Step::Skew(b)) => Step::Skew(a.lerp(b, t)),
            (Step::Perspective(a), Step::Perspective(b)) => {
                Step::Perspective(px(units.length(a).lerp(units.length(b), t)))
            }
            _ => {
                let [a, b] = [from, to].map(|steps| matrix(steps.get(index..).unwrap_or_default(), units, size));
                return mixed.push(Step::Matrix(rescaled(mix_matrices(a, b, t), units.px.recip())));
            }
        });
    }
}

fn mix_matrices(from: Mat4, to: Mat4, t: f32) -> Mat4 {
    let taken_apart = |matrix: Mat4| {
        let (scale, turn, shift) =
            (matrix.determinant().abs() > 1e-6).then(|| matrix.to_scale_rotation_translation())?;
        let is_whole = Mat4::from_scale_rotation_translation(scale, turn, shift).abs_diff_eq(matrix, 1e-3);
        is_whole.then_some((scale, turn, shift))
    };
    match taken_apart(from).zip(taken_apart(to)) {
        Some((a, b)) => Mat4::from_scale_rotation_translation(a.0.lerp(b.0, t), a.1.slerp(b.1, t), a.2.lerp(b.2, t)),
        None => from * (1.0 - t) + to * t,
    }
}
