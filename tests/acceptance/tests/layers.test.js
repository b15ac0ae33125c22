const { ticks, frames, check, equal, near, throws } = $.test;

const SMALL = { size: [200, 100] };
/** One letter for each point of the middle row: red, green, blue, or none of those. */
async function row(...xs) {
  const colors = await $.test.pixels(xs.map((x) => [x, 50]));
  const letter = (color) => ({ '255,0,0': 'r', '0,255,0': 'g', '0,0,255': 'b' })[color.slice(0, 3)] ?? '.';
  return colors.map(letter).join('');
}

$.test.case('a layer gives its order to all that joins it, but not to a layer inside it', async () => {
  const [back, front] = [$.layers.create({ name: 'back', order: -5 }), $.layers.create({ name: 'front' })];
  const [tree, inner] = [$('<rect>'), $.layers.create({ name: 'inner', order: 9, parent: back })];
  const [leaf, bird] = [$('<rect>', { parent: tree }), $('<rect>', { parent: inner })];
  tree.appendTo(back);
  equal(
    [leaf.layer(), bird.layer(), $.layers.of(leaf), $.layers.of(bird), $.layers.of($('<rect>'))],
    [-5, 9, 'back', 'inner', null],
  );
  equal([$.layers.list(), $.layers.current(), $.layers.order('front')], [['back', 'front', 'inner'], 'inner', 1]);
  equal(
    [$.layers.order('back', 3).order('back'), leaf.layer(), $.layers.bringToFront(leaf), leaf.layer()],
    [3, 3, 'back', 10],
  );
  equal([$.layers.sendToBack('inner'), bird.layer(), leaf.appendTo(front).layer()], ['inner', -1, 1]);
  front.layer(4);
  await ticks(1);
  equal(leaf.layer(), 4);
  tree.hide();
  equal(
    [$.layers.hide('back'), $.layers.toggle('back'), tree.isVisible(), $.layers.show('none')],
    [true, true, false, false],
  );
  equal(
    [$.layers.remove('back'), bird.exists(), $.layers.get('back').length, $.layers.clear().list()],
    [true, false, 0, []],
  );
  throws('E_UNKNOWN_NAME', () => $.layers.order('back', 1));
});

$.test.case(
  'parallax shifts the picture and never the position, in order, and without a jump',
  async () => {
    $.camera.at(1000, 0);
    const far = $.layers.create({ order: -1, parallax: 0.5 });
    const hill = $('<rect>', { x: 1000, w: 20, color: '#0000ff' }).appendTo(far);
    const moon = $('<rect>', { x: 1050, w: 10, color: '#00ff00', layer: -2 }).parallax(0);
    $('<rect>', { x: 1000, w: 10, color: '#ff0000' });
    equal(await row(60, 80, 93, 100, 150), '..brg');
    $.camera.at(1040, 0);
    equal(await row(60, 80, 93, 100, 150), 'rb..g');
    equal([hill.x, moon.x, hill.parallax(), $('rect').last().parallax()], [1000, 1050, 0.5, null]);
    moon.move(4, 0);
    equal(await row(147, 158), '.g', 'a drift keeps its anchor');
    moon.at(960, 0);
    equal(await row(20, 158), 'g.', 'a teleport shows where it is');
    hill.detach();
    equal([await row(53, 80), hill.parallax()], ['b.', null]);
  },
  SMALL,
);

$.test.case(
  'each view has its own parallax',
  async () => {
    $('<rect>', { w: 10, color: '#00ff00' }).parallax(0, { anchor: [0, 0] });
    $.camera.split(2);
    $.camera.at(-500, 0).viewAt('p2', 700, 30);
    equal(await row(30, 50, 150), '.gg');
  },
  SMALL,
);

$.test.case(
  'a repeated sprite fills the view at any distance, with no more nodes',
  async () => {
    const layer = $.layers.create({ name: 'fence', parallax: 0.5 });
    $('<rect>', { w: 10, color: '#ff0000', parent: layer });
    $.layers.repeat('fence', { period: 40 });
    $.camera.at(-80020, 0);
    equal(
      [await row(10, 30, 50, 70, 110, 150, 190), $.count(), $.layers.repeatInfo(layer)],
      ['.r.rrrr', 2, { period: 40 }],
    );
    $.layers.repeat(layer);
    equal(await row(0, 33, 100, 199), 'rrrr');
    equal([$.layers.repeatOff(layer).repeatInfo(layer), await row(0, 100)], [null, '..']);
  },
  SMALL,
);

$.test.case(
  'a tint covers the view: a layer’s what is under it, and a fade the world but not the UI',
  async () => {
    $.layers.create({ order: 1, modulate: '#00ff00' });
    $('<rect>', { x: -50, w: 10, color: '#ff0000' });
    $('<rect>', { x: 0, w: 10, color: '#ff0000', layer: 2 });
    $('<rect>', { x: 50, w: 10, color: '#ff0000', layer: 1000 });
    equal(await row(0, 50, 100, 150, 199), 'ggrrg');
    $.layers.fade('#0000ff');
    equal(
      [await row(0, 50, 100, 150, 199), $.layers.fade(), $.layers.list().length],
      ['bbbrb', { color: '#0000ff', alpha: 1 }, 1],
    );
    $.layers.fade(null);
    equal(await row(100), 'r');
  },
  SMALL,
);

$.test.case('a fade is even in game time, and is resolved when it ends, is replaced or loses its scene', async () => {
  const log = [];
  $.layers.fadeOut(500).then(() => log.push('out'));
  await ticks(15);
  near($.layers.fade().alpha, 0.5);
  $.time.pause();
  await frames(10);
  near($.layers.fade().alpha, 0.5);
  $.time.resume();
  await $.layers.fadeIn(100);
  equal([log, $.layers.fade().alpha], [['out'], 0]);
  $.layers.fadeOut(9000).then(() => log.push('cut'));
  await $.scene.add('next', () => {}).loadAsync('next', { transition: 'none' });
  await ticks(2);
  equal([log, $.layers.fade()], [['out', 'cut'], { color: null, alpha: 0 }]);
});

$.test.case('a file makes its layers, and a body has no parallax', () => {
  const far = $.layers.load('rooms/hills.layers.json').last().children();
  equal(
    [$.layers.list(), far.sprite(), far.layer(), far.parallax(), $.layers.repeatInfo('far')],
    [['far', 'near'], 'clips/sheet.png', -3, 0.25, { period: 50 }],
  );
  equal([$.layers.get('near').isVisible(), $.layers.modulate().color], [false, '#102040']);
  near($.layers.modulate().alpha, 0.25, 0.01);
  equal([$('<wall>').appendTo(far.parent()).parallax(), $('<wall>').parallax(0.5).parallax()], [null, null]);
  check($.diag.list().some(({ message }) => message.includes('no parallax')));
});
