//! The solver's contacts: into the one contact stream, and what they do to the movers involved.

use glam::Vec2;
use rapier2d::prelude::{ContactManifold, ContactPair, RigidBody};
use sente_kernel::Row;

use super::hooks::{Owner, Tag};
use super::{Mirror, RATE, TOUCH_PX};
use crate::colliders::limited;
use crate::contacts::{IMPACT_PX_S, Pair};
use crate::movers::up_against;
use crate::scene::Piece;
use crate::tiles::Tiles;
use crate::{Collider, Colliders, Footing};

/// The cosine of the steepest contact that a walker takes for a floor under it.
const UNDERFOOT_COS: f32 = 0.64;

struct Touch<'a> {
    tags: [Tag; 2],
    bodies: [&'a RigidBody; 2],
    point: Vec2,
    /// Towards the first.
    normal: Vec2,
    presses: bool,
}

impl Touch<'_> {
    fn swapped(self) -> Self {
        let ([a, b], [of_a, of_b]) = (self.tags, self.bodies);
        Self { tags: [b, a], bodies: [of_b, of_a], normal: -self.normal, ..self }
    }
}

/// As the tick began, before the solver took it away.
fn velocity_at(body: Option<&Collider>, mirrored: &RigidBody, point: Vec2) -> Vec2 {
    match body.filter(|body| body.is_dynamic()) {
        Some(body) if body.can_spin => body.vel_px_s + (point - mirrored.center_of_mass()).perp() * body.spin_rad_s,
        Some(body) => body.vel_px_s,
        None => mirrored.velocity_at_point(point),
    }
}

impl Mirror {
    fn touch_of(&self, pair: &ContactPair, manifold: &ContactManifold) -> Option<Touch<'_>> {
        let touching = manifold.points.iter().filter(|contact| contact.dist < TOUCH_PX);
        let (sum, n_points, presses) = touching.fold((Vec2::ZERO, 0.0, false), |(sum, n_points, presses), contact| {
            (sum + contact.local_p2, n_points + 1.0, presses || contact.data.impulse > 0.0)
        });
        let colliders = [pair.collider1, pair.collider2].map(|handle| &self.world.colliders[handle]);
        let bodies = [manifold.data.rigid_body1?, manifold.data.rigid_body2?].map(|handle| &self.world.bodies[handle]);
        let (point, normal) = (*colliders[1].position() * (sum / n_points), -manifold.data.normal);
        (point + normal).is_finite().then(|| Touch { tags: colliders.map(Tag::of), bodies, point, normal, presses })
    }

    /// Call before the bodies have their new velocities.
    pub(super) fn note_touches(&self, colliders: &mut Colliders, tiles: &Tiles, gravity: Vec2, found: &mut Vec<Pair>) {
        let (awake, up) = (&self.scratch.awake, up_against(gravity));
        for &row in awake {
            colliders.table.get_mut(row).expect("a rigid body has a collider").footing = None;
        }
        let mut note = |pair: &ContactPair, finder: Option<Row>| {
            for manifold in pair.manifolds().iter().filter(|manifold| !manifold.data.solver_contacts.is_empty()) {
                let Some(touch) = self.touch_of(pair, manifold) else { continue };
                let is_awake = |tag: Tag| tag.owner == Owner::Body && self.scratch.is_awake.contains(tag.row);
                let touch = if is_awake(touch.tags[0]) { touch } else { touch.swapped() };
                if is_awake(touch.tags[0]) && finder.is_none_or(|row| row == touch.tags[0].row) {
                    note_touch(touch, colliders, tiles, up, found);
                }
            }
        };
        if 2 * awake.len() > self.links.len() {
            self.world.narrow_phase.contact_pairs().for_each(|pair| note(pair, None));
        } else {
            for &row in awake {
                let collider = self.links.get(row).expect("an awake body has a link").collider;
                self.world.narrow_phase.contact_pairs_with(collider).for_each(|pair| note(pair, Some(row)));
            }
        }
    }
}

