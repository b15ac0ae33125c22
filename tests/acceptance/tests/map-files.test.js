const { case: test, check, equal, near, throws, ticks, pixels } = $.test;

const [RED, GREEN, YELLOW, GREY, BLACK] = ['255,0,0', '0,255,0', '255,255,0', '90,90,90', '0,0,0'];
const SMALL = { size: [256, 128] };

/** The colours at points of the world, with its origin at the top-left corner. */
async function colors(points) {
  $.gfx.color('#000');
  $.camera.at(128, 64);
  return (await pixels(points)).map((pixel) => pixel.slice(0, 3).join());
}

const hitY = (x) => $.world.raycast(x, -100, x, 500)?.point.y ?? null;
const grid = (w, h, step) =>
  Array.from({ length: (w / step) * (h / step) }, (_, index) => [
    (index % (w / step)) * step,
    Math.floor(index / (w / step)) * step,
  ]);

test(
  'the collider of a tile agrees with its picture under all eight flips',
  async () => {
    const map = $.tilemap.load('maps/flips.tmx');
    const points = grid(256, 16, 1);
    const drawn = (await colors(points)).map((color) => color === YELLOW);
    const solid = points.map(([x, y]) => $.world.bodyAt(x + 0.5, y + 0.5).length > 0);
    equal(
      points.filter((_, index) => drawn[index] !== solid[index]),
      [],
    );
    equal(drawn.filter(Boolean).length, 8 * 64);
    const corners = (x) =>
      map
        .shapeAt(x, 0)
        .polygons[0].map((at) => at + 8)
        .join()
        .match(/\d+,\d+/g)
        .sort();
    equal(
      [corners(8), corners(2)],
      [
        ['0,16', '0,8', '16,16'],
        ['16,0', '16,16', '8,16'],
      ],
    );
  },
  SMALL,
);

test(
  'three LDtk tiles in one cell are all drawn, the last on top',
  async () => {
    const map = $.tilemap.load('maps/world.ldtk');
    equal(
      await colors([
        [12, 30],
        [12, 18],
        [2, 18],
        [2, 26],
        [18, 18],
        [30, 18],
      ]),
      [GREY, GREEN, RED, RED, GREY, RED],
    );
    equal(
      await colors([
        [39, 13],
        [41, 13],
        [41, 20],
      ]),
      [BLACK, '0,0,128', '45,45,173'],
    );
    map.setTile(0, 1, 0);
    equal(
      [
        await colors([
          [12, 30],
          [2, 18],
        ]),
        hitY(8),
      ],
      [[BLACK, BLACK], null],
    );
  },
  SMALL,
);

test('the names of IntGrid values say what collides, unless the game does', () => {
  const solids = (map) =>
    [
      [0, 1],
      [2, 0],
      [3, 1],
    ].map(([x, y]) => map.solidAt(x, y));
  const map = $.tilemap.load('maps/world.ldtk');
  equal(
    [map.tilesData(), solids(map)],
    [
      [
        [0, 0, 2, 0],
        [1, 1, 1, 3],
      ],
      [true, false, true],
    ],
  );
  equal([$.tilemap.tileDef(map, 3).oneWay, map.tilesUnder([40, 8])[0].tags], [true, ['ladder']]);
  equal(solids($.tilemap.load('maps/world.ldtk', { solid: [2] })), [false, true, false]);
  equal($.tilemap.tileDef($.tilemap.load('maps/world.ldtk', { tiles: { 2: { sensor: true } } }), 2).sensor, true);
});

test('an LDtk project gives one level or its whole world, with fields', () => {
  const [west, east] = $.tilemap.levels('maps/world.ldtk');
  near(east, { name: 'East', x: 64, y: -16, w: 64, neighbours: [{ name: 'West', side: 'w' }] });
  for (const level of ['east', 1]) equal($.tilemap.read('maps/world.ldtk', { level }).properties, { music: 'east' });
  const level = $.tilemap.load('maps/world.ldtk', { level: 'East' });
  equal(
    [level.pos(), level.properties(), level.mapInfo().background],
    [{ x: 32, y: 16 }, { music: 'east' }, '#102030'],
  );
  level.remove();
  const world = $.tilemap.load('maps/world.ldtk', { world: true });
  equal([world.pos(), world.mapInfo().levels, hitY(70)], [{ x: 64, y: 0 }, [west, east], 0]);
  const properties = { gold: 5, route: [{ cx: 1, cy: -1, x: 24, y: -8 }] };
  near(world.objects('Chest')[0], { id: 'c1', x: 3, y: -12, cx: 8, cy: -6, tags: ['loot'], properties });
  throws('E_UNKNOWN_NAME', () => $.tilemap.load('maps/world.ldtk', { level: 'North' }));
  throws('E_BAD_ARGUMENT', () => $.tilemap.load('maps/room.tmx', { level: 0 }));
  equal($.count('tilemap'), 1);
});

