//! The native side of `$.gfx.post`, `$.gfx.effect`, `$.gfx.fog` and `<fog>`.

use sente_gfx::shaders::ShaderId;
use sente_gfx::{Grading, MAX_SCREEN_EFFECTS, ScreenEffect};
use sente_kernel::{Color, Row, Vec2, error};

use super::shaders::{edit_shading, params, set_options, set_param, set_params, shading_named};
use crate::api::looks::blend_mode;
use crate::bridge::{Atom, Call, Result, Value, atom};
use crate::host::{Api, Host, Tag, coordinate_or, number, number_or};

const FOG_KEYS: &[&str] = &["density", "layers", "speed", "ground"];
/// The share of a `<fog>`'s box over which each side fades.
const FOG_EDGE: f32 = 0.45;

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.tag(Tag {
        name: "fog",
        size: Vec2::new(640.0, 260.0),
        color: Color::hex(0x9fb3c8),
        create: Some(create_fog),
        own_keys: FOG_KEYS,
        set_own: Some(set_fog_option),
        ..Tag::PLAIN
    });
    api.internal(&[
        ("grade", grade),
        ("grading", grading),
        ("setFog", set_fog),
        ("addEffect", add_effect),
        ("editEffect", edit_effect),
        ("removeEffect", remove_effect),
    ])
}

fn create_fog(host: &mut Host, row: Row, options: &Value) -> Result<()> {
    let mut fog = host.world.stage.shaders.shading(ShaderId::FOG);
    set_param(host, &mut fog, "color", &Color::WHITE.packed().into())?;
    set_param(host, &mut fog, "edge", &FOG_EDGE.into())?;
    host.world.stage.accents.set_shading(row, Some(fog))?;
    let defaults = params(host, fog)?;
    FOG_KEYS.iter().try_for_each(|&key| {
        let given = host.get(options, Atom::new(key))?;
        let value = if given.is_undefined() { host.get(&defaults, Atom::new(key))? } else { given };
        set_fog_option(host, row, key, &value)
    })
}

/// Script reads it back from `node.attrs`.
fn set_fog_option(host: &mut Host, row: Row, key: &str, value: &Value) -> Result<()> {
    edit_shading(host, row, |host, fog| set_param(host, fog, key, &flag_as_number(value)))?;
    host.attrs(row)?.define(Atom::new(key), value.clone())
}

fn flag_as_number(value: &Value) -> Value {
    value.as_bool().map_or_else(|| value.clone(), |flag| u32::from(flag).into())
}

/// Takes every value that is not the default, or null for no fog.
fn set_fog(host: &mut Host, call: &Call) -> Result {
    let mut fog = host.world.stage.shaders.shading(ShaderId::FOG);
    host.for_entries(&call[0], |host, key, value| match key.as_text().filter(|_| !value.is_undefined()) {
        Some(name) => set_param(host, &mut fog, &name, &flag_as_number(&value)),
        None => Ok(()),
    })?;
    host.world.stage.post.fog = call[0].is_object().then_some(fog);
    Ok(Value::UNDEFINED)
}

/// The same for the grading, and the time that the change takes.
fn grade(host: &mut Host, call: &Call) -> Result {
    let neutral = host.world.stage.shaders.shading(ShaderId::GRADING);
    let (mut to, duration_s) = (neutral, number_or(&call[1], "ms", 0.0)?.max(0.0) / 1000.0);
    set_params(host, &mut to, &call[0])?;
    let (clock, grading) = (&host.world.core.clock, &mut host.world.stage.post.grading);
    let from = grading.as_ref().map_or(neutral, |grading| grading.now(clock));
    *grading = call[0].is_object().then_some(Grading { from, to, start_s: clock.frame.real_s, duration_s });
    Ok(Value::UNDEFINED)
}

fn grading(host: &mut Host, _: &Call) -> Result {
    let now = host.world.stage.post.grading.as_ref().map(|grading| grading.now(&host.world.core.clock));
    now.map_or(Ok(Value::NULL), |now| params(host, now))
}

/// Takes an id, the shader's name, its parameters and options.
fn add_effect(host: &mut Host, call: &Call) -> Result {
    let (id, options) = (number(&call[0], "the id")? as u32, &call[3]);
    let Some(mut shading) = shading_named(host, &call[1])? else { return Ok(false.into()) };
    set_params(host, &mut shading, &call[2])?;
    set_options(host, &mut shading, options)?;
    let (blend, covers_ui) = (host.get(options, atom!("blend"))?, host.get(options, atom!("ui"))?.is_truthy());
    if !blend.is_nullish() {
        shading.blend = blend_mode(&blend)?;
    }
    shading.opacity = coordinate_or(&host.get(options, atom!("opacity"))?, "opacity", 1.0)?.clamp(0.0, 1.0);
    let effects = &mut host.world.stage.post.effects;
    if effects.len() == MAX_SCREEN_EFFECTS {
        return Err(error!(Limit, "no more than {MAX_SCREEN_EFFECTS} screen effects can run at once").into());
    }
    effects.push(ScreenEffect { id, shading, covers_ui });
    Ok(true.into())
}

fn effect_of<'a>(host: &'a mut Host, id: &Value) -> Option<&'a mut ScreenEffect> {
    host.world.stage.post.effects.iter_mut().find(|effect| id.as_f64() == Some(effect.id.into()))
}

/// Takes an id, parameters and an opacity.
fn edit_effect(host: &mut Host, call: &Call) -> Result {
    if let Some(mut shading) = effect_of(host, &call[0]).map(|effect| effect.shading) {
        set_params(host, &mut shading, &call[1])?;
        shading.opacity = coordinate_or(&call[2], "the opacity", shading.opacity)?.clamp(0.0, 1.0);
        effect_of(host, &call[0]).into_iter().for_each(|effect| effect.shading = shading);
    }
    Ok(Value::UNDEFINED)
}

fn remove_effect(host: &mut Host, call: &Call) -> Result {
    host.world.stage.post.effects.retain(|effect| call[0].as_f64() != Some(effect.id.into()));
    Ok(Value::UNDEFINED)
}
