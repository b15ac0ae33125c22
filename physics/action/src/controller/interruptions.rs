//! What comes between a node's wish and its velocity: knockback, suspensions and shoves. Any node can have them.

use glam::Vec2;
use sente_kernel::nodes::Processing;
use sente_kernel::{Nodes, Row, Store};
use sente_physics::{Collider, Colliders};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{DT_S, drive};
use crate::ticks;

/// A velocity that is added to the steering and fades out.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Shove {
    pub vel_px_s: Vec2,
    pub duration_ms: f32,
    pub left_ms: f32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Knock {
    vel_px_s: Vec2,
    n_ticks: u32,
    n_ticks_left: u32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Suspension {
    id: u64,
    n_ticks_left: Option<u32>,
    lifts_gravity: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Interruptions {
    pub shoves: Store<Shove>,
    knocks: Store<Knock>,
    suspensions: Store<SmallVec<[Suspension; 2]>>,
    last_suspension_id: u64,
}

fn falls(body: &Collider, has_gravity: bool) -> bool {
    has_gravity && body.is_dynamic() && !body.is_weightless
}

impl Interruptions {
    pub(super) fn is_empty(&self) -> bool {
        self.shoves.is_empty() && self.knocks.is_empty() && self.suspensions.is_empty()
    }

    pub(super) fn remove_node(&mut self, row: Row) {
        self.stop(row);
        self.suspensions.remove(row);
    }

    /// Ends a knockback and a shove.
    pub fn stop(&mut self, row: Row) {
        self.shoves.remove(row);
        self.knocks.remove(row);
    }

    /// Whether steering has no say on this tick.
    #[inline]
    pub(super) fn holds(&self, row: Row) -> bool {
        self.is_knocked(row) || self.is_suspended(row)
    }

    #[inline]
    pub fn is_knocked(&self, row: Row) -> bool {
        self.knocks.contains(row)
    }

    #[inline]
    pub fn is_suspended(&self, row: Row) -> bool {
        self.suspensions.contains(row)
    }

    #[inline]
    pub(super) fn shove_px_s(&self, row: Row) -> Vec2 {
        self.shoves.get(row).map_or(Vec2::ZERO, |shove| shove.vel_px_s * shove.left_ms / shove.duration_ms)
    }

    /// The velocity fades evenly to nothing, and is set on each tick, whatever steering or script has set. Under
    /// gravity its vertical part is one kick. It lasts a tick at least, and replaces an earlier one.
    pub fn knock(&mut self, colliders: &mut Colliders, row: Row, vel_px_s: Vec2, duration_ms: f32) {
        let n_ticks = ticks(duration_ms).max(1);
        self.knocks.insert(row, Knock { vel_px_s, n_ticks, n_ticks_left: n_ticks });
        if let Some(body) = colliders.body(row) {
            let y = if vel_px_s.y == 0.0 { body.velocity().y } else { vel_px_s.y };
            colliders.set_velocity(row, vel_px_s.with_y(y));
        }
    }

    /// Names the next suspension, which may hold many nodes.
    pub fn new_suspension(&mut self) -> u64 {
        self.last_suspension_id += 1;
        self.last_suspension_id
    }

    /// Stops the node's steered motion, and leaves its velocity to the game until the suspension ends.
    pub fn suspend(&mut self, colliders: &mut Colliders, row: Row, id: u64, n_ticks: Option<u32>, lifts_gravity: bool) {
        let suspension = Suspension { id, n_ticks_left: n_ticks, lifts_gravity };
        self.suspensions.get_or_insert_with(row, SmallVec::new).push(suspension);
        if let Some(body) = colliders.body(row) {
            let keeps_falling = !lifts_gravity && falls(body, true);
            colliders.set_velocity(row, Vec2::Y * if keeps_falling { body.velocity().y } else { 0.0 });
        }
        if lifts_gravity {
            colliders.set_hovering(row, true);
        }
    }

    pub fn is_suspended_by(&self, row: Row, id: u64) -> bool {
        self.suspensions.get(row).is_some_and(|all| all.iter().any(|suspension| suspension.id == id))
    }

    pub fn resume(&mut self, colliders: &mut Colliders, row: Row, id: u64) {
        self.keep_suspensions(colliders, row, |suspension| suspension.id != id);
    }

    fn keep_suspensions(&mut self, colliders: &mut Colliders, row: Row, keeps: impl FnMut(&mut Suspension) -> bool) {
        let Some(all) = self.suspensions.get_mut(row) else { return };
        let n_before = all.len();
        all.retain(keeps);
        if all.len() < n_before {
            colliders.set_hovering(row, all.iter().any(|suspension| suspension.lifts_gravity));
        }
        if all.is_empty() {
            self.suspensions.remove(row);
        }
    }

    /// Ends what has run out. Call before the controllers decide.
    pub(crate) fn begin_tick(&mut self, colliders: &mut Colliders, has_gravity: bool) {
        for index in (0..self.knocks.len()).rev() {
            let (row, knock) = (self.knocks.rows()[index], self.knocks.values()[index]);
            if knock.n_ticks_left == 0 {
                self.knocks.remove(row);
                let Some(body) = colliders.body(row) else { continue };
                // What the game has set since then stays.
                let is_knock = body.velocity().cmpeq(knock.vel_px_s * (1.0 / knock.n_ticks as f32));
                let is_knock = is_knock & glam::BVec2::new(true, !falls(body, has_gravity));
                colliders.set_velocity(row, Vec2::select(is_knock, Vec2::ZERO, body.velocity()));
            }
        }
        for index in (0..self.suspensions.len()).rev() {
            let row = self.suspensions.rows()[index];
            self.keep_suspensions(colliders, row, |suspension| suspension.n_ticks_left != Some(0));
        }
    }

    /// Call after the orders are carried out, which gives a knockback the last word.
    pub(crate) fn end_tick(&mut self, colliders: &mut Colliders, nodes: &mut Nodes, has_gravity: bool) {
        for (row, knock) in self.knocks.iter_mut() {
            let mut vel_px_s = knock.vel_px_s * (knock.n_ticks_left as f32 / knock.n_ticks as f32);
            let is_kick = knock.n_ticks_left == knock.n_ticks && vel_px_s.y != 0.0;
            if let Some(body) = colliders.body(row).filter(|body| falls(body, has_gravity) && !is_kick) {
                vel_px_s.y = body.velocity().y;
            }
            drive(colliders, nodes, row, vel_px_s);
            knock.n_ticks_left -= 1;
        }
        for (row, suspensions) in self.suspensions.iter_mut() {
            // Friction keeps off, so an ability sets its velocity once.
            if let Some(body) = colliders.body(row).filter(|body| !body.is_steered()) {
                colliders.set_velocity(row, body.velocity());
            }
            if nodes.processes(row, Processing::FIXED) {
                suspensions.iter_mut().flat_map(|it| &mut it.n_ticks_left).for_each(|n_ticks| *n_ticks -= 1);
            }
        }
        for index in (0..self.shoves.len()).rev() {
            let (rows, shoves) = self.shoves.split_mut();
            shoves[index].left_ms -= DT_S * 1000.0;
            if let (row, ..1e-3) = (rows[index], shoves[index].left_ms) {
                self.shoves.remove(row);
            }
        }
    }
}
