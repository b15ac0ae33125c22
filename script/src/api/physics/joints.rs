//! Joints, and the counts of `$.physics`.

use sente_kernel::{Vec2, error};
use sente_physics::{JointKind, JointOptions, Motor};

use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Host, coordinate, coordinate_or, describe, text};

const OPTIONS: [&str; 11] =
    ["type", "a", "b", "collide", "length", "limit", "lower", "upper", "motor", "motorSpeed", "maxTorque"];
const DEFAULT_MAX_TORQUE_N_M: f32 = 1000.0;

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.methods(&[("joint", joint)])?;
    api.functions(
        "world",
        &[
            ("destroyJoint", |host, call| Ok(id(call).is_some_and(|id| host.world.physics.destroy_joint(id)).into())),
            ("jointAlive", |host, call| Ok(id(call).is_some_and(|id| host.world.physics.has_joint(id)).into())),
            ("jointCount", |host, _| Ok(host.world.physics.n_joints().into())),
        ],
    )?;
    api.functions("physics", &[("stats", stats)])
}

fn id(call: &Call) -> Option<u32> {
    call[0].as_f64().filter(|&id| f64::from(id as u32) == id).map(|id| id as u32)
}

fn stats(host: &mut Host, _: &Call) -> Result {
    let stats = host.world.physics.stats();
    Value::object([
        (atom!("bodies"), stats.bodies.into()),
        (atom!("rigid"), stats.rigid.into()),
        (atom!("maxRigid"), sente_physics::MAX_RIGID_BODIES.into()),
        (atom!("asleep"), stats.asleep.into()),
        (atom!("joints"), stats.joints.into()),
        (atom!("solverShapes"), stats.solver_shapes.into()),
    ])
}

fn at_least_zero(value: &Value, what: &str) -> Result<Option<f32>> {
    match (!value.is_nullish()).then(|| coordinate(value, what)).transpose()? {
        Some(amount) if amount < 0.0 => Err(error!(BadNumber, "{what} cannot be negative").into()),
        amount => Ok(amount),
    }
}

fn revolute(host: &mut Host, options: &Value) -> Result<JointKind> {
    let lower = coordinate_or(&host.get(options, atom!("lower"))?, "lower", 0.0)?;
    let upper = coordinate_or(&host.get(options, atom!("upper"))?, "upper", 0.0)?;
    let limits_rad = host.get(options, atom!("limit"))?.is_truthy().then_some([lower, upper]);
    if limits_rad.is_some() && (lower > upper || lower.abs().max(upper.abs()) > std::f32::consts::PI) {
        return Err(
            error!(BadNumber, "a limit is in radians, with −π ≤ lower ≤ upper ≤ π, not {lower} to {upper}").into()
        );
    }
    let motor = Motor {
        rad_s: coordinate_or(&host.get(options, atom!("motorSpeed"))?, "motorSpeed", 0.0)?,
        max_torque_n_m: at_least_zero(&host.get(options, atom!("maxTorque"))?, "maxTorque")?
            .unwrap_or(DEFAULT_MAX_TORQUE_N_M),
    };
    Ok(JointKind::Revolute { limits_rad, motor: host.get(options, atom!("motor"))?.is_truthy().then_some(motor) })
}

fn kind(host: &mut Host, options: &Value) -> Result<JointKind> {
    let name = host.get(options, atom!("type"))?;
    match (!name.is_nullish()).then(|| text(&name, "the joint's type")).transpose()?.as_deref() {
        None | Some("revolute") => revolute(host, options),
        Some("distance") => {
            Ok(JointKind::Distance { length_px: at_least_zero(&host.get(options, atom!("length"))?, "length")? })
        }
        Some("weld") => Ok(JointKind::Weld),
        Some(other) => Err(error!(BadArgument, "a joint is 'revolute', 'distance' or 'weld', not '{other}'").into()),
    }
}

fn anchor(host: &mut Host, value: &Value) -> Result<Option<Vec2>> {
    (!value.is_nullish()).then(|| host.point(value)).transpose()
}

fn joint(host: &mut Host, call: &Call) -> Result {
    let options = &call[1];
    if !(options.is_nullish() || options.is_object()) {
        return Err(error!(BadArgument, "a joint's options must be an object, not {}", describe(options)).into());
    }
    host.for_entries(options, |host, key, _| {
        if let Some(name) = key.as_text().filter(|name| !OPTIONS.contains(&&**name)) {
            host.warn(error!(UnknownName, "a joint has no option '{}'", &*name));
        }
        Ok(())
    })?;
    let (kind, collides) = (kind(host, options)?, host.get(options, atom!("collide"))?.is_truthy());
    let (a, b) = (host.get(options, atom!("a"))?, host.get(options, atom!("b"))?);
    let (a, b, others) = (anchor(host, &a)?, anchor(host, &b)?, host.selection(&call[0])?);

    let (Some(this), Some(other)) = (host.first(call)?, host.first_quietly(&others)) else { return Ok((-1).into()) };
    let nodes = &mut host.world.core.nodes;
    let anchors = match kind {
        JointKind::Distance { .. } => [a.unwrap_or(nodes.pos(this)), b.unwrap_or(nodes.pos(other))],
        // A pivot is one point, so either anchor stands for both.
        _ => [a.or(b), b.or(a)].map(|anchor| anchor.unwrap_or(nodes.pos(this))),
    };
    let id = host.world.physics.add_joint(nodes, [this, other], JointOptions { kind, anchors, collides })?;
    Ok(id.map_or((-1).into(), Value::from))
}
