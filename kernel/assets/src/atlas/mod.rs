//! Atlases: named frames, tags and slices over one or more pages.
//!
//! Reading gives an [`AtlasFile`], touches no shared state, and can fail. Installing one cannot fail half way, so a
//! reload changes the pages and the frames together or not at all.

mod amend;
mod json;
mod packing;
mod store;
mod tags;

use glam::Vec2;
use sente_kernel::nodes::{Frame, Socket};
use sente_kernel::{Error, Result, error};
use serde::Serialize;

pub use self::store::{Atlas, Atlases};
pub use self::tags::Tag;
pub(crate) use self::tags::{Direction, Span};
use crate::decode::too_many;
use crate::{Document, Files, Format, Image, Images, aseprite};

pub const MAX_ATLAS_FRAMES: usize = 100_000;
/// JSON files that one atlas draws on.
const MAX_PARTS: usize = 256;

#[derive(Default)]
pub struct AtlasFile {
    pages: Vec<Page>,
    frames: Vec<NamedFrame>,
    tags: Vec<Tag>,
    /// At least the frames of all tags together.
    n_tagged: usize,
    slices: Vec<Slice>,
    /// Images that did not load. Their frames show the placeholder.
    pub errors: Vec<Error>,
    pub warnings: Vec<Error>,
}

/// The colours, the normal map and the emissive map.
struct Page([Option<Picture>; 3]);

struct Picture {
    name: String,
    size: [u16; 2],
    /// None if the game has it already.
    pixels: Option<Image>,
}

struct NamedFrame {
    name: String,
    page: usize,
    /// Its image is not known until it is installed.
    frame: Frame,
    duration_ms: Option<f64>,
    sockets: Vec<Socket>,
}

#[derive(Clone, Serialize)]
pub struct Slice {
    pub name: String,
    /// Each holds from its frame until the next.
    pub keys: Vec<SliceKey>,
}

/// Rectangles are x, y, width and height. `center` and `pivot` count from the corner of `bounds`.
#[derive(Clone, Serialize)]
pub struct SliceKey {
    pub frame: u32,
    pub bounds: [f32; 4],
    pub center: Option<[f32; 4]>,
    pub pivot: Option<[f32; 2]>,
}

/// Whether a path has the extension of an atlas.
pub fn is_atlas_path(path: &str) -> bool {
    let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    ["json", "aseprite", "ase"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}

struct Reader<'a> {
    files: &'a Files,
    /// Pictures that are here need not be decoded again.
    known: Option<&'a Images>,
    n_bytes_left: usize,
    reads_images: bool,
    parts: Vec<String>,
    atlas: AtlasFile,
}

