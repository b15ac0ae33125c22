//! Driving a controller from script, interrupting it, and reading it.

use sente_action::controller::{Buttons, Controller, Shove};
use sente_kernel::{Row, Vec2};

use super::bodies::read;
use super::controls::read_jump_force;
use crate::api::behaviours::options::for_options;
use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Host, Selection, coordinate, coordinate_or, number};

const KNOCKBACK_MS: f32 = 200.0;
const SHOVE_MS: f32 = 120.0;

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.methods(&[
        ("steer", steer),
        ("requestJump", request_jump),
        ("releaseJump", |host, call| {
            host.write_each(call, |host, row| host.drive(row, false, |it| it.is_jump_held = false))
        }),
        ("knockback", knockback),
        ("externalVelocity", external_velocity),
        ("controller", controller),
    ])?;
    api.internal(&[("suspendControls", suspend), ("resumeControls", resume), ("isSuspendedBy", is_suspended_by)])?;
    api.script("controller.js", include_str!("../../../js/controller.js"));
    Ok(())
}

fn steer(host: &mut Host, call: &Call) -> Result {
    let steer = match call[0].is_object() {
        true => Some(host.point(&call[0])?),
        false if call[0].is_nullish() && !call[0].is_undefined() => None,
        false => Some(Vec2::new(coordinate(&call[0], "x")?, coordinate_or(&call[1], "y", 0.0)?)),
    };
    let steer = steer.map(|steer| steer.clamp_length_max(1.0));
    host.write_each(call, |host, row| {
        // A crowd is steered on every tick, so this way reads nothing that is not in the cache already.
        if let Some(controller) = host.world.action.controllers.get_mut(row).filter(|_| steer.is_some()) {
            controller.steer = steer;
            return Ok(());
        }
        host.drive(row, steer.is_some(), |controller| controller.steer = steer)
    })
}

fn request_jump(host: &mut Host, call: &Call) -> Result {
    host.write_each(call, |host, row| {
        // A node that nothing drives yet stands where it is.
        let is_new = host.world.action.controllers.get(row).is_none();
        host.drive(row, true, |controller| {
            (controller.is_jump_requested, controller.is_jump_held) = (true, true);
            controller.steer = controller.steer.or(is_new.then_some(Vec2::ZERO));
        })?;
        read_jump_force(host, row)
    })
}

fn velocity_and_time(call: &Call, default_ms: f32) -> Result<(Vec2, f32)> {
    let vel_px_s = Vec2::new(coordinate(&call[0], "vx")?, coordinate_or(&call[1], "vy", 0.0)?);
    Ok((vel_px_s, coordinate_or(&call[2], "the time", default_ms)?))
}

fn knockback(host: &mut Host, call: &Call) -> Result {
    let (vel_px_s, duration_ms) = velocity_and_time(call, KNOCKBACK_MS)?;
    host.write_each(call, |host, row| {
        host.world.action.controllers.knockback(&mut host.world.physics.colliders, row, vel_px_s, duration_ms);
        Ok(())
    })
}

fn external_velocity(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        let shove = |host: &mut Host, row| host.world.action.controllers.interruptions.shoves.get(row).copied();
        let Some(Shove { vel_px_s, duration_ms, left_ms }) = host.read_first(call, shove)? else {
            return Ok(Value::NULL);
        };
        let fields =
            [(atom!("x"), vel_px_s.x), (atom!("y"), vel_px_s.y), (atom!("ms"), duration_ms), (atom!("left"), left_ms)];
        return Value::object(fields.map(|(key, number)| (key, number.into())));
    }
    let (vel_px_s, duration_ms) = velocity_and_time(call, SHOVE_MS)?;
    host.write_each(call, |host, row| {
        let shoves = &mut host.world.action.controllers.interruptions.shoves;
        shoves.remove(row);
        if duration_ms > 0.0 {
            shoves.insert(row, Shove { vel_px_s, duration_ms, left_ms: duration_ms });
        }
        Ok(())
    })
}

/// `(nodes, options)` gives the suspension's id.
fn suspend(host: &mut Host, call: &Call) -> Result {
    let (mut n_ticks, mut lifts_gravity) = (None, false);
    for_options(host, &call[1], "suspendControls", |_, given| {
        match given.name {
            "ms" => n_ticks = Some(sente_action::ticks(given.limit()?)).filter(|&n_ticks| n_ticks < u32::MAX),
            "gravity" => lifts_gravity = !given.is_on(),
            name => return Ok(name == "scope"),
        }
        Ok(true)
    })?;
    let (rows, world) = (live_rows(host, &call[0])?, &mut host.world);
    let interruptions = &mut world.action.controllers.interruptions;
    let id = interruptions.new_suspension();
    for row in rows {
        interruptions.suspend(&mut world.physics.colliders, row, id, n_ticks, lifts_gravity);
    }
    Ok(id.into())
}

fn live_rows(host: &mut Host, nodes: &Value) -> Result<Vec<Row>> {
    let selection: Selection = host.selection(nodes)?;
    Ok(selection.iter().filter_map(|&id| host.world.core.nodes.slots.live_row(id)).collect())
}

fn resume(host: &mut Host, call: &Call) -> Result {
    let id = number(&call[1], "the id")? as u64;
    for row in live_rows(host, &call[0])? {
        host.world.action.controllers.interruptions.resume(&mut host.world.physics.colliders, row, id);
    }
    Ok(Value::UNDEFINED)
}

fn is_suspended_by(host: &mut Host, call: &Call) -> Result {
    let (id, rows) = (number(&call[1], "the id")? as u64, live_rows(host, &call[0])?);
    Ok(rows.into_iter().any(|row| host.world.action.controllers.interruptions.is_suspended_by(row, id)).into())
}

fn controller(host: &mut Host, call: &Call) -> Result {
    let Some(row) = host.first(call)? else { return Ok(Value::NULL) };
    let controllers = &host.world.action.controllers;
    let Some(controller @ Controller { steer, chase, .. }) = controllers.get(row) else { return Ok(Value::NULL) };
    // Read afresh, since script runs before the controller does on a tick.
    let buttons =
        controllers.bindings(row).map_or_else(Buttons::default, |it| it.read(&host.world.core.input, host.reader));
    let (stick, facing) = (steer.unwrap_or(buttons.stick), controller.facing());
    let (bumps, is_on_floor) = read(host, row, |body| (*body.bumps(), body.footing().is_some()));
    let side = bumps.wall.map_or(0, |(_, normal)| i32::from(normal.x < -0.3) - i32::from(normal.x > 0.3));
    Value::object([
        (atom!("x"), stick.x.into()),
        (atom!("y"), stick.y.into()),
        (atom!("jumpPressed"), (buttons.is_jump_pressed || controller.is_jump_requested).into()),
        (atom!("jumpHeld"), (buttons.is_jump_held || controller.is_jump_held).into()),
        (atom!("facing"), Value::point(facing)?),
        (atom!("onFloor"), is_on_floor.into()),
        (atom!("onWall"), side.into()),
        (atom!("onCeiling"), bumps.has_ceiling.into()),
        (atom!("airJumps"), controller.n_air_jumps_left().into()),
        (atom!("knocked"), controllers.interruptions.is_knocked(row).into()),
        (atom!("suspended"), controllers.interruptions.is_suspended(row).into()),
        (atom!("chasing"), chase.as_ref().is_some_and(|chase| chase.has_target()).into()),
    ])
}
