//! Bodies, queries, controls and zones through `$`. The physics crate tests the motion itself.

use crate::harness::{Game, check};

const FLOOR: &str = "const floor = $('<wall>', { id: 'floor', y: 116, w: 4000 });";

#[test]
fn tags_and_attributes_make_bodies() {
    check(&format!(
        "{FLOOR}
        const hero = $('<player>'), coin = $('<pickup>'), ball = $('<circle>', {{ x: 100, body: 'dynamic', density: 2 }});
        equal([hero.hp(), hero.speed(), hero.body(), floor.body(), coin.body()], [100, 250, 'dynamic', 'static', null]);
        ok(hero.get(0).body >= 0 && coin.get(0).body === -1);
        near([hero.mass(), ball.mass(), floor.mass()], [28 * 40 / 1024, Math.PI / 2, 0]);
        const slim = $('<enemy>', {{ x: 200, collision: [10, 20] }}).size(90).scale(3), held = $('<npc>', {{ x: -99 }})
            .pause();
        await ticks(70);
        equal([hero.y, slim.y, coin.y, held.y], [80, 90, 0, 0]);
        near(ball.y, 84, 0.02);
        ok(hero.sleeping() && hero.onFloor() && !hero.onWall() && !hero.onCeiling());
        near(hero.ground(), {{ y: 100, ny: -1, slope: 0, distance: 0 }});
        ok(hero.ground().node.is('#floor'));

        hero.size(28, 20);
        ok(!hero.sleeping() && !hero.onFloor());
        hero.applyImpulse(hero.mass() * 100, 0).applyForce(0, -hero.mass());
        near(hero.velocity(), {{ x: 100, y: -1.2 }});
        near(hero.body('kinematic').body('dynamic').velocity(), {{ x: 100 }});
        await ticks(60);
        equal([hero.y, hero.velocity().x], [90, 0]);
        equal(hero.velocity(5, 5).respawn(0, 0).velocity(), {{ x: 0, y: 0 }});"
    ));
}

#[test]
fn bad_input_is_refused() {
    check(
        "const hero = $('<player>');
        throws('E_BAD_SHAPE', () => hero.shape('polygon', [0, 0, 5, 3, 10, 0, 5, 10]));
        throws('E_BAD_SHAPE', () => hero.shape('polygon', [0, 0, 1]));
        throws('E_BAD_SHAPE', () => hero.shape('star'));
        throws('E_BAD_SHAPE', () => hero.collision(0));
        throws('E_BAD_SHAPE', () => $.world.castShape([0, 0], [1, 1], { radius: -1 }));
        throws('E_BAD_NUMBER', () => hero.velocity(NaN, 0));
        throws('E_BAD_NUMBER', () => $.world.raycasts(new Float32Array([0, 0, NaN, 0])));
        throws('E_BAD_ARGUMENT', () => $.world.raycasts([0, 0, 1, 1]));
        throws('E_BAD_ARGUMENT', () => hero.body('solid'));
        throws('E_BAD_ARGUMENT', () => hero.controls('ijkl'));
        throws('E_BAD_ARGUMENT', () => hero.localAt(1, 1));
        throws('E_MISSING_TARGET', () => hero.mask('.nothing'));
        throws('E_BAD_SELECTOR', () => $('<trigger>', { detect: ':nonsense' }));
        equal(hero.joint($('<rect>')), -1);
        equal([$(null).rayTo(hero), $(null).ground(), $(null).onFloor(), $(null).velocity()],
            [null, null, false, { x: 0, y: 0 }]);",
    );
}

#[test]
fn the_world_has_gravity_and_bounds() {
    check(
        "$.world.bounds(-50, -50, 900, 900).bounds(-100, -100, 200, 200).gravity(500, 0);
        const box = $('<rect>', { body: 'dynamic' });
        equal([$.count('.world-bound'), $.world.count()], [4, 1]);
        await ticks(60);
        near(box.pos(), { x: 84, y: 0 }, 0.02);
        $.world.pause();
        box.attr('restitution', 1).velocity(0, 600);
        await ticks(12);
        ok($.world.isPaused());
        near(box.velocity(), { x: 0, y: -600 }, 1);
        $.world.resume().clearBounds().freeze();
        await ticks(5);
        ok(box.sleeping());
        near(box.x, 84, 0.02);
        $.world.thaw();
        await ticks(5);
        ok(box.x > 85);",
    );
}

