//! The table of properties and shorthands.

use bitflags::bitflags;

use super::parts::Part;
use super::values::{Compound, Keyword};
use super::{decorators, effects, timing, transforms};
use crate::Place;

/// What a property takes besides its keywords.
#[derive(Clone, Copy)]
pub enum Takes {
    Nothing,
    Number,
    Length,
    /// A length or a percentage.
    Extent,
    /// A number, a length or a percentage.
    Multiple,
    Color,
    Text,
    /// `#id`.
    Target,
    List(fn(&[Part], &Place) -> Option<Compound>),
}

bitflags! {
    /// What follows from a change.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Effect: u8 {
        const INHERITED = 1;
        const LAYOUT = 2;
        const SHAPING = 4;
    }
}

const PAINT: Effect = Effect::empty();
const LAYOUT: Effect = Effect::LAYOUT;
const INHERITED: Effect = Effect::INHERITED;
const LINES: Effect = INHERITED.union(LAYOUT);
const TEXT: Effect = Effect::all();

pub struct Definition {
    pub name: &'static str,
    pub initial: &'static str,
    pub effect: Effect,
    pub takes: Takes,
    pub keywords: &'static [Keyword],
}

macro_rules! properties {
    ($(
        $variant:ident $name:literal $initial:literal $effect:ident $takes:ident $(($read:path))? [$($keyword:ident)*];
    )*) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Property {
            $($variant,)*
        }

        pub const PROPERTIES: &[Property] = &[$(Property::$variant,)*];
        static DEFINITIONS: &[Definition] = &[$(Definition {
            name: $name,
            initial: $initial,
            effect: $effect,
            takes: Takes::$takes $(($read))?,
            keywords: &[$(Keyword::$keyword,)*],
        },)*];

        impl Property {
            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

impl Property {
    pub fn definition(self) -> &'static Definition {
        &DEFINITIONS[self as usize]
    }
}

properties! {
    MarginTop "margin-top" "0" LAYOUT Extent [Auto];
    MarginRight "margin-right" "0" LAYOUT Extent [Auto];
    MarginBottom "margin-bottom" "0" LAYOUT Extent [Auto];
    MarginLeft "margin-left" "0" LAYOUT Extent [Auto];
    PaddingTop "padding-top" "0" LAYOUT Extent [];
    PaddingRight "padding-right" "0" LAYOUT Extent [];
    PaddingBottom "padding-bottom" "0" LAYOUT Extent [];
    PaddingLeft "padding-left" "0" LAYOUT Extent [];
    BorderTopWidth "border-top-width" "0" LAYOUT Length [];
    BorderRightWidth "border-right-width" "0" LAYOUT Length [];
    BorderBottomWidth "border-bottom-width" "0" LAYOUT Length [];
    BorderLeftWidth "border-left-width" "0" LAYOUT Length [];
    BorderTopColor "border-top-color" "black" PAINT Color [];
    BorderRightColor "border-right-color" "black" PAINT Color [];
    BorderBottomColor "border-bottom-color" "black" PAINT Color [];
    BorderLeftColor "border-left-color" "black" PAINT Color [];
    BorderTopLeftRadius "border-top-left-radius" "0" PAINT Extent [];
    BorderTopRightRadius "border-top-right-radius" "0" PAINT Extent [];
    BorderBottomRightRadius "border-bottom-right-radius" "0" PAINT Extent [];
    BorderBottomLeftRadius "border-bottom-left-radius" "0" PAINT Extent [];
    Display "display" "inline" LAYOUT Nothing [
        None Block Inline InlineBlock FlowRoot Flex InlineFlex Table InlineTable TableRow TableRowGroup TableColumn
        TableColumnGroup TableCell
    ];
    Position "position" "static" LAYOUT Nothing [Static Relative Absolute Fixed];
    Top "top" "auto" LAYOUT Extent [Auto];
    Right "right" "auto" LAYOUT Extent [Auto];
    Bottom "bottom" "auto" LAYOUT Extent [Auto];
    Left "left" "auto" LAYOUT Extent [Auto];
    Float "float" "none" LAYOUT Nothing [None Left Right];
    Clear "clear" "none" LAYOUT Nothing [None Left Right Both];
    BoxSizing "box-sizing" "content-box" LAYOUT Nothing [ContentBox BorderBox];
    Width "width" "auto" LAYOUT Extent [Auto];
    Height "height" "auto" LAYOUT Extent [Auto];
    MinWidth "min-width" "0" LAYOUT Extent [];
    MinHeight "min-height" "0" LAYOUT Extent [];
    MaxWidth "max-width" "none" LAYOUT Extent [None];
    MaxHeight "max-height" "none" LAYOUT Extent [None];
    OverflowX "overflow-x" "visible" LAYOUT Nothing [Visible Hidden Auto Scroll];
    OverflowY "overflow-y" "visible" LAYOUT Nothing [Visible Hidden Auto Scroll];
    Visibility "visibility" "visible" PAINT Nothing [Visible Hidden];
    Clip "clip" "auto" PAINT Number [Auto None Always];
    ZIndex "z-index" "auto" PAINT Number [Auto];
    Opacity "opacity" "1" INHERITED Number [];
    BackgroundColor "background-color" "transparent" PAINT Color [];
    Decorator "decorator" "none" PAINT List(decorators::parse) [None];
    BoxShadow "box-shadow" "none" PAINT List(effects::shadows) [None];
    Transform "transform" "none" PAINT List(transforms::parse) [None];
    Perspective "perspective" "none" PAINT Length [None];
    ImageColor "image-color" "white" PAINT Color [];
    FillImage "fill-image" "none" PAINT List(decorators::fill_image) [None];
    Color "color" "white" INHERITED Color [];
    CaretColor "caret-color" "auto" INHERITED Color [Auto];
    FontFamily "font-family" "sans-serif" TEXT Text [];
    FontStyle "font-style" "normal" TEXT Nothing [Normal Italic];
    FontWeight "font-weight" "normal" TEXT Number [Normal Bold];
    FontSize "font-size" "12px" TEXT Extent [];
    FontKerning "font-kerning" "auto" TEXT Nothing [Auto Normal None];
    FontEffect "font-effect" "none" INHERITED List(effects::font_effects) [None];
    LetterSpacing "letter-spacing" "normal" TEXT Length [Normal];
    LineHeight "line-height" "1.2" LINES Multiple [];
    VerticalAlign "vertical-align" "baseline" LAYOUT Extent [
        Baseline Middle Sub Super TextTop TextBottom Top Center Bottom
    ];
    TextAlign "text-align" "left" LINES Nothing [Left Right Center Justify];
    TextDecoration "text-decoration" "none" INHERITED Nothing [None Underline Overline LineThrough];
    TextTransform "text-transform" "none" TEXT Nothing [None Capitalize Uppercase Lowercase];
    TextOverflow "text-overflow" "clip" LAYOUT Nothing [Clip Ellipsis];
    WhiteSpace "white-space" "normal" TEXT Nothing [Normal Pre Nowrap PreWrap PreLine];
    WordBreak "word-break" "normal" LINES Nothing [Normal BreakAll BreakWord];
    RowGap "row-gap" "0" LAYOUT Extent [];
    ColumnGap "column-gap" "0" LAYOUT Extent [];
    AlignContent "align-content" "stretch" LAYOUT Nothing [
        FlexStart FlexEnd Center SpaceBetween SpaceAround SpaceEvenly Stretch
    ];
    AlignItems "align-items" "stretch" LAYOUT Nothing [FlexStart FlexEnd Center Baseline Stretch];
    AlignSelf "align-self" "auto" LAYOUT Nothing [Auto FlexStart FlexEnd Center Baseline Stretch];
    JustifyContent "justify-content" "flex-start" LAYOUT Nothing [
        FlexStart FlexEnd Center SpaceBetween SpaceAround SpaceEvenly
    ];
    FlexDirection "flex-direction" "row" LAYOUT Nothing [Row RowReverse Column ColumnReverse];
    FlexWrap "flex-wrap" "nowrap" LAYOUT Nothing [Nowrap Wrap WrapReverse];
    FlexGrow "flex-grow" "0" LAYOUT Number [];
    FlexShrink "flex-shrink" "1" LAYOUT Number [];
    FlexBasis "flex-basis" "auto" LAYOUT Extent [Auto];
    Cursor "cursor" "auto" INHERITED Text [Auto];
    Drag "drag" "none" PAINT Nothing [None Drag DragDrop Block Clone];
    TabIndex "tab-index" "none" PAINT Nothing [None Auto];
    Focus "focus" "auto" INHERITED Nothing [None Auto];
    NavUp "nav-up" "auto" PAINT Target [None Auto Horizontal Vertical TreeOrder];
    NavRight "nav-right" "auto" PAINT Target [None Auto Horizontal Vertical TreeOrder];
    NavDown "nav-down" "auto" PAINT Target [None Auto Horizontal Vertical TreeOrder];
    NavLeft "nav-left" "auto" PAINT Target [None Auto Horizontal Vertical TreeOrder];
    PointerEvents "pointer-events" "auto" INHERITED Nothing [None Auto];
    ScrollbarMargin "scrollbar-margin" "0" LAYOUT Length [];
    OverscrollBehavior "overscroll-behavior" "auto" PAINT Nothing [Auto Contain];
    TransformOriginX "transform-origin-x" "50%" PAINT Extent [Left Center Right];
    TransformOriginY "transform-origin-y" "50%" PAINT Extent [Top Center Bottom];
    TransformOriginZ "transform-origin-z" "0" PAINT Length [];
    PerspectiveOriginX "perspective-origin-x" "50%" PAINT Extent [Left Center Right];
    PerspectiveOriginY "perspective-origin-y" "50%" PAINT Extent [Top Center Bottom];
    Transition "transition" "none" PAINT List(timing::transitions) [None];
    Animation "animation" "none" PAINT List(timing::animations) [None];
}

/// How a shorthand shares its parts out.
#[derive(Clone, Copy, PartialEq)]
pub enum Spread {
    /// As the sides of a box do: what is left out copies the value across from it, or the first.
    Around,
    /// Each part goes to the first free property that takes it.
    Fitting,
    /// Each part goes to every property that takes it.
    Everywhere,
    Flex,
}

use Property as P;
pub const MARGIN: [P; 4] = [P::MarginTop, P::MarginRight, P::MarginBottom, P::MarginLeft];
pub const PADDING: [P; 4] = [P::PaddingTop, P::PaddingRight, P::PaddingBottom, P::PaddingLeft];
pub const BORDER_WIDTH: [P; 4] = [P::BorderTopWidth, P::BorderRightWidth, P::BorderBottomWidth, P::BorderLeftWidth];
pub const BORDER_COLOR: [P; 4] = [P::BorderTopColor, P::BorderRightColor, P::BorderBottomColor, P::BorderLeftColor];
pub const RADII: [P; 4] =
    [P::BorderTopLeftRadius, P::BorderTopRightRadius, P::BorderBottomRightRadius, P::BorderBottomLeftRadius];
const BORDER: [[P; 4]; 2] = [BORDER_WIDTH, BORDER_COLOR];

pub const SHORTHANDS: &[(&str, Spread, &[P])] = &[
    ("margin", Spread::Around, &MARGIN),
    ("padding", Spread::Around, &PADDING),
    ("border-width", Spread::Around, &BORDER_WIDTH),
    ("border-color", Spread::Around, &BORDER_COLOR),
    ("border-radius", Spread::Around, &RADII),
    ("border", Spread::Everywhere, BORDER.as_flattened()),
    ("border-top", Spread::Everywhere, &[P::BorderTopWidth, P::BorderTopColor]),
    ("border-right", Spread::Everywhere, &[P::BorderRightWidth, P::BorderRightColor]),
    ("border-bottom", Spread::Everywhere, &[P::BorderBottomWidth, P::BorderBottomColor]),
    ("border-left", Spread::Everywhere, &[P::BorderLeftWidth, P::BorderLeftColor]),
    ("inset", Spread::Around, &[P::Top, P::Right, P::Bottom, P::Left]),
    ("overflow", Spread::Around, &[P::OverflowX, P::OverflowY]),
    ("gap", Spread::Around, &[P::RowGap, P::ColumnGap]),
    ("nav", Spread::Around, &[P::NavUp, P::NavRight, P::NavDown, P::NavLeft]),
    ("background", Spread::Fitting, &[P::BackgroundColor]),
    ("font", Spread::Fitting, &[P::FontStyle, P::FontWeight, P::FontSize, P::FontFamily]),
    ("flex", Spread::Flex, &[P::FlexGrow, P::FlexShrink, P::FlexBasis]),
    ("flex-flow", Spread::Fitting, &[P::FlexDirection, P::FlexWrap]),
    ("transform-origin", Spread::Fitting, &[P::TransformOriginX, P::TransformOriginY, P::TransformOriginZ]),
    ("perspective-origin", Spread::Fitting, &[P::PerspectiveOriginX, P::PerspectiveOriginY]),
];

pub fn shorthand(name: &str) -> Option<(Spread, &'static [Property])> {
    SHORTHANDS.iter().find(|shorthand| shorthand.0 == name).map(|shorthand| (shorthand.1, shorthand.2))
}

/// The properties that a name sets. There are none for an unknown one.
pub fn longhands(name: &str) -> &'static [Property] {
    let own = Property::named(name).map(|property| std::slice::from_ref(&PROPERTIES[property as usize]));
    own.or_else(|| Some(shorthand(name)?.1)).unwrap_or_default()
}

/// Every property and shorthand that RCSS may name.
pub fn property_names() -> impl Iterator<Item = &'static str> {
    DEFINITIONS.iter().map(|definition| definition.name).chain(SHORTHANDS.iter().map(|shorthand| shorthand.0))
}
