//! Image files to pixels. It keeps no state, so any thread can call it.

use std::io::{BufRead, BufReader, Cursor, Seek};

use image::{DynamicImage, ImageDecoder, ImageError, ImageReader, Limits};
use sente_kernel::limits::MAX_IMAGE_SIDE_PX;
use sente_kernel::tiles::Revision;
use sente_kernel::{Color, Error, Result, error};

use crate::{Files, Image, MAX_IMAGES_BYTES, aseprite};

pub(crate) fn too_large(path: &str) -> Error {
    error!(Limit, "{path} is past the limit of {MAX_IMAGE_SIDE_PX} px on a side")
}

pub(crate) fn too_many(path: &str) -> Error {
    error!(Limit, "{path} would take the game's pictures past {} GiB", MAX_IMAGES_BYTES >> 30)
}

fn refusal(path: &str, cause: ImageError) -> Error {
    match cause {
        ImageError::Limits(_) => too_large(path),
        ImageError::Unsupported(_) => {
            error!(BadAsset, "{path} is not a PNG, JPEG, WebP, GIF, BMP, TGA or Aseprite picture")
        }
        cause => error!(BadAsset, "{path} is damaged: {cause}"),
    }
}

fn decoder<'a>(path: &str, source: impl BufRead + Seek + 'a) -> Result<impl ImageDecoder + 'a, ImageError> {
    let mut reader = ImageReader::new(source);
    // Nothing in its content tells TGA.
    if path.to_lowercase().ends_with(".tga") {
        reader.set_format(image::ImageFormat::Tga);
    }
    let mut reader = reader.with_guessed_format()?;
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(MAX_IMAGE_SIDE_PX), Some(MAX_IMAGE_SIDE_PX));
    reader.limits(limits);
    reader.into_decoder()
}

impl Image {
    /// Reads and decodes a file. It is refused by its header if its pixels would take more than `n_bytes_left`.
    pub fn read(files: &Files, path: &str, n_bytes_left: usize) -> Result<Self> {
        Self::decode(path, &files.read_noting(path, true)?, n_bytes_left)
    }

    /// What a file's pixels will take, from its header alone.
    pub fn n_bytes_of(files: &Files, path: &str) -> Option<u64> {
        let (width, height) = decoder(path, BufReader::new(files.open(path).ok()?)).ok()?.dimensions();
        Some(u64::from(width) * u64::from(height) * 4)
    }

    pub(crate) fn decode(path: &str, bytes: &[u8], n_bytes_left: usize) -> Result<Self> {
        let check_size = |width: u32, height: u32| match width as usize * height as usize * 4 {
            0 => Err(error!(BadAsset, "{path} has no pixels")),
            n_bytes if n_bytes > n_bytes_left => Err(too_many(path)),
            _ => Ok(()),
        };
        if aseprite::is_aseprite(bytes) {
            let file = aseprite::File::parse(path, bytes)?;
            check_size(file.size.x, file.size.y)?;
            return Ok(Self::new(
                file.size.x,
                file.size.y,
                file.flatten(0, aseprite::Channel::Color)?.into_flattened(),
            ));
        }
        let refuse = |cause| refusal(path, cause);
        let mut decoder = decoder(path, Cursor::new(bytes)).map_err(refuse)?;
        check_size(decoder.dimensions().0, decoder.dimensions().1)?;
        let orientation = decoder.orientation().map_err(refuse)?;
        let mut picture = DynamicImage::from_decoder(decoder).map_err(refuse)?;
        picture.apply_orientation(orientation);
        Ok(Self::new(picture.width(), picture.height(), picture.into_rgba8().into_raw()))
    }

    pub fn new(width: u32, height: u32, rgba: Vec<u8>) -> Self {
        Self { width, height, rgba, revision: Revision::default() }
    }

    /// Makes the pixels of one opaque colour transparent.
    pub(crate) fn keyed(mut self, clear: Option<Color>) -> Self {
        if let Some(Color(clear)) = clear {
            self.rgba.as_chunks_mut().0.iter_mut().filter(|pixel| **pixel == clear).for_each(|pixel| *pixel = [0; 4]);
        }
        self
    }
}
