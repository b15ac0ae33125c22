//! Particles. An emitter is a node; it steps on the tick and is drawn between ticks.
//!
//! Invariant: an emitter draws from its own generator and reads nothing but its node, so its particles are the same
//! whatever else is in the scene, on any number of workers and at every SIMD level.

mod emitter;
mod quads;
mod queries;
mod spec;
mod swarm;
#[cfg(test)]
mod tests;

use fearless_simd::Level;
use sente_jobs::{Graph, Has, Jobs, job};
use sente_kernel::nodes::{Slots, Transforms};
use sente_kernel::{Core, Result, Row, Store, error};
use serde::{Deserialize, Serialize};

pub use self::emitter::{Emitter, Particle};
pub use self::queries::{RayHit, Region};
pub use self::spec::{Aftermath, Emission, MAX_PER_EMITTER, Ramp, Schedule, Span, Spec, Zone};
use crate::moment::Moment;
use crate::{Instance, Stage};

/// The sum of `max_particles` over all emitters.
pub const MAX_CAPACITY: usize = 1 << 24;

/// About 40 µs of stepping or filling.
const PARTICLES_PER_CHUNK: usize = 16_384;
/// What an emitter costs before its first particle, in particles.
const EMITTER_OVERHEAD: usize = 24;

#[derive(Default, Serialize, Deserialize)]
pub struct Particles {
    emitters: Store<Emitter>,
    capacity: usize,
}

impl Particles {
    /// Gives the node a new emitter. `uid` seeds it unless `emission` has a seed.
    pub fn insert(&mut self, row: Row, uid: u64, emission: Emission) -> Result<&mut Emitter> {
        self.make_room(row, &emission)?;
        self.emitters.remove(row);
        Ok(self.emitters.get_or_insert_with(row, || Emitter::new(emission, uid as u32)))
    }

    /// Changes the options of the node's emitter, whose live particles go on. Does nothing for other nodes.
    pub fn configure(&mut self, row: Row, pose: &sente_kernel::Pose, emission: Emission) -> Result<()> {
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

    /// What this frame draws for the node, oldest first.
    pub fn quads_of(&self, row: Row) -> &[Instance] {
        self.get(row).map_or(&[], |emitter| &emitter.quads)
    }

    fn for_each_emitter(&mut self, jobs: &Jobs, body: impl Fn(Row, &mut Emitter) + Sync) {
        let work = self.n_live() + self.emitters.len() * EMITTER_OVERHEAD;
        let (rows, emitters) = self.emitters.split_mut();
        let per_chunk = (emitters.len() * PARTICLES_PER_CHUNK).div_ceil(work.max(1)).max(1);
        jobs.for_chunks(emitters, per_chunk, |first, chunk| {
            rows[first..].iter().zip(chunk).for_each(|(&row, emitter)| body(row, emitter));
        });
    }

    fn step(&mut self, jobs: &Jobs, level: Level, slots: &Slots, transforms: &Transforms) {
        self.for_each_emitter(jobs, |row, emitter| {
            if slots.is_live(row) {
                emitter.step(level, &transforms.stored_pose(row), transforms.drawn_pos(row, 0.0));
            }
        });
    }

    fn fill(&mut self, jobs: &Jobs, level: Level, moment: &Moment) {
        let frame = quads::Frame { level, moment, visible: moment.view.bounds() };
        self.for_each_emitter(jobs, |row, emitter| frame.fill(row, emitter));
    }
}

/// Add these after the transform job, so that an emitter that follows a node emits from where it now is.
pub fn add_tick_jobs<W: Has<Core> + Has<Stage> + 'static>(graph: &mut Graph<W>) {
    let level = Level::new();
    job!(graph, "particles", |jobs,
                              particles: &mut Stage.particles,
                              slots: &Core.nodes.slots,
                              transforms: &Core.nodes.transforms| {
        particles.step(jobs, level, slots, transforms);
    });
}

pub fn add_frame_jobs<W: Has<Core> + Has<Stage> + 'static>(graph: &mut Graph<W>) {
    let level = Level::new();
    job!(graph, "particle quads", |jobs,
                                  particles: &mut Stage.particles,
                                  accents: &Stage.accents,
                                  settings: &Stage.settings,
                                  core: &Core| {
        particles.fill(jobs, level, &Moment::new(core, accents, settings));
    });
}
