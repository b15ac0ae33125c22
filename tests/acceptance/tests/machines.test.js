// `$.state` and `.stateMachine()`.

const { case: test, check, equal, near, throws, ticks, frames, expectError } = $.test;

/** A state that logs its entry and exit. @param {string[]} log @param {string} name @param {StateSpec} [more] */
const logged = (log, name, more = {}) => ({
  enter: () => log.push(`+${name}`),
  exit: () => log.push(`-${name}`),
  ...more,
});

/** @param {Wrapper} node */
function entries(node) {
  const log = [];
  node.on('stateEnter', ({ data }) => log.push(`${data.state}@${$.time.tick()}`));
  return log;
}

function defineClips() {
  $.anim.clip('idle', { duration: 500, loop: 'loop' });
  $.anim.clip('slash', {
    duration: 200,
    events: [
      { at: 50, window: 'sword', windowPhase: 'open' },
      { at: 100, window: 'sword', windowPhase: 'close' },
      { at: 120, window: 'combo', windowPhase: 'open' },
    ],
  });
}

test('nested states enter from the root and exit from the leaf, and shared parents stay', () => {
  const log = [];
  const machine = $.state.create({
    states: {
      ground: logged(log, 'ground', {
        on: { jump: { target: 'air', action: (_, height, event) => log.push(`${event} ${height}`) } },
        states: {
          idle: logged(log, 'idle', { on: { go: 'run' } }),
          run: logged(log, 'run', { on: { go: 'run', '*': (_, data) => data === 'stop' && 'idle' } }),
        },
      }),
      air: logged(log, 'air'),
    },
  });
  const after = (/** @type {unknown} */ result) => [result, log.splice(0).join(' ')];
  equal(after(machine.current()), ['ground.idle', '+ground +idle']);
  equal(after(machine.send('go')), [true, '-idle +run']);
  equal(after(machine.send('go')), [true, '-run -ground +ground +run']);
  equal(
    [machine.is('ground'), machine.path(), machine.events()],
    [true, ['ground', 'ground.run'], ['go', '*', 'jump']],
  );
  equal([machine.can('halt', 'stop'), machine.can('halt'), machine.send('halt'), log], [true, false, false, []]);
  equal(after(machine.send('jump', 3)), [true, 'jump 3 -run -ground +air']);
  equal([machine.previous(), machine.back(), machine.current()], ['ground.run', true, 'ground.run']);
  equal(machine.history(), ['ground.idle', 'ground.run', 'ground.run', 'air', 'ground.run']);
  equal(machine.transitions()[2], { from: 'ground.run', to: 'air', event: 'jump' });
  equal([machine.has('ground.idle'), machine.states().length], [true, 4]);
  throws('E_UNKNOWN_NAME', () => machine.set('water'));
});

test('guards refuse, listeners hear, and the history is limited', () => {
  const log = [];
  const machine = $.state.create({
    historyLimit: 3,
    data: { keys: 0 },
    states: {
      shut: { on: { push: { target: 'open', guard: (m) => m.data.keys > 0 } } },
      open: { on: { push: 'shut' } },
    },
  });
  machine.onExit('shut', (_, ...rest) => log.push(['exit', ...rest])).onEnter('*', (_, state) => log.push(state));
  machine.onTransition((_, ...rest) => log.push(rest));
  equal(machine.send('push'), false);
  machine.data.keys++;
  machine.send('push', 7);
  equal(log, [['exit', 'shut', 'push', 7], 'open', ['shut', 'open', 'push']]);
  for (let count = 0; count < 9; count++) machine.send('push');
  equal(machine.history(), ['shut', 'open', 'shut']);
});