#[test]
fn filters_decide_who_collides() {
    check(&format!(
        "{FLOOR}
        $.collision.define('ground', 1).define('ghost').define('shot');
        equal([$.collision.mask('ground | shot'), $.collision.mask('!ghost'), $.collision.mask('all|!ground')],
            [5, 5, 0xfffffffe]);
        equal([$.collision.names(), $.collision.freeBit()], [['ghost', 'ground', 'shot'], 8]);
        throws('E_UNKNOWN_NAME', () => $.collision.mask('gohst'));
        const ghost = $('<npc>').layerName('ghost').collidesWith(floor, false);
        const friend = $('<npc>', {{ x: 99, mask: 0, group: 3 }});
        floor.attr('group', 3);
        equal([ghost.layerName(), ghost.mask(), ghost.collidesWith(floor), friend.collidesWith(floor)],
            ['ghost', 0xfffffffe, false, true]);
        await ticks(40);
        ok(ghost.y > 200 && friend.y === 80);"
    ));
}

#[test]
fn queries_read_what_script_just_wrote() {
    check(
        "const map = $('<tilemap>', { tile: 16, solid: true, data: ['0001', '0001'] }).at(32, 16);
        const wall = $('<wall>', { class: 'crate', x: 500, y: 8, w: 8, h: 8, layerBits: 2 });
        const [from, to] = [[0, 8], [100, 8]];
        const hit = $.world.raycast(from, to);
        near(hit, { point: { x: 48, y: 8 }, normal: { x: -1, y: 0 }, distance: 48, fraction: 0.48 });
        ok(hit.self === map && hit.node === map.get(0));
        wall.at(20, 8);
        equal($.world.raycastAll(from, to).map(({ t }) => t), [0.16, 0.48]);
        for (const options of [{ mask: 1 }, { mask: map }, { ignore: wall }, { ignore: '.crate' }, { ignore: ['wall'] }]) {
            equal($.world.raycast(0, 8, 100, 8, options).distance, 48);
        }
        ok(!$.world.lineOfSight(from, [40, 8]) && $.world.lineOfSight(from, wall));
        near([{ radius: 3 }, { w: 4, h: 4 }, { capsule: [1, 5] },
            {}].map((shape) => $.world.castShape([1, 8], to, shape).distance), [12, 13, 14, 0]);
        near([wall.rayTo(to).distance, wall.sweepTo(to).distance], [28, 24]);
        ok($.world.bodyAt(20, 8) === wall && $.world.bodiesIn(40, 8, 40, 4).length === 2 &&
            $.world.bodiesIn(36, 8, 24, 4).length === 0);
        wall.sensor(true);
        equal([$.world.raycast(from, to).distance, $.world.raycast(from, to, { sensors: true }).distance], [48, 16]);
        map.move(10, 0).setTile(3, 1, 0);
        equal([$.world.raycast(from, to).distance, $.world.raycast([0, 24], [100, 24])], [58, null]);",
    );
}

