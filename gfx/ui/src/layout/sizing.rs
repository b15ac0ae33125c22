//! From an element's style and its containing block to the sizes of its box.

use glam::Vec2;

use super::Layouter;
use crate::css::properties::{BORDER_WIDTH, MARGIN, PADDING, Property};
use crate::css::values::Keyword;
use crate::limits::MAX_LENGTH_PX;
use crate::style::Style;
use crate::{Edges, ElementId};

#[derive(Clone, Copy, Debug)]
pub(super) struct Containing {
    pub width: f32,
    /// None while it depends on the content.
    pub height: Option<f32>,
}

impl From<Vec2> for Containing {
    fn from(size: Vec2) -> Self {
        Self { width: size.x, height: Some(size.y) }
    }
}

/// All that the inside of a box depends on. Sizes are of the content.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Sizing {
    pub border: Edges,
    pub padding: Edges,
    pub width: f32,
    pub height: Option<f32>,
    /// The least and the most.
    pub height_range: Vec2,
}

impl Sizing {
    pub fn edges(&self) -> Edges {
        self.border + self.padding
    }

    pub fn clamp_height(&self, height: f32) -> f32 {
        height.min(self.height_range.y).max(self.height_range.x)
    }
}

/// What the style says of a box. Sizes are of the content, and automatic margins are 0.
#[derive(Clone, Copy, Debug)]
pub(super) struct Measures {
    pub margin: Edges,
    pub border: Edges,
    pub padding: Edges,
    pub size: [Option<f32>; 2],
    pub min: Vec2,
    pub max: Vec2,
}

impl Measures {
    pub fn of(style: &Style, width: Option<f32>, height: Option<f32>) -> Self {
        let sides = |properties: [Property; 4]| properties.map(|side| style.length(side, width).unwrap_or(0.0));
        let (border, padding) = (Edges::new(sides(BORDER_WIDTH)), Edges::new(sides(PADDING).map(|side| side.max(0.0))));
        let within =
            if style.is(Property::BoxSizing, Keyword::BorderBox) { (border + padding).sum() } else { Vec2::ZERO };
        let pair = |x, y| {
            [
                style.length(x, width).map(|x| (x - within.x).max(0.0)),
                style.length(y, height).map(|y| (y - within.y).max(0.0)),
            ]
        };
        let min = Vec2::from(pair(Property::MinWidth, Property::MinHeight).map(|side| side.unwrap_or(0.0)));
        let max =
            Vec2::from(pair(Property::MaxWidth, Property::MaxHeight).map(|side| side.unwrap_or(f32::MAX))).max(min);
        let size = pair(Property::Width, Property::Height);
        let size = [0, 1].map(|axis| size[axis].map(|side| side.min(max[axis]).max(min[axis])));
        Self { margin: Edges::new(sides(MARGIN)), border, padding, size, min, max }
    }

    pub fn edges(&self) -> Vec2 {
        (self.border + self.padding).sum()
    }

    /// The margins too.
    pub fn outside(&self) -> Vec2 {
        self.edges() + self.margin.sum()
    }

    pub fn clamp(&self, axis: usize, side: f32) -> f32 {
        side.min(self.max[axis]).max(self.min[axis])
    }

    pub fn sizing(&self, width: f32, height: Option<f32>) -> Sizing {
        let height_range = Vec2::new(self.min.y, self.max.y);
        Sizing {
            border: self.border,
            padding: self.padding,
            width: width.max(0.0),
            height: height.map(|side| side.max(0.0)),
            height_range,
        }
    }

    /// Gives the automatic margins on an axis what a box with content of `side` leaves of `room`.
    pub fn share_margins(&mut self, style: &Style, axis: usize, side: f32, room: f32) {
        let [start, end] =
            [MARGIN[[3, 0][axis]], MARGIN[[1, 2][axis]]].map(|margin| f32::from(style.is(margin, Keyword::Auto)));
        if start + end > 0.0 {
            let share = (room - side - self.outside()[axis]) / (start + end);
            self.margin.start[axis] += start * share;
            self.margin.end[axis] += end * share;
        }
    }

    /// Fills in automatic sides from a natural size, keeping its ratio if it has one and the limits allow.
    fn replace(&mut self, natural: Vec2, keeps_ratio: bool) {
        let size = match self.size {
            [x, y] if !keeps_ratio || natural.min_element() <= 0.0 => {
                Vec2::new(x.unwrap_or(natural.x), y.unwrap_or(natural.y))
            }
            [Some(x), Some(y)] => Vec2::new(x, y),
            [Some(x), None] => natural * (x / natural.x),
            [None, Some(y)] => natural * (y / natural.y),
            [None, None] => {
                natural * 1f32.min((self.max / natural).min_element()).max((self.min / natural).max_element())
            }
        };
        self.size = [0, 1].map(|axis| Some(self.clamp(axis, size[axis].min(MAX_LENGTH_PX))));
    }
}

/// Left and top, then right and bottom.
pub(super) fn insets(style: &Style, containing: Containing) -> ([Option<f32>; 2], [Option<f32>; 2]) {
    let pair = |x, y| [style.length(x, Some(containing.width)), style.length(y, containing.height)];
    (pair(Property::Left, Property::Top), pair(Property::Right, Property::Bottom))
}

impl Layouter<'_> {
    pub(super) fn measures(&mut self, id: ElementId, containing: Containing) -> Measures {
        self.measures_within(id, Some(containing.width), containing.height)
    }

    pub(super) fn measures_within(&mut self, id: ElementId, width: Option<f32>, height: Option<f32>) -> Measures {
        let mut measures = Measures::of(&self.tree[id].style, width, height);
        if self.tree[id].role.is_replaced() {
            let (natural, keeps_ratio) = self.natural_size(id);
            measures.replace(natural, keeps_ratio);
        }
        measures
    }

    /// The width of the content in `room`: all that is left, or if it `shrinks`, no more than it can use.
    pub(super) fn fit_width(&mut self, id: ElementId, measures: &Measures, room: f32, shrinks: bool) -> f32 {
        measures.size[0].unwrap_or_else(|| {
            let left = (room - measures.outside().x).max(0.0);
            measures.clamp(0, if shrinks { self.widest_content(id).min(left) } else { left })
        })
    }
}
