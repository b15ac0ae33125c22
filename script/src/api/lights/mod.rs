//! `<light>`, `<lightarea>` and `$.gfx.light`. A light's options are mirrored in `node.attrs`, where script reads them.

mod materials;
mod occluders;
mod quality;

use sente_gfx::lights::{Ambient, Cone, Light, MAX_SAMPLES};
use sente_kernel::nodes::Figure;
use sente_kernel::{Color, Row, Vec2, error};

use crate::api::behaviours::options::warn_of_unknown;
use crate::bridge::{Atom, Call, Result, Value, atom};
use crate::host::{Api, Host, Tag, coordinate, coordinate_or, describe, number, number_or};

const KEYS: &[&str] = &[
    "falloff",
    "inner",
    "shadows",
    "shadowSoft",
    "cone",
    "coneSoft",
    "flicker",
    "flickerSpeed",
    "punch",
    "samples",
    "lightLayer",
    "elevation",
    "priority",
];
/// Each method, the options that its arguments set, and what a call with none sets instead of reading.
const METHODS: [(&str, &[&str], Option<bool>); 7] = [
    ("shadows", &["shadows"], Some(true)),
    ("punch", &["punch"], Some(true)),
    ("shadowSoft", &["shadowSoft"], None),
    ("cone", &["cone", "coneSoft"], None),
    ("flicker", &["flicker", "flickerSpeed"], None),
    ("lightLayer", &["lightLayer"], None),
    ("elevation", &["elevation"], None),
];
const DEFAULT_SAMPLES: u32 = 3;

pub(super) fn install(api: &mut Api) -> Result<()> {
    let light = Tag {
        name: "light",
        figure: Figure::Light,
        color: Color::hex(0xffaa00),
        create: Some(|host, row, options| create(host, row, options, 200.0, None)),
        own_keys: KEYS,
        set_own: Some(set_option),
        ..Tag::PLAIN
    };
    api.tag(light);
    api.tag(Tag {
        name: "lightarea",
        size: Vec2::new(96.0, 8.0),
        color: Color::hex(0xffcc88),
        create: Some(|host, row, options| create(host, row, options, 220.0, Some(DEFAULT_SAMPLES))),
        ..light
    });
    let wrapper = api.namespace("fn")?;
    (0..).zip(METHODS).try_for_each(|(index, (name, ..))| api.add_with_data(&wrapper, name, method, index))?;
    api.functions("gfx.light", &[("ambient", ambient)])?;
    api.functions("gfx.light.ambient", &[("off", ambient_off)])?;
    quality::install(api)?;
    materials::install(api)?;
    occluders::install(api)
}

/// Null gives them all. Negative numbers count as JavaScript's `~` makes them.
fn bits(value: &Value, what: &str) -> Result<u32> {
    if value.is_nullish() {
        return Ok(u32::MAX);
    }
    match number(value, what)? {
        bits if bits.fract() == 0.0 && (f64::from(i32::MIN)..=f64::from(u32::MAX)).contains(&bits) => {
            Ok(bits as i64 as u32)
        }
        _ => Err(error!(BadNumber, "{what} must be a whole number of 32 bits, not {}", describe(value)).into()),
    }
}

/// Reads the first node with no argument, and writes every node with one.
fn attribute_method(
    host: &mut Host,
    call: &Call,
    get: fn(&mut Host, Row) -> Result,
    set: fn(&mut Host, Row, &Value) -> Result<()>,
) -> Result {
    match call.args {
        [] => host.first(call)?.map_or(Ok(0.into()), |row| get(host, row)),
        [value, ..] => host.write_each(call, |host, row| set(host, row, value)),
    }
}

fn create(host: &mut Host, row: Row, options: &Value, radius_px: f32, strip_samples: Option<u32>) -> Result<()> {
    host.world.core.nodes.looks.radius[row] = radius_px;
    host.world.stage.lights.sources.insert(row, Light { strip_samples, ..Light::default() });
    host.for_entries(options, |host, key, value| match key.as_text() {
        Some(name) if KEYS.contains(&&*name) => set_option(host, row, &name, &value),
        _ => Ok(()),
    })
}

fn light_of(host: &mut Host, row: Row) -> Result<&mut Light> {
    let names = &host.world.core.nodes.names;
    let not_a_light = || error!(BadArgument, "this needs a <light>, not a <{}>", names.tag_name(row)).into();
    host.world.stage.lights.sources.get_mut(row).ok_or_else(not_a_light)
}

