const { case: test, check, equal, ticks, frames, until, throws, expectError } = $.test;

test('signals go by priority, and nested ones wait their turn', async () => {
  const seen = [];
  const late = () => seen.push('late');
  $.signal.on('a', (n) => seen.push(`low ${n}`));
  const skipped = $.signal.on('a', () => seen.push('skipped'));
  $.signal.once(
    'a',
    () => {
      seen.push(`once, and the nested emit gave ${$.signal.emit('a', 2)}`);
      $.signal.off('a', skipped);
      $.signal.on('a', late);
    },
    { priority: 5 },
  );
  $.on('a', () => seen.push('an event is not a signal'));
  equal($.signal.emit('a', 1), 2);
  equal(seen, ['once, and the nested emit gave 0', 'low 1', 'low 2', 'late']);
  equal([$.signal.off('a', late), $.signal.count('a'), $.signal.names(), $.signal.clear()], [1, 1, ['a'], 1]);
  equal($.signal.has('a'), false);
});

test('a signal that emits itself is stopped, and the bus goes on', async () => {
  $.signal.on('loop', () => $.signal.emit('loop'));
  expectError('E_LIMIT');
  $.signal.emit('loop');
  $.signal.on('fine', () => {});
  equal($.signal.emit('fine'), 1);
});

test('a wait for a signal gives its arguments, times out, or is cancelled', async () => {
  const [heard, cancelled] = [$.signal.waitFor('a'), $.signal.waitFor('b')];
  $.signal.emit('a', 1, 2);
  cancelled.cancel();
  equal([heard.done(), heard.value(), await heard, $.signal.count()], [true, [1, 2], [1, 2], 0]);
  await throws('E_EXPIRED', async () => $.signal.waitFor('c', { timeout: 100 }));
  equal([$.time.tick(), $.signal.count(), $.diag.counts().timers], [6, 0, 0]);
});

test('a series starts at once, leaves a tick between steps, and ends with its last', async () => {
  const at = () => [$.time.tick()];
  const series = $.flow.series([at, at, 100, () => Promise.resolve('p'), $.flow.delay(0), at]);
  equal([series.state, $.flow.active(), $.flow.delay(0).state], ['pending', 1, 'done']);
  equal(await series, [[0], [1], undefined, 'p', undefined, [11]]);
  equal([$.time.tick(), $.flow.active()], [11, 0]);
  equal(await $.flow.repeat(3, (index) => [index]), [[0], [1], [2]]);
});

test('then and catch are synchronous, and cancelling reaches both ways', async () => {
  const seen = [];
  $.flow.delay(0).then(() => seen.push('at once'));
  const failed = $.flow.series([() => null.field]).catch((error) => error.name);
  equal([seen, failed.value()], [['at once'], 'TypeError']);
  const child = $.flow.delay(100);
  const parent = $.flow.parallel([child, 200]).finally((state) => seen.push(state));
  const next = parent.then(() => seen.push('never'));
  equal([next.cancel(), next.cancel()], [true, false]);
  await ticks(20);
  equal([parent.state, child.state, seen], ['cancelled', 'cancelled', ['at once', 'cancelled']]);
});

test('a failed branch fails a parallel, and a failure that nobody handles is logged', async () => {
  const other = $.flow.delay(500);
  const fails = $.flow.after(50, () => $('<rect>').at(Number.NaN, 0));
  await throws('E_BAD_NUMBER', async () => $.flow.parallel([other, fails]));
  equal(other.state, 'cancelled');
  expectError('E_BAD_SELECTOR');
  const flow = $.flow.after(20, () => $(':nonsense'));
  await ticks(3);
  equal(flow.state, 'failed');
});

test('a generator loses no tick, and is unwound when it is cancelled', async () => {
  const seen = [];
  const node = $('<enemy>');
  $.flow.run(
    function* () {
      try {
        for (let i = 0; i < 50_000; i++) yield 0;
        yield 50;
        seen.push($.time.tick(), (yield $.flow.event(node, 'poke')).data, yield $.flow.race([900, () => 'first']));
        yield $.flow.until(() => false);
      } finally {
        seen.push('unwound');
      }
    },
    { node },
  );
  await ticks(5);
  node.emit('poke', 7).kill();
  equal([seen, $.flow.active(), $.diag.counts().timers], [[3, 7, 'first', 'unwound'], 0, 0]);
  await throws('E_EXPIRED', async () => $.flow.timeout(50, 5000));
});

test('flows obey pause, and are not timers to cancelAll', async () => {
  const flow = $.flow.delay(50);
  $.time.cancelAll().pause();
  await frames(10);
  check(flow.isPending());
  $.time.resume();
  await ticks(3);
  check(flow.done());
  $.flow.repeat(-1, () => 10);
  $.flow.series([10, 20]);
  equal([$.flow.cancelAll(), $.flow.active()], [2, 0]);
});

