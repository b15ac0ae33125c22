use glam::{IVec2, Vec2, vec2};
use sente_kernel::random::Rng;
use sente_kernel::tiles::{Cell, TileKind};
use sente_kernel::{Aabb, Rotation, Row};

use super::{Sim, between, tile_kinds, within};
use crate::geometry::{Placed, Sweep};
use crate::{BodyKind, Form, Search, Shape};

impl Sim {
    fn rows_in(&mut self, bounds: Aabb) -> Vec<Row> {
        let mut rows = Vec::new();
        self.scene().visit_overlapping(bounds, &Search::default(), |_, row| rows.push(row));
        rows.sort();
        rows
    }

    fn is_solid_at(&mut self, point: Vec2) -> bool {
        !self.rows_in(Aabb::spanning(point, point)).is_empty()
    }
}

#[test]
fn searches_between_writes_match_a_look_at_every_body() {
    for (seed, extent) in [(1, 300.0), (2, 3000.0), (3, 1e5)] {
        let (mut sim, rng, mut rows) = (Sim::new(), &mut Rng::new(seed), Vec::new());
        let mut n_hits = 0;
        for step in 0..4000 {
            let (pos, at) = (within(rng, -extent, extent), rng.below(rows.len()));
            match rng.below(10) {
                _ if step % 500 == 499 => sim.ticks(1),
                0 if step > 100 => sim.remove(rows.swap_remove(at)),
                1..6 if step > 100 => sim.teleport(rows[at], pos),
                _ => {
                    let size = within(rng, 1.0, 10.0) * [1.0, 1.0, 5.0, extent / 50.0][rng.below(4)];
                    rows.push(sim.body([BodyKind::Static, BodyKind::Dynamic][rng.below(2)], pos, size));
                }
            }
            let (from, delta) =
                (within(rng, -extent, extent), within(rng, -1.0, 1.0) * between(rng, 0.0, 1.0).powi(3) * extent);
            let delta = delta * [Vec2::ONE, Vec2::ONE, Vec2::X, Vec2::Y][rng.below(4)];
            let hit = sim.scene().raycast(from, from + delta, &Search::default());
            let sweep = |&row| Placed::point(from).sweep((from + delta) - from, &sim.get(row).placed(), 0.0).hit();
            assert_eq!(hit.map(|hit| hit.fraction), rows.iter().filter_map(sweep).map(|toi| toi.t).reduce(f32::min));
            n_hits += usize::from(hit.is_some());

            let bounds = Aabb::spanning(from, from + delta).grown(Vec2::ONE);
            let mut expected: Vec<Row> =
                rows.iter().copied().filter(|&row| sim.get(row).placed().bounds.overlaps(&bounds)).collect();
            expected.sort();
            assert_eq!(sim.rows_in(bounds), expected);
        }
        assert!(n_hits > 500);
    }
}

