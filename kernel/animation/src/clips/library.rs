//! Every clip, by name. A clip that is replaced or removed stays until nothing plays it.

use std::collections::BTreeMap;
use std::sync::Arc;

use sente_kernel::{Result, error};
use serde::{Deserialize, Serialize};

use super::clip::Clip;

pub const MAX_CLIPS: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClipId(pub u32);

/// `$` has three registries, and one name may be in each.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shelf {
    /// `$.clip`
    Frames,
    /// `$.anim.define`
    Node,
    /// `$.anim.clip`
    Player,
}

impl Shelf {
    pub const ALL: [Self; 3] = [Self::Frames, Self::Node, Self::Player];
}

#[derive(Default, Serialize, Deserialize)]
pub struct Library {
    clips: Vec<Option<Arc<Clip>>>,
    free: Vec<ClipId>,
    shelves: [BTreeMap<Arc<str>, ClipId>; 3],
    frame_ranges: BTreeMap<(u32, u32), ClipId>,
    retired: Vec<ClipId>,
    has_newly_retired: bool,
}

impl std::ops::Index<ClipId> for Library {
    type Output = Clip;

    #[inline]
    fn index(&self, id: ClipId) -> &Clip {
        self.clips[id.0 as usize].as_ref().expect("a clip is kept while anything names it")
    }
}

impl Library {
    fn add(&mut self, clip: Clip) -> Result<ClipId> {
        if self.free.is_empty() && self.clips.len() == MAX_CLIPS {
            return Err(error!(Limit, "more than {MAX_CLIPS} clips"));
        }
        let id = self.free.pop().unwrap_or_else(|| {
            self.clips.push(None);
            ClipId(self.clips.len() as u32 - 1)
        });
        self.clips[id.0 as usize] = Some(Arc::new(clip));
        Ok(id)
    }

    pub fn define(&mut self, shelf: Shelf, clip: Clip) -> Result<ClipId> {
        let name = clip.name.clone();
        let id = self.add(clip)?;
        self.remove(shelf, &name);
        self.shelves[shelf as usize].insert(name, id);
        Ok(id)
    }

    pub fn remove(&mut self, shelf: Shelf, name: &str) {
        if let Some(id) = self.shelves[shelf as usize].remove(name) {
            self.retired.push(id);
            self.has_newly_retired = true;
        }
    }

    /// For reading a clip while script runs.
    pub fn share(&self, id: ClipId) -> Arc<Clip> {
        self.clips[id.0 as usize].clone().expect("a clip is kept while anything names it")
    }

    /// Looks on the other shelves if this one lacks the name.
    pub fn find(&self, shelf: Shelf, name: &str) -> Option<ClipId> {
        std::iter::once(&self.shelves[shelf as usize]).chain(&self.shelves).find_map(|names| names.get(name).copied())
    }

    /// The nameless clip of [`Clip::of_frames`].
    pub fn frame_range(&mut self, from: u32, to: u32) -> Result<ClipId> {
        if let Some(&id) = self.frame_ranges.get(&(from, to)) {
            return Ok(id);
        }
        let id = self.add(Clip::of_frames(from, to))?;
        self.frame_ranges.insert((from, to), id);
        Ok(id)
    }

    /// Frees the retired clips that are not among `playing`, and gives them. It does nothing until another retires.
    pub(super) fn sweep(&mut self, playing: impl Iterator<Item = ClipId>) -> Vec<ClipId> {
        if !std::mem::take(&mut self.has_newly_retired) {
            return Vec::new();
        }
        let mut is_playing = vec![false; self.clips.len()];
        playing.for_each(|id| is_playing[id.0 as usize] = true);
        let freed: Vec<_> = self.retired.extract_if(.., |id| !is_playing[id.0 as usize]).collect();
        freed.iter().for_each(|id| self.clips[id.0 as usize] = None);
        self.free.extend(&freed);
        freed
    }
}
