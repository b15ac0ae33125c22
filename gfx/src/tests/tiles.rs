use glam::{IVec2, UVec2, Vec2};
use sente_kernel::Row;
use sente_kernel::nodes::{Figure, Motion, Property, Sprite};
use sente_kernel::tiles::{Backdrop, Cell, TileFrame, TileKind, TileLayer, TileMap};

use super::*;
use crate::Backend;
use crate::testing::Scene;

const TILE_PX: Vec2 = Vec2::splat(16.0);

fn kind(sprites: &[Sprite]) -> TileKind {
    let frames = sprites.iter().map(|&sprite| TileFrame { sprite, duration_ms: 100.0 }).collect();
    TileKind { frames, size_px: sprites[0].size.map(f32::from).into(), ..TileKind::full(TILE_PX) }
}

/// One empty layer, with map pixel (0, 0) at the world's origin. `kinds` start at id 1.
fn add_map(scene: &mut Scene, cells: [IVec2; 2], kinds: &[TileKind]) -> Row {
    let mut layer = TileLayer::new(cells).unwrap();
    layer.n_kinds = kinds.len() as u32 + 1;
    let kinds = [&[TileKind::full(TILE_PX)], kinds].concat();
    let map = TileMap { kinds, layers: vec![layer], ..TileMap::new(TILE_PX, cells) };
    let row = scene.spawn(Figure::TileMap, map.bounds_px().center().into(), [0.0; 2], WHITE);
    scene.world.core.tilemaps.insert(row, map);
    row
}

fn map(scene: &mut Scene, row: Row) -> &mut TileMap {
    scene.world.core.tilemaps.get_mut(row).unwrap()
}

fn fill(layer: &mut TileLayer, [first, end]: [IVec2; 2], id: u32) {
    (first.y..end.y).for_each(|y| (first.x..end.x).for_each(|x| layer.set(IVec2::new(x, y), Cell(id))));
}

#[test]
fn tiles_neither_bleed_nor_part_at_any_zoom() {
    let mut scene = Scene::new(96, 64);
    let sheet = scene.image(48, 48, |x, y| if (x / 16, y / 16) == (1, 1) { GREEN } else { MAGENTA });
    let cells = [IVec2::splat(-20), IVec2::splat(20)];
    let row = add_map(&mut scene, cells, &[kind(&[Sprite { corner: [16; 2], size: [16; 2], ..sheet }])]);
    fill(&mut map(&mut scene, row).layers[0], cells, 1);
    for (zoom, step) in [1.0, 1.075, 1.5, 2.37].into_iter().flat_map(|zoom| (0..160).map(move |step| (zoom, step))) {
        scene.world.stage.settings.filter =
            [crate::Filter::Nearest, crate::Filter::Linear, crate::Filter::Sharp][step as usize % 3];
        scene.world.stage.settings.snaps = step % 2 == 1;
        scene.world.core.camera.set_zoom(zoom, Motion::Teleport);
        scene.world.core.camera.set_center(Vec2::splat(step as f32 * 0.1), Motion::Teleport);
        assert!(scene.picture().pixels.iter().all(|&color| color == GREEN), "zoom {zoom}, step {step}");
    }
}

#[test]
fn the_picture_of_a_flipped_tile_lies_where_its_collider_does() {
    let mut scene = Scene::new(64, 64);
    let sprite = scene.image(16, 32, |x, y| QUARTERS[(y / 16 * 2 + x / 8) as usize]);
    let tall = kind(&[sprite]);
    let row = add_map(&mut scene, [IVec2::ZERO, IVec2::splat(4)], std::slice::from_ref(&tall));
    for cell in (0..8).map(|flips| Cell(1 | flips << 29)) {
        map(&mut scene, row).layers[0].set(IVec2::new(1, 2), cell);
        let picture = scene.picture();
        for (point, color) in [[1.5, 1.5], [14.5, 1.5], [1.5, 30.5], [14.5, 30.5]].into_iter().zip(QUARTERS) {
            let at = (Vec2::new(16.0, 32.0) + tall.place(cell, point.into(), TILE_PX)).as_uvec2();
            assert_eq!(picture.at(at.x, at.y), color, "{cell:x?}");
        }
    }
}

