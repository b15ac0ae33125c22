// Materials, masks, nodes that cast shadows, lights with pictures, and quality. The world's origin is the centre pixel.

const { test } = $;
const { light } = $.gfx;
const SIDE = 160;
const BALL = 'lights/ball.png';
const NORMALS = 'lights/ball-normal.png';

/** A case in full darkness, so that a pixel shows how much light reaches it. */
const inTheDark = (name, body) =>
  test.case(
    name,
    () => {
      $.gfx.color('#000');
      light.ambient({ level: 1 });
      return body();
    },
    { size: [SIDE, SIDE] },
  );
const lamp = (attributes) => $('<light>', { radius: 300, color: '#fff', ...attributes });
const floor = (attributes) => $('<rect>', { w: 999, h: 999, color: '#808080', ...attributes });
const colors = (...points) => test.pixels(points.map(([x, y]) => [x + SIDE / 2, y + SIDE / 2]));
const levels = async (...points) => (await colors(...points)).map((color) => color[1]);
const areLit = async (...points) => (await levels(...points)).map((level) => level > 8);

const GRID = Array.from({ length: 40 * 40 }, (_, i) => [(i % 40) * 4 - 79, Math.floor(i / 40) * 4 - 79]);
const snapshot = async () => (await colors(...GRID)).flat();
const worstDifference = (a, b) => a.reduce((worst, value, i) => Math.max(worst, Math.abs(value - b[i])), 0);

/** The side of the ball at (x, y) that is far brighter than the opposite one. */
async function brightSide(x = 0, y = 0) {
  const [right, down, left, up] = await levels([x + 17, y], [x, y + 17], [x - 18, y], [x, y - 18]);
  const leads = { right: right - left, down: down - up, left: left - right, up: up - down };
  return Object.keys(leads)
    .filter((side) => leads[side] > 60)
    .join();
}

inTheDark('a ball is bright towards the light after every flip, scale and turn', async () => {
  $.gfx.material(BALL, { normal: NORMALS });
  const source = lamp();
  const poses = {
    plain: (ball) => ball,
    'flipped in x': (ball) => ball.flip(true, false),
    'flipped in y': (ball) => ball.flip(false, true),
    'scaled by -1': (ball) => ball.scale(-1),
    turned: (ball) => ball.angle(Math.PI / 2),
    'turned and flipped': (ball) => ball.angle(0.6).flip(true),
    'under a flipped parent': (ball) => ball.appendTo($('<area>')).parent().flip(true).angle(2),
  };
  for (const [name, pose] of Object.entries(poses)) {
    const ball = $('<sprite>', { src: BALL });
    pose(ball);
    for (const [side, place] of Object.entries({ right: [100, 0], left: [-100, 0], up: [0, -100] })) {
      source.at(place);
      test.equal(await brightSide(), side, `${name}, lit from ${side}`);
    }
    ball.remove();
  }
  $('<sprite>', { src: BALL });
  source.at(100, 0);
  $.camera.rotation(Math.PI / 2);
  test.equal(await brightSide(), 'up', 'through a turned camera');
});

inTheDark('tiles are bright towards the light under all eight flips', async () => {
  $.gfx.material(BALL, { normal: NORMALS });
  $.tilemap.load('lights/flips.tmx');
  const source = lamp();
  for (let flips = 0; flips < 8; flips++) {
    const y = 24 + 48 * flips;
    $.camera.at(24, y);
    source.at(124, y);
    test.equal(await brightSide(), 'right', `flips ${flips}`);
    source.at(24, y + 100);
    test.equal(await brightSide(), 'down', `flips ${flips}`);
  }
});

inTheDark('a trimmed or rotated frame is lit exactly as the whole one', async () => {
  const atlas = $.atlas.load('lit', 'lights/atlas.json');
  const node = $('<sprite>');
  lamp({ x: 70, y: -50 });
  for (const [flipX, flipY, angle] of [
    [false, false, 0],
    [true, false, 0],
    [false, true, Math.PI / 2],
  ]) {
    node.sprite(atlas.frame('whole')).scale(2).flip(flipX, flipY).angle(angle);
    const whole = await snapshot();
    for (const name of ['trimmed', 'rotated']) {
      node.sprite(atlas.frame(name));
      test.near(worstDifference(await snapshot(), whole), 0, 1, `${name}, ${[flipX, flipY, angle]}`);
    }
  }
  await test.picture('lit-frame');
});

