//! Rigid bodies: restores, workers, seams on random ground, and extreme values.

use glam::{IVec2, Vec2, vec2};
use sente_jobs::Jobs;
use sente_kernel::Row;
use sente_kernel::random::Rng;
use sente_kernel::tiles::Cell;
use sente_persist::{restore, snapshot, state_hash};

use super::{Sim, World, between, within};
use crate::{BodyKind, Contact, JointKind, JointOptions, Motor, Phase, Search, Shape};

const MAP: Row = Row(0);

impl Sim {
    fn prop(&mut self, pos: Vec2, size: Vec2) -> Row {
        let row = self.body(BodyKind::Dynamic, pos, size);
        (self.edit(row).is_prop, self.edit(row).can_spin) = (true, true);
        row
    }

    fn join(&mut self, rows: [Row; 2], kind: JointKind) {
        let anchors = rows.map(|row| self.pos(if matches!(kind, JointKind::Distance { .. }) { row } else { rows[0] }));
        let options = JointOptions { kind, anchors, collides: false };
        self.world.physics.add_joint(&mut self.world.core.nodes, rows, options).unwrap();
    }

    fn copy(&self) -> Self {
        Self::of(restore::<World>(&snapshot(&self.world)).unwrap())
    }
}

fn any_joint(rng: &mut Rng) -> JointKind {
    let motor = Some(Motor { rad_s: 3.0, max_torque_n_m: 50.0 });
    [
        JointKind::Weld,
        JointKind::Distance { length_px: None },
        JointKind::Revolute { limits_rad: Some([-0.5, 0.5]), motor: None },
        JointKind::Revolute { limits_rad: None, motor },
    ][rng.below(4)]
}

fn any_shape(rng: &mut Rng) -> Shape {
    let wedge = Shape::polygon(&[vec2(-9.0, 6.0), vec2(0.0, -9.0), vec2(9.0, 6.0)]).unwrap();
    [Shape::Box, Shape::Box, Shape::Circle, Shape::Capsule { radius: None }, wedge][rng.below(5)].clone()
}

/// A closed room with a floor at `16 * (height - 2)`.
fn room(sim: &mut Sim, [width, height]: [i32; 2], mut inside: impl FnMut(i32, i32) -> char) {
    let mut cell = |x, y| if x < 2 || x >= width - 2 || y < 2 || y >= height - 2 { '#' } else { inside(x, y) };
    sim.map(&(0..height).map(|y| (0..width).map(|x| cell(x, y)).collect::<String>()).collect::<Vec<_>>());
}

#[test]
fn twenty_touching_bodies_go_on_exactly_after_a_restore() {
    let mut sim = Sim::new();
    room(&mut sim, [12, 30], |_, _| ' ');
    let rows: Vec<Row> = (0..20u8)
        .map(|index| {
            sim.prop(
                vec2(50.0 + f32::from(index % 4) * 27.0 + f32::from(index), 400.0 - f32::from(index / 4) * 30.0),
                Vec2::splat(24.0),
            )
        })
        .collect();
    let play = |sim: &mut Sim, tick: usize| {
        if tick % 170 == 89 {
            sim.world.physics.colliders.add_velocity(rows[tick % 20], vec2(150.0, -700.0));
        }
        sim.ticks(1);
        state_hash(&sim.world)
    };
    (0..90).for_each(|tick| _ = play(&mut sim, tick));
    let is_touching = |&row: &Row| sim.count(Phase::Begin, row) > sim.count(Phase::End, row);
    assert!(rows.iter().all(is_touching));
    let (mut restored, mut has_slept) = (sim.copy(), false);
    for tick in 90..3600 {
        assert_eq!(play(&mut sim, tick), play(&mut restored, tick), "tick {tick}");
        has_slept |= sim.world.physics.colliders.n_asleep == 20;
    }
    assert!(has_slept);
}

const N_YARD: usize = 240;

fn yard() -> Sim {
    let (mut sim, rng) = (Sim::new(), &mut Rng::new(3));
    room(&mut sim, [160, 20], |_, y| if y % 5 == 2 { "#/\\--".chars().nth(rng.below(14)).unwrap_or(' ') } else { ' ' });
    for index in 0..N_YARD {
        let pos = vec2(between(rng, 60.0, 2500.0), [68.0, 148.0, 228.0][rng.below(3)]);
        let row = match index % 12 {
            0 | 1 => sim.hero(pos.x, pos.y),
            2 => sim.shot(pos, within(rng, -900.0, 900.0)),
            3 => sim.body([BodyKind::Static, BodyKind::Kinematic][rng.below(2)], pos, within(rng, 8.0, 40.0)),
            _ => sim.prop(pos, within(rng, 8.0, 26.0)),
        };
        (sim.edit(row).shape, sim.edit(row).filter.group) = (any_shape(rng), [0, 0, 0, 1, -1][rng.below(5)]);
        if index % 12 == 5 {
            sim.teleport(row, sim.pos(Row(row.0 - 1)) + 14.0);
            sim.join([Row(row.0 - 1), row], any_joint(rng));
        }
    }
    sim
}

