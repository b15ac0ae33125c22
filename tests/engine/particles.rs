//! `<particles>` and `$.particles`.

use sente::Code;

use crate::harness::{Game, check};

#[test]
fn an_emitter_streams_by_its_defaults_and_obeys_its_controls() {
    check(
        r#"
        const stream = $('<particles>', { x: 10, y: 20 });
        equal([stream.count(), stream.isEmitting(), stream.particleAt(0)], [0, true, null]);
        await ticks(30);
        equal(stream.count(), 16);
        const oldest = stream.particleAt(0);
        near(oldest, { x: 10 + 100 * oldest.age, y: 20, vx: 100, vy: 0, life: 1, size: 8 });
        await ticks(90);
        near(stream.count(), 32, 1);

        stream.stop();
        await ticks(30);
        near(stream.count(), 16, 1);
        equal([stream.burst(1e9).count(), stream.clear().count(), stream.burst().count()], [256, 0, 32]);

        $.time.pause();
        const before = stream.start().particleAt(0);
        await frames(5);
        equal([stream.particleAt(0), stream.count()], [before, 32]);
        stream.remove();
        $.time.resume();
        await ticks(2);
        equal($.particles.count(), 0);
        "#,
    );
}

#[test]
fn a_one_shot_waits_to_be_placed_and_a_restart_repeats_it() {
    check(
        r#"
        const blast = $.particles.create($.particles.preset('explosion', { global: true })).at(500, 0);
        await ticks(1);
        equal([blast.count(), blast.isEmitting(), blast.particleAt(47).x], [48, false, 500]);
        await ticks(5);
        const first = blast.particleAt(7);
        blast.restart();
        await ticks(6);
        equal(blast.particleAt(7), first);
        await ticks(40);
        equal(blast.count(), 0);
        "#,
    );
}

#[test]
fn local_particles_follow_the_node_and_global_ones_stay() {
    check(
        r#"
        const [local, global] = [{}, { global: true }].map((space) =>
            $('<particles>', { speed: 0, emitting: false, ...space }),
        );
        $('particles').burst(1).at(100, 50);
        equal([local.particleAt(0).x, global.particleAt(0).x], [100, 0]);
        global.params({ local: true }).move(5, 0);
        equal([global.particleAt(0).x, global.params()], [5, { speed: 0, emitting: false, local: true }]);

        const turned = $('<particles>', { direction: 90, global: true }).angle(Math.PI / 2).burst(1);
        near(turned.particleAt(0), { vx: -100, vy: 0 });
        "#,
    );
}

#[test]
fn zones_rates_ranges_and_ramps_are_read_in_their_units() {
    check(
        r#"
        const all = (emitter) => Array.from({ length: emitter.count() }, (_, index) => emitter.particleAt(index));
        const extent = (list, read) => [Math.min(...list.map(read)), Math.max(...list.map(read))];
        const burst = (options) => all($('<particles>', { emitting: false, ...options }).burst(256));
        const strip = burst({ emit_zone: { shape: 'rect', w: 100, h: 10 }, lifetime: [200, 400], size: [2, 6] });
        near(extent(strip, (one) => one.x), [-50, 50], 3);
        near(extent(strip, (one) => one.life), [0.2, 0.4], 0.01);
        near(extent(strip, (one) => one.size), [2, 6], 0.2);
        const disc = burst({ emit_zone: { shape: 'circle', radius: 30 }, direction: -90, spread: 60 });
        near(extent(disc, (one) => Math.hypot(one.x, one.y))[1], 29.5, 0.5);
        near(extent(disc, (one) => one.vx), [-50, 50], 3);

        const timed = $('<particles>', {
            interval: 100,
            burst: 3,
            size: 99,
            size_ramp: [
                { t: 0, size: 0 },
                { t: 1, value: 20 },
            ],
        });
        await ticks(31);
        near([timed.count(), timed.particleAt(0).size], [3 + 5, 10], 0.1);
        timed.attr('rate', 60).clear();
        await ticks(10);
        equal([timed.count(), timed.attr('rate')], [10, 60]);
        "#,
    );
}

#[test]
fn presets_are_copies_and_each_one_runs() {
    check(
        r#"
        equal($.particles.presets().slice(0, 6), ['explosion', 'smoke', 'sparks', 'fire', 'rain', 'dust']);
        $.particles.preset('fire').lifetime[0] = 1;
        equal([$.particles.preset('fire').lifetime, $.particles.preset('fire', { amount: 5 }).amount], [[400, 900], 5]);
        const emitters = $.particles.presets().map((preset) => $('<particles>', { preset }));
        await ticks(10);
        ok(emitters.every((emitter) => emitter.count() > 1));
        throws('E_UNKNOWN_NAME', () => $.particles.preset('toString'));
        "#,
    );
}

