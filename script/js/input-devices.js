// Gamepads, the labels of buttons, and touch controls.

import { readerOf } from './input.js';
import { deviceOf, keysOf } from './input-bindings.js';
import { extend, failure, finite, internal, warnOfUnknown } from './internal.js';
import { own } from './scope.js';
import { afterResize } from './window.js';

const SLOTS = [0, 1, 2, 3];
const AXES = ['leftx', 'lefty', 'rightx', 'righty', 'lefttrigger', 'righttrigger'];

/** What Xbox, PlayStation and Nintendo pads call each button, in SDL's order. @type {Record<string, string[]>} */
const BUTTON_LABELS = {
  a: ['A', 'Cross', 'B'],
  b: ['B', 'Circle', 'A'],
  x: ['X', 'Square', 'Y'],
  y: ['Y', 'Triangle', 'X'],
  back: ['View', 'Share', '−'],
  guide: ['Guide', 'PS', 'Home'],
  start: ['Menu', 'Options', '+'],
  leftstick: ['LS', 'L3', 'L Stick'],
  rightstick: ['RS', 'R3', 'R Stick'],
  leftshoulder: ['LB', 'L1', 'L'],
  rightshoulder: ['RB', 'R1', 'R'],
  dpup: ['D-pad ↑'],
  dpdown: ['D-pad ↓'],
  dpleft: ['D-pad ←'],
  dpright: ['D-pad →'],
  lefttrigger: ['LT', 'L2', 'ZL'],
  righttrigger: ['RT', 'R2', 'ZR'],
};
const BUTTONS = Object.keys(BUTTON_LABELS).slice(0, 15);
const STYLES = ['xbox', 'playstation', 'nintendo'];
/** @type {Record<string, string>} */
const ARROWS = { 'x-': '←', 'x+': '→', 'y-': '↑', 'y+': '↓' };
/** @type {Record<string, string>} */
const KEY_LABELS = {
  Return: 'Enter',
  Escape: 'Esc',
  'mouse.left': 'Left click',
  'mouse.middle': 'Middle click',
  'mouse.right': 'Right click',
};

/** @param {string | number} axis */
function axisIndex(axis) {
  const index = AXES.indexOf(typeof axis === 'number' ? AXES[axis] : String(axis).toLowerCase());
  if (index < 0) throw failure('E_UNKNOWN_NAME', `there is no axis ${internal.inspect(axis)}`);
  return index;
}

/** @implements {Gamepad} */
class Pad {
  /** @param {number} index */
  constructor(index) {
    this.index = index;
  }

  /** @param {PadButton} button */
  #key(button) {
    return `gamepad${this.index}.${typeof button === 'number' ? (BUTTONS[button] ?? button) : button}`;
  }

  connected = () => internal.padInfo(this.index) !== null;
  canRumble = () => internal.padInfo(this.index)?.canRumble ?? false;
  style = () => internal.padInfo(this.index)?.style ?? null;
  /** @param {PadButton} button */
  down = (button) => $.input.down(this.#key(button));
  button = this.down;
  /** @param {PadButton} button */
  pressed = (button) => $.input.pressed(this.#key(button));
  /** @param {PadButton} button */
  released = (button) => $.input.released(this.#key(button));

  /** @param {PadAxis} axis */
  axis(axis) {
    const index = axisIndex(axis);
    const key = this.#key(AXES[index]);
    return index < 4 ? $.input.axis(`${key}-`, `${key}+`) : $.input.value(key);
  }

  /** @param {RumbleOptions} [options] */
  rumble(options) {
    warnOfUnknown(options, 'weak strong duration', 'rumble');
    return internal.rumblePad(this.index, options?.weak ?? 0.5, options?.strong ?? 0.5, options?.duration ?? 250);
  }
}

const pads = SLOTS.map((slot) => new Pad(slot));
const players = SLOTS.map((index) => readerOf({ index }));

/** @template T @param {T[]} list @param {number} slot */
function inSlot(list, slot) {
  if (SLOTS.includes(slot)) return list[slot];
  throw failure('E_BAD_NUMBER', `a pad's slot is 0, 1, 2 or 3, not ${internal.inspect(slot)}`);
}

/** The pad that was last used, or else the first that is connected. */
const likelyPad = () => pads[internal.lastPad()] ?? pads.find((pad) => pad.connected()) ?? pads[0];

/** @type {Input['label']} */
function label(name, device = $.input.device()) {
  const keys = keysOf(name).filter(deviceOf);
  const key = keys.find((candidate) => deviceOf(candidate) === device) ?? keys[0];
  if (key === undefined) return '';
  const own = internal.describeKey(key).name;
  if (deviceOf(key) === 'keyboard') return KEY_LABELS[own] ?? own;
  const labels = BUTTON_LABELS[own] ?? [`${own.startsWith('left') ? 'Left' : 'Right'} stick ${ARROWS[own.slice(-2)]}`];
  return labels[STYLES.indexOf(likelyPad().style())] ?? labels[0];
}

/**
 * @param {Rect} area
 * @param {string[]} names
 * @param {Scoped | undefined} options
 * @param {[number, boolean] | []} stick its radius, and whether it floats
 * @returns {TouchControl}
 */
function touchControl(area, names, options, stick) {
  const [x, y, w, h] = /** @type {const} */ (['x', 'y', 'w', 'h']).map((key) => finite(area?.[key], key));
  const placed = () => {
    const screen = $.window.size();
    return { x: x < 0 ? screen.w + x : x, y: y < 0 ? screen.h + y : y, w, h };
  };
  internal.scope(options);
  /** @type {number | null} */
  let index = internal.addTouchControl(placed(), names, ...stick);
  const refit = () => internal.moveTouchControl(index, placed());
  const remove = () => {
    disown();
    afterResize.delete(refit);
    if (index !== null) internal.removeTouchControl(index);
    index = null;
  };
  const disown = own(remove, options);
  afterResize.add(refit);
  return { area: placed, state: () => (index === null ? null : internal.touchState(index)), remove };
}

extend($.input, {
  gamepad: (slot = 0) => inSlot(pads, slot),
  player: (slot) => inSlot(players, slot),
  padDown: (button) => pads[0].down(button),
  padAxis: (axis) => pads[0].axis(axis),
  rumble: (options) => likelyPad().rumble(options),
  label,
  touchButton(name, area, options) {
    warnOfUnknown(options, 'scope', 'touchButton');
    return touchControl(area, [name], options, []);
  },
  touchStick(area, options) {
    warnOfUnknown(options, 'radius floats actions scope', 'touchStick');
    const actions = options?.actions ?? [];
    if (!Array.isArray(actions) || ![0, 4].includes(actions.length)) {
      throw failure('E_BAD_ARGUMENT', 'touchStick: the actions are four names, for left, right, up and down');
    }
    return touchControl(area, actions, options, [options?.radius ?? 60, options?.floats ?? true]);
  },
  plug(options) {
    warnOfUnknown(options, 'id style rumble', 'plug');
    internal.plugPad(String(options?.id ?? 'pad'), options?.style ?? 'xbox', options?.rumble ?? true);
    return this;
  },
  tilt(axis, value, slot = 0) {
    internal.tiltPad(slot, axisIndex(axis), value);
    return this;
  },
});
