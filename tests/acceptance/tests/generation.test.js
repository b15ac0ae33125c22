const { frames, until, check, equal, near, throws } = $.test;

// FastNoiseLite's C++ gives the first of each pair to 7 places. Far out it rounds its coordinates, and we do not.
const SOURCES = [
  [0.27406400442123413, 0.1523769348859787],
  [0.15438678860664368, 0.19412773847579956],
  [0.05457720533013344, 0.2737155854701996],
  [0.3758543133735657, -0.4039272964000702],
  [0.1752469837665558, -0.16603383421897888],
  [-0.8255699276924133, -0.8594702482223511],
];
const FRACTALS = [
  [0.29035985469818115, 0.25003716349601746],
  [0.08634445071220398, 0.44347235560417175],
  [0.02829090692102909, 0.06977804005146027],
];

const legend = { '#': 1, '=': 2, '^': 3 };
const textOf = (grid) =>
  Array.from({ length: grid.rows }, (_, cy) => grid.data.slice(cy * grid.cols, (cy + 1) * grid.cols).join(''));

$.test.case('noise of version 1 gives its reference samples, and makes no draws', () => {
  const state = $.random.state();
  const points = [
    [12.5, -3.25],
    [-777.75, 40001],
  ];
  const samples = (options) =>
    points.map(([x, y]) => $.noise.create({ version: 1, seed: 1337, ...options }).get2(x, y));
  const sources = ['simplex2', 'simplex2S', 'perlin', 'value', 'cubic', 'cellular'];
  equal(
    sources.map((source) => samples({ source })),
    SOURCES,
  );
  equal(
    ['fbm', 'ridged', 'pingpong'].map((fractal) => samples({ fractal, octaves: 5 })),
    FRACTALS,
  );
  equal(
    [$.random.simplex2D(0.3, 0.7, { seed: 5 }), $.random.noise2D(0.3, 0.7, 5)],
    [0.5717441216111183, 0.6618930101394653],
  );
  equal($.random.state(), state);
  throws('E_UNSUPPORTED', () => $.noise.create({ version: 2 }));
});

$.test.case(
  'a field is the same as its points, bit for bit',
  () => {
    const options = { fractal: 'fbm', frequency: 0.07 };
    const [noise, field] = [
      $.noise.create(options),
      $.noise.field({ ...options, w: 100, h: 80, x0: -5, y0: 2, step: 0.5 }),
    ];
    check(field.every((value, index) => value === noise.get2(-5 + (index % 100) / 2, 2 + Math.floor(index / 100) / 2)));
    check(Math.min(...field) < -0.5 && Math.max(...field) > 0.5 && field.every((value) => Math.abs(value) <= 1));
    equal(
      [$.noise.fbm(3, 4, { frequency: 0.07 }), $.noise.create(noise.params()).get2(3, 4)],
      [noise.get2(3, 4), noise.get2(3, 4)],
    );
    equal(noise.field({ w: 1, h: 1, z: 9 })[0], noise.get3(0, 0, 9));
    const warped = $.noise.create({ warpAmp: 30 });
    check(
      $.math.vecDist(
        warped
          .warp2(10, 20)
          .map(Number)
          .reduce((x, y) => ({ x, y })),
        { x: 10, y: 20 },
      ) > 1,
    );
    return $.grid.hash($.grid.make({ cols: 100, rows: 80, data: field }));
  },
  { workers: [1, 3] },
);

$.test.case('noise refuses what it cannot do', () => {
  for (const options of [{ frequency: 0 }, { octaves: 13 }, { seed: 'many' }])
    throws('E_BAD_NUMBER', () => $.noise.create(options));
  throws('E_BAD_ARGUMENT', () => $.noise.create({ source: 'pink' }));
  throws('E_BAD_ARGUMENT', () => $.noise.perlin(0, 0, { source: 'value' }));
  throws('E_LIMIT', () => $.noise.simplex2(1e15, 0));
  throws('E_LIMIT', () => $.noise.field({ w: 1e5, h: 1e5 }));
});

