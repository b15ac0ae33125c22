//! The batching job: culls the nodes in creation order, writes the quads of sprites and shapes, and sorts the runs.

use glam::Vec2;
use sente_jobs::Jobs;
use sente_kernel::nodes::{Blend, Column, Figure, Trim};
use sente_kernel::{Color, Row};

use super::order::{self, Content, Key, Run, float_key, integer_key};
use crate::instance::pipeline_key;
use crate::moment::{Moment, angle_of};
use crate::planes::Repeats;
use crate::{Instance, Order, UI_LAYER, UNLIT_LAYER};

/// A node makes 18 quads at most, in nine slices and a flash, so an index into a batch fits 16 bits.
const NODES_PER_BATCH: usize = 3584;
const MAX_QUADS_PER_NODE: usize = 18;
const MANY_RUNS: usize = 256;

/// Aligned so that workers on neighbouring batches share no cache line.
#[derive(Default)]
#[repr(align(128))]
struct Batch {
    quads: Vec<Instance>,
    runs: Vec<Run>,
    spare_quads: Vec<Instance>,
    spare_runs: Vec<Run>,
    index: u16,
    /// The key of the run that the next quad may join, and that of its pipeline.
    open: (Key, u32),
    open_start: usize,
    /// Beyond one for each node.
    n_extra_quads: usize,
    /// How many more can be repeats, with every index still in 16 bits.
    n_spare_quads: usize,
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
        [&mut self.runs, &mut self.spare_runs].into_iter().for_each(|runs| make_room(runs, in_order.len()));
        batches.iter().for_each(|batch| self.runs.extend_from_slice(&batch.runs));
        self.n_nodes = batches.iter().map(|batch| batch.quads.len() - batch.n_extra_quads).sum();
        order::sort(&mut self.runs, &mut self.spare_runs);
    }

    #[inline]
    pub(super) fn quads(&self, batch: u16, start: u16, len: u16) -> &[Instance] {
        &self.batches[usize::from(batch)].quads[start.into()..][..len.into()]
    }
}

