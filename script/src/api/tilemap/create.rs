//! Builds a map from the options of `<tilemap>`. Options that are refused leave the node as it was.

use sente_kernel::limits::{MAX_MAGNITUDE, MAX_MAP_CELLS};
use sente_kernel::tiles::{Cell, MAX_LAYERS, Solid, TileLayer, TileMap};
use sente_kernel::{IVec2, Row, Vec2, error};
use serde::de::DeserializeOwned;

use super::data::{Grid, tile_id};
use super::kinds::{Tileset, picture};
use super::{Extras, attach, autotile, cells, extras, looks};
use crate::bridge::{Atom, Result, Value, atom};
use crate::host::{Host, coordinate, describe};

pub const KEYS: &[&str] = &[
    "src", "tile", "cols", "rows", "data", "mapW", "mapH", "solid", "legend", "layers", "origin", "pad", "padTile",
    "sources", "tiles", "version", "ysort", "terrains", "autotile", "tileset",
];

pub fn option<T: DeserializeOwned>(host: &mut Host, options: &Value, key: &str) -> Result<Option<T>> {
    let value = host.get(options, Atom::new(key))?;
    host.parse(&value, key)
}

pub fn tile_size(tile: &Value) -> Result<Option<Vec2>> {
    if tile.is_nullish() {
        return Ok(None);
    }
    match coordinate(tile, "tile")? {
        side if side >= 1.0 => Ok(Some(Vec2::splat(side))),
        _ => Err(error!(BadNumber, "tile must be at least 1 px, not {}", describe(tile)).into()),
    }
}

/// The map's options, with `key` set to `value`, in an object that the game cannot reach.
fn copy_of(host: &mut Host, options: &Value, change: Option<(&str, &Value)>) -> Result {
    let copy = Value::object([])?;
    for &key in KEYS {
        let changed = change.filter(|&(changed, _)| changed == key).map(|(_, value)| Ok(value.clone()));
        copy.define(Atom::new(key), changed.unwrap_or_else(|| host.get(options, Atom::new(key)))?)?;
    }
    Ok(copy)
}

pub fn create(host: &mut Host, row: Row, options: &Value) -> Result<()> {
    let options = copy_of(host, options, None)?;
    build(host, row, options)
}

/// `solid` and `ysort` keep the cells. Any other option builds the map again from its data.
pub fn set_option(host: &mut Host, row: Row, key: &str, value: &Value) -> Result<()> {
    let options = extras(host, row).options.clone();
    if key == "solid" || key == "ysort" {
        // A reload sets them again.
        super::files::memory(host, row)?.define(Atom::new(key), value.clone())?;
        for layer in super::ruled_layers(host, row, &Value::NULL)? {
            match key {
                "solid" => cells::set_rule(host, row, layer, value)?,
                _ => super::map_of(host, row)?.layers[layer].is_y_sorted = value.is_truthy(),
            }
        }
        return if options.is_undefined() { Ok(()) } else { options.define(Atom::new(key), value.clone()) };
    }
    if options.is_undefined() {
        return Err(error!(BadArgument, "this map takes its {key} from its file").into());
    }
    let options = copy_of(host, &options, Some((key, value)))?;
    build(host, row, options)
}

/// A layer's options, and its cells.
struct Plan {
    options: Value,
    grid: Grid,
}

pub fn inherited(host: &mut Host, layer: &Value, map: &Value, key: &str) -> Result {
    let own = host.get(layer, Atom::new(key))?;
    if own.is_nullish() { host.get(map, Atom::new(key)) } else { Ok(own) }
}

fn inherited_counts(host: &mut Host, layer: &Value, map: &Value, keys: [&str; 2]) -> Result<[Option<u32>; 2]> {
    let mut count = |key| inherited(host, layer, map, key).and_then(|value| host.parse(&value, key));
    Ok([count(keys[0])?, count(keys[1])?])
}

fn plan_layers(host: &mut Host, options: &Value) -> Result<Vec<Plan>> {
    let list = host.get(options, atom!("layers"))?;
    let n_listed = if list.is_nullish() { 0 } else { host.len_of(&list)? };
    if n_listed > MAX_LAYERS {
        return Err(error!(Limit, "a map has at most {MAX_LAYERS} layers").into());
    }
    if n_listed > 0 && !host.get(options, atom!("data"))?.is_nullish() {
        return Err(error!(BadArgument, "a <tilemap> takes data or layers, not both").into());
    }
    let layers = if n_listed == 0 { vec![options.clone()] } else { host.items(&list)? };
    let n_cells_each = MAX_MAP_CELLS / layers.len().max(1) as u64;
    let plan = |layer: Value| {
        if !layer.is_object() || layer.is_array() {
            return Err(error!(BadArgument, "a layer is an object with data, not {}", describe(&layer)).into());
        }

        let (data, legend) = (host.get(&layer, atom!("data"))?, inherited(host, &layer, options, "legend")?);
        let flat_size = inherited_counts(host, &layer, options, ["mapW", "mapH"])?;
        Ok(Plan { grid: Grid::read(host, &data, &legend, flat_size, n_cells_each)?, options: layer })
    };
    layers.into_iter().map(plan).collect()
}

