//! Copies one map into another. The copy's cells are the map's own, so bodies, rays and shadows meet no seam.

use glam::{BVec2, IVec2, Vec2};
use rustc_hash::FxHashMap;

use super::{Backdrop, Cell, Grid, MAX_LAYERS, Plane, Solid, TileKind, TileLayer, TileMap, block_around};
use crate::{Result, error};

/// How many of a layer's last kinds are searched for the twin of a new one.
const MAX_SEARCHED_KINDS: usize = 4096;

#[derive(Clone, Copy)]
pub struct Stamp {
    /// The source's cells: the first and the one past the last.
    pub frame: [IVec2; 2],
    /// Where the frame's top-left cell goes.
    pub at: IVec2,
    pub mirrors: BVec2,
    /// Whether it empties the cells that it covers first.
    pub clears: bool,
}

impl Stamp {
    pub fn cell(&self, at: IVec2) -> IVec2 {
        self.at.saturating_add(IVec2::select(self.mirrors, self.frame[1] - 1 - at, at - self.frame[0]))
    }

    pub fn block(&self, [first, end]: [IVec2; 2]) -> [IVec2; 2] {
        if first.cmpge(end).any() {
            return [self.at; 2];
        }
        let (a, b) = (self.cell(first), self.cell(end - 1));
        [a.min(b), a.max(b).saturating_add(IVec2::ONE)]
    }

    /// 1, or −1 along a mirrored axis.
    pub fn signs(&self) -> Vec2 {
        Vec2::select(self.mirrors, Vec2::NEG_ONE, Vec2::ONE)
    }

    /// Where a pixel of the source goes.
    pub fn point(&self, source: &TileMap, target: &TileMap, px: Vec2) -> Vec2 {
        let center = |map: &TileMap, cell| map.corner_px(cell) + map.tile_px / 2.0;
        center(target, self.cell(self.frame[0])) + (px - center(source, self.frame[0])) * self.signs()
    }

    fn flips(&self) -> u32 {
        (u32::from(self.mirrors.x) * Cell::FLIP_X) | (u32::from(self.mirrors.y) * Cell::FLIP_Y)
    }

    /// A picture stands on its cell's bottom-left corner, so one of another size must also move to be mirrored.
    fn kind(&self, kind: &TileKind, cell: Cell, tile_px: Vec2) -> TileKind {
        let moved = (tile_px - kind.flipped_size(cell)) * Vec2::new(1.0, -1.0) - kind.offset_px;
        let (offset_px, angle) =
            (Vec2::select(self.mirrors, moved, kind.offset_px), kind.angle * self.signs().element_product());
        TileKind { offset_px, angle, ..kind.clone() }
    }
}

/// The id in the target of each id of a source's layer, with and without a diagonal flip.
type Ids = FxHashMap<(u32, bool), u32>;

impl TileMap {
    /// Layers are matched by name, and made where there is none. Gives the index of each of the source's.
    /// A refusal changes no cell.
    pub fn stamp(&mut self, source: &Self, stamp: &Stamp) -> Result<Vec<usize>> {
        self.check_grid(source, stamp)?;
        let (block, n_old) = (stamp.block(stamp.frame), self.layers.len());
        let mut targets = Vec::new();
        for layer in &source.layers {
            let offset_px = layer.offset_px * stamp.signs();
            let is_twin = |old: &TileLayer| (&old.name, old.offset_px) == (&layer.name, offset_px);
            let twin = (0..n_old).find(|index| is_twin(&self.layers[*index]) && !targets.contains(index));
            targets.push(twin.unwrap_or(n_old + targets.iter().filter(|&&index| index >= n_old).count()));
        }
        let n_layers = targets.iter().map(|index| index + 1).fold(n_old, usize::max);
        if n_layers > MAX_LAYERS {
            return Err(error!(Limit, "a map has at most {MAX_LAYERS} layers"));
        }
        self.check_room(block, n_layers)?;
        let room = block_around(self.room, block);
        let prepared = self.prepare(source, stamp, &targets, room);
        self.renew();
        let ids = prepared.inspect_err(|_| self.layers.truncate(n_old))?;

        (self.room, self.cells) = (room, block_around(self.cells, block));
        if stamp.clears {
            (0..n_old).for_each(|index| self.fill(index, block, Cell::EMPTY));
        }
        for ((from, &index), ids) in source.layers.iter().zip(&targets).zip(&ids) {
            self.copy_layer(from, index, stamp, ids);
        }
        (0..n_layers).for_each(|index| self.autotile(index, [block[0] - 1, block[1] + 1]));
        source.backdrops.iter().for_each(|backdrop| self.copy_backdrop(source, backdrop, stamp));
        Ok(targets)
    }

    fn check_grid(&self, source: &Self, stamp: &Stamp) -> Result<()> {
        let is_alike = match (self.grid, source.grid) {
            (Grid::Isometric { .. }, Grid::Isometric { .. }) => true,
            (own, other) => own == other,
        };
        if !is_alike || self.tile_px != source.tile_px {
            let (own, other) = (self.tile_px, source.tile_px);
            return Err(error!(BadArgument, "a room needs the map's grid and tile size, {own}; its own is {other}"));
        }
        match self.grid {
            Grid::Square => Ok(()),
            _ if stamp.mirrors.any() => Err(error!(Unsupported, "only rooms on a square grid can be mirrored")),
            Grid::Staggered { axis, .. } if (stamp.at[axis] ^ stamp.frame[0][axis]) & 1 != 0 => {
                Err(error!(BadArgument, "a staggered room moves by an even number of lines"))
            }
            _ => Ok(()),
        }
    }

