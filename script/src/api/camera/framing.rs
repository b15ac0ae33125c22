//! The options that `follow`, zones, leases and snapshots share.

use std::sync::Arc;

use sente_kernel::camera::{Aim, Framing, Lease, MAX_LEASES, Setup, Zone};
use sente_kernel::clock::{TICK_S, ticks_from_ms, whole_ticks};
use sente_kernel::nodes::Motion;
use sente_kernel::{Vec2, error};

use super::index_named;
use crate::bridge::{Atom, Call, Result, Value, atom};
use crate::host::{Api, Host, Moment, coordinate, coordinate_or, number};

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.at(Moment::BeforeBeatJobs, find_targets);
    api.internal(&[
        ("frameView", frame_view),
        ("viewSettings", settings),
        ("leaseView", lease),
        ("releaseView", release),
        ("addCameraZone", add_zone),
        ("removeCameraZone", remove_zone),
        ("zoneOfView", zone_of_view),
    ])
}

fn beats(ms: &Value, what: &str) -> Result<u32> {
    Ok(whole_ticks(ticks_from_ms(coordinate_or(ms, what, 0.0)?.into())) as u32)
}

/// None if it is null or undefined.
fn option<T>(
    host: &mut Host,
    options: &Value,
    key: Atom,
    read: impl FnOnce(&mut Host, &Value) -> Result<T>,
) -> Result<Option<T>> {
    let value = host.get(options, key)?;
    (!value.is_nullish()).then(|| read(host, &value)).transpose()
}

/// One number for both sides, `{w, h}`, or a pair.
fn size(host: &mut Host, given: &Value) -> Result<Vec2> {
    let (width, height) = (host.get(given, atom!("w"))?, host.get(given, atom!("h"))?);
    let size = match given.is_object() {
        false => Vec2::splat(coordinate(given, "the dead zone")?),
        true if width.is_undefined() => host.point(given)?,
        true => Vec2::new(coordinate(&width, "w")?, coordinate(&height, "h")?),
    };
    Ok(size.abs())
}

/// All but `at`. Null for `follow` or `bounds` turns it off.
fn framing(host: &mut Host, options: &Value) -> Result<Framing> {
    let (follow, bounds) = (host.get(options, atom!("follow"))?, host.get(options, atom!("bounds"))?);
    let selector = follow.as_text().map(|selector| Arc::from(&*selector));
    let aim = match &selector {
        Some(selector) => Some(Aim::Node(host.select(selector)?.first().copied())),
        None if follow.is_nullish() => (!follow.is_undefined()).then_some(Aim::Free),
        None => Some(host.live_target_row(&follow)?).map(|row| Aim::Node(Some(host.world.core.nodes.slots.id(row)))),
    };
    let limits = (!bounds.is_nullish()).then(|| host.rectangle(&bounds)).transpose()?;
    Ok(Framing {
        aim,
        selector,
        limits: (!bounds.is_undefined()).then_some(limits),
        zoom: option(host, options, atom!("zoom"), |_, zoom| coordinate(zoom, "zoom"))?,
        angle: option(host, options, atom!("rotation"), |_, angle| coordinate(angle, "rotation"))?,
        smooth: option(host, options, atom!("smooth"), |_, share| Ok(coordinate(share, "smooth")?.clamp(0.0, 1.0)))?,
        offset: option(host, options, atom!("offset"), Host::point)?,
        deadzone: option(host, options, atom!("deadzone"), size)?,
        lookahead_px: option(host, options, atom!("lookahead"), |_, px| coordinate(px, "lookahead"))?,
        turn_beats: option(host, options, atom!("turnDelay"), |_, ms| beats(ms, "turnDelay"))?,
        lock: option(host, options, atom!("lock"), |host, lock| host.parse(lock, "lock"))?,
        small_room: option(host, options, atom!("small"), |host, small| host.parse(small, "small"))?,
    })
}

/// Takes a view's name, options, and a time in ms.
fn frame_view(host: &mut Host, call: &Call) -> Result {
    let (framing, center) = (framing(host, &call[1])?, option(host, &call[1], atom!("at"), Host::point)?);
    let (index, core) = (index_named(host, &call[0])?, &mut host.world.core);
    let (rig, zones) = core.camera.rig_mut(index);
    match beats(&call[2], "ms")? {
        0 => {
            rig.set(framing, Motion::Teleport);
            center.into_iter().for_each(|center| rig.set_center(center, Motion::Teleport, zones));
        }
        n_beats => rig.glide(framing, center, n_beats, zones, &core.nodes),
    }
    Ok(Value::UNDEFINED)
}

