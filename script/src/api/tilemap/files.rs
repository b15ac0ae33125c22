//! Maps from files, and what a file holds besides its tiles. `tilemap-files.js` puts these steps together.

use sente_assets::{ImportedMap, MapObject};
use sente_kernel::nodes::Motion;
use sente_kernel::{Row, error};
use serde_json::Value as Json;

use super::{AllExtras, Extras, attach, extras, map_of, placed, recenter};
use crate::bridge::{Call, Result, Value};
use crate::host::{Api, Host, number, text};

pub fn install(api: &mut Api) -> Result<()> {
    api.functions("tilemap", &[("levels", levels)])?;
    api.internal(&[
        ("openTilemap", open),
        ("swapTilemap", swap),
        ("mapPath", |host, call| {
            Value::string(&host.world.assets.files.resolve("", &text(&call[0], "the path of a map")?)?)
        }),
        ("tilemapObjects", objects),
        ("hideTileObject", hide_object),
        ("tilemapInfo", |host, call| {
            let info = extras_of(host, &call[0])?.info.clone();
            host.value_from(&info)
        }),
        ("tilemapOptions", |host, call| Ok(extras_of(host, &call[0])?.options.clone())),
        ("tilemapMemory", |host, call| host.target_row(&call[0]).and_then(|row| memory(host, row))),
    ])
}

fn extras_of<'a>(host: &'a mut Host, map: &Value) -> Result<&'a mut Extras> {
    let row = host.target_row(map)?;
    map_of(host, row)?;
    Ok(extras(host, row))
}

/// An object that lasts until the map is built again from its options.
pub fn memory(host: &mut Host, row: Row) -> Result {
    map_of(host, row)?;
    let memory = &mut extras(host, row).memory;
    if memory.is_undefined() {
        *memory = Value::object([])?;
    }
    Ok(memory.clone())
}

/// Logs the faults that the map has a fallback for.
pub fn import(host: &mut Host, path: &Value, level: &Value) -> Result<ImportedMap> {
    let (path, level) = (text(path, "the path of a map")?, level.as_text());
    let assets = &mut host.world.assets;
    let path = assets.files.resolve("", &path)?;
    let mut imported =
        assets.take_map(&path, level.as_deref()).map_or_else(|| assets.import_map(&path, level.as_deref()), Ok)?;
    imported.errors.drain(..).for_each(|error| host.report(error));
    imported.warnings.drain(..).for_each(|warning| host.warn(warning));
    Ok(imported)
}

/// Puts a file's pixel (0, 0) at the world's origin.
pub fn adopt(host: &mut Host, row: Row, ImportedMap { map, frame, objects, info, .. }: ImportedMap) {
    host.world.core.nodes.set_pos(row, map.bounds_px().center(), Motion::Teleport);
    attach(host, row, map, Extras { frame, objects, info, ..Extras::default() });
}

/// `(node, path, level)`: fills an empty `<tilemap>`.
fn open(host: &mut Host, call: &Call) -> Result {
    let row = host.live_target_row(&call[0])?;
    let path = host.world.assets.files.resolve("", &text(&call[1], "the path of a map")?)?;
    if path.to_ascii_lowercase().ends_with(".tilemap.json") {
        let (pos, center) = (open_json(host, row, &path)?, map_of(host, row)?.bounds_px().center());
        let pos = [0, 1].map(|axis| pos[axis].unwrap_or(center[axis]));
        host.world.core.nodes.set_pos(row, pos.into(), Motion::Teleport);
    } else {
        let imported = import(host, &call[1], &call[2])?;
        adopt(host, row, imported);
    }
    Ok(Value::UNDEFINED)
}

