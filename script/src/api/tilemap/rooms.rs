//! Rooms: maps that are read once, kept without a node, and stamped into others.

use std::rc::Rc;

use glam::BVec2;
use rustc_hash::FxHashMap;
use sente_assets::ImportedMap;
use sente_kernel::tiles::{Stamp, TileMap};
use sente_kernel::{Aabb, IVec2, Row, error};

use super::{extras, files, journal, map_of, placed, recenter};
use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Host, coordinate, text};

/// By the key that script gives each.
#[derive(Default)]
struct Rooms(FxHashMap<String, Rc<ImportedMap>>);

pub fn install(api: &mut Api) -> Result<()> {
    api.internal(&[
        ("openMapRoom", open),
        ("readMapRoom", read),
        ("fillFromMapRoom", fill_from),
        ("stampTilemap", stamp),
    ])
}

/// `(key, path, level)`: reads a room, or reads it again. A bad file leaves the last good one.
fn open(host: &mut Host, call: &Call) -> Result {
    let (key, room) = (text(&call[0], "key")?.to_string(), files::import(host, &call[1], &call[2])?);
    host.state::<Rooms>().0.insert(key, Rc::new(room));
    Ok(Value::UNDEFINED)
}

/// A room's key, or a map's node.
fn room_of(host: &mut Host, source: &Value) -> Result<Rc<ImportedMap>> {
    if let Some(key) = source.as_text() {
        return host.state::<Rooms>().0.get(&*key).cloned().ok_or_else(|| error!(UnknownName, "no such room").into());
    }
    let row = host.live_target_row(source)?;
    let (map, extras) = (map_of(host, row)?.clone(), extras(host, row));
    let (frame, objects, info) = (extras.frame, extras.objects.clone(), extras.info.clone());
    Ok(Rc::new(ImportedMap { map, frame, objects, info, errors: Vec::new(), warnings: Vec::new() }))
}

/// `(node, key)`
fn fill_from(host: &mut Host, call: &Call) -> Result {
    let (row, room) = (host.live_target_row(&call[0])?, room_of(host, &call[1])?);
    files::adopt(host, row, Rc::unwrap_or_clone(room));
    Ok(Value::UNDEFINED)
}

/// `(source)`: what `$.tilemap.read` gives. Cell (0, 0) is the top-left one, as a stamp counts.
fn read(host: &mut Host, call: &Call) -> Result {
    let room = room_of(host, &call[0])?;
    let (map, [first, end]) = (&room.map, room.frame);
    let layers = map.layers.iter().map(|layer| {
        let rows = |read: &dyn Fn(IVec2) -> u32| {
            Value::array(
                (first.y..end.y).map(|y| Value::array((first.x..end.x).map(|x| Ok(read(IVec2::new(x, y)).into())))),
            )
        };
        let is_solid = |at| map.solid_kind(layer, layer.get(at)).is_some_and(|kind| !kind.is_sensor);
        Value::object([
            (atom!("name"), Value::string(&layer.name)?),
            (atom!("data"), rows(&|at| layer.get(at).id())?),
            (atom!("solid"), rows(&|at| is_solid(at).into())?),
        ])
    });
    let stamp = Stamp { frame: room.frame, at: IVec2::ZERO, mirrors: BVec2::FALSE, clears: false };
    let (mut objects, same_layers) = (room.objects.clone(), Vec::from_iter(0..map.layers.len()));
    objects.iter_mut().filter(|_| first != IVec2::ZERO).for_each(|object| object.stamp(map, map, &stamp, &same_layers));
    Value::object([
        (atom!("cols"), (end.x - first.x).into()),
        (atom!("rows"), (end.y - first.y).into()),
        (atom!("tile"), Value::size(map.tile_px)?),
        (atom!("layers"), Value::array(layers)?),
        (atom!("objects"), host.value_from(&objects)?),
        (atom!("properties"), properties(host, &room)?),
    ])
}

fn properties(host: &mut Host, room: &ImportedMap) -> Result {
    room.info.get("properties").map_or_else(|| Value::object([]), |properties| host.value_from(properties))
}

/// A map with nothing in it gives up its one layer. If it has no size either, it takes the room's grid.
fn stamp_blank(map: &TileMap, room: &TileMap) -> Option<TileMap> {
    let is_blank = matches!(&map.layers[..], [only] if only.name.is_empty() && only.tiles().next().is_none());
    let like = if map.room[0].cmplt(map.room[1]).all() { map } else { room };
    is_blank.then(|| TileMap {
        grid: like.grid,
        draws_backwards: room.draws_backwards,
        parallax_origin_px: room.parallax_origin_px,
        occludes: map.occludes,
        ..TileMap::new(like.tile_px, map.room)
    })
}

fn apply(host: &mut Host, row: Row, room: &ImportedMap, stamp: &Stamp) -> Result<Vec<usize>> {
    let (placement, map) = placed(host, row)?;
    let mut blank = stamp_blank(map, &room.map);
    let layers = blank.as_mut().unwrap_or(map).stamp(&room.map, stamp)?;
    if let Some(blank) = blank {
        let default_layer = blank.layers.iter().position(|layer| !layer.is_scenery).unwrap_or(0);
        *map = blank;
        let extras = extras(host, row);
        (extras.default_layer, extras.judges, extras.journal) = (default_layer, Vec::new(), Default::default());
    }
    recenter(host, row, placement)?;
    journal::settle(host, row, stamp.block(stamp.frame))?;
    Ok(layers)
}

/// `(map, source, x, y, flipX, flipY, clear)`. `first` in the result is the index of the room's first object.
fn stamp(host: &mut Host, call: &Call) -> Result {
    let (row, room) = (host.live_target_row(&call[0])?, room_of(host, &call[1])?);
    let at = IVec2::new(coordinate(&call[2], "x")?.floor() as i32, coordinate(&call[3], "y")?.floor() as i32);
    let mirrors = BVec2::new(call[4].is_truthy(), call[5].is_truthy());
    let stamp = Stamp { frame: room.frame, at, mirrors, clears: call[6].is_truthy() };
    let layers = apply(host, row, &room, &stamp)?;

    let ((placement, map), mut objects) = (placed(host, row)?, room.objects.clone());
    objects.iter_mut().for_each(|object| object.stamp(&room.map, map, &stamp, &layers));
    let (covered, frame) = (map.box_around(stamp.block(room.frame)), map.room);
    let (extras, size) = (extras(host, row), room.frame[1] - room.frame[0]);
    let first = extras.objects.len();
    extras.objects.extend(objects);
    extras.frame = frame;
    Value::object([
        (atom!("first"), first.into()),
        (atom!("x"), at.x.into()),
        (atom!("y"), at.y.into()),
        (atom!("cols"), size.x.into()),
        (atom!("rows"), size.y.into()),
        (atom!("rect"), Value::rect(Aabb::spanning(placement.to_world(covered.min), placement.to_world(covered.max)))?),
        (atom!("properties"), properties(host, &room)?),
    ])
}
