//! Sprites, sheets and regions. An image that does not load is logged, and its node shows the whole placeholder.

use sente_assets::Images;
use sente_kernel::nodes::{Cut, Frame, FrameId, Grid, ImageId, Sheet, Sprite};
use sente_kernel::{Nodes, Row, error};

use super::get_or_set;
use crate::api::assets::atlas_picture;
use crate::bridge::{Call, Result, Value, atom};
use crate::host::{Api, Attribute, Host, describe, number, text};

/// What `.sprite(…)` was given.
#[derive(Clone, Copy)]
enum Picture {
    None,
    Sprite(Sprite),
    Frame(FrameId),
    /// With the frame to start at, if not the first.
    Sheet(Cut, Option<FrameId>),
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
    api.internal(&[("frameIds", |host, call| {
        Value::array(frame_ids(host, &call[0])?.into_iter().map(|id| Ok(id.0.into())))
    })])?;
    api.node_field("frame_index", |host, call| host.first(call)?.map_or(Ok(0.into()), |row| frame(host, row)), None)
}

/// None, after logging why, if the image did not load. It stays in memory for the rest of the run.
pub(crate) fn load(host: &mut Host, path: &Value) -> Result<Option<ImageId>> {
    Ok(load_unpinned(host, path)?.inspect(|&id| host.world.assets.images.pin(id)))
}

fn load_unpinned(host: &mut Host, path: &Value) -> Result<Option<ImageId>> {
    let loaded = host.world.assets.image_unpinned(&text(path, "an image's path")?);
    Ok(loaded.map_err(|error| host.report(error)).ok())
}

/// Anything that `.sprite()` takes, as one frame: of a sheet, the first.
pub(crate) fn read_frame(host: &mut Host, value: &Value) -> Result<Frame> {
    let picture = read_picture(host, value)?;
    let (frames, images) = (&host.world.core.nodes.looks.frames, &mut host.world.assets.images);
    let frame = match picture {
        Picture::None => return Err(error!(BadArgument, "expected a picture, not {}", describe(value)).into()),
        Picture::Sprite(sprite) => Some(sprite.into()),
        Picture::Sheet(Cut::Grid(grid), _) => Some(grid.sprite(0).into()),
        Picture::Frame(id) | Picture::Sheet(_, Some(id)) => frames.get(id).map(|record| record.frame),
        Picture::Sheet(Cut::List { start, .. }, None) => {
            frames.listed(start, 0).and_then(|id| frames.get(id)).map(|record| record.frame)
        }
    };
    let frame = frame.filter(|frame: &Frame| frame.sprite.image != Images::PLACEHOLDER);
    let frame = frame.unwrap_or_else(|| images.sprite(Images::PLACEHOLDER).into());
    images.pin(frame.sprite.image);
    Ok(frame)
}

fn texels(value: &Value, what: &str, least: u16) -> Result<u16> {
    match number(value, what)? {
        count if (least.into()..=u16::MAX.into()).contains(&count) => Ok(count as u16),
        _ => Err(error!(BadNumber, "{what} must be from {least} to {}, not {}", u16::MAX, describe(value)).into()),
    }
}

fn placeholder(host: &mut Host, error: sente_kernel::Error) -> Picture {
    host.report(error);
    Picture::Sprite(host.world.assets.images.sprite(Images::PLACEHOLDER))
}

fn read_picture(host: &mut Host, value: &Value) -> Result<Picture> {
    if let Some(path) = value.as_text() {
        return Ok(match atlas_picture(host, &path) {
            Some(Ok((cut, frame))) => Picture::Sheet(cut, frame),
            Some(Err(error)) => placeholder(host, error),
            None => {
                let image = load_unpinned(host, value)?.unwrap_or(Images::PLACEHOLDER);
                Picture::Sprite(host.world.assets.images.sprite(image))
            }
        });
    }
    if let Some(id) = value.as_f64() {
        return match host.world.core.nodes.looks.frames.get(FrameId(id as u32)) {
            Some(_) if id.fract() == 0.0 => Ok(Picture::Frame(FrameId(id as u32))),
            _ if id == -1.0 => Ok(placeholder(host, error!(UnknownName, "the atlas has no such frame: its id is -1"))),
            _ => {
                Err(error!(BadArgument, "{} is not the id of a frame; for a sheet's, use frame()", describe(value))
                    .into())
            }
        };
    }
    if value.is_nullish() {
        return Ok(Picture::None);
    }
    if value.is_array() {
        let ids = frame_ids(host, value)?;
        return Ok(Picture::Sheet(host.world.core.nodes.looks.frames.list(&ids)?, None));
    }
    if !value.is_object() || value.is_function() {
        return Err(error!(BadArgument, "expected a path, a frame's id or a sheet, not {}", describe(value)).into());
    }
    let path = host.get(value, atom!("src"))?;
    // A sheet of `$.atlas`.
    if path.is_string() && host.get(value, atom!("tagSprites"))?.is_function() {
        return read_picture(host, &path);
    }
    let (image, width) = (load_unpinned(host, &path)?, host.get(value, atom!("w"))?);
    match width.is_nullish() && host.get(value, atom!("x"))?.is_nullish() {
        true => read_grid(host, value, image, &path).map(|grid| Picture::Sheet(Cut::Grid(grid), None)),
        false => read_part(host, value, image).map(Picture::Sprite),
    }
}

