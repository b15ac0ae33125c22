//! The calls of `$.grid` that look at every cell.

use sente_action::terrain::{self, Floors, Regions};
use sente_kernel::random::Rng;
use sente_kernel::{IVec2, Vec2};
use xxhash_rust::xxh3::Xxh3;

use super::cells::{Cells, whole};
use crate::api::random::seed_from;
use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Host, coordinate, coordinate_or, number, unbounded};

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.functions("grid", &[("platforms", platforms), ("freeSpaces", free_spaces), ("hash", hash)])?;
    api.internal(&[
        ("gridRegions", regions),
        ("gridClearance", |host, call| Value::from_elements(&terrain::clearance(&floors(host, call, 1)?.safe))),
        ("gridDistances", distances),
        ("checkGridSize", |_, call| {
            terrain::BitGrid::check_size(number(&call[0], "cols")?, number(&call[1], "rows")?)?;
            Ok(Value::UNDEFINED)
        }),
        ("scatter", scatter),
    ])?;
    api.script("grid.js", include_str!("../../../js/grid.js"));
    Ok(())
}

/// The grid is the first argument.
fn floors(host: &mut Host, call: &Call, options_at: usize) -> Result<Floors> {
    Cells::of(host, &call[0])?.floors(host, &call[options_at])
}

fn cell_value(cell: IVec2) -> Result {
    Value::object([(atom!("cx"), cell.x.into()), (atom!("cy"), cell.y.into())])
}

fn cell_from(host: &mut Host, cell: &Value) -> Result<IVec2> {
    Ok(IVec2::new(whole(&host.get(cell, atom!("cx"))?, "cx")?, whole(&host.get(cell, atom!("cy"))?, "cy")?))
}

/// Gives the regions, and each cell's region from 1.
fn regions(host: &mut Host, call: &Call) -> Result {
    let open = floors(host, call, 1)?.safe;
    let regions = Regions::new(&open, host.get(&call[1], atom!("diagonal"))?.is_truthy());
    let mut labels = vec![0; open.n_cells()];
    for (y, row) in (0..).zip(labels.chunks_mut(open.size().x as usize)) {
        regions.row(y).for_each(|(run, label)| row[run.start as usize..run.end as usize].fill(label as i32 + 1));
    }
    let describe = |(id, region): (u32, terrain::Region)| {
        let [first, end] = region.bounds;
        Value::object([
            (atom!("id"), id.into()),
            (atom!("size"), region.n_cells.into()),
            (atom!("cx"), first.x.into()),
            (atom!("cy"), first.y.into()),
            (atom!("w"), (end.x - first.x).into()),
            (atom!("h"), (end.y - first.y).into()),
            (atom!("first"), cell_value(region.first)?),
        ])
    };
    Value::array([Value::array((1..).zip(regions.list()).map(describe)), Value::from_elements(&labels)])
}

fn distances(host: &mut Host, call: &Call) -> Result {
    let starts = host.items(&call[1])?.iter().map(|start| cell_from(host, start)).collect::<Result<Vec<_>>>()?;
    let is_diagonal = host.get(&call[2], atom!("diagonal"))?.is_truthy();
    Value::from_elements(&terrain::distances(&floors(host, call, 2)?.safe, &starts, is_diagonal))
}

fn platforms(host: &mut Host, call: &Call) -> Result {
    let mut at_least_one = |key, name| {
        Ok::<_, crate::bridge::Throw>(coordinate_or(&host.get(&call[1], key)?, name, 1.0)?.ceil().max(1.0) as i32)
    };
    let (headroom, min_length) =
        (at_least_one(atom!("headroom"), "headroom")?, at_least_one(atom!("minLength"), "minLength")?);
    let all = floors(host, call, 1)?.platforms(IVec2::new(1, headroom));
    Value::array(all.into_iter().filter(|platform| platform.n_cells >= min_length).map(|platform| {
        let fields = [(atom!("cx"), platform.first.x), (atom!("cy"), platform.first.y), (atom!("w"), platform.n_cells)];
        Value::object(fields.map(|(key, number)| (key, number.into())))
    }))
}

/// `(grid, w, h, options)`
fn free_spaces(host: &mut Host, call: &Call) -> Result {
    let block = IVec2::new(whole(&call[1], "w")?, whole(&call[2], "h")?).max(IVec2::ONE);
    let (floors, is_grounded) = (floors(host, call, 3)?, host.get(&call[3], atom!("grounded"))?.is_truthy());
    let corners = terrain::free_spaces(&floors.safe, block, is_grounded.then_some(&floors.support));
    Value::array(corners.into_iter().map(cell_value))
}

/// The same values give the same hash in any kind of array.
fn hash(host: &mut Host, call: &Call) -> Result {
    let (size, data) = (Cells::of(host, &call[0])?.size, host.get(&call[0], atom!("data"))?);
    let mut hasher = Xxh3::new();
    size.to_array().iter().for_each(|side| hasher.update(&side.to_le_bytes()));
    for index in 0..size.element_product() {
        let value = host.get_by(&data, index.into())?;
        match value.as_f64() {
            Some(number) => hasher.update(&(number + 0.0).to_le_bytes()),
            None => hasher.update(host.json_from(&value, "a cell")?.to_string().as_bytes()),
        }
    }
    Value::string(&format!("{:016x}", hasher.digest()))
}

/// A cell's place counts in cells, and a point's in pixels.
fn place_of(host: &mut Host, place: &Value) -> Result<Vec2> {
    match host.get(place, atom!("cx"))? {
        cx if cx.is_undefined() => host.point(place),
        cx => Ok(Vec2::new(coordinate(&cx, "cx")?, coordinate(&host.get(place, atom!("cy"))?, "cy")?)),
    }
}

/// `(places, weights, taken, radius, count, seed)` gives the places that were picked.
fn scatter(host: &mut Host, call: &Call) -> Result {
    let places = host.items(&call[0])?;
    let weighted = |(index, place): (usize, &Value)| {
        let weight =
            if call[1].is_undefined() { 1.0 } else { number(&host.get_by(&call[1], index.into())?, "a weight")? };
        Ok((place_of(host, place)?, weight))
    };
    let points = places.iter().enumerate().map(weighted).collect::<Result<Vec<_>>>()?;
    let taken = host.items(&call[2])?.iter().map(|place| place_of(host, place)).collect::<Result<Vec<_>>>()?;
    let (radius, count) = (coordinate(&call[3], "radius")?, unbounded(&call[4], "count")? as usize);
    let picks = terrain::scatter(&points, &taken, radius, count, Rng::new(seed_from(&call[5])?));
    Value::array(picks.into_iter().map(|index| Ok(places[index].clone())))
}
