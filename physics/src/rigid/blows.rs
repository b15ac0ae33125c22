//! What the solver does not see coming: a projectile that strikes a rigid body, and a walker that lands on one.

use glam::Vec2;

use super::Rigids;
use crate::Colliders;
use crate::colliders::limited;
use crate::contacts::{IMPACT_PX_S, Pair};
use crate::movers::up_against;

impl Rigids {
    /// Call once the movers have slid. It takes these pairs over from the exchange between movers, which has no torque.
    pub(crate) fn take_blows(&self, colliders: &mut Colliders, found: &mut [Pair], gravity: Vec2) {
        let Some(mirror) = &self.mirror else { return };
        let up = up_against(gravity);
        for pair in found.iter_mut().filter(|pair| pair.is_between_movers) {
            let [Some(mover), Some(rigid)] = pair.rows.map(|row| colliders.get(row)) else { continue };
            pair.is_between_movers = !rigid.is_rigid;
            let Some(link) = mirror.links.get(pair.rows[1]).filter(|_| rigid.is_rigid && pair.speed_px_s > 0.0) else {
                continue;
            };
            let (normal, mirrored) = (pair.normal, &mirror.world.bodies[link.body]);
            let arm = (pair.point - mirrored.center_of_mass()).perp_dot(normal);
            let per_inertia =
                if rigid.can_spin { mirrored.mass_properties().local_mprops.inv_principal_inertia } else { 0.0 };
            let has_landed =
                mover.footing.is_some_and(|footing| footing.row == pair.rows[1]) && mover.intent.dot(up) < 0.0;
            let closing_px_s = match mover.is_projectile() {
                true => (rigid.vel_px_s - mover.vel_px_s).dot(normal) + arm * rigid.spin_rad_s,
                false if has_landed => pair.speed_px_s,
                // The solver pushes it from the next tick on.
                false => 0.0,
            };
            let bounce =
                if mover.is_projectile() && closing_px_s > IMPACT_PX_S { rigid.restitution.min(1.0) } else { 0.0 };
            let (per_mover_kg, per_rigid_kg) = (mover.mass_kg().recip(), rigid.mass_kg().recip());
            let impulse =
                closing_px_s.max(0.0) * (1.0 + bounce) / (per_mover_kg + per_rigid_kg + arm * arm * per_inertia);
            let (is_shot, is_pushing) = (mover.is_projectile(), mover.vel_px_s.dot(normal) < -1.0);
            if !(impulse > 0.0 && (impulse * arm * per_inertia).is_finite()) {
                is_pushing.then(|| colliders.wake(pair.rows[1]));
                continue;
            }
            if is_shot {
                colliders.add_velocity(pair.rows[0], normal * impulse * per_mover_kg);
            }
            if let Some(rigid) = colliders.wake_mut(pair.rows[1]) {
                rigid.vel_px_s = limited(rigid.vel_px_s - normal * impulse * per_rigid_kg);
                rigid.spin_rad_s -= arm * impulse * per_inertia;
            }
        }
    }
}
