//! `.autotile()` and `terrains`, read into the tables that the kernel paints from.

use std::collections::BTreeMap;

use sente_kernel::tiles::{MAX_TILE_KINDS, Solid, Terrain, TileMap, blob47_index, blob47_key};
use sente_kernel::{IVec2, error};

use super::create::option;
use super::looks::chosen_layer;
use super::{cells, extras, kinds, layer_of, map_of};
use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Host, describe, number};

pub fn install(api: &mut Api) -> Result<()> {
    api.methods(&[("autotile", autotile)])?;
    api.functions(
        "tilemap",
        &[
            ("blob47Index", |_, call| Ok(blob47_index(mask(call)?).into())),
            ("blob47Key", |_, call| Ok(u32::from(blob47_key(mask(call)?)).into())),
        ],
    )
}

fn mask(call: &Call) -> Result<u8> {
    Ok(number(&call[0], "the mask")? as i64 as u8)
}

/// By id: the first cell that has it, or else the map's first.
pub fn samples(map: &TileMap, layer: usize) -> Vec<IVec2> {
    let mut samples = vec![None; map.layers[layer].n_kinds as usize];
    for (at, cell) in map.layers[layer].tiles() {
        samples.get_mut(cell.id() as usize).map(|sample| sample.get_or_insert(at));
    }
    samples.into_iter().map(|sample| sample.unwrap_or(map.room[0])).collect()
}

fn read_terrain(host: &mut Host, name: &str, options: &Value, samples: &[IVec2]) -> Result<Terrain> {
    let is_blob = match option::<String>(host, options, "mode")?.as_deref() {
        None | Some("bit16") => false,
        Some("blob47") => true,
        Some(mode) => return Err(error!(UnknownName, "'{mode}' is not bit16, blob47 or terrain").into()),
    };
    let solid = host.get(options, atom!("solid"))?;
    let mut members = if solid.is_nullish() { Solid::Everything } else { cells::rule(host, &solid)? };
    if solid.is_function() {
        let mut ids = Vec::new();
        for (id, at) in (0u32..).zip(samples).skip(1) {
            let is_member = host.call(&solid, &Value::UNDEFINED, &[at.x.into(), at.y.into(), id.into()])?.is_truthy();
            ids.extend(is_member.then_some(id));
        }
        members = Solid::of_ids(ids);
    }
    let base = option::<u32>(host, options, "base")?.unwrap_or(1).min(MAX_TILE_KINDS);
    let transitions: BTreeMap<u8, u32> = option(host, options, "transitions")?.unwrap_or_default();
    let picture = |mask| {
        let key = if is_blob { blob47_key(mask) } else { blob47_key(mask) & 15 };
        transitions.get(&key).copied().unwrap_or_else(|| base + if is_blob { blob47_index(mask) } else { key.into() })
    };
    let has_border = host.get(options, atom!("border"))?.is_truthy();
    Ok(Terrain { name: name.to_owned(), members, has_border, pictures: (0..=255).map(picture).collect() })
}

/// What the options of `.autotile` ask for. `named` is the map's `terrains`.
pub fn read_terrains(host: &mut Host, options: &Value, named: &Value, samples: Vec<IVec2>) -> Result<Vec<Terrain>> {
    let wanted = host.get(options, atom!("terrain"))?;
    if wanted.is_object() {
        let name = option::<String>(host, &wanted, "name")?.unwrap_or("terrain".into());
        return Ok(vec![read_terrain(host, &name, &wanted, &samples)?]);
    }
    if wanted.is_nullish() && option::<String>(host, options, "mode")?.as_deref() != Some("terrain") {
        return Ok(vec![read_terrain(host, "", options, &samples)?]);
    }
    let mut terrains = Vec::new();
    host.for_entries(named, |host, name, terrain| {
        if let Some(text) = name.as_text().filter(|_| wanted.is_nullish() || wanted.is_same(name)) {
            terrains.push(read_terrain(host, &text, &terrain, &samples)?);
        }
        Ok(())
    })?;
    if terrains.is_empty() {
        return Err(error!(UnknownName, "the map's terrains have no {}", describe(&wanted)).into());
    }
    Ok(terrains)
}

pub fn add_terrain(map: &mut TileMap, layer: usize, terrain: Terrain) -> Result<()> {
    kinds::make_room_for(map, layer, terrain.pictures.iter().copied().max().unwrap_or(0))?;
    Ok(map.add_terrain(layer, terrain)?)
}

fn autotile(host: &mut Host, call: &Call) -> Result {
    host.write_each(call, |host, row| {
        let layer = chosen_layer(host, row, call)?;
        if !call[0].is_truthy_or(true) {
            let layer = &mut map_of(host, row)?.layers[layer];
            if !std::mem::take(&mut layer.terrains).is_empty() {
                layer.plies.clear();
            }
            return Ok(());
        }
        let options = extras(host, row).options.clone();
        let (named, samples) = (host.get(&options, atom!("terrains"))?, samples(map_of(host, row)?, layer));
        let terrains = read_terrains(host, &call[0], &named, samples)?;
        // A `solid` function may have changed the map.
        let layer = layer_of(host, row, &layer.into())?;
        terrains.into_iter().try_for_each(|terrain| add_terrain(map_of(host, row)?, layer, terrain))
    })
}
