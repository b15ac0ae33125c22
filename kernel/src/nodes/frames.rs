//! Atlas frames, and showing them. Nodes and clips hold a frame's id, so a reload moves its pixels under them.

use glam::Vec2;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Cut, ImageId, Motion, Nodes, Row, Sprite};
use crate::{Result, Rotation, error};

pub const MAX_FRAMES: usize = 1_000_000;
/// Over all the different lists that nodes were given.
const MAX_LISTED_FRAMES: usize = 16_000_000;

/// Script sees the number. It lies above every index into a sheet, so one number can mean either.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FrameId(pub u32);

impl FrameId {
    pub const FIRST: u32 = 1 << 24;
}

/// A picture whose clear margins may have been cut away, and which may lie on its side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    /// As it lies in its image.
    pub sprite: Sprite,
    /// With the margins.
    pub size: [u16; 2],
    /// Of the pixels that were kept, from the top left of the whole.
    pub offset: [i32; 2],
    /// Its pixels lie turned a quarter clockwise.
    pub is_rotated: bool,
    /// As a fraction of `size`.
    pub pivot: Option<Vec2>,
}

/// Where a frame's pixels go in the box of the whole frame, as fractions of that box.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trim {
    /// From the box's centre to theirs.
    pub shift: Vec2,
    pub scale: Vec2,
    pub is_rotated: bool,
}

/// A named point of a frame, which other nodes can sit on.
#[derive(Clone, Debug, PartialEq)]
pub struct Socket {
    pub name: Box<str>,
    /// In pixels from the top left of the whole frame.
    pub pos: Vec2,
    pub angle: Option<f32>,
}

impl From<Sprite> for Frame {
    fn from(sprite: Sprite) -> Self {
        Self { sprite, size: sprite.size, offset: [0; 2], is_rotated: false, pivot: None }
    }
}

impl Frame {
    /// The size of the pixels that were kept, upright.
    pub fn kept_size(&self) -> [u16; 2] {
        let [width, height] = self.sprite.size;
        if self.is_rotated { [height, width] } else { [width, height] }
    }

    /// None if the sprite fills the box as it is. The placeholder always does.
    #[inline]
    pub fn trim(&self) -> Option<Trim> {
        let is_whole = !self.is_rotated && self.offset == [0; 2] && self.sprite.size == self.size;
        if is_whole || self.sprite.image == ImageId::PLACEHOLDER {
            return None;
        }
        let [whole, kept] = [self.size, self.kept_size()].map(|size| Vec2::from(size.map(f32::from)));
        let center = Vec2::from(self.offset.map(|px| px as f32)) + kept * 0.5;
        Some(Trim { shift: center / whole - 0.5, scale: kept / whole, is_rotated: self.is_rotated })
    }
}

pub struct FrameRecord {
    pub frame: Frame,
    /// Its place among the frames of its atlas.
    pub index: u32,
    pub sockets: Box<[Socket]>,
}

/// Every frame that has an id. It comes from the game's files, and so is no part of a snapshot.
#[derive(Default)]
pub struct Frames {
    records: Vec<FrameRecord>,
    loose: FxHashMap<(ImageId, [u16; 2], [u16; 2]), FrameId>,
    listed: Vec<FrameId>,
    list_starts: FxHashMap<Box<[FrameId]>, u32>,
}

impl Frames {
    #[inline]
    pub fn get(&self, id: FrameId) -> Option<&FrameRecord> {
        self.records.get(id.0.checked_sub(FrameId::FIRST)? as usize)
    }

    pub fn check_room(&self, n_more: usize) -> Result<()> {
        let fits = self.records.len() + n_more <= MAX_FRAMES;
        if fits { Ok(()) } else { Err(error!(Limit, "the game has more than {MAX_FRAMES} frames")) }
    }

    pub fn add(&mut self, record: FrameRecord) -> Result<FrameId> {
        self.check_room(1)?;
        self.records.push(record);
        Ok(FrameId(FrameId::FIRST + self.records.len() as u32 - 1))
    }

    /// Follow it with [`Nodes::refresh_frames`].
    pub fn replace(&mut self, id: FrameId, record: FrameRecord) {
        self.records[(id.0 - FrameId::FIRST) as usize] = record;
    }

    /// The one id of a rectangle that is in no atlas.
    pub fn id_of(&mut self, sprite: Sprite) -> Result<FrameId> {
        let key = (sprite.image, sprite.corner, sprite.size);
        if let Some(&id) = self.loose.get(&key) {
            return Ok(id);
        }
        let id = self.add(FrameRecord { frame: sprite.into(), index: 0, sockets: Box::default() })?;
        self.loose.insert(key, id);
        Ok(id)
    }

    /// Equal lists share their storage.
    pub fn list(&mut self, ids: &[FrameId]) -> Result<Cut> {
        let len = ids.len() as u32;
        if let Some(&start) = self.list_starts.get(ids) {
            return Ok(Cut::List { start, len });
        }
        if self.listed.len() + ids.len() > MAX_LISTED_FRAMES {
            return Err(error!(Limit, "the game's lists of frames hold more than {MAX_LISTED_FRAMES} in all"));
        }
        let start = self.listed.len() as u32;
        self.listed.extend_from_slice(ids);
        self.list_starts.insert(ids.into(), start);
        Ok(Cut::List { start, len })
    }