#[test]
fn batches_match_single_queries() {
    let script = "const random = () => $.random.int(0, 600);
        for (let i = 0; i < 200; i++) $('<wall>', { x: random(), y: random(), w: 9, h: 14 })
            .shape($.random.pick(['box', 'capsule']));
        const queries = Float32Array.from({ length: 4000 }, random);
        let out;
        for (const [batch, single] of [['raycasts', 'raycast'], ['castShapes', 'castShape']]) {
            out = $.world[batch](queries, { radius: 2, out });
            ok(out.length === 1000 && out.count > 500 && out.count < 1000);
            for (let i = 0; i < out.length; i++) {
                const hit = $.world[single](...queries.subarray(4 * i, 4 * i + 4), { radius: 2 });
                ok(hit ? out.node(i) === hit.self : !out.hit(i) && out.node(i).length === 0);
                if (hit) near(out.data.subarray(6 * i), [hit.fraction, hit.point.x, hit.point.y, hit.normal.x,
                    hit.normal.y, hit.body]);
            }
        }
        const bodies = $.world.bodiesIn(300, 300, 200, 200);
        ok($.world.overlapBoxes(new Float32Array([300, 300, 200, 200]), { out }) === out);
        ok(out.data[0] === bodies.length && out.node(0) === bodies.first() && !out.hit(1));";
    Game::new(script).workers(3).check();
}

#[test]
fn contacts_reach_both_sides_in_order() {
    check(&format!(
        "{FLOOR}
        const hero = $('<player>', {{ id: 'hero' }}).contacts(true, {{ stay: true }}), log = [];
        let nStays = 0;
        for (const name of ['collide', 'impact', 'separate', 'sensor:enter', 'sensor:leave']) {{
            $.on(name, ({{ self, data }}) => log.push(`${{name}} ${{self.attr('id')}} ${{data.other.attr('id')}}`));
        }}
        hero.on('stay', () => nStays++).on('impact', ({{ data }}) => near(data,
            {{ x: 0, y: 100, nx: 0, ny: -1, speed: 560 }}, 10));
        await ticks(25);
        hero.jump(100);
        await ticks(1);
        equal(log.splice(0), ['collide', 'impact', 'separate'].flatMap((name) => [`${{name}} hero floor`,
            `${{name}} floor hero`]));
        equal(nStays, 8);

        hero.off().pause();
        const pool = $('<wall>', {{ id: 'pool', y: 60 }}).sensor(true).on('sensor:enter', ({{ data }}) => {{
            equal([data.sensor, data.hasPoint, data.x], [true, false, null]);
            data.other.remove();
        }});
        await ticks(3);
        equal(log.filter((line) => line.endsWith('pool hero')),
            ['collide', 'sensor:enter', 'separate', 'sensor:leave'].map((name) => `${{name}} pool hero`));"
    ));
}

#[test]
fn a_pooled_shot_hits_once_each_time() {
    check(
        "const wall = $('<wall>', { x: 300, w: 2 }), pool = $.pool.create({ name: 'shots', tag: 'bullet', max: 1 });
        const counts = { collide: 0, separate: 0 };
        for (const name in counts) wall.on(name, () => counts[name]++);
        $.on('entity:bullet:collide', ({ self }) => {
            equal(self.x, 296);
            self.release();
            if (counts.collide < 9) pool.spawn().velocity(60000, 0);
        });
        pool.spawn().velocity(60000, 0);
        await ticks(20);
        equal(counts, { collide: 10, separate: 10 });",
    );
}

#[test]
fn zones_count_each_visit_once() {
    check(
        "$.world.gravity(0, 0);
        const log = [], note = (sign) => (other, self) => log.push(`${self.attr('id')}${sign}${other.attr('id')}`);
        const zone = (id, detect) => $.triggers.zone({ id, detect, onEnter: note('+'), onLeave: note('-') });
        const hero = $('<player>', { id: 'hero' }), coin = $('<pickup>', { id: 'coin' });
        const [all] = [zone('all'), zone('gold', '.gold'), zone('fn', (node) => node.tag === 'pickup'), zone('one', [hero])];
        const step = async (...expected) => {
            await ticks(2);
            equal(log.splice(0).sort(), expected);
        };
        await step('all+hero', 'fn+coin', 'one+hero');
        equal([$.triggers.list().length, $.triggers.count(all), $.triggers.inside(all, hero),
            $.triggers.inside(all, coin)], [4, 1, true, false]);
        coin.addClass('gold');
        all.hide();
        await step('all-hero', 'gold+coin');
        all.show().alpha(0);
        coin.remove();
        await step('all+hero', 'fn-coin', 'gold-coin');
        hero.at(64, 0);
        await step('all-hero', 'one-hero');
        $.triggers.clear();
        const mat = $('<rect>', { x: -400, w: 2 }).addClass('trigger').on('enter', () => log.push('in'))
            .on('leave', () => log.push('out'));
        hero.velocity(-60000, 0);
        await step('in', 'out');
        ok($.triggers.list()[0] === mat && mat.removeClass('trigger') && $.triggers.list().length === 0);",
    );
}

