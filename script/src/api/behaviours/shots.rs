//! Projectiles and lifetimes.

use sente_action::behaviours::{Aim, Flight, OnWall};
use sente_kernel::clock::{TICK_S, TICKS_PER_S};
use sente_kernel::{Rotation, Row, Vec2, error};

use super::options::{Given, for_options, is_off};
use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Host, Selection};

const ON_WALL: [(&str, OnWall); 3] = [("expire", OnWall::Expire), ("stop", OnWall::Stop), ("slide", OnWall::Slide)];

pub(super) fn flight_from(host: &mut Host, options: &Value) -> Result<Option<Flight>> {
    let mut flight = Flight::default();
    flight.bounciness = 1.0;
    for_options(host, options, "projectile", |host, given| {
        match given.name {
            "angle" | "direction" | "target" if given.value.is_nullish() => {}
            "angle" => flight.aim = Some(Aim::Along(from_degrees(given.number()?))),
            "direction" => flight.aim = Some(Aim::Along(direction_from(host, given.value)?)),
            "target" => {
                let point = host.point(given.value)?;
                flight.aim.get_or_insert(Aim::At(point));
                if given.value.is_string() || Selection::of(given.value).is_some() {
                    let row = host.target_row(given.value)?;
                    flight.target = Some(host.world.core.nodes.slots.id(row));
                }
            }
            "speed" => flight.speed_px_s = given.some_amount()?,
            "gravity" => flight.gravity_px_s2 = gravity_from(host, &given)?,
            "homing" => {
                let degrees = given.value.is_truthy().then(|| given.limit()).transpose()?;
                let turn = |degrees: f32| (degrees / TICKS_PER_S as f32).min(180.0).to_radians();
                flight.homing_turn = degrees.map(turn).map(Rotation::from_angle);
            }
            "bounces" => flight.n_bounces = given.count()?,
            "bounciness" => flight.bounciness = given.amount()?.min(1.0),
            "range" => flight.range_px = Some(given.limit()?).filter(|px| px.is_finite()),
            "onWall" => flight.on_wall = given.choice(&ON_WALL)?,
            "rotate" => flight.rotates = given.is_on(),
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    if flight.homing_turn.is_some() && flight.target.is_none() {
        return Err(error!(MissingTarget, "a homing projectile needs a node as its target").into());
    }
    Ok((!is_off(options)).then_some(flight))
}

/// Rounding is dropped, so that a shot along an axis stays on it.
fn from_degrees(degrees: f32) -> Vec2 {
    Rotation::from_angle((degrees % 360.0).to_radians()).apply(Vec2::X).map(|v| if v.abs() < 1e-6 { 0.0 } else { v })
}

fn direction_from(host: &mut Host, value: &Value) -> Result<Vec2> {
    let direction =
        if value.is_object() { host.point(value)? } else { Vec2::X * Given { name: "direction", value }.number()? };
    direction.try_normalize().ok_or_else(|| error!(BadArgument, "a direction cannot be zero").into())
}

fn gravity_from(host: &mut Host, given: &Given) -> Result<Vec2> {
    match given.value.as_bool() {
        _ if !given.is_on() && given.value.as_f64().is_none() => Ok(Vec2::ZERO),
        Some(_) => Ok(host.world.physics.gravity().px_s2),
        None if given.value.is_object() => host.point(given.value),
        None => Ok(Vec2::Y * given.number()?),
    }
}

pub(super) fn set_flight(host: &mut Host, row: Row, flight: Option<Flight>) -> Result<()> {
    let world = &mut host.world;
    let (flights, colliders, nodes) = (&mut world.action.flights, &mut world.physics.colliders, &mut world.core.nodes);
    match flight {
        _ if !nodes.slots.is_live(row) => {}
        Some(flight) => flights.launch(colliders, nodes, row, flight),
        None => flights.cancel(colliders, nodes, row),
    }
    Ok(())
}

pub(super) fn is_flying(host: &mut Host, row: Row) -> Result {
    Ok(host.world.action.flights.contains(row).into())
}

/// In ticks. None is for ever.
pub(super) fn lifetime_from(host: &mut Host, given: &Value) -> Result<Option<u32>> {
    if is_off(given) {
        return Ok(None);
    }
    let n_ticks = match given.is_object() {
        true => {
            let value = &host.get(given, atom!("ticks"))?;
            if value.is_nullish() {
                return Err(error!(BadArgument, "a lifetime is a number of milliseconds or {{ticks}}").into());
            }
            Given { name: "ticks", value }.limit()?.ceil() as u32
        }
        false => sente_action::ticks(Given { name: "lifetime", value: given }.limit()?),
    };
    Ok((n_ticks < u32::MAX).then_some(n_ticks))
}

pub(super) fn set_lifetime(host: &mut Host, row: Row, n_ticks: Option<u32>) -> Result<()> {
    if host.world.core.nodes.slots.is_live(row) {
        host.world.action.lifetimes.set(row, n_ticks);
    }
    Ok(())
}

pub(super) fn ms_left(host: &mut Host, row: Row) -> Result {
    let ms = |n_ticks| f64::from(n_ticks) * 1000.0 * TICK_S;
    Ok(host.world.action.lifetimes.n_ticks_left(row).map_or(Value::NULL, |n_ticks| ms(n_ticks).into()))
}

pub(super) fn lifetime(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        return host.first(call)?.map_or(Ok(Value::NULL), |row| ms_left(host, row));
    }
    super::start(host, call, lifetime_from, set_lifetime)
}
