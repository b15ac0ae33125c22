//! One emitter: its particles, those that they leave, and the space they live in.
//!
//! Gravity always pulls along the world's axes, however the emitter is turned.

use fearless_simd::Level;
use glam::Vec2;
use sente_kernel::Pose;
use sente_kernel::limits::MAX_MAGNITUDE;
use sente_kernel::nodes::{Blend, Sprite};
use sente_kernel::random::Rng;
use serde::{Deserialize, Serialize};

use super::births::Source;
use super::forces::{Field, Surroundings};
use super::schedule::{Due, Progress, Schedule};
use super::spec::{Aftermath, Emission};
use super::swarm::{DT_S, Swarm};

/// A particle as script sees it, in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Particle {
    pub pos: Vec2,
    pub velocity_px_s: Vec2,
    pub age_s: f32,
    pub life_s: f32,
    pub size_px: f32,
}

/// The particles that dying ones leave. They share the emitter's space.
#[derive(Serialize, Deserialize)]
pub(super) struct Remains {
    pub swarm: Swarm,
    amount: u32,
    pub sprite: Option<Sprite>,
    pub blend: Option<Blend>,
    #[serde(skip)]
    graves: Vec<Vec2>,
}

#[derive(Serialize, Deserialize)]
pub struct Emitter {
    pub(super) swarm: Swarm,
    pub(super) remains: Option<Box<Remains>>,
    pub(super) schedule: Schedule,
    default_seed: u32,
    rng: Rng,
    is_emitting: bool,
    /// Whether it has emitted since it last finished.
    is_busy: bool,
    progress: Progress,
    /// Between the two halves of a step.
    #[serde(skip)]
    pub(super) due: Due,
}

impl Emitter {
    pub(super) fn new(Emission { spec, schedule, on_death }: Emission, default_seed: u32) -> Self {
        let mut emitter = Self {
            swarm: Swarm::new(spec),
            remains: None,
            default_seed,
            rng: Rng::new(schedule.seed.unwrap_or(default_seed)),
            schedule,
            is_emitting: true,
            is_busy: false,
            progress: Progress::default(),
            due: Due::default(),
        };
        emitter.set_aftermath(on_death);
        emitter
    }

    pub(super) fn configure(&mut self, Emission { spec, schedule, on_death }: Emission, pose: &Pose) {
        if schedule.is_local != self.schedule.is_local {
            let map = |point| if schedule.is_local { pose.to_local(point) } else { pose.to_world(point) };
            self.swarm.transform(map);
            self.remains.iter_mut().for_each(|remains| remains.swarm.transform(map));
        }
        if schedule.seed != self.schedule.seed {
            self.reseed(schedule.seed.unwrap_or(self.default_seed));
        }
        self.schedule = schedule;
        self.swarm.set_spec(spec);
        self.set_aftermath(on_death);
    }

    fn set_aftermath(&mut self, on_death: Option<Aftermath>) {
        let old = self.remains.take();
        self.remains = on_death.map(|Aftermath { spec, amount, sprite, blend }| {
            let swarm = match old {
                Some(mut old) => {
                    old.swarm.set_spec(spec);
                    old.swarm
                }
                None => Swarm::new(spec),
            };
            Box::new(Remains { swarm, amount, sprite, blend, graves: Vec::new() })
        });
    }

    pub(super) fn swarms(&self) -> impl Iterator<Item = &Swarm> {
        std::iter::once(&self.swarm).chain(self.remains.as_ref().map(|remains| &remains.swarm))
    }

    pub(super) fn capacity(&self) -> usize {
        self.swarms().map(|swarm| swarm.recipe.spec.capacity()).sum()
    }

    /// Without those that `on_death` made.
    pub fn count(&self) -> usize {
        self.swarm.len()
    }

    pub(super) fn n_live(&self) -> usize {
        self.swarms().map(Swarm::len).sum()
    }

    pub fn schedule(&self) -> &Schedule {
        &self.schedule
    }

    pub fn is_emitting(&self) -> bool {
        self.is_emitting
    }

    /// Live particles finish either way. A start begins the schedule again.
    pub fn set_emitting(&mut self, is_emitting: bool) {
        if is_emitting && !self.is_emitting {
            self.progress = Progress::default();
        }
        self.is_emitting = is_emitting;
    }

    /// Stops for good: the node goes with the last particle.
    pub fn wind_down(&mut self) {
        (self.is_emitting, self.is_busy, self.schedule.removes_itself) = (false, true, true);
    }

    pub fn clear(&mut self) {
        self.swarm.set_len(0);
        self.remains.iter_mut().for_each(|remains| remains.swarm.set_len(0));
    }

    pub fn reseed(&mut self, seed: u32) {
        self.rng = Rng::new(seed);
    }

