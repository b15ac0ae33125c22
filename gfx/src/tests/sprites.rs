use std::f32::consts::FRAC_PI_2;

use glam::{UVec2, Vec2};
use sente_jobs::Jobs;
use sente_kernel::camera::{Aim, Framing};
use sente_kernel::nodes::{Blend, Figure, Frame, Motion, Property, Sprite};
use sente_kernel::random::Rng;
use sente_kernel::{Code, Row};

use super::*;
use crate::testing::Scene;
use crate::{Backend, Background, Order, Renderer, Target};

fn spawn_sprite(scene: &mut Scene, pos: [f32; 2], size: [f32; 2], sprite: Sprite) -> Row {
    let row = scene.spawn(Figure::Box, pos, size, WHITE);
    scene.world.core.nodes.looks.sprite[row] = Some(sprite);
    row
}

fn set(scene: &mut Scene, row: Row, property: Property, value: f32) {
    scene.world.core.nodes.set(row, property, value.into(), Motion::Teleport);
}

#[test]
fn order_is_layer_then_depth_then_y_then_creation() {
    let mut scene = Scene::new(16, 16);
    let [red, green, blue] =
        [(RED, 9.0), (GREEN, 8.0), (BLUE, 7.0)].map(|(color, y)| scene.spawn(Figure::Box, [8.0, y], [10.0; 2], color));
    assert_eq!(scene.picture().at(8, 8), BLUE);
    scene.world.stage.settings.order = Order::Y;
    assert_eq!(scene.picture().at(8, 8), RED);
    set(&mut scene, green, Property::Depth, 0.5);
    assert_eq!(scene.picture().at(8, 8), GREEN);
    set(&mut scene, green, Property::Layer, -1.0);
    assert_eq!(scene.picture().at(8, 8), RED);
    scene.world.core.nodes.set_visible(red, false);
    assert_eq!(scene.picture().at(8, 8), BLUE);

    // A reused row is still the newest node.
    scene.world.stage.settings.order = Order::Depth;
    scene.world.core.nodes.remove(red);
    scene.world.core.nodes.free_removed();
    assert!(scene.spawn(Figure::Box, [8.0; 2], [10.0; 2], WHITE) < blue);
    assert_eq!(scene.picture().at(8, 8), WHITE);
}

#[test]
fn sprites_flip_turn_and_pivot() {
    let mut scene = Scene::new(32, 32);
    let sprite = scene.image(2, 2, |x, y| QUARTERS[(2 * y + x) as usize]);
    let row = spawn_sprite(&mut scene, [16.0; 2], [8.0; 2], sprite);
    for (scale, angle, wanted) in [
        ([1.0, 1.0], 0.0, QUARTERS),
        ([-1.0, 1.0], 0.0, [GREEN, RED, WHITE, BLUE]),
        ([1.0, -1.0], 0.0, [BLUE, WHITE, RED, GREEN]),
        ([1.0, 1.0], FRAC_PI_2, [BLUE, RED, WHITE, GREEN]),
        ([-1.0, 1.0], FRAC_PI_2, [WHITE, GREEN, BLUE, RED]),
    ] {
        set(&mut scene, row, Property::ScaleX, scale[0]);
        set(&mut scene, row, Property::ScaleY, scale[1]);
        set(&mut scene, row, Property::Angle, angle);
        let picture = scene.picture();
        assert_eq!([(15, 15), (16, 15), (15, 16), (16, 16)].map(|(x, y)| picture.at(x, y)), wanted);
        assert_eq!(picture.ink_bounds(), [UVec2::splat(12), UVec2::splat(19)]);
    }
    // Mirrored and turned about its top-left corner, it reaches up and left.
    scene.world.core.nodes.looks.pivot[row] = Vec2::ZERO;
    let picture = scene.picture();
    assert_eq!((picture.ink_bounds(), picture.at(15, 15)), ([UVec2::splat(8), UVec2::splat(15)], RED));
}