/// The cells of the data, and those of the whole map with its padding.
fn frame(host: &mut Host, options: &Value, plans: &[Plan], tile_px: Vec2) -> Result<[[IVec2; 2]; 2]> {
    let origin = IVec2::from(option::<[i32; 2]>(host, options, "origin")?.unwrap_or_default());
    let pad = host.get(options, atom!("pad"))?;
    let [left, top, right, bottom]: [u32; 4] = if pad.is_array() {
        host.parse(&pad, "pad")?
    } else {
        [host.parse::<Option<u32>>(&pad, "pad")?.unwrap_or(0); 4]
    };
    let size = plans.iter().fold(IVec2::ZERO, |size, plan| size.max(plan.grid.size));
    let first = origin.as_dvec2() - glam::UVec2::new(left, top).as_dvec2();
    let end = origin.as_dvec2() + size.as_dvec2() + glam::UVec2::new(right, bottom).as_dvec2();
    if (end - first).max(glam::DVec2::ONE).element_product() * plans.len() as f64 > MAX_MAP_CELLS as f64 {
        return Err(error!(Limit, "a map has at most {MAX_MAP_CELLS} cells, over all its layers").into());
    }
    if (first.abs().max(end.abs()) * tile_px.as_dvec2()).max_element() > MAX_MAGNITUDE {
        return Err(error!(Limit, "a map's cells lie within 1e9 px of its origin").into());
    }
    Ok([[origin, origin + size], [first.as_ivec2(), end.as_ivec2()]])
}

fn build(host: &mut Host, row: Row, options: Value) -> Result<()> {
    if let Some(version) = option::<u32>(host, &options, "version")?.filter(|&version| version != 1) {
        return Err(error!(Unsupported, "this tile map is of version {version}, and Sente reads version 1").into());
    }
    let plans = plan_layers(host, &options)?;
    let mut tile_px = None;
    for plan in &plans {
        let own = tile_size(&inherited(host, &plan.options, &options, "tile")?)?.unwrap_or(Vec2::splat(32.0));
        if *tile_px.get_or_insert(own) != own {
            return Err(error!(Unsupported, "the layers of one map share one tile size; make two maps").into());
        }
    }
    let tile_px = tile_px.unwrap_or(Vec2::ONE);
    let [inner, cells] = frame(host, &options, &plans, tile_px)?;
    let mut map = TileMap::new(tile_px, cells);
    map.occludes = host.world.core.tilemaps.get(row).is_some_and(|old| old.occludes);
    let mut judges = Vec::new();
    for plan in &plans {
        judges.push(add_layer(host, &mut map, plan, &options, inner)?);
    }
    map.renew();
    let judged: Vec<_> = (0..judges.len()).filter(|&layer| judges[layer].is_function()).collect();
    attach(host, row, map, Extras { options, judges, frame: cells, ..Extras::default() });
    judged.into_iter().try_for_each(|layer| cells::decide_solid(host, row, layer))
}

/// Gives the layer's `solid` function, if it has one.
fn add_layer(host: &mut Host, map: &mut TileMap, plan: &Plan, options: &Value, inner: [IVec2; 2]) -> Result {
    let (own, mut layer) = (&plan.options, TileLayer::new(map.cells)?);
    let solid = host.get(own, atom!("solid"))?;
    layer.solid = cells::rule(host, &solid)?;
    layer.name = option(host, own, "name")?.unwrap_or_default();
    layer.is_y_sorted = inherited(host, own, options, "ysort")?.is_truthy();
    if !own.is_same(options) {
        looks::Look::read(host, own)?.apply(&mut layer);
    }

    let (src, tiles) = (inherited(host, own, options, "src")?, inherited(host, own, options, "tiles")?);
    let tileset = Tileset {
        image: if src.is_nullish() { None } else { Some(picture(host, &src)?) },
        tile_px: map.tile_px,
        n_tiles: inherited_counts(host, own, options, ["cols", "rows"])?,
        definitions: host.parse::<Option<_>>(&tiles, "tiles")?.unwrap_or_default(),
        sources: inherited(host, own, options, "sources")?,
        implies_solid: own.is_same(options) || layer.solid != Solid::Nothing || solid.is_function(),
    };
    let pad_id = tile_id(&inherited(host, own, if map.layers.is_empty() { options } else { own }, "padTile")?)?;
    let kinds = tileset.kinds(host, plan.grid.max_id.max(pad_id), map.kinds.len())?;
    (layer.first_kind, layer.n_kinds) = (map.kinds.len() as u32, kinds.len() as u32);
    map.kinds.extend(kinds);

    let cell_of_id: Vec<Cell> = (0..layer.n_kinds).map(|id| map.cell(&layer, Cell(id), None)).collect();
    if pad_id != 0 {
        layer.fill(map.cells, cell_of_id[pad_id as usize]);
        layer.fill(inner, Cell::EMPTY);
    }
    let mut run = Vec::new();
    for (y, ids) in (inner[0].y..).zip(plan.grid.rows()) {
        run.clear();
        run.extend(ids.iter().map(|id| cell_of_id[id.0 as usize]));
        layer.set_run(inner[0].with_y(y), &run);
    }
    let lacks_picture = |id: &&Cell| id.0 != 0 && map.kinds[(layer.first_kind + id.0) as usize].frames.is_empty();
    if let Some(id) = tileset.image.and_then(|_| plan.grid.rows().flatten().find(lacks_picture)) {
        host.warn(error!(BadArgument, "tile {} lies outside {}, so it is not drawn", id.0, describe(&src)));
    }
    map.layers.push(layer);
    let (index, terrains) = (map.layers.len() - 1, host.get(options, atom!("terrains"))?);
    let [animation, autotile] =
        ["tileset", "autotile"].map(|key| inherited(host, own, if index == 0 { options } else { own }, key));
    let (animation, autotile) = (animation?, autotile?);
    if animation.is_truthy() {
        looks::Animation::read(host, &animation)?.apply(&host.world.assets.images, map, index);
    }
    if autotile.is_truthy() {
        for terrain in autotile::read_terrains(host, &autotile, &terrains, autotile::samples(map, index))? {
            autotile::add_terrain(map, index, terrain)?;
        }
    }
    Ok(if solid.is_function() { solid } else { Value::UNDEFINED })
}
