const { case: test, check, equal, near, throws, ticks } = $.test;

/** @param {Attributes} [attributes] */
const box = (attributes) => $('<enemy>', { w: 10, h: 10, gravity: false, ...attributes });

/** The sensor events of a node, as text. @param {Wrapper} node */
function diary(node) {
  /** @type {string[]} */
  const lines = [];
  for (const name of ['enter', 'leave']) {
    node.on(`sensor:${name}`, ({ data }) => {
      lines.push([name, data.selfArea, data.other.attr('id'), data.otherArea].filter(Boolean).join(' '));
    });
  }
  return lines;
}

/** @param {Wrapper} node @param {string} name */
const overlapped = (node, name) => node.areaOverlap(name).map((found) => found.area ?? found.node.attr('id'));

test('a capsule, a contact circle and a weapon box of one owner work independently', async () => {
  $('<wall>', { y: 30, w: 2000, h: 20, layerBits: 2 });
  const hero = $('<player>', { w: 12, h: 40 }).shape('capsule');
  hero.area('contact', { radius: 14, mask: 1 }).hitbox('sword', { x: 40, w: 30, h: 8, mask: 1 });
  const lines = diary(hero);
  box({ id: 'near', x: -17 });
  box({ id: 'far', x: 50 });
  await ticks(2);
  equal(lines.splice(0), ['enter contact near', 'enter sword far']);

  hero.areaOn('sword', false).velocity(0, -300);
  await ticks(1);
  equal(lines.splice(0), ['leave sword far']);
  await ticks(60);
  equal(lines, ['leave contact near', 'enter contact near']);
  check(hero.onFloor() && hero.y === 0, 'it jumped and landed without its sword');
});

test('areas are no nodes', () => {
  const hero = $('<player>').hitbox('sword').hurtbox('head').interaction('talk').area('feet', { sensor: false });
  equal([$('*').length, $.world.count(), hero.children().length, $.diag.counts().bodies], [1, 1, 0, 1]);
  equal(
    hero.areas().map(({ name, role }) => `${name}:${role}`),
    ['sword:hitbox', 'head:hurtbox', 'talk:interaction', 'feet:feet'],
  );
});

test('an offset and an angle follow a flip and a turn, and are not scaled', () => {
  const hero = $('<rect>').area('blade', { x: 40, w: 40, h: 2, angle: Math.PI / 4 });
  const corners = { a: [50, 10], b: [-50, 10], c: [50, -10], d: [-50, -10], e: [-10, 50], f: [-10, -50] };
  for (const [id, [x, y]] of Object.entries(corners)) box({ id, x, y, w: 2, h: 2 });
  const tipAfter = (/** @type {Wrapper} */ node) => overlapped(node, 'blade').join();
  equal(tipAfter(hero), 'a');
  equal(tipAfter(hero.scale(3)), 'a');
  equal(tipAfter(hero.flip(true, false)), 'b');
  equal(tipAfter(hero.flip(false, true)), 'c');
  equal(tipAfter(hero.flip(true, true)), 'd');
  equal(tipAfter(hero.flip(false, false).angle(Math.PI / 2)), 'e');
  equal(tipAfter(hero.flip(true, false)), 'f');
});

test('an area lies where a follower of the same shape would', () => {
  const points = [0, 0, 40, 0, 0, 16];
  const [node, probe] = [$('<rect>'), box({ id: 'probe', w: 0.2, h: 0.2 })];
  const twin = $('<rect>').appendTo(node);
  for (let round = 0; round < 300; round++) {
    const [x, y, angle] = [$.random.range(-50, 50), $.random.range(-50, 50), $.random.range(-4, 4)];
    node.at($.random.range(-500, 500), 0).angle($.random.range(-4, 4));
    node.flip($.random.chance(0.5), $.random.chance(0.5)).area('wedge', { points, x, y, angle });
    twin.localAt(x, y).localAngle(angle).localScale(1, 1);
    const finds = (/** @type {number} */ u, /** @type {number} */ v) => {
      probe.at(twin.worldPoint(u, v));
      return node.areaOverlap('wedge').length === 1;
    };
    equal([finds(33, 1), finds(1, 13), finds(33, 8), finds(-3, 5), finds(20, -3)], [true, true, false, false, false]);
  }
});

