// Actions, contexts, rebinding, gamepads and touch.

const { test, input } = $;

/** Counts the presses and releases that game logic sees. */
function count(action) {
  const seen = { pressed: 0, released: 0 };
  $.time.onTick(() => {
    for (const edge of ['pressed', 'released']) seen[edge] += Number(input[edge](action));
  });
  return seen;
}

async function standingHero(controls = {}) {
  $('<wall>').at(0, 100).size(4000, 40);
  const hero = $('<player>').at(0, 59).controls(controls);
  const jumps = [];
  hero.on('jump', () => jumps.push($.time.tick()));
  await test.ticks(10);
  return { hero, jumps };
}

async function tap(name) {
  input.hold(name);
  await test.ticks(2);
  input.hold(name, false);
  await test.ticks(2);
}

test.case('losing the focus releases everything once, and nothing is stuck on return', async () => {
  const seen = count('right');
  test.key('Right', 'down');
  test.pad({ axis: 'lefty', value: 1 });
  test.touch('down', { x: 5, y: 5 });
  await test.ticks(30);
  test.near(input.vec('arrows'), { x: Math.SQRT1_2, y: Math.SQRT1_2 });
  test.focus(false);
  await test.ticks(1);
  test.equal([seen, input.vec('both'), input.touches()], [{ pressed: 1, released: 1 }, { x: 0, y: 0 }, []]);
  test.focus(true);
  await test.ticks(10);
  test.equal([seen.released, input.down('right'), input.padAxis('lefty'), $.window.focused()], [1, false, 0, true]);
});

test.case('an unplugged pad lets go, and gets its slot back without moving anybody else', async () => {
  const heard = [];
  for (const name of ['gamepadOn', 'gamepadOff']) input.on(name, ({ index }) => heard.push(`${name} ${index}`));
  input.bind('jump', 'gamepad.a').plug({ id: 'red' }).plug({ id: 'blue', style: 'playstation' });
  const seen = count('jump');
  await test.ticks(1);
  test.pad({ slot: 0, button: 'a' });
  test.pad({ slot: 0, axis: 'leftx', value: 1 });
  await test.ticks(30);
  input.unplug(0);
  await test.ticks(1);
  test.equal([seen, input.padAxis(0), input.gamepad(0).connected()], [{ pressed: 1, released: 1 }, 0, false]);
  test.equal(input.gamepad(1).style(), 'playstation');
  input.plug({ id: 'green', style: 'nintendo' }).plug({ id: 'red' });
  await test.ticks(5);
  test.equal(
    [0, 1, 2, 3].map((slot) => input.gamepad(slot).style()),
    ['xbox', 'playstation', 'nintendo', null],
  );
  test.equal([seen.pressed, input.down('jump'), input.vec().x], [1, false, 0]);
  test.equal(heard, ['gamepadOn 0', 'gamepadOn 1', 'gamepadOff 0', 'gamepadOn 2', 'gamepadOn 0']);
  test.equal(input.swapPads(0, 1).gamepad(0).style(), 'playstation');
});

test.case('unplugging in mid-jump ends the jump and the run, and the keyboard takes over', async () => {
  const { hero, jumps } = await standingHero({ jumpCut: 0.3 });
  test.pad({ button: 'a' });
  test.pad({ axis: 'leftx', value: 1 });
  await test.ticks(3);
  const rising = hero.velocity();
  test.check(rising.x > 0 && rising.y < -400 && input.device() === 'gamepad');
  test.pad({ connected: false });
  await test.ticks(1);
  test.check(hero.velocity().x === 0 && hero.velocity().y > rising.y / 2);
  await test.ticks(90);
  await tap('space');
  test.equal([jumps.length, input.device()], [2, 'keyboard']);
});

test.case(
  'game logic sees each of 100 short taps at any frame rate',
  async () => {
    const seen = count(['space', 'gamepad.a']);
    for (let n = 0; n < 100; n++) {
      const name = n % 2 ? 'space' : 'gamepad.a';
      await test.frames(1);
      input.hold(name).hold(name, false);
      await test.ticks(12);
    }
    test.equal(seen, { pressed: 100, released: 100 });
  },
  { fps: [20, 60, 240] },
);

