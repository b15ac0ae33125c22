//! From the mirror back to the nodes. A fast body is swept on the way, and stops where it first strikes.

use glam::Vec2;
use sente_kernel::limits::MAX_MAGNITUDE;
use sente_kernel::nodes::{Motion, Transforms, Tree};
use sente_kernel::{Rotation, Row};

use super::joints::Joints;
use super::links::Role;
use super::{Mirror, RATE, TOUCH_PX};
use crate::broad::{Corridor, Roles};
use crate::colliders::limited;
use crate::geometry::{Form, Placed, slop_at};
use crate::{Collider, Colliders, Scene};

/// A body that goes less far than this in a tick can only sink in a little, and the solver sees to that.
const FAST_PX: f32 = 2.0;

pub(super) struct Move {
    pos: Vec2,
    rotation: Rotation,
    /// Where it ends instead, if something is in the way.
    stop: Option<Vec2>,
}

/// A body's way over one tick. It turns about its middle at once, and then goes straight.
struct Way<'a> {
    /// Its shape as it will be turned at the end.
    form: &'a Form,
    /// Its origin once it has turned.
    from: Vec2,
    /// Its centre of mass, which turning does not move.
    middle: Vec2,
    delta: Vec2,
}

/// How much of its way a body goes.
fn free_fraction(scene: Scene, joints: &Joints, (row, body): (Row, &Collider), way: &Way) -> f32 {
    let (start, shape, delta, length) = (body.placed(), way.form.at(way.from), way.delta, way.delta.length());
    let thickness_px = body.size.min(shape.bounds.size()).min_element();
    let slop = (thickness_px * 0.25).min(1.0).max(slop_at(body.pos));
    let (middle, mut fraction) = (Placed::point(way.middle), 1.0f32);
    let mut roles = Roles::OBSTACLE | Roles::WALKER;
    roles.set(Roles::RIGID, body.is_bullet || length > thickness_px * 0.5);

    scene.visit(
        Corridor::new(shape.bounds.union(&start.bounds), delta),
        body.filter.wants(roles),
        |corridor, piece| {
            let is_open =
                piece.is_sensor || (body.drop_ticks > 0 && piece.is_one_way()) || !body.filter.allows(piece.filter);
            if piece.row == row || is_open || (body.n_joints > 0 && joints.keeps_apart(row, piece.row)) {
                return;
            }
            let mover = piece.mover();
            let is_stopped_by = |shape: &Placed, slop: f32| {
                let sweep = |delta| shape.sweep(delta, &piece.placed, slop).hit().filter(|toi| toi.deep_t < 1.0);
                // One that flees as fast is not in the way.
                let catches_up = || mover.is_none_or(|other| sweep(delta - other.vel_px_s / RATE).is_some());
                sweep(delta).filter(|toi| piece.is_solid_towards(toi.normal) && catches_up()).map(|toi| toi.t)
            };
            // The solver has dealt with what the body touches already. Still, its middle must not pass through, as
            // a soft contact lets it at great speed.
            let by_shape = is_stopped_by(&shape, slop).filter(|_| start.gap(&piece.placed).px >= TOUCH_PX * 0.9);
            let by_middle = || {
                is_stopped_by(&middle, 0.0).filter(|_| mover.is_none_or(Collider::is_rigid)).map(|t| t - slop / length)
            };
            if let Some(t) = by_shape.or_else(by_middle).filter(|&t| t < fraction) {
                fraction = t.max(0.0);
                corridor.shorten(fraction);
            }
        },
    );
    fraction
}

/// The angle of a rotation that is nearest to the last one, so that a wheel's goes on counting.
fn angle_near(last: f32, rotation: Rotation) -> f32 {
    use std::f32::consts::TAU;
    let angle = libm::atan2f(rotation.sin, rotation.cos);
    sente_kernel::geometry::turned(angle, libm::roundf((last - angle) / TAU) * TAU)
}

