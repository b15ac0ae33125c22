//! A light as the GPU takes it.

use std::f32::consts::PI;

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Mat2, Vec2, Vec3};
use sente_kernel::clock::TICK_S;
use sente_kernel::nodes::{Blend, Sprite};
use sente_kernel::random::Rng;
use sente_kernel::{Core, Nodes, Row};

use super::cull::Shown;
use super::{Cone, Light};
use crate::moment::Moment;

/// The radius of the source that casts penumbras, for each step of softness.
const SOURCE_PX_PER_SOFTNESS: f32 = 3.0;
/// The share of its glow that a light keeps in full darkness, so that beams show in empty air.
const HAZE: f32 = 0.13;
const DEFAULT_FALLOFF: f32 = 2.0;
/// As a share of the radius.
const DEFAULT_ELEVATION: f32 = 0.15;

/// `light_map.wgsl` has the same fields. Places are in px from the centre of the view.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Lamp {
    pub center: Vec2,
    /// From the centre to one end of a strip.
    pub half_strip: Vec2,
    /// Where shadows are cast from, relative to the centre.
    pub source: Vec2,
    facing: Vec2,
    pub radius_px: f32,
    /// As a share of the radius.
    inner: f32,
    falloff: f32,
    pub source_radius_px: f32,
    /// The cosines of the angles from `facing` where a cone is dark and where it is full.
    cone: [f32; 2],
    /// What a distance of 1 in the atlas stands for.
    pub range_px: f32,
    pub row: f32,
    /// Negative for a light that multiplies.
    color: Vec3,
    elevation_px: f32,
    glow: Vec3,
    group: f32,
    /// From an offset from the centre to a place in the picture, where it spans 0 to 1.
    to_picture: [f32; 6],
    /// The picture's corner and size in its image. Of no size if there is none.
    picture: [u16; 4],
    image: u32,
}

/// What the frame does to every light.
pub(super) struct Mood {
    glow: Vec3,
    flicker: f32,
}

impl Mood {
    pub fn new(unlit: Vec3, core: &Core) -> Self {
        Self { glow: unlit.lerp(Vec3::ONE, HAZE), flicker: 1.0 - core.camera.flash_damping }
    }
}

/// How far a light reaches, under its node's scale.
pub(super) struct Extent {
    pub radius_px: f32,
    pub half_strip_px: f32,
    /// With its whole size in px, whose sides are negative under a flip.
    picture: Option<(Sprite, Vec2)>,
}

impl Extent {
    #[inline]
    pub fn of(nodes: &Nodes, row: Row, light: &Light) -> Self {
        let (scale, radius_px, size) = (nodes.transforms.scale(row), nodes.looks.radius[row], nodes.size[row]);
        if light.strip_samples.is_none()
            && let Some(sprite) = nodes.looks.sprite[row]
        {
            // The longer side spans the diameter, and the light reaches as far as the farthest corner.
            let size = size * scale * 2.0 * radius_px / size.abs().max_element().max(f32::MIN_POSITIVE);
            let reach_px = (((nodes.looks.pivot[row] - 0.5).abs() + 0.5) * size).length();
            let radius_px = if size.element_product().is_normal() { reach_px } else { 0.0 };
            return Self { radius_px, half_strip_px: 0.0, picture: Some((sprite, size)) };
        }
        let half_strip_px = if light.strip_samples.is_some() { size.x * scale.x.abs() * 0.5 } else { 0.0 };
        Self { radius_px: radius_px * scale.abs().max_element(), half_strip_px, picture: None }
    }
}

impl Lamp {
    pub const NO_ROW: f32 = -1.0;

