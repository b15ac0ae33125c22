const { case: test, check, equal, ticks, frames, until, throws, expectError } = $.test;

const enter = async (name, options) => $.scene.loadAsync(name, { transition: 'none', ...options });

/** A scene that uses every kind of thing that a scope can own. */
function busyScene(calls, scoped) {
  return {
    scoped,
    enter() {
      $.world.bounds(-400, -300, 800, 600);
      const hero = $('<player>').controls().on('hit', calls.add);
      $('<enemy>', { x: 100 }).fadeOut(5000);
      $.time.every(10, calls.add);
      $.time.onTick(calls.add, { node: hero });
      $.time.after(9000, calls.add, { clock: 'ui' });
      $.on('ping', calls.add);
      $.signal.on('ping', calls.add);
      $.signal.waitFor('never');
      $.update(() => {});
      $.flow.repeat(-1, () => 50);
      $.task.each(
        function* () {
          for (;;) yield;
        },
        { budget: 0 },
      );
      $.state.create({ node: hero, states: { idle: { update() {} } } });
      $.scope().run(() => $('<rect>').on('ping', calls.add));
    },
  };
}

const counter = () => {
  const calls = { n: 0, add: () => void calls.n++ };
  return calls;
};

for (const scoped of [true, false]) {
  test(`100 restarts leave everything flat, and keep the HUD (scoped: ${scoped})`, async () => {
    const calls = counter();
    const hud = $('<text>', { class: 'scene-persistent', text: 'HUD' }).on('ping', calls.add);
    $.scene.add('level', busyScene(calls, scoped));
    const measure = async (n) => {
      for (let i = 0; i < n; i++) {
        await enter('level');
        await ticks(2);
      }
      const { count, names } = $.signal;
      return [{ ...$.diag.counts(), signals: count(), names: names(), flows: $.flow.active() }, $.test.heap()];
    };
    const [before, heapBefore] = await measure(10);
    const [after, heapAfter] = await measure(100);
    equal(after, before);
    equal([after.nodes, after.bodies, $.task.running(), $.state.list().length], [8, 6, 1, 1]);
    check(heapAfter - heapBefore < 4096, `the heap grew by ${heapAfter - heapBefore} bytes`);
    calls.n = 0;
    $.signal.emit('ping');
    $.emit('ping');
    equal(calls.n, 2, 'one signal handler and one global handler');
    check(hud.exists());
    hud.emit('ping');
    equal(calls.n, 4, "the HUD's handler and the global one");
  });
}

test('a plain scene keeps its signals, handlers and flows, and drops its timers and nodes', async () => {
  const seen = [];
  const early = $('<rect>');
  $.time.after(500, () => seen.push('early timer'));
  $.time.everyTicks(40, () => seen.push('game tick hook'));
  $.scene.add('a', {
    enter() {
      if (!this.isBound) $.signal.on('s', () => seen.push('signal'));
      this.isBound = true;
      $.on('e', () => seen.push('event'));
      $.flow.after(200, () => seen.push('flow'));
      $.time.after(200, () => seen.push('timer'));
      $.time.everyTicks(20, () => seen.push('tick hook'));
      $.wait(200).then(() => seen.push('wait'));
      $('<rect>')
        .fadeOut(200)
        .then(() => seen.push('tween'));
      $.world.bounds(0, 0, 100, 100).gravity(0, 5).pause();
      $.time.pause();
    },
  });
  $.scene.add('b', () => {});
  await enter('a');
  await enter('b');
  await ticks(45);
  $.emit('e');
  equal(seen, ['flow', 'game tick hook', 'event']);
  equal([early.exists(), $('*').length, $.time.isPaused(), $.world.isPaused()], [false, 0, false, false]);
  equal($.world.gravity(), { x: 0, y: 5 });
  await enter('a');
  equal($.signal.emit('s'), 1, 'what the first visit bound once is still bound');
});

