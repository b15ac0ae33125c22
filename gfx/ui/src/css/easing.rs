//! RCSS's tweening functions: a curve's name, then `-in`, `-out` or `-in-out`.

use std::f32::consts::{FRAC_PI_2, PI};

type Curve = fn(f32) -> f32;

/// Each starts slowly.
const CURVES: [(&str, Curve); 12] = [
    ("linear", |t| t),
    ("ease", |t| t * t),
    ("quadratic", |t| t * t),
    ("cubic", |t| t.powi(3)),
    ("quartic", |t| t.powi(4)),
    ("quintic", |t| t.powi(5)),
    ("sine", |t| 1.0 - (t * FRAC_PI_2).cos()),
    ("circular", |t| 1.0 - (1.0 - t * t).sqrt()),
    ("exponential", |t| if t > 0.0 { (10.0 * (t - 1.0)).exp2() } else { 0.0 }),
    ("back", |t| t.powi(3) - t * (t * PI).sin()),
    ("elastic", |t| (6.5 * PI * t).sin() * (10.0 * (t - 1.0)).exp2()),
    ("bounce", bounce),
];

fn bounce(t: f32) -> f32 {
    // Parabolas that meet at the ground, as their middle and their half width, on a course 2.75 long.
    let (along, arcs) = (2.75 * (1.0 - t), [(0.0, 1.0), (1.5, 0.5), (2.25, 0.25), (2.625, 0.125)]);
    arcs.iter().map(|(middle, half): &(f32, f32)| half * half - (along - middle).powi(2)).fold(0.0, f32::max)
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Easing {
    curve: u8,
    eases_in: bool,
    eases_out: bool,
}

impl Easing {
    pub fn named(name: &str) -> Option<Self> {
        let (curve, ends) = name.split_once('-').unwrap_or((name, "in-out"));
        let curve = CURVES.iter().position(|known| known.0 == curve)? as u8;
        let easing = Self { curve, eases_in: ends != "out", eases_out: ends != "in" };
        matches!(ends, "in" | "out" | "in-out").then_some(easing)
    }

    pub fn at(self, t: f32) -> f32 {
        let (curve, t) = (CURVES[usize::from(self.curve)].1, t.clamp(0.0, 1.0));
        match (self.eases_in, self.eases_out) {
            (true, true) if t < 0.5 => 0.5 * curve(2.0 * t),
            (true, true) => 1.0 - 0.5 * curve(2.0 - 2.0 * t),
            (false, true) => 1.0 - curve(1.0 - t),
            _ => curve(t),
        }
    }
}
