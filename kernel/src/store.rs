//! Data that only some nodes have, packed densely so that a job visits just those.

use serde::{Deserialize, Serialize};

use crate::Row;

const ABSENT: u32 = u32::MAX;

/// Removal moves the last value into the gap, so the order is repeatable but is not creation order.
#[derive(Clone, Serialize, Deserialize)]
pub struct Store<T> {
    index_of_row: Vec<u32>,
    rows: Vec<Row>,
    values: Vec<T>,
}

impl<T> Default for Store<T> {
    fn default() -> Self {
        Self { index_of_row: Vec::new(), rows: Vec::new(), values: Vec::new() }
    }
}

impl<T> Store<T> {
    #[inline]
    pub fn index_of(&self, row: Row) -> Option<usize> {
        self.index_of_row.get(row.index()).filter(|&&index| index != ABSENT).map(|&index| index as usize)
    }

    #[inline]
    pub fn contains(&self, row: Row) -> bool {
        self.index_of(row).is_some()
    }

    #[inline]
    pub fn get(&self, row: Row) -> Option<&T> {
        self.index_of(row).map(|index| &self.values[index])
    }

    #[inline]
    pub fn get_mut(&mut self, row: Row) -> Option<&mut T> {
        self.index_of(row).map(|index| &mut self.values[index])
    }

    pub fn get_or_insert_with(&mut self, row: Row, make: impl FnOnce() -> T) -> &mut T {
        let index = self.index_of(row).unwrap_or_else(|| {
            if self.index_of_row.len() <= row.index() {
                self.index_of_row.resize(row.index() + 1, ABSENT);
            }
            self.index_of_row[row.index()] = self.rows.len() as u32;
            self.rows.push(row);
            self.values.push(make());
            self.rows.len() - 1
        });
        &mut self.values[index]
    }

    pub fn insert(&mut self, row: Row, value: T) {
        match self.get_mut(row) {
            Some(old) => *old = value,
            None => _ = self.get_or_insert_with(row, || value),
        }
    }

    pub fn remove(&mut self, row: Row) -> Option<T> {
        let index = self.index_of(row)?;
        self.index_of_row[self.rows[self.rows.len() - 1].index()] = index as u32;
        self.index_of_row[row.index()] = ABSENT;
        self.rows.swap_remove(index);
        Some(self.values.swap_remove(index))
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    pub fn values(&self) -> &[T] {
        &self.values
    }

    pub fn split_mut(&mut self) -> (&[Row], &mut [T]) {
        (&self.rows, &mut self.values)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Row, &T)> {
        self.rows.iter().copied().zip(&self.values)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Row, &mut T)> {
        self.rows.iter().copied().zip(&mut self.values)
    }
}
