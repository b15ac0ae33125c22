//! A map's objects as plain data, from which a game makes its nodes.

use glam::{IVec2, Vec2};
use sente_kernel::Rotation;
use sente_kernel::geometry::widen;
use sente_kernel::tiles::{Stamp, TileMap};
use serde::Serialize;
use serde_json::{Map, Value as Json, json};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct MapPoint {
    pub x: f32,
    pub y: f32,
}

impl From<Vec2> for MapPoint {
    fn from(Vec2 { x, y }: Vec2) -> Self {
        Self { x, y }
    }
}

/// Where the map draws a tile object: in a ply of this cell, as the kind with this `order`.
#[derive(Clone, Copy)]
pub struct Decal {
    pub layer: usize,
    pub at: IVec2,
    pub order: u32,
}

/// `MapObject` in `script/types/tilemap.d.ts` describes the fields.
#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct MapObject {
    pub id: Json,
    pub name: String,
    pub class: String,
    pub layer: String,
    pub shape: &'static str,
    pub x: f32,
    pub y: f32,
    pub w: f32,
    pub h: f32,
    pub cx: f32,
    pub cy: f32,
    pub rotation: f32,
    pub visible: bool,
    pub flip_x: bool,
    pub flip_y: bool,
    pub points: Vec<MapPoint>,
    pub tags: Vec<String>,
    pub properties: Map<String, Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text_style: Option<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tile: Option<u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub colliders: Vec<Vec<MapPoint>>,
    #[serde(skip)]
    pub decal: Option<Decal>,
}

impl MapObject {
    pub(super) fn put(&mut self, center: Vec2, size: Vec2, rotation: Rotation) {
        [self.x, self.y] = (center - rotation.apply(size / 2.0)).to_array();
        ([self.cx, self.cy], [self.w, self.h]) = (center.to_array(), size.to_array());
    }

    /// Follows its map into another. `layers` are the new indexes of its map's.
    pub fn stamp(&mut self, source: &TileMap, target: &TileMap, stamp: &Stamp, layers: &[usize]) {
        let moved = |at: Vec2| stamp.point(source, target, at);
        self.rotation = self.rotation * stamp.signs().element_product() + 0.0;
        self.put(moved(Vec2::new(self.cx, self.cy)), Vec2::new(self.w, self.h), Rotation::from_angle(self.rotation));
        (self.flip_x, self.flip_y) = (self.flip_x ^ stamp.mirrors.x, self.flip_y ^ stamp.mirrors.y);
        for point in self.points.iter_mut().chain(self.colliders.iter_mut().flatten()) {
            *point = moved(Vec2::new(point.x, point.y)).into();
        }
        if let Some(decal) = &mut self.decal {
            (decal.layer, decal.at) = (layers[decal.layer], stamp.cell(decal.at));
        }
        for value in self.properties.values_mut() {
            for_each_item(value, |item| {
                if let Some(at) = read_point_field(item).map(moved) {
                    *item = point_field(target.cell_at(at), at);
                }
            });
        }
    }
}

/// The items of a list, or else the value itself.
pub(super) fn for_each_item(value: &mut Json, mut visit: impl FnMut(&mut Json)) {
    match value {
        Json::Array(items) => items.iter_mut().for_each(visit),
        value => visit(value),
    }
}

/// LDtk's Point: a cell, and its centre.
pub(super) fn point_field(cell: IVec2, center: Vec2) -> Json {
    json!({ "cx": cell.x, "cy": cell.y, "x": widen(center.x), "y": widen(center.y) })
}

fn read_point_field(value: &Json) -> Option<Vec2> {
    let [x, y] = ["x", "y"].map(|key| value.get(key).and_then(Json::as_f64));
    let is_point = value.as_object()?.keys().eq(["cx", "cy", "x", "y"]);
    is_point.then_some(Vec2::new(x? as f32, y? as f32))
}
