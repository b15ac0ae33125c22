// The recipe of a level: rooms, noise, things and the check that the hero can play it. All of it is plain data.

import { BODY, GRAVITY } from './hero.js';
import { layOut, MAZE, ROOM } from './layout.js';

/** Ids in `rooms/cave.tsx`. */
export const Tile = { ROCK: 48, WALL: 96, PLANK: 97, SPIKES: 98 };
export const RULES = { oneWay: Tile.PLANK, hazard: Tile.SPIKES };
export const SIZE = { cols: MAZE.cols * ROOM.cols, rows: MAZE.rows * ROOM.rows, cell: 16 };

/** @typedef {ReturnType<typeof build> extends Generator<unknown, infer T> ? NonNullable<T> : never} Level */

/** @param {Grid} grid */
const reachOf = (grid) => $.nav.reach(grid, { ...RULES, ...BODY, gravity: GRAVITY });

/** @param {Cell & { w: number }} platform @returns {Cell} */
const middleOf = ({ cx, cy, w }) => ({ cx: cx + (w >> 1), cy });

/**
 * Lets rock grow from ceilings and floors, and sets spikes, so that no room is the same twice. Either may shut a way.
 * @param {Grid} grid @param {Attempt} attempt
 */
function weather(grid, { seed, random }) {
  const noise = $.noise.create({ version: 1, seed, frequency: 0.16 });
  /** Whether a space four cells high lies on a room's own floor, away from its doors. @param {Cell} cell */
  const isOnFloor = ({ cx, cy }) => (cx + 5) % ROOM.cols >= 7 && (cy + 6) % ROOM.rows === 0;
  const open = { hazard: [Tile.PLANK, Tile.SPIKES] };
  for (const { cx, cy } of $.grid.freeSpaces(grid, 1, 6, open)) {
    if (grid.data[(cy - 1) * grid.cols + cx] === Tile.ROCK && noise.get2(cx, cy) > 0.4)
      $.grid.set(grid, cx, cy, Tile.ROCK);
  }
  for (const { cx, cy } of $.grid
    .freeSpaces(grid, 2, 5, { ...open, grounded: true })
    .filter((cell) => isOnFloor({ cx: cell.cx, cy: cell.cy + 1 }))) {
    if (noise.get2(cx, cy) < -0.45) $.grid.rect(grid, cx, cy + 4, 2, 1, Tile.ROCK);
  }
  const long = $.grid.freeSpaces(grid, 4, 4, { ...open, grounded: true }).filter(isOnFloor);
  for (const { cx, cy } of $.grid.place(long, { count: 4, radius: 14, random }))
    $.grid.rect(grid, cx + 1, cy + 4, 2, 1, Tile.SPIKES);
}

/** @param {Attempt} attempt */
function* build(attempt) {
  const { random } = attempt;
  const [grid, rooms] = [$.grid.make({ ...SIZE, type: Uint8Array }), layOut(random)];
  for (const [index, { cells, cx, cy, flipX, shut }] of rooms.entries()) {
    $.grid.stamp(grid, cells, cx, cy, { flipX });
    for (const { rect } of shut) $.grid.rect(grid, cx + rect[0], cy + rect[1], rect[2], rect[3], Tile.ROCK);
    yield (0.6 * index) / rooms.length;
  }
  weather(grid, attempt);
  yield 0.7;

  // The gate goes on the wide floor that takes the most steps to walk to, whether or not the hero can jump there.
  const floors = $.grid.freeSpaces(grid, 3, 3, { grounded: true, hazard: [Tile.PLANK, Tile.SPIKES] });
  const spots = floors.map(({ cx, cy }) => ({ cx: cx + 1, cy: cy + 2 }));
  const start = random.pick(spots.filter(({ cy }) => cy < ROOM.rows));
  if (!start) return null;
  const steps = $.grid.distances(grid, start, { oneWay: Tile.PLANK });
  const stepsTo = (/** @type {Cell} */ { cx, cy }) => $.grid.at(steps, cx, cy) ?? -1;
  const gate = spots.reduce((best, spot) => (stepsTo(spot) > stepsTo(best) ? spot : best));
  yield 0.8;

  // The rest goes only where the hero can get to. Gems favour high, narrow ledges.
  const reach = reachOf(grid);
  /** @type {Set<ReachPlatform | null>} */
  const reached = new Set(reach.from(start));
  const ledges = reach.from(start).map((platform) => ({ ...middleOf(platform), w: platform.w }));
  const ends = [start, gate];
  const braziers = $.grid.place(
    spots.filter((spot) => reached.has(reach.platformAt(spot))),
    { count: 3, radius: 24, avoid: ends, random },
  );
  const avoid = [...ends, ...braziers];
  const gems = $.grid.place(ledges, {
    count: 12,
    radius: 7,
    avoid,
    weight: ({ cy, w }) => (ROOM.rows - (cy % ROOM.rows)) / w,
    random,
  });
  const beetles = $.grid.place(
    ledges.filter(({ w }) => w >= 5),
    { count: 8, radius: 9, avoid, random },
  );
  const traps = reach.traps(start, gate).map(middleOf);
  const report = {
    nPlatforms: reach.platforms.length,
    nReached: ledges.length,
    route: reach.route(start, gate),
    traps,
  };
  return { seed: attempt.seed, grid, rooms, start, gate, braziers, gems, beetles, report };
}

/** @param {Level} level */
function validate({ grid, gems, report: { route, traps } }) {
  const sealed = $.grid.regions(grid, { solid: Tile.ROCK }).list.filter(({ size }) => size > 12).length - 1;
  if (!route) return 'the gate is out of reach';
  return [
    sealed > 0 && 'a room is sealed off',
    traps.length > 0 && `no way back from column ${traps[0].cx}, row ${traps[0].cy}`,
    route.moves.length < 10 && 'the gate is too near',
    gems.length < 12 && 'too few places for gems',
  ];
}

export const recipe = { attempts: 12, build, validate };

/** The way to the gate from where a node stands. @param {Level} level @param {Wrapper} node */
export const routeFrom = ({ grid, gate }, node) => reachOf(grid).route(node, gate);
