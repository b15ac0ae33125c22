//! `$.pool`

use crate::harness::check;

#[test]
fn a_released_node_vanishes_and_comes_back_as_new_with_its_handlers() {
    check(
        r#"
        const heard = [], note = (word) => () => heard.push(word);
        const pool = $.pool.create({
            name: 'shot',
            class: 'shot',
            max: 2,
            initial: 1,
            w: 4,
            on: { ping: note('ping') },
            onAcquire: note('out'),
            onRelease: note('in'),
        });
        equal([$('*').length, $.pool.create({ name: 'shot' }) === pool], [0, true]);

        const first = $.pool.spawn('shot', { x: 9, id: 'a', class: 'red', power: 3 }).size(50).hide().data('k', 1);
        first.tween({ y: 100 }, 100);
        $.time.after(50, note('stale timer'), { node: first });
        equal([$('.shot.red#a').length, first.release().release().exists(), $('.shot, #a').length], [1, false, 0]);

        const again = pool.spawn().emit('ping');
        await ticks(10);
        equal(
            [again.is(first), again.pos(), again.w, again.isVisible(), again.attr(), again.data(), again.attr('class')],
            [true, { x: 0, y: 0 }, 4, true, {}, {}, 'shot'],
        );
        equal(heard, ['out', 'in', 'out', 'ping']);

        equal(
            [pool.spawn().length, pool.spawn().length, again.remove().exists(), pool.spawn().length],
            [1, 0, false, 1],
        );
        equal(pool.stats(), {
            name: 'shot',
            created: 3,
            active: 2,
            free: 0,
            max: 2,
            spawned: 4,
            released: 1,
            skipped: 1,
        });
        equal([$.pool.releaseAll(), pool.free, $.pool.clear('shot'), $.pool.has('shot')], [2, 2, 2, false]);
        throws('E_UNKNOWN_NAME', () => $.pool.spawn('shot'));
        "#,
    );
}

#[test]
fn nothing_of_one_use_reaches_the_next() {
    check(
        r#"
        let nPings = 0;
        const pool = $.pool.create({ name: 'shot', max: 1 }),
            spawn = () => pool.spawn({ on: { ping: () => nPings++ } });
        const shot = spawn(), shield = $('<wall>', { parent: shot });
        shot.fadeOut(5000).release();
        shot.release();
        equal([shield.exists(), $.world.raycast([-99, 0], [99, 0])], [false, null]);
        spawn().emit('ping');
        await ticks(3);
        equal([shot.exists(), nPings], [true, 1]);

        const endless = $.pool.create({ name: 'endless', max: Infinity }), heapAfter = async (n) => {
            for (let tick = 0; tick < n; tick++) {
                for (let i = 0; i < 100; i++) endless.spawn().remove();
                await ticks(1);
            }
            return $.diag.heap().size;
        };
        near(await heapAfter(5), await heapAfter(100), 200_000);
        "#,
    );
}

#[test]
fn both_sides_of_a_contact_hear_of_a_shot_that_is_fired_again_at_once() {
    check(
        r#"
        const heard = [], again = (e) => { e.self.release(); globalThis.next = pool.spawn({ x: -5000 }); };
        const pool = $.pool.create({ name: 'shot', tag: 'bullet', max: 1, on: { collide: again } });
        pool.spawn({ power: 7 }).velocity(600, 0);
        $('<wall>', { x: 50 }).on('collide', (e) => {
            heard.push(e.data.other.attr('power'));
            e.data.other.release();
        });
        await ticks(10);
        equal([heard, next.exists(), pool.active], [[7], true, 1]);
        "#,
    );
}
