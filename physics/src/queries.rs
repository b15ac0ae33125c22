//! Rays, shape casts and overlaps. Of hits that tie, the older node's wins, so no answer depends on the broad phase.

use glam::Vec2;
use sente_kernel::{Aabb, Row};

use crate::broad::{Corridor, Roles, Traits};
use crate::geometry::{Form, Placed, Sweep, Toi, slop_at};
use crate::scene::{Piece, Scene};

/// What a query may find.
#[derive(Clone, Copy, Default)]
pub struct Search<'a> {
    /// Only the layer of what is found is tested. 0 is every layer.
    pub mask: u32,
    pub is_ignored: Option<&'a (dyn Fn(Row) -> bool + Sync)>,
    pub finds_sensors: bool,
}

impl Search<'_> {
    #[inline]
    fn wanted(&self) -> Traits {
        let roles = if self.finds_sensors { Roles::BODY } else { Roles::SOLID };
        Traits { mask: if self.mask == 0 { !0 } else { self.mask }, ..Traits::any(roles) }
    }

    #[inline]
    fn admits(&self, piece: &Piece) -> bool {
        (self.mask == 0 || self.mask & piece.filter.layer != 0)
            && (self.finds_sensors || !piece.is_sensor)
            && !self.is_ignored.is_some_and(|is_ignored| is_ignored(piece.row))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// A body's node, or a map's.
    pub row: Row,
    pub fraction: f32,
    pub point: Vec2,
    pub normal: Vec2,
    pub is_one_way: bool,
}

/// The first of the hits offered to it, whatever their order.
#[derive(Default)]
pub(crate) struct First<'a>(pub Option<(Toi, Piece<'a>)>);

impl<'a> First<'a> {
    #[inline]
    pub fn offer(&mut self, corridor: &mut Corridor, toi: Toi, piece: &Piece<'a>) {
        if self.0.as_ref().is_none_or(|(first, of)| (toi.deep_t, piece.uid) < (first.deep_t, of.uid)) {
            self.0 = Some((toi, *piece));
            corridor.shorten(toi.deep_t.clamp(0.0, 1.0));
        }
    }
}

fn ray_hit(from: Vec2, delta: Vec2, toi: Toi, piece: &Piece) -> Hit {
    let (fraction, normal, point) = (toi.t.max(0.0), toi.normal, from + delta * toi.t);
    // On a box the point is put exactly on the face.
    let point =
        if piece.placed.hull.is_none() { Placed::point(point).contact_point(&piece.placed, normal) } else { point };
    Hit { row: piece.row, fraction, point, normal, is_one_way: piece.is_one_way() }
}

pub(crate) fn cast_hit(shape: &Placed, delta: Vec2, toi: Toi, piece: &Piece) -> Hit {
    let fraction = toi.t.max(0.0);
    let point = shape.moved(delta * fraction).contact_point(&piece.placed, toi.normal);
    Hit { row: piece.row, fraction, point, normal: toi.normal, is_one_way: piece.is_one_way() }
}

/// When a ray that is in the shape at `t` comes out of it.
#[cold]
fn exit_t(from: Vec2, delta: Vec2, t: f32, shape: &Placed) -> f32 {
    let across_t = (shape.bounds.size().length() + 1.0) / delta.length();
    let back = Placed::point(from + delta * (t + across_t)).sweep(-delta * across_t, shape, 0.0);
    back.hit().map_or(t, |toi| t + across_t * (1.0 - toi.t))
}

