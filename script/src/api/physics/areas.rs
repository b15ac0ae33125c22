//! Named areas: `.area`, `.hitbox`, `.hurtbox` and their kin.

use sente_kernel::{Row, error};
use sente_physics::Shape;
use sente_physics::areas::{AreaId, Uses};

use super::area_options::{Preset, define};
use super::bodies::{body_id, keep_in_attrs, read};
use crate::api::combat::options::{Extras, symbol};
use crate::api::combat::{name_or_null, node_or_null, set_extras};
use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Attribute, Host, Selection, describe, text};

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.methods(&[
        ("area", area),
        ("hitbox", |host, call| define_each(host, call, Some("hitbox"))),
        ("hurtbox", |host, call| define_each(host, call, Some("hurtbox"))),
        ("interaction", |host, call| define_each(host, call, Some("interaction"))),
        ("areaOn", area_on),
        ("areas", areas),
        ("areaOverlap", area_overlap),
        ("removeArea", remove_area),
    ])?;
    api.attribute("hitbox", Attribute { get: None, set: |host, row, value| set_box(host, row, "hitbox", value) });
    api.attribute("hurtbox", Attribute { get: None, set: |host, row, value| set_box(host, row, "hurtbox", value) });
    Ok(())
}

/// Any value but an object of options is a free attribute, as it always was.
fn set_box(host: &mut Host, row: Row, role: &'static str, value: &Value) -> Result<()> {
    if !value.is_object() || value.is_array() || value.is_function() || Selection::of(value).is_some() {
        return keep_in_attrs(host, row, role, value);
    }
    let name = host.world.core.nodes.names.symbols.intern(role)?;
    host.remember(row, role, value);
    define(host, row, name, Preset { role: None, is_for_combat: true }, value)
}

fn define_each(host: &mut Host, call: &Call, role: Option<&'static str>) -> Result {
    let name = symbol(host, &call[0], "an area's name")?;
    host.write_each(call, |host, row| {
        host.remember_area(row, name, &call[1]);
        define(host, row, name, Preset { role, is_for_combat: false }, &call[1])
    })
}

fn find(host: &Host, row: Row, name: &Value) -> Result<Option<AreaId>> {
    let name = host.world.core.nodes.names.symbols.find(&text(name, "an area's name")?);
    Ok(name.and_then(|name| host.world.physics.areas.find(row, name)))
}

fn find_first(host: &mut Host, call: &Call) -> Result<Option<AreaId>> {
    host.first(call)?.map_or(Ok(None), |row| find(host, row, &call[0]))
}

fn area(host: &mut Host, call: &Call) -> Result {
    if call.args.len() > 1 {
        return define_each(host, call, None);
    }
    find_first(host, call)?.map_or(Ok(Value::NULL), |id| describe_area(host, id))
}

fn shape_name(shape: Option<&Shape>) -> Result {
    Value::string(match shape {
        None => "body",
        Some(Shape::Box) => "box",
        Some(Shape::Circle) => "circle",
        Some(Shape::Capsule { .. }) => "capsule",
        Some(Shape::Polygon(_)) => "polygon",
    })
}

fn describe_area(host: &mut Host, id: AreaId) -> Result {
    let (area, nodes) = (host.world.physics.areas[id].clone(), &host.world.core.nodes);
    let (owner, filter) = (area.owner_row(nodes), area.filter(read(host, area.row, |node| node.filter)));
    let body_size = || read(host, area.row, |node| node.hitbox).unwrap_or(nodes.size[area.row]);
    let size = if area.shape.is_some() { area.size } else { body_size() };
    let has_attack = area.is_enabled() && area.uses.intersects(Uses::STRIKES | Uses::REFLECTS);
    Value::object([
        (atom!("name"), name_or_null(host, Some(area.name))?),
        (atom!("role"), name_or_null(host, Some(area.role))?),
        (atom!("enabled"), area.is_enabled().into()),
        (atom!("shape"), shape_name(area.shape.as_ref())?),
        (atom!("x"), area.offset.x.into()),
        (atom!("y"), area.offset.y.into()),
        (atom!("w"), size.x.into()),
        (atom!("h"), size.y.into()),
        (atom!("angle"), area.angle.into()),
        (atom!("sensor"), (!area.uses.contains(Uses::SOLID)).into()),
        (atom!("contacts"), area.uses.contains(Uses::REPORTS).into()),
        (atom!("layer"), filter.layer.into()),
        (atom!("mask"), filter.mask.into()),
        (atom!("group"), filter.group.into()),
        (atom!("owner"), node_or_null(host, owner)?),
        (atom!("attack"), if has_attack { area.attack_id().into() } else { Value::NULL }),
    ])
}

fn areas(host: &mut Host, call: &Call) -> Result {
    let ids = host.read_first(call, |host, row| host.world.physics.areas.of(row).to_vec())?;
    Value::array(ids.into_iter().map(|id| describe_area(host, id)))
}

fn area_on(host: &mut Host, call: &Call) -> Result {
    if call.args.len() < 2 {
        return Ok(find_first(host, call)?.is_some_and(|id| host.world.physics.areas[id].is_enabled()).into());
    }
    host.write_each(call, |host, row| {
        let Some(id) = find(host, row, &call[0])? else {
            return Err(error!(UnknownName, "the node has no area named {}", describe(&call[0])).into());
        };
        let areas = &mut host.world.physics.areas;
        areas.set_enabled(row, areas[id].name, call[1].is_truthy());
        Ok(())
    })
}

fn remove_area(host: &mut Host, call: &Call) -> Result {
    host.write_each(call, |host, row| {
        if let Some(id) = find(host, row, &call[0])? {
            set_extras(host, row, host.world.physics.areas[id].name, Extras::default());
            host.world.physics.remove_area(&mut host.world.core.nodes, id);
        }
        Ok(())
    })
}

/// The name, the role and the owner of one party of an overlap. A body has only the last, which is its node.
pub(super) fn identify(host: &mut Host, row: Row, id: AreaId) -> Result<[Value; 3]> {
    let area = host.world.physics.areas.get(id);
    let owner = area.map_or(Some(row), |area| area.owner_row(&host.world.core.nodes));
    let (name, role) = (area.map(|area| area.name), area.map(|area| area.role));
    Ok([name_or_null(host, name)?, name_or_null(host, role)?, node_or_null(host, owner)?])
}

fn area_overlap(host: &mut Host, call: &Call) -> Result {
    let Some(id) = find_first(host, call)? else {
        let row = host.first_quietly(&Selection::this(call)?);
        return match row.filter(|&row| host.world.core.nodes.slots.is_live(row)) {
            Some(_) => Err(error!(UnknownName, "the node has no area named {}", describe(&call[0])).into()),
            None => Value::array([]),
        };
    };
    let mut found = std::mem::take(host.state::<Vec<(Row, AreaId)>>());
    host.world.physics.area_overlaps(&mut host.world.core, &host.jobs, id, &mut found);
    let list = Value::array(found.iter().map(|&(row, id)| {
        let ([name, role, owner], physics) = (identify(host, row, id)?, &host.world.physics);
        let of_body = || Some(physics.colliders.get(row).map_or(&Shape::Box, |body| &body.shape));
        let shape = shape_name(physics.areas.get(id).map_or_else(of_body, |area| area.shape.as_ref()))?;
        Value::object([
            (atom!("node"), host.wrap(row)?),
            (atom!("owner"), owner),
            (atom!("body"), body_id(host, row)),
            (atom!("shape"), shape),
            (atom!("area"), name),
            (atom!("role"), role),
        ])
    }));
    *host.state::<Vec<(Row, AreaId)>>() = found;
    list
}
