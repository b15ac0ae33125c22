// Rigid bodies, joints and the contract of contacts.

const { test } = $;

const crate = (x, y, more) => $('<rect>', { x, y, w: 32, h: 32, body: 'dynamic', fixedRotation: false, ...more });
const ball = (x, y, more) => crate(x, y, { w: 16, h: 16, ...more }).shape('circle');
/** Its top is at y = 0. */
const floor = (more) => $('<wall>', { x: 0, y: 20, w: 4000, h: 40, ...more });
const pin = (x, y) => $('<wall>', { x, y, w: 8, h: 8 });
const gap = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/** Its top-left corner is at the origin. */
function tiles(rows) {
  const data = rows.flatMap((row) => [...row].map((cell) => (cell === '#' ? 1 : 0)));
  const map = $('<tilemap>', { tile: 16, data, mapW: rows[0].length, solid: true });
  return map.at(rows[0].length * 8, rows.length * 8);
}

function record(node, names = ['collide', 'separate']) {
  const log = [];
  for (const name of names) node.on(name, ({ data }) => log.push({ ...data, name }));
  log.names = () => log.map(({ name }) => name);
  return log;
}

async function everyTick(count, act) {
  for (let tick = 0; tick < count; tick++) {
    act(tick);
    await test.ticks(1);
  }
}

test.case('the engine picks a mover or a rigid body', async () => {
  const rigid = () => $.physics.stats().rigid;
  const [hero, shot] = [$('<player>'), $('<bullet>', { x: 100 })];
  $('<rect>', { x: 200, body: 'dynamic' }).controls();
  await test.ticks(1);
  test.equal([rigid(), $.physics.stats().solverShapes], [0, 0]);
  const box = $('<rect>', { x: 300, body: 'dynamic' });
  hero.attr('fixedRotation', false);
  shot.attr('restitution', 0.5);
  test.equal(rigid(), 3);
  await test.ticks(10);
  const speed = hero.velocity().y;
  hero.attr('fixedRotation', true);
  shot.attr('restitution', 0);
  box.body('static');
  await test.ticks(1);
  test.near(hero.velocity().y, speed + 2000 / 60, 0.01);
  test.equal([rigid(), $.physics.stats().solverShapes], [0, 0]);
});

test.case('a crate lands without sinking, reports it once, and sleeps', async () => {
  const [ground, box] = [floor(), crate(10, -416)];
  const log = record(box, ['collide', 'impact', 'separate']);
  let lowest = -Infinity;
  await everyTick(120, () => (lowest = Math.max(lowest, box.y)));
  test.check(lowest < -15, `it sank to ${lowest}`);
  test.near(box.pos(), { x: 10, y: -16 }, 0.2);
  test.equal(log.names(), ['collide', 'impact']);
  test.near(log[0], { x: 10, y: 0, nx: 0, ny: -1 }, 0.5);
  test.near(log[0].speed, Math.sqrt(2 * 2000 * 400), 40);
  test.check(log[0].other.is(ground) && box.sleeping() && box.onFloor());
  ground.remove();
  await test.ticks(10);
  test.equal(log.names(), ['collide', 'impact', 'separate']);
  test.check(box.y > 0);
});

test.case('a crate topples off an edge, unless its rotation is fixed', async () => {
  for (const x of [0, 200]) $('<wall>', { x, y: 20, w: 40, h: 40 });
  const [loose, fixed] = [crate(26, -16), crate(226, -16, { fixedRotation: true })];
  await test.ticks(40);
  test.check(loose.angle() > 0.5 && loose.y > 0 && loose.angularVelocity() > 1);
  test.near({ angle: fixed.angle(), y: fixed.y }, { angle: 0, y: -16 }, 0.2);
});

test.case('impulses, mass, spin and gravity work as on any body', async () => {
  const box = crate(0, 0, { density: 4, gravity: false });
  box.applyImpulse(240, 0).applyForce(0, 100).angularVelocity(10);
  test.near({ mass: box.mass(), ...box.velocity() }, { mass: 4, x: 60, y: 30 });
  await test.ticks(60);
  test.near({ ...box.pos(), angle: box.angle() }, { x: 60, y: 30, angle: 10 }, 0.05);
  box.gravity(true).pause();
  await test.ticks(30);
  test.near(box.pos(), { x: 60, y: 30 }, 0.05);
  box.wake();
  await test.ticks(30);
  test.near(box.velocity(), { x: 0, y: 1000 }, 0.1);
});

