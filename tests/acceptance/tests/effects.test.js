const { case: test, check, equal, near, ticks, frames, until, throws, pixels } = $.test;

const all = (emitter) => Array.from({ length: emitter.count() }, (_, index) => emitter.particleAt(index));
/** The number of births on each of the next ticks, of particles that outlive them. */
async function births(emitter, nTicks) {
  const counts = [];
  for (let tick = 0, before = emitter.count(); tick < nTicks; tick++, before = emitter.count()) {
    await ticks(1);
    counts.push(emitter.count() - before);
  }
  return counts;
}
const SMALL = { size: [200, 200] };
const brightness = async (x, y) => (await pixels([[100 + x, 100 + y]]))[0][0];

const BLAST = {
  duration: 0.25,
  layers: [
    { use: 'particles.burst', params: { preset: 'explosion' } },
    { use: 'fx.impact' },
    { use: 'fx.flash' },
    { use: 'fx.lightning', params: { to: [40, 0] } },
    {
      use: 'fx.ribbon',
      params: {
        points: [
          [0, 0],
          [9, 9],
        ],
      },
    },
    { use: 'fx.trail' },
    { use: 'light.emitter' },
    { at: 0.1, use: 'particles.emitter', params: { lifetime: 100, amount: 6 } },
  ],
};

test('hundreds of hits in a row leave a bounded number of nodes and effects', async () => {
  $.vfx.define('blast', BLAST);
  const target = $('<rect>');
  let most = 0;
  for (let hit = 0; hit < 400; hit++) {
    $.vfx.play('blast', { follow: target });
    $.particles.emit('sparks', hit, 0);
    $.hits.play({ preset: 'light', hitStop: 0 }, target);
    await ticks(1);
    most = Math.max(most, $.world.count());
  }
  check(most > 20 && most < 40, `at most ${most} nodes at once`);
  await ticks(60);
  equal([$.world.count(), $.particles.count(), $.fx.stats().total], [1 + 3, 0, 0]);
});

test('pause and hit-stop hold only what runs on their clock', async () => {
  const clocks = ['simulation', 'presentation', 'ui'];
  const emitters = clocks.map((clock) => $('<particles>', { clock, emitting: false, lifetime: 9000 }).burst(1));
  const run = async (hold) => {
    const rings = clocks.map((clock) => $.fx.shockwave(0, 0, { clock, ms: 100 }));
    const before = emitters.map((emitter) => emitter.particleAt(0).age);
    await frames(12);
    hold.cancel();
    const aged = emitters.map((emitter, index) => Math.round((emitter.particleAt(0).age - before[index]) * 60));
    return [aged, rings.map((ring) => ring.isActive())];
  };
  equal(await run($.fx.hitStop(1000)), [
    [0, 12, 12],
    [true, false, false],
  ]);
  equal(await run($.time.lock({ presentation: true })), [
    [0, 0, 12],
    [true, true, false],
  ]);
  near((await run($.fx.hitStop(1000, 0.5)))[0], [6, 12, 12], 1);
});

test('a restart keeps nothing of the run before', async () => {
  const emitter = $('<particles>', {
    preset: 'portal',
    cycle: 300,
    randomness: 1,
    bursts: [{ at: 100, count: 9 }],
    on_death: { amount: 1 },
  });
  const run = async () => {
    await ticks(50);
    return [all(emitter), $.particles.count()];
  };
  const first = await run();
  emitter.burst(7, { seed: 3 }).restart();
  equal($.particles.count(), 0);
  equal(await run(), first);
});

/** A fight that shows every hit, and what came of it. */
async function fight() {
  $.random.seed(7);
  const [scope, log] = [$.scope(), []];
  const start = $.time.tick();
  scope.run(() => {
    $('<particles>', { preset: 'fire', amount: 500 });
    const foe = $('<rect>', { hp: 400, maxHp: 400 }).on('death', () => log.push(`died at ${$.time.tick() - start}`));
    $.time.everyTicks(3, () => {
      foe.damage($.random.int(10, 40));
      $.vfx.play('blast', { at: foe });
      $.hits.play('heavy', foe);
      log.push(foe.hp(), $.random.next());
    });
  });
  await ticks(90);
  scope.close();
  const nParticles = $.particles.count();
  await ticks(60);
  return { log, nParticles };
}