#[test]
fn a_trimmed_and_sideways_frame_equals_the_whole_one_also_in_slices_and_under_a_shader() {
    let ink = |x: u32, y: u32| Color([(x * 15) as u8, (y * 20) as u8, 99, 255]);
    for (is_sliced, is_shaded, flip) in
        [(false, false, -1.0), (true, false, 1.0), (true, false, -1.0), (false, true, 1.0)]
    {
        let pictures = [false, true].map(|is_packed| {
            let mut scene = Scene::new(64, 48);
            // Of 16×12, the 11×9 from (2, 1) are not clear.
            let is_inked = |x, y| (2..13).contains(&x) && (1..10).contains(&y);
            let sprite = match is_packed {
                false => scene.image(16, 12, |x, y| if is_inked(x, y) { ink(x, y) } else { Color::TRANSPARENT }),
                true => scene.image(9, 11, |x, y| ink(2 + y, 9 - x)),
            };
            let row = spawn_sprite(&mut scene, [32.0, 24.0], [48.0, 36.0], sprite);
            set(&mut scene, row, Property::ScaleX, flip);
            let frame = Frame { sprite, size: [16, 12], offset: [2, 1], is_rotated: true, pivot: None };
            let crate::testing::World { core, stage, .. } = &mut scene.world;
            frame.trim().filter(|_| is_packed).into_iter().for_each(|trim| core.nodes.looks.trims.insert(row, trim));
            stage.accents.set_insets(row, is_sliced.then_some(crate::Insets([Vec2::splat(4.0); 2])));
            let flash = stage.shaders.find("flash").filter(|_| is_shaded);
            stage.accents.set_shading(row, flash.map(|id| stage.shaders.shading(id))).unwrap();
            scene.picture()
        });
        assert!(pictures[0] == pictures[1] && pictures[0].at(32, 24) != BLACK, "{is_sliced}, {is_shaded}, {flip}");
    }
}

#[test]
fn blend_modes_and_alpha() {
    let mut scene = Scene::new(8, 8);
    scene.world.stage.settings.clear_color = Color::hex(0x406080);
    let sprite = scene.image(1, 1, |_, _| Color([200, 100, 0, 128]));
    let row = spawn_sprite(&mut scene, [4.0; 2], [8.0; 2], sprite);
    for (blend, rgb) in
        [(Blend::Alpha, 0x846240), (Blend::Add, 0xa49280), (Blend::Multiply, 0x394340), (Blend::None, 0x643200)]
    {
        scene.world.core.nodes.looks.blend[row] = blend;
        scene.picture().assert_near(4, 4, rgb);
    }
    scene.world.core.nodes.looks.blend[row] = Blend::Alpha;
    set(&mut scene, row, Property::Alpha, 0.5);
    scene.picture().assert_near(4, 4, 0x626160);
}

#[test]
fn smooth_filtering_takes_no_colour_from_clear_texels_or_neighbours() {
    let mut scene = Scene::new(64, 8);
    scene.world.stage.settings.filter = crate::Filter::Linear;
    let sheet = scene.image(4, 1, |x, _| [MAGENTA, GREEN, Color([255, 0, 0, 0]), MAGENTA][x as usize]);
    spawn_sprite(&mut scene, [32.0, 4.0], [64.0, 8.0], Sprite { corner: [1, 0], size: [2, 1], ..sheet });
    let picture = scene.picture();
    assert!(picture.pixels.iter().all(|&Color([r, _, b, _])| (r, b) == (0, 0)));
    assert_eq!((picture.at(0, 0), picture.at(63, 7)), (GREEN, BLACK));
    picture.assert_near(32, 4, 0x007c00);
}

#[test]
fn a_sprite_on_a_half_pixel_keeps_every_texel() {
    let mut scene = Scene::new(32, 8);
    let sprite = scene.image(15, 1, |x, _| Color([x as u8 + 1, 0, 0, 255]));
    let row = spawn_sprite(&mut scene, [16.0, 4.0], [15.0, 8.0], sprite);
    for flip in [1.0, -1.0] {
        set(&mut scene, row, Property::ScaleX, flip);
        let mut reds: Vec<_> = scene.picture().pixels[..32].iter().map(|color| color.0[0]).filter(|&r| r > 0).collect();
        reds.sort_unstable();
        assert_eq!(reds, (1..=15).collect::<Vec<_>>());
    }
}

