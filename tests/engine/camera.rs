//! `$.camera`

use crate::harness::check;

#[test]
fn following_smooths_keeps_its_dead_zone_and_stays_in_limits() {
    check(
        r#"
        const { camera } = $;
        camera.follow('#hero', { smooth: 0.5, offset: [0, 8] });
        await frames(2);
        equal([camera.pos(), camera.followed()], [{ x: 0, y: 0 }, null]);
        const hero = $('<rect>', { id: 'hero', x: 100 });
        $.time.pause();
        await frames(2);
        equal([camera.pos(), camera.followed().is(hero)], [{ x: 75, y: 6 }, true]);
        camera.follow(hero, { smooth: 0, deadzone: [40, 40] });
        await frames(1);
        equal(camera.pos(), { x: 80, y: 6 });
        camera.limits(0, 0, 2000, 600);
        await frames(1);
        equal(
            [camera.viewport(), camera.limits(null).unfollow().at(1, 2).pos()],
            [
                { x: 0, y: -60, w: 1280, h: 720 },
                { x: 1, y: 2 },
            ],
        );
        "#,
    );
}

#[test]
fn screen_and_world_map_to_each_other() {
    check(
        r#"
        const camera = $.camera.at(100, 50).zoom(2);
        equal(
            [
                camera.worldToScreen({ x: 110, y: 50 }),
                camera.zoom(0).zoom(),
                camera.zoom(2).isOnScreen([480, 0]),
                camera.isOnScreen([480, 0], 0),
            ],
            [{ x: 660, y: 360 }, 0.01, true, false],
        );
        near(camera.rotation(Math.PI / 2).worldToScreen(100, 60), { x: 660, y: 360 });
        near(camera.screenToWorld(camera.worldToScreen([7, 9])), { x: 7, y: 9 });
        "#,
    );
}

#[test]
fn moves_run_in_real_time_and_a_shake_draws_no_random_numbers() {
    check(
        r#"
        const before = $.random.state();
        $.time.pause(); $.camera.shake(20, 500).zoomTo(3, 100);
        const pan = $.camera.panTo(160, 0, 1000);
        await frames(15);
        near([$.camera.x(), $.camera.zoom()], [25, 3]);
        await pan;
        await frames(1);
        equal([$.camera.x(), $.random.state()], [160, before]);
        "#,
    );
}