test('a small budget and reduced settings change nothing in a fight', async () => {
  $.vfx.define('blast', BLAST);
  const full = await fight();
  $.particles.budget(20);
  $.fx.comfort({ flash: 0, shake: 0 });
  const reduced = await fight();
  check(
    full.log.some((line) => /died/.test(line)) && full.nParticles > 100 && reduced.nParticles <= 20,
    'the runs differ',
  );
  equal(reduced.log, full.log);
});

test('over the budget, streams thin out alike and leave room for bursts', async () => {
  $.particles.budget(400);
  const streams = [0, 1, 2].map(() =>
    $('<particles>', { amount: 1000, lifetime: [200, 600], on_death: { amount: 0 } }),
  );
  await ticks(120);
  equal($.particles.count(), 300);
  near(
    streams.map((stream) => stream.count()),
    [100, 100, 100],
    20,
  );
  equal([$('<particles>', { emitting: false }).burst(200).count(), $.particles.budget()], [100, 400]);
});

test(
  'reduced flashes dim the picture and leave the state alone',
  async () => {
    $.gfx.color('black');
    $.time.pause();
    const box = $('<rect>', { color: 'black' });
    const shown = async (show, flash) => {
      await frames(80);
      show();
      const hash = $.test.hash();
      $.fx.comfort({ flash });
      equal($.test.hash(), hash);
      return brightness(0, 0);
    };
    for (const show of [
      () => $.fx.flash('white', 1000),
      () => box.flash('white', 1000),
      () => $.hits.play({ flash: 'white', flashMs: 1000 }, box),
      () => $.fx.pulse(0, 0, { ms: 1000, clock: 'ui', color: '#ffffff80' }),
    ]) {
      const [full, reduced, off] = [await shown(show, 1), await shown(show, 0.25), await shown(show, 0)];
      check(full > 150 && reduced > 20 && reduced < full * 0.35 && off === 0, `${show}: ${full}, ${reduced}, ${off}`);
    }
  },
  SMALL,
);

test(
  'the light of a layered effect is a flash too',
  async () => {
    $.gfx.color('black');
    $.vfx.define('glare', { layers: [{ use: 'light.emitter', params: { ms: 9000, color: 'white', punch: true } }] });
    $.vfx.play('glare');
    const full = await brightness(0, 0);
    $.fx.comfort({ flash: 0 });
    equal([full > 100, await brightness(0, 0), $('light').attr('intensity') > 0.9], [true, 0, true]);
  },
  SMALL,
);

test(
  'a trimmed frame keeps its place within a particle',
  async () => {
    $.gfx.color('black');
    const corner = {
      frame: { x: 0, y: 0, w: 4, h: 4 },
      trimmed: true,
      spriteSourceSize: { x: 4, y: 4, w: 4, h: 4 },
      sourceSize: { w: 8, h: 8 },
    };
    const sheet = $.atlas.load('bits', { src: 'clips/sheet.png', data: { frames: { corner } } });
    $('<particles>', { texture: sheet.frame('corner'), size: 80, speed: 0, emitting: false }).burst(1);
    const [inside, outside] = await pixels([
      [120, 120],
      [90, 90],
    ]);
    equal([Math.max(...inside.slice(0, 3)) > 0, outside], [true, [0, 0, 0, 255]]);
  },
  SMALL,
);

test(
  'reduced shakes hold nodes and the camera still',
  async () => {
    $.gfx.color('black');
    const box = $('<rect>', { w: 4, h: 4 }).shake(60, 9000);
    const timesSeen = async () => {
      let count = 0;
      for (let frame = 0; frame < 6; frame++) count += (await brightness(0, 0)) > 0;
      return count;
    };
    check((await timesSeen()) < 2, 'it shakes');
    $.fx.comfort({ shake: 0 }).impact(500, 0, { shake: 60, shakeMs: 9000 });
    equal(
      [await timesSeen(), box.pos(), $.camera.shakeStrength(), $.fx.comfort()],
      [6, { x: 0, y: 0 }, 0, { flash: 1, shake: 0 }],
    );
  },
  SMALL,
);

