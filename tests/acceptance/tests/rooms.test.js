const { ticks, until, check, equal, throws } = $.test;

function house() {
  $.world.gravity(0, 0);
  $.prefab.register('chest', { tag: 'pickup', data: { isOpen: false }, children: [{ part: 'lid', y: -8 }] });
  $.room.define('hall', {
    tilemap: { tile: 16, solid: true, data: ['111111111111', '100001000000', '100001000000', '111111111111'] },
    instances: [
      { prefab: 'chest', id: 'chest', x: 40, y: 32 },
      { prefab: 'chest', nid: 'spare', x: 60, y: 32 },
      { tag: 'enemy', nid: 'rat', x: 300, y: 200, remember: false },
      { tag: 'rect', nid: 'crate', x: 10, y: 100, remember: ['x'] },
    ],
    markers: { start: { x: 110, y: 32 }, hatch: { x: 140, y: 32 } },
    exits: {
      down: { x: 176, y: 16, w: 16, h: 32, to: 'cellar', marker: 'stairs' },
      up: { to: 'attic', marker: 'door' },
    },
    enter: () => $.time.every(100, () => $.emit('drip')),
  });
  $.room.define('cellar', 'rooms/cellar.tmx').define('attic', 'rooms/attic.room.json');
  return $('<player>', { id: 'hero', w: 10, h: 10 });
}
const nids = () => $('[nid]').map((_, node) => node.attr('nid'));

$.test.case('entering and leaving rooms leaves the HUD and the settings alone, and nothing behind', async () => {
  const [hero, hud] = [house(), $('<text>', { text: 'HUD', layer: 1000 })];
  $.camera.zoom(2);
  $.time.scale(0.5);
  await ticks(1);
  const before = $.diag.counts();
  for (let lap = 0; lap < 20; lap++) {
    for (const id of ['hall', 'cellar', 'attic']) check($.room.enter(id, { traveller: hero }).ok);
  }
  equal([$.room.generation(), $.room.current(), $.room.leave(), $.room.current()], [60, 'attic', true, null]);
  await ticks(3);
  equal(
    [$.diag.counts(), hud.text(), $.camera.zoom(), $.time.scale(), $.world.gravity()],
    [before, 'HUD', 2, 0.5, { x: 0, y: 0 }],
  );
});

$.test.case('a room has the same ids each time, from data, a map or a file', () => {
  house();
  const expected = ['hall/chest', 'hall/chest/lid', 'hall/spare', 'hall/spare/lid', 'hall/rat', 'hall/crate'];
  for (let lap = 0; lap < 3; lap++) {
    $.room.enter('hall');
    equal([nids(), $('#chest').x, $.room.node('spare/lid').pos()], [expected, 40, { x: 60, y: 24 }]);
  }
  equal($.room.bounds(), { x: 0, y: 0, w: 192, h: 64 });
  $.room.enter('cellar');
  equal(
    [nids(), $.room.node('object-3').attr('fuel'), $.room.marker('stairs')],
    [['cellar/object-3', 'cellar/object-3/0'], 5, { x: 24, y: 32, ok: true }],
  );
  $.room.enter('attic');
  equal(
    [$.room.node('lamp').sprite(), $.room.marker('door').facing, $.room.marker('none').ok],
    ['clips/sheet.png', 'east', false],
  );
});

$.test.case('the traveller takes an exit by walking into it, and not the one that it arrives in', async () => {
  const [hero, log] = [house(), []];
  $.on('room:enter', ({ data }) => log.push(data.id));
  $.room.enter('hall', { traveller: hero, marker: 'start' });
  hero.steer(1, 0);
  await until(() => $.room.current() === 'cellar');
  equal(hero.pos(), { x: 24, y: 32 });
  await until(() => hero.x > 60);
  equal(log, ['hall', 'cellar']);
  hero.steer(-1, 0);
  await until(() => $.room.current() === 'hall');
  equal(hero.steer(0, 0).pos(), { x: 140, y: 32 });

  $.on('room:exit', ({ data }) => data.name === 'down' && data.cancel());
  equal([$.room.take('down'), $.room.take('nowhere'), $.room.take('up'), log.at(-1)], [false, false, true, 'attic']);
});

$.test.case('a room that cannot be built leaves the current one as it was', () => {
  house();
  $.room.define('ruin', { instances: [{ id: 'chest' }, { w: 'wide' }] });
  $.room.enter('hall');
  const [chest, count] = [$('#chest'), $.count()];
  $.test.expectError('E_BAD_NUMBER');
  $.test.expectError('E_UNKNOWN_NAME');
  equal(
    [$.room.enter('ruin').ok, $.room.enter('nowhere').ok, $.room.enter('attic', { marker: 'none' }).ok],
    [false, false, false],
  );
  equal([$.room.current(), $.room.generation(), $('#chest') === chest, $.count()], ['hall', 1, true, count]);
  throws('E_BAD_ARGUMENT', () => $.room.define('twins', { instances: [{ nid: 'a' }, { nid: 'a' }] }));
  throws('E_BAD_NUMBER', () => $.room.define('lost', { markers: { a: { x: 1 } } }));
});

