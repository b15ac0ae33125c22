//! Both tween APIs.

use sente::Code;

use crate::harness::{Game, check};

#[test]
fn a_tween_eases_and_ends_exactly() {
    check(
        r#"
        const [a, b] = [$('<rect>', { heat: 10 }), $('<rect>', { x: 50, heat: 0 })];
        $('rect').tween({ x: '+100', alpha: 0.3, heat: 20 }, 1000, 'linear');
        b.tween({ y: 100 }, 1000).tween({ w: 0 }, 0);
        a.tween({ y: 100 }, 1000, (t) => t * t * t);
        await ticks(15);
        near([a.x, b.x, a.attr('heat'), b.attr('heat'), b.y, a.y, b.w], [25, 75, 12.5, 5, 12.5, 100 / 64, 32]);
        await ticks(45);
        equal([a.x, b.x, a.alpha(), a.attr('heat'), a.y, b.w], [100, 150, 0.3, 20, 100, 0]);
        equal(a.tween({ x: '-1' }, 0).x, 99);
        throws('E_BAD_NUMBER', () => a.tween({ x: NaN }, 10));
        "#,
    );
}

#[test]
fn effects_queue_and_can_be_awaited() {
    check(
        r#"
        const ghost = $('<rect>');
        ghost.delay(100).fadeOut(100).color('red').remove();
        await ticks(11);
        equal([ghost.exists(), ghost.color()], [true, '#ff0000']);
        await ticks(1);
        equal(ghost.exists(), false);

        const box = $('<rect>'), start = $.time.tick();
        const same = await box.moveTo(5, 6, 50).rotateTo(90, 50).scaleTo(2, 50).bounce(20, 100);
        equal([$.time.tick() - start, same.is(box)], [15, true]);
        near(box.worldTransform(), { x: 5, y: 6, angle: Math.PI / 2, sx: 2 });
        await $(null).fadeIn(100).remove();
        "#,
    );
}

#[test]
fn pausing_clearing_and_removal_let_waiters_go() {
    check(
        r#"
        const [held, gone] = [$('<rect>'), $('<rect>', { heat: 0 })], done = [];
        held.tween({ x: 60 }, 1000, 'linear').then(() => done.push('held'));
        gone.tween({ x: 60, heat: 1 }, 1000).fadeOut().then(() => done.push('gone'));
        await ticks(10);
        held.pauseTweens(); gone.remove();
        await ticks(10);
        held.resumeTweens();
        await ticks(10);
        held.clearTweens().tween({ y: 1 }, 20);
        await ticks(10);
        equal([held.pos(), done], [{ x: 20, y: 1 }, ['gone', 'held']]);
        "#,
    );
}

#[test]
fn a_timeline_runs_steps_loops_and_callbacks() {
    check(
        r#"
        const node = $('<rect>'), thing = { inner: { v: 0 } }, heard = [];
        const line = $.tween(node).loops(2);
        line.property('x', 10, 0.5).asRelative();
        line.property('y', 8, 0.25).from(4).delay(0.25).trans('quad').ease('in');
        line.chain().callback(() => heard.push(`x=${node.x}`));
        line.method((value) => { thing.last = value; }, 1, 3, 0.5);
        for (const name of ['step', 'loop', 'finished']) line.on(name, (index) => heard.push(name + index));
        $.tween(thing).property('inner.v', 6, 1).interpolator((from, to, t) => from + (to - from) * Math.min(1, 2 * t));
        await ticks(15);
        near([node.x, thing.inner.v, line.time(), line.progress()], [5, 3, 0.25, 0.25]);
        throws('E_BAD_ARGUMENT', () => line.interval(1));
        await ticks(30);
        near([node.y, thing.last], [8, 2]);
        await line.finished();
        equal(
            [$.time.tick(), line.isValid(), heard.join(' ')],
            [120, false, 'step0 x=10 step1 loop1 step0 x=20 step1 finished2'],
        );
        "#,
    );
}

#[test]
fn a_timeline_can_be_steered_and_can_ignore_pause() {
    check(
        r#"
        const start = (node) => { const line = $.tween(node); line.property('x', 60, 1); return line; };
        const nodes = [0, 1, 2, 3].map(() => $('<rect>')),
            [fast, killed, real, bound] = nodes.map(start),
            anchor = $('<rect>');
        fast.speed(2); real.ignoreTimeScale(); bound.bind(anchor);
        killed.on('finished', () => ok(false));
        const empty = $.tween({}).loops(-1);
        await ticks(10);
        fast.stop(); killed.kill(); anchor.remove();
        await ticks(10);
        $.time.pause(); fast.play();
        await frames(10);
        near(nodes.map((node) => node.x), [20, 10, 30, 10]);
        equal([fast.isRunning(), killed.isValid(), bound.isValid(), empty.isValid()], [true, false, false, true]);
        "#,
    );
}

#[test]
fn a_fault_in_a_queued_call_names_the_line_that_queued_it() {
    Game::new("$('<rect>').fadeOut(20, 'wobbly')\n  .moveTo(1, NaN, 20);").play(|game| {
        game.frames(5);
        assert_eq!(game.take_faults(), [(Code::UnknownName, 1), (Code::BadNumber, 2)]);
    });
}

#[test]
fn a_misspelt_key_and_a_broken_easing_are_named() {
    Game::new(
        "const node = $('<rect>').tween({ alpah: 0 }, 20);\nconst ease = () => NaN;\nnode.tween({ x: 1 }, 30, ease);",
    )
    .play(|game| {
        game.frames(5);
        assert_eq!(game.take_faults(), [(Code::UnknownName, 1), (Code::BadNumber, 2)]);
    });
}

#[test]
fn a_tween_holds_a_falling_body_on_the_axes_that_it_moves() {
    check(
        r#"
        const [lifted, pushed] = [$('<player>'), $('<player>', { x: 500 })];
        pushed.tween({ x: 600 }, 500);
        await lifted.moveTo(100, -100, 500);
        equal([lifted.pos(), lifted.velocity(), pushed.x], [{ x: 100, y: -100 }, { x: 0, y: 0 }, 600]);
        near(pushed.velocity().y, 1000, 0.1);
        "#,
    );
}
