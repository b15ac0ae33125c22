//! How a mover gets about, and what it ran into: the controller's hold on physics.

use glam::Vec2;
use sente_kernel::{Aabb, Row};
use serde::{Deserialize, Serialize};

use crate::colliders::Colliders;
use crate::movers::LIP_PX;
use crate::scene::Piece;
use crate::{Collider, Physics};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Gait {
    /// The cosine of the steepest slope that is a floor.
    pub floor_cos: f32,
    /// The highest step that it walks up.
    pub step_px: f32,
    /// The deepest step that it walks down without leaving the floor.
    pub snap_px: f32,
    /// How far it is nudged aside to get past a corner that it meets head on.
    pub corner_px: f32,
    /// What gravity is multiplied by while it rises, and otherwise.
    pub gravity_scales: [f32; 2],
    pub max_fall_px_s: f32,
}

impl Default for Gait {
    fn default() -> Self {
        Self {
            floor_cos: Collider::DEFAULT_FLOOR_COS,
            step_px: 0.0,
            snap_px: 0.0,
            corner_px: 0.0,
            gravity_scales: [1.0; 2],
            max_fall_px_s: f32::INFINITY,
        }
    }
}

/// What a mover's last tick was like.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Bumps {
    /// The first thing that it ran into that is neither floor nor ceiling, and the normal of that.
    pub wall: Option<(Row, Vec2)>,
    pub has_ceiling: bool,
    pub is_airborne: bool,
    /// How fast its floor took it along.
    pub ride_px_s: Vec2,
}

/// A controlled mover has landed, or a guided shot has struck.
#[derive(Clone, Copy, Debug)]
pub struct Arrival {
    pub row: Row,
    pub other: Row,
    pub normal: Vec2,
    /// From just before.
    pub vel_px_s: Vec2,
    pub is_landing: bool,
}

/// The floor that a mover is dropping through, and where the mover stood on it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct DroppedFloor {
    row: Row,
    pos: Vec2,
}

/// How far a box reaches along a direction: the least and the most.
#[inline]
pub(crate) fn extent(bounds: Aabb, direction: Vec2) -> [f32; 2] {
    let (from, to) = (bounds.min * direction, bounds.max * direction);
    [from.min(to).element_sum(), from.max(to).element_sum()]
}

impl Collider {
    #[inline]
    pub fn bumps(&self) -> &Bumps {
        &self.bumps
    }

    /// Whether friction will still keep off on the coming tick.
    #[inline]
    pub fn is_steered(&self) -> bool {
        self.steered_ticks > 0
    }

    /// On a floor this opens only the one-way surfaces at that level, so a stack is left one at a time. In the air it
    /// opens them all.
    pub fn drop_through(&mut self, n_ticks: u32) {
        self.drop_ticks = n_ticks;
        self.dropped_floor = self.footing.map(|footing| DroppedFloor { row: footing.row, pos: self.pos });
    }

    #[inline]
    pub(crate) fn drops_through(&self, piece: &Piece) -> bool {
        let is_dropped = |floor: DroppedFloor| {
            let [feet, _] = extent(self.form.at(floor.pos).bounds, piece.one_way);
            let [_, top] = extent(piece.placed.bounds, piece.one_way);
            (piece.body.is_some() && piece.row == floor.row) || top > feet - LIP_PX
        };
        self.drop_ticks > 0 && piece.is_one_way() && self.dropped_floor.is_none_or(is_dropped)
    }
}

impl Colliders {
    /// As [`Collider::drop_through`], for a job that cannot reach the nodes.
    pub fn drop_through(&mut self, row: Row, n_ticks: u32) {
        if let Some(body) = self.wake_mut(row) {
            body.drop_through(n_ticks);
        }
    }

    /// Lifts gravity from a body that keeps its floors, or lets it fall again.
    pub fn set_hovering(&mut self, row: Row, is_hovering: bool) {
        self.wake(row);
        if let Some(body) = self.table.get_mut(row) {
            body.is_hovering = is_hovering;
        }
    }
}

impl Physics {
    /// Those of the last tick, in row order.
    pub fn arrivals(&self) -> &[Arrival] {
        &self.movers.arrivals
    }
}
