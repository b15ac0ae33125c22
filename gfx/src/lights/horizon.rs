//! Picks the edges that matter to one light: those in its range that no nearer edge hides.
//!
//! An edge that faces the light starts a shadow, which deepens over a short way so that the face itself is lit. An edge
//! that faces away ends all light at once, so that none passes a corner or a thin plate; it is dropped like any other
//! when the shadow is already complete before it.
//!
//! Invariant: culling is conservative. The shadows are those that all the edges would cast.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, i32x8, mask32x8};
use glam::Vec2;

use super::edge_tree::{EDGES_PER_LEAF, Leaf};

/// How deep light soaks into a face that it meets head on, and the most that a slanting ray goes on, as a multiple.
/// `shadows.wgsl` uses the same multiple.
const SOAK_PX: f32 = 18.0;
const MAX_SLANT: f32 = 4.0;
const N_SECTORS: usize = 64;

/// An edge as the GPU takes it: relative to its light, in units of that light's range, and running clockwise round it.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Segment {
    pub from: Vec2,
    pub to: Vec2,
    /// The light's row of the atlas.
    pub row: u16,
    /// [`SOAK_PX`] as a share of the range, in 65535ths, or 0 for an edge that ends all light.
    pub soak: u16,
}

/// A leaf's edges as one light sees them.
struct Candidates {
    /// As in a [`Segment`].
    ends: [[f32; EDGES_PER_LEAF]; 4],
    near_squared: [f32; EDGES_PER_LEAF],
    /// The first and last sector that each touches. Both may pass a whole turn.
    sectors: [[i32; EDGES_PER_LEAF]; 2],
    /// A bit for each lane.
    in_range: u8,
    facing: u8,
}

pub(super) struct Horizon {
    level: Level,
    /// For two turns of sectors, so that no span wraps: the squared distance beyond which all is dark.
    dark_beyond: [f32; 2 * N_SECTORS],
    candidates: Vec<Candidates>,
    /// The light, and the reciprocal of its range.
    origin: Vec2,
    per_px: f32,
}

impl Default for Horizon {
    fn default() -> Self {
        let (level, candidates) = (sente_jobs::simd::level(), Vec::with_capacity(256));
        Self { level, dark_beyond: [1.0; 2 * N_SECTORS], candidates, origin: Vec2::ZERO, per_px: 1.0 }
    }
}

/// Rises with the angle from 0 to [`N_SECTORS`], with no trigonometry.
#[inline(always)]
fn bearing<S: Simd>(x: f32x8<S>, y: f32x8<S>) -> f32x8<S> {
    ((x / (x.abs() + y.abs()) + 1.0).copysign(-y) + 2.0) * (N_SECTORS / 4) as f32
}

fn lanes(mut mask: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize % EDGES_PER_LEAF);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

impl Horizon {
    pub fn begin(&mut self, origin: Vec2, range_px: f32) {
        self.dark_beyond.fill(1.0);
        self.candidates.clear();
        (self.origin, self.per_px) = (origin, 1.0 / range_px);
    }

    fn soak(&self) -> f32 {
        (SOAK_PX * self.per_px).min(1.0)
    }

    /// The leaf's points lie at `shift + point × scale` in the world.
    pub fn add(&mut self, leaf: &Leaf, shift: Vec2, scale: Vec2) {
        let (level, shift) = (self.level, shift - self.origin);
        dispatch!(level, simd => self.measure::<_, true>(simd, leaf, shift, scale));
    }

    /// Of a leaf in the world, adds only the edges that face away, so that their owner is lit all over.
    pub fn add_far_side(&mut self, leaf: &Leaf) {
        let (level, shift) = (self.level, -self.origin);
        dispatch!(level, simd => self.measure::<_, false>(simd, leaf, shift, Vec2::ONE));
    }