#[test]
fn ellipses_and_turned_boxes_cover_their_true_area() {
    for (figure, angle, area) in [(Figure::Circle, 0.0, std::f32::consts::PI * 200.0), (Figure::Box, 0.4, 800.0)] {
        let mut scene = Scene::new(64, 64);
        let row = scene.spawn(figure, [32.3, 31.8], [40.0, 20.0], WHITE);
        set(&mut scene, row, Property::Angle, angle);
        let levels: Vec<_> = scene.picture().pixels.iter().map(|color| color.to_unit()[0]).collect();
        assert!((levels.iter().sum::<f32>() - area).abs() < 2.0);
        assert!(levels.iter().filter(|&&level| level > 0.1 && level < 0.9).count() > 50);
    }
}

#[test]
fn images_larger_than_a_page_and_later_pages_draw_in_one_call() {
    let mut scene = Scene::new(16, 4);
    let small = scene.image(1, 1, |_, _| GREEN);
    spawn_sprite(&mut scene, [8.0, 0.5], [16.0, 1.0], small);
    scene.draw().unwrap();
    let color_at = |x: u32, y: u32| Color([x as u8, (x >> 8) as u8, y as u8, 255]);
    let (wide, square) = (scene.image(8192, 2, color_at), scene.image(2048, 2050, color_at));
    let cases = [(wide, [2040, 1]), (wide, [8176, 0]), (square, [2032, 2049])];
    for (y, (image, corner)) in (1..).zip(cases) {
        spawn_sprite(&mut scene, [8.0, y as f32 + 0.5], [16.0, 1.0], Sprite { corner, size: [16, 1], ..image });
    }
    for filter in [crate::Filter::Nearest, crate::Filter::Linear] {
        scene.world.stage.settings.filter = filter;
        let picture = scene.picture();
        assert_eq!(picture.at(5, 0), GREEN);
        for ((y, (_, corner)), x) in (1..).zip(cases).flat_map(|case| (0..16).map(move |x| (case, x))) {
            assert_eq!(picture.at(x, y), color_at(u32::from(corner[0]) + x, corner[1].into()));
        }
    }
    assert_eq!(scene.draw().unwrap().draw_calls, 1);
}

#[test]
fn a_flash_covers_the_picture_and_a_shake_moves_only_the_picture() {
    let mut scene = Scene::new(32, 32);
    let sprite = scene.image(2, 1, |x, _| [BLUE, Color::TRANSPARENT][x as usize]);
    let row = spawn_sprite(&mut scene, [16.0; 2], [8.0; 2], sprite);
    let calm = scene.picture();
    scene.world.stage.accents.flash(row, WHITE, 0.1, 0.0);
    let picture = scene.picture();
    assert_eq!((picture.at(13, 16), picture.at(18, 16)), (WHITE, BLACK));
    scene.tick(6);
    assert!(scene.picture() == calm);

    scene.world.stage.accents.shake(row, 8.0, 0.25, scene.world.core.clock.beat_s());
    assert_ne!(scene.picture().ink_bounds(), calm.ink_bounds());
    assert_eq!(scene.world.core.nodes.pos(row), Vec2::splat(16.0));
    scene.tick(16);
    assert!(scene.picture() == calm);
}

