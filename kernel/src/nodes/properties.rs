//! The property table: the one place that maps a name to a number of a node. Attributes, node fields, selectors and
//! tweens all go through it.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Figure, Motion, Nodes, Row};
use crate::geometry::widen;
use crate::limits::MAX_MAGNITUDE;

macro_rules! properties {
    ($($property:ident: $($name:literal)|+,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub enum Property {
            $($property,)*
        }

        impl Property {
            pub const NAMES: &[(&str, Property)] = &[$($(($name, Property::$property),)+)*];

            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($($name)|+ => Some(Self::$property),)*
                    _ => None,
                }
            }
        }
    };
}

properties! {
    X: "x",
    Y: "y",
    Width: "w" | "width",
    Height: "h" | "height",
    Angle: "angle",
    Scale: "scale",
    ScaleX: "scale_x" | "scaleX",
    ScaleY: "scale_y" | "scaleY",
    Alpha: "alpha" | "opacity",
    Layer: "layer",
    Depth: "depth" | "z",
    Radius: "radius",
    Intensity: "intensity",
    Hp: "hp" | "cur_hp",
    MaxHp: "maxHp" | "max_hp",
    Speed: "speed",
    Team: "team",
    Value: "value",
    Max: "max",
}

impl Property {
    /// The largest magnitude that the property takes. Scores and health are not geometry, and may be any number.
    #[inline]
    pub fn limit(self) -> f64 {
        if matches!(self, Self::Hp | Self::MaxHp | Self::Value | Self::Max) { f64::MAX } else { MAX_MAGNITUDE }
    }

    #[inline]
    pub fn clamp(self, value: f64) -> f64 {
        value.clamp(-self.limit(), self.limit())
    }
}

impl Nodes {
    #[inline]
    pub fn get(&self, row: Row, property: Property) -> f64 {
        match property {
            Property::X => widen(self.pos(row).x),
            Property::Y => widen(self.pos(row).y),
            Property::Width => widen(self.size[row].x),
            Property::Height => widen(self.size[row].y),
            Property::Angle => widen(self.pose(row).angle),
            Property::Scale | Property::ScaleX => widen(self.pose(row).scale.x),
            Property::ScaleY => widen(self.pose(row).scale.y),
            Property::Alpha => widen(self.looks.alpha(row)),
            Property::Layer => self.looks.layer[row].into(),
            Property::Depth => widen(self.looks.depth[row]),
            Property::Radius if self.looks.figure[row] == Figure::Circle => widen(self.size[row].x / 2.0),
            Property::Radius => widen(self.looks.radius[row]),
            Property::Intensity => widen(self.looks.intensity[row]),
            Property::Hp => self.stats[row].hp,
            Property::MaxHp => self.stats[row].max_hp,
            Property::Speed => self.stats[row].speed,
            Property::Team => self.stats[row].team,
            Property::Value => self.stats[row].value,
            Property::Max => self.stats[row].max,
        }
    }

    /// `value` must be within the property's limit. This sends no events.
    #[inline]
    pub fn set(&mut self, row: Row, property: Property, value: f64, motion: Motion) {
        let narrow = value as f32;
        match property {
            Property::X => self.set_pos(row, self.pos(row).with_x(narrow), motion),
            Property::Y => self.set_pos(row, self.pos(row).with_y(narrow), motion),
            Property::Width => self.set_size(row, self.size[row].with_x(narrow)),
            Property::Height => self.set_size(row, self.size[row].with_y(narrow)),
            Property::Angle => self.transforms.set_angle(&self.tree, row, narrow, motion),
            Property::Scale => self.transforms.set_scale(&self.tree, row, Vec2::splat(narrow)),
            Property::ScaleX => self.transforms.set_scale(&self.tree, row, self.pose(row).scale.with_x(narrow)),
            Property::ScaleY => self.transforms.set_scale(&self.tree, row, self.pose(row).scale.with_y(narrow)),
            Property::Alpha => self.set_alpha(row, narrow),
            Property::Layer => self.looks.layer[row] = value as i32,
            Property::Depth => self.looks.depth[row] = narrow,
            Property::Radius if self.looks.figure[row] == Figure::Circle => {
                self.set_size(row, Vec2::splat(narrow * 2.0))
            }
            Property::Radius => self.looks.radius[row] = narrow.max(0.0),
            Property::Intensity => self.looks.intensity[row] = narrow.max(0.0),
            Property::Hp => self.stats[row].hp = value.max(0.0),
            Property::MaxHp => self.stats[row].max_hp = value.max(0.0),
            Property::Speed => self.stats[row].speed = value,
            Property::Team => self.stats[row].team = value,
            Property::Value => self.stats[row].value = value,
            Property::Max => self.stats[row].max = value,
        }
    }
}