    #[inline]
    pub fn listed(&self, start: u32, index: u32) -> Option<FrameId> {
        self.listed.get(start as usize + index as usize).copied()
    }
}

impl Nodes {
    #[inline]
    pub fn show_sprite(&mut self, row: Row, sprite: Sprite) {
        self.set_sprite(row, Some(sprite));
        self.fit_frame(row, sprite.size);
    }

    /// Leaves the node's size as it is.
    #[inline]
    pub fn set_sprite(&mut self, row: Row, sprite: Option<Sprite>) {
        let looks = &mut self.looks;
        looks.sprite[row] = sprite;
        if let Some(shown) = looks.shown.remove(row) {
            looks.trims.remove(row);
            if shown.has_pivot {
                looks.pivot[row] = Vec2::splat(0.5);
            }
        }
    }

    /// Takes an index into the node's sheet, or a [`FrameId`]. One that does not exist changes nothing.
    #[inline]
    pub fn show_frame(&mut self, row: Row, frame: u32) {
        if frame >= FrameId::FIRST {
            return self.show_id(row, FrameId(frame));
        }
        let Some(sheet) = self.looks.sheets.get_mut(row).filter(|sheet| frame < sheet.n_frames()) else { return };
        sheet.frame = frame;
        match sheet.cut {
            // The placeholder is always shown whole.
            Cut::Grid(grid) if grid.image == ImageId::PLACEHOLDER => self.fit_frame(row, grid.frame_size),
            Cut::Grid(grid) => self.show_sprite(row, grid.sprite(frame)),
            Cut::List { start, .. } => self.looks.frames.listed(start, frame).map_or((), |id| self.apply(row, id)),
        }
    }

    pub fn show_id(&mut self, row: Row, id: FrameId) {
        let looks = &mut self.looks;
        if let Some((sheet, &FrameRecord { index, .. })) = looks.sheets.get_mut(row).zip(looks.frames.get(id))
            && let Cut::List { start, len } = sheet.cut
            && index < len
            && looks.frames.listed(start, index) == Some(id)
        {
            sheet.frame = index;
        }
        self.apply(row, id);
    }

    fn apply(&mut self, row: Row, id: FrameId) {
        let looks = &mut self.looks;
        let Some(record) = looks.frames.get(id) else { return };
        let (frame, has_sockets) = (record.frame, !record.sockets.is_empty());
        looks.sprite[row] = Some(frame.sprite);
        if frame.pivot.is_some() || looks.shown.get(row).is_some_and(|shown| shown.has_pivot) {
            looks.pivot[row] = frame.pivot.unwrap_or(Vec2::splat(0.5));
        }
        looks.shown.insert(row, Shown { id, has_pivot: frame.pivot.is_some() });
        match frame.trim() {
            Some(trim) => looks.trims.insert(row, trim),
            None => _ = looks.trims.remove(row),
        }
        self.fit_frame(row, frame.size);
        let mut next = self.tree.first_child(row).filter(|_| has_sockets);
        while let Some(child) = next {
            self.seat(child);
            next = self.tree.next_sibling(child);
        }
    }

    /// Shows every frame again, as it now is.
    pub fn refresh_frames(&mut self) {
        for index in 0..self.looks.shown.len() {
            self.apply(self.looks.shown.rows()[index], self.looks.shown.values()[index].id);
        }
    }

    /// A socket of the frame that the node shows: its place in the node's own space, and its angle.
    pub fn socket(&self, row: Row, name: &str) -> Option<(Vec2, Option<f32>)> {
        let record = self.looks.frames.get(self.looks.shown.get(row)?.id)?;
        let socket = record.sockets.iter().find(|socket| *socket.name == *name)?;
        let scale = self.size[row] / Vec2::from(record.frame.size.map(f32::from));
        Some((socket.pos * scale - self.looks.pivot[row] * self.size[row], socket.angle))
    }

    /// Puts a mounted node on its parent's socket. It stays where it is while the parent's frame has none.
    pub fn seat(&mut self, row: Row) {
        let Some((name, parent)) = self.looks.mounts.get(row).zip(self.tree.parent(row)) else { return };
        let Some((pos, angle)) = self.socket(parent, name) else { return };
        let motion = if self.transforms.follows(row) { Motion::Glide } else { Motion::Teleport };
        let old = self.transforms.local_pose(&self.tree, row);
        if motion == Motion::Teleport || old.pos != pos || angle.is_some_and(|angle| angle != old.angle) {
            self.transforms.edit_local(&self.tree, row, motion, |pose| {
                pose.pos = pos;
                if let Some(angle) = angle {
                    (pose.angle, pose.rotation) = (angle, Rotation::from_angle(angle));
                }
            });
        }
    }

    #[inline]
    pub fn fit_frame(&mut self, row: Row, size: [u16; 2]) {
        let size = Vec2::from(size.map(f32::from));
        // A change of size makes physics rebuild the body, which a change of frame must not.
        if self.size[row] != size {
            self.fit_size(row, size);
        }
    }
}

/// The frame that a node shows.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Shown {
    pub id: FrameId,
    /// The node's pivot is the frame's, and goes with it.
    has_pivot: bool,
}
