//! `$.gfx.light.quality` and `$.gfx.light.stats`.

use sente_gfx::lights::{MAX_DRAWN_LIGHTS, MAX_LAYER_SETS, MAX_SEGMENTS_PER_FRAME, MAX_SHADOWED_LIGHTS, Quality};
use sente_kernel::error;

use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Host, Moment, describe, number, text};

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.at(Moment::FrameStart, report_limits);
    api.functions("gfx.light", &[("quality", quality), ("stats", stats)])
}

fn profile(name: &Value) -> Result<Quality> {
    let given = text(name, "a quality profile")?;
    let unknown = || error!(UnknownName, "{} is not a quality profile: use low, medium, high or ultra", describe(name));
    Ok(Quality::PROFILES.iter().find(|(name, _)| **name == *given).ok_or_else(unknown)?.1)
}

fn within(value: &Value, what: &str, least: f64, most: f64) -> Result<f64> {
    match number(value, what)? {
        given if (least..=most).contains(&given) => Ok(given),
        given => Err(error!(BadNumber, "{what} must be from {least} to {most}, not {given}").into()),
    }
}

fn quality(host: &mut Host, call: &Call) -> Result {
    let mut quality = host.world.stage.lights.quality;
    if call.args.is_empty() {
        let name = Quality::PROFILES.iter().find(|(_, profile)| *profile == quality).map(|(name, _)| name);
        return Value::object([
            (atom!("profile"), name.map_or(Ok(Value::NULL), |name| Value::string(name))?),
            (atom!("lights"), quality.n_lights.into()),
            (atom!("shadows"), quality.n_shadows.into()),
            (atom!("segments"), quality.n_segments.into()),
            (atom!("rays"), quality.n_rays.into()),
            (atom!("resolution"), quality.resolution.into()),
            (atom!("normals"), quality.has_normals.into()),
        ]);
    }
    if !call[0].is_object() {
        host.world.stage.lights.quality = profile(&call[0])?;
        return call.chain();
    }
    let base = host.get(&call[0], atom!("profile"))?;
    if !base.is_nullish() {
        quality = profile(&base)?;
    }
    host.for_entries(&call[0], |_, key, value| {
        let name = text(key, "a key")?;
        let count = |most: usize| within(&value, &name, 0.0, most as f64).map(|count| count as usize);
        match &*name {
            _ if value.is_nullish() => {}
            "profile" => {}
            "lights" => quality.n_lights = count(MAX_DRAWN_LIGHTS)?,
            "shadows" => quality.n_shadows = count(MAX_SHADOWED_LIGHTS)?,
            "segments" => quality.n_segments = count(MAX_SEGMENTS_PER_FRAME)?,
            "rays" => quality.n_rays = (within(&value, &name, 64.0, 2048.0)? as u32).next_power_of_two(),
            "resolution" => quality.resolution = within(&value, &name, 0.1, 1.0)? as f32,
            "normals" => quality.has_normals = value.is_truthy(),
            _ => {
                let keys = "profile, lights, shadows, segments, rays, resolution and normals";
                return Err(error!(UnknownName, "the quality has no {}; it takes {keys}", describe(key)).into());
            }
        }
        Ok(())
    })?;
    host.world.stage.lights.quality = quality;
    call.chain()
}

fn stats(host: &mut Host, _: &Call) -> Result {
    let lights = &host.world.stage.lights;
    let (stats, n_occluders) = (lights.stats(), lights.occluders.n_segments());
    Value::object([
        (atom!("lights"), stats.lights.into()),
        (atom!("culled"), stats.culled.into()),
        (atom!("shadowed"), stats.shadowed.into()),
        (atom!("degraded"), stats.degraded.into()),
        (atom!("segments"), stats.segments.into()),
        (atom!("occluders"), n_occluders.into()),
        (atom!("casters"), stats.casters.into()),
        (atom!("shadowsBuilt"), stats.shadows_built.into()),
        (atom!("chunksBuilt"), stats.chunks_built.into()),
    ])
}

fn report_limits(host: &mut Host) -> Result<()> {
    if host.world.stage.lights.stats().is_past_limit {
        host.warn(error!(
            Limit,
            "too many lights in view: at most {MAX_DRAWN_LIGHTS} are drawn, {MAX_SHADOWED_LIGHTS} with shadows of \
             {MAX_SEGMENTS_PER_FRAME} edges in all, with {MAX_LAYER_SETS} different values of lightLayer"
        ));
    }
    Ok(())
}
