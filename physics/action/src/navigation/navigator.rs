//! One node on its way: when to plan again, and where to go on this tick.

use glam::Vec2;
use sente_kernel::nodes::Owner;
use sente_kernel::{Nodes, Row};
use serde::{Deserialize, Serialize};

use super::crowd::Crowd;
use super::{GridId, NavGrid, PathOptions};
use crate::controller::DT_S;

/// Room for these keeps most new paths from allocating.
const USUAL_POINTS: usize = 64;
const ARRIVED_PX: f32 = 0.05;
/// One that has made less than this share of its speed since the last review is stuck.
const STUCK_SHARE: f32 = 0.1;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Goal {
    Point(Vec2),
    Node(Owner),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ending {
    Arrived,
    NoPath,
    NoTarget,
    NoGrid,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Navigator {
    pub grid: GridId,
    pub goal: Goal,
    pub options: PathOptions,
    pub speed_px_s: f32,
    pub stop_px: f32,
    /// 0 never plans again for a goal that has moved.
    pub review_ticks: u32,
    pub tolerance_px: f32,
    /// It steers away from other navigators within this distance. 0 does not.
    pub avoid_px: f32,
    pub is_due: bool,
    pub ending: Option<Ending>,
    pub path: Vec<Vec2>,
    /// The index of the point that it is heading for.
    pub(super) next: usize,
    pub(super) is_partial: bool,
    /// The goal and the grid's version when it last planned.
    planned: (Vec2, u32),
    reviewed_at: Vec2,
    #[serde(skip)]
    pub(super) wish_px_s: Vec2,
}

impl Goal {
    /// None for a node that has gone.
    #[inline]
    pub fn pos(self, nodes: &Nodes) -> Option<Vec2> {
        match self {
            Self::Point(point) => Some(point),
            Self::Node(node) => nodes.slots.holds(node).then(|| nodes.pos(node.row)),
        }
    }
}

impl Navigator {
    pub fn new(grid: GridId, goal: Goal) -> Self {
        Self {
            grid,
            goal,
            options: PathOptions::default(),
            speed_px_s: 100.0,
            stop_px: 6.0,
            review_ticks: 30,
            tolerance_px: 4.0,
            avoid_px: 0.0,
            is_due: true,
            ending: None,
            path: Vec::new(),
            next: 1,
            is_partial: false,
            planned: (Vec2::ZERO, 0),
            reviewed_at: Vec2::ZERO,
            wish_px_s: Vec2::ZERO,
        }
    }

    /// Lends out the buffer for the new path.
    pub(super) fn begin_plan(&mut self, grid: &NavGrid, from: Vec2, to: Vec2) -> Vec<Vec2> {
        (self.is_due, self.planned, self.reviewed_at) = (false, (to, grid.version()), from);
        self.path.clear();
        self.path.reserve(USUAL_POINTS);
        std::mem::take(&mut self.path)
    }

    /// Where in the period its review falls. Spreading them out keeps a crowd from planning all on one tick, but those
    /// that follow one node go in a few shifts, so that each shift can share a field.
    #[inline]
    pub(super) fn phase(&self, nodes: &Nodes, row: Row, n_shifts: u64) -> u64 {
        let uid = nodes.slots.uid(row);
        // Mixed, since a game often deals its targets out in turn.
        let shift = ((uid as u32).wrapping_mul(0x9e37_79b9) as u64 * n_shifts) >> 32;
        match self.goal {
            Goal::Node(node) => nodes.slots.uid(node.row) + shift * u64::from(self.review_ticks) / n_shifts,
            Goal::Point(_) => uid,
        }
    }

    /// Decides whether the path is still good.
    pub(super) fn review(&mut self, grid: Option<&mut NavGrid>, nodes: &Nodes, row: Row, beat: u64) {
        let Some(grid) = grid else { return self.ending = Some(Ending::NoGrid) };
        let Some(goal) = self.goal.pos(nodes) else { return self.ending = Some(Ending::NoTarget) };
        grid.prepare(&self.options);
        let (pos, is_edited) = (nodes.pos(row), grid.version() != self.planned.1);
        if self.review_ticks > 0 && beat.is_multiple_of(self.review_ticks.into()) {
            let least_px = STUCK_SHARE * self.speed_px_s * DT_S * self.review_ticks as f32;
            let is_stuck = std::mem::replace(&mut self.reviewed_at, pos).distance(pos) < least_px;
            self.is_due |= is_stuck || is_edited || goal.distance(self.planned.0) > self.tolerance_px;
        }
        // A door that closes just ahead cannot wait for the review.
        if is_edited && let Some(&next) = self.path.get(self.next) {
            let options = PathOptions { girth_px: 0.0, ..self.options };
            self.is_due |= !grid.is_clear(grid.ground(&options), pos, next, &options);
        }
    }

    pub(super) fn wish(&mut self, grid: &NavGrid, crowd: &Crowd, nodes: &Nodes, row: Row) -> Vec2 {
        let (Some(goal), Some(&end)) = (self.goal.pos(nodes), self.path.last()) else { return Vec2::ZERO };
        let (pos, ground, step_px) = (nodes.pos(row), grid.ground(&self.options), self.speed_px_s * DT_S);
        let (left_px, last) = (pos.distance(goal) - self.stop_px, self.path.len() - 1);
        let is_in_sight = |point| grid.is_clear(ground, pos, point, &self.options);
        // A goal just behind a thin wall has not been reached.
        if left_px <= ARRIVED_PX && (self.next >= last || is_in_sight(goal)) {
            self.ending = Some(Ending::Arrived);
            return Vec2::ZERO;
        }
        if self.next >= last && pos.distance(end) <= ARRIVED_PX.max(pos.abs().max_element() * 1e-6) {
            match self.is_partial && goal.distance(self.planned.0) <= self.tolerance_px {
                true => self.ending = Some(Ending::NoPath),
                false => self.is_due = true,
            }
            return Vec2::ZERO;
        }
        // One that is jostled, or slow to turn, may never be on a corner exactly.
        while self.next < last {
            let away_px = pos.distance(self.path[self.next]);
            if away_px > ARRIVED_PX && (away_px > grid.cell_px || !is_in_sight(self.path[self.next + 1])) {
                break;
            }
            self.next += 1;
        }
        let (direction, way_px) = (self.path[self.next.min(last)] - pos).normalize_and_length();
        let go_px = step_px.min(way_px).min(if self.next >= last { left_px } else { step_px });
        let mut step = direction * go_px;
        if self.avoid_px > 0.0 {
            let is_open = |step: Vec2| ground.open.is_open(grid.cell_at(pos + step));
            let pushed = (step + crowd.push(row, pos, self.avoid_px) * step_px).clamp_length_max(step_px);
            if is_open(pushed) {
                step = pushed;
            } else if !is_open(step) && is_open(Vec2::ZERO) && grid.cell_at(pos + step) != grid.cell_at(end) {
                // It has been pushed off its path, and a wall is now in between.
                (step, self.is_due) = (Vec2::ZERO, true);
            }
        }
        step / DT_S
    }
}
