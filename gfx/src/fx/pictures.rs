//! What each effect looks like at each point of its life.

use std::f32::consts::{PI, TAU};

use glam::Vec2;
use sente_kernel::random::Rng;
use sente_kernel::{Aabb, Color, Core, Pose};
use smallvec::SmallVec;

use super::pen::{Knot, Line, Pen, hot, smoothed};
use super::{Anchor, Bolt, Effect, Kind, MAX_POINTS, Pull, steps_behind};
use crate::Instance;

/// Taken once a game uses effects, so that an ordinary peak does not allocate.
const USUAL_QUADS: usize = 1 << 16;
const TICKS_PER_STRIKE: f32 = 3.0;

type Knots = SmallVec<[Knot; MAX_POINTS]>;

pub(super) struct Painter<'a> {
    core: &'a Core,
    pen: Pen<'a>,
    screen: &'a mut Vec<Instance>,
    /// The share of each flash that the player has left on.
    flash_share: f32,
}

fn ease_out(t: f32) -> f32 {
    1.0 - (1.0 - t).powi(3)
}

impl<'a> Painter<'a> {
    pub fn new(
        core: &'a Core,
        quads: &'a mut Vec<Instance>,
        screen: &'a mut Vec<Instance>,
        visible: Aabb,
        is_used: bool,
    ) -> Self {
        quads.clear();
        screen.clear();
        if is_used {
            quads.reserve(USUAL_QUADS);
            screen.reserve(16);
        }
        let pen = Pen { quads, visible };
        Self { core, pen, screen, flash_share: 1.0 - core.camera.flash_damping }
    }

    /// Where this frame draws the anchor's node, if it has one.
    fn on_node(&self, anchor: &Anchor) -> Option<Vec2> {
        let (nodes, blend) = (&self.core.nodes, self.core.clock.tick_blend());
        let (node, offset) = anchor.node.filter(|&(node, _)| nodes.slots.holds(node))?;
        let (pos, rotation) =
            (nodes.transforms.drawn_pos(node.row, blend), nodes.transforms.drawn_rotation(node.row, blend));
        Some(Pose { pos, rotation, ..nodes.transforms.stored_pose(node.row) }.to_world(offset))
    }

    pub fn paint(&mut self, effect: &Effect) {
        let (clock, &Effect { color, width_px, life_ticks, .. }) = (&self.core.clock, effect);
        let (behind, on_node) = (steps_behind(clock, effect.clock), self.on_node(&effect.anchor));
        let (age_ticks, pos) = ((effect.age_ticks(clock) - behind).max(0.0), on_node.unwrap_or(effect.anchor.pos));
        let t = (age_ticks / life_ticks.max(1e-3)).min(1.0);
        match &effect.kind {
            Kind::Trail(trail) => {
                let points = trail.drawn(clock.steps(effect.clock), behind, life_ticks, on_node);
                self.band(points, trail.is_smooth, color, width_px);
            }
            Kind::Ribbon { points, is_smooth } => {
                // It fades from the tail, as if it had just been drawn.
                let left = |index: usize| (index as f32 / (points.len() - 1).max(1) as f32 - t * t).max(0.0);
                let points = points.iter().enumerate().map(|(index, &point)| (point, left(index)));
                self.band(points, *is_smooth, color, width_px);
            }
            Kind::Lightning(bolt) => self.lightning(pos, bolt, color.faded(1.0 - t * t), width_px, age_ticks),
            &Kind::Shockwave { radius_px } => self.shockwave(pos, radius_px, width_px, color, t),
            &Kind::Pulse { radius_px } => self.pulse(pos, radius_px, color, t),
            Kind::Attractor(pull) => {
                let presence = (age_ticks / 8.0).min((life_ticks - age_ticks) / 12.0).clamp(0.0, 1.0);
                self.vortex(pos, pull, color.faded(presence), age_ticks);
            }
            Kind::Flash => {
                let (size, color) = (self.core.camera.size_px, color.faded((1.0 - t).powi(2) * self.flash_share));
                self.screen.push(Instance::rectangle(size * 0.5, size + 2.0, color));
            }
        }
    }

