// Patrols, chases, lifetimes and projectiles.

const { ticks, check, equal, near, throws } = $.test;

/** @param {number} left @param {number} top @param {number} w */
const block = (left, top, w, h = 16) => $('<wall>', { x: left + w / 2, y: top + h / 2, w, h });

/** With its feet at the point. @param {number} x @param {number} y @param {Attributes} [attributes] */
const walker = (x, y, attributes) => $('<enemy>', { x, y: y - 12, w: 12, h: 24, speed: 120, ...attributes });

/** Each event as its name, its data, and where and when it came. @param {Wrapper} node @param {string[]} names */
function heard(node, ...names) {
  /** @type {any[]} */
  const all = [];
  for (const name of names)
    node.on(name, ({ data }) => all.push({ name, ...data, ...node.pos(), tick: $.time.tick() }));
  return all;
}

/** @param {any[]} events @param {string} field */
const each = (events, field) => events.map((event) => event[field]);

$.test.case('a patrol turns at an edge and at a wall, and faces its way', async () => {
  block(0, 0, 100);
  block(-16, -32, 16, 48);
  const enemy = walker(50, 0, { patrol: true });
  const turns = heard(enemy, 'turn');
  await ticks(40);
  equal(enemy.scale().x, -1);
  await ticks(100);
  equal(each(turns, 'reason'), ['edge', 'wall', 'edge']);
  equal(each(turns, 'direction'), [-1, 1, -1]);
  near(each(turns, 'x'), [92, 8, 92]);
  const { x } = enemy.patrol(null).pos();
  await ticks(10);
  equal([enemy.x, enemy.y, enemy.attr('patrol'), enemy.controller()], [x, -12, false, null]);
});

$.test.case('a patrol takes slopes and its own steps for floor, and a drop for an edge', async () => {
  block(-100, 0, 300);
  $('<wall>').shape('polygon', [0, 0, 16, -16, 60, -16, 76, 0]);
  block(120, -6, 30);
  block(200, 12, 100);
  const wide = walker(-50, 0, { w: 28, controls: { input: false, stepHeight: 6 } }).patrol();
  const turns = heard(wide, 'turn');
  await ticks(300);
  equal(each(turns, 'reason'), ['edge', 'edge']);
  near(each(turns, 'x'), [184, -84], 2);
});

$.test.case('a patrol with acceleration brakes before the edge, and one without room stands', async () => {
  block(0, 0, 200);
  block(300, 0, 12);
  const heavy = walker(50, 0, { controls: { input: false, accel: 200 }, patrol: { speed: 150 } });
  const cramped = walker(306, 0).patrol();
  await ticks(2);
  const [turns, fidgets] = [heard(heavy, 'turn'), heard(cramped, 'turn')];
  await ticks(900);
  equal([heavy.y, turns.length > 4, cramped.y, fidgets.length], [-12, true, -12, 0]);
});

$.test.case('patrols turn at each other, and may be told to fall', async () => {
  block(0, 0, 200);
  const [left, right] = [walker(50, 0).patrol({ edges: false }), walker(150, 0).patrol({ direction: -1 })];
  const turns = heard(right, 'turn');
  await ticks(110);
  equal([each(turns, 'reason'), left.y > 100, right.y], [['wall', 'edge'], true, -12]);
});

$.test.case('a range is kept exactly, with a wait at each end, and without a body', async () => {
  const ghost = $('<rect>', { patrol: { range: 25, speed: 120, wait: 500 }, x: 100 });
  const turns = heard(ghost, 'turn');
  await ticks(130);
  near(each(turns, 'x'), [125, 75, 125]);
  equal([turns[1].tick - turns[0].tick, turns[0].reason], [30 + 25, 'range']);
});

$.test.case('waypoints go there and back, or round, and carry a rider', async () => {
  const waypoints = [[0, 0], { x: 100, y: 0 }, [100, -75]];
  const platform = $('<wall>', { w: 60, h: 8 }).patrol({ waypoints, speed: 300, flip: false });
  const flier = $('<enemy>', { gravity: false, mask: 0 }).patrol({ waypoints, speed: 300, loop: true });
  const rider = walker(0, -4, { mask: platform });
  const [there, round] = [heard(platform, 'turn'), heard(flier, 'turn')];
  await ticks(101);
  equal(each(there, 'waypoint'), [0, 1, 2, 1, 0, 1]);
  equal(each(round, 'waypoint').slice(0, 6), [0, 1, 2, 0, 1, 2]);
  equal([platform.body(), rider.y - platform.y], ['kinematic', -16]);
  near(rider.x - platform.x, 0, 5.01);
});

