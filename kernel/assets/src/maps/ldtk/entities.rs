//! Entities as objects, and fields as their properties.

use glam::{IVec2, UVec2, Vec2};
use sente_kernel::Rotation;
use sente_kernel::tiles::TileMap;
use serde_json::{Map, Value as Json};

use super::format::{Entity, Field, Layer};
use crate::maps::MapObject;
use crate::maps::object::{for_each_item, point_field};

pub fn fields(fields: &[Field]) -> Map<String, Json> {
    fields.iter().map(|field| (field.name.clone(), field.value.clone())).collect()
}

/// `corner` is that of the level, in map pixels.
pub fn object(entity: &Entity, layer: &Layer, corner: Vec2, map: &TileMap) -> MapObject {
    let (mut properties, corner) = (fields(&entity.field_instances), corner + layer.offset_px());
    for field in entity.field_instances.iter().filter(|field| matches!(&*field.kind, "Point" | "Array<Point>")) {
        for_each_item(&mut properties[&field.name], |point| {
            if let [Some(x), Some(y)] = ["cx", "cy"].map(|key| point.get(key).and_then(Json::as_i64)) {
                let center = corner + (IVec2::new(x as i32, y as i32).as_vec2() + 0.5) * f32::from(layer.grid_px.get());
                *point = point_field(map.cell_at(center), center);
            }
        });
    }
    let name = ["name", "Name"].iter().find_map(|&key| properties.get(key)?.as_str());
    let mut object = MapObject {
        id: entity.iid.as_str().into(),
        name: name.unwrap_or_default().to_owned(),
        class: entity.identifier.clone(),
        layer: format!("{:.200}", layer.name),
        shape: "rect",
        visible: layer.visible != Some(false),
        tags: entity.tags.clone(),
        properties,
        ..MapObject::default()
    };
    let (size, pivot) =
        (UVec2::new(entity.width, entity.height).as_vec2(), entity.pivot.clamp(Vec2::NEG_ONE, Vec2::splat(2.0)));
    object.put(corner + entity.px.as_vec2() + (0.5 - pivot) * size, size, Rotation::IDENTITY);
    object
}
