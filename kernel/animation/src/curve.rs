//! Easing curves. Each runs from exactly 0 at 0 to exactly 1 at 1.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    Linear,
    Step,
    Smooth,
    Sine,
    Quad,
    Cubic,
    Quart,
    Quint,
    Expo,
    Circ,
    Elastic,
    Back,
    Bounce,
    Spring,
}

/// Which end of the tween is the slow one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ease {
    In,
    Out,
    InOut,
    OutIn,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Curve {
    pub shape: Shape,
    pub ease: Ease,
}

impl Shape {
    pub const NAMES: [(&str, Shape); 14] = [
        ("linear", Self::Linear),
        ("step", Self::Step),
        ("smoothstep", Self::Smooth),
        ("sine", Self::Sine),
        ("quad", Self::Quad),
        ("cubic", Self::Cubic),
        ("quart", Self::Quart),
        ("quint", Self::Quint),
        ("expo", Self::Expo),
        ("circ", Self::Circ),
        ("elastic", Self::Elastic),
        ("back", Self::Back),
        ("bounce", Self::Bounce),
        ("spring", Self::Spring),
    ];

    /// The shape with its slow end first.
    fn ease_in(self, t: f64) -> f64 {
        match self {
            Self::Linear | Self::Step | Self::Smooth => t,
            Self::Sine => 1.0 - libm::cos(t * FRAC_PI_2),
            Self::Quad => t * t,
            Self::Cubic => t * t * t,
            Self::Quart => t * t * t * t,
            Self::Quint => t * t * t * t * t,
            Self::Expo => libm::exp2(10.0 * t - 10.0),
            Self::Circ => 1.0 - (1.0 - t * t).sqrt(),
            Self::Elastic => -libm::exp2(10.0 * t - 10.0) * libm::sin((10.0 * t - 10.75) * TAU / 3.0),
            Self::Back => t * t * (2.70158 * t - 1.70158),
            Self::Bounce => 1.0 - bounce(1.0 - t),
            Self::Spring => t * t * t * libm::cos((1.0 - t) * 4.5 * PI),
        }
    }
}

/// A fall from 0 to 1, then three bounces, each a quarter as high as the last.
fn bounce(t: f64) -> f64 {
    let (peak_at, peak) = match t * 2.75 {
        ..1.0 => (0.0, 0.0),
        ..2.0 => (1.5, 0.75),
        ..2.5 => (2.25, 0.9375),
        _ => (2.625, 0.984_375),
    };
    let from_peak = t * 2.75 - peak_at;
    peak + from_peak * from_peak
}

impl Ease {
    pub const NAMES: [(&str, Ease); 4] =
        [("inout", Self::InOut), ("outin", Self::OutIn), ("in", Self::In), ("out", Self::Out)];
}

impl Curve {
    pub const DEFAULT: Self = Self { shape: Shape::Quad, ease: Ease::InOut };

    /// Reads `linear`, `ease`, `easeOut`, `easeInOutCubic`, `cubicInOut`, `cubic_in_out` and the like.
    pub fn from_name(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase().replace(['_', '-'], "");
        let name = name.strip_prefix("ease").unwrap_or(&name);
        let shape_of = |rest: &str| match rest {
            "" => Some(Self::DEFAULT.shape),
            _ => Shape::NAMES.iter().find(|(known, _)| *known == rest).map(|&(_, shape)| shape),
        };
        Ease::NAMES.into_iter().chain([("", Self::DEFAULT.ease)]).find_map(|(word, ease)| {
            let shape = name.strip_prefix(word).or_else(|| name.strip_suffix(word)).and_then(shape_of)?;
            Some(Self { shape, ease })
        })
    }

    #[inline]
    pub fn at(self, t: f64) -> f64 {
        let slow_start = |t| self.shape.ease_in(t);
        let slow_end = |t: f64| 1.0 - slow_start(1.0 - t);
        match (self.shape, self.ease) {
            _ if t >= 1.0 => 1.0,
            _ if t <= 0.0 => 0.0,
            (Shape::Linear, _) => t,
            (Shape::Step, _) => 0.0,
            (Shape::Smooth, _) => t * t * (3.0 - 2.0 * t),
            (_, Ease::In) => slow_start(t),
            (_, Ease::Out) => slow_end(t),
            (_, Ease::InOut) if t < 0.5 => slow_start(2.0 * t) / 2.0,
            (_, Ease::InOut) => 0.5 + slow_end(2.0 * t - 1.0) / 2.0,
            (_, Ease::OutIn) if t < 0.5 => slow_end(2.0 * t) / 2.0,
            (_, Ease::OutIn) => 0.5 + slow_start(2.0 * t - 1.0) / 2.0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_curve_is_continuous_between_exact_ends() {
        for (name, shape) in Shape::NAMES.into_iter().filter(|&(_, shape)| shape != Shape::Step) {
            for (_, ease) in Ease::NAMES {
                let at = |step: u32| Curve { shape, ease }.at(f64::from(step) / 10_000.0);
                assert_eq!((at(0), at(10_000)), (0.0, 1.0));
                assert!((0..10_000).all(|step| (at(step + 1) - at(step)).abs() < 0.02), "{name} {ease:?} jumps");
            }
        }
    }

    #[test]
    fn names_give_the_usual_values() {
        let at_quarter = |name| Curve::from_name(name).map(|curve| curve.at(0.25));
        assert_eq!(at_quarter("linear"), Some(0.25));
        assert_eq!(at_quarter("ease"), Some(0.125));
        assert_eq!(at_quarter("easeIn"), Some(0.0625));
        assert_eq!(at_quarter("easeOutQuad"), Some(0.4375));
        assert_eq!(at_quarter("easeInOutCubic"), Some(0.0625));
        assert_eq!(at_quarter("quint_in"), Some(0.25f64.powi(5)));
        assert_eq!(at_quarter("easeOutBounce"), Some(7.5625 / 16.0));
        assert_eq!(at_quarter("step"), Some(0.0));
        assert_eq!(at_quarter("easeOutWobble"), None);
    }
}
