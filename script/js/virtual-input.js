// Input that no device gave, for `$.test` and the agent protocol.

import { failure, finite, internal } from './internal.js';

const MOUSE_BUTTONS = ['left', 'middle', 'right'];

/** The keys that virtual input holds down. @type {Set<string>} */
const held = new Set();
/** @type {Set<number>} */
const usedSlots = new Set();

/**
 * @template T
 * @param {T} value
 * @param {readonly unknown[]} choices
 * @param {string} what
 */
export function oneOf(value, choices, what) {
  if (choices.includes(value)) return value;
  throw failure('E_BAD_ARGUMENT', `${what} must be one of ${choices.join(', ')}, not ${internal.inspect(value)}`);
}

/** @type {VirtualInput} */
export const virtualInput = {
  key(name, action = 'tap') {
    const key = internal.keyName(name);
    internal.giveKey(key, oneOf(action, ['tap', 'down', 'up'], 'the action'));
    if (action === 'down') held.add(key);
    else held.delete(key);
  },
  keys(names) {
    if (!Array.isArray(names)) throw failure('E_BAD_ARGUMENT', 'the keys to hold must be an array of names');
    const wanted = names.map((name) => internal.keyName(name));
    for (const key of held) if (!wanted.includes(key)) virtualInput.key(key, 'up');
    for (const key of wanted) virtualInput.key(key, 'down');
  },
  mouse(button = 1, action = 'click') {
    oneOf(button, [1, 2, 3, ...MOUSE_BUTTONS], 'the button');
    oneOf(action, ['click', 'down', 'up'], 'the action');
    const name = typeof button === 'number' ? MOUSE_BUTTONS[button - 1] : button;
    internal.giveKey(`mouse.${name}`, action === 'click' ? 'tap' : action);
  },
  mouseMove: (x, y) => internal.giveMouseMove(x, y),
  wheel: (amount) => internal.giveWheel(0, finite(amount, 'the amount')),
  text: (text) => internal.giveText(text),
  touch(action = 'down', { finger = 0, x, y } = {}) {
    oneOf(action, ['down', 'move', 'up', 'clear'], 'the action');
    if (action === 'clear') internal.giveTouchCancel();
    else if (action === 'up') internal.giveTouchEnd(finger);
    else internal.giveTouch(x, y, finger);
  },
  pad({ slot = 0, button, down = true, axis, value = 0, connected } = {}) {
    if ((button ?? axis ?? connected) === undefined) {
      throw failure('E_BAD_ARGUMENT', 'pad needs a button, an axis, or connected');
    }
    // A pad that comes back finds its slot as a real one does. A new one is put into the slot by its first input.
    if (connected && !usedSlots.has(slot)) internal.givePadAxis(slot, 0, 0);
    else if (connected !== undefined) internal.givePadConnection(slot, connected);
    if (axis !== undefined) internal.givePadAxis(slot, axis, value);
    if (button !== undefined) internal.givePadButton(slot, button, down === 'tap' ? down : down ? 'down' : 'up');
    if (connected || axis !== undefined || (button !== undefined && down)) usedSlots.add(slot);
  },
  focus: (hasFocus) => internal.giveFocus(hasFocus),
};
