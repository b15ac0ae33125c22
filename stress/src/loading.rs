//! The files of the `loading` fixture, which are too large to keep.

use std::fmt::Write;
use std::path::Path;

use xxhash_rust::xxh3::xxh3_64;

use crate::Result;

const N_IMAGES: u32 = 13;
const IMAGE_SIDE_PX: u32 = 2048;
const MAP_SIDE: u32 = 2000;

fn noise(x: u32, y: u32) -> u8 {
    xxh3_64(&(u64::from(x) << 32 | u64::from(y)).to_le_bytes()) as u8
}

pub fn write_files(folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder)?;
    // Grain and partial alpha, so that neither unpacking nor premultiplying has it easy.
    let pixel = |x, y| image::Rgba([x as u8, y as u8, noise(x, y) / 8, 128 + (x + y) as u8 / 2]);
    image::RgbaImage::from_fn(IMAGE_SIDE_PX, IMAGE_SIDE_PX, pixel).save(folder.join("0.png"))?;
    for index in 1..N_IMAGES {
        std::fs::copy(folder.join("0.png"), folder.join(format!("{index}.png")))?;
    }
    image::RgbaImage::from_fn(64, 16, pixel).save(folder.join("tiles.png"))?;

    let size = format!(r#"width="{MAP_SIDE}" height="{MAP_SIDE}""#);
    let mut map = format!(
        r#"<map version="1.10" orientation="orthogonal" {size} tilewidth="16" tileheight="16">
        <tileset firstgid="1" name="t" tilewidth="16" tileheight="16" tilecount="4" columns="4">
        <image source="tiles.png" width="64" height="16"/>
        <tile id="3"><objectgroup><object id="1" x="0" y="0" width="16" height="16"/></objectgroup></tile></tileset>
        <layer name="ground" {size}><data encoding="csv">1"#
    );
    for cell in 1..MAP_SIDE * MAP_SIDE {
        write!(map, ",{}", 1 + noise(cell, 0) % 4)?;
    }
    Ok(std::fs::write(folder.join("map.tmx"), map + "</data></layer></map>")?)
}
