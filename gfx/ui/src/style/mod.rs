//! Computed styles, and the pass that keeps them up to date.

pub mod cascade;
mod compute;
mod matching;
pub mod motion;
mod restyle;

use std::rc::Rc;

use glam::Vec2;
use rustc_hash::FxHashMap;

use crate::css::declarations;
use crate::css::properties::{PROPERTIES, Property, RADII};
use crate::css::values::{Amount, Compound, Keyword, Unit, Value};
use crate::limits::MAX_LENGTH_PX;
use crate::text::Font;
use crate::{Color, Name, Place};

/// A value for every property. Its lengths are pixels of the target, or percentages.
#[derive(Clone, PartialEq)]
pub(crate) struct Style {
    pub font: Font,
    values: [Value; PROPERTIES.len()],
    variables: Option<Rc<FxHashMap<Name, Name>>>,
    /// Whether any value was written as `inherit`.
    inherits_by_keyword: bool,
}

thread_local! {
    static INITIAL: Rc<Style> = {
        let initial = |index: usize| {
            let definition = PROPERTIES[index].definition();
            let values = declarations::values(definition.name, definition.initial, &Place::default());
            values.expect("initial values are valid").remove(0).1
        };
        let values = std::array::from_fn(initial);
        Rc::new(Style { font: Font::default(), values, variables: None, inherits_by_keyword: false })
    };
}

impl Style {
    pub fn initial() -> Rc<Self> {
        INITIAL.with(Rc::clone)
    }

    #[inline]
    pub fn get(&self, property: Property) -> &Value {
        &self.values[property as usize]
    }

    #[inline]
    pub fn keyword(&self, property: Property) -> Option<Keyword> {
        if let Value::Keyword(keyword) = self.get(property) { Some(*keyword) } else { None }
    }

    #[inline]
    pub fn is(&self, property: Property, keyword: Keyword) -> bool {
        self.keyword(property) == Some(keyword)
    }

    /// None for a keyword, and for a percentage of what is not known.
    #[inline]
    pub fn length(&self, property: Property, whole: Option<f32>) -> Option<f32> {
        match *self.get(property) {
            Value::Amount(Amount(percent, Unit::Percent)) => {
                whole.map(|whole| (whole * percent / 100.0).clamp(-MAX_LENGTH_PX, MAX_LENGTH_PX))
            }
            Value::Amount(Amount(length, _)) => Some(length),
            _ => None,
        }
    }

    /// 0 for a keyword.
    #[inline]
    pub fn number(&self, property: Property) -> f32 {
        self.length(property, None).unwrap_or(0.0)
    }

    #[inline]
    pub fn color(&self, property: Property) -> Option<Color> {
        if let Value::Color(color) = self.get(property) { Some(*color) } else { None }
    }

    /// With the element's opacity.
    #[inline]
    pub fn paint(&self, property: Property) -> Color {
        self.color(property).unwrap_or_default().faded(self.opacity())
    }

    #[inline]
    pub fn opacity(&self) -> f32 {
        self.number(Property::Opacity).clamp(0.0, 1.0)
    }

    #[inline]
    pub fn compound(&self, property: Property) -> Option<&Compound> {
        self.get(property).compound()
    }

    pub fn text(&self, property: Property) -> Option<&Name> {
        if let Some(Compound::Text(text)) = self.compound(property) { Some(text) } else { None }
    }

    pub fn line_height(&self) -> f32 {
        match *self.get(Property::LineHeight) {
            Value::Amount(Amount(factor, Unit::Number)) => factor * self.font.size_px,
            _ => self.number(Property::LineHeight),
        }
        .max(0.0)
    }

    /// From the top left, clockwise. They shrink together until they fit a box of `size`.
    pub fn radii(&self, size: Vec2) -> [f32; 4] {
        let radii = RADII.map(|corner| self.length(corner, Some(size.min_element())).unwrap_or(0.0).max(0.0));
        let [a, b, c, d] = radii;
        let needed = Vec2::new((a + b).max(c + d), (a + d).max(b + c));
        let fit = if needed.x > 0.0 { (size / needed).min_element().min(1.0) } else { 1.0 };
        radii.map(|radius| radius * fit)
    }

    #[inline]
    pub fn is_absolute(&self) -> bool {
        matches!(self.keyword(Property::Position), Some(Keyword::Absolute | Keyword::Fixed))
    }

    #[inline]
    pub fn is_transformed(&self) -> bool {
        !self.is(Property::Transform, Keyword::None) || !self.is(Property::Perspective, Keyword::None)
    }

    #[inline]
    pub fn is_scroll_container(&self) -> bool {
        !self.is(Property::OverflowX, Keyword::Visible) || !self.is(Property::OverflowY, Keyword::Visible)
    }

    /// Whether the player can scroll along the axis.
    pub fn scrolls(&self, axis: usize) -> bool {
        matches!(self.keyword([Property::OverflowX, Property::OverflowY][axis]), Some(Keyword::Auto | Keyword::Scroll))
    }
}
