//! Maps that were imported on another thread, until the game takes them.

use sente_kernel::Result;
use sente_kernel::nodes::ImageId;

use crate::{Assets, Files, Images, ImportedMap, Reading};

/// With pictures of its own, since ids are given out only on the game's thread.
pub struct PreparedMap {
    key: MapKey,
    map: ImportedMap,
    images: Images,
}

/// The game path and the level.
pub(crate) type MapKey = (String, Option<String>);

pub(crate) struct WaitingMap {
    map: ImportedMap,
    images: Vec<ImageId>,
    readings: Vec<Reading>,
}

fn key(path: &str, level: Option<&str>) -> MapKey {
    (path.to_owned(), level.map(str::to_owned))
}

impl PreparedMap {
    pub fn import(files: &Files, path: &str, level: Option<&str>) -> Result<Self> {
        let mut scratch = Assets::new(files.clone());
        let map = scratch.import_map(path, level)?;
        map.errors.first().cloned().map_or(Ok(()), Err)?;
        Ok(Self { key: key(path, level), map, images: scratch.images })
    }
}

impl Assets {
    /// `readings` are the files that the import read.
    pub fn adopt_map(
        &mut self,
        PreparedMap { key, mut map, images }: PreparedMap,
        readings: Vec<Reading>,
    ) -> Result<()> {
        let mut images = self.images.adopt_all(images)?;

        map.remap_images(|id| images[id.0 as usize]);
        images.remove(0);
        self.waiting_maps.insert(key, WaitingMap { map, images, readings });
        Ok(())
    }

    pub fn prepared_map_images(&self, path: &str, level: Option<&str>) -> Option<Vec<ImageId>> {
        self.waiting_maps.get(&key(path, level)).map(|waiting| waiting.images.clone())
    }

    /// The map, if it was imported in the background and its files are unchanged. It counts as having been read now.
    /// No copy stays, since making one of a large map would cost a frame.
    pub fn take_map(&mut self, path: &str, level: Option<&str>) -> Option<ImportedMap> {
        let waiting = self.waiting_maps.remove(&key(&self.files.resolve("", path).ok()?, level))?;
        if waiting.readings.iter().any(|reading| self.files.stamp(&reading.path) != reading.stamp) {
            return None;
        }
        self.files.add_readings(waiting.readings);
        for id in waiting.images {
            self.images.hurry(id);
            self.images.pin(id);
        }
        Some(waiting.map)
    }

    /// Gives its pictures.
    pub fn forget_map(&mut self, path: &str, level: Option<&str>) -> Vec<ImageId> {
        self.waiting_maps.remove(&key(path, level)).map_or_else(Vec::new, |waiting| waiting.images)
    }
}
