use glam::{IVec2, Vec2, vec2};
use sente_kernel::Row;
use sente_kernel::random::Rng;
use sente_kernel::tiles::Cell;

use super::{HERO, Sim, between, tile_kinds, within};
use crate::geometry::Placed;
use crate::{BodyKind, Phase, Search, Shape};

const SHAPES: [Shape; 3] = [Shape::Box, Shape::Circle, Shape::Capsule { radius: None }];

impl Sim {
    /// A hero of some shape that has settled on what is below the point.
    fn standing(&mut self, shape: &Shape, x: f32, y: f32) -> Row {
        let hero = self.hero(x, y);
        (self.edit(hero).shape, self.edit(hero).never_sleeps) = (shape.clone(), true);
        self.ticks(60);
        assert!(self.is_grounded(hero), "{shape:?}");
        hero
    }

    /// A slope that rises to the right from the origin.
    fn ramp(&mut self, degrees: f32) {
        let ramp = self.body(BodyKind::Static, Vec2::ZERO, Vec2::ONE);
        let top = Vec2::from_angle(-degrees.to_radians()) * 600.0;
        self.edit(ramp).shape = Shape::polygon(&[Vec2::ZERO, top, top.with_y(0.0)]).unwrap();
        self.body(BodyKind::Static, vec2(0.0, 50.0), vec2(4000.0, 100.0));
    }
}

#[test]
fn a_run_over_seams_covers_the_full_distance() {
    for (shape, as_bodies) in SHAPES.iter().flat_map(|shape| [(shape, false), (shape, true)]) {
        let mut sim = Sim::new();
        if as_bodies {
            (0..200).for_each(|x| _ = sim.body(BodyKind::Static, vec2(x as f32 * 16.0 + 8.0, 8.0), Vec2::splat(16.0)));
        } else {
            sim.map(&["#".repeat(200)]);
        }
        let hero = sim.standing(shape, 100.3, 0.0);
        for px_s in [180.0, -180.0] {
            let start = sim.pos(hero);
            for _ in 0..1000 {
                sim.walk(hero, px_s);
                assert!(sim.is_grounded(hero) && sim.get(hero).velocity() == vec2(px_s, 0.0), "{shape:?}");
            }
            assert!(sim.pos(hero).abs_diff_eq(start + vec2(px_s / 0.06, 0.0), 0.1), "{shape:?} {}", sim.pos(hero));
        }
        assert!(sim.events.iter().filter_map(|event| event.surface).all(|(_, normal)| normal.y < -0.99), "{shape:?}");
        assert!(as_bodies || sim.count(Phase::Begin, hero) == 1);
    }
}

#[test]
fn a_fall_along_a_wall_never_snags() {
    for shape in SHAPES {
        let mut sim = Sim::new();
        sim.map(&["#"; 50]);
        let (hero, free) = (sim.hero(-8.0, 24.0), sim.hero(-100.0, 24.0));
        sim.edit(hero).shape = shape;
        while sim.pos(hero).y < 760.0 {
            sim.walk(hero, 180.0);
            assert!(!sim.is_grounded(hero) && (sim.pos(hero).y - sim.pos(free).y).abs() < 0.01);
        }
        assert!((sim.pos(hero).x + 6.0).abs() < 0.001);
    }
}

#[test]
fn a_rider_keeps_its_place_on_a_platform() {
    for (is_one_way, is_scripted) in [(false, false), (true, false), (false, true)] {
        let mut sim = Sim::new();
        let platform = sim.body(BodyKind::Kinematic, vec2(0.0, 8.0), vec2(96.0, 16.0));
        sim.edit(platform).one_way = is_one_way.then_some(Vec2::NEG_Y);
        let riders = [sim.hero(0.0, 0.0), sim.hero(12.0, 0.0), sim.hero(0.0, -24.0)];
        sim.ticks(60);
        let offsets = riders.map(|rider| sim.pos(rider) - sim.pos(platform));
        for tick in 0..600 {
            let vel_px_s = vec2(90.0, 120.0) * if tick / 60 % 2 == 0 { 1.0 } else { -1.0 };
            if is_scripted {
                sim.teleport(platform, sim.pos(platform) + vel_px_s / 60.0);
            } else {
                sim.steer(platform, vel_px_s);
            }
            sim.ticks(1);
            for (rider, offset) in riders.into_iter().zip(offsets) {
                let now = sim.pos(rider) - sim.pos(platform);
                assert!(sim.is_grounded(rider) && now.abs_diff_eq(offset, 0.1), "tick {tick}: {now} for {offset}");
            }
        }
        assert_eq!(sim.count(Phase::End, platform), 0);
    }
}

