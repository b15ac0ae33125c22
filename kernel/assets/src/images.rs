//! Decoded pictures, by id. An id stays valid for the whole run.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageError, ImageReader, Limits};
use rustc_hash::FxHashMap;
use sente_kernel::limits::MAX_IMAGE_SIDE_PX;
use sente_kernel::nodes::{ImageId, Sprite};
use sente_kernel::tiles::Revision;
use sente_kernel::{Color, Error, Result, error};

use crate::Files;

/// Of all decoded pictures together.
pub const MAX_IMAGES_BYTES: usize = 2 << 30;
/// Past this many spellings, a script that makes up names no longer grows the cache.
const MAX_REMEMBERED_PATHS: usize = 100_000;

pub struct Image {
    pub width: u32,
    pub height: u32,
    /// sRGB with straight alpha, row by row from the top.
    pub rgba: Vec<u8>,
    /// Changes whenever the pixels do.
    pub revision: Revision,
}

pub struct Images {
    images: Vec<(String, Image)>,
    /// By game path and the colour that was made clear.
    by_file: FxHashMap<(String, Option<Color>), ImageId>,
    /// By the path as the caller spelled it.
    by_spelling: FxHashMap<String, Result<ImageId>>,
    n_bytes: usize,
}

impl Default for Images {
    fn default() -> Self {
        let images = vec![("<placeholder>".to_owned(), checker())];
        Self { images, by_file: FxHashMap::default(), by_spelling: FxHashMap::default(), n_bytes: 0 }
    }
}

impl Images {
    /// A magenta and black checker, to draw in place of a picture that did not load.
    pub const PLACEHOLDER: ImageId = ImageId::PLACEHOLDER;

    /// An id that was never given out finds the placeholder.
    #[inline]
    pub fn get(&self, id: ImageId) -> &Image {
        &self.entry(id).1
    }

    pub fn path(&self, id: ImageId) -> &str {
        &self.entry(id).0
    }

    /// Ids are `0..len()`.
    #[expect(clippy::len_without_is_empty, reason = "the placeholder is always there")]
    pub fn len(&self) -> usize {
        self.images.len()
    }

    /// The whole of a picture.
    pub fn sprite(&self, id: ImageId) -> Sprite {
        let image = self.get(id);
        Sprite { image: id, corner: [0; 2], size: [image.width as u16, image.height as u16] }
    }

    /// Adds a picture that has no file. `name` is for messages.
    pub fn add(&mut self, name: &str, image: Image) -> ImageId {
        assert_eq!(image.rgba.len(), image.width as usize * image.height as usize * 4);
        self.n_bytes += image.rgba.len();
        self.images.push((name.to_owned(), image));
        ImageId(self.images.len() as u32 - 1)
    }

    #[inline]
    fn entry(&self, id: ImageId) -> &(String, Image) {
        self.images.get(id.0 as usize).unwrap_or(&self.images[0])
    }

    pub(crate) fn load(&mut self, files: &Files, path: &str) -> Result<ImageId> {
        if let Some(known) = self.by_spelling.get(path) {
            return known.clone();
        }
        let loaded = self.load_keyed(files, path, None);
        if self.by_spelling.len() < MAX_REMEMBERED_PATHS {
            self.by_spelling.insert(path.to_owned(), loaded.clone());
        }
        loaded
    }

    /// Pixels of the opaque colour `clear` become transparent, in a copy of its own.
    pub(crate) fn load_keyed(&mut self, files: &Files, path: &str, clear: Option<Color>) -> Result<ImageId> {
        let key = (files.resolve("", path)?, clear);
        if let Some(&id) = self.by_file.get(&key) {
            return Ok(id);
        }
        let mut image = decode(&key.0, &files.read(&key.0)?, MAX_IMAGES_BYTES.saturating_sub(self.n_bytes))?;
        if let Some(Color(clear)) = clear {
            image.rgba.as_chunks_mut().0.iter_mut().filter(|pixel| **pixel == clear).for_each(|pixel| *pixel = [0; 4]);
        }
        let id = self.add(&key.0, image);
        self.by_file.insert(key, id);
        Ok(id)
    }
}

fn decode(path: &str, bytes: &[u8], n_bytes_left: usize) -> Result<Image> {
    let too_large = || error!(Limit, "{path} is past the limit of {MAX_IMAGE_SIDE_PX} px on a side");
    let refuse = |cause| -> Error {
        match cause {
            ImageError::Limits(_) => too_large(),
            ImageError::Unsupported(_) => error!(BadAsset, "{path} is not a PNG, JPEG, WebP, GIF or BMP picture"),
            cause => error!(BadAsset, "{path} is damaged: {cause}"),
        }
    };
    let mut reader = ImageReader::with_format(Cursor::new(bytes), image::guess_format(bytes).map_err(refuse)?);
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(MAX_IMAGE_SIDE_PX), Some(MAX_IMAGE_SIDE_PX));
    reader.limits(limits);
    let mut decoder = reader.into_decoder().map_err(refuse)?;
    match decoder.dimensions() {
        (0, _) | (_, 0) => return Err(error!(BadAsset, "{path} has no pixels")),
        (width, height) if width as usize * height as usize * 4 > n_bytes_left => {
            return Err(error!(Limit, "{path} would take the game's pictures past {} GiB", MAX_IMAGES_BYTES >> 30));
        }
        _ => {}
    }
    let orientation = decoder.orientation().map_err(refuse)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(refuse)?;
    picture.apply_orientation(orientation);
    let (width, height) = (picture.width(), picture.height());
    Ok(Image { width, height, rgba: picture.into_rgba8().into_raw(), revision: Revision::default() })
}

fn checker() -> Image {
    const SIDE_PX: u32 = 32;
    let color = |at: u32| if (at % SIDE_PX / 8 + at / SIDE_PX / 8).is_multiple_of(2) { 0xff00ff } else { 0x000000 };
    let rgba = (0..SIDE_PX * SIDE_PX).flat_map(|at| Color::hex(color(at)).0).collect();
    Image { width: SIDE_PX, height: SIDE_PX, rgba, revision: Revision::default() }
}
