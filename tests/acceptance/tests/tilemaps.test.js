const { case: test, equal, near, throws, ticks, frames, pixels } = $.test;

const [RED, GREEN, BLUE, YELLOW, GREY, BLACK] = ['255,0,0', '0,255,0', '0,0,255', '255,255,0', '90,90,90', '0,0,0'];
const SMALL = { size: [256, 128] };
const art = { src: 'maps/tiles.png', tile: 16 };

/** With cell (0, 0) at the origin. */
function place(map) {
  const { zero } = $.tilemap.geometry(map);
  return map.at(map.x - zero.x, map.y - zero.y);
}

/** The colours at points of the world, with its origin at the top-left corner. */
async function colors(...points) {
  $.gfx.color('#000');
  $.camera.at(128, 64);
  return (await pixels(points)).map((pixel) => pixel.slice(0, 3).join());
}

const hitY = (x) => $.world.raycast(x, -100, x, 500)?.point.y ?? null;

test('a character stands on the real top of a thin platform, and rays and clearance see the empty part', async () => {
  const tiles = { 1: { shape: [-16, 8, 16, 16] } };
  const map = place($('<tilemap>', { data: ['000', '111'], solid: true, tiles }));
  const hero = $('<player>', { x: 48, y: 0, w: 12, h: 24 });
  await ticks(40);
  near([hero.y + 12, hitY(10)], [56, 56], 0.05);
  equal($.world.raycast(-50, 50, 30, 50), null);
  map.agentSize(12, 24);
  equal([map.fitsAt(48, 44), map.fitsAt(48, 44.1), map.fitsAt(48, -500)], [true, false, true]);
  equal(map.sample(48.3, 50), { x: 48.3, y: 44, found: true, distance: 6 });
});

test('the border at x = -1 and the padding below are cells like any other', () => {
  const map = place($('<tilemap>', { data: ['00', '00'], tile: 16, pad: [1, 0, 0, 1], padTile: 1, solid: true }));
  equal(map.tilesData(), [
    [1, 0, 0],
    [1, 0, 0],
    [1, 1, 1],
  ]);
  equal([map.solidAt(-1, 0), map.solidAt(-2, 0), map.solidAt(0, 2), map.solidAt(0, 3)], [true, false, true, false]);
  equal([hitY(-8), hitY(8), $.tilemap.pixelToTile(map, -0.5, 0)], [0, 32, { tx: -1, ty: 0 }]);
});

test(
  'a door changes its picture, its collider and its shadow in the same frame, and a rebuild moves nothing',
  async () => {
    const map = place($('<tilemap>', { ...art, data: Array(8).fill('00000000100000'), solid: true })).tileOccluders(
      true,
    );
    $('<rect>', { x: 200, y: 64, w: 40, h: 128, color: '#fff' });
    $.gfx.light.ambient({ color: '#000' });
    $('<light>', { x: 100, y: 72, radius: 400, shadows: true, color: '#fff' });
    const state = async () => {
      const isOpen = $.world.lineOfSight(100, 72, 200, 72);
      return [isOpen, $.tilemap.occludersOf(map).length, (await colors([200, 72]))[0] !== BLACK];
    };
    equal(await state(), [false, 1, false]);
    map.setTile(8, 4, 0);
    equal(await state(), [true, 2, true]);
    map.setTile(8, 4, 1).rebuild().rebuild();
    equal(await state(), [false, 1, false]);
    equal($.tilemap.rectsOf(map), [{ x: 128, y: 0, w: 16, h: 128 }]);
    $.gfx.light.ambient({ color: '#fff' });
    $('light').remove();
    equal(await colors([127, 72], [128, 72], [143, 72], [144, 72]), [BLACK, GREY, GREY, BLACK]);
  },
  SMALL,
);

test(
  'a tile casts its own shadow shape, solid or not',
  async () => {
    const tiles = { 1: { occluder: [-8, 0, 8, 8] } };
    const map = place($('<tilemap>', { tile: 16, data: ['1'], origin: [8, 4], tiles, alpha: 0.01 })).tileOccluders(
      true,
    );
    $('<rect>', { x: 200, y: 64, w: 40, h: 128, color: '#fff' });
    $.gfx.light.ambient({ color: '#000' });
    $('<light>', { x: 100, y: 72, radius: 400, shadows: true, color: '#fff' });
    equal(
      (await colors([200, 60], [200, 85])).map((color) => Number.parseInt(color, 10) < 50),
      [false, true],
    );
    equal([hitY(136), $.tilemap.occludersOf(map)], [null, [{ x: 128, y: 72, w: 16, h: 8 }]]);
  },
  SMALL,
);

