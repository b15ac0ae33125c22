//! A gradient's geometry and stops, for one box.

use std::f32::consts::{SQRT_2, TAU};

use glam::Vec2;
use smallvec::SmallVec;

use super::Painter;
use super::list::{Paint, Quad};
use crate::css::gradients::{Course, Gradient, Reach};
use crate::css::values::{Amount, Unit};
use crate::{Color, Rect};

/// The shader walks them for each pixel.
const MAX_STOPS: usize = 64;

impl Painter<'_> {
    pub(super) fn gradient(&mut self, gradient: &Gradient, area: Rect, radii: [f32; 4], opacity: f32) {
        let size = area.size();
        let linear = |way: Vec2| {
            let length = (way * size).abs().element_sum().max(1e-3);
            (Paint::LinearGradient, area.center() - 0.5 * length * way, way / length, length)
        };
        let (paint, start, extent, length) = match gradient.course {
            Course::Angle(angle) => linear(Vec2::new(angle.sin(), -angle.cos())),
            // Towards a corner, the middle line joins the other two.
            Course::Towards(way) => linear((way * Vec2::new(size.y, size.x)).normalize_or(Vec2::Y)),
            Course::Conic { center, from_rad } => {
                (Paint::ConicGradient, area.min + self.units.point(center, size), Vec2::X * from_rad, TAU)
            }
            Course::Radial { center, is_circle, reach } => {
                let center = self.units.point(center, size);
                let sides = |is_far| if is_far { Vec2::max } else { Vec2::min }(center.abs(), (size - center).abs());
                let radii = match (reach, is_circle) {
                    (Reach::Radii(radii), _) => self.units.point(radii, size),
                    (Reach::Side { is_far }, false) => sides(is_far),
                    (Reach::Side { is_far }, true) => {
                        Vec2::splat(if is_far { sides(true).max_element() } else { sides(false).min_element() })
                    }
                    (Reach::Corner { is_far }, false) => sides(is_far) * SQRT_2,
                    (Reach::Corner { is_far }, true) => Vec2::splat(sides(is_far).length()),
                };
                (Paint::RadialGradient, area.min + center, radii.max(Vec2::ONE), radii.x.max(1.0))
            }
        };
        let place = |amount: Amount| {
            if amount.1 == Unit::Number { amount.0 } else { self.units.resolve(amount, length) / length }
        };
        let places = spread(gradient.stops.iter().take(MAX_STOPS).map(|stop| stop.1.map(place)).collect());
        let head = [places.len() as f32, gradient.is_repeating.into(), 0.0, 0.0];
        let stops = gradient
            .stops
            .iter()
            .zip(places)
            .flat_map(|(stop, place)| [stop.0.premultiplied(), [place, 0.0, 0.0, 0.0]]);
        let quad = Quad::new(paint, area, radii, Color::WHITE.faded(opacity));
        self.push_with(
            Quad { detail: [start.x, start.y, extent.x, extent.y], ..quad },
            std::iter::once(head).chain(stops),
        );
    }
}

/// Stops with no place go evenly between their neighbours, and none goes before an earlier one.
fn spread(mut given: SmallVec<[Option<f32>; 8]>) -> SmallVec<[f32; 8]> {
    let last = given.len() - 1;
    given[0].get_or_insert(0.0);
    given[last].get_or_insert(1.0);
    let mut before = f32::MIN;
    let place = |index: usize| {
        let (n_between, next) =
            given[index..].iter().enumerate().find_map(|(n, place)| Some((n, (*place)?))).unwrap_or_default();
        before =
            if n_between == 0 { next.max(before) } else { before + (next - before).max(0.0) / (n_between + 1) as f32 };
        before
    };
    (0..=last).map(place).collect()
}
