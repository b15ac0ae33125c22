// The character controller. Tiles are 16 px, and the hero is 12×24.

const { ticks, key, keys, check, equal, near, throws } = $.test;

/** `#` is solid and `-` is one-way. The top-left corner is at the origin. @param {string[]} rows */
function level(rows) {
  for (const [y, row] of rows.entries()) {
    for (const [x, symbol] of [...row].entries()) {
      if (symbol !== ' ') $('<wall>', { x: 16 * x + 8, y: 16 * y + 8, w: 16, h: 16 }).oneWay(symbol === '-');
    }
  }
}

/** @param {number} left @param {number} top @param {number} w */
const block = (left, top, w, h = 16) => $('<wall>', { x: left + w / 2, y: top + h / 2, w, h });

/** It rises to the right from the origin, over a floor. @param {number} degrees */
function ramp(degrees) {
  const [x, y] = [600 * Math.cos($.math.rad(degrees)), -600 * Math.sin($.math.rad(degrees))];
  $('<wall>').shape('polygon', [0, 0, x, y, x, 0]);
  block(-2000, 0, 4000);
}

/** With its feet at the point. @param {number} x @param {number} y @param {ControlOptions} [controls] */
const spawn = (x, y, controls = {}) => $('<player>', { x, y: y - 12, w: 12, h: 24, speed: 180, controls });

/** @param {Wrapper} hero */
const state = (hero) => /** @type {ControllerState} */ (hero.controller());

/** @param {Wrapper} node @param {string} name @returns {any[]} */
function heard(node, name) {
  /** @type {any[]} */
  const all = [];
  node.on(name, ({ data }) => all.push(data));
  return all;
}

/** Whether something is true after each of some ticks. @param {number} count @param {(index: number) => unknown} test */
async function always(count, test) {
  let holds = true;
  for (let index = 0; index < count; index++) {
    await ticks(1);
    holds = Boolean(test(index)) && holds;
  }
  return holds;
}

/** The least y that a node reaches in some ticks. @param {Wrapper} node @param {number} count */
async function peak(node, count) {
  let least = node.y;
  await always(count, () => (least = Math.min(least, node.y)));
  return least;
}

$.test.case('a run over 200 tiles keeps its speed and its floor, each way', async () => {
  level(['#'.repeat(200)]);
  const hero = spawn(100, 0);
  await ticks(2);
  const landings = heard(hero, 'land');
  for (const [name, x] of /** @type {const} */ ([
    ['right', 3100],
    ['left', 100],
  ])) {
    keys([name]);
    check(await always(1000, () => state(hero).onFloor && !state(hero).onWall), name);
    near(hero.x, x, 0.1);
  }
  equal(landings, []);
});

$.test.case('a fall along a wall of 50 tiles never snags or lands', async () => {
  level(Array(50).fill('#'));
  const [hero, free] = [spawn(-6, 24), spawn(-100, 24, { input: false })];
  const landings = heard(hero, 'land');
  keys(['right']);
  check(await always(50, () => !state(hero).onFloor && state(hero).onWall === 1 && Math.abs(hero.y - free.y) < 0.01));
  equal([landings, hero.y > 700], [[], true]);
});

$.test.case('a rider keeps its place on a platform that goes to and fro', async () => {
  const platform = block(-48, 0, 96).body('kinematic');
  const hero = spawn(10, 0);
  await ticks(2);
  for (let leg = 0; leg < 10; leg++) {
    platform.velocity(leg % 2 ? -90 : 90, leg % 2 ? -120 : 120);
    const isInPlace = () => Math.hypot(hero.x - platform.x - 10, hero.y - platform.y + 20) < 0.1;
    check(await always(60, () => state(hero).onFloor && isInPlace()), `leg ${leg}`);
  }
  near(hero.ground(), { vx: -90, vy: -120 });
});

