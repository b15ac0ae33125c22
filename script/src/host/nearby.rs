//! Finds nodes by place, whether or not they have bodies.
//!
//! A few searches just look at every node. More than that, between two runs of the jobs, pay for a grid, which then
//! follows script's writes through the transforms' journal. It is a cache, and no part of the game's state.

use sente_kernel::{Aabb, NodeId, Row};
use sente_physics::BoxIndex;

use super::Host;
use crate::World;

/// Building the grid costs about as much as this many looks at every node.
const SCANS_BEFORE_INDEXING: u32 = 16;

#[derive(Default)]
pub(super) struct Nearby {
    index: BoxIndex,
    n_searches: u32,
    changed: Vec<Row>,
}

/// Covers both the node's picture and its hitbox.
fn list(index: &mut BoxIndex, world: &World, row: Row) {
    let nodes = &world.core.nodes;
    index.set(row, nodes.bounds(row).union(&world.physics.colliders.plain_box(nodes, row)));
}

impl Host {
    /// Adds the live nodes that may touch `area`, in creation order. Gives false, and adds none, while a plain scan of
    /// `n_to_scan` nodes is the cheaper way.
    pub(crate) fn find_near(&mut self, area: Aabb, n_to_scan: usize, found: &mut Vec<NodeId>) -> bool {
        let (Nearby { index, n_searches, changed }, world) = (&mut self.nearby, &mut self.world);
        if n_to_scan < 64 {
            return false;
        }
        *n_searches = n_searches.saturating_add(1);
        if *n_searches <= SCANS_BEFORE_INDEXING {
            return false;
        }
        if world.core.nodes.transforms.take_journal(changed) {
            let tree = &world.core.nodes.tree;
            changed.drain(..).flat_map(|row| tree.subtree(row)).for_each(|row| list(index, world, row));
        } else {
            index.clear();
            world.core.nodes.slots.live().for_each(|row| list(index, world, row));
        }
        let slots = &world.core.nodes.slots;
        index.visit(area, slots.n_rows(), |row| found.extend(slots.is_live(row).then(|| slots.id(row))));
        found.sort_unstable_by_key(|id| slots.uid(id.row));
        true
    }

    /// Call before jobs run, which move nodes without a word to the journal.
    pub(super) fn forget_places(&mut self) {
        self.nearby.n_searches = 0;
        self.world.core.nodes.transforms.close_journal();
    }
}
