//! Seeded random calls with wrong arguments. Each may be refused, and none may break the engine.

use sente::Code;

use crate::harness::Game;

const SCRIPT: &str = r#"
    let state = SEED;
    const below = (n) => (state = (state * 48271) % 2147483647) % n, pick = (list) => list[below(list.length)];
    const tags = [
        'rect',
        'circle',
        'player',
        'enemy',
        'bullet',
        'wall',
        'trigger',
        'text',
        'light',
        'lightarea',
        'particles',
    ];
    const make = () => (below(12) ? $(`<${pick(tags)}>`) : $('<tilemap>', { data: ['11', '01'], solid: true }));
    const nodes = Array.from({ length: 12 }, make);
    const numbers = [0, -0, 1, -1, 2, 0.5, 7, 90, -300, 1e-30, 1e9, -1e9, 1e300, NaN, Infinity];
    const words = [
        '',
        '*',
        'rect',
        '#a',
        'x',
        'hit',
        'remove',
        'collide',
        'local',
        'dynamic',
        'static',
        'kinematic',
        'circle',
        'capsule',
        'polygon',
        'both',
        'red',
        'fire',
        'a.png',
        'space',
        '<rect>',
        ':first',
        'я\ud800\0',
    ];
    const keys = [
        'x',
        'y',
        'w',
        'h',
        'radius',
        'mask',
        'ignore',
        'node',
        'parent',
        'keep',
        'scale',
        'angle',
        'hp',
        'size',
        'speed',
        'body',
        'amount',
        'lifetime',
        'data',
        'name',
        'smooth',
        'jumpForce',
        'shadows',
        'text',
        'detect',
    ];
    function value(depth = 0) {
        switch (below(depth > 1 ? 6 : 11)) {
            case 0: case 1: case 2: return pick(numbers);
            case 3: return pick(words);
            case 4: return pick([undefined, null, true, false, Symbol.iterator, 5n, new Float32Array(8)]);
            case 5: return pick(nodes);
            case 6: return Array.from({ length: below(7) }, () => (below(4) ? pick(numbers) : value(depth + 1)));
            case 7: case 8: return Object.fromEntries(Array.from({ length: below(4) },
                () => [pick(keys), value(depth + 1)]));
            case 9: return { get [pick(keys)]() { pick(nodes).remove(); return 1; }, y: 0 };
            default: { let left = 3; return () => (left-- > 0 ? act() : 0); }
        }
    }
    const owners = [
        $.world,
        $.time,
        $.input,
        $.camera,
        $.random,
        $.pool,
        $.gfx,
        $.gfx.light,
        $.particles,
        $.tilemap,
        $.triggers,
        $.collision,
    ];
    function act() {
        const index = below(nodes.length);
        if (!nodes[index].exists()) nodes[index] = make();
        const owner = below(4) ? pick([nodes[index], nodes[index], pick(nodes), $('*')]) : pick(owners);
        const name = pick(Object.keys(owners.includes(owner) ? owner : $.fn)),
            args = Array.from({ length: below(5) }, value);
        try {
            // These two do as much work as they are asked to, in script.
            if (name !== 'tiles' && name !== 'shuffle') owner[name](...args);
        } catch (error) {
            if (error?.code === 'E_SYSTEM') $.log(name, error.message, args);
        }
    }
    $.update(() => {
        for (let n = 0; n < 60; n++) act();
        $.time.resume().scale(1).unfreeze();
        if ($.world.count() > 60) $.world.clear();
    });
"#;

#[test]
fn wrong_arguments_never_break_the_engine() {
    let n_seeds = std::env::var("SENTE_MISUSE_SEEDS").map_or(20, |count| count.parse().unwrap());
    for seed in 1..=n_seeds {
        eprintln!("seed {seed}");
        Game::new(&SCRIPT.replace("SEED", &seed.to_string())).image("a.png", 4, 4, |_, _| [255; 4]).quiet().play(
            |game| {
                game.frames(120);
                assert_eq!(game.printed(), [""; 0], "seed {seed}");
                let faults = game.take_faults();
                assert!(
                    !faults.is_empty() && faults.iter().all(|(code, _)| ![Code::System, Code::Timeout].contains(code)),
                    "seed {seed}"
                );

                let (snapshot, hash) = (game.engine.snapshot(), game.engine.state_hash());
                game.engine.restore(&snapshot).unwrap();
                assert_eq!(game.engine.state_hash(), hash);
            },
        );
    }
}