#[test]
fn slopes_hold_carry_and_refuse() {
    for shape in &SHAPES {
        let mut sim = Sim::new();
        sim.ramp(30.0);
        let hero = sim.standing(shape, 200.0, -130.0);
        let start = sim.pos(hero);
        sim.ticks(600);
        assert_eq!(sim.pos(hero), start, "{shape:?}");

        let mut sim = Sim::new();
        sim.ramp(45.0);
        let hero = sim.standing(shape, 400.0, -420.0);
        for (px_s, n_ticks) in [(-240.0, 150), (240.0, 150)] {
            let start = sim.pos(hero);
            for tick in 0..n_ticks {
                sim.walk(hero, px_s);
                assert!(sim.is_grounded(hero), "{shape:?} on tick {tick}");
            }
            assert!((sim.pos(hero).x - start.x - px_s * 2.5).abs() < 0.1, "{shape:?}");
        }

        let mut sim = Sim::new();
        sim.ramp(70.0);
        let hero = sim.standing(shape, -30.0, 0.0);
        let height = sim.pos(hero).y;
        (0..20).for_each(|_| sim.walk(hero, 240.0));
        let stopped = sim.pos(hero);
        for _ in 0..100 {
            sim.walk(hero, 240.0);
            assert!(sim.is_grounded(hero) && sim.pos(hero).abs_diff_eq(stopped.with_y(height), 1e-3), "{shape:?}");
        }
    }
}

#[test]
fn a_hero_crosses_a_hill_of_roughly_drawn_tiles() {
    // The first misses its cell's corners, and the second misses the first at half height.
    let rough = [vec2(0.4, 127.2), vec2(128.4, 0.0), vec2(127.6, 127.6)];
    let raised = [vec2(0.0, -0.95), vec2(128.0, 127.5), vec2(0.3, 128.0)];
    for (shape, px_s) in SHAPES.iter().flat_map(|shape| [20.0, 250.0, 900.0].map(|px_s| (shape, px_s))) {
        let (mut sim, mut kinds) = (Sim::new(), tile_kinds(128.0));
        (kinds[2].outlines, kinds[3].outlines) = (vec![rough[..].into()], vec![raised[..].into()]);
        sim.map_of(kinds, 128.0, IVec2::new(-4, -2), &["   /#\\", "  /###\\", "#########"]);
        let hero = sim.standing(shape, -400.0, 0.0);
        for (px_s, goal) in [(px_s, 500.0), (-px_s, -400.0)] {
            while (goal - sim.pos(hero).x) * px_s > 0.0 {
                let before = sim.pos(hero);
                sim.walk(hero, px_s);
                assert!(sim.is_grounded(hero), "{shape:?} at {before}");
                assert!((sim.pos(hero).x - before.x) / (px_s / 60.0) > 0.9, "{shape:?} snagged at {before}");
            }
        }
    }
}

#[test]
fn one_way_tiles_hold_from_above_only() {
    for x in [16.0 - 5.0, 32.0] {
        let mut sim = Sim::new();
        sim.map(&[" ---"]);
        let hero = sim.standing(&Shape::Box, x, 0.0);
        for _ in 0..200 {
            sim.world.physics.colliders.jump(hero, 300.0);
            sim.ticks(25);
            assert!(sim.is_grounded(hero) && sim.pos(hero) == vec2(x, -12.0));
        }
        assert_eq!(sim.count(Phase::Impact, hero), 200 + 1);
    }
    let mut sim = Sim::new();
    sim.map(&["    ---", "", "", "    ---", "#########"]);
    let hero = sim.standing(&Shape::Box, 20.0, 64.0);
    (0..20).for_each(|_| sim.walk(hero, 180.0));
    assert_eq!(sim.pos(hero), vec2(80.0, 52.0));
    sim.steer(hero, vec2(0.0, -600.0));
    while sim.get(hero).velocity().y < -40.0 {
        sim.ticks(1);
        assert!(!sim.is_grounded(hero));
    }
    sim.ticks(30);
    assert_eq!(sim.pos(hero), vec2(80.0, -12.0));
    sim.edit(hero).drop_ticks = 5;
    sim.ticks(60);
    assert_eq!(sim.pos(hero), vec2(80.0, 36.0));
}

