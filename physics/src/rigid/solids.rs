//! The solid areas that are near a rigid body. Each is a platform of its own, whatever its node is.

use std::collections::BTreeMap;

use glam::Vec2;
use rapier2d::prelude::{ColliderBuilder, RigidBodyBuilder, RigidBodyHandle};
use sente_kernel::{Rotation, Row};
use serde::{Deserialize, Serialize};

use super::guests::{drive, is_near_rigid_body};
use super::hooks::{Owner, Tag};
use super::links::{shape_of, with_rules};
use super::{Mirror, pose_of};
use crate::areas::AreaId;
use crate::geometry::Outline;
use crate::{Collider, Filter, Scene};

#[derive(PartialEq, Serialize, Deserialize)]
struct Build {
    /// Turned as the area is.
    outline: (Outline, f32),
    filter: Filter,
    friction: f32,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Solid {
    body: RigidBodyHandle,
    pos: Vec2,
    build: Build,
    #[serde(skip)]
    is_needed: bool,
}

/// By their node's uid and their own id.
pub(super) type Solids = BTreeMap<(u64, AreaId), Solid>;

impl Build {
    fn of(solid: &Collider) -> Self {
        let placed = solid.form.at(Vec2::ZERO);
        let (min, max) = (placed.bounds.min, placed.bounds.max);
        let corners = || ([min, max.with_y(min.y), max, min.with_y(max.y)].into_iter().collect(), 0.0);
        Self { outline: placed.outline().unwrap_or_else(corners), filter: solid.filter, friction: solid.friction }
    }

    fn collider(&self, row: Row) -> ColliderBuilder {
        let (points, radius) = &self.outline;
        let center = if points.len() == 1 { points[0] } else { Vec2::ZERO };
        let tag = Tag { row, filter: self.filter, owner: Owner::Area, is_one_way: false };
        with_rules(ColliderBuilder::new(shape_of(points, *radius)).translation(center).friction(self.friction), tag)
    }
}

impl Mirror {
    pub(super) fn follow_solids(&mut self, scene: Scene) {
        let world = &mut self.world;
        for (index, (row, solid)) in scene.colliders.attached.solids().iter().enumerate() {
            if !is_near_rigid_body(scene, solid) {
                continue;
            }
            let (key, build) = ((solid.uid, solid.area), Build::of(solid));
            if self.solids.get(&key).is_some_and(|mirrored| mirrored.build != build) {
                self.solids.remove(&key).and_then(|mirrored| world.remove_body(mirrored.body));
            }
            let mirrored = self.solids.entry(key).or_insert_with(|| {
                let pos = solid.pos - solid.travel;
                let (body, _) = world.insert(RigidBodyBuilder::fixed().translation(pos), build.collider(*row));
                Solid { body, pos, build, is_needed: true }
            });
            let from = std::mem::replace(&mut mirrored.pos, solid.pos);
            let [from, to] = [from, solid.pos].map(|pos| pose_of(pos, Rotation::IDENTITY));
            drive(world, mirrored.body, from, to, 0.0);
            // Contacts find the area by this.
            if world.bodies[mirrored.body].user_data != index as u128 {
                world.bodies[mirrored.body].user_data = index as u128;
            }
            mirrored.is_needed = true;
        }
        self.solids.retain(|_, solid| std::mem::take(&mut solid.is_needed) || world.remove_body(solid.body).is_none());
    }
}
