// `$.ui`: documents, models, input and lifetime. The layout and styles have their own tests, in `gfx/ui`.

const { test, input, ui } = $;

async function tap(...names) {
  for (const name of names) {
    input.hold(name);
    await test.frames(2);
    input.hold(name, false);
    await test.frames(2);
  }
}

async function clickOn(doc, id) {
  const { x, y, w, h } = doc.rect(id);
  await test.frames(1);
  test.mouseMove(x + w / 2, y + h / 2);
  await tap('mouse.left');
}

function countPresses(name) {
  const seen = { count: 0 };
  $.time.onTick(() => {
    seen.count += Number(input.pressed(name));
  });
  return seen;
}

test.case('a document is one object, hidden at first, and reads its own writes', () => {
  const hud = ui.doc('ui/hud.rml');
  test.check(hud === ui.doc('./ui/hud.rml'));
  test.equal(
    [hud.visible(), hud.rect('bag'), hud.title(), hud.ids()],
    [false, null, 'HUD', ['score', 'bag', 'list', 'name']],
  );
  hud.show().style('score', 'height', '10px').attr('bag', 'data-key', 'k').setValue('name', 'Аня');
  test.equal(
    [hud.rect('bag'), hud.attr('bag', 'data-key'), hud.value('name')],
    [{ x: 0, y: 10, w: 200, h: 40 }, 'k', 'Аня'],
  );
  test.equal([hud.hide('score').rect('score'), hud.rect('bag').y, hud.show('score').rect('bag').y], [null, 0, 10]);
});

test.case('text stays text, and html takes markup', () => {
  const hud = ui.doc('ui/hud.rml').text('score', '<b id="in">1 & 2</b>');
  test.equal(
    [hud.content('score'), hud.ids().includes('in')],
    ['&lt;b id=&quot;in&quot;&gt;1 &amp; 2&lt;/b&gt;', false],
  );
  test.equal(hud.html('score', '<b id="in">1 &amp; 2</b>').text('in'), '1 & 2');
});

test.case('a click bubbles with its key, and reaches neither actions nor nodes', async () => {
  const hud = ui.doc('ui/hud.rml').show().html('list', '<p data-key="sword"><b id="label">Sword</b></p>');
  const [heard, shots] = [[], countPresses('mouse.left')];
  const handler = (...args) => heard.push(args.slice(0, 4));
  $('<rect>')
    .size(4000, 4000)
    .on('click', () => heard.push('node'));
  await clickOn(hud.on('list', 'click', handler).on('list', 'click', handler), 'label');
  test.equal([heard.splice(0), shots.count], [[['list', 'click', 'sword', 'label']], 0]);
  test.equal(hud.off('list', 'click'), 1);
  await clickOn(hud, 'label');
  test.equal([heard, shots.count], [['node'], 1]);
});

for (const confirm of ['space', 'gamepad0.a']) {
  test.case(
    `${confirm} on Resume closes the menu with no jump, and the next press jumps`,
    async () => {
      input.bind('jump', ['space', 'gamepad.a']);
      const jumps = countPresses('jump');
      const menu = ui.doc('ui/menu.rml').show({ modal: true });
      menu.on('resume', 'click', () => menu.hide());
      input.hold(confirm);
      await test.ticks(10);
      test.equal([menu.visible(), jumps.count, input.down('jump')], [false, 0, false]);
      input.hold(confirm, false);
      await test.ticks(2);
      input.hold(confirm);
      await test.ticks(2);
      test.equal(jumps.count, 1);
    },
    { fps: [20, 60, 240] },
  );
}

test.case('a handler unloads its own document a thousand times, and nothing is left', async () => {
  let nCalls = 0;
  test.mouseMove(20, 420);
  for (let n = 0; n < 1000; n++) {
    const dialog = ui.doc('ui/dialog.rml').show({ modal: true });
    dialog.on('ok', 'click', () => {
      nCalls++;
      dialog.unload();
    });
    dialog.on('#document', 'click', () => nCalls++);
    await test.frames(1);
    test.mouse('left');
    await test.frames(2);
  }
  test.equal([nCalls, ui.stats(), input.contexts()], [1000, { documents: 0, listeners: 0 }, ['gameplay']]);
});

