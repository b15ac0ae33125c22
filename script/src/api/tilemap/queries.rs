//! Reading cells and their shapes, and converting between cells and the world.

use sente_kernel::tiles::{Cell, Grid, TileKind, TileMap, TileNotes};
use sente_kernel::{Aabb, IVec2, Row, Vec2};

use super::{cell_at, layer_of, layers_of, map_of, placed};
use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Host, coordinate};

pub fn install(api: &mut Api) -> Result<()> {
    api.methods(&[
        ("tileAt", tile_at),
        ("solidAt", solid_at),
        ("shapeAt", shape_at),
        ("tilesData", tiles_data),
        ("tilesList", tiles_list),
    ])?;
    api.functions(
        "tilemap",
        &[
            ("pixelToTile", pixel_to_tile),
            ("tileToPixel", tile_to_pixel),
            ("geometry", geometry),
            ("tileDef", tile_def),
        ],
    )
}

fn tile_at(host: &mut Host, call: &Call) -> Result {
    let Some(row) = host.first(call)? else { return Ok(0.into()) };
    let layer = layer_of(host, row, &call[2])?;
    Ok(map_of(host, row)?.layers[layer].shown().get(cell_at(call)?).id().into())
}

fn solid_at(host: &mut Host, call: &Call) -> Result {
    let Some(row) = host.first(call)? else { return Ok(false.into()) };
    let (at, layers, map) = (cell_at(call)?, layers_of(host, row, &call[2])?, &*map_of(host, row)?);
    Ok(map.layers[layers].iter().any(|layer| map.solid_kind(layer, layer.get(at)).is_some()).into())
}

fn numbers(numbers: impl IntoIterator<Item = f32>) -> Result {
    Value::array(numbers.into_iter().map(|number| Ok(number.into())))
}

/// `{id, full, rects, polygons}`, from the cell's centre. A polygon that is not a box gives its bounds as a rect.
fn shape(map: &TileMap, kind: Option<&TileKind>, cell: Cell) -> Result {
    let (mut polygons, half) = (Vec::new(), map.tile_px / 2.0);
    if let Some(kind) = kind {
        let place = |&point| kind.place(cell, point, map.tile_px) - half;
        polygons.extend(kind.outlines.iter().map(|outline| outline.iter().map(place).collect::<Vec<_>>()));
    }
    let bounds =
        |points: &Vec<Vec2>| points.iter().fold(Aabb::EMPTY, |bounds, &at| bounds.union(&Aabb::spanning(at, at)));
    let is_full = matches!(&polygons[..], [only] if only.len() == 4 && only.iter().all(|point| point.abs() == half));
    let rects = polygons.iter().map(bounds).map(|Aabb { min, max }| numbers([min.x, min.y, max.x, max.y]));
    let flat = polygons.iter().map(|points| numbers(points.iter().flat_map(Vec2::to_array)));
    Value::object([
        (atom!("id"), cell.id().into()),
        (atom!("full"), is_full.into()),
        (atom!("rects"), Value::array(rects)?),
        (atom!("polygons"), Value::array(flat)?),
    ])
}

fn shape_at(host: &mut Host, call: &Call) -> Result {
    let Some(row) = host.first(call)? else { return Ok(Value::NULL) };
    let (index, map) = (layer_of(host, row, &call[2])?, &*map_of(host, row)?);
    let cell = map.layers[index].get(cell_at(call)?);
    shape(map, map.kind(&map.layers[index], cell), cell)
}

fn tiles_data(host: &mut Host, call: &Call) -> Result {
    let Some(row) = host.first(call)? else { return Value::array([]) };
    let (index, map) = (layer_of(host, row, &call[0])?, &*map_of(host, row)?);
    let ([first, end], layer) = (map.cells, map.layers[index].shown());
    let ids = |y| Value::array((first.x..end.x).map(|x| Ok(layer.get(IVec2::new(x, y)).id().into())));
    Value::array((first.y..end.y).map(ids))
}

fn tiles_list(host: &mut Host, call: &Call) -> Result {
    let Some(row) = host.first(call)? else { return Value::array([]) };
    let (layers, map) = (layers_of(host, row, &call[0])?, &*map_of(host, row)?);
    Value::array(layers.flat_map(|layer| {
        map.layers[layer].shown().tiles().map(move |(at, cell)| {
            let (x, y, id) = (at.x.into(), at.y.into(), cell.id().into());
            Value::object([(atom!("x"), x), (atom!("y"), y), (atom!("id"), id), (atom!("layer"), layer.into())])
        })
    }))
}

