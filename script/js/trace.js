// `$.trace`: a ring of the latest events and signals, for finding out what led to what.

import { failure, finite, internal } from './internal.js';
import { GAME, OwningScope } from './scope.js';

const MAX_ENTRIES = 1_000_000;

/** @type {TraceEntry[]} */
let ring = [];
let [capacity, nSeen] = [0, 0];
/** @type {OwningScope | undefined} */
let listening;

/** @param {Wrapper | RawNode} nodes */
function label(nodes) {
  const node = $(nodes).get(0);
  return node ? (node.id ? `#${node.id}` : `${node.tag}:${node.uid}`) : null;
}

/** A copy that keeps nothing alive: nodes by name, and no deeper than one level. @param {any} data */
function plain(data, depth = 0) {
  if (typeof data === 'function') return undefined;
  if (data === null || typeof data !== 'object') return data;
  if (
    Object.prototype.isPrototypeOf.call($.fn, data) ||
    Object.prototype.isPrototypeOf.call(internal.nodePrototype, data)
  ) {
    return label(data);
  }
  if (depth > 1) return undefined;
  /** @type {any} */
  const copy = Array.isArray(data) ? [] : {};
  for (const key of Object.keys(data).slice(0, 32)) copy[key] = plain(data[key], depth + 1);
  return copy;
}

/** @param {string} name @param {string | null} node @param {string | null} source @param {unknown} data */
function note(name, node, source, data) {
  ring[nSeen % capacity] = { id: ++nSeen, tick: $.time.tick(), name, node, source, data: plain(data) };
}

$.trace = {
  start({ limit = 1000, only } = {}) {
    if (finite(limit, 'the limit') < 1 || limit > MAX_ENTRIES) {
      throw failure('E_LIMIT', `a trace holds from 1 to ${MAX_ENTRIES} entries, not ${limit}`);
    }
    $.trace.stop().clear();
    [capacity, listening] = [Math.floor(limit), new OwningScope(internal.openScope(GAME))];
    const isWanted = (/** @type {string} */ name) => !only || only.includes(name);
    // Before any handler, so that a cause is listed before its effects.
    internal.observeEvents(
      (/** @type {GameEvent} */ { name, self, source, data }) =>
        isWanted(name) && note(name, self && label(self), source && label(source), data),
      { scope: listening },
    );
    internal.traceSignal = (/** @type {string} */ name, /** @type {unknown[]} */ args) =>
      isWanted(name) && note(name, null, null, args);
    return this;
  },
  stop() {
    listening?.close();
    internal.traceSignal = undefined;
    return this;
  },
  clear() {
    [ring, nSeen] = [[], 0];
    return this;
  },
  list: () => [...ring].sort((a, b) => a.id - b.id),
};