/// Null and undefined restore the default.
fn set_option(host: &mut Host, row: Row, name: &str, value: &Value) -> Result<()> {
    let (light, default) = (light_of(host, row)?, Light::default());
    let amount = |default: f32| match value.as_bool() {
        Some(false) => Ok(0.0),
        _ => coordinate_or(value, name, default),
    };
    match name {
        "shadows" => light.casts_shadows = value.is_truthy(),
        "punch" => light.punches = value.is_truthy(),
        "falloff" => light.falloff = (!value.is_nullish()).then(|| amount(0.0)).transpose()?,
        "lightLayer" => light.layers = bits(value, name)?,
        "elevation" => light.elevation_px = (!value.is_nullish()).then(|| coordinate(value, name)).transpose()?,
        "priority" => light.priority = amount(0.0)? as i32,
        "inner" => light.inner = amount(default.inner)?,
        "shadowSoft" => light.softness = amount(default.softness)?.clamp(1.0, 8.0),
        "cone" => light.cone.angle_rad = amount(0.0)?.to_radians(),
        "coneSoft" => light.cone.softness = amount(Cone::default().softness)?,
        "flicker" => light.flicker = amount(default.flicker)?,
        "flickerSpeed" => light.flicker_per_s = amount(default.flicker_per_s)?,
        _ => {
            let count = amount(DEFAULT_SAMPLES as f32)?;
            if !(1.0..=MAX_SAMPLES as f32).contains(&count) {
                return Err(error!(Limit, "samples must be from 1 to {MAX_SAMPLES}, not {count}").into());
            }
            light.strip_samples = light.strip_samples.map(|_| count as u32);
        }
    }
    mirror(host, row, name, value)
}

/// Keeps a setting in `node.attrs`, from where a clone or a prefab takes it.
fn mirror(host: &mut Host, row: Row, name: &str, value: &Value) -> Result<()> {
    let attrs = host.attrs(row)?;
    host.set_by(&attrs, Value::string(name)?, value.clone())
}

fn method(host: &mut Host, call: &Call) -> Result {
    let (name, keys, implied) = METHODS[call.data as usize];
    match (call.args, implied) {
        ([], Some(on)) => host.write_each(call, |host, row| set_option(host, row, name, &on.into())),
        ([], None) => {
            let Some(row) = host.first(call)? else { return Ok(0.into()) };
            let light = light_of(host, row)?;
            match name {
                "shadowSoft" => Ok(light.softness.into()),
                "flicker" => Ok(light.flicker.into()),
                "lightLayer" => Ok(light.layers.into()),
                "elevation" => Ok(light.elevation_px.map_or(Value::NULL, Value::from)),
                _ => {
                    let attrs = host.attrs(row)?;
                    Ok(host.get(&attrs, Atom::new(name))?.as_f64().unwrap_or(0.0).into())
                }
            }
        }
        (args, _) => host.write_each(call, |host, row| {
            keys.iter().zip(args).try_for_each(|(key, value)| set_option(host, row, key, value))
        }),
    }
}

/// Takes `{level, color}` or a level, and reads with neither.
fn ambient(host: &mut Host, call: &Call) -> Result {
    let (level, color) = match &call[0] {
        _ if call.args.is_empty() => {
            let Some(Ambient { level, color }) = host.world.stage.lights.ambient else { return Ok(Value::NULL) };
            return Value::object([
                (atom!("level"), level.into()),
                (atom!("color"), Value::string(&color.to_string())?),
            ]);
        }
        off if off.is_nullish() || off.as_bool() == Some(false) => return ambient_off(host, call),
        options if options.is_object() => {
            warn_of_unknown(host, options, "the ambient", &["level", "color"])?;
            (host.get(options, atom!("level"))?, host.get(options, atom!("color"))?)
        }
        level if level.as_f64().is_some() => (level.clone(), call[1].clone()),
        other => return Err(error!(BadArgument, "expected {{level, color}}, not {}", describe(other)).into()),
    };
    let level = number_or(&level, "level", 1.0)?.clamp(0.0, 1.0) as f32;
    let color = if color.is_nullish() { Color::hex(0) } else { host.color(&color)? };
    host.world.stage.lights.ambient = Some(Ambient { level, color });
    call.chain()
}

fn ambient_off(host: &mut Host, _: &Call) -> Result {
    host.world.stage.lights.ambient = None;
    Ok(Value::UNDEFINED)
}
