// The model of the jump against the controller itself: every route that it finds is played.

const { ticks, check, equal } = $.test;

const [SOLID, PLANK, SPIKES] = [1, 2, 3];
const RULES = { oneWay: PLANK, hazard: SPIKES };
const legend = { '#': SOLID, '=': PLANK, '^': SPIKES };
const gridOf = (rows) => $.grid.fromRows(rows, { legend, cell: 16 });

const JUMPERS = {
  'an instant one': { w: 12, h: 24, speed: 150, gravity: 2000, controls: { jumpForce: 520 } },
  'a weighty one': {
    w: 10,
    h: 18,
    speed: 115,
    gravity: 1000,
    controls: {
      jumpForce: 330,
      accel: 1200,
      decel: 1600,
      airAccel: 900,
      jumpCut: 0.45,
      fallGravityScale: 1.25,
      maxFall: 380,
    },
  },
  'one with every aid': {
    w: 16,
    h: 16,
    speed: 140,
    gravity: 1400,
    controls: {
      jumpForce: 340,
      airJump: 1,
      accel: 900,
      coyote: 100,
      jumpBuffer: 120,
      cornerCorrection: 4,
      stepHeight: 4,
    },
  },
  'a wide and slippery one': {
    w: 28,
    h: 40,
    speed: 200,
    gravity: 1500,
    controls: { jumpForce: 520, accel: 500, airAccel: 300 },
  },
};

function mapOf(grid) {
  const tiles = { [PLANK]: { oneWay: true }, [SPIKES]: { solid: false } };
  const map = $('<tilemap>', { tile: 16, data: grid.data, mapW: grid.cols, solid: true, tiles });
  return map.at(map.w / 2, map.h / 2);
}

/** They pass through each other. */
const bodyOf = ({ w, h, speed, controls }, { x, y }) =>
  $('<npc>', { x, y, w, h, speed, layerBits: 2, mask: 1, controls: { mode: 'platform', input: false, ...controls } });

function cave(random) {
  const grid = $.grid.make({ cell: 16, cols: 48, rows: 28, fill: SOLID });
  $.grid.rect(grid, 1, 1, 46, 26, 0);
  for (let count = 0; count < 46; count++) {
    const kind = random.weighted([
      [SOLID, 6],
      [PLANK, 3],
      [SPIKES, 1],
    ]);
    const [w, h] = [random.int(1, 6), kind === SOLID && random.chance(0.4) ? random.int(2, 5) : 1];
    $.grid.rect(grid, random.int(1, 46 - w), random.int(3, 27 - h), w, h, kind);
  }
  return grid;
}

function touches(grid, node, value) {
  const [first, last] = [-0.49, 0.49].map((side) =>
    $.grid.toCell(grid, node.x + side * node.w, node.y + side * node.h),
  );
  for (let cy = first.cy; cy <= last.cy; cy++) {
    for (let cx = first.cx; cx <= last.cx; cx++) if ($.grid.at(grid, cx, cy) === value) return true;
  }
  return false;
}

for (const [name, jumper] of Object.entries(JUMPERS)) {
  $.test.case(
    `the controller gets along every route that is found for ${name}`,
    async () => {
      $.world.gravity(0, jumper.gravity);
      const kinds = { jump: 0, fall: 0, drop: 0 };
      for (let seed = 1; seed <= 12; seed++) {
        const random = $.random.stream('cave').seed(seed);
        const grid = cave(random);
        const [map, reach] = [mapOf(grid), $.nav.reach(grid, { ...RULES, ...jumper })];
        const runs = reach.platforms.flatMap((start) => {
          const route = reach.route(start, random.pick(reach.from(start).slice(0, 12)));
          if (route.moves.length === 0) return [];
          for (const { kind } of route.moves) kinds[kind]++;
          return [{ route, body: bodyOf(jumper, reach.route(start, start).end) }];
        });
        await ticks(2);
        const watch = $.time.onTick(() => {
          for (const run of runs) run.isHurt ||= touches(grid, run.body, SPIKES);
        });
        const arrived = await $.flow.parallel(runs.map(({ body, route }) => body.followRoute(route)));
        const failed = runs.filter((run, index) => !arrived[index] || run.isHurt);
        equal(failed.map(({ route, body, isHurt }) => ({ seed, isHurt, at: body.pos(), route })).slice(0, 1), []);
        watch.cancel();
        $([map, ...runs.map(({ body }) => body)]).remove();
      }
      check(kinds.jump > 150 && kinds.fall > 30 && kinds.drop > 10, JSON.stringify(kinds));
    },
    { maxFrames: 60000 },
  );
}