for (const [clock, listen] of [
  ['a frame hook', (step) => $.update(step)],
  ['the UI clock', (step) => $.time.every(1, step, { clock: 'ui' })],
]) {
  test.case(
    `the press on Resume, read in ${clock}, does not also jump`,
    async () => {
      input.bind('jump', 'gamepad.a').bind('confirm', 'gamepad.a', { context: 'menu' });
      const { jumps } = await standingHero({ jump: 'jump', jumpBuffer: 200 });
      const [menu, pause] = [input.context('menu'), $.time.lock()];
      listen(() => {
        if (!input.pressed('confirm')) return;
        menu.release();
        pause.cancel();
      });
      await test.frames(3);
      test.pad({ button: 'a' });
      await test.ticks(10);
      test.equal([menu.active, jumps.length, input.down('jump')], [false, 0, false]);
      test.pad({ button: 'a', down: false });
      await test.ticks(1);
      test.pad({ button: 'a' });
      await test.ticks(1);
      test.equal(jumps.length, 1);
    },
    { fps: [20, 60, 240] },
  );
}

test.case(
  'the press that opens a dialogue neither advances it nor attacks',
  async () => {
    input.bind('attack', 'x').bind('talk', 'x').bind('next', 'x', { context: 'dialogue' });
    let [dialogue, lines] = [null, 0];
    $.time.onTick(() => {
      if (input.pressed('talk')) dialogue = input.context('dialogue');
      if (input.pressed('next') && ++lines === 2) dialogue.release();
    });
    const attacks = count('attack');
    await test.ticks(1);
    for (const expected of [0, 1, 2]) {
      await tap('x');
      test.equal(lines, expected);
    }
    test.equal([attacks, input.contexts()], [{ pressed: 0, released: 0 }, ['gameplay']]);
  },
  { fps: [20, 144] },
);

test.case('a modal context stops controls, and a direction that is still held comes back', async () => {
  const { hero } = await standingHero();
  const seen = count('d');
  test.key('D', 'down');
  await test.ticks(5);
  const loading = $.scope();
  input.context('loading', { scope: loading });
  await test.ticks(2);
  test.equal([hero.velocity().x, seen], [0, { pressed: 1, released: 1 }]);
  loading.close();
  await test.ticks(1);
  test.equal([hero.velocity().x > 0, seen.pressed], [true, 1]);
});

test.case('contexts consume by priority, and one that is not modal takes only its own keys', async () => {
  input.bind('fire', 'f').bind('zoom', 'f', { context: 'map' }).bind('quit', 'q', { context: 'system' });
  const [system, map] = [{ priority: 9 }, {}].map((options, index) =>
    input.context(['system', 'map'][index], { modal: false, ...options }),
  );
  const down = () => ['fire', 'zoom', 'quit', 'w'].filter((name) => input.down(name));
  test.keys(['F', 'Q', 'W']);
  await test.ticks(1);
  test.equal([down(), system.down('f'), map.down('q')], [['zoom', 'quit', 'w'], true, false]);
  input.context('menu', { priority: 5 });
  test.equal([down(), input.contexts()], [['quit'], ['system', 'menu', 'map', 'gameplay']]);
});

test.case(
  'a menu can be worked with a gamepad alone, and a held direction repeats',
  async () => {
    input.bind('confirm', ['enter', 'gamepad.a'], { context: 'menu' });
    const menu = input.context('menu');
    let [row, volume, chosen] = [0, 0, null];
    $.time.onTick(() => {
      const step = menu.navigate();
      [row, volume] = [row + step.y, volume + step.x];
      if (input.pressed('confirm')) chosen = row;
    });
    await test.ticks(1);
    await tap('gamepad.dpdown');
    input.tilt('lefty', 0.9);
    await test.ticks(20);
    test.equal(row, 2);
    await test.ticks(20);
    test.equal(row, 5);
    input.tilt('lefty', 0.1);
    for (const name of ['gamepad.dpup', 'gamepad.leftx+', 'gamepad.a']) await tap(name);
    test.equal([chosen, volume, input.navigate()], [4, 1, { x: 0, y: 0 }]);
  },
  { fps: [20, 144] },
);

test.case('an axis has a dead zone, a threshold and hysteresis', async () => {
  input.bind('go', ['d', 'gamepad.leftx+']).bind('fire', 'gamepad.righttrigger');
  const [seen, values] = [count('go'), []];
  for (const tilt of [0.15, 0.3, 0.49, 0.52, 0.45, 0.55, 0.42, 0.39]) {
    test.pad({ axis: 'leftx', value: tilt });
    await test.ticks(1);
    values.push(input.value('go'));
  }
  test.near(values, [0, 0.2, 0.49, 0.52, 0.45, 0.55, 0.42, 0.38]);
  test.equal(seen, { pressed: 1, released: 1 });
  input.tilt('righttrigger', 0.7).tilt('leftx', -1).tilt('lefty', -1);
  test.near([input.value('fire'), input.vec()], [0.7, { x: -Math.SQRT1_2, y: -Math.SQRT1_2 }]);
  test.equal(input.threshold(0.9, 0).down('fire'), false);
  test.equal(input.deadzone(0.8).value('fire'), 0);
  test.throws('E_BAD_NUMBER', () => input.deadzone(2));
});

