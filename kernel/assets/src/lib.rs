//! A game's files, its decoded images, and the importers that turn map files into tile data. No GPU, no script.
//!
//! Every byte comes through [`Files`], and goes through [`DataFolder`].
//! Bad data is an error with the file's name, and never a panic.

mod convex;
mod data;
mod files;
mod images;
mod paths;
mod tmx;

use sente_kernel::Result;
use sente_kernel::nodes::ImageId;

pub use data::DataFolder;
pub use files::{Files, MAX_FILE_BYTES};
pub use images::{Image, Images, MAX_IMAGES_BYTES};
pub use tmx::{ImportedMap, MAX_LAYERS, MAX_TILE_KINDS};

pub struct Assets {
    pub files: Files,
    pub images: Images,
}

impl Assets {
    pub fn new(files: Files) -> Self {
        Self { files, images: Images::default() }
    }

    /// Loads a picture once. A failure is remembered too, so a missing image in a loop does not reach the disk again.
    /// Asking again for one that loaded allocates nothing.
    pub fn image(&mut self, path: &str) -> Result<ImageId> {
        self.images.load(&self.files, path)
    }
}
