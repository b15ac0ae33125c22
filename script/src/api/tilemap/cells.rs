//! Writing cells, and the rules that make them solid.
//!
//! A `solid` function may do anything to the map, so the map is looked up afresh after each call of one.

use sente_kernel::nodes::Motion;
use sente_kernel::tiles::{Cell, Revision, Solid, TileMap};
use sente_kernel::{IVec2, Row, error};

use super::data::tile_id;
use super::{cell_at, extras, kinds, layer_of, layers_of, map_of};
use crate::bridge::{Call, Result, Value};
use crate::host::{Api, Host, describe};

pub fn install(api: &mut Api) -> Result<()> {
    api.methods(&[
        ("setTile", set_tile),
        ("fill", fill),
        ("clearTiles", clear_tiles),
        ("tileLayer", tile_layer),
        ("collisions", collisions),
        ("rebuild", rebuild),
    ])
}

/// A function decides cell by cell, and leaves the rule at nothing.
pub fn rule(host: &mut Host, solid: &Value) -> Result<Solid> {
    Ok(match solid.as_bool() {
        Some(true) => Solid::Everything,
        Some(false) => Solid::Nothing,
        None if solid.is_nullish() || solid.is_function() => Solid::Nothing,
        None if solid.as_f64().is_some() => Solid::of_ids(vec![tile_id(solid)?]),
        None if solid.is_array() || solid.is_typed_array() => {
            Solid::of_ids(host.items(solid)?.iter().map(tile_id).collect::<Result<_>>()?)
        }
        None => {
            return Err(error!(BadArgument, "solid is true, false, ids or a function, not {}", describe(solid)).into());
        }
    })
}

fn map_with_layer(host: &mut Host, row: Row, layer: usize) -> Result<&mut TileMap> {
    let replaced = || error!(BadArgument, "the map was rebuilt by its own solid function").into();
    Some(map_of(host, row)?).filter(|map| layer < map.layers.len()).ok_or_else(replaced)
}

pub fn set_rule(host: &mut Host, row: Row, layer: usize, solid: &Value) -> Result<()> {
    map_with_layer(host, row, layer)?.layers[layer].solid = rule(host, solid)?;
    let judges = &mut extras(host, row).judges;
    judges.resize(judges.len().max(layer + 1), Value::UNDEFINED);
    judges[layer] = if solid.is_function() { solid.clone() } else { Value::UNDEFINED };
    decide_solid(host, row, layer)
}

fn judge_of(host: &mut Host, row: Row, layer: usize) -> Option<Value> {
    extras(host, row).judges.get(layer).filter(|judge| judge.is_function()).cloned()
}

fn write(host: &mut Host, row: Row, layer: usize, at: IVec2, tile: Cell, judge: Option<&Value>) -> Result<()> {
    let ask = |judge| host.call(judge, &Value::UNDEFINED, &[at.x.into(), at.y.into(), tile.id().into()]);
    let verdict = judge.filter(|_| tile.id() != 0).map(ask).transpose()?.map(|verdict| verdict.is_truthy());
    let map = map_with_layer(host, row, layer)?;
    let cell = map.cell(&map.layers[layer], tile, verdict);
    map.layers[layer].set(at, cell);
    Ok(())
}

/// Applies the layer's rule or function to each of its tiles.
pub fn decide_solid(host: &mut Host, row: Row, layer: usize) -> Result<()> {
    let (judge, map) = (judge_of(host, row, layer), map_with_layer(host, row, layer)?);
    if judge.is_none() {
        map.apply_solid(layer);
        return Ok(());
    }
    let before = map.layers[layer].clone();
    before.tiles().try_for_each(|(at, tile)| write(host, row, layer, at, tile, judge.as_ref()))
}

