// From a prefab's data to nodes. Inheritance and overrides are worked out into a `Part` once, and a part is then built
// with one native call for each node.

import { failure, internal } from './internal.js';
import { ALL_LAYERS, BODY_TAGS } from './prefab-data.js';

/** @import { Source } from './anim-source.js' */

const MAX_CHILDREN = 1000000;
/**
 * What only a method sets. Each runs after the node is made.
 * @type {Record<string, (node: Wrapper, value: any) => unknown>}
 */
const METHODS = {
  pivot: (node, value) => node.pivot(.../** @type {[number]} */ ([value].flat())),
  region: (node, [x, y, w, h]) => node.region(x, y, w, h),
  shape: (node, value) => node.shape(.../** @type {['box']} */ ([value].flat(1))),
  oneWay: (node, value) => node.oneWay(value !== false, typeof value === 'number' ? value : undefined),
  angleOfNode: (node, value) => node.angle(value),
  colorOfNode: (node, value) => node.color(value),
  sensor: (node, value) => node.sensor(value),
  shading: (node, [name, params, options]) => node.shader(name, params, options),
  nineSlice: (node, [[left, top], [right, bottom]]) => node.slice({ left, top, right, bottom }),
  areas: (node, areas) => Object.entries(areas).map(([name, options]) => node.area(name, options)),
};
/** Attributes whose objects the engine only reads, so instances can share them. */
const SHARED = [
  'sprite',
  'frames',
  'controls',
  'patrol',
  'chase',
  'projectile',
  'animate',
  'on',
  'collision',
  'hurtbox',
];
const PICTURES = ['sprite', 'src', 'frames', 'texture'];
const MAP_CALLS = ['stamp', 'autotile', 'collisions', 'defineTiles', 'tileLayerOptions', 'tileset', 'ysort'];
/** The keys that are not simply attributes. */
const SPECIAL = new Set([
  ...'tag part class tags data setup pos size x y hitbox collisionMask on attrs add children'.split(' '),
  ...'version extend prefab overrides'.split(' '),
  ...PICTURES,
]);
/** These size themselves. */
const UNSIZED = ['text', 'tilemap'];

/** One node of a prefab. Parts are never changed once they are in use, so they can be shared. */
export class Part {
  tag = 'rect';
  /** Among its siblings, for stable ids and for overrides. @type {string | undefined} */
  name;
  /** @type {Record<string, any>} */
  fields = {};
  /** @type {Record<string, any>} */
  data = {};
  /** @type {Part[]} */
  children = [];
  /** @type {((node: Wrapper, options: any) => unknown)[]} */
  setups = [];
  /** Where it stood when its children were placed. */
  origin = { x: 0, y: 0 };
  /** @type {Source | undefined} */
  source;
  /** @type {ReturnType<typeof compile> | undefined} */
  plan;

  /**
   * A copy with these fields changed. `resolve` gives the part of a child's description.
   * @param {Source} source
   * @param {(source: Source) => Part} resolve
   */
  with(source, resolve) {
    const part = Object.assign(new Part(), this, { plan: undefined, source: source.file ? source : this.source });
    part.fields = { ...this.fields };
    // In the data of an emitter that was saved, these two are the node's, and its particles' are in `attrs`.
    const isSavedEmitter = source.record().value.tag === 'particles' && source.value.attrs;
    for (const key of Object.keys(source.value)) {
      if (isSavedEmitter && (key === 'angle' || key === 'color')) part.fields[`${key}OfNode`] = source.value[key];
      else if (source.value[key] === undefined) continue;
      else if (SPECIAL.has(key)) part.#set(key, source.at(key), resolve);
      else part.fields[key] = source.value[key];
    }
    return part;
  }