fn play(sim: &mut Sim, tick: u32, asks: bool) -> (u64, Vec<Contact>) {
    let rng = &mut Rng::new(tick + 1);
    let row = Row(1 + rng.below(N_YARD) as u32);
    match rng.below(20) {
        _ if !sim.world.core.nodes.slots.is_live(row) => {}
        0 => sim.remove(row),
        1 => sim.teleport(row, vec2(between(rng, 60.0, 2500.0), 60.0)),
        2 => sim.turn(row, between(rng, 0.0, 3.0)),
        3 => sim.layer(MAP).set(IVec2::new(2 + rng.below(156) as i32, 17), Cell(1 | Cell::SOLID)),
        4 => sim.world.physics.set_enabled(row, rng.below(2) == 0),
        5 => sim.world.physics.freeze(&mut sim.world.core.nodes, &sim.jobs, row),
        6 => sim.edit(row).restitution = [0.0, 0.5][rng.below(2)],
        7 => sim.edit(row).hitbox = Some(within(rng, 8.0, 26.0)),
        8 => _ = sim.world.physics.destroy_joint(rng.below(60) as u32),
        9 if tick > 300 => sim.teleport(MAP, sim.pos(MAP) + within(rng, -2.0, 2.0)),
        _ => sim.steer(row, within(rng, -300.0, 300.0)),
    }
    if asks {
        sim.scene().raycast(Vec2::ZERO, Vec2::splat(500.0), &Search::default());
    }
    sim.ticks(1);
    (state_hash(&sim.world), std::mem::take(&mut sim.events))
}

#[test]
fn workers_queries_and_restores_change_nothing_in_a_busy_yard() {
    let (mut plain, mut busy, mut restored) = (yard(), yard(), yard());
    busy.jobs = Jobs::new(3).unwrap();
    let (mut n_open, mut most_asleep) = (0, 0);
    let balance = |events: &[Contact]| {
        events
            .iter()
            .map(|event| i32::from(event.phase == Phase::Begin) - i32::from(event.phase == Phase::End))
            .sum::<i32>()
    };
    for tick in 0..500 {
        if tick % 37 == 0 {
            restored = plain.copy();
        }
        let expected = play(&mut plain, tick, false);
        assert!(play(&mut busy, tick, true) == expected, "workers or queries showed on tick {tick}");
        assert!(play(&mut restored, tick, false) == expected, "the restore showed on tick {tick}");
        (n_open, most_asleep) =
            (n_open + balance(&expected.1), most_asleep.max(plain.world.physics.colliders.n_asleep));
    }
    assert!(n_open > 100 && most_asleep > 50, "{n_open} contacts, {most_asleep} asleep");
    (0..=N_YARD as u32).for_each(|row| plain.remove(Row(row)));
    plain.ticks(1);
    assert_eq!(n_open + balance(&plain.events), 0, "every contact ends once");
    let stats = plain.world.physics.stats();
    assert_eq!((stats.rigid, stats.joints, stats.solver_shapes), (0, 0, 0));
}

#[test]
fn nothing_bumps_on_the_seams_of_a_floor() {
    let rng = &mut Rng::new(5);
    for round in 0..60 {
        let mut sim = Sim::new();
        match round % 3 {
            // What lies under the surface keeps its tiles from merging.
            0 => _ = sim.map(&[(0..400).map(|x| if x % 3 == 0 { '-' } else { '#' }).collect::<String>()]),
            1 => _ = sim.map(&["#".repeat(400), "# ##/".repeat(80)]),
            _ => (0..300u16)
                .for_each(|x| _ = sim.body(BodyKind::Static, vec2(f32::from(x) * 21.0, 8.0), vec2(21.0, 16.0))),
        }
        let (size, px_s) = (within(rng, 6.0, 40.0), between(rng, 20.0, 1500.0) * [1.0, -1.0][rng.below(2)]);
        let shape = [Shape::Box, Shape::Circle][rng.below(2)].clone();
        let height = if shape == Shape::Box { size.y } else { size.min_element() } / 2.0;
        let row = sim.prop(vec2(3200.0, -height), size);
        (sim.edit(row).shape, sim.edit(row).friction) = (shape, 0.0);
        sim.ticks(5);
        sim.steer(row, vec2(px_s, 0.0));
        for tick in 1..=120u8 {
            sim.ticks(1);
            let off = sim.pos(row) - vec2(3200.0 + px_s * f32::from(tick) / 60.0, -height);
            assert!(
                off.x.abs() < 1.0 && off.y.abs() < 0.3,
                "round {round}, tick {tick}: {size} at {px_s} is off by {off}"
            );
        }
    }
}

