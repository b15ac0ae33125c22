//! Imports Tiled's `.tmx` maps. A cell's id is its gid, and the file's pixel (0, 0) is the map's.
//!
//! Invariant: time and memory stay in proportion to the files' size or to a stated limit, whatever they declare.

mod cells;
mod layers;
mod objects;
mod properties;
mod screen;
mod shapes;
mod source;
mod tilesets;

use glam::{IVec2, UVec2, Vec2};
use rustc_hash::{FxHashMap, FxHashSet};
use sente_kernel::nodes::Sprite;
use sente_kernel::tiles::{Revision, Solid, TileKind, TileMap};
use sente_kernel::{Color, Error, Result, error};

use self::cells::Block;
use self::layers::Inherited;
use self::source::Mark;
use self::tilesets::Kinds;
use crate::{Assets, Images};

pub const MAX_LAYERS: usize = 1024;
/// Ids of tiles stay below this.
pub const MAX_TILE_KINDS: u32 = 500_000;
/// Objects repeat what their template, tile and layer say, so they can far outgrow the file.
const MAX_COPIED_BYTES: usize = 64 << 20;
const MAX_LISTED_ERRORS: usize = 20;

pub struct ImportedMap {
    /// Its `cells` are the bounds of the tiles.
    pub map: TileMap,
    /// The cells that the file covers, with a tile or not. Every layer can hold them.
    pub room: [IVec2; 2],
    /// An array of the objects of all layers, in the file's order.
    pub objects_json: String,
    /// The map's own custom properties.
    pub properties_json: String,
    /// Pictures that did not load, for which the map shows the placeholder.
    pub errors: Vec<Error>,
    pub warnings: Vec<Error>,
}

struct Import<'a> {
    assets: &'a mut Assets,
    out: ImportedMap,
    root: Mark,
    tile_px: Vec2,
    first_gids: Vec<u32>,
    last_first_gid: u32,
    blocks: std::vec::IntoIter<Vec<Block>>,
    image_marks: FxHashMap<String, Mark>,
    failed_images: FxHashSet<String>,
    /// By gid.
    is_known: Vec<bool>,
    shaped: Solid,
    bounds: Option<[IVec2; 2]>,
}

impl Assets {
    /// Reads a Tiled map, with its tilesets, templates and pictures.
    pub fn tiled_map(&mut self, path: &str) -> Result<ImportedMap> {
        let (file, mut survey) = source::parse(&self.files, &self.files.resolve("", path)?)?;
        let root = survey.root.expect("the screening has seen the <map> that was parsed");
        let tile_px = UVec2::new(file.tile_width, file.tile_height).as_vec2();
        if tile_px.min_element() == 0.0 {
            return Err(root.place(error!(BadAsset, "tilewidth and tileheight must be above 0")));
        }
        if file.infinite() {
            survey.blocks.iter_mut().for_each(|blocks| blocks.retain(|block| block.is_chunk || !block.is_blank()));
        }
        let room = layers::room(&survey.blocks, tile_px)?;
        let map = TileMap {
            tile_px,
            cells: room,
            kinds: Vec::new(),
            layers: Vec::new(),
            backdrops: Vec::new(),
            parallax_origin_px: Vec2::new(file.parallax_origin_x, file.parallax_origin_y),
            occludes: false,
            revision: Revision::default(),
        };
        let properties_json = serde_json::Value::from(properties::to_json(&file.properties)).to_string();
        let out = ImportedMap {
            map,
            room,
            objects_json: "[".into(),
            properties_json,
            errors: Vec::new(),
            warnings: Vec::new(),
        };
        let mut import = Import {
            assets: self,
            out,
            root,
            tile_px,
            first_gids: survey.first_gids.iter().map(|&(gid, _)| gid).collect(),
            last_first_gid: 0,
            blocks: survey.blocks.into_iter(),
            image_marks: survey.images,
            failed_images: FxHashSet::default(),
            is_known: Vec::new(),
            shaped: Solid::Nothing,
            bounds: None,
        };
        import.add_tilesets(&file, &survey.first_gids)?;
        import.add_layers(file.layers(), Inherited::ROOT).map_err(|error| import.root.place(error))?;
        import.out.objects_json.push(']');
        import.out.map.cells = import.bounds.unwrap_or(room);
        Ok(import.out)
    }
}

impl Import<'_> {
    fn add_tilesets(&mut self, file: &tiled::Map, first_gids: &[(u32, Mark)]) -> Result<()> {
        let (mut kinds, mut n_tiles) = (Kinds::default(), 0);
        for (tileset, (first_gid, mark)) in file.tilesets().iter().zip(first_gids) {
            n_tiles += tileset.tiles().len();
            if n_tiles > MAX_TILE_KINDS as usize {
                return Err(mark.place(error!(Limit, "a map's tilesets hold at most {MAX_TILE_KINDS} tiles")));
            }
            self.add_tileset(&mut kinds, tileset, *first_gid, mark)?;
        }
        self.is_known = kinds.by_gid.iter().map(Option::is_some).collect();
        self.shaped = if kinds.shaped.is_empty() { Solid::Nothing } else { Solid::of_ids(kinds.shaped) };
        let gap = TileKind { outlines: Vec::new(), ..TileKind::full(self.tile_px) };
        self.out.map.kinds = kinds.by_gid.into_iter().map(|kind| kind.unwrap_or_else(|| gap.clone())).collect();
        Ok(())
    }

    /// The placeholder if it does not load, with one error however often it is named.
    fn picture(&mut self, image: &tiled::Image) -> Sprite {
        let Assets { files, images, .. } = &mut *self.assets;
        let path = files.resolve("", &image.source.to_string_lossy()).unwrap_or_default();
        let clear = image.transparent_colour.map(|color| Color([color.red, color.green, color.blue, 255]));
        let mut id = Images::PLACEHOLDER;
        if !self.failed_images.contains(&path) {
            match images.load_keyed(files, &path, clear) {
                Ok(loaded) => id = loaded,
                Err(error) => {
                    let is_listed = self.out.errors.len() < MAX_LISTED_ERRORS;
                    let mark = self.image_marks.get(&path).unwrap_or(&self.root);
                    self.out.errors.extend(is_listed.then(|| mark.place(error)));
                    self.failed_images.insert(path);
                }
            }
        }
        images.sprite(id)
    }
}
