//! Each area's shape, turned and offset, ready for the passes. It changes only when its node is edited, turned or
//! flipped: a node that only moves costs nothing here.

use glam::Vec2;
use sente_kernel::nodes::Transforms;
use sente_kernel::{Aabb, Nodes, Rotation, Row};

use super::{Area, AreaId, Areas, Uses};
use crate::broad::{Roles, swept};
use crate::colliders::Colliders;
use crate::geometry::{Form, Placed, Shape};
use crate::{Collider, Filter};

pub(super) struct Spot {
    /// About the node's position.
    pub form: Form,
    pub row: Row,
    /// The node's, when the form was made.
    rotation: Rotation,
    /// From the node to the area's centre.
    arm: Vec2,
    pub filter: Filter,
    /// Empty once the area is removed.
    pub uses: Uses,
    pub is_open: bool,
    pub is_on_projectile: bool,
    pub has_named_owner: bool,
}

impl Default for Spot {
    fn default() -> Self {
        Self {
            form: Form::default(),
            row: Row(0),
            rotation: Rotation::IDENTITY,
            arm: Vec2::ZERO,
            filter: Filter::default(),
            uses: Uses::empty(),
            is_open: false,
            is_on_projectile: false,
            has_named_owner: false,
        }
    }
}

/// How far a node has glided on this tick. A teleport is no travel.
#[inline]
pub(super) fn node_travel(transforms: &Transforms, row: Row) -> Vec2 {
    let ([before, now], ..) = transforms.drawn_columns();
    now[row.index()] - before[row.index()]
}

/// Makes the area's form about its node's position, and gives the way from there to its centre.
pub(super) fn shape_form(area: &Area, node: &Collider, transforms: &Transforms, form: &mut Form) -> Vec2 {
    let (arm, turn, is_mirrored) = area.orient(transforms.rotation(area.row), transforms.scale(area.row));
    match &area.shape {
        Some(Shape::Polygon(points)) if is_mirrored => form.set_mirrored(points, turn),
        Some(shape) => form.set(shape, area.size, turn),
        None => form.set(&node.shape, node.size, turn),
    }
    form.bounds = form.at(arm).bounds;
    arm
}

impl Spot {
    fn set(&mut self, area: &Area, node: &Collider, transforms: &Transforms) {
        (self.row, self.uses, self.is_open) = (area.row, area.uses, area.is_present());
        (self.rotation, self.has_named_owner) = (transforms.rotation(area.row), area.owner.is_some());
        if self.is_open {
            self.arm = shape_form(area, node, transforms, &mut self.form);
            (self.filter, self.is_on_projectile) = (area.filter(node.filter), node.is_bullet && node.is_dynamic());
        }
    }

    #[inline]
    pub fn does(&self, uses: Uses) -> bool {
        self.is_open && self.uses.intersects(uses)
    }

    #[inline]
    pub fn placed(&self, transforms: &Transforms) -> Placed<'_> {
        self.form.at(transforms.pos(self.row))
    }

    /// Of its centre, in a straight line, also when it swings.
    #[inline]
    pub fn travel(&self, transforms: &Transforms) -> Vec2 {
        let travel = node_travel(transforms, self.row);
        if self.arm == Vec2::ZERO {
            return travel;
        }
        match transforms.drawn_columns().1[0][self.row.index()] {
            before if before == self.rotation => travel,
            before => travel + self.arm - before.apply(self.rotation.inverse().apply(self.arm)),
        }
    }

    /// Around the way that it has come.
    #[inline]
    pub fn reach(&self, transforms: &Transforms) -> Aabb {
        swept(self.placed(transforms).bounds, -self.travel(transforms))
    }
}

impl Areas {
    /// Takes in what the game has done to areas and their nodes. The colliders must be in sync.
    pub(crate) fn sync(&mut self, colliders: &mut Colliders, transforms: &Transforms) {
        if self.table.is_empty() {
            return;
        }
        if !std::mem::replace(&mut colliders.attached.is_watching, true) {
            self.cache.stale.extend((0..self.table.len() as u32).map(AreaId));
            colliders.iter().for_each(|(row, collider)| self.note_body(row, collider));
        }
        while let Some(row) = colliders.attached.take_changed() {
            colliders.get(row).into_iter().for_each(|collider| self.note_body(row, collider));
            self.cache.stale.extend_from_slice(self.of_node.get(row).map_or(&[], |ids| ids));
        }
        colliders.attached.changed.reserve(self.table.len());
        self.cache.spots.resize_with(self.table.len(), Spot::default);
        while let Some(id) = self.cache.stale.pop() {
            self.refresh(id, colliders, transforms);
        }
        if self.cache.are_solids_stale {
            self.place_solids(colliders, transforms, false);
        }
    }

    fn note_body(&mut self, row: Row, collider: &Collider) {
        match collider.roles().intersects(Roles::BODY) && !collider.is_bullet {
            true => self.cache.bodies.insert(row),
            false => self.cache.bodies.remove(row),
        }
    }

    fn refresh(&mut self, id: AreaId, colliders: &Colliders, transforms: &Transforms) {
        let (area, cache) = (&self.table[id.index()], &mut self.cache);
        let spot = &mut cache.spots[id.index()];
        let was_solid = spot.does(Uses::SOLID);
        match colliders.get(area.row).filter(|_| area.state != super::State::Removed) {
            Some(node) => spot.set(area, node, transforms),
            None => (spot.uses, spot.is_open) = (Uses::empty(), false),
        }
        for (set, is_member) in [
            (&mut cache.reporters, spot.does(Uses::REPORTS)),
            (&mut cache.strikers, spot.does(Uses::STRIKES)),
            (&mut cache.guards, spot.uses.intersects(Uses::HURTS | Uses::REFLECTS)),
        ] {
            if is_member { set.insert(Row(id.0)) } else { set.remove(Row(id.0)) }
        }
        cache.are_solids_stale |= was_solid || spot.does(Uses::SOLID);
        if !was_solid && (spot.does(Uses::SOLID) || area.was_solid_in.is_some()) {
            cache.solids.push(id);
        }
        if cache.is_indexed {
            self.list_for_queries(id, transforms);
        }
    }

    /// Lists what this tick's searches need.
    pub(super) fn survey(&mut self, colliders: &mut Colliders, nodes: &Nodes) {
        self.cache.is_indexed = false;
        // The solver turns a body without telling its watchers.
        for slot in 0..if colliders.n_rigid > 0 { self.table.len() } else { 0 } {
            let spot = &self.cache.spots[slot];
            if spot.is_open && spot.rotation != nodes.transforms.rotation(spot.row) {
                self.refresh(AreaId(slot as u32), colliders, &nodes.transforms);
            }
        }
        let cache = &mut self.cache;
        for (set, list) in [(&cache.reporters, &mut cache.reporting), (&cache.strikers, &mut cache.striking)] {
            set.list_into(list);
            list.reserve(self.table.len() - list.len());
        }
        cache.reporting.iter().for_each(|slot| self.table[slot.index()].has_contacts = true);
        self.place_solids(colliders, &nodes.transforms, false);
        self.list_targets(colliders, nodes);
    }
}
