const { ticks, check, equal, throws } = $.test;

const KNIGHT = {
  tag: 'enemy',
  class: 'knight',
  x: 100,
  y: 50,
  hp: 12,
  speed: 40,
  bag: ['key'],
  data: { seen: [] },
  children: [{ part: 'arm', x: 110, y: 45, children: [{ part: 'sword', tag: 'sprite', id: 'sword', x: 120, y: 45 }] }],
};

$.test.case('a round trip through data is byte for byte the same, and so is the node', () => {
  const sheet = { src: 'clips/sheet.png', cols: 2 };
  const hero = $('<player>', {
    id: 'hero',
    nid: 'h',
    class: 'a b',
    x: 0.1,
    y: -7,
    sprite: sheet,
    frame: 1,
    hp: 7,
    team: 'red',
  })
    .controls({ jumpForce: 300 })
    .collision(10, 20)
    .shape('capsule', 4)
    .pivot(0.25, 1)
    .hurtbox('head', { w: 8, h: 8, y: -12 })
    .areaOn('head', false)
    .addTag('good')
    .attr({
      mask: 6,
      layerBits: 4,
      friction: 0.5,
      blend: 'add',
      note: { deep: [1, 2] },
      alpha: 0.3,
      color: '#10203040',
    })
    .data('coins', 3)
    .flip(true);
  $('<circle>', { parent: hero, radius: 5 }).localAt(12, 3).localAngle(0.3);
  $('<text>', { parent: hero, text: 'Привет', size: 11, align: 'center', visible: false });
  $('<light>', { parent: hero, radius: 90, intensity: 2, cone: 1 });
  $('<particles>', { parent: hero, amount: 7, speed: [1, 2] });
  $('<wall>', { parent: hero, angle: 1, w: 9 }).oneWay().patrol({ range: 30 });
  $('<bullet>', { parent: hero, body: null, sprite: 'clips/sheet.png' }).region(1, 1, 3, 2);
  $('<trigger>', { parent: hero, parallax: 0.5 });
  $.tilemap.fromASCII(['#.', '##'], { '#': 1 }, { tile: 8, solid: true, parent: hero }).setTile(1, 0, 1);

  const text = JSON.stringify(hero.toData());
  hero.remove();
  const again = $.prefab.load(JSON.parse(text));
  equal(JSON.stringify(again.toData()), text);
  equal(
    [again.attr('nid'), again.hp(), again.maxHp(), again.frame(), again.team(), again.shape()],
    ['h', 7, 100, 1, 'red', 'capsule'],
  );
  equal(
    [again.collision(), again.area('head').role, again.areaOn('head'), again.controller() !== null],
    [{ w: 10, h: 20 }, 'hurtbox', false, true],
  );
  equal(
    [again.find('wall').attr('patrol'), again.find('tilemap').solidAt(1, 0), again.find('bullet').body()],
    [true, true, null],
  );
  const { x } = again.find('circle');
  equal(again.move(5, 0).find('circle').x, x + 5);
  equal($.diag.list(), []);
});

$.test.case('data has the documented fields, and no function, node or cycle', () => {
  const loop = { name: 'loop' };
  loop.self = loop;
  const data = $('<rect>', { color: 'red', loop, act() {}, friend: $('<rect>'), seen: new Set([1]) }).toData();
  const fields = `tag id nid class tags data x y w h angle scaleX scaleY alpha visible layer depth color hoverColor
    textColor fillColor text fontSize value max radius intensity r team hp maxHp body gravity
    hitbox collisionMask sprite frame attrs children`;
  equal(Object.keys(data), fields.split(/\s+/));
  equal([data.color, data.attrs], ['#ff0000ff', { loop: { name: 'loop' }, seen: [1] }]);
  equal([$('rect').toData().length, $(null).toData()], [2, null]);
});

$.test.case('an instance moves as a whole, shares nothing, and gets free ids and stable ones', () => {
  $.prefab.register('knight', KNIGHT);
  const [first, second] = ['west', 'east'].map((nid) =>
    $.prefab.instantiate('knight', { x: 0, y: 0, nid, class: nid }),
  );
  equal(
    [first.find('sprite').pos(), first.hp(), first.maxHp(), first.speed(), first.prefab()],
    [{ x: 20, y: -5 }, 12, 30, 40, 'knight'],
  );
  equal(
    $('sprite').map((_, node) => [node.attr('id'), node.attr('nid')]),
    [
      ['sword', 'west/arm/sword'],
      ['sword2', 'east/arm/sword'],
    ],
  );
  first.attr('bag').push('coin');
  first.data('seen').push(1);
  equal([second.attr('bag'), second.data('seen'), second.attr('class')], [['key'], [], 'knight east']);
  equal($.prefab.instantiate('knight', { count: 50, parent: first }).length, 50);
  equal(new Set($('sprite').map((_, node) => node.attr('id'))).size, 52);

  const copy = second.clone();
  equal(
    [copy.pos(), copy.attr('nid'), copy.find('sprite').length, $('#sword2').closest('enemy') === second],
    [second.pos(), undefined, 1, true],
  );
});

