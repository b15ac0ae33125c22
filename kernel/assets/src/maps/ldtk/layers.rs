//! Layers. An IntGrid's cells are its values, and another layer's are its top tiles; what is drawn lies in plies.

use glam::{I64Vec2, IVec2, U16Vec2, Vec2};
use sente_kernel::tiles::{Cell, Plane, TileLayer, cells_between};
use sente_kernel::{Color, Result, error};

use super::format::{Layer, LayerDefinition};
use super::kinds::{Kinds, Variant};
use super::{Import, Placed};
use crate::Images;
use crate::maps::within;

/// How high the plies over a cell are. A tile goes above all that earlier rules put where it reaches. Those of its own
/// rule do not count, or a row of shifted tiles would climb by one ply each.
#[derive(Clone, Copy, Default)]
struct Pile {
    height: u16,
    rule: u32,
    height_before_rule: u16,
}

impl Pile {
    fn floor(&self, rule: u32) -> u16 {
        if self.rule == rule { self.height_before_rule } else { self.height }
    }
}

/// One layer of the map, while the levels add to it.
struct Building {
    layer: TileLayer,
    kinds: Kinds,
    definition: LayerDefinition,
}

impl Import<'_> {
    /// `parts` are the same layer in each level.
    pub(super) fn add_layer(&mut self, parts: &[(&Placed, &Layer)], is_scenery: bool, has_art: bool) -> Result<()> {
        let first = parts[0].1;

        let definition = self.definitions.layers.iter().find(|definition| definition.uid == first.layer_def_uid);
        let definition = definition.cloned().unwrap_or_default();
        let kinds = if first.is_int_grid() {
            let max_used = parts.iter().flat_map(|(_, part)| &part.int_grid_csv).copied().max();
            self.int_grid_kinds(&definition, max_used.unwrap_or(0))?
        } else {
            first.tileset_uid.map_or(Ok(Kinds::none(self.map.tile_px)), |uid| self.tileset_kinds(uid))?
        };
        let shift = Vec2::new(definition.parallax_factor_x, definition.parallax_factor_y);
        let parallax = 1.0 - shift.clamp(Vec2::NEG_ONE, Vec2::ONE);
        // A bare IntGrid's colours are for drafts, and would cover the art.
        let is_hidden = first.is_int_grid() && first.tileset_uid.is_none() && has_art;
        let mut layer = TileLayer {
            name: first.name.clone(),
            depth: self.map.layers.len() as f32,
            offset_px: first.offset_px(),
            parallax,
            tint: Color::WHITE.faded(first.opacity.clamp(0.0, 1.0)),
            is_visible: !is_hidden && parts.iter().any(|(_, part)| part.visible != Some(false)),
            is_scenery,
            solid: kinds.solid.clone(),
            collides: parallax == Vec2::ONE,
            ..TileLayer::new(self.map.room)?
        };
        if first.tileset_uid.is_some() {
            layer.plies.push(Plane::new(self.map.room)?);
        }
        let mut building = Building { layer, kinds, definition };
        for &(level, part) in parts {
            let added =
                self.add_values(&mut building, level, part).and_then(|()| self.add_tiles(&mut building, level, part));
            added.map_err(|error| within("level", &level.level.identifier, error).at(&level.path, 0, 0))?;
        }
        let Building { mut layer, kinds: Kinds { kinds, .. }, .. } = building;
        self.map.check_n_kinds(kinds.len())?;
        (layer.first_kind, layer.n_kinds) = (self.map.kinds.len() as u32, kinds.len() as u32);
        self.map.kinds.extend(kinds);
        self.map.layers.push(layer);
        Ok(())
    }

    /// A layer whose grid is coarser than the map's covers several cells with each value.
    fn add_values(&mut self, Building { layer, .. }: &mut Building, level: &Placed, part: &Layer) -> Result<()> {
        if !part.is_int_grid() {
            return Ok(());
        }
        let (values, n_columns, n_rows) = (&part.int_grid_csv, part.n_columns, part.n_rows);
        if values.len() as u64 != u64::from(n_columns) * u64::from(n_rows) {
            let found = values.len();
            return Err(error!(BadAsset, "{n_columns}×{n_rows} cells are declared, but intGridCsv has {found}"));
        }
        let ([first, end], side) = (level.cells, i32::from(part.grid_px.get()) / self.map.tile_px.x as i32);
        let mut run = Vec::new();
        for (y, values) in (first.y..end.y).step_by(side as usize).zip(values.chunks(n_columns.max(1) as usize)) {
            let cell = |&value: &u32| {
                Cell(value | if value != 0 && layer.collides && layer.solid.includes(value) { Cell::SOLID } else { 0 })
            };
            run.clear();
            run.extend(
                values
                    .iter()
                    .flat_map(|value| std::iter::repeat_n(cell(value), side as usize))
                    .take((end.x - first.x) as usize),
            );
            (y..end.y.min(y + side)).for_each(|y| layer.set_run(first.with_y(y), &run));
        }
        Ok(())
    }

    fn add_tiles(&mut self, building: &mut Building, level: &Placed, part: &Layer) -> Result<()> {
        let Building { layer, kinds, definition } = building;
        let (tiles, [first, end]) = (part.grid_tiles.iter().chain(&part.auto_layer_tiles), level.cells);
        let Some(uid) = part.tileset_uid.filter(|_| tiles.clone().next().is_some() && first.cmplt(end).all()) else {
            return Ok(());
        };
        let tileset = self.tileset(uid)?;
        let Some(sheet) = self.sheet(tileset)? else {
            let name = &part.name;
            let warning =
                error!(Unsupported, "layer \"{name:.80}\" uses LDtk's own icons, which are not in the project");
            self.warnings.push(warning.at(&level.path, 0, 0));
            return Ok(());
        };
        let (side_px, cell_px) = (i32::from(tileset.tile_grid_size), self.map.tile_px.x as i32);
        let pivot = Vec2::new(definition.tile_pivot_x, definition.tile_pivot_y).clamp(Vec2::ZERO, Vec2::ONE);
        let pivot = if part.kind == "Tiles" { pivot } else { Vec2::ZERO };
        let shift = part.offset_px() - layer.offset_px + pivot * (i32::from(part.grid_px.get()) - side_px) as f32;
        let mut piles = vec![Pile::default(); (end - first).element_product() as usize];
        let pile_at = |at: IVec2| ((at.y - first.y) * (end.x - first.x) + at.x - first.x) as usize;
        let (mut rule, mut last_rule_uid) = (0, None);
        for tile in tiles {
            let rule_uid = tile.d.first().filter(|_| tile.d.len() > 1);
            rule += u32::from(std::mem::replace(&mut last_rule_uid, rule_uid) != rule_uid);
            let px = tile.px.saturating_add(shift.as_ivec2()).clamp(IVec2::splat(-1 << 29), IVec2::splat(1 << 29));
            let [from, to] =
                [px, px + side_px - 1].map(|px| (first + px.div_euclid(IVec2::splat(cell_px))).clamp(first, end - 1));
            // A picture stands on the bottom-left corner of its cell.
            let at = from.with_y(to.y);
            let offset_px = px + IVec2::Y * (side_px - cell_px) - (at - first) * cell_px;
            let sprite = self.pictures.cut(sheet, U16Vec2::from(tile.src).as_i64vec2(), I64Vec2::splat(side_px.into()));
            if sprite.image == Images::PLACEHOLDER && self.pictures.errors.is_empty() {
                let error = error!(BadAsset, "the tile at {} lies outside its tileset's picture", tile.px);
                self.pictures.errors.push(within("layer", &part.name, error).at(&level.path, 0, 0));
            }

            let own_id = tileset.id_at(tile.src).filter(|_| kinds.tileset_uid == Some(uid));
            let alpha = (tile.a * 255.0).round() as u8;
            let id = match own_id {
                Some(id) if offset_px == IVec2::ZERO && alpha == 255 => id,
                _ => kinds.variant(Variant { sprite, side_px: side_px as u16, offset_px, alpha })?,
            };
            let flips = Cell((u32::from(tile.f & 1) * Cell::FLIP_X) | (u32::from(tile.f >> 1 & 1) * Cell::FLIP_Y));
            let covered = || cells_between([from, to + 1]).map(pile_at);
            let floor = covered().map(|index| piles[index].floor(rule)).max().unwrap_or(0) as usize;
            let ply = floor + layer.plies.iter().skip(floor).take_while(|ply| ply.get(at) != Cell::EMPTY).count();
            layer.set_picture(ply, at, flips.with_id(id), self.map.room)?;
            for index in covered() {
                let pile = piles[index];
                piles[index] =
                    Pile { height: pile.height.max(ply as u16 + 1), rule, height_before_rule: pile.floor(rule) };
            }

            // Moss on a rock leaves the cell a rock.
            let cell = flips.with_id(own_id.unwrap_or(id));
            let is_solid = layer.collides && layer.solid.includes(cell.id());
            if !part.is_int_grid() && (is_solid || !layer.get(at).is_solid()) {
                layer.set(at, Cell(cell.0 | if is_solid { Cell::SOLID } else { 0 }));
            }
        }
        Ok(())
    }
}
