//! Rows, the ids that outlive them, and columns.

use serde::{Deserialize, Serialize};

/// A node's index in every column. It is reused after the node is freed, so hold a [`NodeId`] across ticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Row(pub u32);

impl Row {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Freeing a row bumps its generation, so a stale id finds nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct NodeId {
    pub row: Row,
    pub generation: u32,
}

/// One value for every row.
#[derive(Clone, Serialize, Deserialize)]
pub struct Column<T>(Vec<T>);

impl<T> Default for Column<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Column<T> {
    /// Sets a reused row, or adds the next one.
    #[inline]
    pub fn put(&mut self, row: Row, value: T) {
        match self.0.get_mut(row.index()) {
            Some(old) => *old = value,
            None => {
                assert_eq!(row.index(), self.0.len(), "rows are added in order");
                self.0.push(value);
            }
        }
    }

    #[inline]
    pub fn as_slice(&self) -> &[T] {
        &self.0
    }

    #[inline]
    pub fn as_mut_slice(&mut self) -> &mut [T] {
        &mut self.0
    }
}

impl<T> std::ops::Index<Row> for Column<T> {
    type Output = T;

    #[inline]
    fn index(&self, row: Row) -> &T {
        &self.0[row.index()]
    }
}

impl<T> std::ops::IndexMut<Row> for Column<T> {
    #[inline]
    fn index_mut(&mut self, row: Row) -> &mut T {
        &mut self.0[row.index()]
    }
}
