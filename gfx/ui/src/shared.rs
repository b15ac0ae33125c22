//! What all documents have in common, and the way to files.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use glam::Vec2;
use rustc_hash::FxHashMap;

use crate::css::decorators::Tile;
use crate::css::sheet::Sheet;
use crate::css::values::Units;
use crate::data::model::Models;
use crate::layout::Scratch;
use crate::problems::Problems;
use crate::style::cascade::Cascade;
use crate::text::Fonts;
use crate::text::glyphs::Glyphs;
use crate::tree::Element;
use crate::{Fault, Name, Notice, Place, Rect, Viewport};

#[derive(Clone, Copy, Debug)]
pub struct Picture {
    /// What a [`Quad`](crate::Quad) names it by. Below 2²⁴.
    pub id: u32,
    pub size: Vec2,
}

/// Paths are from the game's root. An error is a sentence for the author.
pub trait Resources {
    fn text(&mut self, path: &str) -> Result<String, String>;
    fn bytes(&mut self, path: &str) -> Result<Vec<u8>, String>;
    fn picture(&mut self, path: &str) -> Result<Picture, String>;
}

pub(crate) struct Shared {
    pub problems: Problems,
    pub notices: RefCell<VecDeque<Notice>>,
    pub fonts: RefCell<Fonts>,
    pub glyphs: RefCell<Glyphs>,
    pub pictures: RefCell<FxHashMap<Name, Option<Picture>>>,
    pub models: RefCell<Models>,
    pub scratch: RefCell<Scratch>,
    pub clipboard: RefCell<String>,
    pub themes: RefCell<Vec<Name>>,
    /// Counts the changes of viewport, themes, fonts and pictures, after which documents start afresh.
    pub epoch: Cell<u64>,
    pub now_s: Cell<f64>,
    /// Below and above every document's own sheets.
    pub built_in: [Sheet; 2],
    viewport: Cell<Viewport>,
    units: Cell<Units>,
}

impl Shared {
    pub fn new(viewport: Viewport) -> Self {
        let (problems, notices, fonts, glyphs, pictures, models, scratch, clipboard, themes) = Default::default();
        let (epoch, now_s, units) = Default::default();
        let built_in = [include_str!("defaults.rcss"), include_str!("forced.rcss")]
            .map(|text| Sheet::parse(text, &Place::default(), &problems));
        let shared = Self {
            problems,
            notices,
            fonts,
            glyphs,
            pictures,
            models,
            scratch,
            clipboard,
            themes,
            epoch,
            now_s,
            built_in,
            viewport: viewport.into(),
            units,
        };
        shared.set_viewport(viewport);
        shared
    }

    pub fn viewport(&self) -> Viewport {
        self.viewport.get()
    }

    pub fn set_viewport(&self, viewport: Viewport) {
        let px = viewport.px().max(1e-3);
        self.viewport.set(viewport);
        self.units.set(Units {
            px,
            dp: px * viewport.scale,
            em: 12.0 * px,
            rem: 12.0 * px,
            viewport: viewport.area().size(),
        });
        self.epoch.update(|epoch| epoch + 1);
    }

    pub fn units(&self) -> Units {
        self.units.get()
    }

    pub fn notify(&self, notice: Notice) {
        self.notices.borrow_mut().push_back(notice);
    }
}

/// A picture or a sprite, ready to draw.
#[derive(Clone, Copy)]
pub(crate) struct Image {
    pub picture: u32,
    /// In texels. A side that runs backwards mirrors it.
    pub source: Rect,
    /// Its natural size on the target.
    pub size: Vec2,
}

pub(crate) struct Library<'a> {
    pub shared: &'a Shared,
    pub cascade: &'a Cascade,
    pub resources: &'a mut dyn Resources,
}

impl Library<'_> {
    pub fn file(&mut self, path: &Name, source: Option<Rect>, place: &Place) -> Option<Image> {
        let mut pictures = self.shared.pictures.borrow_mut();
        let load = || {
            self.resources.picture(path).map_err(|cause| self.shared.problems.report(place, Fault::File, cause)).ok()
        };
        let picture = (*pictures.entry(path.clone()).or_insert_with(load))?;
        let source = source.unwrap_or(Rect::new(Vec2::ZERO, picture.size));
        Some(Image { picture: picture.id, source, size: source.size().abs() * self.shared.units().dp })
    }

    fn sprite(&mut self, name: &str) -> Option<Image> {
        let sprite = self.cascade.sprites.get(name)?;
        let image = self.file(&sprite.path, Some(sprite.source), &sprite.place)?;
        Some(Image { size: image.size / sprite.resolution, ..image })
    }

    pub fn tile(&mut self, tile: &Tile) -> Option<Image> {
        let is_sprite = self.cascade.sprites.contains_key(&tile.name);
        let image = if is_sprite { self.sprite(&tile.name) } else { self.file(&tile.path, None, &tile.place) }?;
        let Rect { min, max } = image.source;
        Some(Image {
            source: Rect { min: Vec2::select(tile.flip, max, min), max: Vec2::select(tile.flip, min, max) },
            ..image
        })
    }

    /// Of an `<img>`.
    pub fn image_of(&mut self, element: &Element) -> Option<Image> {
        if let Some(name) = element.attribute("sprite").filter(|name| !name.is_empty()) {
            if !self.cascade.sprites.contains_key(name) {
                self.shared.problems.report(
                    &element.place,
                    Fault::Missing,
                    format!("no @spritesheet has the sprite '{name}'"),
                );
            }
            return self.sprite(name);
        }
        let source = element.attribute("rect").and_then(|text| {
            let mut numbers = text
                .split([' ', ','])
                .filter_map(|number| number.parse().ok().filter(|number: &f32| number.is_finite()));
            let mut pair = || Some(Vec2::new(numbers.next()?, numbers.next()?));
            Some(Rect::new(pair()?, pair()?))
        });
        self.file(element.attribute("#path").filter(|path| !path.is_empty())?, source, &element.place)
    }
}
