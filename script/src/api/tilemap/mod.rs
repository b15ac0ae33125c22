//! `<tilemap>` and `$.tilemap`. The cells live in the kernel, where physics, drawing and shadows read them directly, so
//! an edit needs no rebuild.

mod autotile;
mod cells;
mod clearance;
mod create;
mod data;
mod files;
mod journal;
mod kinds;
mod looks;
mod queries;
mod rooms;
mod shapes;

use rustc_hash::FxHashMap;
use sente_assets::MapObject;
use sente_kernel::nodes::{Figure, Motion};
use sente_kernel::tiles::{Placement, TileMap};
use sente_kernel::{IVec2, Row, Vec2, error};

use self::journal::Journal;
use crate::bridge::{Call, Result, Value};
use crate::host::{Api, Host, Tag, describe, number};

/// What script keeps beside a map.
#[derive(Default)]
struct Extras {
    /// A copy of what a `<tilemap>` was made from, or `undefined` for Tiled's or LDtk's.
    options: Value,
    /// By layer: its `solid` function, or `undefined`.
    judges: Vec<Value>,
    default_layer: usize,
    /// What a stamp of this map covers.
    frame: [IVec2; 2],
    objects: Vec<MapObject>,
    info: serde_json::Value,
    journal: Journal,
    /// What the built-in scripts keep for the map, or `undefined`.
    memory: Value,
}

type AllExtras = FxHashMap<Row, Extras>;

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.tag(Tag {
        name: "tilemap",
        figure: Figure::TileMap,
        size: Vec2::ZERO,
        create: Some(create::create),
        own_keys: create::KEYS,
        set_own: Some(create::set_option),
        ..Tag::PLAIN
    });
    api.on_forget(|host, row| _ = host.state::<AllExtras>().remove(&row));
    cells::install(api)?;
    for install in [
        autotile::install,
        clearance::install,
        files::install,
        journal::install,
        looks::install,
        queries::install,
        rooms::install,
        shapes::install,
    ] {
        install(api)?;
    }
    api.script("tilemap.js", include_str!("../../../js/tilemap.js"));
    api.script("tilemap-objects.js", include_str!("../../../js/tilemap-objects.js"));
    api.script("tilemap-files.js", include_str!("../../../js/tilemap-files.js"));
    Ok(())
}

fn extras(host: &mut Host, row: Row) -> &mut Extras {
    host.state::<AllExtras>().entry(row).or_default()
}

fn map_of(host: &mut Host, row: Row) -> Result<&mut TileMap> {
    let core = &mut host.world.core;
    let not_a_map = || error!(BadArgument, "this needs a <tilemap>, not a <{}>", core.nodes.names.tag_name(row)).into();
    core.tilemaps.get_mut(row).ok_or_else(not_a_map)
}

/// Gives the node its map, and its size.
fn attach(host: &mut Host, row: Row, map: TileMap, mut extras: Extras) {
    extras.default_layer = map.layers.iter().position(|layer| !layer.is_scenery).unwrap_or(0);
    host.world.core.nodes.set_size(row, map.bounds_px().size());
    host.world.core.tilemaps.insert(row, map);
    host.state::<AllExtras>().insert(row, extras);
}

fn placed(host: &mut Host, row: Row) -> Result<(Placement, &mut TileMap)> {
    let (pose, map) = (host.world.core.nodes.pose(row), map_of(host, row)?);
    Ok((map.placement(&pose), map))
}

/// After a change of its bounds, moves the node to their centre, so that the tiles and its children stay where they
/// were.
fn recenter(host: &mut Host, row: Row, placement: Placement) -> Result<()> {
    let (bounds, nodes) = (map_of(host, row)?.bounds_px(), &mut host.world.core.nodes);
    let children: Vec<_> = nodes.tree.children(row).map(|child| (child, nodes.pos(child))).collect();
    nodes.set_pos(row, placement.to_world(bounds.center()), Motion::Teleport);
    nodes.set_size(row, bounds.size());
    children.into_iter().for_each(|(child, pos)| nodes.set_pos(child, pos, Motion::Teleport));
    Ok(())
}

/// The first two arguments. A fraction names the cell that it lies in.
fn cell_at(call: &Call) -> Result<IVec2> {
    Ok(IVec2::new(number(&call[0], "x")?.floor() as i32, number(&call[1], "y")?.floor() as i32))
}

/// A layer by its index or name, or else the map's default one.
fn layer_of(host: &mut Host, row: Row, which: &Value) -> Result<usize> {
    let default = extras(host, row).default_layer;
    let layers = &map_of(host, row)?.layers;
    let found = match (which.as_text(), which.as_f64()) {
        (Some(name), _) => layers.iter().position(|layer| layer.name == *name),
        (_, Some(index)) => Some(index as usize).filter(|&whole| whole as f64 == index),
        _ => which.is_nullish().then_some(default),
    };
    found.filter(|&index| index < layers.len()).ok_or_else(|| {
        let names: Vec<_> =
            layers.iter().enumerate().map(|(index, layer)| format!("{index} '{}'", layer.name)).collect();
        error!(UnknownName, "{} is not one of the map's layers: [{}]", describe(which), names.join(", ")).into()
    })
}

/// One layer, or else all of them.
fn layers_of(host: &mut Host, row: Row, which: &Value) -> Result<std::ops::Range<usize>> {
    if which.is_nullish() {
        return Ok(0..map_of(host, row)?.layers.len());
    }
    layer_of(host, row, which).map(|index| index..index + 1)
}

/// One layer, or else all that say what the cells are.
fn ruled_layers(host: &mut Host, row: Row, which: &Value) -> Result<Vec<usize>> {
    let (layers, map) = (layers_of(host, row, which)?, map_of(host, row)?);
    Ok(layers.filter(|&layer| !which.is_nullish() || !map.layers[layer].is_scenery).collect())
}
