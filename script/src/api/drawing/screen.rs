//! The screen's resolution, render targets, and the account of a frame's draw calls.

use sente_assets::Image;
use sente_gfx::{Break, Pass, Resolution};
use sente_kernel::{UVec2, Vec2, error};
use serde::Serialize;

use crate::api::looks::{choose, switch};
use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Host, coordinate, text};

/// Every GPU can draw on a texture of this size.
const MAX_SIDE_PX: f32 = 4096.0;

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.functions(
        "gfx",
        &[
            ("snap", |host, call| switch(call, &mut host.world.stage.settings.snaps)),
            ("resolution", resolution),
            ("capture", capture),
        ],
    )?;
    api.internal(&[
        ("loseGpu", lose_gpu),
        ("makeTarget", make_target),
        ("bindTarget", bind_target),
        ("dropTarget", drop_target),
    ])
}

fn lose_gpu(host: &mut Host, call: &Call) -> Result {
    let stage = &mut host.world.stage;
    match !call[0].is_nullish() && choose(&call[0], "a part of the GPU", &[("device", false), ("surface", true)])? {
        true => stage.loses_surface = true,
        false => stage.loses_device = true,
    }
    Ok(Value::UNDEFINED)
}

fn size(width: &Value, height: &Value) -> Result<UVec2> {
    let size = Vec2::new(coordinate(width, "the width")?, coordinate(height, "the height")?).round();
    if size.min_element() < 1.0 || size.max_element() > MAX_SIDE_PX {
        return Err(error!(BadNumber, "each side must be from 1 to {MAX_SIDE_PX}, not {}×{}", size.x, size.y).into());
    }
    Ok(size.as_uvec2())
}

fn resolution(host: &mut Host, call: &Call) -> Result {
    host.world.stage.settings.resolution = match (call.args, host.world.stage.settings.resolution) {
        ([], None) => return Ok(Value::NULL),
        ([], Some(Resolution { size_px, is_integer, is_coarse })) => {
            let [w, h] = size_px.to_array().map(Value::from);
            let (integer, coarse) = (is_integer.into(), is_coarse.into());
            return Value::object([
                (atom!("w"), w),
                (atom!("h"), h),
                (atom!("integer"), integer),
                (atom!("coarse"), coarse),
            ]);
        }
        ([only], _) if only.is_nullish() => None,
        _ => Some(Resolution {
            size_px: size(&call[0], &call[1])?,
            is_integer: host.get(&call[2], atom!("integer"))?.is_truthy(),
            is_coarse: host.get(&call[2], atom!("coarse"))?.is_truthy(),
        }),
    };
    let (size_px, target_px) = (host.window().size_px, host.window().target_px);
    host.resize(size_px, target_px);
    call.chain()
}

/// Takes the name of its image, and its size. It starts clear, so it never shows what lay in its place before.
fn make_target(host: &mut Host, call: &Call) -> Result {
    let (name, size_px, images) =
        (text(&call[0], "the name")?, size(&call[1], &call[2])?, &mut host.world.assets.images);
    let n_bytes = size_px.element_product() as usize * 4;
    if n_bytes > images.n_bytes_left() {
        return Err(error!(Limit, "the game's pictures leave no room for another viewport").into());
    }
    let image = images.add(&name, Image::new(size_px.x, size_px.y, vec![0; n_bytes]));
    images.pin(image);
    Value::size(size_px.as_vec2())
}

fn bind_target(host: &mut Host, call: &Call) -> Result {
    let image = call[0].as_text().map(|name| host.world.assets.image(&name)).transpose()?;
    let size_px = |image| host.world.assets.images.sprite(image).size.map(u32::from).into();
    host.world.stage.post.render_target = image.map(|image| (image, size_px(image)));
    Ok(Value::UNDEFINED)
}

fn drop_target(host: &mut Host, call: &Call) -> Result {
    let image = host.world.assets.image(&text(&call[0], "the name")?)?;
    host.world.assets.images.unload(image);
    Ok(Value::UNDEFINED)
}

#[derive(Serialize)]
struct Captured {
    pass: Pass,
    cause: Break,
    quads: usize,
    shader: Option<String>,
    multiplies: bool,
    clipped: bool,
}

fn capture(host: &mut Host, _: &Call) -> Result {
    let stage = &host.world.stage;
    let calls = stage.draws().map(|draw| Captured {
        pass: draw.pass,
        cause: draw.cause,
        quads: draw.quads.len(),
        shader: draw.shader.and_then(|id| stage.shaders.get(id)).map(|shader| shader.name.clone()),
        multiplies: draw.multiplies,
        clipped: draw.clip.is_some(),
    });
    let calls: Vec<_> = calls.collect();
    host.value_from(&calls)
}