#[test]
fn no_speed_takes_a_body_out_of_a_room() {
    (11..19).for_each(throw_bodies_about);
}

fn throw_bodies_about(seed: u32) {
    let (mut sim, rng) = (Sim::new(), &mut Rng::new(seed));
    room(&mut sim, [40, 30], |_, y| if y > 8 { "#/\\-".chars().nth(rng.below(60)).unwrap_or(' ') } else { ' ' });
    let rows =
        [(); 30].map(|()| sim.prop(vec2(between(rng, 60.0, 580.0), between(rng, 60.0, 110.0)), within(rng, 3.0, 24.0)));
    rows.iter().for_each(|&row| sim.edit(row).shape = any_shape(rng));
    for tick in 0..1500 {
        sim.steer(rows[rng.below(30)], within(rng, -1.0, 1.0) * [500.0, 5000.0, 100_000.0][rng.below(3)]);
        sim.ticks(1);
        for pos in rows.map(|row| sim.pos(row)) {
            let is_inside = pos.cmpgt(Vec2::splat(24.0)).all() && pos.cmplt(vec2(616.0, 456.0)).all();
            assert!(is_inside, "{pos} on tick {tick} of seed {seed}");
        }
    }
}

#[test]
fn the_mirror_forgets_the_ground_that_a_body_has_left() {
    let mut sim = Sim::new();
    sim.map(&["#".repeat(8000)]);
    let row = sim.prop(vec2(50.0, -10.0), Vec2::splat(20.0));
    sim.edit(row).friction = 0.0;
    sim.steer(row, vec2(3000.0, 0.0));
    for _ in 0..2400 {
        let from = sim.pos(row);
        sim.ticks(1);
        assert!(sim.pos(row).abs_diff_eq(vec2(from.x + 50.0, -10.0), 0.3), "from {from} to {}", sim.pos(row));
    }
    assert!(sim.world.physics.stats().solver_shapes < 80);
}

#[test]
fn a_heap_on_one_spot_enters_the_solver_by_turns() {
    let mut sim = Sim::new();
    (0..3000).for_each(|_| _ = sim.prop(Vec2::ZERO, Vec2::splat(20.0)));
    sim.ticks(1);
    assert_eq!(sim.world.physics.stats().solver_shapes, 32);
    sim.ticks(60);
    assert!((64..1500).contains(&sim.world.physics.stats().solver_shapes));
}

#[test]
fn extreme_values_stay_finite_in_the_solver() {
    let rng = &mut Rng::new(9);
    let extreme = |rng: &mut Rng| [0.0, 1e-30, 1e-3, 1.0, 40.0, 1e5, 1e9][rng.below(7)] * [1.0, -1.0][rng.below(2)];
    let pair = |rng: &mut Rng| vec2(extreme(rng), extreme(rng));
    for _ in 0..150 {
        let mut sim = Sim::new();
        let map = sim.map(&["#/\\-~", "#####"]);
        let nodes = &mut sim.world.core.nodes;
        nodes.transforms.set_scale(&nodes.tree, map, pair(rng));
        sim.world.physics.set_gravity(crate::Gravity { px_s2: pair(rng), is_paused: false });
        let rows = [(); 16].map(|()| {
            let kind = [BodyKind::Dynamic, BodyKind::Dynamic, BodyKind::Kinematic][rng.below(3)];
            let row = sim.body(kind, pair(rng), pair(rng).abs());
            sim.turn(row, extreme(rng));
            sim.steer(row, pair(rng));
            let body = sim.edit(row);
            (body.shape, body.spin_rad_s) = (any_shape(rng), extreme(rng));
            [body.density, body.friction, body.restitution] = [(); 3].map(|()| f32::abs(extreme(rng)));
            [body.is_bullet, body.is_sensor, body.can_spin] = [(); 3].map(|()| rng.below(3) == 0);
            row
        });
        (0..4).for_each(|_| sim.join([rows[rng.below(16)], rows[rng.below(16)]], any_joint(rng)));
        for _ in 0..20 {
            sim.ticks(1);
            for row in rows {
                let angle = sim.world.core.nodes.pose(row).angle;
                assert!((sim.pos(row) + sim.get(row).velocity() + sim.get(row).spin_rad_s + angle).is_finite());
            }
        }
        assert!(
            sim.events.iter().filter_map(|event| event.surface).all(|(point, normal)| (point + normal).is_finite())
        );
    }
}
