//! A balanced tree of boxes, which finds what lies near a light.

use sente_kernel::Aabb;

pub(super) const ITEMS_PER_LEAF: usize = 8;

/// Box `n` has the children `2n + 1` and `2n + 2`, which halve its leaves.
#[derive(Clone)]
pub(super) struct BoxTree<Leaf> {
    leaves: Vec<Leaf>,
    boxes: Vec<Aabb>,
}

impl<Leaf> Default for BoxTree<Leaf> {
    fn default() -> Self {
        Self { leaves: Vec::new(), boxes: Vec::new() }
    }
}

fn n_boxes(n_items: usize) -> usize {
    2 * n_items.div_ceil(ITEMS_PER_LEAF).next_power_of_two() - 1
}

impl<Leaf> BoxTree<Leaf> {
    /// Empties it, and makes room for this many items.
    pub fn reset(&mut self, n_items: usize) {
        self.leaves.clear();
        self.leaves.reserve(n_items.div_ceil(ITEMS_PER_LEAF));
        self.boxes.clear();
        self.boxes.reserve(n_boxes(n_items));
    }

    /// Reorders `items`, and has `leaf` pack them from first to last, [`ITEMS_PER_LEAF`] at most at a time.
    pub fn rebuild<T>(&mut self, items: &mut [T], bounds: impl Fn(&T) -> Aabb, mut leaf: impl FnMut(&[T]) -> Leaf) {
        self.leaves.clear();
        if !items.is_empty() {
            self.boxes.resize(n_boxes(items.len()), Aabb::EMPTY);
            self.split(items, 0, &bounds, &mut leaf);
        }
    }

    fn split<T>(
        &mut self,
        items: &mut [T],
        at: usize,
        bounds: &impl Fn(&T) -> Aabb,
        leaf: &mut impl FnMut(&[T]) -> Leaf,
    ) {
        self.boxes[at] = items.iter().fold(Aabb::EMPTY, |all, item| all.union(&bounds(item)));
        if items.len() <= ITEMS_PER_LEAF {
            return self.leaves.push(leaf(items));
        }
        let half = items.len().div_ceil(ITEMS_PER_LEAF) / 2 * ITEMS_PER_LEAF;
        let axis = self.boxes[at].size().max_position();
        let middle = |item: &T| bounds(item).center()[axis];
        items.select_nth_unstable_by(half, |a, b| middle(a).total_cmp(&middle(b)));
        let (low, high) = items.split_at_mut(half);
        self.split(low, 2 * at + 1, bounds, leaf);
        self.split(high, 2 * at + 2, bounds, leaf);
    }

    pub fn leaves(&self) -> &[Leaf] {
        &self.leaves
    }

    /// Around all of its items, if it has any.
    #[inline]
    pub fn bounds(&self) -> Option<&Aabb> {
        self.leaves.first().and(self.boxes.first())
    }

    /// Visits every leaf with an item that enters `area`, and some that are merely close.
    #[inline]
    pub fn near(&self, area: &Aabb, visit: &mut impl FnMut(&Leaf)) {
        if self.bounds().is_some_and(|bounds| bounds.overlaps(area)) {
            self.descend(&self.leaves, 0, area, visit);
        }
    }

    fn descend(&self, leaves: &[Leaf], at: usize, area: &Aabb, visit: &mut impl FnMut(&Leaf)) {
        if let [leaf] = leaves {
            return visit(leaf);
        }
        let (low, high) = leaves.split_at(leaves.len() / 2);
        for (half, child) in [(low, 2 * at + 1), (high, 2 * at + 2)] {
            if self.boxes[child].overlaps(area) {
                self.descend(half, child, area, visit);
            }
        }
    }
}
