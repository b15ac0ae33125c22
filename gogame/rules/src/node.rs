//! What a node of a game tree holds.

use crate::{Color, Move, Point, PointSet, Property};

/// Stays valid for the life of its game. Ids count up from the root's 0, in order of creation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(pub u32);

impl NodeId {
    pub const ROOT: Self = Self(0);
}

/// Stones put on or taken off the board outside play.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Setup {
    pub black: PointSet,
    pub white: PointSet,
    pub empty: PointSet,
    pub to_play: Option<Color>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    pub point: Point,
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Markup {
    pub labels: Vec<Label>,
    pub triangles: PointSet,
    pub squares: PointSet,
    pub circles: PointSet,
    pub crosses: PointSet,
}

/// Everything on a node that leaves the position alone.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Notes {
    /// Empty for none.
    pub comment: String,
    pub markup: Markup,
    pub(crate) properties: Vec<Property>,
}

static NO_NOTES: Notes = {
    let none = PointSet::EMPTY;
    let markup = Markup { labels: Vec::new(), triangles: none, squares: none, circles: none, crosses: none };
    Notes { comment: String::new(), markup, properties: Vec::new() }
};

/// Most nodes are a bare move, so the rest is boxed.
#[derive(Clone, Debug, Default)]
pub struct Node {
    pub(crate) mv: Option<Move>,
    pub(crate) setup: Option<Box<Setup>>,
    pub(crate) notes: Option<Box<Notes>>,
    pub(crate) parent: Option<NodeId>,
    pub(crate) first_child: Option<NodeId>,
    pub(crate) last_child: Option<NodeId>,
    pub(crate) next_sibling: Option<NodeId>,
}

impl Node {
    /// `None` at the root, and on a node that only sets up or comments.
    pub fn mv(&self) -> Option<Move> {
        self.mv
    }

    /// It applies before the node's move.
    pub fn setup(&self) -> Option<&Setup> {
        self.setup.as_deref()
    }

    pub fn notes(&self) -> &Notes {
        self.notes.as_deref().unwrap_or(&NO_NOTES)
    }

    pub fn parent(&self) -> Option<NodeId> {
        self.parent
    }

    pub(crate) fn notes_mut(&mut self) -> &mut Notes {
        self.notes.get_or_insert_default()
    }
}
