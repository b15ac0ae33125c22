//! Creation, attributes, the wrapper as a list, and removal.

use sente::Code;

use crate::harness::{Game, check};

#[test]
fn a_new_node_is_live_with_its_tags_defaults_and_attributes() {
    check(
        r#"
        const box = $('<rect>', {
            id: 'box',
            class: 'a b',
            x: 0.3,
            y: -2,
            w: 10,
            hp: 5,
            color: 'sky',
            loot: { gold: 3 },
        });
        equal(
            [box.pos(), box.size(), box.hp(), box.maxHp(), box.color()],
            [{ x: 0.3, y: -2 }, { w: 10, h: 32 }, 5, 5, '#78c8ff'],
        );
        equal([box.attr('loot'), box.attr(), box.attr('class')], [{ gold: 3 }, { loot: { gold: 3 } }, 'a b']);
        ok($('#box') === box && $(box.get(0)) === box && $([box, null]).is(box));
        equal([$('<pickup/>').size(), $('pickup').hp(), $.world.count()], [{ w: 20, h: 20 }, 1, 2]);

        const node = box.get(0);
        node.x += 4; box.y = 7; node.attrs.mood = 'calm'; node.classes.add('c');
        equal([node.uid, node.id, node.tag, box.x, node.y, node.cur_hp], [1, 'box', 'rect', 4.3, 7, 5]);
        equal([box.attr('mood'), box.hasClass('c'), [...node.classes]], ['calm', true, ['a', 'b', 'c']]);
        equal([box.data('k', 1).data('k'), box.data(), box.attr('k')], [1, { k: 1 }, undefined]);
        equal([box.addTag('x y').removeTag('x').attr('tags'), $('y').length], [['y'], 0]);
        equal([box.team('red').team(), $('[team=red]').length, box.team(2).team()], ['red', 1, 2]);

        const newer = $('<circle>', { id: 'box', radius: 5 });
        equal([$('#box').is(newer), node.id, newer.size()], [true, null, { w: 10, h: 10 }]);
        "#,
    );
}

#[test]
fn an_empty_wrapper_ignores_setters_and_gives_zeros() {
    check(
        r#"
        const none = $('.nothing').at(1, 2).color('red').hide().remove();
        equal(
            [none.length, none.pos(), none.size(), none.hp(), none.alive(), none.nodes],
            [0, { x: 0, y: 0 }, { w: 0, h: 0 }, 0, false, []],
        );
        equal(
            [none.attr('x'), none.data('k'), none.get(0), none.is('*'), $(null).parent().length],
            [undefined, undefined, undefined, false, 0],
        );
        "#,
    );
}

#[test]
fn the_wrapper_walks_and_narrows_like_a_list() {
    check(
        r#"
        for (let i = 0; i < 5; i++) $('<rect>', { x: i * 10, value: i });
        const all = $('rect'), values = (some) => some.map((_, one) => one.value());
        equal(
            [values(all.slice(1, -1)), values(all.last()), values(all.eq(-2)), all.eq(9).length],
            [[1, 2, 3], [4], [3], 0],
        );
        equal(
            [values(all.filter((i) => i > 2)), values(all.not('[value<3]')), values(all.within({ x: 10, y: 0 }, 10))],
            [
                [3, 4],
                [3, 4],
                [0, 1, 2],
            ],
        );
        equal(
            [all.reduce((sum, one, i) => sum + one.value() * i, 0), all.some((i) => i === 4), all.every((i) => i < 4)],
            [30, true, false],
        );
        equal(
            [[...all].map((node) => node.x), all.eq(3).index(), all.first().add(all).length],
            [[0, 10, 20, 30, 40], 3, 5],
        );
        ok(
            all.nodes === all.nodes &&
                all.within([0, 0], Infinity).length === 5 &&
                all.first().health(Infinity).damage(1e9).alive(),
        );
        $.fn.nudge = function () { return this.move(1, 0); };
        equal(all.nudge().nudge().last().x, 42);
        "#,
    );
}

#[test]
fn a_node_that_removes_itself_and_another_disturbs_no_other_update() {
    check(
        r#"
        const updates = [], removals = [];
        const nodes = [1, 2, 3, 4, 5].map((n) => $('<rect>').on('remove', () => removals.push(n)));
        const update = (n) => {
            updates.push(n);
            if (n === 2) { nodes[1].remove(); nodes[3].remove(); nodes[3].remove(); }
        };
        nodes.forEach((node, i) => $.time.onTick(() => update(i + 1), { node }));
        await ticks(2);
        equal([updates, removals], [[1, 2, 3, 5, 1, 3, 5], [2, 4]]);

        const seen = [];
        $('rect').each((i, one) => { seen.push(i); one.remove(); nodes[2].remove(); });
        equal([seen, $.world.count()], [[0, 2], 0]);
        "#,
    );
}

#[test]
fn a_removed_node_can_be_read_for_its_tick_and_is_stale_after() {
    let script = r#"
        const old = $('<rect>', { id: 'old', x: 5, note: 1 }), raw = old.get(0);
        old.remove();
        equal([old.pos().x, old.exists(), raw.removed, $('#old').length], [5, false, true, 0]);
        old.at(9, 9);
        await ticks(1);
        globalThis.heir = $('<rect>', { x: 77 });
        globalThis.staleX = old.pos().x;
        old.at(1, 1);
        equal([old.remove().exists(), old.alive(), raw.uid, raw.id, raw.attrs], [false, false, 1, 'old', { note: 1 }]);
        throws('E_STALE_NODE', () => heir.distanceTo(old));
    "#;
    Game::new(script).play(|game| {
        game.frames(2);
        assert_eq!(game.take_faults(), [(Code::StaleNode, 5), (Code::StaleNode, 8), (Code::StaleNode, 9)]);
        assert_eq!(game.eval("[staleX, heir.x, hasEnded]"), serde_json::json!([0, 77, true]));
    });
}

#[test]
fn a_chain_survives_a_handler_that_removes_its_node() {
    check(
        r#"
        const foe = $('<rect>', { hp: 1 }).on('death', (e) => e.self.remove());
        equal(foe.damage(5).color('red').at(3, 3).exists(), false);
        "#,
    );
}

#[test]
fn a_refused_attribute_leaves_no_node_behind() {
    check(
        r#"
        throws('E_BAD_NUMBER', () => $('<rect>', { id: 'half', x: NaN }));
        throws('E_BAD_SELECTOR', () => $('<rect x="1">'));
        equal($('*').length, 0);
        "#,
    );
}

#[test]
fn clearing_the_world_spares_persistent_nodes() {
    check(
        r#"
        const room = $('<rect>'), hero = $('<rect>', { class: 'scene-persistent', parent: room });
        $('<rect>', { parent: hero }); $.world.spawn('circle', 100, 0, { id: 'ball' });
        equal([$.world.query(100, 20).length, $.world.query(100, 20, 4).attr('id')], [0, 'ball']);
        equal([$.world.clear(), $.world.count(), hero.children().length, hero.parent().length], [2, 2, 1, 0]);
        equal($.world.remove(hero), 2);
        "#,
    );
}

#[test]
fn nodes_removed_during_a_pause_give_their_rows_back() {
    Game::new("$.time.pause(); $.update(() => $('<rect>').remove());").play(|game| {
        game.frames(100);
        assert!(game.engine.host.world.core.nodes.slots.n_rows() <= 2);
    });
}
