//! What a body is: its kind, shape, filter and material, as methods and as attributes.

use sente_action::ticks;
use sente_kernel::clock::TICK_S;
use sente_kernel::{Rotation, Row, Vec2, error};
use sente_physics::{BodyKind, Collider, Filter, Shape};

use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Attribute, Host, Selection, coordinate, coordinate_or, describe, number, text};

const KINDS: [(&str, BodyKind); 3] =
    [("dynamic", BodyKind::Dynamic), ("static", BodyKind::Static), ("kinematic", BodyKind::Kinematic)];
const MOVER_TAGS: [&str; 4] = ["player", "enemy", "npc", "bullet"];

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.methods(&[
        ("body", body),
        ("collision", collision),
        ("collisionCircle", collision_circle),
        ("shape", shape),
        ("oneWay", one_way),
        ("dropThrough", drop_through),
        ("sensor", sensor),
        ("contacts", contacts),
        ("layerBits", |host, call| bits_method(host, call, |filter| &mut filter.layer)),
        ("mask", |host, call| bits_method(host, call, |filter| &mut filter.mask)),
        ("collidesWith", collides_with),
        ("gravity", |host, call| edit_each(host, call, |body| body.is_weightless = !call[0].is_truthy_or(true))),
        ("bullet", |host, call| edit_each(host, call, |body| body.is_bullet = call[0].is_truthy_or(true))),
        ("allowSleep", |host, call| edit_each(host, call, |body| body.never_sleeps = !call[0].is_truthy_or(true))),
    ])?;
    api.node_field("body", |host, call| Ok(host.first(call)?.map_or((-1).into(), |row| body_id(host, row))), None)?;

    let mut attribute = |name, get, set| api.attribute(name, Attribute { get: Some(get), set });
    attribute("body", kind_name, |host, row, value| set_kind(host, row, kind_from(value)?));
    attribute("collision", hitbox, set_hitbox);
    attribute(
        "gravity",
        |host, row| Ok((!read(host, row, |body| body.is_weightless)).into()),
        |host, row, value| host.edit_collider(row, |body| body.is_weightless = !value.is_truthy()),
    );
    attribute(
        "bullet",
        |host, row| Ok(read(host, row, |body| body.is_bullet).into()),
        |host, row, value| host.edit_collider(row, |body| body.is_bullet = value.is_truthy()),
    );
    attribute(
        "layerBits",
        |host, row| Ok(filter(host, row).layer.into()),
        |host, row, value| bits(host, value).and_then(|bits| host.edit_collider(row, |body| body.filter.layer = bits)),
    );
    attribute(
        "mask",
        |host, row| Ok(filter(host, row).mask.into()),
        |host, row, value| bits(host, value).and_then(|bits| host.edit_collider(row, |body| body.filter.mask = bits)),
    );
    attribute(
        "group",
        |host, row| Ok(filter(host, row).group.into()),
        |host, row, value| {
            number(value, "group").and_then(|group| host.edit_collider(row, |body| body.filter.group = group as i32))
        },
    );

    // These also stay in `node.attrs`, where games read them.
    let mut free = |name, set| api.attribute(name, Attribute { get: None, set });
    free("density", |host, row, value| set_material(host, row, "density", value, |body| &mut body.density));
    free("friction", |host, row, value| set_material(host, row, "friction", value, |body| &mut body.friction));
    free("restitution", |host, row, value| set_material(host, row, "restitution", value, |body| &mut body.restitution));
    free("fixedRotation", |host, row, value| {
        keep_in_attrs(host, row, "fixedRotation", value)?;
        host.edit_collider(row, |body| body.can_spin = !value.is_truthy())
    });
    Ok(())
}

pub(super) fn keep_in_attrs(host: &mut Host, row: Row, name: &str, value: &Value) -> Result<()> {
    let attrs = host.attrs(row)?;
    host.set_by(&attrs, Value::string(name)?, value.clone())
}

fn set_material(
    host: &mut Host,
    row: Row,
    name: &str,
    value: &Value,
    field: fn(&mut Collider) -> &mut f32,
) -> Result<()> {
    let amount = coordinate(value, name)?;
    if amount < 0.0 {
        return Err(error!(BadNumber, "{name} cannot be negative").into());
    }
    keep_in_attrs(host, row, name, value)?;
    host.edit_collider(row, |body| *field(body) = amount)
}

fn edit_each(host: &mut Host, call: &Call, edit: impl Fn(&mut Collider)) -> Result {
    host.write_each(call, |host, row| host.edit_collider(row, &edit))
}

