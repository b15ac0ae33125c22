//! How each node looks. The graphics crate draws from these columns and keeps the rest (text, lights, emitters).

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Column, Frames, Row, Shown, Tree, Trim};
use crate::Color;

/// What a node draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Figure {
    Nothing,
    /// Its sprite, or else a box of its colour.
    Box,
    /// Its sprite, or else an ellipse of its colour.
    Circle,
    Text,
    Light,
    Particles,
    TileMap,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Blend {
    #[default]
    Alpha,
    Add,
    Multiply,
    None,
}

/// An image's index in the game's assets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ImageId(pub u32);

impl ImageId {
    /// Stands in for an image that did not load.
    pub const PLACEHOLDER: Self = Self(0);
}

/// A rectangle of an image, in its pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Sprite {
    pub image: ImageId,
    pub corner: [u16; 2],
    pub size: [u16; 2],
}

/// An image cut into equal frames, which count row by row from 0.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Grid {
    pub image: ImageId,
    pub n_columns: u16,
    pub n_rows: u16,
    pub frame_size: [u16; 2],
}

impl Grid {
    pub fn n_frames(&self) -> u32 {
        u32::from(self.n_columns) * u32::from(self.n_rows)
    }

    pub fn sprite(&self, frame: u32) -> Sprite {
        let cell = [frame % u32::from(self.n_columns), frame / u32::from(self.n_columns)];
        let corner = [0, 1].map(|axis| cell[axis] as u16 * self.frame_size[axis]);
        Sprite { image: self.image, corner, size: self.frame_size }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Cut {
    Grid(Grid),
    /// One of the lists of [`Frames`].
    List {
        start: u32,
        len: u32,
    },
}

/// The frames that a node counts through.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Sheet {
    pub cut: Cut,
    pub frame: u32,
}

impl Sheet {
    pub fn n_frames(&self) -> u32 {
        match self.cut {
            Cut::Grid(grid) => grid.n_frames(),
            Cut::List { len, .. } => len,
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Looks {
    pub figure: Column<Figure>,
    pub sprite: Column<Option<Sprite>>,
    pub sheets: crate::Store<Sheet>,
    #[serde(skip)]
    pub frames: Frames,
    pub shown: crate::Store<Shown>,
    /// Of the nodes that show a trimmed or rotated frame.
    pub trims: crate::Store<Trim>,
    /// The socket of its parent that a node sits on.
    pub mounts: crate::Store<Box<str>>,
    pub color: Column<Color>,
    pub blend: Column<Blend>,
    /// The point of the picture that sits at the node's position, as a fraction of its size.
    pub pivot: Column<Vec2>,
    pub layer: Column<i32>,
    pub depth: Column<f32>,
    /// Of a light. A circle's is half its size.
    pub radius: Column<f32>,
    pub intensity: Column<f32>,
    alpha: Column<f32>,
    visible: Column<bool>,
    drawn_alpha: Column<f32>,
}

impl Looks {
    #[inline]
    pub fn alpha(&self, row: Row) -> f32 {
        self.alpha[row]
    }

    /// The node's own flag.
    #[inline]
    pub fn is_visible(&self, row: Row) -> bool {
        self.visible[row]
    }

    /// The product of the alphas down from the root. It is 0 under a hidden node, and for a row that is not live.
    #[inline]
    pub fn drawn_alpha(&self, row: Row) -> f32 {
        self.drawn_alpha[row]
    }

    #[inline]
    pub fn drawn_alphas(&self) -> &[f32] {
        self.drawn_alpha.as_slice()
    }

    pub(super) fn set_alpha(&mut self, row: Row, alpha: f32) {
        self.alpha[row] = alpha.clamp(0.0, 1.0);
    }

    pub(super) fn set_visible(&mut self, row: Row, visible: bool) {
        self.visible[row] = visible;
    }

    /// Passes a change of alpha, visibility, life or parent down, as far as it changes anything.
    pub(super) fn inherit(&mut self, tree: &Tree, slots: &super::Slots, row: Row) {
        let inherited = tree.parent(row).map_or(1.0, |parent| self.drawn_alpha[parent]);
        let drawn_alpha = if self.visible[row] && slots.is_live(row) { inherited * self.alpha[row] } else { 0.0 };
        if std::mem::replace(&mut self.drawn_alpha[row], drawn_alpha) != drawn_alpha {
            tree.children(row).for_each(|child| self.inherit(tree, slots, child));
        }
    }

    pub(super) fn forget(&mut self, row: Row) {
        self.sheets.remove(row);
        self.shown.remove(row);
        self.trims.remove(row);
        self.mounts.remove(row);
    }

    pub(super) fn reset(&mut self, row: Row, figure: Figure, color: Color) {
        self.figure.put(row, figure);
        self.sprite.put(row, None);
        self.forget(row);
        self.color.put(row, color);
        self.blend.put(row, Blend::Alpha);
        self.pivot.put(row, Vec2::splat(0.5));
        self.layer.put(row, 0);
        self.depth.put(row, 0.0);
        self.radius.put(row, 0.0);
        self.intensity.put(row, 1.0);
        self.alpha.put(row, 1.0);
        self.visible.put(row, true);
        self.drawn_alpha.put(row, 1.0);
    }
}
