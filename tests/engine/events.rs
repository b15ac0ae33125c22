//! Events, health and frame hooks.

use sente::Code;

use crate::harness::{Game, check};

#[test]
fn an_event_reaches_the_node_then_each_global_list() {
    check(
        r#"
        const heard = [],
            node = $('<rect>'),
            hear = (label) => (e) => {
                heard.push(label);
                if (label.endsWith('!')) e.stop();
            };
        for (const name of ['*', 'entity:rect:ping', 'entity:ping', 'ping', 'entity:circle:ping'])
            $.on(name, hear(name));
        const skipped = hear('skipped');
        node.on('ping', hear('first!')).on('ping', skipped).emit('ping');
        equal(heard.splice(0), ['first!', 'ping', 'entity:ping', 'entity:rect:ping', '*']);

        $.off(); node.off();
        node.on('collision', function (e) {
            heard.push(e.name, e.type, e.data, this === node, e.self === node, e.target === e.source);
        });
        node.trigger('contact', { n: 1 });
        equal(heard.splice(0), ['collide', 'collide', { n: 1 }, true, true, true]);

        node.on('x', () => { node.off('x', skipped); node.on('x', hear('late')); }).on('x', skipped).emit('x');
        $.on('solo', (e) => heard.push(e.self, e.data)).emit('solo');
        equal(heard, [null, {}]);
        "#,
    );
}

#[test]
fn health_events_come_at_once_with_their_source() {
    check(
        r#"
        const heard = [], foe = $('<rect>').health(10), sword = $('<rect>', { id: 'sword' });
        foe.on('hit', (e) => heard.push(['hit', e.data, e.source.attr('id')])).on('death', (e) =>
            heard.push(e.data.killer.attr('id')),
        );
        for (const name of ['dead', 'heal', 'respawn']) foe.on(name, () => heard.push(name));
        foe.damage(4, sword).invulnerable(100).damage(4);
        await ticks(5);
        equal([foe.damage(1).hp(), heard.splice(0)], [6, [['hit', { damage: 4, hp: 6 }, 'sword']]]);
        await ticks(1);
        foe.damage(99, '#sword').damage(1);
        equal(
            [heard.splice(0), foe.alive(), foe.exists()],
            [[['hit', { damage: 6, hp: 0 }, 'sword'], 'sword', 'dead'], false, true],
        );
        equal([foe.heal(99).hp(), heard.splice(0)], [10, ['heal', 'respawn']]);
        equal(
            [foe.hp(15).hp(), foe.maxHp(), foe.off().invulnerable(999).kill().hp(), foe.respawn(1, 2).hp(), foe.pos()],
            [15, 10, 0, 10, { x: 1, y: 2 }],
        );
        "#,
    );
}

#[test]
fn show_and_hide_come_next_frame_and_only_for_a_change() {
    check(
        r#"
        const heard = [],
            node = $('<rect>', { on: { show: () => heard.push('show'), hide: () => heard.push('hide') } });
        await frames(1);
        node.hide();
        equal(heard, []);
        await frames(1);
        node.show().hide();
        await frames(1);
        node.visible();
        await frames(1);
        equal(heard, ['hide', 'show']);
        "#,
    );
}

#[test]
fn a_frame_runs_its_phases_in_order() {
    let script = r#"
        $.render(() => $.log('render'));
        $.time.onTick((tick) => $.log('tick', tick));
        $.exit(() => $.log('exit'));
        $(() => {
            $.log('ready');
            $.update((dt, dollar) => $.log('update', dt === 1 / 30, dollar === $));
            $.ready(() => $.log('late'));
        });
        export function onUpdate() { $.log('exported'); }
    "#;
    Game::new(script).play(|game| {
        game.frames_at(30.0, 2);
        game.engine.host.run_exit_hooks();
        let frame = |first, a, b| [first, a, b, "exported", "update true true", "render"];
        let expected = [&frame("ready", "tick 1", "tick 2")[..], &frame("late", "tick 3", "tick 4"), &["exit"]];
        assert_eq!(game.printed(), expected.concat());
    });
}

#[test]
fn a_handler_that_throws_does_not_stop_the_next() {
    let script =
        "const node = $('<rect>').on('x', () => { null.field; });\nnode.on('x', () => $.log('next')).emit('x');";
    Game::new(script).play(|game| {
        assert_eq!((game.take_faults(), game.printed()), (vec![(Code::Exception, 1)], vec!["next".to_owned()]));
    });
}
