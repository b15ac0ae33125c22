//! One element, with all that each pass keeps for it.

use std::rc::Rc;

use bitflags::bitflags;
use glam::Vec2;
use smallvec::SmallVec;

use crate::css::declarations::Declaration;
use crate::css::properties::Property;
use crate::css::selectors::State;
use crate::css::values::Keyword;
use crate::data::model::Scope;
use crate::input::editor::Editor;
use crate::input::events::Handler;
use crate::layout::{Cache, Fragment, Frame};
use crate::style::Style;
use crate::style::motion::Motion;
use crate::text::Text;
use crate::{Name, Place, Rect, Shape};

slotmap::new_key_type! {
    /// Stands for an element of one document, and for nothing once that is removed.
    pub struct ElementId;
}

bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    pub(crate) struct Dirty: u8 {
        /// Other rules may match.
        const MATCH = 1;
        const MATCH_BELOW = 1 << 1;
        /// The same rules may give other values.
        const VALUES = 1 << 2;
        const STYLE_BELOW = 1 << 3;
        const CHILDREN = 1 << 4;
        const LAYOUT = 1 << 5;
        const INK = 1 << 6;
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Role {
    #[default]
    Plain,
    Text,
    /// Holds the place of a `data-for`.
    Anchor,
    Break,
    Image,
    Button,
    Submit,
    Checkbox,
    Radio,
    Range,
    Field,
    Select,
    Progress,
    TabSet,
    Handle,
    Label,
    Form,
}

impl Role {
    /// Has a size of its own, whatever is in it.
    pub fn is_replaced(self) -> bool {
        use Role::*;
        matches!(self, Image | Checkbox | Radio | Range | Field | Select | Progress)
    }

    pub fn is_control(self) -> bool {
        use Role::*;
        matches!(self, Button | Submit | Checkbox | Radio | Range | Field | Select)
    }
}

/// An element's place among its siblings.
#[derive(Clone, Copy, Default)]
pub(crate) struct Rank {
    /// Into the parent's children.
    pub index: u32,
    /// From 1, by whether only its own tag counts, then whether from the end.
    pub nth: [[u32; 2]; 2],
}

pub(crate) struct Element {
    pub dirty: Dirty,
    pub role: Role,
    /// Made by a control or a scroll container, and not by markup.
    pub is_part: bool,
    pub state: State,
    pub frame: Frame,
    /// All that it and its descendants draw, from its corner. None if they may draw anywhere.
    pub ink: Option<Rect>,
    pub style: Rc<Style>,
    pub parent: Option<ElementId>,
    /// Parts come last.
    pub children: Vec<ElementId>,
    pub tag: Name,
    pub id: Name,
    pub classes: SmallVec<[Name; 1]>,
    pub attributes: Vec<(Name, Name)>,
    pub place: Place,
    pub rank: Rank,
    /// Into the cascade's rules, weakest first.
    pub matched: SmallVec<[u32; 4]>,
    pub inline: Vec<Declaration>,
    pub is_styled: bool,
    pub motion: Option<Box<Motion>>,
    pub cache: Cache,
    pub scroll: Vec2,
    /// The boxes of an inline element, one for each line.
    pub fragments: Vec<Fragment>,
    pub text: Option<Box<Text>>,
    pub editor: Option<Box<Editor>>,
    pub handlers: Vec<Handler>,
    pub drawing: Vec<Shape>,
    /// What names mean in its expressions. None outside a `data-model`.
    pub scope: Option<Rc<Scope>>,
}

impl Element {
    pub fn new(tag: Name, role: Role, parent: Option<ElementId>, place: Place) -> Self {
        let (dirty, style) = (Dirty::all(), Style::initial());
        let (is_part, state, frame, ink, children, id, classes, attributes, rank, scope) = Default::default();
        let (matched, inline, is_styled, motion, cache, scroll, fragments, text, editor, handlers, drawing) =
            Default::default();
        Self {
            dirty,
            role,
            is_part,
            state,
            frame,
            ink,
            style,
            parent,
            children,
            tag,
            id,
            classes,
            attributes,
            place,
            rank,
            matched,
            inline,
            is_styled,
            motion,
            cache,
            scroll,
            fragments,
            text,
            editor,
            handlers,
            drawing,
            scope,
        }
    }

    pub fn attribute(&self, name: &str) -> Option<&Name> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value)
    }

    pub fn number(&self, name: &str) -> Option<f64> {
        self.attribute(name)?.trim().parse().ok().filter(|number: &f64| number.is_finite())
    }

    /// Whether selectors count it among its siblings.
    pub fn is_tag(&self) -> bool {
        !matches!(self.role, Role::Text | Role::Anchor)
    }

    pub fn is_displayed(&self) -> bool {
        self.role != Role::Anchor && !self.style.is(Property::Display, Keyword::None)
    }

    /// Of itself, whatever its ancestors are.
    pub fn is_visible(&self) -> bool {
        self.is_displayed() && !self.frame.is_left_out && self.style.is(Property::Visibility, Keyword::Visible)
    }
}
