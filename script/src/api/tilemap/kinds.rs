//! The kinds of tile of a `<tilemap>`'s layer: its tileset, cut into cells, and what `tiles` says of each id.

use std::collections::BTreeMap;

use sente_assets::{Images, MAX_TILE_KINDS};
use sente_kernel::limits::MAX_MAGNITUDE;
use sente_kernel::nodes::{ImageId, Sprite};
use sente_kernel::tiles::{Revision, TileFrame, TileKind, TileMap};
use sente_kernel::{Error, UVec2, Vec2, error};
use serde::Deserialize;
use serde_json::Value as Json;

use crate::bridge::{Result, Value, atom};
use crate::host::{Host, text};

const MAX_BOXES: usize = 256;

#[derive(Deserialize)]
#[serde(untagged, expecting = "a shape is 'full', 'none', [x0, y0, x1, y1] or a list of those")]
enum Shape {
    Named(String),
    Box([f32; 4]),
    Boxes(Vec<[f32; 4]>),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Visual {
    source: Option<Json>,
    #[serde(default)]
    tx: u32,
    #[serde(default)]
    ty: u32,
    w: Option<u32>,
    h: Option<u32>,
    fit: Option<Fit>,
    scale: Option<f32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Fit {
    Cell,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Definition {
    shape: Option<Shape>,
    solid: Option<bool>,
    #[serde(default)]
    one_way: bool,
    #[serde(default)]
    sensor: bool,
    /// Wide, since script's bit operators give signed numbers.
    layer_bits: Option<i64>,
    mask: Option<i64>,
    group: Option<i32>,
    occluder: Option<bool>,
    visual: Option<Visual>,
    /// For the game alone, through `tileDef`.
    #[serde(rename = "tags")]
    _tags: Option<Json>,
}

pub struct Tileset {
    pub image: Option<ImageId>,
    pub tile_px: Vec2,
    /// `cols` and `rows`.
    pub n_tiles: [Option<u32>; 2],
    pub definitions: BTreeMap<u32, Definition>,
    pub sources: Value,
    /// Whether a one-way tile or a sensor collides without being listed as solid.
    pub implies_solid: bool,
}

/// A missing picture is logged, and the placeholder stands in.
pub fn picture(host: &mut Host, path: &Value) -> Result<ImageId> {
    Ok(host.world.assets.image(&text(path, "src")?).unwrap_or_else(|error| {
        host.report(error);
        Images::PLACEHOLDER
    }))
}

fn cut(images: &Images, image: ImageId, corner: Vec2, size: Vec2) -> Option<TileFrame> {
    let whole = images.sprite(image);
    let part = Sprite { image, corner: corner.as_u16vec2().into(), size: size.ceil().as_u16vec2().into() };
    let fits = (corner + size).cmple(whole.size.map(f32::from).into()).all();
    let sprite = if image == Images::PLACEHOLDER { Some(whole) } else { fits.then_some(part) };
    sprite.map(|sprite| TileFrame { sprite, duration_ms: 0.0 })
}

fn too_many_kinds() -> Error {
    error!(Limit, "a map has at most {MAX_TILE_KINDS} kinds of tile, over all its layers")
}

impl Tileset {
    /// By id, for at least the ids up to `max_id`.
    pub fn kinds(&self, host: &mut Host, max_id: u32, n_kinds_before: usize) -> Result<Vec<TileKind>> {
        let images = &host.world.assets.images;
        let fitting = match self.image {
            None => UVec2::ZERO,
            Some(Images::PLACEHOLDER) => UVec2::new(max_id, 1),
            Some(image) => (Vec2::from(images.sprite(image).size.map(f32::from)) / self.tile_px).as_uvec2(),
        };
        let [n_columns, n_rows] = [0, 1].map(|axis| self.n_tiles[axis].unwrap_or(fitting[axis]).max(1));
        let n_pictures = n_columns.saturating_mul(n_rows.min(fitting.y));
        let last_id = max_id.max(n_pictures).max(self.definitions.keys().last().copied().unwrap_or(0));
        if n_kinds_before + last_id as usize >= MAX_TILE_KINDS as usize {
            return Err(too_many_kinds().into());
        }
        let mut kinds = vec![TileKind::full(self.tile_px); last_id as usize + 1];
        for (index, kind) in (0..n_pictures).zip(&mut kinds[1..]) {
            let corner = UVec2::new(index % n_columns, index / n_columns).as_vec2() * self.tile_px;
            kind.frames.extend(self.image.and_then(|image| cut(images, image, corner, self.tile_px)));
        }
        for (&id, definition) in &self.definitions {
            self.define(host, &mut kinds[id as usize], id, definition)?;
        }
        Ok(kinds)
    }

    fn define(&self, host: &mut Host, kind: &mut TileKind, id: u32, given: &Definition) -> Result<()> {
        kind.is_solid = given.solid.or((self.implies_solid && (given.one_way || given.sensor)).then_some(true));
        (kind.is_one_way, kind.is_sensor, kind.occludes) =
            (given.one_way, given.sensor, given.occluder.unwrap_or(true));
        (kind.layer_bits, kind.mask) = (given.layer_bits.map(|bits| bits as u32), given.mask.map(|bits| bits as u32));
        kind.group = given.group;
        let full = [(-self.tile_px / 2.0).extend(self.tile_px.x / 2.0).extend(self.tile_px.y / 2.0).to_array()];
        let boxes = match &given.shape {
            None => &full[..],
            Some(Shape::Named(name)) if name == "full" => &full,
            Some(Shape::Named(name)) if name == "none" => &[],
            Some(Shape::Named(name)) => {
                return Err(error!(BadShape, "tile {id}: '{name}' is not 'full' or 'none'").into());
            }
            Some(Shape::Box(one)) => std::slice::from_ref(one),
            Some(Shape::Boxes(many)) => many,
        };
        let is_sound = |&sides @ [x0, y0, x1, y1]: &[f32; 4]| {
            x0 < x1 && y0 < y1 && sides.iter().all(|at| f64::from(at.abs()) <= MAX_MAGNITUDE)
        };
        if boxes.len() > MAX_BOXES || !boxes.iter().all(is_sound) {
            return Err(
                error!(BadShape, "tile {id}: a shape is at most {MAX_BOXES} boxes, with x0 < x1 and y0 < y1").into()
            );
        }
        if let Some(visual) = &given.visual {
            self.dress(host, kind, id, visual)?;
        }
        // The cell's centre, from the corner of a picture that stands in the middle of the cell's floor.
        let center = Vec2::new(kind.size_px.x / 2.0, kind.size_px.y - self.tile_px.y / 2.0);
        let outline =
            |&[x0, y0, x1, y1]: &[f32; 4]| TileKind::rectangle(center + Vec2::new(x0, y0), center + Vec2::new(x1, y1));
        kind.outlines = boxes.iter().map(outline).collect();
        Ok(())
    }

    fn dress(&self, host: &mut Host, kind: &mut TileKind, id: u32, visual: &Visual) -> Result<()> {
        let (mut image, mut step_px) = (self.image, self.tile_px);
        if let Some(name) = &visual.source {
            let key = host.value_from(name)?;
            let mut source = host.get_by(&self.sources, key)?;
            if source.is_object() {
                let tile = host.get(&source, atom!("tile"))?;
                step_px = super::create::tile_size(&tile)?.unwrap_or(step_px);
                source = host.get(&source, atom!("src"))?;
            }
            if source.is_nullish() {
                return Err(error!(UnknownName, "tile {id}: {name} is not in sources").into());
            }
            image = Some(picture(host, &source)?);
        }
        let size = Vec2::new(visual.w.map_or(step_px.x, |w| w as f32), visual.h.map_or(step_px.y, |h| h as f32));
        let corner = UVec2::new(visual.tx, visual.ty).as_vec2() * step_px;
        let frame = image.and_then(|image| cut(&host.world.assets.images, image, corner, size));
        kind.frames =
            [frame.ok_or_else(|| error!(BadArgument, "tile {id}: its visual lies outside the picture"))?].into();
        kind.size_px = visual.fit.as_ref().map_or(size, |Fit::Cell| self.tile_px) * visual.scale.unwrap_or(1.0);
        kind.offset_px.x = (self.tile_px.x - kind.size_px.x) / 2.0;
        if !(kind.size_px.min_element() > 0.0 && f64::from(kind.size_px.max_element()) <= MAX_MAGNITUDE) {
            return Err(error!(BadNumber, "tile {id}: the size of its visual must be above 0 and within 1e9").into());
        }
        Ok(())
    }
}

/// Lets a layer hold `id`. An id past the tileset has no picture, and fills its cell.
pub fn make_room_for(map: &mut TileMap, layer_index: usize, id: u32) -> Result<()> {
    let (first_kind, n_kinds) = (map.layers[layer_index].first_kind, map.layers[layer_index].n_kinds);
    let n_more = (id + 1).saturating_sub(n_kinds);
    if n_more == 0 {
        return Ok(());
    }
    if map.kinds.len() + n_more as usize > MAX_TILE_KINDS as usize {
        return Err(too_many_kinds().into());
    }
    let end = (first_kind + n_kinds) as usize;
    map.kinds.splice(end..end, std::iter::repeat_n(TileKind::full(map.tile_px), n_more as usize));
    map.layers.iter_mut().filter(|layer| layer.first_kind > first_kind).for_each(|layer| layer.first_kind += n_more);
    map.layers[layer_index].n_kinds += n_more;
    map.revision = Revision::default();
    Ok(())
}
