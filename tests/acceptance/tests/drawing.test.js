// Passes, order, immediate drawing, render targets and pixel art.

import { BLACK, BLUE, blank, colors, GREEN, RED, row, WHITE } from '../drawing/stage.js';

const { test } = $;
const SMALL = { size: [64, 48] };
const UI_LAYER = 1e6;

test.case(
  'blending, y-sort, parallax, a render target and the UI keep their order as the camera moves and the window resizes',
  async () => {
    $.world.color('#203048').sort('y');
    const inset = $.viewport.create(60, 40);
    const far = $.layers.create({ name: 'far', order: -1, parallax: 0.25 });
    for (let x = -200; x <= 200; x += 50) $('<circle>', { x, y: -20, radius: 30, color: '#486088' }).appendTo(far);
    $('<rect>', { y: 70, w: 600, h: 100, color: '#587848', depth: -1 });
    // Made from the front to the back, so that only the sort can put them right.
    for (const step of [2, 1, 0]) {
      $('<sprite>', { x: step * 12 - 50, y: 16 + step * 9, src: 'drawing/mushroom.png' }).size(32, 32);
    }
    for (const [index, blend] of ['alpha', 'add', 'multiply'].entries()) {
      $('<rect>', { x: 10 + index * 20, y: 14 + index * 4, w: 30, h: 36, color: '#ff9030c0', blend, layer: 1 });
    }
    $.viewport.bind(inset);
    await test.frames(1);
    $.viewport.bind(null);
    $('<sprite>', { x: 50, y: -40, src: $.viewport.sprite(inset), layer: 1000 });
    $('<rect>', { x: 20, y: -52, w: 70, h: 12, color: '#e03050', layer: UI_LAYER });
    $.gfx.post({ saturation: 0.6, vignette: 0.4 });
    $.render(() => $.gfx.draw.rect(4, 4, 110, 30, '#00000080').text('overlay', 8, 18, '#ffe060', 14));

    await test.picture('order');
    $.camera.at(40, 10);
    await test.picture('order-moved');
    $.window.resize(280, 150);
    await test.picture('order-resized');
  },
  { size: [200, 140] },
);

test.case(
  'the lighting darkens only the world pass, and effects reach all but the UI pass',
  async () => {
    blank();
    for (const [x, layer] of [0, 1000, UI_LAYER].entries()) $('<rect>', { x: x * 16 + 8, y: 8, w: 8, h: 8, layer });
    $.render(() => $.gfx.draw.rect(52, 4, 8, 8));
    const look = () => colors([8, 8], [24, 8], [56, 8], [40, 8]);
    $.gfx.light.ambient({ level: 1, color: '#ff0' });
    test.equal(await look(), ['ffff00', WHITE, WHITE, WHITE]);
    $.gfx.post({ tint: [0, 1, 1], tintAmount: 1 });
    test.equal(await look(), [GREEN, '00ffff', '00ffff', WHITE]);
    $.gfx.postOff().effect('flash', { color: '#00f', amount: 1 }, { ui: true });
    test.equal(await look(), [BLUE, BLUE, BLUE, BLUE]);
  },
  SMALL,
);

test.case('the capture and the counters explain every draw call', async () => {
  const box = (attributes) => $('<rect>', attributes);
  box();
  box({ blend: 'add', src: 'drawing/quarters.png' });
  box({ blend: 'multiply' });
  for (let index = 0; index < 500; index++) box().shader('flash', { amount: index / 500 });
  box().shader('wave');
  box({ layer: 1000 });
  box({ layer: UI_LAYER });
  $.render(() => {
    $.gfx.draw.rect(0, 0, 9, 9).circle(0, 0, 9).text('ab', 0, 0);
    $.gfx.clip(0, 0, 5, 5).draw.rect(0, 0, 9, 9);
  });
  await test.frames(1);
  test.equal(
    $.gfx.capture().map(({ pass, cause, quads, shader }) => [pass, cause, quads, shader]),
    [
      ['world', 'pass', 2, null],
      ['world', 'blend', 1, null],
      ['world', 'shader', 500, 'flash'],
      ['world', 'shader', 1, 'wave'],
      ['overlay', 'pass', 1, null],
      ['overlay', 'space', 4, null],
      ['overlay', 'clip', 1, null],
      ['ui', 'pass', 1, null],
    ],
  );
  const { drawCalls, breaks } = $.gfx.stats();
  test.equal([drawCalls, breaks], [8, { pass: 3, space: 1, shader: 2, blend: 1, clip: 1 }]);
});

