// Contexts, mouse buttons by number, and `$.input.on`.

import { extend, finite, internal, warnOfUnknown } from './internal.js';
import { Listeners } from './listeners.js';
import { own } from './scope.js';

/** A game's priorities lie below these, and a text field keeps the keyboard even from a rebinding. */
export const CAPTURE_PRIORITY = 2e9;
const TEXT_PRIORITY = 3e9;

const listeners = new Listeners('key mouse wheel gamepad gamepadOn gamepadOff touch device');

/** @param {MouseButton} button */
const mouseKey = (button) => `mouse.${typeof button === 'number' ? ['left', 'middle', 'right'][button - 1] : button}`;

/**
 * @param {{ contextId?: number, index?: number }} fields
 * @returns {any}
 */
export const readerOf = (fields) => Object.assign(Object.create(internal.inputReader), fields);

/**
 * @param {string} name
 * @param {number} priority
 * @param {'actions' | 'keyboard' | 'everything'} claim
 * @param {Scoped} [options]
 * @returns {InputContext}
 */
function open(name, priority, claim, options) {
  internal.scope(options);
  const contextId = internal.openContext(name, priority, claim);
  const context = readerOf({ contextId });
  const release = () => {
    disown();
    internal.closeContext(contextId);
    context.active = false;
  };
  const disown = own(release, options);
  const player = (/** @type {number} */ index) => readerOf({ contextId, index });
  return Object.assign(context, { name, active: true, release, player });
}

extend($.input, {
  context(name, options) {
    warnOfUnknown(options, 'priority modal scope', 'context');
    const priority = $.math.clamp(finite(options?.priority ?? 1, 'the priority'), -1e9, 1e9);
    return open(name, priority, (options?.modal ?? true) ? 'everything' : 'actions', options);
  },
  captureText(options) {
    warnOfUnknown(options, 'scope', 'captureText');
    return open('text', TEXT_PRIORITY, 'keyboard', options);
  },
  mouseDown: (button = 'left') => $.input.down(mouseKey(button)),
  mousePressed: (button = 'left') => $.input.pressed(mouseKey(button)),
  mouseReleased: (button = 'left') => $.input.released(mouseKey(button)),
  on(name, handler, options) {
    listeners.on(name, handler, options);
    return this;
  },
  off(name, handler) {
    listeners.off(name, handler);
    return this;
  },
});

internal.announceInput = listeners.emit.bind(listeners);
