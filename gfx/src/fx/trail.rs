//! The points that a trail has passed.

use std::collections::VecDeque;

use glam::Vec2;
use sente_kernel::Nodes;
use serde::{Deserialize, Serialize};

use super::Anchor;

/// Of a trail or a ribbon.
pub const MAX_POINTS: usize = 128;

#[derive(Serialize, Deserialize)]
pub struct Trail {
    /// Oldest first, each with the step that it was passed in. The last is the head, which moves on until it is
    /// `min_step_px` from the one before.
    points: VecDeque<(Vec2, u64)>,
    pub min_step_px: f32,
    /// Of the anchor's node. While its frame has none, the trail rests.
    pub socket: Option<Box<str>>,
    /// Whether it goes at once with its node, or fades out.
    pub ends_with_node: bool,
    pub is_smooth: bool,
    pub is_stopped: bool,
    is_resting: bool,
}

impl Default for Trail {
    fn default() -> Self {
        let points = VecDeque::with_capacity(MAX_POINTS);
        Self {
            points,
            min_step_px: 3.0,
            socket: None,
            ends_with_node: false,
            is_smooth: true,
            is_stopped: false,
            is_resting: false,
        }
    }
}

impl Trail {
    /// Lays the first point.
    pub fn begin(&mut self, anchor: &Anchor, nodes: &Nodes, now: u64) {
        self.step(self.source(anchor, nodes), false, now, 0.0);
    }

    pub(super) fn source(&self, anchor: &Anchor, nodes: &Nodes) -> Option<Vec2> {
        let Some((name, (node, offset))) = self.socket.as_ref().zip(anchor.node) else { return Some(anchor.pos) };
        nodes.socket(node.row, name).map(|(place, _)| nodes.pose(node.row).to_world(place + offset))
    }

    pub fn n_points(&self) -> usize {
        self.points.len()
    }

    /// It starts again wherever its next step finds it.
    pub fn clear(&mut self) {
        self.points.clear();
    }

    /// Gives whether it goes on.
    pub(super) fn step(&mut self, pos: Option<Vec2>, has_lost_node: bool, now: u64, life_ticks: f32) -> bool {
        self.is_stopped |= has_lost_node;
        let has_faded = |&(_, step): &(Vec2, u64)| (now - step) as f32 > life_ticks;
        // One faded point stays, for the tail to shrink towards.
        while self.points.get(1).is_some_and(has_faded) {
            self.points.pop_front();
        }
        if self.is_stopped {
            return !(has_lost_node && self.ends_with_node) && self.points.len() > 1;
        }
        let was_resting = std::mem::replace(&mut self.is_resting, pos.is_none());
        let Some(pos) = pos else { return true };
        if was_resting {
            self.clear();
        }
        let len = self.points.len();
        if len > 1 && self.points[len - 1].0.distance(self.points[len - 2].0) < self.min_step_px.max(1e-3) {
            self.points.pop_back();
        } else if len == MAX_POINTS {
            self.points.pop_front();
        }
        self.points.push_back((pos, now));
        true
    }

    /// From the tail to the head, each point with the share of its life that is left. The frame is `behind` steps
    /// short of the step `now`, and draws the node at `head`.
    pub(super) fn drawn(
        &self,
        now: u64,
        behind: f32,
        life_ticks: f32,
        head: Option<Vec2>,
    ) -> impl Iterator<Item = (Vec2, f32)> {
        let age = move |index: usize| (now - self.points[index].1) as f32 - behind;
        let len = self.points.len();
        // A full buffer fades over the time that it holds.
        let span = if len == MAX_POINTS { life_ticks.min(age(0)) } else { life_ticks }.max(1e-3);
        (0..len).map(move |index| {
            let (pos, own_age) = (self.points[index].0, age(index));
            let towards = |other: usize, wanted_age: f32| {
                let share = (wanted_age - own_age) / (age(other) - own_age);
                pos.lerp(self.points[other].0, if share.is_finite() { share.clamp(0.0, 1.0) } else { 0.0 })
            };
            match head {
                Some(head) if index + 1 == len && !self.is_stopped && self.socket.is_none() => (head, 1.0),
                _ if own_age < 0.0 && index > 0 => (towards(index - 1, 0.0), 1.0),
                _ if own_age > span && index + 1 < len => (towards(index + 1, span), 0.0),
                _ => (pos, (1.0 - own_age / span).clamp(0.0, 1.0)),
            }
        })
    }
}