test('an area that opens finds a sleeper that is already inside', async () => {
  const [hero, sleeper] = [$('<rect>').hitbox('sword', { enabled: false }), box({ id: 'sleeper' })];
  const lines = diary(hero);
  await ticks(60);
  check(sleeper.sleeping() && lines.length === 0 && hero.areaOverlap('sword').length === 0);
  equal(overlapped(hero.areaOn('sword', true), 'sword'), ['sleeper'], 'a query sees it at once');
  await ticks(1);
  equal(lines, ['enter sword sleeper']);
});

test('hiding, sleep and processing leave an area on', async () => {
  const guard = box().area('sight', { radius: 50 });
  const lines = diary(guard);
  box({ id: 'thief', x: 30 });
  for (const change of [() => {}, () => guard.hide(), () => guard.pause(), () => guard.active(false)]) {
    change();
    await ticks(2);
    equal([guard.areaOn('sight'), overlapped(guard, 'sight'), lines], [true, ['thief'], ['enter sight thief']]);
  }
});

test('reopening gives a leave and an enter, and reshaping gives nothing', async () => {
  const hero = $('<rect>').area('ring', {});
  const lines = diary(hero);
  box({ id: 'foe' });
  await ticks(1);
  hero.area('ring', { radius: 40 });
  await ticks(1);
  equal(lines.splice(0), ['enter ring foe']);
  hero.areaOn('ring', false).areaOn('ring', true);
  await ticks(1);
  equal(lines.splice(0), ['leave ring foe', 'enter ring foe']);
  hero.removeArea('ring').area('other', { x: 500 });
  await ticks(3);
  equal(lines, ['leave ring foe'], 'a removed area is still named');
});

for (const [how, end] of Object.entries({
  closed: (/** @type {Wrapper} */ node) => node.areaOn('ring', false),
  removed: (/** @type {Wrapper} */ node) => node.removeArea('ring'),
  destroyed: (/** @type {Wrapper} */ node) => node.remove(),
})) {
  test(`an area that is ${how} by a handler begins nothing more`, async () => {
    const hero = $('<rect>').area('ring', { w: 100 });
    const lines = diary(hero);
    hero.on('sensor:enter', () => end(hero));
    for (const [index, id] of ['a', 'b', 'c'].entries()) box({ id, x: 20 * index - 20 });
    await ticks(5);
    equal(lines, ['enter ring a', 'leave ring a']);
  });
}

test('a contact names both areas, their roles and their owners', async () => {
  const hero = $('<player>', { gravity: false });
  const sword = $('<rect>').appendTo(hero).localAt(40, 0).hitbox('blade', { w: 100 });
  const foe = box({ x: 200 }).hurtbox('head', { x: -120 });
  /** @type {any[]} */
  const seen = [];
  sword.on('collide', ({ data }) => seen.push(data));
  await ticks(2);
  const [{ selfArea, otherArea, selfRole, otherRole, selfOwner, otherOwner, sensor, nx }] = seen;
  equal(
    [seen.length, selfArea, otherArea, selfRole, otherRole, selfOwner, otherOwner, sensor, nx],
    [1, 'blade', 'head', 'hitbox', 'hurtbox', hero, foe, true, null],
  );
});

test('each area has its own layer, mask and group', () => {
  const node = $('<rect>', { mask: 2 }).area('inherits', {}).area('own', { mask: 4 });
  node.area('shy', { mask: 6, group: -1 }).area('unwanted', { mask: 6, layer: 8 });
  box({ id: 'two', layerBits: 2, group: -1 });
  box({ id: 'four', layerBits: 4, mask: 1 });
  const found = node.areas().map(({ name }) => overlapped(node, name).join());
  equal(found, ['two', 'four', 'four', 'two']);
});

test('an area senses tiles, as one party', async () => {
  $('<tilemap>', { id: 'map', tile: 16, data: [[1, 1, 1, 1]], solid: true });
  const feet = $('<rect>').at($('#map')).area('feet', { w: 50, h: 4 });
  const lines = diary(feet);
  await ticks(3);
  equal([lines, overlapped(feet, 'feet')], [['enter feet map'], ['map']]);
});

