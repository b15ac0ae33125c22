//! Patrols and chases.

use sente_action::behaviours::{Chase, Patrol, Route};
use sente_action::controller::Controller;
use sente_kernel::{Row, error};
use sente_physics::BodyKind;

use super::options::{Given, for_options, is_off};
use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Host, Selection, coordinate};

const MAX_WAYPOINTS: usize = 4096;
/// A target is lost at this many times the range that it was spotted at, so that a chase does not flicker.
const LOSE_FACTOR: f32 = 1.25;

pub(super) fn patrol_from(host: &mut Host, options: &Value) -> Result<Option<Patrol>> {
    let (mut patrol, mut loops) = (Patrol::default(), false);
    for_options(host, options, "patrol", |host, given| {
        match given.name {
            "speed" => patrol.speed_px_s = given.some_amount()?,
            "direction" => patrol.direction = if given.number()? < 0.0 { -1.0 } else { 1.0 },
            "edges" => patrol.turns_at_edges = given.is_on(),
            "walls" => patrol.turns_at_walls = given.is_on(),
            "wait" => patrol.wait_ticks = given.ticks()?,
            "flip" => patrol.flips = given.is_on(),
            "loop" => loops = given.is_on(),
            "range" | "waypoints" if given.value.is_nullish() => {}
            "range" | "waypoints" if !matches!(patrol.route, Route::Open) => {
                return Err(error!(BadArgument, "a patrol has a range or waypoints, not both").into());
            }
            "range" => patrol.route = range_from(host, &given)?,
            "waypoints" => patrol.route = waypoints_from(host, given.value)?,
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    if let Route::Waypoints { loops: route_loops, .. } = &mut patrol.route {
        *route_loops = loops;
    }
    Ok((!is_off(options)).then_some(patrol))
}

fn range_from(host: &mut Host, given: &Given) -> Result<Route> {
    if !given.value.is_array() {
        return given.amount().map(Route::Around);
    }
    let mut end = |index: usize| coordinate(&host.get_by(given.value, index.into())?, "an end of the range");
    let (a, b) = (end(0)?, end(1)?);
    Ok(Route::Between([a.min(b), a.max(b)]))
}

fn waypoints_from(host: &mut Host, list: &Value) -> Result<Route> {
    match host.len_of(list)? {
        0 => Err(error!(BadArgument, "a patrol needs at least one waypoint").into()),
        len @ ..=MAX_WAYPOINTS => {
            let points = (0..len).map(|index| host.get_by(list, index.into()).and_then(|point| host.point(&point)));
            Ok(Route::Waypoints { points: points.collect::<Result<_>>()?, loops: false })
        }
        len => Err(error!(Limit, "a patrol has at most {MAX_WAYPOINTS} waypoints, not {len}").into()),
    }
}

/// `first` is the target, or else the options with the target in them.
pub(super) fn chase_from(host: &mut Host, first: &Value, options: &Value) -> Result<Option<Chase>> {
    if is_off(first) {
        return Ok(None);
    }
    let (target, options) = match first.is_object() && !first.is_array() && Selection::of(first).is_none() {
        true => (host.get(first, atom!("target"))?, first),
        false => (first.clone(), options),
    };
    let row = host.live_target_row(&target)?;
    let (mut chase, mut lose_px) = (Chase::new(host.world.core.nodes.slots.owner(row)), None);
    for_options(host, options, "chase", |_, given| {
        match given.name {
            "target" => {}
            "speed" => chase.speed_px_s = given.some_amount()?,
            "range" => chase.spot_px = given.limit()?,
            "loseRange" => lose_px = Some(given.limit()?),
            "stopDistance" => chase.stop_px = given.amount()?,
            "sight" => chase.needs_sight = given.is_on(),
            "edges" => chase.stops_at_edges = given.is_on(),
            "jump" => chase.jumps_at_walls = given.is_on(),
            "flip" => chase.flips = given.is_on(),
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    chase.lose_px = lose_px.unwrap_or(chase.spot_px * LOSE_FACTOR).max(chase.spot_px);
    Ok(Some(chase))
}

pub(super) fn chase(host: &mut Host, call: &Call) -> Result {
    let chase = chase_from(host, &call[0], &call[1])?;
    host.write_each(call, |host, row| set_chase(host, row, chase.clone()))
}

impl Host {
    /// Starts or stops something that drives a node's controller. A wall that is driven becomes kinematic.
    pub(crate) fn drive(&mut self, row: Row, starts: bool, edit: impl FnOnce(&mut Controller)) -> Result<()> {
        let world = &mut self.world;
        let (controllers, colliders) = (&mut world.action.controllers, &mut world.physics.colliders);
        let nodes = &mut world.core.nodes;
        if nodes.slots.is_live(row) && (starts || controllers.get(row).is_some()) {
            if starts && colliders.get(row).is_some_and(|body| body.declared_kind() == Some(BodyKind::Static)) {
                colliders.set_kind(nodes, row, Some(BodyKind::Kinematic));
            }
            edit(controllers.edit(colliders, nodes, row));
            if !starts {
                controllers.drop_if_unused(colliders, nodes, row);
            }
        }
        Ok(())
    }
}

pub(super) fn set_patrol(host: &mut Host, row: Row, patrol: Option<Patrol>, given: &Value) -> Result<()> {
    host.remember(row, "patrol", given);
    host.drive(row, patrol.is_some(), |controller| controller.patrol = patrol)
}

pub(super) fn set_chase(host: &mut Host, row: Row, chase: Option<Chase>) -> Result<()> {
    host.drive(row, chase.is_some(), |controller| controller.chase = chase.map(Box::new))
}

pub(super) fn is_patrolling(host: &mut Host, row: Row) -> Result {
    Ok(host.world.action.controllers.get(row).is_some_and(|controller| controller.patrol.is_some()).into())
}

pub(super) fn is_chasing(host: &mut Host, row: Row) -> Result {
    Ok(host.world.action.controllers.get(row).is_some_and(|controller| controller.chase.is_some()).into())
}
