//! Scenery: the layers and backdrops of tile maps, and the world's background.
//!
//! Each is a patch of quads in map pixels, which its [`Space`] puts on the screen. So scrolling rebuilds nothing until
//! a new chunk shows, and neighbouring tiles share the very same corners at any zoom, which leaves no seams.

mod block;
mod patch;

use std::ops::Range;

use glam::Vec2;
use sente_kernel::camera::View;
use sente_kernel::tiles::{Backdrop, TileLayer, TileMap};
use sente_kernel::{Aabb, Color, Pose, Row, Store};

use self::patch::Patch;
use crate::batching::{Key, Space, float_key, integer_key};
use crate::instance::{blend_bits, paint};
use crate::moment::Moment;
use crate::{Background, Instance, MAX_QUADS, Order};

#[derive(Clone, Copy)]
enum Part<'a> {
    Backdrop(&'a Backdrop),
    Layer(&'a TileLayer),
}

/// A patch as this frame draws it.
#[derive(Clone, Copy)]
pub(crate) struct Shown {
    /// None is the background.
    map: Option<Row>,
    depth: f32,
    pub patch: u32,
    pub space: Space,
    /// In a map that is sorted by y: the world y of the layer's pixel 0, and how many pixels one of its own is.
    y_axis: Option<[f32; 2]>,
}

/// A stretch of a patch that takes its own place among the nodes.
pub(crate) struct Strip {
    pub key: Key,
    /// Into the shown patches.
    pub shown: u32,
    quads: Range<u32>,
}

#[derive(Default)]
pub(crate) struct Scenery {
    /// Handed out in the same order each frame. Revisions are unique, so a patch notices when its layer is another.
    patches: Vec<Patch>,
    n_patches_used: usize,
    n_quads: usize,
    n_built: usize,
    /// By map, then in drawing order.
    shown: Vec<Shown>,
    /// Of the maps that are sorted by y, in drawing order.
    strips: Vec<Strip>,
}

impl Scenery {
    /// With `clears`, it starts with the clear colour, since a pass can clear only the whole of its target.
    pub fn fill(&mut self, moment: &Moment, maps: &Store<TileMap>, clears: bool) {
        (self.n_patches_used, self.n_quads, self.n_built) = (0, 0, 0);
        self.shown.clear();
        if clears {
            self.show_color(moment.settings.clear_color, &moment.view);
        }
        if let Some(background) = &moment.settings.background {
            self.show_background(background, &moment.view);
        }
        maps.iter().for_each(|(row, map)| self.show_map(moment, row, map));
        self.patches.truncate(self.n_patches_used);
        let place = |shown: &Shown| (shown.map, shown.depth, shown.patch, shown.space.paint & paint::SILHOUETTE);
        self.shown.sort_unstable_by(|a, b| place(a).partial_cmp(&place(b)).unwrap_or(std::cmp::Ordering::Equal));
        self.cut_strips(moment);
    }

    /// A layer that is not sorted lies under all nodes of its map's depth, or over them if it is above a sorted one.
    fn cut_strips(&mut self, moment: &Moment) {
        self.strips.clear();
        let mut sorted_below = None;
        for (index, shown) in (0..).zip(&self.shown) {
            let (Some(row), Some([top, scale])) = (shown.map, shown.y_axis) else { continue };
            let patch = &self.patches[shown.patch as usize];
            let key = |y| [integer_key(moment.looks.layer[row]), float_key(moment.looks.depth[row]), y];
            self.strips.reserve(patch.lines.capacity() + 1);
            if patch.is_y_sorted {
                sorted_below = shown.map;
                let starts = [0].into_iter().chain(patch.lines.iter().map(|line| line.end));
                self.strips.extend(starts.zip(&patch.lines).map(|(start, line)| Strip {
                    key: key(float_key(top + line.y_px * scale)),
                    shown: index,
                    quads: start..line.end,
                }));
            } else {
                let y = if sorted_below == shown.map { u32::MAX } else { 0 };
                self.strips.push(Strip { key: key(y), shown: index, quads: 0..patch.quads().len() as u32 });
            }
        }
        self.strips.sort_unstable_by_key(|strip| (strip.key, strip.shown, strip.quads.start));
    }

    pub fn strips(&self) -> &[Strip] {
        &self.strips
    }

    /// No more strips than this come from the views so far.
    pub fn max_strips(&self) -> usize {
        self.strips.capacity()
    }

    /// Of the shown patches.
    pub fn spaces(&self) -> impl Iterator<Item = Space> {
        self.shown.iter().map(|shown| shown.space)
    }

    pub fn strip_quads(&self, strip: u32) -> &[Instance] {
        let strip = &self.strips[strip as usize];
        &self.quads(self.shown[strip.shown as usize].patch)[strip.quads.start as usize..strip.quads.end as usize]
    }

    /// How many chunks had their quads built for the last frame.
    pub fn n_built(&self) -> usize {
        self.n_built
    }

    /// Those that are drawn whole, in the place of their node, each with its index.
    pub fn shown(&self, map: Option<Row>) -> impl Iterator<Item = (usize, &Shown)> {
        let first = self.shown.partition_point(|shown| shown.map < map);
        (first..).zip(&self.shown[first..]).take_while(move |(_, shown)| shown.map == map && shown.y_axis.is_none())
    }

    pub fn n_shown(&self) -> usize {
        self.shown.len()
    }

    pub fn quads(&self, patch: u32) -> &[Instance] {
        self.patches[patch as usize].quads()
    }

    pub fn is_cut_short(&self) -> bool {
        self.n_quads > MAX_QUADS
    }

    fn next_patch(&mut self) -> usize {
        self.n_patches_used += 1;
        self.patches.resize_with(self.n_patches_used.max(self.patches.len()), Patch::default);
        self.n_patches_used - 1
    }

    fn show_color(&mut self, Color([r, g, b, _]): Color, view: &View) {
        let patch = self.next_patch();
        self.patches[patch].cover_with(Instance::rectangle(Vec2::ZERO, view.size_px + 2.0, Color([r, g, b, 255])));
        let space = Space::PLAIN;
        self.shown.push(Shown { map: None, depth: 0.0, patch: patch as u32, space, y_axis: None });
    }

    fn show_background(&mut self, background: &Background, view: &View) {
        let scrolled_px = view.center * view.zoom * background.parallax - Vec2::Y * background.y_px;
        let size = Vec2::from(background.sprite.size.map(f32::from));
        let center = ((scrolled_px + view.size_px * 0.5) / background.scale).rem_euclid(size);
        let patch = self.next_patch();
        let area = Aabb::around(center, view.size_px * 0.5 / background.scale);
        self.patches[patch].cover_with_picture(background.sprite, [true; 2], area);
        let space = Space {
            axes: Vec2::AXES.map(|axis| axis * background.scale),
            center,
            tint: background.tint,
            ..Space::PLAIN
        };
        self.shown.push(Shown { map: None, depth: 0.0, patch: patch as u32, space, y_axis: None });
    }

    fn show_map(&mut self, moment: &Moment, row: Row, map: &TileMap) {
        let (accented, color) = (moment.accented(row), moment.color(row));
        let (pos, scale) = (moment.pos(row) + accented.offset_px, moment.transforms.scale(row));
        let view_center = map.placement(&Pose { pos, scale, ..Pose::IDENTITY }).to_map(moment.view.center);
        let view_half = moment.view.bounds().size() * 0.5 / scale.abs();
        let is_drawn = color.0[3] > 0 && view_center.is_finite() && view_half.is_finite();

        let is_y_sorted = moment.settings.order == Order::Y && map.layers.iter().any(|layer| layer.is_y_sorted);
        let backdrops = map
            .backdrops
            .iter()
            .map(|it| (Part::Backdrop(it), it.scale, it.offset_px, it.parallax, it.tint, it.blend, it.depth));
        let layers = map
            .layers
            .iter()
            .map(|it| (Part::Layer(it), Vec2::ONE, it.offset_px, it.parallax, it.tint, it.blend, it.depth));
        for (part, own_scale, offset_px, parallax, tint, blend, depth) in backdrops.chain(layers) {
            let index = self.next_patch();
            let (Part::Layer(&TileLayer { is_visible, .. }) | Part::Backdrop(&Backdrop { is_visible, .. })) = part;
            if !is_drawn || !is_visible || self.is_cut_short() {
                continue;
            }
            let center = view_center - offset_px - (view_center - map.parallax_origin_px) * (1.0 - parallax);
            let (center, scale) = (center / own_scale, scale * own_scale);
            let (patch, area) = (&mut self.patches[index], Aabb::around(center, view_half / own_scale.abs()));
            patch.is_y_sorted = matches!(part, Part::Layer(layer) if layer.is_y_sorted);
            match part {
                Part::Layer(layer) => patch.cover_with_tiles(map, layer, area, moment.game_s),
                Part::Backdrop(backdrop) => patch.cover_with_picture(backdrop.sprite, backdrop.repeats, area),
            }
            self.n_quads += patch.quads().len();
            self.n_built += std::mem::take(&mut patch.n_built);

            let (tint, blend) = (product(color, tint), blend.unwrap_or(accented.blend));
            let space = Space {
                tint,
                paint: blend_bits(blend),
                surface: accented.surface,
                ..Space::new(&moment.view, center, scale)
            };
            let y_axis = is_y_sorted.then_some([moment.view.center.y - center.y * scale.y, scale.y]);
            let shown = Shown { map: Some(row), depth, patch: index as u32, space, y_axis };
            self.shown.push(shown);
            if let Some(flash) = accented.flash {
                let (tint, paint) = (flash.faded(tint.to_unit()[3]), space.paint | paint::SILHOUETTE);
                self.shown.push(Shown { space: Space { tint, paint, ..space }, ..shown });
            }
        }
    }
}

fn product(a: Color, b: Color) -> Color {
    Color(std::array::from_fn(|at| ((u32::from(a.0[at]) * u32::from(b.0[at]) + 127) / 255) as u8))
}
