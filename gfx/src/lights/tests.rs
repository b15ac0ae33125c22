use glam::{IVec2, Vec2};
use sente_jobs::Jobs;
use sente_kernel::nodes::{Blend, Figure, Motion, Property};
use sente_kernel::random::Rng;
use sente_kernel::tiles::{Cell, TileKind, TileLayer, TileMap};
use sente_kernel::{Aabb, Color, Row};

use super::edge_tree::{EDGES_PER_LEAF, Edge, EdgeTree};
use super::horizon::{Horizon, Segment};
use super::*;
use crate::Backend;
use crate::testing::{Picture, Scene, World};

const BLOCK: Cell = Cell(Cell::SOLID | 1);
/// The triangle (0, 16) (16, 8) (16, 16).
const SLOPE: Cell = Cell(Cell::SOLID | 2);

/// White under full darkness, so a pixel shows how much light reaches it.
fn dark_room() -> Scene {
    let mut scene = Scene::new(200, 200);
    scene.world.stage.settings.clear_color = Color::WHITE;
    scene.world.stage.lights.ambient = Some(Ambient { level: 1.0, color: Color::hex(0) });
    scene
}

fn add_light(scene: &mut Scene, pos: [f32; 2], radius_px: f32, light: Light) -> Row {
    let row = scene.spawn(Figure::Light, pos, [96.0, 8.0], Color::WHITE);
    scene.world.core.nodes.looks.radius[row] = radius_px;
    scene.world.stage.lights.sources.insert(row, light);
    row
}

fn shadowed() -> Light {
    Light { casts_shadows: true, ..Light::default() }
}

fn block(x: f32, y: f32, w: f32, h: f32) -> Occluder {
    Shape::Box(Aabb { min: Vec2::new(x, y), max: Vec2::new(x + w, y + h) }).into()
}

/// Cell (0, 0) lies at the world's origin.
fn add_map(scene: &mut Scene, size: [i32; 2], cell_at: impl Fn(i32, i32) -> Cell) -> Row {
    let (tile_px, cells) = (Vec2::splat(16.0), [IVec2::ZERO, size.into()]);
    let mut layer = TileLayer::new(cells).unwrap();
    layer.n_kinds = 3;
    (0..size[0]).for_each(|x| (0..size[1]).for_each(|y| layer.set(IVec2::new(x, y), cell_at(x, y))));
    let full = TileKind::full(tile_px);
    let triangle = [[0.0, 16.0], [16.0, 8.0], [16.0, 16.0]].map(Vec2::from).into_iter().collect();
    let kinds = vec![full.clone(), full.clone(), TileKind { outlines: vec![triangle], ..full }];
    let map = TileMap { kinds, layers: vec![layer], occludes: true, ..TileMap::new(tile_px, cells) };
    let row = scene.spawn(Figure::TileMap, map.bounds_px().center().into(), [0.0; 2], Color::WHITE);
    scene.world.core.tilemaps.insert(row, map);
    row
}

fn tile_edges(scene: &mut Scene) -> Vec<[[f32; 2]; 2]> {
    scene.draw().unwrap();
    let mut found = Vec::new();
    let everywhere = Aabb::around(Vec2::ZERO, Vec2::splat(1e4));
    scene.world.stage.lights.tiles.near(
        &everywhere,
        |_| true,
        |tree, _, _| {
            for leaf in tree.leaves() {
                let edges =
                    (0..EDGES_PER_LEAF).map(|lane| [[0, 1], [2, 3]].map(|end| end.map(|at| leaf.ends[at][lane])));
                found.extend(edges.filter(|[from, to]| from != to));
            }
        },
    );
    found
}

fn level(picture: &Picture, x: u32, y: u32) -> u8 {
    picture.at(x, y).0[1]
}

