//! The parts of LDtk's JSON that a game needs, as LDtk has written them since 1.0.

use glam::{IVec2, Vec2};
use serde::Deserialize;
use serde_json::Value as Json;

#[derive(Deserialize)]
pub struct Project {
    pub defs: Definitions,
    /// Empty unless the project has several.
    #[serde(default)]
    pub worlds: Vec<World>,
    #[serde(default)]
    pub levels: Vec<Level>,
    #[serde(rename = "worldLayout")]
    pub layout: Option<String>,
}

#[derive(Deserialize)]
pub struct Definitions {
    #[serde(default)]
    pub layers: Vec<LayerDefinition>,
    #[serde(default)]
    pub tilesets: Vec<Tileset>,
}

#[derive(Deserialize)]
pub struct World {
    pub identifier: String,
    #[serde(default)]
    pub iid: String,
    pub levels: Vec<Level>,
    #[serde(rename = "worldLayout")]
    pub layout: Option<String>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct LayerDefinition {
    pub uid: i64,
    pub int_grid_values: Vec<IntGridValue>,
    pub int_grid_values_groups: Vec<IntGridGroup>,
    pub parallax_factor_x: f32,
    pub parallax_factor_y: f32,
    pub tile_pivot_x: f32,
    pub tile_pivot_y: f32,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct IntGridValue {
    pub value: u32,
    pub identifier: Option<String>,
    pub color: String,
    pub tile: Option<TileRect>,
    pub group_uid: i64,
}

#[derive(Clone, Deserialize)]
pub struct IntGridGroup {
    pub uid: i64,
    pub identifier: Option<String>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TileRect {
    pub tileset_uid: i64,
    pub x: u16,
    pub y: u16,
    pub w: u16,
    pub h: u16,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Tileset {
    pub uid: i64,
    pub identifier: String,
    /// None for the editor's own icons, which it does not share.
    pub rel_path: Option<String>,
    #[serde(rename = "__cWid")]
    pub n_columns: u16,
    #[serde(rename = "__cHei")]
    pub n_rows: u16,
    pub tile_grid_size: u16,
    pub spacing: u16,
    pub padding: u16,
    pub enum_tags: Vec<EnumTag>,
    pub custom_data: Vec<CustomData>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct EnumTag {
    pub enum_value_id: String,
    pub tile_ids: Vec<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CustomData {
    pub tile_id: u32,
    pub data: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Level {
    pub identifier: String,
    #[serde(default)]
    pub iid: String,
    #[serde(default)]
    pub world_x: i32,
    #[serde(default)]
    pub world_y: i32,
    #[serde(default)]
    pub world_depth: i32,
    pub px_wid: u32,
    pub px_hei: u32,
    #[serde(rename = "__bgColor")]
    pub background_color: Option<String>,
    pub bg_rel_path: Option<String>,
    #[serde(rename = "__bgPos")]
    pub background: Option<Background>,
    pub external_rel_path: Option<String>,
    #[serde(default)]
    pub field_instances: Vec<Field>,
    /// The top one first. None if the level has a file of its own.
    pub layer_instances: Option<Vec<Layer>>,
    #[serde(default, rename = "__neighbours")]
    pub neighbours: Vec<Neighbour>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Background {
    pub top_left_px: Vec2,
    pub scale: Vec2,
    pub crop_rect: [f32; 4],
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Neighbour {
    #[serde(default)]
    pub level_iid: String,
    pub dir: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Layer {
    #[serde(rename = "__identifier")]
    pub name: String,
    #[serde(rename = "__type")]
    pub kind: String,
    #[serde(rename = "__cWid")]
    pub n_columns: u32,
    #[serde(rename = "__cHei")]
    pub n_rows: u32,
    #[serde(rename = "__gridSize")]
    pub grid_px: std::num::NonZeroU16,
    #[serde(default = "one", rename = "__opacity")]
    pub opacity: f32,
    #[serde(default, rename = "__pxTotalOffsetX")]
    pub offset_x: i32,
    #[serde(default, rename = "__pxTotalOffsetY")]
    pub offset_y: i32,
    #[serde(rename = "__tilesetDefUid")]
    pub tileset_uid: Option<i64>,
    #[serde(default)]
    pub layer_def_uid: i64,
    pub visible: Option<bool>,
    #[serde(default)]
    pub int_grid_csv: Vec<u32>,
    #[serde(default)]
    pub auto_layer_tiles: Vec<Tile>,
    #[serde(default)]
    pub grid_tiles: Vec<Tile>,
    #[serde(default)]
    pub entity_instances: Vec<Entity>,
}

#[derive(Deserialize)]
pub struct Tile {
    /// Of its top-left corner, in the layer.
    pub px: IVec2,
    /// In the tileset's picture.
    pub src: [u16; 2],
    /// 1 flips x, and 2 flips y.
    #[serde(default)]
    pub f: u8,
    #[serde(default = "one")]
    pub a: f32,
    /// Of an auto-layer's tile: the rule that made it comes first.
    #[serde(default)]
    pub d: smallvec::SmallVec<[i64; 2]>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entity {
    #[serde(rename = "__identifier")]
    pub identifier: String,
    #[serde(default)]
    pub iid: String,
    #[serde(default, rename = "__pivot")]
    pub pivot: Vec2,
    #[serde(default, rename = "__tags")]
    pub tags: Vec<String>,
    /// Of its pivot.
    pub px: IVec2,
    pub width: u32,
    pub height: u32,
    #[serde(default)]
    pub field_instances: Vec<Field>,
}

#[derive(Deserialize)]
pub struct Field {
    #[serde(rename = "__identifier")]
    pub name: String,
    #[serde(default, rename = "__type")]
    pub kind: String,
    #[serde(rename = "__value")]
    pub value: Json,
}

fn one() -> f32 {
    1.0
}

impl Layer {
    pub fn offset_px(&self) -> Vec2 {
        IVec2::new(self.offset_x, self.offset_y).as_vec2()
    }

    pub fn is_int_grid(&self) -> bool {
        self.kind == "IntGrid"
    }
}