$.test.case('a prefab extends another, and overrides reach its root and its named parts', () => {
  const order = [];
  $.prefab.register('knight', { ...KNIGHT, setup: (node) => order.push(node.find('*').length) });
  $.prefab.register('boss', {
    extend: 'knight',
    overrides: { hp: 300, size: [48, 64], class: 'boss', tags: ['big'], children: { 'arm/sword': { color: 'red' } } },
    add: [{ class: 'helmet', y: 20 }],
    setup: (_, options) => order.push(options.level),
  });
  $.prefab.register('squad', ({ size = 1 }) => ({
    tag: 'area',
    children: Array(size).fill({ prefab: 'boss', x: 7, y: 0 }),
  }));
  const boss = $.prefab.instantiate('boss', { level: 3, overrides: { pos: [0, 0], mood: 'grim' } });
  equal(
    [boss.hp(), boss.size(), boss.attr('class'), boss.attr('tags'), boss.attr('mood')],
    [300, { w: 48, h: 64 }, 'knight boss', ['big'], 'grim'],
  );
  equal([boss.find('sprite').color(), boss.find('.helmet').pos(), order], ['#ff0000', { x: 0, y: -30 }, [3, 3]]);
  equal($.prefab.instantiate('knight').find('sprite').color(), '#ffffff');
  equal(
    [2, 3].map((size) =>
      $.prefab
        .instantiate('squad', { size, x: 10 })
        .children()
        .map((_, { x }) => x),
    ),
    [
      [17, 17],
      [17, 17, 17],
    ],
  );
  equal([$.prefab.get('boss').hp, $.prefab.get('nobody'), $.prefab.list()], [300, null, ['knight', 'boss', 'squad']]);
  throws('E_UNKNOWN_NAME', () => $.prefab.instantiate('boss', { overrides: { children: { leg: {} } } }));
});

$.test.case('what setup starts ends with the node', async () => {
  let nCalls = 0;
  const node = $.prefab.instantiate({ setup: () => $.time.onTick(() => nCalls++) });
  await ticks(3);
  node.remove();
  await ticks(3);
  equal(nCalls, 3);
});

$.test.case('a prefab that cannot be made leaves nothing behind', () => {
  $.prefab.register('egg', { extend: 'hen' }).register('hen', { children: [{ prefab: 'egg' }] });
  throws('E_CYCLE', () => $.prefab.instantiate('egg'));
  throws('E_UNKNOWN_NAME', () => $.prefab.instantiate('nobody'));
  throws('E_BAD_NUMBER', () => $.prefab.instantiate([{}, { children: [{}, { w: 'wide' }] }]));
  throws('E_LIMIT', () => $.prefab.instantiate({}, { count: 1e9 }));
  equal($.count(), 0);
});

$.test.case('a file in prefabs/ needs no registering, its paths are its own, and its faults have a line', () => {
  const torch = $.prefab.instantiate('torch', { x: 5 });
  equal([$.prefab.has('torch'), torch.sprite(), torch.find('light').x], [true, 'clips/sheet.png', 5]);
  try {
    $.prefab.instantiate('rooms/mistake.prefab.json');
  } catch ({ code, file, line }) {
    return equal([code, file, line], ['E_BAD_ASSET', 'rooms/mistake.prefab.json', 5]);
  }
  check(false);
});

$.test.case('a scene is saved and put back, and one that cannot be loaded leaves the world as it was', () => {
  $.prefab.instantiate(KNIGHT, { id: 'knight' });
  const before = JSON.stringify($('#knight').toData());
  check($.prefab.saveScene('level') && $.prefab.saveTo('guard', '#knight'));
  $('#knight').at(0, 0);
  $('<rect>', { class: 'junk' });
  $.store.clear();
  $.prefab.loadScene('level', { clear: true });
  equal([JSON.stringify($('#knight').toData()), $.count()], [before, 3]);
  equal($.prefab.loadFrom('guard', { x: 9 }).attr('id'), 'knight2');
  $.store.set('scene:bad', [{ id: 'knight' }, { w: 'wide' }]);
  throws('E_BAD_NUMBER', () => $.prefab.loadScene('bad', { clear: true }));
  equal([JSON.stringify($('#knight').toData()), $.count()], [before, 6]);
});
