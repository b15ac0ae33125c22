//! The text job: a quad for each glyph in view.
//!
//! Upright text of a usual size is *crisp*: its bitmaps land texel for pixel. Other text is scaled from the next
//! larger of a few sizes, so that a zoom or a tween does not rasterize it anew in every frame.

use glam::Vec2;
use sente_kernel::camera::View;
use sente_kernel::nodes::Figure;
use sente_kernel::{Aabb, Color, Core, Pose, Rotation};

use super::font::Placed;
use super::glyphs::{GlyphKey, Glyphs, N_PHASES};
use super::{Align, Fonts, Labels, Texts};
use crate::instance::paint;
use crate::moment::{Moment, angle_of};
use crate::{Instance, MAX_QUADS, UI_LAYER};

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

/// A shaped text, and where it goes.
struct Setting<'a> {
    glyphs: &'a [Placed],
    size: Vec2,
    align: Align,
    /// From lines to the world.
    pose: Pose,
    view: &'a View,
    /// Of the target, to one of the view.
    pixel_ratio: f32,
    /// What all of its quads share.
    quad: Instance,
    flash: Option<Color>,
}

struct Typesetter<'a> {
    n_sizes_dropped: usize,
    glyphs: &'a mut Glyphs,
    quads: &'a mut Vec<Instance>,
}

fn glyph_quad(color: Color) -> Instance {
    Instance { paint: paint::GLYPH, ..Instance::rectangle(Vec2::ZERO, Vec2::ZERO, color) }
}

impl Texts {
    pub(crate) fn fill(&mut self, moment: &Moment, core: &Core, labels: &Labels) {
        self.budget.n_frames_left = self.budget.n_frames_left.saturating_sub(1);
        if self.budget.n_frames_left == 0 {
            self.budget.n_sizes_dropped = 0;
        }
        let mut was_empty = false;
        // At the smallest size, all of the font's glyphs fit the page.
        while !self.try_fill(moment, core, labels) && self.budget.n_sizes_dropped < SCALED_LINE_PX.len() - 1 {
            self.glyphs.clear();
            if std::mem::replace(&mut was_empty, true) {
                self.budget =
                    Budget { n_sizes_dropped: self.budget.n_sizes_dropped + 2, n_frames_left: N_COARSE_FRAMES };
            }
        }
    }

    /// Gives whether the page had room for every glyph.
    fn try_fill(&mut self, moment: &Moment, core: &Core, labels: &Labels) -> bool {
        let n_bytes = self.texts.values().iter().map(|text| text.string.len()).sum::<usize>();
        self.quads.clear();
        self.quads.reserve(n_bytes.min(MAX_QUADS) + labels.n_glyphs());
        self.label_quads.clear();
        let (lens, n_sizes_dropped, mut fits) = (&moment.settings.lens, self.budget.n_sizes_dropped, true);
        for index in 0..self.texts.len() {
            let (row, start) = (self.texts.rows()[index], self.quads.len());
            let is_shown = moment.looks.figure[row] == Figure::Text && moment.looks.drawn_alpha(row) > 0.0;
            let font = (fits && is_shown && start <= MAX_QUADS).then(|| self.font_of(&core.nodes, row));
            let text = &mut self.texts.split_mut().1[index];
            if let Some(font) = font {
                let (style, accented, rotation) = (text.style, moment.accented(row), moment.rotation(row));
                let (angle, layout) = (angle_of(rotation.apply(Vec2::X)), text.layout(&mut self.fonts, font));
                let (pos, scale) = (moment.pos(row) + accented.offset_px, moment.transforms.scale(row) * style.font_px);
                let is_ui = moment.looks.layer[row] >= UI_LAYER;
                let quad = glyph_quad(moment.color(row)).turned(angle).blended(accented.blend);
                let setting = Setting {
                    glyphs: &layout.glyphs,
                    size: layout.size,
                    align: style.align,
                    pose: Pose { pos, rotation, scale, angle },
                    view: &moment.view,
                    pixel_ratio: if is_ui { lens.ui_pixel_ratio } else { lens.pixel_ratio },
                    quad: Instance { surface: accented.surface, ..quad },
                    flash: accented.flash,
                };
                let mut setter = Typesetter { n_sizes_dropped, glyphs: &mut self.glyphs, quads: &mut self.quads };
                fits = setter.set(&self.fonts, setting).is_some();
            }
            text.quads = start..self.quads.len();
        }

        let size_px = core.camera.size_px;
        let window =
            View { center: size_px * 0.5, zoom: 1.0, rotation: Rotation::IDENTITY, origin_px: Vec2::ZERO, size_px };
        let mut setter = Typesetter { n_sizes_dropped, glyphs: &mut self.glyphs, quads: &mut self.quads };
        for label in &labels.labels {
            let start = setter.quads.len();
            let setting = Setting {
                glyphs: &labels.glyphs[label.glyphs.clone()],
                size: label.size,
                align: label.style.align,
                pose: Pose { pos: label.pos, scale: Vec2::splat(label.style.font_px.max(0.0)), ..Pose::IDENTITY },
                view: &window,
                pixel_ratio: lens.pixel_ratio,
                quad: glyph_quad(label.color),
                flash: None,
            };
            fits = fits && setter.set(&self.fonts, setting).is_some();
            self.label_quads.push(start..setter.quads.len());
        }
        fits
    }
}

