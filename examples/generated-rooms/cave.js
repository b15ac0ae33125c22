// Turns a level that has passed into nodes: stamps the rooms into one map, and dresses it.

import { ROOM } from './layout.js';
import { RULES, SIZE, Tile } from './level.js';

/** @import { Level } from './level.js' */

/** Ids in `rooms/cave.tsx`. The first two start the 47 pictures of a terrain. */
const [ROCK_PICTURES, WALL_PICTURES] = [1, 49];
const [GRASS, VINES, STALACTITES, FOSSILS] = [
  [99, 100, 101, 102],
  [103, 104, 105],
  [106, 107],
  [108, 108, 108, 109, 110],
];
const PLANTS = ['crystal', 'shard', 'shard', 'amethyst', 'caps', 'caps'];

/** Where something stands in a cell. @param {Cell} cell */
export const feetOf = ({ cx, cy }) => ({ x: (cx + 0.5) * SIZE.cell, y: (cy + 1) * SIZE.cell });

/** The tiles that differ from the rooms' own. @param {Level} level @param {Wrapper} map @param {Random} random */
function editsOf({ grid, seed }, map, random) {
  const walls = $.noise.field({ w: grid.cols, h: grid.rows, seed, frequency: 0.055, stepY: 1.3 });
  const masonry = $.grid.make({ ...SIZE, data: walls });
  // A torch needs a wall to hang on.
  for (const { x, y } of $('sprite[prefab=torch]')) {
    const { cx, cy } = $.grid.toCell(grid, x, y);

    const toFloor = ROOM.rows - (cy % ROOM.rows);
    $.grid.rect($.grid.rect(masonry, cx - 2, cy + 1, 5, toFloor - 1, 1), cx - 1, cy - 2, 3, 3, 1);
  }
  const depths = $.grid.clearance(grid, { solid: (id) => id !== Tile.ROCK });
  /** @type {{ x: number, y: number, id: number, layer: string }[]} */
  const edits = [];
  $.grid.forEach(grid, (id, x, y) => {
    const add = (/** @type {string} */ layer, /** @type {number} */ id) => edits.push({ x, y, id, layer });
    const [above, below] = [-1, 1].map((dy) => $.grid.at(grid, x, y + dy) === Tile.ROCK);
    if (id !== map.tileAt(x, y, 'Rock')) add('Rock', id);
    if (walls[y * grid.cols + x] > 0.35) add('Wall', Tile.WALL);
    if (id === 0 && below && random.chance(0.75)) add('Trim', random.pick(GRASS));
    else if (id === 0 && above && random.chance(0.6))
      add('Trim', random.pick(random.chance(0.6) ? VINES : STALACTITES));
    else if (Number($.grid.at(depths, x, y)) > 1 && random.chance(0.3)) add('Trim', random.pick(FOSSILS));
  });
  return edits;
}

/** @param {Level} level */
export function addCave(level) {
  const [{ grid, rooms, seed }, map] = [level, $.tilemap.create()];
  const random = $.random.stream('scenery').seed(seed);
  // Objects of the class `torch` become prefabs/torch.json.
  for (const { path, cx, cy, flipX } of rooms) map.stamp(path, cx, cy, { flipX });
  map.setTiles(editsOf(level, map, random));
  map.autotile({ terrain: { mode: 'blob47', base: ROCK_PICTURES, solid: [Tile.ROCK], border: true } }, 'Rock');
  map.autotile({ mode: 'blob47', base: WALL_PICTURES, border: true }, 'Wall');
  $('sprite[prefab=torch]')
    .filter((_, { x, y }) => map.solidAt(Math.floor(x / 16), Math.floor(y / 16)))
    .remove();

  const soil = $.grid
    .freeSpaces(grid, 1, 2, { grounded: true, hazard: [Tile.PLANK, Tile.SPIKES] })
    .map(({ cx, cy }) => ({ cx, cy: cy + 1 }));
  const avoid = [level.start, level.gate, ...level.braziers, ...level.gems];
  for (const cell of $.grid.place(soil, { count: 44, radius: 4, avoid, random })) {
    $.prefab.instantiate(random.pick(PLANTS), feetOf(cell)).flip(random.chance());
  }

  const bounds = $.grid.bounds(grid);
  $.layers.load('art/cavern.layers.json');
  $.nav.grid(grid).buildFromGrid(grid, RULES);
  $.camera.limits(0, 0, bounds.w, bounds.h);
  const air = {
    x: bounds.w / 2,
    y: bounds.h / 2,
    emit_zone: { shape: /** @type {const} */ ('rect'), w: bounds.w, h: bounds.h },
  };
  const twinkle = [0, 0.5, 1].map((t) => ({ t, alpha: t === 0.5 ? 0.8 : 0 }));
  const motes = {
    amount: 260,
    lifetime: [3000, 6000],
    speed: [1, 5],
    spread: 360,
    size: 1,
    alpha_ramp: twinkle,
    turbulence: 8,
  };
  $('<particles>', { ...air, ...motes, shape: 'square', color: '#a8f0ff', layer: -1, lit: false });
}