test('a node has one machine, which tells of its changes and outlives it', async () => {
  const spec = {
    name: 'guard',
    states: { calm: { on: { noise: 'alert' } }, alert: { after: { ms: 100, target: 'calm' } } },
  };
  const [node, log] = [$('<rect>', { id: 'it' }).fsm(spec), []];
  const machine = $.state.byName('guard');
  node.on('state:change', ({ data }) => log.push(data));
  equal(
    [node.fsmSend('noise').fsm(), $.state.is('#it', 'alert'), $.state.get(node) === machine],
    ['alert', true, true],
  );
  equal(log, [{ machine: 'guard', from: 'calm', to: 'alert', event: 'noise' }]);
  node.remove();
  await ticks(6);
  equal(
    [machine.node(), machine.current(), $.state.current('#it'), $.state.send('#it', 'noise')],
    [null, 'calm', null, false],
  );
  const other = $('<rect>').fsm('guard');
  equal([other.fsm(), other.fsm(null).fsm(), $.state.destroy('guard'), $.state.list()], ['calm', null, true, []]);
});

test(
  'updates and timeouts run on the tick, and obey pause, processing and clocks',
  async () => {
    const make = (/** @type {object} */ more) =>
      $.state.create({
        data: { n: 0 },
        states: { a: { update: (m) => m.data.n++, after: { ms: 100, target: 'b' } }, b: {} },
        ...more,
      });
    const [game, held] = [make({}), make({ node: $('<rect>').processing({ update: false }) })];
    await ticks(4);
    near(game.debug().awaiting[0].inMs, 100 / 3);
    $.time.pause();
    const menu = make({ clock: 'ui' });
    await frames(30);
    equal([game.data.n, held.data.n, menu.current()], [4, 0, 'b']);
    $.time.resume();
    await ticks(5);
    equal([game.data.n, game.current()], [6, 'b']);
    near({ time: game.time(), total: game.totalTime() }, { time: 3 / 60, total: 9 / 60 });
  },
  { fps: [30, 60, 144] },
);

test("a node's machine takes one transition a tick: by priority, then events, then the first written", async () => {
  const node = $('<rect>', { fast: false });
  const [log, exits] = [entries(node), []];
  node.on('stateExit', ({ data }) => exits.push(`${data.state}>${data.next}`));
  node.stateMachine({
    states: { idle: {}, walk: {}, run: {}, hurt: {}, dead: {} },
    transitions: [
      { from: 'idle', to: 'walk', when: (raw) => raw.attrs.fast },
      { from: ['idle', 'walk'], to: 'run', when: (raw) => raw.attrs.fast },
      { from: 'hurt', to: 'idle', on: 'signal', signal: 'cured' },
      { from: '*', to: 'hurt', on: 'ouch' },
      { from: '*', to: 'dead', when: (raw) => raw.attrs.doomed, priority: 1 },
    ],
  });
  equal([log, node.states().length], [['idle@0'], 5]);
  node.attr('fast', true).emit('ouch');
  equal(node.state(), 'idle', 'an event waits for the tick');
  await ticks(2);
  $.signal.emit('cured');
  await ticks(4);
  node.attr('doomed', true).emit('ouch');
  await ticks(4);
  equal(log, ['idle@0', 'hurt@1', 'idle@3', 'walk@4', 'run@5', 'dead@7']);
  equal([exits[0], node.stateTime(), node.toState('idle').state()], ['idle>hurt', 3 / 60, 'idle']);
});

test('a state plays its clip, allows a combo only in its window, and moves on when the clip is over', async () => {
  defineClips();
  const node = $('<rect>');
  const log = entries(node);
  node.stateMachine({
    states: {
      idle: { clip: 'idle' },
      first: { clip: 'slash', next: 'idle' },
      second: { clip: 'slash', speed: 2, next: 'idle' },
    },
    transitions: [
      { from: 'idle', to: 'first', on: 'attack' },
      { from: 'first', to: 'second', on: 'attack', window: 'combo' },
      { from: 'second', to: 'first', on: 'attack', window: [50, 60] },
    ],
  });
  for (const wait of [4, 6, 1, 20, 20]) {
    node.emit('attack');
    await ticks(wait);
  }
  equal(log, ['idle@0', 'first@1', 'second@11', 'idle@17', 'first@32', 'idle@44']);
  check(node.isPlayingClip('idle'));
});