test('hooks run in order with the scene as this, and the last request wins', async () => {
  const seen = [];
  const scene = (name) => ({
    name,
    enter(dollar, data) {
      seen.push(`enter ${this.name} ${dollar === $} ${data}`);
    },
    exit() {
      seen.push(`exit ${this.name}`);
    },
  });
  for (const name of 'abc') $.scene.add(name, scene(name));
  $.on('scene:enter', ({ data }) => seen.push(data.name));
  $.scene.transition('none').load('b').load('a', { data: 7 });
  equal([$.scene.current(), $.scene.busy()], [null, true]);
  await frames(2);
  $.scene.push('c');
  await frames(2);
  equal([$.scene.stack(), $.scene.current(), $.scene.busy()], [['a'], 'c', false]);
  $.scene.pop();
  await frames(2);
  equal(seen, [
    'enter a true 7',
    'a',
    'exit a',
    'enter c true undefined',
    'c',
    'exit c',
    'enter a true undefined',
    'a',
  ]);
  expectError('E_UNKNOWN_NAME');
  equal([await enter('nowhere'), $.scene.current()], [false, 'a']);
});

test(
  'a transition hides the screen, switches, and shows it again',
  async () => {
    const corners = [
      [2, 2],
      [317, 2],
    ];
    $.world.color('#ffffff');
    $.scene.add('a', () => {});
    $.time.pause();
    $.scene.load('a', { transition: 'wipe', ms: 200 });
    await frames(6);
    equal(
      (await $.test.pixels(corners)).map(([red]) => red),
      [0, 255],
    );
    equal($.scene.current(), null);
    await until(() => $.scene.current() === 'a');
    check($.scene.busy());
    await until(() => !$.scene.busy());
    equal(
      (await $.test.pixels(corners)).map(([red]) => red),
      [255, 255],
    );
    $.scene.restart({ transition: 'fade', ms: 200 });
    await frames(6);
    const [[left], [right]] = await $.test.pixels(corners);
    check(left === right && left > 60 && left < 220, `half faded: ${left}`);
  },
  { size: [320, 180] },
);

test('a switch from a contact callback is safe', async () => {
  let nContacts = 0;
  $.scene.add('a', () => {
    $('<wall>', { y: 100, w: 400 });
    for (const x of [-50, 0, 50]) {
      $('<enemy>', { x }).on('collide', ({ self }) => {
        nContacts++;
        $.scene.load('b', { ms: 0 });
        self.velocity(0, 0);
      });
    }
  });
  $.scene.add('b', () => $('<rect>'));
  await enter('a');
  await until(() => $.scene.current() === 'b');
  await ticks(5);
  equal([nContacts, $('*').length, $.diag.counts().bodies], [3, 1, 0]);
});

test('a failed prepare leaves the old scene working', async () => {
  let nTicks = 0;
  $.scene.add('old', () => $.time.onTick(() => nTicks++, { node: $('<rect>') }));
  $.scene.add('bad', {
    async prepare() {
      $('<circle>');
      await $.wait(50);
      throw new Error('no such level');
    },
    enter: () => $.test.check(false),
  });
  await enter('old');
  expectError('E_EXCEPTION');
  equal(await $.scene.loadAsync('bad', { ms: 100 }), false);
  nTicks = 0;
  await ticks(3);
  equal([$.scene.current(), $('rect').length, $('circle').length, nTicks], ['old', 1, 0, 3]);
});

test('an overtaken loader never publishes its world', async () => {
  let [finishOld, nWorked] = [null, 0];
  $.scene.add('slow', { prepare: () => new Promise((resolve) => (finishOld = resolve)), enter: () => $('<circle>') });
  $.scene.add('generated', {
    prepare: () => $.task.chunked({ total: 1000, budget: 0, step: () => $('<circle>', { index: nWorked++ }) }),
    enter: () => $('<circle>'),
  });
  $.scene.add('menu', { prepare: () => 5, enter: (_, prepared) => $('<rect>', { prepared }) });
  const slow = enter('slow');
  await frames(3);
  const generated = enter('generated');
  await frames(5);
  await enter('menu');
  const nWorkedAtSwitch = nWorked;
  finishOld();
  await frames(5);
  check(nWorked > 0);
  equal([await slow, await generated, $.scene.current(), nWorked], [false, false, 'menu', nWorkedAtSwitch]);
  equal([$('circle').length, $('rect').attr('prepared')], [0, 5]);
});

