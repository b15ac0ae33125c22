//! What casts shadows: the shared set, a light's own set, nodes, and tile maps.

use sente_gfx::lights::{Caster, MAX_SEGMENTS, Occluder, Occluders, Shape};
use sente_kernel::limits::MAX_MAP_CELLS;
use sente_kernel::{Aabb, Row, UVec2, Vec2, error};

use super::{attribute_method, bits, mirror};
use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Attribute, Host, coordinate, coordinate_or, describe, number};

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.methods(&[
        ("tileOccluders", tile_occluders),
        ("occluders", |host, call| attribute_method(host, call, count_own, set_own)),
        ("occluderMask", |host, call| attribute_method(host, call, mask, set_mask)),
    ])?;
    api.attribute("occluders", Attribute { get: None, set: set_own });
    api.attribute("occluderMask", Attribute { get: Some(mask), set: set_mask });
    api.functions(
        "gfx.light",
        &[
            (
                "occluders",
                |host, call| {
                    if call.args.is_empty() { count(host, call) } else { edit(host, call, Occluders::replace) }
                },
            ),
            ("addOccluders", |host, call| edit(host, call, Occluders::add)),
            ("clearOccluders", |host, _| apply(host, &[], Occluders::replace)),
            ("count", count),
            ("tiles", tiles),
        ],
    )
}

type Edit = fn(&mut Occluders, &[Occluder]) -> sente_kernel::Result<()>;

fn count(host: &mut Host, _: &Call) -> Result {
    Ok(host.world.stage.lights.occluders.n_segments().into())
}

fn apply(host: &mut Host, shapes: &[Occluder], change: Edit) -> Result {
    let shared = &mut host.world.stage.lights.occluders;
    change(shared, shapes)?;
    Ok(shared.n_segments().into())
}

fn edit(host: &mut Host, call: &Call, change: Edit) -> Result {
    let shapes = shapes(host, &call[0])?;
    apply(host, &shapes, change)
}

fn count_own(host: &mut Host, row: Row) -> Result {
    let lights = &host.world.stage.lights;
    let n_segments = match (lights.sources.get(row), lights.casters.get(row)) {
        (Some(light), _) => light.occluders.as_ref().map_or(0, |own| own.n_segments()),
        (None, caster) => caster.map_or(0, |caster| caster.n_segments(host.world.core.nodes.looks.figure[row])),
    };
    Ok(n_segments.into())
}

/// A light's own lie in the world and shadow it alone. Any other node's move with it, and shadow every light.
fn set_own(host: &mut Host, row: Row, value: &Value) -> Result<()> {
    let is_figure = value.as_bool() == Some(true) && !host.world.stage.lights.sources.contains(row);
    let mut set = Occluders::default();
    if !is_figure && value.as_bool() != Some(false) {
        set.replace(&shapes(host, value)?)?;
    }
    let (lights, set) = (&mut host.world.stage.lights, Some(set).filter(|set| set.n_segments() > 0));
    match (lights.sources.get_mut(row), set) {
        (Some(light), set) => light.occluders = set.map(Box::new),
        (None, Some(set)) => lights.casters.insert(row, Caster::Shapes(set)),
        (None, None) if is_figure => lights.casters.insert(row, Caster::Figure),
        (None, None) => _ = lights.casters.remove(row),
    }
    mirror(host, row, "occluders", value)
}

fn mask(host: &mut Host, row: Row) -> Result {
    Ok(host.world.stage.lights.occluder_mask(row).into())
}

fn set_mask(host: &mut Host, row: Row, value: &Value) -> Result<()> {
    host.world.stage.lights.occluder_masks.insert(row, bits(value, "occluderMask")?);
    mirror(host, row, "occluderMask", value)
}

fn too_many() -> crate::bridge::Throw {
    error!(Limit, "more than {MAX_SEGMENTS} occluder segments").into()
}

fn shapes(host: &mut Host, list: &Value) -> Result<Vec<Occluder>> {
    let len = match list {
        _ if list.is_nullish() => 0,
        _ if list.is_array() => host.len_of(list)?,
        _ => return Err(error!(BadArgument, "occluders must be an array, not {}", describe(list)).into()),
    };
    if len > MAX_SEGMENTS {
        return Err(too_many());
    }
    let mut n_segments = 0;
    let read = |index: usize| {
        let item = host.get_by(list, index.into())?;
        let (shape, mask) = (shape(host, &item)?, bits(&host.get(&item, atom!("mask"))?, "an occluder's mask")?);
        n_segments += shape.n_segments();
        if n_segments > MAX_SEGMENTS { Err(too_many()) } else { Ok(Occluder { shape, mask }) }
    };
    (0..len).map(read).collect()
}

