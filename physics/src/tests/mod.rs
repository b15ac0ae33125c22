//! The crate on its own, with the lightest world that can run its jobs.

mod geometry;
mod movers;
mod rigid;
mod searches;
mod sensors;
mod state;

use glam::{IVec2, Vec2, vec2};
use sente_jobs::{Graph, Jobs};
use sente_kernel::nodes::{Blueprint, Figure, Motion, Stats};
use sente_kernel::random::Rng;
use sente_kernel::tiles::{Cell, TileKind, TileLayer, TileMap};
use sente_kernel::{Color, Core, Row};

use crate::{BodyKind, Collider, Contact, Phase, Physics, Scene};

const HERO: Vec2 = vec2(12.0, 24.0);

#[derive(serde::Serialize, serde::Deserialize)]
struct World {
    core: Core,
    physics: Physics,
}

sente_jobs::parts!(World { core: Core, physics: Physics });

struct Sim {
    world: World,
    graph: Graph<World>,
    jobs: Jobs,
    events: Vec<Contact>,
}

fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    rng.range(low.into(), high.into()) as f32
}

fn within(rng: &mut Rng, low: f32, high: f32) -> Vec2 {
    vec2(between(rng, low, high), between(rng, low, high))
}

/// `#` is full, `/` and `\` are slopes, `-` is one-way and `~` is a sensor.
fn tile_kinds(tile_px: f32) -> Vec<TileKind> {
    let full = TileKind::full(Vec2::splat(tile_px));
    let slope = |top| TileKind {
        outlines: vec![[top, Vec2::ONE, Vec2::Y].iter().map(|&v| v * tile_px).collect()],
        ..full.clone()
    };
    let (one_way, sensor) =
        (TileKind { is_one_way: true, ..full.clone() }, TileKind { is_sensor: true, ..full.clone() });
    vec![full.clone(), full.clone(), slope(Vec2::X), slope(Vec2::ZERO), one_way, sensor]
}

impl Sim {
    fn new() -> Self {
        Self::of(World { core: Core::new(1, Vec2::splat(100.0)), physics: Physics::default() })
    }

    fn of(world: World) -> Self {
        let mut graph = Graph::new();
        crate::add_mover_jobs(&mut graph);
        crate::add_contact_jobs(&mut graph);
        Self { world, graph, jobs: Jobs::serial(), events: Vec::new() }
    }

    fn node(&mut self, pos: Vec2, size: Vec2) -> Row {
        let tag = self.world.core.nodes.names.symbols.intern("rect").unwrap();
        let blueprint = Blueprint { tag, figure: Figure::Box, size, color: Color::WHITE, stats: Stats::default() };
        let row = self.world.core.nodes.spawn(&blueprint).unwrap();
        self.teleport(row, pos);
        row
    }

    fn body(&mut self, kind: BodyKind, pos: Vec2, size: Vec2) -> Row {
        let row = self.node(pos, size);
        self.world.physics.colliders.set_kind(&mut self.world.core.nodes, row, Some(kind));
        row
    }

    /// With its feet at the point.
    fn hero(&mut self, x: f32, y: f32) -> Row {
        self.body(BodyKind::Dynamic, vec2(x, y - HERO.y / 2.0), HERO)
    }

    fn shot(&mut self, pos: Vec2, vel_px_s: Vec2) -> Row {
        let row = self.body(BodyKind::Dynamic, pos, Vec2::splat(4.0));
        (self.edit(row).is_bullet, self.edit(row).is_weightless) = (true, true);
        self.steer(row, vel_px_s);
        row
    }

    /// Map pixel (0, 0) is at the origin, and the first character is the cell `first`.
    fn map_of(&mut self, kinds: Vec<TileKind>, tile_px: f32, first: IVec2, rows: &[impl AsRef<str>]) -> Row {
        let width = rows.iter().map(|row| row.as_ref().len()).max().unwrap();
        let cells = [first, first + IVec2::new(width as i32, rows.len() as i32)];
        let mut layer = TileLayer::new(cells).unwrap();
        layer.n_kinds = kinds.len() as u32;
        for (y, row) in (0..).zip(rows) {
            for (x, symbol) in (0..).zip(row.as_ref().chars()) {
                let cell = " #/\\-~".find(symbol).filter(|&id| id > 0).map_or(0, |id| id as u32 | Cell::SOLID);
                layer.set(first + IVec2::new(x, y), Cell(cell));
            }
        }
        let mut map = TileMap { kinds, layers: vec![layer], ..TileMap::new(Vec2::splat(tile_px), cells) };
        map.renew();
        let row = self.node(map.bounds_px().center(), map.bounds_px().size());
        self.world.core.tilemaps.insert(row, map);
        row
    }

    fn map(&mut self, rows: &[impl AsRef<str>]) -> Row {
        self.map_of(tile_kinds(16.0), 16.0, IVec2::ZERO, rows)
    }

    fn layer(&mut self, map: Row) -> &mut TileLayer {
        &mut self.world.core.tilemaps.get_mut(map).unwrap().layers[0]
    }

    fn edit(&mut self, row: Row) -> &mut Collider {
        self.world.physics.colliders.edit(&mut self.world.core.nodes, row)
    }

    fn get(&self, row: Row) -> &Collider {
        self.world.physics.colliders.get(row).unwrap()
    }

    fn pos(&self, row: Row) -> Vec2 {
        self.world.core.nodes.pos(row)
    }

    fn is_grounded(&self, row: Row) -> bool {
        self.get(row).footing.is_some()
    }

    fn teleport(&mut self, row: Row, pos: Vec2) {
        self.world.core.nodes.set_pos(row, pos, Motion::Teleport);
    }

    fn turn(&mut self, row: Row, angle: f32) {
        let nodes = &mut self.world.core.nodes;
        nodes.transforms.set_angle(&nodes.tree, row, angle, Motion::Teleport);
    }

    fn steer(&mut self, row: Row, vel_px_s: Vec2) {
        self.world.physics.colliders.set_velocity(row, vel_px_s);
    }

    /// Sets the level speed, and runs a tick.
    fn walk(&mut self, row: Row, px_s: f32) {
        self.steer(row, self.get(row).velocity().with_x(px_s));
        self.ticks(1);
    }

    fn remove(&mut self, row: Row) {
        self.world.core.nodes.remove(row);
        self.world.physics.remove_node(row);
    }

    fn scene(&mut self) -> Scene<'_> {
        self.world.physics.scene(&mut self.world.core, &self.jobs).0
    }

    fn ticks(&mut self, n_ticks: u32) {
        for _ in 0..n_ticks {
            self.graph.run(&self.jobs, &mut self.world);
            self.events.extend(self.world.physics.contacts.events());
        }
    }

    fn count(&self, phase: Phase, row: Row) -> usize {
        self.events.iter().filter(|event| event.phase == phase && event.rows.contains(&row)).count()
    }
}
