//! Keyboard and mouse.

use sente_kernel::Vec2;
use sente_kernel::input::Event;
use serde_json::json;

use crate::harness::{Game, check};

const COUNTER: &str = r#"
    globalThis.seen = [0, 0, 0, 0];
    const count = (at) => () => { seen[at] += $.input.pressed('jump'); seen[at + 1] += $.input.released('jump'); };
    $.input.bind('jump', ['SPACE', 'gamepad.a']);
    $.time.onTick(count(0));
    $.update(count(2));
"#;

#[test]
fn a_short_tap_is_seen_once_at_every_frame_rate() {
    for frames_per_s in [20, 60, 240] {
        Game::new(COUNTER).play(|game| {
            for frame in 0..20 * frames_per_s + 10 {
                let span_ms = frame * 1000 / frames_per_s..(frame + 1) * 1000 / frames_per_s;
                for ms in span_ms.filter(|ms| *ms < 20_000 && matches!(ms % 200, 7 | 11)) {
                    game.key("space", ms % 200 == 7);
                }
                game.frames_at(frames_per_s.into(), 1);
            }
            assert_eq!(game.eval("seen"), json!([100, 100, 100, 100]), "at {frames_per_s}");
        });
    }
}

#[test]
fn losing_focus_releases_what_is_held() {
    Game::new(COUNTER).play(|game| {
        ["space", "d", "space"].into_iter().for_each(|key| game.key(key, true));
        game.frames(30);
        assert_eq!(game.eval("$.input.vec()"), json!({ "x": 1, "y": 0 }));
        game.engine.feed(Event::FocusLost);
        game.frames(1);
        assert_eq!(game.eval("[seen, $.input.vec().x, $.input.down('jump')]"), json!([[1, 1, 1, 1], 0, false]));
    });
}

#[test]
fn a_press_during_a_pause_does_not_reach_the_game_after_it() {
    Game::new(COUNTER).play(|game| {
        game.eval("void $.time.pause()");
        game.key("space", true);
        game.frames(2);
        game.eval("void $.time.resume()");
        game.frames(2);
        assert_eq!(game.eval("seen"), json!([0, 0, 1, 0]));
    });
}

#[test]
fn names_actions_and_handlers() {
    check(
        r#"
        const { input } = $, heard = [], onKey = (e) => heard.push(e);
        input.bind('left', ['a', 'left']).on('key', onKey).hold('leftshift').hold('a').hold('up');
        equal(input.down('left'), false);
        await frames(1);
        equal(
            [input.down('left'), input.down(['x', 'Shift']), input.down('rshift'), input.axis('left', 'right')],
            [true, true, false, -1],
        );
        near([input.vec('both'), input.vec('arrows')], [{ x: -Math.SQRT1_2, y: -Math.SQRT1_2 }, { x: 0, y: -1 }]);
        equal(heard[1], { key: 'A', code: 'KeyA', pressed: true, shift: true, ctrl: false, alt: false });
        equal(
            [input.bindings(), input.unbind('left').actions(), input.down('left')],
            [{ left: ['a', 'left'] }, [], false],
        );
        input.off('key', onKey).hold('a', false);
        await frames(1);
        equal([heard.length, input.released('a')], [3, true]);
        "#,
    );
}

#[test]
fn the_mouse_hovers_clicks_and_picks_through_the_camera() {
    check(
        r#"
        const heard = [], under = $('<rect>').at(100, 0), button = $('<rect>').at(100, 0);
        for (const name of ['mouseenter', 'mouseleave', 'mousedown', 'mouseup', 'click'])
            button.on(name, () => heard.push(name));
        $.camera.zoom(2);
        $.input.moveMouse(0, 0).moveMouse(850, 360).hold('mouse.left');
        await frames(1);
        equal(
            [
                $.input.mouseWorld(),
                $.input.mouseDelta(),
                $.input.mousePressed(1),
                $.pick().is(button),
                $(':picked').length,
            ],
            [{ x: 105, y: 0 }, { x: 850, y: 360 }, true, true, 2],
        );
        $.input.hold('mouse.left', false);
        await frames(1);
        under.depth(1); button.hide();
        await frames(1);
        equal(
            [heard, $.pick({ x: 90, y: 0 }).is(under)],
            [['mouseenter', 'mousedown', 'mouseup', 'click', 'mouseleave'], true],
        );
        "#,
    );
}

#[test]
fn text_and_wheel_last_one_frame() {
    Game::new("$.update(() => $.log($.input.text(), $.input.wheel().y));").play(|game| {
        [Event::Text('я'), Event::Wheel(Vec2::Y), Event::Text('!')]
            .into_iter()
            .for_each(|event| game.engine.feed(event));
        game.frames(2);
        assert_eq!(game.printed(), ["я! 1", " 0"]);
    });
}
