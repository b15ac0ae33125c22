//! Everything that physics knows of one node.

use glam::Vec2;
use sente_kernel::{Aabb, Rotation, Row};
use serde::{Deserialize, Serialize};

use crate::broad::{Roles, Traits};
use crate::gait::{Bumps, DroppedFloor, Gait};
use crate::geometry::{Form, Placed, Shape};

pub(crate) const PX_PER_M: f32 = 32.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum BodyKind {
    Static,
    /// Moved by its velocity or by script, and stopped by nothing.
    Kinematic,
    Dynamic,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Filter {
    pub layer: u32,
    pub mask: u32,
    pub group: i32,
}

impl Default for Filter {
    fn default() -> Self {
        Self { layer: 1, mask: !0, group: 0 }
    }
}

impl Filter {
    /// Each side's mask must hit the other's layer, unless they share a group: a positive one always meets, and a
    /// negative one never does.
    #[inline]
    pub fn allows(self, other: Self) -> bool {
        if self.group != 0 && self.group == other.group {
            return self.group > 0;
        }
        (self.mask & other.layer != 0) & (other.mask & self.layer != 0)
    }

    #[inline]
    pub(crate) fn wants(self, roles: Roles) -> Traits {
        if self.group > 0 { Traits::any(roles) } else { Traits { layer: self.layer, mask: self.mask, roles } }
    }
}

/// What a mover stands on.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Footing {
    pub row: Row,
    pub(crate) uid: u64,
    /// Where that node was then. The mover is carried as far as it has gone since.
    pub(crate) anchor: Vec2,
    pub normal: Vec2,
    pub(crate) friction: f32,
    pub is_one_way: bool,
    /// The floor goes on at least from the first x to the second.
    pub(crate) span_x: [f32; 2],
}

/// A node that has no body has one of these too, once it has a filter or a hitbox or takes part in a zone.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Collider {
    pub(crate) kind: Option<BodyKind>,
    pub shape: Shape,
    /// None follows the node's size.
    pub hitbox: Option<Vec2>,
    pub filter: Filter,
    /// Where its only solid face looks, before the node's turn.
    pub one_way: Option<Vec2>,
    pub is_sensor: bool,
    pub is_bullet: bool,
    /// A crate rather than a character: as a dynamic body it is rigid, unless it is controlled or a bullet.
    pub is_prop: bool,
    pub is_weightless: bool,
    pub can_spin: bool,
    pub never_sleeps: bool,
    /// None is on for a dynamic body or a sensor.
    pub reports_contacts: Option<bool>,
    pub reports_stay: bool,
    pub is_zone: bool,
    /// Whether zones see it although it has no body.
    pub is_tracked: bool,
    /// In kg/m².
    pub density: f32,
    pub friction: f32,
    pub restitution: f32,
    pub spin_rad_s: f32,
    pub drop_ticks: u32,
    pub gait: Gait,
    /// It never sleeps, is no projectile, and its landings are reported.
    pub is_controlled: bool,
    /// A projectile whose strikes are reported, and which flies through other projectiles.
    pub is_guided: bool,

    pub(crate) uid: u64,
    /// With a hit box that deals hits, a projectile passes through movers.
    pub(crate) has_hitbox: bool,
    /// The solid area that this stands for, if it is not in the table.
    #[serde(skip)]
    pub(crate) area: crate::areas::AreaId,
    /// The kind that it gets back when it is enabled.
    pub(crate) shelved_kind: Option<BodyKind>,
    /// Whether the solver moves it. See [`Colliders::classify`](crate::Colliders::classify).
    pub(crate) is_rigid: bool,
    pub(crate) n_joints: u32,
    pub(crate) is_hovering: bool,
    pub(crate) dropped_floor: Option<DroppedFloor>,
    pub(crate) bumps: Bumps,
    pub(crate) vel_px_s: Vec2,
    /// Friction waits this long after the game sets the velocity, so a steered body goes exactly as fast as it is told.
    pub(crate) steered_ticks: u8,
    /// On this tick something else decides its x, or its y.
    pub(crate) is_pinned: [bool; 2],
    pub(crate) footing: Option<Footing>,
    pub(crate) idle_ticks: u8,
    pub(crate) is_asleep: bool,
    /// Put to sleep by the game, perhaps in mid-air.
    pub(crate) is_frozen: bool,
    /// Moved or edited by the game since the last contact pass.
    pub(crate) is_changed: bool,

    // Copies of the node's columns, as of the last sync.
    pub(crate) pos: Vec2,
    pub(crate) turn: Option<Rotation>,
    pub(crate) size: Vec2,
    pub(crate) scaled_half: Vec2,
    // As of the last contact pass.
    pub(crate) settled_pos: Option<Vec2>,
    pub(crate) was_solid_in: Option<Aabb>,

    #[serde(skip)]
    pub(crate) form: Form,
    /// How far its floor takes it on this tick.
    #[serde(skip)]
    pub(crate) carry: Vec2,
    /// How far it means to go on this tick, after that.
    #[serde(skip)]
    pub(crate) intent: Vec2,
    /// How far it has gone on this tick.
    #[serde(skip)]
    pub(crate) travel: Vec2,
    #[serde(skip)]
    pub(crate) was_simulated: bool,
}