test('loading steps report their progress', async () => {
  const seen = [];
  $.scene.add('a', () => seen.push('enter'));
  const steps = [
    { total: 3, work: (index) => seen.push([index, $.scene.progress()]) },
    { work: () => seen.push('last') },
  ];
  check(await enter('a', { steps }));
  equal(seen, [[0, 0], [1, 0.25], [2, 0.5], 'last', 'enter']);
});

test('a scope owns what its callbacks make later, and refuses more once closed', async () => {
  const seen = [];
  const outsider = $('<rect>');
  await ticks(1);
  const before = $.diag.counts();
  const scope = $.scope();
  scope.run(async () => {
    outsider.on('ping', () => seen.push('handler'));
    await $.wait(20);
    $.time.after(20, () => $('<circle>').on('remove', () => seen.push(`removed while ${scope.state}`)));
    await $.wait(1000);
    seen.push('too late');
  });
  scope.own(() => seen.push('first owned'));
  scope.own({ cancel: () => seen.push('second owned') });
  const [inner, waiting] = [$.scope({ scope }), $.signal.waitFor('never', { scope })];
  $('<sprite>', { scope: inner });
  await ticks(6);
  equal([scope.nodes().length, scope.state], [1, 'active']);
  scope.close();
  outsider.emit('ping');
  await ticks(70);
  equal(seen, ['second owned', 'first owned', 'removed while closing']);
  equal([scope.state, inner.state, waiting.state], ['closed', 'closed', 'cancelled']);
  equal($.diag.counts(), before);
  throws('E_CLOSED_SCOPE', () => scope.run(() => {}));
  throws('E_CLOSED_SCOPE', () => $.time.after(1, () => {}, { scope }));
  throws('E_CLOSED_SCOPE', () => $('<rect>', { scope }));
  equal($('*').length, 1);
});

test('a scope that the game opened outlasts a switch', async () => {
  let nCalls = 0;
  const scope = $.scope();
  scope.run(() => $.time.every(100, () => nCalls++, { node: $('<rect>') }));
  $.scene.add('a', () => {});
  await enter('a');
  await ticks(12);
  equal([$('rect').length, nCalls], [1, 2]);
});

test("a node's scope closes on removal, on release and, if asked, on death", async () => {
  const pooled = $.pool.create({ name: 'pool' }).spawn();
  const [removed, killed, corpse] = [$('<rect>'), $('<enemy>'), $('<enemy>')];
  const scopes = [{ node: pooled }, { node: removed }, { node: killed, untilDeath: true }, { node: corpse }].map(
    $.scope,
  );
  pooled.release();
  removed.remove();
  $('enemy').kill();
  equal(
    scopes.map((scope) => scope.state),
    ['closed', 'closed', 'closed', 'active'],
  );
});

test('pooled nodes keep their handlers when the scope that first made them closes', async () => {
  let nHeard = 0;
  const pool = $.pool.create({ name: 'pool', on: { ping: () => nHeard++ } });
  const scope = $.scope();
  scope.run(() => pool.spawn().release());
  const again = pool.spawn();
  scope.close();
  again.emit('ping');
  equal([again.exists(), nHeard], [true, 1]);
});

test('one that removes itself and another in mid-update costs the rest no turn', async () => {
  const [updated, cleaned] = [[], []];
  const nodes = [1, 2, 3, 4, 5].map((n) => $('<rect>').on('remove', () => cleaned.push(n)));
  nodes.forEach((node, index) => {
    const update = () => {
      updated.push(index + 1);
      if (index === 1) for (const victim of [1, 3, 3]) nodes[victim].remove();
    };
    $.time.onTick(update, { node });
  });
  await ticks(2);
  equal(
    [updated, cleaned],
    [
      [1, 2, 3, 5, 1, 3, 5],
      [2, 4],
    ],
  );
});