#[test]
fn ambient_multiplies_and_a_light_reveals_the_scenes_colour() {
    let mut scene = dark_room();
    scene.world.stage.settings.clear_color = Color::hex(0xc08040);
    scene.world.stage.lights.ambient = Some(Ambient { level: 0.5, color: Color::hex(0x0000ff) });
    scene.picture().assert_near(100, 100, 0x604040);
    scene.world.stage.lights.ambient = Some(Ambient { level: 1.0, color: Color::hex(0) });
    add_light(&mut scene, [100.0, 100.0], 80.0, Light::default());
    let picture = scene.picture();
    let [r, g, b, _] = picture.at(100, 100).0;
    assert!(r >= 0xc0 && (0x80..0xc0).contains(&g) && (0x40..0x80).contains(&b), "{}", picture.at(100, 100));
    assert_eq!(picture.at(185, 100), Color::hex(0));
    let steps = (100..190).map(|x| i32::from(level(&picture, x, 100)) - i32::from(level(&picture, x + 1, 100)));
    assert!(steps.into_iter().all(|step| (-2..=7).contains(&step)), "the fade is smooth");
}

#[test]
fn a_light_glows_without_ambient_and_a_punch_glows_through_it() {
    let mut scene = Scene::new(200, 200);
    let row = add_light(&mut scene, [100.0, 100.0], 80.0, Light::default());
    let in_daylight = level(&scene.picture(), 100, 100);
    scene.world.stage.lights.ambient = Some(Ambient { level: 1.0, color: Color::hex(0) });
    let dimmed = level(&scene.picture(), 100, 100);
    scene.world.stage.lights.sources.get_mut(row).unwrap().punches = true;
    assert!(in_daylight > 150 && dimmed < in_daylight / 2);
    assert_eq!(level(&scene.picture(), 100, 100), in_daylight);
}

#[test]
fn a_multiplying_light_darkens() {
    let mut scene = dark_room();
    scene.world.stage.lights.ambient = None;
    let row = add_light(&mut scene, [100.0, 100.0], 80.0, Light { inner: 0.5, ..Light::default() });
    let looks = &mut scene.world.core.nodes.looks;
    (looks.blend[row], looks.color[row]) = (Blend::Multiply, Color::hex(0xff8000));
    let picture = scene.picture();
    picture.assert_near(120, 100, 0xff8000);
    picture.assert_near(190, 100, 0xffffff);
}

#[test]
fn a_box_is_lit_on_its_face_and_casts_a_shadow_that_softens() {
    let mut scene = dark_room();
    add_light(&mut scene, [20.0, 100.0], 400.0, Light { softness: 4.0, ..shadowed() });
    scene.world.stage.lights.occluders.add(&[block(70.0, 100.0, 30.0, 60.0)]).unwrap();
    let picture = scene.picture();
    assert!(level(&picture, 72, 120) > 150, "the face");
    assert!(level(&picture, 150, 60) > 150, "the open");
    assert_eq!([level(&picture, 95, 130), level(&picture, 150, 150)], [0, 0]);
    let penumbra =
        |x| (60..140).filter(|&y| (10..level(&picture, x, 60) - 20).contains(&level(&picture, x, y))).count();
    assert!(penumbra(190) > 2 * penumbra(105), "{} and {}", penumbra(190), penumbra(105));
}

#[test]
fn no_light_leaves_a_closed_room() {
    let corners = [[50.0, 50.0], [150.0, 53.0], [147.0, 150.0], [50.0, 150.0], [50.0, 50.0]].map(Vec2::from);
    let lines: Vec<_> = corners.windows(2).map(|ends| Shape::Line(ends[0], ends[1]).into()).collect();
    // These touch only at their corners.
    let plates = [
        block(50.0, 48.0, 100.0, 2.0),
        block(50.0, 150.0, 100.0, 2.0),
        block(48.0, 50.0, 2.0, 100.0),
        block(150.0, 50.0, 2.0, 100.0),
    ];
    let (mut scene, mut rng) = (dark_room(), Rng::new(3));
    let row = add_light(&mut scene, [0.0; 2], 500.0, Light { softness: 8.0, ..shadowed() });
    for walls in [&lines[..], &plates].repeat(4) {
        scene.world.stage.lights.occluders.replace(walls).unwrap();
        let pos = Vec2::new(rng.range(56.0, 144.0) as f32, rng.range(56.0, 144.0) as f32);
        scene.world.core.nodes.set_pos(row, pos, Motion::Teleport);
        let picture = scene.picture();
        assert!(level(&picture, 100, 100) > 200);
        // The light map's texels are two pixels wide, and are blended with their neighbours.
        let [min, max] = picture.ink_bounds();
        assert!(min.min_element() >= 40 && max.max_element() <= 160, "from {pos}: {min} to {max}");
        let around = (40..160).flat_map(|along| [[along, 44], [along, 155], [44, along], [155, along]]);
        assert!(around.into_iter().all(|[x, y]| level(&picture, x, y) <= 12), "from {pos}");
    }
}

