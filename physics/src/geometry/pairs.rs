//! Gaps, sweeps and rays between two placed shapes. A normal points out of the other shape, towards this one.

use glam::Vec2;

use super::Placed;
use super::shapes::edges;

#[derive(Clone, Copy, Debug)]
pub struct Gap {
    /// Negative is the depth of an overlap. Between two sharp corners it is less than the true distance.
    pub px: f32,
    pub normal: Vec2,
}

impl Gap {
    const NONE: Self = Self { px: f32::NEG_INFINITY, normal: Vec2::NEG_Y };

    #[inline]
    fn wider(self, other: Self) -> Self {
        if other.px > self.px { other } else { self }
    }
}

/// A time of impact, as a fraction of the motion.
#[derive(Clone, Copy, Debug)]
pub struct Toi {
    /// When the shapes touch: at most 1, and below 0 if they have already sunk in a little.
    pub t: f32,
    /// When they would sink past the slop. Hits are ordered by this, so the floor always comes before a seam in it.
    pub deep_t: f32,
    pub normal: Vec2,
}

#[derive(Clone, Copy, Debug)]
pub enum Sweep {
    Miss,
    /// They overlap at the start.
    Inside,
    Hit(Toi),
}

impl Sweep {
    #[inline]
    pub fn hit(self) -> Option<Toi> {
        if let Self::Hit(toi) = self { Some(toi) } else { None }
    }
}

/// The times at which no axis seen so far separates two shapes.
struct Span {
    enter: Toi,
    exit_t: f32,
    slop: f32,
}

impl Span {
    #[inline]
    fn new(slop: f32) -> Self {
        Self { enter: Toi { t: 0.0, deep_t: f32::NEG_INFINITY, normal: Vec2::ZERO }, exit_t: f32::INFINITY, slop }
    }

    /// `rate` is how much the motion adds to the gap.
    #[inline]
    fn clip(&mut self, gap: Gap, rate: f32) {
        let deep_t = (gap.px + self.slop) / -rate;
        if rate > 0.0 {
            self.exit_t = if deep_t < self.exit_t { deep_t } else { self.exit_t };
        } else if rate < 0.0 {
            if deep_t > self.enter.deep_t {
                self.enter = Toi { t: gap.px / -rate, deep_t, normal: gap.normal };
            }
        } else if gap.px + self.slop > 0.0 {
            self.exit_t = f32::NEG_INFINITY;
        }
    }

    #[inline]
    fn outcome(self) -> Sweep {
        match self.enter {
            Toi { t, deep_t, .. } if deep_t > self.exit_t || self.exit_t <= 0.0 || t > 1.0 => Sweep::Miss,
            Toi { deep_t: ..0.0, .. } => Sweep::Inside,
            toi => Sweep::Hit(toi),
        }
    }
}

impl Placed<'_> {
    #[inline]
    fn box_gaps(&self, other: &Placed) -> [Gap; 4] {
        let (before, after) = (other.bounds.min - self.bounds.max, self.bounds.min - other.bounds.max);
        [(before.y, Vec2::NEG_Y), (after.y, Vec2::Y), (before.x, Vec2::NEG_X), (after.x, Vec2::X)]
            .map(|(px, normal)| Gap { px, normal })
    }

    #[inline]
    fn are_boxes(&self, other: &Placed) -> bool {
        self.hull.is_none() && other.hull.is_none()
    }

    #[inline]
    pub fn gap(&self, other: &Placed) -> Gap {
        if self.are_boxes(other) {
            self.box_gaps(other).into_iter().fold(Gap::NONE, Gap::wider)
        } else {
            with_cores(self, other, core_gap)
        }
    }

    #[inline]
    pub fn overlaps(&self, other: &Placed, slop: f32) -> bool {
        self.bounds.grown(Vec2::splat(-slop)).overlaps(&other.bounds)
            && (self.are_boxes(other) || self.gap(other).px < -slop)
    }

    /// Moves this shape by `delta`. A motion that could never sink in past `slop` is a miss. With no slop, as for a
    /// ray, grazing is a hit.
    #[inline]
    pub fn sweep(&self, delta: Vec2, other: &Placed, slop: f32) -> Sweep {
        let (min, max) = (self.bounds.min + delta.min(Vec2::ZERO), self.bounds.max + delta.max(Vec2::ZERO));
        if (other.bounds.min - max).max(min - other.bounds.max).max_element() > slop {
            return Sweep::Miss;
        }
        let mut span = Span::new(if self.are_boxes(other) { slop } else { -slop });
        for (gap, rate) in self.box_gaps(other).into_iter().zip([-delta.y, delta.y, -delta.x, delta.x]) {
            span.clip(gap, rate);
        }
        match span.outcome() {
            outcome if self.are_boxes(other) => outcome,
            // What misses a hull's bounds misses the hull.
            Sweep::Miss => Sweep::Miss,
            outcome => self.sweep_hulls(delta, other, slop, outcome.hit().is_some()),
        }
    }

    #[inline(never)]
    fn sweep_hulls(&self, delta: Vec2, other: &Placed, slop: f32, are_apart: bool) -> Sweep {
        with_cores(self, other, |this, other| core_sweep(this, delta, other, slop, are_apart))
    }

    /// The middle of where the two meet, on the other's surface.
    #[inline]
    pub fn contact_point(&self, other: &Placed, normal: Vec2) -> Vec2 {
        if self.are_boxes(other) {
            let middle = (self.bounds.min.max(other.bounds.min) + self.bounds.max.min(other.bounds.max)) * 0.5;
            let face = Vec2::select(normal.cmplt(Vec2::ZERO), other.bounds.min, other.bounds.max);
            return Vec2::select(normal.cmpeq(Vec2::ZERO), middle, face);
        }
        self.bounds.min
            + with_cores(self, other, |this, other| {
                let ((_, ours), (height, theirs)) = (this.feature(-normal), other.feature(normal));
                let along = ((-ours[1]).max(theirs[0]) + (-ours[0]).min(theirs[1])) * 0.5;
                normal * (height + other.radius) + normal.perp() * along
            })
    }
}

/// A box or hull, placed relative to the pair's first shape so that distance from the origin costs no precision.
#[derive(Clone, Copy)]
struct Core<'a> {
    origin: Vec2,
    points: &'a [Vec2],
    normals: &'a [Vec2],
    radius: f32,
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
    fn feature(self, direction: Vec2) -> (f32, [f32; 2]) {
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
fn with_cores<R>(this: &Placed, other: &Placed, test: impl FnOnce(Core, Core) -> R) -> R {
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

fn core_gap(this: Core, other: Core) -> Gap {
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

fn core_sweep(this: Core, delta: Vec2, other: Core, slop: f32, are_apart: bool) -> Sweep {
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