$.test.case('a gap that the model refuses is one that a running jump from the very edge hardly clears', async () => {
  const jumper = JUMPERS['a weighty one'];
  $.world.gravity(0, jumper.gravity);
  const verdicts = [];
  for (let gap = 2; gap <= 7; gap++) {
    const grid = gridOf([...Array(8).fill(' '.repeat(20)), `######${' '.repeat(gap)}`.padEnd(20, '#'), ' '.repeat(20)]);
    const [map, body] = [mapOf(grid), bodyOf(jumper, { x: 8, y: 128 - 9 })];
    const isFound = $.nav.reach(grid, { like: body }).route({ cx: 0, cy: 7 }, { cx: 19, cy: 7 }) !== null;
    body.steer(1);
    await $.test.until(() => body.x + 115 / 60 - 5 >= 96);
    body.requestJump();
    await ticks(60);
    verdicts.push([gap, isFound, body.y < 128]);
    $([map, body]).remove();
  }
  equal(verdicts, [
    [2, true, true],
    [3, true, true],
    [4, true, true],
    [5, false, false],
    [6, false, false],
    [7, false, false],
  ]);
});

$.test.case('open cells that connect are not enough: a pit too deep to leave is a trap', () => {
  const grid = gridOf([
    '############',
    '#          #',
    '#          #',
    '#          #',
    '#          #',
    '#          #',
    '####  ######',
    '####  ######',
    '####  ######',
    '####  ######',
    '####  ######',
    '############',
  ]);
  const [start, goal, pit] = [
    { cx: 1, cy: 5 },
    { cx: 10, cy: 5 },
    { cx: 4, cy: 10 },
  ];
  const reach = () => $.nav.reach(grid, { ...RULES, ...JUMPERS['a weighty one'] });
  equal($.grid.regions(grid).list.length, 1);
  equal(
    reach()
      .route(start, goal)
      .moves.map(({ kind }) => kind),
    ['jump'],
  );
  equal(reach().route(pit, goal), null);
  equal(reach().traps(start, goal), [reach().platformAt(pit)]);
  $.grid.rect(grid, 4, 8, 2, 1, PLANK);
  equal(reach().traps(start, goal), []);
  $.grid.rect(grid, 4, 7, 2, 1, SPIKES);
  equal(reach().route(pit, goal), null);
  equal(reach().platformAt({ x: 24, y: 96 }), reach().platformAt(start));
  equal(reach().platformAt({ x: 24, y: 24 }), null);
});

$.test.case('a route that the world no longer allows ends as false, and lets go of the stick', async () => {
  const [jumper, grid] = [JUMPERS['an instant one'], gridOf(['          ', '          ', '##########'])];
  mapOf(grid);
  const body = bodyOf(jumper, { x: 8, y: 20 });
  $('<wall>', { x: 80, y: 16 });
  equal(await body.followRoute($.nav.reach(grid, { like: body }).route(body, { cx: 9, cy: 1 })), false);
  equal(body.controller().x, 0);
  $.test.throws('E_BAD_ARGUMENT', () => body.followRoute(null));
  $.test.throws('E_BAD_NUMBER', () => $.nav.reach(grid, { gravity: 0 }));
});

$.test.case(
  'a route is played the same at any frame rate and number of workers',
  async () => {
    const [jumper, grid] = [JUMPERS['a weighty one'], cave($.random.stream('cave').seed(3))];
    $.world.gravity(0, jumper.gravity);
    mapOf(grid);
    const reach = $.nav.reach(grid, { ...RULES, ...jumper });
    const start = reach.platforms.at(-1);
    const body = bodyOf(jumper, reach.route(start, start).end);
    check(await body.followRoute(reach.route(start, reach.from(start).at(-1))));
    return [$.time.tick(), body.pos()];
  },
  { fps: [30, 60, 144], workers: [1, 3] },
);
