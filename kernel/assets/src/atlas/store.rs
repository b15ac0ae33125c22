//! The atlases that a game has loaded.
//!
//! Invariant: a frame's id belongs to its atlas and its name for the whole run. If a reload drops the name, the id
//! shows the placeholder, and never another frame.

use rustc_hash::FxHashMap;
use sente_kernel::Result;
use sente_kernel::nodes::{Frame, FrameId, FrameRecord, Frames, ImageId, Sprite};

use super::{AtlasFile, Picture, Slice, Tag};
use crate::Images;
use crate::decode::too_many;

#[derive(Default)]
pub struct Atlas {
    /// The game path of its file, or a name for data.
    pub key: String,
    pub ids: Vec<FrameId>,
    pub names: Vec<String>,
    pub durations_ms: Vec<Option<f64>>,
    pub tags: Vec<Tag>,
    pub slices: Vec<Slice>,
    /// With their lighting maps.
    pub images: Vec<ImageId>,
    /// Every name that it ever had, and which repeat of that name the frame is.
    by_name: FxHashMap<(String, u32), FrameId>,
}

impl Atlas {
    pub fn frame(&self, name: &str, frames: &Frames) -> Option<FrameId> {
        let id = *self.by_name.get(&(name.to_owned(), 0))?;
        (self.ids.get(frames.get(id)?.index as usize) == Some(&id)).then_some(id)
    }
}

#[derive(Default)]
pub struct Atlases {
    atlases: Vec<Atlas>,
    by_key: FxHashMap<String, usize>,
    by_frame: FxHashMap<FrameId, usize>,
}

fn stand_in(images: &Images, frame: Frame) -> Frame {
    Frame { sprite: images.sprite(Images::PLACEHOLDER), offset: [0; 2], is_rotated: false, ..frame }
}

impl Atlases {
    /// None if it is not loaded.
    pub fn get(&self, key: &str) -> Option<&Atlas> {
        self.by_key.get(key).map(|&index| &self.atlases[index]).filter(|atlas| !atlas.ids.is_empty())
    }

    pub fn of_frame(&self, id: FrameId) -> Option<&Atlas> {
        self.by_frame.get(&id).map(|&index| &self.atlases[index])
    }

    pub fn uses(&self, image: ImageId) -> bool {
        self.atlases.iter().any(|atlas| atlas.images.contains(&image))
    }

    /// Replaces the atlas of this key. With `is_streamed`, its new pages are uploaded over several frames.
    pub fn install(
        &mut self,
        key: &str,
        file: AtlasFile,
        (images, frames): (&mut Images, &mut Frames),
        is_streamed: bool,
    ) -> Result<()> {
        let pictures = || file.pages.iter().flat_map(|page| page.0.iter().flatten());
        let n_new_bytes = |picture: &Picture| picture.pixels.as_ref().map_or(0, |image| image.rgba.len());
        let n_old_bytes = |picture: &Picture| images.find(&picture.name).map_or(0, |id| images.get(id).rgba.len());
        if pictures().map(n_new_bytes).sum::<usize>()
            > images.n_bytes_left() + pictures().map(n_old_bytes).sum::<usize>()
        {
            return Err(too_many(key));
        }
        frames.check_room(file.frames.len())?;

        let index = *self.by_key.entry(key.to_owned()).or_insert(self.atlases.len());
        if index == self.atlases.len() {
            self.atlases.push(Atlas { key: key.to_owned(), ..Atlas::default() });
        }
        self.clear(key, (images, frames));
        let atlas = &mut self.atlases[index];
        let mut pages = Vec::new();
        for page in file.pages {
            let [color, normal, emissive] = page.0.map(|picture| {
                let Picture { name, pixels, .. } = picture?;
                match pixels {
                    Some(image) if is_streamed => images.adopt(&name, None, image).ok(),
                    Some(image) => Some(images.store(&name, None, image)),
                    None => images.find(&name).inspect(|&id| images.hurry(id)),
                }
            });
            color.inspect(|&color| images.set_companions(color, [normal, emissive]));
            atlas.images.extend([color, normal, emissive].into_iter().flatten());
            pages.push(color);
        }

        let mut n_repeats = FxHashMap::<String, u32>::default();
        for (position, named) in (0..).zip(file.frames) {
            let frame = match pages[named.page] {
                Some(image) => Frame { sprite: Sprite { image, ..named.frame.sprite }, ..named.frame },
                None => stand_in(images, named.frame),
            };
            let record = FrameRecord { frame, index: position, sockets: named.sockets.into() };
            let repeat = *n_repeats.entry(named.name.clone()).and_modify(|n| *n += 1).or_default();
            let name = (named.name.clone(), repeat);
            let id = match atlas.by_name.get(&name) {
                Some(&id) => {
                    frames.replace(id, record);
                    id
                }
                None => frames.add(record).inspect(|&id| _ = atlas.by_name.insert(name, id))?,
            };
            self.by_frame.insert(id, index);
            atlas.ids.push(id);
            atlas.names.push(named.name);
            atlas.durations_ms.push(named.duration_ms);
        }
        (atlas.tags, atlas.slices) = (file.tags, file.slices);
        Ok(())
    }

    /// Turns its frames into placeholders, and gives the images that it used.
    pub fn clear(&mut self, key: &str, (images, frames): (&mut Images, &mut Frames)) -> Vec<ImageId> {
        let Some(atlas) = self.by_key.get(key).map(|&index| &mut self.atlases[index]) else { return Vec::new() };
        let by_name = std::mem::take(&mut atlas.by_name);
        let old = std::mem::replace(atlas, Atlas { key: key.to_owned(), by_name, ..Atlas::default() });
        for id in old.ids {
            if let Some(frame) = frames.get(id).map(|record| stand_in(images, record.frame)) {
                frames.replace(id, FrameRecord { frame, index: u32::MAX, sockets: Box::default() });
            }
        }
        old.images
    }
}
