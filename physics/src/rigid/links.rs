//! One node in the mirror, and how the rigid bodies there follow the game's changes.

use glam::{IVec2, Vec2};
use rapier2d::prelude::{
    ActiveHooks, CoefficientCombineRule, ColliderBuilder, ColliderHandle, Group, InteractionGroups,
    InteractionTestMode, LockedAxes, PhysicsWorld, QueryFilter, RigidBodyActivation, RigidBodyBuilder, RigidBodyHandle,
    RigidBodyType, SharedShape,
};
use rustc_hash::FxHashMap;
use sente_kernel::{Rotation, Row};
use serde::{Deserialize, Serialize};

use super::hooks::{Owner, Tag};
use super::{Mirror, pose_of};
use crate::geometry::Form;
use crate::{Collider, Colliders, Filter, Shape};

/// A longer jump is a teleport.
pub(super) const MAX_GLIDE_PX: f32 = 32.0;
/// A body waits outside the solver while this many are on its spot, since their contacts grow as their square.
const MAX_HEAP: usize = 32;
/// Its inertia must stay finite in `f32`.
const MAX_MASS_KG: f32 = 1e12;
/// On top of the usual four, for all that is joined or touches what is. With fewer, chains stretch.
const JOINT_SUBSTEPS: usize = 8;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Role {
    Rigid,
    /// A mover's stand-in, which has its mass and is put where the mover is on every tick.
    Walker,
    Obstacle,
}

impl Role {
    /// None for what rigid bodies pass through, unless a joint hangs on it.
    pub fn of(body: &Collider) -> Option<Self> {
        match body.kind? {
            _ if body.is_rigid => Some(Self::Rigid),
            _ if body.n_joints == 0 && (body.is_sensor || body.is_projectile()) => None,
            _ if body.is_dynamic() => Some(Self::Walker),
            _ => Some(Self::Obstacle),
        }
    }
}

/// With the shape, all that the mirror's collider was made from.
#[derive(PartialEq, Serialize, Deserialize)]
struct Material {
    size: Vec2,
    filter: Filter,
    density: f32,
    friction: f32,
    restitution: f32,
    is_one_way: bool,
    is_sensor: bool,
    never_sleeps: bool,
}