test.case('friction and restitution apply at once', async () => {
  floor({ friction: 0.5 });
  const [rough, smooth] = [crate(0, -16, { friction: 0.5 }), crate(-1000, -16)];
  const bouncy = ball(1000, -208, { restitution: 0.8 });
  await test.ticks(2);
  smooth.attr('friction', 0);
  for (const box of [rough, smooth]) box.velocity(300, 0);
  await test.until(() => bouncy.velocity().y < 0);
  await test.until(() => bouncy.velocity().y >= 0);
  test.near(bouncy.y, -8 - 200 * 0.64, 10);
  test.near(rough.x, 300 ** 2 / (2 * 0.5 * 2000), 3);
  test.near(smooth.velocity().x, 300, 0.5);
});

test.case('masks and groups filter rigid bodies', async () => {
  floor();
  const stack = (x, below, above) => [crate(x, -16, below), crate(x, -60, above)][1];
  const tops = [
    stack(0, {}, {}),
    stack(100, { layerBits: 2 }, { mask: 1 }),
    stack(200, { group: -1 }, { group: -1 }),
    stack(300, { layerBits: 2, group: 3 }, { mask: 1, group: 3 }),
  ];
  await test.ticks(90);
  test.equal(
    tops.map((top) => Math.round(top.y)),
    [-48, -16, -16, -48],
  );
  const log = record(tops[0]);
  tops[0].mask(0);
  await test.ticks(20);
  test.check(tops[0].y > 0);
  test.equal(log.names(), ['separate']);
});

test.case('a crate follows edits to the tiles, and rides a map that moves', async () => {
  const map = tiles(['      ', '######', '      ', '      ', '      ', '######']);
  const box = crate(48, -20, { w: 20, h: 20, friction: 1 });
  await test.until(() => box.sleeping());
  test.near(box.y, 6, 0.2);
  for (let x = 0; x < 6; x++) map.setTile(x, 1, 0);
  await test.ticks(60);
  test.near(box.y, 70, 0.2);
  await test.until(() => box.sleeping());
  await everyTick(100, () => map.move(1, -1));
  test.near(box.pos(), { x: 148, y: -30 }, 3);
});

test.case('a crate passes up through a one-way platform, rests on it, and drops when told', async () => {
  $('<wall>', { y: 8, w: 200, h: 16 }).oneWay();
  const box = crate(0, 100).velocity(0, -900);
  const log = record(box);
  await test.until(() => box.velocity().y >= 0);
  test.near(box.y, 100 - 900 ** 2 / 4000, 10);
  test.equal(log.length, 0);
  await test.until(() => box.sleeping());
  test.near(box.y, -16, 0.2);
  box.dropThrough();
  await test.ticks(30);
  test.check(box.y > 100);
  test.equal(log.names(), ['collide', 'separate']);
});

test.case('a crate that only just clears a one-way platform lands on it', async () => {
  $('<wall>', { y: 8, w: 200, h: 16 }).oneWay();
  const box = crate(0, 32).velocity(0, -Math.sqrt(4000 * 49.5));
  await test.until(() => box.sleeping(), 120);
  test.near(box.y, -16, 0.2);
});

test.case('platforms carry and push crates, by velocity or by a tween', async () => {
  floor();
  const lift = $('<rect>', { x: -500, y: -100, w: 100, h: 16, body: 'kinematic', friction: 1 });
  const ram = $('<wall>', { x: 0, y: -20, w: 20, h: 40 });
  const [rider, pushed] = [crate(-500, -124, { friction: 1 }), crate(100, -16)];
  await test.until(() => rider.sleeping() && pushed.sleeping());
  lift.velocity(40, -200);
  ram.tween({ x: 200 }, 1000, 'linear');
  await test.ticks(58);
  test.near({ x: rider.x - lift.x, y: rider.y - lift.y }, { x: 0, y: -24 }, 1.5);
  test.near(pushed.x - ram.x, 26, 1.5);
});

