//! `$.gfx.defineShader`, `.shader()` and their parameters.

use sente_gfx::shaders::{Param, ParamKind, Shading};
use sente_kernel::nodes::ImageId;
use sente_kernel::{Color, Row, error};

use crate::api::looks::load;
use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Attribute, Host, coordinate, describe, text};

#[derive(Default)]
struct LastError(String);

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.methods(&[("shader", shader), ("shaderParam", shader_param)])?;
    let set = |host: &mut Host, row, name: &Value| {
        let shading = shading_named(host, name)?;
        Ok(host.world.stage.accents.set_shading(row, shading)?)
    };
    api.attribute("shader", Attribute { get: Some(name_of), set });
    api.internal(&[("defineShader", define)])?;
    api.functions(
        "gfx",
        &[
            ("warm", warm),
            ("shaderError", |host, _| Value::string(&host.state::<LastError>().0)),
            ("shaders", |host, _| Value::array(host.world.stage.shaders.names().map(Value::string))),
        ],
    )
}

/// Takes the name, the code, the declared parameters, whether the code is a path, and whether a failure throws.
fn define(host: &mut Host, call: &Call) -> Result {
    let (name, source) = (text(&call[0], "a shader's name")?, text(&call[1], "a shader's code")?);
    let params = if call[2].is_nullish() { Param::usual() } else { declared(host, &call[2])? };
    let (files, stage) = (&host.world.assets.files, &mut host.world.stage);
    let defined = match call[3].is_truthy() {
        true => files
            .resolve("", &source)
            .and_then(|path| stage.define_shader(&name, &files.read_text(&path)?, &path, params)),
        false => stage.define_shader(&name, &source, &format!("shader '{}'", &*name), params),
    };
    host.state::<LastError>().0 = match &defined {
        Ok(()) => String::new(),
        Err(fault) => fault.place.iter().map(|place| format!("{place}: ")).collect::<String>() + &fault.message,
    };
    if call[4].is_truthy() {
        return Ok(defined.map(|()| true.into())?);
    }
    Ok(defined.map_err(|fault| host.report(fault)).is_ok().into())
}

fn warm(host: &mut Host, call: &Call) -> Result {
    for name in call.args {
        let shader = shading_named(host, name)?.map(|shading| shading.shader);
        host.world.stage.shaders_to_warm.extend(shader);
    }
    call.chain()
}

/// Each has the type of its default.
fn declared(host: &mut Host, defaults: &Value) -> Result<Vec<Param>> {
    if !defaults.is_object() || defaults.is_array() {
        return Err(error!(BadArgument, "params must be an object of defaults, not {}", describe(defaults)).into());
    }
    let mut params = Vec::new();
    host.for_entries(defaults, |host, key, value| {
        let name = host.stringify(key)?.to_string();
        let kind = match value {
            _ if value.is_string() => ParamKind::Color,
            _ if value.is_array() => ParamKind::Vector(host.len_of(&value)?.clamp(2, 4)),
            _ if value.as_bool().is_some() => ParamKind::Flag,
            _ => ParamKind::Number,
        };
        params.push(Param { default: read_value(host, kind, &name, &value)?, name, kind });
        Ok(())
    })?;
    Ok(params)
}

fn read_value(host: &mut Host, kind: ParamKind, name: &str, value: &Value) -> Result<[f32; 4]> {
    let mut numbers = [0.0; 4];
    match kind {
        ParamKind::Number => numbers[0] = coordinate(value, name)?,
        ParamKind::Flag => numbers[0] = value.is_truthy().into(),
        ParamKind::Vector(3 | 4) if value.is_string() => numbers = host.color(value)?.to_unit(),
        ParamKind::Color => numbers = host.color(value)?.to_unit(),
        ParamKind::Vector(len) if value.is_array() && host.len_of(value)? == len => {
            for (index, number) in numbers[..len].iter_mut().enumerate() {
                *number = coordinate(&host.get_by(value, index.into())?, name)?;
            }
        }
        ParamKind::Vector(len) => {
            return Err(error!(BadArgument, "{name} must be an array of {len} numbers, not {}", describe(value)).into());
        }
    }
    Ok(numbers)
}

/// With its defaults. None for null, and after logging it for a name that no shader has.
pub(super) fn shading_named(host: &mut Host, name: &Value) -> Result<Option<Shading>> {
    if name.is_nullish() {
        return Ok(None);
    }
    let (given, shaders) = (text(name, "a shader's name")?, &host.world.stage.shaders);
    let shading = shaders.find(&given).filter(|_| !given.starts_with('<')).map(|id| shaders.shading(id));
    if shading.is_none() {
        let names = shaders.names().take(24).collect::<Vec<_>>().join(", ");
        host.report(error!(UnknownName, "{} is not a shader: there are {names}", describe(name)));
    }
    Ok(shading)
}

