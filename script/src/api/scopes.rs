//! The native half of scopes, and of what is built on them in JavaScript: scenes, flows, signals and patterns.

use sente_kernel::events::Callback;
use sente_kernel::scopes::{Claim, ScopeId};

use super::time::cancel_plain_timers;
use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Attribute, Host, Role, number, text};

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.internal(&[
        ("scope", |host, call| host.in_scope_of(&call[0], |host| Ok(host.callbacks.scope().0.into()))),
        ("lastingScope", |host, call| host.in_scope_of(&call[0], |host| Ok(host.lasting_scope()?.0.into()))),
        ("openScope", open),
        ("closeScope", |host, call| host.close_scope(id_in(call)?).map(|()| Value::UNDEFINED)),
        ("scopeState", state),
        ("scopeNodes", |host, call| {
            let ids = host.nodes_of(id_in(call)?);
            host.wrap_all(&ids)
        }),
        ("scopeOfNode", |host, call| {
            let row = host.live_target_row(&call[0])?;
            Ok(host.scope_of_node(row)?.0.into())
        }),
        ("callIn", |host, call| host.in_scope(id_in(call)?, |host| host.call(&call[1], &call[2], rest(call)))),
        ("runIn", |host, call| {
            Ok(host.in_scope(id_in(call)?, |host| host.run(&call[1], &call[2], rest(call))).unwrap_or_default())
        }),
        ("resumeIn", |host, call| {
            host.callbacks.resumptions.push_back((id_in(call)?, call[1].clone(), call[2].clone()));
            Ok(Value::UNDEFINED)
        }),
        ("onClose", on_close),
        ("offClose", off_close),
        ("setSceneScope", |host, call| {
            host.callbacks.scene_scope = id_in(call)?;
            Ok(Value::UNDEFINED)
        }),
        ("clearScene", clear_scene),
        ("setVeil", set_veil),
        ("readJson", |host, call| {
            let files = &host.world.assets.files;
            let json: serde_json::Value = files.read_json(&files.resolve("", &text(&call[0], "the path")?)?)?;
            host.value_from(&json)
        }),
    ])?;
    api.functions("diag", &[("counts", counts)])?;
    // Making the node has read it already.
    api.attribute("scope", Attribute { get: None, set: |_, _, _| Ok(()) });
    api.script("scope.js", include_str!("../../js/scope.js"));
    api.script("sequence.js", include_str!("../../js/sequence.js"));
    api.script("flow.js", include_str!("../../js/flow.js"));
    api.script("signal.js", include_str!("../../js/signal.js"));
    api.script("task.js", include_str!("../../js/task.js"));
    api.script("scene.js", include_str!("../../js/scene.js"));
    api.script("pattern-format.js", include_str!("../../js/pattern-format.js"));
    api.script("pattern.js", include_str!("../../js/pattern.js"));
    api.script("trace.js", include_str!("../../js/trace.js"));
    Ok(())
}

fn id_in(call: &Call) -> Result<ScopeId> {
    Ok(ScopeId(number(&call[0], "the scope")? as u64))
}

/// What follows a scope, a function and its `this`.
fn rest<'a>(call: &'a Call) -> &'a [Value] {
    call.args.get(3..).unwrap_or_default()
}

fn open(host: &mut Host, call: &Call) -> Result {
    let claim = match call[1].as_text().as_deref() {
        Some("transient") => Claim::Transient,
        Some("all but nodes") => Claim::AllButNodes,
        _ => Claim::Everything,
    };
    let parent = host.open_scope(&call[0])?;
    Ok(host.callbacks.scopes.open(parent, claim)?.0.into())
}

fn state(host: &mut Host, call: &Call) -> Result {
    let (id, scopes) = (id_in(call)?, &host.callbacks.scopes);
    Value::string(match scopes.get(id) {
        _ if scopes.is_open(id) => "active",
        Some(_) => "closing",
        None => "closed",
    })
}

/// A callback's slot is below this, so that it and the generation fit one number.
const N_SLOTS: u64 = 1 << 24;

fn on_close(host: &mut Host, call: &Call) -> Result {
    let owner = host.open_scope(&call[0])?;
    let callback = host.callbacks.hold_in(&call[1], owner, owner)?;
    if let Some(entry) = host.callbacks.get(callback) {
        entry.role = Role::Disposer;
    }
    Ok((u64::from(callback.generation) * N_SLOTS + u64::from(callback.slot)).into())
}

fn off_close(host: &mut Host, call: &Call) -> Result {
    let key = number(&call[0], "the key")? as u64;
    host.callbacks.release(Callback { slot: (key % N_SLOTS) as u32, generation: (key / N_SLOTS) as u32 });
    Ok(Value::UNDEFINED)
}

/// Ends what a scene leaves behind, unless a scope that the game opened still owns it.
fn clear_scene(host: &mut Host, _: &Call) -> Result {
    // Twice, because a `remove` handler may leave debris.
    for _ in 0..2 {
        super::world::clear_nodes(host, |host, row| host.callbacks.scopes.is_explicit(host.objects.owner(row)))?;
    }
    cancel_plain_timers(host, |scope| scope.is_none_or(|scope| scope.claim == Claim::Transient));
    host.world.stage.fx.retain(|effect| host.callbacks.scopes.is_explicit(effect.scope));
    host.world.core.clock.resume_fully();
    Ok(Value::UNDEFINED)
}

fn set_veil(host: &mut Host, call: &Call) -> Result {
    host.world.stage.veil.transition = host.parse(&call[0], "the transition")?;
    host.world.stage.veil.cover = number(&call[1], "the cover")? as f32;
    Ok(Value::UNDEFINED)
}

fn counts(host: &mut Host, _: &Call) -> Result {
    host.drop_revoked();
    let n_timers: usize = host.world.core.all_timers().iter().map(|timers| timers.len()).sum();
    Value::object([
        (atom!("nodes"), host.world.core.nodes.slots.n_live().into()),
        (atom!("bodies"), host.world.physics.n_bodies().into()),
        (atom!("subscriptions"), (host.subscriptions.len() + host.n_hooks()).into()),
        (atom!("timers"), n_timers.into()),
        (atom!("scopes"), host.callbacks.scopes.len().into()),
        (atom!("callbacks"), host.callbacks.n_held().into()),
    ])
}