impl Mirror {
    /// Adds those that the step has woken.
    pub(super) fn list_awake(&mut self) {
        let (world, scratch) = (&self.world, &mut self.scratch);
        scratch.is_awake.clear();
        scratch.awake.iter().for_each(|&row| scratch.is_awake.insert(row));
        for handle in world.islands.active_bodies() {
            let (body, row) = (&world.bodies[handle], Row(world.bodies[handle].user_data as u32));
            if body.is_dynamic() && self.links.get(row).is_some_and(|link| link.role == Role::Rigid) {
                scratch.is_awake.insert(row);
            }
        }
        scratch.is_awake.list_into(&mut scratch.awake);
    }

    /// Every body sees the others where the tick found them.
    pub(super) fn plan_moves(&mut self, scene: Scene, joints: &Joints) {
        let scratch = &mut self.scratch;
        scratch.moves.clear();
        for &row in &scratch.awake {
            let (body, link) = (scene.collider(row), self.links.get(row).expect("an awake body has a link"));
            let mirrored = &self.world.bodies[link.body];
            let (pose, local_middle) = (mirrored.position(), mirrored.local_center_of_mass());
            let (pos, turned) = (limited(pose.translation), Rotation { cos: pose.rotation.re, sin: pose.rotation.im });
            let rotation =
                if body.can_spin && (turned.cos + turned.sin).is_finite() { turned } else { body.rotation() };
            let middle = body.pos + body.rotation().apply(local_middle);
            let from = if rotation == body.rotation() { body.pos } else { middle - rotation.apply(local_middle) };
            let (delta, mut fraction) = (pos - from, 1.0);
            if delta.length() > FAST_PX.min(body.size.min_element() * 0.25) && !body.is_sensor {
                scratch.form.set(&body.shape, body.size, rotation);
                fraction = free_fraction(scene, joints, (row, body), &Way { form: &scratch.form, from, middle, delta });
            }
            scratch.moves.push(Move { pos, rotation, stop: (fraction < 1.0).then(|| from + delta * fraction) });
        }
    }

    pub(super) fn apply_moves(&mut self, colliders: &mut Colliders, transforms: &mut Transforms, tree: &Tree) {
        self.scratch.woken.iter().for_each(|&row| colliders.wake(row));
        for index in 0..self.scratch.awake.len() {
            let (row, Move { pos, rotation, stop }) = (self.scratch.awake[index], &self.scratch.moves[index]);
            let body = colliders.wake_mut(row).expect("a rigid body can move");
            let link = self.links.get_mut(row).expect("an awake body has a link");
            let mirrored = &self.world.bodies[link.body];
            (body.was_simulated, body.is_pinned) = (true, [false; 2]);
            if !mirrored.is_enabled() {
                // Its numbers overflowed. It starts again from where it was.
                (body.vel_px_s, body.spin_rad_s) = (Vec2::ZERO, 0.0);
                self.unlink(row);
                continue;
            }
            link.pose = (*pos, *rotation);
            let pos = stop.unwrap_or(*pos);
            (body.travel, body.pos, body.vel_px_s) = (pos - body.pos, pos, limited(mirrored.linvel()));
            if body.can_spin {
                body.spin_rad_s = mirrored.angvel().max(-MAX_MAGNITUDE as f32).min(MAX_MAGNITUDE as f32);
            }
            let has_turned = *rotation != body.rotation();
            if has_turned {
                body.turn = Some(*rotation).filter(|&rotation| rotation != Rotation::IDENTITY);
                body.form.set(&body.shape, body.size, *rotation);
            }
            if has_turned || body.travel != Vec2::ZERO {
                place_node(transforms, tree, row, pos, has_turned.then_some(*rotation));
            }
            if mirrored.is_sleeping() {
                colliders.put_to_sleep(row, false);
            }
        }
    }
}

fn place_node(transforms: &mut Transforms, tree: &Tree, row: Row, pos: Vec2, rotation: Option<Rotation>) {
    let turn = rotation.map(|rotation| (angle_near(transforms.stored_pose(row).angle, rotation), rotation));
    if transforms.follows(row) {
        transforms.set_pos(tree, row, pos, Motion::Glide);
        turn.into_iter().for_each(|(angle, _)| transforms.set_angle(tree, row, angle, Motion::Glide));
    } else {
        transforms.glide_unwatched(tree, row, pos);
        turn.into_iter().for_each(|(angle, rotation)| transforms.turn_unwatched(tree, row, angle, rotation));
    }
}