test.case('a solid area holds a crate up', async () => {
  const tray = $('<rect>', { y: 100 }).area('tray', { y: -92, w: 100, h: 16, sensor: false });
  const box = crate(0, -60);
  await test.until(() => box.sleeping());
  test.near(box.y, -16, 0.2);
  tray.areaOn('tray', false);
  await test.ticks(20);
  test.check(box.y > 20);
});

test.case('a walker pushes a light crate, is slowed by a heavy one and stopped by a huge one', async () => {
  const gone = [];
  for (const [index, density] of [0.5, 12, 200].entries()) {
    const y = index * 200;
    floor({ y: y + 20 });
    const [hero, box] = [$('<player>', { y: y - 20 }), crate(60, y - 16, { w: 48, density: density / 1.5 })];
    const log = record(box);
    await test.until(() => box.sleeping());
    await everyTick(120, () => hero.velocity(200, hero.velocity().y));
    gone.push(box.x - 60);
    test.near(box.x - hero.x, 38, 1);
    test.equal(log.filter(({ other }) => other.is(hero)).length, 1, `one contact with a density of ${density}`);
    hero.remove();
  }
  test.check(gone[0] > 340 && gone[1] > 50 && gone[1] < 250 && Math.abs(gone[2]) < 2, `they went ${gone}`);
});

test.case('a controlled hero pushes a crate to a wall, and jumps onto it', async () => {
  floor();
  $('<wall>', { x: 300, y: -100, w: 40, h: 200 });
  const hero = $('<player>', { y: -20 }).controls({ accel: 2500 });
  const box = crate(100, -16);
  test.key('Right', 'down');
  await test.ticks(150);
  test.near({ box: box.x, hero: hero.x, y: box.y }, { box: 264, hero: 234, y: -16 }, 1);
  test.key('Space', 'down');
  await test.ticks(60);
  test.keys([]);
  test.near(hero.y, -52, 0.5);
  test.check(hero.attr('on_ground'));
  await test.until(() => box.sleeping());
});

test.case('a walker rides a crate, and carries one on its head', async () => {
  floor({ friction: 0 });
  const [raft, rider] = [crate(0, -16, { w: 100, density: 5 }), $('<npc>', { y: -60 })];
  const [porter, load] = [$('<npc>', { x: -500, y: -20 }), crate(-500, -200, { density: 20 })];
  await test.until(() => [raft, rider, porter, load].every((node) => node.sleeping()));
  test.near({ porter: porter.y, load: load.y }, { porter: -20, load: -56 }, 1);
  raft.velocity(120, 0);
  porter.at(-600, -20);
  await test.ticks(60);
  test.near(raft.x, 120, 2);
  test.near({ x: rider.x - raft.x, y: rider.y, load: load.y }, { x: 0, y: -52, load: -16 }, 1);
});

test.case('a heavy crate shoves a walker along, and not through a wall', async () => {
  floor({ friction: 0 });
  $('<wall>', { x: 220, y: -100, w: 40, h: 200 });
  const [box, npc] = [crate(0, -20, { h: 40, density: 10 }).velocity(300, 0), $('<npc>', { x: 80, y: -20 })];
  await test.ticks(120);
  test.near(npc.pos(), { x: 186, y: -20 }, 12);
  test.check(npc.x <= 186.1 && npc.x - box.x > 29, `${box.x} and ${npc.x}`);
});

test.case('a walker tips a seesaw and stays on it', async () => {
  floor();
  const plank = crate(0, -40, { w: 300, h: 10 });
  plank.joint(pin(0, -40));
  const npc = $('<npc>', { x: 100, y: -100, density: 3 });
  await test.ticks(120);
  test.near(plank.angle(), Math.asin(35 / 150), 0.03);
  test.check(npc.ground()?.node.is(plank) && Math.abs(npc.x - 100) < 20, `it is at ${npc.x}, ${npc.y}`);
});

test.case('a projectile strikes a crate, and spins it when off centre', async () => {
  const box = crate(200, 0, { gravity: false });
  const shot = $('<bullet>', { y: -10, density: 4 }).velocity(6000, 0);
  const [log, momentum] = [record(box, ['collide']), shot.mass() * 6000];
  shot.on('collide', () => {
    test.near(shot.mass() * shot.velocity().x + box.mass() * box.velocity().x, momentum, 1);
    shot.remove();
  });
  await test.ticks(3);
  test.near(log[0], { x: 184, y: -10, nx: -1, ny: 0, speed: 6000 }, 0.1);
  test.check(box.velocity().x > 500 && box.angularVelocity() > 10);
});

