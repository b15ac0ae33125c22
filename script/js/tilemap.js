// `$.tilemap`, and the methods of maps that are built from the native ones.

import { extend, internal } from './internal.js';

extend($.tilemap, {
  create: (options) => $('<tilemap>', options),
  fromASCII: (rows, legend, options) => $('<tilemap>', { ...options, data: rows, legend: legend ?? options?.legend }),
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
});

extend($.fn, {
  setTiles(edits, layer) {
    try {
      return { ok: true, changed: internal.setTiles(this, edits, layer), error: null };
    } catch (error) {
      return { ok: false, changed: 0, error: /** @type {any} */ (error) };
    }
  },
  mapInfo() {
    return { properties: {}, ...(this.length ? internal.tilemapInfo(this) : null) };
  },
  properties() {
    return this.mapInfo().properties;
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
