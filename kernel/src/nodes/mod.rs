//! Nodes as rows of columns. A job declares the groups of columns that it needs; the methods here are the edits that
//! span several groups.

mod frames;
mod ids;
mod looks;
mod names;
mod processing;
mod propagation;
mod properties;
mod slots;
mod transforms;
mod tree;

use glam::Vec2;
use serde::{Deserialize, Serialize};

pub use self::frames::{Frame, FrameId, FrameRecord, Frames, MAX_FRAMES, Shown, Socket, Trim};
pub use self::ids::{Column, NodeId, Row};
pub use self::looks::{Blend, Cut, Figure, Grid, ImageId, Looks, Sheet, Sprite};
pub use self::names::{Group, Names};
pub use self::processing::Processing;
pub use self::properties::Property;
pub use self::slots::{Life, Owner, Slots};
pub use self::transforms::{Motion, Transforms};
pub use self::tree::{End, Tree};
use crate::{Aabb, Color, Pose, Result, Symbol};

/// The numbers that game rules use. No job loops over them, so they share a column.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Stats {
    pub hp: f64,
    pub max_hp: f64,
    pub speed: f64,
    pub team: f64,
    pub value: f64,
    pub max: f64,
    /// In game time.
    pub invulnerable_until_s: f64,
}

/// What a new node starts as.
#[derive(Clone, Copy)]
pub struct Blueprint {
    pub tag: Symbol,
    pub figure: Figure,
    pub size: Vec2,
    pub color: Color,
    pub stats: Stats,
}

/// Which pose a follower keeps when it changes parent.
#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    World,
    Local,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Nodes {
    pub slots: Slots,
    pub names: Names,
    pub tree: Tree,
    pub transforms: Transforms,
    /// Before scale. Write it with [`Nodes::set_size`], which tells the node's watcher.
    pub size: Column<Vec2>,
    /// Whether the game chose the size. Until it does, a sprite or text sets it.
    pub is_sized: Column<bool>,
    pub looks: Looks,
    pub stats: Column<Stats>,
    pub processing: Column<Processing>,
}

impl Nodes {
    /// The node is live at once, at the origin.
    pub fn spawn(&mut self, blueprint: &Blueprint) -> Result<Row> {
        let row = self.slots.allocate()?;
        self.names.reset(&self.slots, row, blueprint.tag);
        self.tree.reset(row);
        self.reset_columns(row, blueprint);
        Ok(row)
    }

    fn reset_columns(&mut self, row: Row, blueprint: &Blueprint) {
        self.transforms.reset(row);
        self.size.put(row, blueprint.size);
        self.is_sized.put(row, false);
        self.looks.reset(row, blueprint.figure, blueprint.color);
        self.stats.put(row, blueprint.stats);
        self.processing.put(row, Processing::all());
    }

    #[inline]
    pub fn processes(&self, row: Row, kind: Processing) -> bool {
        self.processing[row].contains(kind)
    }

    /// Takes a live node out of the game, for a pool.
    pub fn park(&mut self, row: Row) {
        self.names.set_id(row, None);
        self.set_life(row, Life::Parked);
    }

    /// Brings a parked node back as new, with its uid and parent.
    pub fn revive(&mut self, row: Row, blueprint: &Blueprint) {
        self.names.clear_classes(&self.slots, row);
        self.names.set_tag(&self.slots, row, blueprint.tag);
        self.reset_columns(row, blueprint);
        self.set_life(row, Life::Live);
        self.transforms.snap(&self.tree, row);
    }

    fn set_life(&mut self, row: Row, life: Life) {
        self.slots.set_life(row, life);
        self.looks.inherit(&self.tree, &self.slots, row);
    }

    /// Removes the node and all below it, which are added to [`Slots::removed`], parents first. Each keeps the pose
    /// that it had.
    pub fn remove(&mut self, root: Row) {
        if self.slots.life(root) == Life::Removed {
            return;
        }
        let mut next = Some(root);
        while let Some(row) = next {
            self.transforms.set_follows(&self.tree, row, false);
            self.names.release_id(row);
            self.set_life(row, Life::Removed);
            next = self.tree.next_below(root, row);
        }
        self.tree.detach(root);
    }

    /// Makes the ids of these removed nodes stale, and lets their rows be used again.
    pub fn free(&mut self, rows: &[Row]) {
        if rows.is_empty() {
            return;
        }
        for &row in rows {
            self.tree.detach(row);
            while let Some(child) = self.tree.first_child(row) {
                self.tree.detach(child);
            }
            self.names.forget(&self.slots, row);
            self.looks.forget(row);
        }
        self.slots.free(rows);
    }

    /// Frees every removed node. The frame loop is choosier: it waits until their last events are delivered.
    pub fn free_removed(&mut self) {
        let removed = self.slots.removed().to_vec();
        self.free(&removed);
    }

    /// A cycle, or a tree that is too deep, is refused and changes nothing.
    pub fn set_parent(&mut self, row: Row, parent: Option<Row>, end: End, keep: Keep) -> Result<()> {
        parent.map_or(Ok(()), |parent| self.tree.check_attach(row, parent))?;
        let (world, local) = (self.pose(row), self.transforms.local_pose(&self.tree, row));
        self.tree.detach(row);
        if let Some(parent) = parent {
            self.tree.attach(row, parent, end);
        }
        match keep {
            Keep::Local => self.transforms.edit_local(&self.tree, row, Motion::Teleport, |pose| *pose = local),
            Keep::World if self.transforms.follows(row) => {
                self.transforms.set_pose(&self.tree, row, world, Motion::Glide);
            }
            Keep::World => {}
        }
        self.seat(row);
        self.looks.inherit(&self.tree, &self.slots, row);
        Ok(())
    }

    /// The true world pose, whatever was written since the last propagation.
    #[inline]
    pub fn pose(&self, row: Row) -> Pose {
        self.transforms.pose(&self.tree, row)
    }

    #[inline]
    pub fn pos(&self, row: Row) -> Vec2 {
        if self.transforms.follows(row) { self.pose(row).pos } else { self.transforms.pos(row) }
    }

    #[inline]
    pub fn set_pos(&mut self, row: Row, pos: Vec2, motion: Motion) {
        self.transforms.set_pos(&self.tree, row, pos, motion);
    }

    /// The unrotated box of size × scale around the position.
    pub fn bounds(&self, row: Row) -> Aabb {
        let pose = self.pose(row);
        Aabb::around(pose.pos, (self.size[row] * pose.scale).abs() * 0.5)
    }

    pub fn set_size(&mut self, row: Row, size: Vec2) {
        self.is_sized[row] = true;
        self.size[row] = size.max(Vec2::ZERO);
        self.transforms.touch(row);
    }

    /// Sizes a node to its content, unless the game chose a size.
    pub fn fit_size(&mut self, row: Row, size: Vec2) {
        if !self.is_sized[row] {
            self.size[row] = size;
            self.transforms.touch(row);
        }
    }

    pub fn set_alpha(&mut self, row: Row, alpha: f32) {
        self.looks.set_alpha(row, alpha);
        self.looks.inherit(&self.tree, &self.slots, row);
    }

    pub fn set_visible(&mut self, row: Row, visible: bool) {
        self.looks.set_visible(row, visible);
        self.looks.inherit(&self.tree, &self.slots, row);
    }

    /// Call after deserializing.
    pub fn rebuild_indexes(&mut self) {
        self.names.rebuild_indexes(&self.slots);
    }
}