/// The first party is rigid and awake.
fn note_touch(touch: Touch, colliders: &mut Colliders, tiles: &Tiles, up: Vec2, found: &mut Vec<Pair>) {
    let Touch { tags: [ours, theirs], bodies, point, normal, .. } = touch;
    let body = colliders.get(ours.row).expect("a linked row has a collider");
    let other = match theirs.owner {
        Owner::Body => colliders.get(theirs.row),
        Owner::Area => Some(&colliders.attached.solids()[bodies[1].user_data as usize].1),
        Owner::Tile => None,
    };
    let speeds =
        [(Some(body), bodies[0]), (other, bodies[1])].map(|(body, of)| velocity_at(body, of, point).dot(normal));
    let piece = match (other, tiles.find(theirs.row)) {
        (Some(other), _) => Piece::of(theirs.row, other),
        (None, Some(map)) => Piece::of_map(map, point, theirs.filter),
        (None, None) => return,
    };
    // The normal points at the one that ran into the other.
    let pair = match other.filter(|other| other.is_dynamic() && speeds[1] > -speeds[0]) {
        Some(other) => Pair::solid(theirs.row, other, &Piece::of(ours.row, body), -normal),
        None => Pair::solid(ours.row, body, &piece, normal),
    };
    let speed_px_s = (speeds[1] - speeds[0]).max(0.0);
    found.push(Pair { point, speed_px_s, is_between_movers: false, ..pair });

    let (uid, anchor) = (piece.uid, other.map_or(Vec2::ZERO, |other| other.pos));
    let (is_controlled, other_is) = (body.is_controlled, other.map(|other| (other.is_rigid, other.is_dynamic())));
    let other_stands = other.is_some_and(|other| other.is_rigid && other.is_controlled).then_some((body.uid, body.pos));
    if other.is_some_and(|other| other.is_frozen) && speed_px_s > IMPACT_PX_S {
        colliders.wake(theirs.row);
    }
    if is_controlled {
        stand(colliders, ours.row, theirs, (uid, anchor), normal, up);
    }
    if let Some(floor) = other_stands {
        stand(colliders, theirs.row, ours, floor, -normal, up);
    }
    if other_is == Some((false, true)) {
        move_walker(colliders.table.get_mut(theirs.row).expect("it was there above"), &touch, up);
    }
}

/// Controls need to know of the floor under a rigid body too. The flattest wins.
fn stand(colliders: &mut Colliders, row: Row, floor: Tag, (uid, anchor): (u64, Vec2), normal: Vec2, up: Vec2) {
    let body = colliders.table.get_mut(row).expect("a linked row has a collider");
    if normal.dot(up) > body.footing.map_or(UNDERFOOT_COS, |footing| footing.normal.dot(up)) {
        let (row, is_one_way) = (floor.row, floor.is_one_way);
        body.footing = Some(Footing { span_x: [body.pos.x; 2], row, uid, anchor, normal, friction: 0.0, is_one_way });
    }
}

/// A walker that pushes or is pushed takes on the rigid body's speed. One that rides is carried by its turning too.
fn move_walker(walker: &mut Collider, touch: &Touch, world_up: Vec2) {
    let (rigid, normal, up) = (touch.bodies[0], -touch.normal, walker.up(world_up));
    if let Some(footing) = walker.footing.as_mut().filter(|footing| footing.row == touch.tags[0].row) {
        footing.anchor -= (touch.point - rigid.translation()).perp() * (rigid.angvel() / RATE);
    } else if touch.presses && normal.dot(up) < UNDERFOOT_COS && !walker.is_asleep {
        let mut change = normal * (rigid.velocity_at_point(touch.point) - walker.vel_px_s).dot(normal).max(0.0);
        if walker.footing.is_some() {
            change -= up * change.dot(up);
        }
        // Less is the solver's jitter, which would keep both awake.
        if change.length_squared() > 4.0 {
            walker.vel_px_s = limited(walker.vel_px_s + change);
        }
    }
}