    /// Clears and reseeds, so that what follows repeats the first run.
    pub fn reset(&mut self) {
        self.clear();
        self.reseed(self.schedule.seed.unwrap_or(self.default_seed));
        self.progress = Progress::default();
    }

    /// `pose` is the node's.
    pub(super) fn burst(&mut self, level: Level, count: usize, pose: &Pose) -> usize {
        self.is_busy = true;
        let source = Source::at(if self.schedule.is_local { Pose::IDENTITY } else { *pose });
        self.swarm.spawn(level, &mut self.rng, count, &source)
    }

    /// Ends the particles at `indices`, which rise, as if their time had come. They leave at most `limit` new ones.
    pub(super) fn kill(&mut self, level: Level, indices: &[usize], limit: usize) {
        if let Some(remains) = &mut self.remains {
            remains.graves.extend(indices.iter().map(|&index| self.swarm.pos(index)));
        }
        self.swarm.remove(indices);
        self.raise_remains(level, limit);
    }

    fn raise_remains(&mut self, level: Level, limit: usize) -> usize {
        let Some(Remains { swarm, amount, graves, .. }) = self.remains.as_deref_mut() else { return 0 };
        let count = swarm.spawn_at(level, &mut self.rng, graves, *amount as usize, limit);
        graves.clear();
        count
    }

    /// Takes the columns' coordinates into the world, given the node's pose.
    pub(super) fn space(&self, pose: &Pose) -> Pose {
        if self.schedule.is_local { *pose } else { Pose::IDENTITY }
    }

    /// Oldest first. `pose` is the node's.
    pub fn particle(&self, index: usize, pose: &Pose) -> Option<Particle> {
        (index < self.count()).then(|| {
            let (space, (age, life)) = (self.space(pose), self.swarm.age_and_life(index));
            Particle {
                pos: space.to_world(self.swarm.pos(index)),
                velocity_px_s: space.rotation.apply(self.swarm.velocity(index) * space.scale),
                age_s: age * DT_S,
                life_s: life * DT_S,
                size_px: self.swarm.size_px(index) * size_scale(pose),
            }
        })
    }

    /// The first half of a step: moves the particles, and notes the births that are due.
    pub(super) fn advance(&mut self, level: Level, pose: &Pose, fields: &[Field]) {
        let origin = if self.schedule.is_local { Vec2::ZERO } else { pose.pos };
        let (around, dt_ticks) = (Surroundings { space: self.space(pose), origin, fields }, self.schedule.speed);
        let step = |swarm: &mut Swarm, graves: Option<&mut Vec<Vec2>>| {
            let limit = Vec2::splat(MAX_MAGNITUDE as f32);
            let gravity = Pose { pos: Vec2::ZERO, ..around.space }.to_local(swarm.recipe.spec.gravity_px_s2);
            swarm.accelerate(level, &around, dt_ticks);
            swarm.step(level, gravity.clamp(-limit, limit), dt_ticks, graves);
        };
        let graves = self.remains.as_deref_mut().map(|remains| {
            step(&mut remains.swarm, None);
            remains.graves.reserve(self.swarm.recipe.spec.capacity());
            &mut remains.graves
        });
        step(&mut self.swarm, graves);
        if self.is_emitting {
            let (n_live, mean_life_s) = (self.count(), self.swarm.recipe.spec.lifetime_s.at(0.5));
            let (due, is_spent) = self.schedule.advance(&mut self.progress, self.rng.seed, n_live, mean_life_s);
            self.due = Due { streamed: due.streamed.min(self.swarm.room()), ..due };
            (self.is_emitting, self.is_busy) = (!is_spent, true);
        }
    }

    /// The second half: makes up to `limit` particles, and gives how many. The node has come from `previous_pos`.
    pub(super) fn give_birth(&mut self, level: Level, pose: &Pose, previous_pos: Vec2, limit: usize) -> usize {
        let Due { at_once, streamed } = std::mem::take(&mut self.due);
        let mut n_born = self.raise_remains(level, limit);
        if at_once > 0 {
            n_born += self.burst(level, at_once.min(limit - n_born), pose);
        }
        let source = match self.schedule.is_local {
            true => Source::at(Pose::IDENTITY),
            false => Source { back_px: previous_pos - pose.pos, ..Source::at(*pose) },
        };
        let source = Source { back_ticks: self.schedule.speed, ..source };
        n_born + self.swarm.spawn(level, &mut self.rng, streamed.min(limit - n_born), &source)
    }

    pub fn is_idle(&self) -> bool {
        !self.is_emitting && self.n_live() == 0
    }

    /// True once, when emission has stopped and the last particle has gone.
    pub(super) fn take_finish(&mut self) -> bool {
        self.is_idle() && std::mem::take(&mut self.is_busy)
    }
}

/// Particles stay square under an uneven scale.
pub(super) fn size_scale(pose: &Pose) -> f32 {
    pose.scale.abs().element_sum() * 0.5
}