impl Typesetter<'_> {
    /// None when the page is full.
    #[inline]
    fn set(&mut self, fonts: &Fonts, setting: Setting) -> Option<()> {
        let Setting { glyphs, size, align, mut pose, view, pixel_ratio, quad, flash } = setting;
        let Pose { rotation, scale, .. } = pose;
        let shown = view.bounds().grown(Vec2::splat(2.0 * scale.abs().max_element()));
        if !Aabb::around(pose.pos, Vec2::splat((size * scale).abs().element_sum())).overlaps(&shown) {
            return Some(());
        }

        let px_per_world = view.zoom * pixel_ratio;
        let wanted_px = scale.abs().max_element() * px_per_world;
        let is_upright = rotation == Rotation::IDENTITY && view.rotation == Rotation::IDENTITY;
        let is_crisp = is_upright && scale == Vec2::splat(scale.x.abs()) && CRISP_LINE_PX.contains(&wanted_px);
        let is_crisp = is_crisp && self.n_sizes_dropped == 0;
        let sizes = &SCALED_LINE_PX[..SCALED_LINE_PX.len() - self.n_sizes_dropped];
        let mut line_px = *sizes.iter().find(|&&px| f32::from(px) >= wanted_px).or(sizes.last())?;
        let mut texel = scale / f32::from(line_px);
        if is_crisp {
            (line_px, texel) = (wanted_px.round() as u16, Vec2::splat(1.0 / px_per_world));
            pose.pos = view.to_world((view.to_screen(pose.pos) * pixel_ratio + 0.25).floor() / pixel_ratio);
        }

        let share = match align {
            Align::Left => 0.0,
            Align::Center => 0.5,
            Align::Right => 1.0,
        };

        let first = self.quads.len();
        for placed in glyphs {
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
            let bitmap = self.glyphs.get(fonts, GlyphKey { font: placed.font, glyph: placed.glyph, line_px, phase })?;
            let size = Vec2::new(bitmap.source[2].into(), bitmap.source[3].into());
            let center = pen + rotation.apply((bitmap.corner_px + size * 0.5) * texel);
            self.quads.push(Instance { center, size: size * texel, source: bitmap.source, ..quad });
        }
        if let Some(flash) = flash {
            let end = self.quads.len();
            self.quads.extend_from_within(first..);
            self.quads[end..].iter_mut().for_each(|quad| quad.color = flash.faded(quad.color.to_unit()[3]));
        }
        Some(())
    }
}
