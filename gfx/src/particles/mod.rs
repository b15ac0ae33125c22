//! Particles. An emitter is a node; it steps with its clock and is drawn between steps.
//!
//! Invariant: an emitter draws from its own generator and reads nothing but its node and the fields, so within the
//! budget its particles are the same whatever else is in the scene, on any number of workers and at every SIMD level.

mod births;
mod emitter;
mod forces;
mod lanes;
mod quads;
mod queries;
mod recipe;
mod schedule;
mod spec;
mod swarm;
#[cfg(test)]
mod tests;

use fearless_simd::Level;
use sente_jobs::{Graph, Has, Jobs, job};
use sente_kernel::clock::{Clock, Domain};
use sente_kernel::nodes::{Owner, Slots, Transforms};
use sente_kernel::{Core, Pose, Result, Row, Store, error};
use serde::{Deserialize, Serialize};

pub use self::emitter::{Emitter, Particle};
pub use self::forces::Field;
pub use self::queries::{RayHit, Region};
pub use self::schedule::{Cycle, Schedule};
pub use self::spec::{Aftermath, Emission, MAX_PALETTE, MAX_PER_EMITTER, Ramp, Shape, Span, Spec, Zone};
use crate::Stage;
use crate::moment::Moment;

/// The sum of `max_particles` over all emitters.
pub const MAX_CAPACITY: usize = 1 << 24;

pub const DEFAULT_BUDGET: usize = 1 << 20;

/// About 15 µs of stepping.
const PARTICLES_PER_CHUNK: usize = 16_384;
/// What an emitter costs before its first particle, in particles.
const EMITTER_OVERHEAD: usize = 24;

#[derive(Serialize, Deserialize)]
pub struct Particles {
    emitters: Store<Emitter>,
    capacity: usize,
    /// The most that may be alive. Streams stop at three quarters of it, and leave the rest to bursts.
    pub budget: usize,
    /// The emitters that have just finished, for script to hear of.
    #[serde(skip)]
    pub finished: Vec<Owner>,
}

impl Default for Particles {
    fn default() -> Self {
        Self { emitters: Store::default(), capacity: 0, budget: DEFAULT_BUDGET, finished: Vec::new() }
    }
}

/// What a step reads.
struct Scene<'a> {
    slots: &'a Slots,
    transforms: &'a Transforms,
    fields: &'a [Field],
}

impl Particles {
    /// Gives the node a new emitter. `uid` seeds it unless `emission` has a seed.
    pub fn insert(&mut self, row: Row, uid: u64, emission: Emission) -> Result<&mut Emitter> {
        self.make_room(row, &emission)?;
        self.emitters.remove(row);
        self.finished.reserve(self.emitters.len() + 1);
        Ok(self.emitters.get_or_insert_with(row, || Emitter::new(emission, uid as u32)))
    }

    /// Changes the options of the node's emitter, whose live particles go on. Does nothing for other nodes.
    pub fn configure(&mut self, row: Row, pose: &Pose, emission: Emission) -> Result<()> {
        if self.emitters.contains(row) {
            self.make_room(row, &emission)?;
            self.emitters.get_mut(row).expect("checked above").configure(emission, pose);
        }
        Ok(())
    }

    fn make_room(&mut self, row: Row, emission: &Emission) -> Result<()> {
        let capacity = self.capacity - self.get(row).map_or(0, Emitter::capacity) + emission.capacity();
        if capacity > MAX_CAPACITY {
            return Err(error!(
                Limit,
                "the max_particles of all emitters add up to more than {MAX_CAPACITY}; remove those that have finished"
            ));
        }
        self.capacity = capacity;
        Ok(())
    }

    pub fn remove_node(&mut self, row: Row) {
        self.capacity -= self.emitters.remove(row).map_or(0, |emitter| emitter.capacity());
    }

    pub fn get(&self, row: Row) -> Option<&Emitter> {
        self.emitters.get(row)
    }

    pub fn get_mut(&mut self, row: Row) -> Option<&mut Emitter> {
        self.emitters.get_mut(row)
    }

    /// The nodes that have an emitter, in no useful order.
    pub fn rows(&self) -> &[Row] {
        self.emitters.rows()
    }

    /// On screen or not, and with those that `on_death` made.
    pub fn n_live(&self) -> usize {
        self.emitters.values().iter().map(Emitter::n_live).sum()
    }

    fn stream_budget(&self) -> usize {
        self.budget - self.budget / 4
    }

    /// How many more the budget allows.
    fn room(&self) -> usize {
        if self.capacity <= self.budget { usize::MAX } else { self.budget.saturating_sub(self.n_live()) }
    }