#[test]
fn a_cone_follows_the_angle_and_the_flip_of_its_node_and_the_camera() {
    let mut scene = dark_room();
    let cone = Cone { angle_rad: 1.0, softness: 0.2 };
    let row = add_light(&mut scene, [100.0, 100.0], 200.0, Light { cone, ..Light::default() });
    let lit = |scene: &mut Scene| {
        let picture = scene.picture();
        [[140, 100], [100, 140], [60, 100], [100, 60]].map(|[x, y]| level(&picture, x, y) > 0)
    };
    assert_eq!(lit(&mut scene), [true, false, false, false]);
    scene.world.core.nodes.set(row, Property::Angle, 1.57, Motion::Teleport);
    assert_eq!(lit(&mut scene), [false, true, false, false]);
    scene.world.core.nodes.set(row, Property::ScaleX, -1.0, Motion::Teleport);
    assert_eq!(lit(&mut scene), [false, false, false, true]);
    scene.world.core.camera.set_angle(1.57, Motion::Teleport);
    assert_eq!(lit(&mut scene), [false, false, true, false]);
}

#[test]
fn a_floor_of_tiles_is_one_outline_and_catches_light_evenly_across_chunks() {
    let mut scene = dark_room();
    add_map(&mut scene, [32, 16], |_, y| if y >= 10 { BLOCK } else { Cell::EMPTY });
    scene.world.core.camera.set_center(Vec2::new(256.0, 100.0), Motion::Teleport);
    add_light(&mut scene, [220.0, 100.0], 600.0, shadowed());
    let edges = tile_edges(&mut scene);
    assert_eq!(edges.len(), 6);
    assert!(edges.contains(&[[0.0, 160.0], [256.0, 160.0]]));
    let picture = scene.picture();
    assert!(level(&picture, 100, 162) > 150 && level(&picture, 100, 180) == 0);
    assert!((80..120).all(|x| level(&picture, x, 167).abs_diff(level(&picture, 100, 167)) < 25));
}

#[test]
fn a_slope_is_traced_clockwise_under_all_eight_flips() {
    for flips in 0..8 {
        let (mut scene, cell) = (Scene::on(Backend::None, 64, 64), Cell(SLOPE.0 | flips << 29));
        add_map(&mut scene, [1, 1], |_, _| cell);
        add_light(&mut scene, [30.0, 30.0], 100.0, shadowed());
        let edges = tile_edges(&mut scene);
        let corners = [[0.0, 16.0], [16.0, 8.0], [16.0, 16.0]].map(|at| cell.flip(at.into(), Vec2::splat(16.0)));
        assert!(edges.len() == 3 && edges.iter().all(|edge| corners.contains(&edge[0].into())));
        assert_eq!(edges.iter().map(|[from, to]| Vec2::from(*from).perp_dot(Vec2::from(*to))).sum::<f32>(), 128.0);
    }
}

#[test]
fn only_the_bare_part_of_a_shared_side_is_an_edge() {
    let mut scene = Scene::on(Backend::None, 64, 64);
    add_map(&mut scene, [2, 1], |x, _| [SLOPE, BLOCK][x as usize]);
    add_light(&mut scene, [30.0, 30.0], 100.0, shadowed());
    let edges = tile_edges(&mut scene);
    assert_eq!(edges.len(), 5);
    assert!(edges.contains(&[[16.0, 8.0], [16.0, 0.0]]) && edges.contains(&[[32.0, 16.0], [0.0, 16.0]]));
}

