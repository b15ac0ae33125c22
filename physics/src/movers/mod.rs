//! Movers: dynamic bodies that fall, slide and block each other, without turning.
//!
//! A tick has three parts. [`plan`](Movers::plan) moves the kinematic bodies and works out where each mover means to
//! go. [`slide`](Movers::slide) takes each there, in parallel. [`apply`](Movers::apply) writes the results back.
//!
//! Invariant: a mover sees the others where the tick found them, and what they mean to do, never what they did. So
//! the outcome does not depend on how the work is split.

mod casts;
mod escape;
mod plan;
mod slide;
mod steps;
mod surroundings;
mod touches;

use glam::Vec2;
use sente_jobs::Jobs;
use sente_kernel::Row;
use sente_kernel::nodes::{Motion, Transforms, Tree};

use self::plan::RATE;
use self::slide::Slide;
pub(crate) use self::surroundings::MAX_CROWD;
use self::surroundings::Nearby;
use crate::colliders::{Colliders, limited, list};
use crate::contacts::Pair;
use crate::scene::Scene;
use crate::{Arrival, Bumps, Footing};

/// A walker steps over a lip this high, which is as much as drawn outlines and rounded positions are off by.
pub(crate) const LIP_PX: f32 = 1.0;
/// A mover's entry in the broad phase has this much room for straying from its plan.
const STRAY_PX: f32 = 0.25;
const MOVERS_PER_CHUNK: usize = 384;

struct Outcome {
    pos: Vec2,
    vel_px_s: Vec2,
    footing: Option<Footing>,
    wall: Option<(Row, Vec2)>,
    has_ceiling: bool,
    is_buried: bool,
}

impl Outcome {
    /// `body` is as the tick's plan left it.
    #[inline]
    fn arrival(&self, row: Row, body: &crate::Collider) -> Option<Arrival> {
        let landing = self.footing.filter(|_| body.bumps.is_airborne).map(|footing| (footing.row, footing.normal));
        let is_landing = body.is_controlled;
        let (other, normal) = if is_landing { landing? } else { self.wall.or(landing).filter(|_| body.is_guided)? };
        Some(Arrival { row, other, normal, vel_px_s: body.vel_px_s, is_landing })
    }
}

#[derive(Default)]
#[repr(align(128))]
struct Chunk {
    /// One for each of the chunk's movers.
    outcomes: Vec<Outcome>,
    touches: Vec<Pair>,
    /// Sleepers that a mover has brushed or left.
    woken: Vec<Row>,
}

/// Scratch for one tick.
#[derive(Default)]
pub struct Movers {
    active: Vec<Row>,
    awake: Vec<Row>,
    found: Vec<Row>,
    chunks: Vec<Chunk>,
    pub(crate) arrivals: Vec<Arrival>,
}

pub(crate) fn up_against(gravity: Vec2) -> Vec2 {
    // Adding zero turns −0 into 0.
    -gravity.normalize_or_zero() + 0.0
}

fn move_node(transforms: &mut Transforms, tree: &Tree, row: Row, pos: Vec2) {
    if transforms.follows(row) {
        transforms.set_pos(tree, row, pos, Motion::Glide);
    } else {
        transforms.glide_unwatched(tree, row, pos);
    }
}

impl Movers {
    fn n_chunks(&self) -> usize {
        self.awake.len().div_ceil(MOVERS_PER_CHUNK)
    }

    pub(crate) fn slide(&mut self, scene: Scene, gravity: Vec2, jobs: &Jobs) {
        let (n_chunks, up) = (self.n_chunks(), up_against(gravity));
        if self.chunks.len() < n_chunks {
            let room = |_| Chunk { touches: Vec::with_capacity(2 * MOVERS_PER_CHUNK), ..Chunk::default() };
            self.chunks.extend((self.chunks.len()..n_chunks).map(room));
        }
        jobs.for_chunks(&mut self.chunks[..n_chunks], 1, |index, chunk| {
            let (chunk, mut nearby) = (&mut chunk[0], Nearby::default());
            chunk.outcomes.clear();
            chunk.touches.clear();
            chunk.woken.clear();
            chunk.outcomes.reserve(MOVERS_PER_CHUNK);
            chunk.woken.reserve(64);
            for &row in self.awake.chunks(MOVERS_PER_CHUNK).nth(index).unwrap_or_default() {
                let outcome = Slide::new(scene, row, up, &mut nearby).run(&mut chunk.touches, &mut chunk.woken);
                chunk.outcomes.push(outcome);
            }
        });
    }

    /// Adds the solid contacts of the movers to `touches`.
    pub(crate) fn apply(
        &mut self,
        colliders: &mut Colliders,
        transforms: &mut Transforms,
        tree: &Tree,
        touches: &mut Vec<Pair>,
    ) {
        self.arrivals.clear();
        self.arrivals.reserve(self.awake.len());
        for (chunk, rows) in self.chunks.iter().zip(self.awake.chunks(MOVERS_PER_CHUNK)) {
            for (outcome, &row) in chunk.outcomes.iter().zip(rows) {
                let body = colliders.table.get_mut(row).expect("a mover has a collider");
                self.arrivals.extend(outcome.arrival(row, body));
                body.bumps = Bumps {
                    wall: outcome.wall,
                    has_ceiling: outcome.has_ceiling,
                    is_airborne: outcome.footing.is_none(),
                    ride_px_s: body.carry * RATE,
                };
                let pos = limited(outcome.pos);
                (body.travel, body.pos) = (pos - body.pos, pos);
                (body.vel_px_s, body.footing, body.was_simulated) = (outcome.vel_px_s, outcome.footing, true);
                if body.travel != Vec2::ZERO {
                    move_node(transforms, tree, row, pos);
                }
                let can_rest = !(outcome.is_buried || body.never_sleeps || body.is_controlled || body.is_bullet);
                let is_idle = can_rest && body.travel == Vec2::ZERO && body.vel_px_s == Vec2::ZERO;
                body.idle_ticks = if is_idle { body.idle_ticks.saturating_add(1) } else { 0 };
                let [from, to] = body.planned_offsets();
                if (from - body.travel).max(body.travel - to).max_element() > 0.0 {
                    list(&mut colliders.broad, row, body);
                }
            }
            touches.extend_from_slice(&chunk.touches);
        }
        self.chunks[..self.n_chunks()].iter().flat_map(|chunk| &chunk.woken).for_each(|&row| colliders.wake(row));
    }
}

impl crate::Collider {
    /// The least and the greatest offset from its position that its plan for this tick covers.
    #[inline]
    fn planned_offsets(&self) -> [Vec2; 2] {
        let end = self.carry + self.intent;
        [end.min(self.carry).min(Vec2::ZERO) - STRAY_PX, end.max(self.carry).max(Vec2::ZERO) + STRAY_PX]
    }
}
