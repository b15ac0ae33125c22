//! How a layer looks: its own options, animation and sorting. None of it changes what collides.

use sente_assets::Images;
use sente_kernel::nodes::{Blend, Sprite};
use sente_kernel::tiles::{Backdrop, Revision, Solid, TileFrame, TileLayer, TileMap};
use sente_kernel::{Color, IVec2, Vec2, error};

use super::create::option;
use super::{layer_of, layers_of, map_of};
use crate::bridge::{Atom, Call, Result, Value, atom};
use crate::host::{Api, Host, coordinate, describe};

const MAX_FRAMES: u32 = 1024;
const BLENDS: [(&str, Blend); 4] =
    [("alpha", Blend::Alpha), ("add", Blend::Add), ("multiply", Blend::Multiply), ("none", Blend::None)];

pub fn install(api: &mut Api) -> Result<()> {
    api.methods(&[("tileset", tileset), ("ysort", ysort), ("tileLayerOptions", layer_options)])
}

/// The options that were given.
pub struct Look {
    depth: Option<f32>,
    is_visible: Option<bool>,
    is_y_sorted: Option<bool>,
    opacity: Option<f32>,
    tint: Option<Color>,
    blend: Option<Blend>,
    parallax: Option<Vec2>,
    offset_px: Option<Vec2>,
}

impl Look {
    pub fn read(host: &mut Host, options: &Value) -> Result<Self> {
        fn field<T>(
            host: &mut Host,
            options: &Value,
            key: &str,
            read: impl Fn(&mut Host, &Value) -> Result<T>,
        ) -> Result<Option<T>> {
            let value = host.get(options, Atom::new(key))?;
            (!value.is_nullish()).then(|| read(host, &value)).transpose()
        }
        let pair = |host: &mut Host, value: &Value| match value.is_object() {
            true => host.point(value),
            false => coordinate(value, "parallax").map(Vec2::splat),
        };
        let blend = |_: &mut Host, value: &Value| {
            let found = BLENDS.iter().find(|(name, _)| value.as_text().is_some_and(|text| &*text == *name));
            found
                .map(|&(_, blend)| blend)
                .ok_or_else(|| error!(UnknownName, "{} is not a blend mode", describe(value)).into())
        };
        Ok(Self {
            depth: field(host, options, "depth", |_, value| coordinate(value, "depth"))?,
            is_visible: option(host, options, "visible")?,
            is_y_sorted: option(host, options, "ysort")?,
            opacity: field(host, options, "opacity", |_, value| coordinate(value, "opacity"))?,
            tint: field(host, options, "tint", |host, value| host.color(value))?,
            blend: field(host, options, "blend", blend)?,
            parallax: field(host, options, "parallax", pair)?,
            offset_px: field(host, options, "offset", |host, value| host.point(value))?,
        })
    }

    pub fn apply(&self, layer: &mut TileLayer) {
        layer.depth = self.depth.unwrap_or(layer.depth);
        layer.is_visible = self.is_visible.unwrap_or(layer.is_visible);
        layer.is_y_sorted = self.is_y_sorted.unwrap_or(layer.is_y_sorted);
        let Color([red, green, blue, _]) = self.tint.unwrap_or(layer.tint);
        let alpha = self.opacity.map_or(layer.tint.0[3], |opacity| (opacity * 255.0).round() as u8);
        layer.tint = Color([red, green, blue, alpha]);
        layer.blend = self.blend.or(layer.blend);
        layer.parallax = self.parallax.unwrap_or(layer.parallax);
        layer.offset_px = self.offset_px.unwrap_or(layer.offset_px);
    }
}

/// An image layer as a layer with no cells, since the two have the same options.
fn as_layer(backdrop: &Backdrop) -> Result<TileLayer> {
    let &Backdrop { is_visible, offset_px, parallax, tint, blend, depth, .. } = backdrop;
    Ok(TileLayer { is_visible, offset_px, parallax, tint, blend, depth, ..TileLayer::new([IVec2::ZERO; 2])? })
}

/// The image layers that have a name which no tile layer has.
fn backdrops_named<'a>(map: &'a mut TileMap, name: &Value) -> Vec<&'a mut Backdrop> {
    let name = name.as_text().filter(|name| map.layers.iter().all(|layer| layer.name != **name));
    map.backdrops.iter_mut().filter(|backdrop| name.as_ref().is_some_and(|name| backdrop.name == **name)).collect()
}

