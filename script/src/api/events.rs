//! `on`, `off` and `emit`, on nodes and on `$`.

use sente_kernel::Row;
use sente_kernel::events::Channel;

use crate::bridge::{Call, Result, Value};
use crate::host::{Api, Attribute, Event, Host, OBSERVED, Selection, canonical_name, text};

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.methods(&[("on", on), ("off", off), ("emit", emit), ("trigger", emit)])?;
    api.functions(
        "",
        &[
            ("on", |host, call| {
                host.in_scope_of(&call[2], |host| subscribe(host, Channel::Global, &call[0], &call[1]))?;
                call.chain()
            }),
            ("off", |host, call| unsubscribe(host, Channel::Global, call).and_then(|()| call.chain())),
            ("emit", |host, call| send(host, None, call).and_then(|()| call.chain())),
        ],
    )?;
    let subscribe_all = |host: &mut Host, row, handlers: &Value| {
        host.for_entries(handlers, |host, name, handler| subscribe(host, Channel::Node(row), name, &handler))
    };
    api.internal(&[("observeEvents", |host, call| {
        host.in_scope_of(&call[1], |host| subscribe(host, Channel::Global, &Value::string(OBSERVED)?, &call[0]))?;
        Ok(Value::UNDEFINED)
    })])?;
    api.attribute("on", Attribute { get: None, set: subscribe_all });
    Ok(())
}

fn on(host: &mut Host, call: &Call) -> Result {
    let each = |host: &mut Host, row| subscribe(host, Channel::Node(row), &call[0], &call[1]);
    host.in_scope_of(&call[2], |host| host.write_each(call, each))
}

fn subscribe(host: &mut Host, channel: Channel, name: &Value, handler: &Value) -> Result<()> {
    let name = host.subscriptions.names.intern(canonical_name(&text(name, "the event's name")?))?;
    let callback = match channel {
        Channel::Node(row) => host.hold_for_node(row, handler)?,
        Channel::Global => host.hold_lasting(handler)?,
    };
    host.subscriptions.add(channel, name, callback);
    Ok(())
}

fn unsubscribe(host: &mut Host, channel: Channel, call: &Call) -> Result<()> {
    let name = if call[0].is_nullish() { None } else { Some(text(&call[0], "the event's name")?) };
    let wanted = name.map(|name| host.subscriptions.names.find(canonical_name(&name)));
    if wanted == Some(None) {
        return Ok(());
    }
    host.subscriptions.drop_where(channel, wanted.flatten(), |callback| {
        let is_dropped =
            call[1].is_nullish() || host.callbacks.get(callback).is_none_or(|entry| entry.function.is_same(&call[1]));
        if is_dropped {
            host.callbacks.release(callback);
        }
        is_dropped
    });
    Ok(())
}

/// Unsubscribing from a node that is gone is harmless, and so is not an error.
fn off(host: &mut Host, call: &Call) -> Result {
    for &id in Selection::this(call)?.iter() {
        host.world.core.nodes.slots.row(id).map_or(Ok(()), |row| unsubscribe(host, Channel::Node(row), call))?;
    }
    call.chain()
}

fn send(host: &mut Host, row: Option<Row>, call: &Call) -> Result<()> {
    let name = text(&call[0], "the event's name")?;
    let data = |_: &mut Host| if call[1].is_undefined() { Value::object([]) } else { Ok(call[1].clone()) };
    host.emit(Event { row, name: canonical_name(&name), source: None }, data)
}

fn emit(host: &mut Host, call: &Call) -> Result {
    host.write_each(call, |host, row| send(host, Some(row), call))
}