impl<'a> Scene<'a> {
    /// Calls `on_hit` for each piece that the ray enters. Shapes that hold its start are skipped, and so are the tiles
    /// that it goes on into from such a tile, since the faces between tiles are not surfaces.
    #[inline]
    pub(crate) fn trace(
        &self,
        from: Vec2,
        delta: Vec2,
        wanted: Traits,
        admits: impl Fn(&Piece) -> bool,
        mut on_hit: impl FnMut(&mut Corridor, Toi, &Piece<'a>),
    ) {
        if delta == Vec2::ZERO {
            return;
        }
        let (start, mut buried_until_t) = (Placed::point(from), f32::NEG_INFINITY);
        self.visit(Corridor::new(start.bounds, delta), wanted, |corridor, piece| {
            // A ray at the height of a floor runs over it.
            if !admits(piece) || (delta.y == 0.0 && from.y == piece.placed.bounds.min.y) {
                return;
            }
            let t = match start.sweep(delta, &piece.placed, 0.0) {
                Sweep::Miss => return,
                Sweep::Hit(toi) if piece.body.is_some() || toi.t > buried_until_t => {
                    return on_hit(corridor, toi, piece);
                }
                Sweep::Hit(toi) => toi.t,
                Sweep::Inside => 0.0,
            };
            if piece.body.is_none() {
                let rounding_t = slop_at(from + delta * t) / delta.length();
                buried_until_t = buried_until_t.max(exit_t(from, delta, t, &piece.placed) + rounding_t);
            }
        });
    }

    pub fn raycast(&self, from: Vec2, to: Vec2, search: &Search) -> Option<Hit> {
        let (delta, mut first) = (to - from, First::default());
        let on_hit = |corridor: &mut Corridor, toi, piece: &Piece<'a>| first.offer(corridor, toi, piece);
        self.trace(from, delta, search.wanted(), |piece| search.admits(piece), on_hit);
        first.0.map(|(toi, piece)| ray_hit(from, delta, toi, &piece))
    }

    /// Fills `hits` with the first hit on each node, nearest first.
    pub fn raycast_all(&self, from: Vec2, to: Vec2, search: &Search, hits: &mut Vec<Hit>) {
        hits.clear();
        let on_hit = |_: &mut Corridor, toi, piece: &Piece| hits.push(ray_hit(from, to - from, toi, piece));
        self.trace(from, to - from, search.wanted(), |piece| search.admits(piece), on_hit);
        hits.sort_unstable_by(|a, b| a.row.cmp(&b.row).then(a.fraction.total_cmp(&b.fraction)));
        hits.dedup_by_key(|hit| hit.row);
        hits.sort_unstable_by(|a, b| a.fraction.total_cmp(&b.fraction).then(self.uid(a.row).cmp(&self.uid(b.row))));
    }

    fn uid(&self, row: Row) -> Option<u64> {
        self.colliders.get(row).map(|body| body.uid).or_else(|| Some(self.tiles.find(row)?.uid))
    }

    /// An overlap at the start is a hit at fraction 0.
    pub fn cast_shape(&self, form: &Form, from: Vec2, to: Vec2, search: &Search) -> Option<Hit> {
        let (shape, delta, slop, mut first) = (form.at(from), to - from, slop_at(from), First::default());
        self.visit(Corridor::new(shape.bounds, delta), search.wanted(), |corridor, piece| {
            match search.admits(piece).then(|| shape.sweep(delta, &piece.placed, slop)) {
                Some(Sweep::Hit(toi)) => first.offer(corridor, toi, piece),
                Some(Sweep::Inside) => {
                    let gap = shape.gap(&piece.placed);
                    first.offer(corridor, Toi { t: 0.0, deep_t: gap.px, normal: gap.normal }, piece);
                }
                _ => {}
            }
        });
        first.0.map(|(toi, piece)| cast_hit(&shape, delta, toi, &piece))
    }

    /// Calls `found` with the uid and row of each node that overlaps the box, once, in no particular order. A box of
    /// no size is a point, and then edges count.
    pub fn visit_overlapping(&self, bounds: Aabb, search: &Search, mut found: impl FnMut(u64, Row)) {
        let shape = Placed::from_box(bounds);
        let slop = if bounds.min == bounds.max { -slop_at(bounds.min) } else { 0.0 };
        let mut visit = |corridor: &mut Corridor, piece: &Piece| {
            if !corridor.is_stopped() && search.admits(piece) && shape.overlaps(&piece.placed, slop) {
                found(piece.uid, piece.row);
                if piece.body.is_none() {
                    corridor.stop();
                }
            }
        };
        self.tiles.maps.iter().for_each(|map| self.visit_map(map, &mut Corridor::still(bounds), &mut visit));
        self.visit_bodies(&mut Corridor::still(bounds), search.wanted(), &mut visit);
    }

    /// Visits the bodies, zones and tracked nodes whose plain box overlaps this one, in no particular order.
    pub fn visit_plain_boxes(&self, bounds: Aabb, mut visit: impl FnMut(Row)) {
        self.visit_bodies(&mut Corridor::still(bounds), Traits::any(Roles::all()), &mut |_, piece| {
            if piece.body.is_some_and(|body| body.plain_box().overlaps(&bounds)) {
                visit(piece.row);
            }
        });
    }
}
