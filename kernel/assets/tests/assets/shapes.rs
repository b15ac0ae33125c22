use glam::Vec2;
use sente_kernel::random::Rng;
use sente_kernel::tiles::{Cell, Outline};
use sente_kernel::{Code, Rotation};

use crate::{Game, csv, map, tileset};

fn level(object: &str) -> String {
    map("", &tileset(&format!(r#"<tile id="0"><objectgroup>{object}</objectgroup></tile>"#)), &csv("1,0,0,0,0,0"))
}

fn outlines(game: &mut Game, object: &str) -> Vec<Outline> {
    let outlines = game.load(&level(object)).unwrap().map.kinds.swap_remove(1).outlines;
    for outline in &outlines {
        let at = |index: usize| outline[index % outline.len()].as_dvec2();
        assert!((0..outline.len()).all(|n| (at(n + 1) - at(n)).perp_dot(at(n + 2) - at(n + 1)) > 0.0), "{outline:?}");
    }
    outlines
}

fn area(ring: &[Vec2]) -> f32 {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(a, b)| a.perp_dot(*b) / 2.0).sum()
}

fn total_area(outlines: &[Outline]) -> f32 {
    outlines.iter().map(|outline| area(outline)).sum()
}

fn sorted(points: impl Iterator<Item = Vec2>) -> Vec<(i32, i32)> {
    let mut points: Vec<_> = points.map(|point| (point.x as i32, point.y as i32)).collect();
    points.sort_unstable();
    points
}

#[test]
fn a_triangle_follows_all_eight_flips() {
    let (x, y, d) = (Cell::FLIP_X, Cell::FLIP_Y, Cell::FLIP_DIAGONAL);
    for (flips, expected) in [
        (0, [(0, 16), (16, 8), (16, 16)]),
        (x, [(0, 8), (0, 16), (16, 16)]),
        (y, [(0, 0), (16, 0), (16, 8)]),
        (x | y, [(0, 0), (0, 8), (16, 0)]),
        (d, [(8, 16), (16, 0), (16, 16)]),
        (d | x, [(0, 0), (0, 16), (8, 16)]),
        (d | y, [(8, 0), (16, 0), (16, 16)]),
        (d | x | y, [(0, 0), (0, 16), (8, 0)]),
    ] {
        let text = level(r#"<object x="0" y="16"><polygon points="0,0 16,0 16,-8"/></object>"#);
        let map = Game::new().load(&text.replace(">1,0", &format!(">{},0", 1 | flips))).unwrap().map;
        let cell = map.layers[0].get(glam::IVec2::ZERO);
        let kind = map.solid_kind(&map.layers[0], cell).unwrap();
        assert_eq!(sorted(kind.outlines[0].iter().map(|&point| kind.place(cell, point, map.tile_px))), expected);
    }
}

#[test]
fn boxes_turn_about_their_corner() {
    let outlines = outlines(&mut Game::new(), r#"<object x="16" y="0" width="8" height="4" rotation="90"/>"#);
    assert_eq!(sorted(outlines[0].iter().copied()), [(12, 0), (12, 8), (16, 0), (16, 8)]);
}

#[test]
fn curves_and_lines_become_polygons() {
    for (shape, n_parts, expected_area) in [
        ("<ellipse/>", 1, 100.5),
        ("<capsule/>", 1, 114.3),
        (r#"<polyline points="0,0 8,0 0,6"/>"#, 2, 18.0),
        (r#"<polyline points="0,0 0,8 8,8 0,0"/>"#, 1, 32.0),
        (r#"<polygon points="0,0 8,0 8,8 12,8 16,8 16,16 0,16 0,16"/>"#, 2, 192.0),
    ] {
        let outlines = outlines(&mut Game::new(), &format!(r#"<object width="16" height="8">{shape}</object>"#));
        assert_eq!(outlines.len(), n_parts, "{shape}");
        assert!((total_area(&outlines) / expected_area - 1.0).abs() < 0.03, "{shape}: {}", total_area(&outlines));
    }
}

#[test]
fn convex_parts_cover_any_simple_polygon() {
    let (mut game, mut rng) = (Game::new(), Rng::new(7));
    for _ in 0..200 {
        let (n_points, direction) = (4 + rng.below(20), if rng.unit() < 0.5 { 1.0 } else { -1.0 });
        let star = (0..n_points).map(|n| {
            let turn = Rotation::from_angle(direction * n as f32 * std::f32::consts::TAU / n_points as f32);
            turn.apply(Vec2::X * rng.range(8.0, 40.0) as f32).round()
        });
        let star: Vec<_> = star.collect();
        let points: Vec<_> = star.iter().map(|point| format!("{},{}", point.x, point.y)).collect();
        let outlines = outlines(&mut game, &format!(r#"<object><polygon points="{}"/></object>"#, points.join(" ")));
        assert_eq!(total_area(&outlines), area(&star).abs(), "{star:?}");
    }
}

#[test]
fn a_polygon_that_crosses_itself_names_its_tile() {
    let error = Game::new().refusal(&level(r#"<object><polygon points="0,0 16,16 16,0 0,16"/></object>"#));
    assert!(error.code == Code::BadAsset && error.message.starts_with("tile 0 of"), "{error}");
}
