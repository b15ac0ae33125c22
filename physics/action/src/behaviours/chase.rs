//! Going straight for another node. It finds no paths.

use glam::Vec2;
use sente_kernel::clock::TICKS_PER_S;
use sente_kernel::nodes::Owner;
use serde::{Deserialize, Serialize};

use super::Walker;
use crate::Notice;
use crate::controller::{Buttons, is_dead};

/// A ray is the dearest thing that a chase does, so it looks only this often.
const TICKS_BETWEEN_LOOKS: u8 = 6;
const ARRIVED_PX: f32 = 0.05;
/// A target that it has reached must get this much farther away to be reached again.
const REACH_MARGIN_PX: f32 = 4.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Chase {
    pub target: Owner,
    /// None is the node's own.
    pub speed_px_s: Option<f32>,
    pub spot_px: f32,
    pub lose_px: f32,
    pub stop_px: f32,
    pub needs_sight: bool,
    pub stops_at_edges: bool,
    pub jumps_at_walls: bool,
    pub flips: bool,
    has_target: bool,
    has_reached: bool,
    can_see: bool,
    n_ticks_until_look: u8,
}

impl Chase {
    pub fn new(target: Owner) -> Self {
        Self {
            target,
            speed_px_s: None,
            spot_px: f32::INFINITY,
            lose_px: f32::INFINITY,
            stop_px: 0.0,
            needs_sight: false,
            stops_at_edges: true,
            jumps_at_walls: false,
            flips: true,
            has_target: false,
            has_reached: false,
            can_see: false,
            n_ticks_until_look: 0,
        }
    }

    pub fn has_target(&self) -> bool {
        self.has_target
    }

    /// Where the target is, if it is alive, near enough and in sight.
    fn sense(&mut self, walker: &Walker) -> Option<Vec2> {
        let (nodes, target) = (walker.view.nodes, self.target.row);
        let range_px = if self.has_target { self.lose_px } else { self.spot_px };
        let is_there = nodes.slots.holds(self.target) && !is_dead(nodes, target);
        let pos =
            is_there.then(|| nodes.pos(target)).filter(|pos| pos.distance_squared(walker.pos) <= range_px * range_px);
        self.n_ticks_until_look = self.n_ticks_until_look.saturating_sub(1);
        if let Some(pos) = pos.filter(|_| self.needs_sight && self.n_ticks_until_look == 0) {
            self.can_see = walker.view.scene.can_see(walker.row, walker.pos, target, pos);
            // Each has its own beat, so a crowd that was made at once does not look at once.
            let tick = walker.view.tick + nodes.slots.uid(walker.row);
            self.n_ticks_until_look = TICKS_BETWEEN_LOOKS - (tick % u64::from(TICKS_BETWEEN_LOOKS)) as u8;
        }
        pos.filter(|_| self.can_see || !self.needs_sight)
    }

    /// None while it has no target.
    pub(crate) fn wish(&mut self, walker: &Walker, buttons: &mut Buttons, notice: &mut Option<Notice>) -> Option<Vec2> {
        let (pos, target) = (self.sense(walker), self.target);
        if std::mem::replace(&mut self.has_target, pos.is_some()) != pos.is_some() {
            *notice = Some(if pos.is_some() { Notice::Spot(target) } else { Notice::Lose(target) });
            self.has_reached = false;
        }
        let (pos, (direction, way_px)) = pos.map(|pos| (pos, walker.way_to(pos).normalize_and_length()))?;
        let (left_px, blocker) = (pos.distance(walker.pos) - self.stop_px, walker.blocker(direction));
        let is_there = left_px <= ARRIVED_PX || blocker == Some(target.row);
        if is_there && !self.has_reached && notice.is_none() {
            (self.has_reached, *notice) = (true, Some(Notice::Reach(target)));
        }
        // Two that touch are as far apart as their shapes say, which `left_px` knows nothing of.
        let nodes = walker.view.nodes;
        let is_near =
            || nodes.bounds(walker.row).grown(Vec2::splat(REACH_MARGIN_PX)).overlaps(&nodes.bounds(target.row));
        self.has_reached = self.has_reached && (is_there || left_px <= REACH_MARGIN_PX || is_near());

        let go_px = way_px.min(left_px);
        let speed_px_s = self.speed_px_s.unwrap_or(walker.speed_px_s).min(go_px * TICKS_PER_S as f32);
        if go_px <= ARRIVED_PX || (self.stops_at_edges && walker.is_at_edge(direction.x * speed_px_s)) {
            return Some(Vec2::ZERO);
        }
        if self.jumps_at_walls {
            let is_wall = |row| row != target.row && walker.view.scene.body(row).is_none_or(|body| !body.is_dynamic());
            buttons.is_jump_pressed |= blocker.is_some_and(is_wall) && walker.body?.footing().is_some();
            buttons.is_jump_held = true;
        }
        Some(direction * speed_px_s)
    }
}
