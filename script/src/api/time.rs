//! `$.time`: clocks, pause and timers.

use std::sync::LazyLock;
use std::time::Instant;

use sente_kernel::clock::{Domain, TICK_S, TICKS_PER_S, ticks_from_ms, whole_ticks};
use sente_kernel::error;
use sente_kernel::input::Reader;
use sente_kernel::limits::MAX_TIME_SCALE;
use sente_kernel::nodes::Processing;
use sente_kernel::scopes::{Scope, ScopeId};
use sente_kernel::timers::TimerId;

use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Host, Role, number, unbounded};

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
            ("isPaused", |host, _| Ok(host.world.core.clock.is_paused().into())),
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
    api.internal(&[
        ("addTickTimer", add_in_ticks),
        ("addOwnTimer", |host, call| {
            add(host, call, ticks_from_ms(unbounded(&call[0], "the time")?), false, Role::Internal)
        }),
        ("steps", |host, call| {
            let domain = domain_named(host, &call[0])?;
            Ok(host.world.core.clock.steps(domain).into())
        }),
        ("hold", hold),
        ("lock", |host, call| Ok(host.world.core.clock.lock(call[0].is_truthy()).into())),
        ("releaseHold", release_hold),
    ])?;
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

fn domain_named(host: &mut Host, clock: &Value) -> Result<Domain> {
    if clock.is_undefined() { Ok(Domain::Simulation) } else { host.parse(clock, "the clock") }
}

/// Each clock numbers its own timers, and the id that script sees says which clock it is.
const N_DOMAINS: u64 = Domain::ALL.len() as u64;

/// `call[1]` is the function, and `call[2]` may name a node, a scope and a clock.
fn add(host: &mut Host, call: &Call, ticks: f64, repeats: bool, role: Role) -> Result {
    let (owner, clock) = (host.owner_in(&call[2])?, host.get(&call[2], atom!("clock"))?);
    let domain = domain_named(host, &clock)?;
    let callback = host.in_scope_of(&call[2], |host| match (owner, host.callbacks.scope()) {
        (_, scope) if role == Role::Internal => host.callbacks.hold_in(&call[1], scope, ScopeId::GAME),
        (Some(owner), _) if host.is_made_here(owner.row) => host.hold_for_node(owner.row, &call[1]),
        (_, scope) => host.callbacks.hold_in(&call[1], scope, scope),
    })?;
    if repeats {
        host.profile_as("tick", callback, &call[1]);
    }
    if let Some(entry) = host.callbacks.get(callback) {
        entry.role = role;
    }
    let kind = if role == Role::TickHook { Processing::FIXED } else { Processing::TIMERS };
    let now = host.world.core.clock.steps(domain);
    let timers = host.world.core.timers_of(domain).0;
    let added = timers.add(now, ticks, repeats.then_some(ticks), owner.map(|owner| (owner, kind)), callback);
    Ok((added.inspect_err(|_| host.callbacks.release(callback))?.0 * N_DOMAINS + domain as u64).into())
}

fn add_in_ms(host: &mut Host, call: &Call, repeats: bool) -> Result {
    add(host, call, ticks_from_ms(unbounded(&call[0], "the time")?), repeats, Role::Plain)
}

fn add_in_ticks(host: &mut Host, call: &Call) -> Result {
    let n_ticks = number(&call[0], "the number of ticks")?.round().max(1.0);
    add(host, call, n_ticks, call[3].is_truthy(), Role::TickHook)
}

fn cancel(host: &mut Host, call: &Call) -> Result {
    let id = if call[0].is_object() { host.get(&call[0], atom!("id"))? } else { call[0].clone() };
    let cancel = |id: u64| host.world.core.all_timers()[(id % N_DOMAINS) as usize].cancel(TimerId(id / N_DOMAINS));
    Ok(id.as_f64().map(|id| id as u64).is_some_and(cancel).into())
}

/// Tick hooks are the game's logic, not timers, and go on.
fn cancel_all(host: &mut Host, call: &Call) -> Result {
    cancel_plain_timers(host, |_| true);
    call.chain()
}

/// Those of `after`, `every` and `wait` that were made in a scope for which `is_cancelled` holds.
pub(super) fn cancel_plain_timers(host: &mut Host, is_cancelled: impl Fn(Option<&Scope>) -> bool) {
    for timers in host.world.core.all_timers() {
        timers.cancel_where(|id, _| {
            let made = host.callbacks.get(id).map(|entry| (entry.role, entry.scope));
            made.is_none_or(|(role, scope)| role == Role::Plain && is_cancelled(host.callbacks.scopes.get(scope)))
        });
    }
}
