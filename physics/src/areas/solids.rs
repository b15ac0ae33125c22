//! Areas that are no sensors. To other nodes each is a kinematic body of its node; it never stops that node itself.

use glam::Vec2;
use sente_kernel::Row;
use sente_kernel::clock::TICKS_PER_S;
use sente_kernel::nodes::Transforms;

use super::spots::{node_travel, shape_form};
use super::{Areas, Uses};
use crate::broad::{Broad, Corridor, Shelf, Traits};
use crate::colliders::Colliders;
use crate::geometry::Shape;
use crate::rows::RowSet;
use crate::scene::Piece;
use crate::{BodyKind, Collider};

/// What the collider table keeps for the areas. All of it is a cache.
#[derive(Default)]
pub(crate) struct Attached {
    /// Off until there are areas.
    pub(super) is_watching: bool,
    pub(super) changed: Vec<Row>,
    is_changed: RowSet,
    /// The first `n_solids` count. The rest keep their memory.
    solids: Vec<(Row, Collider)>,
    n_solids: usize,
    index: Broad,
}

impl Attached {
    /// The node's collider has been edited, or has followed it.
    #[inline]
    pub fn note_change(&mut self, row: Row) {
        if self.is_watching && !self.is_changed.contains(row) {
            self.is_changed.insert(row);
            self.changed.push(row);
        }
    }

    pub fn solids(&self) -> &[(Row, Collider)] {
        &self.solids[..self.n_solids]
    }

    pub(super) fn take_changed(&mut self) -> Option<Row> {
        self.changed.pop().inspect(|&row| self.is_changed.remove(row))
    }

    #[inline]
    pub fn visit_solids<'a>(
        &'a self,
        corridor: &mut Corridor,
        wanted: Traits,
        visit: &mut impl FnMut(&mut Corridor, &Piece<'a>),
    ) {
        if self.n_solids > 0 {
            self.visit_listed(corridor, wanted, visit);
        }
    }

    #[inline(never)]
    fn visit_listed<'a>(
        &'a self,
        corridor: &mut Corridor,
        wanted: Traits,
        visit: &mut dyn FnMut(&mut Corridor, &Piece<'a>),
    ) {
        self.index.visit(Shelf::Resting, corridor, wanted, |corridor, nth| {
            let (row, solid) = &self.solids[nth.index()];
            visit(corridor, &Piece::of(*row, solid));
        });
    }
}

impl Areas {
    /// Puts the solids where this tick will leave them, and wakes the sleepers that they disturb.
    pub(super) fn advance_solids(&mut self, colliders: &mut Colliders, transforms: &Transforms) {
        self.place_solids(colliders, transforms, true);
        colliders.disturbed.append(&mut self.vacated);
        let mut placed = colliders.attached.solids.iter().map(|(_, solid)| solid.placed().bounds);
        self.cache.solids.retain(|id| {
            let is_solid = self.cache.spots[id.index()].does(Uses::SOLID);
            let (area, bounds) = (&mut self.table[id.index()], is_solid.then(|| placed.next()).flatten());
            area.has_contacts |= is_solid;
            let before = std::mem::replace(&mut area.was_solid_in, bounds);
            if before != bounds && colliders.n_asleep > 0 {
                colliders.disturbed.extend(before.into_iter().chain(bounds));
            }
            is_solid
        });
    }

    pub(super) fn place_solids(&mut self, colliders: &mut Colliders, transforms: &Transforms, looks_ahead: bool) {
        let cache = &mut self.cache;
        cache.are_solids_stale = false;
        cache.solids.sort_unstable();
        cache.solids.dedup();
        let attached = &mut colliders.attached;
        attached.n_solids = 0;
        attached.index.clear(Shelf::Resting);
        for &id in cache.solids.iter().filter(|id| cache.spots[id.index()].does(Uses::SOLID)) {
            let area = &self.table[id.index()];
            let node = colliders.table.get(area.row).expect("a node with areas has a collider");
            if attached.solids.len() == attached.n_solids {
                attached.solids.push((area.row, Collider::new(node.uid, Shape::Box)));
            }
            let (row, solid) = &mut attached.solids[attached.n_solids];
            let is_driven = looks_ahead && node.kind == Some(BodyKind::Kinematic);
            let step = if is_driven { node.vel_px_s / TICKS_PER_S as f32 } else { Vec2::ZERO };
            (*row, solid.uid, solid.area, solid.kind) = (area.row, node.uid, id, Some(BodyKind::Kinematic));
            (solid.pos, solid.travel) = (transforms.pos(*row) + step, node_travel(transforms, *row) + step);
            (solid.filter, solid.friction) = (area.filter(node.filter), node.friction);
            (solid.reports_contacts, solid.reports_stay) = (Some(node.wants_contacts()), node.reports_stay);
            shape_form(area, node, transforms, &mut solid.form);
            let reach = solid.reach(-solid.travel, Vec2::ZERO);
            attached.index.list(Shelf::Resting, Row(attached.n_solids as u32), reach, solid.traits());
            attached.n_solids += 1;
        }
        attached.index.settle(attached.n_solids);
    }
}