$.test.case('a slope holds an idle hero', async () => {
  ramp(30);
  const hero = spawn(200, -125, { maxSlope: 50 });
  await ticks(30);
  const start = hero.pos();
  await ticks(600);
  near(hero.pos(), start, 0.01);
  near(hero.attr('on_slope'), Math.PI / 6);
});

$.test.case('a run down a slope of 45° stays on it', async () => {
  ramp(45);
  const hero = spawn(400, -410, { maxSlope: 50 }).speed(240);
  await ticks(30);
  keys(['left']);
  check(await always(120, () => state(hero).onFloor));
  near(hero.pos(), { x: -80, y: -12 }, 0.1);
});

$.test.case('a steep slope is neither climbed, stepped up nor clung to', async () => {
  ramp(70);
  const hero = spawn(-30, 0, { maxSlope: 50, stepHeight: 8 });
  keys(['right']);
  await ticks(20);
  check(await always(100, () => state(hero).onFloor && Math.hypot(hero.x + 6, hero.y + 12) < 0.02));
  hero.at(30, -120);
  await ticks(90);
  near(hero.pos(), { x: -6, y: -12 }, 0.02);
});

$.test.case('a hero that is wedged between steep slopes can jump out', async () => {
  for (const side of [-1, 1]) $('<wall>').shape('polygon', [0, 0, 30 * side, -90, 30 * side, 0]);
  const hero = spawn(2, -60, { maxSlope: 50 });
  await ticks(60);
  const y = hero.y;
  check(await always(30, () => state(hero).onFloor && hero.y === y));
  key('space', 'down');
  check((await peak(hero, 30)) < y - 90);
});

for (const [where, x] of /** @type {const} */ ([
  ['with 1 px of its feet on a ledge', 11],
  ['over a seam', 32],
])) {
  $.test.case(`200 jumps on one-way tiles land 200 times ${where}`, async () => {
    level([' ---']);
    const hero = spawn(x, 0, { jumpForce: 300 });
    await ticks(2);
    const landings = heard(hero, 'land');
    for (let jump = 0; jump < 200; jump++) {
      key('space', 'tap');
      await ticks(22);
    }
    equal([landings.length, hero.pos()], [200, { x, y: -12 }]);
  });
}

$.test.case('one-way tiles let a hero in from the side and from below', async () => {
  level(['    ---', '', '', '    ---', '#########']);
  const hero = spawn(20, 64);
  keys(['right']);
  await ticks(20);
  equal(hero.pos(), { x: 80, y: 52 });
  keys(['space']);
  check(await always(18, () => !state(hero).onFloor && !state(hero).onCeiling));
  await ticks(30);
  equal(hero.pos(), { x: 80, y: -12 });
});

$.test.case('the edge of a platform holds any part of the feet, and coyote time follows it', async () => {
  block(-100, 0, 100);
  const [hero, late] = [spawn(5.5, 0, { coyote: 100 }), spawn(5.5, 0, { coyote: 50 })];
  $('player').attr('group', -1);
  const [jumps, lateJumps] = [heard(hero, 'jump'), heard(late, 'jump')];
  check(await always(60, () => state(hero).onFloor && hero.attr('on_ground')));
  keys(['right']);
  await ticks(5);
  check(!state(hero).onFloor);
  key('space', 'tap');
  await ticks(1);
  equal([jumps, lateJumps], [[{ force: 640, air: false }], []]);
});

$.test.case('a spring grants no coyote jump', async () => {
  block(-100, 0, 200);
  const hero = spawn(0, 0, { coyote: 200 });
  await ticks(2);
  hero.jump(900);
  const jumps = heard(hero, 'jump');
  await ticks(2);
  key('space', 'tap');
  await ticks(2);
  equal(jumps, []);
});

