//! The physics of the `arena` fixture in Box2D: walkers that feel their way with a ray each, and projectiles.

use glam::{Vec2, vec2};
use sente_jobs::Jobs;
use serde::Deserialize;

use crate::box2d::{Body, BoxDef, Hit, Kind, World};
use crate::{Arrangement, Scene, Shots};

const GROUND: u64 = 1;
const ENEMY: u64 = 2;
const SHOT: u64 = 4;
const WALKER_HP: u32 = 30;
const RAYS_PER_CHUNK: usize = 64;

/// What `stress/fixtures/peers.js` prints.
#[derive(Deserialize)]
pub struct Layout {
    /// The solid tiles within the walls, merged into boxes, and the walls: each a centre and a size.
    boxes: Vec<[f32; 4]>,
    /// Where things stand.
    places: Vec<Vec2>,
    walkers: usize,
    shots: usize,
}

struct Walker {
    body: Body,
    pos: Vec2,
    px_s: f32,
    hp: u32,
    turns: bool,
}

struct Shot {
    body: Option<Body>,
    pos: Vec2,
    vel_px_s: Vec2,
    /// The tag of what it struck on this tick.
    struck: Option<usize>,
}

pub struct Arena<'a> {
    layout: &'a Layout,
    arrangement: Arrangement,
    world: World,
    jobs: &'a Jobs,
    rng: fastrand::Rng,
    walkers: Vec<Walker>,
    shots: Vec<Shot>,
    /// Turns, hits on walkers and hits on walls.
    counts: [usize; 3],
}

fn between(rng: &mut fastrand::Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * rng.f32()
}

fn either_way(rng: &mut fastrand::Rng, low: f32, high: f32) -> f32 {
    between(rng, low, high) * if rng.bool() { 1.0 } else { -1.0 }
}

impl Layout {
    fn any_place(&self, rng: &mut fastrand::Rng) -> Vec2 {
        self.places[rng.usize(..self.places.len())]
    }
}

impl Shot {
    fn fire(&mut self, world: &mut World, layout: &Layout, rng: &mut fastrand::Rng) {
        self.pos = layout.any_place(rng) - Vec2::Y * between(rng, 0.0, 40.0);
        self.vel_px_s = vec2(1.0, between(rng, -0.2, 0.2)) * either_way(rng, 200.0, 600.0);
        if let Some(body) = self.body {
            world.teleport(body, self.pos);
            world.set_velocity(body, self.vel_px_s);
        }
    }
}

impl<'a> Arena<'a> {
    pub fn new(layout: &'a Layout, arrangement: Arrangement, jobs: &'a Jobs) -> Self {
        let has_sensors = arrangement.shots == Some(Shots::Sensors);
        let (mut world, mut rng) = (World::new(arrangement.n_workers, has_sensors), fastrand::Rng::with_seed(1));
        let solid = BoxDef { layer: GROUND, mask: !0, ..BoxDef::default() };
        for &[x, y, w, h] in &layout.boxes {
            world.add(BoxDef { center: vec2(x, y), size: vec2(w, h), ..solid });
        }
        world.optimise();
        let walkers = Vec::from_iter((1..=layout.walkers).map(|tag| {
            let (center, size) = (layout.any_place(&mut rng), vec2(12.0, 24.0));
            let body = world.add(BoxDef { kind: Kind::Walker, center, size, layer: ENEMY, tag, ..solid });
            Walker { body, pos: center, px_s: either_way(&mut rng, 40.0, 90.0), hp: WALKER_HP, turns: false }
        }));
        let shots = Vec::from_iter((0..layout.shots).map(|index| {
            let (kind, size, tag) = (Kind::Kinematic, Vec2::splat(4.0), layout.walkers + 1 + index);
            let def = BoxDef { kind, size, layer: SHOT, mask: GROUND | ENEMY, is_sensor: true, tag, ..solid };
            let body = has_sensors.then(|| world.add(def));
            let mut shot = Shot { body, pos: Vec2::ZERO, vel_px_s: Vec2::ZERO, struck: None };
            shot.fire(&mut world, layout, &mut rng);
            shot
        }));
        Self { layout, arrangement, world, jobs, rng, walkers, shots, counts: [0; 3] }
    }

    fn cast_rays(&mut self) {
        let world = &self.world;
        self.jobs.for_chunks(&mut self.walkers, RAYS_PER_CHUNK, |_, walkers| {
            for walker in walkers {
                let ahead = vec2(16.0f32.copysign(walker.px_s), 20.0);
                walker.turns = world.ray(walker.pos, ahead, !0, GROUND | ENEMY).is_none_or(|hit| hit.normal.y > -0.5);
            }
        });
        if self.arrangement.shots == Some(Shots::Rays) {
            self.jobs.for_chunks(&mut self.shots, RAYS_PER_CHUNK, |_, shots| {
                for shot in shots {
                    let step = shot.vel_px_s / 60.0;
                    shot.struck = world.ray(shot.pos, step, SHOT, GROUND | ENEMY).map(|Hit { tag, .. }| tag);
                    shot.pos += step;
                }
            });
        }
    }
}

impl Scene for Arena<'_> {
    fn tick(&mut self) {
        self.cast_rays();
        let Self { world, walkers, shots, rng, counts, layout, .. } = self;
        for walker in &mut *walkers {
            walker.px_s *= if walker.turns { -1.0 } else { 1.0 };
            counts[0] += usize::from(walker.turns);
            world.set_velocity(walker.body, world.velocity(walker.body).with_x(walker.px_s));
        }
        world.step(self.arrangement.n_substeps);
        world.for_moves(|tag, pos| match walkers.get_mut(tag - 1) {
            Some(walker) => walker.pos = pos,
            None => shots[tag - 1 - layout.walkers].pos = pos,
        });
        world.for_entries(|sensor, visitor| shots[sensor - 1 - layout.walkers].struck = Some(visitor));
        for shot in shots {
            let Some(tag) = shot.struck.take() else { continue };
            counts[if tag == 0 { 2 } else { 1 }] += 1;
            shot.fire(world, layout, rng);
            let Some(walker) = tag.checked_sub(1).map(|index| &mut walkers[index]) else { continue };
            walker.hp -= 1;
            if walker.hp == 0 {
                (walker.hp, walker.pos) = (WALKER_HP, layout.any_place(rng));
                world.teleport(walker.body, walker.pos);
            }
        }
    }

    fn load(&self, seconds: usize) -> String {
        let [turns, on_walkers, on_walls] = self.counts.map(|count| count / seconds);
        format!("a second: {turns} turns, {on_walkers} hits on enemies, {on_walls} on walls")
    }
}
