//! World poses, and the local poses of *followers*: the children that opted in to moving with their parent.
//!
//! Invariant: a node that is not a follower always has its true pose in the world columns. A follower's is true after
//! [`Transforms::propagate`], and [`Transforms::pose`] resolves it at any time.

use bitflags::bitflags;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Column, NodeId, Row, Slots, Tree};
use crate::{Pose, Rotation};

/// How a write shows between ticks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Motion {
    /// Frames draw the node on its way there. For writes made on the tick.
    Glide,
    /// The node is never drawn between the two ends.
    Teleport,
}

bitflags! {
    #[derive(Clone, Copy, Default, Serialize, Deserialize)]
    pub(super) struct Marks: u8 {
        /// Listed in `dirty`: its own pose, or its followers', must be worked out again.
        const DIRTY = 1;
        const TELEPORTED = 1 << 1;
        const WATCHED = 1 << 2;
        /// Listed in `touched`.
        const TOUCHED = 1 << 3;
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Transforms {
    pub(super) pos: Column<Vec2>,
    pub(super) rotation: Column<Rotation>,
    pub(super) scale: Column<Vec2>,
    pub(super) angle: Column<f32>,
    pub(super) follows: Column<bool>,
    /// Meaningful for followers only.
    pub(super) local: Column<Pose>,
    pub(super) previous_pos: Column<Vec2>,
    pub(super) previous_rotation: Column<Rotation>,
    pub(super) marks: Column<Marks>,
    pub(super) dirty: Vec<Row>,
    pub(super) touched: Vec<Row>,
    /// Every row written or made while it is open, repeats included. It serves a cache, and is no part of the state.
    #[serde(skip)]
    journal: Vec<Row>,
    #[serde(skip)]
    is_journal_open: bool,
}

impl Transforms {
    /// The stored world position. For a follower, true only after propagation.
    #[inline]
    pub fn pos(&self, row: Row) -> Vec2 {
        self.pos[row]
    }

    #[inline]
    pub fn rotation(&self, row: Row) -> Rotation {
        self.rotation[row]
    }

    #[inline]
    pub fn scale(&self, row: Row) -> Vec2 {
        self.scale[row]
    }

    #[inline]
    pub fn stored_pose(&self, row: Row) -> Pose {
        Pose { pos: self.pos[row], rotation: self.rotation[row], scale: self.scale[row], angle: self.angle[row] }
    }

    /// Where a frame draws the node, `progress` of the way from the tick before to the last one.
    #[inline]
    pub fn drawn_pos(&self, row: Row, progress: f32) -> Vec2 {
        self.pos[row] + (self.previous_pos[row] - self.pos[row]) * (1.0 - progress)
    }

    #[inline]
    pub fn drawn_rotation(&self, row: Row, progress: f32) -> Rotation {
        self.previous_rotation[row].lerp(self.rotation[row], progress)
    }

    /// The columns behind the drawn poses, for a loop over every node: positions and rotations at the tick before and
    /// at the last one, and scales.
    #[inline]
    pub fn drawn_columns(&self) -> ([&[Vec2]; 2], [&[Rotation]; 2], &[Vec2]) {
        let positions = [self.previous_pos.as_slice(), self.pos.as_slice()];
        (positions, [self.previous_rotation.as_slice(), self.rotation.as_slice()], self.scale.as_slice())
    }

    #[inline]
    pub fn follows(&self, row: Row) -> bool {
        self.follows[row]
    }

    /// Whether every stored pose is true.
    #[inline]
    pub fn is_settled(&self) -> bool {
        self.dirty.is_empty()
    }

    /// The true world pose, whatever was written since the last propagation.
    #[inline]
    pub fn pose(&self, tree: &Tree, row: Row) -> Pose {
        if self.is_settled() || !self.follows(row) { self.stored_pose(row) } else { self.resolve(tree, row) }
    }

    fn resolve(&self, tree: &Tree, row: Row) -> Pose {
        self.parent_pose(tree, row).compose(&self.local[row])
    }

    pub(super) fn parent_pose(&self, tree: &Tree, row: Row) -> Pose {
        tree.parent(row).map_or(Pose::IDENTITY, |parent| self.pose(tree, parent))
    }

    pub fn local_pose(&self, tree: &Tree, row: Row) -> Pose {
        if self.follows(row) { self.local[row] } else { self.parent_pose(tree, row).relative(&self.stored_pose(row)) }
    }

    /// Starts or stops following the parent. The node stays where it is.
    pub fn set_follows(&mut self, tree: &Tree, row: Row, follows: bool) {
        if follows != self.follows(row) {
            let pose = self.pose(tree, row);
            self.follows[row] = follows;
            self.set_pose(tree, row, pose, Motion::Glide);
        }
    }

    #[inline]
    pub fn set_pos(&mut self, tree: &Tree, row: Row, pos: Vec2, motion: Motion) {
        if self.follows(row) {
            self.local[row].pos = self.parent_pose(tree, row).to_local(pos);
        } else {
            self.pos[row] = pos;
            if motion == Motion::Teleport {
                self.previous_pos[row] = pos;
            }
        }
        self.changed(tree, row, motion);
    }

    /// Moves each live node by the same amount, and gives whether there was one.
    pub fn move_each(
        &mut self,
        slots: &Slots,
        tree: &Tree,
        mut ids: &[NodeId],
        by: Vec2,
        motion: impl Fn(Row) -> Motion + Copy,
    ) -> bool {
        let mut has_moved = false;
        loop {
            let n_moved = self.move_loners(slots, tree, ids, by, motion);
            has_moved |= n_moved > 0;
            let Some((&id, rest)) = ids[n_moved..].split_first() else { return has_moved };
            if let Some(row) = slots.live_row(id) {
                self.set_pos(tree, row, self.pose(tree, row).pos + by, motion(row));
                has_moved = true;
            }
            ids = rest;
        }
    }

    /// Goes as far as the first node whose move somebody must hear of, and gives its index. This loop is all that a
    /// crowd of sprites needs.
    #[inline(never)]
    fn move_loners(
        &mut self,
        slots: &Slots,
        tree: &Tree,
        ids: &[NodeId],
        by: Vec2,
        motion: impl Fn(Row) -> Motion,
    ) -> usize {
        if self.is_journal_open {
            return 0;
        }
        let (pos, has_families) = (self.pos.as_mut_slice(), tree.n_children() > 0);
        let n = pos.len();
        let (previous, follows, marks) =
            (&mut self.previous_pos.as_mut_slice()[..n], &self.follows.as_slice()[..n], &self.marks.as_slice()[..n]);
        for (index, &id) in ids.iter().enumerate() {
            let Some(row) = slots.live_row(id) else { return index };
            let at = row.index();
            if follows[at] || marks[at].contains(Marks::WATCHED) || (has_families && tree.first_child(row).is_some()) {
                return index;
            }
            pos[at] += by;
            if motion(row) == Motion::Teleport {
                previous[at] = pos[at];
            }
        }
        ids.len()
    }

    /// Moves a node that is not a follower without telling its watcher, who is the caller.
    #[inline]
    pub fn glide_unwatched(&mut self, tree: &Tree, row: Row, pos: Vec2) {
        self.pos[row] = pos;
        self.mark_dirty(tree, row, Motion::Glide);
    }

    /// The same for a turn, whose `rotation` must be that of `angle`.
    #[inline]
    pub fn turn_unwatched(&mut self, tree: &Tree, row: Row, angle: f32, rotation: Rotation) {
        (self.angle[row], self.rotation[row]) = (angle, rotation);
        self.mark_dirty(tree, row, Motion::Glide);
    }

    pub fn set_angle(&mut self, tree: &Tree, row: Row, angle: f32, motion: Motion) {
        if self.follows(row) {
            let pose = Pose { angle, ..self.pose(tree, row) };
            let local = self.parent_pose(tree, row).relative(&pose);
            (self.local[row].angle, self.local[row].rotation) = (local.angle, local.rotation);
        } else {
            (self.angle[row], self.rotation[row]) = (angle, Rotation::from_angle(angle));
            if motion == Motion::Teleport {
                self.previous_rotation[row] = self.rotation[row];
            }
        }
        self.changed(tree, row, motion);
    }

    /// Scale is not interpolated. A flip teleports the followers, which must not be drawn crossing their parent.
    pub fn set_scale(&mut self, tree: &Tree, row: Row, scale: Vec2) {
        let pose = self.pose(tree, row);
        if pose.scale == scale {
            return;
        }
        if self.follows(row) {
            self.local[row].scale = self.parent_pose(tree, row).relative(&Pose { scale, ..pose }).scale;
        } else {
            self.scale[row] = scale;
        }
        let flips = pose.scale.is_negative_bitmask() != scale.is_negative_bitmask();
        self.changed(tree, row, if flips { Motion::Teleport } else { Motion::Glide });
    }

    pub(super) fn set_pose(&mut self, tree: &Tree, row: Row, pose: Pose, motion: Motion) {
        if self.follows(row) {
            self.local[row] = self.parent_pose(tree, row).relative(&pose);
        } else {
            (self.pos[row], self.rotation[row]) = (pose.pos, pose.rotation);
            (self.scale[row], self.angle[row]) = (pose.scale, pose.angle);
        }
        self.changed(tree, row, motion);
    }

    /// Edits the local pose, and makes the node a follower. The edit must keep `rotation` and `angle` in step.
    pub fn edit_local(&mut self, tree: &Tree, row: Row, motion: Motion, edit: impl FnOnce(&mut Pose)) {
        self.set_follows(tree, row, true);
        edit(&mut self.local[row]);
        self.changed(tree, row, motion);
    }

    #[inline]
    pub(super) fn changed(&mut self, tree: &Tree, row: Row, motion: Motion) {
        self.touch(row);
        self.mark_dirty(tree, row, motion);
    }

    #[inline]
    fn mark_dirty(&mut self, tree: &Tree, row: Row, motion: Motion) {
        let marks = &mut self.marks[row];
        if self.follows[row] || tree.first_child(row).is_some() {
            if !marks.contains(Marks::DIRTY) {
                self.dirty.push(row);
            }
            marks.insert(if motion == Motion::Teleport { Marks::DIRTY | Marks::TELEPORTED } else { Marks::DIRTY });
        }
    }

    /// Asks for the row to be listed by [`drain_touched`](Self::drain_touched) whenever its pose or size changes.
    pub fn set_watched(&mut self, row: Row, watched: bool) {
        self.marks[row].set(Marks::WATCHED, watched);
    }

    #[inline]
    pub fn touch(&mut self, row: Row) {
        self.note_in_journal(row);
        if self.marks[row].touch() {
            self.touched.push(row);
        }
    }

    #[inline]
    pub fn has_touched(&self) -> bool {
        !self.touched.is_empty()
    }

    /// Visits each watched row that changed since the last call, once, in a repeatable order.
    pub fn drain_touched(&mut self, mut visit: impl FnMut(&Self, Row)) {
        let mut touched = std::mem::take(&mut self.touched);
        for row in touched.drain(..) {
            self.marks[row].remove(Marks::TOUCHED);
            if self.marks[row].contains(Marks::WATCHED) {
                visit(self, row);
            }
        }
        self.touched = touched;
    }

    #[inline]
    fn note_in_journal(&mut self, row: Row) {
        if self.is_journal_open {
            self.journal.push(row);
            // Past this, starting afresh is cheaper than catching up.
            self.is_journal_open = self.journal.len() <= self.marks.as_slice().len();
        }
    }

    /// Swaps the journal for the empty list `rows`, and keeps it open. Gives false, and no rows, if it was closed.
    pub fn take_journal(&mut self, rows: &mut Vec<Row>) -> bool {
        let was_open = std::mem::replace(&mut self.is_journal_open, true);
        if was_open {
            std::mem::swap(&mut self.journal, rows);
        }
        self.journal.clear();
        was_open
    }

    pub fn close_journal(&mut self) {
        self.is_journal_open = false;
    }

    /// Starts a tick: frames will interpolate from here. The poses must be settled.
    pub fn remember_poses(&mut self) {
        self.previous_pos.as_mut_slice().copy_from_slice(self.pos.as_slice());
        self.previous_rotation.as_mut_slice().copy_from_slice(self.rotation.as_slice());
    }

    /// Stops frames from drawing the node on its way from where the tick found it.
    pub fn snap(&mut self, tree: &Tree, row: Row) {
        (self.previous_pos[row], self.previous_rotation[row]) = (self.pos[row], self.rotation[row]);
        self.mark_dirty(tree, row, Motion::Teleport);
    }

    pub(super) fn reset(&mut self, row: Row) {
        self.note_in_journal(row);
        self.pos.put(row, Vec2::ZERO);
        self.rotation.put(row, Rotation::IDENTITY);
        self.scale.put(row, Vec2::ONE);
        self.angle.put(row, 0.0);
        self.follows.put(row, false);
        self.local.put(row, Pose::IDENTITY);
        self.previous_pos.put(row, Vec2::ZERO);
        self.previous_rotation.put(row, Rotation::IDENTITY);
        // The row may still stand in either list.
        let listed = self.marks.as_slice().get(row.index()).map(|&marks| marks & (Marks::DIRTY | Marks::TOUCHED));
        self.marks.put(row, listed.unwrap_or_default());
    }
}

impl Marks {
    /// Clears the marks of change, and gives whether it was a teleport.
    pub(super) fn settle(&mut self) -> bool {
        let teleported = self.contains(Self::TELEPORTED);
        self.remove(Self::DIRTY | Self::TELEPORTED);
        teleported
    }

    /// Gives whether the row must now be added to `touched`.
    #[inline]
    pub(super) fn touch(&mut self) -> bool {
        let is_new = (*self & (Self::WATCHED | Self::TOUCHED)).bits() == Self::WATCHED.bits();
        if is_new {
            self.insert(Self::TOUCHED);
        }
        is_new
    }
}