#[test]
fn an_oversized_tile_shows_from_a_chunk_outside_the_view_and_overlaps_by_row() {
    let mut scene = Scene::new(32, 32);
    let kinds = [RED, GREEN].map(|color| kind(&[scene.image(48, 48, |_, _| color)]));
    let row = add_map(&mut scene, [IVec2::splat(-32), IVec2::splat(32)], &kinds);
    map(&mut scene, row).layers[0].set(IVec2::new(-1, 1), Cell(1));
    map(&mut scene, row).layers[0].set(IVec2::new(0, 0), Cell(2));
    scene.world.core.camera.set_center(Vec2::new(20.0, 16.0), Motion::Teleport);
    let picture = scene.picture();
    assert_eq!((picture.at(8, 8), picture.at(30, 8)), (RED, GREEN));
}

#[test]
fn tiles_animate_in_game_time() {
    let mut scene = Scene::new(16, 16);
    let frames = [RED, GREEN].map(|color| scene.image(16, 16, |_, _| color));
    let row = add_map(&mut scene, [IVec2::ZERO, IVec2::ONE], &[kind(&frames)]);
    map(&mut scene, row).layers[0].set(IVec2::ZERO, Cell(1));
    for (n_ticks, color) in [(5, RED), (1, GREEN), (5, GREEN), (1, RED)] {
        scene.tick(n_ticks);
        assert_eq!(scene.picture().at(8, 8), color);
    }
}

#[test]
fn layers_and_backdrops_have_depth_offset_tint_and_parallax() {
    let mut scene = Scene::new(64, 64);
    let (white, blue) = (scene.image(16, 16, |_, _| WHITE), scene.image(3, 4, |_, _| BLUE));
    let row = add_map(&mut scene, [IVec2::ZERO, IVec2::splat(4)], &[kind(&[white])]);
    let tiles = map(&mut scene, row);
    tiles.layers[0].set(IVec2::ZERO, Cell(1));
    tiles.layers.push(tiles.layers[0].clone());
    (tiles.layers[0].tint, tiles.layers[0].depth, tiles.layers[0].offset_px) = (RED, 2.0, Vec2::splat(8.0));
    (tiles.layers[1].tint, tiles.layers[1].parallax) = (GREEN, Vec2::new(0.5, 1.0));
    let (offset_px, parallax) = (Vec2::new(0.0, 10.0), Vec2::ONE);
    tiles.backdrops.push(Backdrop {
        name: String::new(),
        is_visible: true,
        sprite: blue,
        offset_px,
        parallax,
        repeats: [true, false],
        tint: WHITE,
        scale: Vec2::ONE,
        blend: None,
        depth: 1.0,
    });
    let picture = scene.picture();
    // The view's centre is 32 px from the parallax origin, so the green tile is 16 px to the right.
    let wanted =
        [((4, 4), BLACK), ((16, 4), GREEN), ((20, 12), RED), ((28, 12), BLUE), ((63, 13), BLUE), ((63, 14), BLACK)];
    assert_eq!(wanted.map(|((x, y), _)| ((x, y), picture.at(x, y))), wanted);
    map(&mut scene, row).layers[0].is_visible = false;
    assert_eq!(scene.picture().at(20, 20), BLACK);
}

#[test]
fn a_scaled_map_without_pictures_shows_boxes_of_its_colour() {
    let mut scene = Scene::new(64, 64);
    let row = add_map(&mut scene, [IVec2::ZERO, IVec2::splat(4)], &[TileKind::full(TILE_PX)]);
    map(&mut scene, row).layers[0].set(IVec2::ONE, Cell(1));
    scene.world.core.nodes.looks.color[row] = GREEN;
    scene.world.core.nodes.set(row, Property::Scale, 1.5, Motion::Teleport);
    let picture = scene.picture();
    assert_eq!((picture.ink_bounds(), picture.at(20, 20)), ([UVec2::splat(8), UVec2::splat(31)], GREEN));
    scene.world.core.nodes.set(row, Property::Scale, 0.0, Motion::Teleport);
    assert_eq!(scene.draw().unwrap().sprites, 0);
}

#[test]
fn only_the_chunks_in_view_are_drawn() {
    let mut scene = Scene::on(Backend::None, 200, 200);
    let cells = [IVec2::ZERO, IVec2::new(1000, 250)];
    let row = add_map(&mut scene, cells, &[TileKind::full(TILE_PX)]);
    fill(&mut map(&mut scene, row).layers[0], cells, 1);
    for (center, n_chunks) in [(128.0, 1), (2048.0, 4), (-1e9, 0)] {
        scene.world.core.camera.set_center(Vec2::splat(center), Motion::Teleport);
        assert_eq!(scene.draw().unwrap().sprites, n_chunks * 256);
    }
}
