//! The kinds of tile of one layer: its IntGrid values or its tileset, and then each picture that is neither as it
//! stands, being shifted, faded or of another tileset.

use std::sync::Arc;

use glam::{I64Vec2, IVec2, U16Vec2, Vec2};
use rustc_hash::FxHashMap;
use sente_kernel::nodes::Sprite;
use sente_kernel::tiles::{MAX_TILE_KINDS, Solid, TileFrame, TileKind, TileNotes};
use sente_kernel::{Color, Result, error};
use serde_json::json;

use super::Import;
use super::format::{LayerDefinition, Tileset};

/// A picture as a layer places it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Variant {
    pub sprite: Sprite,
    pub side_px: u16,
    pub offset_px: IVec2,
    pub alpha: u8,
}

pub struct Kinds {
    /// By id.
    pub kinds: Vec<TileKind>,
    pub solid: Solid,
    /// The tileset whose tiles are the first ids.
    pub tileset_uid: Option<i64>,
    variants: FxHashMap<Variant, u32>,
}

fn too_many() -> sente_kernel::Error {
    error!(Limit, "a map has at most {MAX_TILE_KINDS} kinds of tile, over all its layers")
}

fn frame(sprite: Sprite) -> TileFrame {
    TileFrame { sprite, duration_ms: 0.0 }
}

/// LDtk has no collision of its own, so names say it. Gives whether they make the tile solid.
fn apply_tags(kind: &mut TileKind) -> bool {
    let tags = kind.notes.iter().flat_map(|notes| &notes.tags);
    let tags: Vec<_> = tags.map(|tag| tag.replace('_', "").to_lowercase()).collect();
    let has = |names: &[&str]| tags.iter().any(|tag| names.contains(&tag.as_str()));
    (kind.is_one_way, kind.is_sensor) = (has(&["oneway"]), has(&["sensor"]));
    has(&["solid", "wall", "walls"])
}

impl Kinds {
    /// With `is_solid_by_default`, everything collides if no name says what is solid.
    fn new(mut kinds: Vec<TileKind>, tileset_uid: Option<i64>, is_solid_by_default: bool) -> Self {
        let named: Vec<_> = kinds.iter_mut().map(apply_tags).collect();
        let collides = |&id: &usize| named[id] || kinds[id].is_one_way || kinds[id].is_sensor;
        let ids: Vec<_> = (1..kinds.len()).filter(collides).map(|id| id as u32).collect();
        let solid = match ids.is_empty() {
            _ if is_solid_by_default && !named.contains(&true) => Solid::Everything,
            true => Solid::Nothing,
            false => Solid::of_ids(ids),
        };
        Self { kinds, solid, tileset_uid, variants: FxHashMap::default() }
    }

    pub fn none(tile_px: Vec2) -> Self {
        Self::new(vec![TileKind::blank(tile_px)], None, false)
    }

    pub fn variant(&mut self, variant: Variant) -> Result<u32> {
        if let Some(&id) = self.variants.get(&variant) {
            return Ok(id);
        }
        if self.kinds.len() >= MAX_TILE_KINDS as usize {
            return Err(too_many());
        }
        self.variants.insert(variant, self.kinds.len() as u32);
        self.kinds.push(TileKind {
            frames: [frame(variant.sprite)].into(),
            offset_px: variant.offset_px.as_vec2(),
            tint: Color([255, 255, 255, variant.alpha]),
            ..TileKind::blank(Vec2::splat(variant.side_px.into()))
        });
        Ok(self.kinds.len() as u32 - 1)
    }
}

impl Tileset {
    fn step_px(&self) -> i64 {
        (i64::from(self.tile_grid_size) + i64::from(self.spacing)).max(1)
    }

    /// From 1. None for a place that is no tile's corner.
    pub fn id_at(&self, corner: [u16; 2]) -> Option<u32> {
        let px = U16Vec2::from(corner).as_i64vec2() - i64::from(self.padding);
        let (cell, counts) = (px / self.step_px(), U16Vec2::new(self.n_columns, self.n_rows).as_i64vec2());
        let is_tile = cell * self.step_px() == px && cell.min_element() >= 0 && cell.cmplt(counts).all();
        is_tile.then(|| (cell.y * counts.x + cell.x + 1) as u32)
    }
}

