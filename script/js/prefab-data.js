// Nodes as plain data. Every value is read as an attribute, so this and `prefab-build.js` share the property table.

import { failure, internal } from './internal.js';

const MAX_DEPTH = 64;
/** Tags that have a body unless they are told otherwise. */
export const BODY_TAGS = ['player', 'enemy', 'npc', 'bullet', 'wall'];
export const ALL_LAYERS = 0xffffffff;
/** Free attributes that have a field of their own, or that the engine writes anew on each tick. */
const NOT_ATTRS = ['tags', 'nid', 'on_ground', 'on_slope', 'hoverColor', 'textColor', 'fillColor'];

/**
 * A deep copy with only what JSON can hold. Functions and nodes are left out, and a cycle is cut.
 * @param {any} value
 * @param {unknown[]} above
 * @returns {any}
 */
export function plain(value, above = []) {
  if (typeof value === 'number') return Number.isFinite(value) ? value : null;
  if (typeof value !== 'object' || value === null)
    return /string|boolean|object/.test(typeof value) ? value : undefined;
  if (above.includes(value) || [$.fn, internal.nodePrototype].includes(Object.getPrototypeOf(value))) return undefined;
  if (above.length >= MAX_DEPTH) throw failure('E_LIMIT', `a node's data is nested more than ${MAX_DEPTH} deep`);
  const path = [...above, value];
  if (Array.isArray(value) || value instanceof Set || ArrayBuffer.isView(value)) {
    return Array.from(/** @type {Iterable<unknown>} */ (value), (item) => plain(item, path) ?? null);
  }
  const entries = value instanceof Map ? [...value] : Object.entries(value);
  return Object.fromEntries(
    entries.map(([key, item]) => [key, plain(item, path)]).filter(([, item]) => item !== undefined),
  );
}

/**
 * The attributes that have no field of their own, where they differ from a new node's, in order of their names.
 * @param {Wrapper} node
 * @param {string} tag
 * @param {Record<string, any>} hidden
 */
function attrsOf(node, tag, { hasParallax, outline, ...hidden }) {
  const attrs = { ...node.attr(), ...hidden };
  /** @type {[string, unknown][]} */
  const defaults = [
    ['speed', BODY_TAGS.includes(tag) ? undefined : 0],
    ['blend', $.blend()],
    ['align', 'left'],
    ['layerBits', 1],
    ['group', 0],
    ['socket', null],
    ['bullet', tag === 'bullet'],
  ];
  for (const [name, usual] of defaults) if (node.attr(name) !== usual) attrs[name] = node.attr(name);
  if (node.shape() !== (tag === 'circle' && node.body() ? 'circle' : 'box') || outline)
    attrs.shape = [node.shape(), outline ?? null];
  if (node.sensor()) attrs.sensor = true;
  if (hasParallax) attrs.parallax = node.parallax();
  for (const name of Object.keys(attrs.areas ?? {}))
    attrs.areas[name] = { ...attrs.areas[name], role: node.area(name)?.role, enabled: node.areaOn(name) };
  if (tag === 'layer') attrs.order = node.layer();
  const names = Object.keys(attrs).filter((name) => !NOT_ATTRS.includes(name));
  return plain(Object.fromEntries(names.sort().map((name) => [name, attrs[name]])));
}

/** The calls that made a map, and its edits since. @param {Wrapper} map */
function mapDataOf(map) {
  const { recipe, batches } = internal.tilemapMemory(map);
  let nBatches = 0;
  /** @type {unknown[][]} */
  const calls = [...(recipe?.calls.values() ?? [])].map((call) => {
    if (!['load', 'stamp'].includes(call[0])) return call;
    return call.with(-1, { ...call.at(-1), undrawn: batches[nBatches++].undrawn });
  });
  if (calls.some(([name, room]) => name === 'stamp' && typeof room !== 'string')) {
    throw failure('E_UNSUPPORTED', 'a map that was stamped from another node has no data; stamp it from a file');
  }
  const { id: _id, class: _class, parent: _parent, ...options } = internal.tilemapOptions(map) ?? {};
  return { options, calls, changes: map.changes() };
}

/**
 * @param {Wrapper} node
 * @param {boolean} isRoot a root is always described in the world's terms
 * @returns {PrefabData}
 */
export function dataOf(node, isRoot = true) {
  const [tag, read] = [node.tag(), (/** @type {string} */ name) => node.attr(name) ?? null];
  const { sheet, collision, ...hidden } = internal.hiddenState(node);
  const isLocal = !isRoot && node.transformSpace() === 'local';
  const [{ x, y }, scale] = isLocal ? [node.localAt(), node.localScale()] : [node.pos(), node.scale()];
  if (isLocal) hidden.follows = true;
  if (tag === 'tilemap') hidden.tilemap = mapDataOf(node);
  return {
    tag,
    id: read('id'),
    nid: read('nid'),
    class: read('class'),
    tags: [...(read('tags') ?? [])],
    data: plain(node.data()),
    x,
    y,
    w: node.w,
    h: node.h,
    angle: isLocal ? node.localAngle() : node.angle(),
    scaleX: scale.x,
    scaleY: scale.y,
    alpha: read('alpha'),
    visible: read('visible'),
    layer: read('layer'),
    depth: read('depth'),
    color: node.color().padEnd(9, 'f'),
    hoverColor: read('hoverColor'),
    textColor: read('textColor'),
    fillColor: read('fillColor'),
    text: read('text'),
    fontSize: read('fontSize'),
    value: read('value'),
    max: read('max'),
    radius: read('radius'),
    intensity: read('intensity'),
    r: tag === 'circle' ? read('radius') : 0,
    team: read('team'),
    hp: read('hp'),
    maxHp: read('maxHp'),
    body: read('body') ?? (BODY_TAGS.includes(tag) ? false : null),
    gravity: read('gravity'),
    hitbox: collision ?? null,
    collisionMask: read('mask'),
    sprite: sheet ?? plain(read('sprite')),
    frame: read('frame'),
    attrs: attrsOf(node, tag, hidden),
    children: node.children().map((_, child) => dataOf(child, false)),
  };
}
