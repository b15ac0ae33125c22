//! `<particles>` and `$.particles`. An emitter's options are kept in `node.attrs` as the game wrote them, and every
//! change reads them all again, so a default that depends on another option follows it.

mod endings;
pub(super) mod options;
mod queries;
mod schedule;

use sente_gfx::particles::{Emission, Emitter, MAX_CAPACITY};
use sente_kernel::nodes::Figure;
use sente_kernel::{Pose, Row, Vec2, error};

use self::options::KEYS;
use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Host, Moment, Tag, describe, number, unbounded};

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.tag(Tag {
        name: "particles",
        figure: Figure::Particles,
        create: Some(create),
        own_keys: KEYS,
        set_own: Some(set_option),
        size: Vec2::ZERO,
        ..Tag::PLAIN
    });
    api.methods(&[
        ("start", |host, call| control(host, call, |emitter| emitter.set_emitting(true))),
        ("stop", |host, call| control(host, call, |emitter| emitter.set_emitting(false))),
        ("reset", |host, call| control(host, call, |emitter| emitter.reset())),
        ("clear", |host, call| control(host, call, |emitter| emitter.clear())),
        ("restart", restart),
        ("burst", burst),
        ("emitting", emitting),
        ("isEmitting", is_emitting),
        ("count", count),
        ("params", params),
        ("particleAt", particle_at),
    ])?;
    api.functions("particles", &[("budget", budget)])?;
    api.internal(&[("checkParticles", check), ("pointOf", |host, call| Value::point(host.point(&call[0])?))])?;
    api.at(Moment::AfterTickJobs, endings::announce);
    api.at(Moment::AfterBeatJobs, endings::announce);
    queries::install(api)?;
    api.script("particle-presets.js", include_str!("../../../js/particle-presets.js"));
    api.script("particles.js", include_str!("../../../js/particles.js"));
    Ok(())
}

fn emitter_of(host: &mut Host, row: Row) -> Result<(&mut Emitter, Pose)> {
    let nodes = &host.world.core.nodes;
    match host.world.stage.particles.get_mut(row) {
        Some(emitter) => Ok((emitter, nodes.pose(row))),
        None => Err(error!(BadArgument, "this needs a <particles>, not a <{}>", nodes.names.tag_name(row)).into()),
    }
}

fn create(host: &mut Host, row: Row, options: &Value) -> Result<()> {
    let uid = host.world.core.nodes.slots.uid(row);
    host.world.stage.particles.insert(row, uid, Emission::default())?;
    patch(host, row, options)
}

fn set_option(host: &mut Host, row: Row, name: &str, value: &Value) -> Result<()> {
    let changes = Value::object([])?;
    host.set_by(&changes, Value::string(name)?, value.clone())?;
    patch(host, row, &changes)
}

/// Applies the emitter's own options among `changes`. If one is refused, none is applied.
fn patch(host: &mut Host, row: Row, changes: &Value) -> Result<()> {
    let changes = host.call_internal(atom!("withPreset"), std::slice::from_ref(changes))?;
    let attrs = host.attrs(row)?;
    let merged = host.call_internal(atom!("mergeParticleOptions"), &[attrs.clone(), changes.clone()])?;
    let emission = options::emission(host, &merged)?;
    let pose = emitter_of(host, row)?.1;
    host.world.stage.particles.configure(row, &pose, emission)?;
    host.for_entries(&merged, |host, key, value| match key.as_text() {
        Some(name) if KEYS.contains(&&*name) => host.set_by(&attrs, key.clone(), value),
        _ => Ok(()),
    })?;
    host.for_entries(&changes, |host, key, value| match key.as_text().as_deref() {
        Some("emitting") => emitter_of(host, row).map(|(emitter, _)| emitter.set_emitting(value.is_truthy_or(true))),
        Some(name @ ("blend" | "layer")) => host.set_common_attribute(row, name, key, &value),
        Some("texture" | "src") if value.is_undefined() => Ok(()),
        Some("texture" | "src") => host.set_common_attribute(row, "src", &Value::string("src")?, &value),
        _ => Ok(()),
    })
}

fn params(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        let options = Value::object([])?;
        let Some(row) = host.first(call)? else { return Ok(options) };
        emitter_of(host, row)?;
        let attrs = host.attrs(row)?;
        host.for_entries(&attrs, |host, key, value| match key.as_text() {
            Some(name) if KEYS.contains(&&*name) && !value.is_undefined() => host.set_by(&options, key.clone(), value),
            _ => Ok(()),
        })?;
        return Ok(options);
    }
    if !call[0].is_object() {
        return Err(error!(BadArgument, "expected an object of options, not {}", describe(&call[0])).into());
    }
    host.write_each(call, |host, row| {
        patch(host, row, &call[0])?;
        host.for_entries(&call[0], |host, key, value| match key.as_text() {
            Some(name) if !KEYS.contains(&&*name) => host.set_common_attribute(row, &name, key, &value),
            _ => Ok(()),
        })
    })
}

fn control(host: &mut Host, call: &Call, act: impl Fn(&mut Emitter)) -> Result {
    host.write_each(call, |host, row| emitter_of(host, row).map(|(emitter, _)| act(emitter)))
}

fn restart(host: &mut Host, call: &Call) -> Result {
    control(host, call, |emitter| {
        emitter.reset();
        emitter.set_emitting(true);
    })
}

fn burst(host: &mut Host, call: &Call) -> Result {
    let count = if call[0].is_nullish() { None } else { Some(number(&call[0], "the count")? as usize) };
    let seed = schedule::seed(host, &call[1])?;
    host.write_each(call, |host, row| {
        let (emitter, pose) = emitter_of(host, row)?;
        seed.into_iter().for_each(|seed| emitter.reseed(seed));
        let count = count.unwrap_or(emitter.schedule().amount as usize);
        host.world.stage.particles.burst(row, count, &pose);
        Ok(())
    })
}

fn emitting(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        return is_emitting(host, call);
    }
    control(host, call, |emitter| emitter.set_emitting(call[0].is_truthy()))
}

fn is_emitting(host: &mut Host, call: &Call) -> Result {
    host.first(call)?.map_or(Ok(false.into()), |row| Ok(emitter_of(host, row)?.0.is_emitting().into()))
}

fn count(host: &mut Host, call: &Call) -> Result {
    host.first(call)?.map_or(Ok(0.into()), |row| Ok(emitter_of(host, row)?.0.count().into()))
}

fn particle_at(host: &mut Host, call: &Call) -> Result {
    let index = number(&call[0], "the index")?;
    let Some(row) = host.first(call)?.filter(|_| index >= 0.0) else { return Ok(Value::NULL) };
    let (emitter, pose) = emitter_of(host, row)?;
    emitter.particle(index as usize, &pose).map_or(Ok(Value::NULL), |particle| queries::describe_particle(&particle))
}

/// Throws if an emitter would refuse the options.
fn check(host: &mut Host, call: &Call) -> Result {
    let options = host.call_internal(atom!("withPreset"), std::slice::from_ref(&call[0]))?;
    options::emission(host, &options).map(|_| Value::UNDEFINED)
}

fn budget(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        return Ok(host.world.stage.particles.budget.into());
    }
    host.world.stage.particles.budget = (unbounded(&call[0], "the budget")? as usize).min(MAX_CAPACITY);
    call.chain()
}
