// `$.pool`: nodes that are parked when released, and come back reset to their template.

import { extend, failure, finite, internal } from './internal.js';

/** @type {Map<string, NodePool>} */
const pools = new Map();
/** @type {WeakMap<RawNode, NodePool>} */
const poolOf = new WeakMap();

/** @implements {Pool} */
class NodePool {
  created = 0;
  spawned = 0;
  released = 0;
  skipped = 0;
  /** The scope of the scoped scene that made it. @type {Scope | undefined} */
  madeIn = internal.scopedScene();
  /** @type {Set<RawNode>} */
  #active = new Set();
  /** @type {RawNode[]} */
  #free = [];
  /** Released while a tick's events were being delivered. More of those may name them. @type {RawNode[]} */
  #held = [];
  #heldOnTick = 0;
  #hasRemovedFree = false;
  /** Those that one spawn brought, and that end with it. @type {WeakMap<RawNode, Record<string, Handler>>} */
  #ownHandlers = new WeakMap();
  #markup;
  #template;
  #handlers;
  #onAcquire;
  #onRelease;

  /** @param {PoolOptions} options */
  constructor({ name, tag = 'rect', max = 128, initial = 0, onAcquire, onRelease, on, ...template }) {
    this.name = name;
    this.max = max === Infinity ? max : finite(max, 'max');
    this.#markup = `<${internal.tagName(tag)}>`;
    // Handlers stay with a node, so they are added once and not on every spawn.
    this.#handlers = on;
    this.#template = template;
    this.#onAcquire = onAcquire;
    this.#onRelease = onRelease;
    const { id: _, ...anonymous } = template;
    while (this.#free.length < Math.min(finite(initial, 'initial'), this.max)) this.#park(this.#make(anonymous));
  }

  /** @param {Attributes} attributes */
  #make(attributes) {
    const node = /** @type {RawNode} */ ($(this.#markup, attributes).attr('on', this.#handlers).get(0));
    poolOf.set(node, this);
    internal.markPooled(node);
    this.created++;
    return node;
  }

  /** @param {RawNode} node */
  #park(node) {
    if (node.removed) return;
    const ownHandlers = this.#ownHandlers.get(node);
    if (ownHandlers) for (const [name, handler] of Object.entries(ownHandlers)) $(node).off(name, handler);
    this.#ownHandlers.delete(node);
    internal.park(node);
    (this.#isHolding() ? this.#held : this.#free).push(node);
  }

  /** Also frees those that an earlier delivery held. */
  #isHolding() {
    const tick = internal.deliveringTick();
    if (tick !== this.#heldOnTick)
      while (this.#held.length > 0) this.#free.push(/** @type {RawNode} */ (this.#held.pop()));
    this.#heldOnTick = tick;
    return tick !== 0;
  }

  /** A pooled node that the game removed gives up its place. */
  static #forgetRemoved() {
    for (const node of internal.takeRemovedFromPools() ?? []) {
      const pool = poolOf.get(node);
      if (pool && !pool.#active.delete(node)) pool.#hasRemovedFree = true;
    }
  }

  get active() {
    NodePool.#forgetRemoved();
    return this.#active.size;
  }

  get free() {
    NodePool.#forgetRemoved();
    if (this.#hasRemovedFree) this.#free = this.#free.filter((node) => !node.removed);
    this.#hasRemovedFree = false;
    return this.#free.length + this.#held.length;
  }

  /** @type {Pool['spawn']} */
  spawn(attributes = {}) {
    const merged = { ...this.#template, ...attributes };
    if (this.#template.class && attributes.class) merged.class = `${this.#template.class} ${attributes.class}`;
    this.#isHolding();
    while (this.#free.at(-1)?.removed) this.#free.pop();
    if (this.active >= this.max) {
      this.skipped++;
      return $(null);
    }
    let node = this.#free.pop();
    if (node) internal.revive(node, merged);
    else node = this.#make(merged);
    if (attributes.on) this.#ownHandlers.set(node, attributes.on);
    this.#active.add(node);
    this.spawned++;
    if (this.#onAcquire) internal.run(this.#onAcquire, node, attributes);
    return $(node);
  }

  /** @param {RawNode} node */
  releaseOne(node) {
    if (!this.#active.delete(node) || node.removed) return false;
    if (this.#onRelease) internal.run(this.#onRelease, node);
    this.#park(node);
    this.released++;
    return true;
  }

  /** @type {Pool['release']} */
  release(nodes) {
    return (
      $(nodes)
        .toArray()
        .filter((node) => this.releaseOne(node)).length > 0
    );
  }

  releaseAll() {
    return [...this.#active].filter((node) => this.releaseOne(node)).length;
  }

  clear() {
    const all = [...this.#active, ...this.#free.splice(0), ...this.#held.splice(0)];
    this.#active.clear();
    const nRemoved = $.world.remove(all);
    NodePool.#forgetRemoved();
    return nRemoved;
  }

  nodes() {
    NodePool.#forgetRemoved();
    return $([...this.#active]);
  }

  stats() {
    const { name, created, active, free, max, spawned, released, skipped } = this;
    return { name, created, active, free, max, spawned, released, skipped };
  }
}

/** @param {string} name */
function named(name) {
  const pool = pools.get(name);
  if (!pool) throw failure('E_UNKNOWN_NAME', `there is no pool named ${internal.inspect(name)}`);
  return pool;
}

/** @param {string | undefined} name @param {(pool: NodePool) => number} count */
const total = (name, count) =>
  (name === undefined ? [...pools.values()] : [named(name)]).reduce((sum, pool) => sum + count(pool), 0);

$.pool = {
  create(options) {
    if (typeof options?.name !== 'string') throw failure('E_BAD_ARGUMENT', 'create: a pool needs a name');
    // Its template and hooks would still name the nodes of that scene.
    if (pools.get(options.name)?.madeIn?.state === 'closed') $.pool.clear(options.name);
    if (!pools.has(options.name)) pools.set(options.name, new NodePool(options));
    return named(options.name);
  },
  spawn: (name, attributes) => named(name).spawn(attributes),
  release(nodes) {
    let hasReleased = false;
    for (const node of $(nodes).toArray()) hasReleased = poolOf.get(node)?.releaseOne(node) || hasReleased;
    return hasReleased;
  },
  releaseAll: (name) => total(name, (pool) => pool.releaseAll()),
  get: (name) => pools.get(name) ?? null,
  has: (name) => pools.has(name),
  clear: (name) =>
    total(name, (pool) => {
      pools.delete(pool.name);
      return pool.clear();
    }),
  stats: () => Object.fromEntries([...pools].map(([name, pool]) => [name, pool.stats()])),
};

internal.releaseIfPooled = (/** @type {RawNode} */ node) => poolOf.get(node)?.releaseOne(node);

extend($.fn, {
  release() {
    $.pool.release(this);
    return this;
  },
});
