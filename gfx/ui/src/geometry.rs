//! Rectangles, edges and colours. Lengths are in pixels of the target, with +y down.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Rect {
    pub min: Vec2,
    pub max: Vec2,
}

impl Rect {
    /// Changes nothing in a union.
    pub(crate) const NOTHING: Self = Self { min: Vec2::MAX, max: Vec2::MIN };
    pub(crate) const EVERYTHING: Self = Self { min: Vec2::splat(-1e9), max: Vec2::splat(1e9) };

    pub fn new(corner: Vec2, size: Vec2) -> Self {
        Self { min: corner, max: corner + size }
    }

    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    pub fn center(self) -> Vec2 {
        0.5 * (self.min + self.max)
    }

    pub fn is_empty(self) -> bool {
        !self.max.cmpgt(self.min).all()
    }

    pub fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmplt(self.max).all()
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.min.cmplt(other.max).all() && other.min.cmplt(self.max).all()
    }

    pub(crate) fn moved(self, by: Vec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    pub(crate) fn grown(self, by: f32) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    pub(crate) fn inset(self, edges: Edges) -> Self {
        let min = self.min + edges.start;
        Self { min, max: (self.max - edges.end).max(min) }
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub(crate) fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// Each side goes to its nearest pixel edge, so neighbours still meet.
    pub(crate) fn snapped(self) -> Self {
        Self { min: snap(self.min), max: snap(self.max) }
    }

    pub(crate) fn to_array(self) -> [f32; 4] {
        bytemuck::cast(self)
    }
}

/// The bias decides halves the same way, whichever sum of fractions led to them.
pub(crate) fn snap(point: Vec2) -> Vec2 {
    (point + 0.502).floor()
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Edges {
    /// Left and top.
    pub start: Vec2,
    /// Right and bottom.
    pub end: Vec2,
}

impl Edges {
    /// In the order of RCSS.
    pub fn new([top, right, bottom, left]: [f32; 4]) -> Self {
        Self { start: Vec2::new(left, top), end: Vec2::new(right, bottom) }
    }

    pub(crate) fn sum(self) -> Vec2 {
        self.start + self.end
    }
}

impl std::ops::Add for Edges {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { start: self.start + other.start, end: self.end + other.end }
    }
}

/// sRGB with straight alpha.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Color(pub [u8; 4]);

impl Color {
    pub const WHITE: Self = Self([255; 4]);

    pub(crate) fn is_clear(self) -> bool {
        self.0[3] == 0
    }

    pub(crate) fn faded(self, opacity: f32) -> Self {
        let [r, g, b, a] = self.0;
        Self([r, g, b, (f32::from(a) * opacity + 0.5) as u8])
    }

    pub(crate) fn premultiplied(self) -> [f32; 4] {
        let [r, g, b, a] = self.0.map(|channel| f32::from(channel) / 255.0);
        [r * a, g * a, b * a, a]
    }

    /// Mixes premultiplied, so that a fade to `transparent` does not pass through grey.
    pub(crate) fn mix(self, other: Self, t: f32) -> Self {
        let mixed = glam::Vec4::from(self.premultiplied()).lerp(other.premultiplied().into(), t);
        let straight = if mixed.w > 0.0 { (mixed.truncate() / mixed.w).extend(mixed.w) } else { mixed };
        Self(straight.to_array().map(|channel| (channel * 255.0 + 0.5) as u8))
    }
}
