//! The edges of an outline, in a tree whose leaves hold them as columns, ready for SIMD.

use glam::Vec2;
use sente_kernel::Aabb;
use sente_kernel::tiles::Revision;

use super::box_tree::{BoxTree, ITEMS_PER_LEAF};

pub(super) const EDGES_PER_LEAF: usize = ITEMS_PER_LEAF;

/// It has its solid on the right as it runs on screen, so shapes run clockwise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Edge {
    pub from: Vec2,
    pub to: Vec2,
    /// A bare line has no solid behind it.
    pub is_thin: bool,
}

/// Spare lanes hold edges of no length.
#[derive(Clone, Copy, Default)]
pub(super) struct Leaf {
    /// The x and y of the starts, then those of the ends.
    pub ends: [[f32; EDGES_PER_LEAF]; 4],
    /// A bit for each lane.
    pub thin: u8,
}

impl Leaf {
    fn of(edges: &[Edge]) -> Self {
        let mut leaf = Self::default();
        for (lane, Edge { from, to, is_thin }) in edges.iter().enumerate() {
            leaf.ends.iter_mut().zip([from.x, from.y, to.x, to.y]).for_each(|(column, end)| column[lane] = end);
            leaf.thin |= u8::from(*is_thin) << lane;
        }
        leaf
    }
}

#[derive(Clone, Default)]
pub(super) struct EdgeTree {
    tree: BoxTree<Leaf>,
    /// New with each rebuild.
    pub revision: Revision,
}

impl EdgeTree {
    pub fn with_capacity(n_edges: usize) -> Self {
        let mut empty = Self::default();
        empty.tree.reset(n_edges);
        empty
    }

    pub fn rebuild(&mut self, edges: &mut [Edge]) {
        self.tree.rebuild(edges, |edge| Aabb::spanning(edge.from, edge.to), Leaf::of);
        self.revision = Revision::default();
    }
}

impl std::ops::Deref for EdgeTree {
    type Target = BoxTree<Leaf>;

    #[inline]
    fn deref(&self) -> &BoxTree<Leaf> {
        &self.tree
    }
}