inTheDark('a flat normal map, and the fallback without normals, match a plain sprite', async () => {
  light.ambient({ level: 0.8, color: '#102040' });
  $.gfx.color('#406080');
  const ball = $('<sprite>', { src: BALL, scale: 2 });
  $('<tilemap>', { x: -50, y: -20, tile: 30, data: ['11'], color: '#a08060', layer: -1 });
  $('<rect>', { x: -50, y: 50, color: '#c04000', blend: 'add' });

  $('<circle>', { x: -40, y: -40, color: '#40808080' });
  lamp({ x: 60, color: '#ffc080', intensity: 0.7 });
  lamp({ x: -60, y: 40, radius: 50, color: '#8080ff', blend: 'multiply' });
  const plain = await snapshot();
  ball.material({ normal: 'lights/flat-normal.png' });
  test.near(worstDifference(await snapshot(), plain), 0, 6);
  ball.material({ normal: NORMALS });
  test.check(worstDifference(await snapshot(), plain) > 60);
  light.quality({ normals: false });
  test.near(worstDifference(await snapshot(), plain), 0, 6);
});

inTheDark('both conventions give one picture, in which each light keeps its own side', async () => {
  const ball = $('<sprite>', { src: BALL, scale: 2.5, material: { normal: NORMALS, shine: 0.5 } });
  lamp({ x: -90, y: -60, color: '#ff2000' });
  lamp({ x: 90, y: 60, color: '#0040ff' });
  const [[red, , blue], [farRed, , farBlue]] = await colors([-42, -28], [42, 28]);
  test.check(red > 4 * blue && farBlue > 4 * farRed);
  await test.picture('lit-ball');
  ball.material({ normal: 'lights/ball-directx.png', normalConvention: 'directx', shine: 0.5 });
  await test.picture('lit-ball');
});

inTheDark('emission shows in the dark, and what is in front hides it', async () => {
  const [node, points] = [
    $('<rect>', { w: 64, h: 64, color: '#804020' }),
    [
      [-16, -16],
      [16, -16],
      [16, 16],
    ],
  ];
  const seen = async () => (await colors(...points)).map((color) => color.slice(0, 3).join());
  test.equal(await seen(), ['0,0,0', '0,0,0', '0,0,0']);
  node.emissive(1);
  test.equal((await seen())[0], '128,64,32');
  node.emissive('#00ff00', 0.4);
  test.equal([(await seen())[0], node.emissive()], ['0,102,0', 0.4]);
  node.emissive(null).material({ emissive: 'lights/corners.png' });
  test.equal(await seen(), ['255,0,0', '0,255,0', '0,0,0']);
  node.flip(true).tween({ emissive: 0.2 }, 50);
  $('<rect>', { x: -16, y: -16, w: 10, h: 10 });
  await test.ticks(6);
  test.equal(await seen(), ['0,0,0', '51,0,0', '0,0,51']);
});

inTheDark('tint, response and lit shape what a node takes of the light', async () => {
  const node = floor();
  lamp({ radius: 60 });
  const [lit] = await levels([10, 0]);
  node.material({ response: { diffuse: 0.5 } });
  test.near(await levels([10, 0], [70, 0]), [lit / 2, 0], 6);
  node.material({ response: { ambient: 0.5 }, tint: '#ff8000' });
  test.near((await colors([70, 0]))[0], [64, 32, 0, 255], 1);
  node.material({ tint: '#000' });
  test.equal(await areLit([10, 0]), [true], 'the glow shows on black');
  node.material({ tint: '#000', response: { glow: 0 } });
  test.near(await levels([10, 0]), [0], 1);
  node.material(null).lit(false);
  test.equal(await levels([10, 0], [70, 0]), [128, 128]);
});