pub(super) fn read<T: Default>(host: &Host, row: Row, read: impl FnOnce(&Collider) -> T) -> T {
    host.world.physics.colliders.get(row).map(read).unwrap_or_default()
}

fn filter(host: &Host, row: Row) -> Filter {
    read(host, row, |collider| collider.filter)
}

/// `node.body`, and the `body` of a hit. A map's tiles count as its body.
pub(super) fn body_id(host: &Host, row: Row) -> Value {
    let has_body = host.world.physics.colliders.body(row).is_some() || host.world.core.tilemaps.contains(row);
    if has_body { row.0.into() } else { (-1).into() }
}

fn kind_from(value: &Value) -> Result<Option<BodyKind>> {
    let named = value.as_text().and_then(|name| KINDS.into_iter().find(|(known, _)| *known == &*name));
    match named {
        Some((_, kind)) => Ok(Some(kind)),
        None if value.is_nullish() || value.as_bool() == Some(false) => Ok(None),
        None => {
            Err(error!(BadArgument, "a body is 'dynamic', 'static', 'kinematic' or null, not {}", describe(value))
                .into())
        }
    }
}

fn kind_name(host: &mut Host, row: Row) -> Result {
    let kind = read(host, row, Collider::declared_kind);
    KINDS.into_iter().find(|&(_, known)| Some(known) == kind).map_or(Ok(Value::NULL), |(name, _)| Value::string(name))
}

fn body(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        return host.first(call)?.map_or(Ok(Value::NULL), |row| kind_name(host, row));
    }
    let kind = kind_from(&call[0])?;
    host.write_each(call, |host, row| set_kind(host, row, kind))
}

fn set_kind(host: &mut Host, row: Row, kind: Option<BodyKind>) -> Result<()> {
    if kind == Some(BodyKind::Dynamic) && host.world.core.nodes.slots.is_live(row) {
        let is_prop = !MOVER_TAGS.contains(&host.world.core.nodes.names.tag_name(row));
        host.edit_collider(row, |body| body.is_prop = is_prop)?;
    }
    host.set_body(row, kind)
}

pub(super) fn extent(value: &Value, what: &str) -> Result<f32> {
    match coordinate(value, what)? {
        px if px > 0.0 => Ok(px),
        px => Err(error!(BadShape, "{what} must be more than 0, not {px}").into()),
    }
}

/// None, for null, follows the node's size again.
fn hitbox_from(w: &Value, h: &Value) -> Result<Option<Vec2>> {
    let h = if h.is_undefined() { w } else { h };
    Ok(if w.is_nullish() { None } else { Some(Vec2::new(extent(w, "the width")?, extent(h, "the height")?)) })
}

fn hitbox_size(host: &Host, row: Row) -> Vec2 {
    read(host, row, |collider| collider.hitbox).unwrap_or(host.world.core.nodes.size[row])
}

fn hitbox(host: &mut Host, row: Row) -> Result {
    Value::array(hitbox_size(host, row).to_array().map(|side| Ok(side.into())))
}

fn set_hitbox(host: &mut Host, row: Row, value: &Value) -> Result<()> {
    let hitbox = match value.is_array() {
        true => hitbox_from(&host.get_by(value, 0.into())?, &host.get_by(value, 1.into())?)?,
        false => hitbox_from(value, value)?,
    };
    host.edit_collider(row, |collider| collider.hitbox = hitbox)
}

fn collision(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        return Value::size(host.read_first(call, |host, row| hitbox_size(host, row))?);
    }
    let hitbox = hitbox_from(&call[0], &call[1])?;
    edit_each(host, call, |collider| collider.hitbox = hitbox)
}

fn collision_circle(host: &mut Host, call: &Call) -> Result {
    let hitbox = Some(Vec2::splat(2.0 * extent(&call[0], "the radius")?));
    edit_each(host, call, |collider| (collider.shape, collider.hitbox) = (Shape::Circle, hitbox))
}