test.case(
  'every immediate shape is drawn in window pixels, wherever the camera is',
  async () => {
    $.camera.at(5000, -300).zoom(2);
    const marked = $('<rect>', { x: 5030, y: -275, w: 10, h: 10, color: '#456' });
    $.render(() => {
      const { draw, push } = $.gfx;
      draw.rect(6, 6, 30, 20, '#e05050').circle(56, 16, 11, '#50e050').ring(86, 16, 10, '#5090ff', 3);
      draw.line(104, 6, 134, 26, '#fff', 2).line(140, 6, 140, 26).arrow(148, 26, 186, 8, '#ffd040');
      draw
        .sprite('drawing/mushroom.png', 6, 34, 32, 32)
        .sprite('drawing/quarters.png', 48, 40, 20, 20, { angle: 0.5, alpha: 0.6 });
      push
        .triangle(80, 64, 96, 36, 112, 64, $.gfx.rgba(200, 80, 220))
        .sprite($.gfx.white, 130, 50, 18, 18, 0.785, '#0ff', 'add');
      draw.glow(5035, -310, 14, '#ff8020').text('left', 6, 72, '#fff');
      $.gfx.text('Справа', 194, 72, { align: 'right', size: 18, color: '#9cf' });
      $.gfx.clip(10, 100, 40, 20).draw.circle(30, 110, 24, '#f80');
      $.gfx.clipOff();
      $.debug.draw
        .ring(marked, 9)
        .arrow([4990, -275], marked)
        .rect([4985, -284], [4995, -266], '#f0f')
        .text('n', marked);
    });
    await test.picture('immediate');
  },
  { size: [200, 140] },
);

test.case(
  'immediate drawing lasts one frame, and spans split views',
  async () => {
    $.world.color('#000');
    $.gfx.draw.rect(0, 0, 64, 8, '#f00');
    $.camera.split(2);
    test.equal(await colors([2, 2], [61, 2]), [RED, RED]);
    test.equal(await colors([2, 2], [61, 2]), [BLACK, BLACK]);
  },
  SMALL,
);

test.case(
  'a node renderer draws in its node’s place in the order, until its scope closes',
  async () => {
    blank();
    $('<rect>', { x: 20, y: 20, w: 40, h: 40, color: '#f00' });
    const gauge = $('<gauge>', { x: 20, y: 20, w: 20, h: 10, fill: 0.5 });
    $('<gauge>', { x: 9000 });
    $('<rect>', { x: 12, y: 20, w: 4, h: 40, color: '#00f' });
    const [scope, seen] = [$.scope(), []];
    const draw = (node, rect, camera) => {
      seen.push([rect, camera.zoom]);
      $.gfx.push.rect(rect.x, rect.y, rect.w * node.attrs.fill, rect.h, '#0f0');
    };
    $.gfx.registerNodeRenderer('gauge', draw, { scope });
    const look = () => colors([12, 20], [17, 20], [25, 20]);
    test.equal(await look(), [BLUE, GREEN, RED]);
    test.equal(seen, [[{ x: 10, y: 15, w: 20, h: 10 }, 1]]);
    gauge.depth(1);
    test.equal(await look(), [GREEN, GREEN, RED]);
    gauge.hide();
    test.equal(await look(), [BLUE, RED, RED]);
    gauge.show();
    scope.close();
    test.equal(await look(), [WHITE, WHITE, WHITE]);
  },
  SMALL,
);

test.case(
  'a render target holds the frame before, also when it feeds back and no frame is looked at',
  async () => {
    blank();
    const trail = $.viewport.create();
    $('<sprite>', { x: 32, y: 24, src: $.viewport.sprite(trail), alpha: 0.5 });
    const dot = $('<rect>', { y: 24, w: 8, h: 8 });
    $.viewport.bind(trail);
    for (const x of [4, 12, 20]) {
      dot.at(x, 24);
      await test.frames(1);
    }
    dot.at(28, 24);
    const reds = (await test.pixels([4, 12, 20, 28, 36].map((x) => [x, 24]))).map(([red]) => red);
    for (const [index, red] of [32, 64, 128, 255, 0].entries()) test.near(reds[index], red, 1.5);
  },
  SMALL,
);

test.case(
  'a render target keeps its picture and size through a resize, and takes no screen effect',
  async () => {
    const kept = $.viewport.create(16, 12);
    $.world.color('#f00');
    $.gfx.post({ saturation: 0 });
    $.viewport.bind(kept);
    test.equal([await colors([5, 5]), $.viewport.bound()], [[RED], kept]);
    $.viewport.bind(null);
    $.gfx.postOff().color('#00f');
    $.window.resize(80, 60);
    $.render(() => $.viewport.draw(kept, 0, 0));
    await test.frames(2);
    test.equal([await colors([15, 11], [16, 11]), $.viewport.size(kept)], [[RED, BLUE], { w: 16, h: 12 }]);
  },
  SMALL,
);

