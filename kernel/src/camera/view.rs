//! Where a view looks, and the mapping to the screen that follows from it.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::{Aabb, Rotation};

/// A mapping between the world and a part of the screen. The screen's origin is its top-left corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub center: Vec2,
    pub zoom: f32,
    pub rotation: Rotation,
    /// The top-left corner of its part of the screen.
    pub origin_px: Vec2,
    pub size_px: Vec2,
}

impl View {
    #[inline]
    pub fn to_screen(&self, point: Vec2) -> Vec2 {
        self.rotation.inverse().apply(point - self.center) * self.zoom + (self.origin_px + self.size_px * 0.5)
    }

    pub fn to_world(&self, point: Vec2) -> Vec2 {
        self.center + self.rotation.apply((point - (self.origin_px + self.size_px * 0.5)) / self.zoom)
    }

    /// The box around all of the world that shows.
    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.center, turned_extent(self.size_px * 0.5 / self.zoom, self.rotation))
    }

    pub fn area_px(&self) -> Aabb {
        Aabb { min: self.origin_px, max: self.origin_px + self.size_px }
    }

    /// The box on the screen around a box of the world.
    pub fn box_on_screen(&self, area: Aabb) -> Aabb {
        Aabb::around(self.to_screen(area.center()), turned_extent(area.size() * 0.5 * self.zoom, self.rotation))
    }
}

/// The size of the box around a turned box.
fn turned_extent(size: Vec2, rotation: Rotation) -> Vec2 {
    let (cos, sin) = (rotation.cos.abs(), rotation.sin.abs());
    Vec2::new(cos * size.x + sin * size.y, sin * size.x + cos * size.y)
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Lens {
    pub center: Vec2,
    pub zoom: f32,
    pub angle: f32,
}

impl Lens {
    /// The size of the box around all of the world that shows.
    pub fn extent(&self, size_px: Vec2) -> Vec2 {
        turned_extent(size_px / self.zoom, Rotation::from_angle(self.angle))
    }

    pub fn bounds(&self, size_px: Vec2) -> Aabb {
        Aabb::around(self.center, self.extent(size_px) * 0.5)
    }

    /// Moved the least that puts the view in `limits`. A view that is larger is centred on them.
    pub fn inside(self, limits: Option<Aabb>, size_px: Vec2) -> Self {
        let Some(limits) = limits else { return self };
        let room = ((limits.size() - self.extent(size_px)) * 0.5).max(Vec2::ZERO);
        Self { center: self.center.max(limits.center() - room).min(limits.center() + room), ..self }
    }

    /// The edges of the view move at a steady speed, so it stays in any box that holds both ends.
    pub fn lerp(self, to: Self, t: f32) -> Self {
        let mix = |from: f32, to: f32| from + (to - from) * t;
        Self {
            center: self.center + (to.center - self.center) * t,
            zoom: if self.zoom == to.zoom { to.zoom } else { 1.0 / mix(1.0 / self.zoom, 1.0 / to.zoom).max(1e-9) },
            angle: mix(self.angle, to.angle),
        }
    }
}
