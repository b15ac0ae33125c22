//! Screens each file before the `tiled` crate sees it.
//!
//! That crate trusts its input: it recurses without a limit, allocates by declared counts, inflates without a bound,
//! indexes short data, and hides first gids and bad ones. So this pass checks every size, and takes the cells for
//! itself. What the crate must not see is overwritten with spaces, which keeps every offset true.

use std::borrow::Cow;
use std::rc::Rc;

use glam::IVec2;
use quick_xml::events::{BytesStart, Event};
use rustc_hash::FxHashMap;
use sente_kernel::limits::MAX_MAGNITUDE;
use sente_kernel::{Error, Result, error};

use super::cells::{Block, Packing};
use super::source::{Mark, Source};
use super::{MAX_COPIED_BYTES, MAX_LAYERS, MAX_TILE_KINDS};
use crate::Files;

const MAX_NESTING: usize = 64;
const MAX_ATTRIBUTES: usize = 64;
/// Cells do not count.
const MAX_ELEMENTS: usize = 1_000_000;
const NUMBERS: &[&str] = &[
    "x",
    "y",
    "width",
    "height",
    "rotation",
    "opacity",
    "offsetx",
    "offsety",
    "parallaxx",
    "parallaxy",
    "parallaxoriginx",
    "parallaxoriginy",
    "tilewidth",
    "tileheight",
    "tilecount",
    "columns",
    "margin",
    "spacing",
    "firstgid",
];

#[derive(Default)]
pub struct Survey {
    /// Of the map's tilesets, in order.
    pub first_gids: Vec<(u32, Mark)>,
    /// Of the map's tile layers, in order, whatever group they are in.
    pub blocks: Vec<Vec<Block>>,
    /// Where each picture is first named, by game path.
    pub images: FxHashMap<String, Mark>,
    pub root: Option<Mark>,
    n_elements: usize,
    n_tiles: u64,
    n_template_uses: usize,
    longest_template_bytes: usize,
}

struct Tag<'a> {
    name: &'a str,
    attributes: Vec<(&'a str, Cow<'a, str>)>,
}

impl<'a> Tag<'a> {
    fn read(start: &'a BytesStart) -> Result<Self> {
        let text = |bytes| str::from_utf8(bytes).unwrap_or_default();
        let mut tag = Self { name: text(start.local_name().into_inner()), attributes: Vec::new() };
        for attribute in start.attributes() {
            let attribute = attribute.map_err(malformed)?;
            let (name, value) =
                (text(attribute.key.local_name().into_inner()), attribute.unescape_value().map_err(malformed)?);
            if NUMBERS.contains(&name) && !value.parse::<f64>().is_ok_and(|number| number.abs() <= MAX_MAGNITUDE) {
                return Err(error!(BadAsset, "{name}=\"{value:.40}\" is not a number between -1e9 and 1e9"));
            }
            if tag.attributes.len() == MAX_ATTRIBUTES || tag.get(name).is_some() {
                return Err(error!(BadAsset, "<{}> has too many attributes, or two named {name}", tag.name));
            }
            tag.attributes.push((name, value));
        }
        Ok(tag)
    }

    fn get(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(held, _)| *held == name).map(|(_, value)| &**value)
    }

    /// 0 if absent.
    fn whole<T: std::str::FromStr>(&self, name: &str) -> Result<T> {
        let value = self.get(name).unwrap_or("0");
        value.parse().map_err(|_| error!(BadAsset, "{name}=\"{value:.40}\" is not a whole number in its range"))
    }

    fn size(&self) -> Result<IVec2> {
        Ok(IVec2::new(self.whole::<u32>("width")? as i32, self.whole::<u32>("height")? as i32))
    }
}

fn malformed(cause: impl std::fmt::Display) -> Error {
    error!(BadAsset, "this is not well-formed XML: {cause}")
}

/// What an open element means to those inside it.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// The map, or a group in it.
    Layers,
    TileLayer {
        size: IVec2,
    },
    Data {
        packing: Packing,
    },
    Chunk,
    Tileset {
        margin: i64,
    },
    /// Kept from the crate, with all that is inside.
    Hidden,
    Other,
}

