//! `$.gfx.draw`, `$.gfx.push` and `$.gfx.text`: shapes, pictures and text for one frame, in window pixels.

use sente_gfx::{Instance, Style};
use sente_kernel::nodes::Blend;
use sente_kernel::{Aabb, Color, Rotation, Vec2};

use crate::api::behaviours::options::warn_of_unknown;
use crate::api::looks::{align_named, blend_mode, font_named, read_frame};
use crate::bridge::{Call, Native, Result, Value, atom};
use crate::host::{Api, Host, coordinate, coordinate_or};

/// Stands for a plain box where a picture is asked for.
const WHITE_SPRITE: u32 = 1;
const ARROW_HEAD_PX: f32 = 9.0;

pub(super) fn install(api: &mut Api) -> Result<()> {
    let shapes: [(_, Native); 5] =
        [("line", line), ("rect", rect), ("circle", circle), ("ring", ring), ("triangle", triangle)];
    api.functions("gfx.draw", &shapes)?;
    api.functions("gfx.draw", &[("arrow", arrow), ("sprite", sprite), ("text", short_text), ("glow", glow)])?;
    api.functions("gfx.push", &shapes)?;
    api.functions("gfx.push", &[("sprite", centered_sprite)])?;
    api.functions("gfx", &[("text", text), ("clip", clip), ("clipOff", |host, call| set_clip(host, call, None))])?;
    api.namespace("gfx")?.define(atom!("white"), WHITE_SPRITE.into())
}

#[inline]
fn pair(call: &Call, at: usize, [x, y]: [&str; 2]) -> Result<Vec2> {
    Ok(Vec2::new(coordinate(&call[at], x)?, coordinate(&call[at + 1], y)?))
}

#[inline]
fn point(call: &Call, at: usize) -> Result<Vec2> {
    pair(call, at, ["x", "y"])
}

#[inline]
fn color(host: &mut Host, value: &Value) -> Result<Color> {
    if value.is_nullish() { Ok(Color::WHITE) } else { host.color(value) }
}

#[inline]
fn add(host: &mut Host, call: &Call, quad: Instance, blend: &Value) -> Result {
    let quad = if blend.is_nullish() { quad } else { quad.blended(blend_mode(blend)?) };
    host.world.stage.sketches.next.add(quad)?;
    call.chain()
}

fn line(host: &mut Host, call: &Call) -> Result {
    let (color, width) = (color(host, &call[4])?, coordinate_or(&call[5], "the width", 1.0)?);
    add(host, call, Instance::line(point(call, 0)?, point(call, 2)?, width, color), &call[6])
}

fn arrow(host: &mut Host, call: &Call) -> Result {
    let (from, to, color) = (point(call, 0)?, point(call, 2)?, color(host, &call[4])?);
    let (width, back) = (coordinate_or(&call[5], "the width", 1.0)?, from - to);
    let barb = back.clamp_length_max(ARROW_HEAD_PX + 2.0 * width.abs());
    for end in [back, Rotation::from_angle(0.45).apply(barb), Rotation::from_angle(-0.45).apply(barb)] {
        host.world.stage.sketches.next.add(Instance::line(to + end, to, width, color))?;
    }
    call.chain()
}

fn rect(host: &mut Host, call: &Call) -> Result {
    let (corner, size, color) = (point(call, 0)?, pair(call, 2, ["w", "h"])?, color(host, &call[4])?);
    add(host, call, Instance::rectangle(corner + size * 0.5, size, color), &call[5])
}

fn radius(call: &Call) -> Result<f32> {
    Ok(coordinate(&call[2], "the radius")?.max(0.0))
}

fn circle(host: &mut Host, call: &Call) -> Result {
    let color = color(host, &call[3])?;
    add(host, call, Instance::ellipse(point(call, 0)?, Vec2::splat(2.0 * radius(call)?), color), &call[4])
}

fn ring(host: &mut Host, call: &Call) -> Result {
    let (color, width) = (color(host, &call[3])?, coordinate_or(&call[4], "the width", 2.0)?.max(0.0));
    add(host, call, Instance::ring(point(call, 0)?, radius(call)?, width, color), &call[5])
}

fn triangle(host: &mut Host, call: &Call) -> Result {
    let (corners, color) = ([point(call, 0)?, point(call, 2)?, point(call, 4)?], color(host, &call[6])?);
    add(host, call, Instance::triangle(corners, color, [255; 3]), &call[7])
}