#[test]
fn casts_on_a_map_match_a_look_at_every_tile() {
    let rng = &mut Rng::new(5);
    for (tile_px, scale) in [(16.0, Vec2::ONE), (48.0, Vec2::ONE), (10.0, vec2(-2.0, 1.5))] {
        let (mut sim, mut kinds) = (Sim::new(), tile_kinds(tile_px));
        // An oversized tile reaches up and to the right.
        kinds[4] = TileKind::full(Vec2::splat(tile_px) * vec2(2.0, 3.0));
        let rows: Vec<String> =
            (0..40).map(|_| (0..40).map(|_| "#/\\-".chars().nth(rng.below(90)).unwrap_or(' ')).collect()).collect();
        let map = sim.map_of(kinds, tile_px, IVec2::splat(-20), &rows);
        sim.layer(map).offset_px = vec2(5.0, -3.0);
        let nodes = &mut sim.world.core.nodes;
        nodes.transforms.set_scale(&nodes.tree, map, scale);
        let (scene, mut tiles) = (sim.scene(), Vec::new());
        let everywhere = Aabb::around(Vec2::ZERO, Vec2::splat(1e4));
        scene.visit_tiles(&mut crate::broad::Corridor::still(everywhere), &mut |_, tile| tiles.push(tile.placed));
        assert_eq!(tiles.len(), rows.concat().replace(' ', "").len());
        for _ in 0..3000 {
            let (from, to) = (within(rng, -30.0, 30.0) * tile_px, within(rng, -30.0, 30.0) * tile_px);
            let form = Form::new(&Shape::Box, within(rng, 1.0, 40.0), Rotation::IDENTITY);
            let ray = (scene.raycast(from, to, &Search::default()), Placed::point(from), 0.0);
            let cast = (scene.cast_shape(&form, from, to, &Search::default()), form.at(from), 0.01);
            for (hit, shape, slop) in [ray, cast] {
                let sweeps = tiles.iter().map(|tile| shape.sweep(to - from, tile, slop));
                if !sweeps.clone().any(|sweep| matches!(sweep, Sweep::Inside)) {
                    let first = sweeps.filter_map(Sweep::hit).min_by(|a, b| a.deep_t.total_cmp(&b.deep_t));
                    let (found, expected) =
                        (hit.map_or(9.0, |hit| hit.fraction), first.map_or(9.0, |toi| toi.t.max(0.0)));
                    assert!((found - expected).abs() < 1e-5, "{from} {to}");
                }
            }
        }
    }
}

#[test]
fn rays_see_no_seams() {
    let mut sim = Sim::new();
    sim.map_of(tile_kinds(48.0), 48.0, IVec2::ZERO, &["#####  #", "########"]);
    let mut end = |from, to| sim.scene().raycast(from, to, &Search::default()).map(|hit| (hit.point, hit.normal));
    assert_eq!(end(vec2(96.0, -50.0), vec2(96.0, 50.0)), Some((vec2(96.0, 0.0), Vec2::NEG_Y)));
    assert_eq!(end(vec2(46.0, -50.0), vec2(146.0, 50.0)), Some((vec2(96.0, 0.0), Vec2::NEG_Y)));
    assert_eq!(end(vec2(10.0, 20.0), vec2(1e9, 20.0)), Some((vec2(336.0, 20.0), Vec2::NEG_X)));
    assert_eq!(end(vec2(250.0, 48.0), vec2(400.0, 48.0)), Some((vec2(336.0, 48.0), Vec2::NEG_X)));
    assert_eq!(end(vec2(10.0, 0.0), vec2(400.0, 0.0)), None);
}

#[test]
fn a_flipped_tile_collides_where_it_is_drawn() {
    let triangle = [vec2(0.0, 16.0), vec2(16.0, 8.0), vec2(16.0, 16.0)];
    for flips in 0..8 {
        let (mut sim, mut kinds) = (Sim::new(), tile_kinds(16.0));
        kinds[1].outlines = vec![triangle[..].into()];
        let (map, cell) = (sim.map_of(kinds, 16.0, IVec2::ZERO, &[" "]), Cell(1 | Cell::SOLID | flips << 29));
        sim.layer(map).set(IVec2::ZERO, cell);
        for pixel in (0..256).map(|index| vec2((index % 16) as f32, (index / 16) as f32) + 0.5) {
            assert_eq!(sim.is_solid_at(cell.flip(pixel, Vec2::splat(16.0))), pixel.y > 16.0 - pixel.x / 2.0, "{flips}");
        }
        match cell.0 & !Cell::SOLID & !1 {
            Cell::FLIP_X => assert!(sim.is_solid_at(vec2(1.0, 10.0)) && !sim.is_solid_at(vec2(15.0, 10.0))),
            Cell::FLIP_DIAGONAL => assert!(sim.is_solid_at(vec2(10.0, 15.0)) && !sim.is_solid_at(vec2(10.0, 1.0))),
            _ => {}
        }
    }
}