test('the restart policy decides whether a state or its clip begins again', async () => {
  defineClips();
  const node = $('<rect>').stateMachine({
    states: { a: { clip: 'idle' }, b: { clip: 'idle' } },
    transitions: [
      { to: 'a', on: 'stay' },
      { to: 'a', on: 'again', restart: true },
      { to: 'b', on: 'glide', restart: false },
    ],
  });
  const times = [];
  for (const event of ['stay', 'stay', 'again', 'glide']) {
    node.emit(event);
    await ticks(3);
    times.push(node.clipTime());
  }
  equal([times, node.state()], [[50, 100, 50, 100], 'b']);
});

test('being hit in mid-attack closes the attack, and leaves the next one whole', async () => {
  defineClips();
  const knight = $('<rect>', { hp: 5 }).hitbox('sword', { x: 40, damage: 1, enabled: false });
  const dummy = $('<rect>', { x: 400, hp: 5, hurtbox: {} });
  knight.stateMachine({
    states: { attack: { clip: 'slash' }, stagger: { after: { ms: 200, target: 'attack' } } },
    transitions: [{ to: 'stagger', on: 'hit' }],
  });
  await ticks(3);
  knight.damage(1);
  dummy.at(40, 0);
  await ticks(10);
  equal([knight.areaOn('sword'), dummy.hp()], [false, 5]);
  await ticks(20);
  equal(dummy.hp(), 4);
});

/** Preparation, movement, recovery and a burst, in two phases, with shots as flows that end with the boss. */
function makeBoss() {
  const [boss, log] = [$('<rect>', { hp: 10 }), []];
  const fire = () => $.flow.repeat(3, () => log.push(`shot ${$.random.int(0, 999)}`) && 30, { node: boss });
  const phase = (/** @type {string} */ next) => ({
    on: { die: 'dead' },
    states: {
      prepare: { after: { ms: 100, target: 'move' } },
      move: {
        enter: (m) => boss.moveTo($.random.range(0, 100), 0, 100).then(() => m.send('there')),
        on: { there: 'recover' },
      },
      recover: { after: { ms: 100, target: 'burst' } },
      burst: { enter: (m) => fire().then(() => m.send('done')), on: { done: next } },
    },
  });
  const machine = $.state.create({
    name: 'boss',
    node: boss,
    states: { one: phase('two'), two: phase('one'), dead: {} },
  });
  boss.on('state:change', ({ data }) => log.push(data.to)).on('death', () => machine.send('die'));
  return { boss, machine, log };
}

test(
  'a boss goes through its phases the same way at any frame rate',
  async () => {
    const { log } = makeBoss();
    await ticks(40);
    const steps = log.map((line) => line.split(' ')[0]).slice(0, 7);
    equal(steps, ['one.move', 'one.recover', 'shot', 'one.burst', 'shot', 'shot', 'two.prepare']);
    return [log, $.test.hash()];
  },
  { fps: [30, 60, 144], workers: [1, 3] },
);

test('death in any phase cancels the shots that would have followed', async () => {
  const seen = new Set();
  for (let wait = 1; wait < 26; wait += 2) {
    const { boss, machine, log } = makeBoss();
    await ticks(wait);
    seen.add(machine.current());
    boss.kill();
    await ticks(40);
    equal(log.at(-1), 'dead');
  }
  check(['prepare', 'move', 'recover', 'burst'].every((state) => seen.has(`one.${state}`)));
});

test('the debug view gives the state, its time and what is awaited', async () => {
  const { boss } = makeBoss();
  await ticks(3);
  const [view] = $.state.debug();
  equal(
    [view.name, view.status, view.state, view.time, view.node],
    ['boss', 'running', 'one.prepare', 0.05, boss.get(0).uid],
  );
  equal(view.awaiting, [
    { cause: 'event', on: 'die', to: 'dead', allowed: true, inMs: 0 },
    { cause: 'after', on: null, to: 'one.move', allowed: true, inMs: 50 },
  ]);
});

