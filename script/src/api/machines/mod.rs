//! The native half of `$.state` and `.stateMachine()`. `machine*.js` reads the descriptions and keeps the functions.

mod running;

use std::sync::Arc;

use sente_animation::machines::{Chart, Machine, Role, Span, Trigger};
use sente_kernel::clock::{Domain, TICK_S};
use sente_kernel::{Row, error};

use self::running::{Order, can, command, step};
use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Host, Moment, number, text};

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.methods(&[
        ("state", |host, call| state_of(host, call, Role::Visual)),
        ("states", |host, call| {
            let states = of_first(host, call, Role::Visual)?.into_iter().flat_map(|machine| &machine.chart.states);
            Value::array(states.map(|state| Value::string(&state.name)))
        }),
        ("stateTime", |host, call| Ok(of_first(host, call, Role::Visual)?.map_or(0.0, seconds_in_state).into())),
        ("toState", |host, call| {
            each(host, call, Role::Visual, |host, id| go_to(host, id, &call[0], &Value::UNDEFINED).map(drop))
        }),
        ("fsmSend", |host, call| {
            each(host, call, Role::Behaviour, |host, id| send(host, id, &call[0], &call[1]).map(drop))
        }),
    ])?;
    // Most take the machine's id first.
    api.internal(&[
        ("addMachine", add),
        ("removeMachine", |host, call| {
            host.world.machines.remove(id_in(call)?);
            Ok(Value::UNDEFINED)
        }),
        ("attachMachine", attach),
        ("machineOf", |host, call| {
            let role = if call[0].is_truthy() { Role::Visual } else { Role::Behaviour };
            let row = host.first(call)?.filter(|&row| host.world.core.nodes.slots.is_live(row));
            Ok(row.and_then(|row| host.world.machines.of_node(role, row)).map(Value::from).unwrap_or_default())
        }),
        ("fsmState", |host, call| state_of(host, call, Role::Behaviour)),
        ("machineNode", |host, call| {
            let row = host.world.machines.get(id_in(call)?).and_then(|machine| machine.row(&host.world.core.nodes));
            row.map_or(Ok(Value::NULL), |row| host.wrap(row))
        }),
        ("machineRawNode", |host, call| {
            let nodes = &host.world.core.nodes;
            let row = host.world.machines.get(id_in(call)?).and_then(|machine| machine.row(nodes));
            row.map(|row| nodes.slots.id(row)).map_or(Ok(Value::NULL), |id| host.raw_node(id))
        }),
        ("machineLeaf", |host, call| read(host, call, |machine| Ok(u32::from(machine.leaf()).into()))),
        ("machineTime", |host, call| read(host, call, |machine| Ok(seconds_in_state(machine).into()))),
        ("machineAge", |host, call| read(host, call, |machine| Ok((machine.age as f64 * TICK_S).into()))),
        ("machineLog", |host, call| host.value_from(&host.world.machines.get(id_in(call)?).map(|it| it.log.clone()))),
        ("machineWaits", |host, call| read(host, call, |machine| waits(host, machine))),
        ("hasMachineFailed", |host, call| read(host, call, |machine| Ok(machine.has_failed.into()))),
        ("watchMachine", |host, call| change(host, call, |machine| machine.is_watched = true)),
        ("latchEvent", |host, call| {
            let event = number(&call[1], "the event")? as u16;
            change(host, call, |machine| machine.latched.extend((!machine.latched.contains(&event)).then_some(event)))
        }),
        ("sendEvent", |host, call| Ok(send(host, id_in(call)?, &call[1], &call[2])?.into())),
        ("canSend", |host, call| Ok(can(host, id_in(call)?, &text(&call[1], "the event")?, &call[1], &call[2]).into())),
        ("setState", |host, call| Ok(go_to(host, id_in(call)?, &call[1], &call[2])?.into())),
    ])?;
    api.at(Moment::BeforeTickJobs, |host| step(host, |clock| clock == Domain::Simulation));
    api.at(Moment::BeforeBeatJobs, |host| {
        let runs = Domain::ALL.map(|clock| clock != Domain::Simulation && host.world.core.clock.runs(clock));
        if host.world.machines.has_any_on_beat() { step(host, |clock| runs[clock as usize]) } else { Ok(()) }
    });
    api.at(Moment::AfterBeatJobs, |host| {
        while let Some(id) = host.world.machines.orphans.pop() {
            host.call_internal(atom!("forgetMachine"), &[id.into()])?;
        }
        Ok(())
    });
    api.script("machine-format.js", include_str!("../../../js/machine-format.js"));
    api.script("machine.js", include_str!("../../../js/machine.js"));
    Ok(())
}

