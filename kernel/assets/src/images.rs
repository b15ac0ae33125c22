//! Decoded pictures, by id. An id stays valid for the whole run, through reloading and unloading.

use std::collections::VecDeque;

use glam::UVec2;
use rustc_hash::FxHashMap;
use sente_kernel::nodes::{ImageId, Sprite};
use sente_kernel::tiles::Revision;
use sente_kernel::{Color, Result};

use crate::Files;
use crate::decode::too_many;

/// Of all decoded pictures together.
pub const MAX_IMAGES_BYTES: usize = 2 << 30;
/// Past this many spellings, a script that makes up names no longer grows the cache.
const MAX_REMEMBERED_PATHS: usize = 100_000;

pub struct Image {
    pub width: u32,
    pub height: u32,
    /// sRGB with straight alpha, row by row from the top. Empty if the GPU draws it, or if it was unloaded.
    pub rgba: Vec<u8>,
    /// Changes whenever the pixels do.
    pub revision: Revision,
}

struct Entry {
    name: String,
    /// The colour that was made transparent.
    clear: Option<Color>,
    image: Image,
    /// Rows that the renderer is not to upload yet.
    n_held_rows: u32,
    /// Something has kept its id that cannot be asked whether it still needs it.
    is_pinned: bool,
    is_unloaded: bool,
    companions: [Option<ImageId>; 2],
}

pub struct Images {
    entries: Vec<Entry>,
    by_file: FxHashMap<(String, Option<Color>), ImageId>,
    /// By the path as the caller spelled it.
    by_spelling: FxHashMap<String, Result<ImageId>>,
    /// Those with rows held back, oldest first.
    streaming: VecDeque<ImageId>,
    /// With the size that each had.
    resized: Vec<(ImageId, [u16; 2])>,
    n_bytes: usize,
    revision: Revision,
}

impl Default for Images {
    fn default() -> Self {
        let mut images = Self {
            entries: Vec::new(),
            by_file: FxHashMap::default(),
            by_spelling: FxHashMap::default(),
            streaming: VecDeque::new(),
            resized: Vec::new(),
            n_bytes: 0,
            revision: Revision::default(),
        };
        images.push("<placeholder>", None, checker());
        images
    }
}

impl Images {
    /// A magenta and black checker, to draw in place of a picture that did not load.
    pub const PLACEHOLDER: ImageId = ImageId::PLACEHOLDER;

    /// An id that was never given out finds the placeholder.
    #[inline]
    pub fn get(&self, id: ImageId) -> &Image {
        &self.entry(id).image
    }

    pub fn path(&self, id: ImageId) -> &str {
        &self.entry(id).name
    }

    /// Ids are `0..len()`.
    #[expect(clippy::len_without_is_empty, reason = "the placeholder is always there")]
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Changes whenever there is something for the renderer to upload or drop.
    pub fn revision(&self) -> Revision {
        self.revision
    }

    pub fn n_bytes(&self) -> usize {
        self.n_bytes
    }

    pub fn n_bytes_left(&self) -> usize {
        MAX_IMAGES_BYTES.saturating_sub(self.n_bytes)
    }

    /// The whole of a picture.
    pub fn sprite(&self, id: ImageId) -> Sprite {
        let image = self.get(id);
        Sprite { image: id, corner: [0; 2], size: [image.width as u16, image.height as u16] }
    }

    /// The normal map and the emissive map that an atlas gave for this picture. They have its layout.
    pub fn companions(&self, id: ImageId) -> [Option<ImageId>; 2] {
        self.entry(id).companions
    }

    pub(crate) fn set_companions(&mut self, id: ImageId, companions: [Option<ImageId>; 2]) {
        self.entries[id.0 as usize].companions = companions;
        self.revision = Revision::default();
    }

    #[inline]
    fn entry(&self, id: ImageId) -> &Entry {
        self.entries.get(id.0 as usize).unwrap_or(&self.entries[0])
    }