inTheDark('what multiplies is not lit twice, and a shader is lit by its normal map', async () => {
  floor({ material: { response: { glow: 0 } } });
  lamp({ x: 100 });
  const [bare] = await levels([0, 50]);
  $('<rect>', { y: 50, color: '#808080', blend: 'multiply' });
  test.near(await levels([0, 50]), [bare / 2], 2);
  $('<sprite>', { src: BALL, material: { normal: NORMALS } }).shader('flash', { color: '#808080', amount: 1 });
  test.equal(await brightSide(), 'right');
});

inTheDark('each view of a split screen has its own lights', async () => {
  $.gfx.material(BALL, { normal: NORMALS });
  for (const x of [0, 2000]) $('<sprite>', { x, src: BALL });
  lamp({ x: 100 });
  lamp({ x: 2000, y: -100, lightLayer: 2 });
  $.camera.split(2).viewAt('p2', 2000, 0);
  await test.frames(2);
  test.equal([await brightSide(-40), await brightSide(40)], ['right', 'up']);
});

inTheDark('a light shines only on what has one of its layers in the mask', async () => {
  const points = [
    [-50, 0],
    [0, 0],
    [50, 0],
  ];
  $.gfx.color('#808080');
  const [left, right] = [floor({ x: -50, w: 20, lightMask: 1 }), floor({ x: 50, w: 20, lightMask: 2 })];
  const [red, green] = [lamp({ color: '#f00', lightLayer: 1 }), lamp({ color: '#0f0', lightLayer: 2 })];
  const hues = async () => (await colors(...points)).map(([r, g]) => (r > 60 ? 'r' : '') + (g > 60 ? 'g' : ''));
  test.equal(await hues(), ['r', 'rg', 'g']);
  light.defaultMask(1);
  red.lightLayer(3);
  left.lightMask(0);
  test.equal(await hues(), ['', 'r', 'rg']);
  left.add(right).remove();
  await test.ticks(3);
  test.equal(await hues(), ['r', 'r', 'r']);
  test.near([light.stats().culled, green.lightLayer()], [1, 2]);
});

inTheDark('text, particles and tile maps take masks too, and the top layers take no light', async () => {
  const nodes = [
    $('<tilemap>', { x: -50, tile: 20, data: ['1'] }),
    $('<text>', { text: '█', size: 30, y: -15, align: 'center' }),
    $('<particles>', { x: 50, amount: 20, speed: 0, size: 30, color: '#fff' }),
  ];
  const points = [
    [-50, 0],
    [0, 0],
    [50, 0],
  ];
  $('<rect>', { y: 60, layer: 1000, color: '#808080', emissive: '#fff' });
  await test.ticks(30);
  test.equal(await areLit(...points), [false, false, false]);
  $(nodes).lit(false);
  test.equal(await areLit(...points), [true, true, true]);
  lamp();
  test.equal(await levels([0, 60]), [128]);
});

inTheDark('a shadow follows its node, which is lit all over', async () => {
  floor();
  const source = lamp({ shadows: true });
  const crate = $('<rect>', { x: 35, w: 40, h: 10, occluders: true });
  const points = [
    [52, 0],
    [75, 0],
    [0, 75],
    [60, 25],
  ];
  test.equal(await areLit(...points), [true, false, true, true]);
  crate.angle(Math.PI / 2);
  test.equal(await areLit(...points), [false, false, true, false]);
  await test.picture('node-shadow');
  crate.at(0, 35).scale(-1, 1);
  test.equal(await areLit(...points, [0, 52]), [true, true, false, true, true]);
  crate.hide();
  test.equal(await areLit([0, 75]), [true]);
  source.appendTo(crate.show().at(0, 0));
  test.equal(await areLit(...points), [true, true, true, true], 'it does not shadow its own light');
});

inTheDark('circles and polygons cast shadows, from a list and from a node', async () => {
  floor();
  lamp({ shadows: true });
  const corners = [
    [-30, -10],
    [-30, 10],
    [-45, 0],
  ];
  const points = [
    [70, 0],
    [-70, 0],
    [0, 70],
    [0, -70],
  ];
  for (const order of [corners, corners.toReversed()]) {
    test.equal(light.occluders([{ cx: 30, cy: 0, r: 10 }, { points: order }]), 27);
    test.equal(await areLit(...points), [false, false, true, true]);
  }
  light.clearOccluders();
  $('<area>', { angle: Math.PI / 2, occluders: [{ points: corners }] });
  $('<circle>', { y: 30, radius: 10 }).occluders(true);
  test.equal(await areLit(...points), [true, true, false, false]);
});

