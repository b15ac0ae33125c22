const { ticks, until, check, equal, near, throws } = $.test;

/** A room of 20×10 cells, with a wall down the middle that leaves a gap of two at the bottom. */
function room(options) {
  $.world.gravity(0, 0);
  $('<wall>', { x: 336, y: 128, w: 32, h: 256 });
  return $.nav.grid({ w: 640, h: 320, ...options }).buildFromWalls();
}
const [WEST, EAST] = [
  { x: 50, y: 40 },
  { x: 600, y: 45 },
];
const lengthOf = (path) => path.slice(1).reduce((sum, point, index) => sum + $.math.vecDist(point, path[index]), 0);

$.test.case('a grid blocks the cells under walls, bodies and solid tiles, and not those past their far edges', () => {
  const grid = room();
  equal([grid.cols, grid.rows, grid.cell, $.nav.grid({})], [20, 10, 32, null]);
  equal(
    [9, 10, 11].map((cx) => grid.isBlocked(cx, 7)),
    [false, true, false],
  );
  equal([grid.isBlocked(10, 8), grid.isBlocked(-1, 0), grid.isBlocked(0, 10)], [false, true, true]);
  equal(
    [grid.worldToCell(33, 64), grid.cellCenter(1, 2)],
    [
      { cx: 1, cy: 2 },
      { x: 48, y: 80 },
    ],
  );

  $('<rect>', { class: 'bush', x: 16, y: 16 });
  $('<rect>', { x: 80, y: 16, body: 'kinematic' });
  $('<rect>', { x: 144, y: 16, body: 'static' }).sensor(true);
  $('<enemy>', { x: 208, y: 16 });
  $('<wall>', { x: 512, y: 160, w: 180, h: 4, angle: Math.PI / 4 });
  $.tilemap.fromASCII(['#.', '.#'], { '#': 1 }, { solid: true }).at(32, 288);
  const version = grid.version;
  grid.buildFromWalls({ tags: ['.bush'] });
  equal(
    [0, 2, 4, 6].map((cx) => grid.isBlocked(cx, 0)),
    [true, true, false, false],
  );
  equal(
    [
      [0, 8],
      [1, 8],
      [1, 9],
      [14, 3],
      [17, 3],
    ].map(([cx, cy]) => grid.isBlocked(cx, cy)),
    [true, false, true, true, false],
  );
  check(grid.version > version);
  equal(grid.clear().isBlocked(10, 0), false);
  equal(grid.rebuild().isBlocked(0, 0), true);
  equal(grid.freeAt(5, 5).blockAt(40, 5).isBlocked(0, 0), false);
  equal(grid.isBlocked(1, 0), true);
});

$.test.case('a path runs from exactly the start to exactly the goal, round the wall', () => {
  const grid = room();
  const [path, raw] = [$.nav.path(WEST, EAST), $.nav.path(WEST, EAST, { smooth: false })];
  equal([path[0], path.at(-1), raw[0], raw.at(-1)], [WEST, EAST, WEST, EAST]);
  check(path.length <= 4 && raw.length > 16 && lengthOf(path) <= lengthOf(raw));
  check(path.slice(1).every((point, index) => grid.lineOfSight(path[index], point)));
  equal([$.nav.lineOfSight(WEST, EAST), $.nav.path(WEST, [100, 300]).length], [false, 2]);
  check($.nav.path([336, 100], EAST).length >= 2, 'a start inside the wall gets out');
  const straight = $.nav.pathOn($.nav.grid({ w: 640, h: 320, diagonal: false }), [16, 16], [112, 80], {
    smooth: false,
  });
  equal(lengthOf(straight), 160);
});

$.test.case('with no way there is no path, or the part of one that there is', () => {
  const grid = room();
  equal([$.nav.path(WEST, [336, 100]), $.nav.path(WEST, [-900, 0])], [null, null]);
  check($.nav.path(WEST, EAST, { radius: 16 }) && $.nav.path(WEST, EAST, { radius: 40 }));
  equal($.nav.path(WEST, EAST, { radius: 49 }), null);
  equal($.nav.path(WEST, EAST, { maxIterations: 1 }), null);
  grid.setBlocked(10, 8).setBlocked(10, 9);
  equal($.nav.path(WEST, EAST), null);
  equal($.nav.path(WEST, EAST, { allowPartial: true }), [WEST, { x: 304, y: 48 }]);
  grid.setBlocked(10, 9, false).setBlocked(11, 9).setBlocked(10, 8).setBlocked(11, 8, false);
  equal($.nav.path(WEST, EAST), null, 'no step squeezes between two corners');
});

$.test.case('the first grid is the default, and a grid ends with its scope', () => {
  throws('E_BAD_ARGUMENT', () => $.nav.path(WEST, EAST));
  const scope = $.scope();
  const [walled, open] = [scope.run(() => room()), $.nav.grid({ w: 640, h: 320 })];
  equal(
    [$.nav.lineOfSight(WEST, EAST), $.nav.use(open).lineOfSight(WEST, EAST), $.nav.use(null).grids().length],
    [false, true, 2],
  );
  scope.close();
  equal([$.nav.lineOfSight(WEST, EAST), $.nav.grids().length], [true, 1]);
  throws('E_CLOSED_SCOPE', () => walled.path(WEST, EAST));
  throws('E_LIMIT', () => $.nav.grid({ w: 1e6, h: 1e6, cell: 1 }));
  throws('E_BAD_NUMBER', () => $.nav.path([Number.NaN, 0], EAST));
  equal($.nav.clear().grids(), []);
});

