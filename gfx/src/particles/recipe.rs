//! The tables that are baked from a spec, so that no particle evaluates a curve.

use glam::{Vec3, Vec4};
use sente_kernel::Color;
use serde::{Deserialize, Serialize};

use super::spec::{Span, Spec};

pub(super) const N_SHADES: usize = 256;
/// Odd, so that one of them is the colour as given.
const N_HUES: usize = 15;

/// How particles look at one point of their life.
#[derive(Clone, Copy)]
pub(super) struct Shade {
    pub color: Color,
    /// Multiplies the size that the particle drew at birth.
    pub scale: f32,
}

/// A spec with its tables. Only the spec is saved.
#[derive(Serialize, Deserialize)]
#[serde(from = "Spec")]
pub(super) struct Recipe {
    pub spec: Spec,
    /// A life of shades for each colour that a particle may draw.
    #[serde(skip)]
    pub shades: Vec<[Shade; N_SHADES]>,
    #[serde(skip)]
    pub max_size_px: f32,
    /// What `stretch` can add to that, fields aside.
    #[serde(skip)]
    pub max_streak_px: f32,
}

impl From<Spec> for Recipe {
    fn from(mut spec: Spec) -> Self {
        spec.size_ramp.sort_by(|a, b| a.0.total_cmp(&b.0));
        spec.color_ramp.sort_by(|a, b| a.0.total_cmp(&b.0));
        spec.alpha_ramp.sort_by(|a, b| a.0.total_cmp(&b.0));
        if !spec.size_ramp.is_empty() {
            (spec.size_px, spec.end_size_px) = (Span::exactly(1.0), None);
        }
        let life: [(Vec4, f32); N_SHADES] = std::array::from_fn(|index| {
            let t = index as f32 / (N_SHADES - 1) as f32;
            let mut color = sample(&spec.color_ramp, t, |color| Vec4::from(color.to_unit()));
            color.w *= sample(&spec.alpha_ramp, t, Vec4::splat).x;
            (color, sample(&spec.size_ramp, t, Vec4::splat).x)
        });
        let palette = if spec.palette.is_empty() { &[Color::WHITE][..] } else { &spec.palette };
        let n_hues = if spec.hue_variation_deg == 0.0 { 1 } else { N_HUES };
        let shades = (0..palette.len() * n_hues).map(|index| {
            let tint = Vec4::from(palette[index / n_hues].to_unit());
            let turn_deg = spec.hue_variation_deg * ((index % n_hues) as f32 / (N_HUES / 2) as f32 - 1.0);
            life.map(|(color, scale)| {
                let color = color * tint;
                let color = if turn_deg == 0.0 { color } else { turn_hue(color.truncate(), turn_deg).extend(color.w) };
                Shade { color: Color((color * 255.0 + 0.5).to_array().map(|channel| channel as u8)), scale }
            })
        });
        let max_drawn_px = spec.size_px.magnitude().max(spec.end_size_px.map_or(0.0, Span::magnitude));
        let gain_px_s = (spec.gravity_px_s2.length() + spec.own_force_px_s2()) * spec.lifetime_s.magnitude();
        Self {
            shades: shades.collect(),
            max_size_px: max_drawn_px * life.iter().map(|&(_, scale)| scale).fold(0.0, f32::max),
            max_streak_px: spec.stretch_s.unwrap_or(0.0) * (spec.speed_px_s.magnitude() + gain_px_s),
            spec,
        }
    }
}

/// An empty ramp gives 1.
fn sample<T: Copy>(ramp: &[(f32, T)], t: f32, widen: impl Fn(T) -> Vec4) -> Vec4 {
    let (before, after) = ramp.split_at(ramp.partition_point(|stop| stop.0 <= t));
    match (before.last(), after.first()) {
        (Some(from), Some(to)) => widen(from.1) + (widen(to.1) - widen(from.1)) * ((t - from.0) / (to.0 - from.0)),
        (Some(only), None) | (None, Some(only)) => widen(only.1),
        (None, None) => Vec4::ONE,
    }
}

/// In HSV over sRGB, as a colour picker shows it.
fn turn_hue(rgb: Vec3, turn_deg: f32) -> Vec3 {
    let (value, chroma) = (rgb.max_element(), rgb.max_element() - rgb.min_element());
    let top = rgb.max_position();
    let sixths = 2.0 * top as f32 + (rgb[(top + 1) % 3] - rgb[(top + 2) % 3]) / chroma.max(1e-9) + turn_deg / 60.0;
    Vec3::new(5.0, 3.0, 1.0).map(|offset| {
        let phase = (offset + sixths).rem_euclid(6.0);
        value - chroma * phase.min(4.0 - phase).clamp(0.0, 1.0)
    })
}