struct Pass<'a> {
    survey: &'a mut Survey,
    files: &'a Files,
    /// The start of the tag or text being read.
    mark: Mark,
    is_map: bool,
    open: Vec<(Role, usize)>,
    screened: Vec<u8>,
}

impl Survey {
    /// The text for the `tiled` crate. The first file is the map.
    pub fn screen(&mut self, files: &Files, source: &Rc<Source>) -> Result<Vec<u8>> {
        let (mark, screened) = (Mark { source: source.clone(), offset: 0 }, source.text.clone().into_bytes());
        if source.text.trim_start().starts_with('{') {
            return Err(mark.place(error!(
                Unsupported,
                "Tiled's JSON formats and LDtk are not read; save it as .tmx, .tsx or .tx"
            )));
        }
        let mut pass = Pass { is_map: self.root.is_none(), survey: self, files, mark, open: Vec::new(), screened };
        pass.run(&source.text).map_err(|error| pass.mark.place(error))?;
        Ok(pass.screened)
    }
}

impl Pass<'_> {
    fn run(&mut self, text: &str) -> Result<()> {
        let mut reader = quick_xml::Reader::from_str(text);
        reader.expand_empty_elements(true);
        let (mut n_roots, mut read_to) = (0, 0);
        loop {
            // After text, the reader has already taken the `<` that ends it.
            self.mark.offset = read_to;
            let event = reader.read_event().map_err(malformed)?;
            read_to = if let Event::Text(text) = &event { read_to + text.len() } else { reader.buffer_position() };
            let parent = self.open.last().map(|&(role, _)| role);
            match event {
                Event::Start(start) => {
                    n_roots += usize::from(parent.is_none());
                    if self.open.len() == MAX_NESTING {
                        return Err(error!(Limit, "elements nest deeper than {MAX_NESTING}"));
                    }
                    let role = self.enter(&Tag::read(&start)?, parent, read_to)?;
                    self.open.push((role, self.mark.offset));
                }
                Event::End(_) => {
                    if let Some((Role::Data { .. } | Role::Hidden, start)) = self.open.pop() {
                        self.screened[start..read_to].fill(b' ');
                    }
                }
                Event::Text(_) | Event::CData(_) if matches!(parent, Some(Role::Data { .. } | Role::Chunk)) => {
                    let text = String::from_utf8_lossy(&event);
                    self.last_block().text.push_str(text.trim());
                }
                Event::Eof if parent.is_some() => return Err(error!(BadAsset, "the file is cut short")),
                Event::Eof if n_roots != 1 => return Err(error!(BadAsset, "this is not a Tiled file")),
                Event::Eof => return Ok(()),
                _ => {}
            }
        }
    }

    fn enter(&mut self, tag: &Tag, parent: Option<Role>, tag_end: usize) -> Result<Role> {
        if tag.name != "tile" || !matches!(parent, Some(Role::Data { .. } | Role::Chunk)) {
            self.count(tag)?;
        }
        // The crate joins paths in the manner of the host, where a backslash may not separate.
        if let Some(path) = tag.get("source").or(tag.get("template")).filter(|path| path.contains('\\'))
            && let Some(start) = self.mark.source.text[self.mark.offset..tag_end].find(path)
        {
            self.screened[self.mark.offset + start..][..path.len()].copy_from_slice(path.replace('\\', "/").as_bytes());
        }
        Ok(match (parent, tag.name) {
            (None, "map") if self.is_map => {
                if let Some(orientation) = tag.get("orientation").filter(|&orientation| orientation != "orthogonal") {
                    return Err(error!(Unsupported, "{orientation:.40} maps are not read, only orthogonal ones"));
                }
                self.survey.root = Some(self.mark.clone());
                Role::Layers
            }
            (Some(Role::Layers), "group") => Role::Layers,
            (Some(Role::Layers), "layer") => {
                if self.survey.blocks.len() == MAX_LAYERS {
                    return Err(error!(Limit, "a map has at most {MAX_LAYERS} layers"));
                }
                self.survey.blocks.push(Vec::new());
                Role::TileLayer { size: tag.size()? }
            }
            (Some(Role::TileLayer { size }), "data") => {
                let packing = Packing::named(tag.get("encoding"), tag.get("compression"))?;
                self.add_block(IVec2::ZERO, size, packing);
                Role::Data { packing }
            }
            (Some(Role::Data { packing }), "chunk") => {
                // An infinite layer has cells in its chunks only.
                self.survey.blocks.last_mut().and_then(|blocks| blocks.pop_if(|block| !block.is_chunk));
                self.add_block(IVec2::new(tag.whole("x")?, tag.whole("y")?), tag.size()?, packing).is_chunk = true;
                Role::Chunk
            }
            (Some(Role::Data { .. } | Role::Chunk), "tile") => {
                self.last_block().listed.push(tag.whole("gid")?);
                Role::Other
            }
            (_, "tileset") => {
                if self.is_map && self.open.len() == 1 {
                    self.survey.first_gids.push((tag.whole("firstgid")?, self.mark.clone()));
                }
                Role::Tileset { margin: tag.whole::<u32>("margin")?.into() }
            }
            (_, "image") => self.enter_image(tag, parent)?,
            // Terrain brushes mean nothing to a game, and the crate refuses their older forms.
            (_, "wangsets") => Role::Hidden,
            // Tiled writes an unset colour so, and the crate refuses it.
            (_, "property") if tag.get("type") == Some("color") && tag.get("value") == Some("") => Role::Hidden,
            _ => Role::Other,
        })
    }

    fn enter_image(&mut self, tag: &Tag, parent: Option<Role>) -> Result<Role> {
        let reference = match tag.get("source") {
            Some("") => return Ok(Role::Hidden),
            Some(reference) => reference,
            None => return Err(error!(Unsupported, "embedded pictures are not read; save the picture as a file")),
        };
        if matches!(parent, Some(Role::Tileset { margin }) if margin > tag.whole("width")?) {
            return Err(error!(BadAsset, "the tileset's margin is wider than its picture"));
        }
        let path = self.files.resolve(&self.mark.source.path, reference)?;
        self.survey.images.entry(path).or_insert_with(|| self.mark.clone());
        Ok(Role::Other)
    }

    /// Adds up what the crate will allocate for.
    fn count(&mut self, tag: &Tag) -> Result<()> {
        let survey = &mut *self.survey;
        survey.n_elements += 1;
        survey.n_tiles += u64::from(tag.whole::<u32>("tilecount")?);
        survey.n_template_uses += usize::from(tag.get("template").is_some());
        if tag.name == "template" {
            survey.longest_template_bytes = survey.longest_template_bytes.max(self.screened.len());
        }
        if survey.n_elements > MAX_ELEMENTS {
            Err(error!(Limit, "a map and its tilesets hold at most {MAX_ELEMENTS} elements"))
        } else if survey.n_tiles > MAX_TILE_KINDS.into() {
            Err(error!(Limit, "a map's tilesets hold at most {MAX_TILE_KINDS} tiles"))
        } else if survey.n_template_uses.saturating_mul(survey.longest_template_bytes) > MAX_COPIED_BYTES {
            Err(error!(Limit, "a map's objects copy at most {} MiB from templates", MAX_COPIED_BYTES >> 20))
        } else {
            Ok(())
        }
    }

    fn add_block(&mut self, first: IVec2, size: IVec2, packing: Packing) -> &mut Block {
        let block = Block {
            mark: self.mark.clone(),
            first,
            size,
            packing,
            is_chunk: false,
            text: String::new(),
            listed: Vec::new(),
        };
        self.survey.blocks.last_mut().expect("data lies in a layer").push_mut(block)
    }

    fn last_block(&mut self) -> &mut Block {
        self.survey.blocks.last_mut().and_then(|blocks| blocks.last_mut()).expect("data starts a block")
    }
}
