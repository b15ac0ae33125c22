use fearless_simd::Level;
use glam::Vec2;
use sente_jobs::Jobs;
use sente_kernel::clock::TICK_S;
use sente_kernel::nodes::{Figure, Motion, Property};
use sente_kernel::random::Rng;
use sente_kernel::{Aabb, Code, Color, Pose, Row};

use super::*;
use crate::testing::Scene;
use crate::{Backend, Instance};

fn emission(amount: u32, spec: Spec) -> Emission {
    let mut emission = Emission { spec, ..Emission::default() };
    emission.schedule.amount = amount;
    emission
}

fn one_shot(amount: u32, spec: Spec) -> Emission {
    let mut emission = emission(amount, spec);
    emission.schedule.is_one_shot = true;
    emission
}

/// Uses every option.
fn busy() -> Emission {
    let spec = Spec {
        max_particles: 4096,
        zone: Zone::Disc { radius_px: 20.0, inner_px: 5.0 },
        radial_px_s2: Span(-40.0, 9.0),
        tangential_px_s2: Span(0.0, 70.0),
        turbulence_px_s2: 30.0,
        stretch_s: Some(0.05),
        palette: vec![Color::WHITE, Color::hex(0x00ffff)],
        hue_variation_deg: 20.0,
        lifetime_s: Span(0.1, 0.7),
        speed_px_s: Span(10.0, 200.0),
        heading_rad: Span(-3.0, 3.0),
        gravity_px_s2: Vec2::new(3.0, 90.0),
        damping_per_s: 1.5,
        angle_rad: Span(0.0, 6.0),
        spin_rad_s: Span(-2.0, 2.0),
        size_px: Span(4.0, 9.0),
        end_size_px: Some(Span(0.0, 2.0)),
        color_ramp: vec![(1.0, Color::hex(0xff0000)), (0.0, Color::WHITE)],
        alpha_ramp: vec![(0.5, 1.0), (1.0, 0.0)],
        ..Spec::default()
    };
    let on_death = Some(Aftermath { spec: spec.clone(), amount: 1, sprite: None, blend: None });
    Emission { on_death, ..emission(3001, spec) }
}

fn add(scene: &mut Scene, pos: [f32; 2], emission: Emission) -> Row {
    let row = scene.spawn(Figure::Particles, pos, [0.0; 2], Color::WHITE);
    scene.world.stage.particles.insert(row, scene.world.core.nodes.slots.uid(row), emission).unwrap();
    row
}

fn blind() -> Scene {
    Scene::on(Backend::None, 400, 400)
}

fn emitter(scene: &mut Scene, row: Row) -> &mut Emitter {
    scene.world.stage.particles.get_mut(row).unwrap()
}

fn particle(scene: &Scene, row: Row, index: usize) -> Particle {
    scene.world.stage.particles.get(row).unwrap().particle(index, &scene.world.core.nodes.pose(row)).unwrap()
}

fn quads_at(level: Level, scene: &Scene, row: Row) -> Vec<Instance> {
    let mut quads = Vec::new();
    scene.world.stage.particles.get(row).unwrap().paint(level, &mut |block| quads.extend_from_slice(block));
    quads
}

fn state(scene: &Scene) -> Vec<u8> {
    postcard::to_stdvec(&scene.world.stage.particles).unwrap()
}

#[test]
fn every_simd_level_gives_the_bits_of_the_portable_path() {
    let levels = sente_jobs::simd::all_levels();
    let run = |level| {
        let mut scene = blind();
        let row = add(&mut scene, [200.0, 200.0], busy());
        let crate::testing::World { core, stage, .. } = &mut scene.world;
        core.clock.begin_frame(TICK_S * 0.4);
        for _ in 0..70 {
            let fields = &[Field { pos: Vec2::splat(150.0), radius_px: 200.0, strength_px_s2: 300.0, swirl: 0.5 }];
            let around = super::Scene { slots: &core.nodes.slots, transforms: &core.nodes.transforms, fields };
            stage.particles.step(&scene.jobs, level, &around, |_| true);
        }
        stage.particles.pick_brushes(&Moment::new(core, &stage.accents, &stage.settings), &core.clock);
        let quads = bytemuck::cast_slice::<_, u8>(&quads_at(level, &scene, row)).to_vec();
        (state(&scene), quads)
    };
    let portable = run(Level::fallback());
    assert!(portable.1.len() > 4000 * size_of::<Instance>());
    levels.into_iter().for_each(|level| assert!(run(level) == portable, "{level:?}"));
}