for (const shape of /** @type {const} */ (['box', 'capsule'])) {
  $.test.case(`a ${shape} walks up and down steps of its stepHeight, and no higher`, async () => {
    for (let step = 0; step < 4; step++) block(32 * step, -6 * step, 32, 40);
    block(128, -18 - 7, 32, 40);
    const hero = spawn(10, 0, { stepHeight: 6, maxSlope: 50 }).shape(shape);
    await ticks(2);
    keys(['right']);
    check(await always(35, () => state(hero).onFloor), 'up');
    // A tick that ends right at a step gains the 0.1 px that puts a foot on it.
    near(hero.pos(), { x: 115, y: -30 }, shape === 'box' ? 0.11 : 4);
    await ticks(20);
    near(hero.pos(), { x: 122, y: -30 }, 0.02);
    keys(['left']);
    check(await always(36, () => state(hero).onFloor), 'down');
    near(hero.y, -12, 0.02);
  });
}

$.test.case('a low ceiling fits exactly, ends a jump, and forbids a step', async () => {
  block(-100, 0, 400);
  block(0, -40, 100);
  block(100, -44, 100);
  block(180, -6, 40);
  const hero = spawn(-30, 0, { stepHeight: 8 });
  keys(['right']);
  await ticks(20);
  key('space', 'tap');
  check(await always(30, () => hero.y === -12));
  near(hero.x, 120, 0.01);
  key('space', 'tap');
  await ticks(1);
  equal([hero.y, state(hero).onCeiling, hero.velocity().y], [-16, true, 0]);
  await ticks(40);
  equal([hero.pos(), state(hero).onWall], [{ x: 174, y: -12 }, 1]);
});

$.test.case('a jump is nudged past a corner that it would only just hit', async () => {
  block(-200, 0, 400);
  block(0, -60, 100);
  for (const [x, cornerCorrection, endX, isPast] of /** @type {const} */ ([
    [-6, 0, -6, true],
    [-3, 0, -3, false],
    [-3, 4, -6, true],
    [103, 4, 106, true],
    [0, 4, 0, false],
  ])) {
    const hero = spawn(x, 0, { cornerCorrection });
    await ticks(2);
    key('space', 'tap');
    equal([(await peak(hero, 20)) < -100, hero.x], [isPast, endX], `from ${x} with ${cornerCorrection}`);
    hero.remove();
  }
});

$.test.case('a hero that meets a corner exactly goes one way round it', async () => {
  $.world.gravity(0, 0);
  block(0, 0, 100, 100);
  const hero = spawn(-36, -30, { mode: 'topdown' });
  keys(['right', 'down']);
  check(await always(30, () => hero.x <= -6 || hero.y <= -12));
  check(hero.x > 20 || hero.y > 10, 'it was caught on the corner');
});

$.test.case('a platform adds its motion once, and is left with the velocity that was asked for', async () => {
  const offsets = [];
  for (const inheritVelocity of /** @type {const} */ ([false, 'up', true])) {
    const platform = block(-200, 0, 400).body('kinematic');
    const hero = spawn(0, 0, { inheritVelocity, jumpForce: 400 });
    await ticks(2);
    platform.velocity(120, -60);
    keys(['right']);
    await ticks(10);
    near(hero.x, 50, 0.01);
    keys(['space']);
    await ticks(11);
    offsets.push({ x: Math.round(hero.x - platform.x), vy: Math.round(hero.velocity().y) });
    keys([]);
    await ticks(30);
    equal([state(hero).onFloor, hero.velocity()], [true, { x: 0, y: 0 }]);
    $([hero, platform]).remove();
  }
  equal(offsets, [
    { x: 10, vy: -33 },
    { x: 10, vy: -93 },
    { x: 30, vy: -93 },
  ]);
});

$.test.case('a lift takes a hero up through a one-way floor, and leaves it there', async () => {
  block(-50, -40, 100).oneWay();
  const lift = block(-20, 0, 40).patrol({
    waypoints: [
      [0, -60],
      [0, 100],
    ],
    speed: 120,
  });
  const hero = spawn(0, 0);
  await ticks(1);
  check(await always(90, () => state(hero).onFloor));
  equal([hero.y, lift.y > 0], [-52, true]);
});