  /** @param {string} key @param {Source} given @param {(source: Source) => Part} resolve */
  #set(key, given, resolve) {
    const [{ fields }, { value }] = [this, given];
    if (key === 'tag') this.tag = internal.tagName(given.text());
    else if (key === 'part') this.name = given.maybeText();
    else if (key === 'class') fields.class = `${fields.class ?? ''} ${value ?? ''}`.trim();
    else if (key === 'tags') fields.tags = [...new Set([...(fields.tags ?? []), ...[value ?? []].flat()])];
    else if (key === 'data') this.data = { ...this.data, ...value };
    else if (key === 'setup') this.setups = [...this.setups, given.maybeFunction() ?? (() => {})];
    else if (key === 'pos') [fields.x, fields.y] = [given.at(0).number(), given.at(1).number()];
    else if (key === 'size' && Array.isArray(value) && this.tag !== 'particles')
      [fields.w, fields.h] = [given.at(0).number(), given.at(1).number()];
    else if (key === 'x' || key === 'y') fields[key] = given.number(0);
    else if (key === 'hitbox' && Array.isArray(value)) fields.collision = value;
    else if (key === 'collisionMask') fields.mask = value;
    else if (key === 'on') fields.on = { ...fields.on, ...value };
    else if (key === 'attrs') for (const name of Object.keys(value ?? {})) this.#setAttribute(name, given.at(name));
    else if (key === 'add' || (key === 'children' && (Array.isArray(value) || value === null))) {
      this.children = [...this.children, ...given.items(MAX_CHILDREN).map(resolve)];
    } else if (key === 'children') {
      for (const path of Object.keys(given.record().value)) this.#override(path.split('/'), given.at(path), resolve);
    } else if (!['version', 'extend', 'prefab', 'overrides'].includes(key)) this.#setAttribute(key, given);
  }

  /** @param {string} name @param {Source} given */
  #setAttribute(name, given) {
    const { value, file } = given;
    if (!file || !PICTURES.includes(name)) this.fields[name] = value;
    else if (typeof value === 'string') this.fields[name] = given.assetPath();
    else this.fields[name] = value?.src ? { ...value, src: given.at('src').assetPath() } : value;
  }

  /** @param {string[]} path @param {Source} changes @param {(source: Source) => Part} resolve */
  #override([name, ...below], changes, resolve) {
    const index = this.children.findIndex((child, index) => keyOf(child, index) === name);
    if (index < 0)
      throw changes.fault(`names no part: there is ${this.children.map(keyOf).join(', ') || 'none'}`, 'E_UNKNOWN_NAME');
    const child = this.children[index].with(below.length > 0 ? changes.holding({}) : changes, resolve);
    if (below.length > 0) child.#override(below, changes, resolve);
    this.children = this.children.with(index, child);
  }
}

/** @param {Part} part @param {number} index */
const keyOf = (part, index) => part.name ?? part.fields.id ?? String(index);

/**
 * Sorts the fields into attributes and methods, and drops those that would give a plain node a text or a collider.
 * @param {Part} part
 */
function compile({ tag, fields }) {
  const { x: _x, y: _y, id, nid: _nid, follows, tilemap, radius, r, hp, maxHp, body, ...rest } = fields;
  const hasText = tag === 'text' || Boolean(rest.text);
  /** @type {Record<string, unknown>} */
  const idle = { gravity: tag !== 'bullet', mask: ALL_LAYERS, frame: 0, class: '' };
  /** @type {Attributes} */
  const attributes = { x: 0, y: 0 };
  // A circle's radius sets its size, which may then be changed.
  if ((tag === 'circle' && r) || typeof radius === 'number') attributes.radius = (tag === 'circle' && r) || radius;
  /** @type {[(node: Wrapper, value: any) => unknown, unknown][]} */
  const methods = [];
  const [isUnsized, copied] = [UNSIZED.includes(tag), /** @type {string[]} */ ([])];
  for (const name in rest) {
    const value = rest[name];
    if (value === null || value === idle[name] || (name === 'tags' && value.length === 0)) continue;
    if (name === 'w' || name === 'h' ? isUnsized : !hasText && (name === 'text' || name === 'fontSize')) continue;
    // An emitter has a shape of its own.
    if (Object.hasOwn(METHODS, name) && !(tag === 'particles' && name === 'shape'))
      methods.push([METHODS[name], value]);
    else attributes[name] = value;
    const isData = value?.constructor === Object || Array.isArray(value);
    if (isData && name in attributes && !SHARED.includes(name)) copied.push(name);
  }
  // Hit points raise their maximum, so that comes second.
  if ((hp ?? maxHp ?? null) !== null) attributes.hp = hp ?? maxHp;
  if ((maxHp ?? null) !== null) attributes.maxHp = maxHp;
  if (body || (body === false && BODY_TAGS.includes(tag))) attributes.body = body || null;

  return {
    markup: `<${tag}>`,
    attributes,
    methods,
    copied,
    id,
    follows,
    tilemap,
  };
}

/**
 * The last suffix that each id was given, so that the thousandth copy does not try a thousand.
 * @type {Map<string, number>}
 */
const suffixes = new Map();