#[test]
fn workers_frames_and_a_restore_change_nothing() {
    let run = |jobs, fps: u32, restores: bool| {
        let mut scene = Scene::on(Backend::None, 400, 400);
        scene.jobs = jobs;
        (0..12).for_each(|nth| _ = add(&mut scene, [nth as f32 * 60.0, 200.0], busy()));
        for frame in 0..fps {
            scene.advance(1.0 / f64::from(fps), |_| {});
            scene.draw().unwrap();
            if restores && frame == fps / 2 {
                scene.world.stage.particles = postcard::from_bytes(&state(&scene)).unwrap();
            }
        }
        state(&scene)
    };
    assert!(run(Jobs::serial(), 30, false) == run(Jobs::new(3).unwrap(), 144, true));
}

#[test]
fn a_stream_holds_its_amount_and_stays_in_birth_order() {
    let mut scene = blind();
    let row = add(&mut scene, [0.0; 2], emission(100, Spec { lifetime_s: Span(0.2, 0.8), ..Spec::default() }));
    scene.tick(60);
    for _ in 0..120 {
        scene.tick(1);
        let count = emitter(&mut scene, row).count();
        assert!((85..=100).contains(&count), "{count}");
        assert!((0..count).map(|index| -particle(&scene, row, index).age_s).is_sorted());
    }
    emitter(&mut scene, row).set_emitting(false);
    scene.tick(49);
    assert_eq!(scene.world.stage.particles.n_live(), 0);
}

#[test]
fn damping_is_exponential_and_gravity_ignores_the_turn_of_the_emitter() {
    let mut scene = blind();
    let spec = Spec { lifetime_s: Span::exactly(5.0), ..Spec::default() };
    let damped = add(&mut scene, [0.0; 2], one_shot(1, Spec { damping_per_s: 2.0, ..spec.clone() }));
    let falling = add(&mut scene, [0.0; 2], one_shot(1, Spec { gravity_px_s2: Vec2::Y * 50.0, ..spec }));
    scene.world.core.nodes.set(falling, Property::Angle, std::f64::consts::PI, Motion::Teleport);
    scene.tick(61);
    assert!((particle(&scene, damped, 0).velocity_px_s.x - 100.0 * (-2f32).exp()).abs() < 0.01);
    assert!(particle(&scene, falling, 0).velocity_px_s.abs_diff_eq(Vec2::new(-100.0, 50.0), 0.01));
}

#[test]
fn frames_between_ticks_advance_evenly() {
    let mut scene = blind();
    let row = add(&mut scene, [50.0, 50.0], one_shot(1, Spec { speed_px_s: Span::exactly(120.0), ..Spec::default() }));
    scene.tick(3);
    let mut next_x = || {
        scene.advance(1.0 / 144.0, |_| {});
        scene.draw().unwrap();
        quads_at(sente_jobs::simd::level(), &scene, row)[0].center.x
    };
    let xs: Vec<f32> = (0..50).map(|_| next_x()).collect();
    assert!(xs.windows(2).all(|pair| (pair[1] - pair[0] - 120.0 / 144.0).abs() < 0.01), "{xs:?}");
}

#[test]
fn an_emitter_is_culled_by_where_its_particles_are() {
    let mut scene = blind();
    let spec = Spec { speed_px_s: Span::exactly(600.0), ..Spec::default() };
    let row = add(&mut scene, [-300.0, 50.0], one_shot(5, spec));
    for n_quads in [0, 5] {
        scene.tick(20);
        scene.draw().unwrap();
        assert_eq!(
            (quads_at(sente_jobs::simd::level(), &scene, row).len(), emitter(&mut scene, row).count()),
            (n_quads, 5)
        );
    }
}