impl Collider {
    pub const DEFAULT_FRICTION: f32 = 0.3;
    /// Of 50°.
    pub(crate) const DEFAULT_FLOOR_COS: f32 = 0.6427;

    pub(crate) fn new(uid: u64, shape: Shape) -> Self {
        Self { uid, shape, density: 1.0, friction: Self::DEFAULT_FRICTION, ..Self::default() }
    }

    /// None while it is disabled.
    pub fn kind(&self) -> Option<BodyKind> {
        self.kind
    }

    /// What the game asked for, enabled or not.
    pub fn declared_kind(&self) -> Option<BodyKind> {
        self.kind.or(self.shelved_kind)
    }

    #[inline]
    pub fn is_rigid(&self) -> bool {
        self.is_rigid
    }

    /// A sensor touches nothing, so only a joint makes it need the solver.
    #[inline]
    pub(crate) fn needs_solver(&self) -> bool {
        let is_loose = self.is_prop && !self.is_controlled && !self.is_bullet;
        let tumbles = is_loose || self.can_spin || self.restitution > 0.0;
        self.is_dynamic() && (self.n_joints > 0 || (tumbles && !self.is_sensor))
    }

    #[inline]
    pub fn velocity(&self) -> Vec2 {
        self.vel_px_s
    }

    /// As of the last tick.
    pub fn footing(&self) -> Option<&Footing> {
        self.footing.as_ref()
    }

    #[inline]
    pub fn is_dynamic(&self) -> bool {
        self.kind == Some(BodyKind::Dynamic)
    }

    #[inline]
    pub(crate) fn is_moving(&self) -> bool {
        self.is_dynamic() && !self.is_asleep
    }

    /// A projectile stops at what it hits, and is in the way of nothing but other projectiles.
    #[inline]
    pub(crate) fn is_projectile(&self) -> bool {
        self.is_bullet && self.is_dynamic() && !self.is_controlled && !self.is_rigid
    }

    #[inline]
    pub fn wants_contacts(&self) -> bool {
        self.reports_contacts.unwrap_or(self.is_dynamic() || self.is_sensor)
    }

    /// Never 0, so that it can divide.
    pub(crate) fn mass_kg(&self) -> f32 {
        (self.density * self.form.area() / (PX_PER_M * PX_PER_M)).clamp(1e-6, 1e18)
    }

    #[inline]
    pub(crate) fn rotation(&self) -> Rotation {
        self.turn.unwrap_or(Rotation::IDENTITY)
    }

    #[inline]
    pub(crate) fn placed(&self) -> Placed<'_> {
        self.form.at(self.pos)
    }

    /// What zones test: the hitbox, scaled and not turned.
    #[inline]
    pub(crate) fn plain_box(&self) -> Aabb {
        Aabb::around(self.pos, self.scaled_half)
    }

    /// Around both its shape and its plain box, wherever they are between two offsets from its position.
    #[inline]
    pub(crate) fn reach(&self, from: Vec2, to: Vec2) -> Aabb {
        let own = self.form.bounds.union(&Aabb::around(Vec2::ZERO, self.scaled_half));
        Aabb { min: own.min + (self.pos + from.min(to)), max: own.max + (self.pos + from.max(to)) }
    }

    #[inline]
    pub(crate) fn roles(&self) -> Roles {
        let body = match self.kind {
            None if self.is_tracked => Roles::TRACKED,
            None => Roles::empty(),
            Some(_) if self.is_sensor => Roles::SENSOR,
            Some(BodyKind::Dynamic) if self.is_projectile() => Roles::PROJECTILE,
            Some(BodyKind::Dynamic) if self.is_rigid => Roles::RIGID,
            Some(BodyKind::Dynamic) => Roles::WALKER,
            Some(_) => Roles::OBSTACLE,
        };
        if self.is_zone { body | Roles::ZONE } else { body }
    }

    #[inline]
    pub(crate) fn traits(&self) -> Traits {
        Traits { layer: self.filter.layer, mask: self.filter.mask, roles: self.roles() }
    }

    /// The way that gravity does not pull it, or zero if nothing does.
    #[inline]
    pub(crate) fn up(&self, world_up: Vec2) -> Vec2 {
        if self.is_weightless { Vec2::ZERO } else { world_up }
    }
}
