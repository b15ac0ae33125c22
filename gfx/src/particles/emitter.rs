//! One emitter: when its particles are born, and in which space they live.
//!
//! Gravity always pulls along the world's axes, however the emitter is turned.

use fearless_simd::Level;
use glam::Vec2;
use sente_kernel::Pose;
use sente_kernel::clock::TICK_S;
use sente_kernel::limits::MAX_MAGNITUDE;
use sente_kernel::nodes::{Blend, Sprite};
use sente_kernel::random::Rng;
use serde::{Deserialize, Serialize};

use super::spec::{Aftermath, Emission, Schedule};
use super::swarm::{DT_S, Swarm};
use crate::Instance;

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

impl Remains {
    fn rise(&mut self, rng: &mut Rng) {
        for pos in self.graves.drain(..) {
            for _ in 0..self.swarm.room().min(self.amount as usize) {
                self.swarm.spawn(rng, &Pose { pos, ..Pose::IDENTITY }, 0.0);
            }
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Emitter {
    pub(super) swarm: Swarm,
    pub(super) remains: Option<Box<Remains>>,
    schedule: Schedule,
    default_seed: u32,
    rng: Rng,
    is_emitting: bool,
    /// The opening burst waits for a tick, so that the game can place the node first.
    is_starting: bool,
    /// The part of a particle that continuous emission still owes.
    credit: f64,
    #[serde(skip)]
    pub(super) quads: Vec<Instance>,
}

impl Emitter {
    pub(super) fn new(Emission { spec, schedule, on_death }: Emission, default_seed: u32) -> Self {
        let mut emitter = Self {
            swarm: Swarm::new(spec),
            remains: None,
            schedule,
            default_seed,
            rng: Rng::new(schedule.seed.unwrap_or(default_seed)),
            is_emitting: true,
            is_starting: true,
            credit: 0.0,
            quads: Vec::new(),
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
            self.rng = Rng::new(schedule.seed.unwrap_or(self.default_seed));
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

    pub(super) fn capacity(&self) -> usize {
        self.swarm.recipe.spec.capacity() + self.remains.as_ref().map_or(0, |left| left.swarm.recipe.spec.capacity())
    }

    /// Without those that `on_death` made.
    pub fn count(&self) -> usize {
        self.swarm.len()
    }

    pub(super) fn n_live(&self) -> usize {
        self.count() + self.remains.as_ref().map_or(0, |remains| remains.swarm.len())
    }

    pub fn amount(&self) -> usize {
        self.schedule.amount as usize
    }

    pub fn is_emitting(&self) -> bool {
        self.is_emitting
    }

    /// Live particles finish either way. Starting a one-shot emitter fires it again.
    pub fn set_emitting(&mut self, is_emitting: bool) {
        self.is_starting |= is_emitting && !self.is_emitting;
        self.is_emitting = is_emitting;
    }

    pub fn clear(&mut self) {
        self.swarm.set_len(0);
        self.remains.iter_mut().for_each(|remains| remains.swarm.set_len(0));
    }

    /// Clears and reseeds, so that what follows repeats the first run.
    pub fn reset(&mut self) {
        self.clear();
        (self.rng, self.credit, self.is_starting) = (Rng::new(self.rng.seed), 0.0, true);
    }

    /// Adds up to `count` particles at once, as far as `max_particles` allows. `pose` is the node's.
    pub fn burst(&mut self, count: usize, pose: &Pose) {
        let source = if self.schedule.is_local { &Pose::IDENTITY } else { pose };
        for _ in 0..count.min(self.swarm.room()) {
            self.swarm.spawn(&mut self.rng, source, 0.0);
        }
    }

    /// Ends the particles at `indices`, which rise, as if their time had come.
    pub fn kill(&mut self, indices: &[usize]) {
        if let Some(remains) = &mut self.remains {
            remains.graves.extend(indices.iter().map(|&index| self.swarm.pos(index)));
            remains.rise(&mut self.rng);
        }
        self.swarm.remove(indices);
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

    /// The node has moved from `previous_pos` to `pose` in this tick.
    pub(super) fn step(&mut self, level: Level, pose: &Pose, previous_pos: Vec2) {
        let axes = Pose { pos: Vec2::ZERO, ..self.space(pose) };
        let limit = Vec2::splat(MAX_MAGNITUDE as f32);
        let gravity = |swarm: &Swarm| axes.to_local(swarm.recipe.spec.gravity_px_s2).clamp(-limit, limit);
        match self.remains.as_deref_mut() {
            None => self.swarm.step(level, gravity(&self.swarm), None),
            Some(remains) => {
                remains.swarm.step(level, gravity(&remains.swarm), None);
                remains.graves.reserve(self.swarm.recipe.spec.capacity());
                self.swarm.step(level, gravity(&self.swarm), Some(&mut remains.graves));
                remains.rise(&mut self.rng);
            }
        }
        if !self.is_emitting {
            return;
        }
        let Schedule { amount, burst, is_one_shot, .. } = self.schedule;
        if std::mem::take(&mut self.is_starting) {
            self.burst(burst as usize + if is_one_shot { amount as usize } else { 0 }, pose);
        }
        if is_one_shot {
            self.is_emitting = false;
        } else {
            self.stream(pose, previous_pos);
        }
    }

    fn stream(&mut self, pose: &Pose, previous_pos: Vec2) {
        let Schedule { amount, rate_per_s, is_local, .. } = self.schedule;
        let mean_life_s = f64::from(self.swarm.recipe.spec.lifetime_s.at(0.5)).max(TICK_S);
        self.credit += rate_per_s.map_or(f64::from(amount) / mean_life_s, f64::from) * TICK_S;
        // The slack keeps a rate of exactly one a tick from skipping ticks by rounding.
        let due = (self.credit + 1e-6).floor();
        self.credit -= due;
        let count = (due as usize).min((amount as usize).saturating_sub(self.count())).min(self.swarm.room());
        for nth in 0..count {
            // Births are spread over the tick and along the node's path, or a fast stream would come out in clumps.
            let age_ticks = 1.0 - (nth as f32 + 0.5) / count as f32;
            let pos = pose.pos + (previous_pos - pose.pos) * age_ticks;
            let source = if is_local { Pose::IDENTITY } else { Pose { pos, ..*pose } };
            self.swarm.spawn(&mut self.rng, &source, age_ticks);
        }
    }
}

/// Particles stay square under an uneven scale.
pub(super) fn size_scale(pose: &Pose) -> f32 {
    pose.scale.abs().element_sum() * 0.5
}