test(
  'a seeded preset repeats at any frame rate, with gravity upwards and a moving emitter',
  async () => {
    const look = {
      preset: 'embers',
      seed: 5,
      gravity: -300,
      radial_accel: [10, 90],
      cycle: 400,
      randomness: 0.7,
      speed_scale: 1.5,
    };
    const [first, second] = [0, 1].map(() => $('<particles>', { ...look, global: true }));
    $('<particles>', { ...look, clock: 'ui' });
    $.fx.trail(first);
    $.fx.attractor(second, { life: 5000 });
    $.time.onTick(() => $('particles').move(3, 0));
    await ticks(80);
    equal(all(first), all(second));
    check(all(first).length > 50 && all(first)[0].y < -20, 'they rise');
    return $.test.hash();
  },
  { fps: [30, 60, 144], workers: [1, 3] },
);

test('births follow the cycle, its explosiveness and its randomness', async () => {
  const of = (options, nTicks) => births($('<particles>', { lifetime: 9000, ...options }), nTicks);
  equal(await of({ amount: 3, cycle: 100 }, 8), [1, 0, 1, 0, 1, 0, 1, 0]);
  equal(await of({ amount: 6, cycle: 100, explosiveness: 0.5 }, 8), [2, 2, 2, 0, 0, 0, 2, 2]);
  equal(await of({ amount: 6, cycle: 100, explosiveness: 1 }, 8), [6, 0, 0, 0, 0, 0, 6, 0]);
  equal(await of({ amount: 6, cycle: 100, explosiveness: 0.5, one_shot: true }, 8), [2, 2, 2, 0, 0, 0, 0, 0]);
  equal(
    await of(
      {
        rate: 0,
        cycle: 100,
        bursts: [
          { at: 0, count: 1 },
          { at: 50, count: 4 },
        ],
      },
      10,
    ),
    [1, 0, 0, 4, 0, 0, 1, 0, 0, 4],
  );
  equal(await of({ amount: 2, one_shot: true, bursts: [{ at: 50, count: 4 }] }, 5), [2, 0, 0, 4, 0]);
  equal(await of({ rate: 60, duration: 50 }, 5), [1, 1, 1, 0, 0]);

  const uneven = await of({ amount: 10, cycle: 1000, randomness: 1 }, 120);
  const turns = Array.from({ length: 20 }, (_, turn) => uneven.slice(6 * turn, 6 * turn + 6));
  check(
    turns.every((turn) => turn.reduce((a, b) => a + b) === 1),
    'each turn has one birth',
  );
  check(new Set(turns.map((turn) => turn.indexOf(1))).size >= 4, 'at any time within it');
});

test('speed_scale changes one emitter and not the game', async () => {
  const [usual, double, frozen] = [1, 2, 0].map((speed_scale) =>
    $('<particles>', { speed_scale, rate: 30, burst: 0 }).burst(1),
  );
  await ticks(20);
  near(
    [usual, double, frozen].map((emitter) => [emitter.particleAt(0).x, emitter.count()]),
    [
      [100 / 3, 11],
      [200 / 3, 21],
      [0, 1],
    ],
    0.01,
  );
});

test('radial and tangential acceleration are about their own emitter, wherever it goes', async () => {
  const ring = { speed: 0, emitting: false, emit_zone: { shape: 'circle', radius: 100, inner: 100 } };
  const parent = $('<rect>', { x: 500 });
  const out = $('<particles>', { ...ring, parent, radial_accel: 60 })
    .localAt(0, 0)
    .burst(20);
  const around = $('<particles>', { ...ring, x: -300, global: true, tangential_accel: 60 }).burst(20);
  parent.tween({ y: 900 }, 100);
  await ticks(6);
  for (const [emitter, expected] of [
    [out, [6, 0]],
    [around, [0, 6]],
  ]) {
    for (const { x, y, vx, vy } of all(emitter)) {
      const [dx, dy] = [(x - emitter.x) / 100, (y - emitter.y) / 100];
      near([vx * dx + vy * dy, vy * dx - vx * dy], expected, 0.1);
    }
  }
});

