//! Small geometric values. Pixels, +y down, angles in radians clockwise. Trigonometry is `libm`'s on every machine.

use glam::Vec2;
use serde::{Deserialize, Serialize};

const MAX_SCALE: Vec2 = Vec2::splat(crate::limits::MAX_MAGNITUDE as f32);

/// Adds a turn to an angle. Past a hundred turns whole ones are dropped, or small steps would get lost in rounding.
pub fn turned(angle: f32, by: f32) -> f32 {
    use std::f64::consts::TAU;
    let sum = f64::from(angle) + f64::from(by);
    (if sum.abs() > 100.0 * TAU { sum % TAU } else { sum }) as f32
}

/// A unit complex number, so that composing and applying rotations needs no trigonometry.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rotation {
    pub cos: f32,
    pub sin: f32,
}

impl Rotation {
    pub const IDENTITY: Self = Self { cos: 1.0, sin: 0.0 };

    #[inline]
    pub fn from_angle(angle: f32) -> Self {
        let (sin, cos) = libm::sincosf(angle);
        Self { cos, sin }
    }

    #[inline]
    pub fn apply(self, v: Vec2) -> Vec2 {
        v * self.cos + v.perp() * self.sin
    }

    #[inline]
    pub fn inverse(self) -> Self {
        Self { cos: self.cos, sin: -self.sin }
    }

    /// Turns the short way round. Opposite rotations have no short way, and give `to`.
    #[inline]
    pub fn lerp(self, to: Self, t: f32) -> Self {
        if self == to {
            return to;
        }
        let between = Vec2::new(self.cos, self.sin).lerp(Vec2::new(to.cos, to.sin), t);
        between.try_normalize().map_or(to, |unit| Self { cos: unit.x, sin: unit.y })
    }
}

/// Scale, then rotation, then translation. There is no shear.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    pub pos: Vec2,
    pub rotation: Rotation,
    pub scale: Vec2,
    /// The same turn as `rotation`, not wrapped.
    pub angle: f32,
}

impl Pose {
    pub const IDENTITY: Self = Self { pos: Vec2::ZERO, rotation: Rotation::IDENTITY, scale: Vec2::ONE, angle: 0.0 };

    /// −1 under a mirror, where a child's turn runs the other way.
    #[inline]
    fn handedness(&self) -> f32 {
        f32::from_bits(1f32.to_bits() | ((self.scale.x.to_bits() ^ self.scale.y.to_bits()) & (1 << 31)))
    }

    #[inline]
    pub fn to_world(&self, point: Vec2) -> Vec2 {
        self.pos + self.rotation.apply(point * self.scale)
    }

    /// An axis that is scaled to nothing gives 0.
    pub fn to_local(&self, point: Vec2) -> Vec2 {
        divide_or(self.rotation.inverse().apply(point - self.pos), self.scale, 0.0)
    }

    /// The world pose of a child with this local pose.
    #[inline]
    pub fn compose(&self, local: &Pose) -> Pose {
        let handedness = self.handedness();
        let turn = self.rotation.apply(Vec2::new(local.rotation.cos, local.rotation.sin * handedness));
        Pose {
            pos: self.to_world(local.pos),
            rotation: Rotation { cos: turn.x, sin: turn.y },
            // Scales multiply down a tree, and must stay finite.
            scale: (self.scale * local.scale).clamp(-MAX_SCALE, MAX_SCALE),
            angle: self.angle + local.angle * handedness,
        }
    }

    /// The local pose that [`compose`](Self::compose) turns into `world`.
    pub fn relative(&self, world: &Pose) -> Pose {
        let angle = (world.angle - self.angle) * self.handedness();
        let scale = divide_or(world.scale, self.scale, 1.0);
        Pose { pos: self.to_local(world.pos), rotation: Rotation::from_angle(angle), scale, angle }
    }
}

fn divide_or(v: Vec2, by: Vec2, fallback: f32) -> Vec2 {
    (v / by).map(|quotient| if quotient.is_finite() { quotient } else { fallback })
}

/// An unrotated box.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Aabb {
    pub min: Vec2,
    pub max: Vec2,
}

impl Aabb {
    /// Overlaps nothing, and is the identity of [`union`](Self::union).
    pub const EMPTY: Self = Self { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };

    #[inline]
    pub fn around(center: Vec2, half: Vec2) -> Self {
        Self { min: center - half, max: center + half }
    }

    #[inline]
    pub fn spanning(a: Vec2, b: Vec2) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    #[inline]
    pub fn center(&self) -> Vec2 {
        (self.min + self.max) * 0.5
    }

    #[inline]
    pub fn size(&self) -> Vec2 {
        self.max - self.min
    }

    #[inline]
    pub fn grown(&self, by: Vec2) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Touching is not overlap.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.min.x < other.max.x)
            & (other.min.x < self.max.x)
            & (self.min.y < other.max.y)
            & (other.min.y < self.max.y)
    }

    /// Edges count.
    #[inline]
    pub fn contains(&self, point: Vec2) -> bool {
        self.distance_squared(point) == 0.0
    }

    #[inline]
    pub fn distance_squared(&self, point: Vec2) -> f32 {
        (point - point.max(self.min).min(self.max)).length_squared()
    }
}

/// Widens a stored value to the short decimal that the author most likely wrote, so `0.3` reads back as `0.3`.
/// Narrowing the result always gives `value` again.
#[inline]
pub fn widen(value: f32) -> f64 {
    // Adding and removing 1.5·2⁵² rounds to a whole number without a call into libm.
    const ROUND: f64 = 6_755_399_441_055_744.0;
    let exact = f64::from(value);
    for scale in [1e2, 1e4, 1e6] {
        let short = ((exact * scale + ROUND) - ROUND) / scale;
        if short as f32 == value {
            return short;
        }
    }
    exact
}
