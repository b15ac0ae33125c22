const { case: test, check, equal, near, ticks, frames, until, throws } = $.test;

test('locks are independent of one another and of the plain pause', async () => {
  const [menu, cutscene] = [$.time.lock(), $.time.lock()];
  const start = $.time.tick();
  cutscene.cancel();
  cutscene.cancel();
  $.time.resume();
  await frames(5);
  equal([$.time.tick(), $.time.isPaused()], [start, true]);
  menu.cancel();
  await frames(5);
  equal([$.time.tick(), $.time.isPaused()], [start + 5, false]);
});

test('a lock ends with its scope, and holds end one by one', async () => {
  const scope = $.scope();
  scope.run(() => $.time.lock());
  scope.close();
  const [half, quarter] = [$.time.slow(9000, 0.5), $.time.slow(9000, 0.25)];
  const ticksIn = async (n) => {
    const start = $.time.tick();
    await frames(n);
    return $.time.tick() - start;
  };
  near(await ticksIn(40), 10, 1);
  quarter.cancel();
  near(await ticksIn(40), 20, 1);
  half.cancel();
  equal(await ticksIn(40), 40);
});

test('the press that ends a pause does not reach the game', async () => {
  let nPresses = 0;
  const lock = $.time.lock();
  $.time.onTick(() => $.input.pressed('space') && lock.cancel(), { clock: 'ui' });
  $.time.onTick(() => $.input.pressed('space') && nPresses++);
  await frames(2);
  $.test.key('space');
  await ticks(3);
  equal(nPresses, 0);
});

test('each clock stops for its own reasons', async () => {
  const counts = { simulation: 0, presentation: 0, ui: 0 };
  for (const clock of Object.keys(counts)) $.time.onTick(() => counts[clock]++, { clock });
  const runs = async () => {
    await frames(1);
    const before = { ...counts };
    await frames(4);
    return Object.keys(counts).filter((clock) => counts[clock] === before[clock] + 4);
  };
  equal(await runs(), ['simulation', 'presentation', 'ui']);
  const stop = $.time.hitStop(1000);
  equal(await runs(), ['presentation', 'ui']);
  stop.cancel();
  const lock = $.time.lock({ presentation: true });
  equal(await runs(), ['ui']);
  await $.flow.delay(100, { clock: 'ui' });
  lock.cancel();
  equal(await runs(), ['simulation', 'presentation', 'ui']);
  throws('E_BAD_ARGUMENT', () => $.time.after(1, () => {}, { clock: 'wall' }));
});

test(
  'the same events come on the same ticks at every frame rate',
  async () => {
    $.trace.start();
    $.scene.add('level', () => {
      $('<wall>', { y: 100, w: 900 });
      const enemy = $('<enemy>', { id: 'enemy' }).on('collide', () => $.time.hitStop(70));
      $.flow.series([300, () => $.time.slow(200), () => enemy.damage(10), 250, () => enemy.kill()]);
      enemy.on('death', () => $.scene.load('over', { ms: 100 }));
    });
    $.scene.add('over', () => {}).load('level', { ms: 0 });
    await until(() => $.scene.current() === 'over');
    const seen = $.trace.list().map(({ tick, name }) => `${tick} ${name}`);
    check(seen.length > 6);
    return seen;
  },
  { fps: [30, 60, 144] },
);

