//! The engine's side: a level, two heroes and their random wishes.

use glam::{IVec2, Vec2, vec2};
use sente_action::controller::{Inheritance, Shove, Tuning};
use sente_action::{Action, Notice};
use sente_jobs::{Graph, Jobs};
use sente_kernel::nodes::{Blueprint, Figure, Motion, Stats};
use sente_kernel::random::Rng;
use sente_kernel::tiles::{Cell, TileKind, TileLayer, TileMap};
use sente_kernel::{Color, Core, Row};
use sente_physics::{BodyKind, Physics, Shape};
use serde::{Deserialize, Serialize};

use crate::level::{Level, N_COLUMNS, N_ROWS, TILE_PX, Tile, between, pick};
use crate::oracle::{Asked, Fault, Mover, Oracle, Rect};

#[derive(Serialize, Deserialize)]
pub struct World {
    pub core: Core,
    pub physics: Physics,
    pub action: Action,
}

sente_jobs::parts!(World { core: Core, physics: Physics, action: Action });

pub struct Hero {
    pub row: Row,
    oracle: Oracle,
    asked: Asked,
    n_thrown_ticks: u32,
}

/// How much of what a controller can do has happened, so that a run in which nothing does cannot pass.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub n_jumps: u32,
    pub n_landings: u32,
    pub n_ticks_on_slopes: u32,
    pub n_ticks_on_platforms: u32,
    pub n_ticks_dropping: u32,
}

pub struct Game {
    pub world: World,
    pub level: Level,
    pub map: Row,
    pub heroes: Vec<Hero>,
    pub tally: Tally,
    pub tick: u32,
    platforms: Vec<Row>,
    graph: Graph<World>,
    jobs: Jobs,
    rng: Rng,
}

fn tile_map(level: &Level) -> TileMap {
    let kind = |tile: Tile| {
        let full = TileKind { is_one_way: tile == Tile::OneWay, ..TileKind::full(Vec2::splat(TILE_PX)) };
        match tile {
            Tile::Empty | Tile::Full | Tile::OneWay => full,
            _ => TileKind { outlines: vec![tile.outline().iter().map(|&point| point.into()).collect()], ..full },
        }
    };
    let cells = [IVec2::splat(level.first_cell), IVec2::new(N_COLUMNS, N_ROWS) + level.first_cell];
    let mut layer = TileLayer::new(cells).unwrap();
    layer.n_kinds = Tile::ALL.len() as u32;
    for (x, y) in (0..N_ROWS).flat_map(|y| (0..N_COLUMNS).map(move |x| (x, y))) {
        if level.tile(x, y) != Tile::Empty {
            layer.set(cells[0] + IVec2::new(x, y), Cell(level.tile(x, y) as u32 | Cell::SOLID));
        }
    }
    TileMap { kinds: Tile::ALL.map(kind).into(), layers: vec![layer], ..TileMap::new(Vec2::splat(TILE_PX), cells) }
}

fn random_tuning(rng: &mut Rng) -> Tuning {
    let accel_px_s2 = pick(rng, &[0.0, 0.0, 3000.0]);
    let mut tuning = Tuning {
        accel_px_s2,
        air_accel_px_s2: accel_px_s2,
        inheritance: pick(rng, &[Inheritance::Upward, Inheritance::All]),
        jump_px_s: Some(between(rng, 300.0, 800.0)),
        coyote_ticks: pick(rng, &[0, 6]),
        buffer_ticks: pick(rng, &[0, 6]),
        n_air_jumps: pick(rng, &[0, 0, 1]),
        jump_cut: pick(rng, &[1.0, 0.35]),
        ..Tuning::default()
    };
    tuning.set_max_slope(pick(rng, &[50.0, 50.0, 90.0]));
    let gait = &mut tuning.gait;
    (gait.step_px, gait.corner_px) = (pick(rng, &[0.0, 4.0, 8.5]), pick(rng, &[0.0, 4.0]));
    (gait.snap_px, gait.max_fall_px_s) = (gait.step_px, pick(rng, &[600.0, f32::INFINITY]));
    tuning
}

impl World {
    pub fn spawn(&mut self, kind: Option<BodyKind>, pos: Vec2, size: Vec2) -> Row {
        let nodes = &mut self.core.nodes;
        let tag = nodes.names.symbols.intern("rect").unwrap();
        let blueprint = Blueprint { tag, figure: Figure::Box, size, color: Color::WHITE, stats: Stats::default() };
        let row = nodes.spawn(&blueprint).unwrap();
        nodes.set_pos(row, pos, Motion::Teleport);
        if kind.is_some() {
            self.physics.colliders.set_kind(nodes, row, kind);
        }
        row
    }
}