impl<'a> Import<'a> {
    pub(super) fn tileset(&self, uid: i64) -> Result<&'a Tileset> {
        let found = self.definitions.tilesets.iter().find(|tileset| tileset.uid == uid);
        found.ok_or_else(|| error!(BadAsset, "the project has no tileset with uid {uid}"))
    }

    /// None for the editor's own icons.
    pub(super) fn sheet(&mut self, tileset: &Tileset) -> Result<Option<Sprite>> {
        tileset.rel_path.as_ref().map(|reference| self.picture(reference, &tileset.identifier)).transpose()
    }

    pub(super) fn tileset_kinds(&mut self, uid: i64) -> Result<Kinds> {
        let tileset = self.tileset(uid)?;
        let (n_columns, side_px) = (i64::from(tileset.n_columns), i64::from(tileset.tile_grid_size));
        let n_tiles = n_columns * i64::from(tileset.n_rows);
        self.map.check_n_kinds(n_tiles as usize + 1)?;
        let sheet = self.sheet(tileset)?;
        let kind = |index: i64| {
            let corner =
                I64Vec2::new(index % n_columns, index / n_columns) * tileset.step_px() + i64::from(tileset.padding);
            let frames = sheet.map(|sheet| frame(self.pictures.cut(sheet, corner, I64Vec2::splat(side_px))));
            TileKind { frames: frames.into_iter().collect(), ..TileKind::full(Vec2::splat(side_px.max(1) as f32)) }
        };
        let mut kinds: Vec<_> = [TileKind::blank(self.map.tile_px)].into_iter().chain((0..n_tiles).map(kind)).collect();
        let mut note = |tile: u32, write: &dyn Fn(&mut TileNotes)| {
            if let Some(kind) = kinds.get_mut(tile as usize + 1) {
                write(Arc::make_mut(kind.notes.get_or_insert_default()));
            }
        };
        for tag in &tileset.enum_tags {
            tag.tile_ids
                .iter()
                .for_each(|&tile| note(tile, &|notes| notes.tags.push(format!("{:.80}", tag.enum_value_id))));
        }
        for custom in &tileset.custom_data {
            note(custom.tile_id, &|notes| notes.properties_json = json!({ "data": custom.data }).to_string());
        }
        Ok(Kinds::new(kinds, Some(uid), false))
    }

    /// A value is drawn as the editor shows it: as its tile, or else its colour.
    pub(super) fn int_grid_kinds(&mut self, definition: &LayerDefinition, max_used: u32) -> Result<Kinds> {
        let max_value = definition.int_grid_values.iter().map(|value| value.value).fold(max_used, u32::max);
        self.map.check_n_kinds(max_value as usize + 1)?;
        let mut kinds = vec![TileKind { is_box: true, ..TileKind::full(self.map.tile_px) }; max_value as usize + 1];
        for value in &definition.int_grid_values {
            let group = definition.int_grid_values_groups.iter().find(|group| group.uid == value.group_uid);
            let tags =
                value.identifier.iter().chain(group.and_then(|group| group.identifier.as_ref())).cloned().collect();
            let kind = &mut kinds[value.value as usize];
            kind.notes = Some(Arc::new(TileNotes { tags, properties_json: String::new() }));
            let tile = value.tile.and_then(|rect| Some((rect, self.tileset(rect.tileset_uid).ok()?)));
            match tile.map(|(rect, tileset)| Ok(self.sheet(tileset)?.zip(Some(rect)))).transpose()?.flatten() {
                Some((sheet, rect)) => {
                    let [corner, size] = [[rect.x, rect.y], [rect.w, rect.h]].map(|px| U16Vec2::from(px).as_i64vec2());
                    kind.frames.push(frame(self.pictures.cut(sheet, corner, size)));
                }
                None => kind.tint = Color::parse(&value.color).unwrap_or(Color::WHITE),
            }
        }
        Ok(Kinds::new(kinds, None, true))
    }
}
