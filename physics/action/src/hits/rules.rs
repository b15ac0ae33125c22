//! What a game says about attacks and hurt boxes, and what it is told in return.

use glam::Vec2;
use sente_kernel::{Row, Symbol};
use sente_physics::areas::AreaId;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Knockback {
    #[default]
    None,
    /// In px/s, in the direction of the blow.
    Along(f32),
    /// In px/s, with x turned the way of the blow.
    Sideways(Vec2),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Consume {
    Never,
    OnHit,
    OnHitOrWall,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Attack {
    pub damage: f64,
    pub kind: Option<Symbol>,
    pub knockback: Knockback,
    pub knockback_ms: f32,
    /// None is the owner's, or the node's if the owner has none.
    pub team: Option<f64>,
    /// As of when the owner was named, for after it has gone.
    pub owners_team: f64,
    /// None hits each target once.
    pub repeat_ticks: Option<u32>,
    /// How many targets it goes through. None is all, or none if it is consumed.
    pub pierce: Option<u32>,
    /// None consumes only a projectile.
    pub consume: Option<Consume>,
    /// What it multiplies the speed of a projectile that it reflects by.
    pub reflect_factor: f32,
    pub is_reflectable: bool,
    pub invulnerable_ms: f32,
    pub hits_friends: bool,
    /// None is so only for a node that is neither the owner nor below it.
    pub outlives_owner: Option<bool>,
    /// The attack that has hit, and how often.
    pub(super) tally: (u64, u32),
}

impl Default for Attack {
    fn default() -> Self {
        Self {
            damage: 0.0,
            kind: None,
            knockback: Knockback::None,
            knockback_ms: 200.0,
            team: None,
            owners_team: 0.0,
            repeat_ticks: None,
            pierce: None,
            consume: None,
            reflect_factor: 1.0,
            is_reflectable: true,
            invulnerable_ms: 0.0,
            hits_friends: false,
            outlives_owner: None,
            tally: (0, 0),
        }
    }
}

impl Attack {
    pub(super) fn consume_for(&self, is_projectile: bool) -> Consume {
        self.consume.unwrap_or(if is_projectile { Consume::OnHitOrWall } else { Consume::Never })
    }

    pub(super) fn is_spent(&self, attack_id: u64, is_projectile: bool) -> bool {
        let pierce = self.pierce.unwrap_or(if self.consume_for(is_projectile) == Consume::Never { !0 } else { 0 });
        self.tally.0 == attack_id && self.tally.1 > pierce
    }
}

/// Of a hurt box.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Guard {
    pub multiplier: f32,
    pub knockback_factor: f32,
    pub invulnerable_ms: f32,
    pub immune_to: SmallVec<[Symbol; 2]>,
}

impl Guard {
    pub const NONE: Self =
        Self { multiplier: 1.0, knockback_factor: 1.0, invulnerable_ms: 0.0, immune_to: SmallVec::new_const() };

    pub(super) fn stops(&self, attack: &Attack) -> bool {
        attack.kind.is_some_and(|kind| self.immune_to.contains(&kind))
    }
}

/// In the order they are tested.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Refusal {
    /// The hit box was closed or spent, or its owner is dead.
    Inactive,
    /// The attack has hit this target already.
    Duplicate,
    /// The target is dead or gone.
    Destroyed,
    Team,
    Immune,
}

impl Refusal {
    pub fn name(self) -> &'static str {
        ["inactive", "duplicate", "destroyed", "team", "immune"][self as usize]
    }
}

/// One attack on one target, from a hit box or from script.
#[derive(Clone, Copy, Debug)]
pub struct Request {
    pub attack: Attack,
    pub attack_id: u64,
    /// Whether other boxes or requests may carry the same id.
    pub is_shared: bool,
    pub hitbox: Option<AreaId>,
    pub hurtbox: Option<AreaId>,
    pub source: Option<Row>,
    pub owner: Option<Row>,
    pub target: Row,
    pub point: Vec2,
    /// A unit vector, or zero.
    pub direction: Vec2,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Response {
    pub refusal: Option<Refusal>,
    /// The same refusal has been given for this attack and target before.
    pub is_repeat: bool,
    /// The hit points that it took.
    pub damage: f64,
    /// What is left.
    pub hp: f64,
    pub knockback_px_s: Vec2,
    pub has_killed: bool,
    /// The source is to leave the game.
    pub consumes_source: bool,
}

/// Since the game began.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Totals {
    pub hits: u64,
    pub refused: u64,
    pub reflected: u64,
    pub consumed: u64,
    /// Those of the consumed that a wall stopped.
    pub walls: u64,
}
