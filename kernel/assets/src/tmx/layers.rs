//! Flattens groups into the map's list of layers, in drawing order.

use glam::{IVec2, Vec2};
use sente_kernel::limits::{MAX_MAGNITUDE, MAX_MAP_CELLS};
use sente_kernel::tiles::{Backdrop, Cell, Solid, TileLayer};
use sente_kernel::{Color, Result, error};
use tiled::{Layer, LayerType};

use super::cells::Block;
use super::{Import, MAX_COPIED_BYTES, MAX_LAYERS, objects, properties};
use crate::Images;

/// What a layer inherits from the groups around it.
#[derive(Clone, Copy)]
pub struct Inherited {
    offset_px: Vec2,
    parallax: Vec2,
    tint: [f32; 4],
    is_visible: bool,
    is_solid: Option<bool>,
}

impl Inherited {
    pub const ROOT: Self =
        Self { offset_px: Vec2::ZERO, parallax: Vec2::ONE, tint: [1.0; 4], is_visible: true, is_solid: None };

    fn within(&self, layer: &Layer) -> Result<Self> {
        let mut tint = layer.tint_color.map_or(Color::WHITE, properties::color).to_unit();
        tint[3] *= layer.opacity.clamp(0.0, 1.0);
        let inherited = Self {
            offset_px: self.offset_px + Vec2::new(layer.offset_x, layer.offset_y),
            parallax: self.parallax * Vec2::new(layer.parallax_x, layer.parallax_y),
            tint: std::array::from_fn(|channel| self.tint[channel] * tint[channel]),
            is_visible: self.is_visible && layer.visible,
            is_solid: properties::flag(&layer.properties, "solid")?.or(self.is_solid),
        };
        if f64::from(inherited.offset_px.abs().max(inherited.parallax.abs()).max_element()) > MAX_MAGNITUDE {
            return Err(error!(BadAsset, "its offset or parallax, with those of its groups, is past 1e9"));
        }
        Ok(inherited)
    }

    fn color(&self) -> Color {
        Color(self.tint.map(|channel| (channel * 255.0).round() as u8))
    }
}

/// The first cell of all the blocks and the one past their last. Refuses a map that is too large, before anything
/// is unpacked.
pub fn room(layers: &[Vec<Block>], tile_px: Vec2) -> Result<[IVec2; 2]> {
    let blocks = || layers.iter().flatten().filter(|block| block.n_cells() > 0);
    let (mut room, mut n_packed) = (None::<[IVec2; 2]>, 0);
    for block in blocks() {
        let [first, end] = room.unwrap_or([block.first; 2]);
        let [first, end] = *room.insert([first.min(block.first), end.max(block.first + block.size)]);
        let size = (end.as_i64vec2() - first.as_i64vec2()).as_u64vec2();
        n_packed += block.n_cells();
        if size.element_product().saturating_mul(layers.len() as u64).max(n_packed) > MAX_MAP_CELLS {
            let (width, height, n_layers) = (size.x, size.y, layers.len());
            let error =
                error!(Limit, "{width}×{height} cells in {n_layers} layer(s) are past the limit of {MAX_MAP_CELLS}");
            return Err(block.mark.place(error));
        }
        if f64::from((first.abs().max(end.abs()).as_vec2() * tile_px).max_element()) > MAX_MAGNITUDE {
            return Err(block.mark.place(error!(Limit, "these cells lie more than 1e9 px from the origin")));
        }
    }
    Ok(room.unwrap_or_default())
}

