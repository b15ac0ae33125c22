// `console`, and how values are shown in it and in errors.

import { internal } from './internal.js';

const MAX_DEPTH = 4;
const MAX_ITEMS = 100;

/**
 * @param {any} value
 * @param {object[]} parents
 * @returns {string}
 */
function inspect(value, parents = []) {
  if (typeof value === 'string') return `'${value}'`;
  if (typeof value === 'function') return `[Function ${value.name}]`;
  if (value === null || typeof value !== 'object') return String(value);
  if (parents.includes(value)) return '[Circular]';
  if (value instanceof Error) return `${value.name}: ${value.message}`;
  if (value instanceof Date || value instanceof RegExp) return String(value);
  if (Object.prototype.isPrototypeOf.call(internal.nodePrototype, value)) {
    return value.removed ? '<removed>' : `<${value.tag}${value.id === null ? '' : `#${value.id}`}>`;
  }
  if (parents.length >= MAX_DEPTH) return '…';

  const inner = (/** @type {unknown} */ item) => inspect(item, [...parents, value]);
  const isList = Symbol.iterator in value && !('next' in value);
  const items = [];
  for (const item of isList ? value : Object.keys(value)) {
    if (
      items.push(items.length === MAX_ITEMS ? '…' : isList ? inner(item) : `${item}: ${inner(value[item])}`) > MAX_ITEMS
    )
      break;
  }
  if (isList) return `[${items.join(', ')}]`;
  return items.length === 0 ? '{}' : `{ ${items.join(', ')} }`;
}

/** @param {boolean} isError */
const printer =
  (isError) =>
  (/** @type {unknown[]} */ ...values) =>
    internal.print(values.map((value) => (typeof value === 'string' ? value : inspect(value))).join(' '), isError);

const [log, error] = [printer(false), printer(true)];

internal.inspect = (/** @type {unknown} */ value) => inspect(value);
$.log = log;
Object.assign(globalThis, {
  console: {
    log,
    info: log,
    debug: log,
    warn: error,
    error,
    assert(/** @type {unknown} */ condition, /** @type {unknown[]} */ ...values) {
      if (!condition) error('Assertion failed', ...values);
    },
  },
});
