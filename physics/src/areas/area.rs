//! One attached shape, as the game set it.

use bitflags::bitflags;
use glam::Vec2;
use sente_kernel::{Aabb, NodeId, Nodes, Rotation, Row, Symbol};
use serde::{Deserialize, Serialize};

use crate::Filter;
use crate::geometry::Shape;

/// A place in the table of areas. It is reused, though never while a contact event can still name it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct AreaId(pub(super) u32);

impl AreaId {
    /// A node's own body.
    pub const BODY: Self = Self(u32::MAX);

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Default for AreaId {
    fn default() -> Self {
        Self::BODY
    }
}

bitflags! {
    /// The passes that an area takes part in.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
    pub struct Uses: u8 {
        /// Its overlaps are contact events.
        const REPORTS = 1;
        /// It is in the way of other nodes.
        const SOLID = 1 << 1;
        const STRIKES = 1 << 2;
        const HURTS = 1 << 3;
        const REFLECTS = 1 << 4;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum State {
    Closed,
    /// No pass has seen it yet.
    Opening,
    Open,
    /// Its window closed before any pass saw it, so it gets the next one.
    Closing,
    /// It has had that pass, whose events still count.
    Passed,
    Removed,
}

/// Where a hit box gets the id of its attack from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Sharing {
    /// Each opening is an attack of its own.
    #[default]
    None,
    /// It joins the attack of an open box of the same node that has this label.
    Label(Symbol),
    Id(u64),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Area {
    pub row: Row,
    pub name: Symbol,
    pub role: Symbol,
    /// None is the nearest node with health, from the area's own upward.
    pub owner: Option<NodeId>,
    /// None follows the shape and size of the node's body.
    pub shape: Option<Shape>,
    pub size: Vec2,
    pub offset: Vec2,
    pub angle: f32,
    // None is the node's.
    pub layer: Option<u32>,
    pub mask: Option<u32>,
    pub group: Option<i32>,
    pub uses: Uses,
    pub sharing: Sharing,

    pub(super) state: State,
    /// Tells this opening from every other, of any area.
    pub(super) opening: u64,
    pub(super) attack_id: u64,
    /// Whether a contact may name it.
    pub(super) has_contacts: bool,
    pub(super) was_solid_in: Option<Aabb>,
}

impl Area {
    /// A closed box of 32×32 that reports its overlaps.
    pub fn new(row: Row, name: Symbol) -> Self {
        Self {
            row,
            name,
            role: name,
            owner: None,
            shape: Some(Shape::Box),
            size: Vec2::splat(32.0),
            offset: Vec2::ZERO,
            angle: 0.0,
            layer: None,
            mask: None,
            group: None,
            uses: Uses::REPORTS,
            sharing: Sharing::None,
            state: State::Closed,
            opening: 0,
            attack_id: 0,
            has_contacts: false,
            was_solid_in: None,
        }
    }

    /// Keeps its own settings, and is in all else what the other is.
    pub(super) fn take_state_from(&mut self, old: &Self) {
        (self.state, self.opening, self.has_contacts) = (old.state, old.opening, old.has_contacts);
        self.was_solid_in = old.was_solid_in;
        self.attack_id = match self.sharing {
            Sharing::Id(attack_id) if self.sharing != old.sharing => attack_id,
            _ => old.attack_id,
        };
    }

    /// Whether it is a hit box that deals hits, open or not.
    pub fn is_striking(&self) -> bool {
        self.uses.contains(Uses::STRIKES)
    }

    pub fn is_enabled(&self) -> bool {
        matches!(self.state, State::Opening | State::Open)
    }

    /// Whether what the last pass found for it still stands: it has not been closed, reopened or removed since.
    pub fn is_as_passed(&self) -> bool {
        matches!(self.state, State::Open | State::Passed)
    }

    /// Whether it is open, or its window has just closed.
    pub fn is_present(&self) -> bool {
        !matches!(self.state, State::Closed | State::Removed)
    }

    /// Of its latest opening.
    pub fn attack_id(&self) -> u64 {
        self.attack_id
    }

    /// None once the owner that the game named has been freed.
    #[inline]
    pub fn owner_row(&self, nodes: &Nodes) -> Option<Row> {
        self.owner.map_or_else(|| Some(natural_owner(nodes, self.row)), |id| nodes.slots.row(id))
    }

    pub fn filter(&self, of_node: Filter) -> Filter {
        Filter {
            layer: self.layer.unwrap_or(of_node.layer),
            mask: self.mask.unwrap_or(of_node.mask),
            group: self.group.unwrap_or(of_node.group),
        }
    }

    /// What a body walks through it can still hit and be hit by, so hits inherit only the layer.
    pub(super) fn hit_filter(&self, layer: u32) -> Filter {
        self.filter(Filter { layer, ..Filter::default() })
    }

    /// Its offset and turn in the world's axes, and whether its shape is mirrored. It is never scaled.
    pub(super) fn orient(&self, rotation: Rotation, scale: Vec2) -> (Vec2, Rotation, bool) {
        let (signs, own) = (scale.signum(), self.angle * scale.x.signum() * scale.y.signum());
        let own = if own == 0.0 { Rotation::IDENTITY } else { Rotation::from_angle(own) };
        // A flip in y is a flip in x and half a turn. A body's own shape follows neither.
        let flips = if self.shape.is_some() { signs } else { Vec2::ONE };
        let turn = rotation.apply(Vec2::new(own.cos, own.sin)) * flips.y;
        (rotation.apply(self.offset * signs), Rotation { cos: turn.x, sin: turn.y }, flips.x != flips.y)
    }
}

/// The nearest node with health, from this one upward, or else this one.
#[inline]
pub fn natural_owner(nodes: &Nodes, row: Row) -> Row {
    let has_health = |row: &Row| nodes.stats[*row].max_hp > 0.0;
    std::iter::once(row).chain(nodes.tree.ancestors(row)).find(has_health).unwrap_or(row)
}
