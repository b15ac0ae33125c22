//! `<tilemap>` and `$.tilemap`. The cells live in the kernel, where physics, drawing and shadows read them directly, so
//! an edit needs no rebuild.

mod cells;
mod create;
mod data;
mod files;
mod kinds;
mod queries;

use rustc_hash::FxHashMap;
use sente_kernel::nodes::Figure;
use sente_kernel::tiles::TileMap;
use sente_kernel::{IVec2, Row, Vec2, error};

use crate::bridge::{Call, Result, Value};
use crate::host::{Api, Host, Tag, describe, number};

/// What script keeps beside a map.
#[derive(Default)]
struct Extras {
    /// A copy of what a `<tilemap>` was made from, or `undefined` for a Tiled map.
    options: Value,
    /// By layer: its `solid` function, or `undefined`.
    judges: Vec<Value>,
    default_layer: usize,
    /// The cells that can be written: the first, and the one past the last.
    room: [IVec2; 2],
    objects_json: String,
    properties_json: String,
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
    files::install(api)?;
    queries::install(api)?;
    api.script("tilemap.js", include_str!("../../../js/tilemap.js"));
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
fn attach(host: &mut Host, row: Row, map: TileMap, extras: Extras) {
    host.world.core.nodes.set_size(row, map.bounds_px().size());
    host.world.core.tilemaps.insert(row, map);
    host.state::<AllExtras>().insert(row, extras);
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