/// The size is the picture's where it is left out.
fn picture(host: &mut Host, call: &Call, anchor: f32, color: Color, angle: f32) -> Result<Instance> {
    let is_white = call[0].as_f64() == Some(WHITE_SPRITE.into());
    let frame = if is_white { None } else { Some(read_frame(host, &call[0])?) };
    let [width, height] = frame.map_or([1.0; 2], |frame| frame.size.map(f32::from));
    let size = Vec2::new(coordinate_or(&call[3], "w", width)?, coordinate_or(&call[4], "h", height)?);
    let center = point(call, 1)? + size * (0.5 - anchor);
    let Some(frame) = frame else { return Ok(Instance::rectangle(center, size, color).turned(angle)) };
    let quad = Instance::sprite(center, size, color, frame.sprite).turned(angle);
    Ok(frame.trim().map_or(quad, |trim| quad.trimmed(trim)))
}

fn sprite(host: &mut Host, call: &Call) -> Result {
    let (options, blend) = (&call[5], host.get(&call[5], atom!("blend"))?);
    let (tint, alpha) = (host.get(options, atom!("color"))?, host.get(options, atom!("alpha"))?);
    let tint = color(host, &tint)?.faded(coordinate_or(&alpha, "alpha", 1.0)?.clamp(0.0, 1.0));
    let angle = coordinate_or(&host.get(options, atom!("angle"))?, "angle", 0.0)?;
    let quad = picture(host, call, 0.0, tint, angle)?;
    add(host, call, quad, &blend)
}

fn centered_sprite(host: &mut Host, call: &Call) -> Result {
    let (angle, tint) = (coordinate_or(&call[5], "the angle", 0.0)?, color(host, &call[6])?);
    let quad = picture(host, call, 0.5, tint, angle)?;
    add(host, call, quad, &call[7])
}

fn glow(host: &mut Host, call: &Call) -> Result {
    let alpha = coordinate_or(&host.get(&call[4], atom!("alpha"))?, "alpha", 1.0)?.clamp(0.0, 1.0);
    let dot = Instance::dot(point(call, 0)?, Vec2::splat(2.0 * radius(call)?), color(host, &call[3])?.faded(alpha));
    host.world.stage.sketches.next.add_in_world(dot.blended(Blend::Add))?;
    call.chain()
}

fn label(host: &mut Host, call: &Call, tint: &Value, align: &Value, style: Style) -> Result {
    let (string, pos, tint) = (host.stringify(&call[0])?, point(call, 1)?, color(host, tint)?);
    let style = if align.is_nullish() { style } else { Style { align: align_named(align)?, ..style } };
    let stage = &mut host.world.stage;
    stage.texts.label(&mut stage.sketches.next, &string, pos, style, tint)?;
    call.chain()
}

fn short_text(host: &mut Host, call: &Call) -> Result {
    let style = Style { font_px: coordinate_or(&call[4], "the size", 16.0)?, ..Style::default() };
    label(host, call, &call[3], &call[5], style)
}

fn text(host: &mut Host, call: &Call) -> Result {
    let (options, usual) = (&call[3], Style::default());
    warn_of_unknown(host, options, "a text", &["size", "color", "align", "font", "lineHeight"])?;
    let font_px = coordinate_or(&host.get(options, atom!("size"))?, "size", usual.font_px)?;
    let line_pitch = coordinate_or(&host.get(options, atom!("lineHeight"))?, "lineHeight", usual.line_pitch)?;
    let (font, tint) = (host.get(options, atom!("font"))?, host.get(options, atom!("color"))?);
    let (font, align) = (font_named(host, &font)?, host.get(options, atom!("align"))?);
    label(host, call, &tint, &align, Style { font_px, line_pitch, font, ..usual })
}

fn clip(host: &mut Host, call: &Call) -> Result {
    let (corner, size) = (point(call, 0)?, pair(call, 2, ["w", "h"])?);
    set_clip(host, call, Some(Aabb { min: corner, max: corner + size.max(Vec2::ZERO) }))
}

fn set_clip(host: &mut Host, call: &Call, clip: Option<Aabb>) -> Result {
    host.world.stage.sketches.next.pen.clip = clip;
    call.chain()
}