test('an error in an action is a diagnostic that names its place, and stops the machine or leads to its error state', async () => {
  const action = () => {
    throw new Error('no ammo');
  };
  const states = {
    aim: { on: { fire: { target: 'rest', action } }, after: { ms: 50, target: 'rest' } },
    rest: {},
    broken: {},
  };
  const [node, heard] = [$('<rect>'), []];
  const [plain, careful] = [
    $.state.create({ name: 'gun', states, node }),
    $.state.create({ states, onError: 'broken' }),
  ];
  node.on('state:error', ({ data }) => heard.push(data));
  expectError('E_EXCEPTION');
  plain.send('fire');
  careful.send('fire');
  await ticks(10);
  equal(
    [plain.debug().status, plain.current(), plain.send('fire'), careful.current()],
    ['failed', 'aim', false, 'broken'],
  );
  equal(heard, [
    { machine: 'gun', code: 'E_EXCEPTION', message: 'no ammo', hook: 'action', state: 'aim', event: 'fire' },
  ]);
  const [{ message, file }] = $.diag.list();
  equal([message, file], ["Error: machine 'gun', action in 'aim' on 'fire': no ammo", 'tests/machines.test.js']);
  equal([plain.set('rest'), plain.debug().status], [true, 'running']);
});

test('a transition runs to its end before the next, and machines that keep switching each other are stopped', () => {
  const log = [];
  const hasty = $.state.create({
    states: {
      a: { on: { go: 'b' } },
      b: logged(log, 'b', { enter: (m) => m.send('go') && log.push('+b'), on: { go: 'c' } }),
      c: logged(log, 'c'),
    },
  });
  hasty.send('go');
  equal(log, ['+b', '-b', '+c']);

  const node = $('<rect>').stateMachine({ states: { up: {}, down: {} } });
  node.fsm({ states: { a: { on: { flip: 'b' } }, b: { on: { flip: 'a' } } } });
  node.on('state:change', () => node.toState('down')).on('stateEnter', () => node.fsmSend('flip'));
  expectError('E_LIMIT');
  node.fsmSend('flip');
  equal($.state.get(node).transitions().length, 64);
});

test('a machine may be destroyed, or lose its node, from inside any of its functions', async () => {
  for (const hook of ['enter', 'exit', 'update', 'guard', 'action']) {
    const hooks = { [hook]: (m) => m.totalTime() === 0 || (m.node()?.remove() && m.destroy()) };
    const { guard, action, ...own } = hooks;
    const states = { a: { ...own, after: { ms: 20, target: 'b', guard, action } }, b: own };
    $('<rect>').fsm({ states });
    $('<rect>').stateMachine({ states });
  }
  await ticks(5);
  equal([$.state.debug(), $.count('rect')], [[], 0]);
});

test('a machine ends with its scope, and one made outside any stays through a change of scene', async () => {
  const [scope, states] = [$.scope(), { a: { after: { ms: 100, target: 'b' } }, b: {} }];
  const [scoped, lasting] = [$.state.create({ states, scope }), $.state.create({ states })];
  scope.close();
  $.scene.add('next', () => {});
  $.scene.load('next', { transition: 'none' });
  await ticks(10);
  equal([scoped.debug().status, scoped.current(), lasting.current()], ['destroyed', 'a', 'b']);
});

test('a mistake in a description is named by its place', () => {
  const error = throws('E_UNKNOWN_NAME', () =>
    $.state.create({ name: 'door', states: { shut: { on: { push: 'opn' } } } }),
  );
  equal(error.message, "machine 'door': states.shut.on.push names 'opn', which is not a state");
  const cyclic = { states: {} };
  cyclic.states.inner = cyclic;
  throws('E_LIMIT', () => $.state.create(cyclic));
  throws('E_BAD_ARGUMENT', () => $.state.create({ states: {} }));
  throws('E_BAD_ARGUMENT', () => $('<rect>').stateMachine({ states: { a: {} }, transitions: [{ to: 'a' }] }));
  expectError('E_UNKNOWN_NAME');
  equal(
    $('<rect>')
      .stateMachine({ states: { a: { clip: 'none' } } })
      .state(),
    'a',
  );
});

test('a clip that is missing is named with its state', async () => {
  $.test.expectError('E_UNKNOWN_NAME');
  $('<rect>').stateMachine({ states: { idle: { after: { ms: 10, target: 'run' } }, run: { clip: 'rnu' } } });
  await $.test.ticks(2);
  equal($.diag.list().at(-1).message, "the state machine, clip of 'run': there is no clip 'rnu'");
});