test.case('sensors, zones and queries see a rigid body as it is turned', async () => {
  const box = crate(0, 0, { w: 100, h: 10, gravity: false }).angularVelocity(Math.PI / 2);
  const sensor = $('<wall>', { y: 45, w: 10, h: 10 }).sensor(true);
  const log = record(sensor, ['sensor:enter', 'sensor:leave']);
  const zone = record($('<trigger>', { x: 500, w: 10, h: 10 }), ['enter', 'leave']);
  await test.ticks(60);
  test.near($.world.raycast(0, -100, 0, 0).point, { x: 0, y: -50 }, 0.05);
  test.check($.world.bodyAt(0, -45).is(box) && $.world.bodyAt(45, 0).length === 0);
  test.equal([log.names(), log[0].hasNormal, log[0].nx], [['sensor:enter'], false, null]);
  box.angularVelocity(0).velocity(60_000, 0);
  await test.ticks(2);
  test.equal([...log.names(), ...zone.names()], ['sensor:enter', 'sensor:leave', 'enter', 'leave']);
});

test.case(
  'nothing fast passes through a thin wall',
  async () => {
    $('<wall>', { x: 500, w: 1, h: 4000 });
    const makers = [(y) => $('<bullet>', { y }), (y) => ball(0, y), (y) => crate(0, y, { w: 2, h: 2 })];
    const speeds = [600, 3840, 50_000, 1e6];
    const shots = speeds.flatMap((speed, row) =>
      makers.map((make, kind) =>
        make(100 * (3 * row + kind))
          .gravity(false)
          .velocity(speed, 0),
      ),
    );
    const logs = shots.map((shot) => record(shot, ['impact']));
    await test.ticks(60);
    for (const [index, shot] of shots.entries()) {
      test.check(shot.x < 500, `shot ${index} is at ${shot.x}`);
      test.near(logs[index][0]?.speed, speeds[Math.floor(index / 3)], 1);
    }
  },
  { fps: [20, 144] },
);

test.case('a fast rigid body does not pass through another', async () => {
  const target = crate(500, 0, { w: 4, h: 100, gravity: false, density: 100 });
  const shot = ball(0, 0, { w: 4, h: 4, gravity: false }).velocity(20_000, 0);
  await test.ticks(10);
  test.check(shot.x < target.x && target.velocity().x > 0);
});

test.case('an overlap at the start is reported, and eased out of', async () => {
  floor();
  const box = crate(0, -4);
  const log = record(box, ['collide', 'impact']);
  test.equal($.world.castShape({ x: 0, y: -4 }, { x: 0, y: -100 }, { ignore: box }).fraction, 0);
  await test.ticks(1);
  test.equal([log.names(), log[0].ny], [['collide'], -1]);
  await test.ticks(40);
  test.near(box.pos(), { x: 0, y: -16 }, 0.3);
});

test.case('a callback may remove, change or join the bodies that it hears of', async () => {
  const ground = floor();
  const acts = [
    (box) => box.remove(),
    (box) => box.body(null),
    (box) => box.mask(0),
    (box) => box.sensor(true),
    (box) => box.at(box.x, -5000),
    (box) => box.processing({ physics: false }),
    (box) => box.joint(ground, { type: 'weld' }),
  ];
  const log = record(ground);
  for (const [index, act] of acts.entries()) {
    const box = crate(100 * index, -40).on('collide', () => act(box));
  }
  await test.ticks(60);
  const solid = log.filter(({ sensor }) => !sensor);
  test.equal(
    solid.map(({ name }) => name),
    [...acts.map(() => 'collide'), ...acts.map(() => 'separate')],
  );
  test.equal(new Set(solid.slice(acts.length).map(({ other }) => other.get(0))).size, acts.length);
});

