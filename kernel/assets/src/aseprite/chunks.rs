//! Reads the chunks of an Aseprite file. Cels stay compressed until a frame is flattened.

use std::io::Read;

use glam::{IVec2, UVec2};
use sente_kernel::limits::MAX_IMAGE_SIDE_PX;
use sente_kernel::{Error, Result, error};

use super::{Cel, Channel, File, Frame, Layer, Tileset};
use crate::atlas::{Direction, Slice, SliceKey, Span};
use crate::decode::too_large;

/// Of the frames, and of the cels and tiles drawn into them.
const MAX_PIXELS: u64 = 1 << 29;
const MAX_GROUP_DEPTH: usize = 32;

struct Cursor<'a> {
    path: &'a str,
    bytes: &'a [u8],
}

macro_rules! readers {
    ($($name:ident),*) => { $(
        fn $name(&mut self) -> Result<$name> {
            Ok($name::from_le_bytes(self.take(size_of::<$name>())?.try_into().expect("the length was asked for")))
        }
    )* };
}

impl<'a> Cursor<'a> {
    readers!(u8, u16, i16, u32, i32);

    fn take(&mut self, len: usize) -> Result<&'a [u8]> {
        self.bytes.split_off(..len).ok_or_else(|| damaged(self.path, "it ends too soon"))
    }

    /// A frame or a chunk, which starts with its own length.
    fn block(&mut self) -> Result<Self> {
        let len = (self.u32()? as usize).saturating_sub(4);
        Ok(Self { path: self.path, bytes: self.take(len)? })
    }

    fn size(&mut self) -> Result<UVec2> {
        Ok(UVec2::new(self.u16()?.into(), self.u16()?.into()))
    }

    fn text(&mut self) -> Result<String> {
        let len = self.u16()?;
        Ok(String::from_utf8_lossy(self.take(len.into())?).into_owned())
    }

    fn rectangle(&mut self) -> Result<[f32; 4]> {
        Ok([self.i32()?, self.i32()?, self.i32()?, self.i32()?].map(|px| px as f32))
    }
}

pub(super) fn damaged(path: &str, why: &str) -> Error {
    error!(BadAsset, "{path} is damaged: {why}")
}

impl<'a> File<'a> {
    pub fn parse(path: &'a str, bytes: &'a [u8]) -> Result<Self> {
        let mut rest = Cursor { path, bytes };
        let mut header = Cursor { path, bytes: &rest.take(128)?[6..] };
        let (n_frames, size, depth, flags) = (header.u16()?, header.size()?, header.u16()?, header.u32()?);
        let (default_ms, _) = (header.u16()?, header.take(8)?);
        if size.max_element() > MAX_IMAGE_SIDE_PX {
            return Err(too_large(path));
        }
        if n_frames == 0 || size.min_element() == 0 || ![8, 16, 32].contains(&depth) {
            return Err(damaged(path, "its header makes no sense"));
        }
        let mut file = Self {
            path,
            size,
            n_pixel_bytes: usize::from(depth / 8),
            transparent_index: header.u8()?,
            palette: [[0; 4]; 256],
            composes_groups: flags & 2 != 0,
            layers: Vec::new(),
            tilesets: Default::default(),
            frames: Vec::new(),
            tags: Vec::new(),
            slices: Vec::new(),
            n_pixels_left: MAX_PIXELS.into(),
        };
        let (mut open_groups, mut has_new_palette) = (Vec::new(), false);
        for _ in 0..n_frames {
            let mut frame = rest.block()?;
            if frame.u16()? != 0xf1fa {
                return Err(damaged(path, "a frame does not start as one"));
            }
            let (n_old_chunks, duration_ms, _, n_chunks) = (frame.u16()?, frame.u16()?, frame.take(2)?, frame.u32()?);
            let duration_ms = if duration_ms == 0 { default_ms.max(1) } else { duration_ms };
            file.frames.push(Frame { duration_ms, cels: Default::default() });
            for _ in 0..if n_chunks == 0 { n_old_chunks.into() } else { n_chunks } {
                let mut chunk = frame.block()?;
                let is_first_frame = file.frames.len() == 1;
                match chunk.u16()? {
                    0x0004 if is_first_frame && !has_new_palette => file.read_old_palette(chunk)?,
                    0x2019 if is_first_frame => has_new_palette = file.read_palette(chunk).map(|()| true)?,
                    0x2004 => file.read_layer(chunk, flags & 1 != 0, &mut open_groups)?,
                    0x2005 => file.read_cel(chunk)?,
                    0x2018 => file.read_tags(chunk, n_frames)?,
                    0x2022 => file.read_slice(chunk)?,
                    0x2023 => file.read_tileset(chunk)?,
                    _ => {}
                }
            }
        }
        Ok(file)
    }