#[test]
fn overlaps_compare_scaled_boxes() {
    check(
        "const box = $('<rect>'), [near, far] = [32, 90].map((x) => $('<rect>', { x, class: 'other' }));
        let seen;
        box.overlaps('.other', (hit, self) => (seen = self === box && hit));
        await frames(2);
        ok(!box.overlaps('rect') && seen === null);
        far.scale(5);
        await frames(2);
        ok(box.overlaps(far) && seen === far);
        near.move(-1, 0);
        await frames(2);
        ok(seen === near);
        let nArrivals = 0;
        box.on('arrived', () => nArrivals++);
        $.time.onTick(() => box.moveTowards([0, 100], 700));
        await ticks(10);
        equal([box.y, nArrivals], [100, 1]);",
    );
}

fn controlled(options: &str) -> Game {
    Game::new(&format!(
        "globalThis.floor = $('<wall>', {{ y: 36, w: 400 }});
        globalThis.log = [];
        $.input.bind('shoot', ['x']);
        globalThis.hero = $('<player>').controls({options}).on('jump', (e) => log.push(e.data.force))
            .on('fire', () => log.push('fire'));"
    ))
}

fn tap(game: &mut crate::harness::Running, key: &str, n_frames: u32) {
    game.key(key, true);
    game.frames(n_frames);
    game.key(key, false);
    game.frames(1);
}

#[test]
fn controls_steer_jump_and_fire() {
    controlled("{ fire: 'shoot' }").play(|game| {
        game.frames(2);
        tap(game, "right", 12);
        assert!((game.number("hero.x") - 50.0).abs() < 0.01 && game.eval("hero.attr('on_ground')") == true);
        game.eval("hero.attr('jumpForce', 300), 0");
        tap(game, "space", 60);
        game.eval("$.input.bind('shoot', ['z']), 0");
        ["x", "z"].into_iter().for_each(|key| tap(game, key, 3));
        assert_eq!(game.eval("log"), serde_json::json!([300, "fire"]));

        game.eval("hero.externalVelocity(-600, 0, 100), 0");
        game.frames(10);
        assert!((game.number("hero.x") - 15.0).abs() < 0.01 && game.eval("hero.externalVelocity()").is_null());
        game.eval("hero.kill(), 0");
        tap(game, "d", 10);
        assert!((game.number("hero.x") - 15.0).abs() < 0.01);
        game.eval("hero.respawn(0, 0).body(null), 0");
        tap(game, "up", 12);
        assert!((game.number("hero.y") + 50.0).abs() < 0.01);
    });
}

#[test]
fn controls_forgive_and_shape_jumps() {
    let n_jumps = |options: &str, setup: &str, n_frames, n_taps| {
        controlled(options).play(|game| {
            game.frames(2);
            game.eval(&format!("{setup}, 0"));
            game.frames(n_frames);
            (0..n_taps).for_each(|_| tap(game, "space", 1));
            game.frames(30);
            game.number("log.length")
        })
    };
    assert_eq!(
        ["{}", "{ coyote: 100 }", "{ coyote: 30 }"].map(|options| n_jumps(options, "floor.remove()", 4, 1)),
        [0.0, 1.0, 0.0]
    );
    assert_eq!(["{}", "{ jumpBuffer: 150 }"].map(|options| n_jumps(options, "hero.at(0, -20)", 3, 1)), [0.0, 1.0]);
    assert_eq!(["{}", "{ airJump: 2 }"].map(|options| n_jumps(options, "0", 1, 5)), [1.0, 3.0]);

    controlled("{ jumpCut: 0.5, accel: 600, decel: 1200 }").play(|game| {
        game.frames(2);
        tap(game, "d", 6);
        assert!((game.number("hero.velocity().x") - 40.0).abs() < 0.01);
        tap(game, "space", 3);
        assert!((game.number("hero.velocity().y") - (-540.0 / 2.0 + 100.0 / 3.0)).abs() < 0.01);
        game.eval("floor.oneWay(), 0");
        game.frames(60);
        game.key("s", true);
        tap(game, "space", 30);
        assert!(game.number("hero.y") > 100.0 && game.number("log.length") == 1.0);
    });
}

