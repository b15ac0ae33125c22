//! Characters to glyphs. Latin, Greek and Cyrillic text is mostly put together from cached pairs.
//! Whatever has ligatures, marks or another script goes through swash.

use glam::Vec2;
use swash::text::cluster::Boundary;
use swash::text::{Codepoint, Script, analyze};

use super::{Fonts, Glyph, Kind, Text};
use crate::css::properties::Property;
use crate::css::values::Keyword;
use crate::markup::is_space;
use crate::style::Style;

const SPACES_PER_TAB: f32 = 4.0;
/// An editor ends its text with one, for the caret to stand before.
pub(crate) const ZERO_WIDTH_SPACE: char = '\u{200b}';

fn is_simple(character: char) -> bool {
    let is_alphabet = matches!(character as u32, 0..0x300 | 0x370..0x483 | 0x48a..0x530);
    is_alphabet || matches!(character as u32, 0x200b | 0x2010..0x2028 | 0x20a0..0x20d0 | 0x2100..0x2600)
}

fn script_of(text: &str) -> Script {
    let is_specific = |script: &Script| !matches!(script, Script::Common | Script::Inherited | Script::Unknown);
    text.chars().map(Codepoint::script).find(is_specific).unwrap_or(Script::Latin)
}

/// Collapses white space and changes case, as the style says.
fn show(source: &str, style: &Style, shown: &mut String) {
    let keeps_spaces = matches!(style.keyword(Property::WhiteSpace), Some(Keyword::Pre | Keyword::PreWrap));
    let keeps_newlines = keeps_spaces || style.is(Property::WhiteSpace, Keyword::PreLine);
    let case = style.keyword(Property::TextTransform);
    shown.clear();
    for character in source.chars() {
        match case {
            _ if character == '\r' => {}
            _ if character == '\n' && keeps_newlines => shown.push(character),
            _ if is_space(character) && !keeps_spaces => shown.extend((!shown.ends_with(' ')).then_some(' ')),
            Some(Keyword::Uppercase) => shown.extend(character.to_uppercase()),
            Some(Keyword::Lowercase) => shown.extend(character.to_lowercase()),
            Some(Keyword::Capitalize) if shown.chars().next_back().is_none_or(is_space) => {
                shown.extend(character.to_uppercase())
            }
            _ => shown.push(character),
        }
    }
}

struct Pen<'a> {
    glyphs: &'a mut Vec<Glyph>,
    x: f32,
    face: u16,
    size_px: f32,
    spacing: f32,
    kerns: bool,
}

impl Pen<'_> {
    /// `advance` and `offset` are for a size of 1.
    fn put(&mut self, (face, id): (u16, u16), kind: Kind, byte: usize, advance: f32, offset: Vec2) {
        self.glyphs.push(Glyph { id, face, kind, byte: byte as u32, pen: self.x, offset: offset * self.size_px });
        match kind {
            Kind::Newline | Kind::Blank => {}
            Kind::Mark => self.x += advance * self.size_px,
            _ => self.x += advance * self.size_px + self.spacing,
        }
    }
}

impl Fonts {
    pub fn shape(&mut self, text: &mut Text, style: &Style) {
        if std::mem::replace(&mut text.is_shaped, true) {
            return;
        }
        let mut shown = std::mem::take(&mut self.shown);
        show(&text.source, style, &mut shown);
        text.glyphs.clear();
        text.runs.clear();
        let (spacing, kerns) = (style.number(Property::LetterSpacing), !style.is(Property::FontKerning, Keyword::None));
        let mut pen = Pen {
            glyphs: &mut text.glyphs,
            x: 0.0,
            face: style.font.face,
            size_px: style.font.size_px,
            spacing,
            kerns,
        };
        let mut byte = 0;
        for piece in shown.split_inclusive(is_space) {
            let word = piece.trim_end_matches(is_space);
            let before = (pen.glyphs.len(), pen.x);
            if self.put_from_pairs(word, byte, &mut pen).is_none() {
                pen.glyphs.truncate(before.0);
                pen.x = before.1;
                self.put_shaped(word, byte, &mut pen);
            }
            if let Some(space) = piece[word.len()..].chars().next() {
                let advance = self.find(pen.face, ' ').advance * if space == '\t' { SPACES_PER_TAB } else { 1.0 };
                pen.put(
                    (0, 0),
                    if space == '\n' { Kind::Newline } else { Kind::Space },
                    byte + word.len(),
                    advance,
                    Vec2::ZERO,
                );
            }
            byte += piece.len();
        }
        pen.put((0, 0), Kind::Blank, byte, 0.0, Vec2::ZERO);
        self.shown = shown;
    }

