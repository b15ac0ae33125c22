//! Imports Tiled's and LDtk's maps. Importing touches nothing but these assets, so it can run on any thread.
//!
//! Invariant: time and memory stay in proportion to the files' size or to a stated limit, whatever they declare.

mod ldtk;
mod object;
mod pictures;
mod tiled;

use glam::IVec2;
use sente_kernel::nodes::ImageId;
use sente_kernel::tiles::TileMap;
use sente_kernel::{Code, Error, Result, error};
use serde_json::Value as Json;

pub use self::object::{Decal, MapObject, MapPoint};
use crate::Assets;

#[derive(Clone)]
pub struct ImportedMap {
    /// Its `cells` are the bounds of the tiles.
    pub map: TileMap,
    /// The cells that the file says it covers, with a tile or not.
    pub frame: [IVec2; 2],
    /// Of all layers, in the file's order.
    pub objects: Vec<MapObject>,
    /// What `map.info()` gives.
    pub info: Json,
    /// Pictures that did not load, for which the map shows the placeholder.
    pub errors: Vec<Error>,
    pub warnings: Vec<Error>,
}

impl ImportedMap {
    /// For a map whose pictures move to other assets.
    pub fn remap_images(&mut self, new_id: impl Fn(ImageId) -> ImageId) {
        let frames = self.map.kinds.iter_mut().flat_map(|kind| &mut kind.frames).map(|frame| &mut frame.sprite);
        let backdrops = self.map.backdrops.iter_mut().map(|backdrop| &mut backdrop.sprite);
        frames.chain(backdrops).for_each(|sprite| sprite.image = new_id(sprite.image));
    }
}

impl Assets {
    /// Reads a map with its tilesets, templates and pictures. Its text says what format it has, not its name.
    /// `level` is for LDtk: a level's name, iid or index, `*` for all, and `World/` before any of those.
    pub fn import_map(&mut self, path: &str, level: Option<&str>) -> Result<ImportedMap> {
        let path = self.files.resolve("", path)?;
        let text = self.files.read_text(&path)?;
        let mut imported = match level {
            _ if is_ldtk(&text) => ldtk::import(self, &path, &text, level)?,
            None => tiled::import(self, path, text)?,
            Some(_) => return Err(error!(BadArgument, "level and world are for LDtk files, and {path} is not one")),
        };
        imported.map.renew();
        Ok(imported)
    }

    /// Imports each level of a project, and gives its errors and warnings, or why it was refused.
    pub fn check_ldtk(&mut self, path: &str) -> Result<Vec<Result<[Vec<Error>; 2]>>> {
        let path = self.files.resolve("", path)?;
        let text = self.files.read_text(&path)?;
        ldtk::import_each(self, &path, &text, |map| [map.errors, map.warnings])
    }

    /// What `$.tilemap.levels` gives.
    pub fn ldtk_levels(&self, path: &str) -> Result<Json> {
        let path = self.files.resolve("", path)?;
        ldtk::list_levels(&path, &self.files.read_text(&path)?)
    }
}

/// Whether a file's text is a project or a level of LDtk's.
pub fn is_ldtk(text: &str) -> bool {
    text.trim_start().starts_with('{') && ["\"jsonVersion\"", "\"layerInstances\""].iter().any(|key| text.contains(key))
}

fn json_error(path: &str, cause: &serde_json::Error) -> Error {
    let (line, column, message) = (cause.line(), cause.column(), cause.to_string());
    let message = message.trim_end_matches(&format!(" at line {line} column {column}"));
    Error::new(Code::BadAsset, format!("{message:.300}")).at(path, line as u32, column as u32)
}

/// Says which part of the file an error is in.
fn within(part: &str, name: &str, mut error: Error) -> Error {
    error.message = format!("{part} \"{name:.80}\": {}", error.message);
    error
}
