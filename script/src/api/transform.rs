//! Position, size, turn and scale, in the world and under a parent.

use sente_kernel::geometry::turned;
use sente_kernel::nodes::Motion;
use sente_kernel::{Pose, Rotation, Row, Vec2, error};

use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Host, Selection, coordinate, coordinate_or, text};

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.methods(&[
        ("at", at),
        ("move", move_by),
        ("pos", pos),
        ("size", size),
        ("rotate", rotate),
        ("rotation", |host, call| Ok(pose(host, call)?.angle.into())),
        ("lookAt", look_at),
        ("scale", scale),
        ("flip", flip),
        ("pivot", pivot),
        ("distanceTo", |host, call| Ok(offset_to(host, call)?.length().into())),
        ("directionTo", |host, call| Value::point(offset_to(host, call)?.normalize_or_zero())),
        ("angleTo", |host, call| Ok(angle_of(offset_to(host, call)?).into())),
        ("transformSpace", transform_space),
        ("localAt", local_at),
        ("localAngle", local_angle),
        ("localScale", local_scale),
        ("worldPoint", |host, call| map_point(host, call, |_, pose, point| pose.to_world(point))),
        ("localPoint", |host, call| map_point(host, call, |_, pose, point| pose.to_local(point))),
        ("worldTransform", world_transform),
        ("globalPos", |host, call| map(host, call, Vec2::ZERO, |host, pose, _| host.view().to_screen(pose.pos))),
        ("toGlobal", |host, call| map_point(host, call, |host, pose, offset| host.view().to_screen(pose.pos + offset))),
        ("toLocal", |host, call| map_point(host, call, |host, pose, screen| host.view().to_world(screen) - pose.pos)),
    ])
}

fn at(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        return pos(host, call);
    }
    let to = host.xy(call)?;
    host.write_each(call, |host, row| {
        host.world.core.nodes.set_pos(row, to, Motion::Teleport);
        Ok(())
    })
}

fn move_by(host: &mut Host, call: &Call) -> Result {
    let (by, selection) = (host.xy(call)?, Selection::this(call)?);
    let (motions, nodes) =
        (host.objects.motions(host.reader, host.world.core.clock.tick()), &mut host.world.core.nodes);
    match nodes.transforms.move_each(&nodes.slots, &nodes.tree, &selection, by, motions) {
        true => call.chain(),
        false => host.write_each(call, |_, _| Ok(())),
    }
}

fn pos(host: &mut Host, call: &Call) -> Result {
    Value::point(host.read_first(call, |host, row| host.world.core.nodes.pos(row))?)
}

/// `(both)`, `(x, y)` or `({x, y})`.
fn pair(host: &mut Host, call: &Call, [first, second]: [&str; 2]) -> Result<Vec2> {
    if call[0].is_object() {
        return host.point(&call[0]);
    }
    let x = coordinate(&call[0], first)?;
    Ok(Vec2::new(x, coordinate_or(&call[1], second, x)?))
}

fn size(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        return Value::size(host.read_first(call, |host, row| host.world.core.nodes.size[row])?);
    }
    let size = match call[0].is_object() && !call[0].is_array() {
        true => Vec2::new(
            coordinate(&host.get(&call[0], atom!("w"))?, "w")?,
            coordinate(&host.get(&call[0], atom!("h"))?, "h")?,
        ),
        false => pair(host, call, ["the width", "the height"])?,
    };
    host.write_each(call, |host, row| {
        host.world.core.nodes.set_size(row, size);
        Ok(())
    })
}

/// All zeros for an empty wrapper.
fn pose(host: &mut Host, call: &Call) -> Result<Pose> {
    let nothing = Pose { scale: Vec2::ZERO, ..Pose::IDENTITY };
    Ok(host.first(call)?.map_or(nothing, |row| host.world.core.nodes.pose(row)))
}

fn turn_each(host: &mut Host, call: &Call, angle_for: impl Fn(Pose) -> f32) -> Result {
    host.write_each(call, |host, row| {
        let (motion, nodes) = (host.motion(row), &mut host.world.core.nodes);
        nodes.transforms.set_angle(&nodes.tree, row, angle_for(nodes.pose(row)), motion);
        Ok(())
    })
}

fn rotate(host: &mut Host, call: &Call) -> Result {
    let by = coordinate(&call[0], "the angle")?.to_radians();
    turn_each(host, call, |pose| turned(pose.angle, by))
}

fn angle_of(direction: Vec2) -> f32 {
    libm::atan2f(direction.y, direction.x)
}

fn look_at(host: &mut Host, call: &Call) -> Result {
    let target = host.xy(call)?;
    turn_each(host, call, |pose| angle_of(target - pose.pos))
}

fn scale_each(host: &mut Host, call: &Call, scale_for: impl Fn(Vec2) -> Vec2) -> Result {
    host.write_each(call, |host, row| {
        let nodes = &mut host.world.core.nodes;
        nodes.transforms.set_scale(&nodes.tree, row, scale_for(nodes.pose(row).scale));
        Ok(())
    })
}

