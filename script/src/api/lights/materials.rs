//! `$.gfx.material`, and what a node sets for itself: its material, light mask and emission.

use sente_gfx::lights::{Amount, Definition, Exposure, Material, MaterialChoice, Surface};
use sente_kernel::nodes::ImageId;
use sente_kernel::{Row, error};

use super::{attribute_method, bits, mirror};
use crate::api::looks::load;
use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Attribute, Host, describe, number, text};

const KEYS: &str =
    "albedo, normal, normalConvention, emissive, emissiveStrength, tint, lit, lightMask, relief, shine and response";

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.functions("gfx", &[("material", material), ("materials", names)])?;
    api.functions("gfx.light", &[("defaultMask", default_mask)])?;
    let attributes = [
        ("material", Attribute { get: Some(chosen), set: choose }),
        ("lit", Attribute { get: Some(is_lit), set: set_lit }),
        ("emissiveStrength", Attribute { get: Some(strength), set: set_strength }),
        ("lightMask", Attribute { get: Some(mask), set: set_mask }),
        (
            "emissive",
            Attribute { get: Some(strength), set: |host, row, value| emit(host, row, value, &Value::UNDEFINED) },
        ),
    ];
    attributes.into_iter().for_each(|(name, attribute)| api.attribute(name, attribute));
    api.methods(&[
        ("material", |host, call| match call.args {
            [] => host.first(call)?.map_or(Ok(Value::NULL), |row| chosen(host, row)),
            [value, ..] => {
                let read = read_choice(host, value)?;
                host.write_each(call, |host, row| give(host, row, value, &read))
            }
        }),
        ("lit", |host, call| attribute_method(host, call, is_lit, set_lit)),
        ("lightMask", |host, call| attribute_method(host, call, mask, set_mask)),
        ("emissive", |host, call| match call.args {
            [] => attribute_method(host, call, strength, |_, _, _| Ok(())),
            _ => host.write_each(call, |host, row| emit(host, row, &call[0], &call[1])),
        }),
    ])
}

fn amount(value: &Value, what: &str) -> Result<Amount> {
    let given = value.as_bool().map_or_else(|| number(value, what), |is_on| Ok(f64::from(u8::from(is_on))))?;
    Amount::new(given).ok_or_else(|| error!(BadNumber, "{what} must be from 0 to {}, not {given}", Amount::MAX).into())
}

fn is_path(name: &str) -> bool {
    let extensions = ["png", "jpg", "jpeg", "webp", "gif", "bmp", "ase", "aseprite"];
    name.rsplit_once('.').is_some_and(|(_, given)| extensions.iter().any(|known| given.eq_ignore_ascii_case(known)))
}

/// It stays in memory. One that does not load is logged, and left out.
fn load_map(host: &mut Host, path: &Value) -> Result<Option<ImageId>> {
    let loaded = host.world.assets.image(&text(path, "a map's path")?);
    Ok(loaded.map_err(|error| host.report(error)).ok())
}

/// Gives the albedo too.
fn read(host: &mut Host, options: &Value) -> Result<(Material, Option<ImageId>)> {
    if !options.is_object() || options.is_array() {
        return Err(error!(BadArgument, "a material is an object, not {}", describe(options)).into());
    }
    let (mut material, mut albedo) = (Material::default(), None);
    host.for_entries(options, |host, key, value| {
        let (name, exposure) = (text(key, "a key")?, &mut material.exposure);
        match &*name {
            _ if value.is_nullish() => {}
            "name" => {}
            "albedo" => albedo = load(host, &value)?,
            "normal" => material.normal = load_map(host, &value)?,
            "normalConvention" => material.is_green_down = is_green_down(&value)?,
            "emissive" if value.as_text().is_some_and(|name| is_path(&name)) => {
                material.emissive = load_map(host, &value)?
            }
            "emissive" if value.is_string() || value.is_array() => exposure.emission = Some(host.color(&value)?),
            "emissive" | "emissiveStrength" => exposure.emission_strength = Some(amount(&value, &name)?),
            "tint" => material.tint = host.color(&value)?,
            "lit" => exposure.is_lit = Some(value.is_truthy()),
            "lightMask" => exposure.mask = Some(bits(&value, &name)?),
            "relief" => material.relief = amount(&value, &name)?,
            "shine" => material.shine = amount(&value, &name)?,
            "response" if !value.is_object() => {
                return Err(
                    error!(BadArgument, "response is {{diffuse, ambient, glow}}, not {}", describe(&value)).into()
                );
            }
            "response" => {
                let mut field = |key, what, default| {
                    host.get(&value, key)
                        .and_then(|given| if given.is_nullish() { Ok(default) } else { amount(&given, what) })
                };
                material.diffuse = field(atom!("diffuse"), "diffuse", Amount::ONE)?;
                material.ambient = field(atom!("ambient"), "ambient", Amount::ZERO)?;
                material.glow = field(atom!("glow"), "glow", Amount::ONE)?;
            }
            _ => host.warn(error!(UnknownName, "a material has no {}; it takes {KEYS}", describe(key))),
        }
        Ok(())
    })?;
    Ok((material, albedo))
}

