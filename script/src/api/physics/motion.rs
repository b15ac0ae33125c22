//! Velocity, impulses and sleep.

use sente_action::controller::DEFAULT_JUMP_PX_S;
use sente_kernel::clock::{TICK_S, TICKS_PER_S};
use sente_kernel::input::Reader;
use sente_kernel::{Row, Vec2};
use sente_physics::{BodyKind, Collider};

use super::bodies::read;
use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Event, Host, coordinate, coordinate_or};

/// The impulse of one call of `applyForce`, for each unit of force.
const FORCE_TO_IMPULSE: f32 = 1.2;
const ARRIVED_PX: f32 = 1.0;

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.methods(&[
        ("velocity", velocity),
        ("moveAndSlide", velocity),
        ("stopAll", stop_all),
        ("applyImpulse", |host, call| push(host, call, 1.0)),
        ("applyForce", |host, call| push(host, call, FORCE_TO_IMPULSE)),
        ("mass", mass),
        ("angularVelocity", angular_velocity),
        ("pause", pause),
        ("wake", wake),
        ("sleeping", sleeping),
        ("jump", jump),
        ("moveTowards", move_towards),
    ])
}

fn velocity(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        return Value::point(host.read_first(call, |host, row| read(host, row, Collider::velocity))?);
    }
    let vel_px_s = host.xy(call)?;
    host.write_each(call, |host, row| {
        host.world.physics.colliders.set_velocity(row, vel_px_s);
        Ok(())
    })
}

fn stop_all(host: &mut Host, call: &Call) -> Result {
    host.write_each(call, |host, row| {
        host.world.physics.colliders.set_velocity(row, Vec2::ZERO);
        host.world.action.controllers.interruptions.stop(row);
        set_spin(host, row, 0.0)
    })
}

fn push(host: &mut Host, call: &Call, factor: f32) -> Result {
    let impulse = host.xy(call)? * factor;
    host.write_each(call, |host, row| {
        host.world.physics.apply_impulse(&mut host.world.core.nodes, &host.jobs, row, impulse);
        Ok(())
    })
}

fn mass(host: &mut Host, call: &Call) -> Result {
    Ok(host
        .read_first(call, |host, row| host.world.physics.mass_kg(&mut host.world.core.nodes, &host.jobs, row))?
        .into())
}

fn can_move(host: &Host, row: Row) -> bool {
    read(host, row, Collider::kind).is_some_and(|kind| kind != BodyKind::Static)
}

fn set_spin(host: &mut Host, row: Row, rad_s: f32) -> Result<()> {
    let changes = can_move(host, row) && read(host, row, |body| body.spin_rad_s) != rad_s;
    if changes { host.edit_collider(row, |body| body.spin_rad_s = rad_s) } else { Ok(()) }
}

fn angular_velocity(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        return Ok(host.read_first(call, |host, row| read(host, row, |body| body.spin_rad_s))?.into());
    }
    let rad_s = coordinate(&call[0], "the angular velocity")?;
    host.write_each(call, |host, row| set_spin(host, row, rad_s))
}

fn pause(host: &mut Host, call: &Call) -> Result {
    host.write_each(call, |host, row| {
        host.world.physics.freeze(&mut host.world.core.nodes, &host.jobs, row);
        Ok(())
    })
}

fn wake(host: &mut Host, call: &Call) -> Result {
    host.write_each(call, |host, row| {
        host.world.physics.colliders.wake(row);
        Ok(())
    })
}

fn sleeping(host: &mut Host, call: &Call) -> Result {
    Ok(host
        .read_first(call, |host, row| host.world.physics.is_asleep(&mut host.world.core.nodes, &host.jobs, row))?
        .into())
}

fn announce_jump(host: &mut Host, row: Row, speed_px_s: f32) -> Result<()> {
    host.emit(Event::on(row, "jump"), |_| Value::object([(atom!("force"), speed_px_s.into())]))
}

fn jump(host: &mut Host, call: &Call) -> Result {
    let speed_px_s = coordinate_or(&call[0], "the force", DEFAULT_JUMP_PX_S)?;
    host.write_each(call, |host, row| {
        host.world.physics.colliders.jump(row, speed_px_s);
        announce_jump(host, row, speed_px_s)
    })
}

fn move_towards(host: &mut Host, call: &Call) -> Result {
    let (target, speed_px_s) = (host.point(&call[0])?, coordinate_or(&call[1], "the speed", 100.0)?);
    let clock = &host.world.core.clock;
    let dt_s = if host.reader == Reader::Tick { TICK_S } else { clock.frame.dt_s * clock.speed() } as f32;
    host.write_each(call, |host, row| {
        let pos = host.world.core.nodes.pos(row);
        let (direction, distance_px) = (target - pos).normalize_and_length();
        if distance_px <= ARRIVED_PX {
            host.world.physics.colliders.set_velocity(row, Vec2::ZERO);
            return host.emit(Event::on(row, "arrived"), |_| Value::object([]));
        }
        // Neither way overshoots, or a fast node would swing about its target for ever.
        if can_move(host, row) {
            host.world
                .physics
                .colliders
                .set_velocity(row, direction * speed_px_s.min(distance_px * TICKS_PER_S as f32));
        } else {
            let motion = host.motion(row);
            host.world.core.nodes.set_pos(row, pos + direction * (speed_px_s * dt_s).min(distance_px), motion);
        }
        Ok(())
    })
}
