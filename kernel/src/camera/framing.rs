//! What a view is told to do. The game's own settings, a zone and each lease say a part, and the later ones win.

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::{Aabb, NodeId};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Aim {
    /// It stays where it was put.
    Free,
    Point(Vec2),
    /// None while a selector matches nothing.
    Node(Option<NodeId>),
}

/// What to do when the limits are smaller than the view.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SmallRoom {
    Center,
    /// Centre, and hide what is outside.
    Letterbox,
    /// Zoom in until they fill it.
    Zoom,
}

/// The axes on which a view stays at the centre of its limits.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Lock {
    None,
    X,
    Y,
    Both,
}

macro_rules! settings {
    ($($(#[$doc:meta])* $name:ident: $type:ty = $default:expr,)*) => {
        #[derive(Clone, Copy, Serialize, Deserialize)]
        pub struct Setup {
            $($(#[$doc])* pub $name: $type,)*
        }

        /// A part of a [`Setup`].
        #[derive(Clone, Default, Serialize, Deserialize)]
        pub struct Framing {
            $(pub $name: Option<$type>,)*
            /// What script looks the aim's node up by, before each step.
            pub selector: Option<Arc<str>>,
        }

        impl Default for Setup {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        impl Setup {
            pub fn with(self, framing: &Framing) -> Self {
                Self { $($name: framing.$name.unwrap_or(self.$name),)* }
            }
        }

        impl Framing {
            pub(super) fn merge(&mut self, newer: Self) {
                let selector = if newer.aim.is_some() { newer.selector } else { self.selector.take() };
                *self = Self { $($name: newer.$name.or(self.$name),)* selector };
            }
        }
    };
}

settings! {
    aim: Aim = Aim::Free,
    zoom: f32 = 1.0,
    angle: f32 = 0.0,
    /// The share of the gap that is left after a beat.
    smooth: f32 = 0.12,
    offset: Vec2 = Vec2::ZERO,
    /// A full size.
    deadzone: Vec2 = Vec2::ZERO,
    /// How far the view leads a target that moves sideways.
    lookahead_px: f32 = 0.0,
    /// How long the target must go the other way before the lead turns.
    turn_beats: u32 = 15,
    lock: Lock = Lock::None,
    limits: Option<Aabb> = None,
    small_room: SmallRoom = SmallRoom::Center,
}

/// The side that a view leads its target to.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Lead {
    /// From −1 to 1.
    pub share: f32,
    heading: f32,
    n_beats_against: u32,
}

impl Lead {
    /// For a beat in which the target moved sideways.
    pub fn step(&mut self, heading: f32, turn_beats: u32) {
        self.n_beats_against = if heading == -self.heading { self.n_beats_against + 1 } else { 0 };
        if self.n_beats_against == 0 || self.n_beats_against > turn_beats {
            (self.heading, self.n_beats_against) = (heading, 0);
            self.share += (heading - self.share) * 0.05;
        }
    }
}
