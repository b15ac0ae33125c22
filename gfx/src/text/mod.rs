//! Text nodes. A text is shaped when it is written, whatever its size, and its glyphs are rasterized at the size at
//! which they show on the screen.

mod font;
mod glyphs;
mod labels;
mod quads;

use std::ops::Range;

use glam::Vec2;
use sente_kernel::nodes::Figure;
use sente_kernel::{Nodes, Result, Row, Store, error};
use serde::{Deserialize, Serialize};

use self::font::{DEFAULT_LINE_PITCH, Placed};
pub use self::font::{FontId, Fonts};
use self::glyphs::Glyphs;
pub(crate) use self::labels::Labels;
use crate::Instance;

pub const MAX_TEXT_BYTES: usize = 100_000;

/// Which point of each line lies at the node's x.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Align {
    #[default]
    Left,
    Center,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Style {
    /// From ascent to descent.
    pub font_px: f32,
    pub align: Align,
    /// From one baseline to the next, in sizes of the font.
    pub line_pitch: f32,
    /// With none, a node has that of its nearest ancestor that chose one, or else the default.
    pub font: Option<FontId>,
}

impl Default for Style {
    fn default() -> Self {
        Self { font_px: 20.0, align: Align::Left, line_pitch: DEFAULT_LINE_PITCH, font: None }
    }
}

#[derive(Default)]
struct Layout {
    glyphs: Vec<Placed>,
    size: Vec2,
    /// The font and pitch that it has. None once it is out of date.
    basis: Option<(FontId, f32)>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Text {
    string: String,
    style: Style,
    #[serde(skip)]
    layout: Layout,
    #[serde(skip)]
    quads: Range<usize>,
}

impl Text {
    pub fn string(&self) -> &str {
        &self.string
    }

    fn layout(&mut self, fonts: &mut Fonts, font: FontId) -> &Layout {
        let (layout, pitch) = (&mut self.layout, self.style.line_pitch);
        if layout.basis.replace((font, pitch)) != Some((font, pitch)) {
            layout.glyphs.clear();
            layout.size = fonts.shape(&self.string, Some(font), pitch, &mut layout.glyphs);
        }
        layout
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Texts {
    texts: Store<Text>,
    /// They come from the game's files.
    #[serde(skip)]
    pub fonts: Fonts,
    #[serde(skip)]
    measured: Vec<Placed>,
    #[serde(skip)]
    pub(crate) glyphs: Glyphs,
    #[serde(skip)]
    budget: quads::Budget,
    #[serde(skip)]
    quads: Vec<Instance>,
    #[serde(skip)]
    label_quads: Vec<Range<usize>>,
}

impl Texts {
    pub fn get(&self, row: Row) -> Option<&Text> {
        self.texts.get(row)
    }

    pub fn style(&self, row: Row) -> Style {
        self.texts.get(row).map_or_else(Style::default, |text| text.style)
    }

    /// The one that the node is drawn in.
    pub fn font_of(&self, nodes: &Nodes, row: Row) -> FontId {
        let mut line = std::iter::once(row).chain(nodes.tree.ancestors(row));
        line.find_map(|row| self.texts.get(row)?.style.font).unwrap_or(self.fonts.default)
    }

    pub fn set_string(&mut self, nodes: &mut Nodes, row: Row, string: &str) -> Result<()> {
        check_length(string)?;
        let text = self.texts.get_or_insert_with(row, Text::default);
        if text.string != string {
            string.clone_into(&mut text.string);
            text.layout.basis = None;
        }
        self.fit(nodes, row);
        Ok(())
    }

    pub fn set_style(&mut self, nodes: &mut Nodes, row: Row, style: Style) {
        let text = self.texts.get_or_insert_with(row, Text::default);
        let old = std::mem::replace(&mut text.style, Style { font_px: style.font_px.max(0.0), ..style });
        if old.font == style.font { self.fit(nodes, row) } else { self.fit_below(nodes, row) }
    }

    /// Adds or replaces a font. `path` is for messages.
    pub fn add_font(&mut self, nodes: &mut Nodes, name: &str, path: &str, data: Vec<u8>) -> Result<FontId> {
        let id = self.fonts.add(name, path, data)?;
        self.glyphs.clear();
        self.texts.iter_mut().for_each(|(_, text)| text.layout.basis = None);
        self.set_default_font(nodes, self.fonts.default);
        Ok(id)
    }

    pub fn set_default_font(&mut self, nodes: &mut Nodes, font: FontId) {
        self.fonts.default = font;
        (0..self.texts.len()).for_each(|index| self.fit(nodes, self.texts.rows()[index]));
    }

    /// The size that a text node would have.
    pub fn measure(&mut self, string: &str, style: Style) -> Result<Vec2> {
        check_length(string)?;
        self.measured.clear();
        Ok(self.fonts.shape(string, style.font, style.line_pitch, &mut self.measured) * style.font_px.max(0.0))
    }

    /// Call when a node has got another parent.
    pub fn inherit_font(&mut self, nodes: &mut Nodes, row: Row) {
        if self.fonts.names().nth(1).is_some() {
            self.fit_below(nodes, row);
        }
    }

    fn fit_below(&mut self, nodes: &mut Nodes, root: Row) {
        let mut next = Some(root);
        while let Some(row) = next {
            self.fit(nodes, row);
            next = nodes.tree.next_below(root, row);
        }
    }

    /// Any node may hold a string, but only a text node takes its size.
    fn fit(&mut self, nodes: &mut Nodes, row: Row) {
        if nodes.looks.figure[row] == Figure::Text {
            let font = self.font_of(nodes, row);
            if let Some(text) = self.texts.get_mut(row) {
                nodes.fit_size(row, text.layout(&mut self.fonts, font).size * text.style.font_px);
            }
        }
    }

    pub(crate) fn remove_node(&mut self, row: Row) {
        self.texts.remove(row);
    }

    pub(crate) fn quads_of(&self, row: Row) -> &[Instance] {
        self.texts.get(row).map_or(&[], |text| &self.quads[text.quads.clone()])
    }
}

fn check_length(string: &str) -> Result<()> {
    match string.len() {
        len if len > MAX_TEXT_BYTES => {
            Err(error!(Limit, "a text of {len} bytes is past the limit of {MAX_TEXT_BYTES}"))
        }
        _ => Ok(()),
    }
}