/// The map that is the first argument, and the point that follows it.
fn map_and_point(host: &mut Host, call: &Call) -> Result<(Row, Vec2)> {
    let point = match call[1].is_object() {
        true => host.point(&call[1])?,
        false => Vec2::new(coordinate(&call[1], "x")?, coordinate(&call[2], "y")?),
    };
    Ok((host.target_row(&call[0])?, point))
}

fn pixel_to_tile(host: &mut Host, call: &Call) -> Result {
    let (row, point) = map_and_point(host, call)?;
    let (placement, map) = placed(host, row)?;
    let at = map.cell_at(placement.to_map(point));
    Value::object([(atom!("tx"), at.x.into()), (atom!("ty"), at.y.into())])
}

fn tile_to_pixel(host: &mut Host, call: &Call) -> Result {
    let (row, at) = map_and_point(host, call)?;
    let (placement, map) = placed(host, row)?;
    // A fraction is a part of the way to the next cell.
    let corner = map.corner_px(at.floor().as_ivec2()) + map.lattice().axes * (at - at.floor());
    Value::point(placement.to_world(corner + map.tile_px / 2.0))
}

fn geometry(host: &mut Host, call: &Call) -> Result {
    let row = host.target_row(&call[0])?;
    let (placement, map) = placed(host, row)?;
    let (bounds, [first, end]) = (map.bounds_px(), map.cells);
    let geometry = Value::rect(Aabb::spanning(placement.to_world(bounds.min), placement.to_world(bounds.max)))?;
    let layers = map.layers.iter().map(|layer| {
        Value::object([(atom!("name"), Value::string(&layer.name)?), (atom!("offset"), Value::point(layer.offset_px)?)])
    });
    let grid = match map.grid {
        Grid::Square => "orthogonal",
        Grid::Isometric { .. } => "isometric",
        Grid::Staggered { side_px: 0.0, .. } => "staggered",
        Grid::Staggered { .. } => "hexagonal",
    };
    for (key, value) in [
        (atom!("grid"), Value::string(grid)?),
        (atom!("zero"), Value::point(placement.origin)?),
        (atom!("tile"), Value::size(map.tile_px)?),
        (atom!("scale"), Value::point(placement.scale)?),
        (atom!("origin"), Value::array([first.x, first.y].map(|at| Ok(at.into())))?),
        (atom!("cols"), (end.x - first.x).into()),
        (atom!("rows"), (end.y - first.y).into()),
        (atom!("layers"), Value::array(layers)?),
        (atom!("images"), Value::array(map.backdrops.iter().map(|backdrop| Value::string(&backdrop.name)))?),
    ] {
        geometry.define(key, value)?;
    }
    Ok(geometry)
}

fn tile_def(host: &mut Host, call: &Call) -> Result {
    let (row, cell) = (host.target_row(&call[0])?, Cell(super::data::tile_id(&call[1])?));
    let (index, map) = (layer_of(host, row, &call[2])?, &*map_of(host, row)?);
    let Some(kind) = map.kind(&map.layers[index], cell) else { return Ok(Value::NULL) };
    let definition = shape(map, Some(kind), cell)?;
    for (key, value) in [
        (atom!("solid"), map.solid_kind(&map.layers[index], map.cell(&map.layers[index], cell, None)).is_some().into()),
        (atom!("oneWay"), kind.is_one_way.into()),
        (atom!("sensor"), kind.is_sensor.into()),
        (atom!("occluder"), kind.shadow.as_ref().map_or(kind.occludes, |shadow| !shadow.is_empty()).into()),
        (atom!("layerBits"), kind.layer_bits.map_or(Value::NULL, Value::from)),
        (atom!("mask"), kind.mask.map_or(Value::NULL, Value::from)),
        (atom!("group"), kind.group.map_or(Value::NULL, Value::from)),
    ] {
        definition.define(key, value)?;
    }
    let notes = kind.notes.clone();
    add_notes(host, &definition, notes.as_deref())?;
    Ok(definition)
}

/// Gives an object a tile's `tags` and `properties`.
pub fn add_notes(host: &mut Host, object: &Value, notes: Option<&TileNotes>) -> Result<()> {
    object.define(
        atom!("tags"),
        Value::array(notes.iter().flat_map(|notes| &notes.tags).map(|tag| Value::string(tag)))?,
    )?;
    let properties = match notes.map(|notes| &notes.properties_json).filter(|json| !json.is_empty()) {
        Some(json) => host.call_internal(atom!("parse"), &[Value::string(json)?])?,
        None => Value::object([])?,
    };
    object.define(atom!("properties"), properties)
}
