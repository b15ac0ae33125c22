//! The wrapper as a list: reading it, walking it and narrowing it.

use sente_kernel::nodes::Life;
use sente_kernel::{NodeId, error};

use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Host, Selection, describe, number, number_or, text, unbounded};
use crate::selector::Selectors;

pub(super) fn install(api: &mut Api) -> Result<()> {
    let prototype = api.host.registry.wrapper_prototype.clone();
    api.accessor(
        &prototype,
        "length",
        |_, call| Ok(Selection::of(call.this).map_or(0, |ids| ids.len()).into()),
        None,
        0,
    )?;
    api.accessor(&prototype, "nodes", nodes, None, 0)?;
    api.methods(&[
        ("get", get),
        ("toArray", to_array),
        ("index", index),
        ("exists", exists),
        ("each", |host, call| each(host, call, |host, id| host.wrap(id.row))),
        ("eachNode", |host, call| each(host, call, Host::raw_node)),
        ("eq", |host, call| host.wrap_all(nth(&Selection::this(call)?, number(&call[0], "the index")?).as_slice())),
        ("slice", slice),
        ("filter", |host, call| filter(host, call, true)),
        ("not", |host, call| filter(host, call, false)),
        ("add", add),
        ("within", within),
        ("is", is),
    ])?;
    api.node_field("removed", removed, None)?;
    api.functions("selectors", &[("register", register)])?;
    api.script("collection.js", include_str!("../../js/collection.js"));
    Ok(())
}

/// A negative index counts from the end.
fn nth(ids: &[NodeId], index: f64) -> Option<NodeId> {
    let index = if index < 0.0 { index + ids.len() as f64 } else { index };
    ids.get(index as usize).copied().filter(|_| index >= 0.0)
}

fn to_array(host: &mut Host, call: &Call) -> Result {
    Value::array(Selection::of(call.this).iter().flat_map(|ids| ids.iter()).map(|&id| host.raw_node(id)))
}

/// The array is kept, so that indexing it in a loop costs no more than the loop.
fn nodes(host: &mut Host, call: &Call) -> Result {
    let array = to_array(host, call)?;
    if call.this.held_many().is_some_and(|ids| !ids.is_empty()) {
        call.this.define(atom!("nodes"), array.clone())?;
    }
    Ok(array)
}

fn get(host: &mut Host, call: &Call) -> Result {
    nth(&Selection::this(call)?, number_or(&call[0], "the index", 0.0)?)
        .map_or(Ok(Value::UNDEFINED), |id| host.raw_node(id))
}

fn index(host: &mut Host, call: &Call) -> Result {
    let row = host.first(call)?;
    Ok(host.world.core.nodes.slots.live().position(|other| Some(other) == row).map_or((-1).into(), Value::from))
}

fn exists(host: &mut Host, call: &Call) -> Result {
    Ok(Selection::this(call)?.iter().any(|&id| host.world.core.nodes.slots.live_row(id).is_some()).into())
}

fn removed(host: &mut Host, call: &Call) -> Result {
    let row = host.first_quietly(&Selection::this(call)?);
    Ok(row.is_none_or(|row| host.world.core.nodes.slots.life(row) == Life::Removed).into())
}

/// Skips the nodes that are gone by their turn.
fn each(host: &mut Host, call: &Call, object_of: fn(&mut Host, NodeId) -> Result) -> Result {
    if !call[0].is_function() {
        return Err(error!(BadArgument, "expected a function, not {}", describe(&call[0])).into());
    }
    for (index, &id) in Selection::this(call)?.iter().enumerate() {
        if host.world.core.nodes.slots.live_row(id).is_some() {
            let args = [index.into(), object_of(host, id)?];
            host.call(&call[0], &args[1], &args)?;
        }
    }
    call.chain()
}

fn slice(host: &mut Host, call: &Call) -> Result {
    if call[0].is_object() || call[0].is_same(&Value::NULL) {
        return super::looks::nine_slice(host, call);
    }
    let ids = Selection::this(call)?;
    let len = ids.len() as f64;
    let bound = |at: f64| if at < 0.0 { at + len } else { at }.clamp(0.0, len) as usize;
    let (start, end) = (bound(number_or(&call[0], "the start", 0.0)?), bound(number_or(&call[1], "the end", len)?));
    host.wrap_all(&ids[start..end.max(start)])
}

/// Lends those of `this` that pass a test, or those that fail it. A test is a selector, a function or other nodes.
fn sifted<T>(
    host: &mut Host,
    call: &Call,
    keeps_passes: bool,
    body: impl FnOnce(&mut Host, &[NodeId]) -> Result<T>,
) -> Result<T> {
    let (all, test) = (Selection::this(call)?, &call[0]);
    host.with_list(|host, ids| {
        ids.extend_from_slice(&all);
        if let Some(selector) = test.as_text() {
            host.keep_matches(&selector, ids, keeps_passes)?;
        } else if test.is_function() {
            let mut indices = 0usize..;
            host.keep_if(ids, |host, id| {
                let index = indices.next().unwrap_or_default();
                let Some(row) = host.world.core.nodes.slots.live_row(id) else { return Ok(false) };
                let args = [index.into(), host.wrap(row)?];
                Ok(host.call(test, &args[1], &args)?.is_truthy() == keeps_passes)
            })?;
        } else {
            match host.selection(test)? {
                Selection::One(other) => ids.retain(|&id| (id == other) == keeps_passes),
                others => host.with_set(|host, theirs| {
                    let slots = &host.world.core.nodes.slots;
                    others.iter().filter_map(|&id| slots.row(id)).for_each(|row| _ = theirs.insert(row));
                    ids.retain(|&id| slots.row(id).is_some_and(|row| theirs.contains(row) == keeps_passes));
                }),
            }
        }
        body(host, ids)
    })
}

fn filter(host: &mut Host, call: &Call, keeps_passes: bool) -> Result {
    sifted(host, call, keeps_passes, Host::wrap_all)
}

fn is(host: &mut Host, call: &Call) -> Result {
    let len = Selection::this(call)?.len();
    sifted(host, call, true, |_, passed| Ok((len > 0 && passed.len() == len).into()))
}

fn add(host: &mut Host, call: &Call) -> Result {
    let (ours, theirs) = (Selection::this(call)?, host.selection(&call[0])?);
    host.with_list(|host, both| {
        host.with_set(|host, seen| {
            let is_new = |id: &&NodeId| host.world.core.nodes.slots.row(**id).is_some_and(|row| seen.insert(row));
            both.extend(ours.iter().chain(theirs.iter()).filter(is_new));
        });
        host.wrap_all(both)
    })
}

fn within(host: &mut Host, call: &Call) -> Result {
    let (all, center, radius) =
        (Selection::this(call)?, host.point(&call[0])?, unbounded(&call[1], "the radius")? as f32);
    host.with_list(|host, near| {
        let nodes = &host.world.core.nodes;
        near.extend(
            all.iter()
                .filter(|&&id| nodes.slots.live_row(id).is_some_and(|row| nodes.pos(row).distance(center) <= radius)),
        );
        host.wrap_all(near)
    })
}

fn register(host: &mut Host, call: &Call) -> Result {
    let name = text(&call[0], "the name")?.trim_start_matches(':').to_owned();
    if !call[1].is_function() {
        return Err(error!(BadArgument, "expected a function, not {}", describe(&call[1])).into());
    }
    host.state::<Selectors>().custom.insert(name, call[1].clone());
    call.chain()
}
