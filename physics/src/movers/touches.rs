//! What a mover touches on its tick.

use glam::Vec2;
use sente_kernel::Row;

use super::LIP_PX;
use super::casts::Leg;
use super::plan::RATE;
use super::slide::Slide;
use crate::contacts::Pair;
use crate::geometry::Sweep;
use crate::scene::Piece;

/// One mover's contacts, at the end of its chunk's list.
pub(super) struct Touches<'s> {
    list: &'s mut Vec<Pair>,
    first: usize,
}

impl<'s> Touches<'s> {
    pub fn after(list: &'s mut Vec<Pair>) -> Self {
        Self { first: list.len(), list }
    }
}

impl Slide<'_, '_> {
    /// Notes a contact, unless it is noted already.
    #[inline]
    pub fn touch(&self, touches: &mut Touches, piece: &Piece, normal: Vec2, t: f32) {
        let mut pair = Pair::solid(self.around.row, self.body, piece, normal);
        // The contact pass drops any repeat that this misses.
        if touches.list[touches.first..].iter().rev().take(32).all(|noted| noted.key != pair.key) {
            let ours = if self.body.footing.is_some() { self.body.intent * RATE } else { self.body.vel_px_s };
            let theirs = piece.body.map_or(Vec2::ZERO, |other| other.carry + other.intent + other.travel) * RATE;
            pair.speed_px_s = (theirs - ours - self.body.carry * RATE).dot(normal).max(0.0);
            (pair.point, pair.t) = (self.shape().contact_point(&piece.placed, normal), t);
            // A shot that starts inside a mover, such as its shooter, has not struck it.
            pair.is_between_movers &=
                !(self.body.is_projectile() && self.body.placed().overlaps(&piece.placed, self.slop));
            touches.list.push(pair);
        }
    }

    /// Notes what the mover ends up against without having run into it, and the sleepers that its going disturbs.
    #[inline]
    pub fn note_neighbours(&self, touches: &mut Touches, woken: &mut Vec<Row>) {
        let (shape, start, reach) = (self.shape(), self.body.placed().bounds, Vec2::splat(2.0 * self.slop));
        let near = shape.bounds.grown(reach);
        self.around.visit(start.grown(reach), self.pos - self.body.pos, |_, piece| {
            let is_sleeper = piece.body.is_some_and(|other| other.is_asleep) && self.pos != self.body.pos;
            if is_sleeper && near.union(&start.grown(reach)).overlaps(&piece.placed.bounds) {
                woken.push(piece.row);
            }
            // A shot's contacts with movers come from its sweep, since they are no longer where it sees them.
            let is_stale = self.body.is_projectile() && piece.mover().is_some();
            if is_stale || piece.is_one_way() || !near.overlaps(&piece.placed.bounds) {
                return;
            }
            let gap = shape.gap(&piece.placed);
            let is_floor = self.footing.is_some_and(|footing| (footing.row, footing.normal) == (piece.row, gap.normal));
            // Corners that only graze are not a contact.
            if !is_floor
                && gap.px <= reach.x
                && !matches!(shape.sweep(-gap.normal * reach, &piece.placed, self.slop), Sweep::Miss)
            {
                self.touch(touches, piece, gap.normal, 1.0);
            }
        });
    }

    /// Whether a sleeper is still clear of the tiles, and still has those that it stood on.
    pub fn rests_on_tiles(self) -> bool {
        let (shape, mut is_clear) = (self.shape(), true);
        self.around.visit(shape.bounds, Vec2::ZERO, |_, piece| {
            is_clear &= piece.body.is_some() || piece.is_one_way() || !shape.overlaps(&piece.placed, self.slop);
        });
        let scene = self.around.scene;
        let on_tiles = self.footing.filter(|footing| scene.colliders.body(footing.row).is_none());
        is_clear
            && on_tiles.is_none_or(|footing| {
                scene.tiles.find(footing.row).is_some_and(|map| map.pos == footing.anchor)
                    && self.cast(self.pos, -self.up * LIP_PX, Leg::Shoved).is_some()
            })
    }
}