impl Game {
    pub fn new(seed: u32) -> Self {
        let (mut rng, mut graph) = (Rng::new(seed), Graph::new());
        sente_action::add_steering_jobs(&mut graph);
        sente_physics::add_mover_jobs(&mut graph);
        sente_action::add_arrival_jobs(&mut graph);
        sente_physics::add_contact_jobs(&mut graph);
        let (core, level) = (Core::new(seed, Vec2::splat(100.0)), Level::random(&mut rng));
        let (mut world, tiles) =
            (World { core, physics: Physics::default(), action: Action::default() }, tile_map(&level));
        let map = world.spawn(None, tiles.bounds_px().center(), tiles.bounds_px().size());
        world.core.tilemaps.insert(map, tiles);
        let mut platforms = Vec::new();
        for platform in &level.platforms {
            let row = world.spawn(Some(BodyKind::Kinematic), platform.start, platform.size);
            world.physics.colliders.edit(&mut world.core.nodes, row).one_way =
                platform.is_one_way.then_some(Vec2::NEG_Y);
            platforms.push(row);
        }
        let (heroes, tally, jobs) = (Vec::new(), Tally::default(), Jobs::serial());
        let mut game = Self { world, level, map, heroes, tally, tick: 0, platforms, graph, jobs, rng };
        (0..2).for_each(|_| game.add_hero());
        game
    }

    fn add_hero(&mut self) {
        let (rng, world) = (&mut self.rng, &mut self.world);
        let size =
            pick(rng, &[vec2(12.0, 24.0), vec2(12.0, 24.0), vec2(16.0, 16.0), vec2(7.3, 13.1), vec2(28.0, 40.0)]);
        let pos = std::iter::repeat_with(|| vec2(between(rng, 30.0, 610.0), between(rng, 30.0, 350.0)))
            .find(|pos| Rect::around(pos.as_dvec2(), size).grown(1.0, 1.0).is_free(&self.level))
            .unwrap();
        let (row, tuning) = (world.spawn(Some(BodyKind::Dynamic), self.level.corner() + pos, size), random_tuning(rng));
        world.core.nodes.stats[row].speed = pick(rng, &[60.0, 180.0, 250.0, 900.0]);
        world.action.controllers.set(&mut world.physics.colliders, &mut world.core.nodes, row, Some((tuning, None)));
        let mut oracle = Oracle::default();
        (oracle.is_round, oracle.step_px) = (rng.below(4) == 0, tuning.gait.step_px.into());
        (oracle.buffer_ticks, oracle.drop_ticks) = (tuning.buffer_ticks, tuning.drop_ticks);
        if oracle.is_round {
            world.physics.colliders.edit(&mut world.core.nodes, row).shape = Shape::Capsule { radius: None };
        }
        oracle.hero = self.rect(row);
        self.heroes.push(Hero { row, oracle, asked: Asked::default(), n_thrown_ticks: 0 });
    }

    fn rect(&self, row: Row) -> Rect {
        let nodes = &self.world.core.nodes;
        Rect::around(nodes.pos(row).as_dvec2() - self.level.corner().as_dvec2(), nodes.size[row])
    }

    fn wish(&mut self) {
        let (rng, World { physics, action, .. }) = (&mut self.rng, &mut self.world);
        for (platform, &row) in self.level.platforms.iter().zip(&self.platforms) {
            let goes_back = self.tick / platform.n_ticks_each_way % 2 == 1;
            physics.colliders.set_velocity(row, if goes_back { -platform.vel_px_s } else { platform.vel_px_s });
        }
        for Hero { row, asked, n_thrown_ticks, .. } in &mut self.heroes {
            (asked.presses_jump, *n_thrown_ticks) = (rng.below(45) == 0, n_thrown_ticks.saturating_sub(1));
            if rng.below(40) == 0 {
                asked.steer =
                    vec2(pick(rng, &[-1.0, -1.0, -0.6, 0.0, 0.1, 0.6, 1.0, 1.0]), pick(rng, &[0.0, 0.0, 1.0]));
            }
            if rng.below(200) == 0 {
                let (most, duration_ms) = (pick(rng, &[500.0, 500.0, 6000.0]), between(rng, 1.0, 200.0));
                let vel_px_s = vec2(between(rng, -most, most), between(rng, -most, most));
                match rng.below(4) {
                    0 => action
                        .controllers
                        .interruptions
                        .shoves
                        .insert(*row, Shove { vel_px_s, duration_ms, left_ms: duration_ms }),
                    _ => action.controllers.knockback(&mut physics.colliders, *row, vel_px_s, duration_ms),
                }
                *n_thrown_ticks = 14;
            }
            asked.is_thrown = *n_thrown_ticks > 0;
            let controller = action.controllers.get_mut(*row).unwrap();
            (controller.steer, controller.is_jump_requested) = (Some(asked.steer), asked.presses_jump);
            controller.is_jump_held = asked.presses_jump || (controller.is_jump_held && rng.below(12) > 0);
        }
    }