    pub(crate) fn spend(&self, n_pixels: u64) -> Result<()> {
        let left = self.n_pixels_left.get().checked_sub(n_pixels);
        let refuse = || error!(Limit, "{} draws more than {} million pixels in all", self.path, MAX_PIXELS / 1_000_000);
        left.map(|left| self.n_pixels_left.set(left)).ok_or_else(refuse)
    }

    pub(crate) fn check_frames_fit(&self) -> Result<()> {
        let n_pixels = self.frames.len() as u64 * self.size.as_u64vec2().element_product();
        if n_pixels > self.n_pixels_left.get() { self.spend(n_pixels) } else { Ok(()) }
    }

    pub(super) fn inflate(&self, packed: &[u8], len: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        match flate2::bufread::ZlibDecoder::new(packed).take(len as u64).read_to_end(&mut bytes) {
            Ok(n_read) if n_read == len => Ok(bytes),
            _ => Err(damaged(self.path, "some pixels do not unpack")),
        }
    }

    fn read_old_palette(&mut self, mut chunk: Cursor) -> Result<()> {
        let mut index = 0;
        for _ in 0..chunk.u16()? {
            index += usize::from(chunk.u8()?);
            // A count of 0 means 256.
            for _ in 0..=chunk.u8()?.wrapping_sub(1) {
                self.palette[index % 256] = [chunk.u8()?, chunk.u8()?, chunk.u8()?, 255];
                index += 1;
            }
        }
        Ok(())
    }

    fn read_palette(&mut self, mut chunk: Cursor) -> Result<()> {
        let (_, first, last, _) = (chunk.u32()?, chunk.u32()?, chunk.u32()?, chunk.take(8)?);
        for index in first..=last.min(255) {
            let has_name = chunk.u16()? & 1 != 0;
            self.palette[index as usize] = chunk.u32()?.to_le_bytes();
            if has_name {
                chunk.text()?;
            }
        }
        Ok(())
    }

    fn read_layer(&mut self, mut chunk: Cursor, has_opacity: bool, open_groups: &mut Vec<usize>) -> Result<()> {
        let (flags, kind, level, _) = (chunk.u16()?, chunk.u16()?, chunk.u16()?, chunk.take(4)?);
        let (blend_mode, opacity, _, name) = (chunk.u16()?, chunk.u8()?, chunk.take(3)?, chunk.text()?);
        open_groups.truncate(level.into());
        if open_groups.len() > MAX_GROUP_DEPTH {
            return Err(error!(Limit, "the groups of {} are more than {MAX_GROUP_DEPTH} deep", self.path));
        }
        let parent = open_groups.last().map(|&index| &self.layers[index]);
        let (is_shown, is_reference) = (flags & 1 != 0, flags & 64 != 0);
        let own_channel = match name.trim().to_lowercase().as_str() {
            "#normal" => Some(Channel::Normal),
            "#emissive" => Some(Channel::Emissive),
            _ => None,
        };
        let layer = Layer {
            group: open_groups.last().copied().filter(|_| self.composes_groups),
            is_group: kind == 1,
            // An artist hides the lighting maps to see the picture.
            is_visible: (is_shown || own_channel.is_some()) && !is_reference && parent.is_none_or(|up| up.is_visible),
            is_background: flags & 8 != 0,
            channel: own_channel.or(parent.map(|parent| parent.channel)).unwrap_or(Channel::Color),
            blend_mode,
            opacity: if has_opacity { opacity } else { 255 },
            tileset: if kind == 2 { chunk.u32()? } else { 0 },
        };
        open_groups.extend(layer.is_group.then_some(self.layers.len()));
        self.layers.push(layer);
        Ok(())
    }

