//! Unpacks a layer's cells. Nothing inflates past the size that its layer or chunk declares.

use std::io::Read;

use base64::Engine;
use glam::IVec2;
use sente_kernel::{Result, error};

use super::source::Mark;

#[derive(Clone, Copy, PartialEq)]
pub enum Packing {
    Elements,
    Csv,
    Base64,
    Zlib,
    Gzip,
    Zstd,
}

impl Packing {
    pub fn named(encoding: Option<&str>, compression: Option<&str>) -> Result<Self> {
        Ok(match (encoding.unwrap_or_default(), compression.unwrap_or_default()) {
            ("", "") => Self::Elements,
            ("csv", "") => Self::Csv,
            ("base64", "") => Self::Base64,
            ("base64", "zlib") => Self::Zlib,
            ("base64", "gzip") => Self::Gzip,
            ("base64", "zstd") => Self::Zstd,
            (encoding, compression) => {
                return Err(error!(
                    BadAsset,
                    "Tiled has no encoding \"{encoding:.20}\" with compression \"{compression:.20}\""
                ));
            }
        })
    }
}

/// The cells of a finite layer, or of one chunk of an infinite one, still packed.
pub struct Block {
    pub mark: Mark,
    pub first: IVec2,
    pub size: IVec2,
    pub packing: Packing,
    pub is_chunk: bool,
    pub text: String,
    /// The gids of `<tile>` elements.
    pub listed: Vec<u32>,
}

impl Block {
    pub fn n_cells(&self) -> u64 {
        self.size.as_u64vec2().element_product()
    }

    /// Whether it holds no data at all, as an infinite layer does before its first tile.
    pub fn is_blank(&self) -> bool {
        self.text.is_empty() && self.listed.is_empty()
    }

    /// Gids with their flags, row by row. The caller has checked [`n_cells`](Self::n_cells) against the limit.
    pub fn unpack(&mut self) -> Result<Vec<u32>> {
        let n_cells = self.n_cells() as usize;
        let gids = match self.packing {
            Packing::Elements => std::mem::take(&mut self.listed),
            Packing::Csv => self.text.split_terminator(',').take(n_cells + 1).map(parse_gid).collect::<Result<_>>()?,
            _ => self.unpack_bytes(n_cells * 4 + 4)?.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect(),
        };
        if gids.len() != n_cells {
            let found = if gids.len() < n_cells { gids.len().to_string() } else { "more".to_owned() };
            return Err(error!(
                BadAsset,
                "{}×{} cells are declared, but the data has {found}", self.size.x, self.size.y
            ));
        }
        Ok(gids)
    }

    fn unpack_bytes(&mut self, max_bytes: usize) -> Result<Vec<u8>> {
        self.text.retain(|letter| !letter.is_ascii_whitespace());
        let packed = base64::prelude::BASE64_STANDARD.decode(&self.text);
        let packed = packed.map_err(|cause| error!(BadAsset, "the cells are not base64: {cause}"))?;
        let inflate = |reader: &mut dyn Read| {
            let mut bytes = Vec::new();
            reader.take(max_bytes as u64).read_to_end(&mut bytes).map(|_| bytes)
        };
        let bytes = match self.packing {
            Packing::Zlib => inflate(&mut flate2::bufread::ZlibDecoder::new(&packed[..])),
            Packing::Gzip => inflate(&mut flate2::bufread::GzDecoder::new(&packed[..])),
            // In one piece, since a stream would allocate whatever window its header asks for.
            Packing::Zstd => zstd::bulk::decompress(&packed, max_bytes),
            _ => Ok(packed),
        };
        bytes.map_err(|cause| error!(BadAsset, "the cells do not decompress: {cause}"))
    }
}

fn parse_gid(text: &str) -> Result<u32> {
    let text = text.trim_ascii();
    text.parse().map_err(|_| error!(BadAsset, "{:?} among the cells is not a tile's gid", format!("{text:.20}")))
}
