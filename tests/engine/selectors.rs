//! Selectors.

use crate::harness::check;

const SCENE: &str = r#"
    const make = (id, tag, attributes) => $(`<${tag}>`, { id, ...attributes });
    const room = make('room', 'rect', { class: 'place' });
    const chest = make('chest', 'sprite', { class: 'loot big', parent: room, hp: 3, kind: 'oak', stats: { gold: 12 } });
    make('coin', 'circle', { class: 'loot', parent: chest, rare: true });
    make('gem', 'circle', { class: 'loot', hp: 10, x: 5000, visible: false, rare: false });
    const ids = (nodes) => $(nodes).map((_, one) => one.attr('id')).join(' ');
"#;

#[test]
fn each_form_selects_what_the_manual_says() {
    let cases = [
        ("*", "room chest coin gem"),
        ("circle", "coin gem"),
        (".circle", ""),
        ("sprite.loot.big", "chest"),
        ("circle#coin.loot", "coin"),
        ("rect#coin", ""),
        ("#gem, .place, circle", "gem room coin"),
        (".place .loot", "chest coin"),
        (".place > .loot", "chest"),
        ("#room > * > circle", "coin"),
        ("[hp>=3]", "chest gem"),
        ("[hp>=3][hp<10]", "chest"),
        ("[kind=oak]", "chest"),
        (".loot[kind!='oak']", "coin gem"),
        ("[stats.gold > 9]", "chest"),
        ("[rare]", "coin"),
        ("[rare=false]", "gem"),
        ("[tag=circle][uid=3]", "coin"),
        (":alive", "chest gem"),
        (".loot:dead", "coin"),
        (":hidden", "gem"),
        (":offScreen", "gem"),
        (".loot:onScreen:visible", "chest coin"),
        ("circle:first", "coin"),
        (".loot:last", "gem"),
        (".loot:eq(1)", "coin"),
        (".loot:even", "chest gem"),
        (".loot:alive:odd", "gem"),
        (".loot:first *", "coin"),
        (".loot:not(:first)", "coin gem"),
        (":has(circle)", "chest"),
        (":parent:not(.place, #gem)", "chest"),
        (":empty", "coin gem"),
        (":paused", ""),
        ("", ""),
    ];
    let asserts = cases.map(|(selector, expected)| format!("equal(ids({selector:?}), {expected:?}, {selector:?});"));
    check(&format!("{SCENE} {}", asserts.join("\n")));
}

#[test]
fn relatives_and_custom_pseudo_classes() {
    check(&format!(
        r#"{SCENE}
        equal(
            [
                ids(room.find('.loot')),
                ids(room.children()),
                ids($('#coin').closest('.place')),
                ids($('.loot').parent()),
            ],
            ['chest coin', 'chest', 'room', 'room chest'],
        );
        make('lid', 'rect').prependTo(chest); chest.append('#gem');
        equal(
            [ids(chest.children()), ids($('#coin').siblings()), room.has('#gem'), $('#coin').is('.place circle')],
            ['lid coin gem', 'lid gem', true, true],
        );
        throws('E_BAD_SELECTOR', () => $('.none:rich'));
        $.selectors.register(':rich', (node, least) => node.attrs.stats?.gold >= least);
        equal([ids(':rich(10)'), ids(':rich(20)')], ['chest', '']);
        "#
    ));
}

#[test]
fn indexes_agree_with_a_plain_scan_through_random_edits() {
    check(
        r#"
        const tags = ['rect', 'circle'], classes = ['a', 'b', 'c'], { random } = $;
        let model = [];
        for (let step = 0; step < 3000; step++) {
            const entry = random.pick(model), name = random.pick(classes), roll = random.next();
            if (!entry || roll < 0.3) {
                const tag = random.pick(tags);
                model.push({ tag, held: new Set([name]), node: $(`<${tag}>`, { class: name }) });
            } else if (roll < 0.55) {
                entry.node.remove();
                model = model.filter((other) => other !== entry);
            } else {
                entry.node.toggleClass(name);
                entry.held.delete(name) || entry.held.add(name);
            }
            if (random.chance(0.02)) await ticks(1);
            if (random.chance(0.9)) continue;
            const tag = random.chance(0.5) ? random.pick(tags) : '';
            const expected = model.filter((one) => one.held.has(name) && (!tag || one.tag === tag));
            equal($(`${tag}.${name}`).nodes.map((node) => node.uid), expected.map((one) => one.node.attr('uid')));
        }
        "#,
    );
}
