//! How nodes and the picture as a whole look: sprites, text, blend modes, flashes, `$.gfx`.

mod fonts;
mod picture;
mod sprites;
mod text;

use sente_gfx::Insets;
use sente_kernel::nodes::Blend;
use sente_kernel::{Color, Row, error};

pub(super) use self::fonts::font_named;
pub(super) use self::picture::switch;
pub(super) use self::sprites::{load, read_frame};
pub(super) use self::text::align_named;
use crate::bridge::{Atom, Call, Result, Value};
use crate::host::{Api, Attribute, Host, coordinate_or, describe, number_or};

const BLENDS: &[(&str, Blend)] =
    &[("alpha", Blend::Alpha), ("add", Blend::Add), ("multiply", Blend::Multiply), ("none", Blend::None)];

pub(super) fn install(api: &mut Api) -> Result<()> {
    sprites::install(api)?;
    text::install(api)?;
    fonts::install(api)?;
    picture::install(api)?;
    api.methods(&[
        ("blend", |host, call| get_or_set(host, call, || Value::string(""), blend, set_blend)),
        ("flash", flash),
        ("shake", shake),
    ])?;
    api.attribute("blend", Attribute { get: Some(blend), set: set_blend });
    api.functions("", &[("blend", default_blend)])?;
    api.script("looks.js", include_str!("../../../js/looks.js"));
    Ok(())
}

/// A method that reads the first node when it has no argument, and writes every node when it has one.
#[inline]
fn get_or_set(
    host: &mut Host,
    call: &Call,
    of_empty: fn() -> Result,
    get: fn(&mut Host, Row) -> Result,
    set: fn(&mut Host, Row, &Value) -> Result<()>,
) -> Result {
    match call.args {
        [] => host.first(call)?.map_or_else(of_empty, |row| get(host, row)),
        [value, ..] => host.write_each(call, |host, row| set(host, row, value)),
    }
}

pub(super) fn choose<T: Copy>(value: &Value, what: &str, choices: &[(&str, T)]) -> Result<T> {
    let chosen = value.as_text().and_then(|given| choices.iter().find(|(name, _)| **name == *given));
    chosen.map(|&(_, choice)| choice).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
        error!(UnknownName, "{} is not {what}: use {}", describe(value), names.join(", ")).into()
    })
}

fn name_of<T: PartialEq>(chosen: T, choices: &[(&str, T)]) -> Result {
    choices.iter().find(|(_, choice)| *choice == chosen).map_or(Ok(Value::NULL), |(name, _)| Value::string(name))
}

pub(super) fn blend_mode(name: &Value) -> Result<Blend> {
    choose(name, "a blend mode", BLENDS)
}

fn blend(host: &mut Host, row: Row) -> Result {
    let (stage, own) = (&host.world.stage, host.world.core.nodes.looks.blend[row]);
    name_of(stage.accents.blend(row, own, stage.settings.default_blend), BLENDS)
}

fn set_blend(host: &mut Host, row: Row, mode: &Value) -> Result<()> {
    let blend = blend_mode(mode)?;
    host.world.core.nodes.looks.blend[row] = blend;
    if blend == Blend::Alpha {
        host.world.stage.accents.keep_blend(row);
    }
    Ok(())
}

fn default_blend(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        return name_of(host.world.stage.settings.default_blend, BLENDS);
    }
    host.world.stage.settings.default_blend = blend_mode(&call[0])?;
    call.chain()
}

/// `.slice({left, right, top, bottom})`, or with null none.
pub(super) fn nine_slice(host: &mut Host, call: &Call) -> Result {
    let mut sides = [0.0; 4];
    for (side, name) in sides.iter_mut().zip(["left", "top", "right", "bottom"]) {
        *side = coordinate_or(&host.get(&call[0], Atom::new(name))?, name, 0.0)?.max(0.0);
    }
    let insets = call[0].is_object().then_some(Insets([[sides[0], sides[1]].into(), [sides[2], sides[3]].into()]));
    host.write_each(call, |host, row| {
        host.world.stage.accents.set_insets(row, insets);
        Ok(())
    })
}

fn flash(host: &mut Host, call: &Call) -> Result {
    let color = if call[0].is_nullish() { Color::WHITE } else { host.color(&call[0])? };
    let duration_s = number_or(&call[1], "ms", 120.0)? / 1000.0;
    host.write_each(call, |host, row| {
        host.world.stage.accents.flash(row, color, duration_s, host.world.core.clock.beat_s());
        Ok(())
    })
}

fn shake(host: &mut Host, call: &Call) -> Result {
    let amplitude_px = coordinate_or(&call[0], "px", 6.0)?.abs();
    let duration_s = number_or(&call[1], "ms", 250.0)? / 1000.0;
    host.write_each(call, |host, row| {
        host.world.stage.accents.shake(row, amplitude_px, duration_s, host.world.core.clock.beat_s());
        Ok(())
    })
}
