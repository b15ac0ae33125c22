use glam::{UVec2, Vec2};
use sente_kernel::nodes::{Figure, Motion};
use sente_kernel::{Code, Row};

use super::*;
use crate::testing::Scene;
use crate::{Align, MAX_TEXT_BYTES, Style, Texts};

fn write(scene: &mut Scene, pos: [f32; 2], string: &str, font_px: f32) -> Row {
    let row = scene.spawn(Figure::Text, pos, [0.0; 2], WHITE);
    let (texts, nodes) = (&mut scene.world.stage.texts, &mut scene.world.core.nodes);
    texts.set_string(nodes, row, string).unwrap();
    texts.set_style(nodes, row, Style { font_px, ..Style::default() });
    row
}

#[test]
fn measuring_kerns_and_knows_cyrillic() {
    let mut texts = Texts::default();
    let mut size = |string| texts.measure(string, Style::default()).unwrap();
    assert_eq!(size(""), Vec2::new(0.0, 20.0));
    assert!(size("AV").x < size("A").x + size("V").x - 0.5);
    assert!(size("Ш").x > size("Г").x + 5.0);
    assert_eq!(size("ii\nWW\n"), Vec2::new(size("WW").x, 70.0));
    assert_eq!(texts.measure(&"a".repeat(MAX_TEXT_BYTES + 1), Style::default()).unwrap_err().code, Code::Limit);
}

#[test]
fn text_fills_its_measured_box_from_the_anchor() {
    let mut scene = Scene::new(400, 64);
    let row = write(&mut scene, [200.0, 10.0], "Щука jH", 40.0);
    let size = scene.world.core.nodes.size[row];
    for (align, left) in [(Align::Left, 200.0), (Align::Center, 200.0 - size.x / 2.0), (Align::Right, 200.0 - size.x)] {
        let style = Style { align, ..scene.world.stage.texts.style(row) };
        scene.world.stage.texts.set_style(&mut scene.world.core.nodes, row, style);
        let [min, max] = scene.picture().ink_bounds().map(|corner| corner.as_vec2() - Vec2::new(left, 10.0));
        assert!(min.cmpge(Vec2::ZERO).all() && min.max_element() < 8.0, "{min}");
        assert!(max.cmple(size).all() && (size - max).max_element() < 6.0, "{max} in {size}");
    }
}

#[test]
fn zoomed_and_dense_text_is_as_crisp_as_large_text() {
    let mut scene = Scene::new(120, 60);
    let row = write(&mut scene, [0.0; 2], "Hog", 48.0);
    let large = scene.picture();
    assert!(large.pixels.iter().filter(|&&color| color == WHITE).count() > 300);
    scene.world.stage.texts.set_style(&mut scene.world.core.nodes, row, Style { font_px: 12.0, ..Style::default() });
    scene.world.core.camera.set_zoom(4.0, Motion::Teleport);
    scene.world.core.camera.set_center(Vec2::new(14.97, 7.48), Motion::Teleport);
    assert!(scene.picture() == large);

    scene.world.core.camera.resize(Vec2::new(60.0, 30.0));
    scene.world.core.camera.set_zoom(2.0, Motion::Teleport);
    scene.draw().unwrap();
    assert!(scene.picture() == large);
}

#[test]
fn text_survives_more_glyphs_than_the_cache_holds() {
    let mut scene = Scene::new(64, 32);
    write(&mut scene, [2.0; 2], "Go", 20.0);
    let alone = scene.picture();
    // Each on a line of its own, just off the picture, and far too large to share a page.
    let crowd: Vec<_> = ('А'..='я').map(|letter| write(&mut scene, [100.0, 0.0], &letter.to_string(), 500.0)).collect();
    let [min, max] = scene.picture().ink_bounds();
    assert_eq!(scene.world.stage.counts().texts, 65);
    assert!(min.x.abs_diff(alone.ink_bounds()[0].x) <= 1 && max.cmpgt(UVec2::splat(15)).all());

    crowd.into_iter().for_each(|row| scene.world.core.nodes.set_visible(row, false));
    (0..300).for_each(|_| _ = scene.draw().unwrap());
    assert!(scene.picture() == alone);
}

#[test]
fn a_restored_stage_draws_the_same_and_drawing_changes_no_state() {
    let mut scene = Scene::new(64, 32);
    write(&mut scene, [2.0; 2], "Сэнтэ", 20.0);
    let saved = postcard::to_stdvec(&scene.world.stage).unwrap();
    let before = scene.picture();
    assert_eq!(postcard::to_stdvec(&scene.world.stage).unwrap(), saved);
    scene.world.stage.restore_from(postcard::from_bytes(&saved).unwrap());
    assert!(scene.picture() == before && before.pixels.contains(&WHITE));
}