#[test]
fn the_background_repeats_and_scrolls_by_its_parallax() {
    let mut scene = Scene::new(16, 16);
    let sprite = scene.image(2, 2, |x, y| QUARTERS[(2 * y + x) as usize]);
    scene.world.stage.settings.background =
        Some(Background { sprite, parallax: 0.5, scale: 2.0, y_px: 0.0, tint: WHITE });
    for (camera_x, first) in [(0.0, RED), (4.0, GREEN), (-80_000.0, RED)] {
        scene.world.core.camera.set_center(Vec2::new(camera_x, 0.0), Motion::Teleport);
        let picture = scene.picture();
        assert_eq!([picture.at(0, 0), picture.at(13, 13)], [first; 2]);
        assert_ne!(picture.at(2, 0), first);
        assert!(!picture.pixels.contains(&BLACK));
    }
}

#[test]
fn a_denser_target_shows_the_same_view() {
    let mut scene = Scene::new(16, 16);
    scene.spawn(Figure::Box, [4.0; 2], [4.0; 2], RED);
    scene.renderer.resize(UVec2::splat(32));
    assert_eq!(scene.picture().ink_bounds(), [UVec2::splat(4), UVec2::splat(11)]);
}

#[test]
fn a_moving_sprite_glides_at_144_hz_and_never_shows_on_its_way_to_a_teleport() {
    for is_followed in [false, true] {
        let mut scene = Scene::on(Backend::None, 1600, 200);
        let row = scene.spawn(Figure::Box, [100.0; 2], [8.0; 2], WHITE);
        let target = Some(scene.world.core.nodes.slots.id(row));
        let follow = Framing { aim: is_followed.then_some(Aim::Node(target)), smooth: Some(0.0), ..Framing::default() };
        scene.world.core.camera.rig_mut(0).0.set(follow, Motion::Teleport);
        let mut xs = Vec::new();
        for _ in 0..144 {
            scene.advance(1.0 / 144.0, |core| {
                let (step, motion) =
                    if core.clock.tick() == 50 { (500.0, Motion::Teleport) } else { (2.0, Motion::Glide) };
                core.nodes.set_pos(row, core.nodes.pos(row) + Vec2::X * step, motion);
            });
            scene.draw().unwrap();
            let stage = &scene.world.stage;
            let center = scene.quads()[0].center;
            xs.push((center.x, center.x - stage.draw_list.spaces[0].center.x));
        }
        for pair in xs[10..115].windows(2) {
            assert!((pair[1].0 - pair[0].0 - 0.8333).abs() < 0.01);
            assert!(!is_followed || (pair[1].1 - pair[0].1).abs() < 0.01);
        }
        assert!(xs.iter().all(|&(x, _)| x <= 198.0 || x >= 698.0) && xs[143].0 > 698.0);
    }
}

#[test]
fn a_crowd_is_culled_and_draws_the_same_on_any_number_of_workers() {
    let mut scene = Scene::new(64, 64);
    let mut rng = Rng::new(3);
    for at in 0..40_000 {
        let pos = [rng.range(0.0, 64.0) as f32, rng.range(0.0, 64.0) as f32 + if at % 4 == 0 { 100.0 } else { 0.0 }];
        let row = scene.spawn(Figure::Box, pos, [2.0; 2], Color::from_packed(rng.next_u32()));
        set(&mut scene, row, Property::Depth, rng.below(3) as f32);
    }
    let serial = scene.picture();
    scene.jobs = Jobs::new(3).unwrap();
    assert!(scene.picture() == serial);
    let drawn = scene.draw().unwrap();
    assert_eq!((drawn.sprites, drawn.draw_calls), (30_000, 1));
    scene.world.stage.settings.culls = false;
    assert_eq!(scene.draw().unwrap().sprites, 40_000);
}

#[test]
fn interleaved_depths_and_blend_modes_keep_their_order_in_a_crowd() {
    let mut scene = Scene::on(Backend::None, 64, 64);
    let mut rng = Rng::new(5);
    let mut wanted = Vec::new();
    for at in 0..10_000 {
        let row = scene.spawn(Figure::Box, [8.0; 2], [2.0; 2], Color::from_packed(at));
        let (depth, multiplies) = (rng.below(3), rng.below(50) == 0);
        set(&mut scene, row, Property::Depth, depth as f32);
        scene.world.core.nodes.looks.blend[row] = if multiplies { Blend::Multiply } else { Blend::Add };
        wanted.push((depth, at, multiplies));
    }
    wanted.sort_unstable();
    scene.draw().unwrap();
    let (list, quads) = (&scene.world.stage.draw_list, scene.quads().into_iter());
    let modes = list.draws.iter().flat_map(|draw| draw.quads.clone().map(|_| draw.multiplies));
    assert!(quads.map(|quad| quad.color.packed()).zip(modes).eq(wanted.iter().map(|&(_, at, mode)| (at, mode))));
}

