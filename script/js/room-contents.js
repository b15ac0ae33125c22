// The instances of the room that has been entered: which of them are live, and what has become of each.

import { partOf } from './prefab.js';
import { build } from './prefab-build.js';
import { plain } from './prefab-data.js';
import { makeFitting } from './prefab-objects.js';

/** @import { Instance } from './room-format.js' */
/** @typedef {Instance & { part: import('./prefab-build.js').Part }} Entry */
/** The first column and row of some chunks, and the last. @typedef {number[]} Range */

/** @param {Range} range @param {number} column @param {number} row */
const holds = (range, column, row) => column >= range[0] && row >= range[1] && column <= range[2] && row <= range[3];

export class Contents {
  /** By stable id. @type {Map<string, Entry>} */
  #entries = new Map();
  /** @type {Map<Entry, Wrapper>} */
  #live = new Map();
  /** By the chunk that each starts in. @type {Map<string, Entry[]>} */
  #chunks = new Map();
  /** @type {Range} */
  #range = [0, 0, -1, -1];
  /** Whether a node that goes now is only being put away. */
  #isClearing = false;
  #removed;
  #kept;
  #chunkPx;

  /** @param {Instance[]} instances @param {RoomChanges | undefined} changes @param {number} chunkPx */
  constructor(instances, changes, chunkPx) {
    this.#removed = new Set(changes?.removed);
    this.#kept = { ...changes?.nodes };
    this.#chunkPx = chunkPx;
    this.replace(instances);
  }

  /** Takes a new list of instances. One that has not changed keeps its node. @param {Instance[]} instances */
  replace(instances) {
    const old = this.#entries;
    /** @param {Instance} instance @returns {Entry} */
    const entryOf = (instance) => {
      const known = old.get(instance.nid);
      const isSame =
        known && JSON.stringify(plain(known.source.value)) === JSON.stringify(plain(instance.source.value));
      return isSame ? known : { ...instance, part: partOf(instance.source) };
    };
    this.#entries = new Map(instances.map((instance) => [instance.nid, entryOf(instance)]));
    for (const [entry, node] of this.#live) if (this.#entries.get(entry.nid) !== entry) this.#putAway(entry, node);
    this.#chunks.clear();
    for (const entry of this.#entries.values()) {
      const key = this.#chunkAt(entry.part.fields.x ?? 0, entry.part.fields.y ?? 0).join();
      const entries = this.#chunks.get(key) ?? [];
      this.#chunks.set(key, entries);
      entries.push(entry);
    }
    this.#range = [0, 0, -1, -1];
    if (this.#chunkPx === Infinity) for (const entry of this.#entries.values()) this.#spawn(entry);
  }

  /** The root of an instance, while it is live. @param {string} nid */
  nodeOf(nid) {
    return this.#live.get(/** @type {Entry} */ (this.#entries.get(nid)));
  }

  /** @param {number} x @param {number} y */
  #chunkAt(x, y) {
    return [Math.floor(x / this.#chunkPx) + 0, Math.floor(y / this.#chunkPx) + 0];
  }

  get nLive() {
    return this.#live.size;
  }

  /** @param {Entry} entry */
  #spawn(entry) {
    const { nid, remembers } = entry;
    if (this.#live.has(entry) || this.#removed.has(nid)) return;
    const kept = this.#kept[nid];
    const node = makeFitting(entry.source, (source) => {
      if (source !== entry.source) entry.part = partOf(source);
      const part = kept ? entry.part.with(source.holding(kept), partOf) : entry.part;
      return build(part, part.fields.x ?? 0, part.fields.y ?? 0, undefined, { nid, takesIds: true, options: {} });
    });
    const gone = () => {
      this.#live.delete(entry);
      if (this.#isClearing || !remembers) return;
      this.#removed.add(nid);
      delete this.#kept[nid];
    };
    this.#live.set(entry, node);
    if (node.exists()) node.on('remove', gone);
    else gone();
  }

  /** @param {Entry} entry @param {Wrapper} node */
  #note({ nid, part, remembers }, node) {
    if (!remembers || !node.exists()) return;
    const [data, names] = [plain(node.data()), remembers === true ? [] : remembers];
    const kept = plain(Object.fromEntries(names.map((name) => [name, node.attr(name)])));
    if (JSON.stringify(data) !== JSON.stringify(part.data)) kept.data = data;
    if (Object.keys(kept).length > 0) this.#kept[nid] = kept;
    else delete this.#kept[nid];
  }

  /** @param {Entry} entry @param {Wrapper} node */
  #putAway(entry, node) {
    this.#note(entry, node);
    this.#isClearing = true;
    node.remove();
    this.#isClearing = false;
  }

  /**
   * Brings in the chunks within reach of a point. A node goes once it and its own chunk are a chunk farther than that.
   * @param {number} x @param {number} y @param {number} reachPx
   */
  focus(x, y, reachPx) {
    const [old, range] = [
      this.#range,
      [...this.#chunkAt(x - reachPx, y - reachPx), ...this.#chunkAt(x + reachPx, y + reachPx)],
    ];
    if (range.every((edge, index) => edge === old[index])) return;
    this.#range = range;
    const wider = range.map((edge, index) => edge + (index < 2 ? -1 : 1));
    for (const [entry, node] of this.#live) {
      const places = [this.#chunkAt(node.x, node.y), this.#chunkAt(entry.part.fields.x ?? 0, entry.part.fields.y ?? 0)];
      if (!places.some(([column, row]) => holds(wider, column, row))) this.#putAway(entry, node);
    }
    for (let row = range[1]; row <= range[3]; row++) {
      for (let column = range[0]; column <= range[2]; column++) {
        if (!holds(old, column, row))
          for (const entry of this.#chunks.get(`${column},${row}`) ?? []) this.#spawn(entry);
      }
    }
  }

  changes() {
    for (const [entry, node] of this.#live) this.#note(entry, node);
    return { removed: [...this.#removed], nodes: { ...this.#kept } };
  }

  /** The room is ending, so what goes from now on has not been destroyed. */
  close() {
    this.#isClearing = true;
  }
}
