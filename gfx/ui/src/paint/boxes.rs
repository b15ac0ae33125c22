//! Backgrounds, borders and shadows, and the content of images and progress bars.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::Vec2;

use super::list::{Paint, Quad};
use super::{Painter, inner_radii};
use crate::css::decorators::{Area, Art};
use crate::css::effects::Shadow;
use crate::css::properties::{BORDER_COLOR, Property};
use crate::css::values::Compound;
use crate::style::Style;
use crate::tree::{Element, Role};
use crate::{Color, Edges, Name, Rect};

/// A blur is taken to end this many deviations from its edge.
const N_DEVIATIONS: f32 = 3.0;

impl Painter<'_> {
    pub(super) fn inline_boxes(&mut self, element: &Element) {
        for fragment in &element.fragments {
            let cut = |edges: Edges| Edges {
                start: edges.start * Vec2::new(fragment.is_first.into(), 1.0),
                end: edges.end * Vec2::new(fragment.is_last.into(), 1.0),
            };
            self.whole_box(&element.style, fragment.rect, cut(element.frame.border), cut(element.frame.padding));
        }
    }

    /// `rect` is the border box, from the element's corner.
    pub(super) fn whole_box(&mut self, style: &Style, rect: Rect, border: Edges, padding: Edges) {
        let shadows =
            if let Some(Compound::Shadows(all)) = style.compound(Property::BoxShadow) { &all[..] } else { &[] };
        let decorators =
            if let Some(Compound::Decorators(all)) = style.compound(Property::Decorator) { &all[..] } else { &[] };
        let (background, has_border) = (style.paint(Property::BackgroundColor), border != Edges::default());
        if background.is_clear() && !has_border && shadows.is_empty() && decorators.is_empty() {
            return;
        }
        let rect = rect.moved(self.entry.corner).snapped();
        let radii = style.radii(rect.size());
        let within = |edges: Edges| (rect.inset(edges).snapped(), inner_radii(radii, edges));
        let inner = within(border);
        for shadow in shadows.iter().rev().filter(|shadow| !shadow.is_inset) {
            self.shadow(shadow, (rect, radii), style.opacity());
        }
        // A background reaches a little under a round border, or the backdrop would show through their soft edges.
        let under = Edges {
            start: (border.start - 1.0).max(0.5 * border.start),
            end: (border.end - 1.0).max(0.5 * border.end),
        };
        let (filled, filled_radii) =
            if radii == [0.0; 4] { inner } else { (rect.inset(under), inner_radii(radii, under)) };
        let fill = Quad::new(Paint::Fill, filled, filled_radii, background);
        match self.sector() {
            Some(sector) => self.push_with(fill, [sector]),
            None => self.push(fill),
        }
        for shadow in shadows.iter().rev().filter(|shadow| shadow.is_inset) {
            self.shadow(shadow, inner, style.opacity());
        }
        if has_border {
            let detail = [border.start.y, border.end.x, border.end.y, border.start.x];
            let colors = BORDER_COLOR.map(|side| style.paint(side).premultiplied());
            self.push_with(Quad { detail, ..Quad::new(Paint::Border, rect, radii, Color::WHITE) }, colors);
        }
        for decorator in decorators.iter().rev() {
            let area = match decorator.area {
                Area::Border => (rect, radii),
                Area::Padding => inner,
                Area::Content => within(border + padding),
            };
            self.decorate(&decorator.art, area, style);
        }
    }

    fn shadow(&mut self, shadow: &Shadow, (rect, radii): (Rect, [f32; 4]), opacity: f32) {
        let spread = self.units.length(shadow.spread) * if shadow.is_inset { -1.0 } else { 1.0 };
        let deviation = 0.5 * self.units.length(shadow.blur).max(0.0);
        let cast = rect.moved(self.units.point(shadow.offset, Vec2::ZERO)).grown(spread);
        let cast_radii = radii.map(|radius| if radius > 0.0 { (radius + spread).max(0.0) } else { 0.0 });
        let (paint, drawn) = if shadow.is_inset {
            (Paint::InsetShadow, rect)
        } else {
            (Paint::Shadow, cast.grown(N_DEVIATIONS * deviation))
        };
        let quad =
            Quad { detail: [deviation, 0.0, 0.0, 0.0], ..Quad::new(paint, drawn, radii, shadow.color.faded(opacity)) };
        self.push_with(quad, [rect.to_array(), cast.to_array(), cast_radii]);
    }

    /// The progress bar whose fill is being painted.
    fn progress(&self) -> Option<&Element> {
        let element = &self.tree[self.entry.id];
        element
            .parent
            .filter(|_| element.is_part)
            .map(|parent| &self.tree[parent])
            .filter(|parent| parent.role == Role::Progress)
    }

    /// What shows of the fill of a round progress bar.
    fn sector(&self) -> Option<[f32; 4]> {
        let dial = self.progress().filter(|progress| progress.is_dial())?;
        let word = |name: &str| dial.attribute(name).map_or("", Name::as_str);
        let n_quarters =
            ["top", "right", "bottom", "left"].iter().position(|&edge| edge == word("start-edge")).unwrap_or(0);
        let center = self.entry.corner + 0.5 * self.tree[self.entry.id].frame.size;
        let turn = if word("direction") == "clockwise" { TAU } else { -TAU };
        Some([center.x, center.y, n_quarters as f32 * FRAC_PI_2, turn * dial.fraction()])
    }

    pub(super) fn replaced_content(&mut self, element: &Element) {
        let (rect, tint) =
            (element.frame.content_box().moved(self.entry.corner).snapped(), element.style.paint(Property::ImageColor));
        if element.role == Role::Image
            && let Some(image) = self.library.image_of(element)
        {
            self.push(Self::image(image, rect, rect, tint));
        }
        // A fill uncovers its picture, and does not stretch it.
        let tree = self.tree;
        if let Some(progress) = self.progress().and(element.parent).map(|parent| &tree[parent])
            && let Some(Compound::Decorators(fills)) = progress.style.compound(Property::FillImage)
            && let Some(Art::Image { tile, .. }) = fills.first().map(|fill| &fill.art)
            && let Some(image) = self.library.tile(tile)
        {
            let whole = progress.frame.content_box().moved(self.entry.corner - element.frame.offset).snapped();
            let quad = Self::image(image, rect, whole, progress.style.paint(Property::ImageColor));
            match self.sector() {
                Some(sector) => self.push_with(quad, [sector]),
                None => self.push(quad),
            }
        }
    }
}