test('merged boxes are the same geometry as the cells, and rays meet both alike', () => {
  const tiles = {
    2: { shape: [-8, 0, 8, 8] },
    3: {
      shape: [
        [-8, -8, -4, 8],
        [2, 2, 6, 6],
      ],
    },
  };
  const random = $.random.seed(5);
  for (let round = 0; round < 40; round++) {
    const data = Array.from({ length: 20 }, () => Array.from({ length: 20 }, () => random.pick([0, 0, 1, 1, 1, 2, 3])));
    const map = place($('<tilemap>', { data, tile: 16, origin: [-7, -3], solid: true, tiles }));
    const rects = $.tilemap.rectsOf(map);
    for (let probe = 0; probe < 50; probe++) {
      const [x, y] = [random.int(-130, 220) + 0.5, random.int(-60, 280) + 0.5];
      const column = rects.filter((rect) => x > rect.x && x < rect.x + rect.w);
      const nOver = column.filter((rect) => y > rect.y && y < rect.y + rect.h).length;
      equal(nOver, map.fitsAt(x, y) ? 0 : 1, `round ${round} at ${x}, ${y}`);
      near(hitY(x) ?? 1e9, Math.min(1e9, ...column.map((rect) => rect.y)), 0.01);
    }
    map.remove();
  }
});

test('slopes, one-way tiles and hazards', async () => {
  const tiles = {
    2: { shape: { polygon: [-8, 8, 8, -8, 8, 8] } },
    3: { oneWay: true },
    4: { sensor: true, shape: [-8, 4, 8, 8], tags: ['spikes'], properties: { damage: 2 } },
  };
  const map = place($('<tilemap>', { data: ['0203040', '1111111'], tile: 16, solid: true, tiles }));
  near([hitY(20), hitY(28), hitY(56), hitY(88)], [12, 4, 0, 16], 0.01);
  equal([map.fitsAt(20, 4, { radius: 5 }), map.fitsAt(20, 4, { w: 10 })], [true, false]);
  const hero = $('<player>', { x: 88, y: -20, w: 8, h: 8 });
  const hurt = [];
  map.on('sensor:enter', ({ data }) => hurt.push(map.tilesUnder(data.other, { tag: 'spikes' })));
  await ticks(60);
  equal(hurt, [[{ x: 5, y: 0, id: 4, layer: 0, solid: true, tags: ['spikes'], properties: { damage: 2 } }]]);
  equal(
    map.tilesUnder(hero, { margin: 1 }).map(({ id }) => id),
    [4, 1],
  );
  throws('E_BAD_SHAPE', () =>
    map.defineTiles({ 1: { shape: 'none' }, 2: { shape: { polygon: [0, 0, 8, 8, 8, 0, 0, 8] } } }),
  );
  equal([hitY(8), map.defineTiles({ 1: { shape: [-8, 0, 8, 8] } }) && hitY(8)], [16, 24]);
});

test('clearance finds a gap of exactly the size of the agent, under scale too', () => {
  const map = place($('<tilemap>', { data: ['11111', '11011', '11111'], tile: 16, solid: true }));
  equal([map.fitsAt(16, 16), map.agentRadius(8).fitsAt(40, 24), map.fitsAt(40.5, 24)], [false, true, false]);
  near(map.sample(35.4, 21.3), { x: 40, y: 24, found: true });
  equal(map.sample(35, 21, { maxDistance: 3 }), { x: 35, y: 21, found: false, distance: 0 });
  equal(
    [map.agentSize(), map.scale(2).fitsAt(40, 24, { w: 32 }), map.fitsAt(40, 24, { w: 33, h: 1 })],
    [{ w: 16, h: 16 }, true, false],
  );
});

