// `$.signal`: a bus of named signals, apart from node events.

import { callable, failure, finite, internal, warnOfUnknown } from './internal.js';
import { endWith, ownIn } from './scope.js';
import { expire, ROOT_OPTIONS, Sequence, settingOf } from './sequence.js';

/** One emit may cause this many more, which is where a signal that emits itself is stopped. */
const MAX_QUEUED = 100_000;

/**
 * @typedef {object} Subscriber
 * @property {number} id
 * @property {string} name
 * @property {Function} handler
 * @property {number} priority
 * @property {boolean} isOnce
 * @property {number} scopeId
 * @property {() => void} onDrop
 */

/** @type {Map<number, Subscriber>} */
const byId = new Map();
/** `order` is who hears an emit, and is made again after a change. @type {Map<string, { all: Set<Subscriber>, order?: Subscriber[] }>} */
const channels = new Map();
/** @type {[string, unknown[]][]} */
const queue = [];
let lastId = 0;

/** @param {unknown} name @returns {string} */
function named(name) {
  if (typeof name === 'string') return name;
  throw failure('E_BAD_ARGUMENT', `a signal's name must be a string, not ${internal.inspect(name)}`);
}

/** @param {Subscriber} subscriber */
function drop(subscriber) {
  const channel = channels.get(subscriber.name);
  if (!channel?.all.delete(subscriber)) return false;
  channel.order = undefined;
  if (channel.all.size === 0) channels.delete(subscriber.name);
  byId.delete(subscriber.id);
  subscriber.onDrop();
  return true;
}

/** @param {string} name @param {Function} handler @param {number} priority @param {boolean} isOnce @param {number} scopeId */
function add(name, handler, priority, isOnce, scopeId) {
  const subscriber = { id: ++lastId, name, handler, priority, isOnce, scopeId, onDrop() {} };
  channels.set(name, { all: (channels.get(name)?.all ?? new Set()).add(subscriber) });
  byId.set(subscriber.id, subscriber);
  return subscriber;
}

/** @param {string} name @param {Function} handler @param {SignalOptions | undefined} options @param {boolean} isOnce */
function subscribe(name, handler, options, isOnce) {
  warnOfUnknown(options, 'scope priority node', 'a signal handler');
  const [priority, owner] = [finite(options?.priority ?? 0, 'the priority'), internal.lastingScope(options)];
  [name, handler] = [named(name), callable(handler)];
  const end = () => drop(subscriber);
  const forgetNode = options?.node === undefined ? undefined : endWith(options.node, end, false);
  const subscriber = add(name, handler, priority, isOnce, internal.scope(options));
  const disown = ownIn(owner, end);
  subscriber.onDrop = () => {
    disown();
    forgetNode?.();
  };
  return subscriber.id;
}

/** @param {string} name @param {unknown[]} args */
function deliver(name, args) {
  internal.traceSignal?.(name, args);
  const channel = channels.get(name);
  if (!channel) return 0;
  channel.order ??= [...channel.all].sort((a, b) => b.priority - a.priority || a.id - b.id);
  let nCalled = 0;
  for (const subscriber of channel.order) {
    if (!byId.has(subscriber.id)) continue;
    if (subscriber.isOnce) drop(subscriber);
    internal.runIn(subscriber.scopeId, subscriber.handler, undefined, ...args);
    nCalled++;
  }
  return nCalled;
}

/** @param {string} name */
const subscribersOf = (name) => [...(channels.get(name)?.all ?? [])];

$.signal = {
  on: (name, handler, options) => subscribe(name, handler, options, false),
  once: (name, handler, options) => subscribe(name, handler, options, true),
  off(name, which) {
    if (typeof which === 'number') {
      const subscriber = byId.get(which);
      return subscriber?.name === name && drop(subscriber) ? 1 : 0;
    }
    return subscribersOf(name).filter((one) => (!which || one.handler === which) && drop(one)).length;
  },
  emit(name, ...args) {
    if (queue.length > MAX_QUEUED) {
      throw failure('E_LIMIT', `one signal caused more than ${MAX_QUEUED} others; does '${name}' emit itself?`);
    }
    if (queue.push([named(name), args]) > 1) return 0;
    try {
      const nCalled = deliver(name, args);
      for (let index = 1; index < queue.length; index++) deliver(...queue[index]);
      return nCalled;
    } finally {
      queue.length = 0;
    }
  },
  waitFor(name, options) {
    warnOfUnknown(options, `${ROOT_OPTIONS} timeout`, 'waitFor');
    const timeout = options?.timeout === undefined ? undefined : finite(options.timeout, 'the timeout');
    named(name);
    const flow = Sequence.root(options);
    const subscriber = add(name, (/** @type {unknown[]} */ ...args) => flow.end('done', args), 0, false, 0);
    subscriber.onDrop = () => flow.cancel();
    flow.atEnd(() => drop(subscriber));
    return timeout === undefined ? flow : expire(flow, timeout, settingOf(options), `the signal '${name}'`);
  },
  clear: (name) => (name === undefined ? [...byId.values()] : subscribersOf(name)).filter(drop).length,
  count: (name) => (name === undefined ? byId.size : (channels.get(name)?.all.size ?? 0)),
  has: (name) => channels.has(name),
  names: () => [...channels.keys()],
};

// A handler that was stopped for hanging skips the `finally` above.
$.update(() => {
  queue.length = 0;
});