#[test]
fn a_shot_from_inside_its_shooter_flies_on_in_every_direction() {
    check(
        "$.world.gravity(0, 0);
        const shooter = $('<player>'), ways = Array.from({ length: 16 },
            (_, i) => $.math.vecFromAngle((i * Math.PI) / 8, 600));
        const shots = ways.map((way) => $('<bullet>').at(shooter).velocity(way.x, way.y));
        await ticks(30);
        near([shooter.pos(), ...shots.map((shot) => shot.velocity())], [{ x: 0, y: 0 }, ...ways], 0.01);",
    );
}

#[test]
fn a_squeezed_mover_never_passes_through_what_stands_still() {
    let floor = "$('<tilemap>', { tile: 32, solid: true, data: ['1'.repeat(40)] }).at(0, 36);";
    for scene in [
        "$.world.bounds(-300, -300, 330, 320); $('<wall>', { x: -120, y: -140, w: 100, h: 320, body: 'kinematic' })
            .velocity(60, 0);",
        &format!("{floor} $('<wall>', {{ y: -60, w: 400, body: 'kinematic' }}).velocity(0, 60);"),
        "$('<wall>', { y: 24, w: 999, h: 8 }); $('<wall>', { y: -60, w: 400, body: 'kinematic' }).tween({ y: 4 }, 900);",
        &format!(
            "{floor} $('<wall>', {{ y: -10, w: 400, h: 16 }}); hero.size(28, 20).at(0, 10); await ticks(5);
                hero.size(28, 40); top = 0;"
        ),
    ] {
        check(&format!(
            "let top = -200; const hero = $('<player>'); {scene}
            for (let n = 0; n < 200; n++) {{ await ticks(1);
                ok(hero.x < 30 && hero.y < 20 && hero.y >= top, JSON.stringify(hero.pos())); }}"
        ));
    }
}

#[test]
fn many_searches_by_place_agree_with_plain_arithmetic_between_writes() {
    check(
        "const { random } = $, spot = () => ({ x: random.int(0, 900), y: random.int(0, 900) });
        const make = () => $('<rect>', { ...spot(), class: random.pick(['a', 'b']) });
        for (let i = 0; i < 200; i++) make();
        $('<enemy>', spot()).append($('<rect>', { class: 'b' }).localAt(9, 9));
        const reach = (node, { x, y }) => [Math.abs(node.x - x) - node.w / 2, Math.abs(node.y - y) - node.h / 2];
        for (let step = 0; step < 600; step++) {
            const one = $(random.pick($('*').nodes)), at = spot();
            random.pick([make, () => one.at(spot()), () => one.size(2 * random.int(1, 60)), () => one.is('.a') &&
                one.remove()])();
            if (step % 100 === 99) await ticks(1);
            const expected = $('*').nodes.filter((node) => Math.hypot(...reach(node, at)
                .map((gap) => Math.max(0, gap))) <= 40);
            equal($.world.query(at.x, at.y, 40).nodes.map((node) => node.uid), expected.map((node) => node.uid));
            const probe = $('.a').last(), touches = (node) => reach(node, probe).every((gap) => gap < probe.w / 2);
            equal(probe.overlaps('.b'), $('.b').nodes.some(touches));
        }",
    );
}