/// One that the shader lacks gives a warning.
pub(super) fn set_param(host: &mut Host, shading: &mut Shading, name: &str, value: &Value) -> Result<()> {
    let params = host.world.stage.shaders.params_of(shading.shader);
    let Some((kind, _)) = shading.value_mut(params, name) else {
        let names = params.iter().map(|param| &*param.name).collect::<Vec<_>>().join(", ");
        host.warn(error!(UnknownName, "there is no parameter '{name}' here, only: {names}"));
        return Ok(());
    };
    let numbers = read_value(host, kind, name, value)?;
    if let Some((_, values)) = shading.value_mut(host.world.stage.shaders.params_of(shading.shader), name) {
        values.copy_from_slice(&numbers[..values.len()]);
    }
    Ok(())
}

pub(super) fn set_params(host: &mut Host, shading: &mut Shading, params: &Value) -> Result<()> {
    if !params.is_nullish() && !params.is_object() {
        return Err(error!(BadArgument, "the parameters must be an object, not {}", describe(params)).into());
    }
    host.for_entries(params, |host, key, value| match key.as_text().filter(|_| !value.is_undefined()) {
        Some(name) => set_param(host, shading, &name, &value),
        None => Ok(()),
    })
}

/// Undefined if its shader has no such parameter.
fn param(host: &Host, mut shading: Shading, name: &str) -> Result {
    match shading.value_mut(host.world.stage.shaders.params_of(shading.shader), name) {
        None => Ok(Value::UNDEFINED),
        Some((ParamKind::Number, values)) => Ok(values[0].into()),
        Some((ParamKind::Flag, values)) => Ok((values[0] != 0.0).into()),
        Some((ParamKind::Vector(_), values)) => Value::array(values.iter().map(|&value| Ok(value.into()))),
        Some((ParamKind::Color, values)) => {
            Value::string(&Color(std::array::from_fn(|at| (values[at] * 255.0).round() as u8)).to_string())
        }
    }
}

/// As an object.
pub(super) fn params(host: &Host, shading: Shading) -> Result {
    let object = Value::object([])?;
    for Param { name, .. } in host.world.stage.shaders.params_of(shading.shader) {
        object.define(crate::bridge::Atom::new(name), param(host, shading, name)?)?;
    }
    Ok(object)
}

/// Reads `clock` and `image`.
pub(super) fn set_options(host: &mut Host, shading: &mut Shading, options: &Value) -> Result<()> {
    let (clock, image) = (host.get(options, atom!("clock"))?, host.get(options, atom!("image"))?);
    shading.is_real_time = match clock.as_text().as_deref() {
        Some("real") => true,
        Some("game") => false,
        None if clock.is_nullish() => false,
        _ => return Err(error!(UnknownName, "{} is not a clock: use game or real", describe(&clock)).into()),
    };
    if !image.is_nullish() {
        let image = load(host, &image)?.unwrap_or(ImageId::PLACEHOLDER);
        host.world.assets.images.pin(image);
        shading.image = Some(image);
    }
    Ok(())
}

fn name_of(host: &mut Host, row: Row) -> Result {
    let stage = &mut host.world.stage;
    let shader = stage.accents.shading_mut(row).and_then(|shading| stage.shaders.get(shading.shader));
    shader.map_or(Ok(Value::NULL), |shader| Value::string(&shader.name))
}

/// What `.shader()` takes to give another node the same.
pub(crate) fn shader_arguments(host: &mut Host, row: Row) -> Result<Option<Value>> {
    let shading = host.world.stage.accents.shading_mut(row).copied();
    let Some(shading) = shading.filter(|shading| !shading.shader.is_private()) else { return Ok(None) };
    let clock = Value::string(if shading.is_real_time { "real" } else { "game" })?;
    let image = shading.image.map_or(Ok(Value::NULL), |image| Value::string(host.world.assets.images.path(image)))?;
    let options = Value::object([(atom!("clock"), clock), (atom!("image"), image)]);
    Value::array([name_of(host, row), params(host, shading), options]).map(Some)
}

fn shader(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        return host.first(call)?.map_or(Ok(Value::NULL), |row| name_of(host, row));
    }
    let mut shading = shading_named(host, &call[0])?;
    if let Some(shading) = &mut shading {
        set_params(host, shading, &call[1])?;
        set_options(host, shading, &call[2])?;
    }
    host.write_each(call, |host, row| Ok(host.world.stage.accents.set_shading(row, shading)?))
}

/// Nothing happens to a node that has no shader.
pub(super) fn edit_shading(
    host: &mut Host,
    row: Row,
    edit: impl FnOnce(&mut Host, &mut Shading) -> Result<()>,
) -> Result<()> {
    let Some(mut shading) = host.world.stage.accents.shading_mut(row).copied() else { return Ok(()) };
    edit(host, &mut shading)?;
    host.world.stage.accents.shading_mut(row).into_iter().for_each(|held| *held = shading);
    Ok(())
}

fn shader_param(host: &mut Host, call: &Call) -> Result {
    if call[0].is_object() {
        return host.write_each(call, |host, row| edit_shading(host, row, |host, it| set_params(host, it, &call[0])));
    }
    let name = text(&call[0], "the parameter's name")?;
    if call.args.len() == 1 {
        let shading = host.first(call)?.and_then(|row| host.world.stage.accents.shading_mut(row).copied());
        return shading.map_or(Ok(Value::UNDEFINED), |shading| param(host, shading, &name));
    }
    host.write_each(call, |host, row| edit_shading(host, row, |host, it| set_param(host, it, &name, &call[1])))
}