/// `extra` is a capsule's radius, or a polygon's flat list of coordinates.
pub(super) fn shape_from(host: &mut Host, name: &Value, extra: &Value) -> Result<Shape> {
    Ok(match &*text(name, "the shape")? {
        "box" => Shape::Box,
        "circle" => Shape::Circle,
        "capsule" => Shape::Capsule { radius: (!extra.is_nullish()).then(|| extent(extra, "the radius")).transpose()? },
        "polygon" => {
            let len = if extra.is_object() { host.len_of(extra)? } else { 0 };
            if len % 2 == 1 || len > 2 * sente_physics::MAX_POLYGON_POINTS {
                return Err(error!(BadShape, "a polygon is [x, y, x, y, …] of 3 to 8 points, not {len} numbers").into());
            }
            let mut at = |index: usize| coordinate(&host.get_by(extra, index.into())?, "a polygon's coordinate");
            let points = (0..len / 2).map(|point| Ok(Vec2::new(at(2 * point)?, at(2 * point + 1)?)));
            Shape::polygon(&points.collect::<Result<Vec<_>>>()?)?
        }
        other => return Err(error!(BadShape, "'{other}' is not 'box', 'circle', 'capsule' or 'polygon'").into()),
    })
}

fn shape(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        let name = |collider: &Collider| match collider.shape {
            Shape::Box => "box",
            Shape::Circle => "circle",
            Shape::Capsule { .. } => "capsule",
            Shape::Polygon(_) => "polygon",
        };
        return Value::string(
            host.read_first(call, |host, row| host.world.physics.colliders.get(row).map_or("box", name))?,
        );
    }
    let shape = shape_from(host, &call[0], &call[1])?;
    edit_each(host, call, |collider| collider.shape = shape.clone())
}

fn one_way(host: &mut Host, call: &Call) -> Result {
    let face = match call[1].is_nullish() {
        true => Vec2::NEG_Y,
        // Rounding is dropped, so that a quarter turn is exactly one.
        false => Rotation::from_angle(coordinate(&call[1], "the angle")?)
            .apply(Vec2::X)
            .map(|v| if v.abs() < 1e-6 { 0.0 } else { v }),
    };
    edit_each(host, call, |collider| collider.one_way = call[0].is_truthy_or(true).then_some(face))
}

fn drop_through(host: &mut Host, call: &Call) -> Result {
    let ms = coordinate_or(&call[0], "the time", 250.0)?;
    let n_ticks = ticks(if ms > 0.0 { ms.max(TICK_S as f32 * 1000.0) } else { 0.0 });
    edit_each(host, call, |collider| collider.drop_through(n_ticks))
}

fn sensor(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        return Ok(host.read_first(call, |host, row| read(host, row, |collider| collider.is_sensor))?.into());
    }
    edit_each(host, call, |collider| collider.is_sensor = call[0].is_truthy())
}

fn contacts(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        return Ok(host.read_first(call, |host, row| read(host, row, Collider::wants_contacts))?.into());
    }
    let (is_on, stays) = (call[0].is_truthy(), host.get(&call[1], atom!("stay"))?.is_truthy());
    edit_each(host, call, |collider| (collider.reports_contacts, collider.reports_stay) = (Some(is_on), is_on && stays))
}

/// A number, as 32 unsigned bits, or all the layers of some nodes.
#[inline]
pub(super) fn bits(host: &mut Host, value: &Value) -> Result<u32> {
    if !(value.is_object() || value.is_string()) {
        return Ok(number(value, "the layer bits")? as i64 as u32);
    }
    let selection = host.selection(value)?;
    let rows = selection.iter().filter_map(|&id| host.world.core.nodes.slots.row(id));
    let layers = rows.map(|row| filter(host, row).layer).reduce(|all, layer| all | layer);
    layers.ok_or_else(|| error!(MissingTarget, "{} has no nodes to take layers from", describe(value)).into())
}

fn bits_method(host: &mut Host, call: &Call, field: fn(&mut Filter) -> &mut u32) -> Result {
    if call.args.is_empty() {
        return Ok(host.read_first(call, |host, row| *field(&mut filter(host, row)))?.into());
    }
    let bits = bits(host, &call[0])?;
    edit_each(host, call, |collider| *field(&mut collider.filter) = bits)
}

fn collides_with(host: &mut Host, call: &Call) -> Result {
    if call.args.len() > 1 {
        let (bits, is_on) = (bits(host, &call[0])?, call[1].is_truthy());
        return edit_each(host, call, |body| {
            body.filter.mask = if is_on { body.filter.mask | bits } else { body.filter.mask & !bits }
        });
    }
    let (others, this) = (host.selection(&call[0])?, Selection::this(call)?);
    let pair = host.first_quietly(&this).zip(host.first_quietly(&others));
    Ok(pair.is_some_and(|(row, other)| filter(host, row).allows(filter(host, other))).into())
}