$.test.case('a behaviour rests while its node is dead, knocked back or not processed', async () => {
  block(-500, 0, 1000);
  const [dead, knocked, paused] = [-200, 0, 200].map((x) => walker(x, 0, { patrol: true, lifetime: 300 }));
  const platform = $('<wall>', { y: -200, patrol: { speed: 60 } });
  await ticks(5);
  dead.kill();
  knocked.knockback(-300, 0, 200);
  $([paused, platform]).processing({ fixed: false, timers: false });
  await ticks(12);
  near([knocked.x, paused.x, platform.x], [10 - 32.5, 210, 5]);
  check(dead.x < -175);
  await ticks(5);
  equal([dead.exists(), paused.exists()], [false, true]);
});

$.test.case('a chase spots, reaches and loses its target, and the patrol goes on', async () => {
  block(-1000, 0, 2000);
  const hero = $('<player>', { id: 'hero', x: -300, y: -12, w: 12, h: 24 });
  const enemy = walker(0, 0, {
    patrol: { range: 20 },
    chase: { target: '#hero', range: 100, stopDistance: 30, speed: 240 },
  });
  const events = heard(enemy, 'spot', 'reach', 'lose');
  await ticks(60);
  equal(events, []);
  hero.at(-80, -12);
  await ticks(60);
  near([enemy.x, enemy.scale().x], [-50, -1]);
  hero.at(-165, -12);
  await ticks(1);
  check(enemy.controller()?.chasing, 'just past the range is not yet lost');
  hero.at(-500, -12);
  await ticks(100);
  equal(
    [each(events, 'name'), events[0].target.is(hero), Math.abs(enemy.x) <= 20],
    [['spot', 'reach', 'lose'], true, true],
  );
});

$.test.case('a wall hides a target, and its removal or death ends a chase', async () => {
  const [target, wall] = [$('<rect>', { x: 200, y: 150, hp: 5 }), block(90, 0, 20, 200)];
  const flier = $('<enemy>', { gravity: false }).chase(target, { sight: true, speed: 60 });
  const events = heard(flier, 'spot', 'lose');
  await ticks(20);
  equal(flier.pos(), { x: 0, y: 0 });
  wall.remove();
  await ticks(20);
  near(flier.velocity(), { x: 48, y: 36 });
  target.kill();
  await ticks(2);
  target.heal(1);
  await ticks(8);
  target.remove();
  await ticks(8);
  equal([each(events, 'name'), flier.velocity()], [['spot', 'lose', 'spot', 'lose'], { x: 0, y: 0 }]);
});

$.test.case('a chaser stops at an edge, jumps a wall, and reaches by touch once', async () => {
  block(0, 0, 100);
  block(200, 0, 400);
  block(400, -32, 16, 32);
  const hero = $('<player>', { x: 300, y: -12, w: 12, h: 24, controls: true, density: 1000 });
  const [wary, jumper] = [walker(20, 0).chase(hero), walker(500, 0).chase(hero, { jump: true })];
  const reaches = heard(jumper, 'reach');
  await ticks(240);
  near([wary.x, wary.y, jumper.x, reaches.length], [94, -12, 312, 1], 0.5);
});

$.test.case('a lifetime removes a node or releases it, unless a handler extends it', async () => {
  const pool = $.pool.create({ name: 'sparks', lifetime: { ticks: 3 } });
  const [plain, pooled, cat, spared] = [
    $('<rect>').lifetime(100),
    pool.spawn(),
    $('<rect>'),
    $('<rect>', { lifetime: 50 }),
  ];
  const ends = [plain, pooled, cat].map((node) => heard(node, 'expire'));
  cat.lifetime(0).on('expire', () => ends[2].length < 3 && cat.lifetime(50));
  spared.lifetime(null);
  await ticks(3);
  equal([plain.lifetime(), pool.stats().free, spared.lifetime()], [50, 1, null]);
  await ticks(1);
  pool.spawn();
  await ticks(10);
  equal(
    ends.map((events) => each(events, 'tick')),
    [[6], [3, 7], [1, 4, 7]],
  );
  equal([plain.exists(), cat.exists(), spared.exists(), pool.stats().created], [false, false, true, 1]);
});

$.test.case('a projectile is aimed by angle, direction, target, turn or velocity', async () => {
  const target = $('<rect>', { x: 400, y: 400 });
  const shots = [
    $('<rect>').projectile({ angle: 90, speed: 600 }),
    $('<bullet>', { projectile: { direction: [-3, 4] }, speed: 50 }),
    $('<bullet>', { projectile: { target, speed: 100 }, x: 100 }),
    $('<bullet>', { projectile: true, angle: Math.PI }),
    $('<bullet>', { projectile: { rotate: true } }).velocity(0, -70),
  ];
  await ticks(5);
  const expected = [
    [0, 600],
    [-30, 40],
    [60, 80],
    [-400, 0],
    [0, -70],
  ];
  for (const [index, [x, y]] of expected.entries()) near(shots[index].velocity(), { x, y }, 0.01, `shot ${index}`);
  near(shots[4].angle(), -Math.PI / 2);
});