#[test]
fn chunks_are_built_near_lights_and_an_edit_rebuilds_only_those_it_touches() {
    let mut scene = Scene::on(Backend::None, 500, 500);
    let map = add_map(&mut scene, [1000, 250], |x, y| if (x + y) % 3 == 0 { BLOCK } else { Cell::EMPTY });
    let n_built = |scene: &mut Scene, edit: Option<[i32; 2]>| {
        let layer = &mut scene.world.core.tilemaps.get_mut(map).unwrap().layers[0];
        edit.into_iter().for_each(|at| layer.set(at.into(), SLOPE));
        scene.draw().unwrap();
        scene.world.stage.lights.stats().chunks_built
    };
    assert_eq!(n_built(&mut scene, None), 0);
    add_light(&mut scene, [250.0, 250.0], 200.0, shadowed());
    let edits = [None, None, Some([5, 5]), Some([15, 5]), Some([900, 200])];
    assert_eq!(edits.map(|edit| n_built(&mut scene, edit)), [4, 0, 1, 2, 0]);
}

#[test]
fn culling_keeps_the_nearest_edge_in_every_direction() {
    let (mut rng, mut horizon, mut tree) = (Rng::new(11), Horizon::default(), EdgeTree::default());
    let mut point = |reach: f64| Vec2::new(rng.range(-reach, reach) as f32, rng.range(-reach, reach) as f32);
    let nearest = |ray: Vec2, ends: &mut dyn Iterator<Item = [Vec2; 2]>| {
        let crossed = ends.filter(|[from, to]| ray.perp_dot(*from) * ray.perp_dot(*to) < 0.0);
        let distances = crossed.map(|[from, to]| from.perp_dot(to) / ray.perp_dot(to - from));
        distances.filter(|&distance| distance > 0.0).fold(1.0, f32::min)
    };
    for round in 0..40 {
        let edge = |from| Edge { from, to: from + point(60.0), is_thin: false };
        let starts: Vec<Vec2> =
            (0..round * 20).map(|nth| Vec2::from_angle(nth as f32 * 2.4) * (40 + nth % 300) as f32).collect();
        let mut edges: Vec<Edge> = starts.into_iter().map(edge).collect();
        tree.rebuild(&mut edges);
        let mut kept: Vec<Segment> = Vec::new();
        horizon.begin(Vec2::ZERO, 256.0);
        tree.near(&Aabb::around(Vec2::ZERO, Vec2::splat(256.0)), &mut |near| horizon.add(near, Vec2::ZERO, Vec2::ONE));
        horizon.finish(0, &mut kept);
        assert!(round < 20 || kept.len() < edges.len() / 2);
        for ray in (0..300).map(|step| Vec2::from_angle(step as f32 * 0.021 + 0.001)) {
            let of_all = nearest(ray, &mut edges.iter().map(|edge| [edge.from / 256.0, edge.to / 256.0]));
            let of_kept = nearest(ray, &mut kept.iter().map(|segment| [segment.from, segment.to]));
            assert!((of_all - of_kept).abs() < 1e-4, "round {round}, {ray}");
        }
    }
}

#[test]
fn workers_and_a_restore_give_the_same_picture() {
    let (mut scene, mut rng) = (dark_room(), Rng::new(2));
    for _ in 0..150 {
        let [x, y, left, top] = [(); 4].map(|()| rng.range(-50.0, 250.0) as f32);
        add_light(&mut scene, [x, y], 25.0, Light { flicker: 0.5, ..shadowed() });
        scene.world.stage.lights.occluders.add(&[block(left, top, 6.0, 9.0)]).unwrap();
    }
    let (serial, stats) = (scene.picture(), scene.world.stage.lights.stats());
    assert!(stats.shadowed > 64 && stats.culled > 10 && stats.segments > 300, "{stats:?}");
    scene.jobs = Jobs::new(3).unwrap();
    scene.world.stage.lights = postcard::from_bytes(&postcard::to_stdvec(&scene.world.stage.lights).unwrap()).unwrap();
    assert!(scene.picture() == serial);
}

