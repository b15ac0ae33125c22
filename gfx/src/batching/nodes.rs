//! The batching job: culls the nodes in creation order, writes the quads of sprites and shapes, and sorts the runs.

use glam::Vec2;
use sente_jobs::Jobs;
use sente_kernel::nodes::{Blend, Column, Figure};
use sente_kernel::{Aabb, Rotation, Row};

use super::order::{self, Content, Key, Run, float_key, integer_key};
use crate::moment::{Moment, angle_of};
use crate::{Instance, Order};

/// A node makes two quads at most, so an index into a batch fits 16 bits.
const NODES_PER_BATCH: usize = 4096;

/// Aligned so that workers on neighbouring batches share no cache line.
#[derive(Default)]
#[repr(align(128))]
struct Batch {
    quads: Vec<Instance>,
    runs: Vec<Run>,
    n_nodes: usize,
}

#[derive(Default)]
pub(crate) struct Batches {
    batches: Vec<Batch>,
    /// In drawing order.
    pub(super) runs: Vec<Run>,
    spare_runs: Vec<Run>,
    pub(super) n_nodes: usize,
}

impl Batches {
    pub fn fill(&mut self, jobs: &Jobs, moment: &Moment, in_order: &[Row], sizes: &Column<Vec2>) {
        let n_batches = in_order.len().div_ceil(NODES_PER_BATCH);
        self.batches.resize_with(n_batches.max(self.batches.len()), Batch::default);
        let batches = &mut self.batches[..n_batches];
        jobs.for_chunks(batches, 1, |index, batch| {
            let rows = in_order.chunks(NODES_PER_BATCH).nth(index).unwrap_or_default();
            batch[0].fill(index as u16, moment, rows, sizes);
        });
        // Room for the worst case, so that what comes into view never allocates.
        for runs in [&mut self.runs, &mut self.spare_runs] {
            runs.clear();
            runs.reserve(in_order.len());
        }
        batches.iter().for_each(|batch| self.runs.extend_from_slice(&batch.runs));
        self.n_nodes = batches.iter().map(|batch| batch.n_nodes).sum();
        order::sort(&mut self.runs, &mut self.spare_runs);
    }

    #[inline]
    pub(super) fn quads(&self, batch: u16, start: u16, len: u16) -> &[Instance] {
        &self.batches[usize::from(batch)].quads[start.into()..][..len.into()]
    }
}

impl Batch {
    fn fill(&mut self, batch: u16, moment: &Moment, rows: &[Row], sizes: &Column<Vec2>) {
        let (mut quads, mut runs) = (std::mem::take(&mut self.quads), std::mem::take(&mut self.runs));
        quads.clear();
        quads.reserve(2 * rows.len());
        runs.clear();
        runs.reserve(rows.len());
        let margin = Vec2::splat(if moment.settings.culls { 1.0 / moment.view.zoom } else { f32::INFINITY });
        let shown = moment.view.bounds().grown(margin);
        let looks = moment.looks;
        let mut n_nodes = 0;
        // The run that the next quad may join: its key, whether it multiplies, and its first quad.
        let mut open = (Key::default(), false, 0);
        let close = |runs: &mut Vec<Run>, (key, _, start): (Key, bool, usize), end: usize| {
            if start < end {
                runs.push(Run { key, content: Content::Quads { batch, start: start as u16, len: (end - start) as u16 } });
            }
        };
        for &row in rows.iter().filter(|&&row| looks.drawn_alpha(row) != 0.0) {
            let figure = looks.figure[row];
            if !matches!(figure, Figure::Box | Figure::Circle) {
                let content = match figure {
                    Figure::Text => Content::Text(row),
                    Figure::Particles => Content::Particles(row),
                    Figure::TileMap => Content::TileMap(row),
                    _ => continue,
                };
                close(&mut runs, open, quads.len());
                open.2 = quads.len();
                runs.push(Run { key: key_of(moment, row), content });
                continue;
            }

            let accented = moment.accented(row);
            let size = sizes[row] * moment.transforms.scale(row);
            let rotation = moment.rotation(row);
            let (mut to_center, mut reach, mut angle) = ((0.5 - looks.pivot[row]) * size, size.abs() * 0.5, 0.0);
            if rotation != Rotation::IDENTITY {
                (to_center, reach) = (rotation.apply(to_center), Vec2::splat(reach.x + reach.y));
                angle = angle_of(rotation);
            }
            let center = moment.pos(row) + to_center + accented.offset_px;
            if !Aabb::around(center, reach).overlaps(&shown) {
                continue;
            }

            let (key, multiplies) = (key_of(moment, row), accented.blend == Blend::Multiply);
            if (key[0] != open.0[0]) | (key[1] != open.0[1]) | (key[2] != open.0[2]) | (multiplies != open.1) {
                close(&mut runs, open, quads.len());
                open = (key, multiplies, quads.len());
            }
            let color = moment.color(row);
            let quad = match looks.sprite[row] {
                Some(sprite) => Instance::sprite(center, size, color, sprite),
                None if figure == Figure::Circle => Instance::ellipse(center, size, color),
                None => Instance::rectangle(center, size, color),
            };
            let quad = quad.turned(angle).blended(accented.blend);
            quads.push(quad);
            if let Some(flash) = accented.flash {
                quads.push(quad.silhouette(flash.faded(color.to_unit()[3])));
            }
            n_nodes += 1;
        }
        close(&mut runs, open, quads.len());
        *self = Self { quads, runs, n_nodes };
    }
}

#[inline(always)]
fn key_of(moment: &Moment, row: Row) -> Key {
    let (layer, depth) = (integer_key(moment.looks.layer[row]), float_key(moment.looks.depth[row]));
    match moment.settings.order {
        Order::Depth => [layer, depth, 0],
        Order::Y => [layer, depth, float_key(moment.pos(row).y)],
        Order::Ranked => [integer_key(0), 0, moment.settings.ranks.get(row.index()).map_or(u32::MAX, |&rank| rank)],
    }
}
