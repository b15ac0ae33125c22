//! Tilesets to kinds of tile. A kind's index is its gid.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{I64Vec2, Vec2};
use rustc_hash::FxHashMap;
use sente_kernel::nodes::Sprite;
use sente_kernel::tiles::{Grid, MAX_TILE_KINDS, TileFrame, TileKind, TileNotes};
use sente_kernel::{Result, error};
use serde_json::Value as Json;

use super::element::Element;
use super::{Import, properties};

/// Points of collision shapes and frames of animations, in one tile and in all of a map's tilesets.
const MAX_DETAILS: [usize; 2] = [1024, 1_000_000];

/// What a tile means besides its kind.
#[derive(Clone)]
pub struct Tile {
    /// Whether it collides in a layer that says nothing.
    pub is_shaped: bool,
    pub class: String,
    /// The point that a tile object gives as its position, as a fraction of its size.
    pub anchor: Vec2,
}

#[derive(Default)]
pub struct Tilesets {
    /// None where no tileset has that gid.
    pub by_gid: Vec<Option<Tile>>,
    /// Of those that are files, by game path.
    pub first_gids: FxHashMap<String, u32>,
    last_first_gid: u32,
    n_tiles: u64,
    n_details: usize,
}

impl Tilesets {
    pub fn next_gid(&self) -> u32 {
        self.last_first_gid + 1
    }

    #[inline]
    pub fn get(&self, gid: u32) -> Option<&Tile> {
        self.by_gid.get(gid as usize)?.as_ref()
    }

    fn spend(&mut self, n_in_tile: &mut usize, n_more: usize) -> Result<()> {
        (*n_in_tile, self.n_details) = (*n_in_tile + n_more, self.n_details + n_more);
        let [in_tile, in_all] = MAX_DETAILS;
        if *n_in_tile > in_tile || self.n_details > in_all {
            return Err(error!(Limit, "a tile has at most {in_tile} points and frames, and a map's tilesets {in_all}"));
        }
        Ok(())
    }
}

/// A tileset's one picture, cut into tiles.
struct Sheet {
    whole: Sprite,
    tile_px: I64Vec2,
    margin: i64,
    spacing: i64,
    n_columns: i64,
    n_tiles: u32,
}

struct Tileset<'a> {
    element: &'a Element,
    sheet: Option<Sheet>,
    offset_px: Vec2,
    /// Those that the file says something of.
    tiles: BTreeMap<u32, &'a Element>,
}

fn anchor(tileset: &Element, grid: Grid) -> Vec2 {
    let usual = if matches!(grid, Grid::Isometric { .. }) { "bottom" } else { "bottomleft" };
    let name = tileset.get("objectalignment").filter(|&name| name != "unspecified").unwrap_or(usual);
    let along = |low, high| 0.5 + (f32::from(name.contains(high)) - f32::from(name.contains(low))) / 2.0;
    Vec2::new(along("left", "right"), along("top", "bottom"))
}