#[test]
fn extreme_values_neither_panic_nor_hang() {
    let (mut scene, mut rng) = (Scene::on(Backend::None, 100, 100), Rng::new(4));
    let map = add_map(&mut scene, [40, 40], |x, y| if x * y % 3 == 0 { BLOCK } else { SLOPE });
    let mut value = || [0.0, -1.0, 1e-30, 1e9, -1e9, 50.0][rng.below(6)];
    for _ in 0..100 {
        let [a, b, c, d] = [(); 4].map(|()| value());
        let shapes = [Shape::Line(Vec2::new(a, b), Vec2::new(c, d)).into(), block(a, b, c.abs(), d.abs())];
        scene.world.stage.lights.occluders.add(&shapes).unwrap();
        let strip_samples = Some(value() as u32);
        let light = Light { falloff: Some(a), inner: b, flicker: c, flicker_per_s: d, strip_samples, ..shadowed() };
        let row = add_light(&mut scene, [value(), value()], value().abs(), light);
        let caster = scene.spawn(Figure::Circle, [value(), value()], [value(), value()], Color::WHITE);
        scene.world.stage.lights.casters.insert(caster, Caster::Figure);
        for node in [row, map, caster] {
            scene.world.core.nodes.set(node, Property::ScaleX, value().into(), Motion::Teleport);
        }
        scene.draw().unwrap();
    }
    assert!(scene.world.stage.lights.n_drawn() > 10);
}

/// A restore drops every cache, so it gives the shadows as they are when worked out anew.
#[test]
fn kept_shadows_are_those_that_would_be_worked_out() {
    let (mut scene, mut rng) = (Scene::on(Backend::None, 600, 600), Rng::new(9));
    let map = add_map(&mut scene, [40, 40], |x, y| if (x * 7 + y * 3) % 23 == 0 { BLOCK } else { Cell::EMPTY });
    let place = |rng: &mut Rng| [(); 2].map(|()| rng.range(0.0, 600.0) as f32);
    let mut rows = Vec::new();
    for _ in 0..40 {
        rows.push(add_light(&mut scene, place(&mut rng), 70.0, shadowed()));
        let caster = scene.spawn(Figure::Box, place(&mut rng), [14.0, 20.0], Color::WHITE);
        scene.world.stage.lights.casters.insert(caster, Caster::Figure);
        rows.push(caster);
    }
    let segments = |scene: &mut Scene| {
        scene.draw().unwrap();
        let batches = scene.world.stage.lights.frame.batches().iter();
        let mut all: Vec<[u32; 5]> = batches.flat_map(|batch| &batch.segments).map(|&it| bytemuck::cast(it)).collect();
        all.sort_unstable();
        all
    };
    let mut n_kept = 0;
    for round in 0..120 {
        let (row, [x, y], World { core, stage, .. }) = (rows[rng.below(rows.len())], place(&mut rng), &mut scene.world);
        match round % 8 {
            0 => core.nodes.set_pos(row, Vec2::new(x, y), Motion::Teleport),
            1 => core.nodes.set(row, Property::Angle, x.into(), Motion::Teleport),
            2 => core.nodes.set(row, Property::Alpha, rng.below(2) as f64, Motion::Teleport),
            3 => stage.lights.occluder_masks.insert(row, rng.below(4) as u32),
            4 => stage.lights.occluders.replace(&[block(x, y, 30.0, 9.0)]).unwrap(),
            5 => core.tilemaps.get_mut(map).unwrap().layers[0].set(IVec2::new(x as i32, y as i32) / 16, SLOPE),
            6 => stage.lights.quality.n_segments = [200, MAX_SEGMENTS_PER_FRAME][rng.below(2)],
            _ => core.camera.set_center(Vec2::new(x, y) * 0.2 + 240.0, Motion::Teleport),
        }
        let (kept, stats) = (segments(&mut scene), scene.world.stage.lights.stats());
        n_kept += stats.shadowed - stats.shadows_built;
        let lights = &mut scene.world.stage.lights;
        *lights = postcard::from_bytes(&postcard::to_stdvec(lights).unwrap()).unwrap();
        assert!(kept == segments(&mut scene), "round {round}");
    }
    assert!(n_kept > 1500, "{n_kept}");
}
