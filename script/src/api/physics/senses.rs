//! What a node feels around it: floors, ceilings and walls.

use sente_kernel::Vec2;
use sente_physics::{Collider, Feeler, Form, Hit, Scene};

use super::bodies::{body_id, read};
use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Host, coordinate_or};

const REACH_PX: f32 = 8.0;

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.methods(&[
        ("onFloor", |host, call| Ok(support(host, call, Vec2::Y, REACH_PX)?.is_some().into())),
        ("onCeiling", |host, call| Ok(support(host, call, Vec2::NEG_Y, REACH_PX)?.is_some().into())),
        ("onWall", |host, call| Ok(feel(host, call, |scene, feeler| scene.is_by_wall(feeler, REACH_PX))?.into())),
        ("ground", ground),
    ])
}

#[inline]
fn feel<T: Default>(host: &mut Host, call: &Call, feel: impl FnOnce(Scene, &Feeler) -> T) -> Result<T> {
    host.read_first(call, |host, row| {
        let ((scene, nodes), mut spare) = (host.world.physics.scene(&mut host.world.core, &host.jobs), Form::default());
        feel(scene, &scene.feeler(nodes, row, &mut spare))
    })
}

#[inline]
fn support(host: &mut Host, call: &Call, direction: Vec2, reach_px: f32) -> Result<Option<Hit>> {
    feel(host, call, |scene, feeler| scene.support(feeler, direction, reach_px))
}

/// In radians from level.
pub(super) fn slope(normal: Vec2) -> f32 {
    libm::atan2f(normal.x.abs(), normal.y.abs())
}

fn ground(host: &mut Host, call: &Call) -> Result {
    let reach_px = coordinate_or(&host.get(&call[0], atom!("tolerance"))?, "the tolerance", REACH_PX)?.max(0.0);
    let Some(hit) = support(host, call, Vec2::Y, reach_px)? else { return Ok(Value::NULL) };
    let (vel_px_s, slope) = (read(host, hit.row, Collider::velocity), slope(hit.normal));
    Value::object([
        (atom!("on"), true.into()),
        (atom!("body"), body_id(host, hit.row)),
        (atom!("node"), host.wrap(hit.row)?),
        (atom!("x"), hit.point.x.into()),
        (atom!("y"), hit.point.y.into()),
        (atom!("nx"), hit.normal.x.into()),
        (atom!("ny"), hit.normal.y.into()),
        (atom!("slope"), slope.into()),
        (atom!("slopeDegrees"), slope.to_degrees().into()),
        (atom!("distance"), (hit.fraction * reach_px).into()),
        (atom!("vx"), vel_px_s.x.into()),
        (atom!("vy"), vel_px_s.y.into()),
        (atom!("oneWay"), hit.is_one_way.into()),
    ])
}