fn layer_options(host: &mut Host, call: &Call) -> Result {
    if !call[1].is_nullish() {
        let look = Look::read(host, &call[1])?;
        return host.write_each(call, |host, row| {
            let backdrops = backdrops_named(map_of(host, row)?, &call[0]);
            if !backdrops.is_empty() {
                return backdrops.into_iter().try_for_each(|it| {
                    let mut layer = as_layer(it)?;
                    look.apply(&mut layer);
                    TileLayer {
                        is_visible: it.is_visible,
                        offset_px: it.offset_px,
                        parallax: it.parallax,
                        tint: it.tint,
                        blend: it.blend,
                        depth: it.depth,
                        ..
                    } = layer;
                    Ok(())
                });
            }
            let (index, map) = (layer_of(host, row, &call[0])?, map_of(host, row)?);
            if look.offset_px.is_some_and(|offset| offset != map.layers[index].offset_px) {
                map.revision = Revision::default();
            }
            look.apply(&mut map.layers[index]);
            Ok(())
        });
    }
    let Some(row) = host.first(call)? else { return Ok(Value::NULL) };
    if let Some(backdrop) = backdrops_named(map_of(host, row)?, &call[0]).first() {
        return describe_layer(&as_layer(backdrop)?);
    }
    let index = layer_of(host, row, &call[0])?;
    describe_layer(&map_of(host, row)?.layers[index])
}

fn describe_layer(layer: &TileLayer) -> Result {
    let (Color([red, green, blue, alpha]), blend) =
        (layer.tint, BLENDS.iter().find(|(_, blend)| Some(*blend) == layer.blend));
    Value::object([
        (atom!("depth"), layer.depth.into()),
        (atom!("visible"), layer.is_visible.into()),
        (atom!("ysort"), layer.is_y_sorted.into()),
        (atom!("opacity"), ((f64::from(alpha) / 2.55).round() / 100.0).into()),
        (atom!("tint"), Value::string(&Color([red, green, blue, 255]).to_string())?),
        (atom!("blend"), blend.map_or(Ok(Value::NULL), |(name, _)| Value::string(name))?),
        (atom!("parallax"), Value::point(layer.parallax)?),
        (atom!("offset"), Value::point(layer.offset_px)?),
    ])
}

fn ysort(host: &mut Host, call: &Call) -> Result {
    host.write_each(call, |host, row| {
        let layers = layers_of(host, row, &call[1])?;
        map_of(host, row)?.layers[layers].iter_mut().for_each(|layer| layer.is_y_sorted = call[0].is_truthy_or(true));
        Ok(())
    })
}

/// The last argument, or else the option `layerIndex`, or else the default one.
pub fn chosen_layer(host: &mut Host, row: sente_kernel::Row, call: &Call) -> Result<usize> {
    let which = if call[1].is_nullish() { host.get(&call[0], atom!("layerIndex"))? } else { call[1].clone() };
    layer_of(host, row, &which)
}

pub struct Animation {
    n_frames: u32,
    interval_ms: f32,
    ids: Option<Solid>,
    is_phased: bool,
}

impl Animation {
    /// Anything false is one frame, which stands still.
    pub fn read(host: &mut Host, options: &Value) -> Result<Self> {
        let n_frames = option(host, options, "frames")?.unwrap_or(1);
        let fps = option::<f32>(host, options, "fps")?;
        let interval_ms = fps.map(|fps| 1000.0 / fps).or(option(host, options, "interval")?).unwrap_or(200.0);
        if !((1..=MAX_FRAMES).contains(&n_frames) && interval_ms > 0.0 && interval_ms.is_finite()) {
            return Err(error!(BadNumber, "frames must be from 1 to {MAX_FRAMES}, and fps or interval above 0").into());
        }
        let ids = option(host, options, "ids")?.map(Solid::of_ids);
        Ok(Self { n_frames, interval_ms, ids, is_phased: host.get(options, atom!("random"))?.is_truthy() })
    }

    /// A tile with too few rows below it stands still.
    pub fn apply(&self, images: &Images, map: &mut TileMap, layer: usize) {
        let kinds = &mut map.kinds[map.layers[layer].first_kind as usize..][..map.layers[layer].n_kinds as usize];
        for (_, kind) in (0..).zip(kinds).filter(|(id, _)| self.ids.as_ref().is_none_or(|ids| ids.includes(*id))) {
            let Some(&TileFrame { sprite: first, .. }) = kind.frames.first() else { continue };
            let top = |frame: u32| u32::from(first.corner[1]) + frame * u32::from(first.size[1]);
            let n_frames =
                if top(self.n_frames) <= images.sprite(first.image).size[1].into() { self.n_frames } else { 1 };
            let sprite = |frame| Sprite { corner: [first.corner[0], top(frame) as u16], ..first };
            kind.frames =
                (0..n_frames).map(|frame| TileFrame { sprite: sprite(frame), duration_ms: self.interval_ms }).collect();
            kind.is_phased = self.is_phased;
        }
        map.revision = Revision::default();
    }
}

fn tileset(host: &mut Host, call: &Call) -> Result {
    let animation = Animation::read(host, &call[0])?;
    host.write_each(call, |host, row| {
        let layer = chosen_layer(host, row, call)?;
        let world = &mut host.world;
        animation.apply(&world.assets.images, world.core.tilemaps.get_mut(row).expect("it has that layer"), layer);
        Ok(())
    })
}