    fn put_from_pairs(&mut self, word: &str, start: usize, pen: &mut Pen) -> Option<()> {
        let mut previous = None;
        for (byte, character) in word.char_indices() {
            if !is_simple(character) {
                return None;
            }
            if character == ZERO_WIDTH_SPACE || character == '\u{ad}' || character.is_control() {
                pen.put((0, 0), Kind::Blank, start + byte, 0.0, Vec2::ZERO);
                continue;
            }
            if let Some(previous) = previous.replace(character).filter(|_| pen.kerns) {
                // Spaced letters form no ligatures.
                pen.x +=
                    pen.size_px * self.kerning(pen.face, previous, character).or((pen.spacing != 0.0).then_some(0.0))?;
            }
            let found = self.find(pen.face, character);
            pen.put((found.face, found.id), Kind::Ink, start + byte, found.advance, Vec2::ZERO);
        }
        Some(())
    }

    fn kerning(&mut self, face: u16, first: char, second: char) -> Option<f32> {
        if let Some(&kerning) = self.pairs.get(&(face, first, second)) {
            return kerning;
        }
        let (alone, mut glyphs) = ([first, second].map(|character| self.find(face, character)), Vec::new());
        let mut pen = Pen { glyphs: &mut glyphs, x: 0.0, face, size_px: 1.0, spacing: 0.0, kerns: true };
        self.put_shaped(&String::from_iter([first, second]), 0, &mut pen);
        let kerning = pen.x - alone[0].advance - alone[1].advance;
        let is_plain =
            glyphs.iter().map(|glyph| (glyph.id, glyph.offset)).eq(alone.map(|found| (found.id, Vec2::ZERO)));
        *self.pairs.entry((face, first, second)).or_insert(is_plain.then_some(kerning))
    }

    fn put_shaped(&mut self, whole: &str, first_byte: usize, pen: &mut Pen) {
        let boundaries = whole.char_indices().zip(analyze(whole.chars()));
        let mut breaks =
            boundaries.filter(|(_, found)| found.1 == Boundary::Line).map(|(at, _)| first_byte + at.0).peekable();
        let (mut word, mut start) = (whole, first_byte);
        while let Some(first) = word.chars().next() {
            let face = self.find(pen.face, first).face;
            let is_joiner = |character: char| character.script() == Script::Inherited;
            let end = word.find(|character| !is_joiner(character) && self.find(pen.face, character).face != face);
            let piece;
            (piece, word) = word.split_at(end.unwrap_or(word.len()));
            let font = self.faces[usize::from(face)].font();
            let unit = 1.0 / f32::from(self.faces[usize::from(face)].metrics.units_per_em);
            let builder = self.context.builder(font).script(script_of(piece));
            let mut shaper = builder.features([("kern", u16::from(pen.kerns))]).build();
            shaper.add_str(piece);
            shaper.shape_with(|cluster| {
                let byte = start + cluster.source.start as usize;
                while breaks.next_if(|&at| at < byte).is_some() {}
                let mut kind = if breaks.peek() == Some(&byte) { Kind::BreakableInk } else { Kind::Ink };
                for glyph in cluster.glyphs {
                    pen.put((face, glyph.id), kind, byte, glyph.advance * unit, Vec2::new(glyph.x, -glyph.y) * unit);
                    kind = Kind::Mark;
                }
            });
            start += piece.len();
        }
    }
}