inTheDark('an occluder shadows only the lights that share a bit of its mask', async () => {
  floor();
  light.occluders([{ cx: 30, cy: 0, w: 4, h: 20, mask: 1 }]);
  $('<rect>', { x: -30, w: 4, h: 20, occluders: true, occluderMask: 2 });
  $('<tilemap>', { y: 30, tile: 16, solid: true, data: ['1'] })
    .tileOccluders(true)
    .occluderMask(4);
  const source = lamp({ shadows: true });
  for (const mask of [7, 1, 2, 4, 0]) {
    source.occluderMask(mask);
    test.equal(
      await areLit([70, 0], [-70, 0], [0, 70]),
      [1, 2, 4].map((bit) => !(mask & bit)),
      `mask ${mask}`,
    );
  }
});

test.case(
  'a moving occluder or an edited tile renews only the shadows near it',
  async () => {
    const map = $('<tilemap>', { tile: 16, solid: true, data: Array(4).fill('1'.repeat(64)) }).tileOccluders(true);
    for (const x of [-400, 0, 400]) lamp({ x, y: -70, radius: 90, shadows: true, flicker: 0.5 });
    const crate = $('<rect>', { x: -380, y: -90, occluders: true });
    const built = async (change) => {
      change();
      await test.frames(1);
      return [light.stats().shadowsBuilt, light.stats().chunksBuilt];
    };
    test.equal(await built(() => {}), [3, 4]);
    test.equal(await built(() => {}), [0, 0]);
    test.equal(await built(() => crate.at(-370, -90)), [1, 0]);
    test.equal(await built(() => crate.at(20, -90)), [2, 0]);
    test.equal(await built(() => map.setTile(56, 0, 0)), [1, 1]);
    test.equal(await built(() => $('light').intensity(0.5).color('#f00')), [0, 0]);
  },
  { size: [1280, 720] },
);

inTheDark('a light with a picture shines that picture, which turns, flips and pivots with it', async () => {
  floor();
  const source = lamp({ src: 'lights/corners.png', radius: 40 });
  const hues = async () =>
    (await colors([-20, -20], [20, -20], [-20, 20], [20, 20], [60, -20]))
      .map((color) => [...'rgb'].find((_, channel) => color[channel] > 60) ?? '.')
      .join('');
  test.equal(await hues(), 'rgb..');
  source.flip(true);
  test.equal(await hues(), 'gr.b.');
  source.flip(false).angle(Math.PI / 2);
  test.equal(await hues(), 'br.g.');
  source.angle(0).pivot(0, 0.5);
  test.equal(await hues(), '.r.bg');

  const atlas = $.atlas.load('lit', 'lights/atlas.json');
  source.pivot(0.5, 0.5).radius(64).sprite(atlas.frame('whole'));
  const whole = await snapshot();
  source.sprite(atlas.frame('rotated'));
  test.check((await snapshot()).filter((value, i) => Math.abs(value - whole[i]) > 8).length < 150);
});

inTheDark('over budget, strips lose samples, then weak lights their shadows, then their place', async () => {
  floor();
  const rows = [-60, -20, 20, 60];
  const options = (y, more) => ({ x: -20, y, radius: 19, inner: 0.9, color: '#fff', shadows: true, ...more });
  // From the most important to the least. They were made in another order, which must not matter.
  $('<light>', options(60, { intensity: 0.3 }));
  $('<lightarea>', options(-20, { w: 2, intensity: 2, samples: 4 }));
  $('<light>', options(-60, { intensity: 0.2, priority: 1 }));
  $('<light>', options(20, { intensity: 1 }));
  light.occluders(rows.map((y) => [-14, y - 18, -14, y + 18]));
  const states = async (quality) => {
    light.quality(quality);
    const lit = await areLit(
      ...rows.flatMap((y) => [
        [-24, y],
        [-8, y],
      ]),
    );
    return rows.map((_, i) => (!lit[2 * i] ? 'off' : lit[2 * i + 1] ? 'plain' : 'shadow')).join();
  };
  test.equal(await states({ shadows: 4 }), 'shadow,shadow,shadow,shadow');
  test.near(light.stats(), { shadowed: 4, degraded: 1 });
  test.equal(await states({ shadows: 3 }), 'shadow,shadow,shadow,plain');
  test.equal(await states({ shadows: 1, lights: 3 }), 'shadow,plain,plain,off');
  test.equal(await states({ lights: 1 }), 'shadow,off,off,off');
  test.equal(await states({ profile: 'high', segments: 5 }), 'shadow,shadow,plain,plain');
  test.near(light.stats(), { segments: 5, degraded: 2 });
});