test.case('each player reads their own pad', async () => {
  input.bind('jump', ['space', 'gamepad.a']);
  test.pad({ slot: 1, button: 0 });
  test.pad({ slot: 1, axis: 0, value: -1 });
  test.key('D', 'down');
  await test.ticks(1);
  const read = (slot) => [input.player(slot).down('jump'), input.player(slot).vec().x, input.gamepad(slot).button('a')];
  test.equal(read(0), [false, 1, false]);
  test.equal(read(1), [true, -1, true]);
  test.throws('E_BAD_NUMBER', () => input.gamepad(4));
});

test.case('prompts follow the last device, and rumble says whether it is there', async () => {
  const devices = [];
  input.bind('jump', ['space', 'gamepad.a']).on('device', ({ device }) => devices.push(device));
  test.equal([input.label('jump'), input.rumble(), input.gamepad().canRumble()], ['Space', false, false]);
  input.plug({ id: 'old', rumble: false }).plug({ id: 'new', style: 'playstation' });
  await test.ticks(1);
  input.tilt('leftx', 0.3, 1);
  test.equal(input.device(), 'keyboard');
  await tap('gamepad1.b');
  test.equal([input.label('jump'), input.label('gamepad.leftx-'), input.rumble()], ['Cross', 'Left stick ←', true]);
  await tap('gamepad0.b');
  test.equal([input.label('jump'), input.rumble({ weak: 1 })], ['A', false]);
  await tap('k');
  test.equal([input.label('jump'), devices], ['Space', ['gamepad', 'gamepad', 'keyboard']]);
});

test.case('a capture rebinds one device, ignores noise and what was held, and does not act', async () => {
  input.bind('jump', ['space', 'gamepad.a']);
  test.pad({ button: 'a' });
  await test.ticks(1);
  const capture = input.capture('jump');
  await test.ticks(1);
  const seen = count('jump');
  for (const tilt of [0.3, -0.45, 0.1]) {
    input.tilt('rightx', tilt);
    await test.ticks(2);
  }
  input.tilt('righttrigger', 0.9);
  test.equal(await capture, { status: 'bound', key: 'gamepad.righttrigger', conflicts: [] });
  await test.ticks(5);
  test.equal([input.bindings().jump, seen.pressed, input.down('jump')], [['gamepad.righttrigger', 'space'], 0, false]);
  input.tilt('righttrigger', 0).tilt('righttrigger', 1);
  await test.ticks(1);
  test.equal([seen.pressed, input.resetBindings().bindings().jump], [1, ['space', 'gamepad.a']]);
});

test.case('a capture can be cancelled, times out in a pause, and ends with its scope', async () => {
  input.bind('jump', 'space');
  const status = async (options, act) => {
    const capture = input.capture('jump', options);
    act?.(capture);
    return (await capture).status;
  };
  test.equal(await status({}, () => test.key('Escape')), 'cancelled');
  test.equal(await status({}, (capture) => capture.cancel()), 'cancelled');
  $.time.pause();
  test.equal(await status({ timeout: 200, device: 'gamepad' }, () => test.key('K')), 'timeout');
  const scope = $.scope();
  input.capture('jump', { scope });
  scope.close();
  test.equal([input.bindings(), input.contexts()], [{ jump: ['space'] }, ['gameplay']]);
  test.throws('E_UNKNOWN_NAME', () => input.capture('fly'));
});

test.case('a conflict is reported, and settled as asked', async () => {
  input.bind('jump', 'space').bind('fire', ['x', 'gamepad.x']).bind('confirm', 'x', { context: 'menu' });
  const outcomes = {
    refuse: [['space'], ['x', 'gamepad.x']],
    swap: [['X'], ['gamepad.x', 'space']],
    take: [['X'], ['gamepad.x']],
    allow: [['X'], ['x', 'gamepad.x']],
  };
  for (const [conflicts, [jump, fire]] of Object.entries(outcomes)) {
    const capture = input.resetBindings().capture('jump', { conflicts });
    await tap('x');
    test.equal(await capture, { status: conflicts === 'refuse' ? 'conflict' : 'bound', key: 'X', conflicts: ['fire'] });
    test.equal(input.bindings(), { jump, fire, confirm: ['x'] });
  }
  test.equal([input.conflicts('fire'), input.conflicts('jump', 'k')], [['jump'], []]);
});

