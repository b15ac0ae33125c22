//! `$.tilemap.load`, and what a Tiled file holds besides its tiles.

use sente_kernel::nodes::Motion;
use sente_kernel::{Row, error};
use serde_json::Value as Json;

use super::{Extras, attach, cells, extras, layers_of, map_of};
use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Host, text};

pub fn install(api: &mut Api) -> Result<()> {
    api.internal(&[("openTilemap", open), ("tilemapObjects", objects), ("tilemapProperties", properties)])
}

/// Fills an empty `<tilemap>` from the file at `path`: `(node, path, solid)`.
fn open(host: &mut Host, call: &Call) -> Result {
    let row = host.live_target_row(&call[0])?;
    let path = host.world.assets.files.resolve("", &text(&call[1], "the path of a map")?)?;
    let mut pos = [None; 2];
    if path.to_ascii_lowercase().ends_with(".tilemap.json") {
        pos = open_json(host, row, &path)?;
    } else {
        let imported = host.world.assets.tiled_map(&path)?;
        let (objects_json, properties_json) = (imported.objects_json, imported.properties_json);
        attach(
            host,
            row,
            imported.map,
            Extras { room: imported.room, objects_json, properties_json, ..Extras::default() },
        );
        imported.errors.into_iter().for_each(|error| host.report(error));
        imported.warnings.into_iter().for_each(|warning| host.warn(warning));
    }
    let center = map_of(host, row)?.bounds_px().center();
    let pos = [0, 1].map(|axis| pos[axis].unwrap_or(center[axis]));
    host.world.core.nodes.set_pos(row, pos.into(), Motion::Teleport);
    if !call[2].is_nullish() {
        layers_of(host, row, &Value::NULL)?.try_for_each(|layer| cells::set_rule(host, row, layer, &call[2]))?;
    }
    Ok(Value::UNDEFINED)
}

/// Gives the file's `x` and `y`.
fn open_json(host: &mut Host, row: Row, path: &str) -> Result<[Option<f32>; 2]> {
    let mut json: Json = host.world.assets.files.read_json(path)?;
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

fn parsed(host: &mut Host, call: &Call, pick: fn(&Extras) -> &str) -> Result {
    let row = host.target_row(&call[0])?;
    map_of(host, row)?;
    match pick(extras(host, row)) {
        "" => Ok(Value::NULL),
        json => Value::string(json).and_then(|json| host.call_internal(atom!("parse"), &[json])),
    }
}

fn objects(host: &mut Host, call: &Call) -> Result {
    parsed(host, call, |extras| &extras.objects_json)
}

fn properties(host: &mut Host, call: &Call) -> Result {
    parsed(host, call, |extras| &extras.properties_json)
}