/// Readies the map for `id` in `cells`. The bounds of a Tiled map follow its tiles, and its node stays at their centre.
fn prepare(host: &mut Host, row: Row, layer: usize, id: u32, cells: [IVec2; 2]) -> Result<()> {
    let (is_tiled, pose) = (extras(host, row).options.is_undefined(), host.world.core.nodes.pose(row));
    let map = map_of(host, row)?;
    if is_tiled && id >= map.layers[layer].n_kinds.max(1) {
        return Err(error!(BadArgument, "tile {id} is in none of the map's tilesets").into());
    }
    if id == 0 {
        return Ok(());
    }
    kinds::make_room_for(map, layer, id)?;
    let grown = [map.cells[0].min(cells[0]), map.cells[1].max(cells[1])];
    if grown != map.cells {
        let placement = map.placement(&pose);
        (map.cells, map.revision) = (grown, Revision::default());
        let (bounds, nodes) = (map.bounds_px(), &mut host.world.core.nodes);
        nodes.set_pos(row, placement.to_world(bounds.center()), Motion::Teleport);
        nodes.set_size(row, bounds.size());
    }
    Ok(())
}

fn set_tile(host: &mut Host, call: &Call) -> Result {
    let (at, id) = (cell_at(call)?, tile_id(&call[2])?);
    host.write_each(call, |host, row| {
        let (layer, [first, end]) = (layer_of(host, row, &call[3])?, extras(host, row).room);
        if at.cmplt(first).any() || at.cmpge(end).any() {
            host.warn(error!(BadArgument, "setTile: cell {at} is outside the map, from {first} to {}", end - 1));
            return Ok(());
        }
        prepare(host, row, layer, id, [at, at + 1])?;
        let judge = judge_of(host, row, layer);
        write(host, row, layer, at, Cell(id), judge.as_ref())
    })
}

fn fill(host: &mut Host, call: &Call) -> Result {
    let id = tile_id(&call[0])?;
    host.write_each(call, |host, row| {
        let (layer, room) = (layer_of(host, row, &call[1])?, extras(host, row).room);
        prepare(host, row, layer, id, room)?;
        let map = map_of(host, row)?;
        let cell = map.cell(&map.layers[layer], Cell(id), None);
        map.layers[layer].fill(room, cell);
        judge_of(host, row, layer).map_or(Ok(()), |_| decide_solid(host, row, layer))
    })
}

fn clear_tiles(host: &mut Host, call: &Call) -> Result {
    host.write_each(call, |host, row| {
        let layers = layers_of(host, row, &call[0])?;
        map_of(host, row)?.layers[layers].iter_mut().for_each(|layer| layer.clear());
        Ok(())
    })
}

fn tile_layer(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        return Ok(host.read_first(call, |host, row| extras(host, row).default_layer)?.into());
    }
    host.write_each(call, |host, row| {
        extras(host, row).default_layer = layer_of(host, row, &call[0])?;
        Ok(())
    })
}

/// `false` switches collision off, and `true` on again; where nothing was ever solid, `true` makes every tile so.
fn collisions(host: &mut Host, call: &Call) -> Result {
    let switch = if call[0].is_undefined() { Some(true) } else { call[0].as_bool() };
    host.write_each(call, |host, row| {
        let layers = layers_of(host, row, &call[1])?;
        let has_judge = layers.clone().any(|layer| judge_of(host, row, layer).is_some());
        let map = map_of(host, row)?;
        let has_rule = has_judge || map.layers[layers.clone()].iter().any(|layer| layer.solid != Solid::Nothing);
        for layer in layers {
            map_with_layer(host, row, layer)?.layers[layer].collides = switch != Some(false);
            match switch {
                None => set_rule(host, row, layer, &call[0])?,
                Some(true) if !has_rule => set_rule(host, row, layer, &true.into())?,
                Some(_) => decide_solid(host, row, layer)?,
            }
        }
        Ok(())
    })
}

/// Only a `solid` function can have changed its mind.
fn rebuild(host: &mut Host, call: &Call) -> Result {
    host.write_each(call, |host, row| {
        let mut layers = layers_of(host, row, &Value::NULL)?;
        layers.try_for_each(|layer| judge_of(host, row, layer).map_or(Ok(()), |_| decide_solid(host, row, layer)))
    })
}