fn settings(host: &mut Host, call: &Call) -> Result {
    let (base, center) = host.world.core.camera.rigs()[index_named(host, &call[0])?].base();
    let (setup, selector) = (Setup::default().with(base), base.selector.clone());
    let follow = match (selector, setup.aim) {
        (Some(selector), _) => Value::string(&selector)?,
        (None, Aim::Node(Some(id))) if host.world.core.nodes.slots.live_row(id).is_some() => host.wrap(id.row)?,
        _ => Value::NULL,
    };
    Value::object([
        (atom!("x"), center.x.into()),
        (atom!("y"), center.y.into()),
        (atom!("zoom"), setup.zoom.into()),
        (atom!("rotation"), setup.angle.into()),
        (atom!("follow"), follow),
        (atom!("smooth"), setup.smooth.into()),
        (atom!("offset"), Value::point(setup.offset)?),
        (atom!("deadzone"), Value::size(setup.deadzone)?),
        (atom!("lookahead"), setup.lookahead_px.into()),
        (atom!("turnDelay"), (f64::from(setup.turn_beats) * TICK_S * 1000.0).floor().into()),
        (atom!("lock"), host.value_from(&setup.lock)?),
        (atom!("bounds"), setup.limits.map_or(Ok(Value::NULL), Value::rect)?),
        (atom!("small"), host.value_from(&setup.small_room)?),
    ])
}

/// The same, and then the id of a lease to change. Gives the id.
fn lease(host: &mut Host, call: &Call) -> Result {
    let mut framing = framing(host, &call[1])?;
    if let Some(point) = option(host, &call[1], atom!("at"), Host::point)? {
        (framing.aim, framing.selector) = (Some(Aim::Point(point)), None);
    }
    let priority = coordinate_or(&host.get(&call[1], atom!("priority"))?, "the priority", 0.0)?;
    let (n_beats, index, core) = (beats(&call[2], "ms")?, index_named(host, &call[0])?, &mut host.world.core);
    let id = if call[3].is_undefined() { core.camera.next_id() } else { number(&call[3], "the lease")? as u32 };
    let (rig, zones) = core.camera.rig_mut(index);
    if call[3].is_undefined() && rig.leases().len() == MAX_LEASES {
        return Err(error!(Limit, "a view has {MAX_LEASES} leases already; release those that are over").into());
    }
    rig.lease(Lease { id, priority, framing }, n_beats, zones, &core.nodes);
    Ok(id.into())
}

/// Takes a lease's id and a time. Its view may be gone.
fn release(host: &mut Host, call: &Call) -> Result {
    let (id, n_beats, core) = (number(&call[0], "the lease")? as u32, beats(&call[1], "ms")?, &mut host.world.core);
    for index in 0..core.camera.rigs().len() {
        let (rig, zones) = core.camera.rig_mut(index);
        rig.release(id, n_beats, zones, &core.nodes);
    }
    Ok(Value::UNDEFINED)
}

fn add_zone(host: &mut Host, call: &Call) -> Result {
    let (area, framing) = (host.rectangle(&call[0])?, framing(host, &call[0])?);
    let zone = Zone {
        id: 0,
        area,
        margin_px: coordinate_or(&host.get(&call[0], atom!("margin"))?, "the margin", 4.0)?.max(0.0),
        priority: coordinate_or(&host.get(&call[0], atom!("priority"))?, "the priority", 0.0)?,
        framing: Framing { aim: None, selector: None, limits: framing.limits.or(Some(Some(area))), ..framing },
        n_beats: beats(&call[1], "ms")?,
    };
    Ok(host.world.core.camera.add_zone(zone)?.into())
}

fn remove_zone(host: &mut Host, call: &Call) -> Result {
    let core = &mut host.world.core;
    core.camera.remove_zone(number(&call[0], "the zone")? as u32, call[1].is_truthy(), &core.nodes);
    Ok(Value::UNDEFINED)
}

fn zone_of_view(host: &mut Host, call: &Call) -> Result {
    Ok(host.world.core.camera.rigs()[index_named(host, &call[0])?].zone_id().map_or(Value::NULL, Value::from))
}

/// A selector's filter is script, and may change the views meanwhile.
fn find_targets(host: &mut Host) -> Result<()> {
    for index in 0..host.world.core.camera.rigs().len() {
        let Some(selector) = aiming(host, index).and_then(|framing| framing.selector.clone()) else { continue };
        let target = host.with_matches(&selector, |_, ids| Ok(ids.first().copied()))?;
        if let Some(framing) = aiming(host, index).filter(|framing| framing.selector.as_ref() == Some(&selector)) {
            framing.aim = Some(Aim::Node(target));
        }
    }
    Ok(())
}

fn aiming(host: &mut Host, index: usize) -> Option<&mut Framing> {
    let camera = &mut host.world.core.camera;
    (index < camera.rigs().len()).then(|| camera.rig_mut(index).0.aiming())
}
