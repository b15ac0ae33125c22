//! The batching job: culls the nodes in creation order, writes the quads of sprites and shapes, and sorts the runs.

use fearless_simd::{Simd, dispatch};
use glam::Vec2;
use sente_jobs::Jobs;
use sente_kernel::nodes::{Blend, Column, Figure, Sprite};
use sente_kernel::{Color, Row};

use super::crowd::{self, CROWD};
use super::order::{self, Content, Key, Run, float_key, integer_key};
use super::shelves::{N_SHELVES, Shelves, make_room};
use crate::moment::{Moment, angle_of};
use crate::planes::Repeats;
use crate::{Instance, Order, UI_LAYER, UNLIT_LAYER};

/// A node has a place on a shelf, and 18 more quads at most, in nine slices and a flash. An index must fit 16 bits.
const NODES_PER_BATCH: usize = 3328;
const MAX_QUADS_PER_NODE: usize = 19;

#[derive(Default)]
pub(crate) struct Batches {
    batches: Vec<Shelves>,
    /// In drawing order.
    pub(super) runs: Vec<Run>,
    spare_runs: Vec<Run>,
    pub(super) n_nodes: usize,
}

impl Batches {
    pub fn fill(&mut self, jobs: &Jobs, moment: &Moment, in_order: &[Row], sizes: &Column<Vec2>) {
        let n_batches = in_order.len().div_ceil(NODES_PER_BATCH);
        self.batches.resize_with(n_batches.max(self.batches.len()), Shelves::default);
        let batches = &mut self.batches[..n_batches];
        jobs.for_chunks(batches, 1, |index, batch| {
            let rows = in_order.chunks(NODES_PER_BATCH).nth(index).unwrap_or_default();
            Batch::new(&mut batch[0], moment, rows.len()).fill(index as u16, rows, sizes.as_slice());
        });
        [&mut self.runs, &mut self.spare_runs].into_iter().for_each(|runs| make_room(runs, in_order.len()));
        batches.iter().for_each(|batch| self.runs.extend_from_slice(&batch.runs));
        self.n_nodes = batches.iter().map(|batch| batch.n_nodes).sum();
        order::sort(&mut self.runs, &mut self.spare_runs);
    }

    #[inline]
    pub(super) fn quads(&self, batch: u16, start: u16, len: u16) -> &[Instance] {
        &self.batches[usize::from(batch)].quads[start.into()..][..len.into()]
    }
}

/// A batch while it is being filled.
struct Batch<'a> {
    shelves: &'a mut Shelves,
    moment: &'a Moment<'a>,
    /// Picks a shelf from a layer. Ranks can tie across layers, so they get only one.
    shelf_mask: usize,
    view_reach: Vec2,
    /// How many more quads can be repeats, with every index still in 16 bits.
    n_spare_quads: usize,
}

impl<'a> Batch<'a> {
    fn new(shelves: &'a mut Shelves, moment: &'a Moment<'a>, n_nodes: usize) -> Self {
        let margin = if moment.settings.culls { 1.0 / moment.view.zoom } else { f32::INFINITY };
        Self {
            shelves,
            moment,
            shelf_mask: if moment.settings.order == Order::Ranked { 0 } else { N_SHELVES - 1 },
            view_reach: moment.view.bounds().size() * 0.5 + margin,
            n_spare_quads: usize::from(u16::MAX) - MAX_QUADS_PER_NODE * n_nodes,
        }
    }

    fn fill(&mut self, index: u16, rows: &[Row], sizes: &[Vec2]) {
        let (settings, layers, mask) = (self.moment.settings, self.moment.looks.layer.as_slice(), self.shelf_mask);
        self.shelves.begin(index, rows.iter().map(|row| layers[row.index()] as usize & mask));
        if settings.order == Order::Depth && settings.default_blend == Blend::Alpha {
            dispatch!(sente_jobs::simd::level(), simd => self.add_crowds(simd, rows, sizes));
        } else {
            self.add_each(rows, sizes);
        }
        self.shelves.finish(settings.order == Order::Depth);
    }

