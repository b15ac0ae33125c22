//! Blocks the cells that the world's walls cover.

use glam::{IVec2, Vec2};
use sente_jobs::Jobs;
use sente_kernel::{Aabb, Core, Row};
use sente_physics::{BodyKind, Physics, Search};

use super::NavGrid;
use crate::terrain::BitGrid;

const CELLS_PER_CHUNK: usize = 4096;

impl NavGrid {
    /// Starts afresh from `extra`, solid tiles, and the static and kinematic bodies that `is_wall` takes.
    pub fn block_walls(
        &mut self,
        (physics, core): (&mut Physics, &mut Core),
        extra: &[Row],
        is_wall: impl Fn(Row) -> bool,
        inset_px: f32,
        jobs: &Jobs,
    ) {
        let size = self.cells().size();
        let mut open = BitGrid::open(size);
        let is_fixed = |kind| matches!(kind, Some(BodyKind::Static | BodyKind::Kinematic));
        let bodies =
            physics.colliders.iter().filter(|&(row, body)| is_fixed(body.kind()) && !body.is_sensor && is_wall(row));
        // Tiles and turned bodies are no plain boxes, so physics is asked about each cell.
        let mut shaped = core.tilemaps.rows().to_vec();
        for row in bodies.map(|(row, _)| row).chain(extra.iter().copied()) {
            if core.nodes.pose(row).angle != 0.0 && physics.colliders.body(row).is_some() {
                shaped.push(row);
            } else if !core.tilemaps.contains(row) {
                let bounds = physics.colliders.plain_box(&core.nodes, row).grown(Vec2::splat(-inset_px));
                let [first, end] = self.cells_under(bounds);
                open.fill(first, if bounds.size().min_element() > 0.0 { end } else { first }, false);
            }
        }
        if !shaped.is_empty() {
            shaped.sort_unstable();
            let (scene, _) = physics.scene(core, jobs);
            let is_ignored = |row| shaped.binary_search(&row).is_err();
            let search = Search { is_ignored: Some(&is_ignored), ..Search::default() };
            let half = Vec2::splat((self.cell_px * 0.495 - inset_px).max(self.cell_px * 0.005));
            let mut is_open = vec![true; open.n_cells()];
            jobs.for_chunks(&mut is_open, CELLS_PER_CHUNK, |first, is_open| {
                for (index, is_open) in (first as i32..).zip(is_open) {
                    let center = self.center_of(IVec2::new(index % size.x, index / size.x));
                    scene.visit_overlapping(Aabb::around(center, half), &search, |_, _| *is_open = false);
                }
            });
            open.merge(&BitGrid::from_fn(size, |index| is_open[index]), |a, b| a & b);
        }
        *self.edit() = open;
    }
}
