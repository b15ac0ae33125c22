//! Clocks and timers.

use crate::harness::{Game, check};

#[test]
fn timers_fire_on_the_right_ticks() {
    check(
        r#"
        const fired = { after: [], every: [], fast: [], third: [], waited: [] },
            note = (key) => () => fired[key].push($.time.tick());
        $.time.after(50, note('after')); $.time.after(51, note('after')); $.time.after(0, note('after'));
        $.time.cancel($.time.after(10, note('after')));
        $.time.every(25, note('every')); $.time.every(5, note('fast'));
        const third = $.time.everyTicks(3, note('third'));
        $.time.afterTicks(7, () => third.cancel());
        $.sequence([50, note('waited'), () => $.wait(50), note('waited')]);
        await ticks(12);
        equal(
            [fired.after, fired.every, fired.fast.length, fired.third, fired.waited],
            [[1, 3, 4], [2, 3, 5, 6, 8, 9, 11, 12], 40, [3, 6], [3, 6]],
        );

        let nTicks = 0, hasEnded = false;
        $.time.onTick(() => nTicks++); $.time.cancelAll().mark('here');
        const span = $.time.duration(4).onEnd(() => { hasEnded = true; });
        await ticks(3);
        equal(
            [fired.every.length, nTicks, $.time.since('here'), span.left(), span.expired(), hasEnded],
            [8, 3, 3, 1, false, false],
        );
        await ticks(1);
        equal([span.expired(), hasEnded], [true, true]);
        "#,
    );
}

#[test]
fn pause_scale_and_hit_stop_hold_ticks_and_not_frames() {
    check(
        r#"
        const ticksIn = async (n) => { const start = $.time.tick(); await frames(n); return $.time.tick() - start; };
        await frames(1);
        $.time.pause();
        equal([await ticksIn(10), $.time.delta(), $.time.rawDelta()], [0, 0, 1 / 60]);
        $.time.resume().scale(2);
        near([await ticksIn(10), $.time.delta() * 60], [20, 2], 1);
        $.time.scale(1);
        await frames(1);
        $.time.freeze(100); $.time.freeze(20);
        equal(
            [$.time.frozen(), $.time.freezeLeft(), await ticksIn(6), await ticksIn(4), $.time.frozen()],
            [true, 100, 0, 4, false],
        );
        $.time.slow(1000, 0.25);
        near(await ticksIn(60), 15, 1);
        $.time.freeze(9999).cancel();
        equal(await ticksIn(10), 10);
        throws('E_LIMIT', () => $.time.scale(1e6));
        "#,
    );
}

#[test]
fn a_slow_frame_runs_at_most_five_ticks_and_drops_the_rest() {
    Game::new("").play(|game| {
        game.engine.frame(3.0).unwrap();
        game.frames(1);
        assert_eq!(game.number("$.time.tick()"), 6.0);
    });
}

#[test]
fn a_step_typed_with_few_digits_keeps_time() {
    for (dt_s, n_frames) in [(0.016_667, 600), (0.016_666, 600), (0.033_333, 300), (0.006_944, 1440), (0.02, 500)] {
        Game::new("").play(|game| {
            (0..n_frames).for_each(|_| game.engine.frame(dt_s).unwrap());
            assert_eq!(game.number("$.time.tick()"), 600.0, "{dt_s}");
        });
    }
}