test('a list of edits is made whole or not at all, and only its chunks are built again', async () => {
  const map = place($('<tilemap>', { ...art, tile: 4, mapW: 200, mapH: 200, solid: true })).fill(1);
  const refused = map.setTiles([
    { x: 1, y: 1, id: 0 },
    { x: 200, y: 1, id: 2 },
  ]);
  equal([refused.ok, refused.error.code, map.tileAt(1, 1)], [false, 'E_BAD_ARGUMENT', 1]);
  equal(
    map.setTiles([
      { x: 1, y: 1, id: 0 },
      { x: 2, y: 1, id: 1e6 },
    ]).ok,
    false,
  );
  $.camera.at(400, 400);
  await frames(2);
  equal($.gfx.stats().tileChunks, 0);
  const edits = [
    { x: 100, y: 100, id: 2 },
    { x: 101, y: 100, id: 0 },
    { x: 70, y: 70, id: 0 },
    { x: 9, y: 9, id: 1 },
  ];
  equal(map.setTiles(edits), { ok: true, changed: 3, error: null });
  let nBuilt = 0;
  for (let frame = 0; frame < 3; frame++) {
    await frames(1);
    nBuilt += $.gfx.stats().tileChunks;
  }
  equal(nBuilt, 2);
});

test('the changes of a map restore it', () => {
  const make = () => $('<tilemap>', { layers: [{ data: ['12'] }, { data: ['30'] }] });
  const map = make().setTile(0, 0, 5).setTile(0, 0, 1).setTile(1, 0, 4, 1).clearTiles(0).setTile(1, 0, 2);
  equal(map.changes(), [
    { x: 0, y: 0, id: 0, layer: 0 },
    { x: 1, y: 0, id: 4, layer: 1 },
  ]);
  const again = make();
  again.setTiles(JSON.parse(JSON.stringify(map.changes())));
  equal(again.tilesList(), map.tilesList());
});

test('autotiling agrees with the rule cell by cell, across chunks and after edits', () => {
  const STEPS = [
    [0, -1],
    [1, -1],
    [1, 0],
    [1, 1],
    [0, 1],
    [-1, 1],
    [-1, 0],
    [-1, -1],
  ];
  const random = $.random.seed(9);
  for (const [mode, border] of [
    ['bit16', false],
    ['blob47', true],
  ]) {
    const data = Array.from({ length: 20 }, () => Array.from({ length: 35 }, () => random.pick([0, 1, 1, 1, 2])));
    const map = $('<tilemap>', { data, origin: [-3, -3], solid: [2] }).autotile({ mode, border, base: 10, solid: [1] });
    for (let edit = 0; edit < 200; edit++) {
      const [x, y] = [random.int(0, 34), random.int(0, 19)];
      data[y][x] = random.int(0, 2);
      map.setTile(x - 3, y - 3, data[y][x]);
    }
    const picture = (x, y) => {
      const joins = STEPS.map(([dx, dy]) => (data[y + dy]?.[x + dx] ?? +border) === 1);
      const mask = (bits) => bits.reduce((sum, bit, index) => sum + (bit << index), 0);
      return (
        10 + (mode === 'bit16' ? mask([0, 2, 4, 6].map((side) => joins[side])) : $.tilemap.blob47Index(mask(joins)))
      );
    };
    equal(
      map.tilesData(),
      data.map((row, y) => row.map((id, x) => id && picture(x, y))),
      mode,
    );
    equal($.tilemap.shapesOf(map).length, data.flat().filter((id) => id === 2).length, 'collision keeps the ids');
    equal(map.autotile(false).tilesData(), data);
  }
  const indexes = Array.from({ length: 256 }, (_, mask) => $.tilemap.blob47Index(mask));
  equal(
    [...new Set(indexes)],
    Array.from({ length: 47 }, (_, index) => index),
  );
  equal([2, 5, 7, 255].map($.tilemap.blob47Key), [0, 3, 19, 255]);
});

