// A map's objects become nodes: prefabs, walls and text. Doing it again changes only those whose object has changed.

import { extend, internal } from './internal.js';

/**
 * The objects of one file in a map, which are the map's from `first` on.
 * @typedef {object} Batch
 * @property {string} file Empty if they came from another node.
 * @property {number} first
 * @property {number} count
 * @property {MapSpawnOptions & Copy} options
 * @property {boolean} isShown Whether the objects that no prefab takes are drawn, and collide.
 * @property {Map<unknown, {object: MapObject, nodes: Wrapper, isPrefab: boolean}>} made
 * @property {number[]} undrawn The indexes of the tile objects that are left out of the picture.
 */

/**
 * A copy of a map makes no nodes, and draws the tile objects that the original does.
 * @typedef {{ undrawn?: number[] }} Copy
 */

/** A body's polygon has at most this many. */
const MAX_POINTS = 8;

/** @param {Wrapper} map @returns {Batch[]} */
export function batchesOf(map) {
  const memory = internal.tilemapMemory(map);
  memory.batches ??= [];
  return memory.batches;
}

/** @param {Wrapper} map @param {number} first @returns {MapObject[]} */
export const objectsFrom = (map, first) => internal.tilemapObjects(map, first);

/** @param {Wrapper} map @returns {(object: MapObject) => MapObject} */
export function toWorld(map) {
  const { zero, scale } = $.tilemap.geometry(map);
  /** @param {Point} point */
  const place = ({ x, y }) => ({ x: zero.x + x * scale.x, y: zero.y + y * scale.y });
  return (object) => {
    const center = place({ x: object.cx, y: object.cy });
    return {
      ...object,
      ...place(object),
      cx: center.x,
      cy: center.y,
      w: object.w * Math.abs(scale.x),
      h: object.h * Math.abs(scale.y),
      points: object.points.map(place),
      ...(object.colliders && { colliders: object.colliders.map((points) => points.map(place)) }),
    };
  };
}

/** A convex polygon as a fan of smaller ones. @param {Point[]} points @returns {Point[][]} */
function fan(points) {
  if (points.length <= MAX_POINTS) return [points];
  return [points.slice(0, MAX_POINTS), ...fan([points[0], ...points.slice(MAX_POINTS - 1)])];
}

/** @param {Wrapper} map @param {MapObject} object @param {Point[]} points */
function makeWall(map, object, points) {
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  const [x, y] = [(left + right) / 2, (top + bottom) / 2];
  const wall = $('<wall>', { x, y, w: right - left, h: bottom - top, visible: false, parent: map });
  const isBox =
    points.length === 4 && points.every((at) => [left, right].includes(at.x) && [top, bottom].includes(at.y));
  if (!isBox)
    wall.shape(
      'polygon',
      points.flatMap((at) => [at.x - x, at.y - y]),
    );
  if (object.properties.oneWay === true) wall.oneWay(true);
  return wall.transformSpace('local');
}

/** @param {Wrapper} map @param {MapObject} object */
function makeText(map, { text, textStyle, x, y, w, h, rotation }) {
  const { size, color, align, verticalAlign } = /** @type {NonNullable<MapObject['textStyle']>} */ (textStyle);
  const across = w * ({ center: 0.5, right: 1 }[align] ?? 0);
  const down = (h - $.gfx.measureText(text, size)[1]) * ({ center: 0.5, bottom: 1 }[verticalAlign] ?? 0);
  const [cos, sin] = [Math.cos(rotation), Math.sin(rotation)];
  const place = { x: x + across * cos - down * sin, y: y + across * sin + down * cos, angle: rotation };
  const look = { fontSize: size, color, align: /** @type {'left'} */ (align === 'justify' ? 'left' : align) };
  return $('<text>', { text, ...place, ...look, layer: map.layer(), parent: map }).transformSpace('local');
}

/** @param {Wrapper} map @param {MapObject} object */
function makePlain(map, object) {
  const walls = (object.colliders ?? []).flatMap(fan).map((points) => makeWall(map, object, points));
  return $(object.text && object.visible ? [...walls, makeText(map, object)] : walls);
}

/**
 * Brings a batch's nodes in line with its objects, and gives the new ones that are prefabs.
 * @param {Wrapper} map
 * @param {Batch} batch
 * @param {MapObject[]} objects
 * @param {boolean} spawns
 */
function populate(map, batch, objects, spawns) {
  const [place, fresh] = [toWorld(map), /** @type {Wrapper[]} */ ([])];
  const [seen, copied] = [new Set(), batch.options.undrawn && new Set(batch.options.undrawn)];
  /** @param {unknown} key */
  const drop = (key) => {
    batch.made
      .get(key)
      ?.nodes.filter((_, node) => node.exists())
      .remove();
    batch.made.delete(key);
  };
  batch.undrawn = [];
  // `made` is true after every step, so a prefab that throws leaves no node that a later pass would make again.
  for (const [index, object] of objects.entries()) {
    const key = object.id && !seen.has(object.id) ? object.id : `#${index}`;
    seen.add(key);
    if (batch.made.has(key) && JSON.stringify(batch.made.get(key)?.object) !== JSON.stringify(object)) drop(key);
    const nodes =
      spawns && !batch.made.get(key)?.isPrefab && internal.spawnObject(place(object), batch.options, batch.file);
    if (nodes && nodes.length > 0) {
      drop(key);
      batch.made.set(key, { object, nodes, isPrefab: true });
      fresh.push(nodes);
    }
    if (!batch.made.has(key) && batch.isShown && (object.colliders || object.text)) {
      batch.made.set(key, { object, nodes: makePlain(map, place(object)), isPrefab: false });
    }
    if (object.tile && (batch.made.get(key)?.isPrefab || (copied ? copied.has(index) : !batch.isShown))) {
      internal.hideTileObject(map, batch.first + index);
      batch.undrawn.push(index);
    }
  }
  for (const key of batch.made.keys()) if (!seen.has(key)) drop(key);
  return $(fresh);
}

/** The same for a new batch. If a prefab throws, no node is left. @type {typeof populate} */
export function populateWhole(map, batch, objects, spawns) {
  try {
    return populate(map, batch, objects, spawns);
  } catch (error) {
    populate(map, batch, [], false);
    throw error;
  }
}

/** @param {Wrapper} map @param {(batch: Batch) => boolean} spawns */
export function populateAll(map, spawns) {
  const objects = objectsFrom(map, 0);
  const slice = (/** @type {Batch} */ { first, count }) => objects.slice(first, first + count);
  return $(batchesOf(map).map((batch) => populate(map, batch, slice(batch), spawns(batch))));
}

extend($.fn, {
  objects(name) {
    return this.length ? internal.tilemapObjects(this, 0, name) : [];
  },
  spawn(options) {
    if (this.length === 0) return this;
    for (const batch of batchesOf(this)) {
      const prefabs = { ...batch.options.prefabs, ...options?.prefabs };
      batch.options = { ...batch.options, ...options, prefabs, spawn: true };
    }
    return populateAll(this, () => true);
  },
});
