//! `$.random`, `Math` and `$.math`.

use crate::harness::check;

#[test]
fn the_generator_is_mulberry32() {
    check(
        r#"
        const reference = (state) => () => {
            state = (state + 0x6d2b79f5) | 0;
            let t = Math.imul(state ^ (state >>> 15), state | 1);
            t ^= t + Math.imul(t ^ (t >>> 7), t | 61);
            return ((t ^ (t >>> 14)) >>> 0) / 2 ** 32;
        };
        const { random } = $;
        equal([random.seed(), random.next()], [12345, reference(12345)()]);
        for (const [seed, state] of [[0, 0x9e3779b9], [7, 7], [-1, 0xffffffff]]) {
            const next = reference(state);
            random.seed(seed);
            for (let i = 0; i < 100; i++) {
                equal(
                    [random.range(2, 4), random.int(1, 6), random.pick('abc'), random.chance(0.3)],
                    [2 + 2 * next(), 1 + Math.floor(6 * next()), 'abc'[Math.floor(3 * next())], next() < 0.3],
                );
            }
        }
        "#,
    );
}

#[test]
fn streams_are_independent_and_can_be_restored() {
    check(
        r#"
        const { random } = $, draw = () => [random.next(), random.stream('loot').int(0, 1e9), Math.random()];
        const saved = JSON.parse(JSON.stringify(random.state())), first = draw();
        random.restore(saved).stream('other').next();
        equal(draw(), first);
        ok(draw().every((value, index) => value !== first[index]));
        random.seed(12345);
        equal(draw(), first);
        "#,
    );
}

#[test]
fn distributions_and_noise_have_their_shape() {
    check(
        r#"
        const { random } = $,
            mean = (draw) => Array.from({ length: 4000 }, draw).reduce((sum, value) => sum + value) / 4000;
        near([mean(() => random.gaussian()), mean(() => random.gaussian() ** 2)], [0, 1], 0.08);
        near(mean(() => random.weighted([{ value: 1, weight: 6 }, [0, 1], { v: 99, w: 0 }, 0])), 0.75, 0.03);
        const list = [1, 2, 3, 4, 5, 6], shuffled = random.shuffle(list), before = random.state();
        ok(String(shuffled) !== String(list) && String(shuffled.sort()) === String(list));

        const field = random.noise({ seed: 4, frequency: 0.5 });
        for (const sample of [
            (x) => random.noise1D(x),
            (x) => random.noise2D(x, 0.3, 9),
            (x) => random.simplex2D(x, 2),
            (x) => field.fbm2D(x, 1),
        ]) {
            const values = Array.from({ length: 3000 }, (_, i) => sample(i / 100 - 15));
            ok(
                values.every(
                    (value, i) => value >= 0 && value <= 1 && Math.abs(value - (values[i - 1] ?? value)) < 0.06,
                ),
            );
            ok(Math.max(...values) - Math.min(...values) > 0.4);
        }
        equal(random.state(), before);
        "#,
    );
}

#[test]
fn maths_keeps_the_languages_rules() {
    check(
        r#"
        equal(
            [Math.sin('0'), Math.pow(2, 10), Math.hypot(2, 3, 6), Math.hypot(), Math.log2(8), Math.atan2(1, 1)],
            [0, 1024, 7, 0, 3, Math.PI / 4],
        );
        ok([Math.cos(), Math.pow(1, Infinity), Math.acos(2)].every(Number.isNaN) && Object.is(Math.sin(-0), -0));
        const m = $.math;
        near(
            [
                m.wrap(-1, 0, 5),
                m.pingPong(7, 5),
                m.snap(7, 5),
                m.angleDiff(0.1, 2 * Math.PI),
                m.remap(1, 0, 2, 10, 20),
                m.moveTowards(0, 1, 5),
                m.roundTo(1.256, 2),
            ],
            [4, 3, 5, -0.1, 15, 1, 1.26],
        );
        equal(
            [
                m.rectOverlap(m.rect(0, 0, 1, 1), m.rect(1, 0, 1, 1)),
                m.rectContains(m.rect(0, 0, 1, 1), { x: 1, y: 1 }),
                m.vecNormalize(m.vec2()),
            ],
            [false, true, { x: 0, y: 0 }],
        );
        equal(
            [$.color('#f00'), $.color([1, 2, 3, 128]), $.alpha('RGB(1, 2, 3)', 0.5)],
            [0xff0000ff, 0x80030201, 0x80030201],
        );
        "#,
    );
}
