//! A set of rows, one bit each.

use sente_kernel::Row;
use serde::{Deserialize, Serialize};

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
