// `$.tilemap`, and the methods of maps that are built from the native ones.

import { extend, failure, internal } from './internal.js';

/**
 * A block of `w`×`h` cells, each with the collider `box`. Only whole cells have a `kin`, and merge if it is the same.
 * @typedef {{x: number, y: number, w: number, h: number, layer: number, box: number[], kin?: string}} Block
 */

/**
 * The solid cells that `accepts` takes, merged to the right.
 * @param {Wrapper} map
 * @param {TileLayerName | undefined} only
 * @param {(kind: TileKind) => boolean} accepts
 */
function solidRuns(map, only, accepts) {
  /** @type {Block[]} */
  const runs = [];
  /** @type {Record<number, TileKind & {kin: string}>[]} */
  const kinds = [];
  /** @param {number} id @param {number} layer */
  const describe = (id, layer) => {
    const kind = /** @type {TileKind} */ ($.tilemap.tileDef(map, id, layer));
    return { ...kind, kin: [layer, kind.oneWay, kind.sensor, kind.layerBits, kind.mask, kind.group].join() };
  };
  for (const { x, y, id, layer } of map.tilesList(only)) {
    if (!map.solidAt(x, y, layer)) continue;
    kinds[layer] ??= {};
    kinds[layer][id] ??= describe(id, layer);
    const [kind, last] = [kinds[layer][id], runs.at(-1)];
    if (!accepts(kind)) continue;
    if (!kind.full) runs.push(...map.shapeAt(x, y, layer).rects.map((box) => ({ x, y, w: 1, h: 1, layer, box })));
    else if (last?.kin === kind.kin && last.y === y && last.x + last.w === x) last.w++;
    else runs.push({ x, y, w: 1, h: 1, layer, box: kind.rects[0], kin: kind.kin });
  }
  return runs;
}

/**
 * Merges runs downwards, and places them in the world.
 * @param {Wrapper} map
 * @param {Block[]} runs
 * @returns {Rect[]}
 */
function toRects(map, runs) {
  /** @type {Map<string, Block>} */
  const lowest = new Map();
  const blocks = runs.filter((run) => {
    const key = `${run.kin} ${run.x} ${run.w}`;
    const above = run.kin && lowest.get(key);
    if (!above || above.y + above.h !== run.y) return lowest.set(key, run);
    above.h++;
    return false;
  });
  const { tile, scale, layers } = $.tilemap.geometry(map);
  const center = $.tilemap.tileToPixel(map, 0, 0);
  return blocks.map(({ x, y, w, h, layer, box }) => {
    const { offset } = layers[layer];
    const xs = [x * tile.w + box[0], (x + w - 1) * tile.w + box[2]].map((at) => center.x + (at + offset.x) * scale.x);
    const ys = [y * tile.h + box[1], (y + h - 1) * tile.h + box[3]].map((at) => center.y + (at + offset.y) * scale.y);
    return { x: Math.min(...xs), y: Math.min(...ys), w: Math.abs(xs[1] - xs[0]), h: Math.abs(ys[1] - ys[0]) };
  });
}

extend($.tilemap, {
  create: (options) => $('<tilemap>', options),
  fromASCII: (rows, legend, options) => $('<tilemap>', { ...options, data: rows, legend: legend ?? options?.legend }),
  load(path, { solid, level, ...attributes } = {}) {
    if (level !== undefined) throw failure('E_UNSUPPORTED', 'load: level is for LDtk files, which are not read');
    const map = $('<tilemap>');
    try {
      internal.openTilemap(map, path, solid);
      return map.attr(attributes);
    } catch (error) {
      map.remove();
      throw error;
    }
  },
  cellQuery(target, x, y, layer) {
    const map = $(target);
    const shape = map.shapeAt(x, y, layer);
    const kind = $.tilemap.tileDef(target, shape?.id, layer);
    return kind && { ...kind, ...shape, x, y, solid: map.solidAt(x, y, layer ?? map.tileLayer()) };
  },
  shapesOf(target, only) {
    const map = $(target);
    const solid = map.tilesList(only).filter(({ x, y, layer }) => map.solidAt(x, y, layer));
    return solid.map(({ x, y, layer }) => ({
      .../** @type {TileCell} */ ($.tilemap.cellQuery(map, x, y, layer)),
      layer,
    }));
  },
  rectsOf: (map, layer) =>
    toRects(
      $(map),
      solidRuns($(map), layer, () => true),
    ),
  occludersOf: (map, layer) =>
    toRects(
      $(map),
      solidRuns($(map), layer, (kind) => kind.occluder && !kind.sensor),
    ),
});

extend($.fn, {
  objects(name) {
    /** @type {MapObject[]} */
    const all = (this.length && internal.tilemapObjects(this)) || [];
    return name === undefined ? all : all.filter((object) => [object.name, object.class, object.layer].includes(name));
  },
  properties() {
    return (this.length && internal.tilemapProperties(this)) || {};
  },
  collisionMerge() {
    return this;
  },
  collisionLimit() {
    return this;
  },
  collisionResult() {
    const count = this.length && $.tilemap.rectsOf(this).length;
    return { ok: true, error: null, planned: count, created: count };
  },
});
