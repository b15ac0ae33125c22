//! Containers by row. A tick walks both in row order, so it reads memory from front to back however nodes come and go.

use sente_kernel::Row;
use serde::{Deserialize, Serialize};

use crate::Collider;

#[derive(Default, Serialize, Deserialize)]
pub struct Table {
    by_row: Vec<Option<Collider>>,
    len: usize,
}

impl Table {
    #[inline]
    pub fn get(&self, row: Row) -> Option<&Collider> {
        self.by_row.get(row.index())?.as_ref()
    }

    #[inline]
    pub fn get_mut(&mut self, row: Row) -> Option<&mut Collider> {
        self.by_row.get_mut(row.index())?.as_mut()
    }

    pub fn get_or_insert_with(&mut self, row: Row, make: impl FnOnce() -> Collider) -> &mut Collider {
        if self.by_row.len() <= row.index() {
            self.by_row.resize_with(row.index() + 1, || None);
        }
        self.len += usize::from(self.by_row[row.index()].is_none());
        self.by_row[row.index()].get_or_insert_with(make)
    }

    pub fn remove(&mut self, row: Row) -> Option<Collider> {
        self.by_row.get_mut(row.index())?.take().inspect(|_| self.len -= 1)
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn as_mut_slice(&mut self) -> &mut [Option<Collider>] {
        &mut self.by_row
    }

    pub fn n_rows(&self) -> u32 {
        self.by_row.len() as u32
    }

    pub fn iter(&self) -> impl Iterator<Item = (Row, &Collider)> {
        (0..).zip(&self.by_row).filter_map(|(row, collider)| Some((Row(row), collider.as_ref()?)))
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Row, &mut Collider)> {
        (0..).zip(&mut self.by_row).filter_map(|(row, collider)| Some((Row(row), collider.as_mut()?)))
    }
}

/// One bit each.
#[derive(Default, Serialize, Deserialize)]
pub struct RowSet(Vec<u64>);

impl RowSet {
    #[inline]
    pub fn insert(&mut self, row: Row) {
        if self.0.len() <= row.index() / 64 {
            self.0.resize(row.index() / 64 + 1, 0);
        }
        self.0[row.index() / 64] |= 1 << (row.0 % 64);
    }

    #[inline]
    pub fn remove(&mut self, row: Row) {
        if let Some(word) = self.0.get_mut(row.index() / 64) {
            *word &= !(1 << (row.0 % 64));
        }
    }

    #[inline]
    pub fn contains(&self, row: Row) -> bool {
        self.0.get(row.index() / 64).is_some_and(|word| word >> (row.0 % 64) & 1 != 0)
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Replaces the list with the members, in order.
    pub fn list_into(&self, rows: &mut Vec<Row>) {
        rows.clear();
        for (first, mut word) in (0..).step_by(64).zip(self.0.iter().copied()) {
            while word != 0 {
                rows.push(Row(first + word.trailing_zeros()));
                word &= word - 1;
            }
        }
    }
}
