const { case: test, check, equal, throws, ticks, frames } = $.test;

/** @param {Attributes} [attributes] */
const walker = (attributes) => $('<player>', { w: 10, h: 10, gravity: false, ...attributes });

/** @type {string[]} */
const lines = [];

/** @param {string} id @param {ZoneOptions} [options] */
const zone = (id, options) =>
  $.triggers.zone({
    id,
    onEnter: () => lines.push(`enter ${id}`),
    onLeave: () => lines.push(`leave ${id}`),
    ...options,
  });

/** @param {Wrapper} node @param {number[]} xs */
async function visit(node, xs) {
  for (const x of xs) {
    node.at(x, 0);
    await ticks(1);
  }
}

test('zones that overlap do not chatter under a node that trembles on their edges', async () => {
  zone('left', { hysteresis: 8 });
  zone('right', { x: 108, hysteresis: 8 });
  const hero = walker();
  await visit(hero, [0, ...new Array(20).fill([52, 57]).flat()]);
  equal(lines.splice(0), ['enter left', 'enter right']);
  await visit(hero, [62.9, 63, 56, 54]);
  equal(lines, ['leave left', 'enter left']);
});

test('a once zone fires once, whoever subscribes again, until it is rearmed', async () => {
  const door = zone('door', { once: true });
  const [hero] = [walker(), walker({ y: 20 })];
  await visit(hero, [0, 500]);
  door.off('enter').on('enter', () => lines.push('again'));
  await visit(hero, [0, 500, 0]);
  equal([lines.splice(0), $.triggers.armed(door)], [['enter door', 'leave door'], false]);
  $.triggers.rearm(door);
  await ticks(5);
  equal(lines, ['again']);
});

test('a cooldown puts off the next visit, on game time', async () => {
  zone('pad', { cooldown: 500 });
  await visit(walker(), [0, 500, 0]);
  $.time.pause();
  await frames(60);
  $.time.resume();
  await ticks(27);
  equal(lines.splice(0), ['enter pad', 'leave pad']);
  await ticks(1);
  equal(lines, ['enter pad']);
});

test('a zone that is destroyed in enter takes nobody else, and its one visit ends', async () => {
  zone('coin').on('enter', ({ self }) => self.remove());
  walker({ x: -20 });
  walker({ x: 20 });
  await ticks(3);
  equal(lines, ['enter coin', 'leave coin']);
});

test('a visitor that is destroyed in enter leaves', async () => {
  const pit = zone('pit', { stay: true }).on('enter', ({ data }) => data.other.remove());
  pit.on('stay', () => lines.push('stay'));
  walker();
  await ticks(3);
  equal([lines, $.triggers.count(pit)], [['enter pit', 'leave pit'], 0]);
});

test('a teleport ends the old visit first, and crosses nothing on the way', async () => {
  for (const [index, id] of ['c', 'b', 'a'].entries()) zone(id, { x: 400 - 200 * index, hysteresis: 8 });
  await visit(walker(), [0, 400]);
  equal(lines, ['enter a', 'leave a', 'enter c']);
});

test('a zone made around a sleeper finds it, and switching it off ends the visit', async () => {
  const hero = walker();
  await ticks(60);
  const room = zone('room');
  for (const enabled of [true, false, true]) {
    $.triggers.set(room, { enabled });
    await ticks(1);
    equal([lines.splice(0), $.triggers.inside(room, hero)], [[`${enabled ? 'enter' : 'leave'} room`], enabled]);
  }
});

test('zones filter by tag, class and layer', async () => {
  const filters = [{ detect: 'enemy' }, { detect: '.red' }, { layers: 4 }, { detect: 'player', layers: 4 | 8 }, {}];
  const zones = filters.map((filter) => $.triggers.zone(filter));
  walker({ x: -30, class: 'red' });
  walker({ x: -10, class: 'red', layerBits: 8 });
  $('<enemy>', { x: 30, gravity: false, layerBits: 4 });
  await ticks(1);
  equal(zones.map($.triggers.count), [1, 2, 1, 1, 3]);
});

test(
  'stay follows its clock through a pause',
  async () => {
    const counts = { tick: 0, slow: 0, ui: 0 };
    $.triggers.zone({ onStay: () => counts.tick++ });
    $.triggers.zone({ stay: 250, onStay: () => counts.slow++ });
    $.triggers.zone({ clock: 'ui', onStay: () => counts.ui++ });
    walker();
    await ticks(61);
    equal(counts, { tick: 60, slow: 4, ui: 60 });
    $.time.pause();
    await $.test.until(() => counts.ui === 90);
    equal(counts, { tick: 60, slow: 4, ui: 90 });
  },
  { fps: [30, 60, 144] },
);

test('a zone ends with its scope, and so does its visit', async () => {
  const scope = $.scope();
  const room = zone('room', { scope });
  const hero = walker();
  await ticks(1);
  scope.close();
  check(!room.exists() && $.triggers.list().length === 0);
  await visit(hero, [500, 0]);
  equal(lines, ['enter room', 'leave room']);
});

test('bad rules are refused, and leave no zone', () => {
  throws('E_BAD_NUMBER', () => zone('a', { cooldown: -1 }));
  throws('E_BAD_ARGUMENT', () => zone('a', /** @type {any} */ ({ clock: 'wall' })));
  throws('E_BAD_ARGUMENT', () => zone('a', /** @type {any} */ ({ onStay: 1 })));
  equal($.triggers.list(), []);
  throws('E_BAD_ARGUMENT', () => $.triggers.set(zone('a'), /** @type {any} */ ({ twice: true })));
});
