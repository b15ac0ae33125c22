//! Falling asleep and being disturbed.
//!
//! Invariant: a sleeper wakes whenever something solid beside it comes, goes or moves. One that the game froze wakes only
//! when it is changed or a mover brushes it.

use glam::Vec2;
use sente_kernel::{Aabb, Row};

use crate::broad::{Corridor, Roles, Shelf, Traits};
use crate::colliders::list;
use crate::{BodyKind, Collider, Colliders};

const IDLE_TICKS_TO_SLEEP: u8 = 30;

impl Colliders {
    /// The collider must be in sync.
    pub(crate) fn put_to_sleep(&mut self, row: Row, is_frozen: bool) {
        let Some(body) = self.table.get_mut(row).filter(|body| body.is_dynamic()) else { return };
        self.n_asleep += usize::from(!body.is_asleep);
        (body.is_asleep, body.is_frozen, body.vel_px_s) = (true, is_frozen, Vec2::ZERO);
        list(&mut self.broad, row, body);
    }

    /// Those that it wakes disturb their own neighbours in turn, so a stack wakes as one.
    pub(crate) fn wake_within(&mut self, bounds: Aabb, found: &mut Vec<Row>) {
        let (mut corridor, table) = (Corridor::still(bounds.grown(Vec2::ONE)), &self.table);
        found.clear();
        self.broad.visit(Shelf::Resting, &mut corridor, Traits::any(Roles::MOVER), |corridor, row| {
            if table.get(row).is_some_and(|body| {
                body.is_asleep && !body.is_frozen && body.placed().bounds.overlaps(&corridor.bounds)
            }) {
                found.push(row);
            }
        });
        for &row in &*found {
            let bounds = self.wake_mut(row).map(|body| body.placed().bounds);
            self.disturbed.extend(bounds);
        }
    }

    /// Forgets what an active collider did on this tick, and lets it rest if it can.
    #[inline]
    pub(crate) fn end_tick(&mut self, row: Row) {
        let body = self.table.get_mut(row).expect("an active row has a collider");
        (body.settled_pos, body.was_solid_in) = (Some(body.pos), body.can_block().then(|| body.placed().bounds));
        body.drop_ticks = body.drop_ticks.saturating_sub(1);
        (body.carry, body.intent, body.travel) = (Vec2::ZERO, Vec2::ZERO, Vec2::ZERO);
        (body.is_changed, body.was_simulated) = (false, false);
        let is_spinning = body.spin_rad_s != 0.0 && (body.can_spin || !body.is_dynamic());
        let is_driven = body.kind == Some(BodyKind::Kinematic) && (body.vel_px_s != Vec2::ZERO || is_spinning);
        let falls_asleep =
            body.is_moving() && body.idle_ticks >= IDLE_TICKS_TO_SLEEP && !is_spinning && body.drop_ticks == 0;
        if !is_driven {
            self.driven.remove(row);
        }
        if falls_asleep || !(body.is_moving() || is_driven || body.drop_ticks > 0) {
            self.active.remove(row);
        }
        if falls_asleep {
            self.put_to_sleep(row, false);
        }
    }
}

impl Collider {
    /// Where a change to it may leave a sleeper unsupported or overlapped.
    pub(crate) fn disturbs(&self) -> impl Iterator<Item = Aabb> + use<> {
        self.was_solid_in.into_iter().chain(self.can_block().then(|| self.reach(-self.travel, Vec2::ZERO)))
    }

    #[inline]
    fn can_block(&self) -> bool {
        self.roles().intersects(Roles::OBSTACLE | Roles::MOVER)
    }
}
