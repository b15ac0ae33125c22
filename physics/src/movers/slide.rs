//! One mover's tick: it is carried and pushed, moves and slides, finds its floor, and notes what it touches.
//!
//! On a floor a mover has only a level speed, which the floor's slope redirects. Gravity then moves it nowhere, so it
//! does not creep down a slope. Other movers stop it but leave its velocity alone: the contact pass exchanges that.

use glam::Vec2;
use sente_kernel::{Aabb, Row};

use super::casts::Leg;
use super::surroundings::{MAX_GATHERED_PX, Nearby, Surroundings};
use super::touches::Touches;
use super::{LIP_PX, Outcome};
use crate::contacts::{IMPACT_PX_S, Pair};
use crate::geometry::{Placed, slop_at};
use crate::scene::{Piece, Scene};
use crate::{Collider, Footing, Gait};

const MAX_LEGS: usize = 5;
const CEILING_COS: f32 = 0.7;
/// How far a walker follows a floor that falls away, for each pixel that it goes.
const MAX_DESCENT: f32 = 2.0;

pub(super) struct Slide<'a, 's> {
    pub around: Surroundings<'a, 's>,
    pub body: &'a Collider,
    pub pos: Vec2,
    pub up: Vec2,
    pub slop: f32,
    vel_px_s: Vec2,
    pub footing: Option<Footing>,
    pub wall: Option<(Row, Vec2)>,
    has_ceiling: bool,
}

impl<'a, 's> Slide<'a, 's> {
    #[inline]
    pub fn new(scene: Scene<'a>, row: Row, world_up: Vec2, nearby: &'s mut Nearby<'a>) -> Self {
        let around = Surroundings::new(scene, row, nearby);
        let body = around.body;
        let (pos, vel_px_s, footing) = (body.pos, body.vel_px_s, body.footing);
        let (up, slop) = (body.up(world_up), slop_at(pos));
        Self { around, body, pos, up, slop, vel_px_s, footing, wall: None, has_ceiling: false }
    }

    #[inline]
    fn outcome(self, is_buried: bool) -> Outcome {
        let Self { pos, vel_px_s, footing, wall, has_ceiling, .. } = self;
        Outcome { pos, vel_px_s, footing, wall, has_ceiling, is_buried }
    }

