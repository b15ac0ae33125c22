//! What a game asks for ([`Shape`]), that shape sized and turned ([`Form`]), and a form somewhere ([`Placed`]).

use glam::Vec2;
use sente_kernel::{Aabb, Result, Rotation, error};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

pub const MAX_POLYGON_POINTS: usize = 8;
/// Anything thinner than the slop could slip between two tiles.
const MIN_HALF_PX: f32 = 0.05;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    #[default]
    Box,
    /// As wide as the shorter side.
    Circle,
    /// Along the longer side. Without a radius it is as wide as the shorter one.
    Capsule { radius: Option<f32> },
    /// Convex and clockwise on screen, from the node's centre. It ignores the size.
    Polygon(Box<[Vec2]>),
}

impl Shape {
    /// Takes the corners of a convex polygon in either direction.
    pub fn polygon(points: &[Vec2]) -> Result<Self> {
        if !(3..=MAX_POLYGON_POINTS).contains(&points.len()) {
            return Err(error!(BadShape, "a polygon needs 3 to {MAX_POLYGON_POINTS} points, not {}", points.len()));
        }
        let hull = convex_hull(points).ok_or_else(|| error!(BadShape, "the polygon has no area"))?;
        // A dent or a crossing makes the outline enclose less than its hull does.
        if area(points).abs() < area(&hull) * 0.999 {
            return Err(error!(BadShape, "the polygon is not convex; split it between several nodes"));
        }
        Ok(Self::Polygon(hull.into()))
    }
}

/// Clockwise on screen. None if the points enclose nothing.
pub fn convex_hull(points: &[Vec2]) -> Option<Vec<Vec2>> {
    let &first = points.first()?;
    let &farthest = points.iter().max_by(|a, b| a.distance_squared(first).total_cmp(&b.distance_squared(first)))?;
    let along = (farthest - first).try_normalize()?;
    let is_flat = points.iter().all(|&point| along.perp_dot(point - first).abs() < 0.01);
    if is_flat || !points.iter().all(|point| point.is_finite()) {
        return None;
    }
    let hull = parry2d::shape::ConvexPolygon::from_convex_hull(points)?;
    Some(hull.points().to_vec()).filter(|hull| area(hull) > 0.0)
}

#[inline]
pub(super) fn edges(points: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    (0..points.len()).map(|index| (points[index], *points.get(index + 1).unwrap_or(&points[0])))
}

fn area(points: &[Vec2]) -> f32 {
    edges(points).map(|(from, to)| (from - points[0]).perp_dot(to - points[0])).sum::<f32>() / 2.0
}

pub type Outline = SmallVec<[Vec2; MAX_POLYGON_POINTS]>;

#[derive(Clone, Debug, Default)]
pub struct Hull {
    /// Clockwise on screen, from the top-left corner of the shape's bounds.
    pub(super) points: SmallVec<[Vec2; MAX_POLYGON_POINTS]>,
    /// Outward, of the edge that starts at each point. A lone point has none.
    pub(super) normals: SmallVec<[Vec2; MAX_POLYGON_POINTS]>,
    pub(super) radius: f32,
}

/// A shape of some size and turn, about the origin.
#[derive(Clone, Debug, Default)]
pub struct Form {
    pub bounds: Aabb,
    /// False for an unrotated box, which may still hold a hull's memory.
    is_hull: bool,
    hull: Option<Box<Hull>>,
}

impl Form {
    pub fn new(shape: &Shape, size: Vec2, rotation: Rotation) -> Self {
        let mut form = Self::default();
        form.set(shape, size, rotation);
        form
    }

    /// `points` are convex and clockwise on screen.
    pub fn from_outline(points: &[Vec2]) -> Self {
        let mut form = Self::default();
        form.set_hull(points, 0.0, Rotation::IDENTITY);
        let Aabb { min, max } = form.bounds;
        if points.len() == 4 && points.iter().all(|point| (point.cmpeq(min) | point.cmpeq(max)).all()) {
            (form.is_hull, form.hull) = (false, None);
        }
        form
    }

