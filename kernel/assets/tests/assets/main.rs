//! Each test writes a small game folder of its own.

mod bad_maps;
mod files;
mod images;
mod ldtk;
mod maps;
mod shapes;

use std::io::{Cursor, Write};

use base64::Engine;
use sente_assets::{Assets, Files, ImportedMap};
use sente_kernel::{Error, Result};

struct Game {
    /// Holds the game's folder, `game`.
    outer: tempfile::TempDir,
    assets: Assets,
}

impl Game {
    fn new() -> Self {
        let outer = tempfile::tempdir().unwrap();
        std::fs::create_dir(outer.path().join("game")).unwrap();
        let game = Self { assets: Assets::new(Files::new(&outer.path().join("game"), None).unwrap()), outer };
        game.write("tiles.png", png(64, 32));
        game
    }

    fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.outer.path().join("game").join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }

    fn load(&mut self, text: &str) -> Result<ImportedMap> {
        self.write("level.tmx", text);
        self.assets.import_map("level.tmx", None)
    }

    fn refusal(&mut self, text: &str) -> Error {
        self.load(text).err().expect("the map is refused")
    }
}

/// Magenta at the top left, and grey elsewhere.
fn picture(width: u32, height: u32, format: image::ImageFormat) -> Vec<u8> {
    let color = |x, y| image::Rgb(if x + y == 0 { [255, 0, 255] } else { [90; 3] });
    let mut bytes = Cursor::new(Vec::new());
    image::RgbImage::from_fn(width, height, color).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn png(width: u32, height: u32) -> Vec<u8> {
    picture(width, height, image::ImageFormat::Png)
}

/// Eight tiles of 16 px from gid 1, on one line.
fn tileset(tiles: &str) -> String {
    let image = r#"<image source="tiles.png" width="64" height="32"/>"#;
    format!(
        r#"<tileset firstgid="1" name="t" tilewidth="16" tileheight="16" tilecount="8" columns="4">{image}{tiles}</tileset>"#
    )
}

/// The tilesets are line 2, and the layers start on line 3.
fn map(attributes: &str, tilesets: &str, layers: &str) -> String {
    let usual = r#"version="1.10" orientation="orthogonal" width="3" height="2" tilewidth="16" tileheight="16""#;
    format!("<map {usual} {attributes}>\n{tilesets}\n{layers}\n</map>")
}

fn layer(data: &str) -> String {
    format!(r#"<layer name="ground" width="3" height="2">{data}</layer>"#)
}

fn csv(cells: &str) -> String {
    layer(&format!(r#"<data encoding="csv">{cells}</data>"#))
}

fn packed(compression: &str, gids: &[u32]) -> String {
    let bytes: Vec<u8> = gids.iter().flat_map(|gid| gid.to_le_bytes()).collect();
    let (mut packed, level) = (Vec::new(), flate2::Compression::fast());
    match compression {
        "zlib" => flate2::write::ZlibEncoder::new(&mut packed, level).write_all(&bytes).unwrap(),
        "gzip" => flate2::write::GzEncoder::new(&mut packed, level).write_all(&bytes).unwrap(),
        "zstd" => packed = zstd::bulk::compress(&bytes, 1).unwrap(),
        _ => packed = bytes,
    }
    let text = base64::prelude::BASE64_STANDARD.encode(packed);
    layer(&format!("<data encoding=\"base64\" compression=\"{compression}\">\n {text}\n</data>"))
}

fn place(error: &Error) -> (&str, u32) {
    error.place.as_ref().map(|place| (place.file.as_str(), place.line)).unwrap_or_else(|| panic!("no place: {error}"))
}