test('an inactive node gets no movement, while its clip and its death timer go on if they are left to', async () => {
  const seen = [];
  $('<wall>', { y: 36, w: 900 });
  const enemy = $('<enemy>').patrol({ speed: 60 }).hitbox('touch', { enabled: false });
  $.time.onTick(() => seen.push('tick'), { node: enemy });
  $.update(() => seen.push('frame'), { node: enemy });
  $.anim.define('blink', {
    duration: 100,
    tracks: [
      {
        prop: 'alpha',
        keys: [
          { t: 0, v: 0 },
          { t: 1, v: 1 },
        ],
      },
    ],
  });
  enemy.active(false).playClip('blink', { onEnd: () => seen.push('clip') });
  $.time.after(500, () => enemy.remove(), { node: enemy });
  await ticks(60);
  equal([seen, enemy.pos(), enemy.isVisible(), enemy.active()], [['clip'], { x: 0, y: 0 }, true, false]);
  equal(enemy.processing(), { update: false, fixed: false, animation: true, timers: false, physics: false });
  equal($.world.bodyAt(0, 0).length, 0);

  enemy.active(true).hide();
  await ticks(10);
  check(enemy.x > 5 && seen.includes('tick') && seen.includes('frame'), 'hiding stops nothing');
  equal(enemy.areaOn('touch'), false, 'its sensor has a switch of its own');
  enemy.processing({ fixed: false });
  await ticks(19);
  check(enemy.exists());
  await ticks(1);
  check(!enemy.exists(), 'the timer counted only its 30 ticks of processing');
});

test('a policy reaches children only if asked, and a wrong key is refused', async () => {
  const parent = $('<rect>');
  const child = $('<rect>').appendTo(parent);
  parent.processing({ timers: false });
  equal(child.processing().timers, true);
  parent.processing({ timers: false, children: true });
  equal(child.processing().timers, false);
  throws('E_BAD_ARGUMENT', () => parent.processing({ timer: false }));
});

test(
  'a lifetime in ticks is the same at every frame rate',
  async () => {
    const shot = $('<bullet>').velocity(60, 0).lifetime({ ticks: 300 });
    const { data, self } = await $.flow.event(shot, 'expire');
    near(self.x, 300, 1.01);
    return [$.time.tick(), self.x, data.reason];
  },
  { fps: [30, 60, 144] },
);

test(
  'screen events have hysteresis, and auto wakes a node only while it is near',
  async () => {
    const seen = [];
    const node = $('<rect>', { x: 400, w: 20, h: 100 });
    for (const name of ['screen:enter', 'screen:exit']) node.on(name, () => seen.push(`${name} ${node.x}`));
    $.activation.auto(node, { margin: 10, hysteresis: 30 });
    equal(node.active(), false);
    for (const x of [181, 179, 181, 209, 179, 211, 181]) {
      node.at(x, 0);
      await ticks(1);
    }
    equal(seen, ['screen:enter 179', 'screen:exit 211']);
    node.rotate(90);
    await ticks(1);
    equal([seen.at(-1), node.active(), $.activation.visible(node)], ['screen:enter 181', true, true]);
    $.camera.at(-500, 0);
    await ticks(1);
    equal([node.active(), $.activation.visible(node)], [false, false]);
    equal($.activation.unwatch(node).active(), true);
  },
  { size: [320, 180] },
);

test('a region watched once wakes a node for good', async () => {
  const seen = [];
  const node = $('<rect>')
    .on('region:enter', () => seen.push('in'))
    .on('region:exit', () => seen.push('out'));
  $.activation.auto(node, { region: { x: 1000, y: 0, w: 100, h: 100 }, once: true });
  for (const x of [0, 1050, 0, 1050]) {
    node.at(x, 50);
    await ticks(1);
  }
  equal([seen, node.active()], [['in'], true]);
});

test(
  'any view counts, unless one is named',
  async () => {
    const node = $('<rect>', { x: 5000 });
    $.camera.split(2);
    $.camera.viewAt('p2', 5000, 0);
    await ticks(1);
    equal(
      [{}, { view: 'main' }, { view: 'p2' }].map((options) => $.activation.visible(node, options)),
      [true, false, true],
    );
    throws('E_UNKNOWN_NAME', () => $.activation.watch(node, { view: 'p9' }));
  },
  { size: [320, 180] },
);

test('a duration counts the steps of its own clock', async () => {
  $.time.pause();
  const duration = $.time.duration(5, { clock: 'ui' });
  await $.test.frames(6);
  equal([duration.left(), duration.expired()], [0, true]);
});