test('an attractor pulls local and global particles alike, within its radius', async () => {
  const still = { speed: 0, emitting: false, x: 100, y: 50 };
  const [global, local, deaf, far] = [{ global: true }, {}, { fields: false }, { x: 500 }].map((options) =>
    $('<particles>', { ...still, ...options }),
  );
  local.angle(1).scale(-2, 3);
  $('particles').burst(1);
  const field = $.fx.attractor(900, 0, { radius: 200, swirl: 0.5, strength: 1 }).move(200, 50).set({ strength: 120 });
  await ticks(1);
  near(
    [global, local, deaf, far].map((emitter) => [emitter.particleAt(0).vx, emitter.particleAt(0).vy]),
    [
      [1, -0.5],
      [1, -0.5],
      [0, 0],
      [0, 0],
    ],
    0.001,
  );
  field.stop();
  await ticks(5);
  near(global.particleAt(0).vx, 1, 0.001);
});

test(
  'hues and palettes vary from one particle to the next',
  async () => {
    const colorsOf = async (options) => {
      const emitter = $('<particles>', {
        emitting: false,
        speed: 0,
        size: 8,
        shape: 'square',
        emit_zone: { shape: 'rect', w: 180, h: 180 },
        ...options,
      }).burst(200);
      const seen = await pixels(all(emitter).map(({ x, y }) => [Math.floor(x + 100), Math.floor(y + 100)]));
      emitter.remove();
      return [...new Set(seen.map((color) => color.slice(0, 3).join()))].sort();
    };
    equal(await colorsOf({ palette: ['#f00', '#0ff'], color: '#ffff00' }), ['0,255,0', '255,0,0']);
    const hues = await colorsOf({ color: '#f00', hue_variation: 60 });
    equal([hues.length, ['255,0,0', '255,255,0', '255,0,255'].every((hue) => hues.includes(hue))], [15, true]);
  },
  SMALL,
);

test(
  'stretch draws a particle along its motion',
  async () => {
    $.gfx.color('black');
    $('<particles>', {
      emitting: false,
      speed_scale: 0,
      direction: 45,
      speed: 1000,
      stretch: 100,
      size: 6,
      shape: 'square',
    }).burst(1);
    equal(
      [await brightness(30, 30), await brightness(-30, -30), await brightness(45, 45), await brightness(10, -10)],
      [255, 255, 0, 0],
    );
  },
  SMALL,
);

test('an emitter says when it has finished, and its policy decides what a removed parent does', async () => {
  const heard = [];
  const look = { lifetime: 100, rate: 60 };
  const blast = $('<particles>', { ...look, one_shot: true, auto_remove: true }).on('finished', () =>
    heard.push($.time.tick()),
  );
  const parent = $('<rect>', { x: 70 });
  const [cancelled, finishing] = ['cancel', 'finish'].map((orphan) =>
    $('<particles>', { ...look, parent, orphan }).localAt(5, 0),
  );
  await ticks(10);
  equal([heard, blast.exists()], [[7], false]);
  parent.remove();
  equal([cancelled.exists(), finishing.x, finishing.count(), finishing.isEmitting()], [false, 75, 6, false]);
  await ticks(7);
  equal([$.world.count(), $.particles.count()], [0, 0]);
});

