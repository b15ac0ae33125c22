// The checks of `$.test` and `$.expect`. They give a boolean and never throw.

import { extend, internal } from './internal.js';

const MAX_SHOWN_CHARACTERS = 600;

/** @typedef {(isOk: boolean, text: string) => void} Listener */

/** @type {Listener} */
let listener = (isOk, text) => internal.print(`${isOk ? '  ok  ' : '  FAIL'} ${text}`);
let total = 0;
/** @type {TestResults['details']} */
let details = [];

/** Sends the outcome of each check here instead of to the log. @param {Listener} next */
export function listenToChecks(next) {
  listener = next;
}

/** The author's frames of a stack, innermost first, as `file:line:column`. @param {Error} mark */
export function placesOf(mark) {
  const frames = (mark.stack ?? '').split('\n').filter((frame) => !frame.includes('<sente>/'));
  return frames.flatMap((frame) => /^\s*at (?:.*? \()?(.+:\d+:\d+)\)?$/.exec(frame)?.[1] ?? []);
}

/**
 * @param {boolean} isOk
 * @param {unknown} message
 * @param {string} name Stands for a missing message.
 * @param {() => string} explain
 * @param {Error} [mark] Made where the author called, if that was earlier.
 */
export function record(isOk, message, name, explain, mark) {
  total++;
  const label = message === undefined ? name : typeof message === 'string' ? message : internal.inspect(message);
  if (isOk) {
    listener(true, label);
    return true;
  }
  const detail = { message: label, reason: explain(), places: placesOf(mark ?? new Error()) };
  details.push(detail);
  listener(false, `${label}: ${detail.reason}${detail.places.map((place) => `\n    at ${place}`).join('')}`);
  return false;
}

/** Keeps apart what plain JSON would confuse: NaN and null, one node and another, a Map and `{}`. */
const replacer = /** @this {any} */ function (/** @type {string} */ key, /** @type {any} */ value) {
  const original = this[key];
  if (Object.prototype.isPrototypeOf.call(internal.nodePrototype, original)) return `<${original.tag} ${original.uid}>`;
  if (typeof value === 'bigint' || (typeof value === 'number' && !Number.isFinite(value))) return `<${value}>`;
  if (value instanceof Map || value instanceof Set || ArrayBuffer.isView(value)) return [.../** @type {any} */ (value)];
  return value;
};

/** @param {string} _ @param {any} value */
function withSortedKeys(_, value) {
  if (value === null || typeof value !== 'object' || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** JSON that is the same for equal values. It throws for a cycle. @param {unknown} value */
export function canonical(value) {
  const json = JSON.stringify(value, replacer);
  return json === undefined ? String(value) : JSON.stringify(JSON.parse(json), withSortedKeys);
}

/** @param {unknown} value */
function show(value) {
  let text;
  try {
    text = canonical(value);
  } catch {
    text = 'a value with no JSON form';
  }
  return text.length > MAX_SHOWN_CHARACTERS ? `${text.slice(0, MAX_SHOWN_CHARACTERS)}…` : text;
}

/** A comparison that throws has failed. @param {() => boolean} compare */
function holds(compare) {
  try {
    return compare();
  } catch {
    return false;
  }
}

/** @param {any} found @param {any} expected @param {number} tolerance @returns {boolean} */
function isNear(found, expected, tolerance) {
  if (typeof expected === 'number') {
    return typeof found === 'number' && (found === expected || Math.abs(found - expected) <= tolerance);
  }
  if (expected === null || typeof expected !== 'object') return expected !== undefined && found === expected;
  if (Array.isArray(expected) && found?.length !== expected.length) return false;
  const keys = Object.keys(expected);
  if (keys.length === 0) return canonical(found) === canonical(expected);
  return keys.every((key) => isNear(found?.[key], expected[key], tolerance));
}

/** @type {Test['equal']} */
function equal(found, expected, message) {
  const isOk = holds(() => canonical(found) === canonical(expected));
  return record(isOk, message, 'equal', () => `expected ${show(expected)}, found ${show(found)}`);
}

/** @type {Test['near']} */
function near(found, expected, tolerance, message) {
  const isOk = holds(() => isNear(found, expected, tolerance ?? 0.001));
  return record(isOk, message, 'near', () => `expected ${show(expected)} ±${tolerance ?? 0.001}, found ${show(found)}`);
}

/** @type {Test['check']} */
const check = (value, message) =>
  record(!!value, message, 'check', () => `expected a true value, found ${show(value)}`);

/** @param {string} code @param {() => any} action @param {string} [message] */
function throws(code, action, message) {
  const mark = new Error();
  const missed = (/** @type {string} */ reason) => {
    record(false, message, 'throws', () => reason, mark);
  };
  const returned = () => missed(`expected ${code}, but nothing was thrown`);
  const caught = (/** @type {any} */ error) => {
    const isOk = error?.code === code || error?.name === code;
    const found = () => `expected ${code}, found ${error?.code ?? ''} ${internal.inspect(error)}`;
    return record(isOk, message, 'throws', found, mark) ? error : undefined;
  };
  if (typeof action !== 'function') return missed('give the error code, and then a function');
  try {
    const result = action();
    return result instanceof Promise ? result.then(returned, caught) : returned();
  } catch (error) {
    return caught(error);
  }
}

extend($.test, {
  check,
  truthy: check,
  falsy: (value, message) => record(!value, message, 'falsy', () => `expected a false value, found ${show(value)}`),
  equal,
  near,
  throws,
  reset() {
    [total, details] = [0, []];
  },
  results: () => ({
    total,
    failed: details.length,
    failures: details.map(({ message }) => message),
    details: details.map((detail) => ({ ...detail })),
  }),
  report() {
    internal.print(`${total} checks, ${details.length} failed`);
    for (const { message, reason } of details) internal.print(`  FAIL ${message}: ${reason}`);
    return details.length === 0;
  },
});

$.expect = (selector) => {
  const name = typeof selector === 'string' ? selector : 'the nodes';
  const count = () => $(selector).filter((_, node) => node.exists()).length;

  /** Compares what the first node has. @param {string} what @param {(nodes: any) => unknown} read */
  const first = (what, read, /** @type {(found: unknown, label: string) => boolean} */ compare) => {
    const label = `${name} ${what}`;
    return count() > 0 ? compare(read($(selector)), label) : record(false, label, '', () => 'no node matches');
  };
  /** @param {string} what @param {(nodes: any) => unknown} read @param {unknown} expected */
  const has = (what, read, expected) => first(what, read, (found, label) => equal(found, expected, label));

  return {
    exists: () => record(count() > 0, `${name} exists`, '', () => 'no node matches'),
    empty: () => equal(count(), 0, `${name} is empty`),
    count: (n) => equal(count(), n, `${name} count`),
    hp: (n) => has('hp', (nodes) => nodes.hp(), n),
    prop: (key, value) => has(key, (nodes) => nodes.attr(key) ?? nodes.get(0)[key], value),
    state: (value) => has('state', (nodes) => nodes.fsm() || nodes.state() || nodes.attr('state'), value),
    positionNear: (x, y, tolerance = 0.5) =>
      first(
        'position',
        (nodes) => nodes.pos(),
        (found, label) => near(found, { x, y }, tolerance, label),
      ),
  };
};
