//! From a wish to a velocity: acceleration, shoves, and what is kept of a platform's motion.

use glam::Vec2;
use sente_physics::Collider;
use serde::{Deserialize, Serialize};

use super::{DT_S, Inheritance, Tuning};

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Steering {
    pub facing: Vec2,
    /// What the last tick set, and whether that was on both axes.
    last: Option<(Vec2, bool)>,
    /// The parts of it that came from a shove, and from the platform that the body has left.
    shoved_px_s: Vec2,
    drift_px_s: f32,
}

fn approach(from: Vec2, to: Vec2, rate_px_s2: f32) -> Vec2 {
    if rate_px_s2 > 0.0 { from.move_towards(to, rate_px_s2 * DT_S) } else { to }
}

impl Steering {
    pub fn facing(facing: Vec2) -> Self {
        Self { facing, ..Self::default() }
    }

    #[inline]
    pub fn face(&mut self, wish_px_s: Vec2) {
        match wish_px_s {
            Vec2 { x: 0.0, y: 0.0 } => {}
            Vec2 { x, y: 0.0 } => self.facing = Vec2::new(x.signum(), 0.0),
            _ => self.facing = wish_px_s.normalize_or(self.facing),
        }
    }

    /// Something else has the velocity now.
    pub fn let_go(&mut self) {
        *self = Self::facing(self.facing);
    }

    /// Lets go, and gives the body's velocity without the steering, unless the game has set another since.
    pub fn halt(&mut self, body: Option<&Collider>) -> Option<Vec2> {
        let last = self.last;
        self.let_go();
        let ((set_px_s, was_free), vel_px_s) = (last?, body?.velocity());
        match was_free {
            true => (vel_px_s == set_px_s).then_some(Vec2::ZERO),
            false => (vel_px_s.x == set_px_s.x).then_some(vel_px_s.with_x(0.0)),
        }
    }

    #[inline]
    pub fn velocity(
        &mut self,
        tuning: &Tuning,
        body: Option<&Collider>,
        is_free: bool,
        wish: Vec2,
        shove: Vec2,
    ) -> Vec2 {
        let rate_px_s2 = match body.is_none_or(|body| is_free || body.footing().is_some() || body.is_weightless) {
            false => tuning.air_accel_px_s2,
            true if wish == Vec2::ZERO && tuning.decel_px_s2 > 0.0 => tuning.decel_px_s2,
            true => tuning.accel_px_s2,
        };
        let now_px_s = body.map_or_else(|| self.last.map_or(Vec2::ZERO, |(vel_px_s, _)| vel_px_s), Collider::velocity);
        // A wall that has stopped the body has taken the shove and the drift with it.
        let added_px_s = self.shoved_px_s + Vec2::X * self.drift_px_s;
        let own_px_s = Vec2::select(now_px_s.cmpeq(Vec2::ZERO), Vec2::ZERO, now_px_s - added_px_s);
        let vel_px_s = match body.filter(|_| !is_free) {
            None => approach(own_px_s, wish, rate_px_s2) + shove,
            Some(body) => {
                let lift_px_s = self.leave_platform(tuning.inheritance, body);
                // Under gravity the vertical part of a shove is one kick, which gravity then wears off.
                let is_fresh = shove.y.abs() > self.shoved_px_s.y.abs() || shove.y * self.shoved_px_s.y < 0.0;
                let y = if body.is_weightless || is_fresh { shove.y } else { now_px_s.y };
                Vec2::new(approach(own_px_s.with_y(0.0), wish, rate_px_s2).x + shove.x + self.drift_px_s, y + lift_px_s)
            }
        };
        (self.last, self.shoved_px_s) = (Some((vel_px_s, is_free)), shove);
        vel_px_s
    }

    /// The floor still carried the body on the tick that it left, so its velocity is taken up on the tick after. Gives
    /// the vertical part.
    #[inline]
    fn leave_platform(&mut self, inheritance: Inheritance, body: &Collider) -> f32 {
        let bumps = body.bumps();
        let is_stopped = bumps.wall.is_some_and(|(_, normal)| normal.x * self.drift_px_s < 0.0);
        if body.footing().is_some() || is_stopped {
            self.drift_px_s = 0.0;
            return 0.0;
        }
        if inheritance == Inheritance::All && bumps.ride_px_s.x != 0.0 {
            self.drift_px_s = bumps.ride_px_s.x;
        }
        let is_lifted = inheritance != Inheritance::Nothing && body.drop_ticks == 0 && !bumps.has_ceiling;
        if is_lifted { bumps.ride_px_s.y.min(0.0) } else { 0.0 }
    }
}