impl Import<'_> {
    pub(super) fn add_layers<'a>(&mut self, layers: impl Iterator<Item = Layer<'a>>, around: Inherited) -> Result<()> {
        for layer in layers {
            self.add_layer(layer, around).map_err(|mut error| {
                error.message = format!("layer \"{:.80}\": {}", layer.name, error.message);
                error
            })?;
        }
        Ok(())
    }

    fn add_layer(&mut self, layer: Layer, around: Inherited) -> Result<()> {
        let own = around.within(&layer)?;
        let depth = self.out.map.layers.len() + self.out.map.backdrops.len();
        if depth == MAX_LAYERS {
            return Err(error!(Limit, "a map has at most {MAX_LAYERS} layers"));
        }
        if layer.blend_mode != "normal" && self.out.warnings.is_empty() {
            let warning = error!(Unsupported, "layer \"{:.80}\" is drawn without its blend mode", layer.name);
            self.out.warnings.push(self.root.place(warning));
        }
        match layer.layer_type() {
            LayerType::Group(group) => self.add_layers(group.layers(), own)?,
            LayerType::Tiles(_) => self.add_tile_layer(&layer.name, own, depth as f32)?,
            LayerType::Image(picture) => {
                let Some(image) = picture.image.as_ref().filter(|_| own.is_visible) else { return Ok(()) };
                let (sprite, repeats) = (self.picture(image), [picture.repeat_x, picture.repeat_y]);
                let Inherited { offset_px, parallax, .. } = own;
                self.out.map.backdrops.push(Backdrop {
                    sprite,
                    offset_px,
                    parallax,
                    repeats,
                    tint: own.color(),
                    depth: depth as f32,
                });
            }
            LayerType::Objects(group) => {
                let Inherited { offset_px, is_visible, .. } = own;
                let around = objects::Layer { name: &layer.name, offset_px, is_visible, first_gids: &self.first_gids };
                for object in group.objects() {
                    let list = &mut self.out.objects_json;
                    list.push_str(if list.len() > 1 { "," } else { "" });
                    list.push_str(&objects::to_json(object, &around)?.to_string());
                    if list.len() > MAX_COPIED_BYTES {
                        return Err(error!(Limit, "a map's objects hold at most {} MiB", MAX_COPIED_BYTES >> 20));
                    }
                }
            }
        }
        Ok(())
    }

    fn add_tile_layer(&mut self, name: &str, own: Inherited, depth: f32) -> Result<()> {
        let mut layer = TileLayer::new(self.out.room)?;
        (layer.name, layer.n_kinds, layer.depth) = (name.to_owned(), self.out.map.kinds.len() as u32, depth);
        (layer.offset_px, layer.parallax, layer.tint, layer.is_visible) =
            (own.offset_px, own.parallax, own.color(), own.is_visible);
        // The picture of a parallax layer is not where its colliders would be.
        layer.collides = own.is_solid.unwrap_or(own.parallax == Vec2::ONE);
        if layer.collides {
            layer.solid = if own.is_solid.is_some() { Solid::Everything } else { self.shaped.clone() };
        }
        for mut block in self.blocks.next().unwrap_or_default() {
            self.add_block(&mut layer, &mut block).map_err(|error| block.mark.place(error))?;
        }
        self.out.map.layers.push(layer);
        Ok(())
    }

    fn add_block(&mut self, layer: &mut TileLayer, block: &mut Block) -> Result<()> {
        let mut run = Vec::new();
        for (y, gids) in (block.first.y..).zip(block.unpack()?.chunks(block.size.x.max(1) as usize)) {
            run.clear();
            for (x, &gid) in (block.first.x..).zip(gids) {
                // Tiled's fourth flag, which turns hexagons, is the bit that says solid here, and is dropped.
                let cell = self.out.map.cell(layer, Cell(gid), None);
                if cell != Cell::EMPTY {
                    self.check_tile(cell.id(), IVec2::new(x, y), block)?;
                }
                run.push(cell);
            }
            layer.set_run(IVec2::new(block.first.x, y), &run);
        }
        Ok(())
    }

    fn check_tile(&mut self, gid: u32, at: IVec2, block: &Block) -> Result<()> {
        if !self.is_known.get(gid as usize).is_some_and(|&is_known| is_known) {
            return Err(error!(
                BadAsset,
                "cell ({}, {}) has gid {gid}, which is in none of the map's tilesets", at.x, at.y
            ));
        }
        let frames = &self.out.map.kinds[gid as usize].frames;
        if self.out.errors.is_empty() && frames.first().is_some_and(|frame| frame.sprite.image == Images::PLACEHOLDER) {
            let error = error!(BadAsset, "the tile in cell ({}, {}) lies outside its tileset's picture", at.x, at.y);
            self.out.errors.push(block.mark.place(error));
        }
        let [first, end] = self.bounds.get_or_insert([at; 2]);
        (*first, *end) = (first.min(at), end.max(at + 1));
        Ok(())
    }
}
