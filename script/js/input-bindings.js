// Actions: binding, rebinding by the player, and keeping the result.

import { Source } from './anim-source.js';
import { CAPTURE_PRIORITY } from './input.js';
import { extend, failure, finite, internal, warnOfUnknown } from './internal.js';
import { own, scopedPromise } from './scope.js';
import { oneOf } from './virtual-input.js';

const STORE_KEY = 'input.bindings';
const GAMEPLAY = 'gameplay';

/** @type {Map<string, { keys: string[], defaults: string[], context: string }>} */
const actions = new Map();

/** The rebinding that waits for a key. @type {{ step(): void, cancel(): void } | null} */
let waiting = null;

/** @param {string} name */
export const keysOf = (name) => actions.get(name)?.keys ?? [name];

/** @param {string} key @returns {'keyboard' | 'gamepad' | undefined} */
export const deviceOf = (key) => internal.describeKey(key)?.device;

/** @param {string} action @param {KeyNames} keys @param {string} [context] */
function assign(action, keys, context = actions.get(action)?.context ?? GAMEPLAY) {
  if (keys === undefined) throw failure('E_BAD_ARGUMENT', 'an action needs a key or a list of keys');
  const names = [keys].flat();
  internal.bindAction(action, names, context);
  const entry = { keys: names, defaults: actions.get(action)?.defaults ?? names, context };
  actions.set(action, entry);
  return entry;
}

/** @param {string} action @param {string[]} keys */
function rivals(action, keys) {
  const context = actions.get(action)?.context ?? GAMEPLAY;
  const isShared = (/** @type {string} */ key) => keys.some((other) => internal.sharesKey(key, other));
  const isRival = (/** @type {string} */ name) => name !== action && actions.get(name)?.context === context;
  return [...actions.keys()].filter((name) => isRival(name) && keysOf(name).some(isShared));
}

/**
 * Gives `key` to the action in place of its keys on that device.
 * @param {string} action
 * @param {string} key
 * @param {NonNullable<CaptureOptions['conflicts']>} policy
 * @returns {CaptureResult}
 */
function adopt(action, key, policy) {
  const conflicts = rivals(action, [key]);
  if (conflicts.length && policy === 'refuse') return { status: 'conflict', key, conflicts };
  const before = actions.get(action)?.keys ?? [];
  const replaced = before.filter((held) => deviceOf(held) === deviceOf(key));
  const others = (/** @type {string[]} */ keys) => keys.filter((held) => !internal.sharesKey(held, key));
  for (const rival of policy === 'allow' ? [] : conflicts) {
    assign(rival, [...others(keysOf(rival)), ...(policy === 'swap' ? others(replaced) : [])]);
  }
  assign(action, [key, ...before.filter((held) => !replaced.includes(held))]);
  return { status: 'bound', key, conflicts };
}

/** @type {Input['capture']} */
function capture(action, options) {
  warnOfUnknown(options, 'timeout cancel device conflicts scope', 'capture');
  if (action !== null && !actions.has(action)) {
    throw failure('E_UNKNOWN_NAME', `capture: there is no action ${internal.inspect(action)}`);
  }
  const policy = oneOf(options?.conflicts ?? 'refuse', ['refuse', 'swap', 'take', 'allow'], 'conflicts');
  const device = options?.device && oneOf(options.device, ['keyboard', 'gamepad'], 'the device');
  const cancelKeys = [options?.cancel ?? ['escape', 'gamepad.back']].flat();
  const unknown = cancelKeys.find((key) => !deviceOf(key));
  if (unknown !== undefined) throw failure('E_UNKNOWN_NAME', `capture: there is no key called '${unknown}'`);
  const timeoutMs = options?.timeout === Infinity ? Infinity : finite(options?.timeout ?? 5000, 'the timeout');
  internal.scope(options);

  waiting?.cancel();
  const contextId = internal.openContext('capture', CAPTURE_PRIORITY, 'capture');
  /** @type {(result: CaptureResult) => void} */
  let resolve;
  const promise = scopedPromise((settle) => {
    resolve = settle;
  });
  const close = () => {
    disown();
    internal.closeContext(contextId);
    if (waiting === task) waiting = null;
  };
  const disown = own(close, options);
  /** @param {Partial<CaptureResult> & Pick<CaptureResult, 'status'>} result */
  const end = (result) => {
    close();
    resolve({ key: null, conflicts: [], ...result });
  };
  let nBeats = 0;
  const task = {
    cancel: () => end({ status: 'cancelled' }),
    step() {
      for (const pressed of internal.takeCaptured(contextId)) {
        if (cancelKeys.some((key) => internal.sharesKey(key, pressed))) return task.cancel();
        const key = pressed.replace(/^gamepad\d/, 'gamepad');
        if (device && deviceOf(key) !== device) continue;
        return end(action === null ? { status: 'pressed', key } : adopt(action, key, policy));
      }
      if ((++nBeats * 1000) / 60 >= timeoutMs) end({ status: 'timeout' });
    },
  };
  waiting = task;
  return Object.assign(promise, { cancel: task.cancel });
}

/** What the player has rebound stays. @param {string} path */
function bindFile(path) {
  const file = Source.read('input', path).at('actions');
  const all = Object.entries(file.value).map(([action, given]) => {
    const isPlain = typeof given === 'string' || Array.isArray(given);
    const keys = [isPlain ? given : given.keys].flat();
    const unknown = keys.find((key) => !deviceOf(key));
    if (unknown !== undefined) throw file.at(action).fault(`has '${unknown}', which is not a key`);
    return { action, keys, context: given.context };
  });
  for (const { action, keys, context } of all) {
    const old = actions.get(action);
    assign(action, old && old.keys.join() !== old.defaults.join() ? old.keys : keys, context).defaults = keys;
  }
  return true;
}

internal.checkers.input = bindFile;

extend($.input, {
  bind(action, keys, options) {
    warnOfUnknown(options, 'context', 'bind');
    const entry = assign(action, keys, options?.context);
    entry.defaults = entry.keys;
    return $.input;
  },
  rebind(action, keys) {
    assign(action, keys);
    return $.input;
  },
  unbind(action) {
    internal.unbindAction(action);
    actions.delete(action);
    return this;
  },
  resetBindings(action) {
    for (const [name, { defaults }] of actions) if (action === undefined || name === action) assign(name, defaults);
    return this;
  },
  bindings: () => Object.fromEntries([...actions].map(([action, { keys }]) => [action, [...keys]])),
  actions: () => [...actions.keys()],
  conflicts: (action, keys) => rivals(action, [keys ?? keysOf(action)].flat()),
  capture,
  saveBindings() {
    $.store.set(STORE_KEY, $.input.bindings());
    return this;
  },
  loadBindings(/** @type {string | undefined} */ path = undefined) {
    if (path !== undefined) return internal.watched('input', path, bindFile);
    const saved = $.store.get(STORE_KEY, null);
    if (saved === null || typeof saved !== 'object' || Array.isArray(saved)) return false;
    for (const [action, keys] of Object.entries(saved)) {
      if (Array.isArray(keys) && keys.every((key) => typeof key === 'string')) assign(action, keys);
      else
        internal.warn('E_BAD_ARGUMENT', `the saved keys of '${action}' are not a list of names, so it keeps its own`);
    }
    return true;
  },
});

internal.stepCapture = () => {
  waiting?.step();
  return waiting !== null;
};