    /// Keeps its memory, so a spinning body allocates nothing.
    pub fn set(&mut self, shape: &Shape, size: Vec2, rotation: Rotation) {
        let half = (size * 0.5).max(Vec2::splat(MIN_HALF_PX));
        match shape {
            Shape::Box if rotation.sin == 0.0 => (self.bounds, self.is_hull) = (Aabb::around(Vec2::ZERO, half), false),
            Shape::Box => self.set_hull(&[-half, half.with_y(-half.y), half, half.with_x(-half.x)], 0.0, rotation),
            Shape::Circle => self.set_hull(&[Vec2::ZERO], half.min_element(), rotation),
            Shape::Capsule { radius } => {
                let radius = radius.unwrap_or(half.min_element()).max(MIN_HALF_PX);
                let end = if half.x > half.y { Vec2::X } else { Vec2::Y } * (half.max_element() - radius);
                let ends = if end.max_element() > MIN_HALF_PX { &[-end, end][..] } else { &[Vec2::ZERO] };
                self.set_hull(ends, radius, rotation);
            }
            Shape::Polygon(points) => self.set_hull(points, 0.0, rotation),
        }
    }

    /// A polygon, mirrored in x.
    pub fn set_mirrored(&mut self, points: &[Vec2], rotation: Rotation) {
        let mirrored: SmallVec<[Vec2; MAX_POLYGON_POINTS]> = points.iter().rev().map(|at| at.with_x(-at.x)).collect();
        self.set_hull(&mirrored, 0.0, rotation);
    }

    fn set_hull(&mut self, points: &[Vec2], radius: f32, rotation: Rotation) {
        let hull = self.hull.get_or_insert_default();
        let turned = points.iter().map(|&point| rotation.apply(point));
        let core = turned.clone().fold(Aabb::EMPTY, |bounds, point| bounds.union(&Aabb::spanning(point, point)));
        (self.bounds, self.is_hull) = (core.grown(Vec2::splat(radius)), true);
        hull.radius = radius;
        hull.points.clear();
        hull.points.extend(turned.map(|point| point - self.bounds.min));
        hull.normals.clear();
        if points.len() > 1 {
            hull.normals.extend(edges(points).map(|(from, to)| rotation.apply((from - to).perp().normalize_or_zero())));
        }
    }

    pub fn area(&self) -> f32 {
        let Some(Hull { points, radius, .. }) = self.at(Vec2::ZERO).hull else {
            return self.bounds.size().element_product();
        };
        let perimeter: f32 = edges(points).map(|(from, to)| from.distance(to)).sum();
        area(points) + (perimeter + std::f32::consts::PI * radius) * radius
    }

    #[inline]
    pub fn at(&self, pos: Vec2) -> Placed<'_> {
        Placed { bounds: self.bounds, hull: self.hull.as_deref().filter(|_| self.is_hull) }.moved(pos)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Placed<'a> {
    pub bounds: Aabb,
    pub hull: Option<&'a Hull>,
}

impl Placed<'_> {
    #[inline]
    pub fn from_box(bounds: Aabb) -> Self {
        Self { bounds, hull: None }
    }

    #[inline]
    pub fn point(at: Vec2) -> Self {
        Self::from_box(Aabb { min: at, max: at })
    }

    /// The corners of its core and the radius about them, unless it is an unrotated box.
    pub fn outline(&self) -> Option<(Outline, f32)> {
        self.hull.map(|hull| (hull.points.iter().map(|&point| point + self.bounds.min).collect(), hull.radius))
    }

    /// How far it reaches past a point, in a direction.
    pub fn height_above(&self, point: Vec2, direction: Vec2) -> f32 {
        let within = match self.hull {
            Some(hull) => hull.points.iter().map(|corner| corner.dot(direction)).fold(f32::MIN, f32::max) + hull.radius,
            None => self.bounds.size().dot(direction.max(Vec2::ZERO)),
        };
        (self.bounds.min - point).dot(direction) + within
    }

    #[inline]
    pub fn moved(&self, by: Vec2) -> Self {
        Self { bounds: Aabb { min: self.bounds.min + by, max: self.bounds.max + by }, hull: self.hull }
    }
}