#[test]
fn extreme_values_draw_without_an_error() {
    let mut scene = Scene::new(16, 16);
    let sprite = scene.image(1, 1, |_, _| RED);
    for (figure, value) in [Figure::Box, Figure::Circle, Figure::Text]
        .into_iter()
        .flat_map(|figure| [0.0, 1e-30, -1.0, 1e9, -1e9].map(|value| (figure, value)))
    {
        let row = scene.spawn(figure, [8.0; 2], [value; 2], WHITE);
        scene.world.stage.texts.set_string(&mut scene.world.core.nodes, row, "A").unwrap();
        set(&mut scene, row, Property::Scale, value);
        set(&mut scene, row, Property::Angle, value);
    }
    spawn_sprite(&mut scene, [8.0; 2], [16.0; 2], Sprite { corner: [900; 2], size: [0, 60_000], ..sprite });
    for zoom in [0.01, 1.0, 1e9] {
        scene.world.core.camera.set_zoom(zoom, Motion::Teleport);
        scene.draw().unwrap();
    }
    scene.world.core.camera.set_zoom(1.0, Motion::Teleport);
    assert_eq!(scene.picture().at(3, 3), RED);
}

#[test]
fn impossible_requests_are_errors() {
    let mut scene = Scene::on(Backend::None, 8, 8);
    assert!((0..8).all(|_| scene.draw().unwrap().pass_ns.is_none()));
    let refusal = scene.renderer.screenshot(&scene.world.stage, &scene.world.core, &scene.jobs).unwrap_err();
    assert_eq!(refusal.code, Code::Gpu);
    for size in [UVec2::ZERO, UVec2::splat(1 << 20)] {
        assert_eq!(Renderer::new(Backend::None, Target::Offscreen(size)).err().unwrap().code, Code::Limit);
    }
}

#[test]
fn crowds_give_the_quads_that_single_nodes_do() {
    let quads = |is_broken_up: bool| {
        let (mut scene, mut rng) = (Scene::on(Backend::None, 64, 64), sente_kernel::random::Rng::new(3));
        let sprite = scene.image(4, 4, |_, _| RED);
        let mut rows = Vec::new();
        for index in 0..5000 {
            let [x, y, w, h] = [(); 4].map(|()| rng.range(-40.0, 100.0) as f32);
            let row =
                scene.spawn([Figure::Box, Figure::Circle][rng.below(2)], [x, y], [w, h], Color::from_packed(index));
            let looks = &mut scene.world.core.nodes.looks;
            (looks.layer[row], looks.depth[row]) = (rng.below(6) as i32 - 2, f32::from(rng.below(60) == 0));
            (looks.sprite[row], looks.pivot[row].x) = ([None, Some(sprite)][rng.below(2)], rng.unit() as f32);
            looks.blend[row] = [Blend::Alpha, Blend::Add, Blend::Multiply][(rng.unit() * 2.02) as usize];
            rows.push(row);
            if is_broken_up && index % 8 == 0 {
                scene.spawn(Figure::Nothing, [0.0; 2], [0.0; 2], RED);
            }
        }
        scene.advance(0.004, |core| {
            rows.iter().for_each(|&row| core.nodes.set_pos(row, core.nodes.pos(row) + 3.0, Motion::Glide));
        });
        scene.draw().unwrap();
        scene.quads()
    };
    let in_crowds = quads(false);
    assert!((1000..4900).contains(&in_crowds.len()) && in_crowds == quads(true));
}