    fn push(&mut self, name: &str, clear: Option<Color>, image: Image) -> ImageId {
        (self.n_bytes, self.revision) = (self.n_bytes + image.rgba.len(), Revision::default());
        let (name, companions) = (name.to_owned(), [None; 2]);
        self.entries.push(Entry {
            name,
            clear,
            image,
            n_held_rows: 0,
            is_pinned: false,
            is_unloaded: false,
            companions,
        });
        ImageId(self.entries.len() as u32 - 1)
    }

    /// Adds a picture that has no file. If `name` starts with `<`, script can name it, and it replaces its namesake.
    pub fn add(&mut self, name: &str, image: Image) -> ImageId {
        assert!(image.rgba.is_empty() || image.rgba.len() == image.width as usize * image.height as usize * 4);
        if !name.starts_with('<') {
            return self.push(name, None, image);
        }
        let id = self.store(name, None, image);
        self.by_spelling.insert(name.to_owned(), Ok(id));
        id
    }

    /// A picture that only the GPU has pixels for.
    pub fn add_blank(&mut self, name: &str, size: UVec2) -> ImageId {
        let id = self.add(name, Image::new(size.x, size.y, Vec::new()));
        self.by_spelling.insert(name.to_owned(), Ok(id));
        id
    }

    pub fn resize_blank(&mut self, id: ImageId, size: UVec2) {
        self.replace(id, Image::new(size.x, size.y, Vec::new()));
    }

    pub fn replace(&mut self, id: ImageId, image: Image) {
        let old_size = self.sprite(id).size;
        let entry = &mut self.entries[id.0 as usize];
        let is_resized = (entry.image.width, entry.image.height) != (image.width, image.height);
        if is_resized && !entry.name.starts_with('<') && !entry.image.rgba.is_empty() {
            self.resized.push((id, old_size));
        }
        self.n_bytes = self.n_bytes - entry.image.rgba.len() + image.rgba.len();
        (entry.image, entry.n_held_rows, entry.is_unloaded, self.revision) = (image, 0, false, Revision::default());
    }

    /// The files' pictures that changed size since the last call, with the size that each had.
    pub fn take_resized(&mut self) -> Vec<(ImageId, [u16; 2])> {
        std::mem::take(&mut self.resized)
    }

    /// Frees the pixels, here and on the GPU. It draws as the placeholder until its file is named again.
    pub fn unload(&mut self, id: ImageId) {
        if id != Self::PLACEHOLDER && !self.is_unloaded(id) {
            self.replace(id, Image::new(self.get(id).width, self.get(id).height, Vec::new()));
            self.entries[id.0 as usize].is_unloaded = true;
        }
    }

    pub fn is_unloaded(&self, id: ImageId) -> bool {
        self.entry(id).is_unloaded
    }

    pub fn pin(&mut self, id: ImageId) {
        self.entries[id.0 as usize].is_pinned = true;
    }

    pub fn is_pinned(&self, id: ImageId) -> bool {
        self.entry(id).is_pinned
    }

    /// The picture of a game path, if it is in memory.
    pub fn find(&self, path: &str) -> Option<ImageId> {
        self.by_file.get(&(path.to_owned(), None)).copied().filter(|&id| !self.is_unloaded(id))
    }

    /// Puts new pixels under the id that this name has always had.
    pub(crate) fn store(&mut self, name: &str, clear: Option<Color>, image: Image) -> ImageId {
        let key = (name.to_owned(), clear);
        if let Some(&id) = self.by_file.get(&key) {
            self.replace(id, image);
            return id;
        }
        let id = self.push(name, clear, image);
        self.by_file.insert(key, id);
        id
    }

    pub(crate) fn load(&mut self, files: &Files, path: &str) -> Result<ImageId> {
        match self.by_spelling.get(path).cloned() {
            Some(Ok(id)) if self.is_unloaded(id) && !path.starts_with('<') => {}
            Some(known) => return known.inspect(|&id| self.hurry(id)),
            None => {}
        }
        let loaded = self.load_file(files, path, None);
        if self.by_spelling.len() < MAX_REMEMBERED_PATHS {
            self.by_spelling.insert(path.to_owned(), loaded.clone());
        }
        loaded
    }

    /// Pixels of the opaque colour `clear` become transparent, in a copy of its own.
    pub(crate) fn load_keyed(&mut self, files: &Files, path: &str, clear: Option<Color>) -> Result<ImageId> {
        self.load_file(files, path, clear).inspect(|&id| self.pin(id))
    }

