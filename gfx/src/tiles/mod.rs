//! Scenery: the layers and backdrops of tile maps, and the world's background.
//!
//! Each is a patch of quads in map pixels, which its [`Space`] puts on the screen. So scrolling rebuilds nothing until
//! a new chunk shows, and neighbouring tiles share the very same corners at any zoom, which leaves no seams.

mod patch;

use glam::Vec2;
use sente_kernel::camera::View;
use sente_kernel::tiles::{Backdrop, TileLayer, TileMap};
use sente_kernel::{Aabb, Color, Pose, Row, Store};

use self::patch::Patch;
use crate::batching::Space;
use crate::instance::{blend_bits, paint};
use crate::moment::Moment;
use crate::{Background, Instance, MAX_QUADS};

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
}

#[derive(Default)]
pub(crate) struct Scenery {
    /// Handed out in the same order each frame. Revisions are unique, so a patch notices when its layer is another.
    patches: Vec<Patch>,
    n_patches_used: usize,
    n_quads: usize,
    /// By map, then in drawing order.
    shown: Vec<Shown>,
}

impl Scenery {
    /// With `clears`, it starts with the clear colour, since a pass can clear only the whole of its target.
    pub fn fill(&mut self, moment: &Moment, maps: &Store<TileMap>, clears: bool) {
        (self.n_patches_used, self.n_quads) = (0, 0);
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
    }

    pub fn shown(&self, map: Option<Row>) -> impl Iterator<Item = &Shown> {
        let first = self.shown.partition_point(|shown| shown.map < map);
        self.shown[first..].iter().take_while(move |shown| shown.map == map)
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
        self.shown.push(Shown { map: None, depth: 0.0, patch: patch as u32, space });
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
        self.shown.push(Shown { map: None, depth: 0.0, patch: patch as u32, space });
    }

    fn show_map(&mut self, moment: &Moment, row: Row, map: &TileMap) {
        let (accented, color) = (moment.accented(row), moment.color(row));
        let (pos, scale) = (moment.pos(row) + accented.offset_px, moment.transforms.scale(row));
        let view_center = map.placement(&Pose { pos, scale, ..Pose::IDENTITY }).to_map(moment.view.center);
        let view_half = moment.view.bounds().size() * 0.5 / scale.abs();
        let is_drawn = color.0[3] > 0 && view_center.is_finite() && view_half.is_finite();

        let backdrops =
            map.backdrops.iter().map(|it| (Part::Backdrop(it), it.offset_px, it.parallax, it.tint, it.depth));
        let layers = map.layers.iter().map(|it| (Part::Layer(it), it.offset_px, it.parallax, it.tint, it.depth));
        for (part, offset_px, parallax, tint, depth) in backdrops.chain(layers) {
            let index = self.next_patch();
            if !is_drawn || matches!(part, Part::Layer(layer) if !layer.is_visible) || self.is_cut_short() {
                continue;
            }
            let center = view_center - offset_px - (view_center - map.parallax_origin_px) * (1.0 - parallax);
            let (patch, area) = (&mut self.patches[index], Aabb::around(center, view_half));
            match part {
                Part::Layer(layer) => patch.cover_with_tiles(map, layer, area, moment.game_s),
                Part::Backdrop(backdrop) => patch.cover_with_picture(backdrop.sprite, backdrop.repeats, area),
            }
            self.n_quads += patch.quads().len();

            let tint = product(color, tint);
            let space = Space {
                tint,
                paint: blend_bits(accented.blend),
                surface: accented.surface,
                ..Space::new(&moment.view, center, scale)
            };
            let shown = Shown { map: Some(row), depth, patch: index as u32, space };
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
