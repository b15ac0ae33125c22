// Handlers with bare payloads, for `$.input` and `$.window`.

import { callable, internal } from './internal.js';
import { ownIn } from './scope.js';

export class Listeners {
  /** @type {Map<string, Set<{ handler: Function, scopeId: number, disown: () => void }>>} */
  #lists;

  /** @param {string} names of the events, separated by spaces */
  constructor(names) {
    this.#lists = new Map(names.split(' ').map((name) => [name, new Set()]));
  }

  /** @param {string} name @param {Function} handler @param {Scoped} [options] */
  on(name, handler, options) {
    const [list, scopeId] = [this.#lists.get(name), internal.lastingScope(options)];
    const entry = { handler: callable(handler), scopeId, disown() {} };
    if (!list) return internal.warn('E_UNKNOWN_NAME', `there is no event ${internal.inspect(name)} here`);
    entry.disown = ownIn(scopeId, () => list.delete(entry));
    list.add(entry);
  }

  /** @param {string} name @param {Function} [handler] */
  off(name, handler) {
    const list = this.#lists.get(name) ?? new Set();
    for (const entry of list) if ((!handler || entry.handler === handler) && list.delete(entry)) entry.disown();
  }

  /** @param {string} name @param {object} payload */
  emit(name, payload) {
    const list = this.#lists.get(name) ?? new Set();
    for (const entry of [...list]) {
      if (list.has(entry)) internal.runIn(entry.scopeId, entry.handler, undefined, payload);
    }
  }
}
