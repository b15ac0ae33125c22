//! What an emitter is told to do.

use glam::Vec2;
use sente_kernel::Color;
use sente_kernel::nodes::{Blend, Sprite};
use serde::{Deserialize, Serialize};

use super::schedule::Schedule;

pub const MAX_PER_EMITTER: u32 = 16_384;
pub const MAX_PALETTE: usize = 16;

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

    pub(super) fn magnitude(self) -> f32 {
        self.0.abs().max(self.1.abs())
    }
}

/// Where particles are born, around the emitter.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Zone {
    Point,
    Rectangle {
        size_px: Vec2,
    },
    /// With a hole of radius `inner_px`.
    Disc {
        radius_px: f32,
        inner_px: f32,
    },
}

impl Zone {
    pub(super) fn reach_px(self) -> f32 {
        match self {
            Self::Point => 0.0,
            Self::Rectangle { size_px } => size_px.length() * 0.5,
            Self::Disc { radius_px, inner_px } => Span(inner_px, radius_px).magnitude(),
        }
    }
}

/// What a particle without a picture is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    /// A disc that fades towards its edge.
    #[default]
    Dot,
    Circle,
    Square,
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
    /// Away from the emitter.
    pub radial_px_s2: Span,
    /// Clockwise around it.
    pub tangential_px_s2: Span,
    pub turbulence_px_s2: f32,
    pub feels_fields: bool,
    pub shape: Shape,
    /// Turns particles along their motion, and lengthens them by the way they go in this time.
    pub stretch_s: Option<f32>,
    pub angle_rad: Span,
    pub spin_rad_s: Span,
    pub size_px: Span,
    pub end_size_px: Option<Span>,
    /// Overrides both sizes unless it is empty.
    pub size_ramp: Ramp<f32>,
    pub color_ramp: Ramp<Color>,
    /// Multiplies the alpha of the colours.
    pub alpha_ramp: Ramp<f32>,
    /// Each particle is multiplied by one of these.
    pub palette: Vec<Color>,
    /// Each way.
    pub hue_variation_deg: f32,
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
            radial_px_s2: Span::default(),
            tangential_px_s2: Span::default(),
            turbulence_px_s2: 0.0,
            feels_fields: true,
            shape: Shape::Dot,
            stretch_s: None,
            angle_rad: Span::default(),
            spin_rad_s: Span::default(),
            size_px: Span::exactly(8.0),
            end_size_px: None,
            size_ramp: Ramp::new(),
            color_ramp: Ramp::new(),
            alpha_ramp: Ramp::new(),
            palette: Vec::new(),
            hue_variation_deg: 0.0,
        }
    }
}

impl Spec {
    pub(super) fn own_force_px_s2(&self) -> f32 {
        self.radial_px_s2.magnitude() + self.tangential_px_s2.magnitude() + self.turbulence_px_s2.abs()
    }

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
#[derive(Clone, Debug, Default)]
pub struct Emission {
    pub spec: Spec,
    pub schedule: Schedule,
    pub on_death: Option<Aftermath>,
}

impl Emission {
    pub(super) fn capacity(&self) -> usize {
        self.spec.capacity() + self.on_death.as_ref().map_or(0, |aftermath| aftermath.spec.capacity())
    }
}
