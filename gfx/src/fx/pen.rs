//! Glowing lines and rings, as triangles that add light and fade towards their edges.

use std::f32::consts::TAU;

use glam::Vec2;
use sente_kernel::nodes::Blend;
use sente_kernel::{Aabb, Color};
use smallvec::SmallVec;

use super::MAX_POINTS;
use crate::{Instance, MAX_QUADS};

/// The most pieces that smoothing cuts a stretch into.
const MAX_CUTS: usize = 6;
/// Past this, effects would crowd out the game.
const MAX_OWN_QUADS: usize = MAX_QUADS / 8;

/// A point of a line, and the shares of the line's width and alpha there.
#[derive(Clone, Copy)]
pub(super) struct Knot {
    pub pos: Vec2,
    pub width: f32,
    pub alpha: f32,
}

pub(super) type Line = SmallVec<[Knot; MAX_POINTS * MAX_CUTS]>;

/// A curve through the knots. Its tangents are as long as each stretch, so uneven spacing makes no loops.
pub(super) fn smoothed(knots: &[Knot]) -> Line {
    let tangent = |index: usize| {
        let way = |from: usize| {
            knots.get(from..from + 2).map_or(Vec2::ZERO, |pair| (pair[1].pos - pair[0].pos).normalize_or_zero())
        };
        (way(index.saturating_sub(1)) + way(index)).normalize_or_zero()
    };
    let mut line = Line::new();
    for (index, pair) in knots.windows(2).enumerate() {
        let (from, to, way) = (pair[0], pair[1], pair[1].pos - pair[0].pos);
        let [leave, arrive] = [index, index + 1].map(|index| tangent(index) * way.length() - way);
        let n_cuts = ((leave.length() + arrive.length()).sqrt() as usize).clamp(1, MAX_CUTS);
        line.extend((0..n_cuts).map(|cut| {
            let t = cut as f32 / n_cuts as f32;
            let pos = from.pos + way * t + (leave * (1.0 - t) - arrive * t) * t * (1.0 - t);
            Knot {
                pos,
                width: from.width + (to.width - from.width) * t,
                alpha: from.alpha + (to.alpha - from.alpha) * t,
            }
        }));
    }
    line.extend(knots.last().copied());
    line
}

/// Most of the way to white, as the middle of something bright is.
pub(super) fn hot(Color([r, g, b, a]): Color) -> Color {
    let [r, g, b] = [r, g, b].map(|channel| channel + ((255.0 - f32::from(channel)) * 0.7) as u8);
    Color([r, g, b, a])
}

pub(super) struct Pen<'a> {
    pub quads: &'a mut Vec<Instance>,
    pub visible: Aabb,
}

impl Pen<'_> {
    pub fn sees(&self, bounds: Aabb) -> bool {
        self.quads.len() < MAX_OWN_QUADS && bounds.overlaps(&self.visible)
    }

    pub fn add(&mut self, quad: Instance) {
        self.quads.push(quad.blended(Blend::Add));
    }

    pub fn glow(&mut self, center: Vec2, radius_px: f32, color: Color) {
        self.add(Instance::dot(center, Vec2::splat(2.0 * radius_px), color));
    }

    /// Has `alphas` along its `bright` side, and none along the other.
    fn fade(&mut self, bright: [Vec2; 2], dark: [Vec2; 2], color: Color, alphas: [f32; 2]) {
        let [first, second] = alphas.map(|alpha| (alpha * 255.0 + 0.5) as u8);
        self.add(Instance::triangle([bright[0], bright[1], dark[0]], color, [first, second, 0]));
        self.add(Instance::triangle([bright[1], dark[1], dark[0]], color, [second, 0, 0]));
    }

    /// Strokes a line once for each colour, which fades to nothing at its distance from the middle.
    pub fn stroke(&mut self, knots: &[Knot], layers: &[(Color, f32)]) {
        let reach = Vec2::splat(layers.iter().map(|layer| layer.1).fold(0.0, f32::max));
        let side = |index: usize| {
            let way = knots[(index + 1).min(knots.len() - 1)].pos - knots[index.saturating_sub(1)].pos;
            way.normalize_or_zero().perp() * knots[index].width
        };
        for (index, pair) in knots.windows(2).enumerate() {
            let middle = [pair[0].pos, pair[1].pos];
            if !self.sees(Aabb::spanning(middle[0], middle[1]).grown(reach)) {
                continue;
            }
            let sides = [side(index), side(index + 1)];
            for &(color, distance_px) in layers {
                for aside_px in [distance_px, -distance_px] {
                    let edge = [middle[0] + sides[0] * aside_px, middle[1] + sides[1] * aside_px];
                    self.fade(middle, edge, color, [pair[0].alpha, pair[1].alpha]);
                }
            }
        }
    }

    /// A band that is brightest at one radius, and gone at another.
    pub fn halo(&mut self, center: Vec2, bright_px: f32, dark_px: f32, color: Color) {
        let n_sides = ((bright_px.sqrt() * 5.0) as usize).clamp(12, 96);
        let (turn, mut from) = (Vec2::from_angle(TAU / n_sides as f32), Vec2::X);
        for side in 1..=n_sides {
            let to = if side == n_sides { Vec2::X } else { turn.rotate(from) };
            let [bright, dark] = [bright_px, dark_px].map(|radius| [center + from * radius, center + to * radius]);
            self.fade(bright, dark, color, [1.0; 2]);
            from = to;
        }
    }
}