inTheDark('every profile draws the same scene', async () => {
  floor();
  lamp({ shadows: true });
  light.occluders([{ cx: 30, cy: 0, w: 6, h: 30 }]);
  for (const name of ['low', 'ultra', 'medium', 'high']) {
    test.equal(light.quality(name).quality().profile, name);
    test.equal(await areLit([70, 0], [60, 60], [-70, 0]), [false, true, true], name);
  }
});

test.case('materials are read back, follow a new definition, and refuse bad values', () => {
  $.gfx.material('stone', { albedo: BALL, normal: NORMALS, response: { ambient: 0.25 } });
  test.near($.gfx.material('stone'), {
    albedo: BALL,
    normal: NORMALS,
    lit: true,
    response: { diffuse: 1, ambient: 0.25 },
  });
  const node = $('<sprite>').material('stone');
  test.equal(
    [node.material(), node.sprite(), node.lit(), node.lightMask(), node.emissive()],
    ['stone', BALL, true, 2 ** 32 - 1, 0],
  );
  $.gfx.material('stone', { lit: false, lightMask: 4, emissive: '#f80' });
  test.equal(
    [node.lit(), node.lightMask(), node.emissive(), node.lightMask(~1).lightMask()],
    [false, 4, 1, 2 ** 32 - 2],
  );
  test.equal([$.gfx.materials(), $.gfx.material('moss')], [['stone'], null]);

  test.throws('E_UNKNOWN_NAME', () => node.material('moss'));
  test.throws('E_UNKNOWN_NAME', () => node.material({ normalConvention: 'vulkan' }));
  test.throws('E_BAD_NUMBER', () => node.material({ shine: -1 }));
  test.throws('E_BAD_NUMBER', () => node.emissive(Number.NaN));
  test.throws('E_BAD_NUMBER', () => node.lightMask(0.5));
  test.throws('E_BAD_ARGUMENT', () => node.lightLayer(1));
  test.throws('E_BAD_ARGUMENT', () => lamp().lightMask(1));
  test.throws('E_BAD_SHAPE', () => node.occluders([{ points: [[0, 0]] }]));
  test.throws('E_LIMIT', () =>
    light.occluders(Array.from({ length: 65 }, (_, mask) => ({ cx: 0, cy: 0, r: 1, mask }))),
  );
  test.throws('E_UNKNOWN_NAME', () => light.quality('best'));
  test.throws('E_BAD_NUMBER', () => light.quality({ shadows: 4, resolution: 9 }));
  test.equal([node.material(), light.quality().profile], ['stone', 'high']);
  test.expectError('E_MISSING_ASSET');
  test.equal(node.material({ normal: 'lights/none.png' }).material().normal, null);
});

test.case('nodes share their entries, and give them back', async () => {
  const node = $('<rect>');
  for (let mask = 0; mask < 70_000; mask++) node.lightMask(mask);
  node.remove();
  await test.ticks(3);
  test.equal([$('<rect>').lightMask(), $('<rect>').emissive(0.5).emissive()], [2 ** 32 - 1, 0.5]);
});

test.case('a clone keeps its material, masks, emission and occluders', () => {
  const node = $('<rect>', { material: { shine: 1 }, lit: false, lightMask: 2, occluders: true, occluderMask: 4 });
  const copy = node.emissive('#f00', 2).emissive(0.5).clone();
  test.equal(
    [copy.material().shine, copy.lit(), copy.lightMask(), copy.occluders(), copy.occluderMask()],
    [1, false, 2, 4, 4],
  );
  test.equal([copy.emissive(), copy.attr().emissive], [0.5, '#f00']);
});
