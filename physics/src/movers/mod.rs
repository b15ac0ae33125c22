//! Movers: dynamic bodies that fall, slide and block each other, without turning.
//!
//! Once the platforms have moved, a tick has three parallel parts. [`plan`](Movers::plan) works out where each mover
//! means to go, [`slide`](Movers::slide) takes it there, and [`apply`](Movers::apply) writes the results back.
//!
//! Invariant: a mover sees the others where the tick found them, and what they mean to do, never what they did. So
//! the outcome does not depend on how the work is split.

mod casts;
mod escape;
mod place;
mod plan;
mod runs;
mod slide;
mod steps;
mod surroundings;
mod touches;

use glam::Vec2;
use sente_jobs::Jobs;
use sente_kernel::nodes::{Motion, Transforms, Tree};
use sente_kernel::{Aabb, Row};

use self::slide::Slide;
pub(crate) use self::surroundings::MAX_CROWD;
use self::surroundings::Nearby;
use crate::broad::Traits;
use crate::contacts::Pair;
use crate::scene::Scene;
use crate::{Arrival, Footing};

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

/// What one job makes of its share of the active rows. Every list is in row order.
#[derive(Default)]
#[repr(align(128))]
struct Chunk {
    awake: Vec<Row>,
    /// Their entries in the broad phase.
    planned: Vec<(Row, Aabb, Traits)>,
    /// Those whose plan needs other bodies or the nodes, and the rigid bodies.
    unplanned: Vec<Row>,
    /// None for one that had nothing near it.
    outcomes: Vec<(Row, Outcome)>,
    touches: Vec<Pair>,
    /// Sleepers that a mover has brushed or left.
    woken: Vec<Row>,
    moves: Vec<(Row, Vec2)>,
    /// Those that have left their entries.
    strayed: Vec<Row>,
    arrivals: Vec<Arrival>,
}

impl Chunk {
    /// Empties it, with room enough that a steady frame allocates nothing.
    fn renew(&mut self) {
        fn renew<T>(list: &mut Vec<T>, len: usize) {
            list.clear();
            list.reserve(len);
        }
        for rows in [&mut self.awake, &mut self.unplanned, &mut self.woken, &mut self.strayed] {
            renew(rows, MOVERS_PER_CHUNK);
        }
        renew(&mut self.planned, MOVERS_PER_CHUNK);
        renew(&mut self.outcomes, MOVERS_PER_CHUNK);
        renew(&mut self.touches, 2 * MOVERS_PER_CHUNK);
        renew(&mut self.moves, MOVERS_PER_CHUNK);
        renew(&mut self.arrivals, MOVERS_PER_CHUNK);
    }
}

/// Scratch for one tick.
#[derive(Default)]
pub struct Movers {
    active: Vec<Row>,
    found: Vec<Row>,
    chunks: Vec<Chunk>,
    pub(crate) arrivals: Vec<Arrival>,
}

pub(crate) fn up_against(gravity: Vec2) -> Vec2 {
    // Adding zero turns −0 into 0.
    -gravity.normalize_or_zero() + 0.0
}

#[inline]
fn move_node(transforms: &mut Transforms, tree: &Tree, row: Row, pos: Vec2) {
    if transforms.follows(row) {
        transforms.set_pos(tree, row, pos, Motion::Glide);
    } else {
        transforms.glide_unwatched(tree, row, pos);
    }
}

impl Movers {
    pub(crate) fn slide(&mut self, scene: Scene, gravity: Vec2, jobs: &Jobs) {
        let up = up_against(gravity);
        jobs.for_chunks(&mut self.chunks[..self.active.len().div_ceil(MOVERS_PER_CHUNK)], 1, |_, chunk| {
            let (Chunk { awake, outcomes, touches, woken, .. }, mut nearby) = (&mut chunk[0], Nearby::default());
            for &row in awake.iter().filter(|&&row| !surroundings::flies_free(scene, row)) {
                outcomes.push((row, Slide::new(scene, row, up, &mut nearby).run(touches, woken)));
            }
        });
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