    #[inline(always)]
    fn add_crowds<S: Simd>(&mut self, simd: S, rows: &[Row], sizes: &[Vec2]) {
        let mut n_added = 0;
        for (index, block) in rows.as_chunks::<CROWD>().0.iter().enumerate() {
            if crowd::is_crowd(self.moment, block) {
                if n_added < index * CROWD {
                    self.add_each(&rows[n_added..index * CROWD], sizes);
                }
                n_added = index * CROWD
                    + crowd::add(simd, self.shelves, self.moment, sizes, self.view_reach, block[0].index());
            }
        }
        self.add_each(&rows[n_added..], sizes);
    }

    #[inline(never)]
    fn add_each(&mut self, rows: &[Row], sizes: &[Vec2]) {
        // Slices of one known length need one bounds check between them, which halves the cost of a node.
        let (moment, n) = (self.moment, sizes.len());
        let (looks, settings) = (moment.looks, moment.settings);
        let ([from_pos, to_pos], [from_rotation, to_rotation], scales) = moment.transforms.drawn_columns();
        let (from_pos, to_pos, scales) = (&from_pos[..n], &to_pos[..n], &scales[..n]);
        let (from_rotation, to_rotation) = (&from_rotation[..n], &to_rotation[..n]);
        let (alphas, figures) = (&looks.drawn_alphas()[..n], &looks.figure.as_slice()[..n]);
        let (sprites, colors) = (&looks.sprite.as_slice()[..n], &looks.color.as_slice()[..n]);
        let (blends, pivots) = (&looks.blend.as_slice()[..n], &looks.pivot.as_slice()[..n]);
        let (layers, depths) = (&looks.layer.as_slice()[..n], &looks.depth.as_slice()[..n]);

        let (behind, mask) = (1.0 - moment.tick_blend, self.shelf_mask % N_SHELVES);
        let (view_center, view_reach) = (moment.view.center, self.view_reach);
        let has_default_blend = settings.default_blend != Blend::Alpha;
        let (sketched, has_trims) = (settings.sketched_rows.as_slice(), !looks.trims.is_empty());
        let is_by_depth = settings.order == Order::Depth;

        for &row in rows {
            let at = row.index();
            let (alpha, figure, shelf) = (alphas[at], figures[at], layers[at] as usize & mask);
            if alpha == 0.0 {
                continue;
            }
            if !matches!(figure, Figure::Box | Figure::Circle) || sketched.get(at) == Some(&true) {
                self.add_other(row, shelf, figure);
                continue;
            }

            let size = sizes[at] * scales[at];
            let (mut to_center, mut reach, mut angle) = ((0.5 - pivots[at]) * size, size.abs() * 0.5, 0.0);
            let [from, to] = [from_rotation[at], to_rotation[at]].map(|turn| Vec2::new(turn.cos, turn.sin));
            if [from, to].map(bytemuck::cast::<_, u64>) != [bytemuck::cast::<_, u64>(Vec2::X); 2] {
                let direction = to + (from - to) * behind;
                (reach, angle) = (Vec2::splat(reach.element_sum()), angle_of(direction));
                if to_center != Vec2::ZERO {
                    to_center = direction.normalize_or(Vec2::X).rotate(to_center);
                }
            }
            let center = to_pos[at] + (from_pos[at] - to_pos[at]) * behind + to_center;
            let is_accented = has_default_blend || moment.accents.has(row);
            if !is_accented && !(center - view_center).abs().cmplt(view_reach + reach).all() {
                continue;
            }

            let color = if alpha == 1.0 { colors[at] } else { colors[at].faded(alpha) };
            let mut quad = quad_of(sprites[at], figure, center, size, color).turned(angle).blended(blends[at]);
            if is_accented {
                self.add_accented(row, shelf, quad, reach);
                continue;
            }
            if has_trims && sprites[at].is_some() {
                quad = looks.trims.get(row).map_or(quad, |&trim| quad.trimmed(trim));
            }
            let look = look_of(layers[at], depths[at]);
            let (open, pipeline) = (&self.shelves.open[shelf], quad.pipeline_key());
            if open.look != look || open.pipeline != pipeline {
                self.shelves.open_run(shelf, key_of(moment, row), pipeline);
                self.shelves.open[shelf].look = look.filter(|_| is_by_depth);
            }
            self.shelves.push(shelf, quad);
        }
    }

