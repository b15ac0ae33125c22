//! `<light>`, `<lightarea>` and `$.gfx.light`.

use sente::Code;

use crate::harness::{Game, Running, check};

/// White under full darkness, with the world's origin at pixel (100, 100).
fn dark_room(script: &str) -> Game {
    Game::new(&format!("$('<rect>', {{ w: 999, h: 999 }}); $.gfx.light.ambient({{ level: 1 }}); {script}"))
        .with_gpu(200, 200)
}

/// Runs a frame, and tells which of the world's points are lit.
fn lit<const N: usize>(game: &mut Running, points: [[i32; 2]; N]) -> [bool; N] {
    game.frames(1);
    let picture = game.picture();
    points.map(|[x, y]| picture.get_pixel((100 + x) as u32, (100 + y) as u32).0[0] > 0)
}

#[test]
fn lights_have_their_defaults_and_keep_their_options() {
    check(
        r#"
        const [point, strip] = [$('<light>'), $('<lightarea>', { shadows: true })];
        equal(
            [point.radius(), point.intensity(), point.color(), point.cone(), point.shadowSoft()],
            [200, 1, '#ffaa00', 0, 2],
        );
        equal([strip.radius(), strip.color(), strip.size()], [220, '#ffcc88', { w: 96, h: 8 }]);
        point.shadows().cone(60, 0.5).flicker(0.3, 9).shadowSoft(99).punch(true).occluders([[0, 9, 5, 9]]);
        equal(
            [point.cone(), point.flicker(), point.shadowSoft(), point.occluders(), point.attr('flickerSpeed')],
            [60, 0.3, 8, 1, 9],
        );
        equal($('[shadows=true]').length, 2);

        $('<light>', { x: 9999 });
        $('<light>').hide();
        await frames(2);
        near($.gfx.light.stats(), { lights: 4, shadowed: 4, culled: 2, segments: 1 });
        $('light').remove();
        await frames(3);
        near($.gfx.light.stats(), { lights: 3, culled: 0, segments: 0 });
        "#,
    );
}

#[test]
fn occluders_are_counted_and_bad_ones_change_nothing() {
    check(
        r#"
        const { light } = $.gfx;
        equal(light.occluders([{ x: 0, y: 0, w: 5, h: 5 }, { cx: 0, cy: 0, w: 5, h: 5 }]), 8);
        equal(light.addOccluders([[0, 0, 1, 1]]), 9);
        throws('E_BAD_NUMBER', () => light.occluders([{ x: 0, y: NaN, w: 1, h: 1 }]));
        throws('E_BAD_NUMBER', () => light.addOccluders([[0, 0, 1]]));
        throws('E_BAD_SHAPE', () => light.addOccluders([7]));
        throws('E_LIMIT', () => light.occluders(Array(2e6)));
        throws('E_LIMIT', () => light.tiles(1e9, 1e9, () => true));
        throws('E_LIMIT', () => $('<lightarea>', { samples: 1e9 }));
        throws('E_BAD_ARGUMENT', () => $('<rect>').shadows(true));
        throws('E_BAD_ARGUMENT', () => $('<light>').tileOccluders(true));
        equal([light.count(), light.tiles(5, 2, (x, y) => x !== 2 || y === 1), light.clearOccluders()], [9, 12, 0]);

        equal(
            [light.ambient(), light.ambient({ level: 0.5, color: 'navy' }).ambient()],
            [null, { level: 0.5, color: '#141e50' }],
        );
        light.ambient.off();
        equal(light.ambient(), null);
        "#,
    );
}

#[test]
fn shadows_are_off_until_asked_for_and_a_lights_own_occluders_are_its_alone() {
    let script = "$.gfx.light.occluders([{ cx: 30, cy: 0, w: 10, h: 40 }]); $('<light>', { id: 'a' });";
    dark_room(script).play(|game| {
        let points = [[70, 0], [-70, 0], [0, 70]];
        assert_eq!(lit(game, points), [true; 3]);
        game.eval("$('#a').shadows(true).occluders([[-30, -20, -30, 20]]).length");
        assert_eq!(lit(game, points), [false, false, true]);
        game.eval("$('<light>').shadows(true).length");
        assert_eq!(lit(game, points), [false, true, true]);
    });
}

