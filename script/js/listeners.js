// What `$.input`, `$.window` and `$.camera` share: handlers with bare payloads, and checks of names.

import { callable, failure, internal } from './internal.js';
import { ownIn } from './scope.js';

/**
 * Warns of each option that is not among `known`, which are separated by spaces.
 * @param {object | null | undefined} options
 * @param {string} known
 * @param {string} what
 */
export function warnOfUnknown(options, known, what) {
  if (options === undefined || options === null) return;
  if (typeof options !== 'object') {
    throw failure('E_BAD_ARGUMENT', `${what}: the options must be an object, not ${internal.inspect(options)}`);
  }
  for (const key of Object.keys(options)) {
    if (!` ${known} `.includes(` ${key} `)) internal.warn('E_UNKNOWN_NAME', `${what} has no option '${key}'`);
  }
}

export class Listeners {
  /** @type {Map<string, { handler: Function, scopeId: number, disown: () => void }[]>} */
  #lists;

  /** @param {string} names of the events, separated by spaces */
  constructor(names) {
    this.#lists = new Map(names.split(' ').map((name) => [name, []]));
  }

  /** @param {string} name @param {Function} handler @param {Scoped} [options] */
  on(name, handler, options) {
    const [list, scopeId] = [this.#lists.get(name), internal.lastingScope(options)];
    const entry = { handler: callable(handler), scopeId, disown() {} };
    if (!list) return internal.warn('E_UNKNOWN_NAME', `there is no event ${internal.inspect(name)} here`);
    entry.disown = ownIn(scopeId, () => this.#drop(name, (held) => held === entry));
    list.push(entry);
  }

  /** @param {string} name @param {Function} [handler] */
  off(name, handler) {
    this.#drop(name, (held) => !handler || held.handler === handler);
  }

  /** @param {string} name @param {(entry: { handler: Function }) => boolean} isDropped */
  #drop(name, isDropped) {
    const list = this.#lists.get(name);
    if (!list) return;
    for (const entry of list.filter(isDropped)) entry.disown();
    this.#lists.set(
      name,
      list.filter((entry) => !isDropped(entry)),
    );
  }

  /** @param {string} name @param {object} payload */
  emit(name, payload) {
    for (const entry of [...(this.#lists.get(name) ?? [])]) {
      if (this.#lists.get(name)?.includes(entry)) internal.runIn(entry.scopeId, entry.handler, undefined, payload);
    }
  }
}