test.case(
  'a new scene never shows a texture that the old one freed',
  async () => {
    let id;
    const scene = (color, binds) => ({
      scoped: true,
      enter() {
        $.world.color(color);
        id = $.viewport.create(64, 48);
        $('<sprite>', { src: $.viewport.sprite(id) });
        if (binds) $.viewport.bind(id);
      },
    });
    $.scene.add('red', scene('#f00', true)).add('blue', scene('#00f', false));
    $.scene.load('red', { transition: 'none' });
    await test.frames(3);
    const old = id;
    test.equal(await colors([32, 24]), [RED]);
    $.scene.load('blue', { transition: 'none' });
    for (let frame = 0; frame < 4; frame++) test.equal(await colors([32, 24]), [BLUE]);
    test.equal([$.viewport.count(), $.viewport.bound()], [1, null]);
    test.throws('E_EXPIRED', () => $.viewport.sprite(old));
  },
  SMALL,
);

test.case(
  'a fixed resolution is enlarged by whole numbers between black bars',
  async () => {
    $.gfx.pixelArt(16, 8).color('#00f');
    $('<sprite>', { src: 'drawing/stripes.png' });
    test.equal($.gfx.size(), { w: 16, h: 8 });
    // 70×40 holds it four times, from (3, 4).
    test.equal(await colors([2, 20], [3, 20], [66, 20], [67, 20], [5, 3], [5, 4]), [
      BLACK,
      BLUE,
      BLUE,
      BLACK,
      BLACK,
      BLUE,
    ]);
    const stripes = (width) => row(0, 0, 8 * width).map(([x]) => (Math.floor(x / width) % 2 ? WHITE : BLACK));
    test.equal(await colors(...row(20, 19, 51)), stripes(4));
    $.window.resize(50, 50);
    test.equal([await colors(...row(25, 13, 37)), $.gfx.size()], [stripes(3), { w: 16, h: 8 }]);
    $.gfx.integerScale(false);
    test.equal(await colors([0, 25], [49, 25]), [BLUE, BLUE]);
    test.equal($.gfx.resolution(null).size(), { w: 50, h: 50 });
  },
  { size: [70, 40] },
);

test.case(
  'a coarse screen has big pixels in the world, and fine ones in the UI pass',
  async () => {
    $.gfx.pixelArt(16, 12, { coarse: true }).color('#000');
    const disc = $('<circle>', { radius: 5 });
    const isBlocky = async () => (await colors(...row(9, 0, 64))).every((color, x, all) => color === all[x - (x % 4)]);
    test.check(await isBlocky());
    disc.layer(UI_LAYER);
    test.check(!(await isBlocky()));
  },
  SMALL,
);

/** The first pixel of a colour in each of some rows. */
async function edges(...wanted) {
  const found = await colors(...wanted.flatMap(([y]) => row(y, 0, 64)));
  return wanted.map(([, color], index) => found.indexOf(color, index * 64) - index * 64);
}

test.case(
  'with snapping, still things move as one while the camera pans, and no position is rounded',
  async () => {
    blank();
    $.gfx.snap(true);
    const box = $('<rect>', { x: 30.3, y: 10, w: 8, h: 8, color: '#f00' });
    $('<rect>', { x: 40.8, y: 30, w: 5, h: 8, color: '#0f0' });
    for (const zoom of [1, 1.5]) {
      const [gaps, lefts] = [new Set(), []];
      for (let step = 0; step < 20; step++) {
        $.camera.zoom(zoom).at(32 + step * 0.13, 20);
        const [red, green] = await edges([10, RED], [36, GREEN]);
        gaps.add(green - red);
        lefts.push(red);
      }
      test.equal(gaps.size, 1);
      test.check(lefts.every((left, at) => at === 0 || left <= lefts[at - 1]) && lefts[0] > lefts[19], `${lefts}`);
    }
    test.near(box.x, 30.3, 1e-5);
  },
  SMALL,
);

test.case(
  'with snapping, a followed node holds still on the screen and the ground never steps back',
  async () => {
    $.gfx.snap(true).color('#000');
    const hero = $('<rect>', { w: 7, h: 8, color: '#f00' });
    $('<rect>', { x: 28, y: 16, w: 4, h: 4, color: '#0f0' });
    $.camera.follow(hero, { smooth: 0, offset: [0.4, 0] });
    $.time.onTick(() => hero.at(hero.x + 0.37, 0));
    await test.frames(5);
    const [heroes, grounds] = [new Set(), []];
    for (let frame = 0; frame < 40; frame++) {
      const [red, green] = await edges([24, RED], [40, GREEN]);
      heroes.add(red);
      grounds.push(green);
    }
    test.equal(heroes.size, 1);
    test.check(
      grounds.every((x, at) => at === 0 || x <= grounds[at - 1]) && grounds[0] - grounds[39] > 3,
      `${grounds}`,
    );
  },
  { ...SMALL, fps: [60, 144] },
);

