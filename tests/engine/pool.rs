//! `$.pool`

use crate::harness::check;

#[test]
fn a_released_node_vanishes_and_comes_back_as_new_with_its_handlers() {
    check(
        r#"
        const heard = [], note = (word) => () => heard.push(word);
        const pool = $.pool.create({ name: 'shot', class: 'shot', max: 2, initial: 1, w: 4, on: { ping: note('ping') }, onAcquire: note('out'), onRelease: note('in') });
        equal([$('*').length, $.pool.create({ name: 'shot' }) === pool], [0, true]);

        const first = $.pool.spawn('shot', { x: 9, id: 'a', class: 'red', power: 3 }).size(50).hide().data('k', 1);
        first.tween({ y: 100 }, 100);
        $.time.after(50, note('stale timer'), { node: first });
        equal([$('.shot.red#a').length, first.release().release().exists(), $('.shot, #a').length], [1, false, 0]);

        const again = pool.spawn().emit('ping');
        await ticks(10);
        equal([again.is(first), again.pos(), again.w, again.isVisible(), again.attr(), again.data(), again.attr('class')], [true, { x: 0, y: 0 }, 4, true, {}, {}, 'shot']);
        equal(heard, ['out', 'in', 'out', 'ping']);

        equal([pool.spawn().length, pool.spawn().length, again.remove().exists(), pool.spawn().length], [1, 0, false, 1]);
        equal(pool.stats(), { name: 'shot', created: 3, active: 2, free: 0, max: 2, spawned: 4, released: 1, skipped: 1 });
        equal([$.pool.releaseAll(), pool.free, $.pool.clear('shot'), $.pool.has('shot')], [2, 2, 2, false]);
        throws('E_UNKNOWN_NAME', () => $.pool.spawn('shot'));
        "#,
    );
}
