// The events of `$.window`.

import { extend, internal } from './internal.js';
import { Listeners } from './listeners.js';

const listeners = new Listeners('resize focus blur show hide fullscreen');

/** For the built-in scripts, which a game's `off` must not reach. @type {Set<() => void>} */
export const afterResize = new Set();

extend($.window, {
  toggleFullscreen: () => $.window.fullscreen(!$.window.fullscreen()),
  on(name, handler, options) {
    listeners.on(name, handler, options);
    return this;
  },
  off(name, handler) {
    listeners.off(name, handler);
    return this;
  },
});

internal.announceWindow = (/** @type {string} */ name, /** @type {WindowState} */ state) => {
  if (name === 'resize') for (const refit of afterResize) refit();
  listeners.emit(name, state);
};