$.test.case('a grid is drawn on, read and converted', () => {
  const grid = $.grid.make({ x: 10, y: -20, cell: 10, w: 55, h: 40 });
  equal(
    [$.grid.make({}), $.grid.bounds(grid), $.grid.toCell(grid, 9, 0), $.grid.toWorld(grid, 1, 1)],
    [null, { x: 10, y: -20, w: 60, h: 40 }, { cx: -1, cy: 2 }, { x: 25, y: -5 }],
  );
  $.grid.line($.grid.rect(grid, 4, -2, 9, 4, 7), 0, 3, 3, 0, 1);
  $.grid.set(grid, 6, 0, 9);
  equal(
    [
      $.grid.flood(grid, 0, 0, 2),
      $.grid.flood(grid, 5, 3, 3, { limit: 2 }),
      $.grid.flood(grid, 3, 0, 5, { diagonal: true }),
    ],
    [6, 2, 4],
  );
  equal(textOf(grid), ['222577', '225077', '250000', '500033']);
  equal(
    [$.grid.count(grid, 7), $.grid.at(grid, 6, 0, 'out'), $.grid.neighbors(grid, 0, 0, true).length],
    [4, 'out', 3],
  );
  equal(
    $.grid.bresenham(0, 0, -4, 2).map(({ cx }) => cx),
    [0, -1, -2, -3, -4],
  );
  $.grid.stamp(
    $.grid.clear(grid),
    $.grid.fromRows([
      [1, 2, 0],
      [4, 5, 6],
    ]),
    -1,
    2,
    { flipX: true },
  );
  equal(textOf(grid).slice(2), ['210000', '540000']);
  throws('E_LIMIT', () => $.grid.make({ cols: 1e5, rows: 1e5 }));
  throws('E_BAD_ARGUMENT', () => $.grid.regions({ ...grid, cols: 3 }));
});

for (const type of [Array, Uint8Array]) {
  $.test.case(`regions, clearance, distances, platforms and free spaces of ${type.name} cells`, () => {
    const grid = $.grid.fromRows(['      # ', '      # ', '  ==  ##', '      # ', '##^^####'], { legend, type });
    const rules = { oneWay: 2, hazard: [3] };
    const { list, labels } = $.grid.regions(grid, rules);
    equal(
      [list.map(({ size }) => size), list[1], textOf(labels)[3]],
      [[24, 2, 1], { id: 2, size: 2, cx: 7, cy: 0, w: 1, h: 2, first: { cx: 7, cy: 0 } }, '11111103'],
    );
    equal(textOf($.grid.clearance(grid, rules)), ['11111101', '12222101', '12222100', '11111101', '00000000']);
    const steps = $.grid.distances(grid, { cx: 2, cy: 1 });
    equal([$.grid.at(steps, 2, 3), $.grid.at(steps, 7, 0)], [4, -1]);
    equal($.grid.platforms(grid, { ...rules, headroom: 2, minLength: 2 }).map(Object.values), [
      [2, 1, 2],
      [0, 3, 2],
      [4, 3, 2],
    ]);
    equal($.grid.freeSpaces(grid, 2, 3, { solid: (value) => value > 0, grounded: true }), [
      { cx: 0, cy: 1 },
      { cx: 4, cy: 1 },
    ]);
    equal($.grid.hash(grid), $.grid.hash($.grid.map(grid, (value) => value)));
    check($.grid.hash(grid) !== $.grid.hash($.grid.set(grid, 0, 0, 1)));
  });
}

$.test.case('placement goes by weight, and keeps its distance', () => {
  const places = $.grid.freeSpaces($.grid.make({ cols: 40, rows: 40 }), 1, 1);
  const start = { cx: 20, cy: 20 };
  const picks = [start, ...$.grid.place(places, { radius: 5, avoid: [start] })];
  const apart = (a, b) => Math.hypot(a.cx - b.cx, a.cy - b.cy);
  check(picks.every((a) => picks.every((b) => a === b || apart(a, b) >= 5)));
  check(
    places.every((place) => picks.some((pick) => apart(pick, place) < 5)),
    'no more would fit',
  );
  const counts = [0, 0, 0];
  for (let draw = 0; draw < 4000; draw++) {
    counts[$.grid.place(places.slice(0, 3), { count: 1, weight: ({ cx }) => [1, 3, 0][cx] })[0].cx]++;
  }
  near(counts[1] / 4000, 0.75, 0.025);
  equal(counts[2], 0);
});

const JUMPER = { w: 12, h: 24, speed: 150, gravity: 1500, controls: { jumpForce: 470 }, oneWay: 2 };
const [COLS, ROWS] = [40, 24];

/** What each cell is, in two profiles of noise and a regular one. */
const PROFILES = {
  caves(seed) {
    const field = $.noise.field({ w: COLS, h: ROWS, seed, frequency: 0.11, stepY: 1.8 });
    return (cx, cy) => (field[cy * COLS + cx] > 0.42 ? 1 : 0);
  },
  ledges(seed) {
    const field = $.noise.field({ w: COLS, h: ROWS, seed, frequency: 0.13, stepY: 9 });
    return (cx, cy) => (cy % 4 === 3 && field[cy * COLS + cx] > 0.15 ? 2 : 0);
  },
  regular: () => (cx, cy) => (cy % 4 === 3 && (cx + cy) % 8 < 4 ? 2 : 0),
};

