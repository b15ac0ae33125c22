//! Flattens groups into the map's list of layers, in drawing order.

use glam::{IVec2, Vec2};
use sente_kernel::limits::{MAX_MAGNITUDE, MAX_MAP_CELLS};
use sente_kernel::nodes::Blend;
use sente_kernel::tiles::{Backdrop, Cell, MAX_LAYERS, Solid, TileLayer, block_around};
use sente_kernel::{Color, Result, error};

use super::cells::{Block, blocks};
use super::element::Element;
use super::{Import, properties};
use crate::Images;
use crate::maps::within;

const LAYERS: [&str; 4] = ["layer", "imagelayer", "objectgroup", "group"];
/// In a gid, the bits below the flags.
pub const GID: u32 = (1 << 28) - 1;
/// Tiled's fourth flag, for hexagons.
const TURN_120: u32 = 1 << 28;

/// What a layer inherits from the groups around it.
#[derive(Clone, Copy)]
pub struct Inherited {
    pub offset_px: Vec2,
    parallax: Vec2,
    tint: [f32; 4],
    blend: Option<Blend>,
    pub is_visible: bool,
    is_solid: Option<bool>,
}

impl Inherited {
    pub const ROOT: Self = Self {
        offset_px: Vec2::ZERO,
        parallax: Vec2::ONE,
        tint: [1.0; 4],
        blend: None,
        is_visible: true,
        is_solid: None,
    };

    fn within(&self, layer: &Element, is_solid: Option<bool>) -> Result<Self> {
        let mut tint = layer.color("tintcolor")?.unwrap_or(Color::WHITE).to_unit();
        tint[3] *= layer.number("opacity", 1.0)?.clamp(0.0, 1.0);
        let inherited = Self {
            offset_px: self.offset_px + layer.pair(["offsetx", "offsety"], 0.0)?,
            parallax: self.parallax * layer.pair(["parallaxx", "parallaxy"], 1.0)?,
            tint: std::array::from_fn(|channel| self.tint[channel] * tint[channel]),
            blend: match layer.get("mode") {
                Some("add") => Some(Blend::Add),
                Some("multiply") => Some(Blend::Multiply),
                _ => self.blend,
            },
            is_visible: self.is_visible && layer.flag("visible", true)?,
            is_solid: is_solid.or(self.is_solid),
        };
        if f64::from(inherited.offset_px.abs().max(inherited.parallax.abs()).max_element()) > MAX_MAGNITUDE {
            return Err(error!(BadAsset, "its offset or parallax, with those of its groups, is past 1e9"));
        }
        Ok(inherited)
    }

    fn color(&self) -> Color {
        Color(self.tint.map(|channel| (channel * 255.0).round() as u8))
    }

    pub fn layer(&self, name: &str, room: [IVec2; 2], depth: f32) -> Result<TileLayer> {
        let Self { offset_px, parallax, blend, is_visible, .. } = *self;
        let (name, tint) = (name.to_owned(), self.color());
        Ok(TileLayer { name, depth, offset_px, parallax, tint, blend, is_visible, ..TileLayer::new(room)? })
    }
}

fn tile_layers<'a>(parent: &'a Element, found: &mut Vec<&'a Element>) {
    found.extend(parent.all("layer"));
    parent.all("group").for_each(|group| tile_layers(group, found));
}

/// A gid's flags as a cell's. On hexagons, the diagonal flag and the fourth one are turns.
pub fn flags(gid: u32, is_hexagonal: bool) -> u32 {
    if !is_hexagonal {
        return gid & !GID & !TURN_120;
    }
    let (flips, both) = (gid & (Cell::FLIP_X | Cell::FLIP_Y), Cell::FLIP_X | Cell::FLIP_Y);
    match u32::from(gid & Cell::FLIP_DIAGONAL != 0) + 2 * u32::from(gid & TURN_120 != 0) {
        3 => flips ^ both,
        n_turns => flips | (n_turns * Cell::TURN),
    }
}

