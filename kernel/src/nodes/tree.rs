//! The hierarchy, as sibling links: attaching and detaching cost the same however many children there are.
//!
//! Invariant: there is no cycle, and no node lies deeper than [`MAX_DEPTH`].

use serde::{Deserialize, Serialize};

use super::{Column, Row};
use crate::limits::MAX_DEPTH;
use crate::{Result, error};

/// An `Option<Row>` in four bytes.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Link(u32);

impl Link {
    const NONE: Self = Self(0);

    fn to(row: Row) -> Self {
        Self(row.0 + 1)
    }

    #[inline]
    fn row(self) -> Option<Row> {
        self.0.checked_sub(1).map(Row)
    }
}

/// What a walk down the tree reads.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Forward {
    first_child: Link,
    next_sibling: Link,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Backward {
    last_child: Link,
    previous_sibling: Link,
}

#[derive(Clone, Copy, PartialEq)]
pub enum End {
    First,
    Last,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Tree {
    parent: Column<Link>,
    forward: Column<Forward>,
    backward: Column<Backward>,
    n_children: usize,
}

impl Tree {
    #[inline]
    pub fn parent(&self, row: Row) -> Option<Row> {
        self.parent[row].row()
    }

    #[inline]
    pub fn first_child(&self, row: Row) -> Option<Row> {
        self.forward[row].first_child.row()
    }

    #[inline]
    pub fn next_sibling(&self, row: Row) -> Option<Row> {
        self.forward[row].next_sibling.row()
    }

    #[inline]
    pub fn children(&self, row: Row) -> impl Iterator<Item = Row> {
        std::iter::successors(self.first_child(row), |&child| self.next_sibling(child))
    }

    /// Nearest first.
    #[inline]
    pub fn ancestors(&self, row: Row) -> impl Iterator<Item = Row> {
        std::iter::successors(self.parent(row), |&ancestor| self.parent(ancestor))
    }

    /// `root` and all below it, parents first.
    pub fn subtree(&self, root: Row) -> impl Iterator<Item = Row> {
        std::iter::successors(Some(root), move |&row| self.next_below(root, row))
    }

    /// The step of [`subtree`](Self::subtree), for walks that write other columns as they go.
    pub fn next_below(&self, root: Row, row: Row) -> Option<Row> {
        let mut path_up = std::iter::once(row).chain(self.ancestors(row)).take_while(|&row| row != root);
        self.first_child(row).or_else(|| path_up.find_map(|row| self.next_sibling(row)))
    }

    /// How many nodes have a parent.
    pub fn n_children(&self) -> usize {
        self.n_children
    }

    pub(super) fn reset(&mut self, row: Row) {
        self.parent.put(row, Link::NONE);
        self.forward.put(row, Forward { first_child: Link::NONE, next_sibling: Link::NONE });
        self.backward.put(row, Backward { last_child: Link::NONE, previous_sibling: Link::NONE });
    }

    pub(super) fn check_attach(&self, row: Row, parent: Row) -> Result<()> {
        if row == parent || self.ancestors(parent).any(|ancestor| ancestor == row) {
            return Err(error!(Cycle, "a node cannot go under itself or one of its own descendants"));
        }
        if self.ancestors(parent).count() + 1 + self.height(row) > MAX_DEPTH {
            return Err(error!(Limit, "the hierarchy would be more than {MAX_DEPTH} levels deep"));
        }
        Ok(())
    }

    fn height(&self, row: Row) -> usize {
        1 + self.children(row).map(|child| self.height(child)).max().unwrap_or(0)
    }

    pub(super) fn attach(&mut self, row: Row, parent: Row, end: End) {
        let (previous, next) = match end {
            End::First => (Link::NONE, self.forward[parent].first_child),
            End::Last => (self.backward[parent].last_child, Link::NONE),
        };
        self.parent[row] = Link::to(parent);
        self.join(parent, previous, Link::to(row));
        self.join(parent, Link::to(row), next);
        self.n_children += 1;
    }

    pub(super) fn detach(&mut self, row: Row) {
        let Some(parent) = std::mem::replace(&mut self.parent[row], Link::NONE).row() else { return };
        let previous = std::mem::replace(&mut self.backward[row].previous_sibling, Link::NONE);
        let next = std::mem::replace(&mut self.forward[row].next_sibling, Link::NONE);
        self.join(parent, previous, next);
        self.n_children -= 1;
    }

    /// Makes two children neighbours. A missing one stands for that end of the list.
    fn join(&mut self, parent: Row, previous: Link, next: Link) {
        match previous.row() {
            Some(previous) => self.forward[previous].next_sibling = next,
            None => self.forward[parent].first_child = next,
        }
        match next.row() {
            Some(next) => self.backward[next].previous_sibling = previous,
            None => self.backward[parent].last_child = previous,
        }
    }
}
