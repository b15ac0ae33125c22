//! The broad phase alone, for boxes that are not colliders.

use glam::Vec2;
use sente_kernel::{Aabb, Row};

use crate::broad::{Broad, Corridor, Roles, Shelf, Traits};

#[derive(Default)]
pub struct BoxIndex(Broad);

const ANY: Traits = Traits::any(Roles::TRACKED);

impl BoxIndex {
    /// Replaces the row's box.
    pub fn set(&mut self, row: Row, bounds: Aabb) {
        self.0.list(Shelf::Resting, row, bounds, ANY);
    }

    pub fn clear(&mut self) {
        self.0.clear(Shelf::Resting);
    }

    /// Visits at least the rows whose box touches `area`, once each and in no order. At most `n_rows` are listed.
    pub fn visit(&mut self, area: Aabb, n_rows: usize, mut visit: impl FnMut(Row)) {
        self.0.settle(n_rows);
        let margin = Vec2::splat(1.0) + area.min.abs().max(area.max.abs()) * 1e-6;
        self.0.visit(Shelf::Resting, &mut Corridor::still(area.grown(margin)), ANY, |_, row| visit(row));
    }
}