$.test.case('a stack of one-way floors is dropped through one at a time', async () => {
  level(['---', '---', '', '---', '###']);
  const hero = spawn(24, 0);
  keys(['down']);
  const floors = [];
  for (let drop = 0; drop < 3; drop++) {
    await ticks(2);
    key('space', 'tap');
    await ticks(30);
    floors.push(hero.y + 12);
  }
  equal(floors, [16, 48, 64]);
  key('space', 'tap');
  check((await peak(hero, 10)) < 0, 'down and jump on solid ground is a jump');
});

$.test.case('a drop opens the floor for the dropper alone, and only for its time', async () => {
  level(['-----', '', '', '#####']);
  const [hero, other] = [spawn(16, 0), spawn(60, 0, { input: false })];
  await ticks(2);
  keys(['down', 'space']);
  await ticks(16);
  keys([]);
  await ticks(2);
  equal([hero.y, other.y], [36, -12]);
  key('space', 'tap');
  await ticks(50);
  equal(hero.y, -12);
});

$.test.case('death during a drop falls to the next floor, and a respawn stands', async () => {
  level(['---', '', '---']);
  const hero = spawn(24, 0, { jumpBuffer: 500, dropTime: 2000 });
  await ticks(2);
  keys(['down', 'space']);
  await ticks(2);
  hero.kill();
  keys(['right']);
  const jumps = heard(hero, 'jump');
  await ticks(25);
  key('space', 'tap');
  await ticks(2);
  equal(hero.pos(), { x: 24, y: 20 });
  keys([]);
  hero.respawn(24, -12);
  check(await always(30, () => hero.y === -12));
  equal(jumps, []);
});

$.test.case('jumps are buffered, cut short and repeated in the air', async () => {
  block(-100, 0, 200);
  const hero = spawn(0, -20, { jumpBuffer: 150, jumpCut: true });
  const [jumps, landings] = [heard(hero, 'jump'), heard(hero, 'land')];
  await ticks(3);
  key('space', 'down');
  const high = await peak(hero, 60);
  near(high, -12 - 97, 1);
  equal([jumps.length, landings.length, landings[0].floor.is('wall')], [1, 2, true]);
  near(landings[1].speed, 627, 1);
  key('space', 'up');
  await ticks(1);
  key('space', 'tap');
  check((await peak(hero, 60)) > -40);

  hero.controls({ airJump: 2 });
  jumps.length = 0;
  for (let press = 0; press < 5; press++) {
    key('space', 'tap');
    await ticks(3);
  }
  equal([jumps.map((jump) => jump.air), state(hero).airJumps], [[false, true, true], 0]);
});

$.test.case('gravity is scaled, apart for rising and falling, up to a top speed', async () => {
  const hero = spawn(0, 0, { gravityScale: 0.5, fallGravityScale: 3, maxFall: 500 }).jump(100);
  await ticks(3);
  near(hero.velocity().y, -50);
  hero.velocity(0, 0);
  await ticks(3);
  near(hero.velocity().y, 300);
  await ticks(30);
  near(hero.velocity().y, 500);
});

$.test.case('neither input nor script erases a knockback', async () => {
  block(-500, 0, 1000);
  const [pushing, idle] = [spawn(0, 0, { jumpCut: true }), spawn(100, 0, { input: false })];
  const scripted = $('<enemy>', { x: 200, y: -12, w: 12, h: 24 });
  $.time.onTick(() => scripted.velocity(0, scripted.velocity().y));
  await ticks(2);
  keys(['right']);
  $([pushing, idle, scripted]).knockback(-300, -300, 200);
  pushing.externalVelocity(500, 0, 100);
  key('space', 'tap');
  await ticks(12);
  near([pushing.x, idle.x, scripted.x], [-32.5, 67.5, 167.5]);
  equal([pushing.y, scripted.y, idle.y < -25], [idle.y, idle.y, true]);
  await ticks(10);
  near([pushing.x, idle.x, state(pushing).knocked], [-2.5, 67.5, false]);
});