#[test]
fn movers_block_and_push_by_mass() {
    let mut sim = Sim::new();
    sim.map(&["#".repeat(60)]);
    let (left, right) = (sim.hero(100.0, 0.0), sim.hero(201.0, 0.0));
    for _ in 0..60 {
        sim.steer(right, vec2(-200.0, 0.0));
        sim.walk(left, 200.0);
        assert!(sim.pos(right).x - sim.pos(left).x > HERO.x - 0.02);
    }
    assert!((sim.pos(left).x - 144.5).abs() < 0.1 && sim.count(Phase::Begin, left) == 2);

    let pushed_px = [1.0, 100.0].map(|density| {
        sim.teleport(left, vec2(100.0, -12.0));
        sim.teleport(right, vec2(120.0, -12.0));
        sim.steer(right, Vec2::ZERO);
        sim.edit(right).density = density;
        (0..60).for_each(|_| sim.walk(left, 200.0));
        sim.pos(right).x - 120.0
    });
    assert!(pushed_px[0] > 120.0 && pushed_px[1] < 2.0, "{pushed_px:?}");
}

#[test]
fn overlaps_end_by_the_shortest_way() {
    let mut sim = Sim::new();
    sim.map(&[vec!["#"; 3], vec!["########################################"; 40]].concat());
    let (sunk, cornered, buried) = (sim.hero(200.0, 48.0 + 40.0), sim.hero(20.0, 50.0), sim.hero(320.0, 360.0));
    let heap = [(); 5].map(|()| sim.hero(400.0, 48.0));
    sim.ticks(120);
    assert_eq!(
        [sunk, cornered, buried].map(|row| sim.pos(row)),
        [vec2(200.0, 36.0), vec2(22.0, 36.0), vec2(320.0, 348.0)]
    );
    let mut xs = heap.map(|row| sim.pos(row).x);
    xs.sort_by(f32::total_cmp);
    assert!(xs.windows(2).all(|pair| pair[1] - pair[0] > HERO.x - 0.1), "{xs:?}");
    assert!(heap.iter().all(|&row| sim.pos(row).y == 36.0 && sim.get(row).is_asleep));
}

#[test]
fn sleepers_wake_when_their_floor_goes() {
    let mut sim = Sim::new();
    let map = sim.map(&["###      ###"]);
    let wall = sim.body(BodyKind::Static, vec2(400.0, 8.0), Vec2::splat(16.0));
    let [over_edit, bystander, on_wall, on_top] =
        [(24.0, 0.0), (168.0, 0.0), (400.0, 0.0), (400.0, -24.0)].map(|(x, y)| sim.hero(x, y));
    sim.ticks(60);
    assert_eq!((sim.world.physics.colliders.n_asleep, sim.count(Phase::End, map)), (4, 0));
    sim.layer(map).set(IVec2::X, Cell::EMPTY);
    sim.remove(wall);
    sim.ticks(30);
    assert!([over_edit, on_wall, on_top].iter().all(|&row| sim.pos(row).y > 100.0) && sim.get(bystander).is_asleep);
    for _ in 0..10 {
        sim.teleport(map, sim.pos(map) + vec2(2.0, -1.0));
        sim.ticks(1);
    }
    assert_eq!(sim.pos(bystander), vec2(188.0, -22.0));
}

