//! The general pair: separating axes between sharp shapes, and faces and arcs between rounded ones.

use glam::Vec2;

use super::pairs::Span;
use super::shapes::edges;
use super::{Gap, Placed, Sweep, Toi};

/// A box or hull, placed relative to the pair's first shape so that distance from the origin costs no precision.
#[derive(Clone, Copy)]
pub(super) struct Core<'a> {
    origin: Vec2,
    points: &'a [Vec2],
    normals: &'a [Vec2],
    pub radius: f32,
}

impl<'a> Core<'a> {
    /// `corners` is room for those of a box.
    #[inline]
    fn of(shape: &Placed<'a>, origin: Vec2, corners: &'a mut [Vec2; 4]) -> Self {
        const BOX_NORMALS: [Vec2; 4] = [Vec2::NEG_Y, Vec2::X, Vec2::Y, Vec2::NEG_X];
        let size = shape.bounds.size();
        *corners = [Vec2::ZERO, size.with_y(0.0), size, size.with_x(0.0)];
        match shape.hull {
            Some(hull) => Self { origin, points: &hull.points, normals: &hull.normals, radius: hull.radius },
            None if size == Vec2::ZERO => Self { origin, points: &corners[..1], normals: &[], radius: 0.0 },
            None => Self { origin, points: corners, normals: &BOX_NORMALS, radius: 0.0 },
        }
    }

    #[inline]
    fn corners(self) -> impl Iterator<Item = Vec2> {
        self.points.iter().map(move |&point| point + self.origin)
    }

    /// Each edge's start, extent and normal.
    #[inline]
    fn faces(self) -> impl Iterator<Item = (Vec2, Vec2, Vec2)> {
        edges(self.points).zip(self.normals).map(move |((from, to), &normal)| (from + self.origin, to - from, normal))
    }

    #[inline]
    fn height_towards(self, direction: Vec2) -> f32 {
        let higher = |highest: f32, height: f32| if height > highest { height } else { highest };
        self.corners().map(|corner| corner.dot(direction)).fold(f32::NEG_INFINITY, higher)
    }

    /// How far the core reaches in a direction, and the stretch across it of the corner or edge that does.
    pub(super) fn feature(self, direction: Vec2) -> (f32, [f32; 2]) {
        let height = self.height_towards(direction);
        let foremost = self.corners().filter(|corner| corner.dot(direction) >= height - 0.02);
        let across = foremost.map(|corner| corner.dot(direction.perp()));
        (height, across.fold([f32::INFINITY, f32::NEG_INFINITY], |[low, high], at| [low.min(at), high.max(at)]))
    }

    /// The shortest offset from this core's outline to a corner of the other.
    #[inline]
    fn offset_to(self, other: Core) -> Vec2 {
        let mut shortest = Vec2::INFINITY;
        for (from, to) in edges(self.points) {
            let (edge, per_length_squared) = (to - from, from.distance_squared(to).max(1e-20).recip());
            for offset in other.corners().map(|corner| corner - self.origin - from) {
                shortest = shorter(shortest, offset - edge * (offset.dot(edge) * per_length_squared).clamp(0.0, 1.0));
            }
        }
        shortest
    }
}

#[inline]
fn shorter(a: Vec2, b: Vec2) -> Vec2 {
    if b.length_squared() < a.length_squared() { b } else { a }
}

#[inline]
pub(super) fn with_cores<R>(this: &Placed, other: &Placed, test: impl FnOnce(Core, Core) -> R) -> R {
    let [mut ours, mut theirs] = [[Vec2::ZERO; 4]; 2];
    test(Core::of(this, Vec2::ZERO, &mut ours), Core::of(other, other.bounds.min - this.bounds.min, &mut theirs))
}

/// Visits the gap from each face of either core to the other core.
#[inline]
fn for_axes(this: Core, other: Core, mut visit: impl FnMut(Gap)) {
    for (faces, corners, sign) in [(other, this, 1.0), (this, other, -1.0)] {
        for (corner, &normal) in faces.corners().zip(faces.normals) {
            visit(Gap { px: -corners.height_towards(-normal) - corner.dot(normal), normal: normal * sign });
        }
    }
}

pub(super) fn core_gap(this: Core, other: Core) -> Gap {
    const ROUNDING_PX: f32 = 1e-3;
    let (radius, mut gap) = (this.radius + other.radius, Gap::NONE);
    for_axes(this, other, |across_face| gap = gap.wider(across_face));
    if radius > 0.0 && (gap.px > -ROUNDING_PX || gap.px.is_infinite()) {
        let nearest = shorter(other.offset_to(this), -this.offset_to(other));
        // A face's own normal is kept where it serves, since it has no rounding in it.
        if nearest.length() > gap.px + ROUNDING_PX {
            gap = Gap { px: nearest.length(), normal: nearest.normalize_or(gap.normal) };
        }
    }
    Gap { px: gap.px - radius, ..gap }
}

pub(super) fn core_sweep(this: Core, delta: Vec2, other: Core, slop: f32, are_apart: bool) -> Sweep {
    let length = delta.length();
    // A motion that was made parallel to a face still leans into it by rounding.
    let least_rate = if slop > 0.0 { length * 1e-5 } else { 0.0 };
    let radius = this.radius + other.radius;
    if radius == 0.0 {
        let mut span = Span::new(slop);
        for_axes(this, other, |gap| {
            let rate = delta.dot(gap.normal);
            span.clip(gap, if rate.abs() < least_rate { 0.0 } else { rate });
        });
        return span.outcome();
    }
    let start = if are_apart { Gap { px: 0.0, normal: -delta / length } } else { core_gap(this, other) };
    if start.px < -slop {
        return Sweep::Inside;
    } else if start.px > length || delta.dot(start.normal) >= -least_rate {
        return Sweep::Miss;
    }

    // The outline to meet is made of every face pushed out by the radius, and of a circle for each pair of corners.
    let deep_radius = (radius - slop).max(radius * 0.5);
    let mut first = Toi { t: f32::INFINITY, deep_t: f32::INFINITY, normal: Vec2::ZERO };
    let mut offer = |deep_t: f32, normal: Vec2| {
        if deep_t < first.deep_t {
            let t = deep_t - (radius - deep_radius) / (-delta.dot(normal)).max(f32::MIN_POSITIVE);
            first = Toi { t: t.max(start.px / length), deep_t: deep_t.max(0.0), normal };
        }
    };
    for (faces, corners, sign) in [(other, this, 1.0), (this, other, -1.0)] {
        let delta = delta * sign;
        for (from, edge, normal) in faces.faces().filter(|&(_, _, normal)| delta.dot(normal) < -least_rate) {
            for corner in corners.corners() {
                let height = (corner - from).dot(normal) - deep_radius;
                let t = height / -delta.dot(normal);
                let along = (corner - from + delta * t).dot(edge);
                if height >= -slop && (0.0..=edge.length_squared()).contains(&along) {
                    offer(t, normal * sign);
                }
            }
        }
    }
    let direction = delta / length;
    for ours in this.corners() {
        for offset in other.corners().map(|theirs| ours - theirs) {
            let (ahead, aside) = (-offset.dot(direction), direction.perp_dot(offset));
            let half_chord_squared = deep_radius * deep_radius - aside * aside;
            if ahead > 0.0 && half_chord_squared > 0.0 {
                let half_chord = half_chord_squared.sqrt();
                offer((ahead - half_chord) / length, (direction.perp() * aside - direction * half_chord) / deep_radius);
            }
        }
    }
    if first.t <= 1.0 { Sweep::Hit(first) } else { Sweep::Miss }
}
