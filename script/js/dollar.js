// The small helpers on `$` itself, and the module that games import it from.

import { callable, extend, finite, internal } from './internal.js';

const dollar = $;

export { dollar as default, dollar as $ };

Object.assign(globalThis, { nk: dollar });

extend($, {
  vec: (x = 0, y = 0) => ({ x, y }),
  alpha(color, alpha) {
    const byte = Math.round(255 * $.math.clamp(finite(alpha, 'alpha'), 0, 1));
    return (($.color(color) & 0xffffff) | (byte << 24)) >>> 0;
  },
  now: () => $.time.now(),
  count: (selector) => $.world.count(selector),
  find: (selector) => $(selector).toArray(),
  // Making and removing nodes is as cheap outside a batch as inside one.
  batch: (body) => callable(body)($),
});

extend($.world, {
  spawn: (tag, x = 0, y = 0, attributes = {}) => $(`<${internal.tagName(tag)}>`, { x, y, ...attributes }),
  all: () => $('*'),
  timeScale: $.time.scale,
});

extend($.agent, { frame: $.time.frame, time: $.time.realNow });
