//! The end of the movers' tick: their outcomes go into the colliders in parallel, and then into the nodes.

use glam::Vec2;
use sente_jobs::Jobs;
use sente_kernel::Row;
use sente_kernel::nodes::{Transforms, Tree};

use super::plan::RATE;
use super::runs::for_runs;
use super::{Chunk, MOVERS_PER_CHUNK, Movers, Outcome, move_node};
use crate::colliders::{Colliders, limited, list};
use crate::contacts::Pair;
use crate::{Arrival, Bumps, Collider};

impl Movers {
    /// Adds the solid contacts of the movers to `touches`.
    pub(crate) fn apply(
        &mut self,
        colliders: &mut Colliders,
        (transforms, tree): (&mut Transforms, &Tree),
        touches: &mut Vec<Pair>,
        jobs: &Jobs,
    ) {
        let chunks = &mut self.chunks[..self.active.len().div_ceil(MOVERS_PER_CHUNK)];
        for_runs(&mut colliders.table, (&self.active, MOVERS_PER_CHUNK), chunks, jobs, |mut run, _, chunk| {
            let Chunk { awake, outcomes, moves, strayed, arrivals, .. } = chunk;
            let mut outcomes = outcomes.iter().peekable();
            for &row in &*awake {
                let body = run.get_mut(row);
                match outcomes.next_if(|(of, _)| *of == row) {
                    Some((_, outcome)) => {
                        arrivals.extend(outcome.arrival(row, body));
                        body.take(outcome);
                        let [from, to] = body.planned_offsets();
                        strayed.extend(((from - body.travel).max(body.travel - to).max_element() > 0.0).then_some(row));
                    }
                    None => body.take(&Outcome::unhindered(body)),
                }
                moves.extend((body.travel != Vec2::ZERO).then_some((row, body.pos)));
            }
        });
        self.arrivals.clear();
        self.arrivals.reserve(self.active.len());
        for chunk in &*chunks {
            chunk.moves.iter().for_each(|&(row, pos)| move_node(transforms, tree, row, pos));
            for &row in &chunk.strayed {
                list(&mut colliders.broad, row, colliders.table.get(row).expect("a mover has a collider"));
            }
            touches.extend_from_slice(&chunk.touches);
            self.arrivals.extend_from_slice(&chunk.arrivals);
        }
        chunks.iter().flat_map(|chunk| &chunk.woken).for_each(|&row| colliders.wake(row));
    }
}

impl Outcome {
    #[inline]
    fn unhindered(body: &Collider) -> Self {
        let (pos, vel_px_s) = (body.pos + body.carry + body.intent, body.vel_px_s);
        Self { pos, vel_px_s, footing: None, wall: None, has_ceiling: false, is_buried: false }
    }

    /// `body` is as the tick's plan left it.
    #[inline]
    fn arrival(&self, row: Row, body: &Collider) -> Option<Arrival> {
        let landing = self.footing.filter(|_| body.bumps.is_airborne).map(|footing| (footing.row, footing.normal));
        let is_landing = body.is_controlled;
        let (other, normal) = if is_landing { landing? } else { self.wall.or(landing).filter(|_| body.is_guided)? };
        Some(Arrival { row, other, normal, vel_px_s: body.vel_px_s, is_landing })
    }
}

impl Collider {
    #[inline(always)]
    fn take(&mut self, outcome: &Outcome) {
        let &Outcome { vel_px_s, footing, wall, has_ceiling, is_buried, .. } = outcome;
        let pos = limited(outcome.pos);
        self.bumps = Bumps { wall, has_ceiling, is_airborne: footing.is_none(), ride_px_s: self.carry * RATE };
        (self.travel, self.pos) = (pos - self.pos, pos);
        (self.vel_px_s, self.footing, self.was_simulated) = (vel_px_s, footing, true);
        let can_rest = !(is_buried || self.never_sleeps || self.is_controlled || self.is_bullet);
        let is_idle = can_rest && self.travel == Vec2::ZERO && vel_px_s == Vec2::ZERO;
        self.idle_ticks = if is_idle { self.idle_ticks.saturating_add(1) } else { 0 };
    }
}