#[test]
fn a_fast_thin_platform_pushes_what_is_in_its_way() {
    let mut sim = Sim::new();
    sim.map(&["#".repeat(100)]);
    let (hero, piston) = (sim.hero(200.0, 0.0), sim.body(BodyKind::Kinematic, vec2(0.0, -12.0), vec2(2.0, 20.0)));
    sim.ticks(60);
    sim.steer(piston, vec2(3000.0, 0.0));
    sim.ticks(10);
    assert!(sim.pos(hero).abs_diff_eq(vec2(507.0, -12.0), 0.01), "{}", sim.pos(hero));
}

#[test]
fn shots_stop_at_thin_walls_and_at_each_other_at_any_speed() {
    for px_s in [600.0, 6e3, 6e5, 1e9] {
        let mut sim = Sim::new();
        sim.body(BodyKind::Static, vec2(1000.0, 0.0), vec2(2.0, 50.0));
        sim.map_of(tile_kinds(16.0), 16.0, IVec2::new(-60, 0), &["#"]);
        let shots = [(10.0, 0.0, 1.0), (-10.0, 8.0, -1.0), (-500.0, 99.0, 1.0), (500.0, 99.0, -1.0)];
        let shots = shots.map(|(x, y, sign)| sim.shot(vec2(x, y), Vec2::X * px_s * sign));
        sim.ticks(200);
        for (shot, x) in shots.into_iter().zip([997.0, -942.0, -2.0, 2.0]) {
            assert!(
                (sim.pos(shot).x - x).abs() < 0.01 && sim.count(Phase::Impact, shot) == 1,
                "{px_s}: {}",
                sim.pos(shot)
            );
        }
    }
}

#[test]
fn nothing_enters_or_leaves_a_random_cave() {
    for seed in 1..=30 {
        let (mut sim, rng) = (Sim::new(), &mut Rng::new(seed));
        let mut cell =
            |x, y| if x % 29 == 0 || y % 19 == 0 { '#' } else { "#/\\-".chars().nth(rng.below(24)).unwrap_or(' ') };
        let rows: Vec<String> = (0..20).map(|y| (0..30).map(|x| cell(x, y)).collect()).collect();
        let first = IVec2::splat([0, -15, 4000][seed as usize % 3]);
        let map = sim.map_of(tile_kinds(16.0), 16.0, first, &rows);
        let corner = first.as_vec2() * 16.0;
        let mut heroes = Vec::new();
        while heroes.len() < 9 {
            let pos = corner + vec2(between(rng, 30.0, 450.0), between(rng, 30.0, 290.0));
            let mut is_free = true;
            sim.scene()
                .visit_overlapping(sente_kernel::Aabb::around(pos, HERO), &Search::default(), |_, _| is_free = false);
            if is_free {
                heroes.push(sim.body(BodyKind::Dynamic, pos, HERO));
                sim.edit(heroes[heroes.len() - 1]).shape = SHAPES[heroes.len() % 3].clone();
            }
        }
        for tick in 0..1500 {
            for &hero in &heroes {
                let vel_px_s = match rng.below(40) {
                    0 => within(rng, -3000.0, 3000.0),
                    1..4 => within(rng, -500.0, 300.0),
                    _ => continue,
                };
                sim.steer(hero, vel_px_s);
            }
            sim.ticks(1);
            for &hero in &heroes {
                let (scene, pos) = (&sim.world, sim.pos(hero) - corner);
                assert!(
                    pos.cmpgt(Vec2::splat(16.0)).all() && pos.cmplt(vec2(464.0, 304.0)).all(),
                    "seed {seed} at {pos}"
                );
                let scene = crate::Scene {
                    colliders: &scene.physics.colliders,
                    tiles: &scene.physics.tiles,
                    maps: &scene.core.tilemaps,
                };
                let shape: Placed = scene.collider(hero).placed();
                scene.visit_tiles(&mut crate::broad::Corridor::still(shape.bounds), &mut |_, tile| {
                    let gap = shape.gap(&tile.placed);
                    assert!(
                        tile.row == map && (tile.is_one_way() || gap.px > -0.1),
                        "seed {seed}, tick {tick}: {hero:?} {gap:?}"
                    );
                });
            }
        }
    }
}