    fn read_cel(&mut self, mut chunk: Cursor<'a>) -> Result<()> {
        let (layer, pos) = (usize::from(chunk.u16()?), IVec2::new(chunk.i16()?.into(), chunk.i16()?.into()));
        let (opacity, kind, z_index, _) = (chunk.u8()?, chunk.u16()?, chunk.i16()?, chunk.take(5)?);
        let cel = match kind {
            _ if layer >= self.layers.len() => return Err(damaged(self.path, "a cel has no layer")),
            1 => {
                let linked = self.frames.get(usize::from(chunk.u16()?)).and_then(|frame| frame.cels.get(&layer));
                Cel { pos, opacity, z_index, ..*linked.ok_or_else(|| damaged(self.path, "a cel links to nothing"))? }
            }
            0 | 2 | 3 => {
                let size = chunk.size()?;
                let mut masks = || -> Result<_> {
                    let (n_bits, masks) = (chunk.u16()?, [chunk.u32()?, chunk.u32()?, chunk.u32()?, chunk.u32()?]);
                    chunk.take(10)?;
                    if n_bits == 32 { Ok(masks) } else { Err(damaged(self.path, "its tiles are not of 32 bits")) }
                };
                let tile_masks = (kind == 3).then(&mut masks).transpose()?;
                Cel { pos, opacity, z_index, size, is_compressed: kind != 0, tile_masks, bytes: chunk.bytes }
            }
            _ => return Err(error!(Unsupported, "{} has a kind of cel that this Sente does not know", self.path)),
        };
        self.frames.last_mut().expect("a chunk is in a frame").cels.insert(layer, cel);
        Ok(())
    }

    fn read_tags(&mut self, mut chunk: Cursor, n_frames: u16) -> Result<()> {
        let (n_tags, _) = (chunk.u16()?, chunk.take(8)?);
        for _ in 0..n_tags {
            // Deleting frames can leave a tag past the end.
            let [from, to] = [chunk.u16()?, chunk.u16()?].map(|frame| u32::from(frame.min(n_frames - 1)));
            let direction = Direction::ALL.get(usize::from(chunk.u8()?)).copied().unwrap_or_default();
            let (n_passes, _, name) = (chunk.u16()?.into(), chunk.take(10)?, chunk.text()?);
            self.tags.push(Span { name, from: from.min(to), to, direction, n_passes });
        }
        Ok(())
    }

    fn read_slice(&mut self, mut chunk: Cursor) -> Result<()> {
        let (n_keys, flags, _, name) = (chunk.u32()?, chunk.u32()?, chunk.take(4)?, chunk.text()?);
        let key = |_| {
            let (frame, bounds) = (chunk.u32()?, chunk.rectangle()?);
            let center = if flags & 1 != 0 { Some(chunk.rectangle()?) } else { None };
            let pivot = if flags & 2 != 0 { Some([chunk.i32()? as f32, chunk.i32()? as f32]) } else { None };
            Ok(SliceKey { frame, bounds, center, pivot })
        };
        self.slices.push(Slice { name, keys: (0..n_keys).map(key).collect::<Result<_>>()? });
        Ok(())
    }

    fn read_tileset(&mut self, mut chunk: Cursor) -> Result<()> {
        let (id, flags, n_tiles, tile_size) = (chunk.u32()?, chunk.u32()?, chunk.u32()?, chunk.size()?);
        let _ = (chunk.take(16)?, chunk.text()?, chunk.take(if flags & 1 != 0 { 8 } else { 0 })?);
        if flags & 2 == 0 {
            return Err(error!(Unsupported, "{} keeps a tileset in another file; embed it", self.path));
        }
        let n_pixels = u64::from(n_tiles).saturating_mul(tile_size.as_u64vec2().element_product());
        self.spend(n_pixels)?;
        chunk.u32()?;
        let bytes = self.inflate(chunk.bytes, n_pixels as usize * self.n_pixel_bytes)?;
        self.tilesets.insert(id, Tileset { tile_size, bytes });
        Ok(())
    }
}