$.test.case('a save keeps the room and its changes: a door, a chest, a crate and what was destroyed', () => {
  house();
  const isDoorShut = () => [$.room.map().tileAt(5, 1) > 0, !$.world.lineOfSight([72, 24], [104, 24])];
  const facts = () => [
    isDoorShut(),
    $('#chest').data('isOpen'),
    $.room.node('crate').pos(),
    $.room.node('spare').length,
    $.room.node('rat').length,
  ];
  $.room.enter('hall');
  const fresh = facts();
  equal(fresh, [[true, true], false, { x: 10, y: 100 }, 1, 1]);
  $.room.map().setTile(5, 1, 0);
  $('#chest').data('isOpen', true);
  $.room.node('crate').at(77, 88);
  $([$.room.node('spare'), $.room.node('rat')]).remove();
  const changed = [[false, false], true, { x: 77, y: 100 }, 0, 1];
  for (const id of ['attic', 'hall', 'hall', 'attic', 'hall']) $.room.enter(id);
  equal(facts(), changed);

  check($.store.set('rooms', $.room.state()) && $.store.save());
  $.room.enter('attic');
  $.room.forget().enter('hall');
  equal(facts(), fresh);
  $.room.enter('cellar');
  $.store.clear();
  $.store.load();
  equal([$.room.restore($.store.get('rooms')).id, facts()], ['hall', changed]);
  throws('E_BAD_ARGUMENT', () => $.room.restore({ version: 2 }));
});

$.test.case('the graph of rooms is checked without making a node', () => {
  house();
  equal([$.room.check('hall'), $.count()], [{ ok: true, problems: [], oneWay: [] }, 1]);
  $.room.define('attic', {
    markers: { door: { x: 0, y: 0 } },
    exits: { a: { to: 'roof' }, b: { to: 'hall', marker: 'x' } },
  });
  const { problems, oneWay } = $.room.define('vault', {}).check('hall');
  equal(
    [problems.map(Object.values), oneWay],
    [
      [
        ['attic', 'a', 'no-room'],
        ['attic', 'b', 'no-marker'],
        ['vault', null, 'unreachable'],
      ],
      ['attic'],
    ],
  );
});

$.test.case(
  'in a room of chunks only what is near the traveller is live, and it comes back as it was left',
  async () => {
    const instances = Array.from({ length: 10000 }, (_, index) => ({ tag: 'pickup', x: 20 * index, y: 0 }));
    const hero = $('<rect>');
    $.room.define('road', { instances, chunks: { size: 200, reach: 300 } }).enter('road', { traveller: hero });
    equal($.count('pickup'), 20);
    $.room.node('3').remove();
    $.room.node('4').data('seen', true);
    const pet = $.room.node('5');
    let most = 0;
    for (let x = 0; x <= 6000; x += 50) {
      $([hero, pet]).at(x, 0);
      await ticks(1);
      most = Math.max(most, $.count('pickup'));
    }
    equal(
      [most <= 61, $('pickup').within(hero, 300).length, $.room.node('4').length, pet.exists()],
      [true, 32, 0, true],
    );
    hero.at(0, 0);
    await ticks(1);
    equal([$.room.node('3').length, $.room.node('4').data('seen'), $.room.node('5').length], [0, true, 1]);
    return $.test.hash();
  },
  { fps: [30, 144] },
);

$.test.case('a room ends with its scene', async () => {
  $.scene.add('game', () => house() && $.room.enter('hall')).add('title', () => {});
  await $.scene.loadAsync('game', { transition: 'none' });
  $.room.node('spare').remove();
  await $.scene.loadAsync('title', { transition: 'none' });
  equal([$.room.current(), $.count(), $.room.state().rooms.hall.removed], [null, 0, ['hall/spare']]);
});

$.test.case('a room may send the traveller on as it is entered, but not while it is built or left', () => {
  const entered = [];
  $.on('room:enter', ({ data }) => entered.push(data.id));
  $.room.define('yard', { instances: [{ class: 'well' }] }).define('gate', { enter: () => $.room.enter('yard') });
  $.room.enter('gate');
  equal([$.room.current(), entered], ['yard', ['yard']]);

  $.test.expectError('E_BAD_ARGUMENT');
  const onward = () => check(!$.room.enter('yard').ok);
  $.room.define('maze', { instances: [{ setup: onward }], leave: onward }).define('field', {});
  for (const id of ['maze', 'field']) equal([$.room.enter(id).ok, $.room.current(), $.count('.well')], [true, id, 0]);
});
