// The map: an animated sea, autotiled land, flowers, and trees that sort with the nodes.

const [COLS, ROWS] = [96, 64];
const [LAND, SEA, FLOWERS, TREES] = [1, [48, 48, 48, 49, 50], [51, 52], [1, 2]];

/** @param {(x: number, y: number) => number} id */
const rows = (id) => Array.from({ length: ROWS }, (_, y) => Array.from({ length: COLS }, (_, x) => id(x, y)));

export function makeIslands() {
  const fromCenter = (/** @type {number} */ x, /** @type {number} */ y) => Math.hypot(x / COLS - 0.5, y / ROWS - 0.5);
  const height = rows(
    (x, y) => $.random.simplex2D(x, y, { seed: 11, frequency: 0.12 }) - 0.42 - 2 * fromCenter(x, y) ** 2,
  );
  /** @param {number[]} ids @param {number} chance */
  const inland = (ids, chance) =>
    rows((x, y) => (height[y][x] > 0.16 && $.random.chance(chance) ? $.random.pick(ids) : 0));
  /** @param {number} tx @returns {TileOptions} */
  const tree = (tx) => ({ shape: [-3, -3, 3, 1], visual: { source: 'trees', tx, w: 32, h: 48 } });

  return $('<tilemap>', {
    src: 'art/tiles.png',
    tile: 16,
    sources: { trees: { src: 'art/trees.png', tile: 32 } },
    layers: [
      { name: 'sea', data: rows(() => $.random.pick(SEA)), tileset: { frames: 4, fps: 3, random: true } },
      {
        name: 'land',
        data: rows((x, y) => (height[y][x] > 0 ? LAND : 0)),
        autotile: { mode: 'blob47' },
        tileset: { frames: 4, fps: 3 },
      },
      { name: 'deep', data: rows((x, y) => (height[y][x] > 0 ? 0 : 1)), solid: true, visible: false },
      { name: 'flowers', data: inland(FLOWERS, 0.15), tileset: { frames: 4, fps: 2, random: true } },
      { name: 'trees', data: inland(TREES, 0.12), solid: true, ysort: true, tiles: { 1: tree(0), 2: tree(1) } },
    ],
  });
}

/**
 * Raises or sinks a cell, in all the layers that have a say in it.
 * @param {Wrapper} map @param {number} x @param {number} y @param {boolean} isLand
 */
export function shape(map, x, y, isLand) {
  const sunk = isLand ? [] : ['flowers', 'trees'].map((layer) => ({ x, y, id: 0, layer }));
  return map.setTiles([
    { x, y, id: isLand ? LAND : 0, layer: 'land' },
    { x, y, id: isLand ? 0 : 1, layer: 'deep' },
    ...sunk,
  ]);
}
