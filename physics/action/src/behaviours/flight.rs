//! Projectiles. A flight keeps no velocity of its own: it bends the body's, and physics sweeps the body along.

use glam::Vec2;
use sente_jobs::Jobs;
use sente_kernel::nodes::{Motion, Processing};
use sente_kernel::{NodeId, Nodes, Rotation, Row, Store};
use sente_physics::{Arrival, BodyKind, Colliders};
use serde::{Deserialize, Serialize};

use crate::controller::{DT_S, is_dead};
use crate::{Event, Expiry, Notice};

const DEFAULT_SPEED_PX_S: f32 = 400.0;
const FLIGHTS_PER_CHUNK: usize = 2048;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub enum Aim {
    /// The way that the node is turned, unless it is moving already.
    #[default]
    Ahead,
    /// Of length 1.
    Along(Vec2),
    At(Vec2),
}

/// What a strike does once the bounces are used up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum OnWall {
    #[default]
    Expire,
    Stop,
    Slide,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Flight {
    /// Until its first tick, by when its position is known whatever the order of its attributes.
    pub aim: Option<Aim>,
    /// None is the node's own.
    pub speed_px_s: Option<f32>,
    pub gravity_px_s2: Vec2,
    pub target: Option<NodeId>,
    /// The most that it turns towards the target on one tick.
    pub homing_turn: Option<Rotation>,
    pub n_bounces: u32,
    /// The share of its speed into a wall that a bounce keeps.
    pub bounciness: f32,
    pub range_px: Option<f32>,
    pub on_wall: OnWall,
    /// Whether the node is turned to point the way that it goes.
    pub rotates: bool,
    flown_px: f32,
    is_over: bool,
    #[serde(skip)]
    new_vel_px_s: Option<Vec2>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Flights(Store<Flight>);

impl Flight {
    fn speed_px_s(&self, nodes: &Nodes, row: Row) -> f32 {
        let own = Some(nodes.stats[row].speed as f32).filter(|&speed| speed != 0.0);
        self.speed_px_s.or(own).unwrap_or(DEFAULT_SPEED_PX_S)
    }

    /// Most shots fly straight, and are not even looked at.
    #[inline]
    fn is_straight(&self) -> bool {
        (self.aim.is_none() && self.homing_turn.is_none() && self.range_px.is_none())
            && (self.gravity_px_s2 == Vec2::ZERO && !self.rotates)
    }

    fn bend(&mut self, nodes: &Nodes, row: Row, mut vel_px_s: Vec2) -> Vec2 {
        let pos = nodes.pos(row);
        self.target = self.target.filter(|&id| nodes.slots.live_row(id).is_some_and(|row| !is_dead(nodes, row)));
        let target_pos = self.target.map(|id| nodes.pos(id.row));
        if let Some(aim) = self.aim.take().filter(|_| vel_px_s == Vec2::ZERO) {
            let pose = nodes.pose(row);
            let ahead = pose.rotation.apply(Vec2::X * pose.scale.x.signum());
            vel_px_s = self.speed_px_s(nodes, row)
                * match aim {
                    Aim::Ahead => ahead,
                    Aim::Along(direction) => direction,
                    Aim::At(point) => (target_pos.unwrap_or(point) - pos).normalize_or(ahead),
                };
        }
        if let Some((turn, wanted)) = self.homing_turn.zip(target_pos.and_then(|to| (to - pos).try_normalize())) {
            let speed_px_s = vel_px_s.length();
            vel_px_s = match vel_px_s.perp_dot(wanted) {
                _ if vel_px_s.dot(wanted) >= turn.cos * speed_px_s => wanted * speed_px_s,
                ..0.0 => turn.inverse().apply(vel_px_s),
                _ => turn.apply(vel_px_s),
            };
        }
        vel_px_s += self.gravity_px_s2 * DT_S;
        if let Some(range_px) = self.range_px {
            // The last step is cut short, so that nothing out of range is hit.
            let (step_px, left_px) = (vel_px_s.length() * DT_S, range_px - self.flown_px);
            self.flown_px += step_px;
            self.is_over = step_px >= left_px - 1e-3;
            if self.is_over && step_px > left_px {
                vel_px_s *= left_px.max(0.0) / step_px.max(f32::MIN_POSITIVE);
            }
        }
        vel_px_s
    }
}

impl Flights {
    pub fn contains(&self, row: Row) -> bool {
        self.0.contains(row)
    }

    /// Makes a live node a projectile, with a body if it has none.
    pub fn launch(&mut self, colliders: &mut Colliders, nodes: &mut Nodes, row: Row, mut flight: Flight) {
        if colliders.body(row).is_none_or(|body| !body.is_dynamic()) {
            colliders.set_kind(nodes, row, Some(BodyKind::Dynamic));
        }
        let body = colliders.edit(nodes, row);
        (body.is_bullet, body.is_weightless, body.is_guided) = (true, true, true);
        match *flight.aim.get_or_insert_default() {
            Aim::Ahead => {}
            Aim::Along(direction) if flight.speed_px_s.is_some() => {
                colliders.set_velocity(row, direction * flight.speed_px_s(nodes, row));
                flight.aim = None;
            }
            Aim::Along(_) | Aim::At(_) => colliders.set_velocity(row, Vec2::ZERO),
        }
        self.0.insert(row, flight);
    }

    /// Leaves a plain bullet, with the velocity that it has.
    pub fn cancel(&mut self, colliders: &mut Colliders, nodes: &mut Nodes, row: Row) {
        if self.0.remove(row).is_some() {
            colliders.edit(nodes, row).is_guided = false;
        }
    }

    /// Call after sending a shot back. Its range starts again, and it homes on another target or on none.
    pub fn reflect(&mut self, row: Row, target: Option<NodeId>) {
        if let Some(flight) = self.0.get_mut(row) {
            (flight.target, flight.flown_px, flight.is_over, flight.aim) = (target, 0.0, false, None);
        }
    }

    /// Whether it has struck or run out of range, and has not been launched or reflected since.
    pub fn is_over(&self, row: Row) -> bool {
        self.0.get(row).is_some_and(|flight| flight.is_over)
    }

    pub(crate) fn remove_node(&mut self, row: Row) {
        self.0.remove(row);
    }

    pub(crate) fn steer(&mut self, colliders: &mut Colliders, nodes: &mut Nodes, events: &mut Vec<Event>, jobs: &Jobs) {
        let ((rows, flights), bodies, seen) = (self.0.split_mut(), &*colliders, &*nodes);
        jobs.for_chunks(flights, FLIGHTS_PER_CHUNK, |first, flights| {
            for (flight, &row) in flights.iter_mut().zip(&rows[first..]).filter(|(flight, _)| !flight.is_straight()) {
                let body = bodies.body(row).filter(|_| seen.processes(row, Processing::FIXED));
                flight.new_vel_px_s = body.map(|body| flight.bend(seen, row, body.velocity()));
            }
        });
        events.reserve(self.0.len());
        for (row, flight) in self.0.iter_mut() {
            let Some(vel_px_s) = flight.new_vel_px_s.take() else { continue };
            colliders.set_velocity(row, vel_px_s);
            if flight.rotates && vel_px_s != Vec2::ZERO {
                point_along(nodes, row, vel_px_s);
            }
            if flight.is_over {
                events.push(Event { node: nodes.slots.owner(row), notice: Notice::Expire(Expiry::Range) });
            }
        }
    }

    /// Gives what the strike is to the game, if anything.
    pub(crate) fn strike(&mut self, colliders: &mut Colliders, strike: &Arrival) -> Option<Notice> {
        let &Arrival { row, other, normal, vel_px_s, .. } = strike;
        let flight = self.0.get_mut(row).filter(|flight| !flight.is_over)?;
        let is_wall = colliders.body(other).is_none_or(|body| !body.is_dynamic());
        if is_wall && flight.n_bounces > 0 {
            flight.n_bounces -= 1;
            colliders.set_velocity(row, vel_px_s - normal * vel_px_s.dot(normal).min(0.0) * (1.0 + flight.bounciness));
            return Some(Notice::Bounce { normal, n_left: flight.n_bounces });
        }
        match flight.on_wall {
            OnWall::Slide => None,
            OnWall::Stop => {
                colliders.set_velocity(row, Vec2::ZERO);
                self.0.remove(row);
                None
            }
            OnWall::Expire => {
                flight.is_over = true;
                Some(Notice::Expire(if is_wall { Expiry::Wall } else { Expiry::Body }))
            }
        }
    }
}

fn point_along(nodes: &mut Nodes, row: Row, vel_px_s: Vec2) {
    let pose = nodes.pose(row);
    let ahead = vel_px_s * pose.scale.x.signum();
    // A turn rebuilds the shape, so a shot that points the right way is left alone.
    let now = pose.rotation.apply(Vec2::X);
    if now.perp_dot(ahead).abs() > 1e-4 * now.dot(ahead) {
        nodes.transforms.set_angle(&nodes.tree, row, libm::atan2f(ahead.y, ahead.x), Motion::Teleport);
    }
}