$.test.case('a projectile falls, ends at its range exactly, and homes', async () => {
  const lob = $('<bullet>').projectile({ angle: 0, speed: 60, gravity: 600 });
  const short = $('<bullet>', { y: 500 }).projectile({ angle: 0, speed: 700, range: 100 });
  const target = $('<enemy>', { x: -200, y: -500, gravity: false });
  const seeker = $('<bullet>', { y: -300 }).projectile({ angle: 0, speed: 300, target, homing: 360 });
  const [ends, hits] = [heard(short, 'expire'), heard(seeker, 'collide', 'expire')];
  await ticks(15);
  near(lob.velocity(), { x: 60, y: 150 });
  near(seeker.velocity(), { x: 0, y: -300 }, 0.01);
  near([ends[0].x, ends.length], [100, 1]);
  await ticks(90);
  equal([ends[0].reason, each(hits, 'name'), hits[1].reason], ['range', ['collide', 'expire'], 'body']);
});

$.test.case('a projectile bounces, then expires, stops or slides, at any speed', async () => {
  block(100, -500, 2, 1000);
  block(-102, -500, 2, 1000);
  const shot = (/** @type {ProjectileOptions} */ options, x = 0) =>
    $('<bullet>', { x, w: 4, h: 4 }).projectile(options);
  const fast = shot({ angle: 0, speed: 60000, bounces: 2 });
  const [stuck, sliding] = [shot({ angle: 45, onWall: 'stop' }), shot({ angle: -45, onWall: 'slide' })];
  const [events, buried] = [heard(fast, 'bounce', 'expire'), heard(shot({ angle: 0 }, 101), 'expire')];
  await ticks(40);
  equal(each(events, 'x'), [98, -98, 98]);
  equal([each(events, 'name'), events[0].nx, events[0].left], [['bounce', 'bounce', 'expire'], -1, 1]);
  near([stuck.x, stuck.y, sliding.x, sliding.velocity().y], [98, 98, 98, -400 * Math.SQRT1_2], 0.01);
  equal([events[2].reason, each(buried, 'reason'), stuck.attr('projectile')], ['wall', ['wall'], false]);
});

$.test.case(
  'a crowd behaves the same on any number of workers, and leaves nothing behind',
  async () => {
    for (let floor = 0; floor < 50; floor++) block(0, 64 * floor, 1500);
    const hero = $('<rect>', { x: 700, y: 1500 });
    const pool = $.pool.create({ name: 'shots', tag: 'bullet', max: 2500, lifetime: 700, mask: 0 });
    for (let index = 0; index < 2500; index++) {
      const [x, y] = [20 + 29 * (index % 50), 64 * Math.floor(index / 50)];
      walker(x, y, { patrol: { speed: 40 + (index % 70) }, chase: { target: hero, range: 300, sight: true } });
      pool.spawn({ x, y, projectile: { angle: index, target: hero, homing: 90 } });
    }
    await ticks(60);
    equal([pool.stats().free, $('enemy').filter((_, enemy) => enemy.onFloor()).length], [2500, 2500]);
    return $.test.hash();
  },
  { workers: [1, 3] },
);

$.test.case('a handler may remove anything, and bad options are refused', async () => {
  const crowd = [0, 1, 2].map(() =>
    $('<rect>', {
      class: 'doomed',
      lifetime: 0,
      patrol: {
        waypoints: [
          [0, 0],
          [9, 9],
        ],
      },
    }),
  );
  for (const node of crowd) node.on('expire', () => $('.doomed').remove());
  await ticks(2);
  const node = $('<rect>');
  throws('E_MISSING_TARGET', () => node.chase('#nobody'));
  throws('E_MISSING_TARGET', () => node.projectile({ homing: 90 }));
  throws('E_BAD_ARGUMENT', () => node.patrol({ waypoints: [] }));
  throws('E_BAD_ARGUMENT', () => node.patrol({ waypoints: [[0, 0]], range: 5 }));
  throws('E_BAD_ARGUMENT', () => node.projectile({ direction: [0, 0] }));
  throws('E_BAD_NUMBER', () => node.patrol({ speed: -1 }));
  throws('E_BAD_NUMBER', () => node.lifetime(Number.NaN));
  $.test.expectError('E_UNKNOWN_NAME');
  node.patrol(/** @type {any} */ ({ sped: 5, speed: 1e9, range: 0 })).chase(node);
  await ticks(5);
  equal([$.count('.doomed'), node.pos()], [0, { x: 0, y: 0 }]);
});