fn scale(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        return Value::point(pose(host, call)?.scale);
    }
    let scale = pair(host, call, ["the x scale", "the y scale"])?;
    scale_each(host, call, |_| scale)
}

fn flip(host: &mut Host, call: &Call) -> Result {
    let signed = |axis: usize, scale: f32| match call[axis].is_nullish() {
        true => scale,
        false => scale.copysign(if call[axis].is_truthy() { -1.0 } else { 1.0 }),
    };
    scale_each(host, call, |scale| Vec2::new(signed(0, scale.x), signed(1, scale.y)))
}

fn pivot(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        return Value::point(host.read_first(call, |host, row| host.world.core.nodes.looks.pivot[row])?);
    }
    let given = pair(host, call, ["x", "y"])?;
    host.write_each(call, |host, row| {
        let nodes = &mut host.world.core.nodes;
        nodes.looks.pivot[row] = Vec2::select(given.cmpgt(Vec2::ONE), given / nodes.size[row].max(Vec2::ONE), given);
        Ok(())
    })
}

fn offset_to(host: &mut Host, call: &Call) -> Result<Vec2> {
    let Some(row) = host.first(call)? else { return Ok(Vec2::ZERO) };
    Ok(host.xy(call)? - host.world.core.nodes.pos(row))
}

type PointMap = fn(&Host, Pose, Vec2) -> Vec2;

fn map(host: &mut Host, call: &Call, point: Vec2, map: PointMap) -> Result {
    Value::point(host.read_first(call, |host, row| map(host, host.world.core.nodes.pose(row), point))?)
}

fn map_point(host: &mut Host, call: &Call, point_map: PointMap) -> Result {
    let point = if call.args.is_empty() { Vec2::ZERO } else { host.xy(call)? };
    map(host, call, point, point_map)
}

fn world_transform(host: &mut Host, call: &Call) -> Result {
    let Pose { pos, angle, scale, .. } = pose(host, call)?;
    let fields = [
        (atom!("x"), pos.x),
        (atom!("y"), pos.y),
        (atom!("angle"), angle),
        (atom!("sx"), scale.x),
        (atom!("sy"), scale.y),
    ];
    Value::object(fields.map(|(key, number)| (key, number.into())))
}

impl Host {
    /// A dynamic body goes where physics takes it, so it cannot also follow a parent.
    pub(super) fn check_can_follow(&self, row: Row) -> Result<()> {
        if self.world.physics.colliders.get(row).is_some_and(sente_physics::Collider::is_dynamic) {
            return Err(error!(BadArgument, "a dynamic body cannot follow its parent; make it kinematic first").into());
        }
        Ok(())
    }
}

fn transform_space(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        let follows = host.read_first(call, |host, row| host.world.core.nodes.transforms.follows(row))?;
        return Value::string(if follows { "local" } else { "world" });
    }
    let follows = match &*text(&call[0], "the space")? {
        "local" => true,
        "world" => false,
        other => return Err(error!(BadArgument, "the space must be 'local' or 'world', not '{other}'").into()),
    };
    host.write_each(call, |host, row| {
        if follows {
            host.check_can_follow(row)?;
        }
        let nodes = &mut host.world.core.nodes;
        nodes.transforms.set_follows(&nodes.tree, row, follows);
        Ok(())
    })
}

fn local_pose(host: &mut Host, call: &Call) -> Result<Pose> {
    let nothing = Pose { scale: Vec2::ZERO, ..Pose::IDENTITY };
    let row = host.first(call)?;
    let nodes = &host.world.core.nodes;
    Ok(row.map_or(nothing, |row| nodes.transforms.local_pose(&nodes.tree, row)))
}

fn edit_local(host: &mut Host, call: &Call, edit: impl Fn(&mut Pose)) -> Result {
    host.write_each(call, |host, row| {
        host.check_can_follow(row)?;
        let (motion, nodes) = (host.motion(row), &mut host.world.core.nodes);
        nodes.transforms.edit_local(&nodes.tree, row, motion, &edit);
        Ok(())
    })
}

fn local_at(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        return Value::point(local_pose(host, call)?.pos);
    }
    let pos = host.xy(call)?;
    edit_local(host, call, |pose| pose.pos = pos)
}

fn local_angle(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        return Ok(local_pose(host, call)?.angle.into());
    }
    let angle = coordinate(&call[0], "the angle")?;
    let rotation = Rotation::from_angle(angle);
    edit_local(host, call, |pose| (pose.angle, pose.rotation) = (angle, rotation))
}

fn local_scale(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        return Value::point(local_pose(host, call)?.scale);
    }
    let scale = pair(host, call, ["the x scale", "the y scale"])?;
    edit_local(host, call, |pose| pose.scale = scale)
}
