//! What a game has changed in a map, for its saves and for a reload. A chunk is copied before its first edit.

use rustc_hash::FxHashMap;
use sente_kernel::tiles::{CHUNK_SIDE, Chunk, Plane, TileMap, cells_between};
use sente_kernel::{IVec2, Row};

use super::{AllExtras, extras, map_of};
use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Host};

/// By layer and chunk. None was empty.
#[derive(Default)]
pub struct Journal(FxHashMap<(usize, IVec2), Option<Box<Chunk>>>);

pub fn install(api: &mut Api) -> Result<()> {
    api.methods(&[("changes", changes)])
}

fn chunks_of([first, end]: [IVec2; 2]) -> impl Iterator<Item = IVec2> {
    cells_between([Plane::chunk_of(first), Plane::chunk_of(end - 1) + 1])
}

fn within(at: IVec2) -> usize {
    ((at.y & (CHUNK_SIDE - 1)) * CHUNK_SIDE + (at.x & (CHUNK_SIDE - 1))) as usize
}

/// Runs `visit` with a map and its journal at once.
fn with_journal<T>(host: &mut Host, row: Row, visit: impl FnOnce(&TileMap, &mut Journal) -> T) -> Result<T> {
    map_of(host, row)?;
    let mut all = std::mem::take(host.state::<AllExtras>());
    let result = visit(map_of(host, row)?, &mut all.entry(row).or_default().journal);
    *host.state::<AllExtras>() = all;
    Ok(result)
}

/// Call before a block of cells changes.
#[inline]
pub fn note(host: &mut Host, row: Row, layer: usize, cells: [IVec2; 2]) -> Result<()> {
    let journal = &extras(host, row).journal;
    if chunks_of(cells).all(|chunk| journal.0.contains_key(&(layer, chunk))) {
        return Ok(());
    }
    with_journal(host, row, |map, journal| {
        for chunk in chunks_of(cells) {
            journal.0.entry((layer, chunk)).or_insert_with(|| map.layers[layer].chunk(chunk).cloned().map(Box::new));
        }
    })
}

/// What a block of cells now holds no longer counts as a change.
pub fn settle(host: &mut Host, row: Row, cells @ [first, end]: [IVec2; 2]) -> Result<()> {
    with_journal(host, row, |map, journal| {
        for (layer, chunk) in (0..map.layers.len()).flat_map(|layer| chunks_of(cells).map(move |chunk| (layer, chunk)))
        {
            let Some(old) = journal.0.get_mut(&(layer, chunk)) else { continue };
            let old = old.get_or_insert_default().cells.as_flattened_mut();
            for at in cells_between([first.max(chunk * CHUNK_SIDE), end.min((chunk + 1) * CHUNK_SIDE)]) {
                old[within(at)] = map.layers[layer].get(at);
            }
        }
    })
}

fn changes(host: &mut Host, call: &Call) -> Result {
    let Some(row) = host.first(call)? else { return Value::array([]) };
    let mut changes = Vec::new();
    with_journal(host, row, |map, journal| {
        for (&(layer, chunk), old) in journal.0.iter().filter(|((layer, _), _)| *layer < map.layers.len()) {
            let old_id = |at| old.as_ref().map_or(0, |old| old.cells.as_flattened()[within(at)].id());
            let now = cells_between([chunk * CHUNK_SIDE, (chunk + 1) * CHUNK_SIDE])
                .map(|at| (at, map.layers[layer].get(at).id()));
            changes.extend(now.filter(|&(at, id)| id != old_id(at)).map(|(at, id)| (layer, at.y, at.x, id)));
        }
    })?;
    changes.sort_unstable();
    Value::array(changes.into_iter().map(|(layer, y, x, id)| {
        Value::object([
            (atom!("x"), x.into()),
            (atom!("y"), y.into()),
            (atom!("id"), id.into()),
            (atom!("layer"), layer.into()),
        ])
    }))
}
