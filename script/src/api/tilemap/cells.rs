//! Writing cells, and the rules that make them solid.
//!
//! A `solid` function may do anything to the map, so the map is looked up afresh after each call of one.

use sente_kernel::tiles::{Cell, Revision, Solid, TileMap, block_around};
use sente_kernel::{IVec2, Row, Vec2, error};

use super::data::tile_id;
use super::kinds::{self, Tileset};
use super::{cell_at, extras, journal, layer_of, layers_of, map_of, placed, recenter, ruled_layers};
use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Host, describe, number};

pub fn install(api: &mut Api) -> Result<()> {
    api.methods(&[
        ("setTile", set_tile),
        ("fill", fill),
        ("defineTiles", define_tiles),
        ("clearTiles", clear_tiles),
        ("tileLayer", tile_layer),
        ("collisions", collisions),
        ("rebuild", rebuild),
    ])?;
    api.internal(&[("setTiles", set_tiles)])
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

fn verdict(host: &mut Host, judge: Option<&Value>, at: IVec2, tile: Cell) -> Result<Option<bool>> {
    let ask = |judge| host.call(judge, &Value::UNDEFINED, &[at.x.into(), at.y.into(), tile.id().into()]);
    Ok(judge.filter(|_| tile.id() != 0).map(ask).transpose()?.map(|verdict| verdict.is_truthy()))
}

/// Gives whether the cell changed.
fn write(host: &mut Host, row: Row, layer: usize, at: IVec2, tile: Cell, verdict: Option<bool>) -> Result<bool> {
    let map = map_with_layer(host, row, layer)?;
    let (old, cell) = (map.layers[layer].get(at), map.cell(&map.layers[layer], tile, verdict));
    if old.id() != cell.id() {
        journal::note(host, row, layer, [at, at + 1])?;
    }
    map_of(host, row)?.write(layer, at, cell);
    Ok(old != cell)
}

/// Applies the layer's rule or function to each of its tiles.
pub fn decide_solid(host: &mut Host, row: Row, layer: usize) -> Result<()> {
    let (judge, map) = (judge_of(host, row, layer), map_with_layer(host, row, layer)?);
    if judge.is_none() {
        map.apply_solid(layer);
        return Ok(());
    }
    let before = map.layers[layer].cells.clone();
    before.tiles().try_for_each(|(at, tile)| {
        let verdict = verdict(host, judge.as_ref(), at, tile)?;
        write(host, row, layer, at, tile, verdict).map(drop)
    })
}

/// Readies a layer for `id`, which changes no cell.
fn admit(host: &mut Host, row: Row, layer: usize, id: u32) -> Result<()> {
    if id < map_with_layer(host, row, layer)?.layers[layer].n_kinds || id == 0 {
        return Ok(());
    }
    if extras(host, row).options.is_undefined() {
        return Err(error!(BadArgument, "tile {id} is in none of the layer's tilesets").into());
    }
    kinds::make_room_for(map_of(host, row)?, layer, id)
}

/// The bounds of a map from a file follow its tiles, and its node stays at their centre.
fn reach(host: &mut Host, row: Row, cells: [IVec2; 2]) -> Result<()> {
    let old = map_of(host, row)?.cells;
    if block_around(old, cells) == old {
        return Ok(());
    }
    let (placement, map) = placed(host, row)?;
    (map.cells, map.revision) = (block_around(old, cells), Revision::default());
    recenter(host, row, placement)
}

fn check_inside(map: &TileMap, at: IVec2) -> sente_kernel::Result<()> {
    let [first, end] = map.room;
    if at.cmplt(first).any() || at.cmpge(end).any() {
        return Err(error!(BadArgument, "cell {at} is outside the map, from {first} to {}", end - 1));
    }
    Ok(())
}

/// An edit that can no longer fail.
struct Edit {
    layer: usize,
    at: IVec2,
    tile: Cell,
    verdict: Option<bool>,
}

impl Edit {
    fn plan(host: &mut Host, row: Row, layer: usize, at: IVec2, id: u32) -> Result<Self> {
        admit(host, row, layer, id)?;
        let judge = judge_of(host, row, layer);
        Ok(Self { layer, at, tile: Cell(id), verdict: verdict(host, judge.as_ref(), at, Cell(id))? })
    }

    fn apply(&self, host: &mut Host, row: Row) -> Result<bool> {
        if self.tile != Cell::EMPTY {
            reach(host, row, [self.at, self.at + 1])?;
        }
        write(host, row, self.layer, self.at, self.tile, self.verdict)
    }
}

fn set_tile(host: &mut Host, call: &Call) -> Result {
    let (at, id) = (cell_at(call)?, tile_id(&call[2])?);
    host.write_each(call, |host, row| {
        let layer = layer_of(host, row, &call[3])?;
        match check_inside(map_of(host, row)?, at) {
            Ok(()) => _ = Edit::plan(host, row, layer, at, id)?.apply(host, row)?,
            Err(outside) => host.warn(error!(BadArgument, "setTile: {}", outside.message)),
        }
        Ok(())
    })
}

/// `(map, edits, layer)`: all of them or none. Gives how many cells changed.
fn set_tiles(host: &mut Host, call: &Call) -> Result {
    let row = host.live_target_row(&call[0])?;
    let mut edits = Vec::new();
    for edit in host.items(&call[1])? {
        let fields = [atom!("x"), atom!("y"), atom!("id"), atom!("layer")].map(|key| host.get(&edit, key));
        let [x, y, id, layer] = fields;
        let (at, layer) = (IVec2::new(number(&x?, "x")?.floor() as i32, number(&y?, "y")?.floor() as i32), layer?);
        let layer = layer_of(host, row, if layer.is_nullish() { &call[2] } else { &layer })?;
        check_inside(map_of(host, row)?, at)?;
        edits.push(Edit::plan(host, row, layer, at, tile_id(&id?)?)?);
    }
    let n_changed = edits.iter().map(|edit| edit.apply(host, row).map(usize::from)).sum::<Result<usize>>()?;
    Ok(n_changed.into())
}

fn fill(host: &mut Host, call: &Call) -> Result {
    let id = tile_id(&call[0])?;
    host.write_each(call, |host, row| {
        let (layer, room) = (layer_of(host, row, &call[1])?, map_of(host, row)?.room);
        admit(host, row, layer, id)?;
        if id != 0 {
            reach(host, row, room)?;
        }
        journal::note(host, row, layer, room)?;
        let map = map_of(host, row)?;
        map.fill(layer, room, map.cell(&map.layers[layer], Cell(id), None));
        judge_of(host, row, layer).map_or(Ok(()), |_| decide_solid(host, row, layer))
    })
}

/// Definitions that are refused change no kind.
fn define_tiles(host: &mut Host, call: &Call) -> Result {
    let definitions = host.parse(&call[0], "tiles")?;
    let mut tileset = Tileset {
        image: None,
        tile_px: Vec2::ONE,
        n_tiles: [None; 2],
        definitions,
        sources: Value::UNDEFINED,
        implies_solid: true,
    };
    host.write_each(call, |host, row| {
        let (layers, options) = (ruled_layers(host, row, &call[1])?, extras(host, row).options.clone());
        (tileset.tile_px, tileset.sources) = (map_of(host, row)?.tile_px, host.get(&options, atom!("sources"))?);
        let mut defined = Vec::new();
        for (&id, definition) in &tileset.definitions {
            // The layers of an LDtk map have ids of their own, so one that has the id is enough.
            let map = map_of(host, row)?;
            let mut holders: Vec<_> = layers
                .iter()
                .copied()
                .filter(|&layer| map.layers.get(layer).is_some_and(|it| id < it.n_kinds))
                .collect();
            if holders.is_empty() || !options.is_undefined() {
                holders.clone_from(&layers);
            }
            for layer in holders {
                admit(host, row, layer, id)?;
                let map = map_of(host, row)?;
                let mut kind = map.kinds_of(&map.layers[layer])[id as usize].clone();
                tileset.define(host, &mut kind, id, definition)?;
                defined.push((layer, id, kind));
            }
        }
        for (layer, id, kind) in defined {
            let map = map_with_layer(host, row, layer)?;
            let layer = &map.layers[layer];
            if id < layer.n_kinds {
                map.kinds[(layer.first_kind + id) as usize] = kind;
            }
        }
        map_of(host, row)?.renew();
        layers_of(host, row, &Value::NULL)?.try_for_each(|layer| decide_solid(host, row, layer))
    })
}

fn clear_tiles(host: &mut Host, call: &Call) -> Result {
    host.write_each(call, |host, row| {
        let room = map_of(host, row)?.room;
        for layer in layers_of(host, row, &call[0])? {
            journal::note(host, row, layer, room)?;
            map_of(host, row)?.clear(layer);
        }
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
        // The switch is for every layer, and a rule only for those that are not scenery.
        let ruled = ruled_layers(host, row, &call[1])?;
        let has_judge = ruled.iter().any(|&layer| judge_of(host, row, layer).is_some());
        let (layers, map) = (layers_of(host, row, &call[1])?, map_of(host, row)?);
        let has_rule = has_judge || map.layers[layers.clone()].iter().any(|layer| layer.solid != Solid::Nothing);
        for layer in layers {
            map_with_layer(host, row, layer)?.layers[layer].collides = switch != Some(false);
            match switch {
                _ if !ruled.contains(&layer) => decide_solid(host, row, layer)?,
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
