//! Colour, showing and hiding.

use sente_kernel::{NodeId, Row};

use crate::bridge::{Call, Result, Value};
use crate::host::{Api, Attribute, Event, Host, Moment};

/// The nodes whose flag was switched since the last beat, with what it was before.
#[derive(Default)]
struct Switched(Vec<(NodeId, bool)>);

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.methods(&[
        ("color", color),
        ("show", |host, call| show_each(host, call, true)),
        ("hide", |host, call| show_each(host, call, false)),
        ("visible", |host, call| show_each(host, call, call[0].is_truthy_or(true))),
        ("isVisible", is_visible),
    ])?;
    api.functions("", &[("color", |host, call| Ok(host.color(&call[0])?.packed().into()))])?;
    api.node_field("visible", is_visible, Some(|host, call| show_each(host, call, call[0].is_truthy())))?;
    let get_visible = |host: &mut Host, row| Ok(host.world.core.nodes.looks.is_visible(row).into());
    api.attribute(
        "visible",
        Attribute { get: Some(get_visible), set: |host, row, on| show(host, row, on.is_truthy()) },
    );
    api.attribute("color", Attribute { get: Some(get_color), set: set_color });
    api.at(Moment::BeforeBeatJobs, announce);
    Ok(())
}

fn get_color(host: &mut Host, row: Row) -> Result {
    Value::string(&host.world.core.nodes.looks.color[row].to_string())
}

fn set_color(host: &mut Host, row: Row, color: &Value) -> Result<()> {
    host.world.core.nodes.looks.color[row] = host.color(color)?;
    Ok(())
}

fn color(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        return host.first(call)?.map_or_else(|| Value::string(""), |row| get_color(host, row));
    }
    let color = host.color(&call[0])?;
    host.write_each(call, |host, row| {
        host.world.core.nodes.looks.color[row] = color;
        Ok(())
    })
}

fn is_visible(host: &mut Host, call: &Call) -> Result {
    Ok(host.read_first(call, |host, row| host.world.core.nodes.looks.is_visible(row))?.into())
}

fn show(host: &mut Host, row: Row, visible: bool) -> Result<()> {
    let nodes = &mut host.world.core.nodes;
    if nodes.looks.is_visible(row) != visible {
        nodes.set_visible(row, visible);
        let id = nodes.slots.id(row);
        if host.may_hear(row) {
            host.state::<Switched>().0.push((id, !visible));
        }
    }
    Ok(())
}

fn show_each(host: &mut Host, call: &Call, visible: bool) -> Result {
    host.write_each(call, |host, row| show(host, row, visible))
}

/// A node that was switched and switched back hears nothing.
fn announce(host: &mut Host) -> Result<()> {
    let mut switched = std::mem::take(&mut host.state::<Switched>().0);
    switched.sort_by_key(|(id, _)| id.row);
    switched.dedup_by_key(|(id, _)| *id);
    for (id, was_visible) in switched.drain(..) {
        let nodes = &host.world.core.nodes;
        if let Some(row) = nodes.slots.live_row(id).filter(|&row| nodes.looks.is_visible(row) != was_visible) {
            host.emit(Event::on(row, if was_visible { "hide" } else { "show" }), |_| Value::object([]))?;
        }
    }
    switched.append(&mut host.state::<Switched>().0);
    host.state::<Switched>().0 = switched;
    Ok(())
}