    /// All that can fail: the new layers, room in every plane, and the kinds.
    fn prepare(&mut self, source: &Self, stamp: &Stamp, targets: &[usize], room: [IVec2; 2]) -> Result<Vec<Ids>> {
        let mut all_ids = Vec::new();
        for (from, &index) in source.layers.iter().zip(targets) {
            if index == self.layers.len() {
                self.add_layer_like(source, from, stamp)?;
            }
            let mut ids = Ids::default();
            for (_, cell) in from.plies.iter().chain([&from.cells]).flat_map(Plane::tiles) {
                let key = (cell.id(), cell.has(Cell::FLIP_DIAGONAL));
                if let Some(kind) = source.kind(from, cell).filter(|_| !ids.contains_key(&key)) {
                    ids.insert(key, self.adopt(index, stamp.kind(kind, cell, self.tile_px), cell.id())?);
                }
            }
            let layer = &mut self.layers[index];
            if !from.plies.is_empty() && layer.terrains.is_empty() {
                if layer.plies.is_empty() {
                    layer.plies.push(layer.cells.clone());
                }
                layer.plies.resize(layer.plies.len().max(from.plies.len()), Plane::new([IVec2::ZERO; 2])?);
                for (ply, from) in layer.plies.iter_mut().zip(&from.plies) {
                    ply.grow(stamp.block(from.room()))?;
                }
            }
            all_ids.push(ids);
        }
        for layer in &mut self.layers {
            layer.plies.iter_mut().take(1).chain([&mut layer.cells]).try_for_each(|plane| plane.grow(room))?;
        }
        Ok(all_ids)
    }

    fn add_layer_like(&mut self, source: &Self, from: &TileLayer, stamp: &Stamp) -> Result<()> {
        let (kinds, cells) = (source.kinds_of(from), Plane::new([IVec2::ZERO; 2])?);
        let (plies, terrains, offset_px) = (Vec::new(), Vec::new(), from.offset_px * stamp.signs());
        let mut layer = TileLayer { cells, plies, terrains, offset_px, ..from.clone() };
        if let Some(twin) = self.layers.iter().find(|twin| self.kinds_of(twin).starts_with(kinds)) {
            (layer.first_kind, layer.n_kinds) = (twin.first_kind, twin.n_kinds);
        } else {
            self.check_n_kinds(kinds.len())?;
            layer.first_kind = self.kinds.len() as u32;
            self.kinds.extend_from_slice(kinds);
        }
        self.layers.push(layer);
        Ok(())
    }

    /// By id, from 0.
    pub fn kinds_of(&self, layer: &TileLayer) -> &[TileKind] {
        &self.kinds[layer.first_kind as usize..][..layer.n_kinds as usize]
    }

    /// The id of a kind in a layer. Rooms that share a tileset keep its ids.
    fn adopt(&mut self, index: usize, kind: TileKind, old_id: u32) -> Result<u32> {
        let kinds = self.kinds_of(&self.layers[index]);
        let mut ids = [old_id as usize].into_iter().chain((1..kinds.len()).rev().take(MAX_SEARCHED_KINDS));
        if let Some(id) = ids.find(|&id| kinds.get(id) == Some(&kind)) {
            return Ok(id as u32);
        }
        self.add_kinds(index, std::iter::once(kind))?;
        Ok(self.layers[index].n_kinds - 1)
    }

    fn copy_layer(&mut self, from: &TileLayer, index: usize, stamp: &Stamp, ids: &Ids) {
        let copy = |(at, cell): (IVec2, Cell)| {
            let id = ids.get(&(cell.id(), cell.has(Cell::FLIP_DIAGONAL)))?;
            Some((stamp.cell(at), Cell(cell.with_id(*id).0 ^ stamp.flips())))
        };
        // Later edits with the room's tiles collide as they did in the room.
        if from.solid != Solid::Nothing && from.collides {
            let new = ids.iter().filter(|((old_id, _), _)| from.solid.includes(*old_id)).map(|(_, &id)| id);
            self.layers[index].solid.add(new);
        }
        for (at, cell) in from.tiles().filter_map(copy) {
            let cell = self.cell(&self.layers[index], cell, cell.is_solid().then_some(true));
            let layer = &mut self.layers[index];
            layer.set(at, cell);
            for (depth, ply) in layer.plies.iter_mut().enumerate() {
                ply.set(at, if depth == 0 && from.plies.is_empty() { cell } else { Cell::EMPTY });
            }
        }
        let layer = &mut self.layers[index];
        if layer.terrains.is_empty() {
            for (ply, from) in layer.plies.iter_mut().zip(&from.plies) {
                from.tiles().filter_map(copy).for_each(|(at, cell)| ply.set(at, cell));
            }
        }
    }

    /// One that repeats or has parallax belongs to no place, so the map gets it once.
    fn copy_backdrop(&mut self, source: &Self, backdrop: &Backdrop, stamp: &Stamp) {
        let mut copy = backdrop.clone();
        if copy.parallax == Vec2::ONE && copy.repeats == [false; 2] {
            (copy.offset_px, copy.scale) = (stamp.point(source, self, copy.offset_px), copy.scale * stamp.signs());
        }
        if !self.backdrops.contains(&copy) {
            self.backdrops.push(copy);
        }
    }
}