test('a solid area carries and blocks others until it is off', async () => {
  const lift = $('<rect>', { body: 'kinematic', y: 200 }).area('deck', { y: -100, w: 80, h: 10, sensor: false });
  const rider = $('<enemy>', { w: 10, h: 10 });
  /** @type {string[]} */
  const areas = [];
  rider.on('collide', ({ data }) => areas.push(`${data.otherArea} ${data.sensor}`));
  await ticks(90);
  equal([rider.y, rider.sleeping(), areas], [90, true, ['deck false']]);
  equal($.world.raycast(30, 0, 30, 300)?.point, { x: 30, y: 95 });
  lift.velocity(60, -60);
  await ticks(30);
  near(rider.pos(), { x: 30, y: 60 }, 0.1);
  lift.velocity(0, 0);
  await ticks(60);
  lift.areaOn('deck', false);
  equal($.world.raycast(60, 0, 60, 300), null);
  await ticks(60);
  near(rider.y, 170 - 16 - 5, 0.1, 'it woke, and fell onto the body');
});

test('three bodies in a sensor give three enters and three leaves, whoever is destroyed', async () => {
  const sensors = [$('<wall>', { w: 200 }).sensor(true), $('<rect>', { y: 100 }).area('ring', { w: 200 })];
  for (const [nth, sensor] of sensors.entries()) {
    const [lines, y] = [diary(sensor), sensor.y];
    const bodies = ['a', 'b', 'c'].map((id, index) => box({ id, x: 20 * index, y }));
    bodies[0].on('sensor:enter', ({ self }) => self.remove());
    await ticks(11);
    bodies[1].remove();
    if (nth === 1) equal(overlapped(sensor, 'ring'), ['c']);
    await ticks(5);
    sensor.remove();
    await ticks(5);
    const expected = ['enter a', 'enter b', 'enter c', 'leave a', 'leave b', 'leave c'];
    equal(
      lines.map((line) => line.replace('ring ', '')),
      expected,
    );
  }
});

for (const kind of ['body', 'sensor', 'area']) {
  test(`a fast shot's ${kind} crosses a thin area exactly once, and never behind a wall`, async () => {
    const counts = new Array(200).fill(0);
    for (const lane of counts.keys()) {
      const y = 20 * lane;
      if (lane >= 100) $('<wall>', { x: 298, y, w: 2, h: 10 });
      $('<rect>', { x: 300, y })
        .area('wire', { w: 2, h: 10 })
        .on('sensor:enter', ({ data }) => (counts[lane] += Number(kind !== 'area' || data.otherArea === 'tip')));
      const shot = $('<bullet>', { x: lane % 100, y, w: 4, h: 4 }).velocity(6000, 0);
      if (kind === 'area') shot.hitbox('tip', { w: 4, h: 4 });
      else shot.sensor(kind === 'sensor');
    }
    await ticks(8);
    equal(
      counts,
      counts.map((_, lane) => Number(lane < 100)),
    );
  });
}

test('nodes that remove themselves and each other in an update are each cleaned up once', async () => {
  const [updates, removals] = [new Array(5).fill(0), new Array(5).fill(0)];
  const nodes = updates.map((_, index) => box({ x: 20 * index }).hurtbox('body'));
  for (const [index, node] of nodes.entries()) {
    node.on('remove', () => removals[index]++);
    const update = () => {
      updates[index]++;
      if (index === 1) $.world.remove([node, nodes[3], nodes[3]]);
    };
    $.time.onTick(update, { node });
  }
  await ticks(1);
  equal(updates, [1, 1, 1, 0, 1]);
  await ticks(3);
  equal(removals, [0, 1, 0, 1, 0]);
});

test('bad options are refused, and change nothing', () => {
  const node = $('<rect>').area('ring', { radius: 5 });
  const before = node.areas();
  for (const options of [{ w: 0 }, { radius: -1 }, { shape: 'star' }, { points: [0, 0, 1, 1, 2, 2] }, { shape: '' }]) {
    throws('E_BAD_SHAPE', () => node.area('ring', /** @type {any} */ ({ x: 9, ...options })));
  }
  throws('E_BAD_NUMBER', () => node.area('new', { x: Number.NaN }));
  throws('E_BAD_NUMBER', () => node.hitbox('new', { damage: -1 }));
  throws('E_BAD_ARGUMENT', () => node.hitbox(/** @type {any} */ (7)));
  throws('E_MISSING_TARGET', () => node.area('new', { owner: '#nobody' }));
  throws('E_UNKNOWN_NAME', () => node.areaOn('new', true));
  throws('E_UNKNOWN_NAME', () => node.areaOverlap('new'));
  equal(node.areas(), before);
  $.test.expectError('E_UNKNOWN_NAME');
  node.interaction('talk', /** @type {any} */ ({ damage: 1 }));
  throws('E_LIMIT', () => {
    for (let index = 0; index < 256; index++) node.area(`a${index}`, {});
  });
});