const recipe = (profile) => ({
  attempts: 20,
  *build({ seed, random }) {
    const [grid, cellAt] = [
      $.grid.make({ cols: COLS, rows: ROWS, cell: 16, fill: 1, type: Uint8Array }),
      PROFILES[profile](seed),
    ];
    for (let cy = 1; cy < ROWS - 1; cy++) {
      for (let cx = 1; cx < COLS - 1; cx++) grid.data[cy * COLS + cx] = cellAt(cx, cy);
      yield cy / ROWS;
    }
    const spots = $.grid
      .platforms(grid, { oneWay: 2, headroom: 2 })
      .map(({ cx, cy, w }) => ({ cx: cx + random.int(0, w - 1), cy }));
    const [start, exit, ...foes] = $.grid.place(spots, { count: 6, radius: 7, random });
    return exit && { grid, start, exit, foes };
  },
  validate({ grid, start, exit }) {
    const reach = $.nav.reach(grid, JUMPER);
    return [
      !reach.route(start, exit) && 'the exit is out of reach',
      reach.traps(start, exit).length > 0 && 'there is a trap',
    ];
  },
  publish: ({ grid }) => $('<tilemap>', { tile: 16, data: grid.data, mapW: COLS, solid: true }),
});
const hashOf = ({ data: { grid, ...rest } }) => $.grid.hash(grid) + JSON.stringify(rest);

$.test.case('1,000 seeds pass the checks of connection and clearance, and each failed try is on record', async () => {
  let nFailures = 0;
  for (let seed = 1; seed <= 1000; seed++) {
    const dry = { ...recipe(seed % 2 ? 'caves' : 'ledges'), publish: undefined };
    const { ok, data, failures } = $.generate.now(dry, { seed });
    if (!ok) return equal({ seed, failures }, null);
    const { grid, start, exit, foes } = data;
    const isRoomy = ({ cx, cy }) =>
      [-1, 0].every((dy) => $.grid.at(grid, cx, cy + dy) !== 1) && $.grid.at(grid, cx, cy + 1) > 0;
    const isConnected = $.grid.at($.grid.distances(grid, start, { oneWay: 2 }), exit.cx, exit.cy) > 0;
    if (!isConnected || ![start, exit, ...foes].every(isRoomy)) return equal(seed, null);
    nFailures += failures.length;
    if (seed % 50 > 0) continue;
    for (const failure of failures) {
      equal($.generate.now({ ...dry, attempts: 1 }, { seed: failure.seed }).failures[0].problems, failure.problems);
    }
    await frames(1);
  }
  check(nFailures > 100, `the check has refused ${nFailures}`);
});

$.test.case('three profiles come from the same calls, and their cells are stable', () => {
  equal(
    Object.keys(PROFILES).map((profile) => $.grid.hash($.generate.now(recipe(profile), { seed: 7 }).data.grid)),
    ['89f8c93983a6cdc1', 'd7c7a5bad6f96990', 'b887a9837e445a73'],
  );
});

$.test.case('the budget changes how many frames a level takes, and not the level', async () => {
  const expected = hashOf($.generate.now(recipe('caves'), { seed: 11 }));
  const ends = [];
  const tasks = [0, 0.05, 1000].map((budget) =>
    $.generate(recipe('caves'), { seed: 11, budget, done: () => ends.push($.time.frame()) }),
  );
  $.update(() => $.random.next());
  equal((await $.flow.parallel(tasks)).map(hashOf), [expected, expected, expected]);
  check(ends[2] - ends[0] >= ROWS - 2);
});

$.test.case('nothing is in the world before the level has passed, or after a cancel or a failed publish', async () => {
  const task = $.generate(recipe('caves'), { seed: 11, budget: 0 });
  await until(() => task.progress > 0.5);
  equal([$.count(), task.cancel()], [0, true]);
  await frames(200);
  const publish = () => $('<rect>') && $('<rect>', { w: 'wide' });
  throws('E_BAD_NUMBER', () => $.generate.now({ ...recipe('regular'), publish }));
  equal($.count(), 0);
});

$.test.case('retries are bounded, a fallback is published, and a mistake of the game is not tried again', () => {
  const published = [];
  const hopeless = {
    attempts: 3,
    build: ({ attempt }) => (attempt === 1 ? null : {}),
    validate: () => 'no',
    publish: (data) => published.push(data),
  };
  const { ok, failures } = $.generate.now(hopeless, { seed: 5 });
  equal(
    [ok, failures.map(({ problems }) => problems), failures[0].seed, published],
    [false, [['no'], ['nothing was built'], ['no']], 5, []],
  );
  equal(new Set(failures.map(({ seed }) => seed)).size, 3);
  equal([$.generate.now({ ...hopeless, fallback: () => 'plain' }).usedFallback, published], [true, ['plain']]);
  let nCalls = 0;
  throws('E_BAD_NUMBER', () => $.generate.now({ build: () => $.grid.make({ cell: -++nCalls }) }));
  equal(nCalls, 1);
  throws('E_LIMIT', () => $.generate.now({ ...hopeless, attempts: 1e9 }));
});