    /// In world coordinates, and with no shadows yet.
    pub fn new(nodes: &Nodes, moment: &Moment, mood: &Mood, row: Row, light: &Light, shown: &Shown) -> Self {
        let (transforms, looks) = (&nodes.transforms, &nodes.looks);
        let Extent { radius_px, half_strip_px, picture } = Extent::of(nodes, row, light);
        let facing = moment.rotation(row).apply(Vec2::X * transforms.scale(row).x.signum());
        let along_strip = f32::from(2 * shown.sample + 1) / f32::from(shown.n_samples) - 1.0;

        let [r, g, b, alpha] = looks.color[row].to_unit();
        let mut strength = looks.intensity[row] * looks.drawn_alpha(row) * alpha;
        if light.is_flash {
            strength *= mood.flicker;
        }
        if light.flicker > 0.0 {
            let phase = (moment.game_s + f64::from(moment.tick_blend) * TICK_S) * f64::from(light.flicker_per_s);
            strength *= 1.0 - light.flicker.min(1.0) * mood.flicker * flicker(nodes.slots.uid(row), phase);
        }
        // The light map holds half floats, which a few hundred of these would not overflow.
        let strength = strength.min(100.0) / f32::from(shown.n_samples);
        let (color, glow) = match (looks.blend[row], Vec3::new(r, g, b)) {
            (Blend::Multiply, color) => ((color - 1.0) * strength, Vec3::ZERO),
            (_, color) if light.punches => (color * strength, color * strength),
            (_, color) => (color * strength, color * strength * mood.glow),
        };
        let mut lamp = Self {
            center: moment.pos(row),
            half_strip: facing * half_strip_px,
            source: facing * half_strip_px * along_strip,
            facing,
            radius_px,
            inner: (if light.inner > 1.0 { light.inner / looks.radius[row] } else { light.inner }).clamp(0.0, 0.99),
            falloff: light.falloff.unwrap_or(if picture.is_some() { 0.0 } else { DEFAULT_FALLOFF }).clamp(0.001, 100.0),
            // The samples of a strip are as wide as their spacing, so that their shadows run together.
            source_radius_px: (light.softness * SOURCE_PX_PER_SOFTNESS).max(half_strip_px / f32::from(shown.n_samples)),
            cone: cone_cosines(light.cone),
            range_px: radius_px,
            row: Self::NO_ROW,
            color,
            elevation_px: light.elevation_px.unwrap_or(radius_px * DEFAULT_ELEVATION).max(0.01),
            glow,
            group: shown.group.into(),
            ..Self::zeroed()
        };
        if let Some((sprite, size)) = picture {
            lamp.to_picture = to_picture(moment, row, size).to_cols_array();
            lamp.picture = [sprite.corner[0], sprite.corner[1], sprite.size[0], sprite.size[1]];
            lamp.image = sprite.image.0;
        }
        lamp
    }
}

fn to_picture(moment: &Moment, row: Row, size: Vec2) -> Affine2 {
    let [x_axis, y_axis] = Vec2::AXES.map(|axis| moment.rotation(row).inverse().apply(axis) / size);
    let to_frame = Affine2::from_cols(x_axis, y_axis, moment.looks.pivot[row]);
    let Some(trim) = moment.looks.trims.get(row) else { return to_frame };
    let to_kept = Mat2::from_diagonal(trim.scale.recip());
    let to_stored = if trim.is_rotated { Mat2::from_cols(Vec2::Y, Vec2::NEG_X) * to_kept } else { to_kept };
    Affine2::from_mat2_translation(to_stored, 0.5 - to_stored * (trim.shift + 0.5)) * to_frame
}

/// Smooth noise from 0 to 1: a slow sway with a quicker flutter on top.
fn flicker(uid: u64, phase: f64) -> f32 {
    let octave = |phase: f64, salt: u32| {
        let seed = (uid as u32).wrapping_mul(0x9e37_79b1) ^ salt;
        let phase = phase.abs() + Rng::new(seed).unit();
        let knot = |index: u64| Rng::new(seed ^ (index as u32).wrapping_mul(0x85eb_ca6b)).unit();
        let (index, t) = (phase as u64, phase.fract());
        knot(index) + (knot(index.wrapping_add(1)) - knot(index)) * t * t * (3.0 - 2.0 * t)
    };
    (0.7 * octave(phase, 0) + 0.3 * octave(phase * 2.3, 1)) as f32
}

fn cone_cosines(Cone { angle_rad, softness }: Cone) -> [f32; 2] {
    if angle_rad <= 0.0 || angle_rad >= 2.0 * PI {
        return [-3.0, -2.0];
    }
    let half_rad = angle_rad * 0.5;
    // Even a hard edge needs a little fade against jaggedness.
    let fade_rad = if softness > 1.0 { softness.to_radians() } else { half_rad * softness }.max(0.02);
    [libm::cosf(half_rad), libm::cosf((half_rad - fade_rad).max(0.0)) + 1e-6]
}
