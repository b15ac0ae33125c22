//! How wide content is when nothing wraps, and how large replaced elements are of themselves.

use glam::Vec2;

use super::Layouter;
use super::flow::Level;
use super::sizing::Measures;
use super::text::collapses_spaces;
use crate::ElementId;
use crate::css::properties::Property;
use crate::css::values::Keyword;
use crate::text::Kind;
use crate::tree::Role;

#[derive(Default)]
struct Widths {
    widest: f32,
    line: f32,
    /// Of the spaces that end the line.
    spaces: f32,
    /// Of the floats beside it.
    floats: f32,
    takes_space: bool,
}

impl Widths {
    fn end_line(&mut self) {
        *self = Self {
            widest: self.widest.max(self.floats + self.line - self.spaces),
            floats: self.floats,
            ..Self::default()
        };
    }

    fn add_content(&mut self, width: f32) {
        (self.line, self.spaces, self.takes_space) = (self.line + width, 0.0, true);
    }
}

impl Layouter<'_> {
    pub(super) fn widest_content(&mut self, id: ElementId) -> f32 {
        if let Some(widest) = self.tree[id].cache.widest {
            return widest;
        }
        let widest = match self.tree[id].style.keyword(Property::Display) {
            Some(Keyword::Flex | Keyword::InlineFlex) => self.widest_flex(id),
            Some(Keyword::Table | Keyword::InlineTable) => self.widest_table(id),
            _ => {
                let mut widths = Widths::default();
                self.add_text_widths(id, &mut widths);
                self.add_widths(id, &mut widths);
                widths.end_line();
                widths.widest
            }
        };
        *self.tree[id].cache.widest.insert(widest)
    }

    /// With its margins. Percentages count as automatic.
    pub(super) fn widest_box(&mut self, id: ElementId) -> f32 {
        let measures = self.measures_within(id, None, None);
        self.fit_width(id, &measures, f32::MAX, true) + measures.outside().x
    }

    fn widest_flex(&mut self, id: ElementId) -> f32 {
        let style = self.tree[id].style.clone();
        let is_row = matches!(style.keyword(Property::FlexDirection), Some(Keyword::Row | Keyword::RowReverse));
        let mut widest = None;
        for index in 0..self.tree[id].children.len() {
            let child = self.tree[id].children[index];
            if !matches!(self.tree[child].level(), Level::Absent | Level::Absolute) {
                let basis = self.tree[child].style.length(Property::FlexBasis, None).filter(|_| is_row);
                let width = self.widest_box(child).max(basis.unwrap_or(0.0));
                let joined =
                    |sum: f32| if is_row { sum + style.number(Property::ColumnGap) + width } else { sum.max(width) };
                widest = Some(widest.map_or(width, joined));
            }
        }
        widest.unwrap_or(0.0)
    }

    fn add_widths(&mut self, parent: ElementId, widths: &mut Widths) {
        for index in 0..self.tree[parent].children.len() {
            let id = self.tree[parent].children[index];
            match self.tree[id].level() {
                Level::Absent | Level::Absolute => {}
                Level::Text => self.add_text_widths(id, widths),
                Level::Break => widths.end_line(),
                Level::Atom => widths.add_content(self.widest_box(id)),
                Level::Inline => {
                    widths.line += Measures::of(&self.tree[id].style, None, None).outside().x;
                    self.add_widths(id, widths);
                }
                level @ (Level::Float | Level::Block) => {
                    let clears = !self.tree[id].style.is(Property::Clear, Keyword::None);
                    if clears || level == Level::Block {
                        widths.end_line();
                    }
                    widths.floats *= f32::from(!clears);
                    *if level == Level::Float { &mut widths.floats } else { &mut widths.line } += self.widest_box(id);
                    if level == Level::Block {
                        widths.end_line();
                    }
                }
            }
        }
    }

    fn add_text_widths(&mut self, id: ElementId, widths: &mut Widths) {
        let style = self.tree.text_style(id).clone();
        let Some(text) = &mut self.tree[id].text else { return };
        self.fonts.shape(text, &style);
        for pair in text.glyphs.windows(2) {
            let advance = pair[1].pen - pair[0].pen;
            match pair[0].kind {
                Kind::Newline => widths.end_line(),
                Kind::Space if !collapses_spaces(&style) => widths.add_content(advance),
                Kind::Space if std::mem::take(&mut widths.takes_space) => {
                    (widths.line, widths.spaces) = (widths.line + advance, advance)
                }
                Kind::Space => {}
                _ => widths.add_content(advance),
            }
        }
    }

    /// Also says whether it keeps its ratio.
    pub(super) fn natural_size(&mut self, id: ElementId) -> (Vec2, bool) {
        let (element, dp) = (&self.tree[id], self.library.shared.units().dp);
        let number = |name: &str| {
            element.number(name).map(|number| number.clamp(0.0, 1e5) as f32).filter(|&number| number > 0.0)
        };
        let line_height = element.style.line_height();
        match element.role {
            Role::Image => {
                let size = self.library.image_of(element).map_or(Vec2::ZERO, |image| image.size);
                let size = match (number("width"), number("height")) {
                    (Some(width), Some(height)) => Vec2::new(width, height) * dp,
                    (Some(width), None) => Vec2::new(1.0, size.y / size.x.max(1e-3)) * width * dp,
                    (None, Some(height)) => Vec2::new(size.x / size.y.max(1e-3), 1.0) * height * dp,
                    (None, None) => size,
                };
                (size, true)
            }
            Role::Field => {
                let is_area = element.tag == "textarea";
                let n_columns = number(if is_area { "cols" } else { "size" }).unwrap_or(20.0);
                let n_rows = if is_area { number("rows").unwrap_or(2.0) } else { 1.0 };
                (Vec2::new(n_columns * self.fonts.glyph(&element.style.font, 'm').2, n_rows * line_height), false)
            }
            Role::Range if element.slider_axis() == 1 => (Vec2::new(16.0, 256.0) * dp, false),
            Role::Range => (Vec2::new(256.0, 16.0) * dp, false),
            Role::Progress => (Vec2::new(256.0 * dp, line_height), false),
            Role::Select => (Vec2::new(128.0 * dp, line_height), false),
            _ => (Vec2::splat(16.0 * dp), true),
        }
    }
}
