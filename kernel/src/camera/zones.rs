//! Camera zones: parts of the world that frame a view while its target is in them.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::Framing;
use crate::Aabb;

#[derive(Clone, Serialize, Deserialize)]
pub struct Zone {
    /// Set when it is added.
    pub id: u32,
    pub area: Aabb,
    /// How far outside a target must be to have left.
    pub margin_px: f32,
    pub priority: f32,
    pub framing: Framing,
    /// The length of the move into it, and out of it into no other.
    pub n_beats: u32,
}

/// The highest priority wins, then the present zone or one nested in it, then the smallest, then the newest.
pub(super) fn zone_at<'a>(zones: &'a [Zone], point: Vec2, present: Option<&Zone>) -> Option<&'a Zone> {
    let holds = |zone: &&Zone| {
        let is_present = present.is_some_and(|present| present.id == zone.id);
        zone.area.grown(Vec2::splat(if is_present { zone.margin_px } else { 0.0 })).contains(point)
    };
    let rank = |zone: &Zone| {
        let is_within = present.is_some_and(|present| present.area.union(&zone.area) == present.area);
        (zone.priority, is_within, -zone.area.size().element_product())
    };
    zones.iter().filter(holds).reduce(|best, zone| if rank(zone) >= rank(best) { zone } else { best })
}
