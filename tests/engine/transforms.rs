//! Local and world transforms, and how frames show motion.

use sente_kernel::{Row, Vec2};

use crate::harness::{Game, Running, check};

#[test]
fn a_marker_follows_its_pivot_through_flips_and_turns_whatever_the_camera_does() {
    check(
        r#"
        const hero = $('<rect>').at(100, 200), pivot = $('<rect>').appendTo(hero).localAt(10, 0);
        const marker = $('<rect>').appendTo(pivot).localAt(20, 0);
        $.camera.at(500, 500).zoom(3).rotation(1);
        const quarter = Math.PI / 2;
        for (const [flip, turn, x, y, angle] of [
            [false, 0, 130, 200, 0],
            [true, 0, 70, 200, 0],
            [false, quarter, 110, 220, quarter],
            [true, quarter, 90, 220, -quarter],
        ]) {
            hero.flip(flip); pivot.localAngle(turn);
            for (const when of ['on read', 'after the job']) {
                near(marker.worldTransform(), { x, y, angle, sx: flip ? -1 : 1, sy: 1 }, 0.001, when);
                near(pivot.worldPoint(20, 0), { x, y });
                near(pivot.localPoint(x, y), { x: 20, y: 0 });
                await ticks(1);
            }
        }
        marker.at(0, 0).angle(0.5).scale(2, 3);
        near(marker.worldTransform(), { x: 0, y: 0, angle: 0.5, sx: 2, sy: 3 });
        near(hero.toLocal(hero.toGlobal({ x: 3, y: 4 })), { x: 3, y: 4 });
        "#,
    );
}

#[test]
fn children_keep_world_coordinates_unless_they_opt_in() {
    check(
        r#"
        const [a, b] = [$('<rect>').at(10, 0), $('<rect>').at(0, 50).scale(2)],
            child = $('<rect>').at(15, 0).appendTo(a);
        a.move(100, 0);
        equal([child.pos(), child.transformSpace()], [{ x: 15, y: 0 }, 'world']);
        child.transformSpace('local'); a.move(1, 0);
        equal([child.pos(), child.localAt()], [{ x: 16, y: 0 }, { x: -95, y: 0 }]);
        equal(child.appendTo(b).pos(), { x: 16, y: 0 });
        equal(child.localAt(1, 1).appendTo(a, { keep: 'local' }).pos(), { x: 112, y: 1 });
        child.detach(); a.move(9, 9);
        equal([child.pos(), child.exists()], [{ x: 112, y: 1 }, true]);
        "#,
    );
}

#[test]
fn a_cycle_or_too_deep_a_tree_is_refused_and_changes_nothing() {
    check(
        r#"
        const top = $('<rect>'), middle = $('<rect>', { parent: top });
        throws('E_CYCLE', () => top.appendTo(middle));
        throws('E_CYCLE', () => top.append(top));
        ok(middle.parent().is(top) && top.parent().length === 0);
        let tip = middle;
        for (let depth = 2; depth < 1024; depth++) tip = $('<rect>').appendTo(tip).localAt(1, 0);
        throws('E_LIMIT', () => $('<rect>').appendTo(tip));
        throws('E_LIMIT', () => top.appendTo($('<rect>')));
        middle.at(1, 0).hide();
        await ticks(1);
        equal(tip.x, 1023);
        "#,
    );
}

#[test]
fn aiming_and_measuring() {
    check(
        r#"
        const a = $('<rect>'), b = $('<rect>', { id: 'b' }).at({ x: 3, y: 4 });
        equal([a.distanceTo('#b'), a.directionTo([3, 4]), a.directionTo(a)], [5, { x: 0.6, y: 0.8 }, { x: 0, y: 0 }]);
        near(
            [a.angleTo(b), a.lookAt(b.get(0)).rotation(), a.angle(0).rotate(90).angle()],
            [Math.atan2(4, 3), Math.atan2(4, 3), Math.PI / 2],
        );
        equal(
            [a.scale(2).flip(true).flip(true, false).scale(), a.size(10).pivot(5, 1).pivot()],
            [
                { x: -2, y: 2 },
                { x: 0.5, y: 1 },
            ],
        );
        throws('E_MISSING_TARGET', () => a.distanceTo('#nobody'));
        near(a.angle(22_620).rotate(0.05).angle(), (22_620 % (2 * Math.PI)) + $.math.rad(0.05), 1e-5);
        let tip = a;
        for (let i = 0; i < 9; i++) tip = $('<rect>', { parent: tip }).localScale(1e9).localAt(1, 1);
        ok(Object.values(tip.worldTransform()).every(Number.isFinite));
        "#,
    );
}

/// Where this frame draws a node, in the world and on the screen.
fn drawn(game: &Running, row: u32) -> (Vec2, Vec2) {
    let core = &game.engine.host.world.core;
    let pos = core.nodes.transforms.drawn_pos(Row(row), core.clock.tick_blend());
    (pos, core.camera.drawn_view(&core.clock).to_screen(pos))
}

#[test]
fn motion_is_even_at_144_frames_a_second_and_a_teleport_is_never_drawn_between() {
    let script = r#"
        const runner = $('<rect>');
        $('<rect>').appendTo(runner).localAt(0, -20);
        $.camera.follow(runner, { smooth: 0 });
        $.time.onTick((tick, dt) => (tick === 100 ? runner.at(runner.x + 500, 0) : runner.move(120 * dt, 0)));
    "#;
    Game::new(script).play(|game| {
        game.frames_at(144.0, 5);
        let mut n_jumps = 0;
        for _ in 0..400 {
            let before = drawn(game, 0).0.x;
            game.frames_at(144.0, 1);
            let ((pos, on_screen), (hat, _)) = (drawn(game, 0), drawn(game, 1));
            assert!((hat - pos).abs_diff_eq(Vec2::new(0.0, -20.0), 0.001));
            assert!((on_screen.x - 640.0).abs() < 0.01, "the camera slipped to {on_screen}");
            match game.engine.host.world.core.clock.tick() {
                100 | 101 => n_jumps += usize::from(pos.x - before >= 500.0),
                _ => assert!((pos.x - before - 120.0 / 144.0).abs() < 0.01, "{before} to {pos}"),
            }
            assert!(!(199.0..697.0).contains(&pos.x));
        }
        assert_eq!(n_jumps, 1);
    });
}

#[test]
fn slow_motion_is_drawn_evenly() {
    Game::new("const runner = $('<rect>'); $.time.scale(0.3).onTick(() => runner.move(10, 0));").play(|game| {
        game.frames(10);
        for _ in 0..50 {
            let before = drawn(game, 0).0.x;
            game.frames(1);
            assert!((drawn(game, 0).0.x - before - 3.0).abs() < 0.01);
        }
    });
}
