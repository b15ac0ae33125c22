//! `$.particles.at`, `inBox`, `raycast` and `hit`. Results come by emitter in creation order, and oldest first.

use sente_gfx::particles::{Particle, Region};
use sente_kernel::{Aabb, Row, Vec2};

use super::emitter_of;
use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Host, coordinate, coordinate_or, number_or};

pub fn install(api: &mut Api) -> Result<()> {
    api.functions("particles", &[("at", at), ("inBox", in_box), ("raycast", raycast), ("hit", hit), ("count", count)])
}

struct Found {
    row: Row,
    index: usize,
    particle: Particle,
}

pub fn describe_particle(particle: &Particle) -> Result {
    Value::object([
        (atom!("x"), particle.pos.x.into()),
        (atom!("y"), particle.pos.y.into()),
        (atom!("vx"), particle.velocity_px_s.x.into()),
        (atom!("vy"), particle.velocity_px_s.y.into()),
        (atom!("age"), particle.age_s.into()),
        (atom!("life"), particle.life_s.into()),
        (atom!("size"), particle.size_px.into()),
    ])
}

fn describe_found(host: &mut Host, found: &Found) -> Result {
    let result = describe_particle(&found.particle)?;
    result.define(atom!("index"), found.index.into())?;
    result.define(atom!("self"), host.wrap(found.row)?)?;
    result.define(atom!("node"), host.raw_node(host.world.core.nodes.slots.id(found.row))?)?;
    Ok(result)
}

/// The live emitters that `options.sel` picks, or all of them.
fn emitters(host: &mut Host, options: &Value) -> Result<Vec<Row>> {
    let picked = host.get(options, atom!("sel"))?;
    let picked = (!picked.is_nullish()).then(|| host.selection(&picked)).transpose()?;
    let (slots, particles) = (&host.world.core.nodes.slots, &host.world.stage.particles);
    let mut rows = match picked {
        Some(ids) => ids.iter().filter_map(|&id| slots.row(id)).collect(),
        None => particles.rows().to_vec(),
    };
    rows.retain(|&row| slots.is_live(row) && particles.get(row).is_some());
    rows.sort_unstable_by_key(|&row| slots.uid(row));
    rows.dedup();
    Ok(rows)
}

fn find(host: &mut Host, core: Aabb, options: &Value) -> Result<Vec<Found>> {
    let margin_px = coordinate_or(&host.get(options, atom!("r"))?, "r", 0.0)?.max(0.0);
    let limit = match number_or(&host.get(options, atom!("limit"))?, "limit", 0.0)? as usize {
        0 => usize::MAX,
        limit => limit,
    };
    let mut found = Vec::new();
    for row in emitters(host, options)? {
        let (emitter, pose) = emitter_of(host, row)?;
        let touching = emitter.touching(pose, Region { core, margin_px }).take(limit - found.len());
        found.extend(touching.map(|(index, particle)| Found { row, index, particle }));
    }
    Ok(found)
}

/// `(x, y, options)` or `(target, options)`
fn place<'a>(host: &mut Host, call: &'a Call) -> Result<(Aabb, &'a Value)> {
    let (point, options) = match call[0].as_f64() {
        Some(_) => (host.xy(call)?, &call[2]),
        None => (host.point(&call[0])?, &call[1]),
    };
    Ok((Aabb::spanning(point, point), options))
}

fn at(host: &mut Host, call: &Call) -> Result {
    let (point, options) = place(host, call)?;
    Value::array(find(host, point, options)?.iter().map(|found| describe_found(host, found)))
}

fn in_box(host: &mut Host, call: &Call) -> Result {
    let center = Vec2::new(coordinate(&call[0], "x")?, coordinate(&call[1], "y")?);
    let size = Vec2::new(coordinate(&call[2], "w")?, coordinate(&call[3], "h")?);
    let found = find(host, Aabb::around(center, size.abs() * 0.5), &call[4])?;
    Value::array(found.iter().map(|found| describe_found(host, found)))
}

fn hit(host: &mut Host, call: &Call) -> Result {
    let (point, options) = place(host, call)?;
    // A getter may run script, so every option is read before the indices are.
    let kills = host.get(options, atom!("kill"))?.is_truthy_or(true);
    let found = find(host, point, options)?;
    if kills {
        for of_one in found.chunk_by(|a, b| a.row == b.row) {
            let indices: Vec<usize> = of_one.iter().map(|found| found.index).collect();
            host.world.stage.particles.kill(of_one[0].row, &indices);
        }
    }
    Value::object([
        (atom!("hits"), found.len().into()),
        (atom!("killed"), (if kills { found.len() } else { 0 }).into()),
    ])
}

fn raycast(host: &mut Host, call: &Call) -> Result {
    let (from, to) = (host.point(&call[0])?, host.point(&call[1])?);
    let rows = emitters(host, &call[2])?;
    let (nodes, particles) = (&host.world.core.nodes, &host.world.stage.particles);
    let hits = rows.into_iter().filter_map(|row| Some((row, particles.get(row)?.raycast(nodes.pose(row), from, to)?)));
    let Some((row, hit)) = hits.min_by(|a, b| a.1.fraction.total_cmp(&b.1.fraction)) else { return Ok(Value::NULL) };
    let result = describe_found(host, &Found { row, index: hit.index, particle: hit.particle })?;
    result.define(atom!("point"), Value::point(from + (to - from) * hit.fraction)?)?;
    result.define(atom!("distance"), (from.distance(to) * hit.fraction).into())?;
    result.define(atom!("fraction"), hit.fraction.into())?;
    Ok(result)
}

fn count(host: &mut Host, _: &Call) -> Result {
    Ok(host.world.stage.particles.n_live().into())
}
