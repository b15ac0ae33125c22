//! The kinds of tile of a `<tilemap>`'s layer: its tileset, cut into cells, and what `tiles` says of each id.

use std::collections::BTreeMap;
use std::sync::Arc;

use sente_assets::{Images, split_polygon};
use sente_kernel::limits::MAX_MAGNITUDE;
use sente_kernel::nodes::{ImageId, Sprite};
use sente_kernel::tiles::{MAX_TILE_KINDS, Outline, TileFrame, TileKind, TileMap, TileNotes};
use sente_kernel::{Error, UVec2, Vec2, error};
use serde::Deserialize;
use serde_json::Value as Json;

use crate::bridge::{Result, Value, atom};
use crate::host::{Host, text};

/// Boxes, or points of a polygon.
const MAX_PARTS: usize = 256;

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "a shape is 'full', 'none', [x0, y0, x1, y1] or a list of those, or {polygon: [x, y, …]}"
)]
enum Shape {
    Named(String),
    Box([f32; 4]),
    Boxes(Vec<[f32; 4]>),
    Polygon { polygon: Vec<f32> },
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "occluder is true, false or a shape")]
enum Occluder {
    Switch(bool),
    Shape(Shape),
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
    one_way: Option<bool>,
    sensor: Option<bool>,
    /// Wide, since script's bit operators give signed numbers.
    layer_bits: Option<i64>,
    mask: Option<i64>,
    group: Option<i32>,
    occluder: Option<Occluder>,
    visual: Option<Visual>,
    tags: Option<Vec<String>>,
    properties: Option<serde_json::Map<String, Json>>,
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

impl Shape {
    fn outlines(&self, center: Vec2, tile_px: Vec2, id: u32) -> Result<Vec<Outline>> {
        let is_sound = |numbers: &[f32]| numbers.iter().all(|at| f64::from(at.abs()) <= MAX_MAGNITUDE);
        let rectangle = |sides @ &[x0, y0, x1, y1]: &[f32; 4]| {
            (x0 < x1 && y0 < y1 && is_sound(sides))
                .then(|| TileKind::rectangle(center + Vec2::new(x0, y0), center + Vec2::new(x1, y1)))
        };
        let outlines = match self {
            Self::Named(name) if name == "full" => {
                Some(vec![TileKind::rectangle(center - tile_px / 2.0, center + tile_px / 2.0)])
            }
            Self::Named(name) if name == "none" => Some(Vec::new()),
            Self::Named(name) => return Err(error!(BadShape, "tile {id}: '{name}' is not 'full' or 'none'").into()),
            Self::Box(one) => rectangle(one).map(|outline| vec![outline]),
            Self::Boxes(many) if many.len() <= MAX_PARTS => many.iter().map(rectangle).collect(),
            Self::Polygon { polygon } if polygon.len() <= 2 * MAX_PARTS && is_sound(polygon) => {
                let (points, rest) = polygon.as_chunks();
                let parts = split_polygon(points.iter().map(|&point| center + Vec2::from(point)).collect());
                parts.filter(|parts| !parts.is_empty() && rest.is_empty())
            }
            _ => None,
        };
        let wanted = "boxes with x0 < x1 and y0 < y1, or points of a polygon that does not cross itself";
        outlines.ok_or_else(|| error!(BadShape, "tile {id}: a shape is at most {MAX_PARTS} {wanted}").into())
    }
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

    /// Changes only what the definition names.
    pub fn define(&self, host: &mut Host, kind: &mut TileKind, id: u32, given: &Definition) -> Result<()> {
        let is_implied = self.implies_solid && [given.one_way, given.sensor].contains(&Some(true));
        kind.is_solid = given.solid.or(is_implied.then_some(true)).or(kind.is_solid);
        kind.is_one_way = given.one_way.unwrap_or(kind.is_one_way);
        kind.is_sensor = given.sensor.unwrap_or(kind.is_sensor);
        kind.layer_bits = given.layer_bits.map(|bits| bits as u32).or(kind.layer_bits);
        kind.mask = given.mask.map(|bits| bits as u32).or(kind.mask);
        kind.group = given.group.or(kind.group);
        if let Some(tags) = &given.tags {
            Arc::<TileNotes>::make_mut(kind.notes.get_or_insert_default()).tags = tags.clone();
        }
        if let Some(properties) = &given.properties {
            Arc::make_mut(kind.notes.get_or_insert_default()).properties_json =
                Json::from(properties.clone()).to_string();
        }
        // The cell's centre, from the corner of the picture.
        let center =
            |kind: &TileKind| self.tile_px / 2.0 - kind.offset_px - Vec2::Y * (self.tile_px.y - kind.size_px.y);
        if let Some(visual) = &given.visual {
            let old_center = center(kind);
            self.dress(host, kind, id, visual)?;
            let shift = center(kind) - old_center;
            kind.outlines
                .iter_mut()
                .chain(kind.shadow.iter_mut().flatten())
                .flatten()
                .for_each(|point| *point += shift);
        }
        let center = center(kind);
        if let Some(shape) = &given.shape {
            kind.outlines = shape.outlines(center, self.tile_px, id)?;
        }
        match &given.occluder {
            Some(Occluder::Switch(occludes)) => (kind.occludes, kind.shadow) = (*occludes, None),
            Some(Occluder::Shape(shape)) => kind.shadow = Some(shape.outlines(center, self.tile_px, id)?),
            None => {}
        }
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
#[inline]
pub fn make_room_for(map: &mut TileMap, layer: usize, id: u32) -> Result<()> {
    let n_more = id.saturating_add(1).saturating_sub(map.layers[layer].n_kinds);
    if n_more > 0 {
        map.add_kinds(layer, std::iter::repeat_n(TileKind::full(map.tile_px), n_more as usize))?;
        map.renew();
    }
    Ok(())
}