test.case('a body that is switched off and on gives one end and one beginning, and keeps its joint', async () => {
  floor();
  const box = crate(0, -16);
  const [log, rod] = [record(box), box.joint(pin(0, -200), { type: 'distance' })];
  await test.ticks(5);
  box.velocity(50, 0).processing({ physics: false });
  await test.ticks(5);
  test.equal([box.body(), box.velocity(), $.world.bodyAt(0, -16).length], ['dynamic', { x: 0, y: 0 }, 0]);
  box.processing({ physics: true });
  await test.ticks(5);
  test.equal(log.names(), ['collide', 'separate', 'collide']);
  box.velocity(300, 0);
  await test.ticks(10);
  test.near(gap(box, { x: 0, y: -200 }), 184, 0.5);
  test.check($.world.jointAlive(rod));
});

test.case('a hinge swings, and keeps to its limits', async () => {
  const [free, limited] = [crate(50, 0, { w: 100, h: 8 }), crate(550, 0, { w: 100, h: 8 })];
  pin(0, 0).joint(free);
  pin(500, 0).joint(limited, { limit: true, lower: -0.2, upper: 0.6 });
  let most = 0;
  await everyTick(90, () => {
    most = Math.max(most, free.angle());
    test.near(gap(free, { x: 0, y: 0 }), 50, 0.5);
  });
  test.near(most, Math.PI, 0.35);
  test.near(limited.angle(), 0.6, 0.02);
});

test.case('a motor turns at its speed, as far as its torque allows', async () => {
  const [strong, weak] = [0, 500].map((x) => crate(x + 32, 0, { w: 64, h: 16 }));
  // Holding either arm level takes 1 kg × 62.5 m/s² × 1 m.
  pin(0, 0).joint(strong, { motor: true, motorSpeed: -2, maxTorque: 80 });
  pin(500, 0).joint(weak, { motor: true, motorSpeed: -2, maxTorque: 50 });
  await test.ticks(30);
  test.near(strong.angularVelocity(), -2, 0.1);
  test.check(weak.angle() > 0.2);
});

test.case('a rod keeps its length both ways, and a weld its angle', async () => {
  const [hung, propped] = [ball(100, 0), ball(500, -60)];
  hung.joint(pin(0, 0), { type: 'distance' });
  propped.joint(pin(500, 0), { type: 'distance', length: 80 });
  const [head, handle] = [crate(1000, 0, { angle: 0.5 }), crate(1040, 0)];
  head.joint(handle, { type: 'weld', a: [1020, 0] });
  handle.applyImpulse(0, -300);
  await test.ticks(25);
  test.near([gap(hung, { x: 0, y: 0 }), gap(propped, { x: 500, y: 0 }), gap(head, handle)], [100, 80, 40], 0.5);
  test.near(head.angle() - handle.angle(), 0.5, 0.01);
  test.check(hung.y > 50 && propped.y < 0 && handle.angle() < -0.5);
});

test.case('a bridge of twenty planks holds a walker', async () => {
  const planks = Array.from({ length: 20 }, (_, index) => crate(12 + 24 * index, 0, { w: 24, h: 8, density: 3 }));
  const links = [pin(0, 0), ...planks, pin(480, 0)];
  for (let index = 0; index <= 20; index++) links[index].joint(links[index + 1], { a: [24 * index, 0] });
  const npc = $('<npc>', { x: 40, y: -40 });
  await test.ticks(40);
  await everyTick(200, () => npc.velocity(110, npc.velocity().y));
  test.check(npc.x > 360 && npc.y < 40, `it is at ${npc.x}, ${npc.y}`);
  for (let index = 1; index < 20; index++) test.near(gap(planks[index - 1], planks[index]), 24, 1);
});

test.case('a hero swings on a joint, and is a mover again without it', async () => {
  floor({ y: 320 });
  const hero = $('<player>', { x: 100 }).controls();
  const rope = hero.joint(pin(0, 0), { type: 'distance' });
  await test.ticks(200);
  test.near(gap(hero, { x: 0, y: 0 }), 100, 1);
  test.equal([$.world.destroyJoint(rope), $.physics.stats().rigid], [true, 0]);
  await test.until(() => hero.attr('on_ground'));
  test.equal(hero.y, 280);
});