impl Batch {
    fn fill(&mut self, index: u16, moment: &Moment, rows: &[Row], sizes: &Column<Vec2>) {
        [&mut self.quads, &mut self.spare_quads].into_iter().for_each(|quads| make_room(quads, 2 * rows.len()));
        [&mut self.runs, &mut self.spare_runs].into_iter().for_each(|runs| make_room(runs, rows.len()));
        (self.index, self.open_start, self.n_extra_quads) = (index, 0, 0);
        self.n_spare_quads = usize::from(u16::MAX) - MAX_QUADS_PER_NODE * rows.len();

        // Slices of one known length need one bounds check between them, which halves the cost of a node.
        let (sizes, looks, settings) = (sizes.as_slice(), moment.looks, moment.settings);
        let n = sizes.len();
        let ([from_pos, to_pos], [from_rotation, to_rotation], scales) = moment.transforms.drawn_columns();
        let (from_pos, to_pos, scales) = (&from_pos[..n], &to_pos[..n], &scales[..n]);
        let (from_rotation, to_rotation) = (&from_rotation[..n], &to_rotation[..n]);
        let (alphas, figures) = (&looks.drawn_alphas()[..n], &looks.figure.as_slice()[..n]);
        let (sprites, colors) = (&looks.sprite.as_slice()[..n], &looks.color.as_slice()[..n]);
        let (blends, pivots) = (&looks.blend.as_slice()[..n], &looks.pivot.as_slice()[..n]);
        let (layers, depths) = (&looks.layer.as_slice()[..n], &looks.depth.as_slice()[..n]);

        let behind = 1.0 - moment.tick_blend;
        let margin = if settings.culls { 1.0 / moment.view.zoom } else { f32::INFINITY };
        let (view_center, view_reach) = (moment.view.center, moment.view.bounds().size() * 0.5 + margin);
        let has_default_blend = settings.default_blend != Blend::Alpha;
        let (sketched, has_trims) = (settings.sketched_rows.as_slice(), !looks.trims.is_empty());
        let is_by_depth = settings.order == Order::Depth;
        // The layer, depth and pipeline of the open run, while those alone decide whether a quad joins it.
        let mut open_look = None;

        for &row in rows {
            let at = row.index();
            let (alpha, figure) = (alphas[at], figures[at]);
            if alpha == 0.0 {
                continue;
            }
            if !matches!(figure, Figure::Box | Figure::Circle) || sketched.get(at) == Some(&true) {
                self.add_other(moment, row, figure);
                continue;
            }

            let mut size = sizes[at] * scales[at];
            let (mut to_center, mut reach, mut angle) = ((0.5 - pivots[at]) * size, size.abs() * 0.5, 0.0);
            let [from, to] = [from_rotation[at], to_rotation[at]].map(|turn| Vec2::new(turn.cos, turn.sin));
            if [from, to].map(bytemuck::cast::<_, u64>) != [bytemuck::cast::<_, u64>(Vec2::X); 2] {
                let direction = to + (from - to) * behind;
                (reach, angle) = (Vec2::splat(reach.element_sum()), angle_of(direction));
                if to_center != Vec2::ZERO {
                    to_center = direction.normalize_or(Vec2::X).rotate(to_center);
                }
            }
            let mut center = to_pos[at] + (from_pos[at] - to_pos[at]) * behind + to_center;
            let (mut blend, mut surface, mut accent) = (blends[at], 0, None);
            if has_default_blend || moment.accents.has(row) {
                let accented = moment.accented(row);
                (center, blend, surface) = (center + accented.offset_px, accented.blend, accented.surface);
                let plane = moment.accents.planes.get(row);
                let repeats = plane.and_then(|plane| plane.place(&moment.view, &mut center, &mut size, reach));
                accent = (accented.flash.is_some() || accented.is_sliced || repeats.is_some())
                    .then_some((accented.flash, repeats));
            }
            if !(center - view_center).abs().cmplt(view_reach + reach).all() {
                continue;
            }

            let pipeline = pipeline_key(blend == Blend::Multiply, surface);
            let look = Some((layers[at], depths[at].to_bits(), pipeline));
            if look != open_look {
                self.open_run(key_of(moment, row), pipeline);
                open_look = look.filter(|_| is_by_depth);
            }
            let color = if alpha == 1.0 { colors[at] } else { colors[at].faded(alpha) };
            let quad = match sprites[at] {
                Some(sprite) => Instance::sprite(center, size, color, sprite),
                None if figure == Figure::Circle => Instance::ellipse(center, size, color),
                None => Instance::rectangle(center, size, color),
            };
            let quad = Instance { surface, ..quad.turned(angle).blended(blend) };
            let trim = if has_trims && sprites[at].is_some() { looks.trims.get(row).copied() } else { None };
            match accent {
                None => self.quads.push(trim.map_or(quad, |trim| quad.trimmed(trim))),
                Some((flash, repeats)) => {
                    let first = self.quads.len();
                    self.add_accented(moment, row, quad, trim, flash);
                    repeats.into_iter().for_each(|repeats| self.repeat(first, repeats));
                }
            }
        }
        self.close_run();
        if is_by_depth && self.runs.len() > MANY_RUNS {
            self.merge_runs();
        }
    }

    /// Where nodes of a few layers were made in turn, this leaves a few runs, and does so in parallel.
    fn merge_runs(&mut self) {
        order::sort(&mut self.runs, &mut self.spare_runs);
        let (quads, runs) = (std::mem::take(&mut self.quads), std::mem::take(&mut self.runs));
        (self.quads, self.runs) = (std::mem::take(&mut self.spare_quads), std::mem::take(&mut self.spare_runs));
        self.runs.clear();
        self.open_start = 0;
        for run in &runs {
            if let Content::Quads { start, len, .. } = run.content {
                let quads = &quads[start.into()..][..len.into()];
                self.open_run(run.key, quads[0].pipeline_key());
                quads.iter().for_each(|&quad| self.quads.push(quad));
            } else {
                self.close_run();
                self.runs.push(*run);
            }
        }
        self.close_run();
        (self.spare_quads, self.spare_runs) = (quads, runs);
    }

