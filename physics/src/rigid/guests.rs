//! The walls, platforms and walkers that are in the mirror because a rigid body is near.

use glam::Vec2;
use rapier2d::prelude::{PhysicsWorld, Pose, RigidBodyHandle, RigidBodyType};
use sente_kernel::{Aabb, Row};

use super::links::{Link, MAX_GLIDE_PX, Role};
use super::{Mirror, NEAR_PX, RATE, pose_of};
use crate::broad::{Corridor, Roles};
use crate::{Collider, Colliders, Scene};

/// The cosine of the largest turn in a tick that is not a teleport.
const MIN_GLIDE_COS: f32 = 0.7;
/// An idle walker's stand-in may settle by this much, so that the crate under it can fall asleep.
const SETTLE_PX: f32 = 0.25;

/// Takes a wall, platform or map to a pose over this tick, or at once if that is a teleport. It is kinematic only
/// while it moves, because all that touches one kinematic body sleeps and wakes together.
pub(super) fn drive(world: &mut PhysicsWorld, handle: RigidBodyHandle, from: Pose, to: Pose, glide_px: f32) {
    let glides = from != to
        && (to.translation - from.translation).abs().max_element() <= glide_px.max(MAX_GLIDE_PX)
        && from.rotation.dot(to.rotation) > MIN_GLIDE_COS;
    if from == to && world.bodies[handle].is_fixed() {
        return;
    }
    let body = &mut world.bodies[handle];
    if glides {
        body.set_body_type(RigidBodyType::KinematicPositionBased, true);
        body.set_next_kinematic_position(to);
    } else {
        body.set_body_type(RigidBodyType::Fixed, true);
        body.set_position(to, true);
    }
}

/// Visits the bodies that are near this one and that it collides with, in no order.
fn visit_neighbours<'a>(
    scene: Scene<'a>,
    body: &Collider,
    (roles, reach_px): (Roles, f32),
    mut visit: impl FnMut(&mut Corridor, Row, &'a Collider),
) -> Aabb {
    let near = body.placed().bounds.grown(Vec2::splat(reach_px));
    scene.visit_bodies(&mut Corridor::still(near), body.filter.wants(roles), &mut |corridor, piece| {
        let is_near = |other: &&Collider| other.reach(-other.travel, Vec2::ZERO).overlaps(&near);
        if let Some(other) = piece.body.filter(is_near).filter(|other| body.filter.allows(other.filter)) {
            visit(corridor, piece.row, other);
        }
    });
    near
}

impl Link {
    fn follow_walker(&mut self, world: &mut PhysicsWorld, body: &Collider, floor: (Vec2, bool)) {
        let (floor_px_s, is_on_rigid) = floor;
        let mirrored = &world.bodies[self.body];
        let is_idle = body.vel_px_s == Vec2::ZERO
            && self.pose.1 == body.rotation()
            && mirrored.translation().distance_squared(body.pos) < SETTLE_PX * SETTLE_PX;
        if is_idle && mirrored.is_sleeping() {
            return;
        }
        let mirrored = &mut world.bodies[self.body];
        // Its weight matters only to what it stands on.
        mirrored.set_gravity_scale(if is_on_rigid { 1.0 } else { 0.0 }, false);
        mirrored.set_linvel(body.vel_px_s + floor_px_s, !is_idle);
        if !is_idle {
            self.pose = (body.pos, body.rotation());
            mirrored.set_position(pose_of(body.pos, body.rotation()), true);
        }
    }
}

impl Mirror {
    pub(super) fn follow_guests(&mut self, scene: Scene) {
        let mut rows = std::mem::take(&mut self.scratch.rows);
        self.guests.list_into(&mut rows);
        self.tidy(scene, &rows);
        for &row in &rows {
            let body = scene.collider(row);
            let is_stale = |link: &Link| Role::of(body) != Some(link.role) || is_passer_by(scene, body, link);
            if self.links.get(row).is_some_and(is_stale) {
                self.unlink(row);
            }
        }

        self.scratch.wanted.clear();
        self.scratch.woken.clear();
        for index in 0..self.scratch.awake.len() {
            self.invite_neighbours(scene, scene.collider(self.scratch.awake[index]));
        }
        self.scratch.wanted.list_into(&mut rows);
        for &row in &rows {
            self.invite(row, scene.collider(row));
        }

        self.guests.list_into(&mut rows);
        for &row in &rows {
            self.follow_guest(scene.colliders, row, scene.collider(row));
        }
        self.scratch.rows = rows;
    }

