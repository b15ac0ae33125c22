//! Edits that keep a layer's cells and pictures in step. None of them rebuilds anything: they renew the revisions of
//! the chunks that they touch.

use glam::IVec2;

use super::{Cell, MAX_TILE_KINDS, TileKind, TileMap, block_around};
use crate::limits::{MAX_MAGNITUDE, MAX_MAP_CELLS};
use crate::{Result, error};

impl TileMap {
    /// Pictures that a file stacked on the cell go with its tile.
    #[inline]
    pub fn write(&mut self, index: usize, at: IVec2, cell: Cell) {
        let layer = &mut self.layers[index];
        let keeps_pictures = layer.plies.is_empty() || (cell.id() != 0 && layer.get(at).id() == cell.id());
        layer.set(at, cell);
        if !keeps_pictures {
            self.redraw(index, [at, at + 1], cell);
        }
    }

    pub fn fill(&mut self, index: usize, cells: [IVec2; 2], cell: Cell) {
        self.layers[index].fill(cells, cell);
        self.redraw(index, cells, cell);
    }

    pub fn clear(&mut self, index: usize) {
        let layer = &mut self.layers[index];
        layer.plies.iter_mut().chain([&mut layer.cells]).for_each(|plane| plane.clear());
    }

    fn redraw(&mut self, index: usize, cells @ [first, end]: [IVec2; 2], cell: Cell) {
        if !self.layers[index].terrains.is_empty() {
            return self.autotile(index, [first - 1, end + 1]);
        }
        for (depth, ply) in self.layers[index].plies.iter_mut().enumerate() {
            ply.fill(cells, if depth == 0 { cell } else { Cell::EMPTY });
        }
    }

    /// Gives a layer, and those that share its kinds, more ids. Call [`renew`](Self::renew) afterwards.
    pub fn add_kinds(&mut self, index: usize, kinds: impl ExactSizeIterator<Item = TileKind>) -> Result<()> {
        let (first, n_old, n_more) = (self.layers[index].first_kind, self.layers[index].n_kinds, kinds.len() as u32);
        self.check_n_kinds(kinds.len())?;
        let end = (first + n_old) as usize;
        self.kinds.splice(end..end, kinds);
        for layer in &mut self.layers {
            match layer.first_kind.cmp(&first) {
                std::cmp::Ordering::Equal => layer.n_kinds += n_more,
                std::cmp::Ordering::Greater => layer.first_kind += n_more,
                std::cmp::Ordering::Less => {}
            }
        }
        Ok(())
    }

    pub fn check_n_kinds(&self, n_more: usize) -> Result<()> {
        match self.kinds.len().saturating_add(n_more) <= MAX_TILE_KINDS as usize {
            true => Ok(()),
            false => Err(error!(Limit, "a map has at most {MAX_TILE_KINDS} kinds of tile, over all its layers")),
        }
    }

    /// Refuses to hold a block of cells as well as its own, in so many layers.
    pub fn check_room(&self, cells: [IVec2; 2], n_layers: usize) -> Result<()> {
        let [first, end] = block_around(self.room, cells).map(|cell| cell.as_dvec2());
        let size = end - first;
        if size.max(glam::DVec2::ONE).element_product() * n_layers.max(1) as f64 > MAX_MAP_CELLS as f64 {
            let (width, height) = (size.x, size.y);
            return Err(error!(
                Limit,
                "{width}×{height} cells in {n_layers} layer(s) are past the limit of {MAX_MAP_CELLS}"
            ));
        }
        if (first.abs().max(end.abs()) * self.tile_px.as_dvec2()).max_element() > MAX_MAGNITUDE {
            return Err(error!(Limit, "a map's cells lie within 1e9 px of its origin"));
        }
        Ok(())
    }
}