impl Material {
    fn of(body: &Collider) -> Self {
        let &Collider { size, filter, density, friction, restitution, is_sensor, never_sleeps, .. } = body;
        let is_one_way = body.one_way.is_some();
        Self { size, filter, density, friction, restitution, is_one_way, is_sensor, never_sleeps }
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Link {
    pub body: RigidBodyHandle,
    pub collider: ColliderHandle,
    pub role: Role,
    /// Where the mirror has it. If the table differs, the game has moved it.
    pub pose: (Vec2, Rotation),
    shape: Shape,
    material: Material,
}

/// How many bodies have joined the mirror on this tick, by their size and spot.
pub(super) type Arrivals = FxHashMap<(u32, IVec2), usize>;

/// `outline` is clockwise on screen, and one point for a circle or two for a capsule.
pub(super) fn shape_of(outline: &[Vec2], radius: f32) -> SharedShape {
    match *outline {
        [_] => SharedShape::ball(radius),
        [from, to] => SharedShape::capsule(from, to, radius),
        _ => SharedShape::convex_polyline_unmodified(outline.to_vec()).unwrap_or_else(|| SharedShape::ball(0.05)),
    }
}

/// Mixes materials as movers do, and asks the hooks about every pair.
pub(super) fn with_rules(builder: ColliderBuilder, tag: Tag) -> ColliderBuilder {
    builder
        .friction_combine_rule(CoefficientCombineRule::GeometricMean)
        .restitution_combine_rule(CoefficientCombineRule::Max)
        .active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS | ActiveHooks::MODIFY_SOLVER_CONTACTS)
        .user_data(tag.packed())
}

fn collider_for(row: Row, body: &Collider, role: Role) -> ColliderBuilder {
    let form = Form::new(&body.shape, body.size, Rotation::IDENTITY);
    let placed = form.at(Vec2::ZERO);
    let shape = match placed.outline() {
        Some((outline, radius)) => shape_of(&outline, radius),
        None => SharedShape::cuboid(placed.bounds.max.x, placed.bounds.max.y),
    };
    let Filter { layer, mask, group } = body.filter;
    let [layer, mask] = [layer, mask].map(|bits| match group {
        _ if body.is_sensor => Group::NONE,
        1.. => Group::ALL,
        _ => Group::from_bits_retain(bits),
    });
    // A pair without hooks is much cheaper, as rapier keeps its contacts while it rests.
    let is_plain = role == Role::Rigid && group == 0 && body.one_way.is_none();
    let tag = Tag { row, filter: body.filter, owner: Owner::Body, is_one_way: body.one_way.is_some() };
    let builder = with_rules(ColliderBuilder::new(shape), tag)
        .mass(body.mass_kg().min(MAX_MASS_KG))
        // A walker would drag along the crate that it walks on.
        .friction(if role == Role::Walker { 0.0 } else { body.friction })
        .restitution(body.restitution.min(1.0))
        .collision_groups(InteractionGroups::new(layer, mask, InteractionTestMode::And));
    if is_plain { builder.active_hooks(ActiveHooks::empty()) } else { builder }
}

impl Link {
    pub fn follow_material(&mut self, world: &mut PhysicsWorld, row: Row, body: &Collider) {
        if self.material != Material::of(body) || self.shape != body.shape {
            world.remove_collider(self.collider);
            self.collider = world.insert_collider(collider_for(row, body, self.role), Some(self.body));
            (self.material, self.shape) = (Material::of(body), body.shape.clone());
            self.set_sleepiness(world);
        }
    }

    fn set_sleepiness(&self, world: &mut PhysicsWorld) {
        if self.role == Role::Rigid {
            let like =
                if self.material.never_sleeps { RigidBodyActivation::cannot_sleep() } else { Default::default() };
            let activation = world.bodies[self.body].activation_mut();
            activation.normalized_linear_threshold = like.normalized_linear_threshold;
            activation.angular_threshold = like.angular_threshold;
        }
    }

    /// Touches rapier's body only where it differs, since any touch costs it work.
    fn follow_motion(&mut self, world: &mut PhysicsWorld, body: &Collider) {
        let mut locks = LockedAxes::empty();
        locks.set(LockedAxes::ROTATION_LOCKED, !body.can_spin);
        locks.set(LockedAxes::TRANSLATION_LOCKED_X, body.is_pinned[0]);
        locks.set(LockedAxes::TRANSLATION_LOCKED_Y, body.is_pinned[1]);
        let kind = if body.is_frozen { RigidBodyType::Fixed } else { RigidBodyType::Dynamic };
        let vel_px_s = Vec2::select(body.is_pinned.into(), Vec2::ZERO, body.vel_px_s);
        let spin_rad_s = if body.can_spin && !body.is_frozen { body.spin_rad_s } else { 0.0 };
        let (weight, pose) =
            (if body.is_weightless || body.is_hovering { 0.0 } else { 1.0 }, (body.pos, body.rotation()));
        let n_substeps = if body.n_joints > 0 { JOINT_SUBSTEPS } else { 0 };

        let mirrored = &world.bodies[self.body];
        let is_current = (mirrored.body_type(), mirrored.locked_axes(), mirrored.gravity_scale())
            == (kind, locks, weight)
            && (mirrored.linvel(), mirrored.angvel(), self.pose) == (vel_px_s, spin_rad_s, pose)
            && mirrored.additional_solver_iterations() == n_substeps
            && (body.is_frozen || !mirrored.is_sleeping());
        if is_current {
            return;
        }
        let mirrored = &mut world.bodies[self.body];
        mirrored.set_body_type(kind, true);
        mirrored.set_additional_solver_iterations(n_substeps);
        mirrored.set_locked_axes(locks, true);
        mirrored.set_gravity_scale(weight, true);
        mirrored.set_linvel(vel_px_s, true);
        mirrored.set_angvel(spin_rad_s, true);
        if std::mem::replace(&mut self.pose, pose) != pose {
            mirrored.set_position(pose_of(pose.0, pose.1), true);
        }
        world.wake_up(self.body, true);
    }
}

impl Mirror {
    pub(super) fn link(&mut self, row: Row, body: &Collider, role: Role) {
        let pose = (body.pos - body.travel, body.rotation());
        let builder = match role {
            Role::Rigid => RigidBodyBuilder::dynamic().allow_fast_rotation(true),
            Role::Walker => RigidBodyBuilder::dynamic().lock_rotations(),
            Role::Obstacle => RigidBodyBuilder::fixed(),
        };
        let builder = builder.pose(pose_of(pose.0, pose.1)).user_data(row.0.into());
        let (handle, collider) = self.world.insert(builder, collider_for(row, body, role));
        let link = Link { body: handle, collider, role, pose, shape: body.shape.clone(), material: Material::of(body) };
        link.set_sleepiness(&mut self.world);
        self.links.insert(row, link);
        if role != Role::Rigid {
            self.guests.insert(row);
        }
    }

