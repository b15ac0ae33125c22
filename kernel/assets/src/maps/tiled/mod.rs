//! Tiled's maps, in XML or JSON. A cell's id is its gid, and the file's pixel (0, 0) is the map's.

mod cells;
mod element;
mod json;
mod layers;
mod objects;
mod properties;
mod shapes;
mod templates;
mod tilesets;
mod xml;

use std::rc::Rc;

use glam::{IVec2, Vec2};
use rustc_hash::FxHashMap;
use sente_kernel::nodes::Sprite;
use sente_kernel::tiles::{Grid, TileKind, TileMap};
use sente_kernel::{Error, Result, error};
use serde_json::json;

use self::element::{Element, Reader};
use self::layers::Inherited;
use self::objects::Decals;
use self::properties::Properties;
use self::tilesets::Tilesets;
use super::pictures::Pictures;
use super::{ImportedMap, MapObject};
use crate::Assets;

struct Import<'a> {
    pictures: Pictures<'a>,
    reader: Reader,
    map: TileMap,
    is_infinite: bool,
    is_hexagonal: bool,
    tilesets: Tilesets,
    /// By game path.
    templates: FxHashMap<String, Rc<Element>>,
    objects: Vec<MapObject>,
    /// What objects have taken from their templates, tiles and layers, by which they can far outgrow the file.
    n_copied_bytes: usize,
    decals: Vec<Decals>,
    /// By the layer's name.
    layer_properties: Properties,
    /// Around the tiles.
    bounds: [IVec2; 2],
    warnings: Vec<Error>,
}

pub fn import(assets: &mut Assets, path: String, text: String) -> Result<ImportedMap> {
    let mut reader = Reader::default();
    let root = reader.read(path, text, "map")?;
    convert(assets, reader, &root).map_err(|error| root.place(error))
}

fn convert(assets: &mut Assets, reader: Reader, root: &Element) -> Result<ImportedMap> {
    let mut import = Import {
        pictures: Pictures::new(assets),
        reader,
        map: empty_map(root)?,
        is_infinite: root.flag("infinite", false)?,
        is_hexagonal: root.get("orientation") == Some("hexagonal"),
        tilesets: Tilesets::default(),
        templates: FxHashMap::default(),
        objects: Vec::new(),
        n_copied_bytes: 0,
        decals: Vec::new(),
        layer_properties: Properties::new(),
        bounds: [IVec2::ZERO; 2],
        warnings: Vec::new(),
    };
    import.measure(root)?;
    for tileset in root.all("tileset") {
        import.add_tileset(tileset, tileset.whole("firstgid")?).map_err(|error| tileset.place(error))?;
    }
    import.add_layers(root, Inherited::ROOT)?;
    import.add_decal_layers()?;

    let Import { mut map, bounds, .. } = import;
    map.cells = if bounds[0] == bounds[1] { map.room } else { bounds };
    let info = json!({
        "class": root.get("class").unwrap_or_default(),
        "background": root.color("backgroundcolor")?.map(|color| color.to_string()),
        "properties": properties::of(root)?,
        "layers": import.layer_properties,
    });
    let frame = if import.is_infinite { map.cells } else { map.room };
    Ok(ImportedMap {
        map,
        frame,
        objects: import.objects,
        info,
        errors: import.pictures.errors,
        warnings: import.warnings,
    })
}

fn empty_map(root: &Element) -> Result<TileMap> {
    let mut tile_px = root.pair(["tilewidth", "tileheight"], 0.0)?;
    let grid = match root.get("orientation").unwrap_or("orthogonal") {
        "orthogonal" => Grid::Square,
        "isometric" => Grid::Isometric { top_x_px: (root.number("height", 0.0)? * tile_px.x / 2.0).floor() },
        orientation @ ("staggered" | "hexagonal") => {
            let axis = usize::from(root.get("staggeraxis") != Some("x"));
            let side_px = if orientation == "hexagonal" { root.number("hexsidelength", 0.0)? } else { 0.0 };
            if !(0.0..=tile_px[axis]).contains(&side_px) {
                return Err(error!(BadAsset, "hexsidelength must be between 0 and the side of a tile"));
            }
            // Tiled halves in whole pixels.
            let side = Vec2::AXES[axis] * side_px;
            tile_px = ((tile_px - side) / 2.0).floor() * 2.0 + side;
            Grid::Staggered { axis, shifts_even: root.get("staggerindex") == Some("even"), side_px }
        }
        other => return Err(error!(Unsupported, "{other:.40} maps are not read")),
    };
    if tile_px.min_element() < 1.0 {
        return Err(error!(BadAsset, "tilewidth and tileheight must be above 0"));
    }
    let order = root.get("renderorder").filter(|_| grid == Grid::Square).unwrap_or_default();
    Ok(TileMap {
        grid,
        draws_backwards: [order.starts_with("left"), order.ends_with("up")],
        parallax_origin_px: root.pair(["parallaxoriginx", "parallaxoriginy"], 0.0)?,
        kinds: vec![TileKind::blank(tile_px)],
        ..TileMap::new(tile_px, [IVec2::ZERO; 2])
    })
}

impl Import<'_> {
    /// The game path of a file that an element names.
    fn resolve(&self, from: &Element, reference: &str) -> Result<String> {
        self.pictures.assets.files.resolve(&from.source.path, reference).map_err(|error| from.place(error))
    }

    fn open(&mut self, path: String, root: &str) -> Result<Element> {
        let text = self.pictures.assets.files.read_text(&path)?;
        self.reader.read(path, text, root)
    }

    /// The picture of a tileset, tile or layer, and the size that the file gives it if it did not load.
    fn picture(&mut self, owner: &Element) -> Result<Option<(Sprite, Vec2)>> {
        let Some(image) = owner.child("image") else { return Ok(None) };
        let path = match image.get("source") {
            Some("") => return Ok(None),
            Some(reference) => self.resolve(image, reference)?,
            None => return Err(image.place(error!(Unsupported, "embedded pictures are not read; save it as a file"))),
        };
        let sprite = self.pictures.load(&path, image.color("trans")?, |error| image.place(error));
        let (own, declared) = (Vec2::from(sprite.size.map(f32::from)), image.pair(["width", "height"], 0.0)?);
        let is_missing = sprite.image == crate::Images::PLACEHOLDER;
        Ok(Some((sprite, if is_missing && declared.min_element() > 0.0 { declared } else { own })))
    }
}