test(
  'a trail is drawn where its node has been, is bounded, and fades when the node goes',
  async () => {
    $.gfx.color('black');
    const node = $('<rect>', { x: -90, visible: false });
    const trail = $.fx.trail(node, { ms: 1000, offset: [0, 40], color: 'white' });
    $.fx.trail(node, { orphan: 'cancel', ms: 1e6, alpha: 0 });
    $.time.onTick(() => node.move(6, 0), { node });
    await ticks(25);
    const [head, tail, aside] = [await brightness(50, 40), await brightness(-80, 43), await brightness(50, 60)];
    check(head === 255 && tail > 0 && tail < 130 && aside === 0, `${head}, ${tail}, ${aside}`);
    await ticks(200);
    near($.fx.stats().points, 128 + 62, 1);
    node.remove();
    await ticks(2);
    equal([$.fx.stats().trails, trail.isActive()], [1, false]);
    await ticks(62);
    equal($.fx.stats().total, 0);
  },
  SMALL,
);

test('a trail can follow a function, which ends it', async () => {
  const trail = $.fx.trail(() => ($.time.tick() < 10 ? [$.time.tick() * 5, 0] : null), { ms: 500 });
  await ticks(9);
  equal([trail.isActive(), $.fx.stats().points], [true, 10]);
  await until(() => $.fx.stats().total === 0, 40);
  equal($.diag.counts().timers, 0);
});

test(
  'trails and emitters ride on sockets, under a flip',
  async () => {
    $.gfx.color('black');
    const box = { x: 0, y: 0, w: 8, h: 8 };
    const frames = { rest: box, up: { ...box, sockets: { tip: [7, 1] } }, down: { ...box, sockets: { tip: [7, 7] } } };
    const sheet = $.atlas.load('knight', { src: 'clips/sheet.png', data: { frames } });
    const knight = $('<sprite>', { visible: false }).sprite(sheet.frame('rest')).size(160, 160).flip(true);
    const sparks = $('<particles>', { parent: knight, socket: 'tip', speed: 0, global: true, emitting: false });
    $.fx.trail(knight, { socket: 'tip', color: 'white', ms: 1000 });
    await ticks(3);
    equal($.fx.stats().points, 0);
    for (const frame of ['up', 'down']) {
      knight.sprite(sheet.frame(frame));
      await ticks(1);
    }
    near(sparks.burst(1).particleAt(0), { x: -60, y: 60 }, 0.01);
    equal([await brightness(-60, 0), await brightness(60, 0)], [255, 0]);
  },
  SMALL,
);

test('effects end with their scope and their scene, and the oldest gives way at the limit', async () => {
  const scope = $.scope();
  const [owned, free] = [$.fx.pulse(0, 0, { scope, ms: 9000 }), $.fx.trail($('<rect>', { class: 'scene-persistent' }))];
  scope.close();
  await ticks(1);
  equal([owned.isActive(), free.isActive()], [false, true]);
  const rings = Array.from({ length: 2050 }, () => $.fx.shockwave(0, 0, { ms: 9000 }));
  equal(
    [free, ...rings.slice(2, 4)].map((handle) => handle.isActive()),
    [true, false, true],
  );
  for (let index = 0; index < 40; index++) $.fx.attractor(0, 0);
  const { total, attractors, dropped } = $.fx.stats();
  equal([total, attractors, dropped], [2048, 32, 43]);
  await $.scene.add('next', () => {}).loadAsync('next', { transition: 'none' });
  equal($.fx.stats().total, 0);
});

test('a layered effect keeps its times, rate and seed, and can be stopped', async () => {
  $.vfx.define('two', {
    duration: 0.5,
    seed: 4,
    layers: [
      { at: 0.2, use: 'fx.pulse', params: { ms: 9000 } },
      { use: 'particles.burst', params: { spread: 360, count: 3, lifetime: 100 } },
    ],
  });
  const shot = () => all($('particles').last()).map(({ x, y, vx, vy }) => [x, y, vx, vy]);
  const flow = $.vfx.play('two', { at: [5, 6] });
  const first = shot();
  await until(() => $.fx.stats().pulses === 1);
  equal($.time.tick(), 12);
  await flow;
  equal($.time.tick(), 30);
  const fast = $.vfx.play('two', { at: [5, 6], rate: 2 });
  equal(shot(), first);
  await ticks(7);
  equal($.fx.stats().pulses, 2);
  fast.stop();
  equal([$.fx.stats().pulses, fast.state, first.length], [1, 'cancelled', 3]);
});

