//! The values that properties take.

use std::rc::Rc;

use glam::Vec2;

use super::decorators::Decorator;
use super::effects::{FontEffect, Shadow};
use super::timing::{Animation, Transition};
use super::transforms::Step;
use crate::limits::MAX_LENGTH_PX;
use crate::{Color, Name};

macro_rules! keywords {
    ($($variant:ident $name:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Keyword {
            $($variant,)*
        }

        impl Keyword {
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

keywords! {
    Absolute "absolute" Always "always" Auto "auto" Baseline "baseline" Block "block" Bold "bold"
    BorderBox "border-box" Both "both" Bottom "bottom" BreakAll "break-all" BreakWord "break-word"
    Capitalize "capitalize" Center "center" Clip "clip" Clone "clone" Column "column" ColumnReverse "column-reverse"
    Contain "contain" ContentBox "content-box" Drag "drag" DragDrop "drag-drop" Ellipsis "ellipsis" Fixed "fixed"
    Flex "flex" FlexEnd "flex-end" FlexStart "flex-start" FlowRoot "flow-root" Hidden "hidden"
    Horizontal "horizontal" Inherit "inherit" Inline "inline" InlineBlock "inline-block" InlineFlex "inline-flex"
    InlineTable "inline-table" Italic "italic" Justify "justify" Left "left" LineThrough "line-through"
    Lowercase "lowercase" Middle "middle" None "none" Normal "normal" Nowrap "nowrap" Overline "overline" Pre "pre"
    PreLine "pre-line" PreWrap "pre-wrap" Relative "relative" Right "right" Row "row" RowReverse "row-reverse"
    Scroll "scroll" SpaceAround "space-around" SpaceBetween "space-between" SpaceEvenly "space-evenly"
    Static "static" Stretch "stretch" Sub "sub" Super "super" Table "table" TableCell "table-cell"
    TableColumn "table-column" TableColumnGroup "table-column-group" TableRow "table-row"
    TableRowGroup "table-row-group" TextBottom "text-bottom" TextTop "text-top" Top "top" TreeOrder "tree-order"
    Underline "underline" Uppercase "uppercase" Vertical "vertical" Visible "visible" Wrap "wrap"
    WrapReverse "wrap-reverse"
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Unit {
    Number,
    /// In a computed style, pixels of the target.
    #[default]
    Px,
    Dp,
    Em,
    Rem,
    Vw,
    Vh,
    Percent,
    Radians,
    Seconds,
    /// A resolution, such as `2x`.
    Times,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Amount(pub f32, pub Unit);

impl Amount {
    pub fn is_length(self) -> bool {
        matches!(self.1, Unit::Px | Unit::Dp | Unit::Em | Unit::Rem | Unit::Vw | Unit::Vh)
    }
}

/// How many pixels of the target each unit is, for one element.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Units {
    pub px: f32,
    pub dp: f32,
    pub em: f32,
    pub rem: f32,
    pub viewport: Vec2,
}

impl Units {
    /// `whole` is what a percentage is of.
    pub fn resolve(&self, Amount(count, unit): Amount, whole: f32) -> f32 {
        let one = match unit {
            Unit::Px => self.px,
            Unit::Dp => self.dp,
            Unit::Em => self.em,
            Unit::Rem => self.rem,
            Unit::Vw => 0.01 * self.viewport.x,
            Unit::Vh => 0.01 * self.viewport.y,
            Unit::Percent => 0.01 * whole,
            Unit::Number | Unit::Radians | Unit::Seconds | Unit::Times => 1.0,
        };
        (count * one).clamp(-MAX_LENGTH_PX, MAX_LENGTH_PX)
    }

    pub fn length(&self, amount: Amount) -> f32 {
        self.resolve(amount, 0.0)
    }

    pub fn point(&self, [x, y]: [Amount; 2], whole: Vec2) -> Vec2 {
        Vec2::new(self.resolve(x, whole.x), self.resolve(y, whole.y))
    }
}

/// Lengths in these stay as written, and are resolved where they are used.
#[derive(Debug, PartialEq)]
pub enum Compound {
    Text(Name),
    Decorators(Vec<Decorator>),
    Shadows(Vec<Shadow>),
    FontEffects(Vec<FontEffect>),
    Transform(Vec<Step>),
    Transitions(Vec<Transition>),
    Animations(Vec<Animation>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Keyword(Keyword),
    Amount(Amount),
    Color(Color),
    Compound(Rc<Compound>),
}

impl Value {
    pub fn px(length: f32) -> Self {
        Self::Amount(Amount(length, Unit::Px))
    }

    pub fn compound(&self) -> Option<&Compound> {
        if let Self::Compound(compound) = self { Some(compound) } else { None }
    }
}
