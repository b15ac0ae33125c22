// Actions, mouse buttons by number, and `$.input.on`.

import { callable, extend, failure, internal } from './internal.js';

/** @type {Map<string, string[]>} */
const bindings = new Map();
/** @type {Map<string, Function[]>} */
const handlers = new Map();

/** @param {MouseButton} button */
const mouseKey = (button) => `mouse.${typeof button === 'number' ? ['left', 'middle', 'right'][button - 1] : button}`;

/** @type {Input['bind']} */
function bind(action, keys) {
  if (keys === undefined) throw failure('E_BAD_ARGUMENT', `bind: '${action}' needs a key or a list of keys`);
  const names = [keys].flat();
  internal.bind(action, names);
  bindings.set(action, names);
  return $.input;
}

extend($.input, {
  bind,
  rebind: bind,
  unbind(action) {
    internal.bind(action, null);
    bindings.delete(action);
    return this;
  },
  bindings: () => Object.fromEntries([...bindings].map(([action, keys]) => [action, [...keys]])),
  actions: () => [...bindings.keys()],
  mouseDown: (button = 'left') => $.input.down(mouseKey(button)),
  mousePressed: (button = 'left') => $.input.pressed(mouseKey(button)),
  mouseReleased: (button = 'left') => $.input.released(mouseKey(button)),
  on(name, handler) {
    handlers.set(name, [...(handlers.get(name) ?? []), callable(handler)]);
    return this;
  },
  off(name, handler) {
    handlers.set(name, handlers.get(name)?.filter((held) => handler && held !== handler) ?? []);
    return this;
  },
});

internal.announceInput = (/** @type {string} */ name, /** @type {object} */ payload) => {
  for (const handler of handlers.get(name) ?? []) internal.run(handler, payload);
};
