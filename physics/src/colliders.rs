//! The collider table, and how it follows the nodes.
//!
//! Invariant: after [`Colliders::sync`] every collider has its node's pose and size, and its entry in the broad phase
//! covers it. A tick visits only the *active* ones: those that move or were changed.

use glam::Vec2;
use sente_jobs::Jobs;
use sente_kernel::limits::{MAX_MAGNITUDE, MAX_TICKS_PER_FRAME};
use sente_kernel::nodes::{Column, Figure, Transforms, Tree};
use sente_kernel::{Aabb, Nodes, Rotation, Row};
use serde::{Deserialize, Serialize};

use crate::broad::{Broad, Shelf};
use crate::geometry::Shape;
use crate::rows::{RowSet, Table};
use crate::{BodyKind, Collider};

/// Keeps a position or a velocity within what the kernel allows.
#[inline]
pub fn limited(v: Vec2) -> Vec2 {
    v.max(Vec2::splat(-MAX_MAGNITUDE as f32)).min(Vec2::splat(MAX_MAGNITUDE as f32))
}

#[derive(Default, Serialize, Deserialize)]
pub struct Colliders {
    pub(crate) table: Table,
    pub(crate) n_bodies: usize,
    pub(crate) n_asleep: usize,
    pub(crate) n_rigid: usize,
    /// Their bodies and tiles are out of the world.
    pub(crate) disabled: RowSet,
    /// Where something solid has gone from or come to. The next tick wakes the sleepers there.
    pub(crate) disturbed: Vec<Aabb>,
    #[serde(skip)]
    pub(crate) active: RowSet,
    /// Those of them that the game has changed, or that are not movers.
    #[serde(skip)]
    pub(crate) driven: RowSet,
    #[serde(skip)]
    pub(crate) broad: Broad,
    #[serde(skip)]
    pub(crate) attached: crate::areas::Attached,
    #[serde(skip)]
    has_caches: bool,
}

impl Colliders {
    #[inline]
    pub fn get(&self, row: Row) -> Option<&Collider> {
        self.table.get(row)
    }

    /// The collider of a node that has a body.
    #[inline]
    pub fn body(&self, row: Row) -> Option<&Collider> {
        self.get(row).filter(|collider| collider.kind.is_some())
    }

    pub fn iter(&self) -> impl Iterator<Item = (Row, &Collider)> {
        self.table.iter()
    }

    /// The collider of a live node, made on first use. Whatever is changed applies at once, and wakes the body.
    pub fn edit(&mut self, nodes: &mut Nodes, row: Row) -> &mut Collider {
        nodes.transforms.set_watched(row, true);
        nodes.transforms.touch(row);
        self.table.get_or_insert_with(row, || {
            let shape = if nodes.looks.figure[row] == Figure::Circle { Shape::Circle } else { Shape::Box };
            Collider::new(nodes.slots.uid(row), shape)
        })
    }

    /// Gives a live node a body, changes its kind, or takes it away. Its shape, filter and velocity stay.
    pub fn set_kind(&mut self, nodes: &mut Nodes, row: Row, kind: Option<BodyKind>) {
        let is_disabled = self.disabled.contains(row);
        let collider = self.edit(nodes, row);
        collider.shelved_kind = kind.filter(|_| is_disabled);
        if kind == Some(BodyKind::Dynamic) {
            nodes.transforms.set_follows(&nodes.tree, row, false);
        }
        self.replace_kind(row, kind.filter(|_| !is_disabled));
    }

    fn replace_kind(&mut self, row: Row, kind: Option<BodyKind>) {
        let Some(collider) = self.table.get_mut(row) else { return };
        let had_body = std::mem::replace(&mut collider.kind, kind).is_some();
        if matches!(kind, None | Some(BodyKind::Static)) {
            (collider.vel_px_s, collider.spin_rad_s) = (Vec2::ZERO, 0.0);
        }
        collider.footing = None;
        self.n_bodies = self.n_bodies + usize::from(kind.is_some()) - usize::from(had_body);
    }

    /// Takes a node's body and tiles out of the world, or puts them back at rest. Their settings stay.
    pub(crate) fn set_enabled(&mut self, row: Row, is_enabled: bool) {
        if self.disabled.contains(row) != is_enabled {
            return;
        } else if is_enabled {
            self.disabled.remove(row);
        } else {
            self.disabled.insert(row);
        }
        let Some(collider) = self.table.get_mut(row) else { return };
        let kind = collider.declared_kind();
        collider.shelved_kind = kind.filter(|_| !is_enabled);
        self.replace_kind(row, kind.filter(|_| is_enabled));
        self.note_change(row);
    }

    /// Picks the mover or the solver for a body that was edited, and gives whether the solver has just got it.
    #[inline]
    pub(crate) fn classify(&mut self, row: Row) -> bool {
        let Some(body) = self.table.get_mut(row).filter(|body| body.is_rigid != body.needs_solver()) else {
            return false;
        };
        (body.is_rigid, body.footing) = (!body.is_rigid, None);
        self.n_rigid = if body.is_rigid { self.n_rigid + 1 } else { self.n_rigid - 1 };
        body.is_rigid
    }

    /// The unrotated box of hitbox × scale, which zones and `overlaps` test.
    pub fn plain_box(&self, nodes: &Nodes, row: Row) -> Aabb {
        let (pose, hitbox) = (nodes.pose(row), self.get(row).and_then(|collider| collider.hitbox));
        Aabb::around(pose.pos, (hitbox.unwrap_or(nodes.size[row]) * pose.scale).abs() * 0.5)
    }

