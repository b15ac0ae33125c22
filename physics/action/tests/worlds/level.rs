//! Random levels, as plain data that both the engine and the oracle are given.

use glam::{Vec2, vec2};
use sente_kernel::random::Rng;

pub const TILE_PX: f32 = 16.0;
pub const N_COLUMNS: i32 = 40;
pub const N_ROWS: i32 = 24;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tile {
    Empty,
    Full,
    OneWay,
    Step,
    Half,
    LowCeiling,
    RisesRight,
    RisesLeft,
    GentleRight,
    GentleLeft,
    SteepRight,
    SteepLeft,
    Eaves,
}

use Tile::*;

impl Tile {
    #[rustfmt::skip]
    pub const ALL: [Self; 13] = [
        Empty, Full, OneWay, Step, Half, LowCeiling, RisesRight, RisesLeft, GentleRight, GentleLeft, SteepRight,
        SteepLeft, Eaves,
    ];

    /// Clockwise on screen, from the corner of the cell.
    pub fn outline(self) -> &'static [[f32; 2]] {
        match self {
            Empty => &[],
            Full | OneWay => &[[0.0, 0.0], [16.0, 0.0], [16.0, 16.0], [0.0, 16.0]],
            Step => &[[0.0, 12.0], [16.0, 12.0], [16.0, 16.0], [0.0, 16.0]],
            Half => &[[0.0, 8.0], [16.0, 8.0], [16.0, 16.0], [0.0, 16.0]],
            LowCeiling => &[[0.0, 0.0], [16.0, 0.0], [16.0, 8.0], [0.0, 8.0]],
            RisesRight => &[[16.0, 0.0], [16.0, 16.0], [0.0, 16.0]],
            RisesLeft => &[[0.0, 0.0], [16.0, 16.0], [0.0, 16.0]],
            GentleRight => &[[16.0, 8.0], [16.0, 16.0], [0.0, 16.0]],
            GentleLeft => &[[0.0, 8.0], [16.0, 16.0], [0.0, 16.0]],
            SteepRight => &[[16.0, 0.0], [16.0, 16.0], [8.0, 16.0]],
            SteepLeft => &[[0.0, 0.0], [8.0, 16.0], [0.0, 16.0]],
            Eaves => &[[0.0, 0.0], [16.0, 0.0], [16.0, 16.0]],
        }
    }

    /// The way that it is a slope to walk up, or 0.
    pub fn uphill(self) -> f64 {
        match self {
            RisesRight | GentleRight => 1.0,
            RisesLeft | GentleLeft => -1.0,
            _ => 0.0,
        }
    }
}

pub struct Platform {
    pub start: Vec2,
    pub size: Vec2,
    pub vel_px_s: Vec2,
    pub n_ticks_each_way: u32,
    pub is_one_way: bool,
}

pub struct Level {
    /// The cell that the level starts at. Some levels lie far from the origin, where `f32` is coarse.
    pub first_cell: i32,
    tiles: Vec<Tile>,
    pub platforms: Vec<Platform>,
}

pub fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    rng.range(low.into(), high.into()) as f32
}

pub fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.below(choices.len())]
}

impl Level {
    /// Ledges with things on and over them, loose tiles, and walls all round.
    pub fn random(rng: &mut Rng) -> Self {
        let tiles = vec![Empty; (N_COLUMNS * N_ROWS) as usize];
        let mut level = Self { first_cell: pick(rng, &[0, -20, 500]), tiles, platforms: Vec::new() };
        let cell = |rng: &mut Rng| (rng.below(N_COLUMNS as usize) as i32, rng.below(N_ROWS as usize) as i32);
        for index in 0..16 {
            let ((x, y), floor) = (cell(rng), pick(rng, &[Full, Full, OneWay]));
            let y = if index < 4 { N_ROWS - 1 } else { y };
            for x in x..x + 2 + rng.below(10) as i32 {
                level.set(x, y, floor);
                match rng.below(12) {
                    0..3 => level.set(x, y - 1, pick(rng, &Tile::ALL)),
                    3 => level.set(x, y - 2, pick(rng, &[LowCeiling, OneWay, Eaves])),
                    4 => {
                        [SteepLeft, SteepRight].into_iter().zip(x + 1..).for_each(|(tile, x)| level.set(x, y - 1, tile))
                    }
                    _ => {}
                }
            }
        }
        for _ in 0..3 {
            let ((x, y), (step, slope)) = (cell(rng), pick(rng, &[(1, RisesRight), (-1, RisesLeft)]));
            for index in 0..2 + rng.below(5) as i32 {
                level.set(x + index * step, y - index, slope);
                level.set(x + index * step, y - index + 1, Full);
            }
        }
        for _ in 0..rng.below(60) {
            let (x, y) = cell(rng);
            level.set(x, y, pick(rng, &Tile::ALL));
        }
        (0..N_COLUMNS).for_each(|x| [0, N_ROWS - 1].into_iter().for_each(|y| level.set(x, y, Full)));
        (0..N_ROWS).for_each(|y| [0, N_COLUMNS - 1].into_iter().for_each(|x| level.set(x, y, Full)));
        for _ in 0..rng.below(5) {
            let start = level.corner() + vec2(between(rng, 40.0, 600.0), between(rng, 150.0, 360.0));
            let axes = pick(rng, &[Vec2::X, Vec2::Y, Vec2::ONE]);
            level.platforms.push(Platform {
                start,
                size: vec2(between(rng, 24.0, 96.0), pick(rng, &[2.0, 8.0, 16.0])),
                vel_px_s: axes * vec2(between(rng, -200.0, 200.0), between(rng, -200.0, 60.0)),
                n_ticks_each_way: 30 + rng.below(90) as u32,
                is_one_way: rng.below(2) == 0,
            });
        }
        level
    }

    pub fn corner(&self) -> Vec2 {
        Vec2::splat(self.first_cell as f32 * TILE_PX)
    }

    fn set(&mut self, x: i32, y: i32, tile: Tile) {
        if (0..N_COLUMNS).contains(&x) && (0..N_ROWS).contains(&y) {
            self.tiles[(y * N_COLUMNS + x) as usize] = tile;
        }
    }

    /// All is rock outside.
    pub fn tile(&self, x: i32, y: i32) -> Tile {
        let is_inside = (0..N_COLUMNS).contains(&x) && (0..N_ROWS).contains(&y);
        if is_inside { self.tiles[(y * N_COLUMNS + x) as usize] } else { Full }
    }
}