fn is_green_down(convention: &Value) -> Result<bool> {
    match text(convention, "normalConvention")?.to_ascii_lowercase().as_str() {
        "opengl" => Ok(false),
        "directx" => Ok(true),
        _ => Err(error!(UnknownName, "normalConvention is 'opengl' or 'directx', not {}", describe(convention)).into()),
    }
}

/// A map of other proportions cannot have the same layout, and would light the wrong places.
fn check_layout(host: &mut Host, albedo: ImageId, material: &Material) {
    for map in [material.normal, material.emissive].into_iter().flatten() {
        let images = &host.world.assets.images;
        let [[width, height], [map_width, map_height]] = [albedo, map].map(|id| images.sprite(id).size.map(u32::from));
        if width * map_height != height * map_width {
            let (path, map_path) = (images.path(albedo), images.path(map));
            let fault = error!(
                BadAsset,
                "{map_path} is {map_width}×{map_height} px, which does not fit {path} at {width}×{height}"
            );
            host.warn(fault);
        }
    }
}

/// `(name, options)` or `(options)` defines one, and `(name)` describes it.
fn material(host: &mut Host, call: &Call) -> Result {
    let (name, options) = match call.args {
        [options] if options.is_object() => {
            let name = host.get(options, atom!("name"))?;
            (if name.is_nullish() { host.get(options, atom!("albedo"))? } else { name }, options)
        }
        [name, options, ..] => (name.clone(), options),
        _ => {
            let surfaces = &host.world.stage.lights.surfaces;
            let Some(index) = surfaces.find(&text(&call[0], "a material's name")?) else { return Ok(Value::NULL) };
            let Definition { material, albedo, .. } = &surfaces.definitions()[index as usize];
            return description(host, material, albedo.as_deref());
        }
    };
    let (path, name) = (&name, text(&name, "a material's name or albedo")?.to_string());
    let (material, mut albedo) = read(host, options)?;
    if albedo.is_none() && is_path(&name) && host.get(options, atom!("albedo"))?.is_nullish() {
        albedo = load(host, path)?;
    }
    albedo.into_iter().for_each(|albedo| check_layout(host, albedo, &material));
    let albedo = albedo.map(|image| host.world.assets.images.path(image).to_owned());
    host.world.stage.lights.surfaces.define(Definition { name, albedo, material })?;
    call.chain()
}

fn description(host: &Host, material: &Material, albedo: Option<&str>) -> Result {
    let string = |text: Option<&str>| text.map_or(Ok(Value::NULL), Value::string);
    let path = |image: Option<ImageId>| image.map(|image| host.world.assets.images.path(image));
    let Exposure { mask, is_lit, emission, emission_strength } = material.exposure;
    let color = emission.map(|color| color.to_string());
    let response =
        [(atom!("diffuse"), material.diffuse), (atom!("ambient"), material.ambient), (atom!("glow"), material.glow)];
    Value::object([
        (atom!("albedo"), string(albedo)?),
        (atom!("normal"), string(path(material.normal))?),
        (atom!("normalConvention"), Value::string(if material.is_green_down { "directx" } else { "opengl" })?),
        (atom!("emissive"), string(path(material.emissive).or(color.as_deref()))?),
        (atom!("emissiveStrength"), emission_strength.map_or(Value::NULL, |strength| strength.get().into())),
        (atom!("tint"), Value::string(&material.tint.to_string())?),
        (atom!("lit"), is_lit.unwrap_or(true).into()),
        (atom!("lightMask"), mask.map_or(Value::NULL, Value::from)),
        (atom!("relief"), material.relief.get().into()),
        (atom!("shine"), material.shine.get().into()),
        (atom!("response"), Value::object(response.map(|(key, amount)| (key, amount.get().into())))?),
    ])
}

fn names(host: &mut Host, _: &Call) -> Result {
    Value::array(host.world.stage.lights.surfaces.definitions().iter().map(|it| Value::string(&it.name)))
}

fn default_mask(host: &mut Host, call: &Call) -> Result {
    let surfaces = &mut host.world.stage.lights.surfaces;
    if call.args.is_empty() {
        return Ok(surfaces.default_mask().into());
    }
    surfaces.set_default_mask(bits(&call[0], "the mask")?);
    call.chain()
}

fn edit(host: &mut Host, row: Row, change: impl FnOnce(&mut Surface)) -> Result<()> {
    let mut surface = host.world.stage.surface(row);
    change(&mut surface);
    Ok(host.world.stage.set_surface(row, surface)?)
}