    pub(crate) fn remove(&mut self, row: Row) {
        self.disabled.remove(row);
        let Some(collider) = self.table.remove(row) else { return };
        self.n_rigid -= usize::from(collider.is_rigid);
        self.n_asleep -= usize::from(collider.is_asleep);
        self.n_bodies -= usize::from(collider.kind.is_some());
        self.active.remove(row);
        self.driven.remove(row);
        self.broad.unlist(row);
        if self.n_asleep > 0 {
            self.disturbed.extend(collider.was_solid_in);
        }
    }

    /// Wakes a body that can move, and gives it.
    #[inline]
    pub(crate) fn wake_mut(&mut self, row: Row) -> Option<&mut Collider> {
        let body = self.table.get_mut(row).filter(|body| body.kind.is_some_and(|kind| kind != BodyKind::Static))?;
        self.n_asleep -= usize::from(body.is_asleep);
        (body.is_asleep, body.is_frozen, body.idle_ticks) = (false, false, 0);
        self.active.insert(row);
        if !body.is_dynamic() {
            self.driven.insert(row);
        }
        Some(body)
    }

    pub fn wake(&mut self, row: Row) {
        self.wake_mut(row);
    }

    pub fn wake_all(&mut self) {
        (0..self.table.n_rows()).map(Row).for_each(|row| self.wake(row));
    }

    /// Does nothing to a static body.
    #[inline]
    pub fn set_velocity(&mut self, row: Row, vel_px_s: Vec2) {
        if let Some(body) = self.wake_mut(row) {
            // Long enough that setting it once a frame holds friction off at any frame rate.
            (body.vel_px_s, body.steered_ticks) = (limited(vel_px_s), MAX_TICKS_PER_FRAME as u8);
        }
    }

    /// Changes the velocity without steering, so friction goes on acting.
    pub fn add_velocity(&mut self, row: Row, change_px_s: Vec2) {
        if let Some(body) = self.wake_mut(row) {
            body.vel_px_s = limited(body.vel_px_s + change_px_s);
        }
    }

    /// For this tick, stops a mover and lifts gravity on one axis, where a tween has just put it.
    pub fn pin(&mut self, row: Row, axis: usize) {
        if let Some(body) = self.wake_mut(row).filter(|body| body.is_dynamic()) {
            body.is_pinned[axis] = true;
        }
    }

    /// Adds to whatever upward speed the body has.
    pub fn jump(&mut self, row: Row, speed_px_s: f32) {
        if let Some(body) = self.wake_mut(row) {
            body.vel_px_s = limited(body.vel_px_s.with_y(body.vel_px_s.y.min(0.0) - speed_px_s));
        }
    }

    /// Takes in what the game has done to nodes and colliders.
    #[inline]
    pub(crate) fn sync(&mut self, transforms: &mut Transforms, tree: &Tree, sizes: &Column<Vec2>, jobs: &Jobs) {
        if !self.has_caches {
            self.rebuild_caches();
        }
        if !transforms.is_settled() {
            transforms.propagate(tree, jobs);
        }
        if transforms.has_touched() {
            transforms.drain_touched(|transforms, row| self.follow_node(transforms, sizes[row], row));
        }
    }

    /// The same for the nodes that the movers have taken along, whose changes no plan will see.
    pub(crate) fn sync_followers(
        &mut self,
        transforms: &mut Transforms,
        tree: &Tree,
        sizes: &Column<Vec2>,
        jobs: &Jobs,
    ) {
        transforms.propagate(tree, jobs);
        transforms.drain_touched(|transforms, row| {
            self.follow_node(transforms, sizes[row], row);
            if let Some(collider) = self.table.get(row).filter(|_| self.n_asleep > 0) {
                self.disturbed.extend(collider.disturbs());
            }
        });
    }

    fn follow_node(&mut self, transforms: &Transforms, node_size: Vec2, row: Row) {
        let Some(collider) = self.table.get_mut(row) else { return };
        collider.pos = transforms.pos(row);
        collider.turn = Some(transforms.rotation(row)).filter(|&rotation| rotation != Rotation::IDENTITY);
        collider.size = collider.hitbox.unwrap_or(node_size);
        collider.scaled_half = limited(collider.size * transforms.scale(row)).abs() * 0.5;
        collider.form.set(&collider.shape, collider.size, transforms.rotation(row));
        self.note_change(row);
    }

    #[inline]
    pub(crate) fn note_change(&mut self, row: Row) {
        self.classify(row);
        let Some(collider) = self.table.get_mut(row) else { return };
        self.n_asleep -= usize::from(collider.is_asleep);
        (collider.is_asleep, collider.is_frozen, collider.idle_ticks) = (false, false, 0);
        collider.is_changed = true;
        self.attached.note_change(row);
        self.active.insert(row);
        self.driven.insert(row);
        list(&mut self.broad, row, collider);
    }

    #[cold]
    fn rebuild_caches(&mut self) {
        self.has_caches = true;
        for (row, collider) in self.table.iter_mut() {
            let rotation = collider.rotation();
            collider.form.set(&collider.shape, collider.size, rotation);
            list(&mut self.broad, row, collider);
            self.active.insert(row);
            self.driven.insert(row);
        }
    }

    #[inline]
    pub(crate) fn settle(&mut self) {
        self.broad.settle(self.table.len());
    }
}

/// Lists a collider along the way that it has come on this tick.
pub(crate) fn list(broad: &mut Broad, row: Row, collider: &Collider) {
    let shelf = if collider.is_moving() { Shelf::Moving } else { Shelf::Resting };
    match collider.traits() {
        traits if traits.roles.is_empty() => broad.unlist(row),
        traits => broad.list(shelf, row, collider.reach(-collider.travel, Vec2::ZERO), traits),
    }
}