test.case('Escape closes the top document, and the focus goes back', async () => {
  const escapes = countPresses('escape');
  const [menu, dialog] = [ui.doc('ui/menu.rml').show({ modal: true }), ui.doc('ui/dialog.rml')];
  menu.onCommand((text) => text === 'open more' && dialog.show({ modal: true }));
  await tap('down', 'enter');
  test.equal([menu.focused(), dialog.focused()], [null, 'ok']);
  await tap('escape');
  test.equal([dialog.visible(), menu.visible(), menu.focused()], [false, true, 'more']);
  await tap('gamepad0.b');
  test.equal([menu.visible(), escapes.count], [false, 0]);
});

test.case('the HUD outlives a restart of the room, and its handlers and menus do not', async () => {
  let nClicks = 0;
  const hud = ui.doc('ui/hud.rml').show().text('score', 7);
  $.scene.add('room', () => {
    hud.on('bag', 'click', () => nClicks++);
    hud.on('score', 'click', () => ui.doc('ui/menu.rml').show({ modal: true }));
  });
  $.scene.load('room');
  await test.frames(40);
  hud.click('score');
  test.check(ui.doc('ui/menu.rml').visible());
  $.scene.restart();
  await test.frames(40);
  hud.click('bag');
  test.equal([hud.visible(), hud.text('score'), nClicks, ui.doc('ui/menu.rml').visible()], [true, '7', 1, false]);
});

test.case('a document and a binding end with their scope', async () => {
  let score = 1;
  const scope = $.scope();
  const [hud, dialog] = [ui.doc('ui/hud.rml').show(), ui.doc('ui/dialog.rml', { scope })];
  ui.bind({ doc: hud, element: 'score' }, () => score, { text: (value) => `${value}!`, scope });
  score = 2;
  await test.frames(1);
  scope.close();
  score = 3;
  await test.frames(1);
  test.equal(hud.text('score'), '2!');
  test.throws('E_EXPIRED', () => dialog.show());
});

test.case('a model binds both ways', async () => {
  const [player, used] = [$('<player>').health(80), []];
  const hero = ui.model('hero', {
    name: '<b>Ann</b>',
    cooldown: 1.25,
    volume: 50,
    bag: [{ name: 'potion', count: 2 }],
    get hp() {
      return player.hp();
    },
    get device() {
      return input.label('jump');
    },
    used: (name) => used.push(name),
  });
  input.bind('jump', ['space', 'gamepad.a']);
  const doc = ui.doc('ui/bound.rml').show({ focus: true });
  player.damage(30);
  hero.cooldown = 0.5;
  await tap('gamepad0.dpdown', 'gamepad0.a', 'gamepad0.dpdown', 'gamepad0.dpright');
  test.equal(doc.text('status'), '<b>Ann</b>: 50 hp, 0.5 s, A');
  test.equal([hero.bag, used, hero.volume], [[{ name: 'potion', count: 1 }], ['potion'], 51]);
  hero.bag.push({ name: 'key', count: 9 });
  hero.bag = [...hero.bag];
  test.equal(doc.text('key'), '9');
  test.throws('E_LIMIT', () => {
    const loop = [];
    loop.push(loop);
    hero.bag = loop;
  });
});

test.case('a HUD leaves the keys to the game, except while its field has the focus', async () => {
  const [hud, lefts, values] = [ui.doc('ui/hud.rml').show(), countPresses('a'), []];
  hud.on('name', 'change', (...args) => values.push(args[4].value));
  await tap('a', 'down');
  test.equal([lefts.count, hud.focused()], [1, null]);
  await clickOn(hud, 'name');
  test.text('да!');
  await tap('a', 'backspace', 'escape', 'a');
  test.equal([values, lefts.count], [['да!', 'да'], 2]);
});

test.case('a shortcut that is over within one frame still works', async () => {
  const hud = ui.doc('ui/hud.rml').show().setValue('name', 'ab').focus('name');
  await test.frames(1);
  for (const letter of 'acvv') {
    for (const [key, action] of [
      ['lctrl', 'down'],
      [letter, 'down'],
      [letter, 'up'],
      ['lctrl', 'up'],
    ])
      test.key(key, action);
    await test.frames(2);
  }
  test.equal(hud.value('name'), 'abab');
});

