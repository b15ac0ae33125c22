//! A map's pictures. One that does not load is an error, but the map goes on with the placeholder.

use glam::I64Vec2;
use rustc_hash::FxHashSet;
use sente_kernel::nodes::Sprite;
use sente_kernel::{Color, Error};

use crate::{Assets, Images};

const MAX_LISTED_ERRORS: usize = 20;

pub struct Pictures<'a> {
    pub assets: &'a mut Assets,
    pub errors: Vec<Error>,
    failed: FxHashSet<String>,
}

impl<'a> Pictures<'a> {
    pub fn new(assets: &'a mut Assets) -> Self {
        Self { assets, errors: Vec::new(), failed: FxHashSet::default() }
    }

    /// Gives one error however often a bad picture is named.
    pub fn load(&mut self, path: &str, clear: Option<Color>, place: impl FnOnce(Error) -> Error) -> Sprite {
        let Assets { files, images, .. } = &mut *self.assets;
        let mut id = Images::PLACEHOLDER;
        if !self.failed.contains(path) {
            match images.load_keyed(files, path, clear) {
                Ok(loaded) => id = loaded,
                Err(error) => {
                    self.failed.insert(path.to_owned());
                    let is_listed = self.errors.len() < MAX_LISTED_ERRORS;
                    self.errors.extend(is_listed.then(|| place(error)));
                }
            }
        }
        images.sprite(id)
    }

    /// A rectangle of a picture, or the placeholder if it does not lie inside.
    pub fn cut(&self, whole: Sprite, corner: I64Vec2, size: I64Vec2) -> Sprite {
        let fits = corner.min_element() >= 0
            && size.min_element() > 0
            && (corner + size).cmple(whole.size.map(i64::from).into()).all();
        match fits && whole.image != Images::PLACEHOLDER {
            true => Sprite { image: whole.image, corner: corner.as_u16vec2().into(), size: size.as_u16vec2().into() },
            false => self.assets.images.sprite(Images::PLACEHOLDER),
        }
    }
}
