//! Buses by number, the listener and its zones. Their names are in JavaScript.

use sente_audio::{EffectSpec, Spot, frames_from_ms};
use sente_kernel::geometry::widen;
use sente_kernel::{Aabb, Vec2};

use super::options;
use crate::bridge::{Call, Result, Value};
use crate::host::{Api, Host, number_or};

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.functions("audio", &[("listener", listener)])?;
    api.internal(&[
        ("busVolume", |host, call| Ok(widen(host.world.audio.bus_volume(options::bus(&call[0])?)).into())),
        ("fadeBus", |host, call| {
            let fade = options::fade(options::gain(&call[1])?, &call[2], false)?;
            host.world.audio.fade_bus(options::bus(&call[0])?, fade);
            Ok(Value::UNDEFINED)
        }),
        ("setBusEffect", |host, call| {
            let effect = host.parse(&call[1], "the effect")?;
            host.world.audio.set_bus_effect(options::bus(&call[0])?, effect);
            Ok(Value::UNDEFINED)
        }),
        ("setRoutes", set_routes),
        ("stopBuses", stop_buses),
        ("spliceZones", splice_zones),
        ("setOutdoors", |host, call| {
            host.world.audio.outdoors = host.parse(&call[0], "the room")?;
            Ok(Value::UNDEFINED)
        }),
        ("listenerZone", |host, _| {
            host.world.audio.listen(&host.world.core);
            Ok(host.world.audio.zone().map_or(Value::UNDEFINED, Value::from))
        }),
    ])
}

fn listener(host: &mut Host, call: &Call) -> Result {
    if call[0].is_undefined() {
        host.world.audio.listen(&host.world.core);
        return Value::point(host.world.audio.listener());
    }
    host.world.audio.ear = match call[0].as_f64() {
        Some(_) => Some(Spot { point: host.xy(call)?, node: None }),
        None if call[0].is_nullish() => None,
        None => Some(options::spot(host, &call[0])?),
    };
    call.chain()
}

/// `(bus, [[bus, gain], …])`
fn set_routes(host: &mut Host, call: &Call) -> Result {
    let mut routes = Vec::new();
    for route in host.items(&call[1])? {
        routes.push((options::bus(&host.get_by(&route, 0.into())?)?, options::gain(&host.get_by(&route, 1.into())?)?));
    }
    host.world.audio.set_routes(options::bus(&call[0])?, routes)?;
    Ok(Value::UNDEFINED)
}

fn stop_buses(host: &mut Host, call: &Call) -> Result {
    let buses = host.items(&call[0])?.iter().map(options::bus).collect::<Result<Vec<_>>>()?;
    let frames = frames_from_ms(number_or(&call[1], "the fade", 0.0)?);
    host.world.audio.stop_where(frames, |one| buses.contains(&one.play.bus));
    Ok(Value::UNDEFINED)
}

/// `(start, count, [[rect, effect], …])`, as an array's `splice`.
fn splice_zones(host: &mut Host, call: &Call) -> Result {
    let zones: Vec<([f32; 4], EffectSpec)> = host.parse(&call[2], "the zones")?;
    let area = |[x, y, w, h]: [f32; 4]| Aabb::spanning(Vec2::new(x, y), Vec2::new(x + w, y + h));
    let (all, count) = (&mut host.world.audio.zones, number_or(&call[1], "the count", 0.0)? as usize);
    let start = (number_or(&call[0], "the start", 0.0)? as usize).min(all.len());
    let old = start..start + count.min(all.len() - start);
    all.splice(old, zones.into_iter().map(|(rect, effect)| (area(rect), effect)));
    Ok(Value::UNDEFINED)
}