$.test.case('a knockback stops at a wall, and a platform still carries the body', async () => {
  const platform = block(-200, 0, 400).body('kinematic');
  block(100, -50, 2, 49);
  const [fast, carried] = [spawn(0, 0), spawn(-100, 0)];
  await ticks(2);
  fast.knockback(1e6, 0, 50);
  await ticks(4);
  near(fast.x, 94);
  platform.velocity(-60, 0);
  carried.knockback(300, 0, 200);
  await ticks(12);
  near(carried.x, -100 + 32.5 - 12);
});

$.test.case('a body whose physics is off stays put, and a respawn ends a knockback', async () => {
  block(-500, 0, 1000);
  const [off, reborn] = [spawn(0, 0).processing({ physics: false }), spawn(100, 0, { input: false })];
  keys(['right']);
  $([off, reborn]).knockback(300, 0, 500);
  await ticks(5);
  reborn.kill().respawn(200, -12);
  await ticks(40);
  equal([off.x, reborn.x], [0, 200]);
});

$.test.case('a gamepad steers by its tilt, jumps, and can belong to one player', async () => {
  block(-500, 0, 1000);
  const heroes = [spawn(0, 0), spawn(100, 0, { player: 1 }), spawn(200, 0, { gamepad: false })];
  $.test.pad({ axis: 'leftx', value: 1 });
  await ticks(10);
  near(
    heroes.map((hero) => hero.x),
    [30, 100, 200],
  );
  $.test.pad({ axis: 'leftx', value: 0 });
  $.test.pad({ slot: 1, axis: 'leftx', value: -0.6 });
  await ticks(1);
  const speed = -heroes[1].velocity().x;
  check(speed > 60 && speed < 120, `${speed}`);
  $.test.pad({ slot: 1, button: 'a' });
  await ticks(2);
  equal(
    heroes.map((hero) => hero.y < -12),
    [true, true, false],
  );
});

$.test.case('an action jumps, and follows its rebinding', async () => {
  block(-100, 0, 200);
  $.input.bind('hop', ['x']);
  const jumps = heard(spawn(0, 0, { jump: 'hop', jumpForce: 100 }), 'jump');
  $.input.bind('hop', ['z']);
  for (const [name, count] of /** @type {const} */ ([
    ['space', 0],
    ['x', 0],
    ['z', 1],
  ])) {
    await ticks(10);
    key(name, 'tap');
    await ticks(1);
    equal(jumps.length, count, name);
  }
});

$.test.case('top-down controls accelerate, keep their speed on a diagonal and slide along walls', async () => {
  block(100, -500, 16, 1000);
  const hero = spawn(0, 12, { mode: 'topdown', accel: 1800, decel: 3600 });
  await ticks(10);
  equal(hero.pos(), { x: 0, y: 0 });
  keys(['right', 'up']);
  await ticks(3);
  near(hero.velocity(), { x: 90 * Math.SQRT1_2, y: -90 * Math.SQRT1_2 });
  await ticks(80);
  near([hero.x, hero.velocity().y], [94, -180 * Math.SQRT1_2], 0.01);
  keys([]);
  await ticks(3);
  equal(hero.velocity(), { x: 0, y: 0 });
  hero.controls(null);
  await ticks(1);
  check(hero.velocity().y > 0, 'gravity is back');
});

$.test.case('platform mode runs at full speed with up or down held', async () => {
  block(-500, 0, 1000);
  const hero = spawn(0, 0, { mode: 'platform', flip: true });
  keys(['left', 'down']);
  await ticks(10);
  near([hero.x, hero.scale().x, state(hero).facing.x], [-30, -1, -1]);
});