#[test]
fn queries_find_particles_and_a_hit_ends_them_with_their_aftermath() {
    check(
        r#"
        const still = { speed: 0, size: 10, emitting: false };
        const near0 = $('<particles>', { ...still, on_death: { preset: 'sparks' } }).burst(3);
        const far = $('<particles>', { ...still, id: 'far', x: 100, lifetime: 50, on_death: { amount: 4 } }).burst(2);
        const { at, inBox, raycast, hit, count } = $.particles;
        equal(
            [at(4, 0).length, at(6, 0).length, at(50, 0, { r: 46 }).length, at(far, { limit: 1 }).length],
            [3, 0, 5, 1],
        );
        equal([inBox(50, 0, 92, 2, { sel: '#far' }).map((one) => one.index), inBox(50, 0, 80, 2)], [[0, 1], []]);
        const first = raycast([200, 0], [-200, 0]);
        ok(first.self === far && first.node === far.get(0));
        near(first, { distance: 95, point: { x: 105, y: 0 } });
        equal(raycast([200, 6], [-200, 6]), null);

        equal([hit(0, 0, { kill: false }), hit(0, 0, { limit: 2 })], [{ hits: 3, killed: 0 }, { hits: 2, killed: 2 }]);
        equal([near0.count(), count()], [1, 1 + 2 * 2 + 2]);
        await ticks(4);
        equal([far.count(), count()], [0, 1 + 2 * 2 + 2 * 4]);
        "#,
    );
}

#[test]
fn bad_options_are_refused_and_change_nothing() {
    check(
        r#"
        const emitter = $('<particles>', { speed: 7 });
        for (const [code, options] of [
          ['E_BAD_NUMBER', { lifetime: -1 }], ['E_BAD_NUMBER', { size: [1] }], ['E_BAD_NUMBER', { gravity: NaN }],
          ['E_BAD_SHAPE', { emit_zone: 'star' }], ['E_BAD_ARGUMENT', { color_ramp: 3 }],
              ['E_BAD_NUMBER', { alpha_ramp: [{ t: 0 }] }],
          ['E_LIMIT', { size_ramp: Array(1e6) }], ['E_UNKNOWN_NAME', { on_death: { preset: 'nope' } }],
              ['E_UNSUPPORTED', { version: 2 }],
        ]) {
          throws(code, () => $('<particles>', options));
          throws(code, () => emitter.params({ speed: 1, ...options }));
        }
        equal([$('particles').length, emitter.params()], [1, { speed: 7 }]);
        throws('E_BAD_ARGUMENT', () => $('<rect>').burst(1));
        equal([$('#none').count(), $('#none').burst(1).particleAt(0)], [0, null]);
        "#,
    );
    let script = "$('<particles>', { amount: 1e9 });\nglobalThis.n = $('<particles>', { max_particles: 1e9 }).burst(1e9).count();";
    Game::new(script).play(|game| {
        game.frames(1);
        assert_eq!(game.take_faults(), [(Code::Limit, 1), (Code::Limit, 2)]);
        assert_eq!(game.number("n"), 16384.0);
    });
}

#[test]
fn a_file_gives_the_options_and_its_texture_is_found_beside_it() {
    let spark =
        r##"{ "version": 1, "texture": "dot.png", "size": 20, "speed": 0, "color": "#ff0", "one_shot": true }"##;
    let game = Game::new("$.particles.load('fx/spark.particles.json', { x: 10 }); globalThis.load = $.particles.load;")
        .file("fx/spark.particles.json", spark)
        .file("fx/bad.particles.json", r#"{ "version": 1, "lifetime": "long" }"#)
        .image("fx/dot.png", 2, 2, |_, _| [0, 255, 255, 255]);
    game.with_gpu(64, 64).play(|game| {
        game.frames(3);
        let picture = game.picture();
        assert_eq!(picture.get_pixel(50, 40).0, [0, 255, 0, 255]);
        assert_ne!(picture.get_pixel(54, 40).0, [0, 255, 0, 255]);
        let error = game.engine.host.eval("load('fx/bad.particles.json')").unwrap_err();
        assert!(error.code == Code::BadAsset && error.to_string().contains("fx/bad.particles.json:1:"), "{error}");
    });
}