#[test]
fn tiles_cast_shadows_that_follow_edits_and_the_map() {
    let script =
        "$('<tilemap>', { tile: 20, solid: true, data: ['00001', '00001', '00001'] }); $('<light>').shadows();";
    dark_room(script).play(|game| {
        let points = [[90, 0], [-90, 0]];
        assert_eq!(lit(game, points), [true, true]);
        game.eval("$('tilemap').tileOccluders(true).length");
        assert_eq!(lit(game, points), [false, true]);
        game.eval("$('tilemap').flip(true).length");
        assert_eq!(lit(game, points), [true, false]);
        game.eval("$('tilemap').setTile(4, 1, 0).length");
        assert_eq!(lit(game, points), [true, true]);
    });
}

#[test]
fn a_cone_and_a_strip_have_their_shapes_and_the_top_layers_stay_unlit() {
    dark_room("$('<light>').cone(40).angle(Math.PI / 2); $('<rect>', { x: -80, y: -80, layer: 1000 });").play(|game| {
        assert_eq!(lit(game, [[0, 60], [15, 60], [30, 60], [0, -60], [-80, -80]]), [true, true, false, false, true]);
        game.eval("$('light').remove(), $('<lightarea>', { radius: 40 }).length");
        assert_eq!(lit(game, [[70, 0], [-70, 0], [0, 25], [0, 45]]), [true, true, true, false]);
    });
}

#[test]
fn a_flicker_varies_within_its_amount_and_holds_in_a_pause() {
    dark_room("$('<light>', { intensity: 0.2, inner: 0.5 }).flicker(0.5, 30);").play(|game| {
        let mut levels = |script: &str| -> Vec<u8> {
            game.eval(script);
            let level = |_| {
                game.frames(1);
                game.picture().get_pixel(100, 100).0[0]
            };
            (0..12).map(level).collect()
        };
        let (moving, paused) = (levels("0"), levels("$.time.pause(), 0"));
        let [full, half] =
            [0.2, 0.1].map(|intensity| levels(&format!("$('light').flicker(0).intensity({intensity}), 0"))[0]);
        assert!(moving.iter().all(|level| (half..=full).contains(level)), "{moving:?}");
        assert!(moving.iter().max().unwrap() - moving.iter().min().unwrap() > 8, "{moving:?}");
        assert!(paused.iter().all(|&level| level == paused[0]));
    });
}

#[test]
fn lights_past_the_limit_lose_their_shadows_with_a_warning() {
    Game::new("for (let i = 0; i < 8200; i++) $('<light>').shadows();").play(|game| {
        game.frames(2);
        assert_eq!(game.take_faults(), [(Code::Limit, 0)]);
        assert_eq!(["lights", "degraded"].map(|key| game.number(&format!("$.gfx.light.stats().{key}"))), [8200.0, 8.0]);
    });
}

#[test]
fn a_ninth_set_of_layers_shares_a_map_with_a_warning_and_a_chosen_budget_gives_none() {
    let script = "$('<rect>').lightMask(1); for (let i = 0; i < 8; i++) $('<light>').lightLayer(1 << i).shadows();";
    Game::new(&format!("$.gfx.light.quality({{ shadows: 2 }}); {script}")).play(|game| {
        game.frames(2);
        assert_eq!((game.take_faults(), game.number("$.gfx.light.stats().degraded")), (vec![], 6.0));
        game.eval("$('<light>').lightLayer(256).length");
        game.frames(2);
        assert_eq!((game.take_faults(), game.number("$.gfx.light.stats().lights")), (vec![(Code::Limit, 0)], 9.0));
    });
}

#[test]
fn a_map_of_other_proportions_and_an_unknown_option_give_warnings() {
    Game::in_folder("tests/acceptance").play(|game| {
        game.eval("$.gfx.material('stone.wet', { albedo: 'lights/ball.png', normal: 'lights/flat-normal.png' }), 0");
        game.eval("$.gfx.material('glow.red', { emissive: 'rgba(255, 0, 0, 0.5)' }), 0");
        assert_eq!(game.take_faults(), []);
        game.eval("$.gfx.material('lights/ball.png', { normal: 'lights/atlas-normal.png', shiny: 1 }), 0");
        let codes: Vec<_> = game.take_faults().into_iter().map(|(code, _)| code).collect();
        assert_eq!(codes, [Code::UnknownName, Code::BadAsset]);
    });
}