test('a task works in slices, also in a pause, and a throw cancels it', async () => {
  const [seen, ends] = [[], []];
  $.time.pause();
  const task = $.task.list(['a', 'b', 'c', 'd'], (item) => seen.push(item), {
    budget: 0,
    done: (was) => ends.push(was),
  });
  await until(() => seen.length === 2);
  equal([task.progress, task.finished, $.task.running()], [0.5, false, 1]);
  await task;
  equal([seen.join(''), task.progress, task.finished], ['abcd', 1, true]);
  expectError('E_BAD_SELECTOR');
  $.task.chunked({ total: 5, step: () => $(':nonsense'), done: (was) => ends.push(was) });
  await frames(2);
  $.task.chunked({ total: 1e9, step() {}, done: (was) => ends.push(was) });
  equal([$.task.abortAll(), ends], [1, [false, true, true]]);
});

/** Preparation, movement, recovery, a burst, then another phase. */
function defineBoss(shots) {
  $.pattern
    .action('move', ({ ms }, { node, random }) => node.moveTo(random.range(-100, 100), 0, ms))
    .action('shoot', ({ speed }, { node, index }) => {
      shots.push([$.time.tick(), Math.round(node.x), speed, index]);
      $('<bullet>').fadeOut(1000).remove();
      $.time.after(40, () => shots.push([$.time.tick(), 'echo']));
    })
    .define('burst', {
      params: { count: 3, speed: 100 },
      steps: [{ repeat: '$count', steps: [{ do: 'shoot', with: { speed: '$speed' } }, { wait: 50 }] }],
    })
    .define('boss', {
      steps: [
        { label: 'prepare', wait: [100, 300] },
        { label: 'move', do: 'move', with: { ms: 200 } },
        { label: 'recover', wait: 100 },
        { label: 'burst', pattern: 'burst' },
        { label: 'rage', emit: 'phase' },
        {
          repeat: 'forever',
          steps: [
            {
              choose: [
                { pattern: 'burst', with: { speed: 300 } },
                { wait: 100, weight: 2 },
              ],
            },
          ],
        },
      ],
    });
}

test(
  'a pattern repeats for a seed, whatever else draws random numbers',
  async () => {
    const shots = [];
    defineBoss(shots);
    $.update(() => $.random.next());
    $.pattern.run('boss', { node: $('<enemy>').gravity(false) });
    await ticks(300);
    const real = shots.filter((shot) => shot[1] !== 'echo');
    equal(
      real.slice(0, 3).map(([tick, , speed, index]) => [tick - real[0][0], speed, index]),
      [
        [0, 100, 0],
        [3, 100, 1],
        [6, 100, 2],
      ],
    );
    check(real.length > 6 && real.slice(3).every((shot) => shot[2] === 300));
    return shots;
  },
  { fps: [30, 60, 144] },
);

test('death in any phase cancels every later shot, and leaves those in flight', async () => {
  const shots = [];
  defineBoss(shots);
  for (const label of ['prepare', 'move', 'recover', 'burst', 'rage']) {
    const boss = $('<enemy>').gravity(false);
    const run = $.pattern.run('boss', { node: boss });
    await until(() => run.debug().label === label);
    const [nShots, nBullets] = [shots.length, $('bullet').length];
    boss.kill();
    equal($('bullet').length, nBullets);
    await ticks(70);
    equal([run.state, shots.length, $('bullet').length, $.diag.counts().timers], ['cancelled', nShots, 0, 0], label);
    boss.remove();
  }
  check(shots.length > 3);
});

test('a pattern shows what it waits for', async () => {
  const node = $('<rect>');
  const steps = [
    { label: 'guard', parallel: [{ event: 'parry', timeout: 500 }, { signal: 'go' }] },
    { emit: 'through' },
  ];
  const run = $.pattern.define('p', { steps }).run('p', { node });
  await ticks(6);
  const { label, elapsed, waits } = run.debug();
  equal([label, Math.round(elapsed)], ['guard', 100]);
  equal(
    waits.map((wait) => `${wait.step} ${wait.waitsFor}`),
    ['p/steps/0/parallel/0 event parry', 'p/steps/0/parallel/0 its timeout', 'p/steps/0/parallel/1 signal go'],
  );
  $.signal.emit('go');
  await $.flow.event(node, 'through');
  equal([$.time.tick(), run.debug().waits], [30, []]);
});

test('a pattern waits for a marker of a clip', async () => {
  const node = $('<rect>');
  $.anim.clip('windup', { duration: 500, tracks: [], events: [{ at: 200, name: 'release' }] });
  await $.pattern.define('p', { steps: [{ clip: 'windup', marker: 'release' }] }).run('p', { node });
  equal($.time.tick(), 12);
});

test('an error in an action fails the pattern and names the step', async () => {
  $.pattern.action('broken', () => $('<rect>').at(Number.NaN, 0));
  $.pattern.define('p', { steps: [{ wait: 20 }, { repeat: 2, steps: [{ do: 'broken' }] }] });
  expectError('E_BAD_NUMBER');
  const run = $.pattern.run('p');
  await ticks(5);
  equal(run.state, 'failed');
  const [{ message, file }] = $.diag.list();
  check(message.startsWith('pattern p/steps/1/steps/0: ') && file.endsWith('flows.test.js'), message);
});

