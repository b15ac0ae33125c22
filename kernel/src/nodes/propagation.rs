//! The transform job: works out the world poses below each node that changed, and touches nothing else.

use std::sync::Mutex;

use glam::Vec2;
use sente_jobs::{Disjoint, Jobs};

use super::transforms::Marks;
use super::{Row, Transforms, Tree};
use crate::{Pose, Rotation};

const NODES_PER_CHUNK: usize = 8192;

/// The columns that walks write. Each walk owns a subtree, and no two subtrees share a row.
struct Walk<'a> {
    tree: &'a Tree,
    follows: &'a [bool],
    local: &'a [Pose],
    pos: Disjoint<'a, Vec2>,
    rotation: Disjoint<'a, Rotation>,
    scale: Disjoint<'a, Vec2>,
    angle: Disjoint<'a, f32>,
    previous_pos: Disjoint<'a, Vec2>,
    previous_rotation: Disjoint<'a, Rotation>,
    marks: Disjoint<'a, Marks>,
    touched: Mutex<&'a mut Vec<Row>>,
}

impl Transforms {
    pub fn propagate(&mut self, tree: &Tree, jobs: &Jobs) {
        if self.is_settled() {
            return;
        }
        let (marks, follows) = (&self.marks, &self.follows);
        let leader = |row: Row| tree.parent(row).filter(|_| follows[row]);
        let has_dirty_leader =
            |row| std::iter::successors(leader(row), |&row| leader(row)).any(|row| marks[row].contains(Marks::DIRTY));
        self.dirty.retain(|&row| !has_dirty_leader(row));

        let lens = [self.pos.as_slice().len(), self.rotation.as_slice().len(), self.scale.as_slice().len()];
        let other_lens = [self.angle.as_slice().len(), self.marks.as_slice().len()];
        assert!(lens.iter().chain(&other_lens).all(|&len| len == self.local.as_slice().len()));
        let n_touched = self.touched.len();
        let walk = Walk {
            tree,
            follows: self.follows.as_slice(),
            local: self.local.as_slice(),
            pos: Disjoint::new(self.pos.as_mut_slice()),
            rotation: Disjoint::new(self.rotation.as_mut_slice()),
            scale: Disjoint::new(self.scale.as_mut_slice()),
            angle: Disjoint::new(self.angle.as_mut_slice()),
            previous_pos: Disjoint::new(self.previous_pos.as_mut_slice()),
            previous_rotation: Disjoint::new(self.previous_rotation.as_mut_slice()),
            marks: Disjoint::new(self.marks.as_mut_slice()),
            touched: Mutex::new(&mut self.touched),
        };
        let tops = &self.dirty;
        // Subtree sizes are not tracked, so this supposes that the tops share every child between them.
        let tops_per_chunk = (tops.len() * NODES_PER_CHUNK / (tree.n_children() + tops.len())).max(1);
        jobs.for_ranges(tops.len(), tops_per_chunk, |range| {
            // SAFETY: No top is listed twice or follows another, so their subtrees of followers are disjoint, and the
            // parent of a top is in none of them.
            tops[range].iter().for_each(|&top| unsafe { walk.start_at(top) });
        });
        self.touched[n_touched..].sort_unstable();
        self.dirty.clear();
    }
}

impl Walk<'_> {
    /// # Safety
    /// No other walk may reach `top` or its followers, or write its parent.
    unsafe fn start_at(&self, top: Row) {
        // SAFETY: The caller's promise.
        unsafe {
            let (pose, teleported) = if self.follows[top.index()] {
                let parent_pose = self.tree.parent(top).map_or(Pose::IDENTITY, |parent| self.stored_pose(parent));
                self.place(top, &parent_pose, false)
            } else {
                (self.stored_pose(top), self.marks.get_mut(top.index()).settle())
            };
            self.place_followers(top, pose, teleported);
        }
    }

    unsafe fn stored_pose(&self, row: Row) -> Pose {
        let at = row.index();
        // SAFETY: No other walk writes this row.
        unsafe {
            let (pos, rotation) = (self.pos.read(at), self.rotation.read(at));
            Pose { pos, rotation, scale: self.scale.read(at), angle: self.angle.read(at) }
        }
    }

    unsafe fn place_followers(&self, parent: Row, parent_pose: Pose, parent_teleported: bool) {
        for child in self.tree.children(parent).filter(|child| self.follows[child.index()]) {
            // SAFETY: A follower of this walk's row is this walk's.
            unsafe {
                let (pose, teleported) = self.place(child, &parent_pose, parent_teleported);
                if self.tree.first_child(child).is_some() {
                    self.place_followers(child, pose, teleported);
                }
            }
        }
    }

    /// Gives the row's pose, and whether it was teleported.
    #[inline(always)]
    unsafe fn place(&self, row: Row, parent_pose: &Pose, parent_teleported: bool) -> (Pose, bool) {
        let at = row.index();
        let pose = parent_pose.compose(&self.local[at]);
        // SAFETY: The row is this walk's. Every column is as long as `local`, which was just indexed.
        unsafe {
            (*self.pos.get_unchecked_mut(at), *self.rotation.get_unchecked_mut(at)) = (pose.pos, pose.rotation);
            (*self.scale.get_unchecked_mut(at), *self.angle.get_unchecked_mut(at)) = (pose.scale, pose.angle);
            let is_plain = self.marks.get_unchecked_mut(at).is_empty() && !parent_teleported;
            (pose, !is_plain && self.settle_marks(row, parent_teleported))
        }
    }

    #[inline(never)]
    unsafe fn settle_marks(&self, row: Row, parent_teleported: bool) -> bool {
        let at = row.index();
        // SAFETY: The row is this walk's.
        unsafe {
            let marks = self.marks.get_mut(at);
            let teleported = marks.settle() | parent_teleported;
            if teleported {
                *self.previous_pos.get_mut(at) = self.pos.read(at);
                *self.previous_rotation.get_mut(at) = self.rotation.read(at);
            }
            if marks.touch() {
                self.touched.lock().expect("a push does not panic").push(row);
            }
            teleported
        }
    }
}
