//! Text nodes. A text is shaped when it is written, whatever its size, and its glyphs are rasterized at the size at
//! which they show on the screen.

mod font;
mod glyphs;
mod quads;

use std::ops::Range;

use glam::Vec2;
use sente_kernel::{Nodes, Result, Row, Store, error};
use serde::{Deserialize, Serialize};
use swash::shape::ShapeContext;

use self::font::Layout;
use self::glyphs::Glyphs;
use crate::Instance;

pub const MAX_TEXT_BYTES: usize = 100_000;
pub const DEFAULT_FONT_PX: f32 = 20.0;

/// Which point of each line lies at the node's x.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Align {
    #[default]
    Left,
    Center,
    Right,
}

#[derive(Serialize, Deserialize)]
pub struct Text {
    string: String,
    font_px: f32,
    align: Align,
    /// None after a restore.
    #[serde(skip)]
    layout: Option<Layout>,
    #[serde(skip)]
    quads: Range<usize>,
}

impl Default for Text {
    fn default() -> Self {
        Self { string: String::new(), font_px: DEFAULT_FONT_PX, align: Align::Left, layout: None, quads: 0..0 }
    }
}

impl Text {
    pub fn string(&self) -> &str {
        &self.string
    }

    /// From ascent to descent.
    pub fn font_px(&self) -> f32 {
        self.font_px
    }

    pub fn align(&self) -> Align {
        self.align
    }

    fn layout(&mut self, context: &mut ShapeContext) -> &Layout {
        self.layout.get_or_insert_with(|| {
            let mut layout = Layout::default();
            layout.shape(context, &self.string);
            layout
        })
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Texts {
    texts: Store<Text>,
    #[serde(skip)]
    context: ShapeContext,
    #[serde(skip)]
    measured: Layout,
    #[serde(skip)]
    pub(crate) glyphs: Glyphs,
    #[serde(skip)]
    budget: quads::Budget,
    #[serde(skip)]
    quads: Vec<Instance>,
}

impl Texts {
    pub fn get(&self, row: Row) -> Option<&Text> {
        self.texts.get(row)
    }

    pub fn set_string(&mut self, nodes: &mut Nodes, row: Row, string: &str) -> Result<()> {
        check_length(string)?;
        let text = self.texts.get_or_insert_with(row, Text::default);
        if text.string != string {
            string.clone_into(&mut text.string);
            text.layout.get_or_insert_default().shape(&mut self.context, string);
        }
        self.fit(nodes, row);
        Ok(())
    }

    pub fn set_font_px(&mut self, nodes: &mut Nodes, row: Row, font_px: f32) {
        self.texts.get_or_insert_with(row, Text::default).font_px = font_px.max(0.0);
        self.fit(nodes, row);
    }

    pub fn set_align(&mut self, row: Row, align: Align) {
        self.texts.get_or_insert_with(row, Text::default).align = align;
    }

    /// The size that a text node would have.
    pub fn measure(&mut self, string: &str, font_px: f32) -> Result<Vec2> {
        check_length(string)?;
        self.measured.shape(&mut self.context, string);
        Ok(self.measured.size * font_px.max(0.0))
    }

    /// Any node may hold a string, but only a text node takes its size.
    fn fit(&mut self, nodes: &mut Nodes, row: Row) {
        let is_text = nodes.looks.figure[row] == sente_kernel::nodes::Figure::Text;
        if let Some(text) = self.texts.get_mut(row).filter(|_| is_text) {
            nodes.fit_size(row, text.layout(&mut self.context).size * text.font_px);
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
