//! The mouse over nodes: `$.pick`, hovering and clicks.

use sente_kernel::events::Channel;
use sente_kernel::input::{Happening, Key};
use sente_kernel::{NodeId, Nodes, Row, Vec2};

use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Event, Host, Moment};
use crate::selector::is_under;

const EVENTS: [&str; 5] = ["mouseenter", "mouseleave", "mousedown", "mouseup", "click"];

#[derive(Default)]
struct Pointer {
    hovered: Option<NodeId>,
    pressed: Option<NodeId>,
}

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.at(Moment::BeforeUpdate, track);
    api.functions("", &[("pick", pick)])
}

fn topmost(nodes: &Nodes, rows: impl Iterator<Item = Row>, point: Vec2) -> Option<Row> {
    let order = |row: Row| (nodes.looks.layer[row], nodes.looks.depth[row], nodes.slots.uid(row));
    rows.filter(|&row| is_under(nodes, row, point)).reduce(|top, row| if order(row) > order(top) { row } else { top })
}

fn pick(host: &mut Host, call: &Call) -> Result {
    let mouse = host.world.core.input.mouse_px().map(|mouse| host.world_under(mouse));
    let point = if call[0].is_nullish() { mouse } else { Some(host.xy(call)?) };
    let nodes = &host.world.core.nodes;
    host.wrap_some(point.and_then(|point| topmost(nodes, nodes.slots.live(), point)))
}

fn send(host: &mut Host, to: Option<NodeId>, name: &str, button: Option<&str>) -> Result<()> {
    let Some(row) = to.and_then(|id| host.world.core.nodes.slots.live_row(id)) else { return Ok(()) };
    host.emit(Event::on(row, name), |_| match button {
        Some(button) => Value::object([(atom!("button"), Value::string(button)?)]),
        None => Value::object([]),
    })
}

/// Only nodes that listen to the mouse take part, so the rest cost nothing and hide nothing.
fn track(host: &mut Host) -> Result<()> {
    let is_covered = host.ui_has_pointer();
    let (subscriptions, nodes) = (&host.subscriptions, &host.world.core.nodes);
    let names = EVENTS.map(|name| subscriptions.names.find(name));
    let Some(mouse) = host.world.core.input.mouse_px().filter(|_| names.iter().any(Option::is_some)) else {
        return Ok(());
    };
    let listens = |&row: &Row| {
        names.iter().flatten().any(|&name| subscriptions.listeners(Channel::Node(row), name).next().is_some())
    };
    let listeners = subscriptions.listening_rows().iter().copied().filter(|row| !is_covered && listens(row));
    let hovered = topmost(nodes, listeners, host.world_under(mouse)).map(|row| nodes.slots.id(row));

    let before = std::mem::replace(&mut host.state::<Pointer>().hovered, hovered);
    if before != hovered {
        send(host, before, "mouseleave", None)?;
        send(host, hovered, "mouseenter", None)?;
    }
    for index in 0..host.world.core.input.happenings().len() {
        let Happening::Key { key, is_down } = host.world.core.input.happenings()[index] else { continue };
        let Some(button) = key.mouse_button() else { continue };
        send(host, hovered, if is_down { "mousedown" } else { "mouseup" }, Some(button))?;
        if key == Key::MOUSE_LEFT {
            let pressed = std::mem::replace(&mut host.state::<Pointer>().pressed, hovered.filter(|_| is_down));
            send(host, hovered.filter(|_| !is_down && pressed == hovered), "click", Some(button))?;
        }
    }
    Ok(())
}