/// Two points make a line.
fn polygon(host: &mut Host, points: &Value) -> Result<Shape> {
    let len = host.len_of(points)?;
    let mut point = |index: usize| host.get_by(points, index.into()).and_then(|point| host.point(&point));
    match len {
        0 | 1 => Err(error!(BadShape, "an occluder needs two points or more").into()),
        2 => Ok(Shape::Line(point(0)?, point(1)?)),
        3..=MAX_SEGMENTS => (0..len).map(point).collect::<Result<_>>().map(Shape::Polygon),
        _ => Err(too_many()),
    }
}

fn shape(host: &mut Host, item: &Value) -> Result<Shape> {
    if item.is_array() {
        let mut at = |index: usize, what| coordinate(&host.get_by(item, index.into())?, what);
        return Ok(Shape::Line(Vec2::new(at(0, "x1")?, at(1, "y1")?), Vec2::new(at(2, "x2")?, at(3, "y2")?)));
    }
    if !item.is_object() {
        let shapes = "{x, y, w, h}, {cx, cy, w, h}, {cx, cy, r}, {points} or [x1, y1, x2, y2]";
        return Err(error!(BadShape, "an occluder is {shapes}, not {}", describe(item)).into());
    }
    let points = host.get(item, atom!("points"))?;
    if !points.is_nullish() {
        return polygon(host, &points);
    }
    let is_round = !host.get(item, atom!("r"))?.is_undefined();
    let is_centered = !host.get(item, atom!("cx"))?.is_undefined();
    let mut field = |key, what| coordinate(&host.get(item, key)?, what);
    if is_round {
        let center = Vec2::new(field(atom!("cx"), "a circle's cx")?, field(atom!("cy"), "a circle's cy")?);
        return Ok(Shape::Circle { center, radius: field(atom!("r"), "a circle's r")? });
    }
    let size = Vec2::new(field(atom!("w"), "an occluder's w")?, field(atom!("h"), "an occluder's h")?);
    let corner = match is_centered {
        true => {
            Vec2::new(field(atom!("cx"), "an occluder's cx")?, field(atom!("cy"), "an occluder's cy")?) - size * 0.5
        }
        false => Vec2::new(field(atom!("x"), "an occluder's x")?, field(atom!("y"), "an occluder's y")?),
    };
    Ok(Shape::Box(Aabb::spanning(corner, corner + size)))
}

/// `(cols, rows, isSolid, {cell, x, y})` replaces the shared set with a box for each run of solid cells in a row.
fn tiles(host: &mut Host, call: &Call) -> Result {
    let size = UVec2::new(number(&call[0], "cols")? as u32, number(&call[1], "rows")? as u32);
    if size.max(UVec2::ONE).as_u64vec2().element_product() > MAX_MAP_CELLS {
        return Err(error!(Limit, "a grid of {}×{} cells is past the limit of {MAX_MAP_CELLS}", size.x, size.y).into());
    }
    if !call[2].is_function() {
        return Err(error!(BadArgument, "isSolid must be a function, not {}", describe(&call[2])).into());
    }
    let mut option = |key, what, default| coordinate_or(&host.get(&call[3], key)?, what, default);
    let cell_px = option(atom!("cell"), "cell", 32.0)?;
    let origin = Vec2::new(option(atom!("x"), "x", 0.0)?, option(atom!("y"), "y", 0.0)?);
    let corner = |x, y| origin + UVec2::new(x, y).as_vec2() * cell_px;
    let mut boxes = Vec::new();
    for y in 0..size.y {
        let mut run_start = None;
        for x in 0..=size.x {
            if x < size.x && host.call(&call[2], &Value::UNDEFINED, &[x.into(), y.into()])?.is_truthy() {
                run_start.get_or_insert(x);
            } else if let Some(start) = run_start.take() {
                boxes.push(Shape::Box(Aabb::spanning(corner(start, y), corner(x, y + 1))).into());
            }
            if boxes.len() > MAX_SEGMENTS / 4 {
                return Err(too_many());
            }
        }
    }
    apply(host, &boxes, Occluders::replace)
}

fn tile_occluders(host: &mut Host, call: &Call) -> Result {
    host.write_each(call, |host, row| {
        let core = &mut host.world.core;
        let not_a_map = || error!(BadArgument, "this needs a <tilemap>, not a <{}>", core.nodes.names.tag_name(row));
        core.tilemaps.get_mut(row).ok_or_else(not_a_map)?.occludes = call[0].is_truthy_or(true);
        Ok(())
    })
}