test.case('a joint ends with either body, and its id stays dead', async () => {
  const hook = pin(0, 0);
  const boxes = [1, 2, 3].map((index) => crate(0, 50 * index));
  const ids = boxes.map((box) => box.joint(hook, { type: 'distance' }));
  test.equal([hook.joint($('<rect>')), hook.joint(hook), hook.joint('#nobody'), $.world.jointCount()], [-1, -1, -1, 3]);
  await test.until(() => boxes[2].sleeping());
  boxes[0].remove();
  boxes[1].body(null);
  test.equal(ids.map($.world.jointAlive), [false, false, true]);
  hook.remove();
  const next = crate(300, 0).joint(crate(340, 0));
  test.equal([$.world.jointCount(), ids.includes(next), $.world.destroyJoint(ids[2])], [1, false, false]);
  test.equal([-1, 0.5, NaN, 'x', undefined].filter($.world.jointAlive), []);
  await test.ticks(20);
  test.check(boxes[2].y > 200);
});

test.case('bad shapes and joints are refused, and change nothing', () => {
  const [box, other] = [crate(0, 0), crate(100, 0)];
  const dented = [0, 0, 20, 0, 10, 5, 20, 20, 0, 20];
  for (const points of [dented, [0, 0, 1, 1, 2, 2], [0, 0, 9, 9], [0, 0, 9, 9, 9, 0, 0, 9]]) {
    test.throws('E_BAD_SHAPE', () => box.shape('polygon', points));
  }
  test.throws('E_BAD_SHAPE', () => box.shape('capsule', -1));
  test.throws('E_BAD_SHAPE', () => box.collision(0));
  test.throws('E_BAD_ARGUMENT', () => box.joint(other, { type: 'glue' }));
  test.throws('E_BAD_NUMBER', () => box.joint(other, { limit: true, lower: 1, upper: 0 }));
  test.throws('E_BAD_NUMBER', () => box.joint(other, { type: 'distance', length: -1 }));
  test.throws('E_BAD_NUMBER', () => box.joint(other, { a: [NaN, 0] }));
  test.equal([box.shape(), box.collision(), $.world.jointCount()], ['box', { w: 32, h: 32 }, 0]);
  test.expectError('E_UNKNOWN_NAME');
  box.joint(other, { lenght: 5 });
});

test.case('past the limit of rigid bodies, one more is refused and everything else is still solid', async () => {
  const { maxRigid } = $.physics.stats();
  for (let index = 0; index < maxRigid; index++) crate(40 * (index % 250), -1000 - 40 * Math.floor(index / 250));
  test.throws('E_LIMIT', () => crate(0, 0));
  test.equal($.count('rect'), maxRigid);
  tiles(['####']);
  const hero = $('<player>', { x: 32, y: -21 });
  test.throws('E_LIMIT', () => hero.attr('restitution', 1));
  test.throws('E_LIMIT', () => hero.joint(pin(0, -100)));
  await test.ticks(4);
  test.equal([hero.y, $.physics.stats().rigid], [-20, maxRigid]);
});

test.case('a pool of crates leaves nothing behind', async () => {
  floor();
  const pool = $.pool.create({ name: 'crates', tag: 'rect', w: 16, h: 16, body: 'dynamic', fixedRotation: false });
  for (let round = 0; round < 20; round++) {
    const boxes = [0, 1, 2].map((index) => pool.spawn({ x: 90 * round, y: -8 - 17 * index }));
    boxes[0].joint(boxes[1]);
    await test.ticks(8);
    test.near(boxes[0].y, -8, 0.5);
    for (const box of boxes) box.release();
  }
  await test.ticks(1);
  test.near($.physics.stats(), { bodies: 1, rigid: 0, joints: 0, solverShapes: 0 });
});

test.case(
  'a pile comes out the same on any number of workers and at any frame rate',
  async () => {
    $.world.bounds(-150, -600, 300, 600);
    for (let index = 0; index < 60; index++) {
      (index % 3 ? crate : ball)($.random.range(-120, 120), -30 - 9 * index, { w: 20, h: 14 });
    }
    const hero = $('<player>', { y: -570 });
    $.time.onTick((tick) => hero.velocity(tick % 120 < 60 ? 150 : -150, hero.velocity().y));
    await test.ticks(300);
    test.check($('rect').every((_, box) => box.y < 0 && Math.abs(box.x) < 150));
    return test.hash();
  },
  { fps: [30, 144], workers: [1, 3] },
);