fn id_in(call: &Call) -> Result<u64> {
    Ok(number(&call[0], "the machine")? as u64)
}

fn read(host: &Host, call: &Call, get: impl FnOnce(&Machine) -> Result) -> Result {
    host.world.machines.get(id_in(call)?).map_or(Ok(Value::UNDEFINED), get)
}

fn change(host: &mut Host, call: &Call, act: impl FnOnce(&mut Machine)) -> Result {
    if let Some(machine) = host.world.machines.get_mut(id_in(call)?) {
        act(machine);
    }
    Ok(Value::UNDEFINED)
}

fn seconds_in_state(machine: &Machine) -> f64 {
    machine.steps_in(None).unwrap_or(0) as f64 * TICK_S
}

fn of_first<'a>(host: &'a mut Host, call: &Call, role: Role) -> Result<Option<&'a Machine>> {
    let (row, machines) = (host.first(call)?, &host.world.machines);
    Ok(row.and_then(|row| machines.get(machines.of_node(role, row)?)))
}

fn state_of(host: &mut Host, call: &Call, role: Role) -> Result {
    of_first(host, call, role)?.map_or(Ok(Value::NULL), |it| Value::string(&it.chart.state(it.leaf()).name))
}

fn each(host: &mut Host, call: &Call, role: Role, act: impl Fn(&mut Host, u64) -> Result<()>) -> Result {
    host.write_each(call, |host, row: Row| match host.world.machines.of_node(role, row) {
        Some(id) => act(host, id),
        None => {
            let maker = if role == Role::Visual { "stateMachine" } else { "fsm" };
            host.warn(error!(MissingTarget, "the node has no state machine; call {maker}() first"));
            Ok(())
        }
    })
}

fn send(host: &mut Host, id: u64, event: &Value, data: &Value) -> Result<bool> {
    text(event, "the event")?;
    command(host, id, Order::Send(event.clone(), data.clone()))
}

fn go_to(host: &mut Host, id: u64, name: &Value, data: &Value) -> Result<bool> {
    let Some(machine) = host.world.machines.get(id) else { return Ok(false) };
    let (name, chart) = (text(name, "the state")?, &machine.chart);
    let state = chart.find_state(&name).ok_or_else(|| error!(UnknownName, "{} has no state '{name}'", chart.name))?;
    command(host, id, Order::Go(state, data.clone()))
}

/// The chart as JSON, whether it is a node's visual machine, the clock, the length of the log, and how many to make.
/// Their ids count up from the one that this gives.
fn add(host: &mut Host, call: &Call) -> Result {
    let chart = serde_json::from_str(&text(&call[0], "the chart")?).map_err(|cause| error!(BadArgument, "{cause}"))?;
    let (chart, clock): (Arc<Chart>, _) = (Arc::new(chart), host.parse(&call[2], "the clock")?);
    let role = if call[1].is_truthy() { Role::Visual } else { Role::Behaviour };
    let (log_limit, count) = (number(&call[3], "historyLimit")? as usize, number(&call[4], "the count")? as usize);
    Ok(host.world.machines.add(&chart, role, clock, log_limit, count)?.into())
}

fn attach(host: &mut Host, call: &Call) -> Result {
    let row = if call[1].is_nullish() { None } else { Some(host.live_target_row(&call[1])?) };
    let node = row.map(|row| host.world.core.nodes.slots.owner(row));
    host.world.machines.attach(id_in(call)?, node);
    Ok(Value::UNDEFINED)
}

/// For each transition out of the present state: its index, whether its span allows it now, and the steps left to wait.
fn waits(host: &Host, machine: &Machine) -> Result {
    Value::array(machine.chart.transitions.iter().enumerate().filter_map(|(index, transition)| {
        let spent = machine.steps_in(transition.from)?;
        let due = match (transition.trigger, &transition.span) {
            (Trigger::After(steps), _) | (_, &Some(Span::Steps(steps, _))) => steps,
            _ => 0,
        };
        let is_allowed = machine.allows(transition, &host.world.clips);
        Some(Value::array([index.into(), is_allowed.into(), due.saturating_sub(spent).into()].map(Ok)))
    }))
}
