//! The `pile` fixture in Box2D.

use glam::{Vec2, vec2};

use crate::box2d::{BoxDef, Kind, World};
use crate::{Arrangement, Scene};

const N_BOXES: usize = 2000;
const BIN: Vec2 = vec2(1280.0, 1000.0);
const WALL_PX: f32 = 64.0;
const PADDLE_Y: f32 = BIN.y - 150.0;

pub struct Pile {
    world: World,
    n_substeps: i32,
    places: Vec<Vec2>,
}

impl Pile {
    pub fn new(arrangement: Arrangement) -> Self {
        let mut world = World::new(arrangement.n_workers, false);
        let solid = BoxDef { layer: 1, mask: !0, ..BoxDef::default() };
        for side in [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y] {
            let size = (BIN + 2.0 * WALL_PX) * side.perp().abs() + WALL_PX * side.abs();
            world.add(BoxDef { center: (BIN + side * (BIN + WALL_PX)) / 2.0, size, ..solid });
        }
        for third in [0.5, 1.5, 2.5] {
            let (center, size) = (vec2(BIN.x * third / 3.0, PADDLE_Y), vec2(200.0, 16.0));
            world.add(BoxDef { kind: Kind::Kinematic, center, size, spin_rad_s: 0.8, ..solid });
        }
        for index in 0..N_BOXES {
            let (column, row) = ((index % 70) as f32, (index / 70) as f32);
            let center = vec2(14.0 + column * 18.0 + row % 2.0 * 7.0, PADDLE_Y - 130.0 - row * 18.0);
            world.add(BoxDef { kind: Kind::Crate, center, size: Vec2::splat(16.0), tag: index + 1, ..solid });
        }
        Self { world, n_substeps: arrangement.n_substeps, places: vec![Vec2::ZERO; N_BOXES + 1] }
    }
}

impl Scene for Pile {
    fn tick(&mut self) {
        self.world.step(self.n_substeps);
        self.world.for_moves(|tag, pos| self.places[tag] = pos);
    }

    fn load(&self, _: usize) -> String {
        let n_inside = self.places[1..].iter().filter(|pos| pos.clamp(Vec2::ZERO, BIN) == **pos).count();
        format!("{} bodies awake, {n_inside} boxes in the bin", self.world.n_awake())
    }
}
