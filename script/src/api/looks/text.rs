//! `<text>`. Every write measures the text at once, so `.size()` is never stale.

use sente_gfx::{Align, Style, Text};
use sente_kernel::nodes::Figure;
use sente_kernel::{Row, Vec2};

use super::{choose, font_named, get_or_set, name_of};
use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Attribute, Host, Tag, coordinate, coordinate_or};

const DEFAULT_TEXT: &str = "Текст";
const ALIGNS: &[(&str, Align)] = &[("left", Align::Left), ("center", Align::Center), ("right", Align::Right)];

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.tag(Tag { name: "text", figure: Figure::Text, size: Vec2::ZERO, create: Some(create), ..Tag::PLAIN });
    api.methods(&[
        ("text", |host, call| get_or_set(host, call, || Value::string(""), string, set_string)),
        ("fontSize", |host, call| get_or_set(host, call, || Ok(0.into()), font_size, set_font_size)),
        ("font", |host, call| get_or_set(host, call, || Value::string(""), font, set_font)),
    ])?;
    api.attribute("text", Attribute { get: Some(string), set: set_string });
    for name in ["size", "fontSize"] {
        api.attribute(name, Attribute { get: Some(font_size), set: set_font_size });
    }
    api.attribute("font", Attribute { get: Some(font), set: set_font });
    let line_height = |host: &mut Host, row| Ok(host.world.stage.texts.style(row).line_pitch.into());
    api.attribute("lineHeight", Attribute { get: Some(line_height), set: set_line_height });
    api.attribute("align", Attribute { get: Some(align), set: set_align });
    let read = |host: &mut Host, call: &Call| host.first(call)?.map_or(Ok(Value::UNDEFINED), |row| string(host, row));
    let write = |host: &mut Host, call: &Call| host.write_each(call, |host, row| set_string(host, row, &call[0]));
    api.node_field("text", read, Some(write))?;
    api.functions("gfx", &[("measureText", measure)])
}

fn create(host: &mut Host, row: Row, attributes: &Value) -> Result<()> {
    if host.get(attributes, atom!("text"))?.is_undefined() {
        host.world.stage.texts.set_string(&mut host.world.core.nodes, row, DEFAULT_TEXT)?;
    }
    Ok(())
}

fn string(host: &mut Host, row: Row) -> Result {
    Value::string(host.world.stage.texts.get(row).map_or("", Text::string))
}

fn set_string(host: &mut Host, row: Row, value: &Value) -> Result<()> {
    let string = (!value.is_nullish()).then(|| host.stringify(value)).transpose()?;
    Ok(host.world.stage.texts.set_string(&mut host.world.core.nodes, row, string.as_deref().unwrap_or(""))?)
}

fn restyle(host: &mut Host, row: Row, change: impl FnOnce(&mut Style)) -> Result<()> {
    let mut style = host.world.stage.texts.style(row);
    change(&mut style);
    host.world.stage.texts.set_style(&mut host.world.core.nodes, row, style);
    Ok(())
}

fn font_size(host: &mut Host, row: Row) -> Result {
    Ok(host.world.stage.texts.style(row).font_px.into())
}

fn set_font_size(host: &mut Host, row: Row, size: &Value) -> Result<()> {
    let font_px = coordinate(size, "the font size")?;
    restyle(host, row, |style| style.font_px = font_px)
}

fn align(host: &mut Host, row: Row) -> Result {
    name_of(host.world.stage.texts.style(row).align, ALIGNS)
}

fn set_align(host: &mut Host, row: Row, name: &Value) -> Result<()> {
    let align = align_named(name)?;
    restyle(host, row, |style| style.align = align)
}

pub(crate) fn align_named(name: &Value) -> Result<Align> {
    choose(name, "an alignment", ALIGNS)
}

fn font(host: &mut Host, row: Row) -> Result {
    let texts = &host.world.stage.texts;
    Value::string(texts.fonts.name(texts.font_of(&host.world.core.nodes, row)))
}

fn set_font(host: &mut Host, row: Row, name: &Value) -> Result<()> {
    let font = font_named(host, name)?;
    restyle(host, row, |style| style.font = font)
}

fn set_line_height(host: &mut Host, row: Row, sizes: &Value) -> Result<()> {
    let line_pitch = coordinate(sizes, "lineHeight")?.max(0.0);
    restyle(host, row, |style| style.line_pitch = line_pitch)
}

fn measure(host: &mut Host, call: &Call) -> Result {
    let (string, font_px) =
        (host.stringify(&call[0])?, coordinate_or(&call[1], "the font size", Style::default().font_px)?);
    let style = Style { font_px, font: font_named(host, &call[2])?, ..Style::default() };
    Value::array(host.world.stage.texts.measure(&string, style)?.to_array().map(|side| Ok(side.into())))
}
