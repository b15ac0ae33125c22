//! What holds for all documents: their scale, viewport, fonts and themes.

use sente_kernel::{Vec2, error};
use sente_ui::{Aspect, Edges, FontDescription, Viewport};
use serde::Deserialize;

use super::{elements, to_error};
use crate::bridge::{Call, Result};
use crate::host::{Api, Host, number, text};

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.functions("ui", &[("scale", scale), ("viewport", viewport), ("font", font), ("media", media)])
}

fn scale(host: &mut Host, call: &Call) -> Result {
    let viewport = host.ui().viewport();
    if call[0].is_undefined() {
        return Ok(viewport.scale.into());
    }
    let scale = number(&call[0], "the scale")?.clamp(0.25, 4.0) as f32;
    host.ui().set_viewport(Viewport { scale, ..viewport });
    call.chain()
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Margins {
    All(f32),
    Each([f32; 4]),
}

#[derive(Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Policy {
    #[default]
    Expand,
    Keep,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ViewportOptions {
    w: Option<f32>,
    h: Option<f32>,
    aspect: Policy,
    safe: Option<Margins>,
}

fn viewport(host: &mut Host, call: &Call) -> Result {
    host.fit_ui();
    let viewport = host.ui().viewport();
    if call[0].is_undefined() {
        return elements::on_screen(viewport.area(), &viewport);
    }
    let options: ViewportOptions =
        if call[0].is_nullish() { ViewportOptions::default() } else { host.parse(&call[0], "the viewport")? };
    let logical_size = options.w.zip(options.h).map(Vec2::from);
    let margins = match options.safe {
        Some(Margins::All(margin)) => [margin; 4],
        Some(Margins::Each(margins)) => margins,
        None => [0.0; 4],
    };
    let is_sized = |size: Vec2| size.min_element() >= 16.0 && size.max_element() <= 16_384.0;
    if options.w.is_some() != options.h.is_some()
        || !logical_size.is_none_or(is_sized)
        || !margins.iter().all(|margin| (0.0..=16_384.0).contains(margin))
    {
        return Err(error!(BadNumber, "w and h go together, from 16 to 16384, and safe margins from 0 to 16384").into());
    }
    let aspect = if options.aspect == Policy::Keep { Aspect::Keep } else { Aspect::Expand };
    host.ui().set_viewport(Viewport { logical_size, aspect, safe_margins: Edges::new(margins), ..viewport });
    call.chain()
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct FontOptions {
    family: Option<String>,
    weight: Option<f32>,
    italic: Option<bool>,
    fallback: bool,
}

fn font(host: &mut Host, call: &Call) -> Result {
    let path = host.world.assets.files.resolve("", &text(&call[0], "the path")?)?;
    let options: FontOptions =
        if call[1].is_nullish() { FontOptions::default() } else { host.parse(&call[1], "the options")? };
    let FontOptions { family, weight, italic: is_italic, fallback: is_fallback } = options;
    let description = FontDescription { family: family.map(Into::into), weight, is_italic, is_fallback };
    host.with_ui(|ui, files| ui.load_font(&path, &description, files)).map_err(to_error)?;
    call.chain()
}

fn media(host: &mut Host, call: &Call) -> Result {
    let theme = text(&call[0], "the theme")?;
    host.ui().set_theme(&theme, call[1].is_truthy_or(true));
    call.chain()
}
