// `$.fx`: the handles of the native effects, and what is made of several.

import { extend, internal } from './internal.js';

/** @implements {FxHandle} */
class Handle {
  /** @param {number} id */
  constructor(id) {
    this.id = id;
  }

  stop() {
    internal.fxStop(this.id);
  }

  isActive() {
    return internal.fxIsActive(this.id);
  }
}

/** @implements {TrailHandle} */
class Trail extends Handle {
  clear() {
    internal.fxClearTrail(this.id);
    return this;
  }
}

/** @implements {AttractorHandle} */
class Attractor extends Handle {
  /** @param {number | Target} x @param {number} [y] */
  move(x, y) {
    internal.fxMove(this.id, y === undefined ? x : [x, y]);
    return this;
  }

  /** @param {AttractorOptions} changes */
  set(changes) {
    internal.fxSetAttractor(this.id, changes);
    return this;
  }
}

/**
 * Lets a function of `(target, options)` also take `(x, y, options)`.
 * @template T
 * @param {(target: Target, options: any) => T} start
 * @returns {(x: any, y?: any, options?: any) => T}
 */
export const placed = (start) => (x, y, options) => (typeof x === 'number' ? start([x, y], options) : start(x, y));

/**
 * A trail behind what `locate` gives at each step.
 * @param {() => Target | null | undefined} locate
 * @param {TrailOptions} [options]
 */
function trailOf(locate, options) {
  const trail = new Trail(internal.fxTrail(locate(), options));
  const timer = $.time.onTick(
    () => {
      const target = trail.isActive() && locate();
      if (target) return internal.fxMove(trail.id, target);
      trail.stop();
      timer.cancel();
    },
    { clock: options?.clock, scope: options?.scope },
  );
  return trail;
}

extend($.fx, {
  trail: (target, options) =>
    typeof target === 'function' ? trailOf(target, options) : new Trail(internal.fxTrail(target, options)),
  ribbon: (points, options) => new Handle(internal.fxRibbon(points, options)),
  lightning: (from, to, options) => new Handle(internal.fxLightning(from, options, to)),
  shockwave: placed((target, options) => new Handle(internal.fxShockwave(target, options))),
  pulse: placed((target, options) => new Handle(internal.fxPulse(target, options))),
  attractor: placed((target, options) => new Attractor(internal.fxAttractor(target, options))),
  flash: (color, options) =>
    new Handle(internal.fxFlash(typeof options === 'number' ? { color, ms: options } : { color, ...options })),
  hitStop: (ms = 70, scale = 0) => (scale ? $.time.slow(ms, scale) : $.time.hitStop(ms)),
  impact: placed((target, { radius = 130, shake = 5, shakeMs = 160, hitStop = 0, ...ring } = {}) => {
    const handle = $.fx.shockwave(target, { radius, ...ring });
    if (shake) $.camera.shake(shake, shakeMs);
    if (hitStop) $.time.hitStop(hitStop);
    return handle;
  }),
});

$.vfx = $.fx;
