//! The calls of `$.world` and `$.gfx` that concern the whole picture.

use sente_assets::Images;
use sente_gfx::{Background, Break, Filter, Order, PASS_NAMES};
use sente_kernel::{Color, error};

use super::{choose, load, name_of};
use crate::bridge::{Atom, Call, Result, Value, atom};
use crate::host::{Api, Host, Moment, coordinate_or, describe, number, number_or};

const ORDERS: &[(&str, Order)] = &[("layer", Order::Depth), ("z", Order::Depth), ("y", Order::Y)];
const MIN_BACKGROUND_SCALE: f32 = 0.001;

pub(super) fn install(api: &mut Api) -> Result<()> {
    let clear_background = |host: &mut Host, call: &Call| {
        host.world.stage.settings.background = None;
        call.chain()
    };
    api.functions(
        "world",
        &[
            ("color", clear_color),
            ("background", background),
            ("clearBackground", clear_background),
            ("sort", sort),
            ("sortWith", sort_with),
        ],
    )?;
    api.functions(
        "gfx",
        &[
            ("color", clear_color),
            ("size", |host, _| Value::size(host.world.core.camera.size_px)),
            ("rgba", rgba),
            ("color4", color4),
            ("textureSize", texture_size),
            ("filter", filter),
            ("culling", |host, call| switch(call, &mut host.world.stage.settings.culls)),
            ("stats", stats),
        ],
    )?;
    api.at(Moment::BeforeDrawing, rank_nodes);
    Ok(())
}

pub(crate) fn switch(call: &Call, flag: &mut bool) -> Result {
    if call.args.is_empty() {
        return Ok((*flag).into());
    }
    if call[0].is_string() {
        return Err(error!(BadArgument, "expected true or false, not {}", describe(&call[0])).into());
    }
    *flag = call[0].is_truthy();
    call.chain()
}

fn filter(host: &mut Host, call: &Call) -> Result {
    const FILTERS: &[(&str, Filter)] =
        &[("nearest", Filter::Nearest), ("linear", Filter::Linear), ("sharp", Filter::Sharp)];
    let filter = &mut host.world.stage.settings.filter;
    *filter = match call.args {
        [] if *filter == Filter::Sharp => return name_of(*filter, FILTERS),
        [] => return Ok((*filter == Filter::Linear).into()),
        [name, ..] if name.is_string() => choose(name, "a filter", FILTERS)?,
        [is_linear, ..] if is_linear.is_truthy() => Filter::Linear,
        _ => Filter::Nearest,
    };
    call.chain()
}

fn clear_color(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        return Value::string(&host.world.stage.settings.clear_color.to_string());
    }
    host.world.stage.settings.clear_color = host.color(&call[0])?;
    call.chain()
}

fn background(host: &mut Host, call: &Call) -> Result {
    let options = &call[1];
    let parallax = coordinate_or(&host.get(options, atom!("parallax"))?, "parallax", 0.0)?;
    let y_px = coordinate_or(&host.get(options, atom!("y"))?, "y", 0.0)?;
    let scale = coordinate_or(&host.get(options, atom!("scale"))?, "scale", 1.0)?;
    if scale < MIN_BACKGROUND_SCALE {
        return Err(error!(BadNumber, "scale must be at least {MIN_BACKGROUND_SCALE}, not {scale}").into());
    }
    let tint = host.get(options, atom!("color"))?;
    let tint = if tint.is_nullish() { Color::WHITE } else { host.color(&tint)? };
    let image = load(host, &call[0])?.unwrap_or(Images::PLACEHOLDER);
    let sprite = host.world.assets.images.sprite(image);
    host.world.stage.settings.background = Some(Background { sprite, parallax, scale, y_px, tint });
    call.chain()
}

fn sort(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        return name_of(host.world.stage.settings.order, ORDERS);
    }
    host.world.stage.settings.order = choose(&call[0], "an order", ORDERS)?;
    call.chain()
}

#[derive(Default)]
struct Comparison(Value);

fn sort_with(host: &mut Host, call: &Call) -> Result {
    if !call[0].is_nullish() && !call[0].is_function() {
        return Err(error!(BadArgument, "expected a function or null, not {}", describe(&call[0])).into());
    }
    host.world.stage.settings.order = if call[0].is_nullish() { Order::Depth } else { Order::Ranked };
    host.state::<Comparison>().0 = call[0].clone();
    call.chain()
}

fn rank_nodes(host: &mut Host) -> Result<()> {
    if host.world.stage.settings.order != Order::Ranked {
        return Ok(());
    }
    // Should the comparison throw, nodes are drawn in creation order.
    host.world.stage.settings.ranks.clear();
    let comparison = host.state::<Comparison>().0.clone();
    let sorted = host.call_internal(atom!("sortNodes"), &[comparison])?;
    for rank in 0..host.len_of(&sorted)? {
        let node = host.get_by(&sorted, rank.into())?.as_node();
        let (slots, ranks) = (&host.world.core.nodes.slots, &mut host.world.stage.settings.ranks);
        ranks.resize(slots.n_rows(), u32::MAX);
        if let Some(row) = node.and_then(|id| slots.row(id)) {
            ranks[row.index()] = rank as u32;
        }
    }
    Ok(())
}

fn rgba(_: &mut Host, call: &Call) -> Result {
    let channels =
        [number(&call[0], "r")?, number(&call[1], "g")?, number(&call[2], "b")?, number_or(&call[3], "a", 255.0)?];
    Ok(Color(channels.map(|channel| channel.round() as u8)).packed().into())
}

fn color4(host: &mut Host, call: &Call) -> Result {
    let Color([r, g, b, a]) = host.color(&call[0])?;
    let alpha = number_or(&call[1], "alpha", f64::from(a) / 255.0)?;
    Ok(Color::from_channels([r.into(), g.into(), b.into(), alpha]).packed().into())
}

fn texture_size(host: &mut Host, call: &Call) -> Result {
    let size = load(host, &call[0])?.map_or([0; 2], |image| host.world.assets.images.sprite(image).size);
    Value::array(size.map(|side| Ok(u32::from(side).into())))
}

fn stats(host: &mut Host, _: &Call) -> Result {
    let (stage, counts) = (&host.world.stage, host.world.stage.counts());
    let count = |cause| stage.draws().filter(|draw| draw.cause == cause).count().into();
    let breaks = Value::object([
        (atom!("pass"), count(Break::Pass)),
        (atom!("space"), count(Break::Space)),
        (atom!("shader"), count(Break::Shader)),
        (atom!("blend"), count(Break::Blend)),
        (atom!("clip"), count(Break::Clip)),
    ])?;
    let in_ms = |ns: sente_gfx::PassTimes| {
        Value::object::<5>(std::array::from_fn(|pass| (Atom::new(PASS_NAMES[pass]), (ns[pass] as f64 / 1e6).into())))
    };
    Value::object([
        (atom!("sprites"), counts.sprites.into()),
        (atom!("particles"), counts.particles.into()),
        (atom!("triangles"), (2 * (counts.sprites + counts.particles)).into()),
        (atom!("texts"), counts.texts.into()),
        (atom!("tileChunks"), counts.tile_chunks.into()),
        (atom!("nodes"), counts.nodes.into()),
        (atom!("drawCalls"), counts.draw_calls.into()),
        (atom!("breaks"), breaks),
        (atom!("pipelines"), stage.n_pipelines.into()),
        (atom!("gpuMs"), stage.pass_ns.map_or(Ok(Value::NULL), in_ms)?),
    ])
}
