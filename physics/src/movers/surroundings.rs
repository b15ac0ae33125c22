//! What is in one mover's way. A short motion gathers it once; a long one asks the world at each leg.

use glam::Vec2;
use sente_kernel::{Aabb, Row};
use smallvec::SmallVec;

use crate::Collider;
use crate::broad::{Corridor, Roles, swept};
use crate::scene::{Piece, Scene};

const MAX_GATHERED: usize = 48;
/// A longer motion is not worth gathering its whole bounding box for.
pub(super) const MAX_GATHERED_PX: f32 = 48.0;
/// Of a heap of movers on one spot, each deals with this many, which keeps the cost of the heap linear.
pub(crate) const MAX_CROWD: usize = 16;

/// Reused from one mover to the next.
pub(super) type Nearby<'a> = SmallVec<[Piece<'a>; MAX_GATHERED]>;

pub(super) struct Surroundings<'a, 's> {
    pub scene: Scene<'a>,
    pub row: Row,
    pub body: &'a Collider,
    nearby: &'s mut Nearby<'a>,
    /// `nearby` holds everything in here.
    covered: Aabb,
}

/// Whether two tiles side by side can be treated as one box.
#[inline]
fn adjoins(tile: &Piece, next: &Piece) -> bool {
    let (a, b) = (tile.placed.bounds, next.placed.bounds);
    let is_box = |piece: &Piece| piece.placed.hull.is_none() && piece.body.is_none();
    (a.max.x, a.min.y, a.max.y) == (b.min.x, b.min.y, b.max.y)
        && (tile.row, tile.one_way) == (next.row, next.one_way)
        && is_box(tile)
        && is_box(next)
}

impl<'a, 's> Surroundings<'a, 's> {
    #[inline]
    pub fn new(scene: Scene<'a>, row: Row, nearby: &'s mut Nearby<'a>) -> Self {
        Self { scene, row, body: scene.collider(row), nearby, covered: Aabb::EMPTY }
    }

    /// Gives whether the region is known to be empty.
    #[inline]
    pub fn gather(&mut self, region: Aabb) -> bool {
        let (nearby, mut is_whole) = (&mut *self.nearby, true);
        nearby.clear();
        search(self.scene, self.row, self.body, Corridor::still(region), &mut |corridor, piece| {
            if let Some(last) = nearby.last_mut().filter(|last| adjoins(last, piece)) {
                last.placed.bounds.max.x = piece.placed.bounds.max.x;
            } else if nearby.len() < MAX_GATHERED {
                nearby.push(*piece);
            } else {
                is_whole = false;
                corridor.stop();
            }
        });
        if is_whole {
            self.covered = region;
        }
        is_whole && nearby.is_empty()
    }

    /// What was gathered, if it is just one piece.
    #[inline]
    pub fn only(&self) -> Option<Piece<'a>> {
        (self.nearby.len() == 1 && self.covered != Aabb::EMPTY).then(|| self.nearby[0])
    }

    /// Visits what may block a box that moves by `delta`. Other movers are where their floors take them.
    #[inline]
    pub fn visit(&self, start: Aabb, delta: Vec2, mut visit: impl FnMut(&mut Corridor, &Piece<'a>)) {
        let bounds = swept(start, delta);
        if (self.covered.min - bounds.min).max(bounds.max - self.covered.max).max_element() <= 0.0 {
            let mut corridor = Corridor { start, delta, bounds, max_t: 1.0 };
            self.nearby.iter().for_each(|piece| visit(&mut corridor, piece));
        } else {
            self.visit_afar(Corridor::new(start, delta), &mut visit);
        }
    }

    #[inline(never)]
    fn visit_afar(&self, corridor: Corridor, mut visit: &mut dyn FnMut(&mut Corridor, &Piece<'a>)) {
        search(self.scene, self.row, self.body, corridor, &mut visit);
    }
}

/// Whether a shot has nothing near its way, as most have on most ticks. It is far cheaper to ask than a slide is.
#[inline]
pub(super) fn flies_free(scene: Scene, row: Row) -> bool {
    let body = scene.collider(row);
    if !body.is_bullet || body.footing.is_some() || body.intent.abs().max_element() > MAX_GATHERED_PX {
        return false;
    }
    let ([from, to], bounds, mut is_free) = (body.planned_offsets(), body.placed().bounds, true);
    let corridor = Corridor::still(Aabb { min: bounds.min + from, max: bounds.max + to });
    scene.visit(corridor, body.filter.wants(blockers(body)), |corridor, piece| {
        if piece.row != row {
            is_free = false;
            corridor.stop();
        }
    });
    is_free
}

/// The kinds of body that stop this one. A sensor passes through everything, unless it is a shot, which walls stop.
#[inline]
pub(super) fn blockers(body: &Collider) -> Roles {
    match (body.is_sensor, body.is_projectile()) {
        (false, false) => Roles::OBSTACLE | Roles::MOVER,
        (false, true) if body.has_hitbox => Roles::OBSTACLE | Roles::RIGID,
        (false, true) if body.is_guided => Roles::OBSTACLE | Roles::MOVER,
        (false, true) => Roles::SOLID,
        (true, true) => Roles::OBSTACLE,
        (true, false) => Roles::empty(),
    }
}

#[inline]
fn search<'a>(
    scene: Scene<'a>,
    row: Row,
    body: &'a Collider,
    corridor: Corridor,
    visit: &mut impl FnMut(&mut Corridor, &Piece<'a>),
) {
    let (roles, own_bounds, mut n_crowding) = (blockers(body), body.placed().bounds, 0);
    if roles.is_empty() {
        return;
    }
    scene.visit(corridor, body.filter.wants(roles), |corridor, piece| {
        let is_open = piece.is_sensor || body.drops_through(piece);
        if piece.row == row || is_open || !body.filter.allows(piece.filter) {
            return;
        }
        let Some(other) = piece.body else { return visit(corridor, piece) };
        if !other.is_moving() {
            // Its entry may be wider than this, by a way that it came on some earlier tick.
            if other.reach(-other.travel, Vec2::ZERO).overlaps(&corridor.bounds) {
                visit(corridor, piece);
            }
            return;
        }
        visit(corridor, &Piece { placed: piece.placed.moved(other.carry), ..*piece });
        n_crowding += usize::from(piece.placed.bounds.overlaps(&own_bounds));
        if n_crowding == MAX_CROWD {
            corridor.stop();
        }
    });
}