/// `{src, x, y, w, h}`
fn read_part(host: &mut Host, options: &Value, image: Option<ImageId>) -> Result<Sprite> {
    let whole = host.world.assets.images.sprite(image.unwrap_or(Images::PLACEHOLDER));
    let mut field = |key, name, least, default| {
        let value = host.get(options, key)?;
        if value.is_nullish() { Ok(default) } else { texels(&value, name, least) }
    };
    let corner = [field(atom!("x"), "x", 0, 0)?, field(atom!("y"), "y", 0, 0)?];
    let [w, h] = [0, 1].map(|axis| whole.size[axis].saturating_sub(corner[axis]).max(1));
    Ok(Sprite { corner, size: [field(atom!("w"), "w", 1, w)?, field(atom!("h"), "h", 1, h)?], ..whole })
}

/// Of one picture, or of each in a list. A sheet gives all of its frames.
fn frame_ids(host: &mut Host, value: &Value) -> Result<Vec<FrameId>> {
    let items = if value.is_array() { host.items(value)? } else { vec![value.clone()] };
    let mut ids = Vec::with_capacity(items.len());
    for item in &items {
        let picture = if item.is_array() { Picture::None } else { read_picture(host, item)? };
        let frames = &mut host.world.core.nodes.looks.frames;
        match picture {
            Picture::None => return Err(error!(BadArgument, "a list of frames cannot hold {}", describe(item)).into()),
            Picture::Sprite(sprite) => ids.push(frames.id_of(sprite)?),
            Picture::Frame(id) | Picture::Sheet(_, Some(id)) => ids.push(id),
            Picture::Sheet(Cut::List { start, len }, None) => {
                ids.extend((0..len).filter_map(|at| frames.listed(start, at)))
            }
            Picture::Sheet(Cut::Grid(grid), None) => {
                frames.check_room(grid.n_frames() as usize)?;
                (0..grid.n_frames()).try_for_each(|at| frames.id_of(grid.sprite(at)).map(|id| ids.push(id)))?;
            }
        }
        frames.check_room(ids.len())?;
    }
    if ids.is_empty() { Err(error!(BadArgument, "a list of frames cannot be empty").into()) } else { Ok(ids) }
}

fn read_grid(host: &mut Host, options: &Value, image: Option<ImageId>, path: &Value) -> Result<Grid> {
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
        let path = describe(path);
        host.warn(error!(
            BadArgument,
            "the frames span {width}×{height} px, but {path} is {image_width}×{image_height}"
        ));
    }
    Ok(Grid { image: whole.image, n_columns: counts[0], n_rows: counts[1], frame_size })
}

fn show(nodes: &mut Nodes, images: &Images, row: Row, sprite: Sprite) {
    let is_missing = sprite.image == Images::PLACEHOLDER;
    nodes.set_sprite(row, Some(if is_missing { images.sprite(sprite.image) } else { sprite }));
    nodes.fit_frame(row, sprite.size);
}

fn give(host: &mut Host, row: Row, picture: Picture) {
    let (nodes, images) = (&mut host.world.core.nodes, &host.world.assets.images);
    match picture {
        Picture::Frame(_) => {}
        Picture::Sheet(cut, _) => nodes.looks.sheets.insert(row, Sheet { cut, frame: 0 }),
        Picture::None | Picture::Sprite(_) => _ = nodes.looks.sheets.remove(row),
    }
    match picture {
        Picture::None => nodes.set_sprite(row, None),
        Picture::Sprite(sprite) => show(nodes, images, row, sprite),
        Picture::Sheet(Cut::Grid(grid), _) => show(nodes, images, row, grid.sprite(0)),
        Picture::Frame(id) | Picture::Sheet(_, Some(id)) => nodes.show_id(row, id),
        Picture::Sheet(Cut::List { .. }, None) => nodes.show_frame(row, 0),
    }
}

/// What `.sprite()` would take to show the same again.
fn path(host: &mut Host, row: Row) -> Result {
    let (looks, assets) = (&host.world.core.nodes.looks, &host.world.assets);
    let of_atlas = looks.shown.get(row).and_then(|shown| {
        let atlas = assets.atlases.of_frame(shown.id)?;
        Some(format!("{}#{}", atlas.key, atlas.names.get(looks.frames.get(shown.id)?.index as usize)?))
    });
    let path = of_atlas.as_deref().or(looks.sprite[row].map(|sprite| assets.images.path(sprite.image)));
    path.map_or(Ok(Value::NULL), Value::string)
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
