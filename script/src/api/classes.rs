//! Classes. Wherever one is expected, several may be given with spaces between them.

use sente_kernel::Row;

use crate::bridge::{Call, Result, Value};
use crate::host::{Api, Attribute, Host, Selection, text};

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.attribute(
        "class",
        Attribute { get: Some(class_list), set: |host, row, names| switch(host, row, names, Some(true)) },
    );
    api.methods(&[
        ("addClass", |host, call| switch_each(host, call, Some(true))),
        ("removeClass", |host, call| switch_each(host, call, Some(false))),
        ("toggleClass", |host, call| switch_each(host, call, (!call[1].is_undefined()).then(|| call[1].is_truthy()))),
        ("hasClass", has_class),
    ])
}

fn class_list(host: &mut Host, row: Row) -> Result {
    let names = &host.world.core.nodes.names;
    Value::string(&names.classes(row).iter().map(|&class| names.symbols.name(class)).collect::<Vec<_>>().join(" "))
}

/// None toggles.
fn switch(host: &mut Host, row: Row, classes: &Value, on: Option<bool>) -> Result<()> {
    let nodes = &mut host.world.core.nodes;
    if classes.is_nullish() {
        return Ok(());
    }
    for name in text(classes, "a class")?.split_whitespace() {
        let is_held = nodes.names.has_class(row, name);
        if on != Some(is_held) {
            let class = nodes.names.symbols.intern(name)?;
            nodes.names.set_class(&nodes.slots, row, class, !is_held);
        }
    }
    Ok(())
}

fn switch_each(host: &mut Host, call: &Call, on: Option<bool>) -> Result {
    host.write_each(call, |host, row| switch(host, row, &call[0], on))
}

fn has_class(host: &mut Host, call: &Call) -> Result {
    let (name, row) = (text(&call[0], "a class")?, host.first_quietly(&Selection::this(call)?));
    Ok(row.is_some_and(|row| host.world.core.nodes.names.has_class(row, &name)).into())
}