test('bad pattern data is refused with its place, and text is never run', async () => {
  const fault = (data) => throws('E_BAD_ARGUMENT', () => $.pattern.define('p', data)).message;
  check(fault({ steps: [{ wait: 1 }, { parallel: [{ wait: -1 }] }] }).includes('/steps/1/parallel/0/wait'));
  check(fault({ steps: [{ do: 'x', whith: {} }] }).includes('/steps/0/whith'));
  check(fault({ steps: [{ wait: '$time' }] }).includes('not in params'));
  check(fault({ version: 2, steps: [] }).includes('/version'));
  const loop = { steps: [] };
  loop.steps.push(loop);
  check(fault(loop).includes('deep'));
  $.pattern
    .define('text', { steps: [{ do: 'globalThis.ran = true' }] })
    .define('self', { steps: [{ pattern: 'self' }] });
  await throws('E_UNKNOWN_NAME', async () => $.pattern.run('text'));
  await throws('E_LIMIT', async () => $.pattern.run('self'));
  check(!globalThis.ran);
});

test('a trace shows an attack, its contact, the damage, the death and the transition', async () => {
  $.scene.add('won', () => {});
  const hero = $('<player>', { id: 'hero', team: 1 }).gravity(false);
  const enemy = $('<enemy>', { id: 'enemy', x: 40 }).gravity(false).hurtbox('body', {});
  hero.hitbox('sword', { shape: 'box', x: 30, damage: 30, enabled: false });
  enemy.on('death', () => $.scene.load('won', { ms: 0 }));
  const events = [{ at: 50, name: 'swing', window: 'sword', windowPhase: 'open' }];
  $.anim.clip('slash', { duration: 200, tracks: [], events });
  $.trace.start({ only: ['attack:start', 'attack:hit', 'hit', 'death', 'scene:enter'] });
  hero.playClip('slash');
  await until(() => $.scene.current() === 'won');
  const chain = $.trace.list();
  equal([...new Set(chain.map(({ name }) => name))], ['attack:start', 'attack:hit', 'hit', 'death', 'scene:enter']);
  const { node, source, data } = chain.find(({ name }) => name === 'hit');
  equal([node, source, data.damage], ['#enemy', '#hero', 30]);
});

test('a bare yield waits a tick, and a generator is a step wherever one is taken', async () => {
  const pause = function* () {
    yield;
    yield 50;
  };
  const ways = [
    () => $.flow.run(pause),
    () => $.flow.series([pause]),
    () => $.flow.parallel([pause()]),
    () => $.flow.repeat(1, pause),
    () => $.flow.after(0, pause),
    () =>
      $.flow.run(function* () {
        yield pause();
      }),
  ];
  for (const begin of ways) {
    const flow = begin();
    await ticks(3);
    equal(flow.state, 'pending', String(begin));
    await ticks(1);
    equal(flow.state, 'done', String(begin));
  }
});

test('a signal handler ends with its node', () => {
  const node = $('<enemy>');
  $.signal.on('alarm', () => {}, { node });
  equal($.signal.emit('alarm'), 1);
  node.remove();
  equal([$.signal.emit('alarm'), $.diag.counts().scopes], [0, 0]);
});

test('what would do nothing is named, and a refused flow leaves nothing behind', () => {
  $.pattern.define('p', { steps: [{ wait: 100 }] });
  $.test.throws('E_BAD_ARGUMENT', () => $.pattern.run('p', { clock: 'wall' }));
  $.test.throws('E_BAD_ARGUMENT', () => $.flow.delay(5, { clock: 'wall' }));
  $.test.throws('E_BAD_ARGUMENT', () => $.task.each(function* () {}, { clock: 'wall' }));
  $.test.throws('E_BAD_ARGUMENT', () => $.task.each(async function* () {}));
  $.test.throws('E_BAD_ARGUMENT', () => $.scene.load('a', 'none'));
  equal([$.flow.active(), $.task.running()], [0, 0]);

  $.scene.add('a', () => {});
  const slips = {
    clok: () => $.flow.series([5], { clok: 'ui' }),
    parms: () => $.pattern.run('p', { parms: {} }),
    budjet: () => $.task.list([], () => {}, { budjet: 1 }),
    prio: () => $.signal.on('s', () => {}, { prio: 1 }),
    timout: () => $.signal.waitFor('s', { timout: 1 }),
    nod: () => $.scope({ nod: 1 }),
    transtion: () => $.scene.load('a', { transtion: 'none' }),
    'speed of 200': () => $.time.slow(0.3, 200),
    'cannot be waited for': () =>
      $.flow.run(function* () {
        yield $('<rect>').flash('red');
      }),
  };
  for (const [word, slip] of Object.entries(slips)) {
    slip();
    $.test.check($.diag.list().at(-1)?.message.includes(word), word);
  }
});