    /// Through points from the tail to the head, each with the share of its life that is left.
    fn band(&mut self, points: impl Iterator<Item = (Vec2, f32)>, is_smooth: bool, color: Color, width_px: f32) {
        let mut knots: Knots =
            points.map(|(pos, left)| Knot { pos, width: left * (2.0 - left), alpha: left }).collect();
        knots.dedup_by(|later, earlier| later.pos.distance_squared(earlier.pos) < 0.01);
        let [.., _, head] = knots[..] else { return };
        let mut line = if is_smooth { smoothed(&knots) } else { Line::from_slice(&knots) };
        // A round nose, in place of a cut end.
        let ahead = (head.pos - line[line.len() - 2].pos).normalize_or_zero() * width_px * head.width;
        for (along, width, alpha) in [(0.3, 0.9, 0.9), (0.65, 0.62, 0.55), (1.1, 0.15, 0.0)] {
            line.push(Knot { pos: head.pos + ahead * along, width: head.width * width, alpha: head.alpha * alpha });
        }
        self.pen.stroke(&line, &[(color, width_px), (hot(color).faded(0.8), width_px * 0.35)]);
    }

    fn lightning(&mut self, from: Vec2, bolt: &Bolt, color: Color, width_px: f32, age_ticks: f32) {
        let to = self.on_node(&bolt.to).unwrap_or(bolt.to.pos);
        // With reduced flashes it keeps one shape, and so does not flicker.
        let strike = if self.flash_share < 1.0 { 0 } else { (age_ticks / TICKS_PER_STRIKE) as u32 };
        let mut rng = Rng::new(bolt.seed.wrapping_mul(0x85eb_ca6b) ^ strike.wrapping_mul(0x9e37_79b1));
        let glow = color.faded(0.22 * self.flash_share);
        let layers = [(hot(color), width_px * 0.7), (color.faded(0.8), width_px * 1.6)];
        let trunk = zigzag(&mut rng, from, to, bolt.n_segments, bolt.jitter_px);
        self.pen.stroke(&trunk, &layers);
        if bolt.glows {
            // A wide stroke would fold over itself at each corner.
            let (radius_px, spacing_px) = (width_px * 9.0, width_px.max(1.0) * 4.0);
            let n_spots = ((from.distance(to) / spacing_px) as usize).clamp(1, MAX_POINTS);
            for spot in 0..=n_spots {
                let place = spot as f32 / n_spots as f32 * (trunk.len() - 1) as f32;
                let pos = trunk[place as usize].pos.lerp(trunk[place.ceil() as usize].pos, place.fract());
                self.pen.glow(pos, radius_px, glow.faded(0.6));
            }
            [from, to]
                .into_iter()
                .for_each(|end| self.pen.glow(end, width_px * 5.0, color.faded(0.8 * self.flash_share)));
        }
        for _ in 0..bolt.n_branches {
            let root = trunk[rng.below(trunk.len() * 3 / 4)].pos;
            let turn = Vec2::from_angle(rng.range(0.35, 0.9) as f32 * [-1.0, 1.0][rng.below(2)]);
            let tip = root + turn.rotate(to - from) * rng.range(0.18, 0.36) as f32;
            let mut branch = zigzag(&mut rng, root, tip, bolt.n_segments.div_ceil(3), bolt.jitter_px * 0.55);
            let n_knots = (branch.len() - 1) as f32;
            for (index, knot) in branch.iter_mut().enumerate() {
                let left = 1.0 - index as f32 / n_knots;
                (knot.width, knot.alpha) = (0.3 + 0.4 * left, 0.85 * left.sqrt());
            }
            self.pen.stroke(&branch, &layers);
        }
    }