    /// For a node whose quads another job writes.
    #[inline(never)]
    fn add_other(&mut self, row: Row, shelf: usize, figure: Figure) {
        let content = match figure {
            _ if self.moment.settings.sketched_rows.get(row.index()) == Some(&true) => Content::Sketched(row),
            Figure::Text => Content::Text(row),
            Figure::Particles => Content::Particles(row),
            Figure::TileMap => Content::TileMap(row),
            _ => return,
        };
        self.shelves.add_run(shelf, Run { key: key_of(self.moment, row), content });
    }

    /// Takes the node's plain quad, and how far that reaches from its centre.
    #[inline(never)]
    fn add_accented(&mut self, row: Row, shelf: usize, plain: Instance, reach: Vec2) {
        let (moment, accented) = (self.moment, self.moment.accented(row));
        let center = plain.center + accented.offset_px;
        let mut quad = Instance { center, surface: accented.surface, ..plain.blended(accented.blend) };
        let plane = moment.accents.planes.get(row);
        let repeats = plane.and_then(|plane| plane.place(&moment.view, &mut quad.center, &mut quad.size, reach));
        if !(quad.center - moment.view.center).abs().cmplt(self.view_reach + reach).all() {
            return;
        }
        let (key, has_sprite) = (key_of(moment, row), moment.looks.sprite[row].is_some());
        let trim = moment.looks.trims.get(row).copied().filter(|_| has_sprite);
        let whole = trim.map_or(quad, |trim| quad.trimmed(trim));
        if accented.flash.is_none() && !accented.is_sliced && repeats.is_none() {
            self.shelves.open_run(shelf, key, whole.pipeline_key());
            return self.shelves.push(shelf, whole);
        }

        let (first, quads) = (self.shelves.quads.len(), &mut self.shelves.quads);
        if let Some(insets) = moment.accents.insets(row).filter(|_| has_sprite) {
            insets.cut(quad, trim, moment.transforms.scale(row), |part| quads.push(part));
        }
        if quads.len() == first {
            quads.push(whole);
        }
        if let Some(flash) = accented.flash {
            add_flash(quads, first, flash.faded(quad.color.to_unit()[3]));
        }
        repeats.into_iter().for_each(|repeats| self.repeat(first, repeats));
        self.shelves.add_run(shelf, Run { key, content: self.shelves.content(first, self.shelves.quads.len()) });
        self.shelves.n_nodes += 1;
    }

    /// Copies the quads from `first` on.
    fn repeat(&mut self, first: usize, Repeats { period_px, n_more }: Repeats) {
        let quads = &mut self.shelves.quads;
        let (end, n_quads) = (quads.len(), quads.len() - first);
        for copy in 1..=n_more.min(self.n_spare_quads / n_quads) {
            quads.extend_from_within(first..end);
            quads[first + copy * n_quads..].iter_mut().for_each(|quad| quad.center.x += copy as f32 * period_px);
        }
        self.n_spare_quads -= quads.len() - end;
    }
}

#[inline(always)]
pub(super) fn quad_of(sprite: Option<Sprite>, figure: Figure, center: Vec2, size: Vec2, color: Color) -> Instance {
    match sprite {
        Some(sprite) => Instance::sprite(center, size, color, sprite),
        None if figure == Figure::Circle => Instance::ellipse(center, size, color),
        None => Instance::rectangle(center, size, color),
    }
}

#[inline(always)]
pub(super) fn look_of(layer: i32, depth: f32) -> Option<u64> {
    Some(u64::from(layer.cast_unsigned()) << 32 | u64::from(depth.to_bits()))
}

/// Covers the quads from `first` on.
fn add_flash(quads: &mut Vec<Instance>, first: usize, color: Color) {
    let end = quads.len();
    quads.extend_from_within(first..);
    quads[end..].iter_mut().for_each(|quad| *quad = quad.silhouette(color));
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