test.case('a finger clicks, and the wheel scrolls', async () => {
  let nClicks = 0;
  const hud = ui
    .doc('ui/hud.rml')
    .show()
    .html('list', `${'<p/>'.repeat(9)}<p id="last"/>`);
  hud
    .style('list', 'height', '100px')
    .style('list', 'overflow', 'auto')
    .on('bag', 'click', () => nClicks++);
  await test.frames(1);
  test.touch('down', { x: 20, y: 60 });
  await test.frames(2);
  test.touch('up', { x: 20, y: 60 });
  test.mouseMove(20, 100);
  await test.frames(2);
  test.wheel(-2);
  await test.frames(2);
  test.equal([nClicks, hud.scroll('list').y, hud.reveal('last').scroll('list').y], [1, 96, 300]);
});

test.case('the scale and the media themes restyle what is open', () => {
  const hud = ui.doc('ui/hud.rml').show().style('score', 'height', '10dp');
  ui.scale(9).media('compact');
  test.equal([ui.scale(), hud.rect('score').h, hud.rect('bag').w], [4, 40, 100]);
});

test.case('a held arrow repeats, and a held confirm does not', async () => {
  let nClicks = 0;
  const hud = ui.doc('ui/hud.rml').html('list', '<button/>'.repeat(5)).show({ focus: true });
  hud.focus('bag').on('bag', 'click', () => nClicks++);
  input.hold('enter');
  await test.ticks(60);
  input.hold('down');
  await test.ticks(60);
  test.equal([nClicks, hud.focused()], [1, 'name']);
});

for (const [size, scale, area] of [
  [[960, 720], 0.75, { x: 15, y: 15, w: 930, h: 690 }],
  [[1680, 720], 1, { x: 20, y: 20, w: 1640, h: 680 }],
]) {
  test.case(
    `the logical size and safe margins hold at ${size.join('×')}`,
    async () => {
      const hud = ui.viewport({ w: 1280, h: 720, safe: 20 }).doc('ui/hud.rml').show();
      test.equal([hud.rect('#document'), ui.viewport(), hud.rect('bag').w], [area, area, 200 * scale]);
      let nClicks = 0;
      await clickOn(
        hud.on('bag', 'click', () => nClicks++),
        'bag',
      );
      test.equal(nClicks, 1);
    },
    { size },
  );
}

test.case('faults have codes and places', () => {
  test.throws('E_MISSING_ASSET', () => ui.doc('ui/nothing.rml'));
  test.expectError('E_MISSING_ASSET');
  const doc = ui.doc('ui/faulty.rml').show().text('nobody', 'x');
  const found = $.diag.list().map(({ code, file, line }) => `${code} ${file.endsWith('.rml') ? line : ''}`);
  test.equal(
    [found, doc.text('text')],
    [['E_MISSING_ASSET 2', 'E_UNSUPPORTED 4', 'E_MISSING_TARGET '], 'It still opens.'],
  );
});

test.case('each kind of paint reaches the screen', async () => {
  const doc = ui.doc('ui/paint.rml').show();
  doc.draw('drawn', [{ x: 0, y: 0, x2: 200, y2: 200, width: 10, color: '#f0f' }]);
  await test.frames(1);
  const [black, red, lime, blue] = [
    [0, 0, 0],
    [255, 0, 0],
    [0, 255, 0],
    [0, 0, 255],
  ];
  const wanted = [
    [[2, 2], black],
    [[50, 5], lime],
    [[5, 50], blue],
    [[50, 50], red],
    [
      [125, 50],
      [190, 0, 65],
    ],
    [[240, 50], black],
    [
      [275, 50],
      [122, 122, 122],
    ],
    [[360, 50], lime],
    [[360, 80], black],
    [
      [430, 50],
      [255, 255, 0],
    ],
    [[575, 25], blue],
    [[525, 25], black],
    [[699, 99], red],
    [
      [750, 50],
      [255, 0, 255],
    ],
    [[810, 110], black],
  ];
  const pixels = await test.pixels(wanted.map(([at]) => at));
  for (const [index, [at, color]] of wanted.entries()) test.near(pixels[index].slice(0, 3), color, 3, `at ${at}`);
});