/// `(live, fresh)`: gives a node the map that another has been built with. Its pixel (0, 0) stays where it is.
fn swap(host: &mut Host, call: &Call) -> Result {
    let (live, fresh) = (host.live_target_row(&call[0])?, host.live_target_row(&call[1])?);
    let default_layer = extras(host, live).default_layer;
    let (placement, old) = placed(host, live)?;
    let (occludes, default_name) = (old.occludes, old.layers.get(default_layer).map(|layer| layer.name.clone()));
    map_of(host, fresh)?;
    let mut map = host.world.core.tilemaps.remove(fresh).expect("it is a map");
    let mut new = host.state::<AllExtras>().remove(&fresh).unwrap_or_default();
    let is_default = |index: &usize| map.layers.get(*index).map(|layer| &layer.name) == default_name.as_ref();
    new.default_layer =
        [default_layer].into_iter().chain(0..map.layers.len()).find(is_default).unwrap_or(new.default_layer);
    (map.occludes, new.memory) = (occludes, extras(host, live).memory.clone());
    host.world.core.tilemaps.insert(live, map);
    *extras(host, live) = new;
    recenter(host, live, placement)?;
    Ok(Value::UNDEFINED)
}

/// Gives the file's `x` and `y`.
fn open_json(host: &mut Host, row: Row, path: &str) -> Result<[Option<f32>; 2]> {
    let mut json = host.read_format("tilemap", path)?.json;
    let mut build = || {
        if json.get("data").or(json.get("layers")).or(json.get("mapW")).is_none() {
            return Err(error!(BadAsset, "a tile map is an object with data or layers").into());
        }
        resolve_pictures(&host.world.assets.files, path, &mut json)?;
        let options = host.value_from(&json)?;
        super::create::create(host, row, &options)?;
        host.for_entries(&options, |host, key, value| match key.as_text() {
            Some(name) if !super::create::KEYS.contains(&&*name) => host.set_common_attribute(row, &name, key, &value),
            _ => Ok(()),
        })
    };
    build().map_err(|throw| {
        let error = host.explain(throw);
        error.at(path, 0, 0)
    })?;
    let pos = host.world.core.nodes.pos(row);
    Ok([json.get("x").map(|_| pos.x), json.get("y").map(|_| pos.y)])
}

/// Paths in a data file are relative to that file.
fn resolve_pictures(files: &sente_assets::Files, path: &str, json: &mut Json) -> Result<()> {
    fn items(json: Option<&mut Json>) -> Vec<&mut Json> {
        match json {
            Some(Json::Array(items)) => items.iter_mut().collect(),
            Some(Json::Object(fields)) => fields.values_mut().collect(),
            _ => Vec::new(),
        }
    }
    if let Json::String(reference) = json {
        *reference = files.resolve(path, reference)?;
    }
    json.get_mut("src").map_or(Ok(()), |src| resolve_pictures(files, path, src))?;
    for key in ["layers", "sources"] {
        items(json.get_mut(key)).into_iter().try_for_each(|item| resolve_pictures(files, path, item))?;
    }
    Ok(())
}

fn levels(host: &mut Host, call: &Call) -> Result {
    let levels = host.world.assets.ldtk_levels(&text(&call[0], "the path of a project")?)?;
    host.value_from(&levels)
}

/// `(map, first, name)`: its objects from an index on, or those of them with this name, class or layer.
fn objects(host: &mut Host, call: &Call) -> Result {
    let (first, name) = (number(&call[1], "first")? as usize, call[2].as_text());
    let is_named = |object: &&MapObject| {
        call[2].is_undefined()
            || [&object.name, &object.class, &object.layer].iter().any(|own| name.as_deref() == Some(own.as_str()))
    };
    let all = extras_of(host, &call[0])?.objects.get(first..).unwrap_or_default();
    let objects: Vec<_> = all.iter().filter(is_named).cloned().collect();
    host.value_from(&objects)
}

/// `(map, index)`: takes a tile object out of the picture.
fn hide_object(host: &mut Host, call: &Call) -> Result {
    let (row, index) = (host.target_row(&call[0])?, number(&call[1], "index")? as usize);
    let decal = extras(host, row).objects.get_mut(index).and_then(|object| object.decal.take());
    let map = map_of(host, row)?;
    if let Some(decal) = decal.filter(|decal| decal.layer < map.layers.len()) {
        let layer = &map.layers[decal.layer];
        let is_it = |ply: &sente_kernel::tiles::Plane| {
            map.kind(layer, ply.get(decal.at)).is_some_and(|kind| kind.order == decal.order)
        };
        if let Some(ply) = layer.plies.iter().position(is_it) {
            map.layers[decal.layer].plies[ply].set(decal.at, Default::default());
        }
    }
    Ok(Value::UNDEFINED)
}