test('a layered effect finishes where its node was, or is cancelled with it', async () => {
  $.vfx.define('late', { layers: [{ at: 0.1, use: 'particles.burst', params: { speed: 0, count: 1 } }] });
  const node = $('<rect>');
  const flows = ['finish', 'cancel'].map((orphan) => $.vfx.play('late', { follow: node, orphan }));
  node.at(30, 40).remove();
  await flows[0];
  equal([flows[1].state, all($('particles')).map(({ x, y }) => [x, y])], ['cancelled', [[30, 40]]]);
});

test('a game can define presets', async () => {
  $.particles.define('blue fire', { preset: 'fire', color: 'blue', blend: 'add' });
  const emitter = $('<particles>', { preset: 'blue fire' });
  equal([emitter.params().amount, emitter.params().color, emitter.blend()], [32, 'blue', 'add']);
  equal($('<particles>', { preset: 'blue fire', blend: 'alpha' }).blend(), 'alpha');
  throws('E_BAD_NUMBER', () => $.particles.define('bad', { size: -1 }));
});

test('bad arguments are refused, and start nothing', async () => {
  throws('E_BAD_NUMBER', () => $.fx.shockwave(0, Number.NaN));
  throws('E_BAD_NUMBER', () => $.fx.pulse(0, 0, { radius: -1 }));
  throws('E_BAD_ARGUMENT', () => $.fx.pulse(0, 0, 5));
  throws('E_MISSING_TARGET', () => $.fx.trail('#nobody'));
  throws('E_MISSING_TARGET', () => $.fx.lightning([0, 0]));
  throws('E_BAD_ARGUMENT', () => $.fx.ribbon(5));
  throws('E_UNKNOWN_NAME', () => $.fx.flash('red', { clock: 'wall' }));
  throws('E_BAD_ARGUMENT', () => $.fx.comfort({ flashes: 0 }));
  throws('E_UNKNOWN_NAME', () => $.vfx.play('nothing'));
  throws('E_UNKNOWN_NAME', () => $.vfx.define('bad', { layers: [{ use: 'fx.teapot' }] }));
  throws('E_BAD_NUMBER', () => $.vfx.define('bad', { layers: [{ use: 'particles.burst', params: { lifetime: -1 } }] }));
  throws('E_UNKNOWN_NAME', () => $('<particles>', { shape: 'star' }));
  throws('E_LIMIT', () => $('<particles>', { palette: Array(17).fill('red') }));
  equal([$.fx.stats().total, $.vfx.has('bad'), $.world.count()], [0, false, 0]);
});

test('extreme effects draw without a fault', async () => {
  for (const n of [0, 1e-30, 1e9]) {
    const options = {
      ms: n,
      width: n,
      radius: n,
      jitter: n,
      segments: n,
      branches: n,
      minStep: n,
      strength: -n,
      swirl: n,
    };
    for (const name of ['shockwave', 'pulse', 'attractor']) $.fx[name](0, 0, options);
    $.fx.lightning([0, 0], [n, 0], options);
    $.fx.trail([n, n], options);
    for (const len of [0, 1, 2, 128])
      $.fx.ribbon(
        Array.from({ length: len }, (_, index) => [(index % 2) * n, 0]),
        options,
      );
    $('<particles>', {
      cycle: n,
      speed_scale: n,
      turbulence: n,
      radial_accel: -n,
      stretch: n,
      randomness: n,
      bursts: [{ at: n, count: n }],
    });
  }
  await frames(10);
  check($.fx.stats().total >= 9 && $.particles.count() <= 3 * 256, 'the long ones last');
});

test('a layered effect plays a bank where it is', async () => {
  $.sound.defineBank('hum', ['sounds/low']);
  $.vfx.define('alarm', { layers: [{ use: 'sound.playBank', params: { name: 'hum' } }] });
  $.vfx.play('alarm', { at: [-400, 0] });
  const heard = await $.test.hear(100);
  $.test.check(heard.rms('left') > 0.02 && heard.peak('right') === 0);
});