/** Copies lists and plain objects. Nodes, functions and the like are shared. @param {any} value @returns {any} */
function copyOf(value) {
  if (Array.isArray(value)) return value.map(copyOf);
  if (!value || Object.getPrototypeOf(value) !== Object.prototype) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, copyOf(item)]));
}

/** @param {string} id */
function freeId(id) {
  if (!internal.isIdTaken(id)) return id;
  let suffix = internal.isIdTaken(`${id}2`) ? (suffixes.get(id) ?? 2) : 2;
  while (internal.isIdTaken(id + suffix)) suffix++;
  suffixes.set(id, suffix);
  return id + suffix;
}

/**
 * @typedef {object} Building
 * @property {string | null | undefined} nid undefined keeps those of the data, and null gives none
 * @property {boolean} [takesIds] whether an id is taken from the node that has it, and gets no suffix
 * @property {unknown} [options] for `setup`
 */

/** @param {{ options: TilemapOptions, calls: any[][], changes: any[] }} data @param {Attributes} attributes */
function makeMap({ options, calls, changes }, attributes) {
  const [, path, rules] = calls.find(([name]) => name === 'load') ?? [];
  const map = path ? $.tilemap.load(path, { ...rules, spawn: false }) : $('<tilemap>', { ...options });
  try {
    for (const [name, ...args] of calls.filter(([name]) => MAP_CALLS.includes(name))) {
      /** @type {any} */ (map)[name](...args.map((value) => value ?? undefined));
    }
    const { ok, error } = map.setTiles(changes);
    if (!ok) throw failure('E_BAD_ARGUMENT', `the edits no longer fit the map: ${internal.inspect(error)}`);
    return map.attr(attributes);
  } catch (error) {
    map.remove();
    throw error;
  }
}

/** @param {Part} part @param {Attributes} attributes */
function make(part, attributes) {
  const { markup, tilemap } = /** @type {NonNullable<Part['plan']>} */ (part.plan);
  try {
    return /** @type {Wrapper} */ (tilemap ? makeMap(tilemap, attributes) : $(markup, attributes));
  } catch (error) {
    throw part.source?.file ? part.source.fault(`cannot be made: ${/** @type {Error} */ (error).message}`) : error;
  }
}

/**
 * Makes a part's nodes, with its root at a point. If that fails, none is left.
 * @param {Part} part
 * @param {number} x
 * @param {number} y
 * @param {Nodes | World} parent
 * @param {Building} building
 * @param {Point} [shift] how far the world has moved under a part that follows its parent
 * @returns {Wrapper}
 */
export function build(part, x, y, parent, building, shift = undefined) {
  part.plan ??= compile(part);
  const { methods, copied, id } = part.plan;
  const nid = building.nid === undefined ? part.fields.nid : building.nid;
  /** @type {Attributes} */
  const attributes = { ...part.plan.attributes, x, y };
  if (parent) attributes.parent = parent;
  if (id !== undefined && id !== null) attributes.id = building.takesIds ? id : freeId(String(id));
  if (nid) attributes.nid = nid;
  for (const name of copied) attributes[name] = copyOf(attributes[name]);
  const node = make(part, attributes);
  try {
    for (const [method, value] of methods) method(node, value);
    const follows = part.plan.follows && shift;
    if (follows) {
      const { x = 0, y = 0, scale = 1, scaleX = scale, scaleY = scale } = part.fields;
      const angle = (part.tag === 'particles' ? part.fields.angleOfNode : part.fields.angle) ?? 0;
      node.localAt(x, y).localAngle(angle).localScale(scaleX, scaleY);
    }

    for (const key in part.data) node.data(key, copyOf(part.data[key]));
    if (part.children.length > 0) {
      const below = follows ? shift : { x: x - part.origin.x, y: y - part.origin.y };
      for (const [index, child] of part.children.entries()) {
        const inner = { ...building, nid: building.nid && `${building.nid}/${keyOf(child, index)}` };
        build(
          child,
          (child.fields.x ?? part.origin.x) + below.x,
          (child.fields.y ?? part.origin.y) + below.y,
          node,
          inner,
          below,
        );
      }
    }
    for (const setup of part.setups) {
      if (node.exists()) internal.callIn(internal.scopeOfNode(node), setup, undefined, node, building.options);
    }
  } catch (error) {
    node.remove();
    throw error;
  }
  return node;
}

/** @param {string[]} trail the prefabs that are being resolved @param {string} name */
export function checkTrail(trail, name) {
  if (trail.includes(name)) throw failure('E_CYCLE', `a prefab holds itself: ${[...trail, name].join(' → ')}`);
}