for (const [name, cell, center] of [
  ['isometric', [3, 1], { x: 128, y: 40 }],
  ['staggered', [2, 1], { x: 48, y: 32 }],
  ['hexagonal', [2, 1], { x: 84, y: 40 }],
]) {
  test(`${name} maps convert between cell and world, and collide as their cells`, async () => {
    const map = $.tilemap.load(`maps/${name}.tmx`, { solid: true }).clearTiles();
    equal([$.tilemap.geometry(map).grid, $.tilemap.tileToPixel(map, ...cell)], [name, center]);
    const random = $.random.seed(3);
    map.scale(1.5).move(7, -9);
    const { x, y, w, h, cols, rows } = $.tilemap.geometry(map);
    for (let count = 0; count < 25; count++) map.setTile(random.int(0, cols - 1), random.int(0, rows - 1), 1);
    for (let probe = 0; probe < 400; probe++) {
      const at = { x: x + random.range(0, w), y: y + random.range(0, h) };
      const cells = [
        [0.1, 0],
        [-0.1, 0],
        [0, 0.1],
        [0, -0.1],
      ].map(([dx, dy]) => $.tilemap.pixelToTile(map, at.x + dx, at.y + dy));
      const [{ tx, ty }] = cells;
      if (cells.some((other) => other.tx !== tx || other.ty !== ty)) continue;
      equal($.tilemap.pixelToTile(map, $.tilemap.tileToPixel(map, tx, ty)), { tx, ty });
      const isSolid = map.solidAt(tx, ty);
      equal([$.world.bodyAt(at.x, at.y).length > 0, !map.fitsAt(at.x, at.y)], [isSolid, isSolid], `${at.x}, ${at.y}`);
      // Wherever a ray stops, the way up to there was free.
      const to = { x: x + random.range(0, w), y: y + random.range(0, h) };
      const reach = isSolid ? 0 : ($.world.raycast(at, to)?.fraction ?? 1);
      for (let t = 0.02; t < reach - 0.02; t += 0.02) {
        if (!map.fitsAt(at.x + (to.x - at.x) * t, at.y + (to.y - at.y) * t, { radius: 0.002 }))
          check(false, `ray ${probe}`);
      }
    }
    map.fill(1);
    const crate = $('<rect>', {
      x: map.x,
      y: y - 20,
      w: 80,
      h: 10,
      body: 'dynamic',
      fixedRotation: false,
      friction: 5,
    });
    await ticks(25);
    check(map.fitsAt(crate.x, crate.y), 'a rigid body stays outside');
  });
}

test('objects of an isometric map lie where Tiled shows them', () => {
  const map = $.tilemap.load('maps/isometric.tmx');
  near(map.objects('start')[0], { x: 112, y: 32 });
  equal($.tilemap.pixelToTile(map, map.objects('start')[0]), { tx: 2, ty: 1 });
  near(map.objects('crate')[0], { cx: 32, cy: 64 });
});

test(
  'objects become prefabs, and the others are drawn or collide as the file says',
  async () => {
    $.prefab.register('door', { tag: 'trigger', class: 'door' });
    const map = $.tilemap.load('maps/room.tmx');
    const door = $('#gate');
    equal(
      [door.pos(), door.size(), door.attr('key'), door.hasClass('door')],
      [{ x: 4, y: 48 }, { w: 8, h: 32 }, 'gold', true],
    );
    equal(
      [
        await colors([
          [68, 26],
          [85, 40],
        ]),
        Math.round(hitY(20)),
      ],
      [[RED, GREEN], 8],
    );
    const trees = map.spawn({
      prefabs: { tree: ({ cx, cy }) => $('<npc>', { x: cx, y: cy, visible: false, gravity: false }) },
    });
    equal([trees.pos(), $.count('.door'), map.spawn().length], [{ x: 78, y: 44 }, 1, 0]);
    equal(await colors([[68, 26]]), [BLACK]);
    near(map.move(100, 5) && hitY(120), 13, 0.01);
    $('*').remove();
    $.tilemap.load('maps/room.tmx', { spawn: false });
    equal([await colors([[68, 26]]), $('*').length], [[BLACK], 1]);
  },
  SMALL,
);

