//! `.controls()` and `.externalVelocity()`.

use sente_kernel::input::Scheme;
use sente_kernel::{Row, Vec2, error};
use sente_physics::controls::{Action, Controls, DEFAULT_JUMP_PX_S, KeyNames, Shove};

use super::bodies::read;
use super::motion::announce_jump;
use super::senses::slope;
use crate::bridge::{Atom, Call, Result, Value, atom};
use crate::host::{Api, Attribute, Event, Host, Moment, coordinate, coordinate_or, describe, text};

const DEFAULT_JUMP_CUT: f32 = 0.35;

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.methods(&[("controls", controls), ("externalVelocity", external_velocity)])?;
    let set =
        |host: &mut Host, row, value: &Value| controls_from(host, value).and_then(|controls| set(host, row, controls));
    api.attribute("controls", Attribute { get: None, set });
    api.at(Moment::BeforeTickJobs, read_jump_forces);
    api.at(Moment::AfterTickJobs, report);
    Ok(())
}

fn key_names(host: &mut Host, options: &Value, key: Atom, default: &[&str]) -> Result<KeyNames> {
    let names = host.get(options, key)?;
    if !names.is_truthy() {
        return Ok(default.iter().filter(|_| names.is_undefined()).map(|&name| name.into()).collect());
    }
    // This warns of a name that is not known.
    host.keys(&names)?;
    let names = if names.is_array() { host.items(&names)? } else { vec![names] };
    names.iter().map(|name| Ok(text(name, "a key or action")?.to_string())).collect()
}

/// None, for null or false, takes the controls away.
fn controls_from(host: &mut Host, given: &Value) -> Result<Option<Controls>> {
    if !given.is_truthy_or(true) {
        return Ok(None);
    }
    let options = if given.is_object() { given } else { &Value::NULL };
    let axis = if given.is_string() { given.clone() } else { host.get(options, atom!("axis"))? };
    let mut amount =
        |name: &str, default: f32| match coordinate_or(&host.get_by(options, Value::string(name)?)?, name, default)? {
            ..0.0 => Err(crate::bridge::Throw::from(error!(BadNumber, "{name} cannot be negative"))),
            amount => Ok(amount),
        };
    let accel_px_s2 = amount("accel", 0.0)?;
    let mut controls = Controls {
        scheme: if axis.is_nullish() { Scheme::Both } else { scheme_from(&axis)? },
        jump_px_s: Some(amount("jumpForce", f32::NAN)?).filter(|speed| !speed.is_nan()),
        coyote_ms: amount("coyote", 0.0)?,
        jump_buffer_ms: amount("jumpBuffer", 0.0)?,
        drop_ms: Some(amount("dropTime", 250.0)?),
        accel_px_s2,
        decel_px_s2: amount("decel", 0.0)?,
        air_accel_px_s2: amount("airAccel", accel_px_s2)?,
        max_slope_deg: amount("maxSlope", 90.0)?,
        ..Controls::default()
    };
    let (air_jumps, cut) = (host.get(options, atom!("airJump"))?, host.get(options, atom!("jumpCut"))?);
    controls.n_air_jumps = air_jumps
        .as_bool()
        .map_or_else(|| coordinate_or(&air_jumps, "airJump", 0.0).map(|n| n as u32), |is_on| Ok(is_on.into()))?;
    controls.jump_cut = match cut.as_bool() {
        _ if !cut.is_truthy() => 1.0,
        Some(_) => DEFAULT_JUMP_CUT,
        None => coordinate(&cut, "jumpCut")?.clamp(0.0, 1.0),
    };
    if !host.get(options, atom!("dropThrough"))?.is_truthy_or(true) {
        controls.drop_ms = None;
    }
    controls.jump =
        [key_names(host, options, atom!("jump"), &["space"])?, key_names(host, options, atom!("up"), &["w"])?].concat();
    controls.fire = key_names(host, options, atom!("fire"), &[])?;
    controls.drop = key_names(host, options, atom!("drop"), &[])?;
    Ok(Some(controls))
}

fn scheme_from(axis: &Value) -> Result<Scheme> {
    match axis.as_text().as_deref() {
        Some("wasd") => Ok(Scheme::Wasd),
        Some("arrows") => Ok(Scheme::Arrows),
        Some("both") => Ok(Scheme::Both),
        _ => Err(error!(BadArgument, "the keys are 'wasd', 'arrows' or 'both', not {}", describe(axis)).into()),
    }
}

fn set(host: &mut Host, row: Row, controls: Option<Controls>) -> Result<()> {
    let (physics, nodes) = (&mut host.world.physics, &mut host.world.core.nodes);
    if nodes.slots.is_live(row) {
        physics.controllers.set(&mut physics.colliders, nodes, row, controls);
    }
    Ok(())
}

fn controls(host: &mut Host, call: &Call) -> Result {
    let controls = controls_from(host, &call[0])?;
    host.write_each(call, |host, row| set(host, row, controls.clone()))
}

fn external_velocity(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        let shove = host.read_first(call, |host, row| host.world.physics.controllers.shoves.get(row).copied())?;
        let Some(Shove { vel_px_s, duration_ms, left_ms }) = shove else { return Ok(Value::NULL) };
        let fields =
            [(atom!("x"), vel_px_s.x), (atom!("y"), vel_px_s.y), (atom!("ms"), duration_ms), (atom!("left"), left_ms)];
        return Value::object(fields.map(|(key, number)| (key, number.into())));
    }
    let vel_px_s = Vec2::new(coordinate(&call[0], "vx")?, coordinate_or(&call[1], "vy", 0.0)?);
    let duration_ms = coordinate_or(&call[2], "the time", 120.0)?;
    host.write_each(call, |host, row| {
        let shoves = &mut host.world.physics.controllers.shoves;
        shoves.remove(row);
        if duration_ms > 0.0 {
            shoves.insert(row, Shove { vel_px_s, duration_ms, left_ms: duration_ms });
        }
        Ok(())
    })
}

/// Script may add or remove controllers meanwhile.
fn for_controlled(host: &mut Host, visit: fn(&mut Host, Row) -> Result<()>) -> Result<()> {
    for index in 0..host.world.physics.controllers.table.len() {
        if let Some(&row) = host.world.physics.controllers.table.rows().get(index) {
            visit(host, row)?;
        }
    }
    Ok(())
}

fn read_jump_forces(host: &mut Host) -> Result<()> {
    for_controlled(host, |host, row| {
        let attrs = host.objects.of(row).attrs.clone();
        let speed_px_s = coordinate_or(&host.get(&attrs, atom!("jumpForce"))?, "jumpForce", DEFAULT_JUMP_PX_S)?;
        if let Some(controller) = host.world.physics.controllers.table.get_mut(row) {
            controller.node_jump_px_s = speed_px_s;
        }
        Ok(())
    })
}

fn report(host: &mut Host) -> Result<()> {
    for_controlled(host, |host, row| {
        let (attrs, normal) = (host.attrs(row)?, read(host, row, |body| body.footing().map(|footing| footing.normal)));
        attrs.define(atom!("on_ground"), normal.is_some().into())?;
        attrs.define(atom!("on_slope"), normal.map_or(0.0, slope).into())
    })?;
    for index in 0..host.world.physics.controllers.actions.len() {
        match host.world.physics.controllers.actions[index] {
            (row, Action::Jump { speed_px_s }) => announce_jump(host, row, speed_px_s)?,
            (row, Action::Fire) => host.emit(Event::on(row, "fire"), |_| Value::object([]))?,
        }
    }
    Ok(())
}
