//! Which cells collide. The answer is kept in each cell, so these rules run only when cells are written.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Cell, TileLayer, TileMap};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Solid {
    Nothing,
    Everything,
    /// In ascending order.
    Ids(Arc<[u32]>),
}

impl Solid {
    pub fn of_ids(mut ids: Vec<u32>) -> Self {
        ids.sort_unstable();
        ids.dedup();
        Self::Ids(ids.into())
    }

    pub fn add(&mut self, more: impl Iterator<Item = u32>) {
        match self {
            Self::Everything => {}
            Self::Nothing => *self = Self::of_ids(more.collect()),
            Self::Ids(ids) => *self = Self::of_ids(ids.iter().copied().chain(more).collect()),
        }
    }

    #[inline]
    pub fn includes(&self, id: u32) -> bool {
        match self {
            Self::Nothing => false,
            Self::Everything => true,
            Self::Ids(ids) => ids.binary_search(&id).is_ok(),
        }
    }
}

impl TileMap {
    /// `tile` with its solid flag decided afresh: by the layer's switch, else its kind, else `verdict`, else the
    /// layer's rule.
    #[inline]
    pub fn cell(&self, layer: &TileLayer, tile: Cell, verdict: Option<bool>) -> Cell {
        if tile.id() == 0 {
            return Cell::EMPTY;
        }
        let is_solid = self.kind(layer, tile).and_then(|kind| kind.is_solid).or(verdict);
        let is_solid = layer.collides && is_solid.unwrap_or_else(|| layer.solid.includes(tile.id()));
        Cell(tile.0 & !Cell::SOLID | if is_solid { Cell::SOLID } else { 0 })
    }

    /// Decides again for every tile of a layer, after a change of its rule.
    pub fn apply_solid(&mut self, layer_index: usize) {
        let layer = &self.layers[layer_index];
        let decided = layer.tiles().map(|(at, old)| (at, old, self.cell(layer, old, None)));
        let changes: Vec<_> = decided.filter(|(_, old, new)| old != new).map(|(at, _, new)| (at, new)).collect();
        changes.into_iter().for_each(|(at, cell)| self.layers[layer_index].set(at, cell));
    }
}
