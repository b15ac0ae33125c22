//! `$.fx`. These functions give ids, which `fx.js` wraps in handles.

mod making;

use sente_gfx::fx::{Anchor, Effect, Kind};

use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Host, Moment, number};

pub(super) fn install(api: &mut Api) -> Result<()> {
    making::install(api)?;
    api.internal(&[
        ("fxStop", |host, call| {
            host.world.stage.fx.stop(id_in(call)?);
            Ok(Value::UNDEFINED)
        }),
        ("fxIsActive", |host, call| {
            let is_stopped = |effect: &Effect| matches!(&effect.kind, Kind::Trail(trail) if trail.is_stopped);
            Ok(effect_in(host, call)?.is_some_and(|effect| !is_stopped(effect)).into())
        }),
        ("fxClearTrail", |host, call| {
            if let Some(Effect { kind: Kind::Trail(trail), .. }) = effect_in(host, call)? {
                trail.clear();
            }
            Ok(Value::UNDEFINED)
        }),
        ("fxMove", move_to),
        ("fxMarkFlash", |host, call| {
            let row = host.live_target_row(&call[0])?;
            host.world.stage.lights.sources.get_mut(row).into_iter().for_each(|light| light.is_flash = true);
            Ok(Value::UNDEFINED)
        }),
    ])?;
    api.functions("fx", &[("stats", stats), ("clear", clear), ("comfort", comfort)])?;
    api.at(Moment::BeforeBeatJobs, |host| {
        let scopes = &host.callbacks.scopes;
        host.world.stage.fx.retain(|effect| scopes.is_open(effect.scope));
        Ok(())
    });
    api.script("fx.js", include_str!("../../../js/fx.js"));
    api.script("vfx.js", include_str!("../../../js/vfx.js"));
    Ok(())
}

fn id_in(call: &Call) -> Result<u64> {
    Ok(number(&call[0], "the effect")? as u64)
}

fn effect_in<'a>(host: &'a mut Host, call: &Call) -> Result<Option<&'a mut Effect>> {
    Ok(host.world.stage.fx.get_mut(id_in(call)?))
}

/// `(id, point)`
fn move_to(host: &mut Host, call: &Call) -> Result {
    let pos = host.point(&call[1])?;
    effect_in(host, call)?.into_iter().for_each(|effect| effect.anchor = Anchor::at(pos));
    Ok(Value::UNDEFINED)
}

fn clear(host: &mut Host, call: &Call) -> Result {
    host.world.stage.fx.retain(|_| false);
    call.chain()
}

fn stats(host: &mut Host, _: &Call) -> Result {
    let fx = &host.world.stage.fx;
    let count = |is_counted: fn(&Kind) -> bool| fx.iter().filter(|effect| is_counted(&effect.kind)).count().into();
    let points = fx.iter().map(|effect| match &effect.kind {
        Kind::Trail(trail) => trail.n_points(),
        Kind::Ribbon { points, .. } => points.len(),
        _ => 0,
    });
    Value::object([
        (atom!("trails"), count(|kind| matches!(kind, Kind::Trail(_)))),
        (atom!("ribbons"), count(|kind| matches!(kind, Kind::Ribbon { .. }))),
        (atom!("lightnings"), count(|kind| matches!(kind, Kind::Lightning(_)))),
        (atom!("shockwaves"), count(|kind| matches!(kind, Kind::Shockwave { .. }))),
        (atom!("pulses"), count(|kind| matches!(kind, Kind::Pulse { .. }))),
        (atom!("attractors"), count(|kind| matches!(kind, Kind::Attractor(_)))),
        (atom!("flashes"), count(|kind| matches!(kind, Kind::Flash))),
        (atom!("total"), count(|_| true)),
        (atom!("points"), points.sum::<usize>().into()),
        (atom!("dropped"), fx.n_dropped.into()),
    ])
}

#[derive(serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Comfort {
    flash: Option<f64>,
    shake: Option<f64>,
}

fn comfort(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        let camera = &host.world.core.camera;
        let share = |damping: f32| Some((f64::from(1.0 - damping) * 1e6).round() / 1e6);
        let comfort = Comfort { flash: share(camera.flash_damping), shake: share(camera.shake_damping) };
        return host.value_from(&comfort);
    }
    let Comfort { flash, shake } = host.parse(&call[0], "the settings")?;
    let camera = &mut host.world.core.camera;
    for (share, damping) in [(flash, &mut camera.flash_damping), (shake, &mut camera.shake_damping)] {
        *damping = share.map_or(*damping, |share| 1.0 - share.clamp(0.0, 1.0) as f32);
    }
    call.chain()
}
