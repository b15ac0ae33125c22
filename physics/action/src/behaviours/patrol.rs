//! Going to and fro.

use std::sync::Arc;

use glam::Vec2;
use sente_kernel::clock::TICKS_PER_S;
use serde::{Deserialize, Serialize};

use super::Walker;
use crate::Notice;

/// Hemmed in on both sides, it stands this long between turns.
const MIN_TICKS_BETWEEN_TURNS: u8 = 10;
const ARRIVED_PX: f32 = 0.05;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Route {
    /// In x, as far as edges and walls let it.
    Open,
    /// This far to each side of where its first tick finds it.
    Around(f32),
    /// From the lesser x to the greater.
    Between([f32; 2]),
    /// Never empty.
    Waypoints { points: Arc<[Vec2]>, loops: bool },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Turn {
    Edge,
    Wall,
    Range,
    /// The one that it has reached.
    Waypoint(u32),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Patrol {
    pub route: Route,
    /// None is the node's own.
    pub speed_px_s: Option<f32>,
    /// 1 or −1: in x, or along the waypoints.
    pub direction: f32,
    pub turns_at_edges: bool,
    pub turns_at_walls: bool,
    /// How long it stands before each turn.
    pub wait_ticks: u32,
    pub flips: bool,
    waypoint: u32,
    /// The way to that waypoint when it set out, or zero before then.
    leg: Vec2,
    n_ticks_to_wait: u32,
    n_ticks_until_turn: u8,
}

impl Default for Patrol {
    fn default() -> Self {
        Self {
            route: Route::Open,
            speed_px_s: None,
            direction: 1.0,
            turns_at_edges: true,
            turns_at_walls: true,
            wait_ticks: 0,
            flips: true,
            waypoint: 0,
            leg: Vec2::ZERO,
            n_ticks_to_wait: 0,
            n_ticks_until_turn: 0,
        }
    }
}

impl Patrol {
    #[inline]
    pub(crate) fn wish(&mut self, walker: &Walker, notice: &mut Option<Notice>) -> Vec2 {
        self.n_ticks_until_turn = self.n_ticks_until_turn.saturating_sub(1);
        if self.n_ticks_to_wait > 0 {
            self.n_ticks_to_wait -= 1;
            return Vec2::ZERO;
        }
        let turn = match self.go_on(walker) {
            Ok(wish_px_s) => return wish_px_s,
            Err(Turn::Edge | Turn::Wall) if self.n_ticks_until_turn > 0 => return Vec2::ZERO,
            Err(turn) => turn,
        };
        let before = (self.direction, self.waypoint, self.leg);
        self.turn_round(turn);
        let next = self.go_on(walker);
        if matches!((turn, next), (Turn::Edge | Turn::Range, Err(Turn::Edge | Turn::Range))) {
            // There is no room to go either way.
            (self.direction, self.waypoint, self.leg) = before;
            self.n_ticks_until_turn = MIN_TICKS_BETWEEN_TURNS;
            return Vec2::ZERO;
        }
        let is_alone = matches!(&self.route, Route::Waypoints { points, .. } if points.len() == 1);
        if !is_alone {
            *notice = Some(Notice::Turn { direction: self.direction, turn });
        }
        (self.n_ticks_until_turn, self.n_ticks_to_wait) = (MIN_TICKS_BETWEEN_TURNS, self.wait_ticks.saturating_sub(1));
        next.ok().filter(|_| self.wait_ticks == 0).unwrap_or_default()
    }

    /// The velocity that takes it on, or why it cannot go on.
    #[inline]
    fn go_on(&mut self, walker: &Walker) -> Result<Vec2, Turn> {
        let (direction, left_px) = match self.route {
            Route::Open => (Vec2::X * self.direction, f32::INFINITY),
            _ => self.way_on(walker)?,
        };
        let wish_px_s = direction * self.speed_px_s.unwrap_or(walker.speed_px_s).min(left_px * TICKS_PER_S as f32);
        if self.turns_at_walls && walker.blocker(direction).is_some() {
            Err(Turn::Wall)
        } else if self.turns_at_edges && walker.is_at_edge(wish_px_s.x) {
            Err(Turn::Edge)
        } else {
            Ok(wish_px_s)
        }
    }

    /// The direction of the next turning point, and how far that is.
    fn way_on(&mut self, walker: &Walker) -> Result<(Vec2, f32), Turn> {
        // Rounding grows with the distance from the origin.
        let arrived_px = ARRIVED_PX.max(walker.pos.abs().max_element() * 2e-7);
        if let Route::Around(px) = self.route {
            self.route = Route::Between([walker.pos.x - px, walker.pos.x + px]);
        }
        match &self.route {
            Route::Waypoints { points, .. } => {
                let way = walker.way_to(points[self.waypoint as usize]);
                let (direction, px) = way.normalize_and_length();
                if self.leg == Vec2::ZERO {
                    self.leg = direction;
                }
                // One that accelerates may go past.
                let has_arrived = px <= arrived_px || way.dot(self.leg) <= 0.0;
                if has_arrived { Err(Turn::Waypoint(self.waypoint)) } else { Ok((direction, px)) }
            }
            &Route::Between([from, to]) => {
                match if self.direction < 0.0 { walker.pos.x - from } else { to - walker.pos.x } {
                    px if px <= arrived_px => Err(Turn::Range),
                    px => Ok((Vec2::X * self.direction, px)),
                }
            }
            Route::Open | Route::Around(_) => Ok((Vec2::X * self.direction, f32::INFINITY)),
        }
    }

    fn turn_round(&mut self, turn: Turn) {
        let Route::Waypoints { points, loops } = &self.route else { return self.direction = -self.direction };
        let (n_points, here) = (points.len() as i64, i64::from(self.waypoint));
        let is_last = !loops && !(0..n_points).contains(&(here + self.direction as i64));
        if is_last || !matches!(turn, Turn::Waypoint(_)) {
            self.direction = -self.direction;
        }
        let next = here + self.direction as i64;
        self.waypoint = if *loops { next.rem_euclid(n_points) } else { next.clamp(0, n_points - 1) } as u32;
        self.leg = Vec2::ZERO;
    }
}
