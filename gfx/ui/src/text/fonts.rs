//! The loaded faces, and the choice of one for a style or a character.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use swash::shape::ShapeContext;
use swash::{CacheKey, FontRef, Metrics, StringId};

use crate::Name;

const MAX_FACES: usize = 1024;
const BUILT_IN: &str = "sans-serif";

/// What is None is read from the font.
#[derive(Clone, Debug, Default)]
pub struct FontDescription {
    pub family: Option<Name>,
    pub weight: Option<f32>,
    pub is_italic: Option<bool>,
    /// Lends characters that other faces lack, before the rest do.
    pub is_fallback: bool,
}

pub(super) struct Face {
    data: Cow<'static, [u8]>,
    offset: u32,
    key: CacheKey,
    path: Name,
    family: Name,
    weight: f32,
    is_italic: bool,
    is_fallback: bool,
    /// For a size of 1.
    pub metrics: Metrics,
}

impl Face {
    pub fn font(&self) -> FontRef<'_> {
        FontRef { data: &self.data, offset: self.offset, key: self.key }
    }
}

/// A face at a size. Lengths are in pixels of the target.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Font {
    pub face: u16,
    pub size_px: f32,
    pub ascent: f32,
    pub descent: f32,
    pub x_height: f32,
    /// Down from the baseline.
    pub underline: f32,
    pub stroke: f32,
    /// Italic was asked for, and the family has none.
    pub is_slanted: bool,
}

/// A character's glyph in the first face that has one. The advance is for a size of 1.
#[derive(Clone, Copy)]
pub(super) struct Found {
    pub face: u16,
    pub id: u16,
    pub advance: f32,
}

pub(crate) struct Fonts {
    pub(super) faces: Vec<Face>,
    pub(super) context: ShapeContext,
    /// By the face that was asked for.
    found: FxHashMap<(u16, char), Found>,
    /// The kerning of two characters, for a size of 1. None where shaping does more to them than that.
    pub(super) pairs: FxHashMap<(u16, char, char), Option<f32>>,
    pub(super) shown: String,
}

impl Default for Fonts {
    fn default() -> Self {
        let (faces, found, pairs, shown) = Default::default();
        let mut fonts = Self { faces, context: ShapeContext::new(), found, pairs, shown };
        let built_in = [
            (BUILT_IN, dejavu::sans::regular()),
            (BUILT_IN, dejavu::sans::bold()),
            ("monospace", dejavu::sans_mono::regular()),
        ];
        for (index, (family, data)) in built_in.into_iter().enumerate() {
            let description = FontDescription { family: Some(family.into()), ..Default::default() };
            fonts.add(&format!("@{index}"), data.into(), &description).expect("the built-in fonts are valid");
        }
        fonts
    }
}

impl Fonts {
    /// Whether the face is new. The same file under the same name replaces what it gave before.
    pub fn add(
        &mut self,
        path: &str,
        data: Cow<'static, [u8]>,
        description: &FontDescription,
    ) -> Result<bool, &'static str> {
        let font = FontRef::from_index(&data, 0).filter(|font| font.metrics(&[]).units_per_em > 0);
        let font = font.ok_or("it is not a TrueType or OpenType font")?;
        let name = |id| font.localized_strings().find_by_id(id, None).map(|name| name.chars().collect::<Name>());
        let own_family = || name(StringId::TypographicFamily).or_else(|| name(StringId::Family));
        let face = Face {
            offset: font.offset,
            key: font.key,
            path: path.into(),
            family: description.family.clone().or_else(own_family).unwrap_or_default().to_lowercase().into(),
            weight: description.weight.unwrap_or(font.attributes().weight().0.into()),
            is_italic: description.is_italic.unwrap_or(font.attributes().style() != swash::Style::Normal),
            is_fallback: description.is_fallback,
            metrics: font.metrics(&[]).scale(1.0),
            data,
        };
        let same = self
            .faces
            .iter()
            .rposition(|old| (&old.path, &old.family, old.weight) == (&face.path, &face.family, face.weight));
        if same.is_some_and(|index| self.faces[index].data == face.data) {
            return Ok(false);
        }
        if self.faces.len() == MAX_FACES {
            return Err("1,024 faces are loaded already");
        }
        self.faces.push(face);
        self.found.clear();
        self.pairs.clear();
        Ok(true)
    }

    /// From the first of a list of families that is loaded. Also says whether any is.
    pub fn choose(&self, families: &str, weight: f32, is_italic: bool, size_px: f32) -> (Font, bool) {
        let nearest = |family: &str| {
            let distance =
                |face: &Face| (face.weight - weight).abs() as u32 + 1000 * u32::from(face.is_italic != is_italic);
            let of_family =
                |(_, face): &(usize, &Face)| face.family.chars().eq(family.trim().chars().flat_map(char::to_lowercase));
            self.faces.iter().enumerate().rev().filter(of_family).min_by_key(|(_, face)| distance(face))
        };
        let found = families.split(',').find_map(nearest);
        let (index, face) = found.or_else(|| nearest(BUILT_IN)).expect("there is a built-in font");
        let size_px = (4.0 * size_px).round() / 4.0;
        let Metrics { ascent, descent, x_height, underline_offset, stroke_size, .. } = face.metrics;
        let font = Font {
            face: index as u16,
            size_px,
            // Up to whole pixels, as FreeType gives them to RmlUi.
            ascent: (ascent * size_px - 0.01).ceil(),
            descent: (descent * size_px - 0.01).ceil(),
            x_height: size_px * if x_height > 0.0 { x_height } else { 0.55 },
            underline: (-underline_offset * size_px).round().max(1.0),
            stroke: (stroke_size * size_px).round().max(1.0),
            is_slanted: is_italic && !face.is_italic,
        };
        (font, found.is_some())
    }

    pub(super) fn find(&mut self, face: u16, character: char) -> Found {
        let faces = &self.faces;
        *self.found.entry((face, character)).or_insert_with(|| {
            let wanted = &faces[usize::from(face)];
            let id = |index: usize| faces[index].font().charmap().map(character);
            let order = |&index: &usize| {
                let other = &faces[index];
                let distance = (other.weight - wanted.weight).abs() as u32;
                (index != usize::from(face), !other.is_fallback, other.is_italic != wanted.is_italic, distance)
            };
            let index = (0..faces.len()).filter(|&index| id(index) != 0).min_by_key(order).unwrap_or(face.into());
            let advance = faces[index].font().glyph_metrics(&[]).scale(1.0).advance_width(id(index));
            Found { face: index as u16, id: id(index), advance }
        })
    }

    /// The face, glyph and advance of one character.
    pub fn glyph(&mut self, font: &Font, character: char) -> (u16, u16, f32) {
        let found = self.find(font.face, character);
        (found.face, found.id, found.advance * font.size_px)
    }
}
