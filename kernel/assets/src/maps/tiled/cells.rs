//! Unpacks a layer's cells. Nothing inflates past the size that its layer or chunk declares.

use std::borrow::Cow;
use std::io::Read;

use base64::Engine;
use glam::IVec2;
use sente_kernel::limits::MAX_MAGNITUDE;
use sente_kernel::{Result, error};

use super::element::Element;

/// The cells of a finite layer, or of one chunk of an infinite one, still packed.
pub struct Block<'a> {
    pub first: IVec2,
    pub size: IVec2,
    /// Says how they are packed.
    data: &'a Element,
    pub holder: &'a Element,
}

/// An infinite layer has cells in its chunks only, and may have none.
pub fn blocks(layer: &Element, is_infinite: bool) -> Result<Vec<Block<'_>>> {
    let Some(data) = layer.child("data") else { return Ok(Vec::new()) };
    let block = |sized: &Element, first, holder| {
        let side = |name| Ok(sized.whole::<u32>(name)?.min(MAX_MAGNITUDE as u32) as i32);
        Ok(Block { first, size: IVec2::new(side("width")?, side("height")?), data, holder })
    };
    let is_blank = data.gids.is_empty() && data.text.trim().is_empty();
    if data.children.is_empty() && !(is_infinite && is_blank) {
        return Ok(vec![block(layer, IVec2::ZERO, data)?]);
    }
    data.all("chunk").map(|chunk| block(chunk, chunk.pair(["x", "y"], 0.0)?.as_ivec2(), chunk)).collect()
}

impl Block<'_> {
    pub fn n_cells(&self) -> u64 {
        self.size.as_u64vec2().element_product()
    }

    /// Gids with their flags, row by row. The caller has checked [`n_cells`](Self::n_cells) against the limit.
    pub fn unpack(&self) -> Result<Cow<'_, [u32]>> {
        let (n_cells, text) = (self.n_cells() as usize, self.holder.text.trim_ascii().as_bytes());
        let [encoding, compression] = ["encoding", "compression"].map(|name| self.data.get(name).unwrap_or_default());
        let gids: Cow<[u32]> = match (encoding, compression) {
            ("" | "csv", "") if text.is_empty() => Cow::Borrowed(&self.holder.gids),
            ("csv", "") => {
                let listed = text.strip_suffix(b",").unwrap_or(text).split(|&byte| byte == b',');
                listed.take(n_cells + 1).map(parse_gid).collect::<Result<_>>()?
            }
            ("base64", "" | "zlib" | "gzip" | "zstd") => inflate(text, compression, n_cells * 4 + 4)?
                .as_chunks()
                .0
                .iter()
                .copied()
                .map(u32::from_le_bytes)
                .collect(),
            _ => {
                return Err(error!(
                    BadAsset,
                    "Tiled has no encoding \"{encoding:.20}\" with compression \"{compression:.20}\""
                ));
            }
        };
        if gids.len() != n_cells {
            let found = if gids.len() < n_cells { gids.len().to_string() } else { "more".to_owned() };
            let IVec2 { x: width, y: height } = self.size;
            return Err(error!(BadAsset, "{width}×{height} cells are declared, but the data has {found}"));
        }
        Ok(gids)
    }
}

fn inflate(text: &[u8], compression: &str, max_bytes: usize) -> Result<Vec<u8>> {
    let text: Vec<u8> = text.iter().copied().filter(|letter| !letter.is_ascii_whitespace()).collect();
    let packed = base64::prelude::BASE64_STANDARD.decode(text);
    let packed = packed.map_err(|cause| error!(BadAsset, "the cells are not base64: {cause}"))?;
    let drain = |reader: &mut dyn Read| {
        let mut bytes = Vec::new();
        reader.take(max_bytes as u64).read_to_end(&mut bytes).map(|_| bytes)
    };
    let bytes = match compression {
        "zlib" => drain(&mut flate2::bufread::ZlibDecoder::new(&packed[..])),
        "gzip" => drain(&mut flate2::bufread::GzDecoder::new(&packed[..])),
        // In one piece, since a stream would allocate whatever window its header asks for.
        "zstd" => zstd::bulk::decompress(&packed, max_bytes),
        _ => Ok(packed),
    };
    bytes.map_err(|cause| error!(BadAsset, "the cells do not decompress: {cause}"))
}

#[inline]
pub fn parse_gid(text: &[u8]) -> Result<u32> {
    let digits = text.trim_ascii();
    let add = |gid: u32, &digit: &u8| gid.checked_mul(10)?.checked_add(char::from(digit).to_digit(10)?);
    let gid = digits.iter().try_fold(0, add).filter(|_| !digits.is_empty());
    gid.ok_or_else(|| {
        error!(BadAsset, "\"{:.20}\" among the cells is not a tile's gid", String::from_utf8_lossy(digits))
    })
}