/// Where an atlas comes from.
pub enum AtlasSource<'a> {
    File(&'a str),
    /// With the image, unless the data names it.
    Data(serde_json::Value, Option<&'a str>),
    /// Only for its names and rectangles: no image is read.
    Outline(serde_json::Value),
}

impl AtlasFile {
    pub fn read(files: &Files, source: AtlasSource, known: Option<&Images>, n_bytes_left: usize) -> Result<Self> {
        let reads_images = !matches!(source, AtlasSource::Outline(_));
        let mut reader = Reader { files, known, n_bytes_left, reads_images, parts: Vec::new(), atlas: Self::default() };
        match source {
            AtlasSource::File(path) => reader.read_part(&files.resolve("", path)?)?,
            AtlasSource::Outline(json) => reader.read_document(Document::of_data(json), None)?,
            AtlasSource::Data(json, image) => reader.read_document(Document::of_data(json), image)?,
        }
        let mut atlas = reader.atlas;
        // Packers give every frame this pivot unless told otherwise, and it must not override the game's own.
        if atlas.frames.iter().all(|named| named.frame.pivot.is_none_or(|pivot| pivot == Vec2::splat(0.5))) {
            atlas.drop_pivots();
        }
        Ok(atlas)
    }

    /// Each frame's rectangle and duration, and the names of each tag's frames.
    pub fn outline(&self) -> serde_json::Value {
        let frame = |named: &NamedFrame| {
            let ([x, y], [w, h]) = (named.frame.sprite.corner, named.frame.kept_size());
            serde_json::json!({"name": named.name, "x": x, "y": y, "w": w, "h": h, "duration": named.duration_ms})
        };
        let tag = |tag: &Tag| {
            (tag.name.clone(), tag.frames.iter().map(|&index| self.frames[index as usize].name.as_str()).collect())
        };
        let tags: serde_json::Map<_, _> = self.tags.iter().map(tag).collect();
        serde_json::json!({"frames": self.frames.iter().map(frame).collect::<Vec<_>>(), "tags": tags})
    }

    pub fn drop_pivots(&mut self) {
        self.frames.iter_mut().for_each(|named| named.frame.pivot = None);
    }

    /// Each slice is a socket, at its pivot or else its centre. The one called `pivot` is the frames' pivot too.
    fn add_slices(&mut self, first_frame: usize, slices: Vec<Slice>) -> Result<()> {
        let frames = &mut self.frames[first_frame..];
        if slices.len().saturating_mul(frames.len()) > 10 * MAX_ATLAS_FRAMES {
            return Err(error!(Limit, "an atlas's slices times its frames are more than {}", 10 * MAX_ATLAS_FRAMES));
        }
        for mut slice in slices {
            slice.keys.sort_by_key(|key| key.frame);
            for (index, named) in (0..).zip(frames.iter_mut()) {
                let key = slice.keys[..slice.keys.partition_point(|key| key.frame <= index)].last();
                let Some(&SliceKey { bounds: [x, y, w, h], pivot, .. }) = key.filter(|key| key.bounds[2] > 0.0) else {
                    continue;
                };
                let pos = Vec2::new(x, y) + pivot.map_or(Vec2::new(w, h) * 0.5, Vec2::from);
                if slice.name.eq_ignore_ascii_case("pivot") {
                    named.frame.pivot = Some(pos / Vec2::from(named.frame.size.map(f32::from)));
                }
                named.sockets.push(Socket { name: slice.name.as_str().into(), pos, angle: None });
            }
            slice.keys.iter_mut().for_each(|key| key.frame = key.frame.saturating_add(first_frame as u32));
            self.slices.push(slice);
        }
        Ok(())
    }
}

impl Reader<'_> {
    /// A file that was read before adds nothing, since the pages of a set all name each other.
    fn read_part(&mut self, path: &str) -> Result<()> {
        if self.parts.iter().any(|part| part == path) {
            return Ok(());
        }
        if self.parts.len() == MAX_PARTS {
            return Err(error!(Limit, "an atlas draws on more than {MAX_PARTS} files"));
        }
        self.parts.push(path.to_owned());
        if is_atlas_path(path) && !path.to_lowercase().ends_with(".json") {
            let bytes = self.files.read(path)?;
            if !aseprite::is_aseprite(&bytes) {
                return Err(error!(BadAsset, "{path} is not an Aseprite file"));
            }
            return self.read_aseprite(path, &aseprite::File::parse(path, &bytes)?);
        }
        self.read_document(Document::read(self.files, path)?, None)
    }

    fn read_document(&mut self, mut document: Document, image: Option<&str>) -> Result<()> {
        document.check(Format::named("atlas")?).into_iter().next().map_or(Ok(()), Err)?;
        self.atlas.warnings.append(&mut document.warnings);
        self.read_json(&document, image)
    }

    fn make_room(&mut self, name: &str, n_bytes: usize) -> Result<()> {
        self.n_bytes_left = self.n_bytes_left.checked_sub(n_bytes).ok_or_else(|| too_many(name))?;
        Ok(())
    }

    fn picture(&mut self, path: &str) -> Result<Picture> {
        let name = path.to_owned();
        if let Some(size) = self.known.and_then(|images| Some(images.sprite(images.find(path)?).size)) {
            self.files.note(path, false);
            return Ok(Picture { name, size, pixels: None });
        }
        let image = Image::decode(path, &self.files.read(path)?, self.n_bytes_left)?;
        self.make_room(path, image.rgba.len())?;
        Ok(Picture { name, size: [image.width as u16, image.height as u16], pixels: Some(image) })
    }

    fn add_frame(&mut self, frame: NamedFrame) -> Result<()> {
        if self.atlas.frames.len() == MAX_ATLAS_FRAMES {
            return Err(error!(Limit, "an atlas has more than {MAX_ATLAS_FRAMES} frames"));
        }
        self.atlas.frames.push(frame);
        Ok(())
    }
}
