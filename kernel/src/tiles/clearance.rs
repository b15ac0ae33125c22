//! What a box or a circle would overlap, by the tiles' real shapes. Shapes that only touch do not overlap.

use glam::{IVec2, Vec2};

use super::{Cell, Outline, TileKind, TileLayer, TileMap, cells_between};
use crate::Aabb;

/// An overlap of less than this is rounding.
const SLOP_PX: f32 = 1e-3;

fn edges(ring: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    ring.iter().copied().zip(ring.iter().copied().cycle().skip(1))
}

/// Whether a convex polygon overlaps the box of `half` around the origin, grown by `radius`.
fn overlaps(polygon: &[Vec2], half: Vec2, radius: f32) -> bool {
    let gap_along = |axis: Vec2| {
        let along = polygon.iter().map(|point| point.dot(axis));
        let (low, high) = along.fold((f32::MAX, f32::MIN), |(low, high), at| (low.min(at), high.max(at)));
        low.max(-high) - half.dot(axis.abs())
    };
    let normals = edges(polygon).filter_map(|(a, b)| (b - a).perp().try_normalize());
    // Two convex shapes are nearest across a side of one, or from corner to corner.
    let from_corners = polygon.iter().filter_map(|&point| (point - point.clamp(-half, half)).try_normalize());
    normals.chain(Vec2::AXES).chain(from_corners).all(|axis| gap_along(axis) < radius - SLOP_PX)
}

impl TileMap {
    /// The tiles of a layer, solid or not, whose shapes overlap `area` grown by `radius`. Both are in map pixels.
    pub fn tiles_over<'a>(
        &'a self,
        layer: &'a TileLayer,
        area: Aabb,
        radius: f32,
    ) -> impl Iterator<Item = (IVec2, Cell, &'a TileKind)> {
        let (center, half) = (area.center() - layer.offset_px, area.size() / 2.0);
        let [first, end] = self.cells_reaching(Aabb::around(center, half + radius), self.reach_px);
        cells_between([first.max(self.room[0]), end.min(self.room[1])]).filter_map(move |at| {
            let cell = layer.get(at);
            let (kind, corner) = (self.kind(layer, cell)?, self.corner_px(at) - center);
            let placed = |outline: &Outline| -> smallvec::SmallVec<[Vec2; 16]> {
                outline.iter().map(|&point| corner + kind.place(cell, point, self.tile_px)).collect()
            };
            kind.outlines.iter().any(|outline| overlaps(&placed(outline), half, radius)).then_some((at, cell, kind))
        })
    }

    /// Whether a solid tile overlaps `area` grown by `radius`. Sensors do not block; one-way tiles do.
    pub fn blocks(&self, area: Aabb, radius: f32) -> bool {
        let mut layers = self.layers.iter().filter(|layer| layer.has_solids());
        layers
            .any(|layer| self.tiles_over(layer, area, radius).any(|(_, cell, kind)| cell.is_solid() && !kind.is_sensor))
    }
}