    pub(super) fn invite(&mut self, row: Row, body: &Collider) {
        if let Some(role) = Role::of(body).filter(|&role| role != Role::Rigid && !self.links.contains(row)) {
            self.link(row, body, role);
        }
    }

    fn invite_neighbours(&mut self, scene: Scene, body: &Collider) {
        let (scratch, is_moving) =
            (&mut self.scratch, body.vel_px_s.length_squared() > 1.0 || body.spin_rad_s.abs() > 0.02);
        let near = visit_neighbours(scene, body, (Roles::OBSTACLE | Roles::WALKER, NEAR_PX), |_, row, other| {
            scratch.wanted.insert(row);
            scratch.woken.extend((is_moving && other.is_asleep && !other.is_frozen).then_some(row));
        });
        self.terrain.cover(&mut self.world, scene, near);
    }

    fn follow_guest(&mut self, colliders: &Colliders, row: Row, body: &Collider) {
        let floor = body.footing.and_then(|footing| Some((footing.row, colliders.body(footing.row)?)));
        let floor = floor.map_or((Vec2::ZERO, false), |(row, floor)| match self.links.get(row) {
            Some(link) if floor.is_rigid => (self.world.bodies[link.body].velocity_at_point(body.pos), true),
            _ => (floor.travel * RATE, false),
        });
        let link = self.links.get_mut(row).expect("a guest has a link");
        link.follow_material(&mut self.world, row, body);
        if link.role == Role::Walker {
            return link.follow_walker(&mut self.world, body, floor);
        }
        let from = std::mem::replace(&mut link.pose, (body.pos, body.rotation()));
        let [from, to] = [from, link.pose].map(|(pos, rotation)| pose_of(pos, rotation));
        drive(&mut self.world, link.body, from, to, body.travel.abs().max_element() * 1.01);
    }

    /// Drops the walls and tiles that no rigid body is near any more, once there are twice as many as last time.
    fn tidy(&mut self, scene: Scene, guests: &[Row]) {
        if guests.len() + self.terrain.n_patches() < 2 * self.n_after_tidying + 64 {
            return;
        }
        self.scratch.wanted.clear();
        for (row, _) in self.links.iter().filter(|(_, link)| link.role == Role::Rigid) {
            let wanted = (Roles::OBSTACLE | Roles::WALKER, 4.0 * NEAR_PX);
            let near =
                visit_neighbours(scene, scene.collider(row), wanted, |_, row, _| self.scratch.wanted.insert(row));
            self.terrain.mark_needed(scene, near);
        }
        self.terrain.drop_unneeded(&mut self.world);
        self.n_after_tidying = self.terrain.n_patches();
        for &row in guests {
            if self.scratch.wanted.contains(row) || scene.collider(row).n_joints > 0 {
                self.n_after_tidying += 1;
            } else {
                self.unlink(row);
            }
        }
    }
}

pub(super) fn is_near_rigid_body(scene: Scene, body: &Collider) -> bool {
    let mut is_near = false;
    visit_neighbours(scene, body, (Roles::RIGID, 4.0 * NEAR_PX), |corridor, _, _| {
        is_near = true;
        corridor.stop();
    });
    is_near
}

/// Whether a walker has left the rigid bodies behind, by walking or by a teleport.
fn is_passer_by(scene: Scene, body: &Collider, link: &Link) -> bool {
    link.role == Role::Walker
        && ((body.pos - link.pose.0).abs().max_element() > MAX_GLIDE_PX || !is_near_rigid_body(scene, body))
}