    fn load_file(&mut self, files: &Files, path: &str, clear: Option<Color>) -> Result<ImageId> {
        let key = (files.resolve("", path)?, clear);
        if let Some(id) = self.by_file.get(&key).copied().filter(|&id| !self.is_unloaded(id)) {
            self.hurry(id);
            return Ok(id);
        }
        let image = Image::read(files, &key.0, self.n_bytes_left())?;
        Ok(self.store(&key.0, clear, image.keyed(clear)))
    }

    /// Reads a changed file again, and gives whether it has ever loaded. On an error the old pixels stay.
    pub fn reload(&mut self, files: &Files, path: &str) -> Result<bool> {
        let ids: Vec<_> = (0..self.len() as u32).map(ImageId).filter(|&id| self.path(id) == path).collect();
        for &id in &ids {
            if !self.is_unloaded(id) {
                let image = Image::read(files, path, self.n_bytes_left() + self.get(id).rgba.len())?;
                self.replace(id, image.keyed(self.entry(id).clear));
            }
        }
        Ok(!ids.is_empty())
    }

    /// Takes a picture that another thread decoded, unless it is here already. Its rows wait for `release_rows`.
    pub fn adopt(&mut self, path: &str, clear: Option<Color>, image: Image) -> Result<ImageId> {
        if let Some(id) = self.by_file.get(&(path.to_owned(), clear)).copied().filter(|&id| !self.is_unloaded(id)) {
            return Ok(id);
        }
        if image.rgba.len() > self.n_bytes_left() {
            return Err(too_many(path));
        }
        // The file may have been missing when it was named before.
        self.by_spelling.remove(path);
        let id = self.store(path, clear, image);
        self.hold(id);
        Ok(id)
    }

    /// Adopts all the pictures of another set, and gives the id here of each id there.
    pub fn adopt_all(&mut self, other: Self) -> Result<Vec<ImageId>> {
        let adopt = |entry: Entry| self.adopt(&entry.name, entry.clear, entry.image);
        std::iter::once(Ok(Self::PLACEHOLDER)).chain(other.entries.into_iter().skip(1).map(adopt)).collect()
    }

    pub(crate) fn hold(&mut self, id: ImageId) {
        self.entries[id.0 as usize].n_held_rows = self.get(id).height;
        self.streaming.push_back(id);
    }

    /// Lets the renderer upload all of a picture for the next frame.
    #[inline]
    pub fn hurry(&mut self, id: ImageId) {
        if std::mem::take(&mut self.entries[id.0 as usize].n_held_rows) > 0 {
            self.revision = Revision::default();
        }
    }

    /// Lets the renderer upload about this much more. Calling it once a frame spreads the uploads.
    pub fn release_rows(&mut self, mut n_bytes: usize) {
        while let Some(&id) = self.streaming.front().filter(|_| n_bytes > 0) {
            let entry = &mut self.entries[id.0 as usize];
            let row_bytes = entry.image.width.max(1) as usize * 4;
            let n_rows = n_bytes.div_ceil(row_bytes).min(entry.n_held_rows as usize);
            entry.n_held_rows -= n_rows as u32;
            // Each upload has a cost of its own, however small the picture.
            n_bytes = n_bytes.saturating_sub((n_rows * row_bytes).max(32 << 10));
            if entry.n_held_rows == 0 {
                self.streaming.pop_front();
            }
            self.revision = Revision::default();
        }
    }

    /// How many rows from the top the renderer may upload.
    pub fn n_ready_rows(&self, id: ImageId) -> u32 {
        self.get(id).height - self.entry(id).n_held_rows
    }
}

fn checker() -> Image {
    const SIDE_PX: u32 = 32;
    let color = |at: u32| if (at % SIDE_PX / 8 + at / SIDE_PX / 8).is_multiple_of(2) { 0xff00ff } else { 0x000000 };
    Image::new(SIDE_PX, SIDE_PX, (0..SIDE_PX * SIDE_PX).flat_map(|at| Color::hex(color(at)).0).collect())
}
