// What a case may rely on.

const { test } = $;

test.case(
  'a case starts before the first tick, and ticks end between two ticks at any frame rate',
  async () => {
    test.equal($.time.tick(), 0);
    const box = $('<rect>');
    $.time.onTick(() => box.move($.input.down('right') ? 1 : 0, 0));
    await test.ticks(3);
    test.key('Right', 'down');
    await test.ticks(7);
    test.key('Right', 'up');
    await test.ticks(5);
    test.equal([$.time.tick(), box.x], [15, 7]);
    return test.hash();
  },
  { fps: [20, 60, 144], workers: [1, 3] },
);

test.case(
  'a tap is down for exactly one tick',
  async () => {
    const seen = [];
    $.time.onTick((tick) => {
      for (const edge of ['pressed', 'down', 'released']) if ($.input[edge]('space')) seen.push(`${tick} ${edge}`);
    });
    await test.ticks(2);
    test.key('Space');
    await test.ticks(4);
    test.equal(seen, ['3 pressed', '3 down', '4 released']);
  },
  { fps: [20, 60, 240] },
);

test.case('frames pass in a pause, and ticks wait for its end', async () => {
  await test.frames(2);
  test.equal([$.time.frame(), $.time.tick()], [2, 2]);
  $.time.pause();
  const waited = test.ticks(1).then(() => $.time.frame());
  await test.frames(5);
  test.equal([$.time.frame(), $.time.tick()], [7, 2]);
  $.time.resume();
  test.equal(await waited, 8);
});

test.case('until gives the value on the tick that makes it true', async () => {
  let found = null;
  $.time.afterTicks(9, () => {
    found = 'key';
  });
  test.equal([await test.until(() => found), $.time.tick()], ['key', 9]);
  await test.throws('E_TEST', () => test.until(() => false, 4));
  test.equal($.time.tick(), 13);
});

test.case('keys replaces what is held, and losing the focus lets go', async () => {
  const held = () => ['a', 'b', 'left'].filter((name) => $.input.down(name));
  test.keys(['A', 'Left']);
  await test.ticks(1);
  test.equal(held(), ['a', 'left']);
  test.keys(['ArrowLeft', 'B']);
  await test.ticks(1);
  test.equal(held(), ['b', 'left']);
  test.focus(false);
  await test.ticks(1);
  test.equal(held(), []);
});

test.case('the mouse, the wheel and text reach the next frame only', async () => {
  const seen = [];
  $.update(() => seen.push([$.input.mouse(), $.input.pressed('mouse.right'), $.input.wheel().y, $.input.text()]));
  test.mouseMove(30, 40);
  test.mouse(3);
  test.wheel(-2);
  test.text('héй');
  await test.frames(2);
  const at = { x: 30, y: 40 };
  test.equal(seen, [
    [at, true, -2, 'héй'],
    [at, false, 0, ''],
  ]);
});

test.case('a virtual pad takes its slot, and gets it back after it was unplugged', async () => {
  const read = () => [0, 2].map($.input.gamepad).map((pad) => [pad.connected(), pad.down('b'), pad.axis('lefty')]);
  const absent = [false, false, 0];
  test.pad({ slot: 2, connected: true });
  test.pad({ slot: 2, button: 'b' });
  test.pad({ slot: 2, axis: 1, value: -1 });
  await test.ticks(1);
  test.equal(read(), [absent, [true, true, -1]]);
  test.pad({ slot: 2, connected: false });
  await test.ticks(1);
  test.equal(read(), [absent, absent]);
  test.pad({ slot: 2, connected: true });
  await test.ticks(1);
  test.equal(read(), [absent, [true, false, 0]]);
});

test.case('waits outlast a scene switch, a closing scope and cancelAll', async () => {
  const scope = $.scope();
  const waits = scope.run(() => [test.ticks(5), test.frames(6), test.until(() => $.time.tick() === 7)]);
  scope.close();
  $.time.cancelAll();
  $.scene.add('next', {});
  $.scene.load('next', { transition: 'none' });
  await Promise.all(waits);
  test.equal([$.scene.current(), $.time.tick()], ['next', 7]);
});

test.case('wrong input and wrong waits throw', () => {
  test.throws('E_UNKNOWN_NAME', () => test.key('Nope'));
  test.throws('E_BAD_ARGUMENT', () => test.key('A', 'press'));
  test.throws('E_BAD_ARGUMENT', () => test.mouse(4));
  test.throws('E_BAD_NUMBER', () => test.mouseMove(Number.NaN, 0));
  for (const n of [-1, 1.5, Number.NaN, '3']) test.throws('E_BAD_NUMBER', () => test.ticks(n));
});

test.case('an expected error does not fail the case', async () => {
  test.expectError('E_BAD_NUMBER');
  $.time.afterTicks(1, () => $('<rect>').at(Number.NaN, 0));
  await test.ticks(2);
});

test.case('heap counts what is held, and not cycles that were dropped', () => {
  const before = test.heap();
  let kept = Array.from({ length: 20000 }, () => ({ self: null }));
  for (const item of kept) item.self = item;
  test.check(test.heap() > before + 500000);
  kept = null;
  test.near(test.heap(), before, 20000);
});

test.case('expect looks at nodes', () => {
  $('<rect>', { id: 'crate', x: 10, y: 20, hp: 3, loot: ['gem'] });
  $.expect('#crate').exists();
  $.expect('#barrel').empty();
  $.expect('rect').count(1);
  $.expect('#crate').hp(3);
  $.expect('#crate').prop('loot', ['gem']);
  $.expect('#crate').positionNear(10.4, 20);
  test.equal(test.results().total, 6);
});

test.case('expect reads the state of either kind of machine, or the attribute', () => {
  $.expect($('<rect>').stateMachine({ initial: 'idle', states: { idle: {} } })).state('idle');
  const door = $('<rect>');
  $.state.create({ node: door, initial: 'shut', states: { shut: {} } });
  $.expect(door).state('shut');
  $.expect($('<rect>', { state: 'lit' })).state('lit');
});

test.case(
  'pixels shows the frame after a change',
  async () => {
    $.world.color('#0000ff');
    const box = $('<rect>').color('#ff0000').at($.camera.screenToWorld(8, 8)).size(8);
    const points = [
      [8, 8],
      [30, 8],
    ];
    test.equal((await test.pixels(points)).join(' '), '255,0,0,255 0,0,255,255');
    box.color('#00ff00');
    test.equal((await test.pixels(points))[0], [0, 255, 0, 255]);
  },
  { size: [32, 16] },
);
