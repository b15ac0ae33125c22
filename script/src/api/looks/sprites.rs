//! Sprites, sheets and regions. An image that does not load is logged, and its node shows the whole placeholder.

use sente_assets::Images;
use sente_kernel::nodes::{Cut, Grid, ImageId, Sheet, Sprite};
use sente_kernel::{Nodes, Row, error};

use super::get_or_set;
use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Attribute, Host, describe, number, text};

/// What `.sprite(…)` was given.
#[derive(Clone, Copy)]
enum Picture {
    None,
    Whole(ImageId),
    Sheet(Grid),
}

pub(super) fn install(api: &mut Api) -> Result<()> {
    api.methods(&[
        ("sprite", sprite),
        ("frames", sprite),
        ("frame", |host, call| get_or_set(host, call, || Ok(0.into()), frame, set_frame)),
        ("region", region),
    ])?;
    for name in ["sprite", "src", "frames"] {
        let set = |host: &mut Host, row, value: &Value| read_picture(host, value).map(|read| give(host, row, read));
        api.attribute(name, Attribute { get: Some(path), set });
    }
    api.attribute("frame", Attribute { get: Some(frame), set: set_frame });
    api.node_field("frame_index", |host, call| host.first(call)?.map_or(Ok(0.into()), |row| frame(host, row)), None)
}

/// None, after logging why, if the image did not load.
pub(crate) fn load(host: &mut Host, path: &Value) -> Result<Option<ImageId>> {
    let loaded = host.world.assets.image(&text(path, "an image's path")?);
    Ok(loaded.map_err(|error| host.report(error)).ok())
}

fn texels(value: &Value, what: &str, least: u16) -> Result<u16> {
    match number(value, what)? {
        count if (least.into()..=u16::MAX.into()).contains(&count) => Ok(count as u16),
        _ => Err(error!(BadNumber, "{what} must be from {least} to {}, not {}", u16::MAX, describe(value)).into()),
    }
}

fn read_picture(host: &mut Host, value: &Value) -> Result<Picture> {
    match value {
        _ if value.is_nullish() => Ok(Picture::None),
        _ if value.is_string() => Ok(Picture::Whole(load(host, value)?.unwrap_or(Images::PLACEHOLDER))),
        _ if value.is_object() && !value.is_array() => read_sheet(host, value).map(Picture::Sheet),
        _ => Err(error!(BadArgument, "expected a path or {{src, cols, rows, cw, ch}}, not {}", describe(value)).into()),
    }
}

fn read_sheet(host: &mut Host, options: &Value) -> Result<Grid> {
    let path = host.get(options, atom!("src"))?;
    let image = load(host, &path)?;
    let whole = host.world.assets.images.sprite(image.unwrap_or(Images::PLACEHOLDER));
    let mut field = |key, name| {
        let value = host.get(options, key)?;
        (!value.is_nullish()).then(|| texels(&value, name, 1)).transpose()
    };
    let counts = [field(atom!("cols"), "cols")?, field(atom!("rows"), "rows")?];
    let sides = [field(atom!("cw"), "cw")?, field(atom!("ch"), "ch")?];

    let counts =
        [0, 1].map(|axis| counts[axis].or(sides[axis].map(|side| whole.size[axis] / side)).unwrap_or(1).max(1));
    // The placeholder says nothing of the size of a frame, and must stay large enough to see.
    let share = |axis: usize| if image.is_some() { (whole.size[axis] / counts[axis]).max(1) } else { whole.size[axis] };
    let frame_size = [0, 1].map(|axis| sides[axis].unwrap_or_else(|| share(axis)));
    let [width, height] = [0, 1].map(|axis| u32::from(counts[axis]) * u32::from(frame_size[axis]));
    if width.max(height) > u16::MAX.into() {
        return Err(error!(Limit, "a sheet of {width}×{height} px is past the limit of {} px", u16::MAX).into());
    }
    if let [image_width, image_height] = whole.size.map(u32::from)
        && image.is_some()
        && (width > image_width || height > image_height)
    {
        let path = describe(&path);
        host.warn(error!(
            BadArgument,
            "the frames span {width}×{height} px, but {path} is {image_width}×{image_height}"
        ));
    }
    Ok(Grid { image: whole.image, n_columns: counts[0], n_rows: counts[1], frame_size })
}

fn show(nodes: &mut Nodes, images: &Images, row: Row, sprite: Sprite) {
    let is_missing = sprite.image == Images::PLACEHOLDER;
    nodes.looks.sprite[row] = Some(if is_missing { images.sprite(sprite.image) } else { sprite });
    nodes.fit_frame(row, sprite.size);
}

fn give(host: &mut Host, row: Row, picture: Picture) {
    let (nodes, images) = (&mut host.world.core.nodes, &host.world.assets.images);
    nodes.looks.sheets.remove(row);
    match picture {
        Picture::None => nodes.looks.sprite[row] = None,
        Picture::Whole(image) => show(nodes, images, row, images.sprite(image)),
        Picture::Sheet(sheet) => {
            nodes.looks.sheets.insert(row, Sheet { cut: Cut::Grid(sheet), frame: 0 });
            show(nodes, images, row, sheet.sprite(0));
        }
    }
}

fn path(host: &mut Host, row: Row) -> Result {
    let sprite = host.world.core.nodes.looks.sprite[row];
    sprite.map_or(Ok(Value::NULL), |sprite| Value::string(host.world.assets.images.path(sprite.image)))
}

fn sprite(host: &mut Host, call: &Call) -> Result {
    if call.args.is_empty() {
        return host.first(call)?.map_or(Ok(Value::NULL), |row| path(host, row));
    }
    if call[0].is_undefined() {
        return Err(error!(BadArgument, "the picture is undefined; null takes a picture away").into());
    }
    let picture = read_picture(host, &call[0])?;
    host.write_each(call, |host, row| {
        give(host, row, picture);
        Ok(())
    })
}

fn frame(host: &mut Host, row: Row) -> Result {
    Ok(host.world.core.nodes.looks.sheets.get(row).map_or(0, |sheet| sheet.frame).into())
}

fn set_frame(host: &mut Host, row: Row, index: &Value) -> Result<()> {
    let index = number(index, "the frame")?;
    if index >= 0.0 {
        host.world.core.nodes.show_frame(row, index as u32);
    }
    Ok(())
}

fn region(host: &mut Host, call: &Call) -> Result {
    let corner = [texels(&call[0], "x", 0)?, texels(&call[1], "y", 0)?];
    let size = [texels(&call[2], "w", 1)?, texels(&call[3], "h", 1)?];
    host.write_each(call, |host, row| {
        let nodes = &mut host.world.core.nodes;
        let sprite =
            nodes.looks.sprite[row].ok_or_else(|| error!(BadArgument, "the node has no image; call sprite() first"))?;
        show(nodes, &host.world.assets.images, row, Sprite { corner, size, ..sprite });
        Ok(())
    })
}
