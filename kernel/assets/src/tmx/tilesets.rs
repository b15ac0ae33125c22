//! Tilesets to kinds of tile. A kind's index is its gid.

use glam::{I64Vec2, UVec2, Vec2};
use sente_kernel::nodes::Sprite;
use sente_kernel::tiles::{TileFrame, TileKind};
use sente_kernel::{Result, error};
use tiled::{FillMode, TileData, TileRenderSize, Tileset};

use super::source::Mark;
use super::{Import, MAX_TILE_KINDS, properties, shapes};
use crate::Images;

/// Points of collision shapes and frames of animations, in one tile and in all of a map's tilesets.
const MAX_DETAILS: [usize; 2] = [1024, 1_000_000];

#[derive(Default)]
pub struct Kinds {
    /// None where no tileset has that gid.
    pub by_gid: Vec<Option<TileKind>>,
    /// The gids of the tiles that have collision shapes.
    pub shaped: Vec<u32>,
    n_details: usize,
}

/// A rectangle of a picture, or None if it does not lie inside.
fn cut(whole: Sprite, corner: I64Vec2, size: I64Vec2) -> Option<Sprite> {
    let fits = corner.min_element() >= 0
        && size.min_element() > 0
        && (corner + size).cmple(whole.size.map(i64::from).into()).all();
    fits.then(|| Sprite { image: whole.image, corner: corner.as_u16vec2().into(), size: size.as_u16vec2().into() })
}

impl Import<'_> {
    pub(super) fn add_tileset(
        &mut self,
        kinds: &mut Kinds,
        tileset: &Tileset,
        first_gid: u32,
        mark: &Mark,
    ) -> Result<()> {
        let mut tiles: Vec<_> = tileset.tiles().collect();
        tiles.sort_unstable_by_key(|&(id, _)| id);
        let end = tiles.last().map_or(0, |&(id, _)| u64::from(id) + 1) + u64::from(first_gid);
        if end > MAX_TILE_KINDS.into() {
            return Err(mark.place(error!(
                Limit,
                "gids stop below {MAX_TILE_KINDS}, but this tileset reaches {}",
                end - 1
            )));
        }
        // A tileset that has grown since the map was saved runs into the next one, which wins, as in Tiled.
        let last_first_gid = std::mem::replace(&mut self.last_first_gid, first_gid);
        if first_gid <= last_first_gid {
            return Err(mark.place(error!(BadAsset, "firstgid must be above {last_first_gid}")));
        }
        kinds.by_gid.resize(first_gid as usize, None);
        kinds.by_gid.resize(end as usize, None);
        kinds.shaped.truncate(kinds.shaped.partition_point(|&gid| gid < first_gid));

        let sheet = tileset.image.as_ref().map(|image| self.picture(image));
        for (id, tile) in tiles {
            let (kind, is_shaped) =
                self.kind(tileset, sheet, id, &tile, &mut kinds.n_details).map_err(|mut error| {
                    error.message = format!("tile {id} of tileset \"{}\": {}", tileset.name, error.message);
                    error.at(self.assets.files.resolve("", &tileset.source.to_string_lossy()).unwrap_or_default(), 0, 0)
                })?;
            kinds.shaped.extend(is_shaped.then_some(first_gid + id));
            kinds.by_gid[(first_gid + id) as usize] = Some(kind);
        }
        Ok(())
    }

    /// A tile's picture and the size that the file gives it. `sheet` is the tileset's own picture, if it has one.
    fn tile_picture(&mut self, tileset: &Tileset, sheet: Option<Sprite>, id: u32) -> Option<(Sprite, Vec2)> {
        let tile = tileset.get_tile(id)?;
        let (whole, corner, size) = match (sheet, &tile.image, tile.image_rect) {
            (_, Some(image), Some(rect)) => (
                self.picture(image),
                I64Vec2::new(rect.x.into(), rect.y.into()),
                I64Vec2::new(rect.width.into(), rect.height.into()),
            ),
            (Some(sheet), ..) => {
                let size = UVec2::new(tileset.tile_width, tileset.tile_height).as_i64vec2();
                let cell = UVec2::new(id % tileset.columns.max(1), id / tileset.columns.max(1)).as_i64vec2();
                (sheet, cell * (size + i64::from(tileset.spacing)) + i64::from(tileset.margin), size)
            }
            _ => return None,
        };
        let sprite = cut(whole, corner, size).filter(|_| whole.image != Images::PLACEHOLDER);
        Some((sprite.unwrap_or(self.assets.images.sprite(Images::PLACEHOLDER)), size.as_vec2().max(Vec2::ONE)))
    }

    /// Also says whether the file gives it collision shapes. Without them it collides, if asked to, as its picture.
    fn kind(
        &mut self,
        tileset: &Tileset,
        sheet: Option<Sprite>,
        id: u32,
        tile: &TileData,
        n_details: &mut usize,
    ) -> Result<(TileKind, bool)> {
        let picture = self.tile_picture(tileset, sheet, id);
        let mut kind = TileKind::full(picture.map_or(self.tile_px, |(_, size)| size));
        kind.offset_px = Vec2::new(tileset.offset_x as f32, tileset.offset_y as f32);

        let animation = tile.animation.as_deref().unwrap_or_default();
        let mut n_here = 0;
        let mut spend = |n: usize| {
            (n_here, *n_details) = (n_here + n, *n_details + n);
            let [in_tile, in_all] = MAX_DETAILS;
            let error =
                || error!(Limit, "a tile has at most {in_tile} points and frames, and a map's tilesets {in_all}");
            if n_here > in_tile || *n_details > in_all { Err(error()) } else { Ok(()) }
        };
        spend(animation.len())?;
        for frame in animation {
            let missing = || error!(BadAsset, "its animation shows tile {}, which does not exist", frame.tile_id);
            let (sprite, _) = self.tile_picture(tileset, sheet, frame.tile_id).ok_or_else(missing)?;
            kind.frames.push(TileFrame { sprite, duration_ms: frame.duration.max(1) as f32 });
        }
        if animation.is_empty() {
            kind.frames.extend(picture.map(|(sprite, _)| TileFrame { sprite, duration_ms: 0.0 }));
        }

        let mut outlines = Vec::new();
        for object in tile.collision.iter().flat_map(|layer| layer.object_data()) {
            let parts = shapes::outlines(object)?;
            spend(parts.iter().map(|part| part.len()).sum::<usize>().max(1))?;
            outlines.extend(parts);
        }
        let is_shaped = !outlines.is_empty();
        if is_shaped {
            kind.outlines = outlines;
        }
        if tileset.tile_render_size == TileRenderSize::Grid {
            fit_to_cell(&mut kind, self.tile_px, tileset.fill_mode);
        }

        let flag = |name| properties::flag(&tile.properties, name);
        kind.is_solid = flag("solid")?;
        kind.is_one_way = flag("oneWay")?.unwrap_or(false);
        kind.is_sensor = flag("sensor")?.unwrap_or(false);
        kind.occludes = flag("occluder")?.unwrap_or(true);
        let collides = is_shaped || kind.is_one_way || kind.is_sensor;
        Ok((kind, collides))
    }
}

fn fit_to_cell(kind: &mut TileKind, tile_px: Vec2, mode: FillMode) {
    let stretch = tile_px / kind.size_px;
    let scale = if mode == FillMode::Stretch { stretch } else { Vec2::splat(stretch.min_element()) };
    kind.size_px *= scale;
    kind.offset_px = kind.offset_px * scale + (tile_px - kind.size_px) * Vec2::new(0.5, -0.5);
    kind.outlines.iter_mut().flatten().for_each(|point| *point *= scale);
}
