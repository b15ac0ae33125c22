//! Determinism, restores and extreme values.

use glam::{IVec2, Vec2, vec2};
use sente_jobs::Jobs;
use sente_kernel::Row;
use sente_kernel::random::Rng;
use sente_kernel::tiles::Cell;
use sente_persist::{restore, snapshot, state_hash};

use super::{Sim, World, between, within};
use crate::{BodyKind, Phase, Search, Shape};

const MAP: Row = Row(0);

fn crowd() -> Sim {
    let (mut sim, rng) = (Sim::new(), &mut Rng::new(7));
    let mut cell =
        |x, y| if x % 199 == 0 || y % 8 == 0 { '#' } else { "#/\\-~".chars().nth(rng.below(150)).unwrap_or(' ') };
    sim.map(&(0..41).map(|y| (0..200).map(|x| cell(x, y)).collect::<String>()).collect::<Vec<_>>());
    for index in 0..1200 {
        let pos = vec2(between(rng, 40.0, 3100.0), between(rng, 40.0, 600.0));
        let row = match index % 12 {
            0..5 => sim.hero(pos.x, pos.y),
            5..9 => sim.shot(pos, within(rng, -900.0, 900.0)),
            kind => sim.body([BodyKind::Static, BodyKind::Kinematic][kind % 2], pos, within(rng, 8.0, 40.0)),
        };
        let collider = sim.edit(row);
        (collider.is_sensor, collider.is_zone, collider.reports_stay) =
            (index % 12 == 10 || index % 17 == 0, index % 31 == 0, index % 7 == 0);
        collider.shape = if index % 5 == 0 { Shape::Circle } else { Shape::Box };
    }
    sim
}

/// One tick of a busy game. Queries must leave no trace.
fn play(sim: &mut Sim, tick: u32, asks: bool) -> (u64, Vec<crate::Contact>) {
    let rng = &mut Rng::new(tick + 1);
    for _ in 0..12 {
        let row = Row(1 + rng.below(1200) as u32);
        match rng.below(40) {
            _ if !sim.world.core.nodes.slots.is_live(row) => {}
            0 => sim.remove(row),
            1..8 => sim.teleport(row, sim.pos(row) + within(rng, -40.0, 40.0)),
            8 => sim.turn(row, between(rng, 0.0, 3.0)),
            9 => sim.layer(MAP).set(IVec2::new(1 + rng.below(198) as i32, 8), Cell::EMPTY),
            _ => sim.steer(row, within(rng, -90.0, 90.0)),
        }
        if asks {
            sim.scene().raycast(Vec2::ZERO, Vec2::splat(500.0), &Search::default());
        }
    }
    sim.ticks(1);
    sim.world.physics.contacts.zones.decide(tick.into());
    (state_hash(&sim.world), std::mem::take(&mut sim.events))
}

#[test]
fn workers_queries_and_restores_change_nothing() {
    let (mut plain, mut busy) = (crowd(), crowd());
    busy.jobs = Jobs::new(4).unwrap();
    let (mut restored, mut n_begun, mut n_ended) = (crowd(), 0, 0);
    for tick in 0..400 {
        if tick % 45 == 0 {
            restored = Sim::of(restore::<World>(&snapshot(&plain.world)).unwrap());
        }
        let expected = play(&mut plain, tick, false);
        assert!(play(&mut busy, tick, true) == expected, "workers or queries showed on tick {tick}");
        assert!(play(&mut restored, tick, false) == expected, "the restore showed on tick {tick}");
        n_begun += expected.1.iter().filter(|event| event.phase == Phase::Begin).count();
        n_ended += expected.1.iter().filter(|event| event.phase == Phase::End).count();
    }
    assert!(n_begun > 2000 && plain.world.physics.colliders.n_asleep > 50);
    (0..=1200).for_each(|row| plain.remove(Row(row)));
    plain.ticks(1);
    assert_eq!(n_begun, n_ended + plain.events.len(), "every contact ends once");
}

#[test]
fn extreme_values_stay_finite() {
    let rng = &mut Rng::new(9);
    let extreme = |rng: &mut Rng| [0.0, 1e-30, 1e-3, 1.0, 40.0, 1e5, 1e9][rng.below(7)] * [1.0, -1.0][rng.below(2)];
    let pair = |rng: &mut Rng| vec2(extreme(rng), extreme(rng));
    for _ in 0..60 {
        let mut sim = Sim::new();
        let map = sim.map(&["#/\\-~", "#####"]);
        let nodes = &mut sim.world.core.nodes;
        nodes.transforms.set_scale(&nodes.tree, map, pair(rng));
        sim.world.physics.set_gravity(crate::Gravity { px_s2: pair(rng), is_paused: false });
        let rows = [(); 24].map(|()| {
            let kind = [BodyKind::Dynamic, BodyKind::Dynamic, BodyKind::Kinematic][rng.below(3)];
            let row = sim.body(kind, pair(rng), pair(rng).abs());
            sim.turn(row, extreme(rng));
            sim.steer(row, pair(rng));
            let body = sim.edit(row);
            body.shape = [Shape::Box, Shape::Circle, Shape::Capsule { radius: None }][rng.below(3)].clone();
            [body.density, body.friction, body.restitution] = [(); 3].map(|()| f32::abs(extreme(rng)));
            [body.is_bullet, body.is_sensor, body.is_zone] = [(); 3].map(|()| rng.below(4) == 0);
            row
        });
        for _ in 0..20 {
            sim.ticks(1);
            let hit = sim.scene().raycast(pair(rng), pair(rng), &Search::default());
            assert!(hit.is_none_or(|hit| hit.point.is_finite() && hit.normal.is_finite()), "{hit:?}");
            assert!(rows.iter().all(|&row| sim.pos(row).is_finite() && sim.get(row).velocity().is_finite()));
        }
        assert!(
            sim.events.iter().filter_map(|event| event.surface).all(|(point, normal)| (point + normal).is_finite())
        );
    }
}