test(
  'a mirrored room is the mirror image, in picture, collision and objects',
  async () => {
    const map = $.tilemap.create();
    const [plain, mirrored] = [map.stamp('maps/room.tmx', 2, 1), map.stamp('maps/room.tmx', 8, 1, { flipX: true })];
    const points = grid(128, 128, 2);
    const [left, right] = [await colors(points), await colors(points.map(([x, y]) => [255 - x, y]))];
    equal(
      points.filter((_, index) => left[index] !== right[index]),
      [],
    );
    check(new Set(left).size >= 6, 'the room is in the picture');
    for (let x = 0.5; x < 128; x += 3) near(hitY(x) ?? 0, hitY(256 - x) ?? 0, 0.01);
    near(plain.objects[0], { name: 'gate', x: 32, cx: 36, cy: 64, flipX: false });
    near(mirrored.objects[0], { name: 'gate', x: 216, cx: 220, cy: 64, flipX: true });
    near(mirrored, {
      x: 8,
      y: 1,
      cols: 6,
      rows: 5,
      rect: { x: 128, y: 16, w: 96, h: 80 },
      properties: { music: 'cave' },
    });
    equal(
      [map.objects().length, map.tileAt(10, 4, 'ground'), map.tilesUnder([168, 78], { tag: 'lava' }).length],
      [6, 5, 1],
    );
  },
  SMALL,
);

test('a body runs over stamped rooms without meeting a seam', async () => {
  const map = $.tilemap.create();
  for (let room = -3; room < 8; room++)
    map.stamp('maps/room.tmx', room * 6, -2, { flipX: room % 2 === 0, spawn: false });
  equal(
    $.tilemap.rectsOf(map).filter(({ y }) => y === 32),
    [{ x: -288, y: 32, w: 1056, h: 16 }],
  );
  const hero = $('<player>', { x: -270, y: 20, w: 12, h: 24 });
  await ticks(5);
  let nAirborne = 0;
  for (let tick = 0; tick < 300; tick++) {
    hero.velocity(180, 0);
    await ticks(1);
    nAirborne += +!hero.onFloor();
  }
  near([hero.x, hero.y, nAirborne], [630, 20, 0], 0.1);
});

test(
  'rooms of Tiled, LDtk and script share one map, and a refused one changes nothing',
  async () => {
    const map = $.tilemap.create();
    map.stamp('maps/room.tmx', 0, 0, { spawn: false });
    const { objects } = map.stamp('maps/world.ldtk', 6, 3, { flipX: true });
    equal([objects[0].cx, objects[0].properties.route], [152, [{ cx: 8, cy: 3, x: 136, y: 56 }]]);
    const patch = $('<tilemap>', {
      src: 'maps/tiles.png',
      tile: 16,
      layers: [{ name: 'ground', data: ['80'], solid: true }],
    });
    map.stamp(patch, 0, 4, { clear: true });
    patch.remove();
    equal(
      await colors([
        [8, 72],
        [24, 72],
        [40, 72],
        [147, 66],
        [158, 66],
      ]),
      [YELLOW, BLACK, GREY, GREEN, RED],
    );
    equal([hitY(8), hitY(24), hitY(150), map.changes()], [64, null, 64, []]);
    const before = [map.tilesList(), map.size()];
    throws('E_BAD_ARGUMENT', () => map.stamp('maps/isometric.tmx', 0, 0));
    throws('E_LIMIT', () => map.stamp('maps/room.tmx', 1e6, 1e6));
    throws('E_MISSING_ASSET', () => map.stamp('maps/gone.tmx', 0, 0));
    equal([map.tilesList(), map.size()], before);
  },
  SMALL,
);

test('a room is read without a node', () => {
  const { cols, rows, tile, layers, objects } = $.tilemap.read('maps/room.tmx');
  equal([cols, rows, tile, objects.length, $('*').length], [6, 5, { w: 16, h: 16 }, 3, 0]);
  equal(
    [layers[1].name, layers[1].data[3], layers[1].solid[3], layers[1].solid[4].join('')],
    ['ground', [0, 0, 0, 5, 0, 0], [0, 0, 0, 0, 0, 0], '111111'],
  );
});
