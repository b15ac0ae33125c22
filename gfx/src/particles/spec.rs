//! What an emitter is told to do, and the tables that are baked from it so that no particle evaluates a curve.

use glam::{Vec2, Vec4};
use sente_kernel::Color;
use sente_kernel::clock::TICK_S;
use sente_kernel::nodes::{Blend, Sprite};
use sente_kernel::random::Rng;
use serde::{Deserialize, Serialize};

pub const MAX_PER_EMITTER: u32 = 16_384;

/// Each particle takes a value between the two ends, which may come in either order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Span(pub f32, pub f32);

impl Span {
    pub const fn exactly(value: f32) -> Self {
        Self(value, value)
    }

    #[inline]
    pub(super) fn at(self, share: f32) -> f32 {
        self.0 + (self.1 - self.0) * share
    }

    #[inline]
    pub(super) fn draw(self, rng: &mut Rng) -> f32 {
        self.at(rng.unit() as f32)
    }
}

/// Where particles are born, around the emitter.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Zone {
    Point,
    Rectangle { size_px: Vec2 },
    Disc { radius_px: f32 },
}

impl Zone {
    #[inline]
    pub(super) fn draw(self, rng: &mut Rng) -> Vec2 {
        let mut in_square = || Vec2::new(Span(-1.0, 1.0).draw(rng), Span(-1.0, 1.0).draw(rng));
        match self {
            Self::Point => Vec2::ZERO,
            Self::Rectangle { size_px } => in_square() * size_px * 0.5,
            Self::Disc { radius_px } => loop {
                let point = in_square();
                if point.length_squared() <= 1.0 {
                    break point * radius_px;
                }
            },
        }
    }
}

/// Stops along a particle's life from 0 to 1, in any order. The first and last hold beyond their ends.
pub type Ramp<T> = Vec<(f32, T)>;

/// How one kind of particle moves and looks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spec {
    pub max_particles: u32,
    pub zone: Zone,
    pub lifetime_s: Span,
    pub speed_px_s: Span,
    pub heading_rad: Span,
    pub gravity_px_s2: Vec2,
    pub damping_per_s: f32,
    pub angle_rad: Span,
    pub spin_rad_s: Span,
    pub size_px: Span,
    pub end_size_px: Option<Span>,
    /// Overrides both sizes unless it is empty.
    pub size_ramp: Ramp<f32>,
    pub color_ramp: Ramp<Color>,
    /// Multiplies the alpha of the colours.
    pub alpha_ramp: Ramp<f32>,
}

impl Default for Spec {
    fn default() -> Self {
        Self {
            max_particles: 256,
            zone: Zone::Point,
            lifetime_s: Span::exactly(1.0),
            speed_px_s: Span::exactly(100.0),
            heading_rad: Span::default(),
            gravity_px_s2: Vec2::ZERO,
            damping_per_s: 0.0,
            angle_rad: Span::default(),
            spin_rad_s: Span::default(),
            size_px: Span::exactly(8.0),
            end_size_px: None,
            size_ramp: Ramp::new(),
            color_ramp: Ramp::new(),
            alpha_ramp: Ramp::new(),
        }
    }
}

impl Spec {
    pub(super) fn capacity(&self) -> usize {
        self.max_particles.min(MAX_PER_EMITTER) as usize
    }
}

/// What each particle leaves where it dies.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Aftermath {
    pub spec: Spec,
    pub amount: u32,
    pub sprite: Option<Sprite>,
    /// None takes the emitter's.
    pub blend: Option<Blend>,
}

/// All the options of an emitter, but for its picture and blend mode, which are its node's.
#[derive(Clone, Debug)]
pub struct Emission {
    pub spec: Spec,
    pub schedule: Schedule,
    pub on_death: Option<Aftermath>,
}

/// When particles are born, and in which space they live.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Schedule {
    /// The most that continuous emission keeps alive, or the size of a one-shot burst.
    pub amount: u32,
    /// None replaces `amount` particles in a mean lifetime.
    pub rate_per_s: Option<f32>,
    pub is_one_shot: bool,
    /// Born at each start, besides the rest.
    pub burst: u32,
    pub seed: Option<u32>,
    /// Whether live particles move, turn and scale with the emitter.
    pub is_local: bool,
}

impl Default for Emission {
    fn default() -> Self {
        let schedule =
            Schedule { amount: 32, rate_per_s: None, is_one_shot: false, burst: 0, seed: None, is_local: true };
        Self { spec: Spec::default(), schedule, on_death: None }
    }
}

impl Emission {
    pub(super) fn capacity(&self) -> usize {
        self.spec.capacity() + self.on_death.as_ref().map_or(0, |aftermath| aftermath.spec.capacity())
    }
}

pub(super) const N_SHADES: usize = 256;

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
    #[serde(skip)]
    pub shades: Box<[Shade; N_SHADES]>,
    /// The share of its velocity that a particle keeps over a tick.
    #[serde(skip)]
    pub drag: f32,
    #[serde(skip)]
    pub max_size_px: f32,
}

impl From<Spec> for Recipe {
    fn from(mut spec: Spec) -> Self {
        spec.size_ramp.sort_by(|a, b| a.0.total_cmp(&b.0));
        spec.color_ramp.sort_by(|a, b| a.0.total_cmp(&b.0));
        spec.alpha_ramp.sort_by(|a, b| a.0.total_cmp(&b.0));
        if !spec.size_ramp.is_empty() {
            (spec.size_px, spec.end_size_px) = (Span::exactly(1.0), None);
        }
        let shades: Box<[Shade; N_SHADES]> = Box::new(std::array::from_fn(|index| {
            let t = index as f32 / (N_SHADES - 1) as f32;
            let mut color = sample(&spec.color_ramp, t, |color| Vec4::from(color.to_unit()));
            color.w *= sample(&spec.alpha_ramp, t, Vec4::splat).x;
            let color = Color((color * 255.0 + 0.5).to_array().map(|channel| channel as u8));
            Shade { color, scale: sample(&spec.size_ramp, t, Vec4::splat).x }
        }));
        let end = spec.end_size_px.unwrap_or(spec.size_px);
        let max_drawn = [spec.size_px.0, spec.size_px.1, end.0, end.1].into_iter().fold(0.0, f32::max);
        let max_size_px = max_drawn * shades.iter().map(|shade| shade.scale).fold(0.0, f32::max);
        Self { drag: libm::expf(-spec.damping_per_s.max(0.0) * TICK_S as f32), max_size_px, shades, spec }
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