    /// For a node whose quads another job writes.
    #[inline(never)]
    fn add_other(&mut self, moment: &Moment, row: Row, figure: Figure) {
        let content = match figure {
            _ if moment.settings.sketched_rows.get(row.index()) == Some(&true) => Content::Sketched(row),
            Figure::Text => Content::Text(row),
            Figure::Particles => Content::Particles(row),
            Figure::TileMap => Content::TileMap(row),
            _ => return,
        };
        self.close_run();
        self.runs.push(Run { key: key_of(moment, row), content });
    }

    #[cold]
    fn add_accented(&mut self, moment: &Moment, row: Row, quad: Instance, trim: Option<Trim>, flash: Option<Color>) {
        let first = self.quads.len();
        if let Some(insets) = moment.accents.insets(row).filter(|_| moment.looks.sprite[row].is_some()) {
            insets.cut(quad, trim, moment.transforms.scale(row), |part| self.quads.push(part));
        }
        if self.quads.len() == first {
            self.quads.push(trim.map_or(quad, |trim| quad.trimmed(trim)));
        }
        if let Some(flash) = flash {
            let (end, color) = (self.quads.len(), flash.faded(quad.color.to_unit()[3]));
            self.quads.extend_from_within(first..);
            self.quads[end..].iter_mut().for_each(|quad| *quad = quad.silhouette(color));
        }
        self.n_extra_quads += self.quads.len() - first - 1;
    }

    /// Copies the quads from `first` on.
    #[cold]
    fn repeat(&mut self, first: usize, Repeats { period_px, n_more }: Repeats) {
        let (end, n_quads) = (self.quads.len(), self.quads.len() - first);
        for copy in 1..=n_more.min(self.n_spare_quads / n_quads) {
            self.quads.extend_from_within(first..end);
            self.quads[first + copy * n_quads..].iter_mut().for_each(|quad| quad.center.x += copy as f32 * period_px);
        }
        self.n_spare_quads -= self.quads.len() - end;
        self.n_extra_quads += self.quads.len() - end;
    }

    #[inline]
    fn open_run(&mut self, key: Key, pipeline: u32) {
        if (key, pipeline) != self.open {
            self.close_run();
            self.open = (key, pipeline);
        }
    }

    #[inline]
    fn close_run(&mut self) {
        let start = std::mem::replace(&mut self.open_start, self.quads.len());
        if start < self.quads.len() {
            let content =
                Content::Quads { batch: self.index, start: start as u16, len: (self.quads.len() - start) as u16 };
            self.runs.push(Run { key: self.open.0, content });
        }
    }
}

#[inline(always)]
fn key_of(moment: &Moment, row: Row) -> Key {
    let (layer, depth) = (integer_key(moment.looks.layer[row]), float_key(moment.looks.depth[row]));
    match moment.settings.order {
        Order::Depth => [layer, depth, 0],
        Order::Y => [layer, depth, float_key(moment.pos(row).y)],
        Order::Ranked => {
            let pass = [UI_LAYER, UNLIT_LAYER].map(integer_key).into_iter().find(|&first| layer >= first).unwrap_or(0);
            [pass, 0, moment.settings.ranks.get(row.index()).map_or(u32::MAX, |&rank| rank)]
        }
    }
}

/// Empties a buffer and sizes it for the worst case, so that what comes into view never allocates.
fn make_room<T>(buffer: &mut Vec<T>, len: usize) {
    buffer.clear();
    buffer.reserve(len);
}
