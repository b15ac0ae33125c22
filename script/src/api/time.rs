//! `$.time`: clocks, pause and timers.

use std::sync::LazyLock;
use std::time::Instant;

use sente_kernel::clock::{TICK_S, TICKS_PER_S, ticks_from_ms, whole_ticks};
use sente_kernel::error;
use sente_kernel::input::Reader;
use sente_kernel::limits::MAX_TIME_SCALE;
use sente_kernel::timers::TimerId;

use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Arguments, Host, number, unbounded};

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.functions(
        "time",
        &[
            ("delta", delta),
            ("rawDelta", |host, _| Ok(host.world.core.clock.frame.dt_s.into())),
            ("now", now),
            ("realNow", |host, _| Ok(host.world.core.clock.frame.real_s.into())),
            ("frame", |host, _| Ok(host.world.core.clock.frame.count.into())),
            ("fps", |host, _| Ok(host.world.core.clock.frame.fps.into())),
            ("perfNow", perf_now),
            ("tick", |host, _| Ok(host.world.core.clock.tick().into())),
            ("simDt", |_, _| Ok(TICK_S.into())),
            ("simTime", |host, _| Ok(host.world.core.clock.game_s().into())),
            ("pause", |host, call| pause(host, call, true)),
            ("resume", |host, call| pause(host, call, false)),
            ("toggle", |host, call| pause(host, call, !host.world.core.clock.paused)),
            ("isPaused", |host, _| Ok(host.world.core.clock.paused.into())),
            ("scale", scale),
            ("freezeLeft", |host, _| {
                Ok((host.world.core.clock.frozen_beats_left() as f64 * 1000.0 / TICKS_PER_S).into())
            }),
            ("unfreeze", unfreeze),
            ("after", |host, call| add_in_ms(host, call, false)),
            ("every", |host, call| add_in_ms(host, call, true)),
            ("cancel", cancel),
            ("cancelAll", cancel_all),
        ],
    )?;
    api.internal(&[("addTickTimer", add_in_ticks), ("hold", hold), ("releaseHold", release_hold)])?;
    api.script("time.js", include_str!("../../js/time.js"));
    Ok(())
}

fn delta(host: &mut Host, _: &Call) -> Result {
    let clock = &host.world.core.clock;
    Ok(if host.reader == Reader::Tick { TICK_S } else { clock.frame.dt_s * clock.speed() }.into())
}

/// In a frame hook, the game time that the frame shows, so that motion worked out from it is smooth.
fn now(host: &mut Host, _: &Call) -> Result {
    let clock = &host.world.core.clock;
    let behind = if host.reader == Reader::Tick { 0.0 } else { 1.0 - f64::from(clock.tick_blend()) };
    Ok((clock.game_s() - behind * TICK_S).max(0.0).into())
}

fn perf_now(_: &mut Host, _: &Call) -> Result {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    Ok((START.elapsed().as_secs_f64() * 1000.0).into())
}

fn pause(host: &mut Host, call: &Call, paused: bool) -> Result {
    host.world.core.clock.paused = paused;
    call.chain()
}

fn scale(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        return Ok(host.world.core.clock.scale.into());
    }
    let scale = number(&call[0], "the time scale")?.max(0.0);
    if scale > MAX_TIME_SCALE {
        return Err(error!(Limit, "the time scale is at most {MAX_TIME_SCALE}, not {scale}").into());
    }
    host.world.core.clock.scale = scale;
    call.chain()
}

fn hold(host: &mut Host, call: &Call) -> Result {
    let (factor, ms) = (number(&call[0], "the speed")?.clamp(0.0, 1.0), number(&call[1], "the time")?);
    Ok(host.world.core.clock.hold(factor, whole_ticks(ticks_from_ms(ms))).into())
}

fn release_hold(host: &mut Host, call: &Call) -> Result {
    host.world.core.clock.release_hold(number(&call[0], "the id")? as u32);
    Ok(Value::UNDEFINED)
}

fn unfreeze(host: &mut Host, call: &Call) -> Result {
    host.world.core.clock.unfreeze();
    call.chain()
}

/// `call[1]` is the function, and `call[2]` may name an owner.
fn add(host: &mut Host, call: &Call, ticks: f64, repeats: bool, arguments: Arguments) -> Result {
    let node = host.get(&call[2], atom!("node"))?;
    let owner = if node.is_undefined() { None } else { Some(host.live_target_row(&node)?) };
    let owner = owner.map(|row| host.world.core.nodes.slots.owner(row));
    let callback = if repeats { host.hold_hook("tick", &call[1])? } else { host.callbacks.hold(&call[1])? };
    if let Some(entry) = host.callbacks.get(callback) {
        entry.arguments = arguments;
    }
    let core = &mut host.world.core;
    let added = core.timers.add(core.clock.tick(), ticks, repeats.then_some(ticks), owner, callback);
    Ok(added.inspect_err(|_| host.callbacks.release(callback))?.0.into())
}

fn add_in_ms(host: &mut Host, call: &Call, repeats: bool) -> Result {
    add(host, call, ticks_from_ms(unbounded(&call[0], "the time")?), repeats, Arguments::None)
}

fn add_in_ticks(host: &mut Host, call: &Call) -> Result {
    let n_ticks = number(&call[0], "the number of ticks")?.round().max(1.0);
    add(host, call, n_ticks, call[3].is_truthy(), Arguments::TickAndStep)
}

fn cancel(host: &mut Host, call: &Call) -> Result {
    let id = if call[0].is_object() { host.get(&call[0], atom!("id"))? } else { call[0].clone() };
    Ok(id.as_f64().is_some_and(|id| host.world.core.timers.cancel(TimerId(id as u64))).into())
}

/// Tick hooks are the game's logic, not timers, and go on.
fn cancel_all(host: &mut Host, call: &Call) -> Result {
    let callbacks = &mut host.callbacks;
    host.world
        .core
        .timers
        .cancel_where(|id, _| callbacks.get(id).is_none_or(|entry| entry.arguments == Arguments::None));
    call.chain()
}
