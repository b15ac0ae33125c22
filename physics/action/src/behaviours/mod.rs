//! What nodes do by themselves. Patrols and chases only wish: the controller moves the node.

mod chase;
mod flight;
mod lifetime;
mod patrol;

use glam::Vec2;
use sente_kernel::Row;
use sente_physics::Collider;

pub use self::chase::Chase;
pub use self::flight::{Aim, Flight, Flights, OnWall};
pub use self::lifetime::Lifetimes;
pub use self::patrol::{Patrol, Route, Turn};
use crate::controller::{DT_S, View};

/// A surface is in the way if it faces a motion at least this squarely.
const BLOCKING_COS: f32 = 0.3;

/// The node that a behaviour wishes for.
pub(crate) struct Walker<'a> {
    pub view: View<'a>,
    pub row: Row,
    pub body: Option<&'a Collider>,
    pub pos: Vec2,
    /// Whether both axes are steered.
    pub is_free: bool,
    pub speed_px_s: f32,
    /// 0 is instant.
    pub braking_px_s2: f32,
}

impl Walker<'_> {
    /// What it ran into on the last tick, if that stands in the way of this direction.
    #[inline]
    fn blocker(&self, direction: Vec2) -> Option<Row> {
        self.body?.bumps().wall.filter(|(_, normal)| normal.dot(direction) < -BLOCKING_COS).map(|(row, _)| row)
    }

    /// Whether going on at this level speed would leave it no room to stop before its floor ends.
    #[inline]
    fn is_at_edge(&self, px_s: f32) -> bool {
        let Some(body) = self.body.filter(|_| !self.is_free && px_s != 0.0) else { return false };
        let going_px_s = (body.velocity().x * px_s.signum()).max(0.0);
        let braking_px =
            if self.braking_px_s2 > 0.0 { going_px_s * going_px_s / (2.0 * self.braking_px_s2) } else { 0.0 };
        self.view.scene.is_at_edge(body, px_s * DT_S + braking_px.copysign(px_s))
    }

    /// The part of the way to a point that it can steer along.
    #[inline]
    fn way_to(&self, point: Vec2) -> Vec2 {
        if self.is_free { point - self.pos } else { Vec2::X * (point.x - self.pos.x) }
    }
}