test('terrains paint only their own tiles', () => {
  const terrains = {
    grass: { solid: [1], base: 20, transitions: { 2: 7 } },
    sand: { solid: (_x, _y, id) => id === 2, base: 40 },
  };
  const map = $('<tilemap>', { data: ['11223'], terrains });
  equal(map.autotile({ mode: 'terrain', terrain: 'grass' }).tilesData(), [[7, 28, 2, 2, 3]]);
  equal(map.autotile({ mode: 'terrain', terrain: 'sand' }).tilesData(), [[7, 28, 42, 48, 3]]);
  equal($('<tilemap>', { data: ['123'], terrains, autotile: { mode: 'terrain' } }).tilesData(), [[20, 40, 3]]);
  throws('E_UNKNOWN_NAME', () => map.autotile({ mode: 'terrain', terrain: 'ice' }));
  throws('E_UNKNOWN_NAME', () => map.autotile({ mode: 'wang' }));
});

test(
  'tiles animate down the tileset in game time',
  async () => {
    const map = place($('<tilemap>', { ...art, data: ['13', '11111111'], tileset: { frames: 2, fps: 2, ids: [1] } }));
    const row = () => colors(...[0, 1, 2, 3, 4, 5, 6, 7].map((x) => [x * 16 + 4, 20]));
    equal(await colors([4, 4], [20, 4]), [GREY, GREEN]);
    await ticks(35);
    equal(await colors([4, 4], [20, 4]), [RED, GREEN]);
    map.tileset({ frames: 2, random: true });
    equal([...new Set(await row())].sort(), [RED, GREY]);
    map.tileset(false);
    equal([...new Set(await row())], [GREY]);
  },
  SMALL,
);

test(
  'rows of a sorted layer go between the nodes, over the floor and under the roof',
  async () => {
    const layers = [
      { data: ['1', '1', '1', '1'] },
      { name: 'trees', data: ['6', '0', '6', '0'] },
      { data: ['0', '0', '0', '8'] },
    ];
    const map = place($('<tilemap>', { ...art, layers })).ysort(true, 'trees');
    const hero = $('<rect>', { x: 8, y: 24, w: 16, h: 200, color: '#00f' });
    const column = () => colors([8, 8], [8, 24], [8, 40], [8, 56]);
    equal(await column(), [BLUE, BLUE, BLUE, BLUE]);
    $.world.sort('y');
    equal(await column(), [BLUE, BLUE, GREEN, YELLOW]);
    hero.at(8, 0);
    equal(await column(), [GREEN, BLUE, GREEN, YELLOW]);
    hero.at(8, 24);
    map.ysort();
    equal(await column(), [BLUE, BLUE, GREEN, YELLOW]);
  },
  SMALL,
);

test(
  'a layer has its own parallax, offset, tint and opacity',
  async () => {
    const layers = [
      { data: ['8'], parallax: [0.5, 1] },
      { name: 'near', data: ['8'], offset: [0, 32], solid: true },
    ];
    const map = place($('<tilemap>', { ...art, layers })).tileLayerOptions('near', { tint: '#f00', opacity: 0.2 });
    equal(await colors([8, 8], [72, 8], [8, 40]), [BLACK, YELLOW, '51,0,0']);
    near(map.tileLayerOptions('near'), { opacity: 0.2, tint: '#ff0000', offset: { y: 32 }, visible: true });
    equal([hitY(8), map.tileLayerOptions(1, { offset: [0, 50] }) && hitY(8)], [32, 50]);
  },
  SMALL,
);

test('sleepers fall when their tile goes, however many edits come with it', async () => {
  const map = place($('<tilemap>', { data: ['0'.repeat(200), '1'.repeat(200)], tile: 16, solid: true })).scale(2);
  const cells = [3, 90, 180, 199];
  const sleepers = cells.map((x) => $('<enemy>', { ...$.tilemap.tileToPixel(map, x, 0), w: 12, h: 12 }));
  const haveFallen = async () => {
    await ticks(90);
    return sleepers.map((sleeper) => sleeper.y > 100);
  };
  equal(await haveFallen(), [false, false, false, false]);
  map.setTile(3, 1, 0);
  equal(await haveFallen(), [true, false, false, false]);
  for (const x of [90, ...Array.from({ length: 40 }, (_, index) => 10 + index)]) map.setTile(x, 1, 0);
  equal(await haveFallen(), [true, true, false, false]);
  map.setTile(180, 1, 0).setTile(5, 0, 1);
  equal(await haveFallen(), [true, true, true, false]);
});