    fn shockwave(&mut self, center: Vec2, full_radius_px: f32, width_px: f32, color: Color, t: f32) {
        // It has a size from the start, or a hit-stop would freeze it unseen.
        let radius_px = full_radius_px * (0.18 + 0.82 * ease_out(t));
        if self.pen.sees(Aabb::around(center, Vec2::splat(radius_px + 2.0 * width_px))) {
            let (color, width_px) = (color.faded((1.0 - t).powf(1.5)), width_px * (1.0 - 0.7 * t));
            self.pen.halo(center, radius_px, (radius_px * 0.6).max(0.0), color.faded(0.16));
            self.pen.halo(center, radius_px, (radius_px - 2.2 * width_px).max(0.0), color.faded(0.5));
            self.pen.halo(center, radius_px, radius_px + 1.2 * width_px, color.faded(0.66));
            self.pen.add(Instance::ring(center, radius_px, width_px * 0.4, hot(color).faded(0.75)));
        }
    }

    fn pulse(&mut self, center: Vec2, full_radius_px: f32, color: Color, t: f32) {
        let radius_px = full_radius_px * (0.55 + 0.45 * ease_out(t));
        if self.pen.sees(Aabb::around(center, Vec2::splat(radius_px * 1.3))) {
            let color = color.faded((1.0 - t) * self.flash_share);
            self.pen.glow(center, radius_px * 1.3, color.faded(0.8));
            self.pen.glow(center, radius_px * 0.7 * (1.0 - t), hot(color));
        }
    }

    fn vortex(&mut self, center: Vec2, pull: &Pull, color: Color, age_ticks: f32) {
        const N_ARMS: usize = 5;
        const N_KNOTS: usize = 24;
        let radius_px = pull.radius_px * 0.45;
        if !pull.is_visible || !self.pen.sees(Aabb::around(center, Vec2::splat(radius_px))) {
            return;
        }
        self.pen.glow(center, radius_px * 0.8, color.faded(0.3));
        self.pen.glow(center, radius_px * 0.16, hot(color));
        let (swirl, way) = (pull.swirl.clamp(-1.5, 1.5), pull.strength_px_s2.signum());
        for arm in 0..N_ARMS {
            let knots: [Knot; N_KNOTS] = std::array::from_fn(|index| {
                let out = index as f32 / (N_KNOTS - 1) as f32;
                let angle = TAU * arm as f32 / N_ARMS as f32 + swirl * (way * age_ticks * 0.09 - 5.0 * out.sqrt());
                // Waves of light run along the arms, the way that particles go.
                let wave = 0.7 + 0.3 * (9.0 * out + way * age_ticks * 0.2 + arm as f32 * 2.5).sin();
                let pos = center + Vec2::from_angle(angle) * radius_px * (0.06 + 0.94 * out);
                Knot { pos, width: (out * PI).sin().max(0.15), alpha: (1.0 - out) * wave }
            });
            self.pen
                .stroke(&knots, &[(color.faded(0.5), radius_px * 0.07), (hot(color).faded(0.4), radius_px * 0.015)]);
        }
    }
}

/// Each segment has a smaller kink in its middle.
fn zigzag(rng: &mut Rng, from: Vec2, to: Vec2, n_segments: u32, jitter_px: f32) -> Knots {
    let n_segments = (n_segments as usize).clamp(1, MAX_POINTS / 2 - 1);
    let (aside, stride) = ((to - from).normalize_or_zero().perp() * jitter_px, (to - from) / n_segments as f32);
    let knot = |pos| Knot { pos, width: 1.0, alpha: 1.0 };
    let mut signed = || rng.range(-1.0, 1.0) as f32;
    let mut knots = Knots::from_slice(&[knot(from)]);
    for index in 1..=n_segments {
        let wander = if index == n_segments { Vec2::ZERO } else { aside * signed() + stride * 0.3 * signed() };
        let (last, next) = (knots[knots.len() - 1].pos, from + stride * index as f32 + wander);
        knots.extend([last.midpoint(next) + aside * 0.3 * signed(), next].map(knot));
    }
    knots
}
