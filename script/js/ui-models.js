// `$.ui.model`, and the getters that are called once a frame.

import { extend, failure, internal, warnOfUnknown } from './internal.js';
import { own } from './scope.js';

/** @typedef {{ object: any, values: Record<string, any>, scopeId: number, end: () => void }} Model */

/** @type {Map<string, Model>} */
const models = new Map();
/** @type {Set<{ read: () => void, scopeId: number }>} */
const polls = new Set();

/**
 * Calls `read` before each frame is drawn. Gives a function that ends this.
 * @param {() => void} read
 * @param {Scoped | null} [options]
 */
export function poll(read, options) {
  const entry = { read, scopeId: internal.scope(options) };
  const end = () => {
    disown();
    polls.delete(entry);
    internal.uiPolls(polls.size > 0);
  };
  const disown = own(end, options);
  polls.add(entry);
  internal.uiPolls(true);
  return end;
}

/** @param {string} name @param {object} source @param {Scoped} [options] @returns {Model} */
function createModel(name, source, options) {
  /** @type {Record<string, any>} */
  const values = Object.create(null);
  /** @type {any} */
  const object = {};
  /** @type {string[]} */
  const computed = [];
  const send = (/** @type {string} */ key, /** @type {unknown} */ value) => {
    // An object may have changed within, so it is always copied.
    if (value !== values[key] || typeof value === 'object') internal.uiSet(name, key, value);
    values[key] = value;
  };
  for (const [key, member] of Object.entries(Object.getOwnPropertyDescriptors(source))) {
    if (member.get) computed.push(key);
    if (member.get || typeof member.value === 'function') {
      Object.defineProperty(object, key, member);
    } else {
      Object.defineProperty(object, key, { enumerable: true, get: () => values[key], set: (to) => send(key, to) });
      send(key, member.value ?? null);
    }
  }
  const read = () => {
    for (const key of computed) send(key, object[key] ?? null);
  };
  read();
  const end = computed.length > 0 ? poll(read, options) : () => {};
  return { object: Object.preventExtensions(object), values, scopeId: internal.scope(options), end };
}

extend($.ui, {
  model(name, source, options) {
    warnOfUnknown(options, 'scope', 'ui.model');
    if (typeof name !== 'string' || typeof source !== 'object' || source === null) {
      throw failure('E_BAD_ARGUMENT', 'ui.model takes a name and an object of variables and functions');
    }
    const model = createModel(name, source, options);
    models.get(name)?.end();
    models.set(name, model);
    own(() => models.get(name) === model && models.delete(name), options);
    return model.object;
  },
});

internal.pollUi = () => {
  for (const { read, scopeId } of polls) internal.runIn(scopeId, read, undefined);
};

internal.callUiModel = (/** @type {string} */ name, /** @type {string} */ key, /** @type {unknown[]} */ args) => {
  const model = models.get(name);
  if (model && Object.hasOwn(model.object, key) && typeof model.object[key] === 'function') {
    internal.runIn(model.scopeId, () => model.object[key](...args), undefined);
  } else internal.warn('E_UNKNOWN_NAME', `the model '${name}' has no function '${key}'`);
};

internal.assignUiModel = (/** @type {string} */ name, /** @type {string[]} */ path, /** @type {unknown} */ value) => {
  const model = models.get(name);
  if (!model || !Object.hasOwn(model.object, path[0])) return;
  const assign = () => {
    const { get, set } = /** @type {PropertyDescriptor} */ (Object.getOwnPropertyDescriptor(model.object, path[0]));
    if (path.length === 1) {
      // The document has the new value already, so a getter that gives the old one must send that again.
      model.values[path[0]] = value;
      set?.call(model.object, value);
    } else {
      const owner = path.slice(1, -1).reduce((inner, key) => inner?.[key], get?.call(model.object));
      if (owner && Object.hasOwn(owner, path[path.length - 1])) owner[path[path.length - 1]] = value;
    }
  };
  internal.runIn(model.scopeId, assign, undefined);
};
