//! The text job: a quad for each glyph in view.
//!
//! Upright text of a usual size is *crisp*: its bitmaps land texel for pixel. Other text is scaled from the next
//! larger of a few sizes, so that a zoom or a tween does not rasterize it anew in every frame.

use glam::Vec2;
use sente_kernel::nodes::Figure;
use sente_kernel::{Aabb, Color, Pose, Rotation, Row};

use super::font::Layout;
use super::glyphs::{GlyphKey, Glyphs, N_PHASES};
use super::{Align, Texts};
use crate::instance::paint;
use crate::moment::{Moment, angle_of};
use crate::{Instance, MAX_QUADS};

const CRISP_LINE_PX: std::ops::RangeInclusive<f32> = 6.0..=96.0;
const SCALED_LINE_PX: [u16; 13] = [8, 11, 16, 22, 32, 45, 64, 90, 128, 180, 256, 360, 512];
/// How long text stays coarse after one frame's glyphs did not fit the page.
const N_COARSE_FRAMES: u32 = 300;

/// Limits the size of bitmaps while the glyphs of a single frame are too many for the page.
#[derive(Default)]
pub(super) struct Budget {
    n_sizes_dropped: usize,
    n_frames_left: u32,
}

struct Typesetter<'a> {
    moment: &'a Moment<'a>,
    /// Of the target, to one of the view.
    pixel_ratio: f32,
    n_sizes_dropped: usize,
    glyphs: &'a mut Glyphs,
    quads: &'a mut Vec<Instance>,
}

impl Texts {
    pub(crate) fn fill(&mut self, moment: &Moment, pixel_ratio: f32) {
        self.budget.n_frames_left = self.budget.n_frames_left.saturating_sub(1);
        if self.budget.n_frames_left == 0 {
            self.budget.n_sizes_dropped = 0;
        }
        let mut was_empty = false;
        // At the smallest size, all of the font's glyphs fit the page.
        while !self.try_fill(moment, pixel_ratio) && self.budget.n_sizes_dropped < SCALED_LINE_PX.len() - 1 {
            self.glyphs.clear();
            if std::mem::replace(&mut was_empty, true) {
                self.budget =
                    Budget { n_sizes_dropped: self.budget.n_sizes_dropped + 2, n_frames_left: N_COARSE_FRAMES };
            }
        }
    }

    /// Gives whether the page had room for every glyph.
    fn try_fill(&mut self, moment: &Moment, pixel_ratio: f32) -> bool {
        self.quads.clear();
        self.quads.reserve(self.texts.values().iter().map(|text| text.string.len()).sum::<usize>().min(MAX_QUADS));
        let n_sizes_dropped = self.budget.n_sizes_dropped;
        let mut setter =
            Typesetter { moment, pixel_ratio, n_sizes_dropped, glyphs: &mut self.glyphs, quads: &mut self.quads };
        let mut fits = true;
        for (row, text) in self.texts.iter_mut() {
            let start = setter.quads.len();
            let is_shown = moment.looks.figure[row] == Figure::Text && moment.looks.drawn_alpha(row) > 0.0;
            if fits && is_shown && start <= MAX_QUADS {
                let (font_px, align) = (text.font_px, text.align);
                fits = setter.set(row, text.layout(&mut self.context), font_px, align).is_some();
            }
            text.quads = start..setter.quads.len();
        }
        fits
    }
}

impl Typesetter<'_> {
    /// None when the page is full.
    fn set(&mut self, row: Row, layout: &Layout, font_px: f32, align: Align) -> Option<()> {
        let (moment, view) = (self.moment, &self.moment.view);
        let accented = moment.accented(row);
        // From lines to the world.
        let (rotation, scale) = (moment.rotation(row), moment.transforms.scale(row) * font_px);
        let mut pose = Pose {
            pos: moment.pos(row) + accented.offset_px,
            rotation,
            scale,
            angle: angle_of(rotation.apply(Vec2::X)),
        };
        let shown = view.bounds().grown(Vec2::splat(2.0 * scale.abs().max_element()));
        if !Aabb::around(pose.pos, Vec2::splat((layout.size * scale).abs().element_sum())).overlaps(&shown) {
            return Some(());
        }

        let px_per_world = view.zoom * self.pixel_ratio;
        let wanted_px = scale.abs().max_element() * px_per_world;
        let is_upright = rotation == Rotation::IDENTITY && view.rotation == Rotation::IDENTITY;
        let is_crisp = is_upright && scale == Vec2::splat(scale.x.abs()) && CRISP_LINE_PX.contains(&wanted_px);
        let is_crisp = is_crisp && self.n_sizes_dropped == 0;
        let sizes = &SCALED_LINE_PX[..SCALED_LINE_PX.len() - self.n_sizes_dropped];
        let mut line_px = *sizes.iter().find(|&&px| f32::from(px) >= wanted_px).or(sizes.last())?;
        let mut texel = scale / f32::from(line_px);
        if is_crisp {
            (line_px, texel) = (wanted_px.round() as u16, Vec2::splat(1.0 / px_per_world));
            pose.pos = view.to_world((view.to_screen(pose.pos) * self.pixel_ratio + 0.25).floor() / self.pixel_ratio);
        }

        let share = match align {
            Align::Left => 0.0,
            Align::Center => 0.5,
            Align::Right => 1.0,
        };
        let color = moment.color(row);
        let quad = Instance { paint: paint::GLYPH, ..Instance::rectangle(Vec2::ZERO, Vec2::ZERO, Color::WHITE) };
        let quad = Instance { color, ..quad }.turned(pose.angle).blended(accented.blend);
        let first = self.quads.len();
        for placed in &layout.glyphs {
            let mut pen = placed.pen - Vec2::X * placed.line_width * share;
            let mut phase = 0;
            if is_crisp {
                let steps = (pen.x * wanted_px * f32::from(N_PHASES)).round_ties_even() as i32;
                phase = steps.rem_euclid(N_PHASES.into()) as u8;
                pen = Vec2::new(steps.div_euclid(N_PHASES.into()) as f32, (pen.y * wanted_px).round_ties_even())
                    / wanted_px;
            }
            let pen = pose.to_world(pen);
            if !shown.contains(pen) {
                continue;
            }
            let bitmap = self.glyphs.get(GlyphKey { glyph: placed.glyph, line_px, phase })?;
            let size = Vec2::new(bitmap.source[2].into(), bitmap.source[3].into());
            let center = pen + rotation.apply((bitmap.corner_px + size * 0.5) * texel);
            self.quads.push(Instance { center, size: size * texel, source: bitmap.source, ..quad });
        }
        if let Some(flash) = accented.flash {
            let end = self.quads.len();
            self.quads.extend_from_within(first..);
            self.quads[end..].iter_mut().for_each(|quad| quad.color = flash.faded(color.to_unit()[3]));
        }
        Some(())
    }
}
