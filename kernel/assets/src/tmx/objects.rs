//! Object layers as plain data, from which a game places its own nodes.

use glam::Vec2;
use sente_kernel::Result;
use sente_kernel::geometry::widen;
use serde_json::{Value, json};
use tiled::{Object, ObjectAlignment, ObjectShape, TilesetLocation};

use super::{properties, shapes};

/// The point of a tile object that the file gives as its position, as a fraction of its size.
fn anchor(alignment: ObjectAlignment) -> Vec2 {
    use ObjectAlignment::*;
    let x = match alignment {
        TopLeft | Left | BottomLeft | Unspecified => 0.0,
        Top | Center | Bottom => 0.5,
        TopRight | Right | BottomRight => 1.0,
    };
    let y = match alignment {
        TopLeft | Top | TopRight => 0.0,
        Left | Center | Right => 0.5,
        BottomLeft | Bottom | BottomRight | Unspecified => 1.0,
    };
    Vec2::new(x, y)
}

/// What an object takes from the layer that it is in.
pub struct Layer<'a> {
    pub name: &'a str,
    pub offset_px: Vec2,
    pub is_visible: bool,
    pub first_gids: &'a [u32],
}

/// Positions are in map pixels, and the rotation in radians.
pub fn to_json(object: Object, layer: &Layer) -> Result<Value> {
    let (shape, size, points) = match &object.shape {
        &ObjectShape::Rect { width, height } => ("rect", Vec2::new(width, height), &[][..]),
        &ObjectShape::Ellipse { width, height } => ("ellipse", Vec2::new(width, height), &[][..]),
        &ObjectShape::Capsule { width, height } => ("capsule", Vec2::new(width, height), &[][..]),
        &ObjectShape::Text { width, height, .. } => ("text", Vec2::new(width, height), &[][..]),
        ObjectShape::Polygon { points } => ("polygon", Vec2::ZERO, &points[..]),
        ObjectShape::Polyline { points } => ("polyline", Vec2::ZERO, &points[..]),
        ObjectShape::Point(..) => ("point", Vec2::ZERO, &[][..]),
    };
    let (tile, rotation) = (object.get_tile(), shapes::rotation(&object));
    let anchor = tile.map_or(Vec2::ZERO, |tile| anchor(tile.get_tileset().object_alignment));
    let place = |point: Vec2| layer.offset_px + Vec2::new(object.x, object.y) + rotation.apply(point - anchor * size);
    let (corner, center) = (place(Vec2::ZERO), place(size / 2.0));
    let points = shapes::points(points)?.into_iter().map(place).map(|at| json!({ "x": widen(at.x), "y": widen(at.y) }));

    let kind = tile.and_then(|tile| tile.get_tile());
    let class = kind.as_ref().filter(|_| object.user_type.is_empty()).map_or(&object.user_type, |kind| &kind.user_type);
    let mut properties = kind.as_ref().map(|kind| properties::to_json(&kind.properties)).unwrap_or_default();
    properties.extend(properties::to_json(&object.properties));

    let mut json = json!({
        "id": object.id(), "name": object.name, "class": class, "layer": layer.name,
        "shape": if tile.is_some() { "tile" } else { shape },
        "x": widen(corner.x), "y": widen(corner.y), "w": widen(size.x), "h": widen(size.y),
        "cx": widen(center.x), "cy": widen(center.y), "rotation": widen(object.rotation).to_radians(),
        "visible": object.visible && layer.is_visible, "points": points.collect::<Value>(), "properties": properties,
    });
    if let ObjectShape::Text { text, .. } = &object.shape {
        json["text"] = text.as_str().into();
    }
    if let Some(tile) = tile {
        let tilesets = object.map().tilesets();
        let index = match tile.tileset_location() {
            &TilesetLocation::Map(index) => Some(index),
            TilesetLocation::Template(tileset) => {
                tilesets.iter().position(|held| std::sync::Arc::ptr_eq(held, tileset))
            }
        };
        let gid = index.and_then(|index| layer.first_gids.get(index)).map(|first_gid| first_gid + tile.id());
        (json["tile"], json["flipX"], json["flipY"]) = (gid.into(), tile.flip_h.into(), tile.flip_v.into());
    }
    Ok(json)
}