    #[inline(always)]
    fn measure<S: Simd, const HAS_FACES: bool>(&mut self, simd: S, leaf: &Leaf, shift: Vec2, scale: Vec2) {
        let ax = (f32x8::load_array(simd, leaf.ends[0]) * scale.x + shift.x) * self.per_px;
        let ay = (f32x8::load_array(simd, leaf.ends[1]) * scale.y + shift.y) * self.per_px;
        let bx = (f32x8::load_array(simd, leaf.ends[2]) * scale.x + shift.x) * self.per_px;
        let by = (f32x8::load_array(simd, leaf.ends[3]) * scale.y + shift.y) * self.per_px;
        let (dx, dy, turn) = (bx - ax, by - ay, ax * by - ay * bx);
        let length_squared = dx * dx + dy * dy;
        let along = (-(ax * dx + ay * dy) / length_squared).max(0.0).min(1.0);
        let (near_x, near_y) = (ax + dx * along, ay + dy * along);
        let near_squared = near_x * near_x + near_y * near_y;
        let in_range = (near_squared.simd_lt(1.0) & turn.abs().simd_gt(0.0)).to_bitmask() as u8;
        if in_range == 0 {
            return;
        }
        let is_backwards = turn.simd_lt(0.0);
        let mirror = if scale.x * scale.y < 0.0 { u8::MAX } else { 0 };
        let facing = (is_backwards.to_bitmask() as u8 ^ mirror) & !leaf.thin;
        let in_range = if HAS_FACES { in_range } else { in_range & !facing };
        let (ax, bx) = (is_backwards.select(bx, ax), is_backwards.select(ax, bx));
        let (ay, by) = (is_backwards.select(by, ay), is_backwards.select(ay, by));

        let (start, end) = (bearing(ax, ay), bearing(bx, by));
        // An edge spans less than half a turn, so a smaller step backwards is rounding.
        let end = end.simd_lt(start - 1.0).select(end + N_SECTORS as f32, end.max(start));
        let last = i32x8::truncate_from(end).max(0).min(2 * N_SECTORS as i32 - 1);
        let first = i32x8::truncate_from(start).max(0).min(last);
        let covering = in_range & (first + 1).simd_lt(last).to_bitmask() as u8;
        if covering != 0 {
            let far = (ax * ax + ay * ay).max(bx * bx + by * by).sqrt();
            let slant = (far * length_squared.sqrt() / turn.abs()).min(MAX_SLANT);
            let dark = mask32x8::from_bitmask(simd, facing.into()).select(far + slant * self.soak(), far);
            let dark = dark * dark;
            for lane in lanes(covering) {
                for beyond in &mut self.dark_beyond[first[lane] as usize + 1..last[lane] as usize] {
                    *beyond = if dark[lane] < *beyond { dark[lane] } else { *beyond };
                }
            }
        }
        self.candidates.push(Candidates {
            ends: [ax.to_array(), ay.to_array(), bx.to_array(), by.to_array()],
            near_squared: near_squared.to_array(),
            sectors: [first.to_array(), last.to_array()],
            in_range,
            facing,
        });
    }

    /// Appends the segments that cast this light's shadows. Gives the distance to the nearest, if there is any.
    pub fn finish(&mut self, row: u16, segments: &mut Vec<Segment>) -> Option<f32> {
        let (first_turn, second_turn) = self.dark_beyond.split_at_mut(N_SECTORS);
        for (first, second) in first_turn.iter_mut().zip(second_turn) {
            *first = first.min(*second);
            *second = *first;
        }
        let (soak, mut nearest_squared) = ((self.soak() * 65535.0) as u16, 1f32);
        for leaf in &self.candidates {
            let mut shown = 0;
            for lane in 0..EDGES_PER_LEAF {
                let [first, last] = [0, 1].map(|end| leaf.sectors[end][lane] as usize % (2 * N_SECTORS));
                let shows = |sector: usize| leaf.near_squared[lane] <= self.dark_beyond[sector];
                // Most edges touch three sectors at most, and take no branch that could be mispredicted.
                let is_shown = shows(first) | shows((first + last) / 2) | shows(last);
                let is_wide = (last > first + 2) & !is_shown & (leaf.in_range >> lane & 1 == 1);
                shown |= u8::from(is_shown | (is_wide && (first + 1..last).any(shows))) << lane;
            }
            segments.extend(lanes(shown & leaf.in_range).map(|lane| {
                let [ax, ay, bx, by] = [0, 1, 2, 3].map(|column| leaf.ends[column][lane]);
                nearest_squared = nearest_squared.min(leaf.near_squared[lane]);
                let soak = soak * u16::from(leaf.facing >> lane & 1);
                Segment { from: Vec2::new(ax, ay), to: Vec2::new(bx, by), row, soak }
            }));
        }
        (nearest_squared < 1.0).then(|| nearest_squared.sqrt() / self.per_px)
    }
}