$.test.case('a mesh covers the free cells with rectangles that portals join', () => {
  room();
  const mesh = $.nav.mesh({ w: 640, h: 320 }).buildFromWalls();
  equal(
    mesh.rects().reduce((area, { w, h }) => area + w * h, 0),
    640 * 320 - 32 * 256,
  );
  equal(
    mesh.portals().map(({ x0, y0, x1, y1 }) => [x0, y0, x1, y1]),
    [
      [320, 256, 320, 320],
      [352, 256, 352, 320],
    ],
  );
  equal([mesh.contains(336, 100), mesh.contains(336, 300)], [false, true]);
  equal($.nav.meshPath(WEST, EAST), $.nav.path(WEST, EAST));
});

for (const tag of ['<enemy>', '<rect>']) {
  $.test.case(`a ${tag} goes round the wall at its speed, stops, and arrives once`, async () => {
    room();
    const [node, heard] = [$(tag, { ...WEST, w: 24, h: 24 }), []];
    node.on('arrive', ({ data }) => heard.push(data.target)).on('collide', () => heard.push('bump'));
    node.navigateTo(EAST, { speed: 200, onArrive: (self) => heard.push(self === node) });
    const length = lengthOf(node.navPath());
    equal([node.isNavigating(), node.navTarget()], [true, EAST]);
    await until(() => !node.isNavigating());
    near($.time.tick(), (60 * length) / 200, 12);
    await ticks(30);
    near(node.distanceTo(EAST), 6, 0.1);
    equal([heard, node.navPath(), node.velocity(), node.controller()], [[EAST, true], null, { x: 0, y: 0 }, null]);
  });
}

$.test.case(
  'a navigator follows a target that moves, and reports a door that closes or a target that goes',
  async () => {
    const [grid, prey, hunter, reasons] = [room(), $('<rect>', EAST), $('<enemy>', WEST), []];
    hunter.on('blocked', ({ data }) => reasons.push(data.reason)).navigateTo(prey, { speed: 150 });
    await ticks(40);
    prey.at(40, 300);
    await until(() => !hunter.isNavigating());
    near(hunter.distanceTo(prey), 6, 0.1);

    hunter.navigateTo(EAST);
    await ticks(20);
    grid.setBlocked(10, 8).setBlocked(10, 9);
    await until(() => reasons.length === 1, 31);
    hunter.navigateTo(prey.at(40, 40));
    prey.remove();
    await ticks(2);
    hunter.navigateTo(WEST);
    await ticks(5);
    const { x, y } = hunter.stopNav().pos();
    await ticks(5);
    equal([reasons, hunter.pos()], [['no-path', 'no-target'], { x, y }]);
    throws('E_MISSING_TARGET', () => hunter.navigateTo('#nobody'));
  },
);

$.test.case('an inactive or dead navigator waits, and a knockback overrides it', async () => {
  room();
  const node = $('<enemy>', WEST).navigateTo([50, 300]).active(false);
  await ticks(10);
  equal(node.pos(), WEST);
  node.active(true).knockback(300, 0, 200);
  await ticks(10);
  check(node.x > 70 && node.y === WEST.y);
  await until(() => !node.isNavigating());
  near(node.distanceTo([50, 300]), 6, 0.1);
});

$.test.case(
  'a crowd that avoids itself gets through a maze, spread out and never in a wall',
  async () => {
    const cells = $.grid.make({ cols: 48, rows: 48, cell: 16 });
    for (let cx = 6; cx < 48; cx += 8) $.grid.rect(cells, cx, cx % 16 === 6 ? 0 : 6, 1, 42, 1);
    const grid = $.nav.grid(cells).buildFromGrid(cells);
    const starts = $.grid.place($.grid.freeSpaces(cells, 1, 1), { count: 300 });
    const crowd = $(starts.map(({ cx, cy }) => $('<rect>', { ...grid.cellCenter(cx, cy), w: 8, h: 8 })));
    const twins = $([0, 1].map(() => $('<rect>', { x: 40, y: 40 })));
    const prey = $('<rect>', { x: 760, y: 400 });
    let nArrived = 0;
    const onArrive = () => nArrived++;
    crowd.add(twins).navigateTo(prey, { speed: 300, avoid: true, avoidRadius: 12, stopDistance: 24, onArrive });
    await ticks(40);
    check(twins.first().distanceTo(twins.last()) > 6, 'two that began on one spot have parted');
    for (let step = 0; step < 200 && nArrived < 302; step++) {
      await ticks(10);
      prey.move(0, step % 20 < 10 ? 8 : -8);
      const inWall = crowd.filter((_, { x, y }) => grid.isBlocked(Math.floor(x / 16), Math.floor(y / 16)));
      if (inWall.length > 0) return equal(inWall.pos(), null);
    }
    equal(nArrived, 302);
    return $.test.hash();
  },
  { fps: [30, 144], workers: [1, 3] },
);