#[test]
fn a_particle_is_round_and_takes_its_ramps() {
    let mut scene = Scene::new(100, 100);
    let spec = Spec {
        speed_px_s: Span::exactly(0.0),
        size_ramp: vec![(0.0, 40.0), (1.0, 120.0)],
        color_ramp: vec![(0.0, Color::hex(0xff0000)), (1.0, Color::hex(0x0000ff))],
        ..Spec::default()
    };
    add(&mut scene, [50.5, 50.5], one_shot(1, spec));
    scene.tick(31);
    let picture = scene.picture();
    picture.assert_near(50, 50, 0x800080);
    assert_ne!(picture.at(82, 50), Color::hex(0));
    assert_eq!(picture.at(82, 82), Color::hex(0));
}

#[test]
fn queries_agree_with_looking_at_every_particle() {
    let (mut scene, mut rng) = (blind(), Rng::new(5));
    let row = add(&mut scene, [30.0, -20.0], busy());
    scene.world.core.nodes.set(row, Property::Angle, 0.7, Motion::Teleport);
    scene.world.core.nodes.set(row, Property::ScaleX, -2.0, Motion::Teleport);
    scene.tick(25);
    let pose = scene.world.core.nodes.pose(row);
    let emitter = emitter(&mut scene, row);
    let all: Vec<_> = (0..emitter.count()).map(|index| emitter.particle(index, &pose).unwrap()).collect();
    let mut n_found = 0;
    for _ in 0..200 {
        let [from, to] = [(); 2].map(|()| Vec2::new(rng.range(-200.0, 200.0) as f32, rng.range(-200.0, 200.0) as f32));
        let expected = all.iter().filter(|one| one.pos.distance(from) <= 9.0 + one.size_px / 2.0).count();
        assert_eq!(
            emitter.touching(pose, Region { core: Aabb::spanning(from, from), margin_px: 9.0 }).count(),
            expected
        );
        n_found += expected;
        if let Some(RayHit { particle, fraction, .. }) = emitter.raycast(pose, from, to) {
            assert!(from.lerp(to, fraction).distance(particle.pos) <= particle.size_px / 2.0 + 0.01);
            let just_before = from.lerp(to, fraction - 0.001);
            assert!(fraction < 0.001 || all.iter().all(|one| one.pos.distance(just_before) > one.size_px / 2.0));
        }
    }
    assert!(n_found > 1000);
}

#[test]
fn extreme_options_neither_panic_nor_pass_the_cap() {
    let (mut scene, mut rng) = (blind(), Rng::new(9));
    let mut value = || [0.0, -1.0, 1e-30, 1e9, -1e9, 0.5][rng.below(6)];
    for _ in 0..100 {
        let mut span = || Span(value(), value());
        let [lifetime_s, speed_px_s, size_px, spin_rad_s, Span(a, b)] = [(); 5].map(|()| span());
        let (size_ramp, gravity_px_s2) = (vec![(a, b), (a, a)], Vec2::new(a, b));
        let spec = Spec { lifetime_s, speed_px_s, size_px, spin_rad_s, size_ramp, gravity_px_s2, ..Spec::default() };
        let on_death = Some(Aftermath { spec: spec.clone(), amount: u32::MAX, sprite: None, blend: None });
        let row =
            add(&mut scene, [a, b], Emission { on_death, ..emission(u32::MAX, Spec { damping_per_s: a, ..spec }) });
        scene.world.core.nodes.set(row, Property::Scale, value().into(), Motion::Teleport);
        scene.world.stage.particles.burst(row, usize::MAX, &Pose::IDENTITY);
    }
    for _ in 0..10 {
        scene.tick(1);
        scene.draw().unwrap();
    }
    assert!((1..=100 * 512).contains(&scene.world.stage.particles.n_live()));
}

#[test]
fn capacity_is_limited_and_comes_back() {
    let mut particles = Particles::default();
    let large = || emission(1, Spec { max_particles: MAX_PER_EMITTER, ..Spec::default() });
    (0..1024).for_each(|row| _ = particles.insert(Row(row), 1, large()).unwrap());
    assert_eq!(particles.insert(Row(1024), 1, large()).err().unwrap().code, Code::Limit);
    particles.remove_node(Row(3));
    assert!(particles.insert(Row(1024), 1, large()).is_ok());
}