    #[inline]
    pub fn shape(&self) -> Placed<'a> {
        self.body.form.at(self.pos)
    }

    #[inline]
    pub fn run(mut self, touches: &mut Vec<Pair>, woken: &mut Vec<Row>) -> Outcome {
        let (carry, intent) = (self.body.carry, self.body.intent);
        let is_alone =
            intent.abs().max(carry.abs()).max_element() <= MAX_GATHERED_PX && self.around.gather(self.region());
        if is_alone && self.footing.is_none() {
            self.pos = self.pos + carry + intent;
            return self.outcome(false);
        }
        let touches = &mut Touches::after(touches);
        if let Some(floor) = self.around.only().filter(|floor| self.is_strolling_on(floor)) {
            self.pos += intent;
            self.stand_on(Vec2::NEG_Y, &floor);
            self.touch(touches, &floor, Vec2::NEG_Y, 1.0);
            return self.outcome(false);
        }
        self.shove(carry);
        let is_buried = !self.leave_overlaps(touches);
        if is_buried {
            (self.vel_px_s, self.footing) = (Vec2::ZERO, None);
        } else {
            self.advance(intent, touches);
        }
        self.note_neighbours(touches, woken);
        self.outcome(is_buried)
    }

    /// The commonest tick of all, which needs no cast: it ends well within the top of the still box that it began on.
    #[inline]
    fn is_strolling_on(&self, floor: &Piece) -> bool {
        let (own, top) = (self.shape().bounds, floor.placed.bounds);
        let is_still = self.body.carry == Vec2::ZERO
            && floor.body.is_none_or(|body| !body.is_dynamic() && body.travel == Vec2::ZERO);
        self.footing.is_some_and(|footing| (footing.row, footing.normal) == (floor.row, Vec2::NEG_Y))
            && (self.up, own.max.y) == (Vec2::NEG_Y, top.min.y)
            && (top.min.x..top.max.x).contains(&(own.center().x + self.body.intent.x))
            && floor.placed.hull.is_none()
            && floor.is_solid_towards(Vec2::NEG_Y)
            && is_still
    }

    /// Where the tick is likely to take the mover, with room to feel for what it then touches.
    #[inline]
    fn region(&self) -> Aabb {
        let [mut from, mut to] = self.body.planned_offsets();
        if let Some(footing) = self.footing {
            let rise = if footing.normal == self.up { 0.0 } else { self.body.intent.abs().element_sum() };
            let (above, below) = (self.up * rise, self.up * -(rise + LIP_PX));
            (from, to) = (from + above.min(below), to + above.max(below));
        }
        let bounds = self.shape().bounds;
        Aabb { min: bounds.min + from, max: bounds.max + to }
    }

    /// Goes as far along `delta` as a hit allows.
    #[inline]
    pub fn go_to(&mut self, delta: Vec2, t: f32, normal: Vec2, piece: &Piece) {
        self.pos += delta * t;
        // Against a box, rounding is taken out, so a body rests at exactly its half height above a floor.
        let shape = self.shape();
        if piece.placed.hull.is_none() && normal.abs().min_element() == 0.0 {
            let (own, theirs) = (self.body.form.bounds, piece.placed.bounds);
            let flush = Vec2::select(normal.cmplt(Vec2::ZERO), theirs.min - own.max, theirs.max - own.min);
            let flush = Vec2::select(normal.cmpeq(Vec2::ZERO), self.pos, flush);
            if shape.hull.is_none_or(|_| piece.mover().is_none()) && (flush - self.pos).dot(normal).abs() <= self.slop {
                self.pos = flush;
            }
        }
    }

    /// Moves without changing the velocity, sliding along walls.
    #[inline]
    pub fn shove(&mut self, mut delta: Vec2) {
        for _ in 0..MAX_LEGS {
            if delta == Vec2::ZERO {
                return;
            }
            let Some((toi, piece)) = self.cast(self.pos, delta, Leg::Shoved) else { return self.pos += delta };
            self.go_to(delta, toi.t.max(0.0), toi.normal, &piece);
            delta = delta.reject_from_normalized(toi.normal) * (1.0 - toi.t.max(0.0));
        }
    }

    pub fn is_floor(&self, normal: Vec2, piece: &Piece) -> bool {
        let is_steady =
            |other: &Collider| other.footing.is_some() || other.is_asleep || other.is_weightless || other.is_rigid;
        normal.dot(self.up) >= self.body.gait.floor_cos
            && piece.mover().is_none_or(|other| is_steady(other) && !self.body.is_projectile())
    }

    #[inline]
    pub fn stand_on(&mut self, normal: Vec2, piece: &Piece) {
        let (anchor, friction) = match piece.body {
            Some(floor) => (floor.pos + floor.carry, floor.friction),
            None => self.around.scene.tiles.find(piece.row).map_or((Vec2::ZERO, 0.0), |map| (map.pos, map.friction)),
        };
        let (row, uid, is_one_way) = (piece.row, piece.uid, piece.is_one_way());
        let span_x = match piece.placed.hull {
            Some(_) if self.body.is_controlled => [self.shape().contact_point(&piece.placed, normal).x; 2],
            _ => [piece.placed.bounds.min.x, piece.placed.bounds.max.x],
        };
        self.footing = Some(Footing { row, uid, anchor, normal, friction, is_one_way, span_x });
        self.vel_px_s = self.level(self.vel_px_s);
    }

    #[inline]
    pub fn level(&self, v: Vec2) -> Vec2 {
        self.up.perp() * v.dot(self.up.perp())
    }

    /// A level motion, taken along the floor. It keeps its level speed up to 45°, and its vertical speed past that.
    #[inline]
    fn along_floor(&self, level: Vec2) -> Vec2 {
        let Some(Footing { normal, .. }) = self.footing.filter(|footing| footing.normal != self.up) else {
            return level;
        };
        let (flatness, lean) = (normal.dot(self.up), normal.dot(self.up.perp()));
        (level * flatness - self.up * level.dot(normal)) / flatness.max(lean.abs())
    }

    /// What is left of a motion against a surface that is not a floor. It never climbs more than it meant to,
    /// and pushing into a steep slope does not hold up a fall.
    pub fn along_wall(&self, motion: Vec2, normal: Vec2) -> Vec2 {
        let rise = motion.dot(self.up);
        let leans_in = rise < 0.0 && normal.dot(self.up) > 0.0 && self.level(motion).dot(normal) < 0.0;
        let motion = if leans_in { self.up * rise } else { motion };
        let slid = motion - normal * motion.dot(normal).min(0.0);
        if normal.dot(self.up) > 0.0 && slid.dot(self.up) > rise.max(0.0) { self.up * rise.max(0.0) } else { slid }
    }

    fn advance(&mut self, intent: Vec2, touches: &mut Touches) {
        let (start, mut left, mut last_wall) = (self.pos, intent, Vec2::ZERO);
        for index in 0..MAX_LEGS {
            let delta = self.along_floor(left);
            if delta == Vec2::ZERO && !(index == 0 && self.body.is_projectile()) {
                break;
            }
            let leg = if index == 0 { Leg::First } else { Leg::Later };
            let Some((toi, piece)) = self.cast(self.pos, delta, leg) else {
                self.pos += delta;
                break;
            };
            let (t, normal) = (toi.t.max(0.0), toi.normal);
            self.go_to(delta, t, normal, &piece);
            left *= 1.0 - t;
            let is_floor = self.is_floor(normal, &piece);
            if !is_floor {
                let may_pass = self.footing.is_some() || self.body.gait.corner_px > 0.0;
                if let Some(rest) = may_pass.then(|| self.get_past(left, normal, &piece)).flatten() {
                    left = rest;
                    continue;
                }
                self.note_bump(normal, &piece);
            }
            self.touch(touches, &piece, normal, t);
            let closing_px_s = -self.vel_px_s.dot(normal);
            if self.body.restitution > 0.0 && closing_px_s > IMPACT_PX_S && piece.mover().is_none() {
                self.vel_px_s += normal * closing_px_s * (1.0 + self.body.restitution.min(1.0));
                self.footing = self.footing.filter(|_| self.vel_px_s.dot(self.up) <= 0.0);
                break;
            } else if is_floor {
                self.stand_on(normal, &piece);
                left = self.level(left);
            } else {
                // In a corner, sliding along one side leads back into the other.
                let is_stopped = self.footing.is_some() || self.along_wall(left, normal).dot(last_wall) < -1e-4;
                if is_stopped && self.footing.is_none() && left.dot(self.up) < 0.0 {
                    self.stand_if_wedged();
                    // Only its push to the side held it, in a gap that it just fits.
                    if self.footing.is_none() && self.level(left) != Vec2::ZERO && index + 2 < MAX_LEGS {
                        (left, last_wall) = (self.up * left.dot(self.up), Vec2::ZERO);
                        self.vel_px_s = self.up * self.vel_px_s.dot(self.up);
                        continue;
                    }
                }
                if piece.mover().is_none() {
                    self.vel_px_s = if is_stopped { Vec2::ZERO } else { self.along_wall(self.vel_px_s, normal) };
                }
                left = if is_stopped { Vec2::ZERO } else { self.along_wall(left, normal) };
                last_wall = if piece.mover().is_none() { normal } else { Vec2::ZERO };
            }
            // A shot ends its tick where it struck, which is where the game wants to show the hit.
            if self.body.is_projectile() && (t > 0.0 || piece.mover().is_some()) {
                break;
            }
        }
        if self.footing.is_some() {
            self.follow_floor(self.pos - start, touches);
        }
    }

    #[inline]
    fn note_bump(&mut self, normal: Vec2, piece: &Piece) {
        let is_ceiling = normal.dot(self.up) < -CEILING_COS;
        self.has_ceiling |= is_ceiling;
        // A ceiling that slopes down to stop a walker is its wall too.
        if !is_ceiling || self.footing.is_some() || self.body.is_guided {
            self.wall.get_or_insert((piece.row, normal));
        }
    }

    /// Keeps a walker on a floor that falls away, over a crest or down a slope.
    #[inline]
    fn follow_floor(&mut self, moved: Vec2, touches: &mut Touches) {
        let Gait { floor_cos, snap_px, .. } = self.body.gait;
        let steepest = (1.0 - floor_cos * floor_cos).sqrt() / floor_cos;
        let descent = moved.dot(self.up.perp()).abs() * steepest.min(MAX_DESCENT) + moved.dot(self.up).max(0.0);
        // The floor is nearly always right there, and the short cast stays within what was gathered.
        let found = [LIP_PX, (LIP_PX + descent.min(MAX_GATHERED_PX)).max(snap_px + self.slop)]
            .into_iter()
            .find_map(|reach| Some((reach, self.cast(self.pos, -self.up * reach, Leg::Later)?)));
        match found.filter(|(_, (toi, piece))| self.is_floor(toi.normal, piece)) {
            Some((reach, (toi, piece))) => {
                // Rounding is left alone, or an idle body would never be quite still.
                let is_flush = (toi.t * reach * toi.normal.dot(self.up)).abs() < self.slop / 4.0;
                self.go_to(-self.up * reach, if is_flush { 0.0 } else { toi.t }, toi.normal, &piece);
                self.stand_on(toi.normal, &piece);
                self.touch(touches, &piece, toi.normal, 1.0);
            }
            None => {
                (self.footing, self.vel_px_s) = (None, self.level(self.vel_px_s));
                if found.is_some_and(|(_, (toi, _))| !self.roll_off_step(toi.normal)) {
                    self.stand_if_wedged();
                }
            }
        }
    }
}