    /// Its joints leave the mirror with it, and come back with it.
    pub(super) fn unlink(&mut self, row: Row) {
        if let Some(link) = self.links.remove(row) {
            self.world.remove_body(link.body);
            self.guests.remove(row);
        }
    }

    /// Lists those that are awake.
    pub(super) fn follow_rigid_bodies(&mut self, colliders: &Colliders) {
        for handle in self.gone.drain(..) {
            self.world.remove_body(handle);
        }
        let mut rows = std::mem::take(&mut self.scratch.rows);
        colliders.active.list_into(&mut rows);
        self.scratch.awake.clear();
        self.scratch.arrivals.clear();
        for &row in &rows {
            let body = colliders.get(row).expect("an active row has a collider");
            // Rapier's broad phase decays when its shapes jump about, so a teleported body is made anew.
            let is_stale = |link: &Link| {
                (link.role == Role::Rigid) != body.is_rigid
                    || (body.is_rigid && (body.pos - link.pose.0).abs().max_element() > MAX_GLIDE_PX && body.is_changed)
            };
            if self.links.get(row).is_some_and(is_stale) {
                self.unlink(row);
            }
            if !body.is_rigid || (body.is_asleep && !body.is_frozen) {
                continue;
            }
            if !self.links.contains(row) && (body.is_frozen || self.has_room_for(body)) {
                self.link(row, body, Role::Rigid);
            }
            let Some(link) = self.links.get_mut(row) else { continue };
            if body.is_changed {
                link.follow_material(&mut self.world, row, body);
            }
            link.follow_motion(&mut self.world, body);
            self.scratch.awake.extend((!body.is_frozen).then_some(row));
        }
        self.scratch.rows = rows;
    }

    fn has_room_for(&mut self, body: &Collider) -> bool {
        let bounds = body.placed().bounds;
        let spot_px = (bounds.size().max_element() as u32 / 4).next_power_of_two();
        let spot = (bounds.center() / spot_px as f32).floor().as_ivec2();
        let n_arrived = self.scratch.arrivals.entry((spot_px, spot)).or_default();
        let middle = parry2d::bounding_volume::Aabb::new(bounds.center(), bounds.center());
        let there = self.world.intersect_aabb_conservative(middle, QueryFilter::only_dynamic());
        let has_room = *n_arrived < MAX_HEAP && *n_arrived + there.take(MAX_HEAP).count() < MAX_HEAP;
        *n_arrived += usize::from(has_room);
        has_room
    }
}