$.test.case('script drives the same controller as the keys do', async () => {
  block(-500, 0, 1000);
  const options = { accel: 900, jumpCut: 0.5, jumpForce: 500 };
  const [played, driven] = [spawn(0, 0, options), spawn(0, 0, { ...options, input: false })];
  $('player').attr('group', -1);
  await ticks(2);
  const isSame = () => played.x === driven.x && played.y === driven.y;
  keys(['right', 'space']);
  driven.steer(1).requestJump();
  check(await always(5, isSame));
  keys(['left']);
  driven.steer(-1, 0).releaseJump();
  check((await always(60, isSame)) && driven.x < -50);
  played.steer(1);
  await ticks(30);
  near(played.velocity().x, 180);
  played.steer(null);
  await ticks(30);
  near(played.velocity().x, -180);
});

$.test.case('suspensions leave the velocity to an ability, add up, and end with their scope', async () => {
  block(-500, 0, 1000);
  const hero = spawn(0, -100);
  keys(['left']);
  const dash = hero.suspendControls({ ms: 100, gravity: false });
  hero.velocity(600, 0);
  await ticks(6);
  equal([hero.pos(), state(hero).x], [{ x: 60, y: -112 }, -1]);
  await ticks(1);
  equal([hero.x, hero.y > -112, dash.active], [57, true, false]);

  const scope = $.scope();
  const [first, second] = [hero.suspendControls(), hero.suspendControls({ scope })];
  await ticks(30);
  first.release();
  first.release();
  await ticks(5);
  equal([hero.pos(), second.active], [{ x: 57, y: -12 }, true]);
  scope.close();
  await ticks(1);
  equal([hero.x, state(hero).suspended], [54, false]);
});

$.test.case(
  'the same input repeats exactly, at any frame rate and on any number of workers',
  async () => {
    level(['#                  #', '#   ---      --    #', '#        #         #', '####################']);
    block(100, -20, 40, 8).oneWay().patrol({ range: 60, speed: 70 });
    const hero = spawn(40, 48, {
      coyote: 80,
      jumpBuffer: 100,
      jumpCut: true,
      accel: 2000,
      stepHeight: 4,
      jumpForce: 380,
    });
    const trail = [];
    for (let move = 0; move < 120; move++) {
      keys(['left', 'right', 'down', 'space'].filter((_, bit) => ((move * 2654435761) >>> (8 + 3 * bit)) & 1));
      if (move % 17 === 0) hero.knockback(move % 2 ? 200 : -200, -100);
      await ticks(1 + (move % 9));
      trail.push(hero.x, hero.y);
    }
    check(new Set(trail).size > 100);
    return trail;
  },
  { fps: [30, 60, 144], workers: [1, 3] },
);

$.test.case('bad controls are refused, and an unknown option is named', async () => {
  const hero = spawn(0, 0);
  for (const options of [{ stepHeight: -1 }, { maxFall: Number.NaN }, { player: 99 }, { coyote: 'soon' }]) {
    throws('E_BAD_NUMBER', () => hero.controls(/** @type {any} */ (options)));
  }
  throws('E_LIMIT', () => hero.controls({ stepHeight: 1e9 }));
  throws('E_BAD_ARGUMENT', () => hero.controls(/** @type {any} */ ({ mode: 'side' })));
  throws('E_BAD_NUMBER', () => hero.knockback(Number.NaN, 0));
  throws('E_BAD_NUMBER', () => hero.steer(/** @type {any} */ (undefined)));
  $.test.expectError('E_UNKNOWN_NAME');
  hero.controls(/** @type {any} */ ({ cayote: 100, gravityScale: 1e9, jumpForce: 1e9, airJump: Infinity }));
  hero.knockback(1e9, -1e9, 1e9).requestJump();
  await ticks(200);
  check(Number.isFinite(hero.x + hero.y));
  equal($('<rect>').controller(), null);
});
