use glam::{IVec2, Vec2, vec2};
use sente_kernel::Row;
use sente_kernel::tiles::Cell;

use super::Sim;
use crate::{BodyKind, Phase};

impl Sim {
    fn sensor(&mut self, pos: Vec2, size: Vec2) -> Row {
        let row = self.body(BodyKind::Static, pos, size);
        self.edit(row).is_sensor = true;
        row
    }
}

#[test]
fn removed_parties_leave() {
    let mut sim = Sim::new();
    sim.map(&["##########"]);
    let sensor = sim.sensor(vec2(80.0, -20.0), vec2(160.0, 60.0));
    let bodies = [20.0, 60.0, 100.0].map(|x| sim.hero(x, 0.0));
    for (n_ticks, row) in [(1, bodies[0]), (10, bodies[1]), (60, sensor)] {
        sim.ticks(n_ticks);
        sim.remove(row);
    }
    sim.ticks(5);
    let seen: Vec<_> =
        sim.events.iter().filter(|event| event.is_sensor).map(|event| (event.phase, event.rows)).collect();
    assert_eq!(seen, [Phase::Begin, Phase::End].map(|phase| bodies.map(|body| (phase, [body, sensor]))).concat());
}

#[test]
fn a_fast_shot_crosses_a_thin_sensor_once() {
    for (offset, is_sensor, has_wall) in (0..400).map(|index| (index % 100, index / 100 % 2 == 1, index >= 200)) {
        let mut sim = Sim::new();
        let sensor = sim.sensor(vec2(300.0, 0.0), vec2(2.0, 50.0));
        if has_wall {
            sim.body(BodyKind::Static, vec2(298.0, 0.0), vec2(2.0, 50.0));
        }
        let shot = sim.shot(vec2(offset as f32, 0.0), vec2(6000.0, 0.0));
        sim.edit(shot).is_sensor = is_sensor;
        sim.ticks(8);
        assert_eq!(
            [Phase::Begin, Phase::End].map(|phase| sim.count(phase, sensor)),
            [usize::from(!has_wall); 2],
            "{offset}"
        );
    }
}

#[test]
fn a_piercing_shot_meets_things_in_the_order_of_its_flight() {
    let mut sim = Sim::new();
    let [far, near] = [80.0, 30.0].map(|x| sim.hero(x, 12.0));
    let shot = sim.shot(Vec2::ZERO, vec2(6000.0, 0.0));
    sim.edit(shot).is_sensor = true;
    sim.ticks(1);
    let met: Vec<Row> =
        sim.events.iter().filter(|event| event.phase == Phase::Begin).map(|event| event.rows[0]).collect();
    assert_eq!((met, sim.pos(shot).x), (vec![near, far], 100.0));
}

#[test]
fn a_stretch_of_sensor_tiles_is_one_visit_and_follows_edits() {
    let mut sim = Sim::new();
    let map = sim.map(&["   ~~~~", "################"]);
    let hero = sim.hero(10.0, 16.0);
    let phases =
        |sim: &Sim| sim.events.iter().filter(|event| event.is_sensor).map(|event| event.phase).collect::<Vec<_>>();
    (0..60).for_each(|_| sim.walk(hero, 180.0));
    sim.walk(hero, 0.0);
    sim.ticks(60);
    assert!(phases(&sim) == [Phase::Begin, Phase::End] && sim.get(hero).is_asleep);
    for cell in [Cell(5 | Cell::SOLID), Cell::EMPTY] {
        sim.layer(map).set(IVec2::new(11, 0), cell);
        sim.ticks(3);
    }
    assert_eq!(phases(&sim), [Phase::Begin, Phase::End].repeat(2));
}
