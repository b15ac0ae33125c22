//! Getting past what would stop a mover by a little: lips, steps and corners.

use glam::Vec2;

use super::LIP_PX;
use super::casts::Leg;
use super::slide::Slide;
use crate::Footing;
use crate::gait::extent;
use crate::geometry::Toi;
use crate::scene::Piece;

const FOOTHOLD_PX: f32 = 0.1;
/// A surface that faces a motion more squarely than this is met head on.
const HEAD_ON_COS: f32 = 0.9;

impl Slide<'_, '_> {
    /// Gives what is left of the motion, if the mover got past the piece.
    #[inline(never)]
    pub fn get_past(&mut self, left: Vec2, normal: Vec2, piece: &Piece) -> Option<Vec2> {
        // Not that of `left`, which is nothing if the motion has ended right at the piece.
        let direction = self.level(self.body.intent).normalize_or_zero();
        match self.footing {
            _ if piece.mover().is_some() => None,
            Some(_) if direction == Vec2::ZERO => None,
            Some(footing) if footing.normal != self.up && self.is_clear(self.pos, direction * LIP_PX) => {
                // At the very top of a slope the floor still seems to rise, and may lead into a ceiling.
                self.footing = Some(Footing { normal: self.up, ..footing });
                Some(left)
            }
            Some(_) => match self.steps_over_lip(direction, piece) {
                true => Some(left),
                false => self.climb_step(direction).map(|gone_px| direction * (left.length() - gone_px).max(0.0)),
            },
            None => self.rounds_corner(left, normal, piece).then_some(left),
        }
    }

    fn is_clear(&self, from: Vec2, delta: Vec2) -> bool {
        self.cast(from, delta, Leg::Later).is_none()
    }

    /// How much of a foot has to get onto a step. A round one has to get so far that the corner counts as a floor.
    fn foothold_px(&self) -> f32 {
        let (shape, floor_cos) = (self.shape(), self.body.gait.floor_cos);
        let overhang = shape.hull.map_or(0.0, |_| 1.0 - (1.0 - floor_cos * floor_cos).sqrt());
        FOOTHOLD_PX.max(4.0 * self.slop) + shape.bounds.size().min_element() * 0.5 * overhang
    }

    /// Goes to a point, and from there down onto a floor, if there is one in reach that it may step on.
    fn step_to(&mut self, above: Vec2, reach_px: f32) -> bool {
        let down = -self.up * reach_px;
        let Some((toi, floor)) = self.cast(above, down, Leg::Later) else { return false };
        let contact = self.body.form.at(above + down * toi.t).contact_point(&floor.placed, toi.normal);
        let height_px = contact.dot(self.up) - extent(self.shape().bounds, self.up)[0];
        let steps = height_px <= self.body.gait.step_px + 2.0 * self.slop
            && floor.mover().is_none()
            && self.is_floor(toi.normal, &floor);
        if steps {
            self.pos = above;
            self.go_to(down, toi.t.max(0.0), toi.normal, &floor);
            self.stand_on(toi.normal, &floor);
        }
        steps
    }

    /// Takes a round foot off the corner of a step that it is going down.
    #[cold]
    pub fn roll_off_step(&mut self, normal: Vec2) -> bool {
        let (ahead, snap_px) = (self.level(normal).normalize_or_zero() * self.foothold_px(), self.body.gait.snap_px);
        (snap_px > LIP_PX && ahead.dot(self.body.intent) > 0.0 && self.is_clear(self.pos, ahead))
            && self.step_to(self.pos + ahead, snap_px + self.slop)
    }

    /// Lifts a walker onto a lip that has stopped it, if there is a way on from there.
    fn steps_over_lip(&mut self, direction: Vec2, piece: &Piece) -> bool {
        let lift = self.up * LIP_PX;
        let ahead = direction * 2.0 * LIP_PX;
        let raised = self.body.form.at(self.pos + lift);
        let is_passable = |hit: Option<(Toi, &Piece)>| hit.is_none_or(|(toi, piece)| self.is_floor(toi.normal, piece));
        let steps = is_passable(raised.sweep(ahead, &piece.placed, self.slop).hit().map(|toi| (toi, piece)))
            && is_passable(self.cast(self.pos + lift, ahead, Leg::Later).as_ref().map(|(toi, piece)| (*toi, piece)))
            && self.is_clear(self.pos, lift);
        if steps {
            self.pos += lift;
        }
        steps
    }

    /// Up, forward and down again, which must end on a floor: that is what tells a step from a steep slope. Gives how
    /// far forward it went.
    fn climb_step(&mut self, direction: Vec2) -> Option<f32> {
        let step_px = Some(self.body.gait.step_px).filter(|&px| px > LIP_PX)?;
        let lift_px = step_px * self.cast(self.pos, self.up * step_px, Leg::Later).map_or(1.0, |(toi, _)| toi.t);
        let (raised, ahead_px) = (self.pos + self.up * lift_px, self.foothold_px());
        let has_room = lift_px > 0.0 && self.is_clear(raised, direction * ahead_px);
        (has_room && self.step_to(raised + direction * ahead_px, lift_px)).then_some(ahead_px)
    }

    /// A mover that two steep sides hold up between them stands there, or it could never jump out.
    #[cold]
    pub fn stand_if_wedged(&mut self) {
        let down = -self.up * FOOTHOLD_PX.max(4.0 * self.slop);
        let Some((first, piece)) = self.cast(self.pos, down, Leg::Later) else { return };
        let on = self.along_wall(down, first.normal);
        let second = self.cast(self.pos + down * first.t.max(0.0), on, Leg::Later);
        if second.is_some_and(|(second, _)| self.along_wall(on, second.normal).dot(first.normal) < 0.0) {
            self.stand_on(self.up, &piece);
        }
    }

    /// Nudges a mover aside from the corner of a ceiling, or of any wall if nothing pulls it down. Never against the
    /// way that it is going.
    fn rounds_corner(&mut self, left: Vec2, normal: Vec2, piece: &Piece) -> bool {
        let ahead = match left.normalize_or_zero() {
            _ if self.up != Vec2::ZERO => self.up,
            heading if heading.abs().max_element() < HEAD_ON_COS => return false,
            heading => heading.round(),
        };
        let most_px = self.body.gait.corner_px;
        if most_px == 0.0 || normal.dot(ahead) > -HEAD_ON_COS || left.dot(ahead) <= 0.0 {
            return false;
        }
        let side = ahead.perp();
        let ([own_from, own_to], [from, to]) = (extent(self.shape().bounds, side), extent(piece.placed.bounds, side));
        let is_open = |&px: &f32| {
            (self.slop..=most_px).contains(&px.abs())
                && px * left.dot(side) >= 0.0
                && self.is_clear(self.pos, side * px)
                && self.is_clear(self.pos + side * px, ahead * LIP_PX)
        };
        let nudge_px = [from - own_to, to - own_from].into_iter().find(is_open);
        self.pos += side * nudge_px.unwrap_or(0.0);
        nudge_px.is_some()
    }
}
