// A map's objects become nodes: prefabs, walls and text. Doing it again changes only those whose object has changed.

import { extend, internal } from './internal.js';

/**
 * The objects of one file in a map, which are the map's from `first` on.
 * @typedef {object} Batch
 * @property {number} first
 * @property {number} count
 * @property {MapSpawnOptions} options
 * @property {boolean} isShown Whether the objects that no prefab takes are drawn, and collide.
 * @property {Map<unknown, {object: MapObject, nodes: Wrapper, isPrefab: boolean}>} made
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
export function populate(map, batch, objects, spawns) {
  const [place, old, fresh] = [toWorld(map), batch.made, /** @type {Wrapper[]} */ ([])];
  batch.made = new Map();
  for (const [index, object] of objects.entries()) {
    const key = object.id && !batch.made.has(object.id) ? object.id : `#${index}`;
    let made = old.get(key);
    old.delete(key);
    if (made && JSON.stringify(made.object) !== JSON.stringify(object)) {
      made.nodes.filter((_, node) => node.exists()).remove();
      made = undefined;
    }
    const nodes = spawns && !made?.isPrefab && internal.spawnObjects([place(object)], batch.options);
    if (nodes?.length) {
      made?.nodes.remove();
      made = { object, nodes, isPrefab: true };
      fresh.push(nodes);
    }
    if (!made && batch.isShown && (object.colliders || object.text)) {
      made = { object, nodes: makePlain(map, place(object)), isPrefab: false };
    }
    if (made) batch.made.set(key, made);
    if (object.tile && (made?.isPrefab || !batch.isShown)) internal.hideTileObject(map, batch.first + index);
  }
  for (const { nodes } of old.values()) nodes.filter((_, node) => node.exists()).remove();
  return $(fresh);
}

/** @param {Wrapper} map @param {(batch: Batch) => boolean} spawns */
export function populateAll(map, spawns) {
  const objects = objectsFrom(map, 0);
  const slice = (/** @type {Batch} */ { first, count }) => objects.slice(first, first + count);
  return $(batchesOf(map).map((batch) => populate(map, batch, slice(batch), spawns(batch))));
}

extend($.fn, {
  objects(name) {
    const all = this.length ? objectsFrom(this, 0) : [];
    return name === undefined ? all : all.filter((object) => [object.name, object.class, object.layer].includes(name));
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