impl Import<'_> {
    /// Finds the cells that the file covers. Refuses a map that is too large, before anything is unpacked.
    pub(super) fn measure(&mut self, root: &Element) -> Result<()> {
        let (mut layers, mut n_packed) = (Vec::new(), 0);
        tile_layers(root, &mut layers);
        if !self.is_infinite {
            let size = root.pair(["width", "height"], 0.0)?.max(Vec2::ZERO).as_ivec2();
            self.map.check_room([IVec2::ZERO, size], layers.len())?;
            self.map.room[1] = size;
        }
        for layer in &layers {
            for block in blocks(layer, self.is_infinite)? {
                let cells = [block.first, block.first + block.size];
                self.map.check_room(cells, layers.len()).map_err(|error| block.holder.place(error))?;
                (self.map.room, n_packed) = (block_around(self.map.room, cells), n_packed + block.n_cells());
                if n_packed > MAX_MAP_CELLS {
                    return Err(block.holder.place(error!(Limit, "a map's chunks hold at most {MAX_MAP_CELLS} cells")));
                }
            }
        }
        Ok(())
    }

    pub(super) fn add_layers(&mut self, parent: &Element, around: Inherited) -> Result<()> {
        for layer in parent.children.iter().filter(|child| LAYERS.contains(&&*child.name)) {
            self.add_layer(layer, around).map_err(|error| layer.place(within("layer", layer.label(), error)))?;
        }
        Ok(())
    }

    fn add_layer(&mut self, layer: &Element, around: Inherited) -> Result<()> {
        if let Some(kind) = layer.get("type").filter(|_| layer.name == "layer") {
            return Err(error!(BadAsset, "Tiled has no layers of type \"{kind:.40}\""));
        }
        let properties = properties::of(layer)?;
        let is_solid = properties::flag(&properties, "solid")?;
        let own = around.within(layer, is_solid)?;
        if !properties.is_empty() {
            self.layer_properties.insert(layer.label().to_owned(), properties.into());
        }
        let depth = self.map.layers.len() + self.map.backdrops.len() + self.decals.len();
        if depth == MAX_LAYERS {
            return Err(error!(Limit, "a map has at most {MAX_LAYERS} layers"));
        }
        let mode = layer.get("mode").filter(|mode| !["normal", "add", "multiply"].contains(mode));
        if let Some(mode) = mode.filter(|_| self.warnings.is_empty()) {
            self.warnings.push(layer.place(error!(Unsupported, "the blend mode {mode:.20} is drawn as normal")));
        }
        match &*layer.name {
            "group" => self.add_layers(layer, own),
            "layer" => self.add_tile_layer(layer, own, depth as f32),
            "objectgroup" => self.add_objects(layer, own, is_solid, depth as f32),
            _ => self.add_backdrop(layer, own, depth as f32),
        }
    }

    fn add_backdrop(&mut self, layer: &Element, own: Inherited, depth: f32) -> Result<()> {
        let Some((sprite, _)) = self.picture(layer)? else { return Ok(()) };
        self.map.backdrops.push(Backdrop {
            name: layer.label().to_owned(),
            is_visible: own.is_visible,
            sprite,
            // Before offsets, Tiled gave image layers a position.
            offset_px: own.offset_px + layer.pair(["x", "y"], 0.0)?,
            scale: Vec2::ONE,
            parallax: own.parallax,
            repeats: [layer.flag("repeatx", false)?, layer.flag("repeaty", false)?],
            tint: own.color(),
            blend: own.blend,
            depth,
        });
        Ok(())
    }

    fn add_tile_layer(&mut self, element: &Element, own: Inherited, depth: f32) -> Result<()> {
        let mut layer = own.layer(element.label(), self.map.room, depth)?;
        layer.n_kinds = self.map.kinds.len() as u32;
        // The picture of a parallax layer is not where its colliders would be.
        layer.collides = own.is_solid.unwrap_or(own.parallax == Vec2::ONE);
        let shaped = (0..layer.n_kinds).filter(|&gid| self.tilesets.get(gid).is_some_and(|tile| tile.is_shaped));
        layer.solid = match (own.is_solid, shaped.collect::<Vec<_>>()) {
            (Some(true), _) => Solid::Everything,
            (_, shaped) if layer.collides && !shaped.is_empty() => Solid::of_ids(shaped),
            _ => Solid::Nothing,
        };
        // By gid, and empty until a cell has it.
        let mut cells = vec![Cell::EMPTY; layer.n_kinds as usize];
        for block in blocks(element, self.is_infinite)? {
            self.add_block(&mut layer, &block, &mut cells).map_err(|error| block.holder.place(error))?;
        }
        self.map.layers.push(layer);
        Ok(())
    }

    fn add_block(&mut self, layer: &mut TileLayer, block: &Block, cells: &mut [Cell]) -> Result<()> {
        let mut run = Vec::new();
        for (y, gids) in (block.first.y..).zip(block.unpack()?.chunks(block.size.x.max(1) as usize)) {
            run.clear();
            for (x, &gid) in (block.first.x..).zip(gids) {
                let id = gid & GID;
                if id != 0 && cells.get(id as usize).is_none_or(|&cell| cell == Cell::EMPTY) {
                    self.check_tile(id, IVec2::new(x, y), block)?;
                    cells[id as usize] = self.map.cell(layer, Cell(id), None);
                }
                run.push(if id == 0 {
                    Cell::EMPTY
                } else {
                    Cell(cells[id as usize].0 | flags(gid, self.is_hexagonal))
                });
            }
            let is_tile = |cell: &Cell| *cell != Cell::EMPTY;
            if let Some((first, last)) = run.iter().position(is_tile).zip(run.iter().rposition(is_tile)) {
                let [first, last] = [first, last].map(|x| IVec2::new(block.first.x + x as i32, y));
                self.bounds = block_around(self.bounds, [first, last + 1]);
                layer.set_run(block.first.with_y(y), &run);
            }
        }
        Ok(())
    }

    fn check_tile(&mut self, gid: u32, IVec2 { x, y }: IVec2, block: &Block) -> Result<()> {
        if self.tilesets.get(gid).is_none() {
            return Err(error!(BadAsset, "cell ({x}, {y}) has gid {gid}, which is in none of the map's tilesets"));
        }
        let (frames, errors) = (&self.map.kinds[gid as usize].frames, &mut self.pictures.errors);
        if errors.is_empty() && frames.iter().any(|frame| frame.sprite.image == Images::PLACEHOLDER) {
            let error = error!(BadAsset, "the tile in cell ({x}, {y}) lies outside its tileset's picture");
            errors.push(block.holder.place(error));
        }
        Ok(())
    }
}
