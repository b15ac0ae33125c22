//! The rules of a zone, as `$.triggers.set` takes them, and the stays that they ask for.

use sente_action::ticks;
use sente_kernel::clock::Domain;
use sente_kernel::error;
use sente_physics::zones::{Rules, Visit};

use super::bodies::bits;
use super::zones::tell;
use crate::api::combat::options::amount;
use crate::bridge::{Call, Result, Value};
use crate::host::{Api, Host, Moment, describe, text};

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.internal(&[("setZoneRules", set_rules), ("rearmZones", rearm), ("isZoneArmed", is_armed)])?;
    api.at(Moment::AfterTickJobs, |host| send_stays(host, [true, false, false]));
    api.at(Moment::AfterBeatJobs, |host| {
        send_stays(host, [false, host.world.core.clock.runs(Domain::Presentation), true])
    });
    Ok(())
}

fn set_rule(host: &mut Host, rules: &mut Rules, key: &str, value: &Value) -> Result<()> {
    match key {
        _ if value.is_undefined() => {}
        "enabled" => rules.is_enabled = value.is_truthy(),
        "once" => rules.is_once = value.is_truthy(),
        "cooldown" => rules.cooldown_ticks = ticks(amount(value, key)?).into(),
        "hysteresis" => rules.hysteresis_px = amount(value, key)?,
        "layers" => rules.layers = if value.is_nullish() { !0 } else { bits(host, value)? },
        "stay" if value.as_f64().is_some() => rules.steps_per_stay = ticks(amount(value, key)?).max(1),
        "stay" => rules.steps_per_stay = value.is_truthy().into(),
        "clock" => rules.clock = host.parse(value, key)?,
        _ => return Err(error!(BadArgument, "'{key}' is not a rule of a zone").into()),
    }
    Ok(())
}

fn set_rules(host: &mut Host, call: &Call) -> Result {
    if !call[1].is_object() {
        return Err(error!(BadArgument, "a zone's rules are an object, not {}", describe(&call[1])).into());
    }
    for &id in host.selection(&call[0])?.iter() {
        let mut rules = host.world.physics.contacts.zones.rules.get(id.row).copied().unwrap_or_default();
        host.for_entries(&call[1], |host, key, value| set_rule(host, &mut rules, &text(key, "a key")?, &value))?;
        if let Some(row) = host.world.core.nodes.slots.live_row(id) {
            host.world.physics.contacts.zones.rules.insert(row, rules);
        }
    }
    Ok(Value::UNDEFINED)
}

fn rearm(host: &mut Host, call: &Call) -> Result {
    for &id in host.selection(&call[0])?.iter() {
        let row = host.world.core.nodes.slots.live_row(id);
        if let Some(rules) = row.and_then(|row| host.world.physics.contacts.zones.rules.get_mut(row)) {
            rules.entered_tick = None;
        }
    }
    Ok(Value::UNDEFINED)
}

fn is_armed(host: &mut Host, call: &Call) -> Result {
    let (zones, world) = (host.selection(&call[0])?, &host.world);
    let is_armed = |rules: &Rules| rules.is_enabled && rules.is_armed(world.core.clock.tick());
    let zone = zones.iter().find_map(|&id| world.core.nodes.slots.live_row(id));
    Ok(zone.is_some_and(|row| world.physics.contacts.zones.rules.get(row).is_none_or(is_armed)).into())
}

/// `runs` says for each clock whether it has made a step.
fn send_stays(host: &mut Host, runs: [bool; 3]) -> Result<()> {
    let mut due = std::mem::take(host.state::<Vec<Visit>>());
    host.world.physics.contacts.zones.step_stays(|clock| runs[clock as usize], &mut due);
    for visit in due.drain(..) {
        let contacts = &host.world.physics.contacts;
        if !contacts.has_left(visit.zone) && !contacts.has_left(visit.target) {
            tell(host, visit, "stay")?;
        }
    }
    *host.state::<Vec<Visit>>() = due;
    Ok(())
}