impl Import<'_> {
    pub(super) fn add_tileset(&mut self, entry: &Element, first_gid: u32) -> Result<()> {
        let last_first_gid = std::mem::replace(&mut self.tilesets.last_first_gid, first_gid);
        if first_gid <= last_first_gid {
            return Err(error!(BadAsset, "firstgid must be above {last_first_gid}"));
        }
        let mut file = None;
        if let Some(reference) = entry.get("source") {
            let path = self.resolve(entry, reference)?;
            self.tilesets.first_gids.insert(path.clone(), first_gid);
            file = Some(self.open(path, "tileset")?);
        }
        let element = file.as_ref().unwrap_or(entry);
        let tileset = Tileset {
            element,
            sheet: self.sheet(element).map_err(|error| element.place(error))?,
            offset_px: element.child("tileoffset").map_or(Ok(Vec2::ZERO), |offset| offset.pair(["x", "y"], 0.0))?,
            tiles: element.all("tile").map(|tile| Ok((tile.whole("id")?, tile))).collect::<Result<_>>()?,
        };
        let n_in_sheet = tileset.sheet.as_ref().map_or(0, |sheet| sheet.n_tiles);
        let n_ids = tileset.tiles.keys().last().map_or(0, |&id| u64::from(id) + 1).max(n_in_sheet.into());
        self.tilesets.n_tiles += n_ids;
        if (n_ids + u64::from(first_gid)).max(self.tilesets.n_tiles) > MAX_TILE_KINDS.into() {
            return Err(error!(Limit, "a map's tilesets hold at most {MAX_TILE_KINDS} tiles, and gids stop there"));
        }
        // A tileset that has grown since the map was saved runs into the next one, which wins, as in Tiled.
        for len in [first_gid as usize, first_gid as usize + n_ids as usize] {
            self.map.kinds.resize(len, TileKind::blank(self.map.tile_px));
            self.tilesets.by_gid.resize(len, None);
        }
        let anchor = anchor(element, self.map.grid);
        for id in (0..n_in_sheet).chain(tileset.tiles.range(n_in_sheet..).map(|(&id, _)| id)) {
            let tile = tileset.tiles.get(&id).copied();
            let (kind, is_shaped) = self.kind(&tileset, id, tile).map_err(|mut error| {
                error.message = format!("tile {id} of tileset \"{:.80}\": {}", element.label(), error.message);
                tile.unwrap_or(element).place(error)
            })?;
            let class = tile.and_then(Element::class).unwrap_or_default().to_owned();
            self.map.kinds[(first_gid + id) as usize] = kind;
            self.tilesets.by_gid[(first_gid + id) as usize] = Some(Tile { is_shaped, class, anchor });
        }
        Ok(())
    }

    fn sheet(&mut self, tileset: &Element) -> Result<Option<Sheet>> {
        let whole = |name| tileset.whole::<u32>(name).map(i64::from);
        let (tile_px, margin, spacing) =
            (I64Vec2::new(whole("tilewidth")?, whole("tileheight")?), whole("margin")?, whole("spacing")?);
        let Some((picture, size)) = self.picture(tileset)? else { return Ok(None) };
        if tile_px.min_element() == 0 || margin > size.x as i64 {
            return Err(error!(BadAsset, "a tileset's tiles must be above 0 px, and its margin within its picture"));
        }
        // Old files leave the counts out.
        let fitting = (size.as_i64vec2() - margin + spacing).max(I64Vec2::ZERO) / (tile_px + spacing);
        let given = |name| Ok(Some(whole(name)?).filter(|&count| count > 0));
        let n_columns = given("columns")?.unwrap_or(fitting.x).max(1);
        let n_tiles = given("tilecount")?.unwrap_or(fitting.element_product()).min(u32::MAX.into()) as u32;
        Ok(Some(Sheet { whole: picture, tile_px, margin, spacing, n_columns, n_tiles }))
    }

    /// A tile's picture and the size that the file gives it.
    fn tile_picture(&mut self, tileset: &Tileset, id: u32) -> Result<Option<(Sprite, Vec2)>> {
        let tile = tileset.tiles.get(&id);
        let own = tile.map(|tile| self.picture(tile)).transpose()?.flatten();
        let (whole, corner, size) = match (tile.zip(own), &tileset.sheet) {
            (Some((tile, (whole, size))), _) => {
                let size = Vec2::new(tile.number("width", size.x)?, tile.number("height", size.y)?);
                (whole, tile.pair(["x", "y"], 0.0)?.as_i64vec2(), size.as_i64vec2())
            }
            (_, Some(sheet)) if id < sheet.n_tiles || tile.is_some() => {
                let cell = I64Vec2::new(i64::from(id) % sheet.n_columns, i64::from(id) / sheet.n_columns);
                (sheet.whole, cell * (sheet.tile_px + sheet.spacing) + sheet.margin, sheet.tile_px)
            }
            _ => return Ok(None),
        };
        Ok(Some((self.pictures.cut(whole, corner, size), size.as_vec2().max(Vec2::ONE))))
    }

    /// Also says whether it collides unasked. Without shapes it collides, if asked to, as its picture; on a grid that
    /// is not square, where pictures stand up from their cells, as its cell.
    fn kind(&mut self, tileset: &Tileset, id: u32, tile: Option<&Element>) -> Result<(TileKind, bool)> {
        let (picture, tile_px) = (self.tile_picture(tileset, id)?, self.map.tile_px);
        let mut kind = TileKind::full(picture.map_or(tile_px, |(_, size)| size));
        kind.offset_px = tileset.offset_px;
        kind.frames.extend(picture.map(|(sprite, _)| TileFrame { sprite, duration_ms: 0.0 }));
        let has_shapes = tile.map_or(Ok(false), |tile| self.add_details(&mut kind, tileset, tile))?;
        if tileset.element.get("tilerendersize") == Some("grid") {
            fit_to_cell(&mut kind, tile_px, tileset.element.get("fillmode") != Some("preserve-aspect-fit"));
        }
        if !has_shapes && self.map.grid != Grid::Square {
            let corner = Vec2::Y * (kind.size_px.y - tile_px.y) - kind.offset_px;
            kind.outlines = vec![self.map.cell_outline().iter().map(|&point| corner + point).collect()];
        }
        let is_shaped = has_shapes || kind.is_one_way || kind.is_sensor;
        Ok((kind, is_shaped))
    }

    /// Gives whether the tile has collision shapes.
    fn add_details(&mut self, kind: &mut TileKind, tileset: &Tileset, tile: &Element) -> Result<bool> {
        let mut n_details = 0;
        for (index, frame) in tile.all("animation").flat_map(|list| list.all("frame")).enumerate() {
            self.tilesets.spend(&mut n_details, 1)?;
            let id = frame.whole("tileid")?;
            let missing = || error!(BadAsset, "its animation shows tile {id}, which does not exist");
            let (sprite, _) = self.tile_picture(tileset, id)?.ok_or_else(missing)?;
            kind.frames.truncate(index);
            kind.frames.push(TileFrame { sprite, duration_ms: frame.number("duration", 0.0)?.max(1.0) });
        }

        let (mut outlines, mut shadow) = (Vec::new(), Vec::new());
        for element in tile.all("objectgroup").flat_map(|group| group.all("object")) {
            let object = self.object(element)?;
            let (origin, rotation) = object.pose()?;
            let parts = object.shape()?.outlines(|point| origin + rotation.apply(point))?;
            self.tilesets.spend(&mut n_details, parts.iter().map(|part| part.len()).sum::<usize>().max(1))?;
            let is_shadow = object.elements().find_map(Element::class) == Some("occluder");
            if is_shadow { &mut shadow } else { &mut outlines }.extend(parts);
        }
        let has_shapes = !outlines.is_empty();
        if has_shapes {
            kind.outlines = outlines;
        }
        kind.shadow = Some(shadow).filter(|shadow| !shadow.is_empty());

        let properties = properties::of(tile)?;
        let flag = |name| properties::flag(&properties, name);
        kind.is_solid = flag("solid")?;
        kind.is_one_way = flag("oneWay")?.unwrap_or(false);
        kind.is_sensor = flag("sensor")?.unwrap_or(false);
        kind.occludes = flag("occluder")?.unwrap_or(true);
        let tags: Vec<_> = tile.class().map(str::to_owned).into_iter().chain(properties::tags(&properties)).collect();
        if !tags.is_empty() || !properties.is_empty() {
            kind.notes = Some(Arc::new(TileNotes { tags, properties_json: Json::from(properties).to_string() }));
        }
        Ok(has_shapes)
    }
}

fn fit_to_cell(kind: &mut TileKind, tile_px: Vec2, stretches: bool) {
    let stretch = tile_px / kind.size_px;
    let scale = if stretches { stretch } else { Vec2::splat(stretch.min_element()) };
    kind.size_px *= scale;
    kind.offset_px = kind.offset_px * scale + (tile_px - kind.size_px) * Vec2::new(0.5, -0.5);
    kind.outlines.iter_mut().chain(kind.shadow.iter_mut().flatten()).flatten().for_each(|point| *point *= scale);
}