test.case(
  'at a fractional zoom the sharp filter gives each texel the same weight in every frame, and nearest does not',
  async () => {
    $.world.color('#000');
    $('<sprite>', { src: 'drawing/stripes.png' }).region(2, 0, 3, 8);
    const spread = async (filter) => {
      const sums = [];
      for (let step = 0; step < 10; step++) {
        $.gfx.filter(filter);
        $.camera.zoom(2.37).at(step * 0.1, 0);
        sums.push((await test.pixels(row(24, 20, 44))).reduce((sum, [red]) => sum + red / 255, 0));
      }
      return Math.max(...sums) - Math.min(...sums);
    };
    test.near(await spread('sharp'), 0, 0.02);
    test.equal(await spread('nearest'), 1);
  },
  SMALL,
);

test.case(
  'snapping, effects and immediate drawing leave the state the same at 60 and 144 Hz',
  async () => {
    $.gfx.snap(true);
    const node = $('<rect>');
    $.camera.follow(node);
    $.time.onTick((tick) => node.at(node.x + (tick === 30 ? 500 : 2), 0));
    const noise = $.gfx.effect('noise');
    let frame = 0;
    $.render(() => {
      noise.set({ amount: ++frame % 2 });
      $.gfx
        .post({ grain: frame / 100 })
        .fog({ density: frame / 100 })
        .draw.text(frame, 0, 0);
    });
    await test.ticks(60);
    return test.hash();
  },
  { fps: [60, 144] },
);

test.case(
  'a nine-slice keeps its corners',
  async () => {
    blank();
    const panel = $('<sprite>', { x: 32, y: 24, src: 'drawing/panel.png' }).size(48, 32);
    const look = () => colors([8, 8], [11, 11], [12, 11], [12, 12], [51, 35], [52, 36], [55, 39], [56, 39]);
    for (const side of [4, 1 / 3]) {
      panel.slice({ left: side, right: side, top: side, bottom: side });
      test.equal(await look(), [RED, RED, GREEN, BLUE, BLUE, RED, RED, BLACK]);
    }
    panel.slice(null);
    test.equal((await look())[3], RED);
  },
  SMALL,
);

test.case('bad drawing is refused', () => {
  test.throws('E_BAD_NUMBER', () => $.gfx.draw.rect(0, Number.NaN, 1, 1));
  test.throws('E_UNKNOWN_NAME', () => $.gfx.push.circle(0, 0, 1, '#fff', 'screen'));
  test.throws('E_BAD_NUMBER', () => $.viewport.create(0, 10));
  test.throws('E_BAD_NUMBER', () => $.gfx.resolution(1e5, 10));
  test.throws('E_BAD_ARGUMENT', () => $.viewport.bind(7));
  test.throws('E_BAD_ARGUMENT', () => $.gfx.registerNodeRenderer('#a', () => {}));
  test.throws('E_LIMIT', () => Array.from({ length: 65 }, () => $.viewport.create(1, 1)));
  test.throws('E_LIMIT', () => Array.from({ length: 12 }, () => $.gfx.text('x'.repeat(99_000), 0, 0)));
});

test.case(
  'extreme values draw without an error, in a window of any shape',
  async () => {
    const panel = $('<sprite>', { src: 'drawing/panel.png' }).flash('#fff', 1e6);
    $.gfx.snap(true).postPreset('dream').fog();
    const ripple = $.gfx.effect('ripple', {}, { ui: true });
    $.camera.split(3);
    for (const [value, w, h] of [
      [0, 1, 1],
      [1e9, 300, 1],
      [-1e9, 1, 300],
      [1e-30, 7, 5],
    ]) {
      $.window.resize(w, h);
      $.gfx
        .resolution(h, w, { coarse: value > 0, integer: true })
        .post({ bloom_radius: value, lens: value, posterize: value });
      $.gfx.fog({ layers: value, scale: value });
      ripple.set({ radius: value, width: value });
      panel.size(value, value).slice({ left: value, right: value, top: 0.5, bottom: 0.9 });
      $.gfx.draw
        .line(value, 0, 0, value, '#fff', value)
        .ring(0, 0, value, '#fff', value)
        .text('a', 0, 0, '#fff', value);
      $.gfx
        .clip(value, -value, value, value)
        .draw.arrow(0, 0, value, value)
        .sprite('drawing/panel.png', 0, 0, value, -value);
      await colors([0, 0]);
    }
    $.window.resize(64, 48);
    ripple.stop();
    panel.remove();
    $.gfx.resolution(null).postOff().color('#00f').fog.off();
    test.equal(await colors([5, 5]), [BLUE]);
  },
  SMALL,
);