test.case('typing in a text field triggers neither actions nor a capture', async () => {
  input.bind('jump', ['j', 'gamepad.a']);
  const [seen, field] = [count('jump'), input.captureText()];
  let [typed, submits] = ['', 0];
  $.time.onTick(() => {
    typed += input.text();
    submits += Number(field.pressed('enter'));
  });
  await test.ticks(1);
  test.text('о');
  for (const name of ['j', 'enter', 'gamepad.a']) await tap(name);
  test.equal([typed, submits, seen.pressed], ['о', 1, 1]);
  const capture = input.capture('jump');
  await tap('k');
  field.release();
  await tap('l');
  test.equal((await capture).key, 'L');
});

test.case('bindings come back from a saved store, and bad ones are skipped', () => {
  input.bind('jump', 'space').bind('fire', 'x');
  test.equal(input.loadBindings(), false);
  input.rebind('jump', ['k', 'gamepad.b']).saveBindings();
  test.check($.store.save());
  $.store.clear();
  input.resetBindings();
  test.check($.store.load() && input.loadBindings());
  test.equal(input.bindings(), { jump: ['k', 'gamepad.b'], fire: ['x'] });
  test.expectError('E_BAD_ARGUMENT');
  $.store.set('input.bindings', { jump: 7, fire: ['z'] });
  input.loadBindings();
  test.equal(input.bindings(), { jump: ['k', 'gamepad.b'], fire: ['z'] });
});

test.case('two fingers steer and jump at once, and are not the mouse', async () => {
  const { hero, jumps } = await standingHero();
  const stick = input.touchStick({ x: 0, y: 0, w: 640, h: 720 }, { radius: 50 });
  const button = input.touchButton('jump', { x: -120, y: -120, w: 100, h: 100 });
  test.touch('down', { finger: 1, x: 600, y: 500 });
  test.touch('move', { finger: 1, x: 1200, y: 500 });
  test.touch('down', { finger: 2, x: 1200, y: 650 });
  await test.ticks(2);
  test.equal([hero.velocity().x, jumps.length, input.device()], [250, 1, 'touch']);
  test.equal(stick.state(), { center: { x: 600, y: 500 }, tilt: { x: 1, y: 0 } });
  test.equal([input.mouseDown(), input.mouse()], [false, { x: 0, y: 0 }]);
  test.equal(input.touches()[1], { id: 2, x: 1200, y: 650, startX: 1200, startY: 650 });
  test.touch('move', { finger: 1, x: 1200, y: 650 });
  test.touch('up', { finger: 2 });
  await test.ticks(1);
  test.equal([input.down('jump'), button.state()], [false, null]);
  stick.remove();
  test.equal(input.vec(), { x: 0, y: 0 });
  $.window.resize(400, 300);
  await test.frames(1);
  test.touch('down', { finger: 3, x: 300, y: 200 });
  await test.ticks(1);
  test.check(input.down('jump'));
});

test.case('handlers and contexts end with their scope, however often', async () => {
  await test.frames(2);
  const before = $.diag.counts();
  let calls = 0;
  for (let n = 0; n < 100; n++) {
    const scope = $.scope();
    scope.run(() => {
      input.on('key', () => calls++).context('menu');
      input.touchButton('fire', { x: 0, y: 0, w: 9, h: 9 });
      $.window.on('blur', () => calls++);
    });
    scope.close();
  }
  test.key('A');
  test.focus(false);
  await test.frames(2);
  test.equal([calls, input.contexts(), $.diag.counts()], [0, ['gameplay'], before]);
});

test.case('with no window, $.window resizes the picture and remembers the rest', async () => {
  const { window } = $;
  const heard = [];
  for (const name of ['resize', 'focus', 'blur', 'show', 'hide', 'fullscreen']) {
    window.on(name, ({ w }) => heard.push(`${name} ${w}`));
  }
  window.resize(640).toggleFullscreen().cursor('hand').vsync(false).resizable(false).mouseLock(true).move(3, 4);
  test.equal(
    [window.pixels(), window.cursor(), window.vsync(), window.resizable(), window.mouseLock(), window.position()],
    [{ w: 640, h: 360 }, 'hand', false, false, true, { x: 3, y: 4 }],
  );
  window.minimize();
  await test.frames(1);
  const state = { w: 640, h: 360, pixel_w: 640, pixel_h: 360, focused: false, visible: false, fullscreen: true };
  test.equal(window.state(), state);
  window.restore();
  await test.frames(1);
  test.equal(heard, ['resize 640', 'fullscreen 640', 'hide 640', 'blur 640', 'show 640', 'focus 640']);
  test.throws('E_BAD_NUMBER', () => window.resize(0, 10));
  test.throws('E_BAD_ARGUMENT', () => window.cursor('arrow'));
});
