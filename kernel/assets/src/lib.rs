//! A game's files, its decoded images, and the importers that turn map files into tile data. No GPU, no script.
//!
//! Every byte comes through [`Files`], and goes through [`DataFolder`].
//! Bad data is an error with the file's name, and never a panic.

mod aseprite;
mod atlas;
mod convex;
mod data;
mod decode;
mod files;
mod formats;
mod images;
mod maps;
mod paths;
mod prepared;

mod watch;

use sente_kernel::Result;
use sente_kernel::nodes::ImageId;

pub use atlas::{Atlas, AtlasFile, AtlasSource, Atlases, is_atlas_path};
pub use convex::split as split_polygon;
pub use data::{DataFolder, unportable};
pub use files::{Files, MAX_FILE_BYTES};
pub use formats::{Document, Format};
pub use images::{Image, Images, MAX_IMAGES_BYTES};
pub use maps::{Decal, ImportedMap, MapObject, MapPoint, is_ldtk};
pub use prepared::PreparedMap;
pub use watch::{Reading, Watcher};

pub struct Assets {
    pub files: Files,
    pub images: Images,
    pub atlases: Atlases,
    waiting_maps: rustc_hash::FxHashMap<prepared::MapKey, prepared::WaitingMap>,
}

impl Assets {
    pub fn new(files: Files) -> Self {
        Self { files, images: Images::default(), atlases: Atlases::default(), waiting_maps: Default::default() }
    }

    /// Loads a picture once. A failure is remembered too, so a missing image in a loop does not reach the disk again.
    /// Asking again for one that loaded allocates nothing.
    pub fn image(&mut self, path: &str) -> Result<ImageId> {
        self.image_unpinned(path).inspect(|&id| self.images.pin(id))
    }

    /// The same for a node or a resource. Such a picture can be unloaded once neither has it.
    pub fn image_unpinned(&mut self, path: &str) -> Result<ImageId> {
        self.images.load(&self.files, path)
    }
}