    /// Adds up to `count` particles at once, as far as `max_particles` and the budget allow. `pose` is the node's.
    pub fn burst(&mut self, row: Row, count: usize, pose: &Pose) {
        let count = count.min(self.room());
        self.get_mut(row).into_iter().for_each(|emitter| _ = emitter.burst(sente_jobs::simd::level(), count, pose));
    }

    /// Ends the particles at `indices`, which rise, as if their time had come.
    pub fn kill(&mut self, row: Row, indices: &[usize]) {
        let limit = self.room().saturating_add(indices.len());
        self.get_mut(row).into_iter().for_each(|emitter| emitter.kill(sente_jobs::simd::level(), indices, limit));
    }

    fn for_each_emitter(&mut self, jobs: &Jobs, body: impl Fn(Row, &mut Emitter) + Sync) {
        let work = self.n_live() + self.emitters.len() * EMITTER_OVERHEAD;
        let (rows, emitters) = self.emitters.split_mut();
        let per_chunk = (emitters.len() * PARTICLES_PER_CHUNK).div_ceil(work.max(1)).max(1);
        jobs.for_chunks(emitters, per_chunk, |first, chunk| {
            rows[first..].iter().zip(chunk).for_each(|(&row, emitter)| body(row, emitter));
        });
    }

    /// Steps the emitters whose clock `runs`.
    fn step(&mut self, jobs: &Jobs, level: Level, scene: &Scene, runs: impl Fn(Domain) -> bool + Sync) {
        let Scene { slots, transforms, fields } = *scene;
        if !self.emitters.values().iter().any(|emitter| runs(emitter.schedule.clock)) {
            return;
        }
        let steps = |row, emitter: &Emitter| slots.is_live(row) && runs(emitter.schedule.clock);
        let give_birth = |row, emitter: &mut Emitter, limit| {
            // Between ticks a node's last move is over, so a stream on another clock does not spread along it.
            let progress = if emitter.schedule.clock == Domain::Simulation { 0.0 } else { 1.0 };
            emitter.give_birth(level, &transforms.stored_pose(row), transforms.drawn_pos(row, progress), limit)
        };
        let is_rationed = self.capacity > self.stream_budget();
        self.for_each_emitter(jobs, |row, emitter| {
            if steps(row, emitter) {
                emitter.advance(level, &transforms.stored_pose(row), fields);
                if !is_rationed {
                    give_birth(row, emitter, usize::MAX);
                }
            }
        });
        let mut room = if is_rationed { self.thin_streams() } else { 0 };
        for (row, emitter) in self.emitters.iter_mut().filter(|(row, emitter)| steps(*row, emitter)) {
            if is_rationed {
                room -= give_birth(row, emitter, room);
            }
            if emitter.take_finish() {
                self.finished.push(slots.owner(row));
            }
        }
    }

    /// Cuts every stream by the same share, until together they fit. Gives the room that is left in the whole budget.
    fn thin_streams(&mut self) -> usize {
        let n_live = self.n_live();
        let room = self.stream_budget().saturating_sub(n_live);
        let n_asked: usize = self.emitters.values().iter().map(|emitter| emitter.due.streamed).sum();
        if n_asked > room {
            let mut carry = 0;
            for (_, emitter) in self.emitters.iter_mut() {
                carry += emitter.due.streamed * room;
                (emitter.due.streamed, carry) = (carry / n_asked, carry % n_asked);
            }
        }
        self.budget.saturating_sub(n_live)
    }

    fn pick_brushes(&mut self, moment: &Moment, clock: &Clock) {
        let visible = moment.view.bounds();
        self.emitters.iter_mut().for_each(|(row, emitter)| emitter.pick_brushes(row, moment, clock, &visible));
    }
}

/// Adds the job for the clocks that `runs` picks. It must come after the transform job, so that an emitter that
/// follows a node emits from where it now is.
pub(crate) fn add_step_job<W: Has<Core> + Has<Stage> + 'static>(
    graph: &mut Graph<W>,
    name: &'static str,
    runs: fn(&Clock, Domain) -> bool,
) {
    let level = sente_jobs::simd::level();
    job!(graph, name, |jobs,
                       particles: &mut Stage.particles,
                       fx: &Stage.fx,
                       slots: &Core.nodes.slots,
                       transforms: &Core.nodes.transforms,
                       clock: &Core.clock| {
    let fields = fx.fields();
    particles.step(jobs, level, &Scene { slots, transforms, fields: &fields }, |domain| runs(clock, domain));
    });
}

pub fn add_frame_jobs<W: Has<Core> + Has<Stage> + 'static>(graph: &mut Graph<W>) {
    job!(graph, "particle brushes", |_jobs,
                                  particles: &mut Stage.particles,
                                  accents: &Stage.accents,
                                  settings: &Stage.settings,
                                  core: &Core| {
        particles.pick_brushes( &Moment::new(core, accents, settings), &core.clock);
    });
}