/// With the path of its albedo, or null.
fn read_choice(host: &mut Host, value: &Value) -> Result<(MaterialChoice, Value)> {
    if value.is_nullish() {
        return Ok((MaterialChoice::OfImage, Value::NULL));
    }
    let Some(name) = value.as_text() else {
        let (material, albedo) = read(host, value)?;
        let albedo = albedo.map_or(Ok(Value::NULL), |image| Value::string(host.world.assets.images.path(image)))?;
        return Ok((MaterialChoice::Own(material), albedo));
    };
    let surfaces = &host.world.stage.lights.surfaces;
    let unknown = || error!(UnknownName, "there is no material {}; $.gfx.material defines one", describe(value));
    let index = surfaces.find(&name).ok_or_else(unknown)?;
    let albedo = surfaces.definitions()[index as usize].albedo.as_deref();
    Ok((MaterialChoice::Defined(index), albedo.map_or(Ok(Value::NULL), Value::string)?))
}

fn give(host: &mut Host, row: Row, given: &Value, (choice, albedo): &(MaterialChoice, Value)) -> Result<()> {
    edit(host, row, |surface| surface.material = *choice)?;
    mirror(host, row, "material", given)?;
    if albedo.is_nullish() || host.world.core.nodes.looks.sprite[row].is_some() {
        return Ok(());
    }
    host.set_attribute(row, &Value::string("sprite")?, albedo)
}

fn choose(host: &mut Host, row: Row, value: &Value) -> Result<()> {
    read_choice(host, value).and_then(|read| give(host, row, value, &read))
}

fn chosen(host: &mut Host, row: Row) -> Result {
    match host.world.stage.surface(row).material {
        MaterialChoice::OfImage => Ok(Value::NULL),
        MaterialChoice::Defined(index) => {
            Value::string(&host.world.stage.lights.surfaces.definitions()[index as usize].name)
        }
        MaterialChoice::Own(material) => description(host, &material, None),
    }
}

fn material_of(host: &Host, row: Row) -> Material {
    let (stage, sprite) = (&host.world.stage, host.world.core.nodes.looks.sprite[row]);
    stage.material(row, &host.world.assets.images, sprite.map(|sprite| sprite.image))
}

fn is_lit(host: &mut Host, row: Row) -> Result {
    Ok(material_of(host, row).exposure.is_lit.unwrap_or(true).into())
}

fn set_lit(host: &mut Host, row: Row, value: &Value) -> Result<()> {
    edit(host, row, |surface| surface.exposure.is_lit = (!value.is_nullish()).then(|| value.is_truthy()))?;
    mirror(host, row, "lit", value)
}

fn mask(host: &mut Host, row: Row) -> Result {
    Ok(material_of(host, row).exposure.mask.unwrap_or(host.world.stage.lights.surfaces.default_mask()).into())
}

fn set_mask(host: &mut Host, row: Row, value: &Value) -> Result<()> {
    if host.world.stage.lights.sources.contains(row) {
        return Err(error!(BadArgument, "a light mask is for what is lit; a light has lightLayer").into());
    }
    let mask = (!value.is_nullish()).then(|| bits(value, "lightMask")).transpose()?;
    edit(host, row, |surface| surface.exposure.mask = mask)?;
    mirror(host, row, "lightMask", value)
}

fn strength(host: &mut Host, row: Row) -> Result {
    let Material { emissive, exposure, .. } = material_of(host, row);
    let usual = if emissive.is_some() || exposure.emission.is_some() { Amount::ONE } else { Amount::ZERO };
    Ok(exposure.emission_strength.unwrap_or(usual).get().into())
}

/// Takes a strength, which keeps the colour; a colour and a strength; or null for those of the material.
fn emit(host: &mut Host, row: Row, first: &Value, second: &Value) -> Result<()> {
    let is_color = first.is_string() || first.is_array();
    let color = is_color.then(|| host.color(first)).transpose()?;
    let given = if is_color { second } else { first };
    let strength = (!given.is_nullish()).then(|| amount(given, "the strength")).transpose()?;
    edit(host, row, |Surface { exposure, .. }| {
        exposure.emission = color.or(exposure.emission.filter(|_| !first.is_nullish()));
        exposure.emission_strength = strength;
    })?;
    if is_color || first.is_nullish() {
        mirror(host, row, "emissive", first)?;
    }
    mirror(host, row, "emissiveStrength", given)
}

fn set_strength(host: &mut Host, row: Row, value: &Value) -> Result<()> {
    let strength = (!value.is_nullish()).then(|| amount(value, "the strength")).transpose()?;
    edit(host, row, |surface| surface.exposure.emission_strength = strength)?;
    mirror(host, row, "emissiveStrength", value)
}