    /// Runs a tick, and gives what was wrong with it. `meddle` acts just before the engine does.
    pub fn step(&mut self, meddle: impl FnOnce(&mut Self)) -> Result<(), (Fault, String)> {
        let rows: smallvec::SmallVec<[Row; 8]> =
            self.heroes.iter().map(|it| it.row).chain(self.platforms.clone()).collect();
        let before: smallvec::SmallVec<[Rect; 8]> = rows.iter().map(|&row| self.rect(row)).collect();
        self.wish();
        meddle(self);
        self.graph.run(&self.jobs, &mut self.world);
        self.tick += 1;
        self.count();
        for index in 0..self.heroes.len() {
            let mover = |other: usize| {
                let platform = other.checked_sub(self.heroes.len()).map(|index| &self.level.platforms[index]);
                let (is_platform, is_one_way) = (platform.is_some(), platform.is_some_and(|it| it.is_one_way));
                Mover { was: before[other], is: self.rect(rows[other]), is_platform, is_one_way }
            };
            let movers: smallvec::SmallVec<[Mover; 8]> = (0..rows.len()).filter(|&it| it != index).map(mover).collect();
            let (now, hero) = (self.rect(rows[index]), &mut self.heroes[index]);
            if let Err(fault) = hero.oracle.judge(&self.level, hero.asked, now, &movers) {
                return Err((fault, self.describe(index, before[index], &movers)));
            }
        }
        Ok(())
    }

    fn count(&mut self) {
        for event in &self.world.action.notices {
            self.tally.n_jumps += u32::from(matches!(event.notice, Notice::Jump { .. }));
            self.tally.n_landings += u32::from(matches!(event.notice, Notice::Land { .. }));
        }
        for body in self.heroes.iter().flat_map(|hero| self.world.physics.colliders.get(hero.row)) {
            self.tally.n_ticks_on_slopes += u32::from(body.footing().is_some_and(|it| it.normal.x != 0.0));
            self.tally.n_ticks_on_platforms +=
                u32::from(body.footing().is_some_and(|it| self.platforms.contains(&it.row)));
            self.tally.n_ticks_dropping += u32::from(body.drop_ticks > 0);
        }
    }

    fn describe(&self, index: usize, was: Rect, movers: &[Mover]) -> String {
        let Hero { row, asked, oracle, .. } = &self.heroes[index];
        let (now, body) = (self.rect(*row), self.world.physics.colliders.get(*row).unwrap());
        let mut text = format!(
            "tick {}: {:.3}..{:.3} to {:.3}..{:.3}, round {}, {asked:?}\n  velocity {}, floor {:?}, {:?}\n  {:?}",
            self.tick,
            was.min,
            was.max,
            now.min,
            now.max,
            oracle.is_round,
            body.velocity(),
            body.footing().map(|footing| footing.normal),
            body.bumps(),
            body.gait,
        );
        let around = Rect { min: was.min.min(now.min), max: was.max.max(now.max) }.grown(5.0, 5.0);
        let [first, last] = [around.min, around.max].map(|corner| (corner / 16.0).floor().as_ivec2());
        for y in first.y..=last.y {
            let tiles: Vec<_> = (first.x..=last.x).map(|x| self.level.tile(x, y)).collect();
            text += &format!("\n  from ({}, {}): {tiles:?}", first.x * 16, y * 16);
        }
        movers.iter().filter(|mover| mover.is.overlaps(around)).for_each(|mover| text += &format!("\n  {mover:.3?}"));
        text
    }
}
